import { spend } from "../../meter.js";
import { matchEnd } from "../../regex/matcher.js";
import type { Prefilter } from "../../regex/prefilter.js";
import { type Block, before, mayStart } from "./block.js";
import type { SuspendedRun } from "./hold-back.js";
import type { Rule } from "./rule-set.js";
import { CHEAP_REREAD_BYTES, MAX_REREADS, Runner } from "./run.js";

/** Turns one rule's candidates in a block into runs, and sees that no stretch of text is read often. */
export class Verifier {
  /** The number of the block that `cursor` and `readTo` are about. */
  blockNumber = 0;
  /** Every earlier start has been dealt with. */
  private cursor = 0;
  /** How far attempts and probes have read. */
  private readTo = 0;
  /** How much they have read in all. */
  private readBytes = 0;
  private readonly rule: Rule;
  private readonly block: Block;
  private readonly runner: Runner;

  constructor(index: number, rule: Rule, block: Block) {
    this.rule = rule;
    this.block = block;
    this.runner = new Runner(index, rule, block);
  }

  enter(blockNumber: number): void {
    this.blockNumber = blockNumber;
    this.cursor = this.readTo = this.block.from;
    this.readBytes = 0;
  }

  resume(run: SuspendedRun): void {
    this.cursor = this.runner.resume(run);
    this.readTo = this.runner.readTo;
  }

  search(from: number, lastStart: number): void {
    const first = Math.max(from, this.cursor);
    if (first <= lastStart) this.cursor = this.runner.search(first, lastStart);
  }

  /** Looks for a match that has a window at `at`. */
  verify(at: number): void {
    const prefilter = this.rule.prefilter as Prefilter;
    const latest = at - prefilter.minPrefix;
    if (latest < this.cursor) return;
    if (prefilter.minPrefix === prefilter.maxPrefix) this.tryStart(latest);
    else if (this.isDense(at) || this.probe(prefilter, at)) {
      const earliest = this.prefixStart(at);
      if (earliest <= latest) this.search(earliest, at);
    }
  }

  /** The earliest start of a match that has not come to its window before `at`. */
  prefixStart(at: number): number {
    const { firstFlags, laterFlags, maxPrefix } = this.rule.prefilter as Prefilter;
    const text = this.block.text;
    const floor = at - this.cursor > maxPrefix ? at - maxPrefix : this.cursor;
    let start = at;
    while (start > floor && laterFlags[text[start - 1]]) start--;
    spend(at - start);
    return start > floor && firstFlags[text[start - 1]] ? start - 1 : start;
  }

  /** Candidates so dense that each would read the next one's text again are searched for together. */
  private isDense(at: number): boolean {
    if (this.readTo - at <= CHEAP_REREAD_BYTES) return false;
    return !this.runner.dfa.prefersAttempts || this.readBytes > (at - this.block.from) * MAX_REREADS;
  }

  private tryStart(at: number): void {
    if (this.isDense(at)) this.search(at, this.readTo);
    else if (mayStart(this.block, this.rule, at)) {
      this.cursor = this.runner.attempt(at);
      this.noteRead(at, this.runner.readTo);
    }
  }

  /** Whether the part of the pattern from its window on may match at `at`. */
  private probe({ nodes }: Prefilter, at: number): boolean {
    const { block } = this;
    const { dfa } = this.runner;
    const end = matchEnd(dfa, dfa.probeRow(before(block, dfa, at), nodes), block.text, at, block.end, block.last);
    this.noteRead(at, end < 0 ? ~end : Math.min(end, block.end));
    return end >= 0;
  }

  private noteRead(from: number, to: number): void {
    this.readBytes += to - from;
    if (to > this.readTo) this.readTo = to;
  }
}
