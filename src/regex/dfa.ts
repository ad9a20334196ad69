// A lazy DFA: a cache of the NFA's steps. A state is a list of threads, and is known by the offset of its row in a table.
//
// Some patterns, such as `a.{1000}b`, reach a new state at nearly every byte, and storing one costs many steps of the
// NFA. So storing draws on a credit. While that is spent, the list lives in one row that remembers no transition, and
// earns a share of what its steps cost. Callers see no difference.
import { spend } from "../meter.js";
import { END_OF_TEXT, type MatchEnd, Nfa, type Outlook } from "./nfa.js";
import { Neighbour, neighbourBefore, PARKED_BYTES, type Program } from "./program.js";
import { addTags, copyOf, newThreads, park, renumber, TAGS, THREAD, type Threads, unpark } from "./threads.js";

/** A transition with more to it than a change of state. */
export interface Move {
  readonly next: number;
  /** The register to put the current offset in, before the others are read. */
  readonly here: number;
  /** A match that ends before the byte. */
  readonly match: MatchEnd | undefined;
  /** The old register that each new one copies, in rising order, unless they stay as they are. */
  readonly sources: readonly number[] | undefined;
  /** Whether a thread started at this byte, and lives on. */
  readonly starts: boolean;
  /** No thread is left and none will start: the best match so far stands. */
  readonly decides: boolean;
  readonly from: Threads;
  /** The same move where no thread may start. */
  withoutStart: Move | undefined;
}

/** Whether a match may start at an index of the text. */
export type MayStart = (at: number) => boolean;

const ANYWHERE: MayStart = () => true;
const UNEXPLORED = -1;
/** The code of the first move, which ends a run that is not searching and brings no match. */
export const FAILS = -2;
/** The first rows are the idle searching states, one for each kind of byte that can come before. The uncached row is next. */
const IDLE_ROWS = Neighbour.Edge + 1;

/** Measured costs of storing, rounded up. */
const [STATE_BYTES, THREAD_BYTES, MOVE_BYTES] = [700, 100, 200];
const [STATE_STEPS, THREAD_STEPS, TIDYING_STEPS] = [3000, 400, 15];
/** The tags of threads that have died are dropped once they outnumber the rest by this. */
const SPARE_TAGS = 64;
/** In steps. It builds all that a usual rule ever needs. */
const FULL_CREDIT = 10_000_000;
/** Storing resumes with enough for a path of states, since one alone would never be found again. */
const RESUMING_CREDIT = 200_000;
const EARNED_SHARE = 1 / 8;

const NO_THREADS = newThreads([], false, Neighbour.Other);
const FAILURE: Move = {
  next: 0,
  here: 0,
  match: undefined,
  sources: undefined,
  starts: false,
  decides: true,
  from: NO_THREADS,
  withoutStart: undefined,
};

/** The work that may still go into storing states. */
class Credit {
  isOpen: boolean;
  ranOut = false;
  private steps: number;

  constructor(steps: number) {
    this.steps = steps;
    this.isOpen = steps > 0;
  }

  pay(steps: number): void {
    this.steps -= steps;
    this.isOpen &&= this.steps > 0;
    this.ranOut ||= !this.isOpen;
  }

  earn(uncachedSteps: number): void {
    this.steps += uncachedSteps * EARNED_SHARE;
    this.isOpen = this.steps >= RESUMING_CREDIT;
  }
}

/** Bounds the memory of all the DFAs of one rule set. When it is spent, they all start again. */
export class DfaCache {
  private readonly dfas = new Map<Program, Dfa>();
  private readonly maxBytes: number;
  /** What each DFA starts with. */
  readonly credit: number;
  usedBytes = 0;

  constructor(maxBytes: number, credit = FULL_CREDIT) {
    this.maxBytes = maxBytes;
    this.credit = credit;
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
    this.usedBytes = 0;
    for (const dfa of this.dfas.values()) dfa.clear();
    return true;
  }
}

/** Rows stay valid only until a DFA of the same cache explores a transition: keep `threadsAt(row)` for longer. */
export class Dfa {
  /** At `row + class`: the next row, or a negative code for `moveFor`. */
  table = new Int32Array(0);
  readonly classOf: Uint8Array;
  readonly program: Program;
  /** Rows below this are idle: searching, with no thread. */
  readonly uncachedRow: number;
  private readonly rowWidth: number;
  private readonly cache: DfaCache;
  private readonly nfa: Nfa;
  /** Searches, which mix many starts, may be too varied to store while single starts are not. */
  private readonly searchCredit: Credit;
  private readonly startCredit: Credit;
  private rows = new Map<string, number>();
  private states: Threads[] = [];
  private outlooks: (Outlook | undefined)[] = [];
  private moves: Move[] = [];
  private anchoredRows: number[] = [];
  private probeRows: number[] = [];
  private lastFailed: { list: Int32Array; length: number; before: number; row: number } | undefined = undefined;

