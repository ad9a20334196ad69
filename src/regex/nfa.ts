// Pike's simulation: each byte moves every thread of a list, and a node goes to the best thread that comes to it.
import { spend } from "../meter.js";
import { Assertion, Neighbour, neighbourBefore, neighbourOf, Op, type Program } from "./program.js";
import { addTags, CLOSE, GROUP, NO_TAGS, OPEN, START, spanRegister, THREAD, type Threads, UNSET } from "./threads.js";

export const END_OF_TEXT = -1;
const NO_MATCH = -1;

/** The registers of a match. */
export interface Tags {
  readonly start: number;
  readonly open: number;
  readonly close: number;
}

/** With the `list` and `firstLive` of the threads at its end. If the match stands, all that ranked above it failed. */
export interface MatchEnd extends Tags {
  readonly list: Int32Array;
  readonly firstLive: number;
}

/** What can be said of some threads before the next byte is known. */
export interface Outlook {
  /** A match that ends here whatever comes next. */
  readonly match: Tags | undefined;
  /** Whether no thread may yet match, so that the search can end now. */
  readonly settled: boolean;
  /** Otherwise, the registers of their earliest start, and of the earliest and the latest start of a span. */
  readonly firstStart: number;
  readonly firstSpan: number;
  readonly lastSpan: number;
}

export function assertionsBetween(before: number, after: number): number {
  let holds: number =
    (before === Neighbour.Word) === (after === Neighbour.Word) ? Assertion.NoWordBoundary : Assertion.WordBoundary;
  if (before === Neighbour.Edge) holds |= Assertion.TextStart | Assertion.LineStart;
  if (before === Neighbour.LineFeed) holds |= Assertion.LineStart;
  if (after === Neighbour.Edge) holds |= Assertion.TextEnd | Assertion.LineEnd;
  if (after === Neighbour.LineFeed) holds |= Assertion.LineEnd;
  if (after !== Neighbour.Continuation) holds |= Assertion.CharacterEnd;
  return holds;
}

function tagsAt({ tags }: Threads, row: number): Tags | undefined {
  return row === NO_MATCH ? undefined : { start: tags[row + START], open: tags[row + OPEN], close: tags[row + CLOSE] };
}

function sameTags(tags: readonly number[], row: number, other: number): boolean {
  if (row === NO_MATCH || other === NO_MATCH) return row === other;
  return [START, OPEN, CLOSE].every((column) => tags[row + column] === tags[other + column]);
}

/** The tags after a node that opens or closes a group. A lower group outranks a higher, and a repeat keeps its last turn. */
function captured(threads: Threads, row: number, opens: boolean, group: number): number {
  const { tags, registerCount: here } = threads;
  const [start, open, kept] = [tags[row + START], tags[row + OPEN], tags[row + GROUP]];
  if (opens) return kept === 0 || group <= kept ? addTags(threads, start, here, UNSET, group) : row;
  if (group !== kept) return row;
  return open === here ? addTags(threads, start) : addTags(threads, start, open, here, group);
}

const ANY_CLASS = -1;
const NEIGHBOURS = Object.values(Neighbour);
const NO_SHORTCUTS = new Int32Array(0);
/** With fewer threads, tables of shortcuts would take more memory than they save time. */
const MANY_THREADS = 8;
const MAX_ROUND = 2 ** 30;
const [STEP_STEPS, THREAD_STEPS, NODE_STEPS] = [100, 3, 6];

/** Scratch for stepping one program. */
export class Nfa {
  /** Whether a thread started in the last step, and took its byte. */
  started = false;
  /** What the last step cost, in the meter's steps. */
  cost = 0;

  private readonly program: Program;
  private readonly memory: { usedBytes: number };
  /** Two numbers past the last node: one that counts as visited and reached in every round, and one that never does. */
  private readonly always: number;
  private readonly never: number;
  /** Each node goes to the first thread that comes to it in a round: on its way to a byte, or right after taking one. */
  private readonly visitedIn: Int32Array;
  private readonly reachedIn: Int32Array;
  private visitRound = 0;
  private reachRound = 0;
  /** The threads that took the byte. */
  private readonly taken: Int32Array;
  private length = 0;
  /** The choices that a walk has passed over, as a stack of nodes and tags. */
  private readonly later: number[] = [];
  private holds = 0;
  private byteClass = ANY_CLASS;
  /** Whether an assertion was met, so that another next byte could give another result. */
  private asserted = false;
  /**
   * Inside a long repeat such as `.{0,1000}`, a thread goes on to one node, and its way out has been taken by a better
   * thread. A *shortcut* remembers those two nodes, which saves the walk. There is a table for each class and `before`.
   */
  private tables = new Map<number, Int32Array>();
  private shortcuts: Int32Array = NO_SHORTCUTS;

