// The engine against re2js, on random patterns. The tests run these briefly, and the fuzz command at length.
import assert from "node:assert/strict";
import fc from "fast-check";
import { RE2JS } from "re2js";
import { newRows, ROW } from "../../src/decode/rows.js";
import { scannerOf } from "../../src/detect/finder.js";
import { DfaCache } from "../../src/regex/dfa.js";
import { detectorOf, endOfMatch, startOf } from "../../src/search/matches.js";
import { threadsOf } from "../../src/search/rules/hold-back.js";
import { MAX_POSTPONED_BYTES, Scanner } from "../../src/search/rules/scanner.js";
import { byPlace, limitedTo, profileOf, streamed, unary } from "./engine.js";

const WORDS = [
  "a",
  "b",
  "ab",
  "key",
  "Key",
  "tok_",
  "abcabcabc",
  "=",
  " ",
  "\n",
  "1",
  "42",
  "é",
  "É",
  "雪",
  "🦉",
  "\u212a",
  "_",
  "-",
];
const CLASSES = [".", "(?s:.)", "[ab]", "[^a]", "[^é]", "\\w", "\\d", "\\s", "\\S", "\\pL", "[a-zé]", "[\\w=-]"];
const ASSERTIONS = ["^", "$", "(?m:^)", "(?m:$)", "\\b", "\\B", ""];
const REPEATS = ["*", "+", "?", "*?", "+?", "??", "{2}", "{0,3}", "{0,5}?", "{2,}", "{1,12}"];

const { pattern } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...WORDS) },
    { weight: 3, arbitrary: fc.constantFrom(...CLASSES) },
    { weight: 1, arbitrary: fc.constantFrom(...ASSERTIONS) },
  ),
  piece: fc.oneof(
    { maxDepth: 3, depthIdentifier: "pattern" },
    { weight: 4, arbitrary: tie("atom") },
    {
      weight: 3,
      arbitrary: fc.tuple(tie("atom"), fc.constantFrom(...REPEATS)).map(([atom, count]) => `(?:${atom})${count}`),
    },
    {
      weight: 2,
      arbitrary: fc
        .tuple(
          fc.constantFrom("(", "(", "(?:", "(?i:"),
          tie("pattern"),
          fc.constantFrom("", "", "", "?", "*", "+", "*?"),
        )
        .map(([open, inner, count]) => `${open}${inner})${count}`),
    },
  ),
  sequence: fc.array(tie("piece"), { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join("")),
  pattern: fc.oneof(
    { weight: 2, arbitrary: tie("sequence") },
    {
      weight: 1,
      arbitrary: fc.array(tie("sequence"), { minLength: 2, maxLength: 3 }).map((branches) => branches.join("|")),
    },
  ),
}));

const rule = fc.record({ pattern, grouped: fc.boolean() }).map(({ pattern, grouped }) => ({
  pattern: pattern as string,
  capture: grouped && RE2JS.compile(pattern as string).groupCount() > 0 ? 1 : 0,
}));
const rules = fc.array(rule, { minLength: 1, maxLength: 3 });
const run = fc
  .tuple(fc.constantFrom(...WORDS), fc.constantFrom(1, 1, 1, 1, 1, 1, 2, 2, 3, 3, 45, 300))
  .map(([word, count]) => word.repeat(count));
const texts = fc.array(
  fc.array(run, { maxLength: 30, size: "max" }).map((runs) => runs.join("")),
  { minLength: 4, maxLength: 4 },
);
export const sizes = fc.array(fc.constantFrom(1, 1, 2, 3, 7, 8, 9, 17, 40, 100, 600), { minLength: 1, maxLength: 5 });

/** Undefined if a pattern is refused for matching only the empty string. */
function compiled(specs, accelerate = true) {
  try {
    return profileOf(specs, accelerate);
  } catch (error) {
    assert.match(error.message, /empty string|too large/);
    return undefined;
  }
}

