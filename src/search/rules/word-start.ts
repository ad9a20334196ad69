import { BACKSLASH, isAlphanumeric, latin1, OPEN_BRACKET, PERCENT, SEMICOLON } from "../../bytes.js";
import { readEscape } from "../../decode/escapes.js";

/** The end of a terminal sequence as logs write one out: `[1;31m`, or `\u001b[2K`. */
const AFTER_SEQUENCE = /(?<=\[[\d;]+m|(?:\\(?:u001[bB]|x1[bB]|033|[eE])|\^\[|%1[bB])(?:\[[\d;?]*[A-Za-z]|\(B))/y;
/** Enough for a foreground and a background in full colour. */
const MAX_SEQUENCE_BYTES = 48;
/** No escape ends in more letters and digits than `\u0022`. */
const MAX_LETTERS = 5;
const IN_SEQUENCES = [OPEN_BRACKET, SEMICOLON, ...Buffer.from("(?")];
const ZERO = 0x30;

/** A word starts after anything but a letter or a digit, and also after `\n`, `%20` and the like. */
export function isWordStart(text: Uint8Array, at: number): boolean {
  if (at === 0 || !isAlphanumeric(text[at - 1])) return true;
  let mark = at - 1;
  while (mark > 0 && at - mark <= MAX_LETTERS && isAlphanumeric(text[mark])) mark--;
  if (text[mark] === BACKSLASH && at - mark === 2 && text[mark + 1] === ZERO) return true;
  if (text[mark] === BACKSLASH || text[mark] === PERCENT) return readEscape(text, mark, at) === at - mark;
  if (!IN_SEQUENCES.includes(text[mark])) return false;
  const before = latin1(text, Math.max(at - MAX_SEQUENCE_BYTES, 0), at);
  AFTER_SEQUENCE.lastIndex = before.length;
  return AFTER_SEQUENCE.test(before);
}
