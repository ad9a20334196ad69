import { describe, expect, test } from "vitest";
import { PREFIXES } from "../../bench/accuracy/grid.js";
import { loadProfile } from "../../src/policy/load.js";
import { scrub, streamed, unary } from "../support/engine.js";
import { readSamples, withBlankedMarkers } from "./samples.js";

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
  const count = (text, part) => text.split(part).length;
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