function oracle(specs, text: string) {
  const offset = (index: number) => Buffer.byteLength(text.slice(0, index));
  return specs
    .flatMap(({ pattern, capture }, index) => {
      const matcher = RE2JS.compile(pattern).matcher(text);
      const found = [];
      while (matcher.find()) {
        const [start, end] = [matcher.start(capture), matcher.end(capture)];
        if (start < end) found.push({ rule: `r${index}`, start: offset(start), end: offset(end) });
      }
      return found;
    })
    .sort(byPlace);
}

export const matchesAsRe2 = fc.property(rules, texts, fc.boolean(), (specs, inputs, accelerate) => {
  const profile = compiled(specs, accelerate);
  fc.pre(profile !== undefined);
  for (const text of inputs) assert.deepEqual(unary(profile, text).findings, oracle(specs, text));
});

/** A word and then parts of varying length, as in a rule that has a stencil. Each comes with texts that nearly match it. */
const STRETCHES: readonly (readonly [string, ...string[]])[] = [
  ["\\w{0,20}", "", "a", "a".repeat(20), "a".repeat(21), "é"],
  ["(?i:[a-z ]){2,30}", "a", "a b", "\u212a".repeat(30), " ".repeat(31)],
  ["[^=]*", "", "雪", "-".repeat(45)],
  ["(?:ab)+", "ab", "aba", "ab".repeat(22)],
  ["(?:=|:=|.{50}é)", "=", ":=", `${"-".repeat(50)}é`],
  ["(?:\\d{10,}|[a-f]{12})", "1".repeat(9), "1".repeat(10), "a".repeat(12)],
  ["(?:;|$)", ";", ""],
  [" ?", "", " "],
  ["=", "=", ":"],
];
const stencilled = fc
  .tuple(
    fc.constantFrom("key", "(?i:key)", "\\bk", "(?:key|tok_key)", "\\w+key", "(?:key)+"),
    fc.array(fc.constantFrom(...STRETCHES), { minLength: 2, maxLength: 7 }),
  )
  .chain(([word, stretches]) => {
    const line = fc.tuple(
      fc.constantFrom("\nkey", "\n-k", " \u212aey", "tok_keykey"),
      ...stretches.map(([, ...texts]) => fc.constantFrom(...texts)),
    );
    const text = fc.array(line, { minLength: 30, maxLength: 40 }).map((lines) => lines.flat().join(""));
    return fc.tuple(fc.constant([{ pattern: word + stretches.map(([source]) => source).join(""), capture: 0 }]), text);
  });

export const stencilsLoseNothing = fc.property(stencilled, sizes, ([specs, text], chunks) => {
  const profile = profileOf(specs);
  const expected = oracle(specs, text);
  assert.deepEqual(unary(profile, text).findings, expected);
  assert.deepEqual(streamed(profile, text, chunks).findings, expected);
});

const filters = fc.record(
  {
    wordStart: fc.boolean(),
    keywords: fc.constant(["key", "42"]),
    entropy: fc.constant(1),
    action: fc.constant({ kind: "mask", keepLast: 2 }),
  },
  { requiredKeys: [] },
);
const filteredRules = fc.array(
  fc.tuple(rule, filters).map(([spec, more]) => ({ ...spec, ...more })),
  { minLength: 1, maxLength: 3 },
);

export const anySplitAsUnary = fc.property(
  filteredRules,
  texts,
  sizes,
  fc.constantFrom(16, 50, 65536),
  (specs, inputs, chunkSizes, limit) => {
    const profile = compiled(specs);
    fc.pre(profile !== undefined);
    const plain = compiled(specs, false);
    inputs.forEach((text, index) => {
      const whole = unary(profile, text, limitedTo(limit));
      assert.deepEqual(streamed(profile, text, chunkSizes, limitedTo(limit), index === 0), whole);
      assert.deepEqual(unary(plain, text, limitedTo(limit)), whole);
      const holdsOf = ({ rules }, options) =>
        scanned(scannerOf(rules), Buffer.from(text), chunkSizes, limit, { moves: false, ...options }).holds;
      const wanted = holdsOf(plain, { needsRuns: true });
      assert.deepEqual(holdsOf(profile, { needsRuns: true }), wanted);
      // A postponed tail may wait for a match that a run would know to be empty or outdone, so it may hold a little more.
      for (const [turn, hold] of holdsOf(profile, { needsRuns: false }).entries())
        assert.ok(hold <= wanted[turn] && hold >= wanted[turn] - MAX_POSTPONED_BYTES, `${hold} for ${wanted[turn]}`);
    });
  },
);

