// JavaScript callers have no compiler to stop them, and an option that is misread lets a secret through.
import { ScrubdError } from "../errors.js";
import type { Format } from "../formats/sanitize.js";
import { DEFAULT_LIMITS, type Limits } from "../limits.js";
import { MIN_KEY_BYTES } from "../redact/placeholder.js";

export interface SanitizerOptions {
  /** Default `"default"`. */
  readonly profile?: string;
  /** The path of a policy file. Without one, the built-in profiles serve. */
  readonly policy?: string;
  readonly limits?: Partial<Limits>;
}

export interface SecretsOptions {
  /** Known values to hide, for this call only. */
  readonly secrets?: readonly string[];
  /** As `secrets`, but hidden only where no letter or digit touches them. */
  readonly secretWords?: readonly string[];
}

export interface SanitizeOptions extends SecretsOptions {
  /** Default `"text"`. */
  readonly format?: Format;
  /** The width of the terminal that the input was recorded on. */
  readonly columns?: number;
}

export interface StreamOptions extends SecretsOptions {
  readonly format?: Exclude<Format, "json">;
  /** Marks a live terminal. Zero columns means unknown. */
  readonly terminal?: { readonly columns: number };
}

export const FORMATS: readonly Format[] = ["text", "json", "jsonl", "csv"];
const NO_SECRETS: readonly string[] = [];

export function invalid(message: string): ScrubdError {
  return new ScrubdError("INVALID_ARGUMENT", message);
}

export function checkNames(options: object, names: readonly string[]): void {
  if (typeof options !== "object" || options === null) throw invalid("options must be an object");
  for (const name in options) {
    if (!names.includes(name)) throw invalid(`an option is unknown; those here are ${names.join(", ")}`);
  }
}

export function checkedLimits(given: Partial<Limits> = {}): Limits {
  checkNames(given, Object.keys(DEFAULT_LIMITS));
  const set = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [name, value] of set) {
    if (!Number.isSafeInteger(value) || value < 1) throw invalid(`limits.${name} must be a positive integer`);
  }
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(set) };
}

export function checkedOptions({ format = "text", secrets, secretWords, columns }: SanitizeOptions): {
  format: Format;
  secrets: readonly string[];
  secretWords: readonly string[];
  columns: number | undefined;
} {
  if (!FORMATS.includes(format)) throw invalid(`format must be one of ${FORMATS.join(", ")}`);
  return {
    format,
    secrets: secrets === undefined ? NO_SECRETS : checkedSecrets(secrets),
    secretWords: secretWords === undefined ? NO_SECRETS : checkedSecrets(secretWords, "secretWords"),
    columns: columns === undefined ? undefined : checkedColumns(columns),
  };
}

export function checkedSecrets(secrets: readonly string[], name = "secrets"): readonly string[] {
  if (!Array.isArray(secrets)) throw invalid(`${name} must be an array of strings`);
  for (const [index, secret] of secrets.entries()) {
    if (typeof secret !== "string") throw invalid(`${name}[${index}] is not a string`);
    if (!secret.isWellFormed()) throw invalid(`${name}[${index}] has a lone surrogate`);
  }
  return secrets;
}

export function checkedColumns(columns: number): number {
  if (!Number.isSafeInteger(columns) || columns < 0) throw invalid("columns must be a whole number, or 0 for unknown");
  return columns;
}

/** The bytes of a key for placeholders, copied. */
export function checkedKey(key: string | Uint8Array, name: string): Uint8Array {
  checkInput(key, name);
  const bytes = typeof key === "string" ? new TextEncoder().encode(key) : new Uint8Array(key);
  if (bytes.length < MIN_KEY_BYTES) throw invalid(`${name} is shorter than ${MIN_KEY_BYTES} bytes`);
  return bytes;
}

export function randomKey(): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(2 * MIN_KEY_BYTES));
}

export function checkInput(input: unknown, name: string): asserts input is string | Uint8Array {
  // Unlike instanceof, this holds for arrays from another realm, as under Jest.
  const isBytes = ArrayBuffer.isView(input) && (input as Uint8Array).BYTES_PER_ELEMENT === 1;
  if (typeof input !== "string" && !isBytes) throw invalid(`${name} must be a string or a Uint8Array`);
}
