import type { DfaCache } from "../../regex/dfa.js";
import type { Prefilter } from "../../regex/prefilter.js";
import { matchEnd } from "../../regex/search.js";
import { type Block, before, mayStart } from "./block.js";
import type { Rule } from "./rule-set.js";
import type { SuspendedRun } from "./run.js";
import { Verifier } from "./verifier.js";

/** One rule's way through a block: it turns candidates into runs, and sees that no stretch of text is read often. */
export class Lane {
  /** The number of the block that the two marks are about. */
  blockNumber = 0;
  /** Every earlier start has been dealt with. */
  private cursor = 0;
  /** How far attempts and probes have read. */
  private readTo = 0;
  private readonly rule: Rule;
  private readonly block: Block;
  private readonly verifier: Verifier;

  constructor(index: number, rule: Rule, block: Block, cache: DfaCache) {
    this.rule = rule;
    this.block = block;
    this.verifier = new Verifier(index, rule, block, cache);
  }

  enter(blockNumber: number): void {
    this.blockNumber = blockNumber;
    this.cursor = this.readTo = this.block.from;
  }

  resume(run: SuspendedRun): void {
    const { from } = this.block;
    this.cursor = this.verifier.resume(run, from);
    this.readTo = this.verifier.readTo;
    // The literal search has moved on from the starts that a lone run left untried.
    for (let at = this.cursor; at < from; at = Math.max(at + 1, this.cursor)) this.tryStart(at);
    this.cursor = Math.max(this.cursor, from);
  }

  search(from: number, until: number): void {
    if (this.cursor <= until) this.cursor = this.verifier.search(Math.max(from, this.cursor), until);
  }

  /** Looks for a match through the window at `at`. */
  verify(at: number): void {
    const prefilter = this.rule.prefilter as Prefilter;
    const latest = at - prefilter.minLead;
    if (latest < this.cursor) return;
    if (prefilter.minLead === prefilter.maxLead) this.tryStart(latest);
    else if (this.isDense(at) || this.probe(prefilter, at)) {
      const earliest = this.leadStart(at);
      if (earliest <= latest) this.search(earliest, at);
    }
  }

  /** Candidates so dense that each would read the next one's text again are run together. */
  private isDense(at: number): boolean {
    return this.readTo - at > this.verifier.rereadBytes;
  }

  private tryStart(at: number): void {
    if (this.isDense(at)) this.search(at, this.readTo);
    else if (mayStart(this.block, this.rule, at)) {
      this.cursor = this.verifier.attempt(at);
      this.readTo = Math.max(this.readTo, this.verifier.readTo);
    }
  }

  /** The earliest start of a match that has not reached its cut before `at`. */
  leadStart(at: number): number {
    const { leadFlags, maxLead } = this.rule.prefilter as Prefilter;
    const text = this.block.text;
    const floor = at - this.cursor > maxLead ? at - maxLead : this.cursor;
    let start = at;
    while (start > floor && leadFlags[text[start - 1]]) start--;
    return start;
  }

  /** Whether the part of the pattern from its cut on may match at `at`. */
  private probe(prefilter: Prefilter, at: number): boolean {
    const { block } = this;
    const { dfa } = this.verifier;
    const end = matchEnd(
      dfa,
      dfa.probeRow(before(block, dfa, at), prefilter.nodes),
      block.text,
      at,
      block.end,
      block.last,
    );
    this.readTo = Math.max(this.readTo, end < 0 ? ~end : Math.min(end, block.end));
    return end >= 0;
  }
}
