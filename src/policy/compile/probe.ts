// Runs rules on a short text through the one scanning path, for checks and explanations.

import type { Profile } from "../../formats/profile.js";
import { sanitizeText } from "../../formats/text.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import { compileRules } from "../../search/rules/compile-rules.js";
import type { RuleSpec } from "../../search/rules/rule-spec.js";
import type { Finding } from "../../search/span.js";

export interface Probed {
  readonly output: string;
  readonly findings: readonly Finding[];
}

export function probe(profile: Profile, text: string | Uint8Array): Probed {
  const input = typeof text === "string" ? Buffer.from(text) : text;
  const { output, findings } = sanitizeText(profile, input, { limits: DEFAULT_LIMITS });
  return { output: Buffer.from(output).toString(), findings };
}

/** The profile with these rules in place of its own, and no known values. */
export function withOnly(profile: Profile, specs: readonly RuleSpec[]): Profile {
  return { ...profile, rules: compileRules(specs), known: undefined };
}
