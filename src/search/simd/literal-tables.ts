// Writes the search loop's tables, as layout.ts describes them.
import { deflateRawSync } from "node:zlib";
import { isAlphanumeric } from "../../bytes.js";
import { ScrubdError } from "../../errors.js";
import { ANY_BYTE, membersOf, unionOf } from "../../regex/byte-set.js";
import type { Sought } from "../../regex/prefilter.js";
import { STENCIL_BYTES } from "../../regex/program.js";
import type { Stencil } from "../../regex/stencil.js";
import { MARKS } from "../rules/block.js";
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
  IS_ODD,
  MAX_PAGES,
  PAGE_BYTES,
  PAGES,
  PAIRS,
  PAIRS_BETWEEN,
  PART_IS_LAST,
  PART_LEAST,
  PART_MORE,
  PLACE_BYTES,
  STENCILLED,
  STENCILS,
  SYMBOLS,
  WORD_BYTES,
  WORD_MARKS,
  WORD_SLOTS,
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

/** For each low half of an ASCII byte, a bit for each high half that makes a member. */
function setBytesOf(isMember: (byte: number) => boolean): number[] {
  const bytes = new Array<number>(16).fill(0);
  for (let byte = 0; byte < 0x80; byte++) if (isMember(byte)) bytes[byte & 15] |= 1 << (byte >> 4);
  return bytes;
}

function bytesOf({ skip, parts }: Stencil, odd: boolean): number[] {
  const rows = parts.flatMap(({ set, least, most }, index) => {
    const row = setBytesOf((byte) => set.includes(String.fromCharCode(byte)));
    row[PART_LEAST] = Math.min(least, STENCIL_BYTES);
    row[PART_MORE] = Math.min(most - least, STENCIL_BYTES);
    row[PART_IS_LAST] = Number(index === parts.length - 1);
    return row;
  });
  return [skip + Number(odd), ...rows];
}

export function buildLiteralTables(sought: readonly Sought[]): LiteralTables {
  const buckets = deal(sought);
  const firstPages = [0];
  for (const [bucket, entries] of buckets.entries())
    firstPages.push(firstPages[bucket] + Math.ceil(entries.length / SLOTS_PER_PAGE));
  const pageCount = firstPages[BUCKETS];
  if (pageCount > MAX_PAGES)
    throw new ScrubdError(
      "INVALID_ARGUMENT",
      `the rules have over ${(MAX_PAGES * SLOTS_PER_PAGE) / 2} literals; split the profile`,
    );

  const pagesEnd = PAGES + pageCount * PAGE_BYTES;
  const stencils = new Map(
    buckets.flat().map((entry) => [entry, entry.stencil ? bytesOf(entry.stencil, entry.odd) : []]),
  );
  const memory = new Uint8Array(
    [...stencils.values()].reduce((sum, { length }) => sum + length, pagesEnd - FIRST_PAGES),
  );
  let stencilAt = pagesEnd;
  new Int32Array(memory.buffer, 0, firstPages.length).set(firstPages);
  memory.set(setBytesOf(isAlphanumeric), WORD_BYTES - FIRST_PAGES);
  memory.set(
    setBytesOf((byte) => MARKS[byte] === 1),
    WORD_MARKS - FIRST_PAGES,
  );
  const pairTable = new Int32Array(memory.buffer, PAIRS - FIRST_PAGES, (PAGES - PAIRS) / 4).fill(-1);
  const betweenTable = pairTable.subarray((PAIRS_BETWEEN - PAIRS) / 4);
  const pageTable = new Int32Array(memory.buffer, PAGES - FIRST_PAGES, (pagesEnd - PAGES) / 4);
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
    bucket.forEach((entry, index) => {
      const { windows, rules } = entry;
      const slot = index % SLOTS_PER_PAGE;
      const page = firstPages[number] + Math.floor(index / SLOTS_PER_PAGE);
      PLACE_OFFSETS.forEach((offset, place) => {
        for (const byte of membersOf(unionOf(windows.map((window) => window[offset] ?? ANY_BYTE))))
          pageTable[(page * PAGE_BYTES + place * PLACE_BYTES) / 4 + byte] |= 1 << slot;
      });
      if (entry.opensWord) pageTable[(page * PAGE_BYTES + WORD_SLOTS) / 4] |= 1 << slot;
      pageTable[(page * PAGE_BYTES + IS_ODD) / 4] = Number(entry.odd);
      const stencil = stencils.get(entry) as number[];
      if (stencil.length > 0) pageTable[(page * PAGE_BYTES + STENCILLED) / 4] |= 1 << slot;
      pageTable[(page * PAGE_BYTES + STENCILS) / 4 + slot] = stencilAt;
      memory.set(stencil, stencilAt - FIRST_PAGES);
      stencilAt += stencil.length;
      rulesBySlot[firstPages[number] * SLOTS_PER_PAGE + index] = [...rules];
    });
  });
  const slotEnds = new Int32Array(rulesBySlot.length + 1);
  for (const [slot, rules] of rulesBySlot.entries()) slotEnds[slot + 1] = slotEnds[slot] + rules.length;
  return {
    // A copy, since zlib returns a view of a larger buffer.
    deflated: new Uint8Array(deflateRawSync(memory, { level: 1 })),
    bytes: memory.length,
    firstOddPage: firstPages[buckets.findLastIndex(([entry]) => entry?.odd === false) + 1],
    slotEnds,
    slotRules: Int32Array.from(rulesBySlot.flat()),
  };
}
