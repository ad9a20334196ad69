// Puts values back in the place of their placeholders, in a text that may be cut anywhere. A value is never read again,
// so a placeholder inside one stays.
import {
  LABEL_PATTERN,
  MAX_PLACEHOLDER_LENGTH,
  PLACEHOLDER_DIGITS,
  PLACEHOLDER_OPENING,
  PLACEHOLDER_PATTERN,
} from "../../decode/placeholder-shape.js";
import { fitsQuotes, type Hidden, spellingOf, textOf } from "./hidden.js";
import { AFTER_NAME, type AnyJsonPlace, escapedFor, jsonPlaceOf, LEAD_LENGTH, MAX_DEPTH } from "./json-place.js";

export interface HiddenValues {
  get(placeholder: string): Hidden | undefined;
  /** Whether any is a number, a list or an object. Those take back their quotes, so in JSON a last quote waits too. */
  readonly hasJson: boolean;
}

export const PLACEHOLDER = new RegExp(PLACEHOLDER_PATTERN, "g");
const OPENINGS = [...PLACEHOLDER_OPENING].map((_, last) => PLACEHOLDER_OPENING.slice(0, last + 1));
const UNFINISHED = new RegExp(
  `(?:${OPENINGS.join("|")}|${PLACEHOLDER_OPENING}${LABEL_PATTERN}(?:_[\\da-f]{0,${PLACEHOLDER_DIGITS - 1}})?)$`,
);
/** By the depth of a string, how its quotes are written. */
const QUOTES = Array.from({ length: MAX_DEPTH + 1 }, (_, depth) => (depth === 0 ? "" : escapedFor(depth - 1, '"')));
const MAX_QUOTE_LENGTH = QUOTES[MAX_DEPTH].length;

/** The placeholders in a text, whether known or not. */
export function* placeholdersIn(text: string): Generator<{ placeholder: string; start: number }> {
  for (let from = 0; ; ) {
    PLACEHOLDER.lastIndex = from;
    const match = PLACEHOLDER.exec(text);
    if (!match) return;
    yield { placeholder: match[0], start: match.index };
    // `REDACTED_` may stand before a placeholder, and then reads as the start of a longer one.
    from = match.index + 1;
  }
}

export class Restorer {
  readonly #values: HiddenValues;
  readonly #place: AnyJsonPlace | undefined;
  readonly #isLines: boolean;
  readonly #takesBytes: boolean;
  readonly #fileDepth: number | undefined;
  #held = "";
  /** The end of what came before that. */
  #lead = "";
  /** Output that the place has not read yet. The end of a text need never be. */
  #unread = "";

  /**
   * With `takesBytes`, the pieces are byte strings. `fileDepth` is for what a model wrote, which may be a file that it
   * read, or a part of one: that is the depth of such a file's own text.
   */
  constructor(
    values: HiddenValues,
    format: "text" | "text-or-json" | "json" | "jsonl",
    takesBytes = false,
    fileDepth?: number,
  ) {
    this.#fileDepth = fileDepth;
    this.#values = values;
    this.#place = jsonPlaceOf(format);
    this.#isLines = format === "jsonl";
    this.#takesBytes = takesBytes;
  }

  /** Gives all that is decided. Only what may be the start of a placeholder waits, unless the piece is the `last`. */
  restore(piece: string, last: boolean): string {
    const text = this.#held + piece;
    let output = "";
    let done = 0;
    let hold: number | undefined;
    for (const { placeholder, start } of placeholdersIn(text)) {
      const hidden = start >= done ? this.#values.get(placeholder) : undefined;
      if (!hidden) continue;
      const end = start + placeholder.length;
      const before = text.slice(done, start);
      if (!last && hidden.isJson && this.#place && /^\\*$/.test(text.slice(end, end + MAX_QUOTE_LENGTH))) {
        if (text.length - end < MAX_QUOTE_LENGTH) hold = start;
        if (hold !== undefined) break;
      }
      const [written, taken] = this.#put(hidden, before, text, start, end);
      output += written;
      done = end + taken;
    }
    hold = last ? text.length : this.#holdOf(text, done, hold);
    const rest = text.slice(done, hold);
    this.#held = text.slice(hold);
    if (!last) this.#lead = this.#leadOf(text, hold);
    if (!last) this.#read(rest);
    return output + rest;
  }

  /** Gives the text before a placeholder with its value, and how much of the text after its `end` that took. */
  #put(hidden: Hidden, before: string, text: string, start: number, end: number): [written: string, taken: number] {
    const place = this.#place;
    // Most values read the same in any place, and spare the text a closer reading.
    if (!place || (!hidden.isJson && !hidden.spellings && !/["\\\0-\x1f]/.test(hidden.value))) {
      const written = before + this.#spelt(hidden, 0);
      if (place) this.#unread += written;
      return [written, 0];
    }
    this.#read(before);
    const { depth } = place;
    const quote = QUOTES[depth];
    if (hidden.isJson && place.opensValue && before.endsWith(quote) && text.startsWith(quote, end)) {
      this.#unread = quote;
      const value = this.#spelt(hidden, depth - 1);
      const inLine = this.#isLines ? value.replace(/[\r\n]/g, "") : value;
      return [before.slice(0, -quote.length) + inLine, quote.length];
    }
    this.#unread = this.#spelt(hidden, depth + this.#extraDepth(hidden, place, this.#leadOf(text, start)));
    return [before + this.#unread, 0];
  }

  /**
   * A model may read JSON as mere text, behind line numbers, and write it as a document, or the other way round.
   * Either way a value must have that JSON's escapes once.
   */
  #extraDepth({ value, isJson, isQuoted }: Hidden, place: AnyJsonPlace, lead: string): number {
    if (this.#fileDepth === undefined || isJson) return 0;
    if (place.opensValue) return isQuoted && place.depth > this.#fileDepth && fitsQuotes(value) ? -1 : 0;
    return !isQuoted && AFTER_NAME.test(lead) ? 1 : 0;
  }

  #leadOf(text: string, at: number): string {
    return (this.#lead + text.slice(Math.max(at - LEAD_LENGTH, 0), at)).slice(-LEAD_LENGTH);
  }

  #spelt(hidden: Hidden, depth: number): string {
    const spelling = spellingOf(hidden, depth);
    return this.#takesBytes ? spelling : textOf(spelling);
  }

  #read(output: string): void {
    this.#place?.read(this.#unread + output);
    this.#unread = "";
  }

  /** Where the text from `from` on must wait, if not at a placeholder that is whole but for its quote. */
  #holdOf(text: string, from: number, whole: number | undefined): number {
    const tailStart = Math.max(from, text.length - MAX_PLACEHOLDER_LENGTH);
    const hold = whole ?? tailStart + (UNFINISHED.exec(text.slice(tailStart))?.index ?? text.length - tailStart);
    if (!this.#place || !this.#values.hasJson) return hold;
    const quote = /\\*"?$/.exec(text.slice(Math.max(from, hold - MAX_QUOTE_LENGTH), hold)) as RegExpExecArray;
    return hold - quote[0].length;
  }
}
