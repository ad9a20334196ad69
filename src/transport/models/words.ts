// Some values turn up inside other words and numbers by chance: those too short to be known values, and runs of digits.
// They are found only where they stand alone, and are then hidden like any other match.
import { latin1 } from "../../bytes.js";
import type { Call } from "../../formats/format.js";
import { PLACEHOLDER } from "../../library/vault/restore.js";
import { spend } from "../../meter.js";
import { MIN_KNOWN_BYTES } from "../../search/known/known-values.js";
import { addMatch } from "../../search/matches.js";

const DIGITS = /^\d+$/;
/** No letter or digit touches it, but for the end of an escape or a colour code, and it is no part of a decimal. */
const START = String.raw`(?:(?<![A-Za-z\d])(?!(?<=\d\.)\d)|(?<=\\[nrt]|%[\dA-Fa-f]{2}|\[[\d;]{0,16}m))`;
const END = String.raw`(?![A-Za-z\d]|(?<=\d)\.\d)`;
const BYTE_STEPS = 10;

export function isWord(text: string): boolean {
  return Buffer.byteLength(text) < MIN_KNOWN_BYTES || DIGITS.test(text);
}

/** Adds the words to each text's matches, as the detector's. Nothing if there are none. */
export function findingWords(texts: readonly string[]): ((detector: number) => Call["select"]) | undefined {
  if (texts.length === 0) return undefined;
  const words = new Set(texts.map((word) => Buffer.from(word).toString("latin1")));
  const others = [...words]
    .filter((word) => !DIGITS.test(word))
    .sort((one, other) => other.length - one.length)
    .map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const pattern = new RegExp(`${PLACEHOLDER.source}|${START}(?:${[...others, "\\d+"].join("|")})${END}`, "g");
  return (detector) =>
    (matches, { bytes, base, length }) => {
      spend(length * BYTE_STEPS);
      for (const { 0: word, index } of latin1(bytes, 0, length).matchAll(pattern))
        if (words.has(word)) addMatch(matches, detector, base + index, base + index + word.length);
    };
}
