import { extname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { VocabularySpec } from "../../detect/credentials/vocabulary.js";
import type { Action } from "../../detect/rule-spec.js";
import { FIELD_ID } from "../../formats/field-paths.js";
import { KNOWN_RULE } from "../../search/known/known-values.js";
import { BUILT_IN_PACKS, BUILT_IN_PROFILES, builtInPackFile, isBuiltInFile } from "../built-in.js";
import { escapeWarning } from "./escape-warning.js";
import { type GitleaksPack, importGitleaks } from "./gitleaks/import.js";
import { draftRules, type Pack, readPack } from "./pack.js";
import { inQuotes, Place, suggest } from "./place.js";
import { toAction, toRules, type WrittenRule } from "./rule.js";
import { type KnownValuesConfig, type ProfileConfig, policySchema } from "./schema.js";
import type { Secrets } from "./secrets.js";
import { mergeVocabulary, sensitiveKeyDefinitions } from "./sensitive-keys.js";
import { besideFile, type Sources } from "./sources.js";
import { type Located, parseYamlFile } from "./yaml-file.js";

/** The profiles that a policy offers, as written. */
export interface PolicyOutline {
  readonly profiles: ReadonlyMap<string, Located<ProfileConfig>>;
  /** Those for every profile. */
  readonly knownValues: Located<KnownValuesConfig | undefined>;
}

export interface PlacedAction {
  readonly action: Action;
  readonly place: Place;
}

/** A profile with its packs read, but nothing compiled. */
export interface ResolvedProfile {
  /** In order of priority. */
  readonly rules: readonly WrittenRule[];
  readonly disabled: readonly WrittenRule[];
  /** Those given to known values and to groups of sensitive keys, by id. */
  readonly actions: ReadonlyMap<string, PlacedAction>;
  readonly vocabulary: VocabularySpec;
  readonly tags: readonly string[];
  readonly warnings: readonly string[];
}

/** The place of a built-in profile, which is written in no file. */
export const NO_FILE = Place.atLine("(built in)", 1);

const EVERY_ID = "*";

type UsedPack =
  | { readonly kind: "yaml"; readonly name: string; readonly pack: Pack }
  | { readonly kind: "gitleaks"; readonly pack: GitleaksPack };

function isGitleaksFile(path: string): boolean {
  return extname(path).toLowerCase() === ".toml";
}

/** A name with no dot or slash is kept for built-in packs, so that adding one never shadows a file. */
function fileOf(name: string, place: Place): string {
  if (BUILT_IN_PACKS.includes(name)) return builtInPackFile(name);
  if (/[./\\]/.test(name)) return besideFile(place, name);
  const hint =
    suggest(name, BUILT_IN_PACKS) || `; there are ${BUILT_IN_PACKS.join(", ")}, and a file is written ./name`;
  throw place.error(`no built-in pack is named ${inQuotes(name)}${hint}`);
}

/** Reads the packs of a profile's `use`, in order. */
function readUsedPacks(sources: Sources, names: readonly string[], usePlace: Place): UsedPack[] {
  const seen = new Set<string>();
  const packs = names.map((name, index): UsedPack => {
    const place = usePlace.at(index);
    const file = fileOf(name, place);
    if (seen.has(resolve(file))) throw place.error(`pack ${inQuotes(name)} is listed twice`);
    seen.add(resolve(file));
    return isGitleaksFile(file)
      ? { kind: "gitleaks", pack: importGitleaks(sources, file, name, place) }
      : { kind: "yaml", name, pack: readPack(sources, file, place) };
  });
  const lacksSecrets =
    !names.includes("secrets") && packs.some((used) => used.kind === "gitleaks" && used.pack.needsSecrets);
  return lacksSecrets ? [...packs, ...readUsedPacks(sources, ["secrets"], usePlace)] : packs;
}

export function readOutline(sources: Sources, path: string | undefined): PolicyOutline {
  const profiles = new Map([...BUILT_IN_PROFILES].map(([name, config]) => [name, { config, place: NO_FILE }]));
  if (path === undefined) return { profiles, knownValues: { config: undefined, place: NO_FILE } };
  if (isGitleaksFile(path))
    throw Place.atLine(path, 1).error("a gitleaks file is a pack; list it under a profile's use");
  const { config, place } = parseYamlFile(path, sources.readRules(path), policySchema);
  for (const [name, profile] of Object.entries(config.profiles ?? {})) {
    profiles.set(name, { config: profile, place: place.at("profiles", name) });
  }
  return { profiles, knownValues: { config: config.known_values, place: place.at("known_values") } };
}

function requireId(id: string, ids: readonly string[], place: Place): void {
  if (!ids.includes(id)) throw place.error(`no pack of this profile has a rule ${inQuotes(id)}${suggest(id, ids)}`);
}

/** What `actions` says for an id, or else for "*". `ids` are those that it may name. */
function readActions(
  { config, place }: Located<ProfileConfig>,
  ids: readonly string[],
  secrets: Secrets,
): (id: string) => PlacedAction | undefined {
  const actions = new Map<string, PlacedAction>();
  for (const [id, written] of Object.entries(config.actions ?? {})) {
    if (id !== EVERY_ID) requireId(id, ids, place.at("actions", id));
    const spot = place.at("actions", id).inRule(id === EVERY_ID ? undefined : id);
    actions.set(id, { action: toAction(id, written, spot, secrets), place: spot });
  }
  return (id) => actions.get(id) ?? actions.get(EVERY_ID);
}

function withAction(rule: WrittenRule, given: PlacedAction | undefined): WrittenRule {
  if (!given) return rule;
  return {
    ...rule,
    spec: { ...rule.spec, action: given.action },
    actionPlace: given.place,
    // The outputs were written for the rule's own action.
    examples: rule.examples.map((example) => ({ ...example, out: undefined })),
  };
}

/** Rules with one marker may find the same text, as the `sk-` rules do. One that `actions` names must win that tie. */
function byPriority(rules: readonly WrittenRule[], named: readonly string[]): WrittenRule[] {
  const ordered: WrittenRule[] = [];
  for (const rule of rules) {
    const sharesMarker = ({ spec }: WrittenRule): boolean => isDeepStrictEqual(spec.action, rule.spec.action);
    const rival = named.includes(rule.spec.id) ? ordered.findIndex(sharesMarker) : -1;
    ordered.splice(rival < 0 ? ordered.length : rival, 0, rule);
  }
  return ordered;
}

export function resolveProfile(sources: Sources, profile: Located<ProfileConfig>, secrets: Secrets): ResolvedProfile {
  const { config, place } = profile;
  const used = readUsedPacks(sources, config.use, place.at("use"));
  const yamlPacks = used.flatMap((entry) => (entry.kind === "yaml" ? [entry.pack] : []));
  const departures = used.flatMap((entry) => (entry.kind === "gitleaks" ? entry.pack.departures : []));
  const ownDrafts = draftRules(profile, new Map(Object.entries(config.definitions ?? {})));

  const hasTagRule = [...ownDrafts, ...yamlPacks.flatMap((pack) => pack.drafts)].some(
    (draft) => draft.config.for_each_tag,
  );
  if (config.tags?.length && !hasTagRule) throw place.at("tags").error("tags need the pack delimiters in use");
  const named = config.tags ?? yamlPacks.flatMap((pack) => pack.tags);
  const tags = hasTagRule ? [...new Set(named)] : [];

  const vocabulary = mergeVocabulary(yamlPacks, profile);
  const context = { definitions: sensitiveKeyDefinitions(yamlPacks, vocabulary), vocabulary, tags, secrets };
  const packRules = used.flatMap((entry) =>
    entry.kind === "yaml" ? toRules(entry.pack.drafts, { ...context, pack: entry.name }) : entry.pack.rules,
  );

  // Ids may repeat between packs, or a rule added in a later release could stop a working policy from loading.
  const { disable = [] } = config;
  const ids = [...packRules.map(({ spec }) => spec.id), ...departures.flatMap(({ id }) => id ?? [])];
  for (const [index, id] of disable.entries()) requireId(id, ids, place.at("disable", index));
  const isDisabled = ({ spec }: WrittenRule): boolean => disable.includes(spec.id);

  const written = toRules(ownDrafts, { ...context, pack: "" });
  const withoutAction = written.filter(({ actionPlace }) => !actionPlace);
  const otherIds = [
    KNOWN_RULE,
    ...(config.fields?.hide ? [FIELD_ID] : []),
    ...vocabulary.keys.map(({ group }) => group),
  ];
  const actionOf = readActions(
    profile,
    [...otherIds, ...[...withoutAction, ...packRules].map(({ spec }) => spec.id)],
    secrets,
  );
  const ownRules = written.map((rule) => (rule.actionPlace ? rule : withAction(rule, actionOf(rule.spec.id))));
  const enabled = byPriority(packRules, Object.keys(config.actions ?? {})).flatMap((rule) =>
    isDisabled(rule) ? [] : withAction(rule, actionOf(rule.spec.id)),
  );
  const actions = new Map<string, PlacedAction>();
  for (const id of otherIds) {
    const given = actionOf(id);
    if (given) actions.set(id, given);
  }

  const namesakes = ownRules.flatMap(({ spec, patternPlace }) => {
    const other = enabled.find((rule) => rule.spec.id === spec.id);
    return other ? [patternPlace.describe(`pack ${other.pack} has this id too; both run unless disable lists it`)] : [];
  });
  const reported = departures.filter(({ id }) => id === undefined || !disable.includes(id));
  const rules = [...ownRules, ...enabled];
  const unmatchable = rules.flatMap(({ spec, file, patternPlace }) => {
    const cause = isBuiltInFile(file) ? undefined : escapeWarning(spec);
    return cause ? [patternPlace.describe(cause)] : [];
  });
  return {
    rules,
    disabled: packRules.filter(isDisabled),
    actions,
    vocabulary,
    tags,
    warnings: [
      ...namesakes,
      ...unmatchable,
      ...rules.flatMap(({ migration }) => migration ?? []),
      ...reported.map(({ message }) => message),
    ],
  };
}
