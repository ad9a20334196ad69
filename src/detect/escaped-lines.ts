// Some logs have an escape in every line, and nearly none of those lines holds a secret. A scan for each would cost ten
// times all else. So the lines are first decoded and searched together, and only those where a rule may match get one.
import { borrowRows, copyRow, ROW, type Rows, returnRows } from "../decode/rows.js";
import type { Tape } from "../decode/tape.js";
import { matchEnd } from "../regex/matcher.js";
import type { Prefilter } from "../regex/prefilter.js";
import { ESCAPES_BLOCK_BYTES } from "../search/simd/escapes-layout.js";
import { joinUnescaped } from "../search/simd/unescapers.js";
import type { Search } from "./finder.js";

/** A line is a row of three offsets. Its start may be too early, since to find the real one costs more than to search from there. */
export const [LINE_START, FIRST_ESCAPE, LINE_END] = [0, 1, 2];

/** Joined, a line has the byte before it, and a line feed after it. */
const JOINT_BYTES = 2;
/** A line whose candidates read more than this many times its length is left to its scan, which bounds that cost. */
const MAX_REREADS = 4;

/** Adds to `suspects` the lines in which a scan of the decoded text may find something, in order. */
export function siftLines(search: Search, tape: Tape, lines: Rows, suspects: Rows): void {
  const { rules, withoutPrefilter } = search.profile.rules;
  const hasOnlyLiterals = search.known.length === 0 && withoutPrefilter.every((rule) => !rules[rule].decodes);
  // At the limit on undecided text, a scan hides what does not match.
  const room = hasOnlyLiterals ? Math.min(ESCAPES_BLOCK_BYTES, search.maxUndecided) : 0;
  const { numbers, length } = lines;
  for (let first = 0, end = 0; first < length; first = end) {
    const limit = numbers[first + LINE_START] + room;
    for (let joints = JOINT_BYTES; end < length && numbers[end + LINE_END] + joints <= limit; joints += JOINT_BYTES)
      end += ROW;
    if (end > first) siftTogether(search, tape, lines, first, end, suspects);
    else {
      copyRow(lines, first, suspects);
      end += ROW;
    }
  }
}

function siftTogether({ scanner }: Search, tape: Tape, lines: Rows, first: number, end: number, suspects: Rows): void {
  const joined = borrowRows();
  const text = joinUnescaped(tape, lines, first, end, joined);
  const { numbers } = joined;
  const textStart = tape.base === 0 ? 0 : -1;
  let line = 0;
  let readBytes = 0;
  let isSuspect = false;
  scanner.eachCandidate(text, (at, index) => {
    if (at === text.length) return;
    for (; at > numbers[line + LINE_END]; line += ROW) [readBytes, isSuspect] = [0, false];
    const { program, prefilter, decodes, isCue } = scanner.ruleSet.rules[index];
    if (isSuspect || !decodes) return;
    const { nodes, minPrefix, maxPrefix } = prefilter as Prefilter;
    const [lineStart, lineEnd] = [numbers[line + LINE_START], numbers[line + LINE_END]];
    const knowsStart = minPrefix === maxPrefix;
    const from = knowsStart ? at - minPrefix : at;
    if (from < lineStart) return;
    const dfa = scanner.cache.dfaOf(program);
    const before = dfa.before(text, from, textStart);
    // A match before the first escape is found in the text as it stands, but a reader may go on from a cue.
    const wanted = knowsStart && !isCue ? numbers[line + FIRST_ESCAPE] : 0;
    const row = knowsStart ? dfa.anchoredRow(before) : dfa.probeRow(before, nodes);
    const found = matchEnd(dfa, row, text, from, lineEnd, true, wanted);
    if (found < 0) readBytes += ~found - from;
    isSuspect = found >= 0 || readBytes > (lineEnd - lineStart) * MAX_REREADS;
    if (isSuspect) copyRow(lines, first + line, suspects);
  });
  returnRows(joined);
}
