// How a placeholder is written: `REDACTED_URL_PASSWORD_3fa9c1d20b7e`. Detectors need to know, since a text that is
// sanitized again must not be judged by a label's words or by the digits.
import { latin1 } from "../bytes.js";

export const PLACEHOLDER_OPENING = "REDACTED_";
export const PLACEHOLDER_DIGITS = 12;
export const MAX_LABEL_LENGTH = 48;
export const MAX_PLACEHOLDER_LENGTH = PLACEHOLDER_OPENING.length + MAX_LABEL_LENGTH + 1 + PLACEHOLDER_DIGITS;
export const LABEL_PATTERN = `[A-Z\\d_]{1,${MAX_LABEL_LENGTH}}`;
/**
 * The digits, of which at least one is a letter. A label has no small letter, so a placeholder ends in one way only,
 * and no account or phone number can pass for part of one.
 */
export const DIGITS_PATTERN = `(?:${Array.from(
  { length: PLACEHOLDER_DIGITS },
  (_, decimals) => `[0-9]{${decimals}}[a-f][0-9a-f]{${PLACEHOLDER_DIGITS - 1 - decimals}}`,
).join("|")})`;
export const PLACEHOLDER_PATTERN = `${PLACEHOLDER_OPENING}${LABEL_PATTERN}_${DIGITS_PATTERN}`;

const AT_END = new RegExp(`${PLACEHOLDER_PATTERN}$`);
const UNDERSCORE = 0x5f;

/** Where the range ends without a placeholder that comes last in it. */
export function endBeforePlaceholder(text: Uint8Array, start: number, end: number): number {
  const beforeDigits = end - PLACEHOLDER_DIGITS - 1;
  if (beforeDigits <= start || text[beforeDigits] !== UNDERSCORE) return end;
  return end - (AT_END.exec(latin1(text, Math.max(start, end - MAX_PLACEHOLDER_LENGTH), end))?.[0].length ?? 0);
}
