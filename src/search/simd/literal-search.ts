import { inflateRawSync } from "node:zlib";
import { copyBytes, LINE_FEED, PERCENT } from "../../bytes.js";
import { spend } from "../../meter.js";
import type { LiteralTables } from "../rules/rule-set.js";
import { instantiate } from "./instance.js";
import { FIRST_PAGES, HITS, INPUT, RESUME, TEXT, TRIED } from "./layout.js";
import { SEARCH_WASM } from "./wasm.generated.js";

const STENCIL_STEPS = 20;

type Search = (from: number, to: number, last: number, byWords: number) => number;

/** Each byte's symbol, as the search loop sees it. */
export function symbolMap(): Uint8Array {
  const { symbolOf } = instantiate<{ symbolOf(byte: number): number }>(SEARCH_WASM, 0).exports;
  return Uint8Array.from({ length: 256 }, (_, byte) => symbolOf(byte));
}

/** An instance of the search loop, over one rule set's tables. */
export class LiteralSearch {
  /** The hits of the last call of `next`, as layout.ts describes them. */
  readonly hits: Int32Array;
  private readonly memory: Uint8Array;
  private readonly resume: Int32Array;
  private readonly tried: Int32Array;
  private readonly search: Search;
  private end = 0;
  private last = 0;
  private byWords = 0;

  constructor({ deflated, bytes }: LiteralTables) {
    const { memory, exports } = instantiate<{ search: Search }>(SEARCH_WASM, FIRST_PAGES + bytes);
    this.search = exports.search;
    this.memory = new Uint8Array(memory.buffer);
    this.memory.set(inflateRawSync(deflated, { chunkSize: bytes + 1 }), FIRST_PAGES);
    // The text further back is not at hand, and may hold a mark.
    this.memory[INPUT - 1] = PERCENT;
    this.hits = new Int32Array(memory.buffer, HITS);
    this.resume = new Int32Array(memory.buffer, RESUME, 1);
    this.tried = new Int32Array(memory.buffer, TRIED, 1);
  }

  /** Takes a block of at most BLOCK_BYTES. With `byWords`, a window that must open a word may be left out inside one. */
  load(text: Uint8Array, from: number, to: number, last: boolean, byWords = false): void {
    copyBytes(text, from, to, this.memory, TEXT);
    // A window may open with the byte before a word boundary.
    this.memory[INPUT] = from > 0 ? text[from - 1] : LINE_FEED;
    this.last = last ? 1 : 0;
    this.byWords = byWords ? 1 : 0;
    this.resume[0] = 0;
    this.end = to - from + 1;
  }

  get exhausted(): boolean {
    return this.resume[0] >= this.end;
  }

  /** Searches on, and returns the number of hits. */
  next(): number {
    const hits = this.search(this.resume[0], this.end, this.last, this.byWords);
    spend(this.tried[0] * STENCIL_STEPS);
    return hits;
  }
}
