import { CARRIAGE_RETURN, LINE_FEED } from "../../bytes.js";
import { HERE, type Tags, UNSET } from "../../regex/closure.js";
import type { Dfa, DfaCache } from "../../regex/dfa.js";
import type { Program } from "../../regex/program.js";
import { matchEnd, occursIn, UNDECIDED } from "../../regex/search.js";
import type { Allowlist, Filters } from "./rule-set.js";

/** How far before a match its keywords and its line reach. */
export const CONTEXT_BYTES = 256;
/** However long the match is before its span, filters see no more of it than this. */
export const MAX_REACH_BYTES = 65536;

/** A match and its span, as indexes into a text. No filter reads before `floor`, or from `textEnd` on. */
export interface Placed {
  readonly floor: number;
  readonly textEnd: number;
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

/** The match and capture of another pattern that starts where `match` does, and ends no later. */
function rematch(dfa: Dfa, text: Uint8Array, match: Placed): Placed | undefined {
  const { start, end, textEnd } = match;
  let found: Placed | undefined;
  let registers = [start];
  let row = dfa.anchoredRow(dfa.before(text, start, 0));
  for (let at = start; at <= end; at++) {
    const code = at < textEnd ? dfa.table[row + dfa.classOf[text[at]]] : undefined;
    if (code !== undefined && code >= 0) {
      row = code;
      continue;
    }
    const move = code === undefined ? dfa.moveAtEnd(row) : dfa.moveFor(code, row, text[at]);
    const offsetOf = (register: number): number => (register === HERE ? at : registers[register]);
    const spanOf = ({ open, close }: Tags): Partial<Placed> =>
      close === UNSET ? { spanStart: start, spanEnd: at } : { spanStart: offsetOf(open), spanEnd: offsetOf(close) };
    if (move.match) found = { ...match, end: at, ...spanOf(move.match) };
    if (move.decides) break;
    registers = move.sources?.map(offsetOf) ?? registers;
    row = move.next;
  }
  return found;
}

/** Where the line ends, without its line break, if it ends with the match. */
function lineEndAt(text: Uint8Array, { end, textEnd }: Placed): number | undefined {
  let at = text[end - 1] === LINE_FEED ? end - 1 : end;
  if (at === textEnd) return at;
  if (text[at] === CARRIAGE_RETURN && at + 1 < textEnd) at++;
  if (text[at] !== LINE_FEED) return undefined;
  return text[at - 1] === CARRIAGE_RETURN ? at - 1 : at;
}

/** Whether a pattern is sure to match the line, of which only a part may be in reach. `^` and `$` hold at no cut. */
function occursInLine(dfa: Dfa, text: Uint8Array, match: Placed, start: number): boolean {
  const earliest = Math.max(start - CONTEXT_BYTES, match.floor);
  let from = start;
  while (from > earliest && text[from - 1] !== LINE_FEED) from--;
  const startsLine = from > earliest || (from === 0 && start < CONTEXT_BYTES);
  const row = dfa.searchRow(dfa.before(text, startsLine ? from : from + 1, from));
  const lineEnd = lineEndAt(text, match);
  const to = lineEnd ?? match.end + 1;
  const end = matchEnd(dfa, row, text, startsLine ? from : from + 1, to, lineEnd !== undefined);
  return end >= 0 && end !== UNDECIDED;
}

function occursInTarget(
  dfa: Dfa,
  target: Allowlist["target"],
  text: Uint8Array,
  match: Placed,
  start: number,
): boolean {
  if (target === "line") return occursInLine(dfa, text, match, start);
  return target === "span"
    ? occursIn(dfa, text, match.spanStart, match.spanEnd)
    : occursIn(dfa, text, start, match.end);
}

function allows(cache: DfaCache, list: Allowlist, text: Uint8Array, match: Placed, start: number): boolean {
  const { target, patterns, stopwords, requireBoth } = list;
  const byPattern = patterns !== undefined && occursInTarget(cache.dfaOf(patterns), target, text, match, start);
  if (byPattern !== requireBoth) return byPattern;
  return stopwords !== undefined && occursIn(cache.dfaOf(stopwords), text, match.spanStart, match.spanEnd);
}

/** Whether a match is to be hidden, going by its entropy, allowlists and keywords. */
export function passes(cache: DfaCache, program: Program, filters: Filters, text: Uint8Array, found: Placed): boolean {
  const { entropy, allowlists, keywords, judged } = filters;
  const match = judged ? found.start >= found.floor && rematch(cache.dfaOf(judged), text, found) : found;
  if (!match) return true;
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
