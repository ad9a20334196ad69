// Some logs have an escape in every line, and nearly none of those lines holds a secret. A scan for each would cost more
// than all else. So the lines are first decoded and searched together, and only those where something may match get one.
import { borrowRows, copyRow, firstOver, ROW, type Rows, returnRows } from "../decode/rows.js";
import type { Tape } from "../decode/tape.js";
import { matchEnd } from "../regex/matcher.js";
import type { Prefilter } from "../regex/prefilter.js";
import { eachKnownCandidate } from "../search/known/known-scan.js";
import { ESCAPES_BLOCK_BYTES } from "../search/simd/escapes-layout.js";
import { joinUnescaped } from "../search/simd/unescapers.js";
import type { Search } from "./finder.js";

/** A line is a row of three offsets. Its start may be too early, since to find the real one costs more than to search from there. */
export const [LINE_START, FIRST_ESCAPE, LINE_END] = [0, 1, 2];

/** Joined, a line has the byte before it, and a line feed after it. */
const JOINT_BYTES = 2;
/** A line whose candidates read more than this many times its length is left to its scan, which bounds that cost. */
const MAX_REREADS = 4;
/** Scratch, by a joined line's row: how many times it has been read. A possible match counts as the most. */
const doubts = new Float32Array((ESCAPES_BLOCK_BYTES / JOINT_BYTES) * ROW);

/** Adds to `suspects` the lines in which a scan of the decoded text may find something, in order. */
export function siftLines(search: Search, tape: Tape, lines: Rows, suspects: Rows): void {
  const { rules, withoutPrefilter } = search.profile.rules;
  const hasOnlyLiterals = withoutPrefilter.every((rule) => !rules[rule].decodes);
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

function siftTogether(search: Search, tape: Tape, lines: Rows, first: number, end: number, suspects: Rows): void {
  const joined = borrowRows();
  const text = joinUnescaped(tape, lines, first, end, joined);
  doubts.fill(0, 0, joined.length);
  doubtByRules(search, text, tape.base === 0 ? 0 : -1, joined);
  for (const values of search.known)
    eachKnownCandidate(values, text, (at) => {
      doubts[lineAt(joined, at)] = MAX_REREADS;
    });
  for (let line = 0; line < joined.length; line += ROW)
    if (doubts[line] >= MAX_REREADS) copyRow(lines, first + line, suspects);
  returnRows(joined);
}

/** The line feed after a line counts as its own. */
function lineAt(joined: Rows, at: number): number {
  return firstOver(joined, LINE_END, at - 1);
}

/** It asks no filter, and not where words start, so it finds all that a line's scan would. */
function doubtByRules({ scanner }: Search, text: Uint8Array, textStart: number, joined: Rows): void {
  const { numbers } = joined;
  scanner.eachCandidate(text, (at, index) => {
    const { program, prefilter, decodes, isCue } = scanner.ruleSet.rules[index];
    if (!decodes || at === text.length) return;
    const { nodes, minPrefix, maxPrefix } = prefilter as Prefilter;
    const line = lineAt(joined, at);
    const [lineStart, lineEnd] = [numbers[line + LINE_START], numbers[line + LINE_END]];
    const knowsStart = minPrefix === maxPrefix;
    const from = knowsStart ? at - minPrefix : at;
    if (from < lineStart || doubts[line] >= MAX_REREADS) return;
    const dfa = scanner.cache.dfaOf(program);
    const before = dfa.before(text, from, textStart);
    // A match before the first escape is found in the text as it stands, but a reader may go on from a cue.
    const wanted = knowsStart && !isCue ? numbers[line + FIRST_ESCAPE] : 0;
    const row = knowsStart ? dfa.anchoredRow(before) : dfa.probeRow(before, nodes);
    const found = matchEnd(dfa, row, text, from, lineEnd, true, wanted);
    doubts[line] += found >= 0 ? MAX_REREADS : (~found - from) / (lineEnd - lineStart + 1);
  });
}
