import { willAllocate } from "../../meter.js";
import * as layout from "../../search/simd/json-layout.js";

// V8 folds a module's own constants into loops, and loads imported ones at each use.
const { ARRAY, ESCAPED, KEY, KIND_BITS, LENGTH_SHIFT, LITERAL, NUMBER, OBJECT, STRING, TOKEN_BYTES } = layout;

/** The kinds up to `Number` are scalars that rules read. */
export const Kind = {
  Key: KEY,
  String: STRING,
  Number: NUMBER,
  Literal: LITERAL,
  Array: ARRAY,
  Object: OBJECT,
} as const;

/** Offsets are 32-bit integers. */
export const MAX_DOCUMENT_BYTES = 2 ** 31 - 2 ** 16;

const KEPT = 16;
/** In place of a length that does not fit in a mark. */
const LONG = 2 ** (31 - LENGTH_SHIFT) - 1;
const FIRST_CAPACITY = 256;
/** Below this, a loop is faster than a native copy and the view that it needs. */
const FEW_NUMBERS = 48;

function copyNumbers(source: Int32Array, from: number, count: number, target: Int32Array, at: number): void {
  if (count < FEW_NUMBERS) for (let index = 0; index < count; index++) target[at + index] = source[from + index];
  else target.set(source.subarray(from, from + count), at);
}

/** A document's keys and values in the order that they start. A key is followed by its value. */
export class Tokens {
  count = 0;
  /** Each token's start and mark, as json-layout.ts has them. A token includes its quotes or brackets. */
  private numbers = new Int32Array(FIRST_CAPACITY * 2);
  /** A bit for each token. */
  private suspects = new Int32Array(FIRST_CAPACITY / 32);
  private readonly longEnds = new Map<number, number>();
  /** What `scalarAt` came to last. */
  private recent = 0;
  private lastSuspect = -1;

  get capacity(): number {
    return this.numbers.length / 2;
  }

  clear(): void {
    for (let word = 0; word <= this.lastSuspect >> 5; word++) this.suspects[word] = 0;
    this.count = this.recent = 0;
    this.lastSuspect = -1;
    if (this.longEnds.size > 0) this.longEnds.clear();
  }

  /**
   * Adds tokens as the lexer's loop lists them, after one that stands for the rest of the last so far.
   * `expected` is how many the document may come to.
   */
  append(source: Int32Array, from: number, count: number, expected: number): void {
    const first = this.count;
    if (first > 0) {
      const mark = source[from + 1];
      this.numbers[2 * first - 1] |= mark & ESCAPED;
      if (mark >> LENGTH_SHIFT > 0) this.close(first - 1, source[from] + (mark >> LENGTH_SHIFT));
    }
    if (first + count > this.capacity) this.grow(Math.ceil(Math.max((first + count) * 1.25, expected * 1.125)));
    copyNumbers(source, from + 2, 2 * count, this.numbers, 2 * first);
    this.count += count;
  }

  /** Gives a range of the tokens to a loop. */
  copyTo(target: Int32Array, at: number, first: number, count: number): void {
    copyNumbers(this.numbers, 2 * first, 2 * count, target, at);
  }

  /** Becomes a range of another's tokens, which holds whole values. */
  takeFrom(other: Tokens, first: number, after: number): void {
    this.clear();
    if (after - first > this.capacity) this.grow(after - first);
    this.count = after - first;
    other.copyTo(this.numbers, 0, first, this.count);
    for (let token = other.nextSuspect(first, after); token < after; token = other.nextSuspect(token + 1, after))
      this.suspect(token - first);
  }

  private grow(capacity: number): void {
    willAllocate(capacity * TOKEN_BYTES);
    const [numbers, suspects] = [new Int32Array(capacity * 2), new Int32Array(Math.ceil(capacity / 32))];
    this.copyTo(numbers, 0, 0, this.count);
    suspects.set(this.suspects);
    [this.numbers, this.suspects] = [numbers, suspects];
  }

