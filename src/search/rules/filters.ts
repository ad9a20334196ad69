import { LINE_FEED } from "../../regex/bytes.js";
import type { DfaCache } from "../../regex/dfa.js";
import type { Program } from "../../regex/program.js";
import { occursIn } from "../../regex/search.js";
import type { Allowlist, Filters } from "./rule-set.js";

/** How far before a match its keywords and its line reach. */
export const CONTEXT_BYTES = 256;
/** However long the match is before its span, filters see no more of it than this. */
export const MAX_REACH_BYTES = 65536;

/** A match and its span, as indexes into a text. No filter reads before `floor`. */
export interface Placed {
  readonly floor: number;
  readonly start: number;
  readonly end: number;
  readonly spanStart: number;
  readonly spanEnd: number;
}

const counts = new Int32Array(256);
const TABULATED = 256;
const weighted = (count: number): number => (count > 0 ? count * Math.log2(count) : 0);
const WEIGHTED = Float64Array.from({ length: TABULATED }, (_, count) => weighted(count));
/** So that rounding cannot lift a value that is exactly at the floor over it. */
const ROUNDING = 1e-9;

/** Shannon entropy, in bits per byte. */
export function entropyOf(text: Uint8Array, from: number, to: number): number {
  for (let at = from; at < to; at++) counts[text[at]]++;
  let sum = 0;
  for (let at = from; at < to; at++) {
    const count = counts[text[at]];
    sum += count < TABULATED ? WEIGHTED[count] : weighted(count);
    counts[text[at]] = 0;
  }
  return Math.log2(to - from) - sum / (to - from);
}

function withLeadIns(program: Program, text: Uint8Array, { start, floor }: Placed): number {
  let at = Math.max(start, floor);
  for (const { flags, maxBytes } of program.leadIns) {
    const earliest = Math.max(at - maxBytes, floor);
    while (at > earliest && flags[text[at - 1]]) at--;
  }
  return at;
}

function allows(cache: DfaCache, list: Allowlist, text: Uint8Array, match: Placed, start: number): boolean {
  const { target, patterns, stopwords, requireBoth } = list;
  let from = target === "span" ? match.spanStart : start;
  const earliest = Math.max(start - CONTEXT_BYTES, match.floor);
  while (target === "line" && from > earliest && text[from - 1] !== LINE_FEED) from--;
  const to = target === "span" ? match.spanEnd : match.end;
  const byPattern = patterns !== undefined && occursIn(cache.dfaOf(patterns), text, from, to);
  if (byPattern !== requireBoth) return byPattern;
  return stopwords !== undefined && occursIn(cache.dfaOf(stopwords), text, match.spanStart, match.spanEnd);
}

/** Whether a match is to be hidden, going by its entropy, allowlists and keywords. */
export function passes(cache: DfaCache, program: Program, filters: Filters, text: Uint8Array, match: Placed): boolean {
  const { entropy, allowlists, keywords } = filters;
  if (entropy !== undefined && entropyOf(text, match.spanStart, match.spanEnd) <= entropy + ROUNDING) return false;
  const start = withLeadIns(program, text, match);
  for (const list of allowlists) if (allows(cache, list, text, match, start)) return false;
  if (!keywords) return true;
  // A keyword is most often the match's own opening.
  const dfa = cache.dfaOf(keywords);
  return (
    occursIn(dfa, text, start, match.end) ||
    occursIn(dfa, text, Math.max(start - CONTEXT_BYTES, match.floor), match.end)
  );
}
