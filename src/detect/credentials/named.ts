// From a cue: reads the name and the gap after it, and hands on to the value or the collection that follows.
import {
  AMPERSAND,
  BACKSLASH,
  CLOSE_BRACE,
  COLON,
  COMMA,
  isContinuation,
  PERCENT,
  QUOTE,
  SEMICOLON,
  SPACE,
} from "../../bytes.js";
import { collect, NUMBER, openCollection } from "./collections.js";
import { ALPHANUMERICS, ahead, BLANKS, behind, bytesOf, type Cursor, QUOTES, WORD_ENDS } from "./cursor.js";
import { type Entry, entryOf } from "./entry.js";
import { gapsAt } from "./gaps.js";
import { Sign } from "./judge.js";
import { noteEscape } from "./layers.js";
import { rateName, Strength } from "./names.js";
import { NOISE_BITS, rarityOf } from "./rarity.js";
import type { Task } from "./tasks.js";
import { readElement, readValue } from "./values.js";
import { WORD_LISTS } from "./vocabulary.js";

const { Tight, Variable, Query, Prose } = Sign;
const { parameter, header, cookie } = WORD_LISTS;
const MAX_NAME_BYTES = 100;
const LEAST_NOISE_BYTES = 12;
/** How far before a name an entry of several words may begin. */
const QUALIFIER_BYTES = 16;
/** Letters of two bytes are part of a name. Longer characters are punctuation, or of scripts that part no words. */
const NAME = bytesOf(/[\w.\x80-\xdf-]/);
const NAME_BEHIND = bytesOf(/[\w.\x80-\xe1\xe3-\xee-]/);
const NO_LOWER_CASE = bytesOf(/[A-Z\d_.-]/);
const IN_WORD = bytesOf(/[^ \t\r\n\0:]/);
const [DOT, HYPHEN, EQUALS, GREATER, QUESTION_MARK, STAR, BACKTICK, CAPITAL_D] = Buffer.from(".-=>?*`D");
const PARAMETER = behind(/(?:[?&;]|, ?)[\w-]+|_session|sessionid/);
/** What a prompt shows for each key. It is skipped and never held back, so that a live terminal keeps up. */
const STARS = ahead(/(?:\*|\xe2\x80[\xa2\xba]|\xe2\x97\x8f|\xe2\x9d\xaf|\xc2\xbb)+ */);
const END_OF_MASK = ahead(/\w{1,4}[^\w]/);
const TYPE = ahead(/(?:&(?:'static )?str|[Ss]tring|str|bytes|SecretStr|Optional\[str\])(?: \| \w+)? ?= ?([bru]?["'`])/);
const COMPARISON = ahead(/==[ ="']|==[\w$.]+[)&|;,?]/);
const COMMAND_OUTPUT = ahead(/`[a-z][\w/.-]+ /);
const MAX_SUBJECT_WORDS = 4;
const SUBJECT_ENDS = [": ", " is: ", " is set to ", " is ", " was ", " to "];
const MAY_END_SUBJECT = bytesOf(new RegExp(`[${SUBJECT_ENDS.map((link) => link[1]).join("")}]`));
const CHANGE = ahead(/ -> (")/);

/** Whether a dot or a hyphen here is punctuation, as at a sentence's end, in a row of dots or in `->`. */
function endsName(cursor: Cursor, byte: number): boolean {
  if (byte === DOT) return !NAME[cursor.glance(1)] || cursor.glance(1) === DOT;
  return !NAME[byte] || (byte === HYPHEN && cursor.glance(1) === GREATER);
}

/** An id or a piece of base64 ends in `Pw` or `Key` by chance, and is no name. */
function endsInNoise(cursor: Cursor, end: number): boolean {
  const start = cursor.runStart(end, ALPHANUMERICS);
  return end - start >= LEAST_NOISE_BYTES && rarityOf(cursor.text, start, end) >= NOISE_BITS;
}

/** The cursor is at a byte of a name. */
export function readName(cursor: Cursor): Task | undefined {
  const { text, credentials } = cursor;
  const cue = cursor.at++;
  while (cursor.at - cue < MAX_NAME_BYTES && !endsName(cursor, cursor.glance())) cursor.at++;
  const end = cursor.at;
  let start = cursor.runStart(cue, NAME_BEHIND);
  while (start < cue && isContinuation(text[start])) start++;
  const before = cursor.before(start);
  const quotes = QUOTES[cursor.glance()];
  cursor.anchor = end + quotes;
  if (before === BACKSLASH || before === PERCENT) noteEscape(cursor, start - 1);
  noteEscape(cursor, end);
  if (before === QUOTE && cursor.glance() === QUOTE && cursor.glance(1) === QUOTE) cursor.layer = "cell";
  // `PRIVATE KEY-----` is no name.
  if (cursor.starved || cursor.layer || text[end - 1] === HYPHEN) return undefined;

  const from = before === SPACE ? Math.max(start - QUALIFIER_BYTES, cursor.floor) : start;
  // Java joins a property's name to its flag: `-Dpwd=x`.
  const isProperty = text[start] === HYPHEN && text[start + 1] === CAPITAL_D;
  const name =
    rateName(credentials.vocabulary, text, start, end, from) ??
    (isProperty ? rateName(credentials.vocabulary, text, start + 2, end) : undefined);
  if (name === undefined || name.strength === Strength.Harmless) return undefined;
  if (name.strength < Strength.Secret && endsInNoise(cursor, end)) return undefined;
  const entry = entryOf(name, name.strength <= Strength.Faint ? "faint" : "assignment", 0, start, end);
  const separator = cursor.glance(quotes);
  const next = cursor.glance(quotes + 1);
  if (separator === EQUALS && quotes === 0 && next !== GREATER) return readEquals(cursor, entry, next);
  if (name.lists & parameter) return undefined;
  if (separator === COLON && (quotes > 0 || WORD_ENDS[next])) {
    cursor.at += quotes + 1;
    return readAssigned(cursor, entry);
  }
  return cursor.skipText(" for ") || cursor.skipText(" of ") ? readSubject(cursor, entry) : readGap(cursor, entry);
}

/** `name=value`, where what stands before the name tells what ends the value. */
function readEquals(cursor: Cursor, entry: Entry, next: number): Task | undefined {
  const { name, nameStart, nameEnd } = entry;
  if (next === EQUALS && cursor.sees(COMPARISON)) return readGap(cursor, entry);
  if (name.lists & parameter && cursor.behind(PARAMETER, nameEnd) === undefined) return undefined;
  const isVariable = cursor.runStart(nameEnd, NO_LOWER_CASE) === nameStart;
  // After an empty value comes the next name, or a command.
  if (WORD_ENDS[next] && (isVariable || !BLANKS[next])) return undefined;
  entry.signs = WORD_ENDS[next] ? 0 : isVariable ? Tight | Variable : Tight;
  const before = cursor.before(nameStart);
  if (before === AMPERSAND || before === QUESTION_MARK || name.lists & parameter)
    [entry.signs, entry.delimiter] = [Tight | Query, AMPERSAND];
  if (cursor.before(cursor.runStart(nameStart, BLANKS)) === SEMICOLON)
    [entry.form, entry.delimiter] = ["connection", SEMICOLON];
  cursor.at++;
  return readAssigned(cursor, entry);
}

/** `the password for the staging db is x`. Logs are full of `password for`, so this takes no pattern. */
function readSubject(cursor: Cursor, entry: Entry): Task | undefined {
  for (let words = 0; words < MAX_SUBJECT_WORDS && cursor.skipAll(IN_WORD) > 0; words++) {
    if (MAY_END_SUBJECT[cursor.glance(1)] && SUBJECT_ENDS.some((link) => cursor.skipText(link))) {
      [entry.form, entry.signs] = ["prose", Prose];
      return entry.name.strength >= Strength.Weak ? readValue(cursor, entry) : undefined;
    }
    if (!cursor.skipText(" ")) break;
  }
  return undefined;
}

function readGap(cursor: Cursor, entry: Entry): Task | undefined {
  const strength = entry.name.vague && entry.name.strength < Strength.Password ? Strength.Lone : entry.name.strength;
  // Within a string, a gap may hold escapes.
  if (cursor.glance() !== SPACE && strength > Strength.Lone) cursor.raiseDoubt();
  for (const { form, signs, gap, lead, least } of gapsAt(cursor)) {
    if (strength < least) continue;
    const before = lead ? cursor.behind(lead, entry.nameEnd) : "";
    if (before === undefined || cursor.skip(gap) === undefined) continue;
    if (form === "none" && !cursor.starved) return undefined;
    if (form === "none") {
      // With more text this row may not fit after all, so a later one must say what to hold back.
      cursor.at = entry.nameEnd;
      continue;
    }
    if (form === "part") return collect(cursor, entry.name, entry.nameEnd - before.length, 0, "--");
    entry.signs = signs;
    if (signs & Variable) entry.delimiter = CLOSE_BRACE;
    if (form === "assignment") return readAssigned(cursor, entry);
    entry.form = form;
    return form === "element" ? readElement(cursor, entry) : readValue(cursor, entry);
  }
  return undefined;
}

function readAssigned(cursor: Cursor, entry: Entry): Task | undefined {
  const { name, signs } = entry;
  if (name.lists & (header | cookie)) entry.form = name.lists & header ? "header" : "cookie";
  if (QUOTES[cursor.text[entry.nameEnd]]) entry.delimiter = COMMA;
  cursor.skipAll(BLANKS);
  const first = cursor.glance();
  if (!(signs & Tight) && (first === STAR || first >= 0x80)) {
    const stars = cursor.skip(STARS);
    cursor.holdHere();
    if (cursor.starved || (stars?.startsWith("***") && cursor.sees(END_OF_MASK))) return undefined;
    if (stars) entry.signs |= Prose;
  }
  cursor.holdHere();
  if (!(signs & Tight) && cursor.text[entry.nameEnd] === COLON) cursor.skip(TYPE);
  if (signs & Tight && first === BACKTICK && cursor.sees(COMMAND_OUTPUT)) return undefined;
  if (cursor.text[entry.nameEnd] === QUOTE && first !== QUOTE && cursor.sees(NUMBER))
    [entry.form, entry.signs] = ["number", Sign.Literal];
  const next = openCollection(cursor, entry) ?? readValue(cursor, entry);
  // Terraform plans a change as `"old" -> "new"`.
  const isChange = !next && first === QUOTE && cursor.judged && cursor.glance() === SPACE && cursor.skip(CHANGE);
  return isChange ? { ...collect(cursor, name, entry.nameStart, 1), left: 1 } : next;
}
