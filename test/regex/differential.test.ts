import fc from "fast-check";
import { test } from "vitest";
import { anySplitAsUnary, matchesAsRe2, stencilsLoseNothing, storedOrNot } from "../support/pattern-properties.js";

test("random patterns find what re2js finds", () => {
  fc.assert(matchesAsRe2, { seed: 1, numRuns: 300 });
});

test("a word and parts of varying length find what re2js finds", () => {
  fc.assert(stencilsLoseNothing, { seed: 4, numRuns: 80 });
});

test("any split, with or without the literal search, gives the unary result", () => {
  fc.assert(anySplitAsUnary, { seed: 2, numRuns: 150 });
});

test.each([
  ["(?:.)*a", `a${"Key".repeat(20)}`, 2],
  ["(?:\n)*42|a", `雪雪${"\n".repeat(45)}`, 8],
])("a run of %j that the limit has cut short is not begun again with the tail", (pattern, text, size) => {
  fc.assert(anySplitAsUnary, { examples: [[[{ pattern, capture: 0 }], [text], [size], 16]], numRuns: 1 });
});

test("long gaps match as re2js does, and hold back the same text whether or not the DFA stores its states", () => {
  fc.assert(storedOrNot, { seed: 3, numRuns: 120 });
});
