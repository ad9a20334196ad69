// Text that is written into other text stands under a *layer* of escaping, and the text does not say which. So the layer
// around a place is told from its line: by a string that is open there, or else by the nearest escape.
//
//   {"out":"db:\n  password: x"}      a string, which its quote ends
//   ?to=%3Ftoken%3Dx%26a&b=1          percent-encoding, which `&` ends
//   password=&quot;x&quot;            entities, from the first of them on
import {
  AMPERSAND,
  APOSTROPHE,
  BACKSLASH,
  bytesOf,
  CARRIAGE_RETURN,
  CLOSE_BRACKET,
  isAlphanumeric,
  isBlank,
  LINE_FEED,
  latin1,
  PERCENT,
  QUOTE,
} from "../bytes.js";
import { meaning, readEscape } from "./escapes.js";

/** Plain data. */
export interface Layer {
  /** The bytes that open its escapes, as a sum of `OPENER_BITS`. */
  readonly openers: number;
  /** The byte that ends it, or 0. */
  readonly closer: number;
  /**
   * A `string` or a query's `field` opens a text of its own. So does an `endless` string, which holds its own quote.
   * The start of an `unseen` string is out of sight, and other `escapes` stand in no string at all.
   */
  readonly kind: "string" | "field" | "unseen" | "endless" | "escapes";
  readonly start: number;
}

/** A place in a text, and how much of it may be looked at. */
export interface Spot {
  readonly text: Uint8Array;
  readonly at: number;
  readonly floor: number;
  readonly end: number;
  readonly mayGrow: boolean;
  /** Where the text of the innermost string or field starts. */
  readonly textStart: number;
}

export const OPENER_BITS = new Uint8Array(256);
for (const [bit, opener] of [BACKSLASH, QUOTE, PERCENT, AMPERSAND].entries()) OPENER_BITS[opener] = 1 << bit;
const [BACKSLASHES, DOUBLED_QUOTES] = [OPENER_BITS[BACKSLASH], OPENER_BITS[QUOTE]];

