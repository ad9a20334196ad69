// The innermost loop that passes over the tokens of JSON that need no look, by their first bytes.
import { ESCAPED, KEY, KIND_BITS, LENGTH_SHIFT, NUMBER, STRING, TOKEN_BYTES } from "../json-layout";
import {
  CONTINUATIONS,
  DIGITS,
  FLAGGED,
  HEAD_BYTES,
  OPENING_BYTES,
  OWNERS,
  PLAIN_KEYS,
  SIFTED_TEXT,
  SIFTED_TOKENS,
  SLOT_BITS,
} from "../sieve-layout";

/** `pass=abc` takes twelve characters, of which the last two may be padding. */
const MIN_BASE64_BYTES: i32 = 12;
const MIN_DIGITS: i32 = MIN_BASE64_BYTES - 2;

/** Whether the first characters are base64 of text. Of random ones, one in thousands are. */
export function opensEncodedText(start: i32, length: i32): bool {
  if (length < MIN_BASE64_BYTES) return false;
  const limit = min(length, OPENING_BYTES);
  let at = 0;
  for (let bits = 0, bitCount = 0, awaited = 0; at < limit; at++) {
    const digit = <i32>load<i8>(load<u8>(start + at, SIFTED_TEXT), DIGITS);
    if (digit < 0) break;
    bits = (bits << 6) | digit;
    bitCount += 6;
    if (bitCount < 8) continue;
    bitCount -= 8;
    const byte = (bits >> bitCount) & 0xff;
    awaited = awaited === 0 ? <i32>load<i8>(byte, CONTINUATIONS) : (byte & 0xc0) === 0x80 ? awaited - 1 : -1;
    if (awaited < 0) return false;
  }
  return at >= MIN_DIGITS;
}

/** Here a key is given without its opening quote, and with its closing one. The hash is of its first and last bytes. */
function slotOf(start: i32, length: i32, owner: i32): i32 {
  const ending = load<u64>(start + length, SIFTED_TEXT - 8) >> (max(8 - length, 0) << 3);
  const others = (owner << 16) + (length << 8) + <i32>load<u8>(start, SIFTED_TEXT);
  return <i32>(((ending + ((<u64>others) << 20)) * <u64>0x1e3779b97f4a7c) >> (64 - SLOT_BITS));
}

/** What OWNERS has for the key, or 0. */
function entryOf(start: i32, length: i32, owner: i32): i32 {
  const slot = inline.always(slotOf(start, length, owner));
  const key = slot * HEAD_BYTES;
  const first = i8x16.bitmask(i8x16.eq(v128.load(start, SIFTED_TEXT), v128.load(key, PLAIN_KEYS)));
  const second = i8x16.bitmask(i8x16.eq(v128.load(start, SIFTED_TEXT + 16), v128.load(key, PLAIN_KEYS + 16)));
  return ctz(~(first | (second << 16))) >= length ? load<i32>(slot << 2, OWNERS) : 0;
}

export function addPlainKey(start: i32, length: i32, owner: i32, hasName: bool): void {
  if (length > HEAD_BYTES) return;
  const slot = slotOf(start, length, owner);
  v128.store(slot * HEAD_BYTES, v128.load(start, SIFTED_TEXT), PLAIN_KEYS);
  v128.store(slot * HEAD_BYTES, v128.load(start, SIFTED_TEXT + 16), PLAIN_KEYS + 16);
  store<i32>(slot << 2, hasName ? -owner : owner, OWNERS);
}

/**
 * The place of the next token from `from` on that is a key not known to be plain, a key before a name, a string with an
 * escape or of base64, or a number of `longNumber` bytes or more. With none, `to`. The text starts at the tokens' offset `origin`.
 */
export function nextNotable(from: i32, to: i32, origin: i32, owner: i32, longNumber: i32): i32 {
  for (let token = from; token < to; token += TOKEN_BYTES) {
    const content = load<i32>(token, SIFTED_TOKENS) - origin + 1;
    const mark = load<i32>(token, SIFTED_TOKENS + 4);
    const kind = mark & KIND_BITS;
    const length = mark >> LENGTH_SHIFT;
    if (kind === KEY) {
      const entry = length - 1 > HEAD_BYTES ? 0 : inline.always(entryOf(content, length - 1, owner));
      if (entry !== owner) return entry === -owner ? token + FLAGGED : token;
    } else if (kind === STRING) {
      if (inline.always(opensEncodedText(content, length - 2))) return token + FLAGGED;
      if (mark & ESCAPED) return token;
    } else if (kind === NUMBER && length >= longNumber) return token;
  }
  return to;
}
