// Text is one field, and plain text is terminal output that has had no ESC lately. The other formats scan their fields here too.
import { ESC, findByte, LINE_FEED } from "../bytes.js";
import { borrowRows, returnRows } from "../decode/rows.js";
import { endOf, sliceOf, type Tape, tapeOf, upTo } from "../decode/tape.js";
import { addUndecided, type Finder, HISTORY_BYTES } from "../detect/finder.js";
import { holdOf, isScanIdle, keepFromOf, openScan, releasableIn, type Scan, scanTape } from "../detect/scan.js";
import { hide, openSplice, type Splice } from "../redact/splice.js";
import type { Sink } from "../redact/writer.js";
import { type Matches, moveMatches } from "../search/matches.js";
import type { Call, FormatReader } from "./format.js";
import { layoutOf } from "./terminal/layout.js";
import {
  addUndecidedInTerminal,
  enlargeTerminal,
  expireBefore,
  forgetBefore,
  isPlainAgain,
  isTerminalIdle,
  openTerminal,
  pieceLists,
  releasableInTerminal,
  scanTerminal,
  setColumns,
  shrinkTerminal,
  type Terminal,
  viewsOf,
} from "./terminal/terminal.js";

/** Plain data. */
export interface Text {
  /** Reads the input itself or its visible view while there is a terminal. */
  readonly scan: Scan;
  readonly splice: Splice;
  readTo: number;
  /** The terminal's width, or 0. */
  columns: number;
  /** Where the cursor is when the text begins. */
  readonly firstColumn: number;
  terminal: Terminal | undefined;
}

/** Lets a format that is built on text change each step's matches, and return another hold, before they are hidden. */
export type Revise = (matches: Matches, input: Tape, hold: number, last: boolean) => number;

/** A large chunk is read in strides, so that its matches and views stay small and their memory is reused. */
const STRIDE_BYTES = 65536;
/** From here on, a stride is decoded into borrowed buffers. */
const LARGE_STRIDE_BYTES = 8192;
/** The limit on undecided text counts visible bytes. With their escape sequences, they may take this many times more. */
const ESCAPED_LIMIT_FACTOR = 32;

export function openText(offset: number, columns = 0, firstColumn = 0): Text {
  return {
    scan: openScan(offset),
    splice: openSplice(offset),
    readTo: offset,
    columns,
    firstColumn,
    terminal: undefined,
  };
}

export function isTextIdle({ scan, splice, terminal }: Text, input: Tape): boolean {
  return splice.done === endOf(input) && (terminal ? isTerminalIdle(terminal) : isScanIdle(scan, input));
}

export function keepTextFrom({ scan, splice, terminal }: Text): number {
  return terminal
    ? Math.min(splice.done, terminal.exposed.decoded.readTo) - HISTORY_BYTES
    : Math.min(splice.done, keepFromOf(scan));
}

function hasSequence({ bytes, base }: Tape, from: number, to: number): boolean {
  return findByte(bytes, ESC, from - base, to - base) < to - base;
}

/** Opens the terminal if the input up to `end` needs one. */
function watchForTerminal(call: Call, text: Text, input: Tape, end: number): void {
  if (!text.terminal && (text.columns > 0 || hasSequence(input, text.readTo, end)))
    text.terminal = openTerminal(input, text.readTo, text.scan, call.maxUndecided);
  if (text.terminal && text.columns > 0) setColumns(text.terminal, text.columns, text.firstColumn);
}

function closeTerminal(text: Text, terminal: Terminal): void {
  const { needsRuns } = text.scan.finder;
  shrinkTerminal(terminal);
  text.terminal = undefined;
  Object.assign(text.scan, openScan(text.readTo - 1));
  text.scan.finder.needsRuns = needsRuns;
}

/** Where a stride must end for the terminal to be closed after it. */
function lastLineEnd(input: Tape, from: number, to: number): number {
  const at = sliceOf(input, from, to).lastIndexOf(LINE_FEED);
  return at < 0 ? to : from + at + 1;
}

