// The innermost loop for known values: it drops the blanks, and probes a Bloom filter at every few bytes of the rest.
import { BIT_PATTERNS, GRAM_HITS, GRAM_TEXT, KEPT_BEFORE, PATTERN_MASK, SQUEEZED, SQUEEZES } from "../gram-layout";

/** Odd, with their bits well spread. */
const FIRST_MULTIPLIER: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;
const SECOND_MULTIPLIER: u64 = ((<u64>0xd6e8feb8) << 32) | 0x6659fd93;

/** The top bits of a hash choose a word of the filter, and its low bits a pattern to set there. */
function hashOf(gram: u64, multiplier: u64): u32 {
  return <u32>((gram * multiplier) >> 32);
}

/** For testing a filter that is not in memory. The gram is the last bytes of two little-endian words. */
export function hashGram(low: u32, high: u32, gramLength: i32, second: bool): u32 {
  const gram = (((<u64>high) << 32) | low) >> (64 - 8 * gramLength);
  return hashOf(gram, second ? SECOND_MULTIPLIER : FIRST_MULTIPLIER);
}

function maskOf(gramLength: i32): u64 {
  return u64.MAX_VALUE >> (64 - 8 * gramLength);
}

function patternOf(hash: u32): u32 {
  return load<u32>((hash & PATTERN_MASK) << 2, BIT_PATTERNS);
}

function wordOf(hash: u32, filter: i32, shift: u32): i32 {
  return filter + ((hash >> shift) << 2);
}

function setBits(hash: u32, filter: i32, shift: u32): void {
  const word = wordOf(hash, filter, shift);
  store<u32>(word, load<u32>(word) | patternOf(hash));
}

/** Adds the first `stride` grams of the text. */
export function addHead(filter: i32, shift: u32, gramLength: i32, stride: i32): void {
  for (let at = 0; at < stride; at++) {
    const gram = load<u64>(at, GRAM_TEXT) & maskOf(gramLength);
    inline.always(setBits(hashOf(gram, FIRST_MULTIPLIER), filter, shift));
    inline.always(setBits(hashOf(gram, SECOND_MULTIPLIER), filter, shift));
  }
}

function passes(at: i32, mask: u64, multiplier: u64, filter: i32, shift: u32): bool {
  const hash = hashOf(load<u64>(at, SQUEEZED) & mask, multiplier);
  return (patternOf(hash) & ~load<u32>(wordOf(hash, filter, shift))) === 0;
}

/** All of a head's grams are in the filter, so a true hit is one of `stride` in a row. A row may go on past the text. */
function isInHead(at: i32, lastProbe: i32, mask: u64, filter: i32, shift: u32, stride: i32): bool {
  let first = at + 1;
  while (first > at + 1 - stride && (first <= 0 || passes(first - 1, mask, SECOND_MULTIPLIER, filter, shift))) first--;
  if (first > at) return false;
  for (let next = at + 1; next < first + stride && next <= lastProbe; next++)
    if (!passes(next, mask, SECOND_MULTIPLIER, filter, shift)) return false;
  return true;
}

export function prepare(): void {
  // Three different bits each: one, and two more at distances that change with the index.
  for (let index = 0; index <= PATTERN_MASK; index++)
    store<u32>(
      index << 2,
      rotl<u32>(1 | (2 << ((index >> 5) & 7)) | (0x400 << ((index >> 8) * 3)), index),
      BIT_PATTERNS,
    );
  for (let blanks = 0; blanks < 256; blanks++) {
    for (let kept = ~blanks & 0xff, at = blanks << 3; kept !== 0; kept &= kept - 1)
      store<u8>(at++, ctz(kept), SQUEEZES);
  }
}

function blanksIn(text: v128): i32 {
  const controls = i8x16.le_u(i8x16.sub(text, i8x16.splat(0x09)), i8x16.splat(0x0d - 0x09));
  return i8x16.bitmask(v128.or(controls, i8x16.eq(text, i8x16.splat(0x20))));
}

/** Returns how many bytes were kept. */
function squeeze(length: i32): i32 {
  v128.store(length, i8x16.splat(0x20), GRAM_TEXT);
  let kept = 0;
  let at = 0;
  for (; at < length; at += 16) {
    store<i32>(at >> 2, kept, KEPT_BEFORE);
    const text = v128.load(at, GRAM_TEXT);
    const blanks = inline.always(blanksIn(text));
    const high = v128.load64_zero(at, GRAM_TEXT + 8);
    v128.store(kept, i8x16.swizzle(text, v128.load64_zero((blanks & 0xff) << 3, SQUEEZES)), SQUEEZED);
    v128.store(
      kept + 8 - popcnt(blanks & 0xff),
      i8x16.swizzle(high, v128.load64_zero((blanks >> 8) << 3, SQUEEZES)),
      SQUEEZED,
    );
    kept += 16 - popcnt(blanks);
  }
  store<i32>(at >> 2, kept, KEPT_BEFORE);
  return kept;
}

/** Turns the hits from offsets among the kept bytes into offsets in the text. */
function placeHits(hitsEnd: i32): void {
  let group = 0;
  for (let hit = 0; hit < hitsEnd; hit += 4) {
    const offset = load<i32>(hit, GRAM_HITS);
    while (load<i32>(group, KEPT_BEFORE + 4) <= offset) group += 4;
    let kept = ~blanksIn(v128.load(group << 2, GRAM_TEXT));
    for (let before = offset - load<i32>(group, KEPT_BEFORE); before > 0; before--) kept &= kept - 1;
    store<i32>(hit, (group << 2) + ctz(kept), GRAM_HITS);
  }
}

/** Lists the probes that pass the filter, and those whose gram runs on past the text. Returns their count. */
export function findGrams(length: i32, filter: i32, shift: u32, gramLength: i32, stride: i32): i32 {
  const kept = squeeze(length);
  const mask = maskOf(gramLength);
  const lastProbe = kept - gramLength;
  // First those that pass one hash, in a loop without a branch to mispredict.
  let probesEnd = 0;
  let at = 0;
  for (; at <= lastProbe; at += stride) {
    store<i32>(probesEnd, at, GRAM_HITS);
    probesEnd += (<i32>inline.always(passes(at, mask, FIRST_MULTIPLIER, filter, shift))) << 2;
  }
  let hitsEnd = 0;
  for (let probe = 0; probe < probesEnd; probe += 4) {
    const hit = load<i32>(probe, GRAM_HITS);
    if (!isInHead(hit, lastProbe, mask, filter, shift, stride)) continue;
    store<i32>(hitsEnd, hit, GRAM_HITS);
    hitsEnd += 4;
  }
  for (; at < kept; at += stride, hitsEnd += 4) store<i32>(hitsEnd, at, GRAM_HITS);
  placeHits(hitsEnd);
  return hitsEnd >> 2;
}
