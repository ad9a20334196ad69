import { copyBytes, NO_BYTES } from "../decode/tape.js";

/** Collects the parts of an output, and joins them with one allocation. */
export class Output {
  private readonly sources: Uint8Array[] = [];
  /** Where each part starts and ends in its source. */
  private readonly bounds: number[] = [];
  length = 0;

  add(source: Uint8Array, from: number, to: number): void {
    if (to <= from) return;
    this.sources.push(source);
    this.bounds.push(from, to);
    this.length += to - from;
  }

  join(): Uint8Array {
    const { sources, bounds } = this;
    if (sources.length === 0) return NO_BYTES;
    const joined = Buffer.allocUnsafe(this.length);
    let at = 0;
    for (let part = 0; part < sources.length; part++) {
      copyBytes(sources[part], bounds[part * 2], bounds[part * 2 + 1], joined, at);
      at += bounds[part * 2 + 1] - bounds[part * 2];
    }
    return joined;
  }
}
