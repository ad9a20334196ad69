// A *placeholder* takes the place of a value that may be wanted back: `REDACTED_URL_PASSWORD_3fa9c1d20b7e`.
// Its digits are a keyed hash of the value alone. Its label names the rule that found the value first.
import { MAX_LABEL_LENGTH, PLACEHOLDER_DIGITS, PLACEHOLDER_OPENING } from "../decode/placeholder-shape.js";
import { spend } from "../meter.js";

/** With a shorter key, whoever knows one value and its placeholder or pseudonym could search for the key. */
export const MIN_KEY_BYTES = 16;

/** A stream carries these from step to step. Later values keep their digits, but their labels may vary. */
const MAX_GIVEN = 1024;
const HMAC_STEPS = 3000;

/** The placeholders of one call or stream. Plain data. */
export interface Placeholders {
  readonly key: Uint8Array;
  /** Those given so far, by their digits. */
  readonly given: Map<string, string>;
}

/** The placeholder with these digits that an earlier call gave, if one did. */
export type EarlierPlaceholder = (digits: string) => string | undefined;

export function labelOf(id: string): string {
  return id.slice(0, MAX_LABEL_LENGTH).toUpperCase().replace(/\W/g, "_");
}

export function digitsOf(placeholder: string): string {
  return placeholder.slice(-PLACEHOLDER_DIGITS);
}

/** `isJson` sets the number 1234 apart from the text "1234", so that each can be restored as what it was. */
export function placeholderOf(
  { key, given }: Placeholders,
  earlier: EarlierPlaceholder | undefined,
  id: string,
  value: Uint8Array,
  isJson: boolean,
): string {
  spend(HMAC_STEPS + value.length);
  // Loaded on first use, since it would be a tenth of every command's start-up.
  const { createHmac } = process.getBuiltinModule("node:crypto");
  const hash = createHmac("sha256", key)
    .update(isJson ? "json:" : "text:")
    .update(value)
    .digest("hex");
  const digits = hash.slice(0, PLACEHOLDER_DIGITS).replace(/^(\d*)\d$/, "$1f");
  const placeholder = given.get(digits) ?? earlier?.(digits) ?? `${PLACEHOLDER_OPENING}${labelOf(id)}_${digits}`;
  if (given.size < MAX_GIVEN) given.set(digits, placeholder);
  return placeholder;
}
