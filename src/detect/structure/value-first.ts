// A pair whose value comes before its name. The value is held back while the members after it may still bring one:
//
//   - value: wren                {"value": "wren", "name": "DB_PASSWORD"}          <add value="wren" key="Password"/>
//     name: DB_PASSWORD
//
// A value that a name came before is the credentials' reader's, and one that is in no record waits for nothing.
import { isBlank, isDigit, latin1, QUOTE } from "../../bytes.js";
import { followsDash, modelOf, readLinePrefix } from "../../decode/line-prefixes.js";
import { ROW } from "../../decode/rows.js";
import { spend } from "../../meter.js";
import { addMatch, startOf } from "../../search/matches.js";
import { BLANKS, bytesOf, Cursor, END, IN_LINE, QUOTES } from "../credentials/cursor.js";
import { type Name, Strength } from "../credentials/names.js";
import { phrases, sees, skip } from "../credentials/phrases.js";
import type { Reading, ReadStep } from "../reading.js";
import { isSecretUnder, NAME_KEY, rateField } from "./named.js";

export const VALUE_FIRST = "value-first";
/** A key `value` with a string, or one that opens a record or an indented line. The empty capture holds nothing back. */
export const VALUE_CUE = String.raw`(?:(?:- |  |\{ ?)[Vv]alue: |\b(?:value|Value|ParameterValue)(?:\\*["'] ?(?::|=>) ?|: | ?= ?)\\*["'])()`;

interface Waiting extends Reading {
  readonly cues: readonly number[];
}

/** Places are the cursor's. */
interface Value {
  readonly start: number;
  readonly end: number;
  readonly isQuoted: boolean;
}

/** What has been read of a record. */
interface Pair {
  /** The value, or the lines of its block. */
  readonly values: Value[];
  /** Whether the record is sure to go on after the value. */
  isOpen: boolean;
  name: Name | undefined;
}

const BEHIND_BYTES = 240;
const AHEAD_BYTES = 2048;
/** How many members may come after the value, up to the name. */
const MAX_MEMBERS = 6;
const SLASH = 0x2f;
const PAIR_STEPS = 1000;
/** If the name cannot be waited for, what looks like a secret is one. */
const UNKNOWN_NAME: Name = { strength: Strength.Weak, lists: 0, vague: false, detector: undefined };

