import fc from "fast-check";
import { RE2JS } from "re2js";
import { describe, expect, test, vi } from "vitest";
import { newRows, ROW } from "../../src/decode/rows.js";
import { tapeOf } from "../../src/decode/tape.js";
import { openFinder } from "../../src/detect/finder.js";
import { metered, spend } from "../../src/meter.js";
import { DfaCache } from "../../src/regex/dfa.js";
import { startOf } from "../../src/search/matches.js";
import { compileRules } from "../../src/search/rules/compile-rules.js";
import { Scanner } from "../../src/search/rules/scanner.js";
import { LiteralSearch } from "../../src/search/simd/literal-search.js";
import { limitedTo, profileOf, scrub, streamed, unary } from "../support/engine.js";
import { scanned } from "../support/pattern-properties.js";

/** As in the meter. */
const STEPS_PER_CHECK = 250_000;

/** The unary output, once a stream of single bytes has given the same. */
function both(rules, input, options?) {
  const profile = profileOf(rules);
  expect(streamed(profile, input, [1], options)).toEqual(unary(profile, input, options));
  return scrub(profile, input, options);
}

describe("merging", () => {
  test.each([
    ["the first start gives the marker", ["cdef", "abcd"], "abcdef", "«1»"],
    ["a tie goes to the earlier rule", ["abc", "abcde"], "abcde", "«0»"],
    ["spans that only touch stay apart", ["ab", "cd"], "abcd", "«0»«1»"],
    ["a chain merges whole", ["abc", "cde", "efg"], "abcdefgh", "«0»h"],
  ])("%s", (_name, rules, input, output) => expect(both(rules, input)).toBe(output));

  test("findings count every rule, and redactions the merged spans", () => {
    expect(unary(profileOf(["abc", "bcd"]), "雪abcd")).toMatchObject({
      redactions: 1,
      findings: [
        { rule: "r0", start: 3, end: 6 },
        { rule: "r1", start: 4, end: 7 },
      ],
    });
  });
});

describe("captures", () => {
  const first = { firstNonEmpty: true };
  test.each([
    ["a named group", { pattern: "k=(?P<value>\\w+)", capture: "value" }, "k=v;", "k=«0»;"],
    ["a group that took no part", { pattern: "k(=\\w+)?", capture: 1 }, "k k=v", "k k«0»"],
    ["the first group with text", { pattern: "(x*)k=(\\w+)", capture: first }, "k=v xk=v", "k=«0» «0»k=v"],
    ["no group with text", { pattern: "k(=\\w+)?;", capture: first }, "k; k=v;", "«0» k«0»;"],
    ["a lazy lead-in", { pattern: "\\w{0,9}?key=(\\w+)", capture: 1 }, "a_key=1 key=key=2", "a_key=«0» key=«0»=2"],
  ])("%s", (_name, rule, input, output) => expect(both([rule], input)).toBe(output));
});

test.each([
  ["a-sk-1", true],
  ["task-1", false],
  ["\\nsk-1", true],
  ["\\u0022sk-1", true],
  ["%3Dsk-1", true],
  ["\\x20sk-1", true],
  ["\\u001b[1;31msk-1", true],
  ["\\u001b[01;31m\\u001b[Ksk-1", true],
  ["\\e[msk-1", true],
  ["\\033(Bsk-1", true],
  ["%2520sk-1", true],
  ["\\040sk-1", true],
  ["[task-1", false],
  ["(Bsk-1", false],
  ["雪sk-1", true],
  ["3Dsk-1", false],
])("word start in %s: %s", (input, hidden) => {
  // The literal search judges it too, at even and at odd offsets, once it has the bytes before.
  for (const text of [input, `8 bytes ${input}`, `9  bytes ${input}`])
    expect(both([{ pattern: "sk-1", wordStart: true }], text)).toBe(hidden ? text.replace("sk-1", "«0»") : text);
});

