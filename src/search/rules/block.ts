import { BACKSLASH, isAlphanumeric, isBlank, isContinuation, isDigit, latin1, PERCENT } from "../../bytes.js";
import { readEscape } from "../../decode/escapes.js";
import { flagsOf } from "../../regex/byte-set.js";
import type { Dfa, DfaCache } from "../../regex/dfa.js";
import type { Matcher } from "../../regex/matcher.js";
import type { Matches } from "../matches.js";
import { MARK_REACH_BYTES } from "../simd/layout.js";
import type { SuspendedRun } from "./hold-back.js";
import type { Rule } from "./rule-set.js";

/** Gives a view the last word on whether a match may start at an offset. `byText` is what its text alone would say. */
export type Starts = (offset: number, byText: boolean, rule: Rule) => boolean;

/** The checks that rules name. Each judges the span from `start` to `end`. */
export type Validators = Readonly<Record<string, (text: Uint8Array, start: number, end: number) => boolean>>;

/** The part of a text that is being scanned, what comes of it, and the scratch for that. All of a scanner's rules share one. */
export interface Block {
  /** Stream offset `n` is `text[n - base]`. What stands before `from` is there as context. */
  text: Uint8Array;
  base: number;
  from: number;
  end: number;
  /** Whether the text ends with this block. */
  last: boolean;
  maxUndecided: number;
  starts: Starts | undefined;
  found: Matches;
  readonly validators: Validators;
  suspended: SuspendedRun[] | undefined;
  /** The text before this must not be read anew: a match ended here, whatever its filters said, or a run met the limit. */
  settledTo: number;
  readonly cache: DfaCache;
  readonly matcher: Matcher;
}

export function before({ text, base }: Block, dfa: Dfa, at: number): number {
  return dfa.before(text, at, base === 0 ? 0 : -1);
}

export function mayStart({ text, base, starts }: Block, rule: Rule, at: number): boolean {
  if (isContinuation(text[at])) return false;
  const byText = !rule.wordStart || isWordStart(text, at);
  return starts ? starts(base + at, byText, rule) : byText;
}

/** The end of a terminal sequence as logs write one out: `[1;31m`, or `\u001b[2K`. */
const AFTER_SEQUENCE = /(?<=\[[\d;]+m|(?:\\(?:u001[bB]|x1[bB]|033|[eE])|\^\[|%1[bB])(?:\[[\d;?]*[A-Za-z]|\(B))/y;
/** Enough for a foreground and a background in full colour. */
const MAX_SEQUENCE_BYTES = 48;
const ZERO = 0x30;
/** A word starts after a letter or a digit only within MARK_REACH_BYTES of one of these. */
export const MARKS = flagsOf("%(;?[\\");

/** A word starts after anything but a letter or a digit, and also after `\n`, `%20` and the like. */
export function isWordStart(text: Uint8Array, at: number): boolean {
  if (at === 0 || !isAlphanumeric(text[at - 1])) return true;
  let mark = at - 1;
  while (mark > 0 && at - mark < MARK_REACH_BYTES && isAlphanumeric(text[mark])) mark--;
  if (text[mark] === BACKSLASH && at - mark === 2 && text[mark + 1] === ZERO) return true;
  if (text[mark] === BACKSLASH || text[mark] === PERCENT) return readEscape(text, mark, at) === at - mark;
  // Logs are full of words in brackets. A sequence ends in one letter, and has no blank in it.
  const mayEndSequence = mark === at - 2 ? !isBlank(text[mark - 1]) : isDigit(text[at - 2]);
  if (!MARKS[text[mark]] || isDigit(text[at - 1]) || !mayEndSequence) return false;
  const before = latin1(text, Math.max(at - MAX_SEQUENCE_BYTES, 0), at);
  AFTER_SEQUENCE.lastIndex = before.length;
  return AFTER_SEQUENCE.test(before);
}
