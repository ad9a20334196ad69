import * as library from "../library/options.js";
import { storeOf, type VaultOption } from "../library/vault/vault.js";
import { type Draft, type Options, WIRE_FORMATS } from "../transport/grpc/messages.js";

/** PEM contents, not paths. */
export interface TlsOptions {
  /** Who may have signed the daemon's certificate. The system's roots if absent. */
  readonly ca?: string | Uint8Array;
  /** With `key`, the client's identity for mutual TLS. */
  readonly cert?: string | Uint8Array;
  readonly key?: string | Uint8Array;
  /** The name that the daemon's certificate must carry, if not the address's host. */
  readonly serverName?: string;
}

export interface ClientOptions {
  /** `HOST:PORT` or `unix:PATH`. Calls are spread over all of a host's addresses. Default `127.0.0.1:50051`. */
  readonly address?: string;
  /** For calls that name none. */
  readonly profile?: string;
  readonly tls?: boolean | TlsOptions;
  /** For unary calls that set none. Default 30 s. */
  readonly timeoutMs?: number;
  /** How often a unary call is sent again after UNAVAILABLE. Default 6, which spans about 3 s. */
  readonly retries?: number;
}

export interface Patience {
  /** Covers the retries too. Infinity for none, which is a stream's default. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

export interface CallOptions extends Patience, library.SecretsOptions, VaultOption {
  readonly profile?: string;
}

export interface SanitizeOptions extends CallOptions, library.SanitizeOptions {}

export interface StreamOptions extends CallOptions, library.StreamOptions {
  /** Asks for findings in the `redacted` events. */
  readonly findings?: boolean;
}

export const CLIENT_OPTIONS = ["address", "profile", "tls", "timeoutMs", "retries"];
export const TLS_OPTIONS = ["ca", "cert", "key", "serverName"];
export const CALL_OPTIONS = ["profile", "secrets", "secretWords", "vault", "timeoutMs", "signal"];
export const SANITIZE_OPTIONS = [...CALL_OPTIONS, "format", "columns"];
export const STREAM_OPTIONS = [...CALL_OPTIONS, "format", "terminal", "findings"];

export function toWireOptions(options: SanitizeOptions, defaultProfile: string, withFindings: boolean): Draft<Options> {
  const { profile = defaultProfile, timeoutMs } = options;
  if (typeof profile !== "string") throw library.invalid("profile must be a name");
  checkTimeout(timeoutMs);
  const { format, secrets, secretWords } = library.checkedOptions(options);
  // The call is sent later, and the caller may have changed its array by then.
  const wire = {
    profile,
    format: WIRE_FORMATS[format],
    secrets: [...secrets],
    secretWords: [...secretWords],
    withFindings,
  };
  const store = storeOf(options);
  return store ? { ...wire, placeholders: true, placeholderKey: store.isKeyGiven ? store.key : undefined } : wire;
}

export function checkTimeout(timeoutMs: number | undefined): void {
  if (timeoutMs !== undefined && (typeof timeoutMs !== "number" || Number.isNaN(timeoutMs))) {
    throw library.invalid("timeoutMs must be a number");
  }
}
