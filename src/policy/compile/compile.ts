import type { RuleSpec } from "../../detect/rule-spec.js";
import { compileProfile, type ProfileSpec } from "../../formats/compile-profile.js";
import { FIELD_ID } from "../../formats/field-paths.js";
import type { Profile } from "../../formats/profile.js";
import { compilePattern, compileTest } from "../../regex/compile.js";
import { KNOWN_RULE } from "../../search/known/known-values.js";
import { type CompiledRule, compileRule, RuleError } from "../../search/rules/compile-rules.js";
import type { MatchSpec } from "../../search/rules/match-spec.js";
import { BUILT_IN_PROFILES, builtInPackFile } from "../built-in.js";
import { selectProfile } from "../policy.js";
import { readPack } from "../read/pack.js";
import { type ResolvedProfile, readOutline, resolveProfile } from "../read/resolve.js";
import { toRule, type WrittenRule } from "../read/rule.js";
import { NO_SECRETS } from "../read/secrets.js";
import { Sources } from "../read/sources.js";
import { Unifier } from "../share.js";
import { builtInParts, keyOfSpec, type Snapshot, writeSnapshots } from "../snapshots.js";

/** The rule that finds a forged tag. Every profile carries it, since a prompt may be built under any. */
function readTagRule(sources: Sources): RuleSpec {
  const { drafts } = readPack(sources, builtInPackFile("delimiters"));
  const [template] = drafts.filter(({ config }) => config.for_each_tag);
  return toRule(template, { pack: "delimiters", definitions: [], tags: [], secrets: NO_SECRETS }).spec;
}

/** The engine names only the faulty rule. Compiling its patterns one by one finds the line to report. */
function blame({ spec, patternPlace, actionPlace, allowPatterns }: WrittenRule, error: RuleError): never {
  patternPlace.run(() => compilePattern(spec.pattern, spec.capture));
  for (const { pattern, place } of allowPatterns) place.run(() => compileTest(pattern));
  throw (actionPlace ?? patternPlace).error(error.message);
}

function findCompiled(spec: MatchSpec): CompiledRule | undefined {
  return builtInParts().rules.get(keyOfSpec(spec));
}

function compileAndKeep(spec: MatchSpec): CompiledRule {
  const compiled = findCompiled(spec) ?? compileRule(spec);
  builtInParts().rules.set(keyOfSpec(spec), compiled);
  return compiled;
}

/** Compiles the rules and settings. Known values are added later, since snapshots need them too. */
export function compileResolved(
  sources: Sources,
  name: string,
  resolved: ResolvedProfile,
  precompiled = findCompiled,
): Profile {
  const { config, vocabulary, tags } = resolved;
  const given = [...resolved.actions];
  const actions = new Map(
    given.flatMap(([id, { action }]) => (action === "report only" ? [] : [[id, action] as const])),
  );
  const reportingIds = given.flatMap(([id, { action }]) => (action === "report only" ? id : []));
  for (const { pattern, place } of resolved.allowed) place.run(() => compileTest(pattern));

  function compilePart(
    reportOnly: boolean,
    settings: Pick<ProfileSpec, "json" | "tags" | "tagRule" | "maxTextBytes">,
  ): Profile {
    const rules = resolved.rules.filter((rule) => (rule.reportOnly ?? false) === reportOnly);
    const spec = {
      ...settings,
      name,
      rules: rules.map(({ spec }) => spec),
      actions,
      fields: { ...config.fields, ...(reportingIds.includes(FIELD_ID) !== reportOnly && { hide: [] }) },
      vocabulary,
      idleGroups: vocabulary.keys.flatMap(({ group }) => (reportingIds.includes(group) === reportOnly ? [] : group)),
      allowed: resolved.allowed.map(({ pattern }) => pattern),
    };
    try {
      return compileProfile(spec, { precompiled });
    } catch (error) {
      if (error instanceof RuleError) blame(rules[error.ruleIndex], error);
      throw error;
    }
  }

  const profile = compilePart(false, {
    maxTextBytes: config.max_text_bytes,
    json: { maxStringLength: config.json?.max_string_length, maxListItems: config.json?.max_list_items },
    tags,
    tagRule: readTagRule(sources),
  });
  const ids = [
    ...new Set([...resolved.rules.flatMap(({ spec, reportOnly }) => (reportOnly ? spec.id : [])), ...reportingIds]),
  ];
  if (ids.length === 0) return profile;
  const trial = {
    ids,
    takesKnown: reportingIds.includes(KNOWN_RULE),
    profile: compilePart(true, { json: {}, tags: [] }),
  };
  return { ...profile, trial };
}

export function compileBuiltIn(name: string): Snapshot {
  const sources = new Sources();
  const located = selectProfile(readOutline(sources, undefined), name);
  const resolved = resolveProfile(sources, located, NO_SECRETS);
  const profile = compileResolved(sources, name, resolved, compileAndKeep);
  return { profile, hash: sources.hash() };
}

/** A step of the build. */
export function snapshotBuiltIns(): void {
  // Many of the rules' small tables are equal, and each one takes time to load.
  writeSnapshots(new Unifier().copyOf([...BUILT_IN_PROFILES.keys()].map(compileBuiltIn)));
}
