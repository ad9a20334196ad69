// Reads a value that something encloses or introduces: a string, a header's, a variable's default, an element's text.
import { APOSTROPHE, BACKTICK, bytesOf, CLOSE_BRACE, CLOSE_BRACKET, CLOSE_PARENTHESIS } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { BLANKS, type Cursor, IN_LINE, NO_QUOTE } from "./cursor.js";
import type { Entry, Rest, Task } from "./entry.js";
import { Sign } from "./judge.js";
import { JUDGED_BYTES, measure } from "./measure.js";
import { phrases, sees, skip, skipTo } from "./phrases.js";
import { readUnquoted, trim } from "./unquoted.js";
import { WORD_LISTS } from "./vocabulary.js";

const { Literal, Tight, Variable, Argument, Prose, Statement, WordsFollow, Quoted } = Sign;
const { header, cookie } = WORD_LISTS;
const LETTER_S = 0x73;
const SHELL_QUOTE = "'\\''";
const ENTER_KEYS = ["\\r", "\r"];
const EXTENTS = { word: bytesOf(/[^ \t\r\n\0&<]/), line: IN_LINE };
const IN_COOKIE = bytesOf(/[^ \t\r\n\0;]/);
const AFTER_STRING = bytesOf(/[\s\0,;)\]}]/, true);

/** What code and debug prints put before a string, and before a bare value. */
const WRAPPER = phrases(
  "‹some|str|string|new string|aws.string|string::from|secret|secretstr|secretstring|secret::new|buffer.from|[]byte|›(‹|\n›‹| ›",
  "‹ok|optional.of|W::new|W::from|securestring|sensitive|ptr.to|W.string|W.secret›(^'|sql.nullstring{string: ",
  "‹|W.›‹md5|sha0|crypt|hash|hashsync|hashpw|password_hash|generate_password_hash|make_password›(‹|b›^'|<<^'|~‹c|s›^'|just ^'|some ^'",
  "[]string{|(string) (len=0) |‹|\n ›string(0) |‹string|0xN|{string@0}› ^'|s:0:|‹b|f|r|u|l|n|@›^‹'|\\›",
);
const BARE_WRAPPER = phrases("some(|str(|optional[|$(echo ‹|-n ›^A");
/** Go prints a header's value as a list with no quotes. */
const HEADER_LIST = phrases("[^‹W |P=›");
const COMMAND_OUTPUT = phrases("LN ");
/** A bearer token has a rule of its own, and the other schemes here have parameters. */
const NO_TOKEN = phrases("bearer ‹I|E›|digest |oauth N=|aws0-|W W='");
const SCHEME = phrases(
  "‹basic|bearer|token|bot|negotiate|ntlm|apikey|api-key|key|ssws|splunk|dpop|aws|sharedkey|oauth›‹ ^S|^E| ^E›",
);
const OTHER_SCHEME = phrases("CN ^SSSSSS");
/** `${env:NAME}` and `${NAME:0:4}` have no default. */
const NO_DEFAULT = phrases(
  "${‹env|localenv|containerenv|input|config|command|self|opt|param|ssm|cf|file|secrets|vault|sys|var›:|${N:‹0:|?|+| ›",
);
const BEFORE_DEFAULT = phrases("${N:‹|-|=›|{{…¦‹| ›default‹(| ›^'III");
const COOKIE = phrases("‹|$›P=");
const NEXT_COOKIE = phrases(";‹| ›‹|$›P=");
const ATTRIBUTE = phrases(";‹| ›‹path=/|expires=W,|max-age=0|domain=|samesite=›");
const ELEMENT_START = phrases("<![cdata[|\n|\n ");
const NEXT_TAG = phrases("‹| ›‹|\n|\n ›<");
const ELEMENT_END = phrases("‹| ›‹|\n|\n ›<‹/|\\/›|]]>");

/** Reads the value that starts here, with quotes or without. */
export function readValue(entry: Entry): Rest | undefined {
  entry.holdHere();
  const { at: start, signs } = entry;
  while (skip(entry, WRAPPER) && entry.at - start < JUDGED_BYTES);
  if (QUOTES[entry.peek()]) return readString(entry, entry.skipQuote());
  entry.at = start;
  if (signs & Quoted) return undefined;
  if (skip(entry, BARE_WRAPPER) || (entry.name.lists & (header | cookie) && skip(entry, HEADER_LIST))) {
    entry.delimiter = entry.holds("[", entry.at - 1) ? CLOSE_BRACKET : CLOSE_PARENTHESIS;
    // Code puts blanks around its `=`, so this is a printed value.
    if (signs & Tight) entry.signs |= Literal;
  }
  return readContent(entry);
}

/** Reads a string from after its opening quote. One that is never closed ends with its line. */
export function readString(entry: Entry, quote: number): Rest | undefined {
  const { at, signs } = entry;
  if (entry.holds(SHELL_QUOTE) || entry.skipQuote() !== quote) entry.at = at;
  else if (!skipThirdQuote(entry, quote)) return undefined;
  if (quote === BACKTICK && signs & Tight && sees(entry, COMMAND_OUTPUT)) return undefined;
  entry.quote = quote;
  entry.signs = (signs & Quoted ? signs : signs & ~(Statement | WordsFollow | Sign.Indented)) | Literal;
  const rest = readContent(entry);
  if (rest) return rest;
  entry.closeString();
  // In JSON, what comes after a flag or a name may be the next key.
  if (signs & (Argument | WordsFollow) && signs & (Argument | Quoted) && entry.holds(":")) entry.judged = undefined;
  return undefined;
}

