// Finds every rule's matches in a block: the literal search says where to look, and each rule's verifier looks.
//
// Between blocks, every match in progress belongs to a suspended run. So a block only ever starts new matches within
// itself, and no text is searched for literals twice.

import { NO_BYTES } from "../../bytes.js";
import { newRows } from "../../decode/rows.js";
import type { Tape } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { DfaCache } from "../../regex/dfa.js";
import { Matcher } from "../../regex/matcher.js";
import { WINDOW_BYTES } from "../../regex/program.js";
import type { Matches } from "../matches.js";
import { BLOCK_BYTES, HIT_BYTES } from "../simd/layout.js";
import { LiteralSearch } from "../simd/literal-search.js";
import { type Block, mayStart, type Starts, type Validators } from "./block.js";
import { OPENING_BYTES, type RuleSet } from "./rule-set.js";
import type { SuspendedRun } from "./run.js";
import { Verifier } from "./verifier.js";

/** The built-in profiles and a large imported rule set each settle far below this on ordinary text. */
const DFA_CACHE_BYTES = 24 * 1024 * 1024;
/** Block numbers wrap around here, so as to stay small integers. */
const BLOCK_NUMBERS = 2 ** 30;

/** How far the rules have got in one text. Plain data. */
export interface RuleScan {
  offset: number;
  runs: readonly SuspendedRun[];
}

const BLOCK_STEPS = 300;
const HIT_STEPS = 50;
const HIT_NUMBERS = HIT_BYTES / 4;
const NO_RUNS: readonly SuspendedRun[] = [];

/** One thread's scratch for one rule set. */
export class Scanner {
  readonly ruleSet: RuleSet;
  readonly cache: DfaCache;
  private readonly literals: LiteralSearch;
  /** Made when a rule first wakes. */
  private readonly verifiers: (Verifier | undefined)[];
  private readonly block: Block;
  private readonly lookBehinds: Uint8Array;
  private blockNumber = 0;

  constructor(ruleSet: RuleSet, validators: Validators, cache = new DfaCache(DFA_CACHE_BYTES)) {
    this.ruleSet = ruleSet;
    this.block = {
      text: NO_BYTES,
      base: 0,
      from: 0,
      end: 0,
      last: false,
      maxUndecided: 0,
      starts: undefined,
      found: newRows(),
      validators,
      suspended: [],
      cache,
      matcher: new Matcher(),
    };
    this.cache = cache;
    this.literals = new LiteralSearch(ruleSet.literals.memory);
    this.lookBehinds = Uint8Array.from(ruleSet.rules, (rule) => rule.prefilter?.lookBehind ?? 0);
    this.verifiers = ruleSet.rules.map(() => undefined);
  }

  /** Reads on to the end of the tape, and adds each match to `found` as it is decided. */
  scan(
    scan: RuleScan,
    tape: Tape,
    last: boolean,
    maxUndecided: number,
    starts: Starts | undefined,
    found: Matches,
  ): void {
    const block = this.block;
    block.text = tape.bytes;
    block.base = tape.base;
    block.end = scan.offset - tape.base;
    block.maxUndecided = maxUndecided;
    block.starts = starts;
    block.found = found;
    // Only an error leaves any, and they belong to another text.
    if (block.suspended.length > 0) block.suspended.length = 0;
    do {
      block.from = block.end;
      // A candidate too old to hold then always crosses the end of a block, and is noticed there even with no literal.
      block.end = Math.min(block.from + Math.min(BLOCK_BYTES, maxUndecided), tape.length);
      block.last = last && block.end === tape.length;
      this.scanBlock(scan.runs);
      scan.runs = block.suspended.length > 0 ? block.suspended.splice(0) : NO_RUNS;
    } while (block.end < tape.length);
    scan.offset = tape.base + block.end;
    block.text = NO_BYTES;
    block.starts = undefined;
  }

