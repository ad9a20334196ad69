// The memory of the loop that sifts JSON's tokens. Both the TypeScript and the AssemblyScript side compile this file.

/** The loop takes at most this many tokens at once, and only those that start within this much text. */
export const SIEVE_TOKENS = 2048;
export const SIEVE_BYTES = 16384;
/** It reads no more than this of a token after its first byte. A longer key is never known. */
export const HEAD_BYTES = 32;
export const SLOT_BITS = 10;

/** By character of either alphabet of base64, its six bits. Else -1. */
export const DIGITS = 0;
/** By byte: how many more its character has. Negative for what no text has there. */
export const CONTINUATIONS = DIGITS + 256;
/** A hash table of keys that say nothing of a secret, each with its closing quote. */
export const PLAIN_KEYS = CONTINUATIONS + 256;
/** For each of its slots, the number of the vocabulary that found the key plain. It is negated if the value is a name. */
export const OWNERS = PLAIN_KEYS + (HEAD_BYTES << SLOT_BITS);
/** Two numbers each, as json-layout.ts has them. */
export const SIFTED_TOKENS = OWNERS + (4 << SLOT_BITS);
export const SIFTED_TEXT = SIFTED_TOKENS + SIEVE_TOKENS * 2 * 4;
export const SIEVE_MEMORY_BYTES = SIFTED_TEXT + SIEVE_BYTES + HEAD_BYTES + 1;

/** Of a string, base64 is known by this many characters. */
export const OPENING_BYTES = 22;
/** The loop adds this to the place of a string that opens as base64 of text, and of a plain key whose value is a name. */
export const FLAGGED = 1;
