import { describe, expect, test } from "vitest";
import { PREFIXES } from "../../bench/accuracy/grid.js";
import { loadProfile } from "../../src/policy/load.js";
import { scrub, streamed, unary } from "../support/engine.js";
import { ESCAPINGS } from "../support/escapings.js";
import { readSamples, withBlankedMarkers } from "./samples.js";

const count = (text, part) => text.split(part).length;
const PROFILE_OF_FILE = { leaks: "default", lookalikes: "default", personal: "pii" };

describe.each(Object.entries(PROFILE_OF_FILE))("%s", async (file, profileName) => {
  const profile = await loadProfile(profileName);

  test.each(readSamples(file))("$name", ({ input, wanted }) => {
    const output = scrub(profile, input);
    expect(withBlankedMarkers(output)).toBe(wanted);
    expect(scrub(profile, output)).toBe(output);
    expect(streamed(profile, input, [1])).toEqual(unary(profile, input));
    const asWindowsFile = (text) => `\uFEFF${text}\n`.replaceAll("\n", "\r\n");
    expect(scrub(profile, asWindowsFile(input))).toBe(asWindowsFile(output));
  });
});

describe.each(Object.entries(PREFIXES))("with the prefix %s on each line", async (_, prefixOf) => {
  const profile = await loadProfile("default");
  const prefixed = (text) => text.replace(/^.*$/gm, (line) => prefixOf(1) + line);
  // A diff of a diff has two marks. A key's own markers stay where prefixes come between its lines.
  const spanning = readSamples("leaks").filter(({ input }) => input.includes("\n") && !/^\+|^-----/m.test(input));

  test("a value that stands below its name is hidden as it is with none", () => {
    const shown = spanning.flatMap(({ input, secrets }) => {
      const [output, wanted] = [scrub(profile, prefixed(input)), prefixed(scrub(profile, input))];
      return secrets
        .flatMap((secret) => secret.split("\n"))
        .filter((line) => count(output, line) > count(wanted, line));
    });
    expect(spanning.length).toBeGreaterThan(100);
    expect(shown).toEqual([]);
  });

  test("a stream gives the same result", () => {
    for (const { input } of spanning)
      expect(streamed(profile, prefixed(input), [1])).toEqual(unary(profile, prefixed(input)));
  }, 60_000);
});

/** How the samples open that show a value under an escaping. docs/credentials.md has their kinds under Limits. */
const GAPS = {
  shell: ["cy.get('[dat", "parser.add_a"],
  nginx: ["kind: Secret"],
  query: ["kind: Secret", "cy.get('[dat", "cy.get('[dat"],
  csv: ["cy.get('[dat"],
};

describe.each(Object.entries(ESCAPINGS))("written into %s", async (escaping, { encode, wrap }) => {
  const profile = await loadProfile("secrets");
  const samples = readSamples("leaks");

  test("each value is hidden as it is in plain text", () => {
    const shown = samples.flatMap(({ input, secrets }) => {
      const [output, wanted] = [scrub(profile, wrap(encode(input))), wrap(encode(scrub(profile, input)))];
      const lines = secrets.flatMap((secret) => secret.split("\n")).map((line) => encode(line.trim()));
      return lines
        .filter((line) => line !== "" && count(output, line) > count(wanted, line))
        .map(() => input.slice(0, 12));
    });
    expect(shown).toEqual(GAPS[escaping] ?? []);
  });

  test("a stream gives the same result", () => {
    for (const text of samples.map(({ input }) => wrap(encode(input))))
      expect(streamed(profile, text, [1, 2, 7])).toEqual(unary(profile, text));
  }, 120_000);
});