  constructor(program: Program, cache: DfaCache) {
    this.program = program;
    this.cache = cache;
    this.nfa = new Nfa(program, cache);
    this.classOf = program.classOf;
    // One more column, for the end of the text.
    this.rowWidth = program.classCount + 1;
    this.uncachedRow = IDLE_ROWS * this.rowWidth;
    this.searchCredit = new Credit(cache.credit);
    this.startCredit = new Credit(cache.credit);
    this.clear();
  }

  /** The credit stays as it is. Otherwise many rules together could fill the cache again and again. */
  clear(): void {
    this.table = new Int32Array(0);
    this.rows = new Map();
    this.states = [];
    this.outlooks = [];
    this.moves = [FAILURE];
    this.lastFailed = undefined;
    this.anchoredRows = new Array(IDLE_ROWS).fill(UNEXPLORED);
    this.probeRows = new Array(IDLE_ROWS).fill(UNEXPLORED);
    this.nfa.forgetShortcuts();
    for (let before = 0; before < IDLE_ROWS; before++) this.store(newThreads([], true, before));
    this.addRow(NO_THREADS);
  }

  /** Whether the states of single starts fit in the cache, and those of a search for all at once do not. */
  get prefersAttempts(): boolean {
    return this.searchCredit.ranOut && !this.startCredit.ranOut;
  }

  /** The kind of `Neighbour` that stands before `at`, in a text that begins at `textStart`. */
  before(text: Uint8Array, at: number, textStart: number): number {
    if (!this.program.looksBack) return Neighbour.Other;
    return at === textStart ? Neighbour.Edge : neighbourBefore(this.program, text[at - 1]);
  }

  /** A search for the leftmost match. */
  searchRow(before: number): number {
    return before * this.rowWidth;
  }

  /** A search that knows the first `length` numbers of a list of threads to fail. */
  searchRowAfter(before: number, list: Int32Array, length: number): number {
    // Match after match leaves the same threads behind.
    const last = this.lastFailed;
    if (last?.list === list && last.length === length && last.before === before) return last.row;
    const nodes = [...list.subarray(0, length)].filter((_, index) => index % THREAD === 0);
    const threads = newThreads(nodes, true, before);
    threads.firstLive = length;
    const row = this.searchCredit.isOpen ? this.store(threads) : this.rowOf(threads);
    this.lastFailed = row === this.uncachedRow ? undefined : { list, length, before, row };
    return row;
  }

  /** One thread at the start of the program, whose offset is in register 0. */
  anchoredRow(before: number): number {
    if (this.anchoredRows[before] === UNEXPLORED) {
      const threads = newThreads([this.program.start], false, before);
      if (this.program.hides !== "nothing") threads.list[1] = addTags(threads, threads.registerCount++);
      this.anchoredRows[before] = this.store(threads);
    }
    return this.anchoredRows[before];
  }

  /** Threads in the middle of the program. `nodes` must be the same in every call. */
  probeRow(before: number, nodes: readonly number[]): number {
    if (this.probeRows[before] === UNEXPLORED) this.probeRows[before] = this.store(newThreads(nodes, false, before));
    return this.probeRows[before];
  }

  /** Takes up threads that any DFA of the same program left. If they have no key, it will change them. */
  rowOf(threads: Threads): number {
    if (threads.key !== undefined) return this.threadsAt(threads.row) === threads ? threads.row : this.store(threads);
    this.states[IDLE_ROWS] = threads;
    return this.uncachedRow;
  }

  threadsAt(row: number): Threads {
    return this.states[(row / this.rowWidth) | 0];
  }

  outlookAt(row: number): Outlook {
    const index = (row / this.rowWidth) | 0;
    const known = this.outlooks[index];
    if (known) return known;
    const outlook = this.nfa.outlookOf(this.states[index]);
    if (row !== this.uncachedRow) this.outlooks[index] = outlook;
    return outlook;
  }

  /** The transition over `text[at]`, for a negative entry of the table. */
  moveFor(code: number, row: number, text: Uint8Array, at: number, mayStart: MayStart = ANYWHERE): Move {
    if (row === this.uncachedRow) return this.explore(row, text[at], this.threadsAt(row).searching && mayStart(at));
    const move = code === UNEXPLORED ? this.explore(row, text[at], true) : this.moves[~code - 1];
    if (!move.starts || mayStart(at)) return move;
    const other = move.withoutStart ?? this.step(move.from, text[at], false);
    if (other.next !== this.uncachedRow) move.withoutStart = other;
    return other;
  }

