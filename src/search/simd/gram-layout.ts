// The memory of the search for known values. Both the TypeScript and the AssemblyScript side compile this file.

/** The most text that one search takes. */
export const GRAM_BLOCK_BYTES = 8192;

/** For each mask of eight blanks, the shuffle that leaves them out. */
export const SQUEEZES = 0;
/** By the low bits of a hash, the bits that it sets in a word of the filter. */
export const BIT_PATTERNS = SQUEEZES + 256 * 8;
export const PATTERN_MASK = 1023;
export const GRAM_TEXT = BIT_PATTERNS + (PATTERN_MASK + 1) * 4;
/** The text without its blanks. A probe reads a few bytes before it. */
export const SQUEEZED = GRAM_TEXT + GRAM_BLOCK_BYTES + 64;
/** For each sixteen bytes of text, how many were kept before them. */
export const KEPT_BEFORE = SQUEEZED + GRAM_BLOCK_BYTES + 64;
/** Offsets into the text. */
export const GRAM_HITS = KEPT_BEFORE + GRAM_BLOCK_BYTES / 4 + 64;
/** Room for two filters: a small one, such as a call's, and then one of any size, such as a policy's. */
export const SMALL_FILTER = GRAM_HITS + GRAM_BLOCK_BYTES * 4;
export const LARGE_FILTER = SMALL_FILTER + 32768;
