// Puts placeholders in a request. A value that is hidden anywhere in it, or that its caller is remembered to have, is a
// known value, and so is hidden wherever else it stands.
import { createHash } from "node:crypto";
import type { Profile } from "../../formats/profile.js";
import { sanitize } from "../../formats/sanitize.js";
import { type Hidden, hiddenIn, textOf } from "../../library/vault/hidden.js";
import type { Limits } from "../../limits.js";
import { digitsOf } from "../../redact/placeholder.js";
import { KnownList, MIN_KNOWN_BYTES } from "../../search/known/known-values.js";
import type { Api } from "./apis/apis.js";
import { hideNew } from "./history.js";
import { type Sanitize, sanitizeAround } from "./opaque.js";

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
  readonly placeholders: ReadonlyMap<string, string>;
}

/** To hide a password such as `postgres` wherever it stands would garble the prompt, and give the password away. */
const PLAIN_WORD = /^(?!.*[b-df-hj-np-tv-xz]{5})(?:\p{Lu}?\p{Ll}{1,10}|\p{Lu}{1,11})$/u;
/** The job's memory bounds them. A lower limit would refuse a file of many addresses. */
const ANY_NUMBER = { maxKnownValues: Infinity };
/** Two are enough, unless known values overlap what rules find, and so form new values. */
const MAX_READINGS = 4;
export const NO_VALUES: Values = new Map();

/** By this thread's copy of what is remembered, so that it is compiled once for many requests. */
const soughtByValues = new WeakMap<Values, Sought>();

/** Of a list or an object that was hidden whole, any string may come back alone. */
function textsOf({ value, isJson }: Hidden): string[] {
  const texts = [textOf(value)];
  if (isJson) JSON.parse(texts[0], (_, member) => typeof member === "string" && texts.push(member));
  return texts
    .map((text) => text.trim())
    .filter((text) => Buffer.byteLength(text) >= MIN_KNOWN_BYTES && !PLAIN_WORD.test(text));
}

function soughtOf(values: Values): Sought {
  const texts = new Set([...values.values()].flatMap(textsOf));
  const placeholders = new Map([...values.keys()].map((placeholder) => [digitsOf(placeholder), placeholder]));
  const hash = createHash("sha256")
    .update(JSON.stringify([...texts].sort()))
    .digest("base64");
  return { texts, hash, known: new KnownList(ANY_NUMBER, [...texts]), placeholders };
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
  const hideIn: Sanitize = (bytes, options) => {
    const result = sanitize(profile, bytes, { ...settings, ...options, known: sought.known, earlierPlaceholder });
    hiddenIn(bytes, result.findings, options.format, values);
    if (result.counts) counts.push(result.counts);
    return result.output;
  };
  const hide = (request: Uint8Array): Uint8Array => sanitizeAround(api.request, request, hideIn);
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
