// Reads a value in whichever way it is written: a string, a header's, or an element's text.

import { BACKSLASH, CLOSE_BRACE, QUOTE, SEMICOLON, SPACE } from "../../bytes.js";
import { AFTER_QUOTE, ALPHANUMERICS, ahead, bytesOf, type Cursor, END, LINE_ENDS, QUOTES } from "./cursor.js";
import { type Entry, isLong, report } from "./entry.js";
import { measure, Sign } from "./judge.js";
import { noteEscape } from "./layers.js";
import { BEFORE_DEFAULT } from "./placeholders.js";
import type { Rest, Task } from "./tasks.js";
import { readUnquoted } from "./unquoted.js";
import { WORD_LISTS } from "./vocabulary.js";

const [APOSTROPHE, DOLLAR] = Buffer.from("'$");
const DEFAULT = ahead(BEFORE_DEFAULT);
const BASE64_SYMBOLS = bytesOf(/[+/]/);
const QUOTE_IN_STRING = ahead(/'\\''|'"'"'|''([^\s,;)\]}])/);
/** What a debug print puts before a string: `Some(`, `[]string{`, `(string) (len=9) `, `s:9:`, `b`. */
const WRAPPERS = ahead(
  /(?:(?:Some|(?:aws\.|new )?Str(?:ing)?(?:::from)?|Secret(?:Str|String)?(?:::new)?|Buffer\.from|\[\]byte)\(|\[\]string\{|\(string\) \(len=\d+\) |\s*string\(\d+\) |s:\d+:|\()*[bfruLN@]?(["'`])/,
);
const WRAPPER = ahead(/(?:Some|Str)\(|Optional\[/);
const MAY_WRAP = bytesOf(/[SOBansbfruLN@[(\r\n]/);
/** After `Authorization` the scheme stays. A bearer token has a rule of its own. */
const BEARER = ahead(
  /(?:Bearer|bearer|BEARER)(?:[ \t]+[^\s"']|%20|["'\s][\s,])|Digest |OAuth \w+=|[A-Za-z]+ \w+=["'\\]|AWS4-/,
);
const SCHEME = ahead(
  /(?:[Bb]asic|BASIC|[Bb]earer|[Tt]oken|Bot|Negotiate|NTLM|[Aa]pi-?[Kk]ey|[Kk]ey|SSWS|Splunk|DPoP|AWS|SharedKey|OAuth)(?: +|(["'\r\n\0]))/,
);
const OTHER_SCHEME = ahead(/[A-Z][A-Za-z-]{1,23}\d{0,3} ([^\s]{6})/);
const COOKIE = /[\w.$%-]+=(?:\{"[^\s;]*\}|"[\w+/=:.|%-]+"|[^\s;"'`\\]*)/;
const COOKIES = ahead(COOKIE, new RegExp(`(?:; ?${COOKIE.source})*`));
const ONE_COOKIE = ahead(COOKIE);
const ELEMENT_OPENING = ahead(/<!\[CDATA\[|\r?\n\s*/);
const ELEMENT_TEXT = ahead(/[^\s<\0][^<\r\n\0]{0,255}?(\]\]>|\s*<\\?\/)|[^\s<\0]{256}/);

/** Reads a header's value in the ways that only it has. Returns null if none fits. */
function readHeader(cursor: Cursor, entry: Entry): Rest | undefined | null {
  const start = cursor.at;
  if (entry.name.lists & WORD_LISTS.header && entry.form !== "number") {
    if (cursor.sees(BEARER)) return undefined;
    if (cursor.skip(SCHEME)) entry.signs |= Sign.Argument;
    else if (cursor.skip(OTHER_SCHEME)) entry.signs |= Sign.Prose;
    entry.form = "header";
  }
  if (!(entry.name.lists & WORD_LISTS.cookie)) return null;
  cursor.raiseDoubt();
  // After `Set-Cookie` all but the first are attributes.
  const takesAll = (cursor.text[entry.nameStart] | 0x20) !== 0x73;
  if (cursor.skip(takesAll ? COOKIES : ONE_COOKIE) === undefined) return null;
  if (cursor.before(cursor.at) === 0x5d && cursor.before(start) === 0x5b) cursor.at--;
  [entry.form, entry.signs] = ["cookie", Sign.Literal | Sign.Variable];
  return report(
    cursor,
    entry,
    measure(cursor.text, start, cursor.at),
    cursor.isCut && cursor.at + 2 >= cursor.end ? (takesAll ? SEMICOLON : SPACE) : END,
  );
}

/** A variable stands for a secret, but its default is one. Returns null if no such variable starts here. */
function readDefault(cursor: Cursor, entry: Entry): Rest | undefined | null {
  if (cursor.skip(DEFAULT) === undefined) return null;
  [entry.signs, entry.delimiter] = [Sign.Tight | Sign.Variable, CLOSE_BRACE];
  return readValue(cursor, entry);
}

/** Reads a string from just after its opening quote. One that is never closed ends with its line. */
export function readString(cursor: Cursor, entry: Entry, quote: number): Rest | undefined {
  cursor.holdHere();
  entry.signs = (entry.signs & ~Sign.Statement) | Sign.Literal;
  const header = cursor.glance() === DOLLAR ? readDefault(cursor, entry) : readHeader(cursor, entry);
  if (header !== null) return header;
  const start = cursor.at;
  while (!isLong(cursor, start)) {
    const byte = cursor.glance() === quote ? quote : cursor.peek();
    if (byte === APOSTROPHE && byte === quote && cursor.skip(QUOTE_IN_STRING)) continue;
    if (LINE_ENDS[byte] || (byte === quote && (cursor.at === start || AFTER_QUOTE[cursor.glance(1)]))) {
      const value = measure(cursor.text, start, cursor.at);
      if (byte === quote) cursor.at++;
      return report(cursor, entry, value);
    }
    cursor.at += byte === BACKSLASH && !LINE_ENDS[cursor.glance(1)] ? 2 : 1;
  }
  return report(cursor, entry, measure(cursor.text, start, cursor.at), quote);
}

/** Reads the value that starts here, with quotes or without. */
export function readValue(cursor: Cursor, entry: Entry): Rest | undefined {
  cursor.holdHere();
  if (cursor.glance() === 0x28) cursor.raiseDoubt();
  if (MAY_WRAP[cursor.glance()] && cursor.skip(WRAPPERS) === undefined && cursor.skip(WRAPPER))
    entry.delimiter = cursor.before(cursor.at) === 0x28 ? 0x29 : 0x5d;
  if (!(entry.signs & Sign.Query)) noteEscape(cursor, cursor.at, true);
  const readOther = cursor.glance() === DOLLAR ? readDefault : readHeader;
  const header = QUOTES[cursor.glance()] ? null : readOther(cursor, entry);
  if (header !== null) return header;
  const quote = cursor.glance();
  if (!QUOTES[quote]) return entry.signs & Sign.Quoted ? undefined : readUnquoted(cursor, entry);
  // A quote with a letter or a digit after it cannot be one that closes a string around the name.
  if (!ALPHANUMERICS[cursor.glance(1)]) cursor.peek();
  const isDoubled = cursor.glance(1) === quote;
  if (isDoubled && quote === QUOTE && ALPHANUMERICS[cursor.glance(2)] && !cursor.starved) cursor.layer ??= "cell";
  const isTripled = isDoubled && cursor.glance(2) === quote;
  cursor.at += isTripled && (!AFTER_QUOTE[cursor.glance(3)] || BASE64_SYMBOLS[cursor.glance(3)]) ? 3 : 1;
  return readString(cursor, entry, quote);
}

export function readElement(cursor: Cursor, entry: Entry): Rest | undefined {
  cursor.skip(ELEMENT_OPENING);
  cursor.holdHere();
  const start = cursor.at;
  cursor.raiseDoubt();
  cursor.skip(ELEMENT_TEXT);
  entry.signs = Sign.Literal;
  return report(cursor, entry, measure(cursor.text, start, cursor.at), isLong(cursor, start) ? SPACE : END);
}

const REST_ENDS: Readonly<Record<number, Uint8Array>> = {
  [SPACE]: bytesOf(/[ \t\r\n\0"'`&<]/),
  [SEMICOLON]: bytesOf(/[\r\n\0"'`]/),
};

/** Reads on as far as there is text, and leaves the anchor at the value's end. It is starved only if it gets nowhere. */
export function readRest(cursor: Cursor, task: Rest): Task | undefined {
  const { text, end, at: from } = cursor;
  const ends = REST_ENDS[task.closer] ?? LINE_ENDS;
  const quote = QUOTES[task.closer] ? task.closer : END;
  const goesOn = cursor.mayGrow || cursor.isCut;
  // A last backslash waits for the byte that it escapes.
  const stop = goesOn && text[end - 1] === BACKSLASH ? end - 1 : end;
  let at = from;
  while (at < stop && !ends[text[at]] && text[at] !== quote)
    at += text[at] === BACKSLASH && quote !== END && at + 1 < end && !LINE_ENDS[text[at + 1]] ? 2 : 1;
  const isOver = at < stop || !goesOn;
  cursor.starved = !isOver && at === from;
  cursor.anchor = at;
  cursor.at = at < stop && text[at] === quote ? at + 1 : at;
  return isOver ? task.next : task;
}
