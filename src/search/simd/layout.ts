// The memory of the literal search. Both the TypeScript and the AssemblyScript side compile this file.

/** The most text that one search takes. */
export const BLOCK_BYTES = 65536;
/** One for each bit of a SIMD lane. */
export const BUCKETS = 32;
/**
 * In this order: one symbol for the rare control bytes, one for each character from ESC on, 16 that the bytes past ASCII
 * share by their low bits, and one for tabs and line ends.
 */
export const FIRST_HIGH_SYMBOL = 102;
export const HIGH_SYMBOLS = 16;
export const BLANK_SYMBOL = FIRST_HIGH_SYMBOL + HIGH_SYMBOLS;
export const SYMBOLS = BLANK_SYMBOL + 1;
/** The byte before ESC. Terminal output is full of ESC, which would raise an alarm wherever a rare control does. */
export const LAST_CONTROL = 26;

/** The text is searched a stretch at a time, so that the scratch arrays stay in the first-level cache. */
export const STRETCH_BYTES = 2048;
export const PAIR_OFFSETS = 0;
export const VERDICTS = PAIR_OFFSETS + STRETCH_BYTES * 2 + 256;
export const ALARMS = VERDICTS + STRETCH_BYTES * 2 + 512;

/** Pairs start here. The text starts one byte later, so that an odd window fits at its first byte. */
export const INPUT = ALARMS + STRETCH_BYTES * 2 + 64;
export const TEXT = INPUT + 1;

/** Where a search that ran out of room is to go on. */
export const RESUME = INPUT + BLOCK_BYTES + 256;
/** Three numbers a hit: its offset from INPUT, its page, and the slots of that page that matched. */
export const HITS = RESUME + 64;
export const HIT_BYTES = 12;
/** A search stops at the first pair after its hits pass this mark. */
export const HITS_FULL = HITS + 1024 * HIT_BYTES;
/** A page holds 32 windows of one bucket, and may have a hit at each pair. */
export const MAX_PAGES = 2048;

/** The rule set's tables start here. Bucket `n` has the pages from entry `n` up to entry `n + 1`. */
export const FIRST_PAGES = HITS_FULL + MAX_PAGES * HIT_BYTES;
/** For each pair of symbols, four lanes: the buckets that rule the pair out as their 4th, 3rd, 2nd and 1st. */
export const PAIRS = FIRST_PAGES + 256;
/** The same for the pairs that start a byte later. */
export const PAIRS_BETWEEN = PAIRS + SYMBOLS * SYMBOLS * 16;
/** For each page, place in a window and byte: the page's slots that allow the byte there. */
export const PAGES = PAIRS_BETWEEN + SYMBOLS * SYMBOLS * 16;
const PLACES = 16;
export const PLACE_BYTES = 256 * 4;
/** With a few cache lines to spare, so that the same letter in different pages does not compete for one cache set. */
export const PAGE_BYTES = PLACES * PLACE_BYTES + 192;

/** The first eight places are a window's own bytes. The others reach on, to catch tokens that end too soon. */
export const FAR_0 = 8;
export const FAR_1 = 9;
export const FAR_2 = 11;
export const FAR_3 = 14;
export const FAR_4 = 18;
export const FAR_5 = 23;
export const FAR_6 = 30;
export const FAR_7 = 39;
