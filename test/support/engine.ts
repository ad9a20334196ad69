// Profiles made of a few rules, and ways to feed them.

import type { RuleSpec } from "../../src/detect/rule-spec.js";
import { profileOfRules } from "../../src/formats/compile-profile.js";
import type { Profile } from "../../src/formats/profile.js";
import { advanceStream, type CallOptions, openStream, sanitize } from "../../src/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { KnownList } from "../../src/search/known/known-values.js";

export const OPTIONS: CallOptions = { format: "text", limits: DEFAULT_LIMITS };

export function knownOf(...values: string[]) {
  return new KnownList(DEFAULT_LIMITS, values);
}

export function limitedTo(maxUndecidedBytes: number): CallOptions {
  return { ...OPTIONS, limits: { ...DEFAULT_LIMITS, maxUndecidedBytes } };
}

/** Rule `n` is named `rn`, and its marker is `«n»`. */
export function profileOf(rules: (string | Partial<RuleSpec>)[], accelerate = true): Profile {
  const specs = rules.map((rule, index) => ({
    id: `r${index}`,
    action: { kind: "marker", text: `«${index}»` },
    ...(typeof rule === "string" ? { pattern: rule } : rule),
  }));
  return profileOfRules(specs as RuleSpec[], { accelerate });
}

const placesOf = (findings) => findings.map(({ rule, start, end }) => ({ rule, start, end }));

/** Outputs are Latin-1 strings, so that any bytes compare exactly. */
export function unary(profile: Profile, input: string | Uint8Array, options = OPTIONS) {
  const { output, redactions, findings } = sanitize(profile, Buffer.from(input), options);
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
  let state = openStream(options);
  const results = [];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const size = sizes[turn % sizes.length];
    results.push(advanceStream(profile, state, { data: bytes.subarray(at, at + size), known: options.known }));
    if (moves) state = structuredClone(state);
    at += size;
  }
  results.push(advanceStream(profile, state, { last: true, known: options.known }));
  return {
    output: Buffer.concat(results.map((result) => result.output)).toString("latin1"),
    redactions: results.reduce((sum, result) => sum + result.redactions, 0),
    findings: placesOf(results.flatMap((result) => result.findings)).sort(byPlace),
  };
}
