// Finds where a value ends, and has it judged.
import { BACKSLASH, QUOTE, SEMICOLON, SPACE } from "../../bytes.js";
import type { Form } from "./compile.js";
import { ALPHANUMERICS, ahead, bytesOf, type Cursor, END, LINE_ENDS, QUOTES } from "./cursor.js";
import { JUDGED_BYTES, judge, measure, Sign, type Value } from "./judge.js";
import { noteEscape } from "./layers.js";
import type { Name } from "./names.js";
import type { Task } from "./reader.js";
import { readUnquoted } from "./unquoted.js";
import { FOLDED, SEPARATOR, WORD_LISTS } from "./vocabulary.js";

/** A name, and what is known so far of how its value is written. */
export interface Entry {
  readonly name: Name;
  /** Or a detector. */
  form: Form | number;
  signs: number;
  /** Where the name is, if the step began at it. */
  readonly nameStart: number;
  readonly nameEnd: number;
  /** A byte that ends an unquoted value, as `&` does in a query. */
  delimiter: number;
}

/** The remainder of a hidden value that is too long to judge whole. */
export interface Rest {
  readonly step: "rest";
  /** Its closing quote, `SPACE` for a word, or `SEMICOLON` for all up to a quote or the line's end. */
  readonly closer: number;
  readonly next: Task | undefined;
}

export function entryOf(name: Name, form: Form | number, signs: number, nameStart = -1, nameEnd = -1): Entry {
  return { name, form, signs, nameStart, nameEnd, delimiter: END };
}

/** `RESET_PASSWORD = "reset-password"` gives a name to a name. */
function repeatsName({ nameStart, nameEnd }: Entry, { text, start, end }: Value): boolean {
  let inName = nameEnd;
  for (let at = end - 1; at >= start; at--) {
    if (FOLDED[text[at]] === SEPARATOR) continue;
    do inName--;
    while (inName >= nameStart && FOLDED[text[inName]] === SEPARATOR);
    if (inName < nameStart || FOLDED[text[inName]] !== FOLDED[text[at]]) return false;
  }
  // One word is how the weakest passwords look.
  return end - start > "password".length || text.subarray(start, end).some((byte) => FOLDED[byte] === SEPARATOR);
}

/** Judges a value. If it goes on from the cursor up to a `closer`, returns the task for its rest. */
export function report(cursor: Cursor, entry: Entry, value: Value, closer = END): Rest | undefined {
  const { vocabulary, detectors } = cursor.credentials;
  const { start, end } = value;
  const detector = typeof entry.form === "number" ? entry.form : detectors[entry.form];
  if (cursor.starved || start >= end || detector < 0) return undefined;
  const reasons = cursor.explains ? [] : undefined;
  const secret = judge(
    vocabulary,
    entry.name,
    entry.signs | (repeatsName(entry, value) ? Sign.Echo : 0),
    value,
    reasons,
  );
  cursor.judged = { start, end, detector, secret, reasons };
  return secret && closer !== END ? { step: "rest", closer, next: undefined } : undefined;
}

/** Whether a value has gone on for longer than is judged. */
export function isLong(cursor: Cursor, start: number): boolean {
  return cursor.at - start >= JUDGED_BYTES || (cursor.isCut && cursor.at + 2 >= cursor.end);
}

const APOSTROPHE = 0x27;
const AFTER_QUOTE = bytesOf(/[\s\0,;:)\]}>/.\\&<"'`+|*?%=!\x80-\xff]/, true);
const QUOTE_IN_STRING = ahead(/'\\''|'"'"'|''([^\s,;)\]}])/);
/** What a debug print puts before a string: `Some(`, `[]string{`, `(string) (len=9) `, `s:9:`, `b`. */
const WRAPPERS = ahead(
  /(?:(?:Some|Str(?:ing)?|Secret(?:Str|String)?)\(|\[\]string\{|\(string\) \(len=\d+\) |\s*string\(\d+\) |s:\d+:|\()*[bfruLN@]?(["'`])/,
);
const WRAPPER = ahead(/(?:Some|Str)\(|Optional\[/);
const MAY_WRAP = bytesOf(/[SOsbfruLN@[(\r\n]/);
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

/** Reads a string from just after its opening quote. One that is never closed ends with its line. */
export function readString(cursor: Cursor, entry: Entry, quote: number): Rest | undefined {
  cursor.holdHere();
  entry.signs = (entry.signs & ~Sign.Statement) | Sign.Literal;
  const header = readHeader(cursor, entry);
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
  const header = QUOTES[cursor.glance()] ? null : readHeader(cursor, entry);
  if (header !== null) return header;
  const quote = cursor.glance();
  if (!QUOTES[quote]) return entry.signs & Sign.Quoted ? undefined : readUnquoted(cursor, entry);
  // A quote with a letter or a digit after it cannot be one that closes a string around the name.
  if (!ALPHANUMERICS[cursor.glance(1)]) cursor.peek();
  const isDoubled = cursor.glance(1) === quote;
  if (isDoubled && quote === QUOTE && ALPHANUMERICS[cursor.glance(2)] && !cursor.starved) cursor.layer ??= "cell";
  cursor.at += isDoubled && cursor.glance(2) === quote && !AFTER_QUOTE[cursor.glance(3)] ? 3 : 1;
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
