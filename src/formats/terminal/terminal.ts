// Terminal output is scanned in up to three views, and the matches of all are merged.
import { SPACE } from "../../bytes.js";
import {
  beginAt,
  type Decoded,
  decodedOffset,
  enlargeText,
  followsGap,
  newDecoded,
  shrinkDecoded,
  sourceStart,
} from "../../decode/decoded.js";
import { borrowRows, enlargeRows, forgetRows, newRows, ROW, returnRows, shrinkRows } from "../../decode/rows.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { Kind, State } from "../../decode/terminal/codes.js";
import { resizeCursor } from "../../decode/terminal/cursor.js";
import { decodeExposed, type Exposed, mayStartExposed, NO_WORD, skipExposed } from "../../decode/terminal/exposed.js";
import { kindOf, type Pieces, pieceAfter, pieceAt, pieceEnd, pieceStart } from "../../decode/terminal/pieces.js";
import { decodeUnwrapped, type Unwrapped } from "../../decode/terminal/unwrapped.js";
import type { Detection } from "../../detect/detection.js";
import { HISTORY_BYTES, isIdle, openFinder, type Search } from "../../detect/finder.js";
import {
  expireIn,
  isScanIdle,
  keepFromOf,
  openView,
  releasableInSource,
  type Scan,
  scanView,
  sourceHoldOf,
  type View,
} from "../../detect/scan.js";
import type { Splice } from "../../redact/splice.js";
import { detectorOf, endOfMatch, isGrowing, keepMatches, type Matches, startOf } from "../../search/matches.js";
import { decideSequenceMatches, openSequenceMatches, type SequenceMatches } from "./sequence-matches.js";
import { BROKEN, decodeVisible, type Visible } from "./visible.js";

/** Plain data. */
export interface Terminal {
  readonly visible: View<Visible>;
  readonly exposed: View<Exposed>;
  /** Only while the width is known. */
  unwrapped: View<Unwrapped> | undefined;
  readonly sequenceMatches: SequenceMatches;
  /** Sequences after a growing match that must wait for its end start here. */
  heldAfterGrowing: number | undefined;
}

/** The most of a whole sequence that a silence releases, though a value might start in it: `2004h`, but no card number. */
const SEQUENCE_RELEASE_BYTES = 6;

/** Not with a spread, which gives each result a hidden class of its own in V8, and so slows every decoder's loop. */
function decodedFrom<Own extends object>(
  input: Tape,
  offset: number,
  own: Own,
  contextFrom = offset - HISTORY_BYTES,
): Decoded & Own {
  return Object.assign(beginAt(newDecoded(), input, offset, contextFrom), own);
}

/** Takes over from a scan that has read plain text up to `offset`. */
export function openTerminal(input: Tape, offset: number, scan: Scan, maxInvisible: number): Terminal {
  const pieces = newRows();
  const parser = { state: State.Ground, pieces, shownTo: offset, maxInvisible, savedAt: undefined };
  return {
    visible: openView(decodedFrom(input, offset, parser, keepFromOf(scan)), scan),
    exposed: openView(decodedFrom(input, offset, { pieces, wordFrom: NO_WORD })),
    unwrapped: undefined,
    sequenceMatches: openSequenceMatches(),
    heldAfterGrowing: undefined,
  };
}

export function setColumns(terminal: Terminal, input: Tape, columns: number, firstColumn: number): void {
  const { readTo, pieces } = terminal.visible.decoded;
  const cursor = { columns, column: firstColumn, saved: 0, codePoint: 0, missingBytes: 0 };
  terminal.unwrapped ??= openView(
    decodedFrom(input, readTo, { pieces, cursor, wrapping: 0, filler: undefined, breaks: newRows() }),
  );
  resizeCursor(terminal.unwrapped.decoded.cursor, columns);
}

export function viewsOf({ visible, exposed, unwrapped }: Terminal): View[] {
  return unwrapped ? [visible, exposed, unwrapped] : [visible, exposed];
}

/** All the pieces that stay inside a hidden span. */
export function pieceLists({ visible, unwrapped }: Terminal): Pieces[] {
  return unwrapped ? [visible.decoded.pieces, unwrapped.decoded.breaks] : [visible.decoded.pieces];
}

/** Whether no sequence and no match is in progress. */
export function isTerminalIdle(terminal: Terminal): boolean {
  const isViewIdle = ({ scan, decoded }: View): boolean => isScanIdle(scan, decoded.tape);
  return terminal.visible.decoded.state === State.Ground && viewsOf(terminal).every(isViewIdle);
}

/** A word starts after each sequence. */
function scanShown(search: Search, view: View, last: boolean, found: Matches): number {
  scanView(search, view, last, found, (offset, byText) => byText || followsGap(view.decoded, offset));
  return sourceHoldOf(view);
}

/** Whether no sequence lies in or after any candidate, so that none of them can be a match that starts in one. */
function isPastSequences({ decoded, scan }: View<Exposed>): boolean {
  const { runs, postponedFrom, readings, hold, offset } = scan.finder;
  if (scan.line || postponedFrom < offset || readings.length > 0) return false;
  const earliest = runs.reduce((from, { holdBack }) => Math.min(from, holdBack.earliest), hold);
  // Older pieces have been forgotten.
  if (earliest < offset - HISTORY_BYTES / 2) return false;
  return pieceAfter(decoded.pieces, sourceStart(decoded, earliest)) === decoded.pieces.length;
}