/** What a scanner finds in chunks of the sizes, and what it holds back after each. */
export function scanned(
  scanner: Scanner,
  bytes: Uint8Array,
  chunkSizes = [bytes.length],
  limit = 65536,
  { moves = true, needsRuns = moves } = {},
) {
  const found = newRows();
  const held = [];
  const holds = [];
  let scan = { offset: 0, runs: [], postponedFrom: 0, postponedHold: 0, needsRuns };
  for (let length = 0, turn = 0; length < bytes.length; turn++) {
    length = Math.min(length + chunkSizes[turn % chunkSizes.length], bytes.length);
    scanner.scan(scan, { bytes, base: 0, length }, false, limit, undefined, found);
    if (moves && turn % 5 === 0) scan = structuredClone(scan);
    holds.push(Math.min(scan.postponedHold, ...scan.runs.map(({ holdBack }) => holdBack.hold)));
    if (moves) held.push(scan.runs.map((each) => JSON.stringify([each.holdBack, turn % 20 === 0 && threadsOf(each)])));
  }
  scanner.scan(scan, { bytes, base: 0, length: bytes.length }, true, limit, undefined, found);
  const matches = Array.from({ length: found.length / ROW }, (_, index) => ({
    rule: `r${detectorOf(found, index * ROW)}`,
    start: startOf(found, index * ROW),
    end: endOfMatch(found, index * ROW),
  }));
  return { matches: matches.sort(byPlace), held, holds };
}

const GAPS = ["{80}", "{0,90}", "{0,90}?", "{40,120}", "{70,}", "{12}", "{0,14}", "*", "*?"];
const gap = fc
  .tuple(fc.constantFrom(".", ".", "[^=]", "[ab]", "(?:a|b.)"), fc.constantFrom(...GAPS))
  .map(([atom, count]) => atom + count);
const anchor = fc.constantFrom("a", "a", "b", "[ab雪]", "=", "\\b", "b?", "");
const gapSequence = fc
  .array(fc.tuple(anchor, gap, fc.constantFrom("#", "#", "(#)", "(?:#)?", "(?:#=)*")), { minLength: 1, maxLength: 3 })
  .chain((parts) =>
    anchor.map((last) => parts.map(([head, body, form]) => head + form.replace("#", body)).join("") + last),
  );
const gapRule = fc
  .array(gapSequence, { minLength: 1, maxLength: 2 })
  .map((branches) => ({ pattern: branches.join("|"), capture: /\([^?]/.test(branches.join()) ? 1 : 0 }));
const denseText = fc
  .constantFrom("ab", "aaab", "aabb雪é", `${"aab ".repeat(40)}=\n`, `${"ab".repeat(50)}=`)
  .chain((letters) => fc.array(fc.constantFrom(...letters), { minLength: 200, maxLength: 600, size: "max" }))
  .map((letters) => letters.join(""));

/** Long gaps fill the list of threads, which is then moved by shortcuts and parked. A stored list has neither. */
export const storedOrNot = fc.property(gapRule, denseText, sizes, fc.boolean(), (spec, text, chunkSizes, damaged) => {
  const profile = compiled([spec]);
  fc.pre(profile !== undefined);
  const bytes = Buffer.from(text).filter((_, at) => !damaged || at % 7 !== 0);
  const limit = damaged ? 150 : 65536;
  const [stored, unstored] = [Infinity, 0].map((credit) =>
    scanned(new Scanner(profile.rules, {}, new DfaCache(Infinity, credit)), bytes, chunkSizes, limit),
  );
  assert.deepEqual(unstored, stored);
  if (!damaged) assert.deepEqual(stored.matches, oracle([spec], text));
});
