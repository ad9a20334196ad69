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
const FIRST_CAPACITY = 256;
/** Below this many numbers, a loop copies faster than `set` and the view that it needs. */
const SHORT_COPY = 48;

/** A document's keys and values in the order that they start. A key is followed by its value. */
export class Tokens {
  count = 0;
  /** Three a token: its kind and flags, its start and its end. They count from the document's start, quotes and brackets included. */
  private numbers = new Int32Array(FIRST_CAPACITY * 3);

  get capacity(): number {
    return this.numbers.length / 3;
  }

  /** Adds tokens as the lexer's loop lists them. `expected` is how many the document may come to. */
  append(source: Int32Array, from: number, count: number, expected: number): void {
    const [at, length] = [this.count * 3, count * 3];
    if (at + length > this.numbers.length) {
      const capacity = Math.ceil(Math.max((this.count + count) * 1.5, expected * 1.125));
      willAllocate(capacity * 12);
      const numbers = new Int32Array(capacity * 3);
      numbers.set(this.numbers);
      this.numbers = numbers;
    }
    const { numbers } = this;
    if (length > SHORT_COPY) numbers.set(source.subarray(from, from + length), at);
    else for (let index = 0; index < length; index++) numbers[at + index] = source[from + index];
    this.count += count;
  }

  /** For a token that went on from one block of the lexer into another. */
  extend(token: number, flags: number, end: number): void {
    this.numbers[token * 3] |= flags;
    if (end >= 0) this.numbers[token * 3 + 2] = end;
  }

  kind(token: number): number {
    return this.numbers[token * 3] & KIND_BITS;
  }

  start(token: number): number {
    return this.numbers[token * 3 + 1];
  }

  end(token: number): number {
    return this.numbers[token * 3 + 2];
  }

  /** Whether it is a string that has a backslash. */
  isEscaped(token: number): boolean {
    return (this.numbers[token * 3] & ESCAPED_FLAG) !== 0;
  }

  /** Whether it is a scalar in which a scan of its own might find something. */
  isSuspect(token: number): boolean {
    return (this.numbers[token * 3] & SUSPECT_FLAG) !== 0;
  }

  suspect(token: number): void {
    this.numbers[token * 3] |= SUSPECT_FLAG;
  }

  /** Whether a field path exempts it, or something inside it. */
  isKept(token: number): boolean {
    return (this.numbers[token * 3] & KEPT_FLAG) !== 0;
  }

  keep(token: number): void {
    this.numbers[token * 3] |= KEPT_FLAG;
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
    const token = this.at(offset);
    const inside = token >= 0 && offset >= this.contentStart(token) && offset < this.contentEnd(token);
    return inside && this.isScalar(token) ? token : -1;
  }

  /** The first token that is not this one or inside it. */
  after(token: number): number {
    return this.isContainer(token) ? this.at(this.end(token) - 1, token + 1) + 1 : token + 1;
  }
}

/** About 3 MiB. One huge document must not leave its table behind for good. */
const MAX_KEPT_CAPACITY = 256 * 1024;
const spares: Tokens[] = [];

/** Lends a table, since allocating one costs more than reading a small document. */
export function withTokens<Result>(use: (tokens: Tokens) => Result): Result {
  const tokens = spares.pop() ?? new Tokens();
  const result = use(tokens);
  if (tokens.capacity <= MAX_KEPT_CAPACITY) spares.push(tokens);
  return result;
}
