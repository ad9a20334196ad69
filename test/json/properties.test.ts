import fc from "fast-check";
import { test } from "vitest";
import { JSON_PROPERTIES } from "../support/json-properties.js";

/** Faults that longer runs have found. */
const EXAMPLES = {
  "planted secrets go, however escaped, and nothing else": [
    [{ input: '{"password":"x{} "}', wanted: '{"password":"[REDACTED:credential]"}' }],
  ],
  "any split of JSON Lines gives the unary result": [
    [["tok:", "\n", "{}", "\n", "\x1b[1m", "\n"], [1], 12],
    [['"BEGIN"', "\n", '{"":{"END":""},"password":{"":"BEGIN"}}'], [1], 12],
  ],
};

test.each(Object.entries(JSON_PROPERTIES))("%s", (name, property) => {
  fc.assert(property, { seed: 4, numRuns: 400, examples: EXAMPLES[name] });
});
