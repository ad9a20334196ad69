// Some values turn up inside other words and numbers by chance: those too short to be known values, and runs of digits.
// They are looked for here, after all else is hidden, and only where they stand alone.

import { latin1 } from "../../bytes.js";
import { lexDocument } from "../../formats/json/lexer.js";
import { opensDocument } from "../../formats/json/suspects.js";
import { Kind, withTokens } from "../../formats/json/tokens.js";
import { quoted, withText } from "../../formats/json/values.js";
import type { CallOptions } from "../../formats/sanitize.js";
import { PLACEHOLDER } from "../../library/vault/restore.js";
import { spend } from "../../meter.js";
import { MIN_KNOWN_BYTES } from "../../search/known/known-values.js";
import { spliced } from "./splice.js";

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
    return format === "json" ? this.#inDocument(input, hide, keep) : this.#inText(input, hide);
  }

  #inText(bytes: Uint8Array, hide: Hide): Uint8Array {
    const text = latin1(bytes, 0, bytes.length);
    const output = text.replace(this.#pattern, (word) => (this.#words.has(word) ? hide(word, false) : word));
    return output === text ? bytes : Buffer.from(output, "latin1");
  }

  #inDocument(bytes: Uint8Array, hide: Hide, keep?: CallOptions["keep"]): Uint8Array {
    return spliced(bytes, (document, changes) => {
      const { tokens } = document;
      keep?.(document);
      for (let token = 0; token < tokens.count; token++) {
        if (!tokens.isScalar(token) || tokens.isKept(token)) continue;
        withText(document, token, (text) => {
          if (tokens.kind(token) === Kind.Number) {
            const number = latin1(text, 0, text.length);
            if (this.#words.has(number)) changes.set(token, Buffer.from(`"${hide(number, true)}"`));
            return;
          }
          const isDocument = opensDocument(text) && withTokens((inner) => !lexDocument(text, inner));
          const output = isDocument ? this.#inDocument(text, hide) : this.#inText(text, hide);
          if (output !== text) changes.set(token, quoted(output));
        });
      }
    });
  }
}
