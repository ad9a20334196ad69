// Runs one rule's automaton over a block, from where a literal woke it.
//
// Indexes such as `at` are into the block's text. Registers and matches hold stream offsets, which outlive the block.

import { isBlank, isContinuation } from "../../bytes.js";
import { spend } from "../../meter.js";
import { HERE } from "../../regex/closure.js";
import { type Dfa, type DfaCache, FAILS, type Move } from "../../regex/dfa.js";
import { addMatch } from "../matches.js";
import { type Block, before, mayStart } from "./block.js";
import { MAX_REACH_BYTES, passes } from "./filters.js";
import type { Rule } from "./rule-set.js";
import { type HoldBack, holdBackOf, type Match, matchOf, type SuspendedRun } from "./run.js";

/** Reading this much twice is cheaper than remembering that it failed. */
const CHEAP_REREAD_BYTES = 32;
/** And this much is cheaper than building a new state at each byte. It covers the longest counted gap. */
const LONG_REREAD_BYTES = 2048;
const MANY_STATES = 2000;
/** How often a search that has outlived its candidates looks whether it can stop. */
const HAND_BACK_BYTES = 256;
const MAX_CONTINUATIONS = 3;
const NOWHERE = -1;
const MATCH_STEPS = 300;

/** One thread's scratch for one rule. `attempt`, `search` and `resume` return where its next match may start. */
export class Verifier {
  readonly rule: Rule;
  readonly dfa: Dfa;
  /** How far the last run read. */
  readTo = 0;

  private readonly index: number;
  private readonly block: Block;
  private readonly cache: DfaCache;
  private registers: number[] = [];
  private spare: number[] = [];
  /** The one start that the run tries, unless it is searching. */
  private anchor = NOWHERE;
  /** A search with no thread left goes on up to this start. */
  private until = NOWHERE;
  /** Where the run next looks at its candidates' age. None can be too old before. */
  private deadline = 0;
  private best: Match | undefined = undefined;
  private overlong = false;

  constructor(index: number, rule: Rule, block: Block, cache: DfaCache) {
    this.index = index;
    this.rule = rule;
    this.block = block;
    this.cache = cache;
    this.dfa = cache.dfaOf(rule.program);
  }

  /** How much text may be read again for each candidate, before it is better to search for all at once. */
  get rereadBytes(): number {
    return this.dfa.searchStatesBuilt > MANY_STATES ? LONG_REREAD_BYTES : CHEAP_REREAD_BYTES;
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
    if (code === FAILS) return start + 1;
    this.registers[0] = block.base + start;
    this.reset(start, NOWHERE, start);
    return this.run(row, at);
  }

  /** Tries every start from `from` to `until`, and on from there for as long as any thread lives. */
  search(from: number, until: number): number {
    return this.run(this.restart(from, until), from);
  }

  resume(run: SuspendedRun, at: number): number {
    for (let register = 0; register < run.registers.length; register++)
      this.registers[register] = run.registers[register];
    this.reset(
      run.holdBack.hold - this.block.base,
      at - 1,
      run.alone ? run.holdBack.earliest - this.block.base : NOWHERE,
    );
    this.best = run.best;
    this.overlong = run.overlong;
    return this.run(this.dfa.rowOf(run.state), at);
  }

  private reset(hold: number, until: number, anchor: number): void {
    this.until = until;
    this.anchor = anchor;
    this.setDeadline(hold, hold);
    this.best = undefined;
    this.overlong = false;
  }

  private setDeadline(hold: number, at: number): void {
    const { maxUndecided, end } = this.block;
    const look = this.anchor === NOWHERE ? Math.max(at, this.until) + HAND_BACK_BYTES : end;
    this.deadline = Math.min(hold + maxUndecided, look, end);
  }

  /**
   * In a long word, a rule such as `\w{14}\.x` always has some thread alive. Once all its threads are young, and so
   * cheap to find again, the literal search can take over from the oldest.
   */
  private mayHandBack({ earliest }: HoldBack, row: number, at: number): boolean {
    const oldest = earliest - this.block.base;
    const { searching, doomed } = this.dfa.stateAt(row);
    return (
      searching &&
      doomed.length === 0 &&
      oldest > this.until &&
      at - oldest < Math.max(HAND_BACK_BYTES / 2, this.rereadBytes)
    );
  }

  /** Returns the row of a fresh search from `at`. */
  private restart(at: number, until: number, doomed?: readonly number[]): number {
    this.reset(at, until, NOWHERE);
    return this.dfa.searchRow(before(this.block, this.dfa, at), doomed);
  }

