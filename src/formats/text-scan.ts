// Finds the matches of a text. Plain text is terminal output that has had no ESC lately.
import { ESC, findByte } from "../bytes.js";
import { endOf, type Tape } from "../decode/tape.js";
import { addUndecided, type Finder, HISTORY_BYTES } from "../detect/finder.js";
import { holdOf, isScanIdle, keepFromOf, openScan, type Scan, scanTape } from "../detect/scan.js";
import { openSplice, type Splice } from "../redact/splice.js";
import type { Matches } from "../search/matches.js";
import type { Call } from "./format.js";
import {
  addUndecidedInTerminal,
  isTerminalIdle,
  openTerminal,
  scanTerminal,
  setColumns,
  type Terminal,
  viewsOf,
} from "./terminal/terminal.js";

/** Plain data. */
export interface TextScan {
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

export function openTextScan(offset: number, columns = 0, firstColumn = 0): TextScan {
  return {
    scan: openScan(offset),
    splice: openSplice(offset),
    readTo: offset,
    columns,
    firstColumn,
    terminal: undefined,
  };
}

export function isTextScanIdle({ scan, splice, terminal }: TextScan, input: Tape): boolean {
  return splice.done === endOf(input) && (terminal ? isTerminalIdle(terminal) : isScanIdle(scan, input));
}

export function keepScanFrom({ scan, splice, terminal }: TextScan): number {
  return terminal
    ? Math.min(splice.done, terminal.exposed.decoded.readTo) - HISTORY_BYTES
    : Math.min(splice.done, keepFromOf(scan));
}

export function hasSequence({ bytes, base }: Tape, from: number, to: number): boolean {
  return findByte(bytes, ESC, from - base, to - base) < to - base;
}

/** Opens the terminal if the input up to `end` needs one. */
export function watchForTerminal(call: Call, text: TextScan, input: Tape, end: number): void {
  if (!text.terminal && (text.columns > 0 || hasSequence(input, text.readTo, end)))
    text.terminal = openTerminal(input, text.readTo, text.scan, call.maxUndecided);
  if (text.terminal && text.columns > 0) setColumns(text.terminal, text.columns, text.firstColumn);
}

export function scanStride(call: Call, text: TextScan, input: Tape, last: boolean, matches: Matches): number {
  text.readTo = endOf(input);
  if (text.terminal) return scanTerminal(call, text.terminal, input, last, matches, text.splice);
  scanTape(call, text.scan, input, last, matches);
  return holdOf(text.scan);
}

export function findersOf({ scan, terminal }: TextScan): Finder[] {
  return terminal ? viewsOf(terminal).map((view) => view.scan.finder) : [scan.finder];
}

/** For text that cannot wait, adds a match for each candidate that is undecided. A reader's must start before `readersFrom`. */
export function addUndecidedInText({ profile }: Call, text: TextScan, matches: Matches, readersFrom: number): void {
  if (text.terminal) addUndecidedInTerminal(profile, text.terminal, matches, readersFrom);
  else addUndecided(profile, text.scan.finder, text.readTo, matches, readersFrom);
}
