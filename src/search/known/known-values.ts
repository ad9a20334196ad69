import { ScrubdError } from "../../errors.js";
import { DEFAULT_LIMITS, type Limits } from "../../limits.js";
import { buildGramFilter, type GramFilter } from "./gram-filter.js";
import { addNeedles, type Needle } from "./spellings.js";
import { buildTrie, type Trie } from "./trie.js";

export const KNOWN_RULE = "known-secret";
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

/** Words the error for a value that is too short. */
type NameOf = (index: number) => string;

const byIndex: NameOf = (index) => `known value ${index}`;

/** Whitespace around a value is not part of it. */
function checkedValue(untrimmed: string, index: number, nameOf: NameOf): string {
  const value = untrimmed.trim();
  if (value.length >= MIN_KNOWN_BYTES || Buffer.byteLength(value) >= MIN_KNOWN_BYTES) return value;
  throw new ScrubdError("INVALID_ARGUMENT", `${nameOf(index)} is shorter than ${MIN_KNOWN_BYTES} bytes`);
}

export function compileKnownValues(values: readonly string[], nameOf = byIndex): KnownValues {
  const byteTables = new Uint8Array(512);
  const leads = byteTables.subarray(0, 256);
  const headBytes = byteTables.subarray(256);
  const needles: Needle[] = [];
  for (const [index, untrimmed] of values.entries()) {
    addNeedles(checkedValue(untrimmed, index, nameOf), needles, leads);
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

/** The known values of one call or stream. They are compiled when text next needs them, so adding one costs little. */
export class KnownList {
  readonly #values = new Set<string>();
  readonly #maxValues: number;
  #compiled: KnownValues | undefined;

  constructor(limits: Pick<Limits, "maxKnownValues">, values: readonly string[] = []) {
    this.#maxValues = limits.maxKnownValues;
    this.add(values);
  }

  /** Each once, in the order that they came. */
  get values(): string[] {
    return [...this.#values];
  }

  get size(): number {
    return this.#values.size;
  }

  get compiled(): KnownValues | undefined {
    if (this.size > (this.#compiled?.count ?? 0)) this.#compiled = compileKnownValues(this.values);
    return this.#compiled;
  }

  /** A value that is repeated counts once. If one is too short, or they are too many, none is added. */
  add(values: readonly string[]): void {
    const added = new Set<string>();
    for (const [index, untrimmed] of values.entries()) {
      const value = checkedValue(untrimmed, index, byIndex);
      if (!this.#values.has(value)) added.add(value);
      if (this.size + added.size <= this.#maxValues) continue;
      throw new ScrubdError(
        "RESOURCE_EXHAUSTED",
        `the known values are over the limit of ${this.#maxValues} (maxKnownValues)`,
      );
    }
    for (const value of added) this.#values.add(value);
  }
}
