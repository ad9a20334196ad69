// scrubd in process. The client for a daemon is "scrubd/client".
import { checkedLimits, checkNames, invalid, type SanitizerOptions } from "./library/options.js";
import { Sanitizer } from "./library/sanitizer.js";
import { loadProfile } from "./policy/load.js";

export { type ErrorCode, ScrubdError } from "./errors.js";
export type { Finding, Format } from "./formats/sanitize.js";
export type { SanitizeOptions, SanitizerOptions, SecretsOptions, StreamOptions } from "./library/options.js";
export type { BuiltPrompt, Inspection, Sanitizer } from "./library/sanitizer.js";
export type { SanitizerStream } from "./library/sanitizer-stream.js";
export type { PromptSection } from "./library/sections.js";
export {
  createVault,
  type RestoreOptions,
  type Vault,
  type VaultOption,
  type VaultOptions,
} from "./library/vault/vault.js";
export type { Limits } from "./limits.js";

/** Loads a profile. Make one sanitizer and keep it. What a policy holds that cannot apply becomes a process warning. */
export async function createSanitizer(options: SanitizerOptions = {}): Promise<Sanitizer> {
  checkNames(options, ["profile", "policy", "limits"]);
  const { profile = "default", policy } = options;
  if (typeof profile !== "string") throw invalid("profile must be a name");
  if (policy !== undefined && typeof policy !== "string") throw invalid("policy must be the path of a file");
  const limits = checkedLimits(options.limits);
  const warn = (warning: string): void => process.emitWarning(warning, "ScrubdWarning");
  return new Sanitizer(await loadProfile(profile, policy, warn), limits);
}
