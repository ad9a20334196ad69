import { BACKSLASH, isAlphanumeric, PERCENT } from "../../bytes.js";
import { meaning, NO_ESCAPE, readEscape, UNFINISHED } from "../../decode/escapes.js";

/** Which escapes a lane decodes. `encoded` has just those that turn up inside base64 and hex: wraps, `+` and `/`. */
export type Syntax = "none" | "backslash" | "percent" | "encoded";

/** One byte of text, or one escape. */
export interface Unit {
  /** Bytes of text. 0 if the text ends in what may become an escape. */
  length: number;
  /** The bytes meant, the first in the low 8 bits. */
  symbols: number;
  symbolCount: number;
}

/** An escape's last byte is at most this far after its last backslash or percent sign. */
export const ESCAPE_REACH = 5;

const IN_ENCODED_TEXT = [..."\t\n\r+/"].map((character) => character.charCodeAt(0));
const LETTER_X = 0x78;

/** Letters, digits, and the other characters of either base64 alphabet. */
export function isBase64(byte: number): boolean {
  return isAlphanumeric(byte) || byte === 0x2b || byte === 0x2f || byte === 0x2d || byte === 0x5f;
}

function opensEscape(syntax: Syntax, text: Uint8Array, at: number): boolean {
  if (text[at] === PERCENT) return syntax === "percent" || syntax === "encoded";
  // PostgreSQL writes \x before a whole run of hex.
  return text[at] === BACKSLASH && (syntax === "backslash" || (syntax === "encoded" && text[at + 1] !== LETTER_X));
}

/** Reads the unit at `at` into `unit`. What is not a well-formed escape stands for itself. */
export function readUnit(syntax: Syntax, text: Uint8Array, at: number, last: boolean, unit: Unit): void {
  const length = opensEscape(syntax, text, at) ? readEscape(text, at, text.length) : NO_ESCAPE;
  const isEscape = length > 0 && (syntax !== "encoded" || IN_ENCODED_TEXT.includes(meaning.bytes));
  unit.length = isEscape ? length : length === UNFINISHED && !last ? 0 : 1;
  unit.symbols = isEscape ? meaning.bytes : text[at];
  unit.symbolCount = isEscape ? meaning.count : 1;
}