  private run(firstRow: number, from: number): number {
    const { block, dfa, rule } = this;
    const { text, base, end } = block;
    const classOf = dfa.classOf;
    let row = firstRow;
    let at = from;
    this.readTo = from;
    for (;;) {
      const idle = row < dfa.firstBusyRow;
      const stop = idle ? Math.min(this.until + 1, end) : this.deadline;
      const table = dfa.table;
      let code = 0;
      for (; at < stop; at++) {
        code = table[row + classOf[text[at]]];
        if (code < 0) break;
        row = code;
      }

      let move: Move;
      if (at < stop) {
        move = dfa.moveFor(code, row, text[at]);
        if (move.starts && !mayStart(block, rule, at)) move = dfa.withoutStart(move, text[at]);
      } else if (idle) return at;
      else if (at < end) {
        // The limit is about all the starts in progress.
        if (this.anchor !== NOWHERE) return this.search(this.anchor, at);
        const holdBack = this.holdBack(row, at);
        if (this.mayHandBack(holdBack, row, at)) return holdBack.earliest - base;
        row = this.checkAge(holdBack, row, at);
        continue;
      } else if (block.last || dfa.outlookAt(row).settled) move = dfa.moveAtEnd(row);
      else if (this.anchor === NOWHERE || this.holdsForAll(row)) return this.suspend(row);
      // Later starts may be in progress too, and the stream must know of them all.
      else return this.search(this.anchor, end);

      if (move.match) this.best = matchOf(rule, move.match, this.registers, base + at, move.takers);
      if (!move.decides && at < end) {
        if (move.sources) this.refill(move.sources, base + at);
        row = move.next;
        at++;
        continue;
      }

      const best = this.best;
      if (at > this.readTo) this.readTo = at;
      if (!best) return this.anchor === NOWHERE ? end : this.anchor + 1;
      const goesOnAtEnd = this.conclude(best);
      at = goesOnAtEnd ? best.end - base : best.start - base + 1;
      const doomed = goesOnAtEnd && this.readTo - at > CHEAP_REREAD_BYTES ? best.takers : undefined;
      if (at >= end || (at > this.until && !doomed)) return at;
      row = this.restart(at, this.until, doomed);
    }
  }

  /** Whether an attempt holds back all that later starts could hide, so that where searching is dear they can wait. */
  private holdsForAll(row: number): boolean {
    const { base, end } = this.block;
    return (
      this.rereadBytes > CHEAP_REREAD_BYTES &&
      end - this.anchor > HAND_BACK_BYTES &&
      !this.best &&
      this.holdBack(row, end).hold === base + this.anchor
    );
  }

  private refill(sources: readonly number[], here: number): void {
    const { registers, spare } = this;
    for (let register = 0; register < sources.length; register++) {
      spare[register] = sources[register] === HERE ? here : registers[sources[register]];
    }
    this.registers = spare;
    this.spare = registers;
  }

  private holdBack(row: number, at: number): HoldBack {
    return holdBackOf(
      this.rule,
      this.dfa.outlookAt(row),
      this.registers,
      this.block.base + at,
      this.best,
      this.overlong,
    );
  }

  /** At the deadline: sets a later one, or deals with a candidate that is too old. Returns the row to go on from. */
  private checkAge(holdBack: HoldBack, row: number, at: number): number {
    const { text, base, maxUndecided, found } = this.block;
    const hold = holdBack.hold - base;
    const overdue = at - hold - maxUndecided;
    if (overdue < 0) this.setDeadline(hold, at);
    else if (this.dfa.outlookAt(row).settled || (overdue < MAX_CONTINUATIONS && isContinuation(text[at])))
      this.deadline = at + 1;
    else if (holdBack.matched !== undefined && !holdBack.certain) this.overlong = true;
    else if (this.best || !this.letBlanksGo(hold, at)) {
      addMatch(found, this.index, holdBack.matched ?? holdBack.hold, base + at);
      return this.restart(at, Math.max(this.until, at - 1));
    }
    return row;
  }

  /** Moves the start of a candidate past its opening blanks. Returns whether it had any. */
  private letBlanksGo(hold: number, at: number): boolean {
    const { text, base } = this.block;
    let first = hold;
    while (first < at && isBlank(text[first])) first++;
    this.registers = this.registers.map((offset) => (offset < base + hold ? offset : Math.max(offset, base + first)));
    // A start that has moved cannot be found again, so it must not be handed back.
    this.until = Math.max(this.until, at);
    return first > hold;
  }

  private suspend(row: number): number {
    const { index, best, overlong, block } = this;
    const state = this.dfa.stateAt(row);
    const registers = this.registers.slice(0, state.registerCount);
    block.suspended.push({
      rule: index,
      alone: this.anchor !== NOWHERE,
      state,
      registers,
      best,
      overlong,
      holdBack: this.holdBack(row, block.end),
    });
    return block.end;
  }

  /** Reports a match, unless a filter objects. Returns false if the search is to go on from its next start. */
  private conclude(match: Match): boolean {
    const { rule, overlong } = this;
    if (match.spanStart === match.spanEnd && !rule.isCue) return true;
    const { text, base, found, validators } = this.block;
    spend(MATCH_STEPS);
    const spanStart = match.spanStart - base;
    const spanEnd = match.spanEnd - base;
    const filters = rule.filters;
    if (filters && !overlong) {
      if (filters.validator && !validators[filters.validator](text, spanStart, spanEnd)) return !rule.retries;
      const floor = Math.max(spanStart - MAX_REACH_BYTES, 0);
      const placed = {
        floor,
        textEnd: this.block.end,
        start: match.start - base,
        end: match.end - base,
        spanStart,
        spanEnd,
      };
      if (!passes(this.cache, rule.program, filters, text, placed)) return true;
    }
    addMatch(found, this.index, match.spanStart, match.spanEnd);
    return true;
  }
}
