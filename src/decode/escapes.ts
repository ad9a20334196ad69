// The one reader of escapes.
import {
  AMPERSAND,
  APOSTROPHE,
  BACKSLASH,
  BELL,
  EQUALS,
  isAlphanumeric,
  isBlank,
  PERCENT,
  QUOTE,
  SEMICOLON,
} from "../bytes.js";

/** What the escape that was read last stands for: up to four bytes, the first in the lowest bits. */
export const meaning = { bytes: 0, count: 0 };

/** What `readEscape` returns in place of a length. */
export const NO_ESCAPE = 0;
export const UNFINISHED = -1;

/** A surrogate pair, `\ud83e\udd89`, is the longest. */
export const MAX_ESCAPE_BYTES = 12;

const MAX_EXTRA_BACKSLASHES = 3;
const HASH = 0x23;
const HYPHEN = 0x2d;
const UNDERSCORE = 0x5f;
const LETTER_U = 0x75;
const LETTER_X = 0x78;
const CASE_BIT = 0x20;
const REPLACEMENT_CHARACTER = 0xfffd;
const NOT_A_NUMBER = -2;

const DIGITS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const digit = Number.parseInt(String.fromCharCode(byte), 16);
  return Number.isNaN(digit) ? 0xff : digit;
});
/** By the letter after a backslash: the control character that the two stand for, in JSON or in the shell. */
const CONTROLS = new Uint8Array(256);
for (const [letter, byte] of Object.entries({ a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27, E: 27 }))
  CONTROLS[letter.charCodeAt(0)] = byte;
/** By byte: whether it opens an escape that is worth waiting for. A quote is not, since it ends most values. */
const MAY_BE_CUT = new Uint8Array(256);
for (const opener of [BACKSLASH, PERCENT, AMPERSAND]) MAY_BE_CUT[opener] = 1;
const ENTITIES = Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }).map(([name, character]) => ({
  spelling: Buffer.from(`&${name};`),
  byte: character.charCodeAt(0),
}));
const SHELL_QUOTES = ["'\\''", `'"'"'`].map((spelling) => Buffer.from(spelling));
const OPENS_ENTITY = new Uint8Array(256);
for (const { spelling } of ENTITIES) OPENS_ENTITY[spelling[1]] = 1;

/**
 * Reads the escape that the byte at `at` opens, sets `meaning`, and returns its length. `UNFINISHED` says that the text
 * ends in what may become one.
 *
 *   \n \" \x22 \042 \u0022     JSON's and the shell's      &quot; &#34; &#x22;     XML's
 *   %22                        a URL's                     ""                      CSV's
 */
export function readEscape(text: Uint8Array, at: number, end: number): number {
  const opener = text[at];
  if (opener !== BACKSLASH && opener !== PERCENT && opener !== AMPERSAND && opener !== QUOTE) return NO_ESCAPE;
  if (at + 1 === end) return UNFINISHED;
  if (opener === BACKSLASH) return readBackslash(text, at, end);
  if (opener === PERCENT) return meansByte(readNumber(text, at + 1, 2, 16, end), 3);
  if (opener === AMPERSAND) return text[at + 1] === HASH ? readReference(text, at, end) : readEntity(text, at, end);
  return text[at + 1] === QUOTE ? meansByte(QUOTE, 2) : NO_ESCAPE;
}

/** As `readEscape`, for how the shell writes a single quote within single quotes. */
export function readShellQuote(text: Uint8Array, at: number, end: number): number {
  const spelling = SHELL_QUOTES[Number(at + 1 < end && text[at + 1] === QUOTE)];
  return readSpelling(spelling, APOSTROPHE, text, at, end);
}

function readSpelling(spelling: Uint8Array, byte: number, text: Uint8Array, at: number, end: number): number {
  let length = 0;
  while (length < spelling.length && at + length < end && text[at + length] === spelling[length]) length++;
  if (length === spelling.length) return meansByte(byte, length);
  return at + length === end ? UNFINISHED : NO_ESCAPE;
}

function readBackslash(text: Uint8Array, at: number, end: number): number {
  const next = text[at + 1];
  if (CONTROLS[next] !== 0) return meansByte(CONTROLS[next], 2);
  if (!isAlphanumeric(next)) return meansByte(next, 2);
  if (next === LETTER_U) return readUnicode(text, at, end);
  if (next === LETTER_X) return meansByte(readNumber(text, at + 2, 2, 16, end), 4);
  return DIGITS[next] <= 3 ? meansByte(readNumber(text, at + 1, 3, 8, end), 4) : NO_ESCAPE;
}

