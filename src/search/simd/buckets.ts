// Deals the rules' windows into the search loop's buckets.
//
// The loop reads pairs of bytes, so each window is entered twice: as it is, and *odd*, behind one byte of anything.
// A bucket lets through any mix of its windows' pairs. So each window goes where it adds the fewest false alarms.
import { ANY_BYTE, type ByteSet, membersOf } from "../../regex/byte-set.js";
import { TEXT_KINDS } from "../../regex/frequency.js";
import { WINDOW_BYTES } from "../../regex/program.js";
import type { Window } from "../../regex/windows.js";
import { BUCKETS, SYMBOLS } from "./layout.js";
import { symbolMap } from "./literal-search.js";

export const PAIRS_PER_WINDOW = WINDOW_BYTES / 2;
export const SLOTS_PER_PAGE = 32;
/** An alarm costs as much as checking this many pages. */
const PAGES_PER_ALARM = 2;
/** Windows that agree this far share a slot. It is a little past their pairs, where rules for one keyword part ways. */
const DISTINCT_BYTES = WINDOW_BYTES + 3;
const KINDS = TEXT_KINDS.length;
const [LOWEST_PRICE, HIGHEST_PRICE] = [1e-9, 1e-2];
const TRIALS = 6;
/** Scratch: by kind of text, the chance of an alarm. */
const alarms = new Float64Array(KINDS);

/** A byte set as the loop sees it, with its chance in each kind of text. */
interface Symbols {
  readonly id: number;
  readonly members: readonly number[];
  readonly chances: readonly number[];
}

/** Equal pairs are one object. */
export interface Pair {
  readonly first: readonly number[];
  readonly second: readonly number[];
  readonly chances: readonly number[];
  /** By place, a bit for each bucket that has the pair there. */
  readonly buckets: number[];
}

/** The windows that start with the same sets, which share a slot. */
export interface Entry {
  readonly windows: Window[];
  readonly rules: Set<number>;
  readonly odd: boolean;
  readonly pairs: readonly Pair[];
  readonly pairsBetween: readonly Pair[];
  costAlone: number;
}

const SYMBOL_OF = symbolMap();

const SYMBOL_CHANCES = TEXT_KINDS.map(({ chances }) => {
  const bySymbol = new Float64Array(SYMBOLS);
  for (const [byte, chance] of chances.entries()) bySymbol[SYMBOL_OF[byte]] += chance;
  return bySymbol;
});

function remembered<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

function entriesOf(windowsByRule: readonly (readonly Window[])[]): Entry[] {
  const symbols = new Map<ByteSet, Symbols>();
  const symbolsOf = (set: ByteSet = ANY_BYTE): Symbols =>
    remembered(symbols, set, () => {
      const members = [...new Set(membersOf(set).map((byte) => SYMBOL_OF[byte]))];
      const chances = SYMBOL_CHANCES.map((bySymbol) => members.reduce((sum, symbol) => sum + bySymbol[symbol], 0));
      return { id: symbols.size, members, chances };
    });
  const pairs = new Map<string, Pair>();
  const pairOf = (one: Symbols, other: Symbols): Pair =>
    remembered(pairs, `${one.id} ${other.id}`, () => ({
      first: one.members,
      second: other.members,
      chances: one.chances.map((chance, kind) => chance * other.chances[kind]),
      buckets: new Array(PAIRS_PER_WINDOW).fill(0),
    }));
  const entries = new Map<string, Entry>();
  const enter = (window: Window, odd: boolean, rule: number): void => {
    const sets = Array.from({ length: DISTINCT_BYTES }, (_, at) => symbolsOf(window[at]));
    const pairsFrom = (first: number): Pair[] =>
      Array.from({ length: PAIRS_PER_WINDOW }, (_, place) =>
        pairOf(sets[first + place * 2], sets[first + place * 2 + 1]),
      );
    const entry = remembered(entries, `${odd} ${sets.map((set) => set.id)}`, () => ({
      windows: [],
      rules: new Set<number>(),
      odd,
      costAlone: 0,
      pairs: pairsFrom(0),
      pairsBetween: pairsFrom(1),
    }));
    entry.windows.push(window);
    entry.rules.add(rule);
  };
  for (const [rule, windows] of windowsByRule.entries()) {
    for (const window of windows) {
      enter(window, false, rule);
      enter([ANY_BYTE, ...window], true, rule);
    }
  }
  return [...entries.values()];
}

