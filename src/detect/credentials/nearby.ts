// Running text in any language, a program's own syntax, and the arguments of calls. Nothing says where the value is, so
// the words after the cue are looked at one by one, and then a lone word on the line below. likeness.ts picks among them.
import { bytesOf, COLON, QUOTE, SPACE } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { isLinePrefix } from "../../decode/line-prefixes.js";
import { endBeforePlaceholder } from "../../decode/placeholder-shape.js";
import { BLANKS, IN_LINE } from "./cursor.js";
import { ARGUMENT, type Entry, type Nearby, type Task } from "./entry.js";
import { Sign } from "./judge.js";
import { leastPlaceOf, mayBeLikely, Place } from "./likeness.js";
import { JUDGED_BYTES, KINDS, Kind, measure, type Value } from "./measure.js";
import { type Name, Strength } from "./names.js";
import { afterPrefix } from "./next-line.js";
import { MARKER } from "./noise.js";
import { LINE_BREAK, phrases, sees, skip } from "./phrases.js";
import { trim } from "./unquoted.js";
import { readValue } from "./values.js";
import { listsOf, WORD_LISTS } from "./vocabulary.js";

const { Letter, Digit, Joiner, Symbolic, Markup, Foreign } = Kind;
const { ambiguous, neutral, owner, copula, prose, harmless } = WORD_LISTS;
/** Words that may be hidden, fewer after a bare `key`, and words that may stand before a lone word below. */
const MAX_WORDS = 10;
const MAX_LONE_WORDS = 3;
const MAX_PREFIX_WORDS = 8;
const MAX_BLANK_LINES = 2;
const LEAST_BYTES = 4;
const LEAST_CHOSEN_BYTES = 6;
const LEAST_NOISE_BYTES = 16;
const TOPIC: Name = { ...ARGUMENT, strength: Strength.Faint };

