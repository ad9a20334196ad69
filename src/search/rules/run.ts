// A *run* is one rule's search, from a candidate until it has no thread left. It drives the matcher, pauses to see what
// it holds back, hands each match to the filters, and is suspended at the end of a block.
//
// Numbers such as `at` and `from` are indexes into the block's text. Matches and hold-backs are in stream offsets.
import { spend } from "../../meter.js";
import { type Dfa, FAILS, type MayStart } from "../../regex/dfa.js";
import { type BestMatch, Stop } from "../../regex/matcher.js";
import { THREAD } from "../../regex/threads.js";
import { addMatch } from "../matches.js";
import { type Block, before, mayStart } from "./block.js";
import { verdictOn } from "./filters.js";
import { choiceAtLimit, type HoldBack, holdBackOf, letBlanksGo, type SuspendedRun } from "./hold-back.js";
import type { Rule } from "./rule-set.js";

/** Reading this much twice is cheaper than remembering what came of it. */
export const CHEAP_REREAD_BYTES = 32;
/** Reading each byte this many times with stored states is as dear as reading it once without. */
export const MAX_REREADS = 200;
const LONG_GAP_BYTES = 1024;
/** How often a search that has outlived its candidates looks whether it can stop. */
const LOOK_BYTES = 256;
const NOWHERE = -1;
const [ATTEMPT_STEPS, RUN_STEPS, MATCH_STEPS, PLAIN_MATCH_STEPS] = [20, 100, 100, 30];

/** Scratch for one rule's runs. `attempt`, `search` and `resume` return where the next match may start. */
export class Runner {
  readonly dfa: Dfa;
  /** How far the last run read. */
  readTo = 0;

  private readonly index: number;
  private readonly rule: Rule;
  private readonly block: Block;
  private readonly mayStart: MayStart;
  private readonly isPlain: boolean;
  /** The one start that the run tries, unless it is searching. */
  private anchor = NOWHERE;
  /** A search with no thread left goes on up to this start. */
  private lastStart = NOWHERE;
  /** Where the run next looks at what it holds back. It cannot be over the limit before. */
  private pauseAt = 0;
  private unfiltered = false;

  constructor(index: number, rule: Rule, block: Block) {
    this.index = index;
    this.rule = rule;
    this.block = block;
    this.dfa = block.cache.dfaOf(rule.program);
    this.isPlain = rule.program.hides === "match" && !rule.filters;
    this.mayStart = (at) => mayStart(block, rule, at);
  }

  /** Tries one start, which is before the block's end. */
  attempt(start: number): number {
    const { block, dfa } = this;
    const { text } = block;
    const end = Math.min(block.end, start + block.maxUndecided);
    let row = dfa.anchoredRow(before(block, dfa, start));
    const { table, classOf } = dfa;
    // Most attempts fail within a few bytes, and are not worth setting up a run for.
    let at = start;
    let code = row;
    for (; at < end && code >= 0; at++) {
      row = code;
      code = table[row + classOf[text[at]]];
    }
    this.readTo = --at;
    spend(ATTEMPT_STEPS + 2 * (at - start));
    if (code === FAILS) return start + 1;
    // Nor is a match that is hidden whole and unfiltered, and that can end nowhere else.
    if (this.isPlain && at > start && dfa.decidesMatch(code)) {
      spend(PLAIN_MATCH_STEPS);
      block.settledTo = Math.max(block.settledTo, at);
      addMatch(block.found, this.index, block.base + start, block.base + at);
      return at;
    }
    this.begin(row, at, start, start, NOWHERE);
    block.matcher.registers[0] = block.base + start;
    return this.run();
  }

  /** Tries every start from `from` to `lastStart`, and on from there for as long as any thread lives. */
  search(from: number, lastStart: number): number {
    this.beginSearch(from, lastStart);
    return this.run();
  }

  resume({ threads, registers, best, unfiltered, holdBack }: SuspendedRun): number {
    const { matcher, from, base } = this.block;
    this.begin(this.dfa.rowOf(threads), from, holdBack.hold - base, NOWHERE, from - 1);
    matcher.registers = registers;
    matcher.best = best;
    this.unfiltered = unfiltered;
    return this.run();
  }

  private beginSearch(from: number, lastStart: number): void {
    this.begin(this.dfa.searchRow(before(this.block, this.dfa, from)), from, from, NOWHERE, lastStart);
  }

  private begin(row: number, at: number, hold: number, anchor: number, lastStart: number): void {
    this.block.matcher.begin(this.dfa, row, this.block.base, at);
    this.anchor = anchor;
    this.lastStart = lastStart;
    this.unfiltered = false;
    this.planPause(hold, at);
  }

  private planPause(hold: number, at: number): void {
    const { maxUndecided, end } = this.block;
    const look = this.anchor === NOWHERE ? Math.max(at, this.lastStart) + LOOK_BYTES : end;
    this.pauseAt = Math.min(hold + maxUndecided, look, end);
  }

