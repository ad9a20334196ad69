import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { inQuotes, type Place } from "../place.js";
import { besideFile, type Sources } from "../sources.js";
import type { Located } from "../yaml-file.js";
import type { GitleaksAllowlist, GitleaksConfig, GitleaksRule } from "./toml-file.js";
import { parseTomlFile } from "./toml-file.js";

export interface MergedRule extends Located<GitleaksRule> {
  readonly allowlists: readonly Located<GitleaksAllowlist>[];
}

/** A gitleaks file laid over those that it extends. */
export interface MergedConfig {
  readonly rules: ReadonlyMap<string, MergedRule>;
  readonly allowlists: readonly Located<GitleaksAllowlist>[];
  /** Where a file asks for gitleaks' default rules, if one does. */
  readonly useDefault: Place | undefined;
  readonly warnings: readonly string[];
}

function allowlistsOf({ config, place }: Located<GitleaksConfig | GitleaksRule>): Located<GitleaksAllowlist>[] {
  const lists = config.allowlists.map((list, index) => ({ config: list, place: place.at("allowlists", index) }));
  return config.allowlist ? [{ config: config.allowlist, place: place.at("allowlist") }, ...lists] : lists;
}

/** What the amendment sets wins, and its lists are added to the base's. */
function amend(base: MergedRule, amendment: MergedRule): MergedRule {
  const { config } = amendment;
  return {
    config: {
      ...base.config,
      ...Object.fromEntries(Object.entries(config).filter(([, value]) => value)),
      keywords: [...base.config.keywords, ...config.keywords],
      required: [...base.config.required, ...config.required],
    },
    place: config.regex ? amendment.place : base.place,
    allowlists: [...base.allowlists, ...amendment.allowlists],
  };
}

/** gitleaks looks in the working directory. A file beside this one comes first, as it is found from anywhere. */
function findExtended(path: string, place: Place): string {
  const beside = besideFile(place, path);
  const isBeside = existsSync(beside) && resolve(beside) !== resolve(place.file);
  return !isBeside && existsSync(path) ? path : beside;
}

export function readMerged(sources: Sources, file: string, namedAt?: Place, extenders: string[] = []): MergedConfig {
  const { config, place, unknownKeys } = parseTomlFile(file, sources.readRules(file, namedAt));
  const { path, usedefault, disabledrules } = config.extend;
  const extendPlace = place.at("extend", "path");
  if (path && usedefault) throw extendPlace.error("extend may have only one of path and useDefault");
  if (extenders.includes(resolve(file))) throw extendPlace.error("the file extends itself");
  const base = path
    ? readMerged(sources, findExtended(path, place), extendPlace, [...extenders, resolve(file)])
    : undefined;

  const rules = new Map(base?.rules);
  const warnings = [...(base?.warnings ?? []), ...unknownKeys];
  for (const id of disabledrules) {
    const cause = `disabledRules names ${inQuotes(id)}, which no extended file has; list it under the profile's disable`;
    if (!rules.delete(id)) warnings.push(place.at("extend", "disabledrules").describe(cause));
  }
  const own = new Map<string, MergedRule>();
  config.rules.forEach((rule, index) => {
    const located = { config: rule, place: place.at("rules", index).inRule(rule.id) };
    const earlier = own.get(rule.id);
    if (earlier) warnings.push(located.place.describe(`replaces the rule of the same id at ${earlier.place}`));
    own.set(rule.id, { ...located, allowlists: allowlistsOf(located) });
  });
  for (const [id, rule] of own) {
    const amended = rules.get(id);
    rules.set(id, amended ? amend(amended, rule) : rule);
  }
  return {
    rules,
    allowlists: [...(base?.allowlists ?? []), ...allowlistsOf({ config, place })],
    useDefault: usedefault ? place.at("extend", "usedefault") : base?.useDefault,
    warnings,
  };
}
