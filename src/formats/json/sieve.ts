// Nearly every token says nothing of a secret, and records repeat their keys. The *sieve* passes over those in its loop,
// and catches the few that must be looked at.
import { bytesOf, copyBytes, ESC, isBlank, SPACE } from "../../bytes.js";
import type { Vocabulary } from "../../detect/credentials/vocabulary.js";
import { NAME_KEY, rateField } from "../../detect/structure/named.js";
import { spend } from "../../meter.js";
import { instantiate } from "../../search/simd/instance.js";
import { TOKEN_BYTES } from "../../search/simd/json-layout.js";
import * as layout from "../../search/simd/sieve-layout.js";
import { SIEVE_WASM } from "../../search/simd/wasm.generated.js";
import type { Profile } from "../profile.js";
import { Kind } from "./tokens.js";
import { type Document, nameIn, wordAt } from "./values.js";

interface Exports {
  nextNotable(from: number, to: number, origin: number, owner: number, longNumber: number): number;
  addPlainKey(start: number, length: number, owner: number, hasName: boolean): void;
  opensEncodedText(start: number, length: number): number;
}

/** This thread's instance of the loop, whose memory sieve-layout.ts describes. */
interface Loop extends Exports {
  readonly bytes: Uint8Array;
  readonly numbers: Int32Array;
}

const { FLAGGED, HEAD_BYTES, OPENING_BYTES, SIEVE_BYTES, SIEVE_TOKENS, SIFTED_TEXT, SIFTED_TOKENS } = layout;
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const IN_WORDS = bytesOf(/[A-Za-z_]/);
const [TOKEN_STEPS, NOTABLE_STEPS] = [3, 50];

let instance: Loop | undefined;
const owners = new WeakMap<Vocabulary, number>();
let lastOwner = 0;

function digitOf(character: string): number {
  return "+-".includes(character) ? 62 : "/_".includes(character) ? 63 : ALPHABET.indexOf(character);
}

function continuationsOf(byte: number): number {
  if (byte < SPACE) return isBlank(byte) || byte === ESC ? 0 : -1;
  return byte < 0x80 ? 0 : byte < 0xc2 || byte > 0xf4 ? -1 : Math.clz32(~(byte << 24)) - 1;
}

function newLoop(): Loop {
  const { memory, exports } = instantiate<Exports>(SIEVE_WASM, layout.SIEVE_MEMORY_BYTES);
  const bytes = new Uint8Array(memory.buffer);
  for (let byte = 0; byte < 256; byte++) {
    bytes[layout.DIGITS + byte] = digitOf(String.fromCharCode(byte));
    bytes[layout.CONTINUATIONS + byte] = continuationsOf(byte);
  }
  return { ...exports, bytes, numbers: new Int32Array(memory.buffer) };
}

/** Whether the first characters are base64 of text. */
export function opensEncodedText(bytes: Uint8Array, start: number, end: number): boolean {
  instance ??= newLoop();
  copyBytes(bytes, start, Math.min(end, start + OPENING_BYTES), instance.bytes, SIFTED_TEXT);
  return instance.opensEncodedText(0, end - start) !== 0;
}

function ownerOf(vocabulary: Vocabulary): number {
  return owners.get(vocabulary) ?? (owners.set(vocabulary, ++lastOwner).get(vocabulary) as number);
}

/** Makes a key a suspect, or tells the loop, whose text starts at `origin`, that it is plain. Returns whether its value is a name. */
function siftKey(profile: Profile, document: Document, key: number, origin: number, owner: number): boolean {
  const { bytes, tokens } = document;
  const [start, end] = [tokens.contentStart(key), tokens.contentEnd(key)];
  let at = start;
  while (IN_WORDS[bytes[at]]) at++;
  // Keys that never repeat are most often ids or paths.
  const hasName = at === end && NAME_KEY.test(wordAt(document, key));
  if (tokens.isEscaped(key) || rateField(profile, bytes, start, end)) tokens.suspect(key);
  else instance?.addPlainKey(start - origin, end + 1 - start, owner, hasName);
  return hasName;
}

/**
 * Marks as suspects the sensitive keys, the keys with escapes, the sensitive names of pairs, and base64 of text.
 * `onEscaped` hears of the other strings with escapes that are no suspects yet, and must not use the sieve.
 * Returns whether some number is long enough for a rule that asks for the text to end with it.
 */
export function sift(profile: Profile, document: Document, onEscaped: (token: number) => void): boolean {
  const { bytes, tokens } = document;
  instance ??= newLoop();
  const { nextNotable } = instance;
  const owner = ownerOf(profile.credentials.vocabulary);
  const longNumber = Math.min(profile.json.shortestAnchoredNumber, bytes.length + 1);
  let hasLongNumber = false;
  for (let first = 0, count = 0; first < tokens.count; first += count) {
    const origin = tokens.start(first);
    const after = origin + SIEVE_BYTES < bytes.length ? tokens.at(origin + SIEVE_BYTES, first) + 1 : tokens.count;
    count = Math.min(after - first, SIEVE_TOKENS);
    spend(count * TOKEN_STEPS);
    const textEnd = Math.min(origin + SIEVE_BYTES + 1 + HEAD_BYTES, bytes.length);
    copyBytes(bytes, origin, textEnd, instance.bytes, SIFTED_TEXT);
    tokens.copyTo(instance.numbers, SIFTED_TOKENS / 4, first, count);
    const end = count * TOKEN_BYTES;
    for (let place = 0; place < end; place = (place & ~FLAGGED) + TOKEN_BYTES) {
      place = nextNotable(place, end, origin, owner, longNumber);
      const token = first + Math.floor(place / TOKEN_BYTES);
      if (place === end) break;
      spend(NOTABLE_STEPS);
      const kind = tokens.kind(token);
      if (kind === Kind.Key) {
        const hasName = place & FLAGGED || siftKey(profile, document, token, origin, owner);
        if (hasName && tokens.kind(token + 1) === Kind.String && nameIn(profile, document, token + 1))
          tokens.suspect(token + 1);
      } else if (tokens.isSuspect(token)) continue;
      else if (kind === Kind.Number) hasLongNumber = true;
      else if (place & FLAGGED) tokens.suspect(token);
      else onEscaped(token);
    }
  }
  return hasLongNumber;
}
