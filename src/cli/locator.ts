import { isContinuation, LINE_FEED } from "../bytes.js";

/** More than any stream holds back. Only a match that is itself longer starts before what is kept. */
const KEPT_BYTES = 16 * 1024 * 1024;
const BYTE_ORDER_MARK = Buffer.from("\ufeff");

/** Both count from 1. A column counts code points. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Turns a stream's byte offsets into positions. A finding comes after its text has passed, so the latest text is kept. */
export class Locator {
  #text: Buffer;
  #length: number;
  /** The stream offset of `#text[0]`, and its column. */
  #base = 0;
  #baseColumn = 1;
  /** The last place that was asked for, as an index into `#text`. The next is most often a little further on. */
  #at = 0;
  #line = 1;
  #column = 1;

  /** A text that is already whole in memory needs no `add`. */
  constructor(whole: Buffer = Buffer.alloc(0)) {
    this.#text = whole;
    this.#length = whole.length;
  }

  add(chunk: Uint8Array): void {
    if (this.#length + chunk.length > 2 * KEPT_BYTES) this.#forget(Math.max(this.#length - KEPT_BYTES, 0));
    if (this.#length + chunk.length > this.#text.length) {
      const grown = Buffer.allocUnsafe(
        Math.max(this.#length + chunk.length, Math.min(4 * this.#length, 2 * KEPT_BYTES)),
      );
      this.#text.copy(grown, 0, 0, this.#length);
      this.#text = grown;
    }
    this.#text.set(chunk, this.#length);
    this.#length += chunk.length;
  }

  positionOf(offset: number): Position {
    this.#moveTo(Math.max(offset - this.#base, 0));
    return { line: this.#line, column: this.#column };
  }

  #forget(bytes: number): void {
    this.#moveTo(bytes);
    this.#text.copyWithin(0, bytes, this.#length);
    this.#length -= bytes;
    this.#base += bytes;
    this.#baseColumn = this.#column;
    this.#at = 0;
  }

  #moveTo(to: number): void {
    const direction = to < this.#at ? -1 : 1;
    const [low, high] = [Math.min(this.#at, to), Math.max(this.#at, to)];
    const between = this.#text.subarray(low, high);
    let lines = 0;
    for (let at = between.indexOf(LINE_FEED); at >= 0; at = between.indexOf(LINE_FEED, at + 1)) lines++;
    if (lines === 0) this.#column += direction * this.#characters(low, high);
    else {
      const lineStart = this.#text.subarray(0, to).lastIndexOf(LINE_FEED) + 1;
      this.#column = (lineStart === 0 ? this.#baseColumn : 1) + this.#characters(lineStart, to);
    }
    this.#line += direction * lines;
    this.#at = to;
  }

  #characters(from: number, to: number): number {
    const text = this.#text;
    const passesMark =
      this.#base + from === 0 && to > 0 && BYTE_ORDER_MARK.equals(text.subarray(0, BYTE_ORDER_MARK.length));
    let count = passesMark ? -1 : 0;
    for (let at = from; at < to; at++) if (!isContinuation(text[at])) count++;
    return count;
  }
}