/** After two quotes, tells a string in triple quotes from an empty one. */
function skipThirdQuote(entry: Entry, quote: number): boolean {
  const { at } = entry;
  if (entry.skipQuote() === quote && !AFTER_STRING[entry.byteAt(entry.at)]) return true;
  entry.at = at;
  return false;
}

function readContent(entry: Entry): Rest | undefined {
  const { lists } = entry.name;
  if (lists & header) {
    if (sees(entry, NO_TOKEN)) return undefined;
    entry.form = "header";
    if (skip(entry, SCHEME)) entry.signs = (entry.signs & (Literal | Prose)) | Argument;
    else if (skip(entry, OTHER_SCHEME)) entry.signs |= Prose;
    if (entry.quote === NO_QUOTE && QUOTES[entry.peek()]) return readValue(entry);
  }
  if (skipToDefault(entry)) return readDefault(entry);
  if (lists & cookie && sees(entry, COOKIE)) return readCookies(entry);
  if (entry.quote === NO_QUOTE) return readUnquoted(entry);
  const start = entry.at;
  do entry.skipAll(IN_LINE, start + JUDGED_BYTES);
  while (entry.quote === APOSTROPHE && skipOwnQuote(entry));
  const { at: end } = entry;
  // What is typed at a prompt ends with the Enter key.
  const enter =
    entry.form === "call" && end - start < JUDGED_BYTES
      ? ENTER_KEYS.find((key) => end - key.length > start && entry.holds(key, end - key.length))
      : undefined;
  if (enter) return entry.report(measure(entry.text, start, end - enter.length));
  return entry.reportFrom(start, "line");
}

export function skipToDefault(cursor: Cursor): boolean {
  return !sees(cursor, NO_DEFAULT) && skip(cursor, BEFORE_DEFAULT);
}

/** A variable stands for a secret, but its default is one. It is read as if the text ended with the value's string. */
function readDefault(entry: Entry): Rest | undefined {
  const { at, quote, end, mayGrow } = entry;
  if (quote !== NO_QUOTE) [entry.end, entry.mayGrow] = [at + entry.skipAll(IN_LINE, at + JUDGED_BYTES), false];
  const stringEnd = entry.at;
  [entry.at, entry.quote, entry.signs, entry.delimiter] = [at, NO_QUOTE, Tight | Variable, CLOSE_BRACE];
  const rest = readValue(entry);
  [entry.at, entry.quote, entry.end, entry.mayGrow] = [Math.max(entry.at, stringEnd), quote, end, mayGrow];
  return rest && quote !== NO_QUOTE ? { ...rest, quote } : rest;
}

/** The shell and SQL close a string and open it again to write its own quote. */
function skipOwnQuote(entry: Entry): boolean {
  const { at } = entry;
  const isDoubled = entry.holds("''") && !AFTER_STRING[entry.byteAt(at + 2)];
  entry.at += entry.holds(SHELL_QUOTE) ? 4 : entry.holds(`'"'"'`) ? 5 : isDoubled ? 2 : 0;
  return entry.at > at;
}

/** After `Set-Cookie` all but the first are attributes. In a list the name is out of sight, so their own names tell. */
function readCookies(entry: Entry): Rest | undefined {
  const start = entry.at;
  const takesAll = (entry.text[entry.nameStart] | 0x20) !== LETTER_S;
  do entry.skipAll(IN_COOKIE, start + JUDGED_BYTES);
  while (takesAll && !(entry.nameStart < 0 && sees(entry, ATTRIBUTE)) && skip(entry, NEXT_COOKIE));
  if (entry.quote === NO_QUOTE) trim(entry, start);
  [entry.form, entry.signs] = ["cookie", Literal | Variable];
  return entry.reportFrom(start, takesAll ? "line" : "word");
}

export function readElement(entry: Entry): Rest | undefined {
  entry.skipAll(BLANKS);
  skip(entry, ELEMENT_START);
  entry.holdHere();
  entry.signs = Literal;
  const start = entry.at;
  if (entry.skipAll(EXTENTS.word, start + JUDGED_BYTES) >= JUDGED_BYTES) return entry.reportFrom(start, "word");
  entry.at = start;
  skipTo(entry, entry.holds("[", start - 1) ? ELEMENT_END : NEXT_TAG, start + JUDGED_BYTES);
  return sees(entry, ELEMENT_END) ? entry.reportFrom(start, "word") : undefined;
}

/** Reads on as far as there is text, and leaves the anchor at the value's end. It is starved only if it gets nowhere. */
export function readRest(entry: Entry, task: Rest): Task | undefined {
  entry.quote = task.quote;
  const hasMoved = entry.skipAll(EXTENTS[task.extent]) > 0;
  entry.anchor = entry.at;
  if (!entry.starved) entry.closeString();
  if (!entry.starved) return task.next;
  entry.at = entry.anchor;
  entry.starved = !hasMoved;
  return task;
}
