// Puts placeholders in a request. A value that is hidden anywhere in it, or that its caller is remembered to have, is a
// known value, and so is hidden wherever else it stands.
import { createHash } from "node:crypto";
import type { Profile } from "../../formats/profile.js";
import { sanitize } from "../../formats/sanitize.js";
import { type Hidden, hiddenIn, textOf } from "../../library/vault/hidden.js";
import type { Limits } from "../../limits.js";
import { digitsOf, placeholderOf } from "../../redact/placeholder.js";
import { KNOWN_RULE, KnownList, MIN_KNOWN_BYTES } from "../../search/known/known-values.js";
import type { Api } from "./apis/apis.js";
import type { Sanitize } from "./files.js";
import { hideNew } from "./history.js";
import { sanitizeAround } from "./opaque.js";
import { isWord, Words } from "./words.js";

/** By placeholder. Plain data. */
export type Values = ReadonlyMap<string, Hidden>;

export interface Hider {
  readonly profile: Profile;
  readonly limits: Limits;
  readonly placeholderKey: Uint8Array;
  /** Tells this caller, API and policy from all others. */
  readonly context: string;
}

export interface HiddenRequest {
  /** May be the input itself. */
  readonly body: Uint8Array;
  /** Only those that the request itself holds. */
  readonly values: Values;
  readonly counts: ReadonlyMap<string, number>[];
}

/** What is looked for, and the placeholders that were given before, by their digits. */
interface Sought {
  readonly texts: ReadonlySet<string>;
  /** Of the texts, in any order. */
  readonly hash: string;
  readonly known: KnownList;
  readonly words: Words;
  readonly placeholders: ReadonlyMap<string, string>;
}

/** To hide a password such as `postgres` wherever it stands would garble the prompt, and give the password away. */
const PLAIN_WORD = /^(?!.*[b-df-hj-np-tv-xz]{5})(?:\p{Lu}?\p{Ll}{1,10}|\p{Lu}{1,11})$/u;
/** Anything shorter is in every text. */
const MIN_BYTES = 3;
/** The job's memory bounds them. A lower limit would refuse a file of many addresses. */
const ANY_NUMBER = { maxKnownValues: Infinity };
/** Two are enough, unless known values overlap what rules find, and so form new values. */
const MAX_READINGS = 4;
const ONE_KNOWN = new Map([[KNOWN_RULE, 1]]);
export const NO_VALUES: Values = new Map();

/** By this thread's copy of what is remembered, so that it is compiled once for many requests. */
const soughtByValues = new WeakMap<Values, Sought>();

/** Of a list or an object that was hidden whole, any string may come back alone. */
function textsOf({ value, isJson }: Hidden): string[] {
  const texts = [textOf(value)];
  if (isJson) JSON.parse(texts[0], (_, member) => typeof member === "string" && texts.push(member));
  return texts
    .map((text) => text.trim())
    .filter((text) => Buffer.byteLength(text) >= MIN_BYTES && !PLAIN_WORD.test(text));
}

/** A long run of digits is no chance in hex or base64, where it may start at any of three offsets. */
function encodingsOf(word: string): string[] {
  if (word.length < MIN_KNOWN_BYTES) return [];
  const inBase64 = (before: number): string =>
    btoa(" ".repeat(before) + word).slice(Math.ceil((before * 4) / 3), Math.floor(((before + word.length) * 4) / 3));
  return [Buffer.from(word).toString("hex"), ...[0, 1, 2].map(inBase64)];
}

function soughtOf(values: Values): Sought {
  const texts = new Set([...values.values()].flatMap(textsOf));
  const placeholders = new Map([...values.keys()].map((placeholder) => [digitsOf(placeholder), placeholder]));
  const hash = createHash("sha256")
    .update(JSON.stringify([...texts].sort()))
    .digest("base64");
  const words = [...texts].filter(isWord);
  const known = [...texts].flatMap((text) => (isWord(text) ? encodingsOf(text) : text));
  return { texts, hash, known: new KnownList(ANY_NUMBER, known), words: new Words(words), placeholders };
}

function hideOnce(
  { profile, context, ...settings }: Hider,
  api: Api,
  input: Uint8Array,
  sought: Sought,
): HiddenRequest {
  const values = new Map<string, Hidden>();
  const counts: ReadonlyMap<string, number>[] = [];
  const earlierPlaceholder = (digits: string): string | undefined => sought.placeholders.get(digits);
  const given = { key: settings.placeholderKey, given: new Map() };
  const hideWord = (value: string, isJson: boolean): string => {
    const placeholder = placeholderOf(given, earlierPlaceholder, KNOWN_RULE, Buffer.from(value, "latin1"), isJson);
    if (!values.has(placeholder)) values.set(placeholder, { value, isJson });
    counts.push(ONE_KNOWN);
    return placeholder;
  };
  const hideIn: Sanitize = (bytes, options) => {
    const result = sanitize(profile, bytes, { ...settings, ...options, known: sought.known, earlierPlaceholder });
    hiddenIn(bytes, result.findings, options.format, values);
    if (result.counts) counts.push(result.counts);
    return sought.words.hideIn(result.output, options, hideWord);
  };
  const hide = (request: Uint8Array): Uint8Array => sanitizeAround(profile, api.request, request, hideIn);
  // A field path may name a message by its index, and a rule on trial counts matches in messages that stay as they are.
  const readsAll = profile.fieldPaths.length > 0 || profile.trial;
  const body = readsAll ? hide(input) : hideNew(api.history, `${context} ${sought.hash}`, input, hide);
  return { body, values, counts };
}

/**
 * A request with new values is read again from its original bytes, and not from the first output, where a rule may have
 * taken half of a value. So what is sent is the same whether they were remembered or not.
 */
export function hideRequest(hider: Hider, api: Api, input: Uint8Array, remembered: Values): HiddenRequest {
  let sought = soughtByValues.get(remembered) ?? soughtOf(remembered);
  soughtByValues.set(remembered, sought);
  const values = new Map<string, Hidden>();
  for (let reading = 1; ; reading++) {
    const hidden = hideOnce(hider, api, input, sought);
    for (const [placeholder, value] of hidden.values) values.set(placeholder, value);
    const hasNew = [...hidden.values.values()].flatMap(textsOf).some((text) => !sought.texts.has(text));
    if (!hasNew || reading === MAX_READINGS) return { ...hidden, values };
    sought = soughtOf(new Map([...remembered, ...values]));
  }
}
