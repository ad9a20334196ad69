// Plants secrets made from each rule's own pattern, compares the findings with re2js's, and looks at what is left.
// GITLEAKS_TOML names another file to check, such as gitleaks' default configuration.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { ruleIdsOf } from "../../src/detect/detection.js";
import { readGitleaks } from "../../src/policy/explain/inspect.js";
import { expandSamples } from "../../src/policy/samples.js";
import { Code, parse, rangesOf } from "../../src/regex/parse.js";
import { byPlace, profileOf, streamed, unary } from "../support/engine.js";
import { gitleaksOracle } from "./gitleaks-oracle.js";
import { fixture, load, profileWith } from "./support.js";

const file = resolve(process.env.GITLEAKS_TOML ?? fixture("gitleaks.toml"));
const oracle = gitleaksOracle(parseToml(readFileSync(file, "utf8")));

const CHARACTERS = [9, 10, ...Array.from({ length: 95 }, (_, index) => 32 + index)];
const GAPS = ["", " ", " ", "\n", '"', "x", ".", " = ", "\r\n", "\n# sample ", `\n${"-".repeat(250)} `];

const BODY = expandSamples("{{A40}}");

/**
 * Walks a pattern's program at random. Assertions are passed over, so some of the texts are near misses.
 * `secret` has the places of the random characters that the pattern demands; those that it only allows may be context.
 */
function plant({ instructions, start }, random: (count: number) => number) {
  const leaning = 1 + random(9);
  const secret: number[] = [];
  let text = "";
  let isFixed = true;
  let chosen = false;
  for (let step = instructions[start]; step.op !== Code.Match && step.op !== Code.Fail; ) {
    if (step.op >= Code.Rune) {
      const ranges = rangesOf(step);
      const choices = CHARACTERS.filter((code) =>
        ranges.some((low, at) => at % 2 === 0 && low <= code && code <= ranges[at + 1]),
      );
      if (choices.length >= 10 && !chosen) secret.push(text.length);
      isFixed &&= choices.length < 10;
      text += String.fromCharCode(choices[random(choices.length)] ?? 32);
    }
    chosen = step.op === Code.Alt;
    step = instructions[chosen && random(10) >= leaning ? step.arg : step.out];
  }
  // Fixed text is no secret, so the secret is what follows it.
  return isFixed ? { text: text + BODY, secret: [...BODY].map((_, at) => text.length + at) } : { text, secret };
}

function forRandomChoices(check: (random: (count: number) => number) => void): void {
  const property = fc.property(fc.infiniteStream(fc.noBias(fc.nat()), { noHistory: true }), (numbers) =>
    check((count) => numbers.next().value % count),
  );
  fc.assert(property, { seed: 5, numRuns: 60 });
}

const { specs } = readGitleaks(file);
const profile = profileOf(specs);
const widened = specs.filter(({ judged }) => judged).map(({ id }) => id);

/** Where scrubd hides more than gitleaks reports, only whether the rule fired is compared. */
function comparable(findings) {
  return {
    exact: findings.filter(({ rule }) => !widened.includes(rule)),
    fired: widened.filter((id) => findings.some(({ rule }) => rule === id)),
  };
}

test("every rule that needs no path loads", async () => {
  const { profile } = await load(profileWith(`use: [${JSON.stringify(file)}]`));
  expect(ruleIdsOf(profile)).toEqual(oracle.rules.map(({ id }) => id));
});

test.each(oracle.rules)("$id agrees with re2js, whole and streamed", ({ id, regex, keywords = [] }) => {
  const program = parse(regex);
  let hidden = 0;
  forRandomChoices((random) => {
    const gap = () => GAPS[random(GAPS.length)];
    const planted = () => (keywords[random(keywords.length * 2)] ?? "") + gap() + plant(program, random).text + gap();
    const text = planted() + planted() + planted();
    const wanted = oracle.find(text).sort(byPlace);
    const { findings } = unary(profile, text);
    expect(comparable(findings), JSON.stringify(text)).toEqual(comparable(wanted));
    expect(streamed(profile, text, [1 + random(40)]).findings, JSON.stringify(text)).toEqual(findings);
    hidden += wanted.filter(({ rule }) => rule === id).length;
  });
  expect(hidden).toBeGreaterThan(0);
});

test.each(oracle.rules)(
  "$id leaves nothing of use of a secret that gitleaks reports",
  ({ id, regex, keywords = [] }) => {
    const program = parse(regex);
    const alone = profileOf(specs.filter((spec) => spec.id === id));
    let reported = 0;
    forRandomChoices((random) => {
      const before = `${keywords[0] ?? ""}\n`;
      const { text, secret } = plant(program, random);
      const input = `${before}${text}\n`;
      if (!oracle.find(input, id).length) return;
      reported++;
      const { findings } = unary(alone, input);
      const isHidden = (at: number) => findings.some(({ start, end }) => start <= at && at < end);
      expect(secret.filter((at) => !isHidden(before.length + at)).length, JSON.stringify(input)).toBeLessThan(4);
    });
    expect(reported).toBeGreaterThan(0);
  },
);
