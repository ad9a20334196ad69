// Runs each built-in rule's own examples, alone and among the other rules of its profile.
import { describe, expect, test } from "vitest";
import { checkExamples } from "../../src/policy/compile/checks.js";
import { readPackRules } from "../../src/policy/explain/inspect.js";
import { loadProfile } from "../../src/policy/load.js";
import { scrub, streamed, unary } from "../support/engine.js";

const PROFILE_OF_PACK = { secrets: "default", platform: "default", internal: "agent", personal: "pii" };
const MAX_SPLIT_BYTES = 400;

describe.each(Object.entries(PROFILE_OF_PACK))("pack %s", async (pack, profileName) => {
  const profile = await loadProfile(profileName);

  describe.each(readPackRules(pack).map((rule) => [rule.spec.id, rule] as const))("%s", (id, rule) => {
    test("has a description, and examples of both kinds that hold", () => {
      expect(rule.description).not.toBe("");
      expect(rule.examples).not.toEqual([]);
      expect(rule.counterExamples).not.toEqual([]);
      checkExamples(rule);
    });

    test("finds its examples in the profile, where a second pass changes nothing", () => {
      for (const example of rule.examples) {
        expect(unary(profile, example.in).findings.map((finding) => finding.rule)).toContain(id);
        const once = scrub(profile, example.in);
        expect(scrub(profile, once)).toBe(once);
      }
    });

    test("gives the same result at every split, and with either line end", () => {
      for (const { in: input } of [...rule.examples, ...rule.counterExamples]) {
        const whole = unary(profile, input);
        const length = Buffer.byteLength(input);
        for (let split = 1; split < Math.min(length, MAX_SPLIT_BYTES); split++) {
          expect(streamed(profile, input, [split, length]).output).toBe(whole.output);
        }
        expect(streamed(profile, input, [1])).toEqual(whole);
        const lines = `${input.replaceAll("\r\n", "\n")}\n`;
        expect(scrub(profile, lines.replaceAll("\n", "\r\n"))).toBe(scrub(profile, lines).replaceAll("\n", "\r\n"));
      }
    });

    test("has counter-examples that the whole profile leaves alone", () => {
      for (const { in: input } of rule.counterExamples) expect(scrub(profile, input)).toBe(input);
    });
  });
});
