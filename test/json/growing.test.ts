import fc from "fast-check";
import { expect, test } from "vitest";
import { GrowingJson } from "../../src/formats/json/growing.js";
import { callOf } from "../../src/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { knownOf, scrub } from "../support/engine.js";
import { damagedDocuments, documentsOf, fragmentTexts, KNOWN_VALUE, plantedTexts } from "../support/json-documents.js";

const profile = await loadProfile("secrets");
const call = callOf(profile, DEFAULT_LIMITS, knownOf(KNOWN_VALUE).compiled);
const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 5 });
const RUNS = { seed: 19, numRuns: 200 };

function grown(text: string, pieceSizes = [Infinity]): string {
  const [growing, bytes, parts] = [new GrowingJson(call, () => {}), Buffer.from(text), [] as Uint8Array[]];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const end = at + pieceSizes[turn % pieceSizes.length];
    parts.push(growing.read(bytes.subarray(at, end), false));
    at = end;
  }
  return Buffer.concat([...parts, growing.read(new Uint8Array(0), true)]).toString();
}

test.each([
  ['{"password": [1234, "a\\"b", null], "n": 1}', '{"password": ["#", "#", null], "n": 1}'],
  ['{"secret": {"a": -1.5e3}, "b": "c"}', '{"secret": {"a": "#"}, "b": "c"}'],
  ['{"run": "DB_PASSWORD=wren5520x", "then": "ls"}', '{"run": "DB_PASSWORD=#", "then": "ls"}'],
  ['["mysql", "--password", "wren5520x", "-v"]', '["mysql", "--password", "#", "-v"]'],
  ['{"file": "kind: Secret\\ndata:\\n  smtp: d3JlbjU1MjB4\\n"}', '{"file": "kind: Secret\\ndata:\\n  smtp: #\\n"}'],
  ['{"password": "wren55', '{"password": "#'],
  ['{"password": 5520', '{"password": #'],
  ['{"a": 1} and then DB_PASSWORD=wren5520x', '{"a": 1} and then DB_PASSWORD=#'],
])("%s", (input, wanted) => {
  for (const size of [1, 3, Infinity]) expect(grown(input, [size]).replace(/\[REDACTED:[\w-]+\]/g, "#")).toBe(wanted);
});

test("text that is no JSON is sanitized as text", () => {
  const text = expandSamples('"So" [use](it) ghp_{{A12}}\x1b[1m{{A24}}\\ and DB_PASSWORD=wren5520x\n');
  for (const input of [text, text.slice(5)]) expect(grown(input, [2])).toBe(scrub(profile, input));
});

test("secrets go and all else stays, however a document is spelt and cut", () => {
  const property = fc.property(documentsOf(plantedTexts, { sensitive: false }), sizes, ({ input, wanted }, cuts) => {
    expect(grown(`[${input}]`, cuts)).toBe(`[${wanted}]`);
  });
  fc.assert(property, RUNS);
});

test("JSON stays JSON whatever a span runs over, and cuts make no difference", () => {
  const fragments = [
    "password",
    "=",
    ": ",
    '"',
    "\\",
    "\n",
    " ",
    "wren5520x",
    "-----BEGIN PRIVATE KEY-----",
    "Bearer ",
    "-p",
  ];
  const property = fc.property(documentsOf(fragmentTexts(fragments), { sensitive: true }), sizes, ({ input }, cuts) => {
    const output = grown(`[${input}]`, cuts);
    expect(JSON.parse(output)).toHaveLength(1);
    expect(output).toBe(grown(`[${input}]`));
  });
  fc.assert(property, RUNS);
});

test("no byte of broken JSON is lost", () => {
  const property = fc.property(damagedDocuments, sizes, (input, cuts) => {
    expect(grown(input, cuts)).toBe(input.toWellFormed());
  });
  fc.assert(property, RUNS);
});
