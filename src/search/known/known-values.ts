import { ScrubdError } from "../../errors.js";
import { DEFAULT_LIMITS, type Limits } from "../../limits.js";
import { spend } from "../../meter.js";
import { buildGramFilter, type GramFilter } from "./gram-filter.js";
import {
  type AddNeedle,
  addNeedles,
  MIN_KNOWN_BYTES,
  maxNeedles,
  maxSymbols,
  type Piece,
  PLAIN,
  piecesOf,
  WORDS,
} from "./spellings.js";
import { type Trie, TrieBuilder } from "./trie.js";

export const KNOWN_RULE = "known-secret";
/** A stream's whole-word values travel with each of its steps. */
const MAX_WORD_LENGTH = 64;

export { MIN_KNOWN_BYTES };

/** `\u0041` spends six bytes on one. */
const MAX_ESCAPE_GROWTH = 6;
const NEEDLE_STEPS = 500;
const SYMBOL_STEPS = 5;

/** A set of exact values to hide, compiled. Immutable plain data. */
export interface KnownValues {
  readonly count: number;
  readonly trie: Trie;
  readonly filter: GramFilter;
  /** By byte: whether it may be the base64 character that a value shares with what precedes it. */
  readonly leads: Uint8Array;
  /** Whether no value needs the walks that undo entities and nested escapes. */
  readonly simple: boolean;
  /** A bit for each root of the trie that has a needle. */
  readonly roots: number;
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

/** `words` count only where no letter or digit touches them. */
export function compileKnownValues(
  values: readonly string[],
  nameOf = byIndex,
  words: readonly string[] = [],
): KnownValues {
  const pieces: Piece[] = [];
  for (const [index, value] of [...values, ...words].entries())
    pieces.push(...piecesOf(checkedValue(value, index, nameOf), index < values.length ? PLAIN : WORDS));
  const sum = (sizeOf: (piece: Piece) => number): number => pieces.reduce((total, piece) => total + sizeOf(piece), 0);
  const builder = new TrieBuilder(sum(maxNeedles), sum(maxSymbols));
  const byteTables = new Uint8Array(512);
  const leads = byteTables.subarray(0, 256);
  let longest = 0;
  const add: AddNeedle = (root, text, flags) => {
    spend(NEEDLE_STEPS + text.length * SYMBOL_STEPS);
    longest = Math.max(longest, text.length);
    builder.add(root, text, flags);
  };
  for (const piece of pieces) addNeedles(piece, add, leads);
  const trie = builder.finish();
  return {
    count: values.length + words.length,
    trie,
    filter: buildGramFilter(builder.needles, trie, byteTables.subarray(256)),
    leads,
    simple: words.length === 0 && pieces.every(({ simple }) => simple),
    roots: builder.needles.reduce((roots, { root }) => roots | (1 << root), 0),
    reach: longest * MAX_ESCAPE_GROWTH + DEFAULT_LIMITS.maxUndecidedBytes,
  };
}

/** The known values of one call or stream. They are compiled when text next needs them, so adding one costs little. */
export class KnownList {
  readonly #values = new Set<string>();
  readonly #maxValues: number;
  /** Values that count only where no letter or digit touches them. */
  readonly words: readonly string[] = [];
  #compiled: KnownValues | undefined;

  constructor(limits: Pick<Limits, "maxKnownValues">, values: readonly string[] = [], words: readonly string[] = []) {
    this.#maxValues = limits.maxKnownValues;
    this.add(values);
    if (words.some(({ length }) => length > MAX_WORD_LENGTH))
      throw new ScrubdError("INVALID_ARGUMENT", `a known word is longer than ${MAX_WORD_LENGTH} characters`);
    if (words.length > 0) this.words = this.#newAmong(words, (index) => `known word ${index}`);
  }

  /** Each once, in the order that they came. */
  get values(): string[] {
    return [...this.#values];
  }

  get size(): number {
    return this.#values.size + this.words.length;
  }

  get compiled(): KnownValues | undefined {
    if (this.size > (this.#compiled?.count ?? 0)) this.#compiled = compileKnownValues(this.values, byIndex, this.words);
    return this.#compiled;
  }

  /** A value that is repeated counts once. If one is too short, or they are too many, none is added. */
  add(values: readonly string[]): void {
    for (const value of this.#newAmong(values, byIndex)) this.#values.add(value);
  }

  #newAmong(values: readonly string[], nameOf: NameOf): string[] {
    const added = new Set<string>();
    for (const [index, untrimmed] of values.entries()) {
      const value = checkedValue(untrimmed, index, nameOf);
      if (!this.#values.has(value)) added.add(value);
      if (this.size + added.size <= this.#maxValues) continue;
      throw new ScrubdError(
        "RESOURCE_EXHAUSTED",
        `the known values are over the limit of ${this.#maxValues} (maxKnownValues)`,
      );
    }
    return [...added];
  }
}
