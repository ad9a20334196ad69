// Finds every rule's matches in a block: the prefilter reports candidates, and each rule's verifier looks at them.
//
// Between blocks, every match in progress belongs to a suspended run. But nearly all that begin in a block's last bytes
// fail a few bytes on, and to run them would cost more than all the rest of a short block. So if nothing else is in
// progress, those bytes are *postponed*: the next block starts with them again.
import { NO_BYTES } from "../../bytes.js";
import { newRows } from "../../decode/rows.js";
import type { Tape } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { DfaCache } from "../../regex/dfa.js";
import { Matcher } from "../../regex/matcher.js";
import type { Prefilter } from "../../regex/prefilter.js";
import { WINDOW_BYTES } from "../../regex/program.js";
import type { Matches } from "../matches.js";
import { BLOCK_BYTES, HIT_BYTES } from "../simd/layout.js";
import { LiteralSearch } from "../simd/literal-search.js";
import { type Block, isWordStart, mayStart, type Starts, type Validators } from "./block.js";
import type { SuspendedRun } from "./hold-back.js";
import type { RuleSet } from "./rule-set.js";
import { type Bounds, openingBytesOf, TAIL_BYTES, TailTable } from "./tail.js";
import { Verifier } from "./verifier.js";

/** The built-in profiles and a large imported rule set each settle far below this on ordinary text. */
const DFA_CACHE_BYTES = 24 * 1024 * 1024;
/** Block numbers wrap around here, so as to stay small integers. */
const BLOCK_NUMBERS = 2 ** 30;

/** How far the rules have got in one text. Plain data. */
export interface RuleScan {
  offset: number;
  runs: readonly SuspendedRun[];
  /** The next block starts here, which is at `offset` or a little before. */
  postponedFrom: number;
  /** What is postponed hides nothing before this. */
  postponedHold: number;
  /** Whether each byte that is held back must belong to a run, so that a caller can ask which rule holds it. */
  needsRuns: boolean;
  /** Hears of each offset where a rule may have a window. Only for a scan that is never cloned. */
  onCandidate: ((at: number, rule?: number) => void) | undefined;
}

const [BLOCK_STEPS, CANDIDATE_STEPS] = [300, 30];
/** A word that comes a byte at a time is read again up to this length, and then gets its runs. */
export const MAX_POSTPONED_BYTES = 48;
/** Up to here, walking from every byte costs less than the prefilter and a walk over the tail. */
const SHORT_BLOCK_BYTES = 32;
const HIT_NUMBERS = HIT_BYTES / 4;
const NO_MATCHES = newRows();
const NONE: readonly never[] = [];

/** Scratch for one rule set. It serves one job at a time, and stays sound if the meter abandons that job. */
export class Scanner {
  readonly ruleSet: RuleSet;
  readonly cache: DfaCache;
  private readonly literals: LiteralSearch;
  private readonly tails: TailTable;
  /** Made when a rule has its first candidate. */
  private readonly verifiers: (Verifier | undefined)[];
  private readonly block: Block;
  private readonly lookBehinds: Uint8Array;
  /** The rules whose matches may begin before the tail, and still have no whole window. */
  private readonly longOpenings: readonly number[];
  /** By byte: a bit for each of them whose prefix may go on with it. Past 32 rules, they share bits. */
  private readonly prefixTakers = new Int32Array(256);
  private blockNumber = 0;

