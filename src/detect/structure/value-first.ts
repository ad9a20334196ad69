// A pair whose value comes before its name. The value is held back while the members after it may still bring one:
//
//   - value: wren                {"value": "wren", "name": "DB_PASSWORD"}          <add value="wren" key="Password"/>
//     name: DB_PASSWORD          {"value": {"stringValue": "wren"}, "key": "password"}
//                                setValue("wren", forKey: "password")
//
// A value that a name came before is the credentials' reader's, and one in the middle of a sentence waits for nothing.
import { bytesOf, END, isBlank, isDigit, LINE_FEED, latin1, QUOTE } from "../../bytes.js";
import { BEHIND_BYTES } from "../../decode/excerpt.js";
import { QUOTES } from "../../decode/layers.js";
import { followsDash, isLinePrefix, modelOf, readLinePrefix } from "../../decode/line-prefixes.js";
import { ROW } from "../../decode/rows.js";
import { spend } from "../../meter.js";
import { addMatch, startOf } from "../../search/matches.js";
import { BLANKS, Cursor, IN_LINE, LINE_ENDS, NO_QUOTE } from "../credentials/cursor.js";
import { type Name, Strength } from "../credentials/names.js";
import { phrases, sees, skip } from "../credentials/phrases.js";
import type { Reading, ReadStep } from "../reading.js";
import { isSecretUnder, NAME_KEY, rateField, WRAPPER_KEY } from "./named.js";

export const VALUE_FIRST = "value-first";
const CUES = [
  String.raw`(?:\b|\\n)(?:value|Value|ParameterValue)(?:\\*["'] ?(?::|=>) ?|: | ?= ?)\\*["']`,
  String.raw`(?:\b|\\n)[Vv]alue(?:: | : |:\r?\n|:\\n)`,
  // A wrapper, a list or a number counts only as an object's first member. Elsewhere they are too common.
  String.raw`\{(?:\\*"values?\\*": ?|'values?': ?)`,
  String.raw`<value>|--value[ =]|ParameterValue=|\{Value:`,
  // Swift and Objective-C pass a value first, and its name under a label.
  String.raw`(?:(?:set|add)(?:Value|Object)|\.set)(?:\(|:@)\\*"`,
];
/** It has a rule of its own, so that the search waits for its key, and not for each brace that ends a line. */
const INDENTED_CUE = String.raw`\{\r?\n[ \t]+"values?": `;
/** Under other escapes than JSON's, the cue starts at the key's end, and the reader sees whether a value follows. */
const ESCAPED_CUE = String.raw`[Vv]alue([=(]?(?:%(?:2[27]|3[AE])|&(?:#|quot|gt)|\\+(?:x2|u00[23])|""[:\w]))`;
/** The empty capture holds nothing back. */
export const VALUE_CUES = [...[CUES.join("|"), INDENTED_CUE].map((cue) => `(?:${cue})()`), ESCAPED_CUE];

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
  /** The value, the lines of its block, or what its wrappers hold. */
  readonly values: Value[];
  /** Whether the record is sure to go on after the value. */
  isOpen: boolean;
  name: Name | undefined;
}

const AHEAD_BYTES = 2048;
/** How many members may come after the value, up to the name. */
const MAX_MEMBERS = 6;
const [SLASH, LESS_THAN, GREATER_THAN] = Buffer.from("/<>");
const MAX_DEPTH = 8;
const PAIR_STEPS = 2000;
const KEY_STEPS = 300;
/** If the name cannot be waited for, what looks like a secret is one. */
const UNKNOWN_NAME: Name = { strength: Strength.Weak, lists: 0, vague: false, detector: undefined };

