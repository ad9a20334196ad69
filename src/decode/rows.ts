import { willAllocate } from "../meter.js";
import { borrowBuffer, returnBuffer, SPARE_BUFFER_BYTES } from "./spares.js";

/**
 * A list of rows of three numbers, of which the last is the largest. Matches, seams and pieces are all kept so: there
 * can be millions, and as objects they would take ten times the memory. Plain data.
 */
export interface Rows {
  /** 32 bits serve until a stream passes 2 GiB. */
  numbers: Int32Array | Float64Array;
  /** How many of the numbers are in use. A row is known by the index of its first. */
  length: number;
}

export const ROW = 3;

const NO_NUMBERS = new Int32Array(0);
/** V8 keeps a typed array of up to 64 bytes on its own heap, where making one is cheap. */
const FIRST_CAPACITY = 5 * ROW;
const MAX_NARROW_NUMBER = 0x7fff0000;
/** Below this, a loop is faster than a native copy and the view that it needs. */
const FEW_NUMBERS = 8 * ROW;
/** Walking this far costs no more than a binary search, each of whose steps waits for the last. */
const NEAR_NUMBERS = 64 * ROW;
/** Room that a list may keep while it is not in use. */
const SPARE_NUMBERS = 256;
const ENLARGED_NUMBERS = Math.floor(SPARE_BUFFER_BYTES / Int32Array.BYTES_PER_ELEMENT / ROW) * ROW;

export function newRows(): Rows {
  return { numbers: NO_NUMBERS, length: 0 };
}

function resize(rows: Rows, capacity: number, wide: boolean): void {
  const Numbers = wide ? Float64Array : Int32Array;
  willAllocate(capacity * Numbers.BYTES_PER_ELEMENT);
  const numbers = new Numbers(capacity);
  if (rows.length > 0)
    numbers.set(capacity < rows.numbers.length ? rows.numbers.subarray(0, rows.length) : rows.numbers);
  rows.numbers = numbers;
}

function makeRoom(rows: Rows, largest: number): void {
  const wide = rows.numbers instanceof Float64Array;
  if (rows.length < rows.numbers.length && wide) return;
  resize(rows, Math.max(rows.length * 2, FIRST_CAPACITY), wide || largest > MAX_NARROW_NUMBER);
}

/** Makes room for so many numbers at once, where doubling would leave as much again behind. */
export function reserveRows(rows: Rows, length: number): void {
  if (length > rows.numbers.length) resize(rows, length, rows.numbers instanceof Float64Array);
}

export function addRow(rows: Rows, first: number, second: number, third: number): void {
  const row = rows.length;
  if (row === rows.numbers.length || third > MAX_NARROW_NUMBER) makeRoom(rows, third);
  const { numbers } = rows;
  numbers[row] = first;
  numbers[row + 1] = second;
  numbers[row + 2] = third;
  rows.length = row + ROW;
}

/** Adds the rows in a range of `source`, with `firstShift` added to each one's first number and `shift` to the others. */
export function addRows(
  rows: Rows,
  source: Int32Array,
  from: number,
  to: number,
  firstShift: number,
  shift: number,
): void {
  if (to - from < FEW_NUMBERS || firstShift !== 0 || shift !== 0) {
    for (let row = from; row < to; row += ROW)
      addRow(rows, source[row] + firstShift, source[row + 1] + shift, source[row + 2] + shift);
    return;
  }
  const length = rows.length + to - from;
  if (length > rows.numbers.length) resize(rows, length * 2, rows.numbers instanceof Float64Array);
  rows.numbers.set(source.subarray(from, to), rows.length);
  rows.length = length;
}

export function copyRow({ numbers }: Rows, row: number, target: Rows): void {
  addRow(target, numbers[row], numbers[row + 1], numbers[row + 2]);
}

/** In rows that are sorted by `column`, the first whose number there is over the value. With none, `length`. */
export function firstOver({ numbers, length }: Rows, column: number, value: number): number {
  let low = 0;
  // With no branch on the numbers, which would be mispredicted half the time.
  for (let count = (length / ROW) | 0; count > 0; count >>= 1)
    low += (((count + 1) >> 1) * ROW) & -Number(numbers[low + (count >> 1) * ROW + column] <= value);
  return low;
}

/** As `firstOver`, for a caller whose values mostly rise a little at a time. `guess` is any row, such as its last answer. */
export function firstOverNear(rows: Rows, column: number, value: number, guess: number): number {
  const { numbers, length } = rows;
  if (guess > length || (guess > 0 && numbers[guess - ROW + column] > value)) return firstOver(rows, column, value);
  const far = guess + NEAR_NUMBERS;
  if (far < length && numbers[far + column] <= value) return firstOver(rows, column, value);
  let row = guess;
  while (row < length && numbers[row + column] <= value) row += ROW;
  return row;
}

/** May drop the rows before this one. It waits until they outnumber those that would have to move. */
export function forgetRows(rows: Rows, row: number): void {
  if (row <= rows.length - row) return;
  for (let at = row; at < rows.length; at++) rows.numbers[at - row] = rows.numbers[at];
  rows.length -= row;
}

/** Makes room for a large chunk's rows, until `shrinkRows`. */
export function enlargeRows(rows: Rows): void {
  if (rows.numbers.length >= ENLARGED_NUMBERS || rows.numbers instanceof Float64Array) return;
  const numbers = new Int32Array(borrowBuffer(), 0, ENLARGED_NUMBERS);
  numbers.set(rows.numbers);
  rows.numbers = numbers;
}

/** Gives back the room that a large chunk took. */
export function shrinkRows(rows: Rows): void {
  const { numbers, length } = rows;
  if (numbers.length <= length * 4 + SPARE_NUMBERS) return;
  resize(rows, length * 2, numbers instanceof Float64Array);
  returnBuffer(numbers.buffer);
}

/** One large input must not leave its lists behind for good. */
const MAX_LENT_BYTES = 1024 * 1024;
const spares: Rows[] = [];

/** An empty list for a moment's use, since allocating one costs more than scanning a short text. */
export function borrowRows(): Rows {
  return spares.pop() ?? newRows();
}

export function returnRows(rows: Rows): void {
  rows.length = 0;
  if (rows.numbers instanceof Int32Array && rows.numbers.length * 4 <= MAX_LENT_BYTES) spares.push(rows);
}
