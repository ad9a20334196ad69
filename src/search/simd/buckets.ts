// Deals the rules' windows into the search loop's buckets.
//
// The loop reads pairs of bytes, so each window is entered twice: as it is, and *odd*, behind one byte of anything.
// A bucket lets through any mix of its windows' pairs. So each window goes where it adds the fewest false alarms.
import { ANY_BYTE, type ByteSet, membersOf } from "../../regex/byte-set.js";
import { TEXT_KINDS } from "../../regex/frequency.js";
import type { Sought } from "../../regex/prefilter.js";
import { WINDOW_BYTES } from "../../regex/program.js";
import type { Stencil } from "../../regex/stencil.js";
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
const [TRIALS, ROUNDS] = [4, 3];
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
  /** By bucket and place: how many entries have the pair there. */
  readonly uses: Uint16Array;
}

/** The windows that start with the same sets and have the same stencil, which share a slot. */
export interface Entry {
  readonly windows: Window[];
  readonly stencil: Stencil | undefined;
  readonly rules: Set<number>;
  readonly odd: boolean;
  /** Whether all its windows count only where a word starts. */
  opensWord: boolean;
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

function entriesOf(sought: readonly Sought[]): Entry[] {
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
      uses: new Uint16Array(BUCKETS * PAIRS_PER_WINDOW),
    }));
  const entries = new Map<string, Entry>();
  const enter = (window: Window, odd: boolean, rule: number, stencil?: Stencil): void => {
    const sets = Array.from({ length: DISTINCT_BYTES }, (_, at) => symbolsOf(window[at]));
    const pairsFrom = (first: number): Pair[] =>
      Array.from({ length: PAIRS_PER_WINDOW }, (_, place) =>
        pairOf(sets[first + place * 2], sets[first + place * 2 + 1]),
      );
    const entry = remembered(entries, `${odd} ${sets.map((set) => set.id)} ${JSON.stringify(stencil)}`, () => ({
      windows: [],
      stencil,
      rules: new Set<number>(),
      odd,
      opensWord: true,
      costAlone: 0,
      pairs: pairsFrom(0),
      pairsBetween: pairsFrom(1),
    }));
    entry.windows.push(window);
    entry.rules.add(rule);
    entry.opensWord &&= sought[rule].opensWord === true;
  };
  for (const [rule, { windows, stencil }] of sought.entries()) {
    for (const window of windows) {
      enter(window, false, rule, stencil);
      enter([ANY_BYTE, ...window], true, rule, stencil);
    }
  }
  return [...entries.values()];
}

class Bucket {
  readonly entries = new Set<Entry>();
  readonly odd: boolean;
  /** The work that it causes for each pair of text. */
  cost = 0;
  private readonly firstUse: number;
  /** By place and kind of text: the chance that a pair is let through. */
  private readonly chances = new Float64Array(PAIRS_PER_WINDOW * KINDS);

  constructor(number: number, odd: boolean) {
    this.firstUse = number * PAIRS_PER_WINDOW;
    this.odd = odd;
  }

  /** What its cost would be with one more entry, or without one. */
  costAfter({ pairs }: Entry, change: 1 | -1): number {
    for (let kind = 0; kind < KINDS; kind++) alarms[kind] = TEXT_KINDS[kind].share;
    for (let place = 0; place < PAIRS_PER_WINDOW; place++) {
      const { chances } = pairs[place];
      const added = this.pairsAdded(pairs[place], place, change);
      for (let kind = 0; kind < KINDS; kind++)
        alarms[kind] *= Math.min(this.chances[place * KINDS + kind] + added * chances[kind], 1);
    }
    let sum = 0;
    for (let kind = 0; kind < KINDS; kind++) sum += alarms[kind];
    return sum * (PAGES_PER_ALARM + this.entries.size / SLOTS_PER_PAGE);
  }

  change(entry: Entry, change: 1 | -1): void {
    this.cost = this.costAfter(entry, change);
    if (change > 0) this.entries.add(entry);
    else this.entries.delete(entry);
    for (const [place, pair] of entry.pairs.entries()) {
      const added = this.pairsAdded(pair, place, change);
      pair.uses[this.firstUse + place] += change;
      for (let kind = 0; kind < KINDS; kind++) this.chances[place * KINDS + kind] += added * pair.chances[kind];
    }
  }

  private pairsAdded({ uses }: Pair, place: number, change: number): number {
    const before = uses[this.firstUse + place];
    return before === 0 || before + change === 0 ? change : 0;
  }
}

/** An entry opens a new bucket only if joining any would cost more than the price. */
function seat(entry: Entry, buckets: Bucket[], price: number): void {
  let best = buckets[0];
  let least = Infinity;
  for (const bucket of buckets) {
    const cost = bucket.odd === entry.odd ? bucket.costAfter(entry, 1) - bucket.cost : Infinity;
    if (cost >= least) continue;
    best = bucket;
    least = cost;
  }
  if (buckets.length < BUCKETS && least - entry.costAlone > price) {
    best = new Bucket(buckets.length, entry.odd);
    buckets.push(best);
  }
  best.change(entry, 1);
}

function dealAt(price: number, entries: readonly Entry[]): Bucket[] {
  for (const { pairs } of entries) for (const pair of pairs) pair.uses.fill(0);
  const buckets = [new Bucket(0, false), new Bucket(1, true)];
  for (const entry of entries) seat(entry, buckets, price);
  return buckets;
}

/**
 * Each bucket's entries, the even buckets first, so that hits come in the order of the text.
 * The likeliest windows choose first. Too low a price lets them take all the buckets, and too high a one leaves some unused.
 * Then all choose again, a few times, now that they can see what the others chose.
 */
export function deal(sought: readonly Sought[]): Entry[][] {
  const empty = new Bucket(0, false);
  const entries = entriesOf(sought);
  for (const entry of entries) entry.costAlone = empty.costAfter(entry, 1);
  entries.sort((one, other) => other.costAlone - one.costAlone);
  const costOf = (buckets: readonly Bucket[]): number => buckets.reduce((sum, bucket) => sum + bucket.cost, 0);
  let [low, high] = [LOWEST_PRICE, HIGHEST_PRICE];
  let best = { price: low, cost: Infinity };
  for (let trial = 0; trial < TRIALS; trial++) {
    const price = Math.sqrt(low * high);
    const buckets = dealAt(price, entries);
    if (buckets.length === BUCKETS) low = price;
    else high = price;
    if (costOf(buckets) < best.cost) best = { price, cost: costOf(buckets) };
  }
  const buckets = dealAt(best.price, entries);
  for (let round = 0; round < ROUNDS; round++) {
    for (const entry of entries) {
      buckets.find((bucket) => bucket.entries.has(entry))?.change(entry, -1);
      seat(entry, buckets, 0);
    }
  }
  const sorted = buckets.toSorted((one, other) => Number(one.odd) - Number(other.odd));
  return Array.from({ length: BUCKETS }, (_, number) => [...(sorted[number]?.entries ?? [])]);
}
