// A short prefix such as `sk-` or `AIza` turns up by chance in base64, some hundred times a gigabyte, and hiding it
// corrupts the image or the signature around it. Such a match is told from a token by its *run*: the characters of one
// base64 alphabet on both sides of it, with the line breaks of a wrapped text left out.
//
// A run must be under way before the match. What opens a run, or its short last line, cannot be told from a token.
import { BACKSLASH, CARRIAGE_RETURN, LINE_FEED, SPACE, TAB } from "../bytes.js";
import type { Tape } from "../decode/tape.js";
import { spend } from "../meter.js";
import { successors } from "../regex/graph.js";
import { Op, type Program } from "../regex/program.js";

/** How far a run is read from the start of a match, as it is written. */
const BEHIND_BYTES = 256;
const AHEAD_BYTES = 512;
/** A run has at least this many characters before the match, and in all. */
const LEAST_BEFORE = 16;
const LEAST_LENGTH = 160;
/** A token at the end of a path or on the line after a blob ends its run. A chance match has this many after it. */
const LEAST_AFTER = 16;
/** A match this long is judged without its end. */
const LONG_MATCH_BYTES = 256;
/** The widths that encoders wrap at. Fewer lines of one width may be a list of tokens. */
const WIDTHS = [60, 64, 72, 76, 80, 100, 120];
const LEAST_LINES = 4;
/** A match that takes more luck than this many bits comes less than once in a hundred terabytes. */
const MAX_CHANCE_BITS = 44;
const JUDGING_STEPS = 5000;

/** Flags for the bytes that a run is written with, escapes included. */
const RUN_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w+/\\%-]/.test(String.fromCharCode(byte))));
const ESCAPED_PLUS = /\\{1,4}u002b|%2b/gi;
const ESCAPED_SLASH = /\\{1,4}\/|%2f/gi;
const LINE_BREAK = /(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)[ \t]*/g;
const UNFINISHED_ESCAPE = /(?:\r|%2?|(?:\\{1,4}r)?\\{0,4}|\\{1,4}u0{0,2}2?)$/;

interface Alphabet {
  readonly other: RegExp;
  /** What shows a run to be of this alphabet. Without a `+`, one with slashes may be a path. */
  readonly sign: string;
  /** Whether tokens are made of all its characters, so that a chance match runs on to the end of the blob. */
  readonly fillsTokens: boolean;
}

/** The text on both sides of a match's start, with its escapes undone and each line break as LF. */
interface Surroundings {
  readonly behind: string;
  readonly ahead: string;
  /** The match's. */
  readonly length: number;
  /** Whether `ahead` is all that will be read. */
  readonly whole: boolean;
}

/** Whether a line opens with a match of some rule. The line after such a one is the next of a list. */
export type TokenTest = (line: string) => boolean;

const ALPHABETS: readonly Alphabet[] = [
  { other: /[^A-Za-z\d+/\n]/, sign: "+", fillsTokens: false },
  { other: /[^\w\n-]/, sign: "", fillsTokens: true },
];

/** Whether random base64 holds matches of the pattern often enough to matter. */
export function matchesByChance(program: Program): boolean {
  const { op, arg, start } = program;
  const bitsOfSets = program.sets.map((set) => Math.max(Math.log2(64 / set.replace(/[^\w+/\n-]/g, "").length), 0));
  const leastBits = new Float64Array(op.length).fill(MAX_CHANCE_BITS);
  leastBits[start] = 0;
  const improved = [start];
  for (const node of improved) {
    if (op[node] === Op.Match) return true;
    const bits = leastBits[node] + (op[node] === Op.Byte ? bitsOfSets[arg[node]] : 0);
    for (const next of successors(program, node)) {
      if (bits >= leastBits[next]) continue;
      leastBits[next] = bits;
      improved.push(next);
    }
  }
  return false;
}

function unescaped(text: string): string {
  return text.replace(ESCAPED_PLUS, "+").replace(ESCAPED_SLASH, "/").replace(LINE_BREAK, "\n");
}

/** Names and paths have few capitals or many separators, and hex has one case. */
function looksRandom(text: string): boolean {
  const capitals = text.replace(/[^A-Z]+/g, "").length;
  const separators = text.match(/[+/_-]+/g)?.length ?? 0;
  return capitals >= text.length / 5 && separators <= 2 + text.length / 10 && /[a-z]/.test(text);
}

