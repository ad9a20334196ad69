// Finds every rule's matches in a block: the prefilter reports candidates, and each rule's verifier looks at them.
//
// Between blocks, every match in progress belongs to a suspended run or a postponed start. So no text is searched for
// windows twice.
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
import { type Block, isWordStart, mayStart, type Starts, type Validators } from "./block.js";
import type { SuspendedRun } from "./hold-back.js";
import type { RuleSet } from "./rule-set.js";
import { allowsAt, TAIL_BYTES, TailTable } from "./tail.js";
import { Verifier } from "./verifier.js";

/** The built-in profiles and a large imported rule set each settle far below this on ordinary text. */
const DFA_CACHE_BYTES = 24 * 1024 * 1024;
/** Block numbers wrap around here, so as to stay small integers. */
const BLOCK_NUMBERS = 2 ** 30;

/** How far the rules have got in one text. Plain data. */
export interface RuleScan {
  offset: number;
  runs: readonly SuspendedRun[];
  /** Pairs of a rule and an offset where it is yet to be tried. They hold back no more than the runs do. */
  postponed: readonly number[];
}

const [BLOCK_STEPS, CANDIDATE_STEPS] = [300, 30];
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
      cache,
      matcher: new Matcher(),
    };
    this.cache = cache;
    this.literals = new LiteralSearch(ruleSet.literals.memory);
    this.tails = new TailTable(rules.map(({ opening }) => opening));
    this.longOpenings = [...rules.keys()].filter((index) => rules[index].opening.maxBytes > TAIL_BYTES);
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
    block.end = scan.offset - tape.base;
    block.maxUndecided = maxUndecided;
    block.starts = starts;
    block.found = found;
    try {
      do {
        block.from = block.end;
        // A match too old to hold then always crosses the end of a block, and is noticed there even with no window.
        block.end = Math.min(block.from + Math.min(BLOCK_BYTES, maxUndecided), tape.length);
        block.last = last && block.end === tape.length;
        this.scanBlock(scan);
      } while (block.end < tape.length);
      scan.offset = tape.base + block.end;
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
      this.eachHit(from, from + stride - 1, onCandidate);
    }
  }

  private scanBlock(scan: RuleScan): void {
    const { block } = this;
    const { text, from, end, last } = block;
    const { runs, postponed } = scan;
    const { withoutPrefilter } = this.ruleSet;
    spend(BLOCK_STEPS + end - from);
    if (++this.blockNumber === BLOCK_NUMBERS) {
      this.blockNumber = 1;
      this.verifiers.fill(undefined);
    }
    block.suspended = undefined;
    for (let run = 0; run < runs.length; run++) this.verifier(runs[run].rule).resume(runs[run]);
    for (let pair = 0; pair < postponed.length; pair += 2)
      this.takeUp(postponed[pair], postponed[pair + 1] - block.base);
    for (let rule = 0; rule < withoutPrefilter.length; rule++)
      this.verifier(withoutPrefilter[rule]).search(from, end - 1);
    const lastWindow = last ? end - 1 : end - WINDOW_BYTES;
    if (lastWindow >= from) {
      this.literals.load(text, from, end, last);
      this.eachHit(from, lastWindow);
    }
    scan.postponed = last ? NONE : this.scanTail();
    scan.runs = block.suspended ?? NONE;
  }

  private verifier(index: number): Verifier {
    this.verifiers[index] ??= new Verifier(index, this.ruleSet.rules[index], this.block);
    const verifier = this.verifiers[index];
    if (verifier.blockNumber !== this.blockNumber) verifier.enter(this.blockNumber);
    return verifier;
  }

  /** Takes the loaded text's candidates from `from` to `lastWindow` to `onCandidate`, or by default to their verifiers. */
  private eachHit(from: number, lastWindow: number, onCandidate?: (at: number, rule: number) => void): void {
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
            if (onCandidate) onCandidate(at, rule);
            else this.verifier(rule).verify(at);
          }
        }
      }
    }
  }

  /**
   * Sees to each match that may have begun in the tail, and returns the starts that it postpones. A last `s` begins
   * dozens of rules, and the next byte ends nearly all of them, so only one is run to hold the `s` back.
   */
  private scanTail(): readonly number[] {
    const { block, longOpenings } = this;
    const { text, base, from, end, starts } = block;
    const { rules } = this.ruleSet;
    const first = Math.max(from, end - TAIL_BYTES);
    for (let entry = 0; first > from && entry < longOpenings.length; entry++) {
      const verifier = this.verifier(longOpenings[entry]);
      const start = verifier.prefixStart(end - WINDOW_BYTES + 1);
      if (start < first) verifier.search(start, end - 1);
    }
    let postponed: number[] | undefined;
    for (let start = first; start < end; start++) {
      const opened = this.tails.rulesOpenedBy(text, start, end);
      if (opened.length === 0) continue;
      spend(opened.length * CANDIDATE_STEPS);
      let startsWord: boolean | undefined;
      let isHeld = false;
      for (let entry = 0; entry < opened.length; entry++) {
        const index = opened[entry];
        const rule = rules[index];
        if (rule.wordStart) startsWord ??= isWordStart(text, start);
        if (!mayStart(block, rule, start, startsWord)) continue;
        const verifier = this.verifier(index);
        // A view may not be able to answer for this offset later.
        const canWait = !starts && end - start <= rule.opening.quietBytes && (isHeld || rule.program.hides === "group");
        if (canWait && verifier.postpone(start)) {
          postponed ??= [];
          postponed.push(index, base + start);
        } else {
          if (postponed && verifier.postponedStart !== undefined) postponed.splice(pairOf(postponed, index), 2);
          verifier.search(start, end - 1);
          const run = block.suspended?.at(-1);
          isHeld ||= run?.rule === index && run.holdBack.hold === base + start && rule.silenceBytes === 0;
        }
      }
    }
    return postponed ?? NONE;
  }

  /** Tries a postponed start, unless the block's first byte rules it out. */
  private takeUp(index: number, start: number): void {
    const { text, from, end } = this.block;
    if (from === end || allowsAt(this.ruleSet.rules[index].opening, from - start, text[from]))
      this.verifier(index).searchBeforeBlock(start);
  }
}

function pairOf(postponed: readonly number[], rule: number): number {
  return postponed.findIndex((number, at) => at % 2 === 0 && number === rule);
}
