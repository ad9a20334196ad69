import { copyBytes } from "../../bytes.js";
import { willAllocate } from "../../meter.js";
import { BIT_PATTERNS, GRAM_HITS, GRAM_TEXT, LARGE_FILTER, PATTERN_MASK, SMALL_FILTER } from "./gram-layout.js";
import { instantiate, pagesFor } from "./instance.js";
import { GRAMS_WASM } from "./wasm.generated.js";

/** A Bloom filter of grams, and how to probe it. Each of two hashes sets three bits in one word, so a miss costs one load. */
export interface Probes {
  readonly bits: Int32Array;
  /** Turns a hash into an index of `bits`. */
  readonly shift: number;
  readonly gramLength: number;
  readonly stride: number;
}

interface Exports {
  prepare(): void;
  addHead(filter: number, shift: number, gramLength: number, stride: number): void;
  hashGram(low: number, high: number, gramLength: number, second: number): number;
  findGrams(length: number, filter: number, shift: number, gramLength: number, stride: number): number;
}

/** One thread's instance of the search for known values. */
export class GramSearch {
  private readonly memory: WebAssembly.Memory;
  private readonly exports: Exports;
  private bytes: Uint8Array;
  private words: Int32Array;
  /** By address, the filters that are in memory. */
  private readonly loaded = new Map<number, Int32Array>();

  constructor() {
    ({ memory: this.memory, exports: this.exports } = instantiate<Exports>(GRAMS_WASM, LARGE_FILTER));
    this.bytes = new Uint8Array(this.memory.buffer);
    this.words = new Int32Array(this.memory.buffer);
    this.exports.prepare();
  }

  /** Fills an empty filter. `addHeads` writes each head into the array that it is given, and calls `add`. */
  build({ bits, shift, gramLength, stride }: Probes, addHeads: (head: Uint8Array, add: () => void) => void): void {
    const address = addressFor(bits);
    this.load(bits, address);
    addHeads(this.bytes.subarray(GRAM_TEXT), () => this.exports.addHead(address, shift, gramLength, stride));
    bits.set(this.words.subarray(address / 4, address / 4 + bits.length));
  }

  /** The gram is the last bytes of two little-endian words. */
  has({ bits, shift, gramLength }: Probes, low: number, high: number): boolean {
    for (let second = 0; second < 2; second++) {
      const hash = this.exports.hashGram(low, high, gramLength, second);
      if ((this.words[BIT_PATTERNS / 4 + (hash & PATTERN_MASK)] & ~bits[hash >>> shift]) !== 0) return false;
    }
    return true;
  }

  /** How much would have to be copied before this filter can be probed. */
  loadingBytes({ bits }: Probes): number {
    return this.loaded.get(addressFor(bits)) === bits ? 0 : bits.byteLength;
  }

  /** Adds to `hits` the positions where a gram may start, in a block of at most GRAM_BLOCK_BYTES. */
  find(probes: Probes, text: Uint8Array, from: number, to: number, hits: number[]): void {
    const address = addressFor(probes.bits);
    if (this.loadingBytes(probes) > 0) this.load(probes.bits, address);
    copyBytes(text, from, to, this.bytes, GRAM_TEXT);
    const count = this.exports.findGrams(to - from, address, probes.shift, probes.gramLength, probes.stride);
    for (let hit = 0; hit < count; hit++) hits.push(from + this.words[GRAM_HITS / 4 + hit]);
  }

  private load(bits: Int32Array, address: number): void {
    const missing = pagesFor(address + bits.byteLength) - pagesFor(this.bytes.length);
    if (missing > 0) {
      willAllocate(bits.byteLength);
      this.memory.grow(missing);
      this.bytes = new Uint8Array(this.memory.buffer);
      this.words = new Int32Array(this.memory.buffer);
    }
    this.words.set(bits, address / 4);
    this.loaded.set(address, bits);
  }
}

function addressFor(bits: Int32Array): number {
  return SMALL_FILTER + bits.byteLength <= LARGE_FILTER ? SMALL_FILTER : LARGE_FILTER;
}
