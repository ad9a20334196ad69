import { spend } from "../meter.js";
import { Closure, NO_TAGS, type Tags } from "./closure.js";
import { type DfaState, END_OF_TEXT, neighbourBefore, type Outlook, outlookOf, stateOf, step } from "./dfa-state.js";
import { Neighbour, type Program } from "./program.js";

/** A transition with more to it than a change of state. */
export interface Move {
  readonly next: number;
  /** How to fill the new registers from the old, unless they stay as they are. */
  readonly sources: readonly number[] | undefined;
  readonly match: Tags | undefined;
  readonly takers: readonly number[];
  readonly starts: boolean;
  /** No thread is left and none will start: the best match so far stands. */
  readonly decides: boolean;
  readonly from: DfaState;
  /** The same move where no thread may start. */
  withoutStart: Move | undefined;
}

const UNEXPLORED = -1;
/** The code of the first move, which ends a run that is not searching and brings no match. */
export const FAILS = -2;
/** The first rows are the idle searching states, one for each kind of byte that can come before. */
const IDLE_ROWS = Neighbour.Edge + 1;
/** Measured heap costs, rounded up. */
const STATE_BYTES = 400;
const THREAD_BYTES = 120;
const MOVE_BYTES = 200;
const MOVE_STEPS = 2000;
const THREAD_STEPS = 200;

const FAILURE: Move = {
  next: 0,
  sources: undefined,
  match: undefined,
  takers: [],
  starts: false,
  decides: true,
  from: stateOf([], [], false, 0),
  withoutStart: undefined,
};

/** Bounds the memory of all the DFAs of one rule set. When it is spent, they all start again. */
export class DfaCache {
  private readonly dfas = new Map<Program, Dfa>();
  private readonly maxBytes: number;
  usedBytes = 0;

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
  }

  dfaOf(program: Program): Dfa {
    let dfa = this.dfas.get(program);
    if (!dfa) {
      dfa = new Dfa(program, this);
      this.dfas.set(program, dfa);
    }
    return dfa;
  }

  clearIfFull(): boolean {
    if (this.usedBytes <= this.maxBytes) return false;
    for (const dfa of this.dfas.values()) dfa.clear();
    this.usedBytes = 0;
    return true;
  }
}

/**
 * A DFA that is built as it runs. A state is known by the offset of its row in `table`. Rows stay valid only until a
 * DFA of the same cache explores a new transition: keep `stateAt(row)` for longer.
 */
export class Dfa {
  /** At `row + class`: the next row, or a negative code for `moveFor`. */
  table = new Int32Array(0);
  readonly classOf: Uint8Array;
  readonly program: Program;
  /** Rows below this are idle: searching, with no thread. */
  readonly firstBusyRow: number;
  /** Ever, so it tells a pattern whose searches keep finding new states, as one with a long counted gap does. */
  searchStatesBuilt = 0;
  private readonly rowWidth: number;
  private readonly cache: DfaCache;
  private readonly closure: Closure;
  private rows = new Map<string, number>();
  private states: DfaState[] = [];
  private outlooks: (Outlook | undefined)[] = [];
  private moves: Move[] = [];
  private anchoredRows: number[] = [];
  private probeRows: number[] = [];
  private lastDoomed: { doomed: readonly number[]; before: number; row: number } | undefined = undefined;

  constructor(program: Program, cache: DfaCache) {
    this.program = program;
    this.cache = cache;
    this.closure = new Closure(program);
    this.classOf = program.classOf;
    // One more column, for the end of the text.
    this.rowWidth = program.classCount + 1;
    this.firstBusyRow = IDLE_ROWS * this.rowWidth;
    this.clear();
  }

  clear(): void {
    this.table = new Int32Array(0);
    this.rows = new Map();
    this.states = [];
    this.outlooks = [];
    this.moves = [FAILURE];
    this.lastDoomed = undefined;
    this.anchoredRows = new Array(IDLE_ROWS).fill(UNEXPLORED);
    this.probeRows = new Array(IDLE_ROWS).fill(UNEXPLORED);
    for (let before = 0; before < IDLE_ROWS; before++) this.rowOf(stateOf([], [], true, before));
  }

  /** What stands before `at`, in a text that begins at `textStart`. */
  before(text: Uint8Array, at: number, textStart: number): number {
    if (!this.program.looksBack) return Neighbour.Other;
    return at === textStart ? Neighbour.Edge : neighbourBefore(this.program, text[at - 1]);
  }

