// Finds where a needle may start, by probing one *gram*, a few bytes, in every `stride` bytes of the text. A Bloom
// filter holds the grams at each of a needle's first `stride` positions, so one probe must land on one of them. Those
// grams cover the needle's *head*. Needles and text are both taken without their blanks, which is how a wrapped
// encoding is found at any width.
import { isBlank, SPACE } from "../../bytes.js";
import { spend, willAllocate } from "../../meter.js";
import { GRAM_BLOCK_BYTES } from "../simd/gram-layout.js";
import { GramSearch, type Probes } from "../simd/gram-search.js";
import { COMPACT, ENCODED } from "./spellings.js";
import type { Needle, Trie } from "./trie.js";

export interface GramFilter extends Probes {
  readonly headLength: number;
  /** By byte: whether an escape that means it may stand in the head of a needle that is not encoded. */
  readonly headBytes: Uint8Array;
}

const MIN_GRAM = 5;
const MAX_GRAM = 7;
/** A longer stride would scan faster, but a call's own values would take longer to compile. */
const MAX_STRIDE = 16;
export const MAX_HEAD = MAX_GRAM + MAX_STRIDE - 1;
/** Shortening the head to a needle's first word is cheaper than waking at each escaped blank, down to this length. */
const MIN_UNSPACED_HEAD = 10;
/** Copying a filter into the search's memory pays for a text that is at least this share of its size. */
const LOADING_SHARE = 1 / 256;
const HEAD_STEPS = 200;
const GRAM_STEPS = 30;
const SLASH = 0x2f;
/** Made one after the other, they give each of the other three alphabets. */
const ALPHABET_CHANGES = ["+-", "/_", "-+"].map((pair) => [...Buffer.from(pair)]);

let search: GramSearch | undefined;

export function buildGramFilter(needles: readonly Needle[], { symbols }: Trie, headBytes: Uint8Array): GramFilter {
  const { headLength, spaced } = chooseHead(needles, symbols);
  const gramLength = Math.min(MAX_GRAM, headLength, Math.max(MIN_GRAM, (headLength >> 1) + 1));
  const stride = headLength - gramLength + 1;
  const shift = Math.clz32(needles.length * stride + 1);
  willAllocate(4 << (32 - shift));
  const filter = { bits: new Int32Array(1 << (32 - shift)), shift, gramLength, stride, headLength, headBytes };

  search ??= new GramSearch();
  search.build(filter, (head, add) => {
    for (const { root, start } of needles) {
      spend(HEAD_STEPS);
      let hasSigns = false;
      for (let at = start, taken = 0; taken < headLength; at++) {
        const symbol = symbols[at];
        if (symbol === SPACE) continue;
        head[taken++] = symbol;
        if (root !== ENCODED) headBytes[symbol] = 1;
        else if (symbol <= SLASH) hasSigns = true;
      }
      add();
      if (!hasSigns) continue;
      // base64url has `-` for `+` and `_` for `/`, and some encoders make only one of the two changes.
      for (const [byte, by] of ALPHABET_CHANGES) {
        for (let at = 0; at < headLength; at++) if (head[at] === byte) head[at] = by;
        add();
      }
    }
  });
  headBytes.fill(Number(spaced), 0x09, 0x0e);
  headBytes[SPACE] = Number(spaced);
  return filter;
}

/** `spaced` says that a blank may stand inside a head. */
function chooseHead(needles: readonly Needle[], symbols: Uint8Array): { headLength: number; spaced: boolean } {
  let shortest = MAX_HEAD;
  let firstWord = MAX_HEAD;
  for (const { root, start, headEnd: end } of needles) {
    let length = root === ENCODED ? end - start : 0;
    for (let at = start + length; at < end && length < shortest; at++) {
      if (symbols[at] !== SPACE) length++;
      else firstWord = Math.min(firstWord, length);
    }
    shortest = Math.min(shortest, length);
    if (root === COMPACT) firstWord = 0;
  }
  const spaced = firstWord < Math.min(shortest, MIN_UNSPACED_HEAD);
  return { headLength: spaced ? shortest : Math.min(shortest, firstWord), spaced };
}

/** Tests the gram that starts at `from`, blanks aside. */
export function hasGram(filter: GramFilter, text: Uint8Array, from: number): boolean {
  search ??= new GramSearch();
  let low = 0;
  let high = 0;
  for (let at = from, taken = 0; taken < filter.gramLength; at++) {
    if (at >= text.length) return false;
    const byte = text[at];
    if (byte <= SPACE && isBlank(byte)) continue;
    low = (low >>> 8) | (high << 24);
    high = (high >>> 8) | (byte << 24);
    taken++;
  }
  return search.has(filter, low, high);
}

/** Gives in order the positions of a text whose gram may belong to a needle's head. It searches a block at a time. */
export class GramFinder {
  readonly #filter: GramFilter;
  readonly #text: Uint8Array;
  #searched: number;
  /** The block's candidates, the first last. */
  readonly #candidates: number[] = [];

  constructor(filter: GramFilter, text: Uint8Array, from: number) {
    this.#filter = filter;
    this.#text = text;
    this.#searched = from;
  }

  /** After the last, the length of the text. */
  next(): number {
    for (;;) {
      const at = this.#candidates.pop();
      if (at !== undefined) {
        if (hasGram(this.#filter, this.#text, at)) return at;
      } else if (this.#searched < this.#text.length) this.#searchBlock();
      else return this.#text.length;
    }
  }

  #searchBlock(): void {
    const [filter, text, from] = [this.#filter, this.#text, this.#searched];
    const to = Math.min(from + GRAM_BLOCK_BYTES, text.length);
    search ??= new GramSearch();
    if (text.length - from < search.loadingBytes(filter) * LOADING_SHARE) {
      for (let at = from, kept = 0; at < to; at++)
        if (!isBlank(text[at]) && kept++ % filter.stride === 0) this.#candidates.push(at);
    } else search.find(filter, text, from, to, this.#candidates);
    this.#candidates.reverse();
    this.#searched = to;
    spend(to - from + this.#candidates.length * GRAM_STEPS);
  }
}
