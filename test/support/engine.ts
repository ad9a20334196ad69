// Profiles made of a few rules, and ways to feed them.

import type { Profile } from "../../src/formats/profile.js";
import { openText, pushText, sanitizeText, type TextOptions } from "../../src/formats/text.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { compileRules } from "../../src/search/rules/compile-rules.js";
import type { RuleSpec } from "../../src/search/rules/rule-spec.js";

export const OPTIONS: TextOptions = { limits: DEFAULT_LIMITS };

export function limitedTo(maxUndecidedBytes: number): TextOptions {
  return { limits: { ...DEFAULT_LIMITS, maxUndecidedBytes } };
}

/** Rule `n` is named `rn`, and its marker is `«n»`. */
export function profileOf(rules: (string | Partial<RuleSpec>)[], accelerate = true): Profile {
  const specs = rules.map((rule, index) => ({
    id: `r${index}`,
    action: { kind: "marker", text: `«${index}»` },
    ...(typeof rule === "string" ? { pattern: rule } : rule),
  }));
  return { rules: compileRules(specs as RuleSpec[], { accelerate }) } as Profile;
}

const placesOf = (findings) => findings.map(({ rule, start, end }) => ({ rule, start, end }));

/** Outputs are Latin-1 strings, so that any bytes compare exactly. */
export function unary(profile: Profile, input: string | Uint8Array, options = OPTIONS) {
  const { output, redactions, findings } = sanitizeText(profile, Buffer.from(input), options);
  return { output: Buffer.from(output).toString("latin1"), redactions, findings: placesOf(findings).sort(byPlace) };
}

export function scrub(profile: Profile, input: string, options = OPTIONS): string {
  return Buffer.from(unary(profile, input, options).output, "latin1").toString();
}

export const byPlace = (one, other) =>
  one.start - other.start || one.rule.localeCompare(other.rule) || one.end - other.end;

/** Chunks take the sizes in turn. With `moves`, the state is cloned between chunks, as on its way to a worker. */
export function streamed(
  profile: Profile,
  input: string | Uint8Array,
  sizes: number[],
  options = OPTIONS,
  moves = false,
) {
  const bytes = Buffer.from(input);
  let state = openText(profile, options);
  const results = [];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const size = sizes[turn % sizes.length];
    results.push(pushText(profile, state, bytes.subarray(at, at + size), false));
    if (moves) state = structuredClone(state);
    at += size;
  }
  results.push(pushText(profile, state, new Uint8Array(0), true));
  return {
    output: Buffer.concat(results.map((result) => result.output)).toString("latin1"),
    redactions: results.reduce((sum, result) => sum + result.redactions, 0),
    findings: placesOf(results.flatMap((result) => result.findings)).sort(byPlace),
  };
}
