// A *scan* reads a text as it stands, and reads again each line that has an escape, with its escapes undone:
//
//   GET /t?dsn=postgres%3A%2F%2Fapp%3Awren5520x%40db    as it stands, no rule matches
//   GET /t?dsn=postgres://app:wren5520x@db              decoded, one does, and its match is mapped back
//
// The literal search finds the escapes, so text that has none pays nothing for this.
import { LINE_FEED, lineStart, SPACE } from "../bytes.js";
import {
  borrowDecoded,
  type Decoded,
  decodedOffset,
  returnDecoded,
  sourceEnd,
  sourceStart,
} from "../decode/decoded.js";
import { SILENT_CONTROLS, unfinishedEscapeAt, withOuterLayers } from "../decode/escapes.js";
import { addRow, borrowRows, ROW, returnRows } from "../decode/rows.js";
import { endOf, type Tape, upTo } from "../decode/tape.js";
import { addMoved, endOfMatch, isGrowing, keepMatches, type Matches, startOf } from "../search/matches.js";
import type { Starts } from "../search/rules/block.js";
import { undoEscapes } from "../search/simd/unescapers.js";
import type { Detection } from "./detection.js";
import { FIRST_ESCAPE, LINE_END, LINE_START, siftLines } from "./escaped-lines.js";
import { addUndecided, expire, type Finder, find, isIdle, openFinder, releasable, type Search } from "./finder.js";

/**
 * The escapes that make a line worth decoding: those of ASCII characters, which tokens and their context are made of.
 * `\n` and `\"` are too common in source code, and only ever stand beside a token. A control that draws nothing counts too.
 */
export const ESCAPE_PATTERN = String.raw`\\/|(?:%|\\x|\\u00)[0-7][[:xdigit:]]|&(?:amp|lt|gt|quot|apos|#[xX]?[[:xdigit:]]{1,6});|${SILENT_CONTROLS}`;

/** A text may have an escape or a cue at every other byte, and a step lists them all before it reads any. */
const MAX_STEP_BYTES = 128 * 1024;
/** `%252F` takes two. */
const MAX_LAYERS = 2;
/** Of a long line, this much is read again before an escape, and this much after one and then on to the next space. */
const BEFORE_ESCAPE_BYTES = 512;
const AFTER_ESCAPE_BYTES = 256;

/** Plain data. */
export interface Scan {
  finder: Finder;
  /** The line that is being decoded, if the last step ended in one. */
  line: EscapedLine | undefined;
  /** Lines have been decoded, or looked through for their end, up to here. */
  decodedTo: number;
  /** The latest escape before that. */
  lastEscape: number;
}

/** A decoded text and its scan. Plain data. */
export interface View<State extends Decoded = Decoded> {
  readonly decoded: State;
  readonly scan: Scan;
  /** Where each growing match starts, here and in the source. Its seam may be long forgotten. */
  growing: readonly (readonly [number, number])[];
}

interface EscapedLine {
  readonly view: View;
  readonly firstEscape: number;
}

const NONE: readonly never[] = [];

export function openScan(offset: number): Scan {
  return { finder: openFinder(offset), line: undefined, decodedTo: offset, lastEscape: offset };
}

export function openView<State extends Decoded>(decoded: State, scan = openScan(decoded.readTo)): View<State> {
  return { decoded, scan, growing: NONE };
}

/** No match yet to come starts before this, but for those that are growing. */
export function holdOf({ finder, line }: Scan): number {
  return line ? Math.min(finder.hold, sourceHoldOf(line.view)) : finder.hold;
}

export function sourceHoldOf({ decoded, scan }: View): number {
  return sourceStart(decoded, holdOf(scan));
}

/** The tape must keep the text from here on. */
export function keepFromOf({ finder, decodedTo }: Scan): number {
  return Math.min(finder.keepFrom, Math.max(decodedTo, finder.offset - BEFORE_ESCAPE_BYTES) - 1);
}

