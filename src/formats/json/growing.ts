// Sanitizes a text that comes in pieces and may be one JSON object or list, such as a tool call that a model is writing.
// It is read as a long line is, as text with what sensitive keys hide, and each string is also read decoded. For as long
// as it is JSON, it stays JSON:
//
//   {"password": [1234, "a"]}   →   {"password": ["[REDACTED:credential]", "[REDACTED:credential]"]}
//
// A span takes its part of each string, and each number whole. Punctuation stays, and so do the keys on its way.
import { BACKSLASH, isBlank, latin1, NO_BYTES, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes.js";
import { borrowDecoded, returnDecoded } from "../../decode/decoded.js";
import { undoBackslashes } from "../../decode/escapes.js";
import { append, endOf, type Tape, tapeOf, upTo } from "../../decode/tape.js";
import { openView, scanView, sourceHoldOf, type View } from "../../detect/scan.js";
import type { Sink } from "../../redact/writer.js";
import type { Matches } from "../../search/matches.js";
import type { Call } from "../format.js";
import { keepTextFrom, openText, readText } from "../text.js";
import { State } from "./grammar.js";
import { ANY_DEPTH, isBeforeValue, type Lexer, lex, openLexer } from "./lexer.js";
import { openLongLine, readLongLine } from "./long-line.js";
import { escaped } from "./values.js";

interface Edit {
  readonly from: number;
  readonly to: number;
  readonly bytes: Uint8Array;
}

/** The smallest parts that can be hidden or kept. One that may be cut short matches neither. */
const IN_STRING = /[^"\\]+|"|\\u[\s\S]{4}|\\[^u]/y;
const BETWEEN_STRINGS = /[\w.+-]{1,64}(?=[^\w.+-])|[\w.+-]{64}|[^\w.+-]/y;
const OPENING = /[{[\s]/;
const NUMBER = /^[\d-]/;

/** Scans each string of a text that opens as an object or a list does. */
class Strings {
  #isJson: boolean | undefined;
  /** Past the input's end if that is a backslash. */
  #readTo = 0;
  #open: View | undefined;

  /** Adds matches, and returns its hold. */
  read(call: Call, input: Tape, last: boolean, found: Matches): number {
    const end = endOf(input);
    for (; this.#readTo < end && this.#isJson !== false; this.#readTo++) {
      const byte = input.bytes[this.#readTo - input.base];
      if (!isBlank(byte)) this.#isJson ??= byte === OPEN_BRACE || byte === OPEN_BRACKET;
      if (byte === BACKSLASH) this.#readTo++;
      else if (byte === QUOTE && this.#open) this.#scan(call, this.#open, upTo(input, this.#readTo), true, found);
      else if (byte === QUOTE && this.#isJson) this.#open = openView(borrowDecoded(input, this.#readTo + 1));
    }
    if (this.#open) this.#scan(call, this.#open, input, last, found);
    return this.#open ? sourceHoldOf(this.#open) : end;
  }

  #scan(call: Call, view: View, input: Tape, ends: boolean, found: Matches): void {
    undoBackslashes(view.decoded, input, ends);
    scanView(call, view, ends, found, (_offset, byText) => byText);
    if (!ends) return;
    returnDecoded(view.decoded);
    this.#open = undefined;
  }
}

export class GrowingJson {
  readonly #call: Call;
  readonly #sink: Sink;
  readonly #input = tapeOf();
  readonly #text = openText(0);
  readonly #line = openLongLine(0);
  readonly #strings = new Strings();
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

  /** Gives what can be sent now. */
  read(piece: Uint8Array, last: boolean): Uint8Array {
    const [call, input, text] = [this.#call, this.#input, this.#text];
    append(input, Math.min(keepTextFrom(text), this.#sentTo), piece);
    this.#edits.reverse();
    readText(call, text, input, last, this.#sink, (matches, stride, hold, ends) =>
      Math.min(
        hold,
        readLongLine(call, this.#line, stride, ends, matches, new Set()),
        this.#strings.read(call, stride, ends, matches),
      ),
    );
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
      const end = at + part.length;
      if ((isBeforeValue(lexer) && !OPENING.test(part)) || lex(lexer, bytes, at - base, end - base, ANY_DEPTH)) {
        this.#lexer = undefined;
        break;
      }
      const isHidden = this.#takeEdits(end);
      if (part === '"') [this.#isMarked, this.#runsOn] = [false, true];
      if (!isHidden || part === '"' || (inKey && this.#runsOn) || !(inString || NUMBER.test(part))) output += part;
      else if (!inString) output += `"${this.#marker}"`;
      else if (!this.#isMarked) [output, this.#isMarked] = [output + this.#marker, true];
      this.#sentTo = end;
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