  constructor(ruleSet: RuleSet, validators: Validators, cache = new DfaCache(DFA_CACHE_BYTES)) {
    const { rules } = ruleSet;
    this.ruleSet = ruleSet;
    this.block = {
      text: NO_BYTES,
      base: 0,
      from: 0,
      end: 0,
      last: false,
      maxUndecided: 0,
      starts: undefined,
      found: NO_MATCHES,
      validators,
      suspended: undefined,
      settledTo: 0,
      cache,
      matcher: new Matcher(),
    };
    this.cache = cache;
    this.literals = new LiteralSearch(ruleSet.literals);
    this.tails = new TailTable(rules);
    this.longOpenings = [...rules.keys()].filter((index) => openingBytesOf(rules[index]) > TAIL_BYTES);
    for (const [bit, rule] of this.longOpenings.entries())
      for (const [byte, takes] of (rules[rule].prefilter as Prefilter).laterFlags.entries())
        this.prefixTakers[byte] |= takes << bit;
    this.lookBehinds = Uint8Array.from(rules, (rule) => rule.prefilter?.lookBehind ?? 0);
    this.verifiers = rules.map(() => undefined);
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
    block.maxUndecided = maxUndecided;
    block.starts = starts;
    block.found = found;
    try {
      do {
        block.from = scan.postponedFrom - tape.base;
        // A match too old to hold then always crosses the end of a block, and is noticed there even with no window.
        block.end = Math.min(block.from + Math.min(BLOCK_BYTES, maxUndecided), tape.length);
        block.last = last && block.end === tape.length;
        this.scanBlock(scan);
      } while (block.end < tape.length);
    } finally {
      // Scratch outlives the job, and must not keep its memory alive.
      block.text = NO_BYTES;
      block.found = NO_MATCHES;
      block.starts = undefined;
    }
  }

  /**
   * Reports where each rule has a window, in order but for a byte. Text that is followed by a quote and holds no
   * candidate has no match, unless the rule set has rules `withoutPrefilter`.
   */
  eachCandidate(text: Uint8Array, onCandidate: (at: number, rule: number) => void): void {
    const stride = BLOCK_BYTES - WINDOW_BYTES;
    for (let from = 0; from < text.length; from += stride) {
      const to = Math.min(from + BLOCK_BYTES, text.length);
      spend(BLOCK_STEPS + to - from);
      this.literals.load(text, from, to, to === text.length);
      this.eachHit(from, from + stride - 1, onCandidate, false);
    }
  }

  private scanBlock(scan: RuleScan): void {
    const { block } = this;
    const { text, base, from, end, last } = block;
    const { runs, onCandidate } = scan;
    const { withoutPrefilter } = this.ruleSet;
    spend(BLOCK_STEPS + end - from);
    if (++this.blockNumber === BLOCK_NUMBERS) {
      this.blockNumber = 1;
      this.verifiers.fill(undefined);
    }
    block.suspended = undefined;
    block.settledTo = from;
    if (this.postponeShortBlock(scan)) return;
    for (let run = 0; run < runs.length; run++) this.verifier(runs[run].rule).resume(runs[run]);
    for (let rule = 0; rule < withoutPrefilter.length; rule++)
      this.verifier(withoutPrefilter[rule]).search(from, end - 1);
    const lastWindow = last ? end - 1 : end - WINDOW_BYTES;
    if (lastWindow >= from) {
      this.literals.load(text, from, end, last, !block.starts && !onCandidate);
      this.eachHit(from, lastWindow, onCandidate, true);
    }
    scan.offset = scan.postponedFrom = scan.postponedHold = base + end;
    if (last || this.postponeTail(scan)) scan.runs = NONE;
    else {
      this.runTail();
      scan.runs = block.suspended ?? NONE;
      for (let at = lastWindow + 1; onCandidate && at < end; at++) onCandidate(at);
    }
  }

  private verifier(index: number): Verifier {
    this.verifiers[index] ??= new Verifier(index, this.ruleSet.rules[index], this.block);
    const verifier = this.verifiers[index];
    if (verifier.blockNumber !== this.blockNumber) verifier.enter(this.blockNumber);
    return verifier;
  }

  /** Takes the loaded text's candidates from `from` to `lastWindow` to `onCandidate`, and if asked to their verifiers. */
  private eachHit(
    from: number,
    lastWindow: number,
    onCandidate: ((at: number, rule: number) => void) | undefined,
    verifies: boolean,
  ): void {
    const literals = this.literals;
    const hits = literals.hits;
    const { firstOddPage, slotEnds, slotRules } = this.ruleSet.literals;
    const lookBehinds = this.lookBehinds;
    while (!literals.exhausted) {
      for (let hit = 0, end = literals.next() * HIT_NUMBERS; hit < end; hit += HIT_NUMBERS) {
        const page = hits[hit + 1];
        const windowAt = from + hits[hit] - (page < firstOddPage ? 1 : 0);
        for (let slots = hits[hit + 2]; slots !== 0; slots &= slots - 1) {
          const slot = page * 32 + 31 - Math.clz32(slots & -slots);
          spend((slotEnds[slot + 1] - slotEnds[slot]) * CANDIDATE_STEPS);
          for (let entry = slotEnds[slot]; entry < slotEnds[slot + 1]; entry++) {
            const rule = slotRules[entry];
            const at = windowAt + lookBehinds[rule];
            if (at < from || at > lastWindow) continue;
            onCandidate?.(at, rule);
            if (verifies) this.verifier(rule).verify(at);
          }
        }
      }
    }
  }

