import { ending, leadOf, spanOf } from "../validator.js";
import { JSON_BETWEEN_STRINGS } from "./assignment.js";
import { isPlaceholder } from "./placeholder.js";
import { isPlainToken } from "./plain-token.js";
import { isRandom, isWordy, wordsOf } from "./words.js";

const endsInAuthorization = ending(/authorization(?!\])(?:\W|\\[nr])+/i);
const endsInScheme = ending(/\b(?:Basic|Token|token|Bot|Api-?Key) /);
const endsInName = ending(/[A-Za-z0-9][-_]/);
const [QUOTE, COLON] = Buffer.from('":');
const SCHEME_BYTES = "Bearer ".length;
const LEAST_LOOSE_TOKEN_LENGTH = 6;

/** The span looks generated, and not like words. */
export function isRandomSpan(text: Uint8Array, start: number, end: number): boolean {
  return isRandom(spanOf(text, start, end));
}

/** The span is no variable, template, mask or hint, and not what lies between two strings of a JSON text. */
export function isLiteral(text: Uint8Array, start: number, end: number): boolean {
  if (isPlainToken(text, start, end)) return true;
  const value = spanOf(text, start, end);
  const from = text[start - 1] === COLON ? start - 1 : start;
  return !(text[from - 1] === QUOTE && JSON_BETWEEN_STRINGS.test(spanOf(text, from, end))) && !isPlaceholder(value);
}

/** The span is not the end of a longer name, as `key-…` is of `cache-key-…`. */
export function isWholeName(text: Uint8Array, start: number): boolean {
  return endsInName(leadOf(text, start)) === null;
}

/** The span is `Bearer` and a token: any token after `Authorization`, and elsewhere no ordinary word. */
export function isBearerToken(text: Uint8Array, start: number, end: number): boolean {
  if (isPlainToken(text, start + SCHEME_BYTES, end) || endsInAuthorization(leadOf(text, start))) return true;
  const token = spanOf(text, start, end).replace(/^bearer(?:\s|\\t|%20)+/i, "");
  // A challenge names its parameters: `Bearer realm="api"`.
  if (token.length < LEAST_LOOSE_TOKEN_LENGTH || /^[a-z_]+=|^rfc\d+$/i.test(token) || isPlaceholder(token))
    return false;
  return !isWordy(token) || token.startsWith("sk-") || wordsOf(token).length > 2;
}

/** The span is `user:password` in base64. */
export function isBasicCredentials(text: Uint8Array, start: number, end: number): boolean {
  return /^[!-9;-~]*:[ -~]*$/.test(Buffer.from(spanOf(text, start, end), "base64").toString("latin1"));
}

/** The span is what an `Authorization` header carries, and not code that builds one or prose about one. */
export function isAuthorization(text: Uint8Array, start: number, end: number): boolean {
  if (isPlainToken(text, start, end)) return true;
  const value = spanOf(text, start, end);
  if (isPlaceholder(value) || /^Credential=|^[a-z_]+=$|^[A-Z0-9-]+-SHA\d+$/.test(value)) return false;
  return !isWordy(value) || (endsInScheme(leadOf(text, start)) !== null && !/^(?:auth|cred|token|header)/i.test(value));
}
