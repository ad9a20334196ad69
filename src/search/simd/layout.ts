// The memory of the literal search. Both the TypeScript and the AssemblyScript side compile this file.

/** The most text that one search takes. */
export const BLOCK_BYTES = 65536;
/** One for each bit of a SIMD lane. */
export const BUCKETS = 32;
/** Each ASCII byte is a symbol of its own. The bytes past ASCII share 16 by their low bits. */
export const HIGH_SYMBOLS = 16;
export const SYMBOLS = 128 + HIGH_SYMBOLS;

/** The text is searched a stretch at a time, so that the scratch arrays stay in the first-level cache. */
export const STRETCH_BYTES = 4096;
/** Four bytes for each pair: first the offset of its row, and then its verdict. */
export const VERDICTS = 0;
/** A bit for each verdict, set if it rules out every bucket. */
export const SILENCES = VERDICTS + STRETCH_BYTES * 2 + 512;
export const ALARMS = SILENCES + STRETCH_BYTES / 16 + 64;

/** Pairs start here. The text starts one byte later, so that an odd window fits at its first byte. */
export const INPUT = ALARMS + STRETCH_BYTES * 2 + 128;
export const TEXT = INPUT + 1;

/** Where a search that ran out of room is to go on. */
export const RESUME = INPUT + BLOCK_BYTES + 256;
/** How many stencils it tried. It stops at the first pair after this many, so that its caller can meter the work. */
export const TRIED = RESUME + 4;
export const MAX_TRIED = 4096;
/** Three numbers a hit: its offset from INPUT, its page, and the slots of that page that matched. */
export const HITS = RESUME + 64;
export const HIT_BYTES = 12;
/** A search stops at the first pair after its hits pass this mark. */
export const HITS_FULL = HITS + 1024 * HIT_BYTES;
/** A page holds 32 windows of one bucket, and may have a hit at each pair. */
export const MAX_PAGES = 2048;

/** The rule set's tables start here. Bucket `n` has the pages from entry `n` up to entry `n + 1`. */
export const FIRST_PAGES = HITS_FULL + MAX_PAGES * HIT_BYTES;
/** Two sets, written as a stencil's are. Inside a word, a byte of the first comes just before, and none of the second is near. */
export const WORD_BYTES = FIRST_PAGES + 160;
export const WORD_MARKS = WORD_BYTES + 16;
/** Near is this many bytes back. No escape ends in more letters and digits than `\u0022`. */
export const MARK_REACH_BYTES = 6;
/** For each pair of symbols, four lanes: the buckets that rule the pair out as their 4th, 3rd, 2nd and 1st. */
export const PAIRS = FIRST_PAGES + 256;
/** The same for the pairs that start a byte later. */
export const PAIRS_BETWEEN = PAIRS + SYMBOLS * SYMBOLS * 16;
/** For each page, place in a window and byte: the page's slots that allow the byte there. */
export const PAGES = PAIRS_BETWEEN + SYMBOLS * SYMBOLS * 16;
const PLACES = 16;
export const PLACE_BYTES = 256 * 4;
/** After a page's places: a bit for each slot that has a stencil, and then where each slot's stencil is. */
export const STENCILLED = PLACES * PLACE_BYTES;
export const STENCILS = STENCILLED + 4;
/** After those: the slots whose windows count only where a word starts, and 1 if the page's windows are odd. */
export const WORD_SLOTS = STENCILS + 32 * 4;
export const IS_ODD = WORD_SLOTS + 4;
/** With a few cache lines to spare, so that the same letter in different pages does not compete for one cache set. */
export const PAGE_BYTES = STENCILLED + 192;

/** The first eight places are a window's own bytes. The others reach on, to catch tokens that end too soon. */
export const FAR_0 = 8;
export const FAR_1 = 9;
export const FAR_2 = 11;
export const FAR_3 = 14;
export const FAR_4 = 18;
export const FAR_5 = 23;
export const FAR_6 = 30;
export const FAR_7 = 39;

/**
 * The stencils follow the pages. Each is a byte for its skip, and a row for each part. A part's row opens with its set: for
 * each low half of a byte, a bit for each high half. The three bytes after that are its lengths, and 1 if it is the last.
 */
export const PART_LEAST = 16;
export const PART_MORE = 17;
export const PART_IS_LAST = 18;
export const PART_BYTES = 19;
