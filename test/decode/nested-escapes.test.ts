import { expect, test } from "vitest";
import { meaning, UNFINISHED } from "../../src/decode/escapes.js";
import { readNestedEscape } from "../../src/decode/nested-escapes.js";

test.each([
  ["\\n", "\n"],
  ["\\\\n", "\n"],
  [`${"\\".repeat(16)}n`, "\n"],
  ['\\\\\\"', '"'],
  ["%250A", "\n"],
  ["%5Cn", "\n"],
  ["&amp;amp;lt;", "<"],
  ["%26%2310%3B", "\n"],
  ["\\u0026quot;", '"'],
  ["\\\\ud83d\\\\ude00", "😀"],
  ["%25", "%"],
  ["\\\\", "\\"],
])("%s reads as %j, and is unfinished wherever it is cut", (written, meant) => {
  const text = Buffer.from(`${written}z`);
  expect(readNestedEscape(text, 0, text.length, false)).toBe(written.length);
  expect(Buffer.from(Int32Array.of(meaning.bytes).buffer).toString("utf8", 0, meaning.count)).toBe(meant);
  for (let end = 1; end < written.length; end++) expect(readNestedEscape(text, 0, end, false)).toBe(UNFINISHED);
});
