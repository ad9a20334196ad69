// The literal search sees only a few bytes, and many of its candidates are *false alarms*: the rule fails a byte or two on.
// To try the rule there costs a small part of what it does to scan the string, or the record around it.
import { matchEnd } from "../../regex/matcher.js";
import type { Prefilter } from "../../regex/prefilter.js";
import type { Call } from "../format.js";
import { isWrapper } from "./encoded-values.js";
import type { Document } from "./values.js";

/** A rule that has not failed by here may match. Dense candidates would otherwise read the same text again and again. */
const TRIED_BYTES = 64;

/** Tries a rule from its window on, in the text from `start` to `end`. Answers as `matchEnd` does. */
function tried(call: Call, rule: number, text: Uint8Array, start: number, at: number, end: number): number {
  const { program, prefilter } = call.profile.rules.rules[rule];
  const dfa = call.scanner.cache.dfaOf(program);
  const row = dfa.probeRow(dfa.before(text, at, start), (prefilter as Prefilter).nodes);
  const to = Math.min(at + TRIED_BYTES, end);
  // The raw text may go on in the next record.
  return matchEnd(dfa, row, text, at, to, to === end && end < text.length);
}

/** Whether a candidate fails in a string whose content is the text from `start` to `end`, before its closing quote. */
export function failsInString(
  call: Call,
  rule: number,
  text: Uint8Array,
  start: number,
  at: number,
  end: number,
): boolean {
  return tried(call, rule, text, start, at, end) < 0;
}

/** Whether a candidate in this token fails both in the raw text and in its string alone. */
export function isFalseAlarm(call: Call, document: Document, token: number, at: number, rule: number): boolean {
  const { bytes, tokens } = document;
  if (!tokens.isString(token)) return false;
  const outcome = tried(call, rule, bytes, 0, at, bytes.length);
  const start = tokens.contentStart(token);
  const end = tokens.contentEnd(token);
  const metQuote = at === start || ~outcome >= end;
  if (outcome >= 0 || (metQuote && !failsInString(call, rule, bytes, start, at, end))) return false;
  // A wrapped item is read with the others of its list.
  return !isWrapper(document, token - 2);
}
