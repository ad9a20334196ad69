// A name to which no way of writing gives a secret may still be near one: in code, at a prompt, in a table or in prose.

import { bytesOf, END } from "../../bytes.js";
import { NO_QUOTE } from "./cursor.js";
import type { Answer, Entry, Task } from "./entry.js";
import { readExpression } from "./expressions.js";
import { Sign } from "./judge.js";
import { isPlainWord, measure } from "./measure.js";
import { Strength } from "./names.js";
import { readNearby, readWords } from "./nearby.js";
import { isNoisyName } from "./noise.js";
import { phrases, sees, skip } from "./phrases.js";
import { MEASURED_BYTES } from "./rarity.js";
import { openColumn } from "./tables.js";
import { readValue } from "./values.js";

/** Of a label before a key, as in `token: v2 …`. */
const MAX_LABEL_BYTES = 5;
const ENCODED = bytesOf(/[\w+/\\-]/);
const PROMPT_AS_KEY = phrases(":‹| ›':");
/** How a script answers a prompt: `expect "Password:"`, and then `send "x\r"`. */
const ANSWER = phrases(":‹| ›'‹|)›‹| |;›‹|{›‹|\n›‹| ›‹|L.›send‹|line›‹ | -- |(›^'");

/** A line of wrapped base64 may end in any name, and the line below it looks like a key. */
function endsEncodedLine(entry: Entry): boolean {
  const { text, nameStart, nameEnd } = entry;
  const start = entry.runStart(nameEnd, ENCODED, MEASURED_BYTES);
  return isNoisyName(text, start, nameEnd) && isNoisyName(text, Math.max(start, entry.lineStart(nameStart)), nameEnd);
}

/** The cursor is at the colon that ends a prompt. A prompt may also be a key, with its answer as the value. */
export function readAnswer(entry: Entry, { name }: Answer): Task | undefined {
  [entry.name, entry.form, entry.signs] = [name, "call", Sign.Quoted];
  if (skip(entry, ANSWER)) return readValue(entry);
  entry.form = "prose";
  return sees(entry, PROMPT_AS_KEY) ? readWords(entry, false) : undefined;
}

/** Whether a colon at the cursor ends the string that the name is in. */
function endsPrompt(entry: Entry): boolean {
  if (!entry.isInString || !entry.holds(":")) return false;
  return entry.byteAt(entry.at + (entry.holds(": ") ? 2 : 1)) === END && !entry.starved;
}

/** Where the words nearby begin, or -1. Where syntax gave a value, the judge has had the last word on it. */
function startOfNearby(entry: Entry): number {
  const { judged, form, signs, text, anchor } = entry;
  if (judged?.secret || endsEncodedLine(entry)) return -1;
  if (!judged || form === "prose" || signs & Sign.Call) return anchor;
  const isLabel = judged.end - judged.start <= MAX_LABEL_BYTES && !(signs & (Sign.Tight | Sign.Literal));
  return isLabel || isPlainWord(measure(text, judged.start, judged.end)) ? judged.end : -1;
}

/** A value that was let through may be code that holds a secret. */
function readInCode(entry: Entry, start: number): Task | undefined {
  const { starved, hold } = entry;
  [entry.at, entry.form, entry.starved] = [start, "call", false];
  const next = readExpression(entry);
  if (starved) entry.hold = Math.min(entry.hold, hold);
  entry.starved ||= starved;
  return entry.starved ? undefined : next;
}

export function readAround(entry: Entry): Task | undefined {
  const { name, judged, anchor } = entry;
  const from = startOfNearby(entry);
  const isClear = name.strength >= Strength.Weak;
  const mayBeCode = isClear && judged && !judged.secret && entry.form !== "prose" && !(entry.signs & Sign.Literal);
  entry.quote = NO_QUOTE;
  const inCode = mayBeCode ? readInCode(entry, judged.start) : undefined;
  if (inCode) return inCode;
  const { starved, hold } = entry;
  entry.starved = false;
  entry.at = anchor;
  if (isClear && !starved && endsPrompt(entry)) {
    entry.leaveString();
    return { kind: "answer", name };
  }
  const column = isClear ? openColumn(entry) : undefined;
  // While a header is in doubt, what the words nearby would hide is held back too.
  const isHeader = column && !entry.starved;
  const waits = starved || entry.starved;
  entry.starved = false;
  entry.at = from;
  entry.form = "prose";
  const nearby = isHeader || from < 0 ? undefined : readNearby(entry);
  if (!entry.starved && !entry.judged?.secret) entry.hold = entry.end;
  if (starved) entry.hold = Math.min(entry.hold, hold, column?.at ?? hold);
  entry.starved ||= waits;
  entry.at = column ? column.at : Math.max(entry.at, anchor);
  return column?.task ?? nearby;
}
