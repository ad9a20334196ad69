import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { beginAt, newDecoded, sourceEnd, sourceStart } from "../../src/decode/decoded.js";
import { meaning, readEscape } from "../../src/decode/escapes.js";
import { addRow, firstOver, firstOverNear, newRows, ROW } from "../../src/decode/rows.js";
import { tapeOf, upTo } from "../../src/decode/tape.js";
import { ESCAPES_BLOCK_BYTES } from "../../src/search/simd/escapes-layout.js";
import { undoBackslashes, undoEscapes } from "../../src/search/simd/unescapers.js";
import { OPTIONS, profileOf, scrub, streamed, unary } from "../support/engine.js";

const hex = (number, digits) => number.toString(16).padStart(digits, "0");
const characters = fc.array(fc.tuple(fc.string({ unit: "binary", minLength: 1, maxLength: 1 }), fc.boolean()));

test.each([
  [
    "JSON's",
    undoBackslashes,
    (text) =>
      text
        .split("")
        .map((unit) => `\\u${hex(unit.charCodeAt(0), 4)}`)
        .join(""),
  ],
  ["a URL's", undoEscapes, (text) => [...Buffer.from(text)].map((byte) => `%${hex(byte, 2)}`).join("")],
  ["XML's", undoEscapes, (text) => (text === "\0" ? "%00" : `&#${text.codePointAt(0)};`)],
])("%s escapes decode at any split, and each character maps back to its spelling", (_name, decode, spell) => {
  const property = fc.property(characters, fc.integer({ min: 1, max: 9 }), (all, size) => {
    const spellings = all.map(([text, escaped]) => (escaped || /[\\%&\p{Cc}]/u.test(text) ? spell(text) : text));
    const source = tapeOf(Buffer.from(spellings.join("")));
    const decoded = beginAt(newDecoded(), source, 0);
    for (let end = size; end < source.length; end += size) decode(decoded, upTo(source, end), false);
    decode(decoded, source, true);
    expect(Buffer.from(decoded.tape.bytes.subarray(0, decoded.tape.length)).toString()).toBe(
      all.map(([text]) => text).join(""),
    );
    let at = 0;
    for (const [index, [text]] of all.entries()) {
      const start = sourceStart(decoded, at);
      at += Buffer.byteLength(text);
      expect(Buffer.from(source.bytes.subarray(start, sourceEnd(decoded, at))).toString()).toBe(spellings[index]);
    }
  });
  fc.assert(property, { seed: 12, numRuns: 200 });
});

test("a search from any guess finds the row that a binary search does", () => {
  const rows = newRows();
  for (let row = 0; row < 150; row++) addRow(rows, 0, 2 * (row >> 1), 0);
  const values = Array.from({ length: 152 }, (_, index) => index - 1);
  const wanted = values.map((value) => firstOver(rows, 1, value));
  for (let guess = 0; guess <= rows.length + 2 * ROW; guess += ROW)
    expect(values.map((value) => firstOverNear(rows, 1, value, guess))).toEqual(wanted);
});

test("rows hold the offsets of a stream of many gigabytes", () => {
  const rows = newRows();
  for (const offset of [5, 2 ** 31 + 1, 2 ** 40]) addRow(rows, 1, offset - 1, offset);
  expect([...rows.numbers.subarray(0, rows.length)]).toEqual([
    1,
    4,
    5,
    1,
    2 ** 31,
    2 ** 31 + 1,
    1,
    2 ** 40 - 1,
    2 ** 40,
  ]);
});

describe("a line with escapes", () => {
  const profile = profileOf([
    "tok/[a-z+/]{6,}",
    { pattern: "//\\w+:(\\w+)@", capture: 1 },
    { pattern: "<tag>", decode: false },
  ]);

  test.each([
    ["a tok%2Fab%2Bcdef&n=1", "a «0»&n=1"],
    ["tok/abcdef%2Bgh\\/ij ok", "«0» ok"],
    ["tok\\\\\\/abcdef tok%252Fabcdef tok\\u002fabcdef tok&#47;abcdef", "«0» «0» «0» «0»"],
    ["x%3A%2F%2Fbob%3Awren%40db", "x%3A%2F%2Fbob%3A«1»%40db"],
    ["\x1b[1mtok%2\x1b[mFabcdef", "\x1b[1m«0»\x1b[m"],
    ["&lt;tag&gt; <tag> 50% & \\", "&lt;tag&gt; «2» 50% & \\"],
  ])("%j", (input, output) => {
    expect(scrub(profile, input)).toBe(output);
    expect(streamed(profile, input, [1], OPTIONS, true)).toEqual(unary(profile, input));
  });

  test("gives the same result at any split", () => {
    const fragments = [
      "tok",
      "/",
      "abc",
      "+",
      "%2F",
      "%2B",
      "%25",
      "2F",
      "%",
      "\\",
      "\\/",
      "\\n",
      "&amp;",
      "&#",
      "47;",
      ":",
      "@",
      " ",
      "\n",
      "\x1b[m",
      "x ".repeat(150),
    ];
    const texts = fc.string({ unit: fc.constantFrom(...fragments), maxLength: 30, size: "max" });
    const property = fc.property(texts, fc.integer({ min: 1, max: 12 }), (input, size) => {
      expect(streamed(profile, input, [size])).toEqual(unary(profile, input));
    });
    fc.assert(property, { seed: 13, numRuns: 3000 });
  });
});

test("the decoders' loop reads each escape as the one reader does, wherever its block ends", () => {
  const part = fc.constantFrom(..."\\\\%%&;nu0x2Fg é", "%2F", "\\n", "&lt;", "\\u00e9", "plain words, and some more");
  const property = fc.property(fc.array(part, { size: "medium" }), fc.nat(60), (parts, less) => {
    const bytes = Buffer.from(" ".repeat(ESCAPES_BLOCK_BYTES - less) + parts.join(""));
    const wanted = [];
    for (let at = 0, length = 0; at < bytes.length; at += Math.max(length, 1)) {
      length = readEscape(bytes, at, bytes.length);
      if (length <= 0) wanted.push(bytes[at]);
      for (let index = 0; length > 0 && index < meaning.count; index++) wanted.push(meaning.bytes >> (8 * index));
    }
    const decoded = beginAt(newDecoded(), tapeOf(bytes), 0);
    undoEscapes(decoded, tapeOf(bytes), true);
    expect(Buffer.from(wanted).equals(decoded.tape.bytes.subarray(0, decoded.tape.length))).toBe(true);
    expect(sourceEnd(decoded, wanted.length)).toBe(bytes.length);
  });
  fc.assert(property, { seed: 13, numRuns: 300 });
});
