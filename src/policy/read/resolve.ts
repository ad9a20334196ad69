import { extname, resolve } from "node:path";
import type { VocabularySpec } from "../../detect/credentials/vocabulary.js";
import { FIELD_ID } from "../../formats/field-paths.js";
import { KNOWN_RULE } from "../../search/known/known-values.js";
import { BUILT_IN_PACKS, BUILT_IN_PROFILES, builtInPackFile, isBuiltInFile } from "../built-in.js";
import { Actions, type PlacedAction, requireId } from "./actions.js";
import { escapeWarning } from "./escape-warning.js";
import { type GitleaksPack, importGitleaks } from "./gitleaks/import.js";
import { draftRules, type Pack, readPack } from "./pack.js";
import { inQuotes, Place, suggest } from "./place.js";
import { type PlacedPattern, readAllowed, toRules, type WrittenRule } from "./rule.js";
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

/** A profile with its packs read, but nothing compiled. */
export interface ResolvedProfile {
  readonly config: ProfileConfig;
  /** In order of priority. */
  readonly rules: readonly WrittenRule[];
  readonly disabled: readonly WrittenRule[];
  /** Those given to known values and to groups of sensitive keys, by id. */
  readonly actions: ReadonlyMap<string, PlacedAction>;
  /** Each matches a whole value. */
  readonly allowed: readonly PlacedPattern[];
  readonly vocabulary: VocabularySpec;
  readonly tags: readonly string[];
  readonly warnings: readonly string[];
}

/** The place of a built-in profile, which is written in no file. */
export const NO_FILE = Place.atLine("(built in)", 1);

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
  const packIds = packRules.map(({ spec }) => spec.id);
  const otherIds = [
    KNOWN_RULE,
    ...(config.fields?.hide ? [FIELD_ID] : []),
    ...vocabulary.keys.map(({ group }) => group),
  ];
  const given = new Actions(profile, [...otherIds, ...packIds, ...written.map(({ spec }) => spec.id)], secrets);
  const ownRules = written.map((rule) => given.applyToOwn(rule, packIds));
  const enabled = given.applyToPacks(packRules.filter((rule) => !isDisabled(rule)));
  const actions = new Map<string, PlacedAction>();
  for (const id of otherIds) {
    const action = given.of(id);
    if (action) actions.set(id, action);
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
    config,
    rules,
    disabled: packRules.filter(isDisabled),
    actions,
    allowed: readAllowed(profile),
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
