// Running text in any language, a program's own syntax, and the arguments of calls. Nothing says where the value is, so
// the words after the cue are looked at one by one, and then a lone word on the line below. likeness.ts picks among them.
import { COLON, SPACE } from "../../bytes.js";
import { isLinePrefix } from "../../decode/line-prefixes.js";
import { endBeforePlaceholder } from "../../decode/placeholder-shape.js";
import { bytesOf, QUOTES } from "./cursor.js";
import { ARGUMENT, type Entry, type Nearby, type Task } from "./entry.js";
import { Sign } from "./judge.js";
import { leastPlaceOf, Place } from "./likeness.js";
import { JUDGED_BYTES, KINDS, Kind, measure, type Value } from "./measure.js";
import { type Name, Strength } from "./names.js";
import { phrases, sees, skip } from "./phrases.js";
import { trim } from "./unquoted.js";
import { readValue } from "./values.js";
import { listsOf, WORD_LISTS } from "./vocabulary.js";

const { Letter, Digit, Joiner, Symbolic, Markup, Foreign } = Kind;
const { ambiguous, neutral, owner, copula, prose, harmless } = WORD_LISTS;
/** Words that may be hidden, fewer after a bare `key`, and words that may stand before the line's end or a lone word. */
const MAX_WORDS = 10;
const MAX_LONE_WORDS = 3;
const MAX_LINE_WORDS = 24;
const MAX_PREFIX_WORDS = 8;
const MAX_BLANK_LINES = 2;
const LEAST_BYTES = 4;
const LEAST_CHOSEN_BYTES = 6;
const LEAST_NOISE_BYTES = 16;
const TOPIC: Name = { ...ARGUMENT, strength: Strength.Faint };

