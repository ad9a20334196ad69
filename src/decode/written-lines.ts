// In a string of JSON or of a log, a text's line breaks are *written*, as `\n`. In a string within a string, they are `\\n`.
// So the number of backslashes in one says how deep the text stands, and is 0 for a text with line breaks of its own.
import { BACKSLASH, findByte, LINE_FEED, QUOTE } from "../bytes.js";

const [LETTER_N, LETTER_R] = Buffer.from("nr");
/** Three layers of strings. */
const MAX_BACKSLASHES = 4;

function backslashesStart(text: Uint8Array, floor: number, end: number): number {
  let start = end;
  while (start > floor && text[start - 1] === BACKSLASH) start--;
  return start;
}

/** The backslashes of the line break that is written at a place, or 0. Undefined if the text ends too soon to say. */
export function writtenBreakAt(text: Uint8Array, at: number, end: number): number | undefined {
  let letter = at;
  while (letter < end && letter - at < MAX_BACKSLASHES && text[letter] === BACKSLASH) letter++;
  if (letter === end) return undefined;
  return text[letter] === LETTER_N || text[letter] === LETTER_R ? letter - at : 0;
}

/** The last byte of the break or the closing quote that ends a line, or else `to`. It has none before `from`. */
export function findLineStop(
  text: Uint8Array,
  backslashes: number,
  lineStart: number,
  from: number,
  to: number,
): number {
  if (backslashes === 0) return findByte(text, LINE_FEED, from, to);
  for (let at = from; at < to; at++) {
    const byte = text[at];
    if (byte === LINE_FEED) return at;
    if (byte !== LETTER_N && byte !== QUOTE) continue;
    const unpaired = (at - backslashesStart(text, lineStart, at)) % (2 * backslashes);
    if (byte === QUOTE ? unpaired < backslashes : unpaired === backslashes) return at;
  }
  return to;
}

/** Whether another line of the same text follows this stop. */
export function goesOnAfter(text: Uint8Array, backslashes: number, stop: number): boolean {
  return backslashes === 0 || text[stop] === LETTER_N;
}

/** Where a line's own text ends, before the backslashes of its stop and any `\r`. */
export function textEndBefore(text: Uint8Array, backslashes: number, lineStart: number, stop: number): number {
  if (backslashes === 0) return stop;
  const end = backslashesStart(text, lineStart, stop);
  const isReturn = end - 2 >= lineStart && text[end - 1] === LETTER_R && text[end - 2] === BACKSLASH;
  return isReturn ? backslashesStart(text, lineStart, end - 1) : end;
}
