import { ScrubdError } from "../../errors.js";
import type { Profile } from "../../formats/profile.js";
import { BUILT_IN_PROFILES } from "../built-in.js";
import { type Policy, PolicyError, selectProfile } from "../policy.js";
import type { ProfileConfig } from "../read/schema.js";
import { Sources } from "../read/sources.js";
import { readSnapshot, type Snapshot } from "../snapshots.js";

export interface AssembleOptions {
  /** The one profile to compile. */
  readonly only?: string;
  /** False reads no known value and no key. Such a policy is fit for checking only. */
  readonly secrets?: boolean;
  /** False leaves examples and markers unchecked, so that a failing one can be looked into. */
  readonly checks?: boolean;
}

/** Gathers a policy's profiles and what identifies them. */
class Assembly {
  readonly sources = new Sources();
  readonly warnings = new Set<string>();
  private readonly profiles = new Map<string, Profile>();
  private readonly descriptions = new Map<string, string>();
  private readonly builtInHashes: string[] = [];

  async builtIn(name: string): Promise<Profile> {
    const snapshot: Snapshot = readSnapshot(name) ?? (await import("./compile.js")).compileBuiltIn(name);
    this.builtInHashes.push(snapshot.hash);
    return snapshot.profile;
  }

  add(profile: Profile, { description = "" }: ProfileConfig): void {
    this.profiles.set(profile.name, profile);
    this.descriptions.set(profile.name, description);
  }

  finish(): Policy {
    const { sources, profiles, descriptions } = this;
    const hash = sources.hash(this.builtInHashes.join());
    return { hash, profiles, descriptions, files: [...sources.files], warnings: [...this.warnings] };
  }
}

function chosen<T>(profiles: ReadonlyMap<string, T>, only: string | undefined): Iterable<[string, T]> {
  return only === undefined ? profiles : [[only, selectProfile({ profiles }, only)]];
}

async function addFromFile(assembly: Assembly, path: string, options: AssembleOptions): Promise<void> {
  const { checkOperatorRules, compileResolved } = await import("./compile.js");
  const { readOutline, resolveProfile } = await import("../read/resolve.js");
  const { MountedSecrets, NO_SECRETS } = await import("../read/secrets.js");
  const { sources } = assembly;
  const secrets = options.secrets === false ? NO_SECRETS : new MountedSecrets(sources);
  const outline = readOutline(sources, path);
  const knownToAll = secrets.knownValues([outline.knownValues]);

  for (const [name, located] of chosen(outline.profiles, options.only)) {
    const { config, place } = located;
    if (config === BUILT_IN_PROFILES.get(name)) {
      assembly.add({ ...(await assembly.builtIn(name)), known: knownToAll }, config);
      continue;
    }
    const resolved = resolveProfile(sources, located, secrets);
    const profile = compileResolved(sources, name, config, resolved);
    if (options.checks !== false) checkOperatorRules(resolved, profile);
    const own = { config: config.known_values, place: place.at("known_values") };
    assembly.add(
      { ...profile, known: own.config ? secrets.knownValues([outline.knownValues, own]) : knownToAll },
      config,
    );
    for (const warning of resolved.warnings) assembly.warnings.add(warning);
  }
}

/** Compiles the profiles that the file defines, and takes the others from their snapshots. */
export async function assemblePolicy(path: string | undefined, options: AssembleOptions = {}): Promise<Policy> {
  const assembly = new Assembly();
  try {
    if (path !== undefined) await addFromFile(assembly, path, options);
    else
      for (const [name, config] of chosen(BUILT_IN_PROFILES, options.only))
        assembly.add(await assembly.builtIn(name), config);
  } catch (error) {
    throw error instanceof ScrubdError ? new PolicyError(error.message, [...assembly.sources.files]) : error;
  }
  return assembly.finish();
}
