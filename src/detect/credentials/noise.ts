// Noise holds by chance what would elsewhere be syntax: a name such as `Key`, the next field's `&x=`, or a blank.
import { bytesOf, latin1, SPACE } from "../../bytes.js";
import type { Cursor } from "./cursor.js";
import { isNoise, JUDGED_BYTES, measure } from "./measure.js";
import { phrases, sees } from "./phrases.js";
import { NOISE_BITS, rarityOf } from "./rarity.js";

const IN_WORD = bytesOf(/[^ \t\r\n\0]/);
/** Two of the signs that generators use, and that a query would have encoded. */
const RAW_SIGNS = /[!#$*@^(].*[!#$*@^(]/;
const STRING_IN_CODE = /[ (]b?["'`]/;
/** Less is most likely punctuation, and gives little away. */
const LEAST_REST_BYTES = 4;
const LEAST_NAME_BYTES = 12;
/** What a first pass hid must not reach further in a second. */
export const MARKER = phrases("[redacted:|N***");

/** An id or a piece of base64 that ends in `Pw` or `Key` is no name. */
export function isNoisyName(text: Uint8Array, start: number, end: number): boolean {
  return end - start >= LEAST_NAME_BYTES && rarityOf(text, start, end) >= NOISE_BITS;
}

/** Whether the value from `start` goes on past what looks like the next field. */
export function noiseGoesOn(cursor: Cursor, start: number): boolean {
  const { text, at } = cursor;
  const end = at + cursor.skipAll(IN_WORD, start + JUDGED_BYTES);
  cursor.at = at;
  return rarityOf(text, at, end) > 0 && isNoise(measure(text, start, end)) && RAW_SIGNS.test(latin1(text, start, end));
}

/** Skips the rest of the line, if it is noise. A word that reads as one ends the search, so a prompt is not held back. */
export function skipNoisyWords(cursor: Cursor, start: number): boolean {
  const { text, at } = cursor;
  const limit = start + JUDGED_BYTES;
  let isRare = !sees(cursor, MARKER, start);
  while (isRare && cursor.at < limit && cursor.peek() === SPACE) {
    cursor.next();
    cursor.skipAll(IN_WORD, limit);
    isRare = rarityOf(text, at, cursor.at) > 0;
  }
  const { at: end } = cursor;
  if (
    isRare &&
    end - at > LEAST_REST_BYTES &&
    isNoise(measure(text, start, end)) &&
    !STRING_IN_CODE.test(latin1(text, start, end))
  )
    return true;
  cursor.at = at;
  return false;
}
