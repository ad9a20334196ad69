// All of a search's matches in progress are *threads* in one list, best first.
//
// A thread's *tags* say where its match and its capture began. They name *registers*, which the matcher fills with
// offsets, so a list is the same wherever in the text it occurs. A higher register holds a later offset.
import { PARKED_BYTES, type Program } from "./program.js";

/** Plain data. The register numbered `registerCount` stands for the current offset. */
export interface Threads {
  /** Two numbers for each thread: its node, and its row of `tags`. */
  list: Int32Array;
  /** How many of those numbers are in use. */
  length: number;
  /** The threads before this are known to fail. They are here so that a thread which joins one is dropped at once. */
  firstLive: number;
  /** Rows of the registers START, OPEN and CLOSE, and the number of the GROUP that opened. The first row has none set. */
  tags: number[];
  registerCount: number;
  /** Whether a new thread starts at each offset. That stops at the first match. */
  searching: boolean;
  /** The kind of `Neighbour` that the last byte was. */
  before: number;
  parked: Parked | undefined;
  /** Equal for equal lists. A list that has a key never changes. */
  key: string | undefined;
  /** Where some DFA last stored it, which saves that one looking up the key. */
  row: number;
}

export const THREAD = 2;
export const [START, OPEN, CLOSE, GROUP, TAGS] = [0, 1, 2, 3, 4];
export const NO_TAGS = 0;
/** In place of a register. */
export const UNSET = -1;

export function newThreads(nodes: readonly number[], searching: boolean, before: number): Threads {
  const length = nodes.length * THREAD;
  const list = new Int32Array(length);
  for (let thread = 0; thread < nodes.length; thread++) list[thread * THREAD] = nodes[thread];
  const tags = [UNSET, UNSET, UNSET, 0];
  return {
    list,
    length,
    firstLive: 0,
    tags,
    registerCount: 0,
    searching,
    before,
    parked: undefined,
    key: undefined,
    row: 0,
  };
}

export function copyOf(threads: Threads): Threads {
  const { length, firstLive, registerCount, searching, before, parked } = threads;
  const [list, tags] = [threads.list.slice(0, length), threads.tags.slice()];
  return { list, length, firstLive, tags, registerCount, searching, before, parked, key: undefined, row: 0 };
}

export function addTags({ tags }: Threads, start: number, open = UNSET, close = UNSET, group = 0): number {
  return tags.push(start, open, close, group) - TAGS;
}

/** The register of the earliest byte that a thread with these tags may hide. */
export function spanRegister({ hides }: Program, { tags, registerCount }: Threads, row: number): number {
  if (hides !== "group") return tags[row + START];
  return tags[row + OPEN] === UNSET ? registerCount : tags[row + OPEN];
}

/** Drops the tags and registers that no thread uses. Returns the old number of each register that is left. */
export function renumber(threads: Threads): number[] {
  const { list, length, tags: old } = threads;
  const tags = old.slice(0, TAGS);
  const newRows = new Array<number>(old.length / TAGS).fill(UNSET);
  const newRegisters = new Array<number>(threads.registerCount).fill(UNSET);
  newRows[0] = NO_TAGS;
  for (let thread = 0; thread < length; thread += THREAD) {
    const row = list[thread + 1];
    if (newRows[row / TAGS] === UNSET) {
      newRows[row / TAGS] = tags.push(old[row + START], old[row + OPEN], old[row + CLOSE], old[row + GROUP]) - TAGS;
      for (let at = row; at < row + GROUP; at++) if (old[at] !== UNSET) newRegisters[old[at]] = 0;
    }
    list[thread + 1] = newRows[row / TAGS];
  }
  const sources: number[] = [];
  for (let register = 0; register < newRegisters.length; register++)
    if (newRegisters[register] !== UNSET) newRegisters[register] = sources.push(register) - 1;
  for (let at = TAGS; at < tags.length; at++)
    if (at % TAGS !== GROUP && tags[at] !== UNSET) tags[at] = newRegisters[tags[at]];
  threads.tags = tags;
  threads.registerCount = sources.length;
  return sources;
}

/**
 * A *gap* such as `.{0,1000}` may hold a thousand threads, which move in step and die together. Of those that are
 * neighbours in the list, only the first can leave the gap early. So the second *carries* the rest: they are taken
 * out of the list for some bytes, and put back behind it, moved on as far as it has moved.
 */
interface Parked {
  /** The list as it was. */
  readonly list: Int32Array;
  /** The carriers have rows of tags of their own, from this one on. */
  readonly firstRow: number;
  /** For each carrier: where it stood in the list, and where the threads that it carries end. */
  readonly ranges: readonly number[];
  bytesLeft: number;
}

export function park(program: Program, threads: Threads): void {
  const { gapOf } = program;
  const { length, tags } = threads;
  const list = threads.list.slice(0, length);
  const firstRow = tags.length;
  const ranges: number[] = [];
  const spanAt = (thread: number): number => spanRegister(program, threads, list[thread + 1]);
  let kept = threads.firstLive;
  for (let first = kept, end = first; first < length; first = end) {
    // The earliest and the latest span stay in the list too, so that it still tells what to hold back.
    let [earliest, latest] = [first, first];
    const gap = gapOf[list[first]];
    for (end += THREAD; gap !== 0 && end < length && gapOf[list[end]] === gap; end += THREAD) {
      if (spanAt(end) < spanAt(earliest)) earliest = end;
      if (spanAt(end) > spanAt(latest)) latest = end;
    }
    for (let thread = first, next = first; thread < end; thread = next) {
      next += THREAD;
      while (thread > first && next < end && next !== earliest && next !== latest) next += THREAD;
      const row = list[thread + 1];
      const carries = next > thread + THREAD;
      if (carries) ranges.push(thread, next);
      threads.list[kept++] = list[thread];
      threads.list[kept++] = carries ? tags.push(...tags.slice(row, row + TAGS)) - TAGS : row;
    }
  }
  threads.length = kept;
  threads.parked = { list, firstRow, ranges, bytesLeft: PARKED_BYTES };
}

export function unpark(threads: Threads): void {
  const { list, length, parked } = threads;
  threads.parked = undefined;
  if (!parked || parked.ranges.length === 0) return;
  const { firstRow, ranges, list: old } = parked;
  const whole = new Int32Array(length + old.length);
  let count = 0;
  for (let thread = 0; thread < length; thread += THREAD) {
    const range = ((list[thread + 1] - firstRow) / TAGS) * 2;
    if (range < 0 || range >= ranges.length) {
      whole[count++] = list[thread];
      whole[count++] = list[thread + 1];
      continue;
    }
    const moved = list[thread] - old[ranges[range]];
    for (let carried = ranges[range], end = ranges[range + 1]; carried < end; carried += THREAD) {
      whole[count++] = old[carried] + moved;
      whole[count++] = old[carried + 1];
    }
  }
  threads.list = whole;
  threads.length = count;
}