const IN_WORD = bytesOf(/[!#-&(-_a-~\x80-\xbf\xc3-\xdf]/);
/** The kinds of the characters that most words are made of. */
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
/** As in `changed my password from x to y`. */
const OLD_VALUE = phrases(" from S");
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

/** A number, or a word that is long enough to be a passphrase. */
const mayBePlain = (kinds: number, bytes: number): boolean =>
  bytes >= (kinds & Digit ? LEAST_BYTES : LEAST_CHOSEN_BYTES + 1);

/** As in `{"Enter your pin: ": 5093}`, where a marker needs quotes. */
function isJsonNumber(entry: Entry, { kinds, start }: Value): boolean {
  if (kinds !== Digit) return false;
  const colon = entry.runStart(start, BLANKS) - 1;
  return entry.before(colon + 1) === COLON && entry.before(colon) === QUOTE && !entry.isEscaped(colon - 1);
}

/** Has the value judged as a password, if its shape and its place speak for that. */
export function reportIfLikely(entry: Entry, value: Value, place: Place): boolean {
  const { name, form, credentials } = entry;
  if (!mayBeLikely(value, place)) return false;
  const least = leastPlaceOf(credentials.vocabulary, name, value);
  if (least > place && !(least === Place.Apart && (QUOTES[entry.text[entry.at]] || sees(entry, LINE_END))))
    return false;
  [entry.name, entry.signs] = [ARGUMENT, Sign.Cell];
  if (isJsonNumber(entry, value)) entry.form = "number";
  entry.report(value);
  [entry.name, entry.form] = [name, form];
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
export function goOn(entry: Entry, kind: Nearby["kind"], isCall: boolean): Nearby {
  return { kind, name: entry.name, form: entry.form, isCall };
}

/** The cursor is after a string's opening quote. If all of the string is a secret, returns the task for the next ones. */
export function readArgumentString(entry: Entry): Nearby | undefined {
  const { at: start } = entry;
  entry.hold = start;
  entry.skipAll(IN_WORD, start + JUDGED_BYTES);
  return QUOTES[entry.peek()] && hides(entry, start, Place.Alone) ? goOn(entry, "nearby", true) : undefined;
}

/** A directive, as in `password swordfish`, states its value with no copula. So does `with password swordfish`. */
function isDirective(entry: Entry, from: number): boolean {
  const { name, nameStart } = entry;
  if (name.strength !== Strength.Password || from !== entry.nameEnd || KINDS[entry.text[nameStart]] === Kind.Upper)
    return false;
  if (entry.holds("with ", Math.max(nameStart - "with ".length, entry.floor))) return sees(entry, LAST_IN_CLAUSE, from);
  return sees(entry, LAST_IN_LINE, from) && entry.opensLine();
}

/** The cursor is after a name, or in the cue of a rule that reads what is nearby. */
export function readNearby(entry: Entry): Task | undefined {
  entry.hold = entry.end;
  if (!sees(entry, OPENING)) return undefined;
  return readWords(entry, entry.holds("("));
}

export function readTopic(entry: Entry, detector: number): Task | undefined {
  [entry.name, entry.form] = [TOPIC, detector];
  entry.undoLayers(false);
  return entry.starved ? undefined : readNearby(entry);
}

export function readFurther(entry: Entry, task: Nearby): Task | undefined {
  [entry.name, entry.form] = [task.name, task.form];
  return task.kind === "nearby" ? readWords(entry, task.isCall) : readBelow(entry, Place.Announced, MAX_PREFIX_WORDS);
}

/** What a first pass hid ends a second, which would else reach further. */
function isReplacement(entry: Entry, start: number, kinds: number): boolean {
  const { text, at: end } = entry;
  return (
    ((kinds & (Markup | Symbolic)) !== 0 && sees(entry, MARKER, start)) || endBeforePlaceholder(text, start, end) < end
  );
}

/** In `password policy is …` the subject has changed. The words after the name begin at `from`. */
function keepsSubject({ text, credentials, at }: Entry, from: number): boolean {
  let end = from + 1;
  while (end < at && text[end] !== SPACE) end++;
  return !(listsOf(credentials.vocabulary, text, from, end) & harmless);
}

/** What the words between `from` and a word say of it. `for the` is followed by an owner as `for` is, and `is now` by a value. */
function placeOf(entry: Entry, from: number, start: number): Place {
  const { text, name, credentials } = entry;
  let end = entry.runStart(start, BLANKS_AND_QUOTES);
  if (end <= from) return isDirective(entry, from) ? Place.Stated : Place.Near;
  let place: Place = end > from + 2 && LINKS[text[end - 1]] ? Place.Announced : Place.Near;
  for (let mayState = true; end > from; ) {
    const wordStart = Math.max(entry.runStart(end, IN_WORD), from);
    const lists = listsOf(credentials.vocabulary, text, wordStart, end);
    if (lists & owner) return wordStart === from + 1 && sees(entry, OLD_VALUE, from) ? Place.Near : Place.Never;
    // `pass` is too often a verb or a compiler's for a plain word to be its value.
    if (lists & copula && mayState) place = name.lists & ambiguous ? Place.Announced : Place.Stated;
    if (lists & copula || !(lists & (neutral | prose))) break;
    mayState &&= !(lists & prose);
    end = entry.runStart(wordStart, BLANKS_AND_QUOTES);
  }
  return place === Place.Near || keepsSubject(entry, from) ? place : Place.Near;
}

/** Of a call, only the strings count. */
export function readWords(entry: Entry, isCall: boolean): Task | undefined {
  const { text, name, at: from } = entry;
  // Only of these may a word with no telling shape be the value.
  const takesPlain = name.strength >= Strength.Ambiguous;
  let lineKinds = 0;
  for (let left = name.strength === Strength.Lone ? MAX_LONE_WORDS : MAX_WORDS; left > 0; left--) {
    const { at: gap } = entry;
    const kinds = skipWord(entry);
    const { hold: start, at: end } = entry;
    const isQuoted = QUOTES[text[start - 1]] === 1;
    const isCandidate = isQuoted || !isCall;
    if (entry.starved) {
      if (!isCandidate || (gap > from && placeOf(entry, from, start) === Place.Never)) entry.hold = entry.end;
      return undefined;
    }
    if (kinds === 0) break;
    if (isReplacement(entry, start, kinds)) return undefined;
    const isTelling = hasShape(kinds, end - start);
    if (isCandidate && (isTelling || (takesPlain && (isQuoted || mayBePlain(kinds, end - start))))) {
      const place = placeOf(entry, from, start);
      if (place === Place.Stated && name.strength === Strength.Password && sees(entry, BEFORE_STRING, gap)) {
        [entry.at, entry.signs] = [start - 1, 0];
        return readValue(entry);
      }
      const mayHide = place !== Place.Never && (place > Place.Near || isTelling);
      if (mayHide && hides(entry, start, isCall ? Place.Alone : place)) return goOn(entry, "nearby", isCall);
      if (entry.starved) return undefined;
    }
    lineKinds |= kinds;
    if (!isCall && (FULL_STOPS[text[end - 1]] || (kinds & (Markup | Symbolic) && sees(entry, CODE, start)))) break;
  }
  entry.hold = entry.end;
  if (isCall || name.strength < Strength.Weak) return undefined;
  entry.skipAll(IN_LINE);
  return readAfterLine(entry, from, lineKinds);
}

/** The line's words from `from` on, of these kinds, have ended. They say how likely a value is below them. */
function readAfterLine(entry: Entry, from: number, kinds: number): Task | undefined {
  const leadsOn = LEADS_ON[entry.text[entry.runStart(entry.at, BLANKS_AND_QUOTES) - 1]] === 1;
  if (leadsOn) return readBelow(entry, keepsSubject(entry, from) ? Place.Announced : Place.Alone, MAX_PREFIX_WORDS);
  // A name that is all of its line is more likely one of a list.
  const isListed = kinds === 0 && entry.nameStart >= 0 && entry.opensLine();
  const isMessage = kinds !== 0 && !(kinds & ~(Letter | Digit | Joiner | Foreign));
  return readBelow(entry, isListed ? Place.Apart : Place.Alone, isMessage ? 1 : MAX_PREFIX_WORDS);
}

/** Whether only a prefix stands before a word in its line. After a question, that may be a speaker's name. */
function opensText(entry: Entry, lineStart: number, start: number, place: Place): boolean {
  const isPrefix = (end: number): boolean => isLinePrefix(entry.text, lineStart, end);
  const end = entry.runStart(start, BLANKS_AND_QUOTES);
  const hasSpeaker = place === Place.Announced && entry.before(end) === COLON;
  return isPrefix(end) || (hasSpeaker && isPrefix(entry.runStart(end, SPEAKER)));
}

/** Judges the last word of a line, if it is all of the line's text. No blank parts it from a diff's mark or grep's prefix. */
function hidesLast(entry: Entry, lineStart: number, kinds: number, place: Place): boolean {
  const { hold: start, at: end } = entry;
  const isUnfinished = entry.starved && end === entry.end;
  const mayBeHidden = isUnfinished || place === Place.Announced || hasShape(kinds, end - start);
  if (!mayBeHidden || !opensText(entry, lineStart, start, place)) return false;
  if (isUnfinished || hides(entry, start, place)) return true;
  const { starved } = entry;
  entry.starved = false;
  const textStart = afterPrefix(entry, lineStart);
  const isInDoubt = entry.starved;
  entry.starved ||= starved;
  return isInDoubt || (textStart > start && hides(entry, textStart, place));
}

/** A lone word on the next line that is not blank. */
function readBelow(entry: Entry, place: Place, maxWords: number): Task | undefined {
  for (let lines = 0; lines <= MAX_BLANK_LINES && skip(entry, LINE_BREAK); lines++) {
    const lineStart = entry.at;
    let kinds = skipWord(entry);
    if (kinds === 0 && !entry.starved) continue;
    for (let words = 1; !entry.starved && !sees(entry, LINE_END) && !entry.starved; words++) {
      if (words === maxWords) return undefined;
      kinds = skipWord(entry);
    }
    const isHidden = hidesLast(entry, lineStart, kinds, place);
    entry.skipAll(BLANKS_AND_QUOTES);
    if (isHidden) return goOn(entry, "below", false);
    // A blank line has the prefix too.
    if (entry.starved || !isLinePrefix(entry.text, lineStart, entry.at)) break;
  }
  entry.hold = entry.end;
  return undefined;
}
