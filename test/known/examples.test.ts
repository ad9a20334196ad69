import { describe, expect, test } from "vitest";
import { compileKnownValues } from "../../src/search/known/known-values.js";
import { everyByte, held, hide, mergeOverlaps, scanPieces } from "./scan.js";
import { wrap } from "./spellings.js";

const VALUE = "plum-Otter-7391-vex";
const base64 = (text: string) => Buffer.from(text).toString("base64");

describe("matching", () => {
  test.each([
    ["only its start", [VALUE], "picked a plum-Otter", "picked a plum-Otter"],
    ["another case", [VALUE], VALUE.toUpperCase(), VALUE.toUpperCase()],
    ["no values", [], "a %41 \\n text", "a %41 \\n text"],
    ["overlapping values", ["heron-44-kelp", "kelp-90-dune"], "heron-44-kelp-90-dune.", "█."],
    ["a value inside a longer one that fails", ["xx-heron-44-kelp", "heron-44"], "xx-heron-44-k", "xx-█-k"],
    ["whitespace around the value", [`\uFEFF ${VALUE}\r\n`], ` ${VALUE} `, " █ "],
    ["a line break as any whitespace", ["fern-8812\nmoss"], "fern-8812 moss,fern-8812\r\n\t moss", "█,█"],
    ["a line break as no whitespace", ["bracken\nmoss"], "brackenmoss", "brackenmoss"],
    ["a short first line", ['{\n"k":"moss"\n}'], 'stats {ok} { "k":"moss" }', "stats {ok} █"],
    ["after what makes its start look escaped", ["nancy-8812", "41-fern"], "CORP\\nancy-8812 9%41-fern", "CORP\\█ 9%█"],
    ["PostgreSQL's hex", ["+fern-8812"], `\\x${Buffer.from("+fern-8812").toString("hex")}`, "\\x█"],
    ["base64 in a URL", ["fern???~~~8812"], encodeURIComponent(base64("fern???~~~8812")), "█%3D"],
    ["base64 with \\/", ["fern?????8812"], base64("fern?????8812").replaceAll("/", "\\/"), "█=="],
    ["base64 in narrow lines", [VALUE], wrap(base64(VALUE), 4, "\n"), "█=="],
  ])("%s", (_, values, text, expected) => {
    expect(hide(values, text)).toBe(expected);
  });

  test("a value of any length is found at any offset", () => {
    for (let length = 6; length <= 30; length++) {
      const value = `${VALUE}-heron-kelp`.slice(0, length);
      const before = everyByte(40).flatMap((offset) => [
        " ".repeat(offset),
        ".".repeat(offset),
        `${"=".repeat(offset)}\n`,
      ]);
      expect(before.map((text) => hide([value], text + value))).toEqual(before.map((text) => `${text}█`));
    }
  });

  test("base64 is found wherever a line break and a deep indent cut it", () => {
    const value = `${VALUE}/${VALUE.toUpperCase()}`;
    for (const offset of everyByte(16)) {
      const before = `${".".repeat(offset)}${"QUJD".repeat(4)}`;
      for (const cut of everyByte(24)) {
        const wrapped = `${base64(value).slice(0, cut + 1)}\n${" ".repeat(20)}${base64(value).slice(cut + 1)}`;
        expect(hide([value], before + wrapped)).toBe(`${before}█`);
      }
    }
  });

  test("a value that is too short is refused by index or name, and not quoted", () => {
    expect(() => compileKnownValues([VALUE, " oak-1 \n"])).toThrow(/^known value 1 is shorter than 6 bytes$/);
    expect(() => compileKnownValues([""], () => "DB_PASSWORD")).toThrow(/^DB_PASSWORD is shorter/);
    expect(hide(["ééé"], "(ééé)")).toBe("(█)");
  });
});

describe("holding back", () => {
  test.each([
    ["a prompt", "ready> ", ""],
    ["the start of the value", "a plum-Ot", "plum-Ot"],
    ["a partial match that failed", "a plum-Ox.", ""],
    ["a whole match", `a ${VALUE}.`, ""],
    ["an unfinished escape", "a plum%2", "plum%2"],
    ["the start of its base64", "a cGx1bS", "cGx1bS"],
    ["a line of prose that ends like that start", "see the doc\r\n", ""],
    ["an encoded line that ends like it", "QUJDQUJDQUJDQUJ0cG\n", "cG\n"],
  ])("%s", (_, text, expected) => {
    expect(held([VALUE], text)).toBe(expected);
  });

  test("a finished value is not held", () => {
    expect(held(["fern-8812!"], "a fern-8812!")).toBe("");
  });

  test("blanks inside a partial match are let go in the end", () => {
    expect(held(["fern\nmoss"], `fern${" ".repeat(60_000)}`)).toHaveLength(60_004);
    expect(held(["fern\nmoss"], `fern${" ".repeat(70_000)}`)).toBe("");
    expect(held([VALUE], `cGx1bS${"\n".repeat(70_000)}`)).toBe("");
  });
});

// Quadratic work on any of these would outlast the test's timeout many times over.
describe("hostile input", () => {
  const SIZE = 400_000;

  test("a periodic value makes few spans, and holds little", () => {
    const cuts = everyByte(SIZE / 1000).map((index) => index * 1000);
    const { spans, holds } = scanPieces(["aaaaaa"], Buffer.alloc(SIZE, "a"), cuts);
    expect(mergeOverlaps(spans)).toEqual([[0, SIZE]]);
    expect(spans.length).toBeLessThan(200);
    expect(Math.max(...cuts.map((cut, index) => cut - holds[index]))).toBeLessThan(5000);
  });

  test("a long value that almost matches everywhere, fed a byte at a time", () => {
    const value = `${"a".repeat(SIZE / 16)}b`;
    const input = Buffer.from(`${"a".repeat(SIZE / 2)}b`);
    expect(scanPieces([value], input, everyByte(input.length)).spans).toEqual([[SIZE / 2 - SIZE / 16, SIZE / 2 + 1]]);
  });

  test("a thousand values with one long prefix", () => {
    const values = everyByte(1000).map((index) => `${"ab".repeat(50)}-${index}.`);
    expect(hide(values, `${"ab".repeat(SIZE / 2)}-777.`)).toBe(`${"ab".repeat(SIZE / 2 - 50)}█`);
  });

  test.each([" ", "\n", "\\", "%", "\\n", "%0A", "a \n"])("a run of %j", (unit) => {
    const run = unit.repeat(SIZE / unit.length);
    expect(hide(["a\nb\\c%d", VALUE], `${run};${VALUE}`)).toBe(`${run};█`);
  });
});
