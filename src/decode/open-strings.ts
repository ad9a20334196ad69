// Counts a line's quotes, to say which string a place stands in.
import { APOSTROPHE, BACKSLASH, bytesOf, isAlphanumeric, isBlank, QUOTE } from "../bytes.js";
import { readShellQuote } from "./escapes.js";
import {
  AFTER_JSON,
  BACKSLASHES,
  DOUBLED_QUOTES,
  IN_WORD,
  type Layer,
  QUOTES,
  SHELL_QUOTES,
  SIGN_BITS,
  type Spot,
} from "./layers.js";

const BEFORE_JSON = bytesOf(/[,:{[]/);
const BEFORE_STRING = bytesOf(/[,:{[ =(]/);
/** The letters that may stand before a string, as in Python's `b'…'`. */
const STRING_PREFIXES = bytesOf(/[bfruLN@]/);
const LETTER_B = 0x62;

/** Where the count of quotes is a guess, their neighbours tell which end each is. */
function looksOpening(previous: number, next: number): boolean {
  return AFTER_JSON[next] ? isBlank(next) && BEFORE_JSON[previous] === 1 : BEFORE_STRING[previous] === 1;
}

function followsWord(text: Uint8Array, from: number, quote: number): boolean {
  const last = quote - (STRING_PREFIXES[text[quote - 1]] ? 2 : 1);
  return last >= from && isAlphanumeric(text[last]);
}

/** In `'\''b` the first quote may be out of sight. It is no string of one quote, since a word follows. */
export function showsShellString(text: Uint8Array, at: number, end: number): boolean {
  const length = text[at] === APOSTROPHE ? readShellQuote(text, at, end) : 0;
  return length > 0 && at + length < end && IN_WORD[text[at + length]] === 1;
}

/**
 * The outermost string that is open at the place, going by the text from `from` on. If that `isCut` from a longer line,
 * a string may have opened before it, and `mayBeJson` says whether to take that for granted.
 */
export function stringAround(spot: Spot, from: number, isCut: boolean, mayBeJson: boolean): Layer | undefined {
  const { text, at: place, end } = spot;
  let closer = isCut && mayBeJson ? QUOTE : 0;
  let start = from;
  let openers = BACKSLASHES | DOUBLED_QUOTES;
  // Of a string in other quotes: whether one in double quotes is open within it, and whether its backslashes are its own.
  let hasInner = false;
  let hasEscapes = false;
  for (let at = from; at < place; at++) {
    const byte = text[at];
    if (byte === BACKSLASH && (closer === 0 || openers & BACKSLASHES)) {
      at++;
      hasEscapes ||= text[at] === BACKSLASH || text[at] === closer;
    }
    if (!QUOTES[byte]) continue;
    if (closer === 0 && showsShellString(text, at, place)) [closer, start] = [APOSTROPHE, from];
    const shellQuote = byte === APOSTROPHE && closer === APOSTROPHE ? readShellQuote(text, at, place) : 0;
    const opensAnew = isCut && byte === QUOTE && at > from && looksOpening(text[at - 1], text[at + 1]);
    if (shellQuote > 0) {
      openers = SHELL_QUOTES;
      at += shellQuote - 1;
    } else if (byte === QUOTE && closer === QUOTE && text[at + 1] === QUOTE && !(opensAnew && start === from)) {
      openers = DOUBLED_QUOTES;
      at++;
    } else if (opensAnew || (closer === 0 && !followsWord(text, from, at))) {
      [closer, start, hasInner, hasEscapes] = [byte, at + 1, false, text[at - 1] === LETTER_B];
      openers = BACKSLASHES | SIGN_BITS[byte];
    } else if (byte === closer) closer = 0;
    else if (byte === QUOTE && closer !== 0) hasInner = !hasInner;
  }
  if (closer === 0) return undefined;
  // Only its own quote ends the value of a key of JSON, whatever the JSON stands in.
  if (hasInner && place < end && text[place] === QUOTE) return { openers, closer, kind: "endless", start };
  // The shell's single quotes escape nothing else, so the backslashes are those of the string within.
  if (hasInner && !hasEscapes) openers &= ~BACKSLASHES;
  return { openers, closer, kind: start > from ? "string" : "unseen", start };
}
