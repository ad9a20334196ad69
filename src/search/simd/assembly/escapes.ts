// The innermost loop of the decoders of escapes. It copies text sixteen bytes at a time, and looks up `\n`, `%2F` and their like.
import {
  ESCAPED_TEXT,
  HEX_DIGITS,
  OPENERS,
  PAIR_MEANINGS,
  PAIR_SEAMS,
  PLAIN_TEXT,
  SEAM_BYTES,
  WRITTEN,
} from "../escapes-layout";

const BACKSLASH: i32 = 0x5c;
const PERCENT: i32 = 0x25;

function lookUp(table: i32, at: i32): i32 {
  return <i32>load<i16>(table + ((<i32>load<u8>(at, ESCAPED_TEXT)) << 1));
}

/**
 * Copies the text from `from` up to `to`, or up to an opener that it cannot read, and returns where it stopped.
 * It writes from `plainFrom` on. In the seams, the text starts at `origin`, and the plain text at `plainOrigin`.
 */
export function copyPlain(from: i32, to: i32, decoder: i32, plainFrom: i32, origin: i32, plainOrigin: i32): i32 {
  const byLowBits = v128.load(decoder << 4, OPENERS);
  const byHighBits = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  let at = from;
  let written = plainFrom;
  let seam = 0;
  while (at < to) {
    const text = v128.load(at, ESCAPED_TEXT);
    v128.store(written, text, PLAIN_TEXT);
    const low = i8x16.swizzle(byLowBits, v128.and(text, i8x16.splat(15)));
    const high = i8x16.swizzle(byHighBits, i8x16.shr_u(text, 4));
    const openers = i8x16.bitmask(i8x16.eq(v128.and(low, high), i8x16.splat(0))) ^ 0xffff;
    if (openers === 0) {
      at += 16;
      written += 16;
      continue;
    }
    at += ctz(openers);
    written += ctz(openers);
    const opener = <i32>load<u8>(at, ESCAPED_TEXT);
    const length = opener === PERCENT ? 3 : 2;
    let meaning = -1;
    if (opener === BACKSLASH) meaning = lookUp(PAIR_MEANINGS, at + 1);
    else if (opener === PERCENT) meaning = (lookUp(HEX_DIGITS, at + 1) << 4) | lookUp(HEX_DIGITS, at + 2);
    if (at + length > to || meaning < 0) break;
    store<u8>(written++, meaning, PLAIN_TEXT);
    at += length;
    store<i32>(seam, plainOrigin + written, PAIR_SEAMS);
    store<i32>(seam, origin + at, PAIR_SEAMS + 4);
    store<i32>(seam, origin + at, PAIR_SEAMS + 8);
    seam += SEAM_BYTES;
  }
  const surplus = max(at - to, 0);
  store<i32>(WRITTEN, written - surplus);
  store<i32>(WRITTEN, seam, 4);
  return at - surplus;
}