  /** For a token that went on from one run of the lexer's loop into another. */
  close(token: number, end: number): void {
    const length = Math.min(end - this.start(token), LONG);
    this.numbers[2 * token + 1] |= length << LENGTH_SHIFT;
    if (length === LONG) this.longEnds.set(token, end);
  }

  private mark(token: number): number {
    return this.numbers[2 * token + 1];
  }

  kind(token: number): number {
    return this.mark(token) & KIND_BITS;
  }

  start(token: number): number {
    return this.numbers[2 * token];
  }

  end(token: number): number {
    const length = this.mark(token) >> LENGTH_SHIFT;
    return length < LONG ? this.start(token) + length : (this.longEnds.get(token) as number);
  }

  /** Whether it is a string that has a backslash. */
  isEscaped(token: number): boolean {
    return (this.mark(token) & ESCAPED) !== 0;
  }

  /** Whether it is a scalar that needs a closer look. */
  isSuspect(token: number): boolean {
    return (this.suspects[token >> 5] & (1 << token)) !== 0;
  }

  suspect(token: number): void {
    this.suspects[token >> 5] |= 1 << token;
    this.lastSuspect = Math.max(this.lastSuspect, token);
  }

  /** The first suspect from this token on and before `limit`, or else `limit`. */
  nextSuspect(from: number, limit = this.count): number {
    if (from >= limit) return from;
    const last = Math.min(this.lastSuspect, limit);
    for (let token = from; token <= last; token = (token | 31) + 1) {
      const later = this.suspects[token >> 5] >>> token;
      if (later !== 0) return Math.min(token + 31 - Math.clz32(later & -later), limit);
    }
    return limit;
  }

  /** Whether a field path exempts it, or something inside it. */
  isKept(token: number): boolean {
    return (this.mark(token) & KEPT) !== 0;
  }

  keep(token: number): void {
    this.numbers[2 * token + 1] |= KEPT;
  }

  isString(token: number): boolean {
    return this.kind(token) <= STRING;
  }

  isScalar(token: number): boolean {
    return this.kind(token) <= NUMBER;
  }

  isContainer(token: number): boolean {
    return this.kind(token) >= ARRAY;
  }

  /** Without a string's quotes. */
  contentStart(token: number): number {
    return this.start(token) + (this.isString(token) ? 1 : 0);
  }

  contentEnd(token: number): number {
    return this.end(token) - (this.isString(token) ? 1 : 0);
  }

  /** The last token that starts at or before `offset`, or -1. It is known to be no earlier than `from - 1`. */
  at(offset: number, from = 0): number {
    let low = from;
    // What is sought is most often near.
    let high = from;
    for (let step = 1; high < this.count && this.start(high) <= offset; step *= 4) high += step;
    for (high = Math.min(high, this.count); low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.start(middle) <= offset) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  /** The scalar whose content holds the byte, or -1. */
  scalarAt(offset: number): number {
    const token = this.at(offset, this.start(this.recent) <= offset ? this.recent : 0);
    this.recent = Math.max(token, 0);
    const inside = token >= 0 && offset >= this.contentStart(token) && offset < this.contentEnd(token);
    return inside && this.isScalar(token) ? token : -1;
  }

  /** The first token that is not this one or inside it. */
  after(token: number): number {
    return this.isContainer(token) ? this.at(this.end(token) - 1, token + 1) + 1 : token + 1;
  }
}

/** About 2 MiB. One huge document must not leave its table behind for good. */
const MAX_KEPT_CAPACITY = 256 * 1024;
const spares: Tokens[] = [];

/** Lends a table, since allocating one costs more than reading a small document. */
export function withTokens<Result>(use: (tokens: Tokens) => Result): Result {
  const tokens = spares.pop() ?? new Tokens();
  const result = use(tokens);
  if (tokens.capacity <= MAX_KEPT_CAPACITY) spares.push(tokens);
  return result;
}
