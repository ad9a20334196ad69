// The two loops that run a DFA over text: `Matcher` follows the registers and so knows where a match and its capture
// lie, and `matchEnd` does without them.
import { spend } from "../meter.js";
import type { Dfa, MayStart, Move } from "./dfa.js";
import type { MatchEnd, Outlook, Tags } from "./nfa.js";
import { UNSET } from "./threads.js";

const BYTE_STEPS = 2;
const MOVE_STEPS = 15;

/** The *span* is the part of a match that is hidden. It may be empty. */
export interface Match {
  readonly start: number;
  readonly end: number;
  readonly spanStart: number;
  readonly spanEnd: number;
}

export interface BestMatch extends Match {
  readonly tags: MatchEnd;
}

/** Why `advance` returned. */
export const Stop = {
  /** `best`, or the lack of it, is final. */
  Decided: 0,
  /** A search has no thread, and is past its last start. */
  Idle: 1,
  Paused: 2,
} as const;

/** Scratch for one leftmost-first search at a time. `at` is an index into the text; all else is `base` plus an index. */
export class Matcher {
  dfa!: Dfa;
  row = 0;
  base = 0;
  at = 0;
  registers: number[] = [];
  /** The best match so far, which a thread that is still alive may replace. */
  best: BestMatch | undefined = undefined;

  get offset(): number {
    return this.base + this.at;
  }

  begin(dfa: Dfa, row: number, base: number, at: number): void {
    this.dfa = dfa;
    this.row = row;
    this.base = base;
    this.at = at;
    this.best = undefined;
  }

  /** Reads on, while it has a thread up to `pauseAt`, and while it has none up to `idleAt`. */
  advance(text: Uint8Array, pauseAt: number, idleAt: number, mayStart?: MayStart): number {
    const { dfa } = this;
    const { classOf, uncachedRow } = dfa;
    let { row, at } = this;
    let stop: number = Stop.Decided;
    for (;;) {
      const idle = row < uncachedRow;
      const end = idle ? idleAt : pauseAt;
      const { table } = dfa;
      const from = at;
      let code = 0;
      for (; at < end; at++) {
        code = table[row + classOf[text[at]]];
        if (code < 0) break;
        row = code;
      }
      spend(MOVE_STEPS + (at - from) * BYTE_STEPS);
      if (at >= end) {
        stop = idle ? Stop.Idle : Stop.Paused;
        break;
      }
      const move = dfa.moveFor(code, row, text, at, mayStart);
      this.apply(move, at);
      if (move.decides) break;
      row = move.next;
      at++;
    }
    this.row = row;
    this.at = at;
    return stop;
  }

  /** Decides a paused search as at the end of the text. */
  finish(): void {
    this.apply(this.dfa.moveAtEnd(this.row), this.at);
  }

  /** Its registers are in `registers`. */
  outlook(): Outlook {
    this.registers[this.dfa.threadsAt(this.row).registerCount] = this.offset;
    return this.dfa.outlookAt(this.row);
  }

  /** The match that ends at `end`, by the registers as they are. */
  matchOf<Kind extends Tags>(tags: Kind, end: number): Match & { tags: Kind } {
    const { start, open, close } = tags;
    const { registers } = this;
    const captures = close !== UNSET;
    const spanStart = captures ? registers[open] : this.dfa.program.hides === "group" ? end : registers[start];
    return { start: registers[start], end, spanStart, spanEnd: captures ? registers[close] : end, tags };
  }

  private apply({ here, match, sources }: Move, at: number): void {
    const { registers } = this;
    registers[here] = this.base + at;
    if (match) this.best = this.matchOf(match, this.base + at);
    if (!sources) return;
    for (let register = 0; register < sources.length; register++) registers[register] = registers[sources[register]];
    spend(sources.length);
  }
}

/** What `matchEnd` returns when it read to the end of an unfinished text and could not tell. */
export const UNDECIDED = 0x3fffffff;

/**
 * Runs from `row` at `from`, and returns the end of the first match that ends at `wanted` or later.
 * With none, it returns the bitwise complement of the offset where it gave up.
 */
export function matchEnd(
  dfa: Dfa,
  first: number,
  text: Uint8Array,
  from: number,
  to: number,
  last: boolean,
  wanted = 0,
): number {
  const classOf = dfa.classOf;
  let table = dfa.table;
  let row = first;
  for (let at = from; at < to; at++) {
    const code = table[row + classOf[text[at]]];
    if (code >= 0) {
      row = code;
      continue;
    }
    const move = dfa.moveFor(code, row, text, at);
    const matches = move.match !== undefined && at >= wanted;
    if (matches || move.decides) {
      spend(MOVE_STEPS + (at - from) * BYTE_STEPS);
      return matches ? at : ~at;
    }
    row = move.next;
    table = dfa.table;
  }
  spend(MOVE_STEPS + (to - from) * BYTE_STEPS);
  if (last) return dfa.moveAtEnd(row).match ? to : ~to;
  const { match, settled } = dfa.outlookAt(row);
  if (match) return to;
  return settled ? ~to : UNDECIDED;
}

/** Whether the pattern matches anywhere in the range, taken as a whole text. */
export function occursIn(dfa: Dfa, text: Uint8Array, from: number, to: number): boolean {
  return matchEnd(dfa, dfa.searchRow(dfa.before(text, from, from)), text, from, to, true) >= 0;
}
