// Some values turn up inside other words and numbers by chance: those too short to be known values, and runs of digits.
// They are looked for here, after all else is hidden, and only where they stand alone.

import { latin1 } from "../../bytes.js";
import { lexDocument } from "../../formats/json/lexer.js";
import { opensDocument } from "../../formats/json/suspects.js";
import { Kind, withTokens } from "../../formats/json/tokens.js";
import { escaped, fieldOf } from "../../formats/json/values.js";
import type { CallOptions } from "../../formats/sanitize.js";
import { PLACEHOLDER } from "../../library/vault/restore.js";
import { spend } from "../../meter.js";
import type { Sink } from "../../redact/writer.js";
import { MIN_KNOWN_BYTES } from "../../search/known/known-values.js";
import { writtenAt } from "./paths.js";
import { written } from "./splice.js";

/** Gives the placeholder for a word. Like all text here, that is a byte string. */
type Hide = (word: string, isNumber: boolean) => string;

const DIGITS = /^\d+$/;
/** No letter or digit touches it, but for the end of an escape or a colour code, and it is no part of a decimal. */
const START = String.raw`(?:(?<![A-Za-z\d])(?!(?<=\d\.)\d)|(?<=\\[nrt]|%[\dA-Fa-f]{2}|\[[\d;]{0,16}m))`;
const END = String.raw`(?![A-Za-z\d]|(?<=\d)\.\d)`;
const BYTE_STEPS = 10;

export function isWord(text: string): boolean {
  return Buffer.byteLength(text) < MIN_KNOWN_BYTES || DIGITS.test(text);
}

export class Words {
  readonly #words: ReadonlySet<string>;
  readonly #pattern: RegExp;

  constructor(words: readonly string[]) {
    this.#words = new Set(words.map((word) => Buffer.from(word).toString("latin1")));
    const others = [...this.#words]
      .filter((word) => !DIGITS.test(word))
      .sort((one, other) => other.length - one.length)
      .map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
    this.#pattern = new RegExp(`${PLACEHOLDER.source}|${START}(?:${[...others, "\\d+"].join("|")})${END}`, "g");
  }

  /** Gives the input itself if it has none of them. */
  hideIn(input: Uint8Array, { format, keep }: Pick<CallOptions, "format" | "keep">, hide: Hide): Uint8Array {
    if (this.#words.size === 0) return input;
    spend(input.length * BYTE_STEPS);
    const parts: Uint8Array[] = [];
    let copiedTo = 0;
    const edit: Sink["edit"] = (from, to, bytes) => {
      parts.push(input.subarray(copiedTo, from), bytes);
      copiedTo = to;
    };
    this.#read(input, format === "json", hide, { edit, redacted() {}, found() {} }, keep);
    return parts.length === 0 ? input : Buffer.concat([...parts, input.subarray(copiedTo)]);
  }

  #read(bytes: Uint8Array, mayBeJson: boolean, hide: Hide, sink: Sink, keep?: CallOptions["keep"]): void {
    if (mayBeJson && this.#readDocument(bytes, hide, sink, keep)) return;
    for (const { 0: word, index } of latin1(bytes, 0, bytes.length).matchAll(this.#pattern))
      if (this.#words.has(word)) sink.edit(index, index + word.length, Buffer.from(hide(word, false)));
  }

  /** False if the bytes are not JSON. */
  #readDocument(bytes: Uint8Array, hide: Hide, sink: Sink, keep: CallOptions["keep"]): boolean {
    return withTokens((tokens) => {
      if (lexDocument(bytes, tokens)) return false;
      const document = { bytes, tokens };
      keep?.(document);
      for (let token = 0; token < tokens.count; token++) {
        if (tokens.isKept(token)) continue;
        if (tokens.isString(token)) {
          const field = fieldOf(document, token);
          this.#read(field.text, opensDocument(field.text), hide, field.sinkTo(sink, escaped));
          field.close();
        } else if (tokens.kind(token) === Kind.Number) {
          const number = writtenAt(document, token);
          if (this.#words.has(number)) sink.edit(tokens.start(token), tokens.end(token), written(hide(number, true)));
        }
      }
      return true;
    });
  }
}
