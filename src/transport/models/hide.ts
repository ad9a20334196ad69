// Puts placeholders in a request. A value that is hidden anywhere in it, or that its caller is remembered to have, is a
// known value, and so is hidden wherever else it stands.
import { hash } from "node:crypto";
import { ScrubdError } from "../../errors.js";
import type { Call } from "../../formats/format.js";
import type { Profile } from "../../formats/profile.js";
import { sanitize } from "../../formats/sanitize.js";
import { type Hidden, hiddenIn, textOf } from "../../library/vault/hidden.js";
import type { Limits } from "../../limits.js";
import { digitsOf } from "../../redact/placeholder.js";
import type { Edit } from "../../redact/writer.js";
import { KnownList, MIN_KNOWN_BYTES } from "../../search/known/known-values.js";
import type { Api } from "./apis/apis.js";
import type { Sanitize } from "./files.js";
import type { Runs } from "./history.js";
import { editsAround } from "./opaque.js";
import {
  type Draft,
  type Message,
  messagesIn,
  type Run,
  runOf,
  runsAmong,
  type Scope,
  withSkipped,
  withStandIns,
} from "./runs.js";
import { withEdits } from "./splice.js";
import { findingWords, isWord } from "./words.js";

/** By placeholder. Plain data. */
export type Values = ReadonlyMap<string, Hidden>;

export interface Hider {
  readonly profile: Profile;
  readonly limits: Limits;
  readonly placeholderKey: Uint8Array;
  readonly api: Api;
  /** Called before a request is read whole after all. */
  readsAll(): void;
}

/** What is known of a request from its caller's earlier ones. Plain data. */
export interface Earlier {
  readonly key: Uint8Array;
  /** Tells the caller and the policy from all others. */
  readonly context: string;
  readonly guesses: readonly Run[];
  /** Of the guesses' placeholders. */
  readonly values: Values;
}

export interface HiddenRequest {
  /** May be the input itself. */
  readonly body: Uint8Array;
  /** Only those that the request itself holds. */
  readonly values: Values;
  readonly counts: ReadonlyMap<string, number>[];
  readonly runs: Runs | undefined;
}

/** What one reading of a request found. */
interface Reading extends Pick<HiddenRequest, "values" | "counts"> {
  readonly edits: readonly Edit[];
  readonly drafts: readonly Draft[];
}

/** What is looked for, and the placeholders that were given before, by their digits. */
interface Sought {
  readonly texts: ReadonlySet<string>;
  /** Of the texts, in any order. */
  readonly hash: string;
  readonly known: KnownList;
  readonly words: ((detector: number) => Call["select"]) | undefined;
  readonly placeholders: ReadonlyMap<string, string>;
}

/** To hide a password such as `postgres` wherever it stands would garble the prompt, and give the password away. */
const PLAIN_WORD = /^(?!.*[b-df-hj-np-tv-xz]{5})(?:\p{Lu}?\p{Ll}{1,10}|\p{Lu}{1,11})$/u;
/** Anything shorter is a plain short word too: every text has it, and it is guessed in a few thousand tries. */
const MIN_BYTES = 3;
/** The job's memory bounds them. A lower limit would refuse a file of many addresses. */
const ANY_NUMBER = { maxKnownValues: Infinity };
/** Two are enough, unless known values overlap what rules find, and so form new values. */
const MAX_READINGS = 4;
const NONCE_BYTES = 12;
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
  const known = [...texts].flatMap((text) => (isWord(text) ? encodingsOf(text) : text));
  return {
    texts,
    hash: hash("sha256", JSON.stringify([...texts].sort()), "base64"),
    known: new KnownList(ANY_NUMBER, known),
    words: findingWords([...texts].filter(isWord)),
    placeholders,
  };
}

/** Gives nothing if a run could not be skipped. */
function read(
  { profile, limits, placeholderKey, api }: Hider,
  input: Uint8Array,
  { known, words, placeholders }: Sought,
  earlier: Earlier | undefined,
  skipped: readonly Run[] = [],
): Reading | undefined {
  const values = new Map<string, Hidden>();
  for (const placeholder of skipped.flatMap((run) => run.placeholders))
    values.set(placeholder, earlier?.values.get(placeholder) as Hidden);
  const counts: ReadonlyMap<string, number>[] = [];
  const earlierPlaceholder = (digits: string): string | undefined => placeholders.get(digits);
  const select = words?.(profile.knownDetector);
  const hideIn: Sanitize = (bytes, { format, keep, onEdit }) => {
    const options = { format, keep, onEdit, limits, placeholderKey, known, select, earlierPlaceholder };
    const result = sanitize(profile, bytes, options);
    hiddenIn(bytes, result.findings, format, values);
    if (result.counts) counts.push(result.counts);
    return result.output;
  };
  let messages: Message[] = [];
  try {
    const edits = editsAround(profile, api.request, withStandIns(input, skipped), hideIn, (document) => {
      if (earlier) messages = messagesIn(document, api);
    });
    const whole = withSkipped(skipped, messages, edits);
    return whole && { ...whole, values, counts };
  } catch (error) {
    // It would name a place in what was read, and not in the request.
    if (skipped.length > 0 && error instanceof ScrubdError) return undefined;
    throw error;
  }
}

function scopeOf({ key, context }: Earlier, sought: Sought): Scope {
  return { key, nonce: hash("sha256", `${context} ${sought.hash}`, "buffer").subarray(0, NONCE_BYTES) };
}

/**
 * A request with new values is read again from its original bytes, and not from the first output, where a rule may have
 * taken half of a value. So what is sent is the same whether they were remembered or not.
 */
export function hideRequest(hider: Hider, input: Uint8Array, remembered: Values, given?: Earlier): HiddenRequest {
  // A field path may name a message by its index, and a rule on trial counts matches in messages that stay as they are.
  const earlier = hider.profile.fieldPaths.length > 0 || hider.profile.trial ? undefined : given;
  let sought = soughtByValues.get(remembered) ?? soughtOf(remembered);
  soughtByValues.set(remembered, sought);
  let scope = earlier && scopeOf(earlier, sought);
  let skipped = earlier && scope ? runsAmong(earlier.guesses, scope, input) : [];
  const values = new Map<string, Hidden>();
  for (let readings = 0; ; skipped = []) {
    if (earlier && earlier.guesses.length > 0 && skipped.length === 0) hider.readsAll();
    const reading = read(hider, input, sought, earlier, skipped);
    if (!reading) continue;
    for (const [placeholder, value] of reading.values) values.set(placeholder, value);
    const hasNew = [...reading.values].some(
      ([placeholder, hidden]) =>
        !remembered.has(placeholder) && textsOf(hidden).some((text) => !sought.texts.has(text)),
    );
    if (!hasNew || ++readings === MAX_READINGS) {
      const runs = scope && {
        edition: Buffer.from(scope.nonce).toString("base64"),
        requestBytes: input.length,
        runs: reading.drafts.map((draft) => runOf(draft, scope as Scope, input)),
        skipped: skipped.map(({ hash }) => hash),
      };
      return { body: withEdits(input, reading.edits), values, counts: reading.counts, runs };
    }
    sought = soughtOf(new Map([...remembered, ...values]));
    scope = earlier && scopeOf(earlier, sought);
  }
}
