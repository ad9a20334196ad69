import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileFieldPaths } from "../../src/formats/field-paths.js";
import { GrowingJson } from "../../src/formats/json/growing.js";
import { callOf, sanitize } from "../../src/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { readCases } from "../support/cases.js";
import { knownOf, scrub } from "../support/engine.js";
import { profileWith } from "../support/formats.js";
import { damagedDocuments, documentsOf, fragmentTexts, KNOWN_VALUE, plantedTexts } from "../support/json-documents.js";

const profile = await loadProfile("secrets");
const call = callOf(profile, DEFAULT_LIMITS, knownOf(KNOWN_VALUE).compiled);
const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 5 });
const RUNS = { seed: 19, numRuns: 200 };

function grown(text: string, pieceSizes = [Infinity], given = call): string {
  const [growing, bytes, parts] = [new GrowingJson(given, () => {}), Buffer.from(text), [] as Uint8Array[]];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const end = at + pieceSizes[turn % pieceSizes.length];
    parts.push(growing.read(bytes.subarray(at, end), false));
    at = end;
  }
  return Buffer.concat([...parts, growing.read(new Uint8Array(0), true)]).toString();
}

test.each([
  ['{"password": [1234, "a\\"b", null], "n": 1}', '{"password": "#", "n": 1}'],
  ['{"secret": {"a": -1.5e3}, "b": "c"}', '{"secret": "#", "b": "c"}'],
  ['{"value": "wren5520x", "name": "DB_PASSWORD"}', '{"value": "#", "name": "DB_PASSWORD"}'],
  ['{"data": {"smtp": "d3Jlbg=="}, "kind": "Secret"}', '{"data": {"smtp": "#"}, "kind": "Secret"}'],
  [`{"file": "${btoa("DB_PASSWORD=wren5520x")}"}`, '{"file": "#"}'],
  [btoa("DB_PASSWORD=wren5520x"), "#"],
  ['{"file": "{\\"password\\": [5520]}"}', '{"file": "{\\"password\\": \\"#\\"}"}'],
  ['[{"s": "--password"}, {"s": "wren5520x"}, {"s": "-v"}]', '[{"s": "--password"}, {"s": "#"}, {"s": "-v"}]'],
  ['{"password": {"type": "string"}}', '{"password": {"type": "string"}}'],
  ['{"password": [5520, oops]}', '{"password": ["#", }'],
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

test.each([
  ['{"path": "a.txt", "content": "one two ', '{"path": "a.txt", "content": "one two '],
  [
    '{"items": [{"title": "one two", "n": 1}, {"title": "three ',
    '{"items": [{"title": "one two", "n": 1}, {"title": "three ',
  ],
  ['[{"a": "one two"}, {"a": "three ', '[{"a": "one two"}, {"a": "three '],
  ['{"data": [{"n": 1}, {"n": 2}, ', '{"data": [{"n": 1}, {"n": 2}, '],
  ['[{"value": "one two"}, {"value": "three four", "n": 1, ', '[{"value": "one two"}, {"value": '],
  ['{"tokens": [1, 2], "file": "T25lIHR3byB0aHJlZSBmb3VyIGZpdmUgc2l4', '{"tokens": [1, 2], "file": "'],
])("only what is undecided waits in %s", (input, wanted) => {
  const growing = new GrowingJson(call, () => {});
  expect(Buffer.concat([...input].map((each) => growing.read(Buffer.from(each), false))).toString()).toBe(wanted);
});

test("a profile's field paths apply, and so do rules that want all of a string or a number", () => {
  const fieldPaths = compileFieldPaths({ hide: ["**.card"] });
  const own = callOf({ ...profileWith([String.raw`^\d{6}$`]), fieldPaths }, DEFAULT_LIMITS);
  const input = '{"a": "123456", "b": [123456, "x123456"], "c": {"card": {"wren": 1}}, "d": "{\\"card\\": 7}"}';
  for (const size of [1, Infinity])
    expect(grown(input, [size], own).replace(/\[REDACTED:[\w-]+\]|«0»/g, "#")).toBe(
      '{"a": "#", "b": ["#", "x123456"], "c": {"card": "#"}, "d": "{\\"card\\": \\"#\\"}"}',
    );
});

test("JSON is refused past the limit, and other text is not", () => {
  const small = callOf(profile, { ...DEFAULT_LIMITS, maxMessageBytes: 1000 });
  const text = "one two ".repeat(200);
  expect(grown(text, [100], small)).toBe(text);
  expect(() => grown(`["${text}"]`, [100], small)).toThrow("over the limit of 1000 bytes");
});

describe("a text loses all that it would in a whole reply", () => {
  const json = JSON.stringify;
  const isJson = (text) => {
    try {
      return typeof JSON.parse(text) === "object";
    } catch {
      return false;
    }
  };
  const reversed = (text) =>
    json(JSON.parse(text), (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    );
  const wordsOf = (text) => text.replace(/\[REDACTED:[\w-]+\]|\\+(?:[nrt]|u....)/g, " ").match(/[A-Za-z\d]+/g) ?? [];
  /** The words that the streamed text has more often than the same text in a whole reply. */
  function leaked(text, cuts) {
    const streamed = grown(text, cuts, callOf(profile, DEFAULT_LIMITS));
    if (isJson(text)) JSON.parse(streamed);
    // Arguments come as a string from some providers, and as they are from others.
    return [json([text]), ...(isJson(text) ? [`[${text}]`] : [])].flatMap((reply) => {
      const { output } = sanitize(profile, Buffer.from(reply), { format: "json", limits: DEFAULT_LIMITS });
      const left = wordsOf(Buffer.from(output).toString());
      return wordsOf(streamed).filter((word) => {
        const at = left.indexOf(word);
        return at < 0 ? text.includes(word) : !left.splice(at, 1);
      });
    });
  }

  const cases = ["structure", "credentials", "json", "secrets", "terminal", "text"].flatMap(readCases);
  const samples = cases
    .filter(({ error }) => !error)
    .flatMap(({ in: text }) => (isJson(text) ? [text, reversed(text)] : text));
  const PLACES = [
    (text) => text,
    (text) => json({ content: text, n: 1 }),
    (text) => `{"a": [${isJson(text) ? text : json(text)}]}`,
    (text) => json({ value: text, name: "DB_PASSWORD" }),
    (text) => json({ items: [{ stringData: { a: text } }], kind: "SecretList" }),
    (text) => json(text.split(" ").map((stringValue) => ({ stringValue }))),
    (text) => json(text.split(" ")),
    (text) => Buffer.from(text).toString("base64"),
  ];

  test("each case, in each place", () => {
    const texts = samples.flatMap((text) => PLACES.map((place) => place(text)));
    expect(texts.flatMap((text) => [...new Set(leaked(text, [7]))].map((word) => `${word} in ${text}`))).toEqual([]);
  });

  test("in places inside places, however it is cut", () => {
    const places = fc.array(fc.constantFrom(...PLACES), { minLength: 2, maxLength: 4 });
    const property = fc.property(fc.constantFrom(...samples), places, sizes, (sample, nested, cuts) => {
      const text = nested.reduce((inner, place) => place(inner), sample);
      fc.pre(text.length < 5000);
      expect(leaked(text, cuts), text).toEqual([]);
    });
    fc.assert(property, { ...RUNS, numRuns: 400 });
  });

  test("below any depth", () => {
    const text = `${'{"a":'.repeat(40)}{"value":"wren5520x","name":"password"}${"}".repeat(40)}`;
    expect(grown(text, [5])).toBe(text.replace("wren5520x", "[REDACTED:named-credential]"));
  });
});
