// Plants secrets made from each rule's own pattern, and compares every finding with re2js's.
// GITLEAKS_TOML names another file to check, such as gitleaks' default configuration.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { readGitleaks } from "../../src/policy/explain/inspect.js";
import { Code, parse, rangesOf } from "../../src/regex/parse.js";
import { byPlace, profileOf, streamed, unary } from "../support/engine.js";
import { gitleaksOracle } from "./gitleaks-oracle.js";
import { fixture, load, profileWith } from "./support.js";

const file = resolve(process.env.GITLEAKS_TOML ?? fixture("gitleaks.toml"));
const oracle = gitleaksOracle(parseToml(readFileSync(file, "utf8")));

const CHARACTERS = [9, 10, ...Array.from({ length: 95 }, (_, index) => 32 + index)];
const GAPS = ["", " ", " ", "\n", '"', "x", ".", " = ", "\r\n", "\n# sample ", `\n${"-".repeat(250)} `];

/** Walks a pattern's program at random. Assertions are passed over, so some of the texts are near misses. */
function plant({ instructions, start }, random: (count: number) => number): string {
  const leaning = 1 + random(9);
  let text = "";
  for (let step = instructions[start]; step.op !== Code.Match && step.op !== Code.Fail; ) {
    if (step.op >= Code.Rune) {
      const ranges = rangesOf(step);
      const choices = CHARACTERS.filter((code) =>
        ranges.some((low, at) => at % 2 === 0 && low <= code && code <= ranges[at + 1]),
      );
      text += String.fromCharCode(choices[random(choices.length)] ?? 32);
    }
    step = instructions[step.op === Code.Alt && random(10) >= leaning ? step.arg : step.out];
  }
  return text;
}

const profile = profileOf(readGitleaks(file).specs);

test("every rule that needs no path loads", async () => {
  const { profile } = await load(profileWith(`use: [${JSON.stringify(file)}]`));
  expect(profile.rules.rules.map(({ id }) => id)).toEqual(oracle.rules.map(({ id }) => id));
});

test.each(oracle.rules)("$id agrees with re2js, whole and streamed", ({ id, regex, keywords = [] }) => {
  const program = parse(regex);
  let hidden = 0;
  const property = fc.property(fc.infiniteStream(fc.noBias(fc.nat()), { noHistory: true }), (numbers) => {
    const random = (count: number) => numbers.next().value % count;
    const gap = () => GAPS[random(GAPS.length)];
    const planted = () => (keywords[random(keywords.length * 2)] ?? "") + gap() + plant(program, random) + gap();
    const text = planted() + planted() + planted();
    const wanted = oracle.find(text).sort(byPlace);
    expect(unary(profile, text).findings, JSON.stringify(text)).toEqual(wanted);
    expect(streamed(profile, text, [1 + random(40)]).findings, JSON.stringify(text)).toEqual(wanted);
    hidden += wanted.filter(({ rule }) => rule === id).length;
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
  expect(hidden).toBeGreaterThan(0);
});
