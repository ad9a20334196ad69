import { describe, expect, test } from "vitest";
import { isLinePrefix, modelOf, readLinePrefix } from "../../src/decode/line-prefixes.js";

/** The prefixes of a line and of the next. */
const PAIRS = [
  ["", ""],
  ["\uFEFF", ""],
  ["2027-01-02 11:34:49 INFO ", "2027-01-02 11:34:50 WARN "],
  ["2027-01-02 11:34:49,120 INFO [main] ", "2027-01-02 11:34:49,121 ERROR [pool-1-thread-2] "],
  ["2027-01-02T10:00:01Z stdout F ", "2027-01-02T10:00:01.5Z stderr P "],
  ["2027-01-02T10:00:00.1234567+01:00 ", "2027-01-02T10:00:00.2+01:00 "],
  ["Jan  9 23:59:59 box app[99]: ", "Jan 10 00:00:00 box app[100]: "],
  ["I0102 10:00:00.120000       1 main.go:42] ", "W0102 10:00:00.130000       1 load.go:7] "],
  ["INFO:root:", "DEBUG:app.db:"],
  ["web-1  | ", "web-1  | "],
  ["#8 0.412 ", "#8 12.03 "],
  ["     9→", "    10→"],
  ["     9\t", "    10\t"],
  ["   9 │ ", "  10 │ "],
  ["│ ", "│ "],
  ["9|", "10|"],
  ["+", "+"],
  [" ", "+"],
  ["-", " "],
  ["> ", "> "],
  ["# ", "# "],
  ["conf/my-app.yml:12:", "conf/my-app.yml-13-"],
  ["conf/my-app.yml-12-", "conf/my-app.yml:13:"],
  ["12:", "13-"],
  ["[pod/web-7d9/app] 10:00:00 web-1 |     9→+", "[pod/web-7d9/app] 10:00:01 web-1 |    10→ "],
];

/** `first` is what stands before the text of one line. Returns the text of the next, and its indent. */
function read(first, next, last = true) {
  const text = Buffer.from(`${first}name:\n${next}`);
  const model = modelOf(text, 0, Buffer.byteLength(first));
  const line = readLinePrefix(model, text, text.indexOf("\n") + 1, text.length, last);
  return line && [text.toString("utf8", line.start), line.indent];
}

function isPrefix(before) {
  return isLinePrefix(Buffer.from(`\n${before}name`), 1, 1 + Buffer.byteLength(before));
}

describe.each(PAIRS)("behind %j and %j", (first, next) => {
  test("indentation is as it would be without them", () => {
    for (const [before, after] of [
      ["", ""],
      ["", "  "],
      ["    ", "  "],
      ["  ", "      "],
      ["- ", "  "],
    ]) {
      for (const text of ["plum tree", "user: ops", "1234", '"a"', "[a, b]", "info"])
        expect(read(first + before, next + after + text)).toEqual([text, after.length - before.length]);
    }
    expect(read(`${first}- `, `${next}    - a`)).toEqual(["- a", 2]);
  });

  test("an empty line has no text", () => {
    expect(read(first, `${next.trimEnd()}\r\nmore`)[0]).toBe("\r\nmore");
  });

  test("a line that is cut gives no answer, or the final one", () => {
    const text = Buffer.from(`${next}  plum tree\n`);
    const model = modelOf(Buffer.from(first), 0, Buffer.byteLength(first));
    const whole = readLinePrefix(model, text, 0, text.length, true);
    for (let end = 0; end <= text.length; end++) {
      const early = readLinePrefix(model, text, 0, end, false);
      if (early || end > whole.start) expect(early).toEqual(whole);
    }
  });

  test("each is known by itself", () => {
    expect([first, next, `${first}  `, `${next}  - `].filter((before) => !isPrefix(before))).toEqual([]);
  });
});

test("a prefix that is on no list is known by its model", () => {
  expect(read("(job a7 of 9) ~> ", "(job b12 of 10) ~>   plum")).toEqual(["plum", 2]);
  expect(read("ts=1 app=web ", "ts=2 app=web   plum")).toEqual(["plum", 2]);
});

test("words are not taken for a prefix just because the model has some", () => {
  expect(read("Enter your ", "plum tree")[0]).toBe("plum tree");
  expect(read("10:00 Enter your ", "10:01 plum tree")[0]).toBe("plum tree");
  expect(read('  "', '    "plum"')[0]).toBe('"plum"');
});

test("the rest of a message may have no prefix", () => {
  expect(read("2027-01-02 11:34:49 INFO ", "  plum")).toEqual(["plum", 2]);
  expect(read("2027-01-02 11:34:49 INFO ", "user: ops")).toEqual(["user: ops", 0]);
});

test.each(["Invalid ", "Failed to read the ", "x = ", "login(user, ", '{"', "10:00:00 could not get ", "<b>", "self."])(
  "%j is no prefix",
  (before) => expect(isPrefix(before)).toBe(false),
);