  /**
   * Calls `onWindow` with each offset where some rule reaches its cut, in order but for a byte. Text that is followed
   * by a quote and holds no such offset has no match, unless the rule set has `withoutPrefilter` rules.
   */
  eachCandidate(text: Uint8Array, onWindow: (at: number) => void): void {
    const stride = BLOCK_BYTES - WINDOW_BYTES;
    for (let from = 0; from < text.length; from += stride) {
      this.literals.load(text, from, Math.min(from + BLOCK_BYTES, text.length), from + BLOCK_BYTES >= text.length);
      this.eachHit(from, from + stride - 1, onWindow);
    }
  }

  private scanBlock(runs: readonly SuspendedRun[]): void {
    const { text, from, end, last } = this.block;
    spend(BLOCK_STEPS + (end - from) * (1 + 2 * this.ruleSet.withoutPrefilter.length));
    if (++this.blockNumber === BLOCK_NUMBERS) {
      this.blockNumber = 1;
      this.verifiers.fill(undefined);
    }
    for (const run of runs) this.verifier(run.rule).resume(run);
    for (const index of this.ruleSet.withoutPrefilter) this.verifier(index).search(from, end);
    const lastWindow = last ? end - 1 : end - WINDOW_BYTES;
    if (lastWindow >= from) {
      this.literals.load(text, from, end, last);
      this.eachHit(from, lastWindow);
    }
    if (!last) this.followOpenings();
  }

  private verifier(index: number): Verifier {
    this.verifiers[index] ??= new Verifier(index, this.ruleSet.rules[index], this.block);
    const verifier = this.verifiers[index];
    if (verifier.blockNumber !== this.blockNumber) verifier.enter(this.blockNumber);
    return verifier;
  }

  /** Takes the loaded text's candidates from `from` to `lastWindow` to `onWindow`, or by default to their verifiers. */
  private eachHit(from: number, lastWindow: number, onWindow?: (at: number) => void): void {
    const literals = this.literals;
    const hits = literals.hits;
    const { firstOddPage, slotEnds, slotRules } = this.ruleSet.literals;
    const lookBehinds = this.lookBehinds;
    while (!literals.exhausted) {
      for (let hit = 0, end = literals.next() * HIT_NUMBERS; hit < end; hit += HIT_NUMBERS) {
        spend(HIT_STEPS);
        const page = hits[hit + 1];
        const windowAt = from + hits[hit] - (page < firstOddPage ? 1 : 0);
        for (let slots = hits[hit + 2]; slots !== 0; slots &= slots - 1) {
          const slot = page * 32 + lowestBit(slots);
          for (let entry = slotEnds[slot]; entry < slotEnds[slot + 1]; entry++) {
            const at = windowAt + lookBehinds[slotRules[entry]];
            if (at < from || at > lastWindow) continue;
            if (onWindow) onWindow(at);
            else this.verifier(slotRules[entry]).verify(at);
          }
        }
      }
    }
  }

  /** Starts a run for each match that may have begun too near the end of the block for its window to be whole. */
  private followOpenings(): void {
    const { text, from, end } = this.block;
    const { words, byLength, byByte, longPrefixes } = this.ruleSet.openings;
    const first = Math.max(from, end - OPENING_BYTES);
    for (let entry = 0; first > from && entry < longPrefixes.length; entry++) {
      const verifier = this.verifier(longPrefixes[entry]);
      const start = verifier.prefixStart(end - WINDOW_BYTES + 1);
      if (start < first) verifier.search(start, end);
    }
    for (let start = first; start < end; start++) {
      for (let word = 0; word < words; word++) {
        let rules = byLength[(end - start) * words + word];
        for (let at = start; at < end && rules !== 0; at++)
          rules &= byByte[(((at - start) << 8) + text[at]) * words + word];
        for (; rules !== 0; rules &= rules - 1) {
          const index = word * 32 + lowestBit(rules);
          if (mayStart(this.block, this.ruleSet.rules[index], start)) this.verifier(index).search(start, end);
        }
      }
    }
  }
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}