  /** The rules to ask whether a prefix runs on into the tail. Mostly it has a byte that none of them takes. */
  private longOpeningsInto(tail: number): readonly number[] {
    const { text, from, end } = this.block;
    let takers = tail > from ? -1 : 0;
    for (let at = tail; takers !== 0 && at <= end - WINDOW_BYTES; at++) takers &= this.prefixTakers[text[at]];
    return takers === 0 ? NONE : this.longOpenings;
  }

  /** A few bytes are all tail. Unless a match in them may be complete or has a whole window, the prefilter has nothing to add. */
  private postponeShortBlock(scan: RuleScan): boolean {
    const { from, end, last, starts, maxUndecided } = this.block;
    if (end - from > Math.min(SHORT_BLOCK_BYTES, maxUndecided >> 1) || last || starts) return false;
    if (scan.runs.length > 0 || scan.onCandidate || this.ruleSet.withoutPrefilter.length > 0) return false;
    return this.postponeFrom(scan, from, { earliest: end, hold: end }, false);
  }

  /** Returns false if that cannot be done. The runs that began in the tail are dropped, and begin again with it. */
  private postponeTail(scan: RuleScan): boolean {
    const { block } = this;
    const { base, from, end, suspended = NONE } = block;
    // A view may not be able to answer for these offsets later.
    if (block.starts) return false;
    const tail = Math.max(from, end - TAIL_BYTES);
    const bounds = { earliest: end, hold: end };
    for (let run = 0; run < suspended.length; run++) {
      const { holdBack } = suspended[run];
      if (holdBack.matched !== undefined || holdBack.earliest - base < tail) return false;
      bounds.earliest = Math.min(bounds.earliest, holdBack.earliest - base);
      bounds.hold = Math.min(bounds.hold, holdBack.hold - base);
    }
    let first = tail;
    for (const rule of this.longOpeningsInto(tail))
      first = Math.min(first, this.verifier(rule).prefixStart(end - WINDOW_BYTES + 1));
    if (end - first > Math.min(MAX_POSTPONED_BYTES, block.maxUndecided >> 1)) return false;
    return this.postponeFrom(scan, first, bounds, true);
  }

  private postponeFrom(scan: RuleScan, first: number, bounds: Bounds, prefiltered: boolean): boolean {
    const { text, base, end, settledTo } = this.block;
    if (!this.tails.bound(bounds, text, first, end, base === 0 ? 0 : -1, prefiltered)) return false;
    const { earliest, hold } = bounds;
    if (earliest < settledTo || (scan.needsRuns && hold < end)) return false;
    scan.offset = base + end;
    scan.postponedFrom = base + earliest;
    scan.postponedHold = base + hold;
    return true;
  }

  /** Runs each rule whose match may have begun in the tail. */
  private runTail(): void {
    const { text, base, from, end, starts } = this.block;
    const tail = Math.max(from, end - TAIL_BYTES);
    for (const rule of this.longOpeningsInto(tail)) {
      const verifier = this.verifier(rule);
      const start = verifier.prefixStart(end - WINDOW_BYTES + 1);
      if (start < tail) verifier.search(start, end - 1);
    }
    for (let start = tail; start < end; start++) {
      const startsWord = starts !== undefined || isWordStart(text, start);
      const { rules } = this.tails.begunBy(text, start, end, base === 0 ? 0 : -1, startsWord);
      spend(rules.length * CANDIDATE_STEPS);
      for (let entry = 0; entry < rules.length; entry++)
        if (mayStart(this.block, this.ruleSet.rules[rules[entry]], start))
          this.verifier(rules[entry]).search(start, end - 1);
    }
  }
}
