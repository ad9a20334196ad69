export const BACKSLASH = 0x5c;
export const PERCENT = 0x25;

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

const UNFINISHED = -1;
const MALFORMED = -2;
const LETTER_ESCAPES: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27, E: 27 };
const IN_ENCODED_TEXT = [..."\t\n\r+/"].map((character) => character.charCodeAt(0));
const DIGITS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const digit = Number.parseInt(String.fromCharCode(byte), 36);
  return Number.isNaN(digit) ? 0xff : digit;
});

/** Letters, digits, and the other characters of either base64 alphabet. */
export function isBase64(byte: number): boolean {
  return DIGITS[byte] !== 0xff || byte === 0x2b || byte === 0x2f || byte === 0x2d || byte === 0x5f;
}

/** Reads the unit at `at` into `unit`. What is not a well-formed escape stands for itself. */
export function readUnit(syntax: Syntax, text: Uint8Array, at: number, last: boolean, unit: Unit): void {
  const byte = text[at];
  let length = MALFORMED;
  if (byte === PERCENT && (syntax === "percent" || syntax === "encoded")) {
    length = byteEscape(readNumber(text, at + 1, 2, 16), 3, unit);
  } else if (byte === BACKSLASH && (syntax === "backslash" || syntax === "encoded")) {
    length = readBackslash(syntax, text, at, unit);
  }
  if (length > 0 && syntax === "encoded" && !IN_ENCODED_TEXT.includes(unit.symbols)) length = MALFORMED;
  if (length === UNFINISHED && !last) unit.length = 0;
  else unit.length = length > 0 ? length : byteEscape(byte, 1, unit);
}

/** The escapes of JSON and of the shell, `$'…'` included. They do not conflict. */
function readBackslash(syntax: Syntax, text: Uint8Array, at: number, unit: Unit): number {
  const next = text[at + 1];
  if (next === undefined) return UNFINISHED;
  if (DIGITS[next] === 0xff) return byteEscape(next, 2, unit);
  const letter = String.fromCharCode(next);
  if (letter === "u") return readUnicode(text, at, unit);
  const control = LETTER_ESCAPES[letter];
  if (control !== undefined) return byteEscape(control, 2, unit);
  // PostgreSQL writes \x before a whole run of hex.
  if (syntax === "encoded") return MALFORMED;
  if (letter === "x") return byteEscape(readNumber(text, at + 2, 2, 16), 4, unit);
  return letter <= "3" ? byteEscape(readNumber(text, at + 1, 3, 8), 4, unit) : MALFORMED;
}

function readUnicode(text: Uint8Array, at: number, unit: Unit): number {
  const first = readNumber(text, at + 2, 4, 16);
  if (first < 0) return first;
  if (first < 0xd800 || first > 0xdfff) return codePointEscape(first, 6, unit);
  if (first > 0xdbff || (text[at + 6] ?? BACKSLASH) !== BACKSLASH || (text[at + 7] ?? 0x75) !== 0x75) return MALFORMED;
  const second = readNumber(text, at + 8, 4, 16);
  if (second === UNFINISHED) return UNFINISHED;
  if (second < 0xdc00 || second > 0xdfff) return MALFORMED;
  return codePointEscape(0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00), 12, unit);
}

function readNumber(text: Uint8Array, start: number, digits: number, radix: number): number {
  let value = 0;
  for (let at = start; at < start + digits; at++) {
    if (at >= text.length) return UNFINISHED;
    const digit = DIGITS[text[at]];
    if (digit >= radix) return MALFORMED;
    value = value * radix + digit;
  }
  return value;
}

function byteEscape(byteOrFault: number, length: number, unit: Unit): number {
  if (byteOrFault < 0) return byteOrFault;
  unit.symbols = byteOrFault;
  unit.symbolCount = 1;
  return length;
}

const encoder = new TextEncoder();
const utf8 = new Uint8Array(4);
const utf8View = new DataView(utf8.buffer);

function codePointEscape(codePoint: number, length: number, unit: Unit): number {
  if (codePoint < 0x80) return byteEscape(codePoint, length, unit);
  unit.symbolCount = encoder.encodeInto(String.fromCodePoint(codePoint), utf8).written;
  unit.symbols = utf8View.getInt32(0, true);
  return length;
}
