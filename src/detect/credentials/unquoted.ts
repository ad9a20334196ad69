// A value with no quotes: where it ends, and what the text after it says of whether it is data, code or prose.
import { BACKSLASH, bytesOf, CLOSE_BRACE, COMMA, END, findByte, SEMICOLON, SPACE } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { BLANKS, WORD_ENDS } from "./cursor.js";
import type { Entry, Rest } from "./entry.js";
import { isSentence, mayBeSecret, Sign } from "./judge.js";
import { isGenerated, isPlainWord, JUDGED_BYTES, measure, type Value, wordsIn } from "./measure.js";
import { Strength } from "./names.js";
import { noiseGoesOn, skipNoisyWords } from "./noise.js";
import { phrases, sees, skip } from "./phrases.js";

const { Literal, Tight, Variable, Argument, Prose, Statement, WordsFollow, Dense, Cell } = Sign;
const MAX_PHRASE_WORDS = 24;

const PLAIN = bytesOf(/[^ \t\r\n\0"'`&;,<>)\]}]/);
const PLAIN_ALPHABETIC = PLAIN.slice().fill(0, 0xe0);
const IN_PHRASE = bytesOf(/[\w'!?.@\x80-\xdf-]/);
const IN_CONNECTION = bytesOf(/[^\r\n\0;"=]/);
const IN_DEFAULT = bytesOf(/[^\r\n\0"'`{}]/);
const CLOSERS = bytesOf(/[,;)\]}>"'`]/);
const CLAUSE_ENDS = bytesOf(/[.:,;)\]}>"'`*]/);
const OPENERS = new Map([")(", "][", "}{", "><"].map((pair) => [...Buffer.from(pair)] as [number, number]));

/** `&page=`, `;User Id=`, `,"user":`, or a tag. A field's name opens as a word does, and a generated value's rest does not. */
const NEXT_FIELD = phrases(
  "&L=|‹&|&amp;|;|,›‹LL|CLL|CCC›‹|P›=|;CL CL=|,‹|'›ALL‹|N›‹|'›:|\",0E",
  "</L‹>|:›|<br‹>| |/›|&‹l|r›‹s|d›quo;",
);
const BRACED = phrases("{…}^;");
const CONTAINER = phrases("[|{");
const NUMBER = phrases("‹|-›0‹|.0›‹|e0|e-0|e+0›^‹ |,|]|}|E›");
const END_OF_PHRASE = phrases("E|,‹ |E|'|N=|N:›| ‹ |#|E›| N‹=|:›");
const OPERATOR = phrases(" ‹-|?›");
/** After `NAME=value` a command may follow. */
const COMMAND = phrases(
  " ‹psql|pg_N|mysql|mysqlN|npm|npx|node|yarn|python|python0|docker|make|sh|bash|sudo|go|cargo|bundle|git|gh|terraform|kubectl|helm|java›‹ |E›",
);
const END_OF_STATEMENT = "‹|)|))›‹;|,›‹| ›E|‹|)›‹; }|; /|:E›";

const after = (has: number, lacks: number, adds: number, ...sources: string[]) => ({
  has,
  lacks,
  adds,
  ending: phrases(...sources),
});

/** The sign that the text after a value adds, where it has some signs and lacks others. The first that fits counts. */
const ENDINGS = [
  after(Cell, 0, 0, "‹| ›E| ‹¦|│|║›"),
  after(Cell, 0, Prose, "S| "),
  after(Prose, 0, Statement, "‹|)›;‹E| \\›| ‹bit|byte|char|digit|second|day|of ›"),
  after(Argument, Prose, WordsFollow, "  W| ‹is|to|and|or|the|in|if|option|flag› "),
  after(Tight, Variable | Argument, Dense, END_OF_STATEMENT),
  after(0, Tight | Argument | Prose, WordsFollow, END_OF_STATEMENT, " ‹-|+|*|?|%|=|<|{|¦¦›| W‹ |,|.|)|E|'W›"),
];

function signsOfEnding(entry: Entry): number {
  for (const { has, lacks, ending, adds } of ENDINGS)
    if ((entry.signs & (has | lacks)) === has && sees(entry, ending)) return adds;
  return 0;
}

/** Skips to the blank or the field that ends a value. Returns where its first punctuation is. */
function skipWord(entry: Entry): number {
  const { at: start, delimiter } = entry;
  const limit = start + JUDGED_BYTES;
  if (delimiter === SEMICOLON) {
    // In a connection string a value may hold blanks, and within braces anything.
    if (skip(entry, BRACED) || (entry.skipAll(IN_CONNECTION, limit) > 0 && entry.peek() === SEMICOLON)) {
      entry.at = Math.max(entry.runStart(entry.at, BLANKS), start);
      return entry.at;
    }
    entry.at = start;
  } else if (delimiter === CLOSE_BRACE) {
    // So may a variable's default.
    if (entry.skipAll(IN_DEFAULT, limit) > 0 && entry.peek() === CLOSE_BRACE) return entry.at;
    entry.at = start;
  }
  // In Chinese or Japanese the sentence goes on after a value with no blank.
  const isEmbedded = entry.text[entry.nameEnd - 1] >= 0x80 && entry.byteAt(start) < 0x80;
  for (let punctuation = limit; ; entry.next()) {
    entry.skipAll(isEmbedded ? PLAIN_ALPHABETIC : PLAIN, limit);
    punctuation = Math.min(punctuation, entry.at);
    const char = entry.at < limit ? entry.peek() : END;
    // The shell's `a\ b` is one word.
    if (char === SPACE && entry.signs & Tight && entry.at > start && entry.before(entry.at) === BACKSLASH) continue;
    if (WORD_ENDS[char] || char === delimiter || (isEmbedded && char >= 0xe0) || entry.starved) return punctuation;
    if (sees(entry, NEXT_FIELD) && !fillsLine(entry) && !noiseGoesOn(entry, start)) return punctuation;
  }
}

/** A line of an environment file has nothing after its value. */
function fillsLine(entry: Entry): boolean {
  return (entry.signs & (Variable | Tight)) === (Variable | Tight) && entry.opensLine();
}

/** Steps back over the punctuation that closes something else. */
export function trim(entry: Entry, start: number, closers = CLOSERS): void {
  while (entry.at > start && entry.at < start + JUDGED_BYTES) {
    const char = entry.before(entry.at);
    const opener = closers[char] ? OPENERS.get(char) : undefined;
    if (!closers[char] || (opener && findByte(entry.text, opener, start, entry.at) < entry.at)) return;
    entry.at--;
    while (QUOTES[char] && entry.at > start && entry.before(entry.at) === BACKSLASH) entry.at--;
  }
}

/** Whether the words after a value's first may be part of it. After `name=a` they must fill a line or a string. */
function mayBePhrase(entry: Entry, first: Value): boolean {
  const { signs, name } = entry;
  if (name.strength < Strength.Ambiguous || signs & (Argument | Prose | Cell)) return false;
  if (!(signs & Tight)) return name.strength >= Strength.Secret || entry.opensLine();
  const { isInString } = entry;
  const opensString = isInString && (signs & Variable) !== 0 && QUOTES[entry.before(entry.nameStart)] === 1;
  return (isPlainWord(first) || isInString) && !sees(entry, COMMAND) && (opensString || entry.opensLine());
}

/** Skips the further words that fill a line or a field of it, if all may be a passphrase or are noise. */
function skipPhrase(entry: Entry, { text, start, end }: Value): boolean {
  const least = (entry.signs & (Tight | Variable)) === Tight ? 2 : 1;
  let words = 0;
  while (
    words < MAX_PHRASE_WORDS &&
    !sees(entry, END_OF_PHRASE) &&
    !sees(entry, OPERATOR) &&
    entry.next() === SPACE &&
    entry.skipAll(IN_PHRASE) > 0
  )
    words++;
  if (words >= least && IN_PHRASE[text[start]] && IN_PHRASE[entry.before(entry.at)] && sees(entry, END_OF_PHRASE)) {
    const phrase = measure(text, start, entry.at);
    if (!isSentence(wordsIn(entry.credentials.vocabulary, phrase), entry.signs, phrase)) return true;
  }
  entry.at = end;
  return entry.delimiter === END && !sees(entry, END_OF_PHRASE) && skipNoisyWords(entry, start);
}

export function readUnquoted(entry: Entry): Rest | undefined {
  const { text, at: start, signs } = entry;
  // In JSON a number's marker needs quotes.
  const isJson =
    entry.delimiter === COMMA &&
    (entry.nameEnd < 0 ? !entry.isInString : entry.holds('"', entry.nameEnd) && !entry.isEscaped(entry.nameEnd));
  if (isJson && skip(entry, NUMBER)) {
    [entry.form, entry.signs] = [entry.form === -1 ? -1 : "number", Literal];
    return entry.reportFrom(start, "word");
  }
  if (isJson && sees(entry, CONTAINER)) return undefined;
  const punctuation = skipWord(entry);
  if (signs & (Prose | Cell)) trim(entry, start, CLAUSE_ENDS);
  else if (punctuation < entry.at && !fillsLine(entry)) trim(entry, start);
  const value = measure(text, start, entry.at);
  const isLong = entry.at - start >= JUDGED_BYTES;
  if (entry.at > start && !isLong && !entry.starved && !isGenerated(value) && mayBeSecret(entry.name, signs, value)) {
    if (entry.peek() === SPACE && mayBePhrase(entry, value) && skipPhrase(entry, value)) {
      if (entry.form === "assignment") entry.form = "words";
      return entry.reportFrom(start, "word");
    }
    entry.signs |= signsOfEnding(entry);
  }
  if (entry.form === "assignment" && !(signs & Tight) && isPlainWord(value)) entry.form = "words";
  else if (entry.form === "assignment" && punctuation < entry.at) entry.form = "punctuated";
  return entry.report(value, isLong ? "word" : undefined);
}
