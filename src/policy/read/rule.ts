import { MAX_ALLOWED_BYTES } from "../../detect/allowed.js";
import type { VocabularySpec } from "../../detect/credentials/vocabulary.js";
import type { Action, AllowlistSpec, RuleSpec } from "../../detect/rule-spec.js";
import { ruleForTag } from "../../formats/prompt/tags.js";
import { markerOf } from "../../redact/replace.js";
import { quote } from "../../regex/parse.js";
import { CONTEXT_BYTES } from "../../search/rules/filters.js";
import { isBuiltInFile } from "../built-in.js";
import { expandSamples } from "../samples.js";
import { isRetired, RETIRED_VALIDATORS } from "./migrations.js";
import type { RuleDraft } from "./pack.js";
import { inQuotes, type Place, suggest } from "./place.js";
import { type ActionConfig, actionKeysIn, type ProfileConfig, type RuleConfig } from "./schema.js";
import type { Secrets } from "./secrets.js";
import type { Located } from "./yaml-file.js";

interface Example {
  readonly in: string;
  readonly out?: string;
  readonly place: Place;
}

export interface PlacedPattern {
  readonly pattern: string;
  readonly place: Place;
}

/** A rule ready to compile, with all that people and messages need to know of it. */
export interface WrittenRule {
  readonly spec: RuleSpec;
  readonly description: string;
  /** As `use` names it. Empty for a profile's own rule. */
  readonly pack: string;
  readonly file: string;
  readonly patternPlace: Place;
  /** Where its action is written, unless it has the plain marker. */
  readonly actionPlace?: Place;
  readonly reportOnly?: boolean;
  readonly allowPatterns: readonly PlacedPattern[];
  readonly examples: readonly Example[];
  readonly counterExamples: readonly Example[];
  /** The profile's, if a reader finds the rule's values by it. */
  readonly vocabulary?: VocabularySpec;
  /** The warning for a rule that names something retired. */
  readonly migration?: string;
}

interface RuleContext {
  readonly pack: string;
  /** Definitions that the profile supplies. */
  readonly definitions: readonly (readonly [string, string])[];
  readonly tags: readonly string[];
  readonly vocabulary?: VocabularySpec;
  readonly secrets: Secrets;
}

export function defaultAction(id: string): Action {
  return { kind: "marker", text: markerOf(id) };
}

export function toAction(
  id: string,
  config: Omit<ActionConfig, "report_only">,
  place: Place,
  secrets: Secrets,
): Action {
  if (config.mask) return { kind: "mask", keepLast: config.mask.keep_last };
  if (config.pseudonym) return { kind: "pseudonym", key: secrets.key(config.pseudonym, place.at("pseudonym")) };
  if (config.replace === undefined) return defaultAction(id);
  if (Buffer.byteLength(config.replace) > CONTEXT_BYTES)
    throw place.at("replace").error(`the replacement is over ${CONTEXT_BYTES} bytes`);
  return { kind: "marker", text: config.replace };
}

/** Definitions that use each other can double a pattern at every step. */
const MAX_PATTERN_LENGTH = 200_000;

/** `{{tag}}` is filled in later. A brace after a backslash is a literal one. */
const ESCAPE_OR_REFERENCE = /\\.|\{\{(?!tag\}\})([A-Za-z_][\w.-]*)\}\}/gs;

/** Replaces each `{{name}}` by its definition, as a group. */
function expandPattern(pattern: string, definitions: ReadonlyMap<string, string>, place: Place): string {
  let length = 0;

  function expand(source: string, within: readonly string[]): string {
    length += source.length;
    if (length > MAX_PATTERN_LENGTH)
      throw place.error(`the pattern is too large: over ${MAX_PATTERN_LENGTH} characters`);
    return source.replace(ESCAPE_OR_REFERENCE, (text, name?: string) => {
      if (name === undefined) return text;
      const body = definitions.get(name);
      if (body === undefined)
        throw place.error(`no definition is named ${inQuotes(name)}${suggest(name, definitions.keys())}`);
      if (within.includes(name)) throw place.error(`definition ${inQuotes(name)} uses itself`);
      return `(?:${expand(body, [...within, name])})`;
    });
  }

  return expand(pattern, []);
}

/** A profile's own `allow`. */
export function readAllowed({ config, place }: Located<ProfileConfig>): PlacedPattern[] {
  const { values = [], patterns = [] } = config.allow ?? {};
  const definitions = new Map(Object.entries(config.definitions ?? {}));
  const literals = values.map((value, index) => {
    const spot = place.at("allow", "values", index);
    if (Buffer.byteLength(value) > MAX_ALLOWED_BYTES) throw spot.error(`the value is over ${MAX_ALLOWED_BYTES} bytes`);
    return { pattern: quote(value), place: spot };
  });
  const expanded = patterns.map((pattern, index) => {
    const spot = place.at("allow", "patterns", index);
    return { pattern: expandPattern(pattern, definitions, spot), place: spot };
  });
  return [...literals, ...expanded];
}

