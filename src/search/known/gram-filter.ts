// Finds where a needle may start, reading one gram in every `stride` bytes. The filter holds the grams at each of a
// needle's first `stride` positions, so one probe must land on one of them. Needles and text are both taken without
// their blanks, which is how a wrapped encoding is found at any width.
import { isBlank } from "../../bytes.js";
import { GRAM_BLOCK_BYTES } from "../simd/gram-layout.js";
import { GramSearch, type Probes } from "../simd/gram-search.js";
import { ENCODED, type Needle, ROOT_COUNT } from "./spellings.js";

/** Each of two hashes sets two bits in one word of `bits`, so that a probe costs one load. */
export type GramFilter = Probes;

/** A gram is the last bytes of two little-endian words. */
const MAX_GRAM = 7;
/** Copying a filter into the search's memory pays for a text that is at least this share of its size. */
const LOADING_SHARE = 1 / 64;
/** A longer stride would scan faster, but a call's own values would take longer to compile. */
const MAX_STRIDE = 16;
/** A needle's head is the part that its grams cover. */
export const MAX_HEAD = MAX_GRAM + MAX_STRIDE - 1;
/** Shortening the head to a needle's first word is cheaper than waking at each escaped blank, down to this length. */
const MIN_UNSPACED_HEAD = 10;

/** `symbols` holds the needles as the trie lays them out. Marks in `headBytes` each byte of an unencoded head. */
export function buildGramFilter(needles: readonly Needle[], symbols: Uint8Array, headBytes: Uint8Array): GramFilter {
  const { head, spaced } = chooseHead(needles);
  const gramLength = Math.min(MAX_GRAM, head, (head >> 1) + 2);
  const stride = head - gramLength + 1;
  const shift = Math.clz32(needles.length * stride + 1);
  const bits = new Int32Array(1 << (32 - shift));
  const filter = { bits, shift, gramLength, stride };

  let start = ROOT_COUNT;
  let previous = "";
  for (const { root, text } of needles) {
    if (text !== previous) addHead(filter, symbols, start);
    if (root !== ENCODED)
      for (let at = 0; at < Math.min(2 * head, text.length); at++) headBytes[symbols[start + at]] = 1;
    start += text.length + 1;
    previous = text;
  }
  headBytes.fill(Number(spaced), 0x09, 0x0e);
  headBytes[0x20] = Number(spaced);
  return filter;
}

function chooseHead(needles: readonly Needle[]): { head: number; spaced: boolean } {
  let shortest = MAX_HEAD;
  let firstWord = MAX_HEAD;
  for (const { root, text } of needles) {
    const blank = root === ENCODED ? -1 : text.indexOf(" ");
    if (blank >= 0) firstWord = Math.min(firstWord, blank);
    shortest = Math.min(shortest, blank < 0 ? text.length : text.slice(0, 2 * MAX_HEAD).replaceAll(" ", "").length);
  }
  const spaced = firstWord < Math.min(shortest, MIN_UNSPACED_HEAD);
  return { head: spaced ? shortest : Math.min(shortest, firstWord), spaced };
}

function addHead(filter: GramFilter, symbols: Uint8Array, start: number): void {
  const { bits, gramLength, stride, shift } = filter;
  const [lowMask, highMask] = [topBytes(gramLength - 4), topBytes(gramLength)];
  let low = 0;
  let high = 0;
  for (let at = start, taken = 0; taken < gramLength + stride - 1; at++) {
    const byte = symbols[at];
    if (byte === 0x20) continue;
    low = (low >>> 8) | (high << 24);
    high = (high >>> 8) | (byte << 24);
    if (++taken < gramLength) continue;
    for (const product of [
      firstProduct(low & lowMask, high & highMask),
      secondProduct(low & lowMask, high & highMask),
    ]) {
      bits[wordOf(product, shift)] |= bitsOf(product);
    }
  }
}

let search: GramSearch | undefined;

/** The positions from `from` on whose gram may belong to a needle's head, in order. */
export function findGrams(filter: GramFilter, text: Uint8Array, from: number): number[] {
  const probes: number[] = [];
  search ??= new GramSearch();
  if (text.length - from < search.loadingBytes(filter) * LOADING_SHARE) {
    for (let at = from, kept = 0; at < text.length; at++)
      if (!isBlank(text[at]) && kept++ % filter.stride === 0) probes.push(at);
  } else {
    for (let at = from; at < text.length; at += GRAM_BLOCK_BYTES)
      search.find(filter, text, at, Math.min(at + GRAM_BLOCK_BYTES, text.length), probes);
  }
  return probes.filter((at) => hasGram(filter, text, at));
}

/** Tests the gram that starts at `from`, blanks aside. */
export function hasGram({ bits, gramLength, shift }: GramFilter, text: Uint8Array, from: number): boolean {
  let low = 0;
  let high = 0;
  for (let at = from, taken = 0; taken < gramLength; at++) {
    if (at >= text.length) return false;
    const byte = text[at];
    if (byte <= 0x20 && isBlank(byte)) continue;
    low = (low >>> 8) | (high << 24);
    high = (high >>> 8) | (byte << 24);
    taken++;
  }
  return hasBits(bits, shift, firstProduct(low, high)) && hasBits(bits, shift, secondProduct(low, high));
}

function topBytes(count: number): number {
  if (count <= 0) return 0;
  return count >= 4 ? -1 : -1 << (32 - 8 * count);
}

// V8 inlines a constant outright, but checks on every call that a function declaration has not been reassigned.
const mix = (word: number): number => word ^ (word >>> 16);
/** The search loop probes with this one. The property tests fail if the two drift apart. */
const firstProduct = (low: number, high: number): number =>
  (Math.imul(low >>> 8, 0x2c1b3c6d) + Math.imul(high, 0x297a2d39)) | 0;
const secondProduct = (low: number, high: number): number =>
  Math.imul(Math.imul(mix(high), 0x45d9f3b) ^ mix(low), 0x3243f6a9);
const wordOf = (product: number, shift: number): number => Math.imul(mix(product), 0x45d9f3b) >>> shift;
const bitsOf = (product: number): number => (1 << (product >>> 27)) | (1 << (product >>> 22));
const hasBits = (bits: Int32Array, shift: number, product: number): boolean =>
  (bitsOf(product) & ~bits[wordOf(product, shift)]) === 0;
