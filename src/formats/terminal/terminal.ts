// Terminal output is scanned in up to three views, and the matches of all are merged. The visible and the exposed text are
// decoded from the input, and the unwrapped text from the visible.
import { SPACE } from "../../bytes.js";
import {
  beginAt,
  type Decoded,
  decodedOffset,
  enlargeText,
  followsGap,
  newDecoded,
  shrinkDecoded,
  sourceEnd,
  sourceStart,
} from "../../decode/decoded.js";
import {
  borrowRows,
  enlargeRows,
  firstOver,
  forgetRows,
  newRows,
  ROW,
  returnRows,
  shrinkRows,
} from "../../decode/rows.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { Kind, State } from "../../decode/terminal/codes.js";
import { resizeCursor } from "../../decode/terminal/cursor.js";
import { decodeExposed, type Exposed, mayStartExposed, NO_WORD } from "../../decode/terminal/exposed.js";
import { kindOf, type Pieces, pieceAfter, pieceAt, pieceEnd, pieceStart } from "../../decode/terminal/pieces.js";
import { decodeUnwrapped, type Unwrapped } from "../../decode/terminal/unwrapped.js";
import type { Detection } from "../../detect/detection.js";
import { HISTORY_BYTES, type Search } from "../../detect/finder.js";
import {
  addUndecidedIn,
  expireIn,
  holdOf,
  isScanIdle,
  keepFromOf,
  mapBack,
  openScan,
  openView,
  releasableInSource,
  type Scan,
  scanTape,
  scanView,
  sourceHoldOf,
  type View,
} from "../../detect/scan.js";
import type { Splice } from "../../redact/splice.js";
import { detectorOf, endOfMatch, isGrowing, keepMatches, type Matches, startOf } from "../../search/matches.js";
import type { Starts } from "../../search/rules/block.js";
import { decideSequenceMatches, openSequenceMatches, type SequenceMatches } from "./sequence-matches.js";
import { isBetweenLines, passStretches, scanUpTo } from "./stretches.js";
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
/** More than a scan looks back, and enough to pay for opening the views again. */
const PLAIN_AGAIN_BYTES = 8192;
/** A key's echo is sent before it is scanned, so the unwrapped text can catch up on many at once. */
const MAX_LAG_BYTES = 512;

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
    exposed: openView(decodedFrom(input, offset, { pieces, wordFrom: NO_WORD, nearPiece: 0 })),
    unwrapped: undefined,
    sequenceMatches: openSequenceMatches(),
    heldAfterGrowing: undefined,
  };
}

