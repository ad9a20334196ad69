// Reads and writes the keys and values of a document that has been lexed.
import { BACKSLASH, latin1, QUOTE, SPACE } from "../../bytes.js";
import type { Name } from "../../detect/credentials/names.js";
import { rateField } from "../../detect/structure/named.js";
import { undoBackslashes } from "../../search/simd/unescapers.js";
import { Field } from "../field.js";
import type { Places } from "../field-paths.js";
import type { Profile } from "../profile.js";
import { Kind, type Tokens } from "./tokens.js";

/** A valid document. */
export interface Document {
  readonly bytes: Uint8Array;
  readonly tokens: Tokens;
  /** For one that is in a string of another: how far the profile's paths have come at that string. */
  readonly places?: Places;
}

/** Longer than any keyword of a format that is known by its keys. */
const MAX_WORD_BYTES = 32;
/** By a hash. Keys repeat, and to make a string costs several times as much as to compare one. */
const recentKeys: string[] = new Array(256).fill("");

/** Call `close` when done with it. */
export function fieldOf({ bytes, tokens }: Document, token: number): Field {
  const decoder = tokens.isEscaped(token) ? undoBackslashes : undefined;
  return new Field(bytes, tokens.contentStart(token), tokens.contentEnd(token), decoder, !tokens.isString(token));
}

/** Gives `use` the decoded text of a scalar, which it must not keep. */
export function withText<Result>(document: Document, token: number, use: (text: Uint8Array) => Result): Result {
  const field = fieldOf(document, token);
  const result = use(field.text);
  field.close();
  return result;
}

function isSpelled(word: string, bytes: Uint8Array, start: number, end: number): boolean {
  let at = 0;
  while (at < word.length && word.charCodeAt(at) === bytes[start + at]) at++;
  return at === word.length && at === end - start;
}

/** The text of a short string, as it is written. Anything else gives "". */
export function wordAt({ bytes, tokens }: Document, token: number): string {
  const start = tokens.contentStart(token);
  const end = tokens.contentEnd(token);
  if (!tokens.isString(token) || end - start > MAX_WORD_BYTES) return "";
  if (tokens.kind(token) !== Kind.Key) return latin1(bytes, start, end);
  const slot = ((end - start) * 31 + bytes[start] * 7 + bytes[end - 1]) % recentKeys.length;
  if (!isSpelled(recentKeys[slot], bytes, start, end)) recentKeys[slot] = latin1(bytes, start, end);
  return recentKeys[slot];
}

/** The rating of a string that is the name of a pair, if it is sensitive. */
export function nameIn(profile: Profile, document: Document, token: number): Name | undefined {
  const { bytes, tokens } = document;
  if (!tokens.isEscaped(token))
    return rateField(profile, bytes, tokens.contentStart(token), tokens.contentEnd(token), true);
  return withText(document, token, (text) => rateField(profile, text, 0, text.length, true));
}

/** The values of an object or a list. In an object, each one's key is the token before it. */
export function* valuesIn({ tokens }: Document, container: number): Generator<number> {
  const keys = tokens.kind(container) === Kind.Object ? 1 : 0;
  for (let value = container + 1 + keys, end = tokens.after(container); value < end; value = tokens.after(value) + keys)
    yield value;
}

/** Makes text fit between JSON's quotes. */
export function escaped(text: Uint8Array): Uint8Array {
  for (let at = 0; at < text.length; at++) {
    if (text[at] < SPACE || text[at] === QUOTE || text[at] === BACKSLASH)
      return Buffer.from(JSON.stringify(latin1(text, 0, text.length)).slice(1, -1), "latin1");
  }
  return text;
}

export function quoted(text: Uint8Array): Uint8Array {
  const inside = escaped(text);
  const bytes = Buffer.allocUnsafe(inside.length + 2);
  bytes[0] = bytes[inside.length + 1] = QUOTE;
  bytes.set(inside, 1);
  return bytes;
}
