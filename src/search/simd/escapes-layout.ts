// The memory of the loop that copies text up to an escape. Both the TypeScript and the AssemblyScript side compile this file.

/** The most text that the loop takes at once. */
export const ESCAPES_BLOCK_BYTES = 8192;

/** Two bytes for each byte: what it stands for after a backslash, or -1 if the two are no whole escape. */
export const PAIR_MEANINGS = 0;
/** Two bytes for each byte: its value as a digit after `%`, or -1. */
export const HEX_DIGITS = PAIR_MEANINGS + 256 * 2;
/** What a run leaves: how much text it wrote, and how many bytes of seams. */
export const WRITTEN = HEX_DIGITS + 256 * 2;
/** Sixteen bytes for each decoder. By a byte's low four bits: a bit for each value of the high four that makes an opener. */
export const OPENERS = WRITTEN + 16;
export const MAX_DECODERS = 8;
export const ESCAPED_TEXT = OPENERS + MAX_DECODERS * 16;
export const PLAIN_TEXT = ESCAPED_TEXT + ESCAPES_BLOCK_BYTES + 32;
/** Three numbers each, as decoded.ts has them. */
export const PAIR_SEAMS = PLAIN_TEXT + ESCAPES_BLOCK_BYTES + 32;
export const SEAM_BYTES = 12;
export const ESCAPES_MEMORY_BYTES = PAIR_SEAMS + (ESCAPES_BLOCK_BYTES / 2) * SEAM_BYTES;