/** The whole lines that go on from a match's own, and a shorter one where they stop. The nearest comes first. */
function wrappedLines(lines: readonly string[], width: number): string[] {
  if (!WIDTHS.includes(width)) return [];
  const stop = lines.findIndex((line) => line.length !== width);
  return stop < 0 ? [...lines] : lines.slice(0, lines[stop].length < width ? stop + 1 : stop);
}

/** Undefined if only more text can tell. */
function isInRun(alphabet: Alphabet, { behind, ahead, length, whole }: Surroundings, isToken: TokenTest) {
  const [head, ...above] = (behind.split(alphabet.other).at(-1) as string).split("\n").reverse();
  const [run] = ahead.split(alphabet.other, 1);
  const [tail, ...below] = run.split("\n");
  const ownWidth = head.length + tail.length;
  const earlier = wrappedLines(above, above[0]?.length);
  const before = earlier.join("") + head;
  if (before.length < LEAST_BEFORE || !looksRandom(before)) return false;

  const opensLine = head === "";
  if (opensLine && isToken(earlier[0])) return false;
  const width = earlier[0]?.length ?? ownWidth;
  const later = ownWidth === width ? wrappedLines(below, width) : [];
  if (!whole && run.length === ahead.length && later.length === below.length) return undefined;

  const rest = tail + later.join("");
  const text = (ownWidth > width ? head : before) + rest;
  // A match may start a few characters into its token. One long token above it is no wrapped text.
  const restsOnLines = opensLine || (head.length < LEAST_BEFORE && above.length === 1);
  const mayEndRun = alphabet.fillsTokens && !opensLine;
  return (
    text.length - rest.length >= LEAST_BEFORE &&
    text.length >= (restsOnLines ? LEAST_LINES * width : LEAST_LENGTH) &&
    (mayEndRun || rest.length >= Math.min(length + LEAST_AFTER, LONG_MATCH_BYTES)) &&
    text.includes(alphabet.sign)
  );
}

/** How many bytes that a run is written with stand right before `end`, up to `most`. */
function runBytesBefore(bytes: Uint8Array, floor: number, end: number, most: number): number {
  let at = end;
  while (at > floor && end - at < most && RUN_BYTES[bytes[at - 1]]) at--;
  return end - at;
}

/** Most tokens follow a blank, a name or a short line, which shows without making a string. */
function mayFollowRun(bytes: Uint8Array, floor: number, start: number): boolean {
  const head = runBytesBefore(bytes, floor, start, LEAST_BEFORE);
  if (head === LEAST_BEFORE) return true;
  let at = start - head;
  while (at > floor && (bytes[at - 1] === SPACE || bytes[at - 1] === TAB)) at--;
  const isEscapedBreak = bytes[at - 2] === BACKSLASH;
  if (!isEscapedBreak && bytes[--at] !== LINE_FEED) return false;
  if (bytes[at - 1] === CARRIAGE_RETURN) at--;
  return runBytesBefore(bytes, floor, at, WIDTHS[0]) === WIDTHS[0];
}

/** Whether a match stands inside a run of encoded data. Undefined if only more text can tell. */
export function insideEncodedRun(
  { bytes, base, length }: Tape,
  start: number,
  end: number,
  growing: boolean,
  last: boolean,
  isToken: TokenTest,
): boolean | undefined {
  // The `n` of a written line break may open a match, as that of `npm_` does.
  const at = start - base + (bytes[start - base - 1] === BACKSLASH ? 1 : 0);
  const floor = Math.max(at - BEHIND_BYTES, 0);
  if (!mayFollowRun(bytes, floor, at)) return false;
  spend(JUDGING_STEPS);
  const limit = start - base + AHEAD_BYTES;
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, length);
  const behind = unescaped(text.toString("latin1", floor, at));
  const ahead = unescaped(text.toString("latin1", at, limit).replace(UNFINISHED_ESCAPE, ""));
  const around = { behind, ahead, length: end - start, whole: last || length >= limit };
  const verdicts = ALPHABETS.map((alphabet) => isInRun(alphabet, around, isToken));
  if (verdicts.includes(true)) return growing && end - start < LONG_MATCH_BYTES ? undefined : true;
  return verdicts.includes(undefined) ? undefined : false;
}