/** Whether a new scan could take over at the end of the tape. */
export function isScanIdle({ finder, line }: Scan, tape: Tape): boolean {
  return !line && finder.offset === endOf(tape) && isIdle(finder);
}

/** Reads on to the end of the tape. Adds to `found` the matches decided and those still growing, in no order. */
export function scanTape(
  search: Search,
  scan: Scan,
  tape: Tape,
  last: boolean,
  found: Matches,
  starts?: Starts,
  layer = 0,
): void {
  for (let to = scan.finder.offset + MAX_STEP_BYTES; to < endOf(tape); to += MAX_STEP_BYTES) {
    const first = found.length;
    scanStep(search, scan, upTo(tape, to), false, found, starts, layer);
    keepMatches(found, first, (match) => !isGrowing(found, match));
  }
  scanStep(search, scan, tape, last, found, starts, layer);
}

function scanStep(
  search: Search,
  scan: Scan,
  tape: Tape,
  last: boolean,
  found: Matches,
  starts: Starts | undefined,
  layer: number,
): void {
  const { finder } = scan;
  const { bytes, base, length } = tape;
  // Half an escape waits, or a match in progress would end at it and be let go before the line is decoded.
  const whole = last ? tape : upTo(tape, base + unfinishedEscapeAt(bytes, finder.offset - base, length));
  const escapes = find(search, finder, whole, last, found, starts) ?? (scan.line && borrowRows());
  if (!escapes) return;
  if (layer < MAX_LAYERS && (scan.line || escapes.length > 0))
    scanLines(search, scan, whole, last, escapes, found, starts, layer + 1);
  returnRows(escapes);
}

/** Scans the lines that hold the escapes, and the one that the last step ended in. */
function scanLines(
  search: Search,
  scan: Scan,
  tape: Tape,
  last: boolean,
  escapes: Matches,
  found: Matches,
  starts: Starts | undefined,
  layer: number,
): void {
  const [lines, suspects] = [borrowRows(), borrowRows()];
  for (let next = 0; scan.line || next < escapes.length; ) {
    const { decodedTo } = scan;
    const firstEscape = scan.line?.firstEscape ?? firstEscapeOf(tape, decodedTo, startOf(escapes, next));
    const earliest = Math.max(decodedTo, firstEscape - BEFORE_ESCAPE_BYTES);
    if (!scan.line) scan.decodedTo = scan.lastEscape = firstEscape;
    const ended = findLineEnd(scan, tape, escapes, next) || last;
    while (next < escapes.length && startOf(escapes, next) < scan.decodedTo) next += ROW;
    if (ended && !scan.line) {
      addRow(lines, earliest, firstEscape, scan.decodedTo);
      continue;
    }
    const line = scan.line ?? openLine(tape, earliest, firstEscape);
    scanLine(search, line, upTo(tape, scan.decodedTo), ended, found, starts, layer);
    scan.line = ended ? undefined : line;
    if (!ended) break;
  }
  siftLines(search, tape, lines, suspects);
  for (let row = 0, { numbers } = suspects; row < suspects.length; row += ROW) {
    const line = openLine(tape, numbers[row + LINE_START], numbers[row + FIRST_ESCAPE]);
    scanLine(search, line, upTo(tape, numbers[row + LINE_END]), true, found, starts, layer);
  }
  returnRows(lines);
  returnRows(suspects);
}

function firstEscapeOf({ bytes, base }: Tape, from: number, found: number): number {
  return base + withOuterLayers(bytes, from - base, found - base);
}

function openLine(tape: Tape, earliest: number, firstEscape: number): EscapedLine {
  const start = tape.base + lineStart(tape.bytes, earliest - tape.base, firstEscape - tape.base);
  // Up to the first escape both texts are the same, so whatever a match needs of that part is still held back.
  // The byte before it tells the rules whether a word or a line starts.
  return { view: openView(borrowDecoded(tape, firstEscape, start - 1), openScan(start)), firstEscape };
}

