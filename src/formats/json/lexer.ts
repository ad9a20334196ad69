// The one JSON lexer. It checks the grammar and notes where each token is. It builds no values, nesting costs it no
// call stack, and it can stop after any byte: so it serves documents, lines that come in chunks, and endless lines.
import { SPACE } from "../../bytes.js";
import { spend } from "../../meter.js";
import { Action, EXPECTED, OPENED, State, TABLE } from "./grammar.js";
import { ESCAPED, Kind, type Tokens } from "./tokens.js";

/** Plain data. */
export interface Lexer {
  state: number;
  depth: number;
  /** A bit for each open container, set for an object. Each number holds 16. */
  readonly objects: number[];
}

export interface Fault {
  /** The first byte that no JSON could have there. The input's end if it is only cut short. */
  readonly offset: number;
  /** In words, or undefined if the fault is the depth. */
  readonly expected: string | undefined;
}

// V8 folds a module's own constants into the loop, and loads imported ones at each use.
const [table, opened] = [TABLE, OPENED];
const { Value, ValueOrClose, Key, KeyOrClose, Colon, AfterValue, InKey, InString } = State;
const { OpenArray, OpenObject, CloseArray, CloseObject, Comma, OpenKey, OpenString, OpenNumber, OpenLiteral } = Action;
const { Escape, CloseKey, CloseValue, CloseNumber } = Action;
const NO_CONTAINER = -1;
/** Where depth is not to be limited. */
const MAX_DEPTH = 2 ** 30;
/** Above this the table is sized once, since each doubling leaves the old one behind until it is collected. */
const LARGE_BYTES = 8 * 1024 * 1024;
const PRECEDES_TOKEN = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number("[{,:".includes(String.fromCharCode(byte))),
);
const STEPS_PER_BYTE = 2;

export function openLexer(): Lexer {
  return { state: State.Start, depth: 0, objects: [0] };
}

function isInObject(objects: readonly number[], depth: number): boolean {
  return ((objects[depth >> 4] >> (depth & 15)) & 1) === 1;
}

function faultAt({ state, depth, objects }: Lexer, offset: number): Fault {
  if (state !== AfterValue) return { offset, expected: EXPECTED[state >> 8] };
  if (depth === 0) return { offset, expected: "the end of the input; several documents are JSON Lines" };
  return { offset, expected: `a comma or ${isInObject(objects, depth) ? "}" : "]"}` };
}

/** Passes over a string's ordinary bytes, four at a time. It may stop short. */
function plainEnd(words: DataView, from: number, to: number): number {
  let at = from;
  for (; at + 4 <= to; at += 4) {
    // A subtraction borrows from a byte that is too small, and flipping bit 1 puts the quote just above the controls.
    const word = words.getInt32(at, true);
    const stops = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
    if (stops !== 0) return at + ((31 - Math.clz32(stops & -stops)) >> 3);
  }
  return at;
}

/** Reads on through `bytes`. Tokens are noted only for a lexer that starts here, and they count from here. */
export function lex(lexer: Lexer, bytes: Uint8Array, maxDepth: number, tokens?: Tokens): Fault | undefined {
  const to = bytes.length;
  const words = new DataView(bytes.buffer, bytes.byteOffset, to);
  const { objects } = lexer;
  let { state, depth } = lexer;
  let scalar = 0;
  // While a container is open its end is unknown, so that slot links it to the container around it.
  let container = NO_CONTAINER;
  let at = 0;
  spend(to * STEPS_PER_BYTE);
  reading: for (; at < to; at++) {
    const cell = state + bytes[at];
    const entry = table[cell];
    if (entry >= 0) {
      state = entry;
      continue;
    }
    switch (entry) {
      case OpenKey:
      case OpenString:
        state = entry === OpenKey ? InKey : InString;
        if (tokens) scalar = tokens.add(entry === OpenKey ? Kind.Key : Kind.String, at);
        at = plainEnd(words, at + 1, to) - 1;
        break;
      case CloseKey:
        state = Colon;
        if (!tokens) break;
        tokens.ends[scalar] = at + 1;
        tokens.lastKey = scalar;
        break;
      case CloseValue:
      case CloseNumber:
        state = AfterValue;
        if (entry === CloseNumber) at--;
        if (tokens) tokens.ends[scalar] = at + 1;
        break;
      case Comma:
        if (depth === 0) break reading;
        state = isInObject(objects, depth) ? Key : Value;
        break;
      case OpenNumber:
      case OpenLiteral:
        state = opened[cell];
        if (tokens) scalar = tokens.add(entry === OpenNumber ? Kind.Number : Kind.Literal, at);
        break;
      case Escape:
        if (tokens) {
          tokens.flags[scalar] = ESCAPED;
          tokens.lastEscaped = scalar;
        }
        if (at + 1 < to && table[opened[cell] + bytes[at + 1]] === state) at = plainEnd(words, at + 2, to) - 1;
        else state = opened[cell];
        break;
      case OpenArray:
      case OpenObject:
        if (++depth > maxDepth) return { offset: at, expected: undefined };
        if (depth >> 4 === objects.length) objects.push(0);
        objects[depth >> 4] =
          (objects[depth >> 4] & ~(1 << (depth & 15))) | ((entry === OpenObject ? 1 : 0) << (depth & 15));
        state = entry === OpenObject ? KeyOrClose : ValueOrClose;
        if (tokens) {
          const outer = container;
          container = tokens.add(entry === OpenObject ? Kind.Object : Kind.Array, at);
          tokens.ends[container] = outer;
        }
        break;
      case CloseArray:
      case CloseObject:
        if (depth === 0 || isInObject(objects, depth) !== (entry === CloseObject)) break reading;
        depth--;
        state = AfterValue;
        if (tokens) {
          const outer = tokens.ends[container];
          tokens.ends[container] = at + 1;
          container = outer;
        }
        break;
      default:
        break reading;
    }
  }
  lexer.state = state;
  lexer.depth = depth;
  return at < to ? faultAt(lexer, at) : undefined;
}

/** Whether the lexer has read a byte-order mark and blanks at most. */
export function isBeforeValue({ state }: Lexer): boolean {
  return state === State.Start || state === State.Blank;
}

/** Ends the input, which had `length` bytes. */
export function endLexer(lexer: Lexer, length: number, tokens?: Tokens): Fault | undefined {
  if (table[lexer.state + SPACE] === CloseNumber) {
    lexer.state = AfterValue;
    if (tokens) tokens.ends[tokens.count - 1] = length;
  }
  return isBeforeValue(lexer) || (lexer.state === AfterValue && lexer.depth === 0) ? undefined : faultAt(lexer, length);
}

/** Each token but the first follows one of these. Those in strings reserve room that is never touched. */
function mostTokens(bytes: Uint8Array): number {
  let count = 1;
  for (let at = 0; at < bytes.length; at++) count += PRECEDES_TOKEN[bytes[at]];
  return count;
}

/** Fills `tokens` from a whole document. Input with nothing but blanks has none, and no fault. */
export function lexDocument(bytes: Uint8Array, tokens: Tokens, maxDepth = MAX_DEPTH): Fault | undefined {
  const lexer = openLexer();
  tokens.clear();
  if (bytes.length > LARGE_BYTES) tokens.reserve(mostTokens(bytes));
  return lex(lexer, bytes, maxDepth, tokens) ?? endLexer(lexer, bytes.length, tokens);
}

export function isBlankDocument(bytes: Uint8Array): boolean {
  const lexer = openLexer();
  return lex(lexer, bytes, 0) === undefined && isBeforeValue(lexer);
}
