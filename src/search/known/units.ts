// A walk reads the text in *units*: one byte, or one escape of the kind that its syntax undoes.
import { AMPERSAND, BACKSLASH, isAlphanumeric, PERCENT } from "../../bytes.js";
import { MAX_ESCAPE_BYTES, meaning, NO_ESCAPE, readEscape, UNFINISHED } from "../../decode/escapes.js";
import { MAX_INNER_BYTES, readNestedEscape } from "../../decode/nested-escapes.js";

export const OPENERS = [BACKSLASH, PERCENT, AMPERSAND];

/** `nested` undoes any layers of any kind. `encoded` undoes just what turns up in base64 and hex: wraps, `+` and `/`. */
export const VERBATIM = 0;
export const BACKSLASHES = 1;
export const PERCENTS = 2;
export const ENTITIES = 3;
export const NESTED = 4;
export const IN_ENCODING = 5;
export type Syntax = 0 | 1 | 2 | 3 | 4 | 5;

/** By syntax: the bytes that open its escapes, and how far an escape may go on after the last such byte in it. */
const SYNTAXES = [
  { openers: [], reach: 0 },
  { openers: [BACKSLASH], reach: "u0000".length },
  { openers: [PERCENT], reach: "00".length },
  { openers: [AMPERSAND], reach: MAX_ESCAPE_BYTES },
  { openers: OPENERS, reach: MAX_ESCAPE_BYTES + MAX_INNER_BYTES },
  { openers: [BACKSLASH, PERCENT], reach: "u0000".length },
];
/** By byte: a bit for each syntax in which it opens an escape. */
const OPENS = new Uint8Array(256);
for (const [syntax, { openers }] of SYNTAXES.entries()) for (const opener of openers) OPENS[opener] |= 1 << syntax;

const ESCAPED_IN_ENCODINGS = [...Buffer.from("\t\n\r+/")];
const LETTER_X = 0x78;

/** The unit that was read last. */
export const unit = {
  /** Bytes of text. 0 if the text ends in what may become an escape. */
  length: 0,
  /** The bytes meant, the first in the low 8 bits. */
  symbols: 0,
  symbolCount: 0,
};

export function opens(syntax: Syntax, byte: number): boolean {
  return (OPENS[byte] & (1 << syntax)) !== 0;
}

export function escapeReach(syntax: Syntax): number {
  return SYNTAXES[syntax].reach;
}

/** Letters, digits, and the other characters of either base64 alphabet. */
export function isBase64(byte: number): boolean {
  return isAlphanumeric(byte) || byte === 0x2b || byte === 0x2f || byte === 0x2d || byte === 0x5f;
}

function readEscapeOf(syntax: Syntax, text: Uint8Array, at: number, last: boolean): number {
  if (syntax === NESTED) return readNestedEscape(text, at, text.length, last);
  if (syntax !== IN_ENCODING) return readEscape(text, at, text.length);
  // PostgreSQL writes \x before a whole run of hex.
  const length = text[at] === BACKSLASH && text[at + 1] === LETTER_X ? NO_ESCAPE : readEscape(text, at, text.length);
  return length > 0 && !ESCAPED_IN_ENCODINGS.includes(meaning.bytes) ? NO_ESCAPE : length;
}

/** Sets `unit`. What is not a well-formed escape stands for itself. */
export function readUnit(syntax: Syntax, text: Uint8Array, at: number, last: boolean): void {
  const byte = text[at];
  const length = opens(syntax, byte) ? readEscapeOf(syntax, text, at, last) : NO_ESCAPE;
  unit.length = length > 0 ? length : length === UNFINISHED && !last ? 0 : 1;
  unit.symbols = length > 0 ? meaning.bytes : byte;
  unit.symbolCount = length > 0 ? meaning.count : 1;
}

/** The text as a walk with this syntax reads it, with one character for each byte. */
export function unescaped(syntax: Syntax, text: Uint8Array): string {
  const bytes = Buffer.allocUnsafe(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at += unit.length) {
    readUnit(syntax, text, at, true);
    for (let index = 0; index < unit.symbolCount; index++) bytes[length++] = unit.symbols >> (8 * index);
  }
  return bytes.toString("latin1", 0, length);
}
