import { describe, expect, test } from "vitest";
import { createSanitizer } from "../../src/index.js";
import { expectOutput, readCases } from "../support/cases.js";

const MAX_SPLIT_BYTES = 700;
const sanitizers = new Map();

async function sanitizerFor(profile = "default") {
  if (!sanitizers.has(profile)) sanitizers.set(profile, await createSanitizer({ profile }));
  return sanitizers.get(profile);
}

describe.each(["text", "secrets", "credentials", "structure"])("%s cases", (file) => {
  test.each(readCases(file))("$name", async (example) => {
    const sanitizer = await sanitizerFor(example.profile);
    const options = { format: example.format, secrets: example.secrets };
    if (example.error) {
      expect(() => sanitizer.sanitize(example.in, options)).toThrow(expect.objectContaining({ code: example.error }));
      return;
    }
    const output = sanitizer.sanitize(example.in, options);
    expectOutput(example, output);
    expect(sanitizer.sanitize(output, options)).toBe(output);
    if (example.format === "json") return;

    const bytes = Buffer.from(example.in);
    for (let split = 0; split <= Math.min(bytes.length, MAX_SPLIT_BYTES); split++) {
      const pieces = [];
      for await (const piece of sanitizer.sanitizeIterable(
        [bytes.subarray(0, split), bytes.subarray(split)],
        options,
      )) {
        pieces.push(piece);
      }
      expect(Buffer.concat(pieces).toString()).toBe(output);
    }
  });
});
