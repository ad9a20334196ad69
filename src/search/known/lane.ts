import { BACKSLASH, PERCENT } from "../../bytes.js";
import { isBase64, type Syntax } from "./escapes.js";

/** One reading of the text, run through the trie. Plain data; offsets count from the start of the stream. */
export interface Lane {
  readonly syntax: Syntax;
  readonly root: number;
  /** The next unit to read. */
  at: number;
  /** The longest partial match, and its length in symbols. */
  node: number;
  depth: number;
  /** Where each recent symbol starts: those of the partial match, and at least one before them if there was one. */
  starts: number[];
  /** `MAY_LEAD` and `LOOSE_BREAK`, for each of `starts`. Empty but in the encoded lane. */
  marks: number[];
  inBlanks: boolean;
  lastEscape: number;
  /** A base64 match that waits for the character it shares with what follows. */
  awaitingTail: Range | undefined;
  /** Matches that overlap one already reported, joined, so that a periodic value makes no span for every byte. */
  overlap: Range | undefined;
  reportedEnd: number;
}

export interface Range {
  start: number;
  end: number;
}

export const MAY_LEAD = 1;
/** A line break follows the symbol, and the line does not look encoded. */
export const LOOSE_BREAK = 2;

/**
 * Many lines of prose end in a character or two that could open some encoded value, and a stream that held each such
 * line's end would stutter. So up to this many characters before a loose break are matched but not hidden.
 */
const LOOSE_SYMBOLS = 3;
/** A line looks encoded if it ends in this many base64 characters. */
const ENCODED_RUN = 16;

export function openLane(syntax: Syntax, root: number, at: number): Lane {
  return {
    syntax,
    root,
    at,
    node: root,
    depth: 0,
    starts: [],
    marks: [],
    inBlanks: false,
    lastEscape: -1,
    awaitingTail: undefined,
    overlap: undefined,
    reportedEnd: 0,
  };
}

/** Where hiding would start for a match of the last `length` symbols. */
export function startOfMatch(lane: Lane, length: number, withLead: boolean, reach: number): number {
  const { starts, marks } = lane;
  let first = starts.length - length;
  if (marks.length === 0) return starts[first] ?? lane.at;
  if (withLead && first > 0 && marks[first - 1] & MAY_LEAD) {
    if (lane.at - starts[first - 1] <= reach) first--;
  }
  for (let index = Math.min(first + LOOSE_SYMBOLS, starts.length) - 1; index >= first; index--) {
    if (marks[index] & LOOSE_BREAK) return starts[index + 1] ?? lane.at;
  }
  return starts[first] ?? lane.at;
}

/** No span that the lane has yet to report starts before this. */
export function laneHold(lane: Lane, reach: number): number {
  const partial = startOfMatch(lane, lane.depth, true, reach);
  return Math.min(partial, lane.awaitingTail?.start ?? partial, lane.overlap?.start ?? partial);
}

export function endsInEncodedRun(text: Uint8Array, end: number): boolean {
  if (end < ENCODED_RUN) return false;
  for (let at = end - ENCODED_RUN; at < end; at++) {
    const byte = text[at];
    if (!isBase64(byte) && byte !== BACKSLASH && byte !== PERCENT) return false;
  }
  return true;
}