function allowlist(target: AllowlistSpec["target"], patterns: string[]): AllowlistSpec[] {
  return patterns.length > 0 ? [{ target, patterns, stopwords: [], requireBoth: false }] : [];
}

function toExamples(written: RuleConfig["examples"] = [], place: Place): Example[] {
  return written.map((example, index) => ({
    ...(typeof example === "string"
      ? { in: expandSamples(example) }
      : { in: expandSamples(example.in), out: expandSamples(example.out) }),
    place: place.at(index),
  }));
}

/** Fills in a draft's definitions, samples and key. `{{tag}}` stays. */
export function toRule(draft: RuleDraft, context: RuleContext): WrittenRule {
  const { config, place } = draft;
  const { id, allow = {}, validator } = config;
  const definitions = new Map([...draft.definitions, ...context.definitions]);
  const expandAllowed = (key: "patterns" | "matches"): PlacedPattern[] =>
    (allow[key] ?? []).map((pattern, index) => {
      const spot = place.at("allow", key, index);
      return { pattern: expandPattern(pattern, definitions, spot), place: spot };
    });
  const wholes = expandAllowed("patterns");
  const matches = expandAllowed("matches");
  const wholeValues = [...(allow.values ?? []).map(quote), ...wholes.map(({ pattern }) => pattern)];

  const actionKey = actionKeysIn(config).at(0);
  const spec: RuleSpec = {
    id,
    pattern: expandPattern(config.pattern ?? "", definitions, place.at("pattern")),
    capture: config.capture === "first" ? { firstNonEmpty: true } : config.capture,
    wordStart: config.word_start,
    decode: config.decode,
    reader: config.reader,
    silenceBytes: config.release_on_silence,
    sparesEncoded: isBuiltInFile(place.file),
    keepsMarker: isBuiltInFile(place.file) && config.decode === false,
    keywords: config.keywords,
    entropy: config.entropy,
    validator: isRetired(validator) ? RETIRED_VALIDATORS[validator] : validator,
    commands: config.commands,
    allowlists: [
      ...allowlist(
        "span",
        wholeValues.map((pattern) => `^(?:${pattern})$`),
      ),
      ...allowlist(
        "match",
        matches.map(({ pattern }) => pattern),
      ),
    ],
    action: toAction(id, config, place, context.secrets),
  };
  const rule = {
    spec,
    description: config.description ?? "",
    pack: context.pack,
    file: place.file,
    actionPlace: actionKey === undefined ? undefined : place.at(actionKey),
    patternPlace: place.at(config.pattern === undefined ? "id" : "pattern"),
    reportOnly: config.report_only,
    allowPatterns: [...wholes, ...matches],
    examples: toExamples(config.examples, place.at("examples")),
    counterExamples: toExamples(config.counter_examples, place.at("counter_examples")),
    vocabulary: config.reader || config.commands ? context.vocabulary : undefined,
  };
  if (!isRetired(validator)) return rule;
  const cause = `validator ${inQuotes(validator)} now runs as ${inQuotes(spec.validator as string)}, which lets less through, so the rule's examples are not checked`;
  return { ...rule, examples: [], counterExamples: [], migration: place.at("validator").describe(cause) };
}

function forTag(template: WrittenRule, tag: string): WrittenRule {
  const fill = (text: string): string => text.replaceAll("{{tag}}", tag);
  const fillExample = ({ in: input, out, place }: Example): Example => ({
    in: fill(input),
    out: out && fill(out),
    place,
  });
  return {
    ...template,
    spec: ruleForTag(template.spec, tag),
    examples: template.examples.map(fillExample),
    counterExamples: template.counterExamples.map(fillExample),
  };
}

/** The rules of one pack, or a profile's own. Their ids must differ. */
export function toRules(drafts: readonly RuleDraft[], context: RuleContext): WrittenRule[] {
  const firstPlaces = new Map<string, Place>();
  return drafts.flatMap((draft) => {
    const { config, place } = draft;
    const rule = toRule(draft, context);
    if (config.id.includes("{{tag}}") !== (config.for_each_tag ?? false)) {
      throw place.at("id").error("for_each_tag and {{tag}} in the id go together");
    }
    if (config.pseudonym && rule.examples.some(({ out }) => out !== undefined)) {
      throw place.at("examples").error("a pseudonym depends on its key, so its examples cannot have an out");
    }
    const rules = config.for_each_tag ? context.tags.map((tag) => forTag(rule, tag)) : [rule];
    for (const { spec } of rules) {
      if (firstPlaces.has(spec.id)) throw place.at("id").error(`the id is already used at ${firstPlaces.get(spec.id)}`);
      firstPlaces.set(spec.id, place.at("id"));
    }
    return rules;
  });
}