describe("filters", () => {
  const allow = (list) => ({
    pattern: "\\w{0,9}?=(\\w+)",
    capture: 1,
    allowlists: [{ patterns: [], stopwords: [], requireBoth: false, ...list }],
  });
  test.each([
    ["a keyword 256 bytes before", { pattern: "\\d{4}", keywords: ["PIN"] }, `pin${" ".repeat(253)}1234`, true],
    ["a keyword 257 bytes before", { pattern: "\\d{4}", keywords: ["PIN"] }, `pin${" ".repeat(254)}1234`, false],
    ["entropy over the floor", { pattern: "\\w+", entropy: 2 }, "abcde", true],
    ["entropy at the floor", { pattern: "\\w+", entropy: 2 }, "abcd", false],
    ["an allowed span", allow({ target: "span", patterns: ["^none$"] }), "k=none", false],
    ["more than the allowed span", allow({ target: "span", patterns: ["^none$"] }), "k=none1", true],
    ["an allowed lead-in", allow({ target: "match", patterns: ["^public"] }), "a publicx=1", false],
    ["an allowed line", allow({ target: "line", patterns: ["^# "] }), "x\n# so k=1", false],
    ["the line before", allow({ target: "line", patterns: ["# "] }), "# so\nk=1", true],
    ["a stopword", allow({ target: "span", stopwords: ["demo"] }), "k=aDEMOb", false],
    [
      "one of both",
      allow({ target: "span", patterns: ["^x"], stopwords: ["demo"], requireBoth: true }),
      "k=demo",
      true,
    ],
    ["both", allow({ target: "span", patterns: ["^x"], stopwords: ["demo"], requireBoth: true }), "k=xdemo", false],
  ])("%s", (_name, rule, input, hidden) => expect(both([rule], input).includes("«0»")).toBe(hidden));

  test("after a validator's no, the search goes on from the next start", () => {
    expect(both([{ pattern: "\\d{4}(?: \\d{4}){3}", validator: "luhn" }], "1234 4111 1111 1111 1111")).toBe("1234 «0»");
  });
});

describe("actions", () => {
  const value = { pattern: "k=(\\S+)", capture: 1 };
  const mask = { ...value, action: { kind: "mask", keepLast: 4 } };
  const pseudonym = (key) => ({ ...value, action: { kind: "pseudonym", key: Buffer.from(key) } });

  test("a mask keeps a tail only of a long value, and no quote or escape", () => {
    expect(both([mask], 'k=12345678 k=1234567 k=123456\\"9')).toBe("k=****5678 k=**** k=****9");
  });

  test("a pseudonym is the keyed hash of the value", () => {
    // The start of test case 2 of RFC 4231.
    const rule = { ...pseudonym("Jefe"), pattern: "what.*", capture: 0 };
    expect(both([rule], "what do ya want for nothing?")).toBe("[r0:5bdcc146bf60754e]");
  });

  test.each([value, mask, pseudonym("one")])("a second pass changes nothing, but a marker shields nothing", (rule) => {
    const once = both([rule], "k=12345678");
    expect(both([rule], once)).toBe(once);
    expect(unary(profileOf([rule]), once).findings).toEqual([]);
    expect(both([rule], `${once}hunter2`)).not.toContain("hunter2");
  });

  test("a span inside a marker waits to see the marker whole", () => {
    const rules = [{ pattern: "GONE", action: { kind: "marker", text: "[ALL GONE NOW]" } }];
    expect(both(rules, "[ALL GONE NOW] [ALL GONE NO")).toBe("[ALL GONE NOW] [ALL [ALL GONE NOW] NO");
  });
});

describe("the limit on undecided text", () => {
  const limit = limitedTo(32);
  const long = "x".repeat(100);
  test.each([
    ["a candidate is hidden and ended", ["<x+>"], `<${long}`, `«0»${"x".repeat(69)}`],
    ["one with no literal yet too", ["x+@host\\.example"], `${"x".repeat(40)}.`, `«0»${"x".repeat(8)}.`],
    ["one that fails in time stays", ["<x+>"], `<${"x".repeat(30)}.`, `<${"x".repeat(30)}.`],
    ["it ends between characters", ["<雪+>"], `<${"雪".repeat(12)}`, "«0»雪"],
    ["blanks are let go", ["\\s*!.*"], `${" ".repeat(40)}!abc`, `${" ".repeat(32)}«0»`],
    ["a certain match has no limit", ["k-x+"], `k-${long}.`, "«0»."],
    ["nor has one that only awaits its filters", [{ pattern: "k-x+", entropy: 3 }], `k-${long}.`, "«0»."],
  ])("%s", (_name, rules, input, output) => expect(both(rules, input, limit)).toBe(output));
});

