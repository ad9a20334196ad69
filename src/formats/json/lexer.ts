// The one JSON lexer. It checks the grammar and notes where each token is. It builds no values, nesting costs it no
// call stack, and it can stop after any byte: so it serves documents, lines that come in chunks, and endless lines.
import { copyBytes } from "../../bytes.js";
import { spend } from "../../meter.js";
import { instantiate } from "../../search/simd/instance.js";
import * as layout from "../../search/simd/json-layout.js";
import { JSON_WASM } from "../../search/simd/wasm.generated.js";
import { EXPECTED, State, TRANSITIONS, WHOLE_NUMBERS } from "./grammar.js";
import type { Tokens } from "./tokens.js";

/** Plain data. */
export interface Lexer {
  state: number;
  depth: number;
  /** A bit for each open container, set for an object. Each number holds 16. */
  readonly objects: number[];
  /** Whether each line must be one whole document. */
  readonly byLines: boolean;
}

export interface Fault {
  /** The first byte that no JSON could have there. The input's end if it is only cut short. */
  readonly offset: number;
  /** In words, or undefined if the fault is the depth. */
  readonly expected: string | undefined;
}

/** This thread's instance of the innermost loop, whose memory json-layout.ts describes. */
interface Loop {
  readonly bytes: Uint8Array;
  readonly numbers: Int32Array;
  findTokens(
    from: number,
    to: number,
    origin: number,
    state: number,
    outer: number,
    levels: number,
    byLines: boolean,
  ): number;
}

const { JSON_BLOCK_BYTES, JSON_TEXT, TOKEN_BYTES, ARRAY, OBJECT, TOP_LEVEL, FAULT, TOO_DEEP, LEFT_CONTAINER } = layout;
const [TOKENS, OPEN_CONTAINERS, OUTCOME] = [layout.TOKENS / 4, layout.OPEN_CONTAINERS / 4, layout.OUTCOME / 4];
/** Where depth is not to be limited. */
export const ANY_DEPTH = 2 ** 30;
const RUN_STEPS = 30;

let instance: Loop | undefined;

function newLoop(): Loop {
  const { memory, exports } = instantiate<Pick<Loop, "findTokens">>(JSON_WASM, layout.JSON_MEMORY_BYTES);
  new Uint16Array(memory.buffer, layout.TRANSITIONS).set(TRANSITIONS);
  return {
    bytes: new Uint8Array(memory.buffer),
    numbers: new Int32Array(memory.buffer),
    findTokens: exports.findTokens,
  };
}

export function openLexer(byLines = false): Lexer {
  return { state: State.Start, depth: 0, objects: [0], byLines };
}

function innermost({ objects, depth }: Lexer): number {
  if (depth === 0) return TOP_LEVEL;
  return (objects[depth >> 4] >> (depth & 15)) & 1 ? OBJECT : ARRAY;
}

function enter(lexer: Lexer, kind: number): void {
  const depth = ++lexer.depth;
  const others = depth & 15 ? lexer.objects[depth >> 4] & ((1 << (depth & 15)) - 1) : 0;
  lexer.objects[depth >> 4] = others | ((kind === OBJECT ? 1 : 0) << (depth & 15));
}

function faultAt(lexer: Lexer, offset: number): Fault {
  if (lexer.state !== State.AfterValue) return { offset, expected: EXPECTED[lexer.state] };
  if (lexer.depth === 0) return { offset, expected: "the end of the input; several documents are JSON Lines" };
  return { offset, expected: `a comma or ${innermost(lexer) === OBJECT ? "}" : "]"}` };
}

/** Reads on through a range of `bytes`. Tokens are noted only for a lexer that starts there, and offsets count from there. */
export function lex(
  lexer: Lexer,
  bytes: Uint8Array,
  from: number,
  to: number,
  maxDepth: number,
  tokens?: Tokens,
): Fault | undefined {
  instance ??= newLoop();
  const { numbers, findTokens } = instance;
  /** The tokens of the containers that are open from one run of the loop to the next. */
  let open: number[] | undefined;
  for (let origin = 0; from + origin < to; origin += JSON_BLOCK_BYTES) {
    const length = Math.min(to - from - origin, JSON_BLOCK_BYTES);
    copyBytes(bytes, from + origin, from + origin + length, instance.bytes, JSON_TEXT);
    for (let at = 0; at < length; ) {
      const stoppedAt = findTokens(
        at,
        length,
        origin,
        lexer.state,
        innermost(lexer),
        maxDepth - lexer.depth,
        lexer.byLines,
      );
      spend(RUN_STEPS + stoppedAt - at);
      at = stoppedAt;
      const stop = numbers[OUTCOME + 3];
      const first = tokens ? tokens.count - 1 : 0;
      if (tokens) {
        const count = numbers[OUTCOME + 2] / TOKEN_BYTES;
        tokens.append(numbers, TOKENS, count, ((tokens.count + count) * (to - from)) / (origin + length));
        if (stop === LEFT_CONTAINER) tokens.close(open?.pop() as number, origin + at);
      }
      lexer.state = numbers[OUTCOME];
      if (stop === LEFT_CONTAINER) lexer.depth--;
      for (let level = 0; level < numbers[OUTCOME + 1]; level++) {
        const place = numbers[OPEN_CONTAINERS + level];
        enter(lexer, numbers[TOKENS + place / 4 + 1] & layout.KIND_BITS);
        open ??= [];
        if (tokens) open.push(first + place / TOKEN_BYTES);
      }
      if (stop === TOO_DEEP) return { offset: origin + at, expected: undefined };
      if (stop === FAULT) return faultAt(lexer, origin + at);
    }
  }
  return undefined;
}

/** Whether the lexer has read a byte-order mark and blanks at most. */
export function isBeforeValue({ state }: Lexer): boolean {
  return state === State.Start || state === State.Blank;
}

/** Ends the input, which had `length` bytes. */
export function endLexer(lexer: Lexer, length: number, tokens?: Tokens): Fault | undefined {
  if (lexer.state !== State.AfterValue && WHOLE_NUMBERS.includes(lexer.state)) {
    lexer.state = State.AfterValue;
    tokens?.close(tokens.count - 1, length);
  }
  return isBeforeValue(lexer) || (lexer.state === State.AfterValue && lexer.depth === 0)
    ? undefined
    : faultAt(lexer, length);
}

/** Fills `tokens` from a whole document. Input with nothing but blanks has none, and no fault. */
export function lexDocument(bytes: Uint8Array, tokens: Tokens, maxDepth = ANY_DEPTH): Fault | undefined {
  const lexer = openLexer();
  tokens.clear();
  return lex(lexer, bytes, 0, bytes.length, maxDepth, tokens) ?? endLexer(lexer, bytes.length, tokens);
}

export function isBlankDocument(bytes: Uint8Array): boolean {
  const lexer = openLexer();
  return lex(lexer, bytes, 0, bytes.length, 0) === undefined && isBeforeValue(lexer);
}
