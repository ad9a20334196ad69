// Text that is written into other text stands under a *layer* of escaping. A layer has its own escapes, and its own end.
//
//   {"out":"db:\n  password: x"}      a string, which its quote ends
//   ?to=%3Ftoken%3Dx%26a&b=1          percent-encoding, which `&` ends
//   password=&quot;x&quot;            entities, from the first of them on
import {
  AMPERSAND,
  APOSTROPHE,
  BACKSLASH,
  BACKTICK,
  bytesOf,
  CLOSE_BRACKET,
  CLOSE_PARENTHESIS,
  EQUALS,
  isAlphanumeric,
  latin1,
  PERCENT,
  QUOTE,
} from "../bytes.js";
import { readEscape, readShellQuote } from "./escapes.js";

/** Plain data. */
export interface Layer {
  /** The bytes that open its escapes, as a sum of `SIGN_BITS`. */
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

/** A bit for each byte that may open an escape, or end a layer. */
export const SIGN_BITS = new Uint8Array(256);
for (const [bit, opener] of [BACKSLASH, QUOTE, APOSTROPHE, PERCENT, AMPERSAND, BACKTICK, EQUALS].entries())
  SIGN_BITS[opener] = 1 << bit;
export const [BACKSLASHES, DOUBLED_QUOTES, SHELL_QUOTES] = [BACKSLASH, QUOTE, APOSTROPHE].map(
  (byte) => SIGN_BITS[byte],
);

export const QUOTES = bytesOf(/["'`]/);
/** What may follow a quote that closes a string. */
export const AFTER_QUOTE = bytesOf(/[\s\0,;:)\]}>/.\\&<"'`+|*?%=!\x80-\xff]/, true);
export const IN_WORD = bytesOf(/[\w.\x80-\xff-]/);
export const AFTER_JSON = bytesOf(/[,:}\]\s]/, true);
/** `\a` and `\b` more often open a folder's name than ring a bell. Before a line's end, a backslash is the shell's. */
const STAYS_ESCAPED = bytesOf(/[abefvE\r\n]/);

/** The layer that the escape at a place shows. */
export function layerOf(text: Uint8Array, at: number, start = at): Layer {
  const opener = text[at];
  const openers = SIGN_BITS[opener];
  if (opener === PERCENT || opener === AMPERSAND)
    return { openers, closer: opener === PERCENT ? AMPERSAND : 0, kind: "escapes", start };
  const closer = QUOTES[opener] ? opener : QUOTES[text[at + 1]] ? text[at + 1] : QUOTE;
  return { openers, closer, kind: "unseen", start };
}

/** As `readEscape`, for the opener of any layer. */
export function readLayerEscape(text: Uint8Array, at: number, end: number): number {
  return text[at] === APOSTROPHE ? readShellQuote(text, at, end) : readEscape(text, at, end);
}

/** Whether the escape at a place is the layer's to undo. An escaped quote of another kind belongs to a string inside. */
export function isEscapeOf({ closer }: Layer, text: Uint8Array, at: number): boolean {
  const next = text[at + 1];
  return text[at] !== BACKSLASH || !(STAYS_ESCAPED[next] || (QUOTES[next] && next !== closer));
}

/** The bytes that may have a meaning or an effect in a layer. */
export const stopsOf = ({ openers, closer }: Layer): number =>
  openers | SIGN_BITS[closer] | (closer === AMPERSAND ? SIGN_BITS[EQUALS] : 0);

/** Where a layer `ends`, so does its text. Where it `lapses`, it has shown not to reach so far, and the text goes on as it stands. */
export type Effect = "ends" | "lapses" | "unknown";

/** What a byte that is no escape does to a layer. A word at the place that `mayBeKey` is read on beyond its own string. */
export function effectOn({ closer, kind }: Layer, spot: Spot, at: number, mayBeKey: boolean): Effect | undefined {
  const { text, at: place } = spot;
  const [byte, next] = [text[at], text[at + 1]];
  // `user%5Bpassword%5D=a%26b` has no escapes but those of any query.
  const isQuery = closer === AMPERSAND && kind !== "string";
  if (isQuery && byte === EQUALS && (at === place || /%5d/i.test(latin1(text, at - 3, at)))) return "lapses";
  if (byte !== closer || kind === "endless") return undefined;
  // What leaves `:` and `=` as they are leaves a value's `&` too.
  if (!QUOTES[closer]) return isQuery && /[:=]/.test(latin1(text, place, at)) ? "lapses" : "ends";
  if (at + 1 === spot.end) return spot.mayGrow ? "unknown" : "ends";
  // A selector's string closes with the name too, as in `get('[type=password]')`.
  const closesKey = at === place || (at === place + 1 && text[place] === CLOSE_BRACKET && next === CLOSE_PARENTHESIS);
  if (mayBeKey && closesKey) return "lapses";
  if ((kind === "unseen" ? AFTER_JSON : AFTER_QUOTE)[next]) return "ends";
  return closer !== QUOTE && isAlphanumeric(text[at - 1]) ? undefined : "lapses";
}