describe("bytes that are not UTF-8", () => {
  const junk = fc.uint8Array({ maxLength: 200, size: "max" });

  test("come back identical when nothing matches", () => {
    const profile = profileOf(["never-seen-\\w+", "[a-z]{40}@"]);
    const property = fc.property(junk, fc.integer({ min: 1, max: 50 }), (bytes, size) => {
      expect(streamed(profile, bytes, [size]).output).toBe(Buffer.from(bytes).toString("latin1"));
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  test("do not end a match", () => {
    const profile = profileOf([{ pattern: "<[^é>]*>", action: { kind: "marker", text: "-" } }]);
    const property = fc.property(junk, (bytes) => {
      const inner = bytes.filter((byte) => ![0x1b, 0x3e, 0xa9].includes(byte));
      expect(unary(profile, Buffer.from([0x3c, ...inner, 0x3e])).output).toBe("-");
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
  });
});

test("a match is found across the engine's blocks, and among more hits than one search holds", () => {
  const profile = profileOf(["key-\\d+", "ab"]);
  for (let before = 65520; before < 65540; before++) {
    expect(unary(profile, `${".".repeat(before)}key-1234567.`).findings).toEqual([
      { rule: "r0", start: before, end: before + 11 },
    ]);
  }
  expect(unary(profile, "ab".repeat(50_000)).redactions).toBe(50_000);
});

describe("a scanner's scratch", () => {
  const { rules } = profileOf([{ pattern: "[ab]*a([ab]{6})c", capture: 1, keywords: ["bb"] }, "b+a", "a.{0,200}?cc"]);
  const bytes = Buffer.from(fc.sample(fc.constantFrom(..."aaaabbbbc"), { seed: 5, numRuns: 2000 }).join(""));
  const wanted = scanned(new Scanner(rules, {}), bytes, [300]);

  test("a DFA cache that keeps overflowing changes no result", () => {
    expect(new Set(wanted.matches.map(({ rule }) => rule)).size).toBe(3);
    expect(scanned(new Scanner(rules, {}, new DfaCache(20_000)), bytes, [300])).toEqual(wanted);
  });

  test("overflowing earns no new credit, so that the cache is not filled again and again", () => {
    const cache = new DfaCache(20_000, 300_000);
    const cleared = vi.spyOn(cache, "clearIfFull");
    expect(scanned(new Scanner(rules, {}, cache), bytes, [300])).toEqual(wanted);
    expect(cleared.mock.results.filter(({ value }) => value).length).toBeLessThan(bytes.length / 2);
  });

  test.each([Infinity, 300_000, 0])("a job abandoned at any point leaves it sound, with a credit of %d", (credit) => {
    const scanner = new Scanner(rules, {}, new DfaCache(300_000, credit));
    const check = () => {
      throw new Error("abandoned");
    };
    for (let steps = 1; steps < STEPS_PER_CHECK; steps = Math.ceil(steps * 1.9)) {
      const work = () => {
        spend(STEPS_PER_CHECK - steps);
        scanned(scanner, bytes.toReversed(), [77]);
      };
      expect(() => metered({ check, maxBytes: Infinity }, work)).toThrow("abandoned");
      expect(scanned(scanner, bytes, [300])).toEqual(wanted);
    }
  });
});

test.each([
  ["a(?=b)", /lookaround/],
  ["(?<!a)b", /lookaround/],
  ["(a)\\1", /backreference/],
  ["^\\b$", /empty string/],
  ["a{1001}", /too large/],
  ["\\pL{1000}", /too large/],
  ["(a", /not valid RE2/],
])("%s is refused", (pattern, cause) => {
  const action = { kind: "marker", text: "-" } as const;
  const specs = ["fine", pattern].map((each) => ({ id: "rule", pattern: each, action }));
  expect(() => compileRules(specs)).toThrow(
    expect.objectContaining({ ruleIndex: 1, message: expect.stringMatching(cause) }),
  );
});

test("a long counted gap, whose searches keep finding new states, matches as re2js does at any split", () => {
  const pattern = "<[ab<]{0,300}?=[ab]{3}>";
  const profile = profileOf([pattern]);
  const pieces = fc.sample(fc.constantFrom(..."aaaaaaaaabbbbbbbbb<<<<"), { seed: 7, numRuns: 30_000 });
  const text = pieces.map((piece, index) => (index % 1777 === 0 ? "=aba>" : piece)).join("");
  const wanted = RE2JS.compile(pattern).matcher(text).replaceAll("«0»");
  expect(wanted).toContain("«0»");
  for (const size of [30_000, 1000, 333, 7]) {
    expect(Buffer.from(streamed(profile, text, [size]).output, "latin1").toString()).toBe(wanted);
  }
});

test("a match that opens at a word's end is found where a chunk starts with it", () => {
  const profile = profileOf(["\\b-\\d{2}"]);
  const { output } = streamed(profile, "order abc-12 and more of the text", [9, 100]);
  expect(Buffer.from(output, "latin1").toString()).toBe("order abc«0» and more of the text");
});

test("a pattern that can end at a loop of word boundaries compiles, and matches to the text's end", () => {
  expect(both([".*(?:\\b)+(?:^)*"], "- ab")).toBe("«0»");
});

test("a letter that begins many rules is held back with no run, and each rule still finds its match", () => {
  const profile = profileOf(["sa-\\d+", "sb-\\d+", "sc-\\d+", { pattern: "sd=(\\d+)", capture: 1 }]);
  const scan = { offset: 0, runs: [], postponedFrom: 0, postponedHold: 0, needsRuns: false };
  new Scanner(profile.rules, {}).scan(scan, tapeOf(Buffer.from("a s")), false, 64, undefined, newRows());
  expect(scan).toMatchObject({ offset: 3, runs: [], postponedFrom: 2, postponedHold: 2 });
  for (const size of [1, 2, 3])
    expect(Buffer.from(streamed(profile, "ssc-1 sb-2 sd=3 sa-4", [size]).output, "latin1").toString()).toBe(
      "s«2» «1» sd=«3» «0»",
    );
});

test("a short chunk is searched for windows only once one may be whole", () => {
  const scanner = new Scanner(compileRules([{ id: "r", pattern: "token-of-the-\\d{4}" }]), {});
  const scan = Object.assign(openFinder(0), { needsRuns: false });
  const [bytes, found] = [Buffer.from("a line with token-of-the-1234 in it"), newRows()];
  const load = vi.spyOn(LiteralSearch.prototype, "load");
  const scanTo = (length) => scanner.scan(scan, { bytes, base: 0, length }, false, 1000, undefined, found);
  scanTo(16);
  expect([load.mock.calls.length, scan.postponedFrom]).toEqual([0, 12]);
  scanTo(bytes.length);
  expect([load.mock.calls.length, found.length / ROW, startOf(found, 0)]).toEqual([1, 1, 12]);
  load.mockRestore();
});

test.each([
  ["[a-f].{1000}[0-9]", 0],
  ["a.{0,50}x.{0,50}a.{0,50}literal", 0],
  ["[a-f](.{0,1000}?)[0-9]", 1],
  ["a.{0,1000}x(.{0,1000})a.{0,1000}[0-9]", 1],
  ["[a-z].{1000}.{1000}.{1000}[0-9]", 0],
])("%s takes under 5,000 of the meter's steps a byte, in a call and in short chunks", (pattern, capture) => {
  const text = fc.sample(fc.constantFrom("a", "x"), { seed: 9, numRuns: 16_000 }).join("");
  for (const size of [text.length, 16]) {
    let checks = 0;
    metered({ check: () => checks++, maxBytes: Infinity }, () =>
      streamed(profileOf([{ pattern, capture }]), text, [size]),
    );
    const stepsPerByte = (checks * STEPS_PER_CHECK) / text.length;
    expect(stepsPerByte).toBeGreaterThan(100);
    expect(stepsPerByte).toBeLessThan(5000);
  }
});

test("a stream holds back the earliest capture, also where the last thread in a gap has it", () => {
  const { rules } = profileOf([{ pattern: "<.*a(.{100})>", capture: 1 }]);
  const bytes = Buffer.from(`<${"a".repeat(299)}`);
  const { holds } = scanned(new Scanner(rules, {}, new DfaCache(Infinity, 0)), bytes, [2]);
  expect(holds).toEqual(Array.from({ length: 150 }, (_, chunk) => Math.max(2, 2 * (chunk + 1) - 100)));
});

test.each([
  ["token expired at noon, so the client asked for another one", 0],
  ["token = short; and the rest of the line goes on for a while", 0],
  ["token_a = 0123456789 and the rest of the line goes on a while", 1],
  ["token expiré à midi, and the rest of the line goes on a while", 1],
])("a stencil leaves of %j %i candidates", (text, expected) => {
  const rules = compileRules([{ id: "r", pattern: "token[\\w ]{0,20}= ?\\w{10,}" }]);
  let candidates = 0;
  new Scanner(rules, {}).eachCandidate(Buffer.from(text), () => candidates++);
  expect(candidates).toBe(expected);
});

test("a scan may begin with a tape that has lost the byte before it", () => {
  const scan = Object.assign(openFinder(100), { needsRuns: false });
  const scanner = new Scanner(compileRules([{ id: "r", pattern: "token-\\d+" }]), {});
  scanner.scan(scan, tapeOf(Buffer.from("tok"), 100), false, 1000, undefined, newRows());
  expect(scan.postponedHold).toBe(100);
});
