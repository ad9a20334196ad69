// Some logs hold an address in every line, so these checks read bytes, and make strings only for low numbers.
import { isAlphanumeric, isDigit } from "../../bytes.js";
import { flagsOf } from "../../regex/byte-set.js";
import { anyOf, ending, leadOf, spanOf } from "../validator.js";

const [ZERO, DOT, SLASH, HYPHEN, EQUALS, TILDE] = Buffer.from("0./-=~");
const CASE_BIT = 0x20;
const SEPARATORS = flagsOf(" \t\"':=.>");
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
  while (start - end < MAX_SEPARATORS && SEPARATORS[text[end - 1]]) end--;
  for (const word of VERSION_WORDS) {
    let left = word.length;
    while (left > 0 && (text[end - word.length + left - 1] | CASE_BIT) === word[left - 1]) left--;
    if (left === 0 && (word === VERSION_WORDS[0] || !isAlphanumeric(text[end - word.length - 1]))) return true;
  }
  return false;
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

const MAX_MAJOR = 29;
const PRIVATE_NETWORK = 10;
const endsInReleaseContext = ending(
  anyOf(
    // A heading or a package that opens its line, also behind a byte-order mark, and a constraint.
    /(?:^|\n|\xbb\xbf)(?:#{2,4} \[?|[ \t*]{2,8}[\w-]+ \()|[\w"'(] ?(?:~>|[<>]=|\^) ?|\(= |version\("/i,
    // What a package manager or a bot says it does, with a name or two before the number.
    /\b(?:using|fetching|download(?:ing|ed)|(?:un)?install(?:ing|ed)|unpacking|setting up|released) [\w@/.:-]+ \(?/,
    /\b(?:bump(?:s|ed)?|(?:up|down)grad(?:e|ed|ing))(?: [\w@/.:-]+)?(?: from)? (?:(?:[\d.]+ )?(?:to|->) )?/,
  ),
);
const endsInNetworkWord = ending(
  /(?:addr|ip\b|host|server|client|peer|proxy|gateway|dns|resolver|node|route|remote|source|(?:using|fetching|download\w+) (?:from|at|via|on|for))[\w-]* \(?/i,
);

/** The span is an address, and not the version in a line such as `Using rails 7.1.3.4`. */
export function isIpv4NotVersion(text: Uint8Array, start: number, end: number): boolean {
  if (!isIpv4(text, start, end)) return false;
  let major = 0;
  for (let at = start; text[at] !== DOT; at++) major = major * 10 + text[at] - ZERO;
  if (major > MAX_MAJOR || major === PRIVATE_NETWORK || /\d{3}/.test(spanOf(text, start, end))) return true;
  const lead = leadOf(text, start);
  return !endsInReleaseContext(lead) || endsInNetworkWord(lead) !== null;
}