/** Moves `decodedTo` on to the line's end, and returns whether it came before the tape's. */
function findLineEnd(scan: Scan, tape: Tape, escapes: Matches, firstUnread: number): boolean {
  const { bytes, base } = tape;
  let next = firstUnread;
  for (let at = scan.decodedTo, end = endOf(tape); at < end; at++) {
    // Near an escape only a line feed ends it.
    const near = Math.min(scan.lastEscape + AFTER_ESCAPE_BYTES, end - 1);
    while (at < near && bytes[at - base] !== LINE_FEED) at++;
    const byte = bytes[at - base];
    if (byte > SPACE) continue;
    for (; next < escapes.length && startOf(escapes, next) < at; next += ROW) scan.lastEscape = startOf(escapes, next);
    if (byte !== LINE_FEED && at - scan.lastEscape < AFTER_ESCAPE_BYTES) continue;
    scan.decodedTo = at + 1;
    return true;
  }
  if (next < escapes.length) scan.lastEscape = startOf(escapes, escapes.length - ROW);
  scan.decodedTo = endOf(tape);
  return false;
}

function scanLine(
  search: Search,
  line: EscapedLine,
  tape: Tape,
  ended: boolean,
  found: Matches,
  starts: Starts | undefined,
  layer: number,
): void {
  const { view, firstEscape } = line;
  undoEscapes(view.decoded, tape, ended);
  const first = found.length;
  const mayStart: Starts = (offset, byText, rule) =>
    rule.decodes && (starts ? starts(sourceStart(view.decoded, offset), byText, rule) : byText);
  scanView(search, view, ended, found, mayStart, layer);
  // What lies before the first escape was found in the text as it stands, and may have been sent.
  keepMatches(found, first, (match) => endOfMatch(found, match) > firstEscape || isGrowing(found, match));
  if (ended) returnDecoded(view.decoded);
}

/** Scans what has been decoded, and adds the matches in the offsets of the source. */
export function scanView(search: Search, view: View, last: boolean, found: Matches, starts: Starts, layer = 0): void {
  const { decoded, scan } = view;
  const own = borrowRows();
  scanTape(search, scan, decoded.tape, last, own, starts, layer);
  if (own.length > 0 || view.growing.length > 0) view.growing = mapBack(view, own, found);
  decoded.keepFrom = keepFromOf(scan);
  returnRows(own);
}

/** Adds the view's own matches to `found`, in the offsets of its source. */
export function mapBack(view: View, own: Matches, found: Matches): View["growing"] {
  const growing: [number, number][] = [];
  for (let match = 0; match < own.length; match += ROW) {
    const offset = startOf(own, match);
    const start = view.growing.find(([earlier]) => earlier === offset)?.[1] ?? sourceStart(view.decoded, offset);
    if (isGrowing(own, match)) growing.push([offset, start]);
    addMoved(own, match, start, sourceEnd(view.decoded, endOfMatch(own, match)), found);
  }
  return growing;
}

/** How far a silence may release. */
export function releasableIn(profile: Detection, { finder, line }: Scan, tape: Tape): number {
  const end = releasable(profile.rules, finder, tape);
  return line ? Math.min(end, releasableInSource(profile, line.view, tape)) : end;
}

export function releasableInSource(profile: Detection, { decoded, scan }: View, source: Tape): number {
  const end = releasableIn(profile, scan, decoded.tape);
  return end === endOf(decoded.tape) && scan.finder.runs.length === 0 ? endOf(source) : sourceStart(decoded, end);
}

/** Hides and ends the candidates that hold back text from before the offset. */
export function expireIn(profile: Detection, { finder, line }: Scan, offset: number): void {
  expire(profile, finder, offset);
  if (line) expireIn(profile, line.view.scan, decodedOffset(line.view.decoded, offset));
}

/** `addUndecided` for a view, in the offsets of its source. */
export function addUndecidedIn(profile: Detection, view: View, found: Matches, readersFrom: number): void {
  const own = borrowRows();
  addUndecided(profile, view.scan.finder, endOf(view.decoded.tape), own, decodedOffset(view.decoded, readersFrom));
  mapBack(view, own, found);
  returnRows(own);
}