  constructor(program: Program, memory: { usedBytes: number }) {
    this.program = program;
    this.memory = memory;
    this.always = program.op.length;
    this.never = this.always + 1;
    this.visitedIn = new Int32Array(this.never + 1);
    this.reachedIn = new Int32Array(this.never + 1);
    this.taken = new Int32Array(program.op.length * THREAD);
  }

  forgetShortcuts(): void {
    this.tables = new Map();
  }

  /** Moves the threads over a byte. Returns the best match that ends before it; what ranks below that is dropped. */
  step(threads: Threads, byte: number, mayStart: boolean): MatchEnd | undefined {
    const { program } = this;
    const after = byte === END_OF_TEXT ? Neighbour.Edge : neighbourOf(byte);
    const tagCount = threads.tags.length;
    this.beginRound(threads, after, byte === END_OF_TEXT ? ANY_CLASS : program.classOf[byte]);
    // The last of the failed threads may be the one that made the last match. Its way there is open to new threads.
    if (this.follow(threads, 0, threads.firstLive) !== NO_MATCH) this.visitedIn[this.always] = ++this.visitRound;
    const firstLive = this.length;
    const matched = tagsAt(threads, this.follow(threads, threads.firstLive, threads.length));
    // A spread would give each match a hidden class of its own, and slow the loop that reads them.
    const match = matched && {
      start: matched.start,
      open: matched.open,
      close: matched.close,
      list: threads.list.slice(0, threads.length),
      firstLive: threads.firstLive,
    };
    const firstNew = this.length;
    threads.searching &&= !match && byte !== END_OF_TEXT;
    // A match that the new thread finds now is empty, and is ignored.
    if (threads.searching && mayStart && after !== Neighbour.Continuation)
      this.walk(
        threads,
        program.start,
        program.hides === "nothing" ? NO_TAGS : addTags(threads, threads.registerCount),
      );
    this.started = this.length > firstNew;

    const length = byte === END_OF_TEXT ? 0 : this.length;
    if (threads.list.length < length) threads.list = new Int32Array(length * 2);
    if (length > 32) threads.list.set(this.taken.subarray(0, length));
    else for (let at = 0; at < length; at++) threads.list[at] = this.taken[at];
    threads.length = length;
    threads.firstLive = Math.min(firstLive, length);
    threads.before = neighbourBefore(program, byte);
    if (threads.tags.length > tagCount) threads.registerCount++;
    spend(this.cost);
    return match;
  }

  outlookOf(threads: Threads): Outlook {
    const { program } = this;
    const { tags, registerCount } = threads;
    const tagCount = tags.length;
    const outlook = {
      match: undefined as Tags | undefined,
      settled: true,
      firstStart: registerCount,
      firstSpan: registerCount,
      lastSpan: 0,
    };
    const addLive = (row: number): void => {
      const span = spanRegister(program, threads, row);
      outlook.settled = false;
      outlook.firstStart = Math.min(outlook.firstStart, tags[row + START]);
      outlook.firstSpan = Math.min(outlook.firstSpan, span);
      outlook.lastSpan = Math.max(outlook.lastSpan, span);
    };
    const matches: number[] = [];
    const tried: number[] = [];
    let steps = 0;
    for (const after of NEIGHBOURS) {
      const holds = assertionsBetween(threads.before, after) & program.assertions;
      if (tried.includes(holds)) continue;
      tried.push(holds);
      this.beginRound(threads, after, ANY_CLASS);
      matches.push(this.follow(threads, threads.firstLive, threads.length));
      for (let thread = 0; thread < this.length; thread += THREAD) addLive(this.taken[thread + 1]);
      steps += this.cost * 2;
      if (!this.asserted) break;
    }
    if (matches.every((row) => sameTags(tags, row, matches[0]))) outlook.match = tagsAt(threads, matches[0]);
    else for (const row of matches) if (row !== NO_MATCH) addLive(row);
    while (tags.length > tagCount) tags.pop();
    spend(steps);
    return outlook;
  }

