// A *field* is one key or value, as the text that a person would read.
import { BACKSLASH, isContinuation, latin1, QUOTE, SPACE, slice } from "../../bytes.js";
import {
  borrowDecoded,
  type Decoded,
  decodedOffset,
  returnDecoded,
  sourceEnd,
  sourceStart,
} from "../../decode/decoded.js";
import { undoBackslashes } from "../../decode/escapes.js";
import type { Sink } from "../../redact/writer.js";
import type { Tokens } from "./tokens.js";

/** A valid document. */
export interface Document {
  readonly bytes: Uint8Array;
  readonly tokens: Tokens;
}

const MAX_CONTINUATIONS = 3;

export class Field {
  readonly text: Uint8Array;
  readonly isString: boolean;
  /** Where its content starts in the document. */
  readonly #origin: number;
  readonly #decoded: Decoded | undefined;

  /** Call `close` when done with it. */
  constructor({ bytes, tokens }: Document, token: number) {
    const [start, end] = [tokens.contentStart(token), tokens.contentEnd(token)];
    this.isString = tokens.isString(token);
    this.#origin = start;
    if (tokens.isEscaped(token)) {
      const source = { bytes, base: -start, length: end };
      this.#decoded = borrowDecoded(source, 0);
      undoBackslashes(this.#decoded, source, true);
      this.text = slice(this.#decoded.tape.bytes, 0, this.#decoded.tape.length);
    } else this.text = slice(bytes, start, end);
  }

  close(): void {
    if (this.#decoded) returnDecoded(this.#decoded);
  }

  /** Where a range of the document starts in the text. It takes in a whole character, and all of a value that is no string. */
  startOf(offset: number): number {
    if (!this.isString || offset <= this.#origin) return 0;
    let at = this.#decoded ? decodedOffset(this.#decoded, offset - this.#origin) : offset - this.#origin;
    if (this.#decoded && sourceStart(this.#decoded, at) > offset - this.#origin) at--;
    for (let left = MAX_CONTINUATIONS; left > 0 && this.#isInsideCharacter(at); left--) at--;
    return at;
  }

  endOf(offset: number): number {
    if (!this.isString) return this.text.length;
    let at = Math.min(
      this.#decoded ? decodedOffset(this.#decoded, offset - this.#origin) : offset - this.#origin,
      this.text.length,
    );
    for (let left = MAX_CONTINUATIONS; left > 0 && this.#isInsideCharacter(at); left--) at++;
    return at;
  }

  /** Takes edits of the text, and gives the document's sink those that keep it valid. */
  sinkTo(sink: Sink): Sink {
    const decoded = this.#decoded;
    const start = (offset: number): number => this.#origin + (decoded ? sourceStart(decoded, offset) : offset);
    const end = (offset: number): number => this.#origin + (decoded ? sourceEnd(decoded, offset) : offset);
    return {
      edit: (from, to, bytes) => sink.edit(start(from), end(to), this.isString ? escaped(bytes) : quoted(bytes)),
      redacted: () => sink.redacted(),
      found: (detector, from, to) => sink.found(detector, start(from), end(to)),
    };
  }

  #isInsideCharacter(at: number): boolean {
    return at > 0 && at < this.text.length && isContinuation(this.text[at]) && this.text[at - 1] >= 0x80;
  }
}

/** Makes text fit between JSON's quotes. */
function escaped(text: Uint8Array): Uint8Array {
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
