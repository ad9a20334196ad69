import type { Capture } from "../../regex/program.js";

/** For a rule that only a reader reports. It matches nothing, and the search does not look for its literal. */
export const NO_PATTERN = String.raw`\x{10FFFF}{2}\b\B`;

/** What a rule matches. `compileRules` turns a list of these into the tables that the scanner runs. */
export interface MatchSpec {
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
  readonly validator?: string;
  /** Any one of these lets a match through. */
  readonly allowlists?: readonly AllowlistSpec[];
  /** What entropy and allowlists judge in place of the span: a capture of a pattern that matches at the same start. */
  readonly judged?: { readonly pattern: string; readonly capture: Capture };
  /** Makes each match a cue for the reader of this name, which decides what is hidden. */
  readonly reader?: string;
  /** False keeps the rule from reading lines again with their escapes undone. */
  readonly decode?: boolean;
  /** How many bytes of a span that has not matched yet a live terminal's silence may release. */
  readonly silenceBytes?: number;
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