export const QUOTES = bytesOf(/["'`]/);
/** What may follow a quote that closes a string. */
export const AFTER_QUOTE = bytesOf(/[\s\0,;:)\]}>/.\\&<"'`+|*?%=!\x80-\xff]/, true);
const AFTER_JSON = bytesOf(/[,:}\]\s]/, true);
const BEFORE_JSON = bytesOf(/[,:{[]/);
const BEFORE_STRING = bytesOf(/[,:{[ =(]/);
/** The letters that may stand before a string, as in Python's `b'…'`. */
const STRING_PREFIXES = bytesOf(/[bfruLN@]/);
const [LETTER_B, EQUALS, CLOSE_PARENTHESIS] = Buffer.from("b=)");
/** `\a` and `\b` more often open a folder's name than ring a bell. Before a line's end, a backslash is the shell's. */
const STAYS_ESCAPED = bytesOf(/[abefvE\r\n]/);
/** What a layer must escape. So one that stands as itself shows that there is none. */
const MARKUP = bytesOf(/["'`<>]/);
const SIGNS = bytesOf(/["'`<>\\%&\n]/);
const [LINE_END, QUOTING, ESCAPING] = [1, 2, 4];
const SIGN_KINDS = Uint8Array.from(SIGNS, (_, byte) =>
  byte === LINE_FEED || byte === CARRIAGE_RETURN ? LINE_END : QUOTES[byte] ? QUOTING : OPENER_BITS[byte] ? ESCAPING : 0,
);
/** A manual page's source and a regular expression write `\-` and `\.`, and neither is a string. */
const BETWEEN_WORDS = bytesOf(/[\t\n\r -,/:-@[-^`{-~\x80-\xff]/);
const IN_WORD = bytesOf(/[\w.\x80-\xff-]/);
const BEFORE_ARGUMENT = bytesOf(/[ (]/);
const BEFORE_FIELD = bytesOf(/[=&?"\n]/);
/** How far after a name its value may begin. */
const AHEAD_BYTES = 120;

/** Where the count of quotes is a guess, their neighbours tell which end each is. */
function looksOpening(previous: number, next: number): boolean {
  return AFTER_JSON[next] ? isBlank(next) && BEFORE_JSON[previous] === 1 : BEFORE_STRING[previous] === 1;
}

function followsWord(text: Uint8Array, from: number, quote: number): boolean {
  const last = quote - (STRING_PREFIXES[text[quote - 1]] ? 2 : 1);
  return last >= from && isAlphanumeric(text[last]);
}

/**
 * The outermost string that is open at the place, going by the text from `from` on. If that `isCut` from a longer line,
 * a string may have opened before it, and `mayBeJson` says whether to take that for granted.
 */
function stringAround(
  { text, at: place, end }: Spot,
  from: number,
  isCut: boolean,
  mayBeJson: boolean,
): Layer | undefined {
  let closer = isCut && mayBeJson ? QUOTE : 0;
  let start = from;
  let openers = BACKSLASHES | DOUBLED_QUOTES;
  // Of a string in other quotes: whether one in double quotes is open within it, and whether it has shown escapes of its own.
  let hasInner = false;
  let hasEscapes = false;
  for (let at = from; at < place; at++) {
    const byte = text[at];
    if (byte === BACKSLASH && !(closer !== 0 && openers === DOUBLED_QUOTES)) {
      at++;
      hasEscapes ||= text[at] === BACKSLASH || text[at] === closer;
    }
    if (!QUOTES[byte]) continue;
    const opensAnew = isCut && byte === QUOTE && at > from && looksOpening(text[at - 1], text[at + 1]);
    if (byte === QUOTE && closer === QUOTE && text[at + 1] === QUOTE && !(opensAnew && start === from)) {
      openers = DOUBLED_QUOTES;
      at++;
    } else if (opensAnew || (closer === 0 && !followsWord(text, from, at))) {
      [closer, start, hasInner, hasEscapes] = [byte, at + 1, false, text[at - 1] === LETTER_B];
      openers = byte === QUOTE ? BACKSLASHES | DOUBLED_QUOTES : BACKSLASHES;
    } else if (byte === closer) closer = 0;
    else if (byte === QUOTE && closer !== 0) hasInner = !hasInner;
  }
  if (closer === 0) return undefined;
  // Only its own quote ends the value of a key of JSON, whatever the JSON stands in.
  if (hasInner && place < end && text[place] === QUOTE) return { openers, closer, kind: "endless", start };
  // The shell's single quotes escape nothing, so the backslashes are those of the string within.
  return { openers: hasInner && !hasEscapes ? 0 : openers, closer, kind: start > from ? "string" : "unseen", start };
}

/** The layer that an escape with this opener shows. */
export function layerOf(opener: number, start: number): Layer {
  const openers = OPENER_BITS[opener];
  if (opener === PERCENT) return { openers, closer: AMPERSAND, kind: "escapes", start };
  return opener === AMPERSAND
    ? { openers, closer: 0, kind: "escapes", start }
    : { openers, closer: QUOTE, kind: "unseen", start };
}

/** Two quotes are an empty string, unless a word touches them. */
const isDoubledQuote = (text: Uint8Array, at: number): boolean =>
  text[at + 1] === QUOTE && text[at - 1] !== QUOTE && (isAlphanumeric(text[at - 1]) || IN_WORD[text[at + 2]] === 1);

/** The opener of an escape that stands right before the word that ends at the place, or is the last markup before it. Else 0. */
function openerBefore({ text, at: place, end }: Spot, from: number): number {
  let wordStart = place;
  while (wordStart > from && IN_WORD[text[wordStart - 1]]) wordStart--;
  while (wordStart > from && isBlank(text[wordStart - 1])) wordStart--;
  for (let at = place - 1; at >= from; at--) {
    const byte = text[at];
    if (!SIGNS[byte] || (QUOTES[byte] && text[at - 1] === BACKSLASH)) continue;
    if (MARKUP[byte]) return byte === QUOTE && text[at - 1] === QUOTE && isDoubledQuote(text, at - 1) ? QUOTE : 0;
    const length = readEscape(text, at, Math.min(end, place));
    const isTelling = at + length >= wordStart ? BETWEEN_WORDS : byte === PERCENT ? undefined : MARKUP;
    if (length > 0 && isTelling?.[meaning.bytes]) return byte;
  }
  return 0;
}

/** The layer that an escape shows which comes before the word that ends at the place, or right after it. */
function escapesAround(spot: Spot, from: number): Layer | undefined {
  const { text, at, end, textStart: floor } = spot;
  // Percent-encoding often leaves an apostrophe as it is.
  const next = at + Number(text[at] === APOSTROPHE);
  const isEscaped =
    next < end && text[next] !== QUOTE && readEscape(text, next, end) > 0 && BETWEEN_WORDS[meaning.bytes & 0xff];
  const opener = isEscaped ? text[next] : openerBefore(spot, from);
  if (opener === 0) return undefined;
  let start = at;
  if (opener === PERCENT) while (start > floor && !BEFORE_FIELD[text[start - 1]]) start--;
  else if (opener === QUOTE) start = from;
  else while (start > floor && (text[start - 1] !== QUOTE || text[start - 2] === BACKSLASH)) start--;
  return opener === PERCENT && start > floor ? { ...layerOf(opener, start), kind: "field" } : layerOf(opener, start);
}

/** The outermost layer around the word that ends at the place. Only one that `isFirst` may be a string whose start is out of sight. */
export function layerAround(spot: Spot, mayBeString: boolean, isFirst: boolean): Layer | undefined {
  const { text, at, floor, textStart } = spot;
  let from = at;
  let signs = 0;
  for (; from > textStart && !(SIGN_KINDS[text[from - 1]] & LINE_END); from--) signs |= SIGN_KINDS[text[from - 1]];
  const isCut = from === floor && floor > 0;
  const string = mayBeString && (signs & QUOTING || isCut) ? stringAround(spot, from, isCut, isFirst) : undefined;
  return string ?? escapesAround(spot, signs === 0 ? at : from);
}

/**
 * The layer that the first markup after the place shows, if that is escaped. It starts only there, so what comes before
 * reads the same whether or not the escape has arrived. A number says where the text ends in a quote that may be doubled.
 */
export function escapesAhead({ text, at: place, end }: Spot): Layer | number | undefined {
  const isQuoted = QUOTES[text[place]] && text[place + 1] !== QUOTE;
  const limit = Math.min(place + AHEAD_BYTES, end);
  for (let at = place + Number(isQuoted); at < limit; at++) {
    const byte = text[at];
    if (!SIGNS[byte]) continue;
    if (byte === QUOTE && (at + 1 === end || (at + 2 === end && text[at + 1] === QUOTE))) return at;
    if (MARKUP[byte]) return byte === QUOTE && isDoubledQuote(text, at) ? layerOf(QUOTE, at) : undefined;
    // A line that ends in a later word leads on to no value.
    if (byte === LINE_FEED && at > place && isAlphanumeric(text[at - 1])) break;
    // In a query, a value's own quote is encoded too.
    if (byte === PERCENT && !BEFORE_ARGUMENT[text[at - 1]]) continue;
    const length = readEscape(text, at, end);
    if (length > 0 && (byte === AMPERSAND ? BETWEEN_WORDS : QUOTES)[meaning.bytes]) return layerOf(byte, at);
    at += Math.max(length - 1, 0);
  }
  return undefined;
}

/** Whether the escape at a place is the layer's to undo. An escaped quote of another kind belongs to a string inside. */
export function isEscapeOf({ closer, kind }: Layer, text: Uint8Array, at: number): boolean {
  const next = text[at + 1];
  return text[at] !== BACKSLASH || !(STAYS_ESCAPED[next] || (QUOTES[next] && next !== closer && kind !== "unseen"));
}

/** Where a layer `ends`, so does its text. Where it `lapses`, it has shown not to reach so far, and the text goes on as it stands. */
export type Effect = "ends" | "lapses" | "unknown";

/** What a byte that is no escape does to a layer. A word at the place that `mayBeKey` is read on beyond its own string. */
export function effectOn({ closer, kind }: Layer, spot: Spot, at: number, mayBeKey: boolean): Effect | undefined {
  const { text, at: place } = spot;
  const [byte, next] = [text[at], text[at + 1]];
  // `user%5Bpassword%5D=a%26b` has no escapes but those of any query.
  if (byte === EQUALS && closer === AMPERSAND && (at === place || /%5d/i.test(latin1(text, at - 3, at))))
    return "lapses";
  if (byte !== closer || kind === "endless") return undefined;
  if (!QUOTES[closer]) return "ends";
  if (at + 1 === spot.end) return spot.mayGrow ? "unknown" : "ends";
  // A selector's string closes with the name too, as in `get('[type=password]')`.
  const closesKey = at === place || (at === place + 1 && text[place] === CLOSE_BRACKET && next === CLOSE_PARENTHESIS);
  if (mayBeKey && closesKey) return "lapses";
  if ((kind === "unseen" ? AFTER_JSON : AFTER_QUOTE)[next]) return "ends";
  return closer !== QUOTE && isAlphanumeric(text[at - 1]) ? undefined : "lapses";
}