class Bucket {
  readonly entries: Entry[] = [];
  readonly odd: boolean;
  /** The work that it causes for each pair of text. */
  cost = 0;
  private readonly bit: number;
  /** By place and kind of text: the chance that a pair is let through. */
  private readonly chances = new Float64Array(PAIRS_PER_WINDOW * KINDS);

  constructor(number: number, odd: boolean) {
    this.bit = 1 << number;
    this.odd = odd;
  }

  addedCost({ pairs }: Entry): number {
    for (let kind = 0; kind < KINDS; kind++) alarms[kind] = TEXT_KINDS[kind].share;
    for (let place = 0; place < PAIRS_PER_WINDOW; place++) {
      const { buckets, chances } = pairs[place];
      const added = buckets[place] & this.bit ? 0 : 1;
      for (let kind = 0; kind < KINDS; kind++)
        alarms[kind] *= Math.min(this.chances[place * KINDS + kind] + added * chances[kind], 1);
    }
    let sum = 0;
    for (let kind = 0; kind < KINDS; kind++) sum += alarms[kind];
    return sum * (PAGES_PER_ALARM + this.entries.length / SLOTS_PER_PAGE) - this.cost;
  }

  add(entry: Entry): void {
    this.cost += this.addedCost(entry);
    this.entries.push(entry);
    for (let place = 0; place < PAIRS_PER_WINDOW; place++) {
      const { buckets, chances } = entry.pairs[place];
      if (buckets[place] & this.bit) continue;
      buckets[place] |= this.bit;
      for (let kind = 0; kind < KINDS; kind++) this.chances[place * KINDS + kind] += chances[kind];
    }
  }
}

/** An entry opens a new bucket only if joining any would cost more than the price. */
function dealAt(price: number, entries: readonly Entry[]): Bucket[] {
  for (const { pairs } of entries) for (const pair of pairs) pair.buckets.fill(0);
  const buckets = [new Bucket(0, false), new Bucket(1, true)];
  for (const entry of entries) {
    let best = buckets[0];
    let least = Infinity;
    for (const bucket of buckets) {
      const cost = bucket.odd === entry.odd ? bucket.addedCost(entry) : Infinity;
      if (cost >= least) continue;
      best = bucket;
      least = cost;
    }
    if (buckets.length < BUCKETS && least - entry.costAlone > price) {
      best = new Bucket(buckets.length, entry.odd);
      buckets.push(best);
    }
    best.add(entry);
  }
  return buckets;
}

/**
 * Each bucket's entries, the even buckets first, so that hits come in the order of the text.
 * The likeliest windows choose first. Too low a price lets them take all the buckets, and too high a one leaves some unused.
 */
export function deal(windowsByRule: readonly (readonly Window[])[]): Entry[][] {
  const empty = new Bucket(0, false);
  const entries = entriesOf(windowsByRule);
  for (const entry of entries) entry.costAlone = empty.addedCost(entry);
  entries.sort((one, other) => other.costAlone - one.costAlone);
  const costOf = (buckets: readonly Bucket[]): number => buckets.reduce((sum, bucket) => sum + bucket.cost, 0);
  let [low, high] = [LOWEST_PRICE, HIGHEST_PRICE];
  let best: Bucket[] | undefined;
  for (let trial = 0; trial < TRIALS; trial++) {
    const price = Math.sqrt(low * high);
    const buckets = dealAt(price, entries);
    if (buckets.length === BUCKETS) low = price;
    else high = price;
    if (!best || costOf(buckets) < costOf(best)) best = buckets;
  }
  const sorted = (best ?? []).toSorted((one, other) => Number(one.odd) - Number(other.odd));
  return Array.from({ length: BUCKETS }, (_, number) => sorted[number]?.entries ?? []);
}
