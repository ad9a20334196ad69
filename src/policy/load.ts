// The entry to this folder. The parsers and the compiler load only when there is a file to read.
import type { Profile } from "../formats/profile.js";
import { BUILT_IN_PROFILES } from "./built-in.js";
import { type Policy, selectProfile, trialNotice } from "./policy.js";
import { readSnapshot } from "./snapshots.js";

export { type Policy, PolicyError, selectProfile } from "./policy.js";

/** The built-in profiles, and those of the policy file if there is one. Throws a `PolicyError`. */
export async function loadPolicy(path?: string): Promise<Policy> {
  const { assemblePolicy } = await import("./compile/assemble.js");
  return assemblePolicy(path);
}

/** Compiles one profile only. `warn` hears of what loaded but does not apply as it was written. */
export async function loadProfile(name: string, path?: string, warn?: (warning: string) => void): Promise<Profile> {
  const snapshot = path === undefined && BUILT_IN_PROFILES.has(name) ? readSnapshot(name) : undefined;
  if (snapshot) return snapshot.profile;
  const { assemblePolicy } = await import("./compile/assemble.js");
  const policy = await assemblePolicy(path, { only: name });
  for (const warning of policy.warnings) warn?.(warning);
  const profile = selectProfile(policy, name);
  if (profile.trial) warn?.(trialNotice(name, profile.trial));
  return profile;
}