  private beginRound(threads: Threads, after: number, byteClass: number): void {
    if (this.visitRound >= MAX_ROUND) {
      this.visitedIn.fill(0);
      this.reachedIn.fill(0);
      this.visitRound = 0;
    }
    this.reachRound = ++this.visitRound;
    this.visitedIn[this.always] = this.reachedIn[this.always] = this.visitRound;
    this.holds = assertionsBetween(threads.before, after);
    this.byteClass = byteClass;
    this.length = 0;
    this.asserted = false;
    this.cost = STEP_STEPS + (threads.length / THREAD) * THREAD_STEPS;
    this.shortcuts = threads.length > MANY_THREADS * THREAD ? this.tableFor(threads.before) : NO_SHORTCUTS;
  }

  private tableFor(before: number): Int32Array {
    const number = this.byteClass * NEIGHBOURS.length + before;
    let table = this.tables.get(number);
    if (!table) {
      table = new Int32Array(this.program.targetCount * 2).fill(this.never);
      this.tables.set(number, table);
      this.memory.usedBytes += table.byteLength;
      this.cost += table.length;
    }
    return table;
  }

  /** Takes a part of the list over the byte, up to the first thread that matches. Returns that match's tags. */
  private follow(threads: Threads, from: number, to: number): number {
    const { list } = threads;
    const { shortcuts, visitedIn, reachedIn, visitRound, reachRound, taken } = this;
    for (let thread = from; thread < to; thread += THREAD) {
      let length = this.length;
      for (; thread < to; thread += THREAD) {
        const shortcut = list[thread] << 1;
        if (shortcut >= shortcuts.length || visitedIn[shortcuts[shortcut + 1]] !== visitRound) break;
        const target = shortcuts[shortcut];
        if (reachedIn[target] === reachRound) continue;
        reachedIn[target] = reachRound;
        taken[length++] = target;
        taken[length++] = list[thread + 1];
      }
      this.length = length;
      const match = thread < to ? this.walk(threads, list[thread], list[thread + 1]) : NO_MATCH;
      if (match !== NO_MATCH) return match;
    }
    return NO_MATCH;
  }

  /** Follows one thread, best choice first, to each node that takes the byte. It stops at a match, and returns its tags. */
  private walk(threads: Threads, first: number, firstTags: number): number {
    const { op, next, arg } = this.program;
    const { visitedIn, visitRound, later, always, never } = this;
    let [node, tags, depth] = [first, firstTags, 0];
    // For the shortcut: the one node that the walk reached, and the one that it found taken. With more, there is none.
    let [target, blocked] = [always, always];
    for (;;) {
      const kind = visitedIn[node] === visitRound ? Op.Fail : op[node];
      visitedIn[node] = visitRound;
      this.cost += NODE_STEPS;
      let goesOn = true;
      if (kind === Op.Byte || kind === Op.Switch) {
        const reached = this.take(node, tags);
        if (reached !== always) target = target === always ? reached : never;
        goesOn = false;
      } else if (kind === Op.Split) {
        later[depth++] = arg[node];
        later[depth++] = tags;
      } else if (kind === Op.Assert) {
        this.asserted = true;
        if (this.byteClass === ANY_CLASS) target = never;
        goesOn = (arg[node] & ~this.holds) === 0;
      } else if (kind === Op.Match) return tags;
      else if (kind === Op.Fail) {
        blocked = blocked === always ? node : never;
        goesOn = false;
      } else {
        tags = captured(threads, tags, kind === Op.Open, arg[node]);
        target = never;
      }
      if (goesOn) node = next[node];
      else if (depth === 0) break;
      else {
        tags = later[--depth];
        node = later[--depth];
      }
    }
    if (target !== never && blocked !== never && first * 2 < this.shortcuts.length) {
      this.shortcuts[first * 2] = target;
      this.shortcuts[first * 2 + 1] = blocked;
    }
    return NO_MATCH;
  }

  /** Moves a thread over the byte, and returns the node that it reaches. With no byte yet, it stays where it is. */
  private take(from: number, tags: number): number {
    const target = this.byteClass === ANY_CLASS ? from : this.targetOf(from);
    if (this.reachedIn[target] !== this.reachRound) {
      this.reachedIn[target] = this.reachRound;
      this.taken[this.length++] = target;
      this.taken[this.length++] = tags;
    }
    return target;
  }

  private targetOf(from: number): number {
    const { op, next, arg, accepts, classCount } = this.program;
    for (let node = from; ; node = arg[node]) {
      const edge = op[node] === Op.Switch ? next[node] : node;
      if (accepts[arg[edge] * classCount + this.byteClass]) return next[edge];
      if (edge === node) return this.always;
      this.cost += NODE_STEPS;
    }
  }
}
