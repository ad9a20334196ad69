// Rules as written, for listings, tests, docs and benchmarks. Nothing here compiles a pattern or reads a secret.
import { resolve } from "node:path";
import type { RuleSpec } from "../../detect/rule-spec.js";
import { BUILT_IN_PACKS } from "../built-in.js";
import { selectProfile } from "../policy.js";
import { importGitleaks } from "../read/gitleaks/import.js";
import { NO_FILE, type ResolvedProfile, readOutline, resolveProfile } from "../read/resolve.js";
import type { WrittenRule } from "../read/rule.js";
import { NO_SECRETS } from "../read/secrets.js";
import { Sources } from "../read/sources.js";

/** A rule that a profile runs, or could. */
export interface OfferedRule {
  readonly rule: WrittenRule;
  /** Why the profile does not run the rule, if it does not. */
  readonly absence?: "disabled" | "unused";
}

export function readProfile(name: string, policyPath?: string): ResolvedProfile {
  const sources = new Sources();
  return resolveProfile(sources, selectProfile(readOutline(sources, policyPath), name), NO_SECRETS);
}

export function readProfileRules(name: string, policyPath?: string): readonly WrittenRule[] {
  return readProfile(name, policyPath).rules;
}

/** The profile's rules, then those that it disables, then those of the built-in packs that it does not use. */
export function offeredRules({ rules, disabled }: ResolvedProfile): OfferedRule[] {
  // Pack `internal` finds all that `platform` does.
  const unused = BUILT_IN_PACKS.filter(
    (pack) => pack !== "platform" && ![...rules, ...disabled].some((rule) => rule.pack === pack),
  );
  return [
    ...rules.map((rule) => ({ rule })),
    ...disabled.map((rule) => ({ rule, absence: "disabled" as const })),
    ...unused.flatMap(readPackRules).map((rule) => ({ rule, absence: "unused" as const })),
  ];
}

/** Takes the name of a built-in pack, or a path. */
export function readPackRules(pack: string): readonly WrittenRule[] {
  const config = { use: [BUILT_IN_PACKS.includes(pack) ? pack : resolve(pack)] };
  return resolveProfile(new Sources(), { config, place: NO_FILE }, NO_SECRETS).rules;
}

export function readGitleaks(path: string): { specs: RuleSpec[]; warnings: string[] } {
  const { rules, departures } = importGitleaks(new Sources(), path, path);
  return { specs: rules.map(({ spec }) => spec), warnings: departures.map(({ message }) => message) };
}
