// The literal search sees only a few bytes, and many of its candidates are *false alarms*: the rule fails a byte or two on.
// To try the rule there costs a small part of what it does to scan the string, or the record around it.
import { matchEnd } from "../../regex/matcher.js";
import type { Prefilter } from "../../regex/prefilter.js";
import type { Call } from "../format.js";
import { isWrapper } from "./encoded-values.js";
import type { Document } from "./values.js";

/** A rule that has not failed by here may match. Dense candidates would otherwise read the same text again and again. */
const TRIED_BYTES = 64;

/** Tries a rule from its window on, in a text that ends at `end` if it is the `last`. Answers as `matchEnd` does. */
function tried(
  { profile, scanner }: Call,
  rule: number,
  text: Uint8Array,
  at: number,
  end: number,
  last: boolean,
): number {
  const { program, prefilter } = profile.rules.rules[rule];
  const dfa = scanner.cache.dfaOf(program);
  const row = dfa.probeRow(dfa.before(text, at, 0), (prefilter as Prefilter).nodes);
  const to = Math.min(at + TRIED_BYTES, end);
  return matchEnd(dfa, row, text, at, to, last && to === end);
}

/** For a candidate after the first byte of a field, which ends at `end`. */
export function failsInField(call: Call, rule: number, text: Uint8Array, at: number, end: number): boolean {
  return tried(call, rule, text, at, end, true) < 0;
}

/** Whether a candidate in this token fails both in the raw text and in its string alone. */
export function isFalseAlarm(call: Call, document: Document, token: number, at: number, rule: number): boolean {
  const { bytes, tokens } = document;
  // At its first byte a field has no neighbour.
  if (!tokens.isString(token) || at === tokens.contentStart(token)) return false;
  const outcome = tried(call, rule, bytes, at, bytes.length, false);
  const end = tokens.contentEnd(token);
  if (outcome >= 0 || (~outcome >= end && !failsInField(call, rule, bytes, at, end))) return false;
  // A wrapped item is read with the others of its list.
  return !isWrapper(document, token - 2);
}
