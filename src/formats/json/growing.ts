// Sanitizes a text that comes in pieces and may be one JSON object or list, such as a tool call that a model is writing.
// It loses all that it would as a string of a whole document. For as long as it is JSON, it stays JSON: a span takes its
// part of each string, and each number whole. Punctuation stays, and so do the keys on its way.
import { latin1, NO_BYTES } from "../../bytes.js";
import { append, endOf, tapeOf } from "../../decode/tape.js";
import { ScrubdError } from "../../errors.js";
import type { Edit, Sink } from "../../redact/writer.js";
import type { Call } from "../format.js";
import { keepTextFrom, openText, readText } from "../text.js";
import { State } from "./grammar.js";
import { GrowingStructure } from "./growing-structure.js";
import { ANY_DEPTH, isBeforeValue, type Lexer, lex, openLexer } from "./lexer.js";
import { escaped } from "./values.js";

/** The smallest parts that can be hidden or kept. One that may be cut short matches neither. */
const IN_STRING = /[^"\\]+|"|\\u[\s\S]{4}|\\[^u]/y;
const BETWEEN_STRINGS = /[\w.+-]{1,64}(?=[^\w.+-])|[\w.+-]{64}|[^\w.+-]/y;
const OPENING = /[{[\s]/;
const NUMBER = /^[\d-]/;

function tooLong(maxBytes: number): ScrubdError {
  return new ScrubdError(
    "RESOURCE_EXHAUSTED",
    `a text in JSON or base64 that comes in deltas is over the limit of ${maxBytes} bytes (--max-message-bytes)`,
  );
}

export class GrowingJson {
  readonly #call: Call;
  readonly #sink: Sink;
  readonly #input = tapeOf();
  readonly #text = openText(0);
  readonly #structure = new GrowingStructure();
  /** By where they start. */
  readonly #wholeValues = new Map<number, Edit>();
  /** Follows what has been sent, until that turns out to be no JSON. */
  #lexer: Lexer | undefined = openLexer();
  #sentTo = 0;
  /** Those that reach past what has been sent, the first last. */
  #edits: Edit[] = [];
  /** The latest span's replacement, and whether the string that is being sent has had it. */
  #marker = "";
  #isMarked = false;
  /** Whether the latest span began before the string that is being sent. */
  #runsOn = false;

  constructor(call: Call, found: Sink["found"]) {
    this.#call = call;
    this.#sink = { edit: (from, to, bytes) => this.#edits.push({ from, to, bytes }), redacted() {}, found };
  }

  /** Whether all of the text so far is kept, as it is while it may be JSON or base64. */
  get keepsAll(): boolean {
    return this.#structure.needsAll;
  }

  /** Gives what can be sent now. */
  read(piece: Uint8Array, last: boolean): Uint8Array {
    const [call, input, text, structure] = [this.#call, this.#input, this.#text, this.#structure];
    append(input, this.keepsAll ? 0 : Math.min(keepTextFrom(text), this.#sentTo), piece);
    this.#edits.reverse();
    readText(call, text, input, last, this.#sink, (matches, stride, hold, ends) => {
      const structureHold = structure.read(call, stride, ends, matches);
      if (this.keepsAll && endOf(stride) > call.limits.maxMessageBytes) throw tooLong(call.limits.maxMessageBytes);
      return Math.min(hold, structureHold);
    });
    for (const value of structure.wholeValues.splice(0)) this.#wholeValues.set(value.from, value);
    this.#edits.reverse();
    const from = this.#sentTo;
    const decided = latin1(input.bytes, from - input.base, text.splice.done - input.base);
    const output = this.#asJson(decided, from);
    if (last) this.#lexer = undefined;
    return Buffer.from(this.#lexer ? output : output + this.#asText(decided.slice(this.#sentTo - from)), "latin1");
  }

  /** Sends as much of the text at `origin` as is whole and still JSON. */
  #asJson(decided: string, origin: number): string {
    const { bytes, base } = this.#input;
    let output = "";
    while (this.#lexer) {
      const [lexer, at, edit] = [this.#lexer, this.#sentTo, this.#edits.at(-1)];
      const inKey = lexer.state === State.InKey;
      const inString = inKey || lexer.state === State.InString;
      const pattern = inString ? IN_STRING : BETWEEN_STRINGS;
      pattern.lastIndex = at - origin;
      let part = pattern.exec(decided)?.[0];
      if (part === undefined) break;
      if (inString && edit && part[0] !== "\\")
        part = part.slice(0, (at < edit.from ? edit.from : Math.max(edit.to, at + 1)) - at);
      const whole = this.#wholeValues.get(at);
      const end = whole?.to ?? at + part.length;
      if (end > origin + decided.length) break;
      if ((isBeforeValue(lexer) && !OPENING.test(part)) || lex(lexer, bytes, at - base, end - base, ANY_DEPTH)) {
        this.#lexer = undefined;
        break;
      }
      const isHidden = this.#takeEdits(end);
      this.#sentTo = end;
      if (whole) {
        output += latin1(whole.bytes, 0, whole.bytes.length);
        this.#isMarked = true;
        continue;
      }
      if (part === '"') [this.#isMarked, this.#runsOn] = [false, true];
      if (!isHidden || part === '"' || (inKey && this.#runsOn) || !(inString || NUMBER.test(part))) output += part;
      else if (!inString) output += `"${this.#marker}"`;
      else if (!this.#isMarked) [output, this.#isMarked] = [output + this.#marker, true];
    }
    return output;
  }

  /** Says whether an edit starts before the offset. */
  #takeEdits(end: number): boolean {
    let isHidden = false;
    for (let edit = this.#edits.pop(); edit; edit = this.#edits.pop()) {
      if (edit.from < end) isHidden = true;
      // An edit with no bytes goes on with the span before it.
      if (edit.from < end && edit.bytes.length > 0) {
        const marker = escaped(edit.bytes);
        [this.#marker, this.#isMarked, this.#runsOn] = [latin1(marker, 0, marker.length), false, false];
      }
      if (edit.to <= end) continue;
      this.#edits.push(edit.from < end ? { from: end, to: edit.to, bytes: NO_BYTES } : edit);
      break;
    }
    return isHidden;
  }

  #asText(decided: string): string {
    const origin = this.#sentTo;
    let output = "";
    for (let edit = this.#edits.pop(); edit; edit = this.#edits.pop()) {
      output += decided.slice(this.#sentTo - origin, edit.from - origin) + latin1(edit.bytes, 0, edit.bytes.length);
      this.#sentTo = edit.to;
    }
    output += decided.slice(this.#sentTo - origin);
    this.#sentTo = origin + decided.length;
    return output;
  }
}
