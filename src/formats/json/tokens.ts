import { willAllocate } from "../../meter.js";
import { ARRAY, ESCAPED, KEY, LITERAL, NUMBER, OBJECT, STRING } from "../../search/simd/json-layout.js";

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

// V8 folds a module's own constants into loops, and loads imported ones at each use.
const [ESCAPED_FLAG, LAST_STRING, LAST_SCALAR, FIRST_CONTAINER] = [ESCAPED, STRING, NUMBER, ARRAY];
const KIND_BITS = 7;
const SUSPECT_FLAG = 16;
const KEPT_FLAG = 32;
const LENGTH_SHIFT = 6;
const FLAG_BITS = (1 << LENGTH_SHIFT) - 1;
/** In place of a length that does not fit. */
const LONG = 1023;
const FIRST_CAPACITY = 256;
const TOKEN_BYTES = 6;
const MAP_ENTRY_BYTES = 64;

/** A document's keys and values in the order that they start. A key is followed by its value. */
export class Tokens {
  count = 0;
  /** They count from the document's start. A token includes its quotes or brackets. */
  private starts = new Int32Array(FIRST_CAPACITY);
  /** Each token's kind, flags and length. A list of small numbers has a token for every two bytes, so they are packed. */
  private marks = new Uint16Array(FIRST_CAPACITY);
  private readonly longEnds = new Map<number, number>();
  /** What `scalarAt` came to last. */
  private recent = 0;
  private lastSuspect = -1;

  get capacity(): number {
    return this.starts.length;
  }

  clear(): void {
    this.count = this.recent = 0;
    this.lastSuspect = -1;
    if (this.longEnds.size > 0) this.longEnds.clear();
  }

  /** Adds tokens as the lexer's loop lists them. `expected` is how many the document may come to. */
  append(source: Int32Array, from: number, count: number, expected: number): void {
    const first = this.count;
    if (first + count > this.capacity) this.grow(Math.ceil(Math.max((first + count) * 1.25, expected * 1.125)));
    const { starts, marks } = this;
    for (let token = first, at = from; token < first + count; token++, at += 3) {
      const start = source[at + 1];
      const length = source[at + 2] - start;
      starts[token] = start;
      marks[token] = source[at] | (length << LENGTH_SHIFT);
      if (length >= LONG) this.extend(token, 0, start + length);
    }
    this.count += count;
  }

  private grow(capacity: number): void {
    willAllocate(capacity * TOKEN_BYTES);
    const [starts, marks] = [new Int32Array(capacity), new Uint16Array(capacity)];
    starts.set(this.starts.subarray(0, this.count));
    marks.set(this.marks.subarray(0, this.count));
    [this.starts, this.marks] = [starts, marks];
  }

  /** For a token that went on from one block of the lexer into another. */
  extend(token: number, flags: number, end: number): void {
    this.marks[token] |= flags;
    if (end < 0) return;
    const length = Math.min(end - this.starts[token], LONG);
    this.marks[token] = (this.marks[token] & FLAG_BITS) | (length << LENGTH_SHIFT);
    if (length < LONG) return;
    willAllocate(MAP_ENTRY_BYTES);
    this.longEnds.set(token, end);
  }

  kind(token: number): number {
    return this.marks[token] & KIND_BITS;
  }

  start(token: number): number {
    return this.starts[token];
  }

  end(token: number): number {
    const length = this.marks[token] >> LENGTH_SHIFT;
    return length < LONG ? this.starts[token] + length : (this.longEnds.get(token) as number);
  }

  /** Whether it is a string that has a backslash. */
  isEscaped(token: number): boolean {
    return (this.marks[token] & ESCAPED_FLAG) !== 0;
  }

  /** Whether it is a scalar that needs a closer look. */
  isSuspect(token: number): boolean {
    return (this.marks[token] & SUSPECT_FLAG) !== 0;
  }

  suspect(token: number): void {
    this.marks[token] |= SUSPECT_FLAG;
    this.lastSuspect = Math.max(this.lastSuspect, token);
  }

  /** The first suspect from this token on and before `limit`, or else `limit`. */
  nextSuspect(from: number, limit = this.count): number {
    const { marks } = this;
    let token = from > this.lastSuspect ? Math.max(from, limit) : from;
    while (token < limit && (marks[token] & SUSPECT_FLAG) === 0) token++;
    return token;
  }

  /** Whether a field path exempts it, or something inside it. */
  isKept(token: number): boolean {
    return (this.marks[token] & KEPT_FLAG) !== 0;
  }

  keep(token: number): void {
    this.marks[token] |= KEPT_FLAG;
  }

  isString(token: number): boolean {
    return this.kind(token) <= LAST_STRING;
  }

  isScalar(token: number): boolean {
    return this.kind(token) <= LAST_SCALAR;
  }

  isContainer(token: number): boolean {
    return this.kind(token) >= FIRST_CONTAINER;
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
    const token = this.at(offset, this.starts[this.recent] <= offset ? this.recent : 0);
    this.recent = Math.max(token, 0);
    const inside = token >= 0 && offset >= this.contentStart(token) && offset < this.contentEnd(token);
    return inside && this.isScalar(token) ? token : -1;
  }

  /** The first token that is not this one or inside it. */
  after(token: number): number {
    return this.isContainer(token) ? this.at(this.end(token) - 1, token + 1) + 1 : token + 1;
  }
}

/** About 1.5 MiB. One huge document must not leave its table behind for good. */
const MAX_KEPT_CAPACITY = 256 * 1024;
const spares: Tokens[] = [];

/** Lends a table, since allocating one costs more than reading a small document. */
export function withTokens<Result>(use: (tokens: Tokens) => Result): Result {
  const tokens = spares.pop() ?? new Tokens();
  const result = use(tokens);
  if (tokens.capacity <= MAX_KEPT_CAPACITY) spares.push(tokens);
  return result;
}