  /** Whether an entry of the table ends a run with a match. A deciding move with none is entered as FAILS. */
  decidesMatch(code: number): boolean {
    return code < FAILS && this.moves[~code - 1].decides;
  }

  moveAtEnd(row: number): Move {
    const code = this.table[row + this.rowWidth - 1];
    return code === UNEXPLORED ? this.explore(row, END_OF_TEXT, false) : this.moves[~code - 1];
  }

  /** Takes a step that the table does not know, and enters it there if both of its states are stored. */
  private explore(known: number, byte: number, mayStart: boolean): Move {
    const from = this.threadsAt(known);
    const row = this.cache.clearIfFull() ? this.rowOf(from) : known;
    const move = this.step(from, byte, mayStart);
    const { next, match, sources, starts, decides } = move;
    if (row === this.uncachedRow || next === this.uncachedRow) return move;

    // A caller that follows the registers must see a thread start, and the last one end.
    const matters = (starts || (next < this.uncachedRow && row > this.uncachedRow)) && this.program.hides !== "nothing";
    const plain = !(match || sources || decides || matters || this.threadsAt(next).registerCount > from.registerCount);
    const column = byte === END_OF_TEXT ? this.rowWidth - 1 : this.classOf[byte];
    this.table[row + column] = plain ? next : decides && !match ? FAILS : ~this.moves.push(move);
    if (!plain) this.cache.usedBytes += MOVE_BYTES * (match ? 2 : 1) + from.length * 8;
    return move;
  }

  private step(from: Threads, byte: number, mayStart: boolean): Move {
    const { nfa } = this;
    const here = from.registerCount;
    const threads = from.key === undefined ? from : copyOf(from);
    let match = nfa.step(threads, byte, mayStart);
    const decides = threads.length === threads.firstLive && !threads.searching;
    const credit = this.creditFor(threads);
    if (!credit.isOpen) credit.earn(nfa.cost);
    const stores = !decides && (credit.isOpen || threads.length === 0);
    const renumbered = decides ? undefined : this.tidy(threads, stores);
    const sources = renumbered?.some((source, register) => source !== register) ? renumbered : undefined;
    const starts = nfa.started;
    const next = decides ? 0 : stores ? this.store(threads) : this.rowOf(threads);
    // A match that the next step is sure to replace is not worth leaving the inner loop for.
    if (match && stores && this.outlookAt(next).match) match = undefined;
    return { next, here, match, sources, starts, decides, from, withoutStart: undefined };
  }

  /** Readies a list for storing, or else for its next steps. Returns the registers' old numbers if they have new ones. */
  private tidy(threads: Threads, stores: boolean): number[] | undefined {
    if (!stores && threads.parked && --threads.parked.bytesLeft > 0) return undefined;
    unpark(threads);
    const count = threads.length / THREAD;
    const isLittered = threads.tags.length / TAGS > 2 * count + SPARE_TAGS;
    const sources = stores || isLittered ? renumber(threads) : undefined;
    if (!stores && count > PARKED_BYTES && this.program.gapOf.length > 0) park(this.program, threads);
    if (sources || threads.parked) spend(count * TIDYING_STEPS);
    return sources;
  }

  private store(threads: Threads): number {
    const { list, length, firstLive, tags, searching, before } = threads;
    const steps = STATE_STEPS + (length / THREAD) * THREAD_STEPS;
    if (threads.key === undefined) {
      // An empty list is free, so that nothing throws in the middle of `clear`.
      if (length > 0) spend(steps);
      threads.list = list.length === length ? list : list.slice(0, length);
      threads.key = `${searching} ${before} ${firstLive} ${threads.list.join()} ${tags.join()}`;
    }
    let row = this.rows.get(threads.key);
    if (row === undefined) {
      row = this.addRow(threads);
      threads.row = row;
      this.rows.set(threads.key, row);
      this.cache.usedBytes += STATE_BYTES + this.rowWidth * 8 + (length / THREAD) * THREAD_BYTES;
      this.creditFor(threads).pay(steps);
    }
    return row;
  }

  private creditFor({ searching }: Threads): Credit {
    return searching ? this.searchCredit : this.startCredit;
  }

  private addRow(threads: Threads): number {
    const row = this.states.length * this.rowWidth;
    if (row === this.table.length) {
      const grown = new Int32Array(Math.max(row * 2, this.uncachedRow * 4)).fill(UNEXPLORED);
      grown.set(this.table);
      this.table = grown;
    }
    this.states.push(threads);
    this.outlooks.push(undefined);
    return row;
  }
}
