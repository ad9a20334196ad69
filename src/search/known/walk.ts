import { BACKSLASH, PERCENT } from "../../bytes.js";
import { type Lines, linesHold, type Range } from "./lines.js";
import { isBase64, type Syntax } from "./units.js";

/** A *walk* reads the text in one syntax, and takes it through the trie from one root. Plain data, in stream offsets. */
export interface Walk {
  readonly syntax: Syntax;
  readonly root: number;
  /** The next unit to read. */
  at: number;
  /** The longest partial match, and its length in symbols. */
  node: number;
  depth: number;
  /** Where each recent symbol starts: those of the partial match, and at least one before them if there was one. */
  starts: number[];
  /** `MAY_LEAD` and `LOOSE_BREAK`, for each of `starts`. Only the walk of base64 and hex has any. */
  marks: number[];
  inBlanks: boolean;
  lastEscape: number;
  /** A match that waits for the next character: base64 shares that with what follows, and a word must end before it. */
  awaitingTail: Range | undefined;
  /** Matches that overlap one already reported, joined, so that `aaaaaa` makes no match for every byte of a run. */
  overlap: Range | undefined;
  reportedEnd: number;
  lastMatch: Range | undefined;
  /** Values that are being found line by line. */
  lines: Lines | undefined;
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

export function openWalk(syntax: Syntax, root: number, at: number): Walk {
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
    lastMatch: undefined,
    lines: undefined,
  };
}

/** Where the longest partial match starts. */
export function partialStart({ starts, depth, at }: Walk): number {
  return depth > 0 ? starts[starts.length - depth] : at;
}

/** Whether nothing is in progress that started at or before the offset. */
export function isPast(walk: Walk, offset: number): boolean {
  return partialStart(walk) > offset && !walk.awaitingTail && !walk.overlap && !walk.lines;
}

/** Where hiding would start for a match of the last `length` symbols. */
export function startOfMatch(walk: Walk, length: number, withLead: boolean, reach: number): number {
  const { starts, marks } = walk;
  let first = starts.length - length;
  if (marks.length === 0) return starts[first] ?? walk.at;
  if (withLead && first > 0 && marks[first - 1] & MAY_LEAD && walk.at - starts[first - 1] <= reach) first--;
  for (let index = Math.min(first + LOOSE_SYMBOLS, starts.length) - 1; index >= first; index--) {
    if (marks[index] & LOOSE_BREAK) return starts[index + 1] ?? walk.at;
  }
  return starts[first] ?? walk.at;
}

/** No match that the walk has yet to report starts before this. */
export function walkHold(walk: Walk, reach: number): number {
  const partial = startOfMatch(walk, walk.depth, true, reach);
  const hold = Math.min(partial, walk.awaitingTail?.start ?? partial, walk.overlap?.start ?? partial);
  return walk.lines ? linesHold(walk.lines, hold) : hold;
}

export function endsInEncodedRun(text: Uint8Array, end: number): boolean {
  if (end < ENCODED_RUN) return false;
  for (let at = end - ENCODED_RUN; at < end; at++) {
    const byte = text[at];
    if (!isBase64(byte) && byte !== BACKSLASH && byte !== PERCENT) return false;
  }
  return true;
}
