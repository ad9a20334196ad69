// A value with no quotes: where it ends, and what its line says of whether it is data, code or prose.
import { findByte, SEMICOLON, SPACE } from "../../bytes.js";
import { isLinePrefix } from "../../decode/line-prefixes.js";
import { ahead, behind, bytesOf, type Cursor, END, QUOTES, WORD_ENDS } from "./cursor.js";
import { type Entry, isLong, report } from "./entry.js";
import {
  isGenerated,
  isPlainWords,
  isSentence,
  JUDGED_BYTES,
  mayBeSecret,
  measure,
  Sign,
  type Value,
} from "./judge.js";
import { Strength } from "./names.js";
import type { Rest } from "./tasks.js";

const { Tight, Variable, Argument, Prose, Statement, Indented, InSentence, WordsFollow, Minified, InCall } = Sign;

/** What may stand before a value, with its name and its gap. */
const LEADS = (
  [
    [
      Statement,
      /(?:\b(?:const|let|var|val|final|return|if|while|def|define|type|pub|class|struct) +|[$@*]|->|\b(?:self|this|cls)\.|\w \? )[\w.]+[ \t]*[:=]?[ \t]*/,
    ],
    [Statement, /\w\([^()\n]*\w: |(?:^|[^\w ] ?|\W )PASS: /],
    [Indented, /(?:[ \t]{2}|(?<!\d)\t|, )[\w.]+[ \t]+=[ \t]*|["']: /],
    [WordsFollow, /\b(?:(?:to|not|cannot) [a-z]+|(?:[Ee]rror|while) [a-z]+ing)(?: [\w-]+){1,3}: /],
    [InSentence, /[a-z] [\w-]+: |\b[a-z]+:/],
    [InCall, /(?:\w\([^()\n]*|\w=\w+, \w*| {8}\w*)\w=/],
    [Variable, /\b[A-Z\d]+(?:_[A-Z\d]+)+: +/],
    [Minified, /(?:(?:[({,!]|\D:|&&|\|\|)[\w$]|[;}][a-z_$]|\b[\w$]{1,2}\.)[\w$.]*[:=]/],
  ] as const
).map(([sign, lead]) => ({ sign, lead: behind(lead) }));

const PLAIN = bytesOf(/[^ \t\r\n\0"'`\\&;,<>)\]}]/);
/** `&page=`, `;User Id=`, `,user:`, or a tag. */
const NEXT_FIELD = ahead(
  /&[a-z]=|(?:&(?:amp;)?|[;,])(?:[a-z_]{2}|[A-Z][a-z]{2}|[A-Z]{3})[\w.%[\]-]*(?: [A-Z]\w+)?=|,"?[A-Za-z][a-z_]{2}\w*"?:|<\/[a-z]+[:>]|<br[ />]|&[lr][sd]quo;/,
);
const CLOSERS = bytesOf(/[,;)\]}>"'`]/);
const CLAUSE_ENDS = bytesOf(/[.:,;)\]}>"'`*]/);
const OPENERS = new Map([")(", "][", "}{", "><"].map((pair) => [...Buffer.from(pair)] as [number, number]));
const END_OF_STATEMENT = ahead(/\)*[;,][ \t]*[\r\n\0]|\)*; [}/]| (?:[-+*?%=<{] ?|\|\| |or |if )|\)?:[\r\n]/);
/** What ends a declaration, or a measure. */
const OTHER_ENDING = ahead(/\)?; ?[\\\r\n]| (?:bit|byte|char|digit|second|day|of )/);
/** In a connection string a value may hold blanks, and within braces anything. */
const IN_CONNECTION = ahead(/\{(?:[^\r\n\0}]|\}\}){1,64}\}|[^\s;"=]+(?: [^\s;"=]+){1,7}(;)/);
/** The words that fill a line, or a field of it. */
const PHRASE = ahead(/(?: [\w\xc3-\xdf][\w'!?.@\x80-\xdf-]*){1,23}([\r\n\0,]| [ \t\r\n\0#]| [\w.-]+[=:])/);
const COMMAND = ahead(
  / (?:psql|pg_\w+|mysql\w*|np[mx]|node|yarn|python3?|docker|make|(?:ba)?sh|sudo|go|cargo|bundle|git|gh|terraform|kubectl|helm|java)[\s]/,
);
const MORE_WORDS = ahead(/ +[A-Za-z(][\w']*[\s,.)]/);
/** After a flag's argument more words are usual, but not those of a sentence or of a help text's second column. */
const EXPLANATION = ahead(/ {2,}[A-Za-z]| (?:is|to|and|or|the|in|if|option|flag) /);

/** Whether only line prefixes stand before the name. */
export function opensLine(cursor: Cursor, { nameStart }: Entry): boolean {
  if (nameStart < 0) return true;
  const start = nameStart - QUOTES[cursor.before(nameStart)];
  const lineStart = cursor.lineStart(start);
  return lineStart === start || isLinePrefix(cursor.text, lineStart, start);
}

/** A line of an environment file has nothing after its value. */
function fillsLine(cursor: Cursor, entry: Entry): boolean {
  return (entry.signs & (Variable | Tight)) === (Variable | Tight) && opensLine(cursor, entry);
}

/** Skips to the blank or the field that ends a value. Returns where its first punctuation is. */
function skipWord(cursor: Cursor, entry: Entry): number {
  const { text, at: start } = cursor;
  const stop = Math.min(cursor.end, start + JUDGED_BYTES);
  for (let punctuation = stop; ; cursor.at++) {
    let { at } = cursor;
    while (at < stop && PLAIN[text[at]]) at++;
    cursor.at = at;
    punctuation = Math.min(punctuation, at);
    const byte = cursor.peek();
    if (WORD_ENDS[byte] || byte === entry.delimiter || isLong(cursor, start)) return punctuation;
    if (cursor.sees(NEXT_FIELD) && !fillsLine(cursor, entry)) return punctuation;
  }
}

/** Steps back over the punctuation that closes something else. */
function trim(cursor: Cursor, start: number, closers: Uint8Array): void {
  for (const { text } = cursor; cursor.at > start && closers[text[cursor.at - 1]]; cursor.at--) {
    const opener = OPENERS.get(text[cursor.at - 1]);
    if (opener !== undefined && findByte(text, opener, start, cursor.at) < cursor.at) return;
  }
}

/** After a value's first word: takes the words that follow if all may be a passphrase, or else notes them. */
function readOn(cursor: Cursor, entry: Entry, first: Value): void {
  const { signs, name } = entry;
  const { start, end } = first;
  if (signs & (Argument | Prose)) {
    if (signs & Prose && cursor.sees(OTHER_ENDING)) entry.signs |= Statement;
    if (signs & Argument && cursor.sees(EXPLANATION)) entry.signs |= WordsFollow;
    return;
  }
  if (
    !(signs & Tight && signs & Variable) &&
    cursor.sees(END_OF_STATEMENT) &&
    !(signs & Tight && cursor.glance() === SPACE)
  )
    entry.signs |= Statement;
  if (
    cursor.glance() !== SPACE ||
    !PLAIN[cursor.text[start]] ||
    "([{".includes(String.fromCharCode(cursor.text[start]))
  )
    return;
  // After `NAME=value` a command may follow.
  const isAlone = (): boolean =>
    (cursor.isView || isPlainWords(first, false)) && !cursor.sees(COMMAND) && opensLine(cursor, entry);
  const mayBePhrase = name.strength >= Strength.Ambiguous && (!(signs & Tight) || isAlone());
  // The words may fill a string, as they would a line.
  if (name.strength >= Strength.Ambiguous) cursor.raiseDoubt();
  const phrase = mayBePhrase ? cursor.skip(PHRASE) : undefined;
  const isEnough = phrase && (!(signs & Tight) || signs & Variable || phrase.lastIndexOf(" ") > 0);
  if (isEnough && !isSentence(cursor.credentials.vocabulary, signs, measure(cursor.text, start, cursor.at))) return;
  cursor.at = end;
  if (!(signs & Tight) && cursor.sees(MORE_WORDS)) entry.signs |= WordsFollow;
}

export function readUnquoted(cursor: Cursor, entry: Entry): Rest | undefined {
  const { text, at: start } = cursor;
  const isConnection = entry.delimiter === SEMICOLON && cursor.skip(IN_CONNECTION) !== undefined;
  const punctuation = isConnection ? cursor.at : skipWord(cursor, entry);
  const goesOn = isLong(cursor, start);
  if (!goesOn && entry.signs & Prose) trim(cursor, start, CLAUSE_ENDS);
  else if (!goesOn && punctuation < cursor.at && !fillsLine(cursor, entry)) trim(cursor, start, CLOSERS);
  let value = measure(text, start, cursor.at);
  if (cursor.at === start || cursor.starved) return undefined;
  if (!isGenerated(value) && (entry.name.strength > Strength.Weak || mayBeSecret(entry.name, entry.signs, value))) {
    for (const { sign, lead } of LEADS) if (cursor.behind(lead, start) !== undefined) entry.signs |= sign;
    if (!goesOn) readOn(cursor, entry, value);
    if (cursor.at > value.end) value = measure(text, start, cursor.at);
  }
  if (entry.form === "assignment" && isPlainWords(value, (entry.signs & Tight) !== 0)) entry.form = "words";
  else if (entry.form === "assignment" && punctuation < value.end) entry.form = "punctuated";
  return report(cursor, entry, value, goesOn ? SPACE : END);
}