/** Finds the matches that start inside a sequence. */
function scanExposed(search: Search, view: View<Exposed>, input: Tape, last: boolean, inside: Matches): void {
  const { decoded, scan } = view;
  const { pieces, tape } = decoded;
  // Plain text between rare sequences is not read twice. A new search for known values looks a little way back.
  if (endOf(input) - decoded.readTo >= HISTORY_BYTES && isPastSequences(view)) {
    skipExposed(decoded, input);
    scan.finder = openFinder(endOf(tape));
    decoded.keepFrom = keepFromOf(scan);
    return;
  }
  decodeExposed(decoded, input, last);
  scanView(search, view, last, inside, (offset, byText) => mayStartExposed(decoded, offset, byText));
  const { knownDetector } = search.profile;
  keepMatches(
    inside,
    0,
    (match) => detectorOf(inside, match) !== knownDetector || pieceAt(pieces, startOf(inside, match)) !== undefined,
  );
}

/** The filler, if it may yet belong to a match in progress. */
function heldFiller({ unwrapped }: Terminal): Unwrapped["filler"] {
  return unwrapped && !isIdle(unwrapped.scan.finder) ? unwrapped.decoded.filler : undefined;
}

/** Sequences after a growing match are sent whether or not it goes on. But a string would be emptied, and a match merged. */
function holdAfterGrowing(pieces: Pieces, found: Matches, { waiting, done }: Splice): number | undefined {
  let hold: number | undefined;
  for (let match = 0; match < found.length; match += ROW) {
    if (!isGrowing(found, match)) continue;
    const end = endOfMatch(found, match);
    let piece = pieceAfter(pieces, Math.max(end, done));
    while (piece < pieces.length && (kindOf(pieces, piece) !== Kind.Payload || pieceStart(pieces, piece) < end))
      piece += ROW;
    if (piece < pieces.length) hold = Math.min(hold ?? Infinity, pieceStart(pieces, piece));
    for (const others of [found, waiting]) {
      for (let other = 0; other < others.length; other += ROW)
        if (startOf(others, other) >= end) hold = Math.min(hold ?? Infinity, startOf(others, other));
    }
  }
  return hold;
}

/** Reads on to the end of the input, fills `found`, and returns the hold. Both are in the input's offsets. */
export function scanTerminal(
  search: Search,
  terminal: Terminal,
  input: Tape,
  last: boolean,
  found: Matches,
  splice: Splice,
): number {
  const { visible, exposed, unwrapped, sequenceMatches } = terminal;
  const { pieces } = visible.decoded;
  decodeVisible(visible.decoded, input);
  let visibleHold = scanShown(search, visible, last, found);
  if (unwrapped) {
    decodeUnwrapped(unwrapped.decoded, input, last);
    visibleHold = Math.min(
      visibleHold,
      scanShown(search, unwrapped, last, found),
      heldFiller(terminal)?.offset ?? visibleHold,
    );
  }

  const inside = borrowRows();
  scanExposed(search, exposed, input, last, inside);
  const exposedHold = sourceHoldOf(exposed);
  decideSequenceMatches(sequenceMatches, inside, found, { input, pieces, visibleHold, exposedHold, last });
  returnRows(inside);
  terminal.heldAfterGrowing = holdAfterGrowing(pieces, found, splice);
  return Math.min(
    visibleHold,
    exposedHold,
    sequenceMatches.hold ?? visibleHold,
    terminal.heldAfterGrowing ?? visibleHold,
  );
}

/** How far a silence may release. A whole sequence goes too, since the program may be waiting for the terminal's answer. */
export function releasableInTerminal(profile: Detection, terminal: Terminal, input: Tape): number {
  const { pieces, readTo, state } = terminal.visible.decoded;
  const ends = viewsOf(terminal).map((view) => releasableInSource(profile, view, input));
  const filler = heldFiller(terminal);
  if (filler && filler.byte !== SPACE) ends.push(filler.offset);
  const pastSequence = (end: number): number => {
    const piece = pieceAt(pieces, end);
    if (piece === undefined || kindOf(pieces, piece) === Kind.Payload) return end;
    const after = pieceEnd(pieces, piece);
    return (after < readTo || state === State.Ground) && after - end <= SEQUENCE_RELEASE_BYTES ? after : end;
  };
  const held = [...ends, terminal.sequenceMatches.hold ?? readTo].map(pastSequence);
  return Math.min(...held, terminal.heldAfterGrowing ?? readTo);
}

/** Ends the candidates that hold back input from before the offset. */
export function expireBefore(profile: Detection, terminal: Terminal, offset: number): void {
  for (const view of viewsOf(terminal)) {
    const stuckAtEnd = view === terminal.visible && terminal.visible.decoded.shownTo === BROKEN;
    expireIn(profile, view.scan, stuckAtEnd ? endOf(view.decoded.tape) : decodedOffset(view.decoded, offset));
  }
}

/** Forgets what lies before the offset, up to which the input has been sent. */
export function forgetBefore(terminal: Terminal, offset: number): void {
  for (const pieces of pieceLists(terminal)) forgetRows(pieces, pieceAfter(pieces, offset - HISTORY_BYTES));
}

/** Makes room for a large stride, until `shrinkTerminal`. Plain text needs less. */
export function enlargeTerminal({ visible, exposed, unwrapped }: Terminal, hasSequences: boolean): void {
  enlargeText(visible.decoded);
  if (unwrapped) enlargeText(unwrapped.decoded);
  if (!hasSequences) return;
  enlargeText(exposed.decoded);
  enlargeRows(visible.decoded.pieces);
  enlargeRows(visible.decoded.seams);
  if (unwrapped) enlargeRows(unwrapped.decoded.seams);
}

/** Gives back the room that a large chunk took. */
export function shrinkTerminal(terminal: Terminal): void {
  for (const pieces of pieceLists(terminal)) shrinkRows(pieces);
  for (const { decoded } of viewsOf(terminal)) shrinkDecoded(decoded);
}
