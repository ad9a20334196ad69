// Some logs hold an address in every line, so this check reads bytes and makes no strings.
import { isAlphanumeric, isDigit } from "../../regex/bytes.js";

const [ZERO, DOT, SLASH, HYPHEN, EQUALS, TILDE] = Buffer.from("0./-=~");
const CASE_BIT = 0x20;
const SEPARATORS = new Set(Buffer.from(" \t\"':=.>"));
const MAX_SEPARATORS = 5;
const MAX_PRODUCT_BYTES = 32;
/** What follows these is a version or a section. The first may also end a longer name. */
const VERSION_WORDS = ["version", "ver", "release", "build", "section", "oid"].map((word) => Buffer.from(word));

const isLetter = (byte: number): boolean => isAlphanumeric(byte) && !isDigit(byte);

/** Four octets in decimal, with no leading zeros. */
export function isDottedQuad(text: Uint8Array, start: number, end: number): boolean {
  let at = start;
  for (let octet = 0; octet < 4; octet++) {
    if (octet > 0 && text[at++] !== DOT) return false;
    const first = at;
    let value = 0;
    while (at < end && isDigit(text[at])) value = value * 10 + text[at++] - ZERO;
    if (at === first || value > 255 || (text[first] === ZERO && at > first + 1)) return false;
  }
  return at === end;
}

function followsVersionWord(text: Uint8Array, start: number): boolean {
  let end = start;
  while (start - end < MAX_SEPARATORS && SEPARATORS.has(text[end - 1])) end--;
  return VERSION_WORDS.some((word, index) => {
    let left = word.length;
    while (left > 0 && (text[end - word.length + left - 1] | CASE_BIT) === word[left - 1]) left--;
    return left === 0 && (index === 0 || !isAlphanumeric(text[end - word.length - 1]));
  });
}

/** `Chrome/` in a user agent, where Java's `localhost/` comes before an address. */
function followsProduct(text: Uint8Array, slash: number): boolean {
  let first = slash;
  while (slash - first < MAX_PRODUCT_BYTES && isLetter(text[first - 1])) first--;
  return slash - first > 1 && (text[first] & CASE_BIT) === 0;
}

function isVersion(text: Uint8Array, start: number): boolean {
  const last = text[start - 1];
  const beforeLast = text[start - 2];
  if (last === SLASH) return followsProduct(text, start - 1);
  if (last === HYPHEN) return isLetter(beforeLast) && text[start + 1] === DOT;
  if (last === DOT && isDigit(beforeLast)) return true;
  if (last === EQUALS && (beforeLast === EQUALS || beforeLast === TILDE)) return true;
  return followsVersionWord(text, start);
}

/** The span is a dotted quad, and what stands before it does not make it a version or part of a longer number. */
export function isIpv4(text: Uint8Array, start: number, end: number): boolean {
  return isDottedQuad(text, start, end) && !isVersion(text, start);
}