const EARLIER_NAME_KEY = /^(?:parameter)?(?:name|key)$/i;
/** These say that a value is a password, and no less. */
const KIND_KEY = /^(?:type|id)$/i;
const KEY = bytesOf(/[\w-]/);
const AFTER_KEY = bytesOf(/[\\"' :=>]/);
const BACKSLASHES = bytesOf(/\\/);
const NO_LANDMARK = bytesOf(/[^{}<>():=-]/);
const BEFORE_DASH = bytesOf(/[\s"'n]/, true);
const BARE_VALUE = bytesOf(/[^\s\0,{}[\]<>()]/);
const [OPENING, CLOSING] = [bytesOf(/[[{]/), bytesOf(/[\]}]/)];
const LINK = phrases("‹| ›‹:|=|=>›‹| ›");
const COMMA = phrases("‹| ›,");
const LINE_END = phrases("‹| ›‹|# …›\n");
const BLOCK = phrases("‹¦|>›‹|-|+›^\n");

/** The last thing before a key that says what record it is in, unless that is the end of another. */
function landmarkBefore(cursor: Cursor, keyStart: number): "dash" | "bracket" | "name" | undefined {
  const { text, floor } = cursor;
  for (let at = cursor.runStart(keyStart, NO_LANDMARK) - 1; at >= floor; at = cursor.runStart(at, NO_LANDMARK) - 1) {
    const mark = String.fromCharCode(text[at]);
    if ("{<(".includes(mark)) return "bracket";
    if ("})".includes(mark) || (mark === ">" && cursor.before(at) === SLASH)) return undefined;
    if (mark === "-" && isBlank(text[at + 1]) && BEFORE_DASH[cursor.before(at)]) return "dash";
    const end = ":=".includes(mark) ? cursor.runStart(at, AFTER_KEY) : floor;
    const start = cursor.runStart(end, KEY);
    if (end - start >= "key".length && EARLIER_NAME_KEY.test(latin1(text, start, end))) return "name";
  }
  return undefined;
}

/** Reads a member's key and what links it to its value. */
function readKey(cursor: Cursor): string | undefined {
  cursor.skipAll(BLANKS);
  const quote = cursor.skipQuote();
  const start = cursor.at;
  cursor.skipAll(KEY);
  const key = latin1(cursor.text, start, cursor.at);
  return key !== "" && (quote === 0 || cursor.skipQuote() === quote) && skip(cursor, LINK) ? key : undefined;
}

function skipBrackets(cursor: Cursor): void {
  let depth = 0;
  do {
    const char = cursor.next();
    depth = char === END ? 0 : depth + OPENING[char] - CLOSING[char];
  } while (depth > 0);
}

function readValue(cursor: Cursor, isYaml: boolean): Value {
  cursor.quote = cursor.skipQuote();
  const { at: start, quote } = cursor;
  if (quote === 0 && !isYaml && OPENING[cursor.peek()]) skipBrackets(cursor);
  else if (quote !== 0 || !isYaml) cursor.skipAll(quote !== 0 ? IN_LINE : BARE_VALUE);
  else while (!sees(cursor, LINE_END) && IN_LINE[cursor.peek()]) cursor.next();
  const { at: end } = cursor;
  cursor.closeString();
  return { start, end, isQuoted: quote !== 0 };
}

/** The cursor is at the cue. It is left starved if more text could change the result. */
function readPair({ detection }: ReadStep, cursor: Cursor): Pair | undefined {
  const { text, at: cue } = cursor;
  const wordStart = cursor.runStart(cursor.runStart(cue, AFTER_KEY), KEY);
  const keyStart = QUOTES[cursor.before(wordStart)] ? cursor.runStart(wordStart - 1, BACKSLASHES) : wordStart;
  const landmark = landmarkBefore(cursor, keyStart);
  if (landmark === "name") return undefined;
  const isYaml = landmark === "dash" && text[keyStart] !== QUOTE;
  cursor.at = cursor.anchor = keyStart;
  // A key in bare double quotes is JSON's, and stands in no string, however long its line is.
  if (text[keyStart] === QUOTE) cursor.strings = [];
  if (readKey(cursor) === undefined) return undefined;
  const isBlock = isYaml && skip(cursor, BLOCK);
  const pair: Pair = { values: isBlock ? [] : [readValue(cursor, isYaml)], isOpen: isYaml, name: undefined };
  pair.isOpen ||= sees(cursor, COMMA);
  if (!landmark && !pair.isOpen) return cursor.starved ? pair : undefined;

  let model: string | undefined;
  for (let members = 0; members < MAX_MEMBERS && !cursor.starved; ) {
    skip(cursor, COMMA);
    if (skip(cursor, LINE_END)) {
      model ??= modelOf(text, cursor.lineStart(keyStart), keyStart);
      const line = readLinePrefix(model, text, cursor.at, cursor.end, !cursor.mayGrow);
      cursor.starved ||= line === undefined;
      if (line && sees(cursor, LINE_END, line.start) && !(isBlock && line.indent > 0)) {
        cursor.at = line.start;
        continue;
      }
      if (!line || (isYaml && line.indent <= 0 && (line.indent < 0 || followsDash(text, line.start)))) break;
      cursor.at = line.start;
      // A line that is indented further goes on with the member above it.
      if (isYaml && line.indent > 0) {
        cursor.skipAll(IN_LINE);
        if (isBlock && members === 0) pair.values.push({ start: line.start, end: cursor.at, isQuoted: true });
        continue;
      }
    }
    const key = readKey(cursor);
    if (key === undefined) break;
    const { start, end, isQuoted } = readValue(cursor, isYaml);
    members++;
    const isKind = KIND_KEY.test(key) && rateField(detection, text, start, end)?.strength === Strength.Password;
    if (!NAME_KEY.test(key) && !isKind) continue;
    // In code, a bare word is a variable.
    const [value] = pair.values;
    const isData =
      isYaml || (isQuoted ? value.isQuoted || isDigit(text[value.start]) : !/[a-z]/.test(latin1(text, start, end)));
    if (isData) pair.name = rateField(detection, text, start, end);
    break;
  }
  return pair;
}

export function readValueFirst(step: ReadStep, reading: Reading | undefined): Waiting | undefined {
  const { detection, tape, last, found } = step;
  const { bytes: text, base, length } = tape;
  const detector = detection.credentials.detectors.pair;
  const cues = [...((reading as Waiting | undefined)?.cues ?? [])];
  for (let cue = 0; detector >= 0 && cue < step.cues.length; cue += ROW) cues.push(startOf(step.cues, cue));
  for (const [index, cue] of cues.entries()) {
    const cursor = new Cursor();
    cursor.text = text;
    cursor.at = cue - base;
    cursor.floor = Math.max(cursor.at - BEHIND_BYTES, 0);
    cursor.end = Math.min(cursor.at + AHEAD_BYTES, length);
    cursor.mayGrow = !last && length < cursor.at + AHEAD_BYTES;
    const pair = readPair(step, cursor);
    spend(PAIR_STEPS + 10 * Math.abs(base + cursor.at - cue));
    const secretsUnder = (name: Name): number[] =>
      (pair?.values ?? []).flatMap(({ start, end }) =>
        isSecretUnder(detection, name, text.subarray(start, end)) ? [base + start, base + end] : [],
      );
    if (cursor.starved) {
      const doubtful = pair?.isOpen ? secretsUnder(UNKNOWN_NAME) : [];
      return { hold: cue, keepFrom: cue - BEHIND_BYTES, detector, doubtful, cues: cues.slice(index) };
    }
    const ranges = pair?.name ? secretsUnder(pair.name) : [];
    for (let range = 0; range < ranges.length; range += 2) addMatch(found, detector, ranges[range], ranges[range + 1]);
  }
  return undefined;
}
