// Follows a command from its program's name, word by word, until a usage says that a word is a secret. The words may be
// those of a shell's line, or the items of a list.
import { APOSTROPHE, bytesOf, COLON, COMMA, latin1, QUOTE } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { IN_LINE, NO_QUOTE, WORD_ENDS } from "./cursor.js";
import { ARGUMENT, type Command, type Entry, type Rest, type Task } from "./entry.js";
import { Sign } from "./judge.js";
import { measure } from "./measure.js";
import { type Name, Strength } from "./names.js";
import { phrases, sees, skip } from "./phrases.js";
import { OPERAND, type Usage } from "./usages.js";
import { readString, readValue } from "./values.js";

const SPENT = -1;
/** A step ends after this many bytes, so that a command may be of any length. */
const STEP_BYTES = 96;
const MAX_PROGRAM_BYTES = 64;
const KEY_AS_USER: Name = { ...ARGUMENT, strength: Strength.Faint };

const PROGRAM = /(?:([\w.-]+)(?: +|["'], ?["']))?([\w.-]+?)(?:\.exe)?$/;
/** A command goes on over a line break after a backslash, or in a list. */
const TO_WORD = phrases(" |‹| ›,|‹| ›‹,|\\›\n|‹| ›\n‹| ›- ");
const NO_WORD = bytesOf(/[\s\0;|&)\]>#]/, true);
const UNQUOTED = bytesOf(/[^\s\0;|&"',\\]/);
const IN_USER = bytesOf(/[\w.@+$\\{}/-]/);
const WORD_END = phrases("‹ |,|E›|'‹,|]|)›|' ‹-|'›|'E");
/** A router says by a digit how a key is encoded. */
const OPTION = phrases("‹|'›-|0‹ |E›");
const OTHER_OPTION = phrases("‹|'›‹-|/W |/W:›");
/** A folder may have a program's name, as in `find /var/lib/mysql -prune`. */
const OTHER_FLAG = phrases("-‹print|print0|printf|prune|perm|path|pthread|pipe|pedantic›B");
const COMMA_IN_WORD = phrases(",^‹I|%|{|[|(|:›");

/** A name may end a longer one, as `mysql` ends `my-mysql`, so each of its endings is tried. */
function programOf({ programs }: Entry["credentials"], before: string): string | undefined {
  const [, first, last] = PROGRAM.exec(before) ?? [];
  const name = first ? `${first} ${last}` : (last ?? "");
  for (const { index } of name.matchAll(/\w+/g)) if (programs.has(name.slice(index))) return name.slice(index);
  return undefined;
}

/** The cursor is at the end of a program's name. */
export function readProgram(entry: Entry): Task | undefined {
  const { text, at, floor, credentials } = entry;
  const program = programOf(credentials, latin1(text, Math.max(at - MAX_PROGRAM_BYTES, floor), at));
  if (program === undefined) return undefined;
  entry.skipQuote();
  const met = (credentials.programs.get(program) as Usage[]).map(() => 0);
  return readCommand(entry, { kind: "command", program, met, quote: undefined });
}

/** Skips on in a word. Returns the quote that is open at the limit, or nothing if the word ends before that. */
function skipWord(entry: Entry, limit: number, open = NO_QUOTE): number | undefined {
  for (let quote = open; !entry.starved; ) {
    if (entry.at >= limit) return quote;
    if (quote === NO_QUOTE) entry.skipAll(UNQUOTED, limit - 1);
    const char = entry.peek();
    if (!IN_LINE[char]) break;
    if (entry.holds("\\") && quote !== APOSTROPHE) {
      if (!IN_LINE[entry.peek(entry.at + 1)]) break;
      entry.at++;
    } else if (char === quote) quote = NO_QUOTE;
    else if (quote === NO_QUOTE && (char === QUOTE || char === APOSTROPHE)) quote = char;
    else if (quote === NO_QUOTE && !UNQUOTED[char] && !sees(entry, COMMA_IN_WORD)) break;
    entry.at++;
  }
  return undefined;
}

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
  return entry.holds(separator, end) ? end + separator.length : -1;
}

const followsFlag = (words: readonly string[]): boolean => words.at(-1)?.startsWith("-") === true;

/** The cursor is at the start of the secret's word. */
function readSecret(entry: Entry, { detector, separator }: Usage, secret: number, isListed: boolean): Rest | undefined {
  const { at: start } = entry;
  // In a list of strings, the next is one too.
  [entry.name, entry.form, entry.signs] = [ARGUMENT, detector, isListed ? Sign.Argument | Sign.Quoted : Sign.Argument];
  if (secret === start) return sees(entry, OTHER_OPTION) ? undefined : readValue(entry);
  if (sees(entry, OTHER_FLAG)) return undefined;
  const quote = entry.skipQuote();
  const user = entry.at;
  [entry.at, entry.quote] = [secret, quote];
  entry.signs |= Sign.Tight;
  entry.holdHere();
  if (!WORD_ENDS[entry.peek()]) return quote === NO_QUOTE ? readValue(entry) : readString(entry, quote);
  [entry.name, entry.signs] = [KEY_AS_USER, Sign.Literal];
  return separator === ":" ? entry.report(measure(entry.text, user, secret - 1)) : undefined;
}

/** How many of a usage's words have come with the one at the cursor, which is not its secret. */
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

export function readCommand(entry: Entry, task: Command): Task | undefined {
  const usages = entry.credentials.programs.get(task.program) as Usage[];
  const limit = entry.at + STEP_BYTES;
  let { met } = task;
  let quote = task.quote === undefined ? undefined : skipWord(entry, limit, task.quote);
  while (quote === undefined && entry.at < limit) {
    const { at: gap } = entry;
    // The string was a key of JSON.
    if (entry.peek() === COLON) return undefined;
    while (skip(entry, TO_WORD));
    if (entry.at === gap || NO_WORD[entry.peek()] || entry.starved) return undefined;
    const { at: start } = entry;
    for (const [index, usage] of usages.entries()) {
      const secret = met[index] === usage.words.length ? startOfSecret(entry, usage) : -1;
      if (secret < 0) continue;
      const rest = readSecret(entry, usage, secret, entry.text[gap] === COMMA && QUOTES[entry.before(gap)] === 1);
      met = met.map((count, other) => (flagOf(usages[other]) === flagOf(usage) ? SPENT : count));
      const next = met.some((count) => count !== SPENT) ? { ...task, met, quote: NO_QUOTE } : undefined;
      if (rest) return { ...rest, next };
      entry.at = start;
      return next;
    }
    met = met.map((count, index) => metWith(entry, usages[index], count));
    if (entry.starved) return undefined;
    entry.hold = entry.end;
    quote = skipWord(entry, limit);
  }
  return { ...task, met, quote };
}
