// The validators of the rules that find a credential by a pattern.
import { ending, leadOf, spanOf } from "../validator.js";
import { isGenerated, measure } from "./measure.js";
import { MEASURED_BYTES, rarityOf } from "./rarity.js";
import { isPlaceholder } from "./stand-ins.js";

const endsInAuthorization = ending(/authorization(?!\])(?:\W|\\[nr])+/i);
const endsInName = ending(/[A-Za-z0-9][-_]/);
/** All that can lie between two strings of a JSON text. */
const BETWEEN_STRINGS = /^"(?![,:]\d+$)\s*[,:}\]](?:[\s,:{}[\]\d.eE+-]|\\+[nrt]|true|false|null)*$/;
const LEAST_DISTINCT_CHARACTERS = 7;
const LEAST_RANDOM_BITS_PER_BYTE = 0.2;
const SCHEME_BYTES = "Bearer ".length;

function isVaried(value: string): boolean {
  let distinct = 0;
  for (let at = 0; at < value.length && distinct < LEAST_DISTINCT_CHARACTERS; at++)
    if (value.indexOf(value[at]) === at) distinct++;
  return distinct === LEAST_DISTINCT_CHARACTERS;
}

/** The span looks generated, and not like words. */
export function isRandomSpan(text: Uint8Array, start: number, end: number): boolean {
  const value = spanOf(text, start, end);
  if (!isVaried(value) || /(.)\1{7}/.test(value) || !/[a-z]/i.test(value)) return false;
  const least = LEAST_RANDOM_BITS_PER_BYTE * Math.min(end - start, MEASURED_BYTES);
  return /[_-][\da-f-]{16}|^[\da-f-]{16,}$|(?:\d+[a-z]+){3}/i.test(value) || rarityOf(text, start, end) > least;
}

/** The span is no variable, template, mask or hint, and not what lies between two strings of a JSON text. */
export function isLiteral(text: Uint8Array, start: number, end: number): boolean {
  const value = measure(text, start, end);
  if (isGenerated(value)) return true;
  const quote = Math.max(start - (text[start - 1] === 0x3a ? 2 : 1), 0);
  return !BETWEEN_STRINGS.test(spanOf(text, quote, end)) && !isPlaceholder(spanOf(text, start, end), value.rarity);
}

/** The span is not the end of a longer name, as `key-…` is of `cache-key-…`. */
export function isWholeName(text: Uint8Array, start: number): boolean {
  return endsInName(leadOf(text, start)) === null;
}

/** The span is `Bearer` and a token: any token after `Authorization`, and elsewhere no ordinary word. */
export function isBearerToken(text: Uint8Array, start: number, end: number): boolean {
  const value = measure(text, start + SCHEME_BYTES, end);
  if (isGenerated(value) || endsInAuthorization(leadOf(text, start))) return true;
  const token = spanOf(text, start, end).replace(/^bearer(?:\s|\\t|%20)+/i, "");
  // A challenge names its parameters: `Bearer realm="api"`.
  if (token.length < 6 || /^(?:[a-z_]+=|(?:rfc\d+|0x[\da-f]{1,8})$)/i.test(token) || isPlaceholder(token, value.rarity))
    return false;
  return value.rarity > 6 || /^sk-|[^\w$./:-]|\d|(?:[-_.][a-z]+){2}|[a-z][A-Z].*[a-z][A-Z]/.test(token);
}

/** The span is `user:password` in base64. */
export function isBasicCredentials(text: Uint8Array, start: number, end: number): boolean {
  return /^[!-9;-~]*:[ -~]*$/.test(Buffer.from(spanOf(text, start, end), "base64").toString("latin1"));
}
