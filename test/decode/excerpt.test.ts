import fc from "fast-check";
import { expect, test } from "vitest";
import { Excerpt } from "../../src/decode/excerpt.js";
import { tapeOf } from "../../src/decode/tape.js";
import { ESCAPINGS } from "../support/escapings.js";

/** The excerpt at the end of the word `pw`. */
function excerptIn(source, last = true) {
  const bytes = Buffer.from(source);
  const excerpt = new Excerpt();
  excerpt.begin(tapeOf(bytes), last, bytes.indexOf("pw") + 2, 1024);
  excerpt.undoLayers();
  return excerpt;
}

const restOf = ({ text, at, end }) => Buffer.from(text.subarray(at, end)).toString();

test.each([
  [String.raw`{"a":"pw: x\ny\"z","b":1}`, ': x\ny"z'],
  [String.raw`{"a":"{\"pw\":\"x\"}","b":1}`, '":"x"}'],
  [String.raw`{"pw":"x\"y"}`, String.raw`":"x\"y"}`],
  [String.raw`pw=x\ny`, String.raw`=x\ny`],
  [String.raw`"pw=C:\apps\bin" x`, String.raw`=C:\apps\bin`],
  [String.raw`sh -c 'pw='\''x y'\''' z`, "='x y'"],
  [String.raw`-d '{"a":"pw=x\"y"}' z`, '=x"y'],
  [String.raw`{"a":"{\\"pw\\":\\"x\\"}"}`, '":"x"}'],
  ['7,"pw=""x\\"" y",1', '="x\\" y'],
  ['msg="pw="x" y"', '="x" y"'],
  ["?to=pw%3Dx%26a&b=1", "=x&a"],
  ["?user%5Bpw%5D=x%20a&b=1", "]=x%20a&b=1"],
  ["pw is &quot;x&quot;", ' is "x"'],
  ["<pw>x&lt;y</pw>", ">x&lt;y</pw>"],
])("%s reads on as %j", (source, rest) => {
  expect(restOf(excerptIn(source))).toBe(rest);
});

test("a quote that may yet be an escape is left for later", () => {
  const rests = ['"pw=x"', '"pw=x",', "'pw=x'\\"].map((source) => excerptIn(source, false));
  expect(rests.map((excerpt) => [restOf(excerpt), excerpt.mayGrow])).toEqual([
    ["=x", true],
    ["=x", false],
    ["=x", true],
  ]);
});

test("a text reads as itself under one or two layers, and maps back to where it is written", () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'ab1 ,;é\n"'), maxLength: 20 })
    .map((rest) => `: x${rest.replace(/"+/g, '"')}z`);
  const layers = fc.array(fc.constantFrom(ESCAPINGS.json, ESCAPINGS.query), { minLength: 1, maxLength: 2 });
  fc.assert(
    fc.property(text, layers, (rest, chosen) => {
      const source = chosen.reduce((inner, { encode, wrap }) => wrap(encode(inner)), `pw${rest}`);
      const excerpt = excerptIn(source);
      expect(restOf(excerpt)).toBe(rest);
      const written = Buffer.from(source).subarray(excerpt.startOf(excerpt.at), excerpt.endOf(excerpt.end));
      expect(written.toString()).toBe(chosen.reduce((inner, { encode }) => encode(inner), rest));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
