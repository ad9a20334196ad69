import fc from "fast-check";
import { expect, test } from "vitest";
import { newRows } from "../../src/decode/rows.js";
import { addMatch, sortMatches } from "../../src/search/matches.js";

const DETECTORS = [{ rank: 1 }, { rank: 0 }, { rank: 2 }];
const match = fc.record({ detector: fc.nat(2), start: fc.nat(8), bytes: fc.nat(3), growing: fc.boolean() });

function rowsOf(matches, base) {
  const rows = newRows();
  for (const { detector, start, bytes, growing } of matches)
    addMatch(rows, detector, base + start, base + start + bytes, growing);
  return rows;
}

const numbersOf = ({ numbers, length }) => [...numbers.subarray(0, length)];

test.each([0, 2 ** 32])("matches from offset %d on sort by start, rank, growing and length", (base) => {
  const property = fc.property(fc.array(match, { maxLength: 200, size: "max" }), (matches) => {
    const inOrder = matches.toSorted(
      (one, other) =>
        one.start - other.start ||
        DETECTORS[one.detector].rank - DETECTORS[other.detector].rank ||
        Number(other.growing) - Number(one.growing) ||
        other.bytes - one.bytes,
    );
    const rows = rowsOf(matches, base);
    sortMatches(rows, DETECTORS);
    expect(numbersOf(rows)).toEqual(numbersOf(rowsOf(inOrder, base)));
  });
  fc.assert(property, { seed: 1 });
});