const EARLIER_NAME_KEY = /^(?:parameter)?(?:name|key)$/i;
/** These say that a value is a password, and no less. */
const KIND_KEY = /^(?:type|id)$/i;
const NAME_LABEL = /^for[A-Z]/;
const BEFORE_ARGUMENT = bytesOf(/[(@]/);
const KEY = bytesOf(/[\w-]/);
const AFTER_KEY = bytesOf(/["' :=>]/);
const AFTER_CUE_WORD = bytesOf(/[\\"' :=>(@\r\n]/);
const NO_LANDMARK = bytesOf(/[^{}<>():=\n-]/);
const BEFORE_DASH = bytesOf(/[\s"']/, true);
const BARE_VALUE = bytesOf(/[^\s\0,{}[\]<>()]/);
const [OPENING, CLOSING] = [bytesOf(/[[{]/), bytesOf(/[\]}]/)];
const IN_ELEMENT = bytesOf(/[^<\r\n\0]/);
const LINK = phrases("‹| ›‹:|=|=>›‹| |@›");
const TO_VALUE = phrases("‹|'›‹| ›‹:|=|=>›‹| ›'|: |>|('");
const CLOSING_TAG = phrases("</N>");
const TEMPLATE = phrases("{{");
const DASH = phrases("- ");
/** What a line opens with that ends the record above it. */
const BREAK = /^(?:\r?\n|---|\[)/;
const COMMA = phrases("‹| ›,");
const LINE_END = phrases("‹| ›‹|# …›\n");
const BLOCK = phrases("‹¦|>›‹|-|+›^\n");

/** How a record is written. A value needs no quotes in `words`, such as flags or AWS's shorthand, and no key in a `call`. */
type Syntax = "yaml" | "element" | "words" | "code" | "call";

/** The last thing before a key that says what record it is in, unless that is the end of another. */
function landmarkBefore(cursor: Cursor, keyStart: number): "dash" | "bracket" | "name" | undefined {
  const { text, floor } = cursor;
  const columnOf = (at: number): number => at - cursor.runStart(at, IN_LINE);
  // A name above it in YAML may as well be that of what the record is in.
  const isNested = (name: number): boolean =>
    name < keyStart - columnOf(keyStart) && columnOf(name) + 1 < columnOf(keyStart) && !followsDash(text, name);
  let isPastBreak = false;
  for (let at = cursor.runStart(keyStart, NO_LANDMARK) - 1; at >= floor; at = cursor.runStart(at, NO_LANDMARK) - 1) {
    const mark = String.fromCharCode(text[at]);
    isPastBreak ||= text[at] === LINE_FEED && BREAK.test(latin1(text, at + 1, Math.min(at + 4, keyStart)));
    if ("{<(".includes(mark)) return "bracket";
    if ("})".includes(mark) || (mark === ">" && cursor.before(at) === SLASH)) return undefined;
    if (mark === "-" && isBlank(text[at + 1]) && BEFORE_DASH[cursor.before(at)]) return "dash";
    const end = ":=>".includes(mark) ? cursor.runStart(at, AFTER_KEY) : floor;
    const start = cursor.runStart(end, KEY);
    if (end - start < "key".length || !EARLIER_NAME_KEY.test(latin1(text, start, end))) continue;
    if (isPastBreak && !QUOTES[cursor.before(start)]) return undefined;
    if (!isNested(start)) return "name";
  }
  return undefined;
}

/** Reads a member's key and what links it to its value. */
function readKey(cursor: Cursor, syntax: Syntax): string | undefined {
  spend(KEY_STEPS);
  cursor.skipAll(BLANKS);
  if (syntax === "element" && cursor.next() !== LESS_THAN) return undefined;
  const quote = cursor.skipQuote();
  const start = cursor.at;
  cursor.skipAll(KEY);
  const key = latin1(cursor.text, start, cursor.at);
  if (key === "" || (quote !== NO_QUOTE && cursor.skipQuote() !== quote)) return undefined;
  if (syntax === "element") return cursor.next() === GREATER_THAN ? key : undefined;
  return skip(cursor, LINK) || (key.startsWith("--") && cursor.skipAll(BLANKS) > 0) ? key.replace("--", "") : undefined;
}

/** If a key is here, skips it. */
function skipKey(cursor: Cursor): string | undefined {
  const { at } = cursor;
  const key = readKey(cursor, "code");
  if (key === undefined) cursor.at = at;
  return key;
}

function readScalar(cursor: Cursor, syntax: Syntax): Value {
  cursor.quote = syntax === "element" ? NO_QUOTE : cursor.skipQuote();
  const { at: start, quote } = cursor;
  if (quote !== NO_QUOTE) cursor.skipAll(IN_LINE);
  else if (syntax !== "yaml") cursor.skipAll(syntax === "element" ? IN_ELEMENT : BARE_VALUE);
  else while (!sees(cursor, LINE_END) && IN_LINE[cursor.peek()]) cursor.next();
  const { at: end } = cursor;
  cursor.closeString();
  if (syntax === "element") skip(cursor, CLOSING_TAG);
  return { start, end, isQuoted: quote !== NO_QUOTE };
}

/** Of a list or an object, this gives the strings that only wrappers stand around. */
function readValue(cursor: Cursor, syntax: Syntax): Value[] {
  if (syntax === "element" || !OPENING[cursor.peek()] || sees(cursor, TEMPLATE)) return [readScalar(cursor, syntax)];
  const values: Value[] = [];
  let isWrapped = true;
  let depth = 0;
  do {
    const key = skipKey(cursor);
    if (key !== undefined) isWrapped &&= WRAPPER_KEY.test(key);
    else if (QUOTES[cursor.peek()]) values.push(readScalar(cursor, syntax));
    else if (cursor.skipAll(KEY) + cursor.skipAll(BLANKS) === 0) {
      const char = cursor.next();
      depth = char === END ? 0 : depth + OPENING[char] - CLOSING[char];
    }
  } while (depth > 0 && depth <= MAX_DEPTH);
  return isWrapped ? values : [];
}

/** A line under a key of YAML that has no value of its own. */
function readNested(cursor: Cursor): Value[] {
  skip(cursor, DASH);
  const key = skipKey(cursor);
  return key === undefined || WRAPPER_KEY.test(key) ? readValue(cursor, "yaml") : [];
}

const followsPrefix = (cursor: Cursor, at: number): boolean => isLinePrefix(cursor.text, cursor.lineStart(at), at);

/** Where the key before a cue starts, and how its record is written. Undefined if it is in none, or has had its name. */
function openRecord(cursor: Cursor): { keyStart: number; syntax: Syntax; isMarked: boolean } | undefined {
  const { text, at: cue } = cursor;
  if (text[cue - 1] === QUOTE && BEFORE_ARGUMENT[cursor.before(cue - 1)])
    return { keyStart: cue - 1, syntax: "call", isMarked: true };
  const wordStart = cursor.runStart(cursor.runStart(cursor.runStart(cue, LINE_ENDS), AFTER_KEY), KEY);
  const isElement = cursor.before(wordStart) === LESS_THAN;
  const isQuoted = QUOTES[cursor.before(wordStart)] === 1;
  const keyStart = isQuoted || isElement ? wordStart - 1 : wordStart;
  const landmark = landmarkBefore(cursor, keyStart);
  if (landmark === "name") return undefined;
  const opensLine = followsDash(text, keyStart) || followsPrefix(cursor, keyStart);
  const key = latin1(text, wordStart, cue);
  if (isElement || /^(?:--|Parameter\w+=$)/.test(key))
    return { keyStart, syntax: isElement ? "element" : "words", isMarked: true };
  const isYaml = text[keyStart] !== QUOTE && opensLine && landmark !== "bracket" && key.includes(":");
  const isMarked = landmark === "bracket" || (landmark === "dash" && opensLine);
  const isBare = !isQuoted && !QUOTES[text[cue - 1]];
  if (isBare && !opensLine && !/\{ ?$/.test(latin1(text, Math.max(keyStart - 2, 0), keyStart))) return undefined;
  return { keyStart, syntax: isYaml ? "yaml" : "code", isMarked: isMarked || (opensLine && isQuoted) };
}

/** The cursor is at the cue. It is left starved if more text could change the result. */
function readPair({ detection }: ReadStep, cursor: Cursor): Pair | undefined {
  const { text } = cursor;
  const record = openRecord(cursor);
  if (!record) return undefined;
  const { keyStart, syntax, isMarked } = record;
  const isYaml = syntax === "yaml";
  cursor.at = keyStart;
  if (syntax !== "call" && readKey(cursor, syntax) === undefined) return undefined;
  const isBlock = isYaml && skip(cursor, BLOCK);
  const isNest = isYaml && !isBlock && sees(cursor, LINE_END);
  const values = isBlock || isNest ? [] : readValue(cursor, syntax);
  // `\(` puts a variable into a string of Swift.
  if (syntax === "call" && latin1(text, keyStart, cursor.at).includes("\\(")) return undefined;
  const pair: Pair = { values, isOpen: (isYaml && isMarked) || sees(cursor, COMMA), name: undefined };
  if (!isMarked && !pair.isOpen && !followsPrefix(cursor, keyStart)) return cursor.starved ? pair : undefined;

  let model: string | undefined;
  for (let members = 0; members < MAX_MEMBERS && !cursor.starved; ) {
    skip(cursor, COMMA);
    if (skip(cursor, LINE_END)) {
      model ??= modelOf(text, cursor.lineStart(keyStart), keyStart);
      const line = readLinePrefix(model, text, cursor.at, cursor.end, !cursor.mayGrow);
      cursor.starved ||= line === undefined;
      if (line && sees(cursor, LINE_END, line.start) && !(isBlock && line.indent > 0)) {
        if (!isMarked) break;
        cursor.at = line.start;
        continue;
      }
      const isItem = line?.indent === 0 && isNest && members === 0 && sees(cursor, DASH, line.start);
      if (!line || (isYaml && line.indent <= 0 && (line.indent < 0 || followsDash(text, line.start)))) break;
      cursor.at = line.start;
      // A line that is indented further goes on with the member above it.
      if (isYaml && (line.indent > 0 || isItem)) {
        if (isNest && members === 0) values.push(...readNested(cursor));
        cursor.skipAll(IN_LINE);
        if (isBlock && members === 0) values.push({ start: line.start, end: cursor.at, isQuoted: true });
        continue;
      }
    }
    const key = readKey(cursor, syntax);
    // Another value is the next record's.
    if (key === undefined || /^value$/i.test(key)) break;
    const [name] = readValue(cursor, syntax);
    members++;
    if (!name) continue;
    const { start, end, isQuoted } = name;
    const isKind = KIND_KEY.test(key) && rateField(detection, text, start, end)?.strength === Strength.Password;
    if (syntax === "call" ? !NAME_LABEL.test(key) : !NAME_KEY.test(key) && !isKind) continue;
    // In code, a bare word is a variable.
    const written = latin1(text, start, end);
    const isLiteral = values.every((value) => value.isQuoted || isDigit(text[value.start]));
    // Go prints a struct on one line and with no commas, as no code is written.
    const isPrinted = model === undefined && !pair.isOpen;
    const isCode =
      (syntax === "code" && !isPrinted) || (isYaml && !isMarked && (/[,;]$/.test(written) || sees(cursor, COMMA)));
    if (!isCode || (isQuoted ? isLiteral : !/[a-z]/.test(written))) pair.name = rateField(detection, text, start, end);
    break;
  }
  return pair;
}

/** The layers that count are those around the key, which the cue is a little past. */
function readPairAt(step: ReadStep, cursor: Cursor, cue: number, isBrief: boolean): Pair | undefined {
  const { tape, last } = step;
  cursor.begin(tape, last, cue, AHEAD_BYTES, isBrief);
  cursor.quote = NO_QUOTE;
  cursor.at = cursor.runStart(cursor.holds("\\n", cursor.at - 2) ? cursor.at - 1 : cursor.at, AFTER_CUE_WORD);
  const endsKey = cursor.startOf(cursor.at) === cue;
  cursor.undoLayers();
  if (!endsKey) cursor.at = cursor.placeOf(cue);
  else if (!skip(cursor, TO_VALUE)) return undefined;
  cursor.starved ||= cursor.at > cursor.end && cursor.mayGrow;
  return cursor.starved || cursor.at > cursor.end ? undefined : readPair(step, cursor);
}

export function readValueFirst(step: ReadStep, reading: Reading | undefined): Waiting | undefined {
  const { detection, found } = step;
  const detector = detection.credentials.detectors.pair;
  const cues = [...((reading as Waiting | undefined)?.cues ?? [])];
  for (let cue = 0; detector >= 0 && cue < step.cues.length; cue += ROW) cues.push(startOf(step.cues, cue));
  for (const [index, cue] of cues.entries()) {
    const cursor = new Cursor();
    let pair = readPairAt(step, cursor, cue, true);
    if (cursor.starved && cursor.isAbridged) pair = readPairAt(step, cursor, cue, false);
    spend(PAIR_STEPS + 10 * Math.abs(cursor.startOf(cursor.at) - cue));
    const secretsUnder = (name: Name): number[] =>
      (pair?.values ?? []).flatMap(({ start, end }) =>
        isSecretUnder(detection, name, cursor.text.subarray(start, end))
          ? [cursor.startOf(start), cursor.endOf(end)]
          : [],
      );
    if (cursor.starved) {
      const doubtful = pair?.isOpen ? secretsUnder(UNKNOWN_NAME) : [];
      const isWeak = !pair?.isOpen && secretsUnder(UNKNOWN_NAME).length === 0;
      return { hold: cue, keepFrom: cue - BEHIND_BYTES, detector, doubtful, isWeak, cues: cues.slice(index) };
    }
    const ranges = pair?.name ? secretsUnder(pair.name) : [];
    for (let range = 0; range < ranges.length; range += 2) addMatch(found, detector, ranges[range], ranges[range + 1]);
  }
  return undefined;
}