export function setColumns(terminal: Terminal, columns: number, firstColumn: number): void {
  const { tape } = terminal.visible.decoded;
  const cursor = { columns, column: firstColumn, saved: 0, codePoint: 0, missingBytes: 0 };
  const cursorAt = endOf(tape);
  terminal.unwrapped ??= openView(
    decodedFrom(tape, cursorAt, { cursor, cursorAt, wrapping: 0, filler: undefined, breaks: newRows() }),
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

/** Whether the sequences have stopped, and a plain scan could take over at the last byte, a line feed. */
export function isPlainAgain({ visible, exposed, unwrapped, sequenceMatches }: Terminal): boolean {
  const { seams, readTo, state } = visible.decoded;
  return (
    !unwrapped &&
    readTo - seams.numbers[seams.length - 1] >= PLAIN_AGAIN_BYTES &&
    state === State.Ground &&
    sequenceMatches.waiting.length === 0 &&
    [visible, exposed].every(({ scan, decoded }) => isBetweenLines(scan, decoded.tape))
  );
}

/** Where the hold of the unwrapped text lies in the visible text. A filler waits only behind a candidate. */
function unwrappedHold(unwrapped: View, visible: View): number {
  return isScanIdle(unwrapped.scan, unwrapped.decoded.tape) ? endOf(visible.decoded.tape) : sourceHoldOf(unwrapped);
}

/** Scans the visible and the unwrapped text, and returns the hold. A word starts after each sequence and each join. */
function scanShown(search: Search, terminal: Terminal, last: boolean, isEcho: boolean, found: Matches): number {
  const { visible, unwrapped } = terminal;
  const { decoded, scan } = visible;
  const shown = borrowRows();
  const starts: Starts = (offset, byText) => byText || followsGap(decoded, offset);
  const scanVisible = (ended = false): void => scanTape(search, scan, decoded.tape, ended, shown, starts);
  if (unwrapped && (!isEcho || endOf(unwrapped.decoded.tape) - unwrapped.scan.finder.offset > MAX_LAG_BYTES)) {
    const joined = unwrapped.decoded;
    const { seams, tape } = joined;
    const startsJoined: Starts = (offset, byText, rule) =>
      followsGap(joined, offset) || starts(sourceStart(joined, offset), byText, rule);
    const scanJoined = (ended = false): void => scanView(search, unwrapped, ended, shown, startsJoined);
    const nextJoin = (offset: number): number => {
      const seam = firstOver(seams, 0, offset - 1);
      return seam < seams.length ? seams.numbers[seam] : endOf(tape);
    };
    // Away from joins the texts are the same, so one has nothing in progress where the other has not.
    passStretches(unwrapped, shown, scanJoined, nextJoin, (offset) =>
      scanUpTo(visible, sourceEnd(joined, offset), shown, scanVisible),
    );
    scanJoined(last);
  }
  scanVisible(last);
  if (shown.length > 0 || visible.growing.length > 0) visible.growing = mapBack(visible, shown, found);
  returnRows(shown);
  decoded.keepFrom = keepFromOf(scan);
  if (!unwrapped) return sourceHoldOf(visible);
  decoded.keepFrom = Math.min(
    decoded.keepFrom,
    sourceStart(unwrapped.decoded, Math.max(unwrapped.decoded.keepFrom, unwrapped.decoded.tape.base)),
  );
  return sourceStart(decoded, Math.min(holdOf(scan), unwrappedHold(unwrapped, visible)));
}

/** Finds the matches that start inside a sequence. */
function scanExposed(search: Search, view: View<Exposed>, input: Tape, last: boolean, inside: Matches): void {
  const { decoded } = view;
  const { pieces, tape } = decoded;
  const starts: Starts = (offset, byText) => mayStartExposed(decoded, offset, byText);
  const scan = (ended = false): void => scanView(search, view, ended, inside, starts);
  const nextSequence = (offset: number): number => {
    const piece = pieceAfter(pieces, sourceStart(decoded, offset));
    return piece < pieces.length ? Math.max(decodedOffset(decoded, pieceStart(pieces, piece)), offset) : endOf(tape);
  };
  const hasNothing = isScanIdle(view.scan, tape) && pieceAfter(pieces, decoded.readTo - 1) === pieces.length;
  decodeExposed(decoded, input, last);
  if (hasNothing) {
    Object.assign(view.scan, openScan(endOf(tape)));
    decoded.keepFrom = keepFromOf(view.scan);
    return;
  }
  passStretches(view, inside, scan, nextSequence, () => true);
  scan(last);
  const { knownDetector } = search.profile;
  keepMatches(
    inside,
    0,
    (match) => detectorOf(inside, match) !== knownDetector || pieceAt(pieces, startOf(inside, match)) !== undefined,
  );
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
  const { pieces, readTo } = visible.decoded;
  decodeVisible(visible.decoded, input);
  if (unwrapped) decodeUnwrapped(unwrapped.decoded, visible.decoded, input, readTo, last);
  const visibleHold = scanShown(search, terminal, last, !last && splice.done === endOf(input), found);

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
  const { visible, exposed, unwrapped } = terminal;
  const { pieces, readTo, state, tape } = visible.decoded;
  const ends = [visible, exposed].map((view) => releasableInSource(profile, view, input));
  if (unwrapped) {
    const end = releasableInSource(profile, unwrapped, tape);
    const isBlankFiller = end === unwrapped.decoded.filler && tape.bytes[end - tape.base] === SPACE;
    if (!isBlankFiller && end < endOf(tape)) ends.push(sourceStart(visible.decoded, end));
  }
  const pastSequence = (end: number): number => {
    const piece = pieceAt(pieces, end);
    if (piece === undefined || kindOf(pieces, piece) === Kind.Payload) return end;
    const after = pieceEnd(pieces, piece);
    return (after < readTo || state === State.Ground) && after - end <= SEQUENCE_RELEASE_BYTES ? after : end;
  };
  const held = [...ends, terminal.sequenceMatches.hold ?? readTo].map(pastSequence);
  return Math.min(...held, terminal.heldAfterGrowing ?? readTo);
}

/** Adds a match for each candidate that is undecided. */
export function addUndecidedInTerminal(
  profile: Detection,
  terminal: Terminal,
  found: Matches,
  readersFrom: number,
): void {
  const { visible, exposed, unwrapped } = terminal;
  addUndecidedIn(profile, visible, found, readersFrom);
  addUndecidedIn(profile, exposed, found, readersFrom);
  if (!unwrapped) return;
  const shown = newRows();
  addUndecidedIn(profile, unwrapped, shown, decodedOffset(visible.decoded, readersFrom));
  mapBack(visible, shown, found);
}

/** Ends the candidates that hold back input from before the offset. */
export function expireBefore(profile: Detection, terminal: Terminal, offset: number): void {
  const { visible, exposed, unwrapped } = terminal;
  const shown =
    visible.decoded.shownTo === BROKEN ? endOf(visible.decoded.tape) : decodedOffset(visible.decoded, offset);
  expireIn(profile, visible.scan, shown);
  expireIn(profile, exposed.scan, decodedOffset(exposed.decoded, offset));
  if (unwrapped) expireIn(profile, unwrapped.scan, decodedOffset(unwrapped.decoded, shown));
}

/** Forgets what lies before the offset, up to which the input has been sent. */
export function forgetBefore(terminal: Terminal, offset: number): void {
  for (const pieces of pieceLists(terminal)) forgetRows(pieces, pieceAfter(pieces, offset - HISTORY_BYTES));
}

/** Makes room for a large stride, until `shrinkTerminal`. */
export function enlargeTerminal(terminal: Terminal): void {
  for (const { decoded } of viewsOf(terminal)) enlargeText(decoded);
  enlargeRows(terminal.visible.decoded.pieces);
  enlargeRows(terminal.visible.decoded.seams);
}

/** Gives back the room that a large chunk took. */
export function shrinkTerminal(terminal: Terminal): void {
  for (const pieces of pieceLists(terminal)) shrinkRows(pieces);
  for (const { decoded } of viewsOf(terminal)) shrinkDecoded(decoded);
}
