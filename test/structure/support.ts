import { expect } from "vitest";
import { advanceStream, openStream } from "../../src/formats/sanitize.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { call, optionsOf, streamIn } from "../support/formats.js";

export const standard = await loadProfile("default");
const MARKER = /\[REDACTED:[\w-]+\]|\b[a-z]+[_-]\*{3}/g;

/** The output with `█` for each marker. It is the same as a stream at any split, and on a second pass. */
export function scrub(format, text: string, profile = standard, more?) {
  const input = expandSamples(text);
  const result = call(profile, format, input, more);
  expect(call(profile, format, result.output, more).output).toBe(result.output);
  if (format !== "json")
    for (const size of [1, 3, 17]) expect(streamIn(format, profile, input, [size], more)).toEqual(result);
  return result.output.replace(MARKER, "█");
}

/** In `marked`, what is to be hidden stands between ‹ and ›. */
export function expectHidden(format, marked: string, profile = standard, more?) {
  expect(scrub(format, marked.replace(/[‹›]/g, ""), profile, more)).toBe(
    expandSamples(marked.replace(/‹[^›]*›/g, "█")),
  );
}

/** What a stream sends of a text that has not ended. */
export function sentOf(format, text) {
  return Buffer.from(
    advanceStream(standard, openStream(optionsOf(format)), { data: Buffer.from(expandSamples(text)) }).output,
  ).toString();
}
