import { markerOfGroup } from "../detect/credentials/sensitive-keys.js";
import type { KnownValues } from "../search/known/known-values.js";
import { type CompileOptions, compileRules } from "../search/rules/compile-rules.js";
import type { RuleSet } from "../search/rules/rule-set.js";
import type { RuleSpec } from "../search/rules/rule-spec.js";
import { compileJsonSettings, type JsonSettingsSpec } from "./json/settings.js";
import type { Profile } from "./profile.js";
import { ruleForAnyTag } from "./prompt/tags.js";

/** A profile as configured, with its packs already flattened into one list of rules. */
export interface ProfileSpec {
  readonly name: string;
  /** In order of priority. Those for `tags` are among them. */
  readonly rules: readonly RuleSpec[];
  readonly known?: KnownValues;
  readonly maxTextBytes?: number;
  readonly json: JsonSettingsSpec;
  /** The tags that `rules` neutralize. */
  readonly tags: readonly string[];
  /** The rule that a prompt's tags are found by, with `{{tag}}` still in it. Without it, no prompt is built. */
  readonly tagRule?: RuleSpec;
}

/** Importing this loads the pattern compiler, which is slow to start. */
export function compileProfile(spec: ProfileSpec, options: CompileOptions = {}): Profile {
  const otherMarkers = Object.keys(spec.json.sensitiveKeys).map(markerOfGroup);
  const rules = compileRules(spec.rules, { ...options, otherMarkers });
  return {
    name: spec.name,
    rules,
    known: spec.known,
    maxTextBytes: spec.maxTextBytes ?? Number.POSITIVE_INFINITY,
    json: compileJsonSettings(spec.json, rules),
    prompt: { tags: spec.tags, anyTag: spec.tagRule && anyTagOf(spec.tagRule, options) },
  };
}

/** Every profile brings the same rule. */
let lastAnyTag: { readonly key: string; readonly rules: RuleSet } | undefined;

function anyTagOf(tagRule: RuleSpec, options: CompileOptions): RuleSet {
  const key = JSON.stringify(tagRule);
  if (lastAnyTag?.key !== key) lastAnyTag = { key, rules: compileRules([ruleForAnyTag(tagRule)], options) };
  return lastAnyTag.rules;
}
