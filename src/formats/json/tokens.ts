import { willAllocate } from "../../meter.js";

/** The kinds up to `Number` are scalars that rules read. */
export const Kind = { Key: 0, String: 1, Number: 2, Literal: 3, Array: 4, Object: 5 } as const;

/** Offsets are 32-bit integers. */
export const MAX_DOCUMENT_BYTES = 2 ** 31 - 2 ** 16;
const FIRST_CAPACITY = 256;
const TOKEN_BYTES = 10;

/** A string that has a backslash. */
export const ESCAPED = 1;
/** A scalar in which a scan of its own might find something. */
export const SUSPECT = 2;

/** A document's keys and values in the order that they start. A key is followed by its value. */
export class Tokens {
  count = 0;
  /** Or -1, so that a list of numbers is not searched for keys. */
  lastKey = -1;
  /** Or -1. */
  lastEscaped = -1;
  kinds = new Uint8Array(FIRST_CAPACITY);
  flags = new Uint8Array(FIRST_CAPACITY);
  /** Offsets from the document's start. They take in quotes and brackets. */
  starts = new Int32Array(FIRST_CAPACITY);
  ends = new Int32Array(FIRST_CAPACITY);

  clear(): void {
    this.count = 0;
    this.lastKey = this.lastEscaped = -1;
  }

  add(kind: number, start: number): number {
    const token = this.count++;
    if (token === this.kinds.length) this.reserve(token * 2);
    this.kinds[token] = kind;
    this.flags[token] = 0;
    this.starts[token] = start;
    return token;
  }

  isString(token: number): boolean {
    return this.kinds[token] <= Kind.String;
  }

  isScalar(token: number): boolean {
    return this.kinds[token] <= Kind.Number;
  }

  isContainer(token: number): boolean {
    return this.kinds[token] >= Kind.Array;
  }

  /** Without a string's quotes. */
  contentStart(token: number): number {
    return this.starts[token] + (this.isString(token) ? 1 : 0);
  }

  contentEnd(token: number): number {
    return this.ends[token] - (this.isString(token) ? 1 : 0);
  }

  /** The last token that starts at or before `offset`, or -1. */
  at(offset: number): number {
    let low = 0;
    for (let high = this.count; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.starts[middle] <= offset) low = middle + 1;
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
    return this.isContainer(token) ? this.at(this.ends[token] - 1) + 1 : token + 1;
  }

  reserve(capacity: number): void {
    const { kinds, flags, starts, ends } = this;
    if (capacity <= kinds.length) return;
    willAllocate(capacity * TOKEN_BYTES);
    [this.kinds, this.flags] = [new Uint8Array(capacity), new Uint8Array(capacity)];
    [this.starts, this.ends] = [new Int32Array(capacity), new Int32Array(capacity)];
    this.kinds.set(kinds);
    this.flags.set(flags);
    this.starts.set(starts);
    this.ends.set(ends);
  }
}

/** About 2.5 MiB. One huge document must not leave its table behind for good. */
const MAX_KEPT_CAPACITY = 256 * 1024;
const spares: Tokens[] = [];

/** Lends a table, since allocating one costs more than reading a small document. */
export function withTokens<Result>(use: (tokens: Tokens) => Result): Result {
  const tokens = spares.pop() ?? new Tokens();
  const result = use(tokens);
  if (tokens.kinds.length <= MAX_KEPT_CAPACITY) spares.push(tokens);
  return result;
}
