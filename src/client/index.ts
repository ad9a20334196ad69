import { Client } from "./client.js";
import type { ClientOptions } from "./options.js";

export { type ErrorCode, ScrubdError } from "../errors.js";
export type { Format } from "../formats/sanitize.js";
export type { BuiltPrompt, Inspection } from "../library/sanitizer.js";
export type { PromptSection } from "../library/sections.js";
export {
  createVault,
  type RestoreOptions,
  type Vault,
  type VaultOption,
  type VaultOptions,
} from "../library/vault/vault.js";
export type { Finding } from "../transport/grpc/messages.js";
export type { BatchResult, Client } from "./client.js";
export type { CallOptions, ClientOptions, SanitizeOptions, StreamOptions, TlsOptions } from "./options.js";
export type { SanitizerStream } from "./stream.js";

/** A client of a scrubd daemon. Make one and share it: it connects at the first call, and again when it must. */
export function createClient(options: ClientOptions = {}): Client {
  return new Client(options);
}