const IN_WORD = bytesOf(/[!#-&(-_a-~\x80-\xbf\xc3-\xdf]/);
/** The kinds of the characters that most words are made of, none of which is an escape. */
const ORDINARY_KINDS = KINDS.map((kind) => kind & (Letter | Digit | Joiner));
/** Quotes of any script, and the scripts that part no words. */
const BETWEEN_WORDS = bytesOf(/[ \t"'`*:(\x80-\xc2\xe0-\xff]/);
const CLOSERS = bytesOf(/[.,:;?)*]/);
const FULL_STOPS = bytesOf(/[.?;{]/);
const LEADS_ON = bytesOf(/[:?]/);
const SPEAKER = bytesOf(/[\w<>@.:-]/);
const BLANKS_AND_QUOTES = bytesOf(/[ \t"'`*]/);
const LINKS = bytesOf(/[:=]/);
const CODE = phrases("N=|‹|N›‹[|]|{|<|>›");
const LAST_IN_LINE = phrases(" W‹| ›E");
const LAST_IN_CLAUSE = phrases(" W‹,|.|E›");
const BEFORE_STRING = phrases(" ^'‹W|0›‹|N›‹ |'›");
const OPENING = phrases("‹|,|:|}› |\t|‹|:|?›‹| ›E|(|' ");
const MARKER = phrases("[redacted:|N***");
const NEXT_LINE = phrases("\n");
const LINE_END = phrases("‹|'|**›‹| ›E");

/** Skips the next word, and returns its kinds of character. It starts at the hold, since nothing before it is held back. */
function skipWord(entry: Entry): number {
  const { text, end } = entry;
  if (entry.at + 1 < end && text[entry.at] === SPACE && ORDINARY_KINDS[text[entry.at + 1]]) entry.at++;
  else entry.skipAll(BETWEEN_WORDS);
  let { at } = entry;
  let kinds = 0;
  entry.hold = at;
  while (at < end && ORDINARY_KINDS[text[at]]) kinds |= ORDINARY_KINDS[text[at++]];
  entry.at = at;
  if (at === end || text[at] !== SPACE) entry.skipAll(IN_WORD);
  while (at < entry.at) kinds |= KINDS[text[at++]];
  return kinds;
}

/** A short word of letters alone, or a number, tells nothing by its shape. */
const hasShape = (kinds: number, bytes: number): boolean =>
  bytes >= (kinds & Letter && kinds & (Digit | Symbolic) ? LEAST_CHOSEN_BYTES : LEAST_NOISE_BYTES);

/** Has the value judged as a password, if its shape and its place speak for that. */
export function reportIfLikely(entry: Entry, value: Value, place: Place): boolean {
  const { name, credentials } = entry;
  const least = leastPlaceOf(credentials.vocabulary, name, value);
  if (least > place && !(least === Place.Apart && (QUOTES[entry.text[entry.at]] || sees(entry, LINE_END))))
    return false;
  [entry.name, entry.signs] = [ARGUMENT, Sign.Cell];
  entry.report(value);
  entry.name = name;
  return true;
}

/** Judges the word from `start` to the cursor. In a starved step, says whether it may yet be hidden. */
function hides(entry: Entry, start: number, place: Place): boolean {
  const { at: end } = entry;
  if (end - start < LEAST_BYTES || end - start >= JUDGED_BYTES) return false;
  trim(entry, start, CLOSERS);
  const value = measure(entry.text, start, entry.at);
  entry.at = end;
  return reportIfLikely(entry, value, place) && (entry.starved || entry.judged?.secret === true);
}

/** After a secret there may be another. */
function goOn(entry: Entry, kind: Nearby["kind"], isCall: boolean): Nearby {
  return { kind, escaping: entry.escaping(), name: entry.name, form: entry.form, isCall };
}

/** A directive, as in `password swordfish`, states its value with no copula. So does `with password swordfish`. */
function isDirective(entry: Entry): boolean {
  const { name, nameStart } = entry;
  if (name.strength !== Strength.Password || entry.at !== entry.nameEnd || KINDS[entry.text[nameStart]] === Kind.Upper)
    return false;
  if (entry.holds("with ", Math.max(nameStart - "with ".length, entry.floor))) return sees(entry, LAST_IN_CLAUSE);
  return sees(entry, LAST_IN_LINE) && entry.opensLine();
}

/** The cursor is after a name, or in the cue of a rule that reads what is nearby. */
export function readNearby(entry: Entry): Task | undefined {
  entry.hold = entry.end;
  if (!sees(entry, OPENING)) return undefined;
  return readWords(entry, entry.holds("("), isDirective(entry) ? copula : 0);
}

export function readTopic(entry: Entry, detector: number): Task | undefined {
  [entry.name, entry.form] = [TOPIC, detector];
  return readNearby(entry);
}

export function readFurther(entry: Entry, task: Nearby): Task | undefined {
  [entry.name, entry.form] = [task.name, task.form];
  return task.kind === "nearby"
    ? readWords(entry, task.isCall, 0)
    : readBelow(entry, Place.Announced, MAX_PREFIX_WORDS);
}

/** What a first pass hid ends a second, which would else reach further. */
function isReplacement(entry: Entry, start: number): boolean {
  return sees(entry, MARKER, start) || endBeforePlaceholder(entry.text, start, entry.at) < entry.at;
}

/** `pass` is too often a verb or a compiler's for a plain word to be its value. */
function placeAfter({ name, text }: Entry, lists: number, end: number): Place {
  if (lists & copula) return name.lists & ambiguous ? Place.Announced : Place.Stated;
  return LINKS[text[end - 1]] ? Place.Announced : Place.Near;
}

/** Of a call, only the strings count. `before` has the lists of the word before the cursor. */
function readWords(entry: Entry, isCall: boolean, before: number): Task | undefined {
  const { text, credentials, name } = entry;
  const looksBelow = !isCall && name.strength >= Strength.Weak;
  const maxWords = name.strength === Strength.Lone ? MAX_LONE_WORDS : MAX_WORDS;
  // In `password policy is …` the subject has changed.
  let isSubject = true;
  let isOpen = true;
  let lineKinds = 0;
  for (let words = 0, place: Place = before ? Place.Stated : Place.Near; words < MAX_LINE_WORDS; words++) {
    if (place === Place.Stated && isOpen && name.strength === Strength.Password && skip(entry, BEFORE_STRING)) {
      entry.signs = 0;
      return readValue(entry);
    }
    const kinds = skipWord(entry);
    const { hold: start, at: end } = entry;
    const isCandidate = isOpen && !(before & owner) && (!isCall || QUOTES[text[start - 1]]);
    if (!isCandidate) entry.hold = entry.end;
    if (entry.starved) return undefined;
    if (start === end) {
      if (!looksBelow) return undefined;
      const leadsOn = LEADS_ON[text[entry.runStart(end, BLANKS_AND_QUOTES) - 1]] === 1;
      const isMessage = words > 0 && !leadsOn && !(lineKinds & ~(Letter | Digit | Joiner | Foreign));
      // A name that is all of its line is more likely one of a list.
      const least = words === 0 && entry.nameStart >= 0 && entry.opensLine() ? Place.Apart : Place.Alone;
      return readBelow(entry, leadsOn && isSubject ? Place.Announced : least, isMessage ? 1 : MAX_PREFIX_WORDS);
    }
    if (kinds & ~(Letter | Digit) && isReplacement(entry, start)) return undefined;
    if (
      isCandidate &&
      (place > Place.Near || hasShape(kinds, end - start)) &&
      hides(entry, start, isCall ? Place.Alone : place)
    )
      return goOn(entry, "nearby", isCall);

    const lists = kinds & Digit ? 0 : listsOf(credentials.vocabulary, text, start, end);
    isSubject &&= words > 0 || !(lists & harmless);
    // `for the` is followed by an owner as `for` is, and `is now` by a value.
    if (!(lists & neutral)) before = lists & prose && !(lists & copula) ? lists | (before & owner) : lists;
    place = isSubject && (words > 0 || kinds & Letter) ? placeAfter(entry, before, end) : Place.Near;
    const isCode = kinds & (Markup | Symbolic) && sees(entry, CODE, start);
    isOpen &&= words < maxWords - 1 && (isCall || !(FULL_STOPS[text[end - 1]] || isCode));
    if (!isOpen && !looksBelow) break;
    lineKinds |= kinds;
  }
  return undefined;
}

/** Whether only a prefix stands before a word in its line. After a question, that may be a speaker's name. */
function opensText(entry: Entry, lineStart: number, start: number, place: Place): boolean {
  let end = entry.runStart(start, BLANKS_AND_QUOTES);
  if (place === Place.Announced && entry.before(end) === COLON) end = entry.runStart(end, SPEAKER);
  return end <= lineStart || isLinePrefix(entry.text, lineStart, end);
}

/** A lone word on the next line that is not blank. */
function readBelow(entry: Entry, place: Place, maxWords: number): Task | undefined {
  for (let lines = 0; lines <= MAX_BLANK_LINES && skip(entry, NEXT_LINE); lines++) {
    const lineStart = entry.at;
    let kinds = skipWord(entry);
    if (kinds === 0 && !entry.starved) continue;
    for (let words = 1; !entry.starved && !sees(entry, LINE_END) && !entry.starved; words++) {
      if (words === maxWords) return undefined;
      kinds = skipWord(entry);
    }
    const { hold: start } = entry;
    const isUnfinished = entry.starved && entry.at === entry.end;
    const mayBeHidden = isUnfinished || place === Place.Announced || hasShape(kinds, entry.at - start);
    if (!mayBeHidden || !opensText(entry, lineStart, start, place) || !(isUnfinished || hides(entry, start, place)))
      break;
    entry.skipAll(BLANKS_AND_QUOTES);
    return goOn(entry, "below", false);
  }
  entry.hold = entry.end;
  return undefined;
}
