// The innermost loop for known values: it drops the blanks, and probes a Bloom filter at every few bytes of the rest.
import { GRAM_HITS, GRAM_TEXT, KEPT_BEFORE, SQUEEZED, SQUEEZES } from "../gram-layout";

export function prepare(): void {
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

/** Lists the probes that pass the filter's first hash, and those whose gram runs on past the text. Returns their count. */
export function findGrams(length: i32, filter: i32, shift: u32, gramLength: i32, stride: i32): i32 {
  const kept = squeeze(length);
  const unused = <u64>(64 - 8 * gramLength);
  let hitsEnd = 0;
  let at = 0;
  for (; at + gramLength <= kept; at += stride) {
    const gram = load<u64>(at, SQUEEZED) << unused;
    const product = (<u32>gram >> 8) * 0x2c1b3c6d + <u32>(gram >> 32) * 0x297a2d39;
    const hash = (product ^ (product >> 16)) * 0x45d9f3b;
    const word = load<u32>(filter + ((hash >> shift) << 2));
    if (((word >> (product >> 27)) & (word >> (product >> 22)) & 1) === 0) continue;
    store<i32>(hitsEnd, at, GRAM_HITS);
    hitsEnd += 4;
  }
  for (; at < kept; at += stride, hitsEnd += 4) store<i32>(hitsEnd, at, GRAM_HITS);
  placeHits(hitsEnd);
  return hitsEnd >> 2;
}
