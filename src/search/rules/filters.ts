// Judges a match by its rule's validator, entropy, allowlists and keywords.
import { CARRIAGE_RETURN, LINE_FEED, lineStart } from "../../bytes.js";
import { spend } from "../../meter.js";
import type { Dfa } from "../../regex/dfa.js";
import { type Match, matchEnd, occursIn, Stop, UNDECIDED } from "../../regex/matcher.js";
import type { Program } from "../../regex/program.js";
import type { Block } from "./block.js";
import type { Allowlist, Filters, Rule } from "./rule-set.js";

/** How far before a match its keywords and its line reach. */
export const CONTEXT_BYTES = 256;
/** However long the match is before its span, filters see no more of it than this. */
export const MAX_REACH_BYTES = 65536;

const [VALIDATOR_STEPS, VALIDATOR_BYTE_STEPS, ENTROPY_BYTE_STEPS] = [200, 10, 3];

/** After "retry", the search goes on from the byte after the match's start, and not from its end. */
export type Verdict = "hide" | "keep" | "retry";

/** It may use the block's matcher. */
export function verdictOn(block: Block, { filters, retries, program }: Rule, match: Match): Verdict {
  if (!filters) return "hide";
  const { text, base, validators } = block;
  if (filters.validator) {
    spend(VALIDATOR_STEPS + (match.spanEnd - match.spanStart) * VALIDATOR_BYTE_STEPS);
    if (!validators[filters.validator](text, match.spanStart - base, match.spanEnd - base))
      return retries ? "retry" : "keep";
  }
  return passes(block, program, filters, match) ? "hide" : "keep";
}

function passes(block: Block, program: Program, filters: Filters, found: Match): boolean {
  const { entropy, allowlists, keywords, judged } = filters;
  const { text, base, cache } = block;
  const floor = Math.max(found.spanStart - base - MAX_REACH_BYTES, 0);
  const match = judged ? found.start - base >= floor && matchAgain(block, cache.dfaOf(judged), found) : found;
  if (!match) return true;
  if (entropy !== undefined && entropyOf(text, match.spanStart - base, match.spanEnd - base) <= entropy + ROUNDING)
    return false;
  const start = withLeadIns(program, text, Math.max(match.start - base, floor), floor);
  for (const list of allowlists) if (allows(block, list, match, start, floor)) return false;
  if (!keywords) return true;
  // Most keywords are in the match itself.
  const dfa = cache.dfaOf(keywords);
  const end = match.end - base;
  return occursIn(dfa, text, start, end) || occursIn(dfa, text, Math.max(start - CONTEXT_BYTES, floor), end);
}

/** The match of another pattern that starts where this one does, and ends no later. */
function matchAgain({ matcher, text, base, end }: Block, dfa: Dfa, match: Match): Match | undefined {
  const start = match.start - base;
  matcher.begin(dfa, dfa.anchoredRow(dfa.before(text, start, 0)), base, start);
  matcher.registers[0] = match.start;
  // A match is seen at the byte after it.
  const stop = matcher.advance(text, Math.min(match.end - base + 1, end), end);
  if (stop === Stop.Paused && match.end - base === end) matcher.finish();
  return matcher.best;
}

const counts = new Int32Array(256);
const TABULATED = 256;
const weighted = (count: number): number => (count > 0 ? count * Math.log2(count) : 0);
const WEIGHTED = Float64Array.from({ length: TABULATED }, (_, count) => weighted(count));
/** So that rounding cannot lift a value that is exactly at the floor over it. */
const ROUNDING = 1e-9;

/** Shannon entropy, in bits per byte. */
export function entropyOf(text: Uint8Array, from: number, to: number): number {
  spend((to - from) * ENTROPY_BYTE_STEPS);
  for (let at = from; at < to; at++) counts[text[at]]++;
  let sum = 0;
  for (let at = from; at < to; at++) {
    const count = counts[text[at]];
    sum += count < TABULATED ? WEIGHTED[count] : weighted(count);
    counts[text[at]] = 0;
  }
  return Math.log2(to - from) - sum / (to - from);
}

/** Where the match starts by the pattern as it was written. */
function withLeadIns(program: Program, text: Uint8Array, start: number, floor: number): number {
  let at = start;
  for (const { flags, maxBytes } of program.leadIns) {
    const earliest = Math.max(at - maxBytes, floor);
    while (at > earliest && flags[text[at - 1]]) at--;
  }
  return at;
}

function allows(block: Block, list: Allowlist, match: Match, start: number, floor: number): boolean {
  const { target, patterns, stopwords, requireBoth } = list;
  const { text, base, cache } = block;
  const [spanStart, spanEnd, end] = [match.spanStart - base, match.spanEnd - base, match.end - base];
  let byPattern = false;
  if (patterns) {
    const dfa = cache.dfaOf(patterns);
    if (target === "line") byPattern = occursInLine(block, dfa, start, end, floor);
    else byPattern = target === "span" ? occursIn(dfa, text, spanStart, spanEnd) : occursIn(dfa, text, start, end);
  }
  if (byPattern !== requireBoth) return byPattern;
  return stopwords !== undefined && occursIn(cache.dfaOf(stopwords), text, spanStart, spanEnd);
}

/** Whether a pattern is sure to match the line. Where only a part of that is in reach, `^` and `$` fail at its edges. */
function occursInLine(block: Block, dfa: Dfa, start: number, end: number, floor: number): boolean {
  const { text } = block;
  const earliest = Math.max(start - CONTEXT_BYTES, floor);
  const from = lineStart(text, earliest, start);
  const first = from > earliest || (from === 0 && start < CONTEXT_BYTES) ? from : from + 1;
  const row = dfa.searchRow(dfa.before(text, first, from));
  const lineEnd = lineEndAt(block, end);
  const found = matchEnd(dfa, row, text, first, lineEnd ?? end + 1, lineEnd !== undefined);
  return found >= 0 && found !== UNDECIDED;
}

/** Where the line ends, without its line break, if it ends with the match. */
function lineEndAt({ text, end }: Block, matchedTo: number): number | undefined {
  let at = text[matchedTo - 1] === LINE_FEED ? matchedTo - 1 : matchedTo;
  if (at === end) return at;
  if (text[at] === CARRIAGE_RETURN && at + 1 < end) at++;
  if (text[at] !== LINE_FEED) return undefined;
  return text[at - 1] === CARRIAGE_RETURN ? at - 1 : at;
}
