// What a placeholder stands for, read out of the caller's own input. No result of the engine holds a value, so the
// library and the client learn them in the same way.
//
// Values are *byte strings*, one character a byte, since input need not be UTF-8.
import { latin1 } from "../../bytes.js";
import { append, shrink, tapeOf } from "../../decode/tape.js";
import { ANY_DELIMITER, nextBreak, Place } from "../../formats/csv/cells.js";
import type { Finding, Format } from "../../formats/sanitize.js";
import { decodeString, encodeString } from "../strings.js";
import { AFTER_NAME, AFTER_QUOTE, type AnyJsonPlace, escapedFor, jsonPlaceOf, LEAD_LENGTH } from "./json-place.js";

/** Plain data. */
export interface Hidden {
  /** With its format's escapes undone. `textOf` makes a string of it. */
  readonly value: string;
  /** Whether it is a number, a list or an object, whose placeholder gained quotes. */
  readonly isJson: boolean;
  /** How it was written at each depth of JSON strings where it had escapes, which may be others than ours, as `\u00e4` is. */
  readonly spellings?: Readonly<Record<number, string>>;
  /** Whether it stood in quotes of the text itself, as in source code, and so has that text's escapes in it. */
  readonly isQuoted?: boolean;
}

const NOT_ASCII = /[^\0-\x7f]/;
const ESCAPES = /(?:\\u[\da-fA-F]{4})+|\\["\\/bfnrt]/g;

export function textOf(byteString: string): string {
  return NOT_ASCII.test(byteString) ? decodeString(Buffer.from(byteString, "latin1")) : byteString;
}

/** The value as it is written inside this many JSON strings. */
export function spellingOf({ value, spellings }: Hidden, depth: number): string {
  return spellings?.[depth] ?? escapedFor(depth, value);
}

/** Whether the text could stand between JSON's quotes as it is. */
export function fitsQuotes(text: string): boolean {
  return !/["\\\0-\x1f]/.test(text.replace(ESCAPES, ""));
}

function unescaped(depth: number, text: string): string {
  if (depth === 0 || !fitsQuotes(text)) return text;
  const once = text.replace(ESCAPES, (escapes) => encodeString(JSON.parse(`"${escapes}"`)).toString("latin1"));
  return unescaped(depth - 1, once);
}

/** Adds one more sight of a value to what is known of it. */
function withSpelling(known: Hidden | undefined, written: string, depth: number, isJson: boolean): Hidden {
  const value = unescaped(depth, written);
  const hidden = known ?? { value, isJson };
  // A spelling that is not even valid for the outermost string would break the next document that it is put in.
  if (depth === 0 ? spellingOf(hidden, 0) === written : !fitsQuotes(written)) return hidden;
  // In text that only begins like JSON, the engine takes `\u0041` for six bytes of the value, and here it reads as one.
  // So a shorter reading is of such a text, and must not change what a real document gets.
  const seen = hidden.spellings?.[depth];
  if (seen !== undefined && (seen === written || unescaped(depth, seen).length > value.length)) return hidden;
  return { ...hidden, spellings: { ...hidden.spellings, [depth]: written } };
}

/** Where what is learnt goes. A `Map` will do. */
export interface HiddenStore {
  get(placeholder: string): Hidden | undefined;
  set(placeholder: string, hidden: Hidden): unknown;
}

/** Keeps an input that comes in chunks until its findings have come too. */
export class Learner {
  readonly #store: HiddenStore;
  readonly #json: AnyJsonPlace | undefined;
  readonly #cell: { place: number } | undefined;
  #input = tapeOf();
  /** The place in the format is known up to here. */
  #placedTo = 0;

  constructor(store: HiddenStore, format: Format) {
    this.#store = store;
    this.#json = jsonPlaceOf(format);
    this.#cell = format === "csv" ? { place: Place.Start } : undefined;
  }

  /** The whole input and all of its findings, in place of the other methods. */
  learnAll(input: Uint8Array, findings: readonly Finding[]): void {
    this.#input = tapeOf(input);
    this.#learn(findings);
  }

  add(chunk: Uint8Array): void {
    append(this.#input, this.#placedTo, chunk);
  }

  /** Takes a stream's next findings. None that is yet to come starts before `decidedTo`. */
  learn(findings: readonly Finding[], decidedTo: number): void {
    this.#learn(findings);
    this.#placeUpTo(decidedTo);
    shrink(this.#input, this.#placedTo);
  }

  #learn(findings: readonly Finding[]): void {
    for (const finding of findings) {
      const { replacement, start, isJson = false } = finding;
      if (replacement === undefined) continue;
      let written = this.#writtenOf(finding);
      let [depth, lead] = [0, ""];
      // Most values read the same in any place, and spare the input a second reading.
      if (/["\\]/.test(written)) {
        this.#placeUpTo(start);
        depth = this.#json?.depth ?? 0;
        if (!this.#json?.opensValue) lead = this.#leadOf(start);
        if (this.#cell?.place === Place.Quoted) written = written.replaceAll('""', '"');
      }
      const hidden = withSpelling(this.#store.get(replacement), written, depth, isJson);
      const isQuoted = AFTER_NAME.test(lead) || (AFTER_QUOTE.test(lead) && fitsQuotes(hidden.value));
      this.#store.set(replacement, isQuoted ? { ...hidden, isQuoted } : hidden);
    }
  }

  #leadOf(start: number): string {
    const { bytes, base } = this.#input;
    return latin1(bytes, Math.max(start - base - LEAD_LENGTH, 0), start - base);
  }

  #writtenOf({ start, end, gaps = [] }: Finding): string {
    const { bytes, base } = this.#input;
    const bounds = [start, ...gaps, end];
    let written = "";
    for (let at = 0; at < bounds.length; at += 2) written += latin1(bytes, bounds[at] - base, bounds[at + 1] - base);
    return written;
  }

  #placeUpTo(offset: number): void {
    const { bytes, base } = this.#input;
    const [from, to] = [this.#placedTo - base, offset - base];
    if (to <= from) return;
    this.#json?.read(latin1(bytes, from, to));
    for (let at = from; this.#cell && at < to; at++) at = nextBreak(this.#cell, bytes, at, to, ANY_DELIMITER);
    this.#placedTo = offset;
  }
}

/** What each placeholder among the findings of a whole input stands for. It adds to `store`, if that is given. */
export function hiddenIn(
  input: Uint8Array,
  findings: readonly Finding[],
  format: Format,
  store = new Map<string, Hidden>(),
): Map<string, Hidden> {
  new Learner(store, format).learnAll(input, findings);
  return store;
}
