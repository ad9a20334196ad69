// The memory of the loop that strips escape sequences. Both the TypeScript and the AssemblyScript side compile this file.

/** The most input that the loop takes at once. */
export const TERMINAL_BLOCK_BYTES = 16384;
/** The loop reads and writes sixteen bytes at a time, past the end. */
const PADDED_BYTES = TERMINAL_BLOCK_BYTES + 64;
export const ROW_BYTES = 12;

/** The grammar's two tables, with room for eight states. */
export const ACTION_TABLE = 0;
export const STATE_TABLE = ACTION_TABLE + 8 * 256;
export const RAW_TEXT = STATE_TABLE + 8 * 256;
export const SHOWN_TEXT = RAW_TEXT + PADDED_BYTES;
/** Rows, as `pieces.ts` and `decoded.ts` describe them. A byte makes at most one piece and two seams. */
export const PIECES = SHOWN_TEXT + PADDED_BYTES;
export const SEAMS = PIECES + PADDED_BYTES * ROW_BYTES;

/** What a run leaves, a number each. The last two are offsets in the block's input and in its text, or NOWHERE. */
export const LAST_STATE = SEAMS + 2 * PADDED_BYTES * ROW_BYTES;
export const SHOWN_BYTES = LAST_STATE + 4;
export const PIECES_END = SHOWN_BYTES + 4;
export const SEAMS_END = PIECES_END + 4;
export const SHOWN_TO = SEAMS_END + 4;
export const SAVED_AT = SHOWN_TO + 4;
export const TERMINAL_MEMORY_BYTES = SAVED_AT + 4;

export const NOWHERE = -1;
/** In SHOWN_TO, once a long lack of visible bytes has been read as a line break. */
export const BROKEN = -2;
/** Further on than any block ends. */
export const NEVER = 1 << 30;
