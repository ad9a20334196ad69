import { resolve } from "node:path";
import type { SensitiveKey } from "../../detect/credentials/vocabulary.js";
import { isBuiltInFile } from "../built-in.js";
import { builtInParts } from "../snapshots.js";
import { Place } from "./place.js";
import { type PackConfig, packSchema, type RuleConfig } from "./schema.js";
import { besideFile, type Sources } from "./sources.js";
import { type Located, parseYamlFile } from "./yaml-file.js";

/** A rule as written. What it comes to depends on the profile's tags and sensitive keys. */
export interface RuleDraft extends Located<RuleConfig> {
  readonly definitions: ReadonlyMap<string, string>;
}

/** A pack file together with those that it includes. */
export interface Pack {
  readonly drafts: readonly RuleDraft[];
  readonly sensitiveKeys: readonly SensitiveKey[];
  /** The lists of each file, as written. */
  readonly words: readonly NonNullable<PackConfig["words"]>[];
  readonly tags: readonly string[];
}

/** The rules of a pack file or of a profile. */
export function draftRules(
  { config, place }: Located<Pick<PackConfig, "rules">>,
  definitions: ReadonlyMap<string, string>,
): RuleDraft[] {
  return (config.rules ?? []).map((rule, index) => ({
    config: rule,
    place: place.at("rules", index).inRule(rule.id),
    definitions,
  }));
}

/** A built-in pack is parsed by the build, and again only if a message needs a line of it. */
function parsePackFile(file: string, text: string): Located<PackConfig> {
  const parse = (): Located<PackConfig> => parseYamlFile(file, text, packSchema);
  if (!isBuiltInFile(file)) return parse();
  const { packs } = builtInParts();
  const config = packs.get(text) ?? parse().config;
  packs.set(text, config);
  return { config, place: new Place(file, (path) => parse().place.lineOf(path)) };
}

export function readPack(sources: Sources, file: string, namedAt?: Place): Pack {
  const seen = new Set<string>();

  function read(path: string, from: Place | undefined, inherited: ReadonlyMap<string, string>): Pack {
    if (from && seen.has(resolve(path))) throw from.error(`${path} is already part of this pack`);
    seen.add(resolve(path));
    const { config, place } = parsePackFile(path, sources.readRules(path, from));
    const definitions = new Map([...inherited, ...Object.entries(config.definitions ?? {})]);
    const included = (config.include ?? []).map((other, index) =>
      read(besideFile(place, other), place.at("include", index), definitions),
    );
    const sensitiveKeys = Object.entries(config.sensitive_keys ?? {}).flatMap(([group, names]) =>
      names.map((name) => ({ name, group, added: !isBuiltInFile(path) })),
    );
    return {
      drafts: [...included.flatMap((pack) => pack.drafts), ...draftRules({ config, place }, definitions)],
      sensitiveKeys: [...included.flatMap((pack) => pack.sensitiveKeys), ...sensitiveKeys],
      words: [...included.flatMap((pack) => pack.words), config.words ?? {}],
      tags: [...included.flatMap((pack) => pack.tags), ...(config.tags ?? [])],
    };
  }

  return read(file, namedAt, new Map());
}
