import { ScrubdError } from "../../errors.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import { buildGramFilter, type GramFilter } from "./gram-filter.js";
import { addNeedles, type Needle } from "./spellings.js";
import { buildTrie, type Trie } from "./trie.js";

export const KNOWN_RULE = "known-secret";
export const KNOWN_MARKER: Uint8Array = new TextEncoder().encode(`[REDACTED:${KNOWN_RULE}]`);
/** Anything shorter turns up in ordinary text, and where it was hidden would give it away. */
export const MIN_KNOWN_BYTES = 6;

/** `\u0041` spends six bytes on one. */
const MAX_ESCAPE_GROWTH = 6;

/** A set of exact values to hide, compiled. Immutable plain data. */
export interface KnownValues {
  readonly count: number;
  readonly trie: Trie;
  readonly filter: GramFilter;
  /** By byte: whether it may be the base64 character that a value shares with what precedes it. */
  readonly leads: Uint8Array;
  /** By byte: whether an escape that means it may stand in the head of a value. */
  readonly headBytes: Uint8Array;
  /** The most text that one match may cover. Runs of blanks would otherwise let a stream hold back without end. */
  readonly reach: number;
}

/** Whitespace around a value is not part of it. `nameOf` words the error for a value that is too short. */
export function compileKnownValues(
  values: readonly string[],
  nameOf: (index: number) => string = (index) => `known value ${index}`,
): KnownValues {
  const byteTables = new Uint8Array(512);
  const leads = byteTables.subarray(0, 256);
  const headBytes = byteTables.subarray(256);
  const needles: Needle[] = [];
  for (const [index, untrimmed] of values.entries()) {
    const value = untrimmed.trim();
    if (value.length < MIN_KNOWN_BYTES && Buffer.byteLength(value) < MIN_KNOWN_BYTES) {
      throw new ScrubdError("INVALID_ARGUMENT", `${nameOf(index)} is shorter than ${MIN_KNOWN_BYTES} bytes`);
    }
    addNeedles(value, needles, leads);
  }
  const trie = buildTrie(needles);
  const longest = needles.reduce((length, needle) => Math.max(length, needle.text.length), 0);
  return {
    count: values.length,
    trie,
    filter: buildGramFilter(needles, trie.symbols, headBytes),
    leads,
    headBytes,
    reach: longest * MAX_ESCAPE_GROWTH + DEFAULT_LIMITS.maxUndecidedBytes,
  };
}
