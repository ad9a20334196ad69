import { compileProfile } from "../../formats/compile-profile.js";
import type { Profile } from "../../formats/profile.js";
import { compilePattern, compileTest } from "../../regex/compile.js";
import { type CompiledRule, compileRule, RuleError } from "../../search/rules/compile-rules.js";
import type { RuleSpec } from "../../search/rules/rule-spec.js";
import { builtInPackFile, isBuiltInFile } from "../built-in.js";
import { selectProfile } from "../policy.js";
import { readPack } from "../read/pack.js";
import { type ResolvedProfile, readOutline, resolveProfile } from "../read/resolve.js";
import { type Rule, toRule } from "../read/rule.js";
import type { ProfileConfig } from "../read/schema.js";
import { NO_SECRETS } from "../read/secrets.js";
import { Sources } from "../read/sources.js";
import { builtInParts, keyOfSpec, type Snapshot } from "../snapshots.js";
import { checkExamples } from "./check-examples.js";
import { checkMarkers } from "./check-markers.js";

/** Every profile carries it, since a prompt may be built under any. */
function readTagRule(sources: Sources): RuleSpec {
  const { drafts } = readPack(sources, builtInPackFile("delimiters"));
  const [template] = drafts.filter(({ config }) => config.for_each_tag);
  return toRule(template, { pack: "delimiters", definitions: [], tags: [], secrets: NO_SECRETS }).spec;
}

/** The engine says which rule is at fault. Compiling its patterns one by one finds the line. */
function blame({ spec, patternPlace, markerPlace, allowPatterns }: Rule, error: RuleError): never {
  patternPlace.run(() => compilePattern(spec.pattern, spec.capture));
  for (const { pattern, place } of allowPatterns) place.run(() => compileTest(pattern));
  throw (markerPlace ?? patternPlace).error(error.message);
}

function findCompiled(spec: RuleSpec): CompiledRule | undefined {
  return builtInParts().rules.get(keyOfSpec(spec));
}

function compileAndKeep(spec: RuleSpec): CompiledRule {
  const compiled = findCompiled(spec) ?? compileRule(spec);
  builtInParts().rules.set(keyOfSpec(spec), compiled);
  return compiled;
}

/** Compiles the rules and settings. Known values are added later, since snapshots need them too. */
export function compileResolved(
  sources: Sources,
  name: string,
  config: ProfileConfig,
  resolved: ResolvedProfile,
  precompiled = findCompiled,
): Profile {
  try {
    return compileProfile(
      {
        name,
        rules: resolved.rules.map(({ spec }) => spec),
        maxTextBytes: config.max_text_bytes,
        json: {
          sensitiveKeys: Object.fromEntries(resolved.sensitiveKeys),
          maxStringLength: config.json?.max_string_length,
          maxListItems: config.json?.max_list_items,
        },
        tags: resolved.tags,
        tagRule: readTagRule(sources),
      },
      { precompiled },
    );
  } catch (error) {
    if (error instanceof RuleError) blame(resolved.rules[error.ruleIndex], error);
    throw error;
  }
}

/** Checks the operator's examples and markers. The built-in rules are checked before they ship. */
export function checkOperatorRules({ rules }: ResolvedProfile, profile: Profile): void {
  for (const rule of rules) if (!isBuiltInFile(rule.file)) checkExamples(rule);
  checkMarkers(rules, profile);
}

export function compileBuiltIn(name: string): Snapshot {
  const sources = new Sources();
  const located = selectProfile(readOutline(sources, undefined), name);
  const resolved = resolveProfile(sources, located, NO_SECRETS);
  const profile = compileResolved(sources, name, located.config, resolved, compileAndKeep);
  return { profile, hash: sources.hash() };
}
