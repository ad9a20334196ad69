// Text does not say how it is escaped. So the layer around a place is told from its line: by a string that is open there,
// or else by the nearest escape.
import {
  AMPERSAND,
  APOSTROPHE,
  BACKSLASH,
  bytesOf,
  COLON,
  EQUALS,
  isAlphanumeric,
  isBlank,
  LINE_FEED,
  latin1,
  PERCENT,
  QUOTE,
} from "../bytes.js";
import { meaning, NO_ESCAPE, readEscape, UNFINISHED } from "./escapes.js";
import {
  AFTER_QUOTE,
  BACKSLASHES,
  IN_WORD,
  type Layer,
  layerOf,
  QUOTES,
  readLayerEscape,
  type Spot,
} from "./layers.js";
import { showsShellString, stringAround } from "./open-strings.js";

/** What a layer must escape. So one that stands as itself shows that there is none. */
const MARKUP = bytesOf(/["'`<>]/);
const SIGNS = bytesOf(/["'`<>\\%&\n]/);
const [LINE_END, QUOTING, ESCAPING] = [1, 2, 4];
const [LINE_ENDS, OPENERS] = [bytesOf(/[\r\n]/), bytesOf(/[\\%&]/)];
const SIGN_KINDS = QUOTES.map(
  (isQuote, byte) => LINE_ENDS[byte] * LINE_END + isQuote * QUOTING + OPENERS[byte] * ESCAPING,
);
/** A manual page's source and a regular expression write `\-` and `\.`, and neither is a string. */
const BETWEEN_WORDS = bytesOf(/[\t\n\r -,/:-@[-^`{-~\x80-\xff]/);
const SPACES = bytesOf(/[ \t\r\n]/);
const BEFORE_ARGUMENT = bytesOf(/[ (,]/);
/** What is left of a name's line in YAML, if the value is below it. */
const LINK = /^:(?: [|>]-?)?$/;
/** Percent-encoding often leaves these as they are. */
export const LEFT_IN_URLS = bytesOf(/[':]/);
const BEFORE_FIELD = bytesOf(/[&?"\n]/);
/** How far after a name its value may begin. */
const AHEAD_BYTES = 120;

/** Two quotes are an empty string, unless a value touches them. */
const isDoubledQuote = (text: Uint8Array, at: number): boolean =>
  text[at + 1] === QUOTE && text[at - 1] !== QUOTE && (isAlphanumeric(text[at - 1]) || !AFTER_QUOTE[text[at + 2] ?? 0]);

function wordStart({ text, at }: Spot, from: number): number {
  let start = at;
  while (start > from && IN_WORD[text[start - 1]]) start--;
  return start;
}

/** An escape that stands right before the word that ends at the place, or is the last markup before it. Else -1. */
function escapeBefore(spot: Spot, from: number): number {
  const { text, at: place } = spot;
  let gap = wordStart(spot, from);
  while (gap > from && isBlank(text[gap - 1])) gap--;
  for (let at = place - 1; at >= from; at--) {
    const byte = text[at];
    if (!SIGNS[byte] || (QUOTES[byte] && text[at - 1] === BACKSLASH)) continue;
    if (MARKUP[byte]) return byte === QUOTE && text[at - 1] === QUOTE && isDoubledQuote(text, at - 1) ? at - 1 : -1;
    const length = readEscape(text, at, place);
    const isTelling = at + length >= gap ? BETWEEN_WORDS : byte === PERCENT ? undefined : MARKUP;
    if (length > 0 && isTelling?.[meaning.bytes]) return at;
  }
  return -1;
}

/** After the first `=` of the parameter that the place is in, since `encodeURI` leaves the later ones as they are. */
function fieldStart({ text, at, textStart }: Spot): number {
  let start = at;
  let value = -1;
  for (; start > textStart && !BEFORE_FIELD[text[start - 1]] && !(value >= 0 && isBlank(text[start - 1])); start--)
    if (text[start - 1] === EQUALS) value = start;
  return Math.max(start, value);
}

/** The layer that an escape shows which comes before the word that ends at the place, or right after it. */
function escapesAround(spot: Spot, from: number): Layer | undefined {
  const { text, at, end, textStart } = spot;
  const next = at + (text[at + 1] === PERCENT ? LEFT_IN_URLS[text[at]] : 0);
  const isEscaped = next < end && text[next] !== QUOTE && readEscape(text, next, end) > 0;
  const sign =
    isEscaped && (text[at] === COLON ? SPACES : BETWEEN_WORDS)[meaning.bytes & 0xff] ? next : escapeBefore(spot, from);
  if (sign < 0) return undefined;
  if (text[sign] === QUOTE) return layerOf(text, sign, from);
  if (text[sign] === PERCENT) {
    const start = fieldStart(spot);
    return { ...layerOf(text, sign, start), kind: start > textStart ? "field" : "escapes" };
  }
  let start = at;
  while (start > textStart && (text[start - 1] !== QUOTE || text[start - 2] === BACKSLASH)) start--;
  return layerOf(text, sign, start);
}

/** Within single quotes, as Python prints text, `\"key\"` becomes `\\"key\\"`. */
function isKeyInSingleQuotes(spot: Spot, from: number): boolean {
  const { text, at, end } = spot;
  if (text[at] !== BACKSLASH || at + 3 > end) return false;
  const start = wordStart(spot, from);
  return /^[^\\]?\\\\"[^"]*\\\\"$/.test(latin1(text, Math.max(start - 4, from), at + 3));
}

/** The outermost layer around the word that ends at the place. Only one that `isFirst` may be a string whose start is out of sight. */
export function layerAround(spot: Spot, mayBeString: boolean, isFirst: boolean): Layer | undefined {
  const { text, at, floor, textStart } = spot;
  let from = at;
  let signs = 0;
  for (let kind = 0; from > textStart; from--, signs |= kind) {
    kind = SIGN_KINDS[text[from - 1]];
    if (kind === LINE_END) break;
  }
  const isCut = from === floor && floor > 0;
  const string = mayBeString && (signs & QUOTING || isCut) ? stringAround(spot, from, isCut, isFirst) : undefined;
  if (mayBeString && string?.closer !== APOSTROPHE && isKeyInSingleQuotes(spot, from))
    return { openers: BACKSLASHES, closer: APOSTROPHE, kind: "endless", start: from };
  return string ?? escapesAround(spot, signs === 0 ? at : from);
}

/** Whether an escape that comes after a name, and has just been read, is of a layer and not of the value. */
function showsLayer({ text, at: place }: Spot, at: number): boolean {
  const [opener, previous, char] = [text[at], text[at - 1], meaning.bytes];
  const isQuote = char === QUOTE || char === APOSTROPHE;
  if (opener === AMPERSAND) return BETWEEN_WORDS[char] === 1;
  if (opener === BACKSLASH) return isQuote || (char === LINE_FEED && LINK.test(latin1(text, place, at)));
  // In a query, a value's own quote is encoded too.
  return BEFORE_ARGUMENT[previous] === 1 && (isQuote || (isBlank(char) && !isBlank(previous)));
}

/**
 * The layer that the first markup after the place shows, if that is escaped. It starts only there, so what comes before
 * reads the same whether or not the escape has arrived. A number says where the text ends in a quote that may be an escape.
 */
export function escapesAhead(spot: Spot, mayBeKey: boolean): Layer | number | undefined {
  const { text, at: place, end } = spot;
  const isQuoted = mayBeKey && QUOTES[text[place]] && text[place + 1] !== QUOTE;
  const limit = Math.min(place + AHEAD_BYTES, end);
  for (let at = place + Number(isQuoted); at < limit; at++) {
    const byte = text[at];
    if (!SIGNS[byte]) continue;
    if (MARKUP[byte]) {
      const length = QUOTES[byte] ? readLayerEscape(text, at, end) : NO_ESCAPE;
      if (length === UNFINISHED || (length > 0 && at + length === end)) return at;
      return length > 0 && (byte === QUOTE ? isDoubledQuote(text, at) : showsShellString(text, at, end))
        ? layerOf(text, at)
        : undefined;
    }
    // A line that ends in a later word leads on to no value.
    if (byte === LINE_FEED && at > place && isAlphanumeric(text[at - 1])) break;
    const length = readEscape(text, at, end);
    if (length > 0 && showsLayer(spot, at)) return layerOf(text, at);
    at += Math.max(length - 1, 0);
  }
  return undefined;
}
