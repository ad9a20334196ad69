import { expect, test } from "vitest";
import { Cursor } from "../../src/detect/credentials/cursor.js";
import { fittedBefore, leads, phrases, skip } from "../../src/detect/credentials/phrases.js";

function cursorIn(text, at = 0, mayGrow = false) {
  const bytes = Buffer.from(text);
  return Object.assign(new Cursor(), { text: bytes, at, end: bytes.length, mayGrow });
}

test.each([
  ["=|=>", "=>x", "=>"],
  [" ‹is|was› ", "  WAS\tx", "  WAS\t"],
  ["=^'", '="x"', "="],
  ["=^'", "=x", undefined],
  ["(…):", "(a): b): c", "(a):"],
  ["(…):", "(a\n):", undefined],
  [":\n", ":\r\nx", ":\r\n"],
  ["0E", "12", "12"],
  ["¦|：", "：x", "："],
])("%j in %j skips %j", (source, text, skipped) => {
  const cursor = cursorIn(text);
  expect(skip(cursor, phrases(source))).toBe(skipped !== undefined);
  expect(cursor.at).toBe(Buffer.byteLength(skipped ?? ""));
});

test("a phrase is starved only while more text could change it", () => {
  const starves = (text) => {
    const cursor = cursorIn(text, 0, true);
    skip(cursor, phrases("=|=>|;\n"));
    return cursor.starved;
  };
  expect(["=", ";", "=>", ";\n", "x"].map(starves)).toEqual([true, true, false, false, false]);
});

test("leads are tried together, and a boundary may be the start of the text", () => {
  const table = leads(["B-N", "BU", "Bset N"]);
  const fitted = (text) => [...fittedBefore(cursorIn(text), table, text.length).subarray(0, 3)];
  expect(["--key", "a-key", "set KEY", "reset key"].map(fitted)).toEqual([
    [1, 0, 0],
    [0, 0, 0],
    [0, 1, 1],
    [0, 0, 0],
  ]);
});
