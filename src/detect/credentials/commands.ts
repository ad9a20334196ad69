// Follows a command from its program's name, word by word, until a usage says that a word is a secret. The words may be
// those of a shell's line, or the items of a list.
import { APOSTROPHE, BACKSLASH, bytesOf, COMMA, END, latin1, QUOTE } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { spend } from "../../meter.js";
import { IN_LINE, NO_QUOTE, WORD_ENDS } from "./cursor.js";
import { ARGUMENT, type Command, type Entry, type Rest, type Task } from "./entry.js";
import { Sign } from "./judge.js";
import { measure } from "./measure.js";
import { type Name, Strength } from "./names.js";
import { phrases, sees, skip } from "./phrases.js";
import { OPERAND, type Programs, type Usage } from "./usages.js";
import { readString, readValue } from "./values.js";

const SPENT = -1;
/** A step ends after this many bytes, so that a command may be of any length. */
const STEP_BYTES = 96;
/** A quote that never closes must not make all the text after it part of the command. */
const MAX_QUOTED_LINES = 100;
const [WORD_COST, USAGE_COST] = [150, 20];
const KEY_AS_USER: Name = { ...ARGUMENT, strength: Strength.Faint };

const IN_PROGRAM = bytesOf(/[\w.-]/);
const WITHIN_NAME = bytesOf(/[ ,"']/);
const FIRST_PART = /^\w*[.-]/;
/** A command goes on over a line break after a backslash, or in a list. So it does in a record's `args`. */
const TO_WORD = phrases(" |‹| ›,|‹| ›‹,|\\›\n|‹| ›\n‹| ›- ", "‹|]›‹,|, |,\n|,\n |\n|\n ›‹'args'|args›:‹| ›[‹|\n›");
const NO_WORD = bytesOf(/[\s\0;|&)\]>#]/, true);
const UNQUOTED = bytesOf(/[^\s\0;|&"',\\]/);
const QUOTED = bytesOf(/[^"'\\]/);
const IN_USER = bytesOf(/[\w.@+$\\{}/-]/);
const WORD_END = phrases("‹ |,|E›|'‹,|]|)›|' ‹-|'›|'E");
/** A router says by a digit how a key is encoded. */
const OPTION = phrases("‹|'›-|0‹ |E›");
const OTHER_OPTION = phrases("‹|'›‹-|/W |/W:›");
/** A folder may have a program's name, as in `find /var/lib/mysql -prune`. */
const OTHER_FLAG = phrases("-‹print|print0|printf|prune|perm|path|pthread|pipe|pedantic›B");
/** A comma or an `&` that does not end its word, with the character before it. */
const IN_WORD = phrases("S,‹I|%|{|[|(|:›|>&");
const RECORD_KEY = phrases("'‹|P›'‹| ›:‹ |'|0|{|[|-|true|false|null›|W: ");
const CONTRACTION = phrases("A'‹s|t|re|ve|ll|d›‹ |E›");

/** A name may end a longer one, as `mysql` ends `my-mysql`, so each of its endings is tried. */
function knownEnding(programs: Programs, name: string): string | undefined {
  if (programs.has(name)) return name;
  const shorter = name.replace(FIRST_PART, "");
  return shorter === name ? undefined : knownEnding(programs, shorter);
}

function programAt(entry: Entry): string | undefined {
  const { text, at, credentials } = entry;
  const end = entry.holds(".exe", Math.max(at - ".exe".length, entry.floor)) ? at - ".exe".length : at;
  const start = entry.runStart(end, IN_PROGRAM);
  const last = latin1(text, start, end);
  const firstEnd = entry.runStart(start, WITHIN_NAME);
  const first = latin1(text, entry.runStart(firstEnd, IN_PROGRAM), firstEnd);
  return knownEnding(credentials.programs, `${first} ${last}`) ?? knownEnding(credentials.programs, last);
}

/** The cursor is at the end of a program's name. */
export function readProgram(entry: Entry): Task | undefined {
  entry.undoLayers();
  const program = programAt(entry);
  if (program === undefined || entry.starved) return undefined;
  entry.skipQuote();
  const met = (entry.credentials.programs.get(program) as Usage[]).map(() => 0);
  return readCommand(entry, { kind: "command", program, met, quote: undefined, left: MAX_QUOTED_LINES });
}

/** Skips on in a word. Returns the quote that is open at the limit, or nothing if the word ends before that. */
function skipWord(entry: Entry, limit: number, open = NO_QUOTE): number | undefined {
  for (let quote = open; !entry.starved; entry.at++) {
    if (entry.at >= limit) return quote;
    const isQuoted = quote !== NO_QUOTE;
    entry.skipAll(isQuoted ? QUOTED : UNQUOTED, limit - 1);
    const char = entry.peek();
    if (char === END) break;
    if (char === BACKSLASH && quote !== APOSTROPHE) {
      if (!isQuoted && !IN_LINE[entry.peek(entry.at + 1)]) break;
      entry.at++;
    } else if (isQuoted) quote = char === quote ? NO_QUOTE : quote;
    else if (char === QUOTE || char === APOSTROPHE) quote = isApostrophe(entry) ? NO_QUOTE : char;
    else if (!UNQUOTED[char] && !sees(entry, IN_WORD, entry.at - 1)) break;
  }
  return undefined;
}

/** As in `curl doesn't`. */
const isApostrophe = (entry: Entry): boolean => sees(entry, CONTRACTION, entry.at - 1);

/** Where the secret starts if the word at the cursor holds it, or else -1. */
function startOfSecret(entry: Entry, { words, opening, separator }: Usage): number {
  const { at: start } = entry;
  if (!opening && !separator) return followsFlag(words) || !sees(entry, OPTION) ? start : -1;
  const inner = start + QUOTES[entry.peek()];
  if (!entry.holds(opening, inner)) return -1;
  let end = inner + opening.length;
  if (!separator) return sees(entry, WORD_END, end) ? -1 : end;
  // A key may stand as the user.
  entry.holdHere();
  end += QUOTES[entry.peek(end)];
  while (IN_USER[entry.peek(end)]) end++;
  end += QUOTES[entry.peek(end)];
  return entry.holds(separator, end) ? end + separator.length : -1;
}

const followsFlag = (words: readonly string[]): boolean => words.at(-1)?.startsWith("-") === true;

function quoteOpenAt({ text, at: start }: Entry, end: number): number {
  let quote = NO_QUOTE;
  for (let at = start; at < end; at++) if (QUOTES[text[at]]) quote = quote === NO_QUOTE ? text[at] : NO_QUOTE;
  return quote;
}

/** The cursor is at the start of the secret's word. */
function readSecret(entry: Entry, { detector, separator }: Usage, secret: number, isListed: boolean): Rest | undefined {
  const { at: start } = entry;
  // In a list of strings, the next is one too.
  [entry.name, entry.form, entry.signs] = [ARGUMENT, detector, isListed ? Sign.Argument | Sign.Quoted : Sign.Argument];
  if (secret === start) return sees(entry, OTHER_OPTION) ? undefined : readValue(entry);
  if (sees(entry, OTHER_FLAG)) return undefined;
  const quote = quoteOpenAt(entry, secret);
  const user = start + QUOTES[entry.peek()];
  [entry.at, entry.quote] = [secret, quote];
  entry.signs |= Sign.Tight;
  entry.holdHere();
  if (!WORD_ENDS[entry.peek()]) return quote === NO_QUOTE ? readValue(entry) : readString(entry, quote);
  [entry.name, entry.signs] = [KEY_AS_USER, Sign.Literal];
  return separator === ":" ? entry.report(measure(entry.text, user, secret - 1)) : undefined;
}

/** How many of a usage's words have come, with the one at the cursor. */
function metWith(entry: Entry, { words }: Usage, met: number): number {
  if (met === SPENT) return SPENT;
  const count = met === words.length && followsFlag(words) ? met - 1 : met;
  const word = words[count];
  if (word === undefined) return count;
  const inner = entry.at + QUOTES[entry.peek()];
  const fits =
    word === OPERAND
      ? !entry.holds("-", inner)
      : entry.holds(word, inner) && sees(entry, WORD_END, inner + word.length);
  return count + Number(fits);
}

/** Each flag finds one secret in a command. */
const flagOf = ({ words, opening }: Usage): string | undefined => opening.replace(/=$/, "") || words.at(-1);

/** In `{"cmd":"curl","n":1}` the command was all of its string. */
function isRecordKey(entry: Entry): boolean {
  return sees(entry, RECORD_KEY) && !entry.starved;
}

/** Takes the word at the cursor. Returns the usage whose secret it holds, and where that starts. */
function takeWord(entry: Entry, usages: readonly Usage[], met: number[]): [Usage, number] | undefined {
  spend(WORD_COST + USAGE_COST * usages.length);
  let found: [Usage, number] | undefined;
  for (let index = 0; index < usages.length; index++) {
    const usage = usages[index];
    const secret = !found && met[index] === usage.words.length ? startOfSecret(entry, usage) : -1;
    if (secret >= 0) found = [usage, secret];
    met[index] = metWith(entry, usage, met[index]);
  }
  for (let index = 0; found && index < usages.length; index++)
    if (flagOf(usages[index]) === flagOf(found[0])) met[index] = SPENT;
  return found;
}

export function readCommand(entry: Entry, task: Command): Task | undefined {
  const usages = entry.credentials.programs.get(task.program) as Usage[];
  const { text, at: from } = entry;
  const limit = from + STEP_BYTES;
  const met = task.met.slice();
  let quote = task.quote === undefined ? undefined : skipWord(entry, limit, task.quote);
  while (quote === undefined && entry.at < limit) {
    const { at: gap } = entry;
    while (skip(entry, TO_WORD));
    if (entry.at === gap || NO_WORD[entry.peek()] || entry.starved) return undefined;
    const { at: start } = entry;
    const followsComma = text[gap] === COMMA;
    if (followsComma && isRecordKey(entry)) return undefined;
    const found = takeWord(entry, usages, met);
    if (found) {
      const rest = readSecret(entry, ...found, followsComma && QUOTES[entry.before(gap)] === 1);
      const next = met.some((count) => count !== SPENT) ? { ...task, met, quote: NO_QUOTE } : undefined;
      if (!rest) entry.at = start;
      return rest ? { ...rest, next } : next;
    }
    if (entry.starved) return undefined;
    entry.hold = entry.end;
    quote = skipWord(entry, limit);
  }
  if (quote === undefined || quote === NO_QUOTE) return { ...task, met, quote, left: MAX_QUOTED_LINES };
  const left = task.left - (latin1(text, from, entry.at).match(/\n/g)?.length ?? 0);
  return left > 0 ? { ...task, met, quote, left } : undefined;
}
