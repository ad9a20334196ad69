import type { ValidatorName } from "../../detect/validators.js";
import type { Capture } from "../../regex/program.js";

/** A rule as configured. `compileRules` turns a list of them into the tables that the scanner runs. */
export interface RuleSpec {
  readonly id: string;
  /** RE2 syntax. */
  readonly pattern: string;
  /** The part of the match to hide. The whole match if absent. */
  readonly capture?: Capture;
  readonly wordStart?: boolean;
  /** One of these, in any case, must stand in the match or the 256 bytes before it. */
  readonly keywords?: readonly string[];
  /** Shannon entropy, in bits per byte, that the span must exceed. */
  readonly entropy?: number;
  readonly validator?: ValidatorName;
  /** Any one of these lets a match through. */
  readonly allowlists?: readonly AllowlistSpec[];
  /** What entropy and allowlists judge in place of the span: a capture of a pattern that matches at the same start. */
  readonly judged?: { readonly pattern: string; readonly capture: Capture };
  readonly action: Action;
}

export interface AllowlistSpec {
  /** What `patterns` are searched in: the span, the match, or the match with up to 256 bytes of its line before it. */
  readonly target: "span" | "match" | "line";
  /** RE2 syntax, not anchored. */
  readonly patterns: readonly string[];
  /** Searched for in the span, in any case. */
  readonly stopwords: readonly string[];
  /** Whether a pattern and a stopword must both be found, where both are given. */
  readonly requireBoth: boolean;
}

export type Action =
  | { readonly kind: "marker"; readonly text: string }
  /** `****` and the last characters. */
  | { readonly kind: "mask"; readonly keepLast: number }
  /** `[<rule id>:<16 hex digits of HMAC-SHA-256>]`. */
  | { readonly kind: "pseudonym"; readonly key: Uint8Array };
