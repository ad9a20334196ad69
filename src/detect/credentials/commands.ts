// Reads the argument that a cue from usages.ts points at.
import { COLON, COMMA, isBlank, QUOTE } from "../../bytes.js";
import { QUOTES, WORD_ENDS } from "./cursor.js";
import { ARGUMENT, type Entry, type Rest } from "./entry.js";
import { Sign } from "./judge.js";
import { measure } from "./measure.js";
import { type Name, Strength } from "./names.js";
import { phrases, sees } from "./phrases.js";
import { readString, readValue } from "./values.js";

const KEY_AS_USER: Name = { ...ARGUMENT, strength: Strength.Faint };
const OPTION = phrases("‹|'›‹-|/W |/W:›");
/** A folder may have a program's name, as in `find /var/lib/mysql -prune`. */
const OTHER_FLAG = phrases("-‹print|print0|printf|prune|perm|path|pthread|pipe|pedantic›B");

/** The cursor is at the end of a cue that began at `start`. */
export function readArgument(entry: Entry, start: number, detector: number): Rest | undefined {
  const { at: end } = entry;
  [entry.name, entry.form, entry.signs] = [ARGUMENT, detector, Sign.Argument];
  entry.holdHere();
  const isWholeWord = isBlank(entry.text[end - 1]) || entry.text[start] === COMMA;
  entry.at = entry.anchor = isWholeWord ? end : start;
  // In a list of strings, the next is one too.
  if (entry.text[start] === COMMA && QUOTES[entry.before(start)]) entry.signs |= Sign.Quoted;
  // The command stood in a key of JSON, and this is that key's value.
  if (entry.before(start) === COLON && entry.before(start - 1) === QUOTE) return undefined;
  if (isWholeWord) return sees(entry, OPTION) ? undefined : readValue(entry);
  const mayBeKey = entry.before(end) === COLON;
  if (mayBeKey) entry.holdHere();
  entry.adoptEscape(start, QUOTES);
  if (WORD_ENDS[entry.peek()] || sees(entry, OTHER_FLAG)) return undefined;
  const quote = entry.skipQuote();
  const user = entry.at;
  entry.at = end;
  entry.signs |= Sign.Tight;
  entry.quote = quote;
  if (!WORD_ENDS[entry.peek()]) return quote === 0 ? readValue(entry) : readString(entry, quote);
  [entry.name, entry.signs] = [KEY_AS_USER, Sign.Literal];
  return mayBeKey ? entry.report(measure(entry.text, user, end - 1)) : undefined;
}
