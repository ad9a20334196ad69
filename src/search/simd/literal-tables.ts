// Writes the search loop's tables, as layout.ts describes them.
import { ScrubdError } from "../../errors.js";
import { ANY_BYTE, membersOf, unionOf } from "../../regex/byte-set.js";
import type { Window } from "../../regex/windows.js";
import type { LiteralTables } from "../rules/rule-set.js";
import { deal, PAIRS_PER_WINDOW, type Pair, SLOTS_PER_PAGE } from "./buckets.js";
import {
  BUCKETS,
  FAR_0,
  FAR_1,
  FAR_2,
  FAR_3,
  FAR_4,
  FAR_5,
  FAR_6,
  FAR_7,
  FIRST_PAGES,
  MAX_PAGES,
  PAGE_BYTES,
  PAGES,
  PAIRS,
  PAIRS_BETWEEN,
  PLACE_BYTES,
  SYMBOLS,
} from "./layout.js";

const PLACE_OFFSETS = [0, 1, 2, 3, 4, 5, 6, 7, FAR_0, FAR_1, FAR_2, FAR_3, FAR_4, FAR_5, FAR_6, FAR_7];

function writePairs(table: Int32Array, windows: readonly (readonly Pair[])[], bucket: number): void {
  for (let place = 0; place < PAIRS_PER_WINDOW; place++) {
    const lane = PAIRS_PER_WINDOW - 1 - place;
    for (const { first, second } of new Set(windows.map((pairs) => pairs[place]))) {
      for (const two of second)
        for (const one of first) table[(two * SYMBOLS + one) * PAIRS_PER_WINDOW + lane] &= ~(1 << bucket);
    }
  }
}

export function buildLiteralTables(windowsByRule: readonly (readonly Window[])[]): LiteralTables {
  const buckets = deal(windowsByRule);
  const firstPages = [0];
  for (const [bucket, entries] of buckets.entries())
    firstPages.push(firstPages[bucket] + Math.ceil(entries.length / SLOTS_PER_PAGE));
  const pageCount = firstPages[BUCKETS];
  if (pageCount > MAX_PAGES)
    throw new ScrubdError(
      "INVALID_ARGUMENT",
      `the rules have over ${(MAX_PAGES * SLOTS_PER_PAGE) / 2} literals; split the profile`,
    );

  const memory = new Uint8Array(PAGES - FIRST_PAGES + pageCount * PAGE_BYTES);
  new Int32Array(memory.buffer).set(firstPages);
  const pairTable = new Int32Array(memory.buffer, PAIRS - FIRST_PAGES, (PAGES - PAIRS) / 4).fill(-1);
  const betweenTable = pairTable.subarray((PAIRS_BETWEEN - PAIRS) / 4);
  const pageTable = new Int32Array(memory.buffer, PAGES - FIRST_PAGES);
  const rulesBySlot = Array.from({ length: pageCount * SLOTS_PER_PAGE }, (): number[] => []);
  buckets.forEach((bucket, number) => {
    writePairs(
      pairTable,
      bucket.map(({ pairs }) => pairs),
      number,
    );
    writePairs(
      betweenTable,
      bucket.map(({ pairsBetween }) => pairsBetween),
      number,
    );
    bucket.forEach(({ windows, rules }, index) => {
      const page = firstPages[number] + Math.floor(index / SLOTS_PER_PAGE);
      PLACE_OFFSETS.forEach((offset, place) => {
        for (const byte of membersOf(unionOf(windows.map((window) => window[offset] ?? ANY_BYTE))))
          pageTable[(page * PAGE_BYTES + place * PLACE_BYTES) / 4 + byte] |= 1 << (index % SLOTS_PER_PAGE);
      });
      rulesBySlot[firstPages[number] * SLOTS_PER_PAGE + index] = [...rules];
    });
  });
  const slotEnds = new Int32Array(rulesBySlot.length + 1);
  for (const [slot, rules] of rulesBySlot.entries()) slotEnds[slot + 1] = slotEnds[slot] + rules.length;
  return {
    memory,
    firstOddPage: firstPages[buckets.findLastIndex(([entry]) => entry?.odd === false) + 1],
    slotEnds,
    slotRules: Int32Array.from(rulesBySlot.flat()),
  };
}