/** A surrogate that has no partner reads as U+FFFD. */
function readUnicode(text: Uint8Array, at: number, end: number): number {
  const high = readNumber(text, at + 2, 4, 16, end);
  if (high < 0) return meansByte(high, 6);
  if ((high & 0xf800) !== 0xd800) return meansCodePoint(high, 6);
  const mayPair =
    high < 0xdc00 && (at + 6 === end || (text[at + 6] === BACKSLASH && (at + 7 === end || text[at + 7] === LETTER_U)));
  const low = mayPair ? readNumber(text, at + 8, 4, 16, end) : NOT_A_NUMBER;
  if (low === UNFINISHED) return UNFINISHED;
  if (low < 0xdc00 || low > 0xdfff) return meansCodePoint(REPLACEMENT_CHARACTER, 6);
  return meansCodePoint(0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff), 12);
}

function readReference(text: Uint8Array, at: number, end: number): number {
  const radix = at + 2 < end && (text[at + 2] | CASE_BIT) === LETTER_X ? 16 : 10;
  let codePoint = 0;
  for (let next = at + (radix === 16 ? 3 : 2); next < at + MAX_ESCAPE_BYTES && codePoint <= 0x10ffff; next++) {
    if (next === end) return UNFINISHED;
    if (text[next] === SEMICOLON && codePoint > 0) return meansCodePoint(codePoint, next + 1 - at);
    if (DIGITS[text[next]] >= radix) break;
    codePoint = codePoint * radix + DIGITS[text[next]];
  }
  return NO_ESCAPE;
}

function readEntity(text: Uint8Array, at: number, end: number): number {
  if (!OPENS_ENTITY[text[at + 1]]) return NO_ESCAPE;
  for (const { spelling, byte } of ENTITIES) {
    const length = readSpelling(spelling, byte, text, at, end);
    if (length !== NO_ESCAPE) return length;
  }
  return NO_ESCAPE;
}

function readNumber(text: Uint8Array, from: number, digits: number, radix: number, end: number): number {
  let value = 0;
  for (let at = from; at < from + digits; at++) {
    if (at >= end) return UNFINISHED;
    if (DIGITS[text[at]] >= radix) return NOT_A_NUMBER;
    value = value * radix + DIGITS[text[at]];
  }
  return value;
}

/** Takes a result of `readNumber` too. */
function meansByte(byte: number, length: number): number {
  if (byte < 0) return byte === UNFINISHED ? UNFINISHED : NO_ESCAPE;
  meaning.bytes = byte;
  meaning.count = 1;
  return length;
}

function meansCodePoint(codePoint: number, length: number): number {
  if (codePoint < 0x80) return meansByte(codePoint, length);
  const count = codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
  let bytes = 0;
  for (let index = 0; index < count - 1; index++) bytes = (bytes << 8) | 0x80 | ((codePoint >> (6 * index)) & 0x3f);
  meaning.bytes = (bytes << 8) | ((0xf00 >> count) & 0xff) | (codePoint >> (6 * (count - 1)));
  meaning.count = count;
  return length;
}

/** Where an escape starts that the end of the text has cut short, or else `end`. It looks no further back than `from`. */
export function unfinishedEscapeAt(text: Uint8Array, from: number, end: number): number {
  let at = Math.max(from, end - MAX_ESCAPE_BYTES);
  while (at < end && (MAY_BE_CUT[text[at]] === 0 || readEscape(text, at, end) !== UNFINISHED)) at++;
  return at < end ? withOuterLayers(text, from, at) : end;
}

/** Where an escape starts if the backslashes count that further layers of escaping put before it, as in `\\\/`. */
export function withOuterLayers(text: Uint8Array, from: number, start: number): number {
  const earliest = Math.max(from, start - MAX_EXTRA_BACKSLASHES);
  let at = start;
  while (at > earliest && text[at] === BACKSLASH && text[at - 1] === BACKSLASH) at--;
  return at;
}

/**
 * A terminal draws nothing for these, so a token with one inside shows unbroken. But they also part the fields of
 * records, as in `env -0`: before an option, or a name and its value, one is no escape.
 */
export const SILENT_CONTROLS = String.raw`[\x00-\x07\x0e-\x1a\x1c-\x1f\x7f]`;
export const SILENT_BYTES = [...Array(128).keys()].filter((byte) =>
  RegExp(SILENT_CONTROLS).test(String.fromCharCode(byte)),
);
const MAX_NAME_BYTES = 40;

/** As `readEscape`, for one of those. It stands for nothing. */
export function readSilentControl(text: Uint8Array, at: number, end: number): number {
  if (text[at] === BELL) return 1;
  let next = at + 1;
  const isOption = next < end && text[next] === HYPHEN;
  if (isOption) next++;
  else
    while (next < Math.min(end, at + MAX_NAME_BYTES) && (isAlphanumeric(text[next]) || text[next] === UNDERSCORE))
      next++;
  if (next === end) return UNFINISHED;
  if (text[next] !== (isOption ? HYPHEN : EQUALS) || next === at + 1) return 1;
  if (next + 1 === end) return UNFINISHED;
  // Base64 ends in `=` too.
  return text[next + 1] === EQUALS || text[next + 1] === QUOTE || isBlank(text[next + 1]) ? 1 : NO_ESCAPE;
}
