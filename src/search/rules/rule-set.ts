// The compiled form of rules: immutable plain data, so that it can be shared between workers or saved.

import type { ByteSet } from "../../regex/byte-set.js";
import type { Prefilter } from "../../regex/prefilter.js";
import type { Program } from "../../regex/program.js";
import type { AllowlistSpec } from "./match-spec.js";

export interface RuleSet {
  readonly rules: readonly Rule[];
  readonly literals: LiteralTables;
  /** The rules with no prefilter, whose automata read all the text. */
  readonly withoutPrefilter: readonly number[];
}

export interface Rule {
  readonly id: string;
  readonly program: Program;
  readonly prefilter: Prefilter | undefined;
  /** What a match may begin with. */
  readonly firstBytes: ByteSet;
  readonly wordStart: boolean;
  readonly filters: Filters | undefined;
  /** Whether the search goes on at the next start, and not at the match's end, when the validator says no. */
  readonly retries: boolean;
  /** A search that reads further than this past the end of its match has been in a loop. */
  readonly maxLoopFreeBytes: number;
  /** Whether the span ends where the match does, so that a longer match can only hide more. */
  readonly spanEndsMatch: boolean;
  /** Its matches go to a reader. They are reported once they are complete, even with an empty span. */
  readonly isCue: boolean;
  /** The length of its shortest match. */
  readonly minBytes: number;
  readonly silenceBytes: number;
  /** Whether it also reads lines again with their escapes undone. */
  readonly decodes: boolean;
}

export interface Filters {
  readonly keywords: Program | undefined;
  readonly entropy: number | undefined;
  readonly validator: string | undefined;
  readonly allowlists: readonly Allowlist[];
  /** Finds what entropy and allowlists judge, where that is not the span. */
  readonly judged: Program | undefined;
}

export interface Allowlist {
  readonly target: AllowlistSpec["target"];
  readonly patterns: Program | undefined;
  readonly stopwords: Program | undefined;
  readonly requireBoth: boolean;
}

export interface LiteralTables {
  /** The tables for the search loop's memory. They take megabytes, but deflate to a few hundredths, and most profiles are never used. */
  readonly deflated: Uint8Array;
  readonly bytes: number;
  /** From this page on, a window starts one byte after its hit. */
  readonly firstOddPage: number;
  /** Slot `n`, counted over all pages, stands for the rules from `slotEnds[n]` to `slotEnds[n + 1]` in `slotRules`. */
  readonly slotEnds: Int32Array;
  readonly slotRules: Int32Array;
}