  searchRow(before: number, doomed?: readonly number[]): number {
    if (!doomed) return before * this.rowWidth;
    // Match after match dooms the same threads.
    const known = this.lastDoomed;
    if (known?.doomed === doomed && known.before === before) return known.row;
    this.lastDoomed = { doomed, before, row: this.rowOf(stateOf([], doomed, true, before)) };
    return this.lastDoomed.row;
  }

  /** One thread at the start, whose offset is in register 0. */
  anchoredRow(before: number): number {
    if (this.anchoredRows[before] === UNEXPLORED) {
      const tags = this.program.hides === "nothing" ? NO_TAGS : { ...NO_TAGS, start: 0 };
      this.anchoredRows[before] = this.rowOf(stateOf([{ node: this.program.start, tags }], [], false, before));
    }
    return this.anchoredRows[before];
  }

  /** Threads in the middle of the program. `cut` must be the same in every call. */
  probeRow(before: number, cut: readonly number[]): number {
    if (this.probeRows[before] === UNEXPLORED) {
      this.probeRows[before] = this.rowOf(
        stateOf(
          cut.map((node) => ({ node, tags: NO_TAGS })),
          [],
          false,
          before,
        ),
      );
    }
    return this.probeRows[before];
  }

  rowOf(state: DfaState): number {
    let row = this.rows.get(state.key);
    if (row !== undefined) return row;
    row = this.states.length * this.rowWidth;
    if (row === this.table.length) {
      const grown = new Int32Array(Math.max(row * 2, this.firstBusyRow * 4)).fill(UNEXPLORED);
      grown.set(this.table);
      this.table = grown;
    }
    if (state.searching) this.searchStatesBuilt++;
    this.rows.set(state.key, row);
    this.states.push(state);
    this.outlooks.push(undefined);
    this.cache.usedBytes +=
      STATE_BYTES + this.rowWidth * 8 + (state.threads.length + state.doomed.length) * THREAD_BYTES;
    return row;
  }

  stateAt(row: number): DfaState {
    return this.states[row / this.rowWidth];
  }

  outlookAt(row: number): Outlook {
    const index = row / this.rowWidth;
    this.outlooks[index] ??= outlookOf(this.program, this.closure, this.states[index]);
    return this.outlooks[index];
  }

  /** The transition for a negative entry of the table. */
  moveFor(code: number, row: number, byte: number): Move {
    return code === UNEXPLORED ? this.explore(row, byte) : this.moves[~code - 1];
  }

  moveAtEnd(row: number): Move {
    return this.moveFor(this.table[row + this.rowWidth - 1], row, END_OF_TEXT);
  }

  withoutStart(move: Move, byte: number): Move {
    move.withoutStart ??= this.moveFrom(move.from, byte, false);
    return move.withoutStart;
  }

  private explore(known: number, byte: number): Move {
    const from = this.stateAt(known);
    const row = this.cache.clearIfFull() ? this.rowOf(from) : known;
    const move = this.moveFrom(from, byte, true);
    const turnsIdle = move.next < this.firstBusyRow && row >= this.firstBusyRow;
    const matters = (move.starts || turnsIdle) && this.program.hides !== "nothing";
    const plain = !(move.match || move.sources || move.decides || matters || byte === END_OF_TEXT);
    const column = byte === END_OF_TEXT ? this.rowWidth - 1 : this.classOf[byte];
    this.table[row + column] = plain ? move.next : move.decides && !move.match ? FAILS : ~this.moves.push(move);
    if (!plain) this.cache.usedBytes += MOVE_BYTES + move.takers.length * 16;
    return move;
  }

  private moveFrom(from: DfaState, byte: number, mayStart: boolean): Move {
    spend(MOVE_STEPS + from.threads.length * THREAD_STEPS);
    const { state, sources, match, takers, starts } = step(this.program, this.closure, from, byte, mayStart);
    const next = this.rowOf(state);
    return {
      next,
      sources: sources.every((source, register) => source === register) ? undefined : sources,
      // A match that the next step is sure to replace is not worth leaving the inner loop for.
      match: match && !this.outlookAt(next).match ? match : undefined,
      takers,
      starts,
      decides: state.threads.length === 0 && !state.searching,
      from,
      withoutStart: undefined,
    };
  }
}
