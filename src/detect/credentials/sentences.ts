// Running text in any language. No word says where the value is, so each of the next few is looked at, and only one
// that is plainly a chosen password or a key is judged.
import { latin1, SPACE } from "../../bytes.js";
import { readLinePrefix } from "../../decode/line-prefixes.js";
import { collect } from "./collections.js";
import { bytesOf, LINE_ENDS } from "./cursor.js";
import type { Entry } from "./entry.js";
import { Sign } from "./judge.js";
import { isGenerated, JUDGED_BYTES, KINDS, Kind, measure } from "./measure.js";
import { Strength } from "./names.js";
import { type Phrases, phrases, sees, skip } from "./phrases.js";
import { isRandomSpan } from "./token.js";
import { trim } from "./unquoted.js";

const { Blank, Foreign, Letter, Digit, Symbolic, Markup } = Kind;
const MAX_WORDS = 10;
const MAX_BLANK_LINES = 2;
const LEAST_BYTES = 8;
const LEAST_KEY_BYTES = 20;

const IN_WORD = bytesOf(/[!#-&(-_a-~\x80-\xbf\xc3-\xdf]/);
/** Quotes of any script, and the scripts that part no words. */
const BETWEEN_WORDS = bytesOf(/[ \t"'`*:\x80-\xc2\xe0-\xff]/);
const CLOSERS = bytesOf(/[.,:;?)*]/);
const FULL_STOPS = bytesOf(/[.?;{]/);
/** An assignment, or a marker that stands where the value was. */
const NOT_PROSE = bytesOf(/[=[]/);
const OPENING = phrases("‹|,› |:‹| ›E|: I / ");
/** After these comes whose password it is, or where. */
const OWNER = phrases(
  "‹for|of|from|by|on|at|in|user|username|login|host|server|cluster|id|name|named|version|ticket|sent to›‹|:› ",
);
const SENT = phrases("sent ");
/** After these the value is expected, and need not be as plain. */
const COPULA = phrases("‹is|be|now|ist|lautet|es|est|é|è|är|er› ");
const NEXT_LINE = phrases("‹| ›\n");
const LINE_END = phrases("‹| ›E");

/** A capital, a small letter and a digit, or a symbol with two of them. Paths, addresses and code have other signs. */
const CHOSEN =
  /^(?=[^-$%&#@])(?:(?=.*[A-Z])(?=.*[a-z])(?=.*\d)|(?=.*[A-Za-z])(?=.*\d)(?=.*[!#$%&*]|.*@\d+$)|(?=.*[A-Z])(?=.*[a-z][!@#$].))[A-Za-z\d!@#$%^&*+?\x80-\xff-]+$/;
const STANDARD =
  /(?:base|sha|md|aes|rsa|utf|int|float|win|windows|auth|pkcs|kdf|argon|ipv|tlsv?|sslv?|http|rfc|iso|wpa|krb|socks|\bed|fido|\bec|\bx)-?\d{1,5}(?![\d!@#$])(?<=\D(?:[1-8]|1[0-26]|32|64|128|256|384|509|512|25519|8601))|[a-z]V\d$|\dT\d\d|[a-z][23]D$|^0x|^1password/i;

/** Judges the word from `start` to the cursor. Only where a value is expected may it be a key that looks like an id. */
function hides(entry: Entry, start: number, isExpected: boolean): boolean {
  const { text, at: end } = entry;
  if (end - start >= JUDGED_BYTES) return false;
  trim(entry, start, CLOSERS);
  const value = measure(text, start, entry.at);
  const word = latin1(text, start, entry.at);
  const isChosen =
    word.length >= LEAST_BYTES &&
    (CHOSEN.test(word) || (isExpected && /^[a-z]{4,}\d{2,}$/.test(word))) &&
    (isGenerated(value) || !STANDARD.test(word));
  const isKey =
    isExpected && word.length >= LEAST_KEY_BYTES && /^[\w+-]+=*$/.test(word) && isRandomSpan(text, start, entry.at);
  // After `secret`, a word with a number is more often the name of one.
  const mayBeName =
    entry.name.strength === Strength.Secret && !isExpected && /^[\w-]+$/.test(word) && !isGenerated(value);
  [entry.form, entry.signs] = ["prose", Sign.Cell];
  if (isKey || (isChosen && !mayBeName)) entry.report(value);
  entry.at = end;
  return entry.judged?.secret === true;
}

/** Skips the next word, and returns where it starts. Nothing before it is held back. */
function skipWord(entry: Entry): number {
  entry.skipAll(BETWEEN_WORDS);
  const start = entry.at;
  entry.hold = start;
  entry.skipAll(IN_WORD);
  return start;
}

/** Most lines of logs end with no word that mixes letters with more, and with no markup. One pass over the bytes tells. */
export function isPlainLine({ text, end }: Entry, from: number): boolean {
  // What may end a header's cell.
  if (text[from] !== SPACE || !(KINDS[text[from + 1]] & Letter)) return false;
  const [kindOf, breaks] = [KINDS, Blank | Foreign];
  const stop = Math.min(end, from + JUDGED_BYTES);
  for (let at = from, start = from, kinds = 0; at < stop; at++) {
    const kind = kindOf[text[at]];
    kinds |= kind;
    if (!(kind & breaks)) continue;
    const isMixed = at - start >= LEAST_BYTES && kinds & Letter && kinds & (Digit | Symbolic);
    if (isMixed || kinds & Markup) return false;
    if (LINE_ENDS[text[at]]) return true;
    if (kind !== Blank) continue;
    start = at + 1;
    kinds = 0;
  }
  return false;
}

/** The cursor is after the name. */
export function readSentence(entry: Entry): void {
  entry.hold = entry.end;
  if (!sees(entry, OPENING) || entry.holds("  ")) return;
  for (let words = 0, previous = -1; words < MAX_WORDS; words++) {
    const start = skipWord(entry);
    const { at: end } = entry;
    const follows = (table: Phrases): boolean => previous >= 0 && sees(entry, table, previous);
    if (entry.starved || (end - start >= LEAST_BYTES && !follows(OWNER) && hides(entry, start, follows(COPULA))))
      return;
    if (entry.holds(":", end - 1) && skip(entry, NEXT_LINE)) return void readBelow(entry);
    if (start === end || NOT_PROSE[entry.text[start]] || FULL_STOPS[entry.text[end - 1]]) return;
    if (!follows(SENT)) previous = start;
  }
}

/** A lone word on the next line that is not blank. */
function readBelow(entry: Entry): void {
  const { model } = collect(entry, entry.nameStart, 0);
  for (let lines = 0; lines <= MAX_BLANK_LINES; lines++) {
    entry.hold = entry.at;
    const line = readLinePrefix(model, entry.text, entry.at, entry.end, !entry.mayGrow);
    entry.starved ||= line === undefined;
    if (line === undefined) return;
    entry.at = line.start;
    if (skip(entry, NEXT_LINE)) continue;
    const start = skipWord(entry);
    if (entry.at - start >= LEAST_BYTES && sees(entry, LINE_END)) hides(entry, start, true);
    return;
  }
}
