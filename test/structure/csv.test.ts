import fc from "fast-check";
import { expect, test } from "vitest";
import { compileFieldPaths } from "../../src/formats/field-paths.js";
import { expandSamples } from "../../src/policy/samples.js";
import { call, failureOf, profileWith, streamIn } from "../support/formats.js";
import { expectHidden, scrub, standard } from "./support.js";

const TABLE = "name,password,city\nbob,‹wren›,Oslo\nann,‹password›,Rome\n";

test.each([
  ["plain", TABLE],
  ["no last line break", TABLE.trimEnd()],
  ["CRLF", TABLE.replaceAll("\n", "\r\n")],
  ["CR", TABLE.replaceAll("\n", "\r")],
  ["a byte-order mark", '\ufeff"password",n\n‹wren›,1\n'],
  ["tabs", TABLE.replaceAll(",", "\t")],
  ["semicolons, with commas in cells", "name, first;PASSWORD\nbob, jr;‹1,5›\n"],
  ["blanks around cells", 'name , password\nbob , "‹wren›" \n'],
  ["a title", `Users\n${TABLE}`],
  ["a title with a comma", `Users, March\n\n${TABLE}`],
  ["a title that names a secret", `Passwords\n${TABLE}`],
  ["a padded title", `Users,,\n,,\n${TABLE}`],
  ["notes above", `Exported,2027-01-02\nBy,bob\n${TABLE}`],
  ["Excel's separator line", `sep=;\n${TABLE.replaceAll(",", ";")}`],
  ["an index with no title", ",name,password\nx,bob,‹wren›\ny,ann,‹fig›\n"],
  ["one column", "password\n‹wren›\n‹plum tree›\n"],
  ["two files joined", TABLE + TABLE],
  ["a second table", `id,note\n1,x\n\n${TABLE}`],
  ["a ragged row", "name,password\nbob,‹wren›\ncy,‹fig›,token\nann,‹elm›\n"],
  ["a sensitive word as data", "name,method\nbob,password\nann,oauth\n"],
  ["settings", "name,value\nDB_PASSWORD,‹wren›\nDB_HOST,db\n"],
  ["a quoted cell of several lines", 'a,b\n"say ""hi""\n‹{{BEGIN}}\n{{A64}}\n{{END}}›",x\n'],
  ["JSON in a cell", 'a,b\n"{""password"":""‹wren5520x›""}",x\n'],
])("%s", (_name, marked) => expectHidden("csv", marked));

test("a rule's anchors hold at a cell's ends, and a replacement is quoted where it must be", () => {
  const profile = profileWith([{ pattern: String.raw`^\d{4}$`, action: { kind: "marker", text: 'a,"b' } }]);
  expect(scrub("csv", 'x,y,z\n1234,12345,"1234"\n', profile)).toBe('x,y,z\n"a,""b",12345,"a,""b"\n');
});

test("field paths name columns", () => {
  const profile = { ...standard, fieldPaths: compileFieldPaths({ keep: ["trace"], hide: ["ssn"] }) };
  expectHidden("csv", "SSN,trace,note\n‹1›,ghp_{{A36}},‹ghp_{{A36}}›\n", profile);
});

test("a quote that is never closed, and a row over the limit, are refused", () => {
  expect(failureOf(() => call(standard, "csv", 'a,password\n"bob,wren\nann,fig\n'))).toMatchObject({
    code: "INVALID_ARGUMENT",
    message: expect.stringContaining("row 2: a quoted cell is never closed"),
  });
  const limits = { maxMessageBytes: 20 };
  expect(failureOf(() => streamIn("csv", standard, `a,b\n"${"x".repeat(30)}`, [7], { limits })).code).toBe(
    "RESOURCE_EXHAUSTED",
  );
});

test("every row keeps its cells, and only secrets change", () => {
  const token = expandSamples("ghp_{{A36}}");
  const cell = fc.string({
    unit: fc.constantFrom("a", "7", " ", ",", ";", "\t", '"', "\n", "\r\n", "é", ` ${token} `),
    maxLength: 5,
  });
  const write = (rows, delimiter, lineBreak) =>
    rows
      .map(
        (row) =>
          row.map((text) => (/[,;\t"\n]|^ | $/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join(delimiter) +
          lineBreak,
      )
      .join("");
  const property = fc.property(
    fc.array(fc.tuple(cell, cell, cell)),
    fc.constantFrom(",", ";", "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.integer({ min: 1, max: 50 }),
    (rows, delimiter, lineBreak, size) => {
      const table = [["id", "password", "note"], ...rows.map(([id, password, note]) => [id, `x9${password},`, note])];
      const input = write(table, delimiter, lineBreak);
      const hidden = table.map((row, index) => (index === 0 ? row : row.with(1, "█,")));
      const wanted = write(hidden, delimiter, lineBreak)
        .replaceAll("█,", "[REDACTED:credential]")
        .replaceAll(token, "ghp_***");
      expect(streamIn("csv", standard, input, [size]).output).toBe(wanted);
    },
  );
  fc.assert(property, { seed: 14, numRuns: 300 });
});
