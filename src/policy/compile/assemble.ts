import { ScrubdError } from "../../errors.js";
import type { Profile } from "../../formats/profile.js";
import { BUILT_IN_PROFILES } from "../built-in.js";
import { type Policy, PolicyError, selectProfile } from "../policy.js";
import type { ProfileConfig } from "../read/schema.js";
import { Sources } from "../read/sources.js";
import { readSnapshot } from "../snapshots.js";

export interface AssembleOptions {
  /** The one profile to compile. */
  readonly only?: string;
  /** False reads no known value and no key. Such a policy is fit for checking only. */
  readonly secrets?: boolean;
  /** False leaves examples and markers unchecked, so that a failing one can be looked into. */
  readonly checks?: boolean;
}

/** A compiled profile, with what the policy keeps beside it. */
interface Entry {
  readonly profile: Profile;
  readonly config: ProfileConfig;
  /** Of a built-in profile's pack files, which are not read again. */
  readonly hash?: string;
  readonly warnings?: readonly string[];
}

async function builtInEntry(name: string, config: ProfileConfig): Promise<Entry> {
  return { ...(readSnapshot(name) ?? (await import("./compile.js")).compileBuiltIn(name)), config };
}

function chosen<T>(profiles: ReadonlyMap<string, T>, only: string | undefined): [string, T][] {
  return only === undefined ? [...profiles] : [[only, selectProfile({ profiles }, only)]];
}

async function entriesOfFile(sources: Sources, path: string, options: AssembleOptions): Promise<Entry[]> {
  const { checkOperatorRules } = await import("./checks.js");
  const { compileResolved } = await import("./compile.js");
  const { readOutline, resolveProfile } = await import("../read/resolve.js");
  const { MountedSecrets, NO_SECRETS } = await import("../read/secrets.js");
  const secrets = options.secrets === false ? NO_SECRETS : new MountedSecrets(sources);
  const outline = readOutline(sources, path);
  const knownToAll = secrets.knownValues([outline.knownValues]);

  const entries: Entry[] = [];
  for (const [name, located] of chosen(outline.profiles, options.only)) {
    const { config, place } = located;
    if (config === BUILT_IN_PROFILES.get(name)) {
      const entry = await builtInEntry(name, config);
      entries.push({ ...entry, profile: { ...entry.profile, known: knownToAll } });
      continue;
    }
    const resolved = resolveProfile(sources, located, secrets);
    const profile = compileResolved(sources, name, resolved);
    const failedExamples = options.checks === false ? [] : checkOperatorRules(resolved, profile);
    const own = { config: config.known_values, place: place.at("known_values") };
    const known = own.config ? secrets.knownValues([outline.knownValues, own]) : knownToAll;
    entries.push({ profile: { ...profile, known }, config, warnings: [...resolved.warnings, ...failedExamples] });
  }
  return entries;
}

/** Compiles the profiles that the file defines, and takes the others from their snapshots. */
export async function assemblePolicy(path: string | undefined, options: AssembleOptions = {}): Promise<Policy> {
  const sources = new Sources();
  try {
    const entries = await (path === undefined
      ? Promise.all(chosen(BUILT_IN_PROFILES, options.only).map(([name, config]) => builtInEntry(name, config)))
      : entriesOfFile(sources, path, options));
    return {
      hash: sources.hash(entries.flatMap(({ hash }) => hash ?? []).join()),
      profiles: new Map(entries.map(({ profile }) => [profile.name, profile])),
      descriptions: new Map(entries.map(({ profile, config }) => [profile.name, config.description ?? ""])),
      files: [...sources.files],
      warnings: [...new Set(entries.flatMap(({ warnings = [] }) => warnings))],
    };
  } catch (error) {
    throw error instanceof ScrubdError ? new PolicyError(error.message, [...sources.files]) : error;
  }
}
