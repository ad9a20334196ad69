import type { Sink } from "./writer.js";

const PART_BYTES = 256 * 1024;

/** Keeps the edits, where a `Writer` keeps the output, so that a large input is not in memory twice. */
export class EditList implements Sink {
  readonly redacted: Sink["redacted"];
  readonly found: Sink["found"];
  /** Each edit's start and end. */
  readonly #ranges: number[] = [];
  readonly #replacements: Uint8Array[] = [];

  /** `counter` is told all but the edits. */
  constructor(counter: Sink) {
    this.redacted = (span) => counter.redacted(span);
    this.found = (detector, start, end) => counter.found(detector, start, end);
  }

  edit(from: number, to: number, bytes: Uint8Array): void {
    const previous = this.#replacements.at(-1);
    this.#ranges.push(from, to);
    this.#replacements.push(previous && Buffer.compare(previous, bytes) === 0 ? previous : bytes);
  }

  /** The output, in parts. Each is valid only until the next is asked for. */
  *applyTo(input: Uint8Array): Generator<Uint8Array> {
    const part = Buffer.allocUnsafe(Math.min(input.length, PART_BYTES));
    let length = 0;
    for (const piece of this.#pieces(input)) {
      if (length + piece.length > part.length) {
        yield part.subarray(0, length);
        length = 0;
      }
      if (piece.length > part.length) yield piece;
      else {
        part.set(piece, length);
        length += piece.length;
      }
    }
    yield part.subarray(0, length);
  }

  *#pieces(input: Uint8Array): Generator<Uint8Array> {
    let keptFrom = 0;
    for (const [edit, replacement] of this.#replacements.entries()) {
      yield input.subarray(keptFrom, this.#ranges[2 * edit]);
      yield replacement;
      keptFrom = this.#ranges[2 * edit + 1];
    }
    yield input.subarray(keptFrom);
  }
}