  private run(): number {
    const { matcher, text, end, last } = this.block;
    spend(RUN_STEPS);
    this.readTo = matcher.at;
    for (;;) {
      const stop = matcher.advance(text, this.pauseAt, Math.min(this.lastStart + 1, end), this.mayStart);
      if (stop === Stop.Idle) return matcher.at;
      if (stop === Stop.Paused && last && matcher.at === end) matcher.finish();
      const next = stop === Stop.Decided || (last && matcher.at === end) ? this.conclude() : this.pause();
      if (next !== undefined) return next;
    }
  }

  // The methods below return where the next match may start, or nothing if the run goes on.

  private pause(): number | undefined {
    const { matcher, base, end, maxUndecided } = this.block;
    const { at } = matcher;
    if (at === end && matcher.outlook().settled) {
      matcher.finish();
      return this.conclude();
    }
    // What is held back is about all the matches in progress, and an attempt knows only its own.
    if (this.anchor !== NOWHERE) return void this.beginSearch(this.anchor, at);

    const holdBack = holdBackOf(this.rule, matcher, this.unfiltered);
    if (at === end) return this.suspend(holdBack);
    if (this.mayStop(holdBack.earliest - base)) return holdBack.earliest - base;
    if (base + at - holdBack.hold < maxUndecided) this.planPause(holdBack.hold - base, at);
    else this.enforceLimit(holdBack);
    return undefined;
  }

  /**
   * In a long word, a rule such as `\w{14}\.x` always has some thread alive. Once all its threads are young, and so
   * cheap to find again, the prefilter can take over from the oldest.
   */
  private mayStop(oldest: number): boolean {
    const { row, at } = this.block.matcher;
    const { searching, firstLive, length, parked } = this.dfa.threadsAt(row);
    if (!searching || firstLive > 0 || oldest <= this.lastStart) return false;
    const areFew = (parked?.list.length ?? length) < (MAX_REREADS / 2) * THREAD;
    return at - oldest < (areFew && this.dfa.prefersAttempts ? LONG_GAP_BYTES : LOOK_BYTES / 2);
  }

  private enforceLimit(holdBack: HoldBack): void {
    const { block } = this;
    const { at, offset } = block.matcher;
    // What the limit does to a run would not happen again if the tail were read anew.
    block.settledTo = block.end + 1;
    const choice = choiceAtLimit(block.matcher, block.text, holdBack, block.maxUndecided);
    if (choice === "read one more byte") this.pauseAt = at + 1;
    else if (choice === "skip the filters") this.unfiltered = true;
    else if (choice === "let blanks go") {
      letBlanksGo(block.matcher, block.text, holdBack.hold);
      // The prefilter could not find a start that has moved, so the run must not stop for it.
      this.lastStart = Math.max(this.lastStart, at);
    } else {
      addMatch(block.found, this.index, holdBack.matched ?? holdBack.hold, offset);
      this.beginSearch(at, Math.max(this.lastStart, at - 1));
    }
  }

  private suspend(holdBack: HoldBack): number {
    const { block, index, unfiltered } = this;
    const { matcher, end } = block;
    const threads = this.dfa.threadsAt(matcher.row);
    // A list that is not stored may have thousands of registers, too many to copy for each short chunk.
    const registers = threads.key === undefined ? matcher.registers : matcher.registers.slice(0, threads.registerCount);
    if (registers === matcher.registers) matcher.registers = [];
    const run = { rule: index, threads, registers, best: matcher.best, unfiltered, holdBack };
    if (block.suspended) block.suspended.push(run);
    else block.suspended = [run];
    return end;
  }

  /** Reports the match of a search that is decided, unless a filter objects, and searches on behind it. */
  private conclude(): number | undefined {
    const { block, rule } = this;
    const { base, end, found } = block;
    const { best, at } = block.matcher;
    if (at > this.readTo) this.readTo = at;
    if (!best) return this.anchor === NOWHERE ? end : this.anchor + 1;

    spend(MATCH_STEPS);
    block.settledTo = Math.max(block.settledTo, best.end - base);
    const hides = best.spanStart < best.spanEnd || rule.isCue;
    const verdict = !hides ? "keep" : this.unfiltered ? "hide" : verdictOn(block, rule, best);
    if (verdict === "hide") addMatch(found, this.index, best.spanStart, best.spanEnd);

    const next = (verdict === "retry" ? best.start + 1 : best.end) - base;
    if (next >= end) return next;
    if (verdict !== "retry" && this.readTo - next > Math.max(rule.maxLoopFreeBytes, CHEAP_REREAD_BYTES))
      this.searchAfterFailure(best, next, at);
    else if (next <= this.lastStart) this.beginSearch(next, this.lastStart);
    else return next;
    return undefined;
  }

  /**
   * Starting afresh after each match is quadratic for `a.*b|a`: every search reads to the end of the line before it
   * settles for `a`. So the next search carries the threads that were seen to fail, and drops any that joins them.
   * Only a loop can be joined, so threads that died too soon to have been in one are left out.
   */
  private searchAfterFailure({ tags }: BestMatch, from: number, failedAt: number): void {
    const length = failedAt - from > this.rule.maxLoopFreeBytes ? tags.list.length : tags.firstLive;
    const row = this.dfa.searchRowAfter(before(this.block, this.dfa, from), tags.list, length);
    this.begin(row, from, from, NOWHERE, this.lastStart);
  }
}