function scanStride(call: Call, text: Text, input: Tape, last: boolean, matches: Matches): number {
  text.readTo = endOf(input);
  if (text.terminal) return scanTerminal(call, text.terminal, input, last, matches, text.splice);
  scanTape(call, text.scan, input, last, matches);
  return holdOf(text.scan);
}

/** Scans on to the end of the input in one stride, fills `matches`, and returns the hold. */
export function scanText(call: Call, text: Text, input: Tape, last: boolean, matches: Matches): number {
  watchForTerminal(call, text, input, endOf(input));
  const hold = scanStride(call, text, input, last, matches);
  call.select?.(matches, input);
  return hold;
}

/** As `scanText`, through a record or a row that cannot wait: what is undecided at its end counts as a match. */
export function scanRecordText(
  call: Call,
  text: Text,
  input: Tape,
  start: number,
  last: boolean,
  matches: Matches,
): void {
  scanText(call, text, input, last, matches);
  moveMatches(text.splice.waiting, matches);
  if (text.terminal) addUndecidedInTerminal(call.profile, text.terminal, matches, start);
  else addUndecided(call.profile, text.scan.finder, endOf(input), matches, start);
}

export function findersOf({ scan, terminal }: Text): Finder[] {
  return terminal ? viewsOf(terminal).map((view) => view.scan.finder) : [scan.finder];
}

export function hideText(
  call: Call,
  text: Text,
  input: Tape,
  matches: Matches,
  hold: number,
  sink: Sink,
  sendTo = hold,
): void {
  const { splice, terminal } = text;
  hide(call, splice, { input, matches, hold, layout: terminal && layoutOf(input, pieceLists(terminal)) }, sink, sendTo);
  matches.length = 0;
  if (terminal) forgetBefore(terminal, splice.done);
}

/** All the matches of a whole text, in no order. */
export function findInText(call: Call, bytes: Uint8Array, matches: Matches): Text {
  const text = openText(0);
  scanText(call, text, tapeOf(bytes), true, matches);
  return text;
}

/** Scans on to the end of the input, and hides what is decided. */
export function readText(call: Call, text: Text, input: Tape, last: boolean, sink: Sink, revise?: Revise): void {
  const start = text.readTo;
  const end = endOf(input);
  const interval = call.maxUndecided * ESCAPED_LIMIT_FACTOR;
  const matches = borrowRows();
  do {
    const from = text.readTo;
    let to = Math.min(from + STRIDE_BYTES, end);
    if (text.terminal && isPlainAgain(text.terminal)) closeTerminal(text, text.terminal);
    watchForTerminal(call, text, input, to);
    if (text.terminal) {
      // At fixed offsets, so that where the chunks end makes no difference.
      if (from % interval === 0 && from < end && text.splice.done < from - interval)
        expireBefore(call.profile, text.terminal, from - interval);
      to = Math.min(to, from + interval - (from % interval));
      if (to - from >= LARGE_STRIDE_BYTES) {
        enlargeTerminal(text.terminal);
        if (text.columns === 0 && !hasSequence(input, from, to)) to = lastLineEnd(input, from, to);
      }
    }
    const stride = upTo(input, to);
    const hold = scanStride(call, text, stride, last && to === end, matches);
    hideText(call, text, stride, matches, revise ? revise(matches, stride, hold, last && to === end) : hold, sink);
  } while (text.readTo < end);
  returnRows(matches);
  if (text.terminal && (!last || end - start >= LARGE_STRIDE_BYTES)) shrinkTerminal(text.terminal);
}

/** How far a silence on a live terminal may release. */
export function releasableInText({ profile }: Call, { scan, terminal }: Text, input: Tape): number {
  return terminal ? releasableInTerminal(profile, terminal, input) : releasableIn(profile, scan, input);
}

export const TEXT: FormatReader<Text> = {
  open(columns) {
    const text = openText(0, columns);
    text.scan.finder.needsRuns = false;
    return text;
  },

  read(call, text, input, { columns, last = false }, sink) {
    if (columns) text.columns = columns;
    readText(call, text, input, last, sink);
    return text.splice.done;
  },

  keepFrom: keepTextFrom,
};
