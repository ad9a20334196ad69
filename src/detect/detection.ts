// What a profile looks for, compiled: immutable plain data, so that it can be shared between threads or saved.
import type { Program } from "../regex/program.js";
import type { KnownValues } from "../search/known/known-values.js";
import type { RuleSet } from "../search/rules/rule-set.js";
import type { Credentials } from "./credentials/compile.js";

export type Action =
  | { readonly kind: "marker"; readonly text: string }
  /** `****` and the last characters. */
  | { readonly kind: "mask"; readonly keepLast: number }
  /** `[<id>:<16 hex digits of HMAC-SHA-256>]`. */
  | { readonly kind: "pseudonym"; readonly key: Uint8Array };

/** Whatever can report a match: a rule, the known values, or a group of sensitive keys. */
export interface Detector {
  /** Names it in markers, findings and metrics. */
  readonly id: string;
  readonly kind: "rule" | "known" | "key";
  /** Of matches that start together, the one with the lowest rank gives the replacement. */
  readonly rank: number;
  readonly action: Action;
  /** The replacement. For a mask or a pseudonym, that of a value too long to hold. */
  readonly marker: Uint8Array;
  /** What it matches is no secret but a forgery, such as a prompt's tag. That gets no placeholder, and never comes back. */
  readonly keepsMarker: boolean;
  /** The reader that takes a rule's matches as its cues. */
  readonly reader: string | undefined;
}

/** Recognizes what an earlier pass put in place of a value. */
export interface Markers {
  /** Matches the longest first. */
  readonly program: Program;
  /** Flags for the bytes that a marker can hold, and those that it can start with. */
  readonly bytes: Uint8Array;
  readonly openings: Uint8Array;
  readonly maxBytes: number;
}

export interface Detection {
  /** The profile's rules, and after them the one that finds escapes and those that find the cues of credentials. */
  readonly rules: RuleSet;
  /** A match names its detector by its index here. Each rule has the index that it has in `rules`. */
  readonly detectors: readonly Detector[];
  /** Flags for the rules whose matches may be chance, inside a run of encoded data. */
  readonly chanceRules: Uint8Array;
  /** Whether a rule may name a line feed or a line's start. The built-in ones do not count: they read through line prefixes. */
  readonly hasLineRules: boolean;
  /** Flags for the rules whose matches the readers of names and of commands report. */
  readonly namedRules: Uint8Array;
  readonly escapeDetector: number;
  readonly knownDetector: number;
  /** For what a field path hides. */
  readonly fieldDetector: number;
  /** For the values of a Kubernetes Secret, or -1. */
  readonly secretDataDetector: number;
  /** The names of the readers that the rules use. */
  readonly readers: readonly string[];
  readonly credentials: Credentials;
  readonly markers: Markers;
  /** Without masks, pseudonyms and placeholders, whose free characters could be a known value. */
  readonly fixedMarkers: Markers;
  /** Matches a whole text that the profile lets through. */
  readonly allowed: Program | undefined;
  /** The values that the policy lists. */
  readonly known: KnownValues | undefined;
}

/** The ids of the profile's rules in order of priority, each once. */
export function ruleIdsOf({ detectors, escapeDetector }: Detection): string[] {
  return [...new Set(detectors.slice(0, escapeDetector).map(({ id }) => id))];
}
