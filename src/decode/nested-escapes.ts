// Reads one character through any layers of escapes, for readers that cannot know how often a text was quoted.
//
//   \\\\n   %250A   &amp;#10;   %26%2310%3B      are all one line feed
import { AMPERSAND, BACKSLASH, PERCENT } from "../bytes.js";
import { meaning, NO_ESCAPE, readEscape, UNFINISHED } from "./escapes.js";

/** Bounds the depth. It is enough for a character that was quoted five times as JSON. */
export const MAX_INNER_BYTES = 20;
/** The text with its outermost layer undone. */
const inner = new Uint8Array(MAX_INNER_BYTES);

function opensEscape(byte: number): boolean {
  return byte === BACKSLASH || byte === PERCENT || byte === AMPERSAND;
}

/** As `readEscape`, but where an escape stands for the first byte of another, it reads that one too. */
export function readNestedEscape(text: Uint8Array, at: number, end: number, last: boolean): number {
  const opener = text[at];
  let length = opensEscape(opener) ? readEscape(text, at, end) : NO_ESCAPE;
  if (length <= 0) return last ? NO_ESCAPE : length;
  let { bytes, count } = meaning;
  let next = at + length;
  let head = 0;
  let filled = 1;
  inner[0] = bytes;
  while (count === 1 && opensEscape(bytes)) {
    const innerLength = readEscape(inner, head, filled);
    if (innerLength > 0) {
      ({ bytes, count } = meaning);
      head = filled - 1;
      inner[head] = bytes;
      length = next - at;
    } else if (innerLength === NO_ESCAPE || filled === inner.length) break;
    else {
      const outerLength = next === end ? UNFINISHED : text[next] === opener ? readEscape(text, next, end) : NO_ESCAPE;
      if (outerLength === UNFINISHED && !last) return UNFINISHED;
      const isWide = outerLength > 0 && meaning.count > 1;
      // A backslash before a character outside ASCII stands for that character.
      if (isWide && bytes === BACKSLASH && head === filled - 1) return next + outerLength - at;
      if (isWide || next === end) break;
      inner[filled++] = outerLength > 0 ? meaning.bytes : text[next];
      next += Math.max(outerLength, 1);
    }
  }
  meaning.bytes = bytes;
  meaning.count = count;
  return length;
}
