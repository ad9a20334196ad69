// The memory of the loop that finds JSON's tokens. Both the TypeScript and the AssemblyScript side compile this file.

/** The most text that the loop takes at once. */
export const JSON_BLOCK_BYTES = 16384;
export const MAX_STATES = 48;

/** Two bytes for each state and byte: the next state, and the action to take besides. */
export const TRANSITIONS = 0;
export const JSON_TEXT = TRANSITIONS + MAX_STATES * 256 * 2;
/** A bit for each byte of the text, set for a quote, a backslash or a control character. */
export const STOPS = JSON_TEXT + JSON_BLOCK_BYTES + 128;
/** Two numbers a token: its start, and its mark. The first token stands for a scalar that began earlier. */
export const TOKENS = STOPS + JSON_BLOCK_BYTES / 8 + 16;
export const TOKEN_BYTES = 8;
/** Where in TOKENS each container is that this run has opened and not closed. */
export const OPEN_CONTAINERS = TOKENS + (JSON_BLOCK_BYTES + 1) * TOKEN_BYTES;
/** What a run leaves: the state, how many containers are open, how many bytes of tokens there are, and why it stopped. */
export const OUTCOME = OPEN_CONTAINERS + JSON_BLOCK_BYTES * 4;
export const JSON_MEMORY_BYTES = OUTCOME + 16;

/** A token's mark has its kind, then its flags, and then its length, which is 0 until it has ended. */
export const KIND_BITS = 7;
export const LENGTH_SHIFT = 5;

/** The kinds of token. */
export const KEY = 0;
export const STRING = 1;
export const NUMBER = 2;
export const LITERAL = 3;
export const ARRAY = 4;
export const OBJECT = 5;
/** In place of the kind of the innermost container. */
export const TOP_LEVEL = 6;
/** A flag for a string that has a backslash. */
export const ESCAPED = 8;

/** The actions. Those from OPEN on open a token of the kind that they are over it. */
export const GO_ON = 0;
export const FAULT = 1;
export const COMMA = 2;
export const ESCAPE = 3;
/** A scalar ends with this byte. */
export const CLOSE_SCALAR = 4;
/** A number ended before this byte, which is then read again. */
export const CLOSE_NUMBER = 5;
export const CLOSE_ARRAY = 6;
export const CLOSE_OBJECT = 7;
export const LINE_END = 8;
export const OPEN = 9;

/** The states that the loop itself must know. */
export const BEFORE_VALUE = 0;
export const BEFORE_KEY = 1;
export const IN_KEY = 2;
export const IN_STRING = 3;
export const BEFORE_COLON = 8;
export const AFTER_VALUE = 9;

/** Why a run stopped, besides FAULT. */
export const AT_END = 0;
export const TOO_DEEP = 2;
/** It closed a container that it had not opened. */
export const LEFT_CONTAINER = 3;
