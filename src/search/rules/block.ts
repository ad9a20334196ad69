import { isContinuation } from "../../bytes.js";
import type { Dfa } from "../../regex/dfa.js";
import type { Matches } from "../matches.js";
import type { Rule } from "./rule-set.js";
import type { SuspendedRun } from "./run.js";
import { isWordStart } from "./word-start.js";

/** Gives a view the last word on whether a match may start at an offset. `byText` is what its text alone would say. */
export type Starts = (offset: number, byText: boolean, rule: Rule) => boolean;

/** The checks that rules name. Each judges the span from `start` to `end`. */
export type Validators = Readonly<Record<string, (text: Uint8Array, start: number, end: number) => boolean>>;

/** The part of a text that is being scanned, and what comes of it. A scanner has one, which all its verifiers share. */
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
  readonly suspended: SuspendedRun[];
}

export function before({ text, base }: Block, dfa: Dfa, at: number): number {
  return dfa.before(text, at, base === 0 ? 0 : -1);
}

export function mayStart({ text, base, starts }: Block, rule: Rule, at: number): boolean {
  if (isContinuation(text[at])) return false;
  const byText = !rule.wordStart || isWordStart(text, at);
  return starts ? starts(base + at, byText, rule) : byText;
}
