// Lays a stencil over 48 bytes of text. Each place in them is a bit, so a part moves all the places that it may start at at once.
import { INPUT, PART_BYTES, PART_IS_LAST, PART_LEAST, PART_MORE } from "../layout";

function bitsOf(first: v128, second: v128, third: v128): u64 {
  return <u64>(<u32>(i8x16.bitmask(first) | (i8x16.bitmask(second) << 16))) | ((<u64>i8x16.bitmask(third)) << 32);
}

/** For each byte, the bit that stands for its high half in a set. */
function highBitsOf(text: v128): v128 {
  return i8x16.swizzle(i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0), i8x16.shr_u(text, 4));
}

function outside(set: v128, text: v128, highBits: v128): v128 {
  return i8x16.eq(v128.and(i8x16.swizzle(set, v128.and(text, i8x16.splat(15))), highBits), i8x16.splat(0));
}

/** A bit for each byte of the text that is in the set at this address. */
export function membersIn(set: i32, text: v128): i32 {
  return ~i8x16.bitmask(inline.always(outside(v128.load(set), text, inline.always(highBitsOf(text)))));
}

/** False only if the text at `at` fails the stencil in its first `known` bytes, and before any byte past ASCII. */
export function fits(stencil: i32, at: i32, known: i32): bool {
  const first = v128.load(at, INPUT);
  const second = v128.load(at, INPUT + 16);
  const third = v128.load(at, INPUT + 32);
  const firstHigh = inline.always(highBitsOf(first));
  const secondHigh = inline.always(highBitsOf(second));
  const thirdHigh = inline.always(highBitsOf(third));
  const unknown = inline.always(bitsOf(first, second, third)) | ((<u64>1) << min(known, 48));
  const firstUnknown = unknown & -unknown;
  let places = (<u64>1) << load<u8>(stencil);
  for (let part = stencil + 1; places < firstUnknown; part += PART_BYTES) {
    const set = v128.load(part);
    const inside = ~inline.always(
      bitsOf(outside(set, first, firstHigh), outside(set, second, secondHigh), outside(set, third, thirdHigh)),
    );
    for (let left = <i32>load<u8>(part, PART_LEAST); left > 0; left--) {
      places = (places & inside) << 1;
      if (places >= firstUnknown) return true;
    }
    if (places === 0) return false;
    if (load<u8>(part, PART_IS_LAST)) return true;
    // The sum carries each place on to the end of its stretch of members. Only the last place's bound is kept.
    const bound = <u64>-1 >> max(<i32>clz(places) - load<u8>(part, PART_MORE), 0);
    places |= (((places & inside) + inside) ^ inside) & bound;
  }
  return true;
}
