// The innermost loops of the JSON lexer. One marks the *stops*, the bytes at which a string may end, 64 bytes at a time.
// The other walks the grammar's table, jumps through each string from stop to stop, and lists tokens.
import {
  AFTER_VALUE,
  ARRAY,
  AT_END,
  BEFORE_COLON,
  BEFORE_KEY,
  BEFORE_VALUE,
  CLOSE_ARRAY,
  CLOSE_NUMBER,
  CLOSE_OBJECT,
  CLOSE_SCALAR,
  COMMA,
  ESCAPE,
  ESCAPED,
  FAULT,
  GO_ON,
  IN_KEY,
  IN_STRING,
  JSON_TEXT,
  KEY,
  KIND_BITS,
  LEFT_CONTAINER,
  LENGTH_SHIFT,
  LINE_END,
  OBJECT,
  OPEN,
  OPEN_CONTAINERS,
  OUTCOME,
  STOPS,
  STRING,
  TOKEN_BYTES,
  TOKENS,
  TOO_DEEP,
  TOP_LEVEL,
  TRANSITIONS,
} from "../json-layout";

const QUOTE: i32 = 0x22;
const MARKS: i32 = TOKENS + 4;

function stopsAt(at: i32): u64 {
  const text = v128.load(at, JSON_TEXT);
  // Flipping this bit turns the quote into a space, and leaves the controls below it.
  const flipped = v128.xor(text, i8x16.splat(2));
  return <u64>i8x16.bitmask(v128.or(i8x16.le_u(flipped, i8x16.splat(0x20)), i8x16.eq(text, i8x16.splat(0x5c))));
}

/** Takes a new text, and puts a stop after it. */
function markStops(length: i32): void {
  store<u8>(length, 0, JSON_TEXT);
  for (let at = 0; at <= length; at += 64) {
    store<u64>(
      at >> 3,
      inline.always(stopsAt(at) | (stopsAt(at + 16) << 16) | (stopsAt(at + 32) << 32) | (stopsAt(at + 48) << 48)),
      STOPS,
    );
  }
}

function nextStop(from: i32): i32 {
  let at = from;
  let stops = load<u64>(at >> 3, STOPS) >> (at & 7);
  while (stops === 0) {
    at = (at & ~7) + 64;
    stops = load<u64>(at >> 3, STOPS);
  }
  return at + <i32>ctz(stops);
}

function byteAt(at: i32): i32 {
  return <i32>load<u8>(at, JSON_TEXT);
}

function transitionOf(state: i32, byte: i32): i32 {
  return <i32>load<u16>((state << 9) + (byte << 1), TRANSITIONS);
}

/** Where the run of digits, or of one blank, ends that this byte is part of. */
function runEnd(from: i32, byte: i32): i32 {
  const isDigit = byte > 0x20;
  const lowest = i8x16.splat(<i8>(isDigit ? 0x30 : byte));
  const span = i8x16.splat(<i8>(isDigit ? 9 : 0));
  let at = from;
  let others = 0;
  do {
    others = i8x16.bitmask(i8x16.le_u(i8x16.sub(v128.load(at, JSON_TEXT), lowest), span)) ^ 0xffff;
    at += 16;
  } while (others === 0);
  return at - 16 + ctz(others);
}

function close(token: i32, end: i32): void {
  store<i32>(token, load<i32>(token, MARKS) | ((end - load<i32>(token, TOKENS)) << LENGTH_SHIFT), MARKS);
}

/**
 * Reads the text from `from` to `to`, inside a container of the kind `outer`, with room for `levels` more. From 0, the
 * text is a new one. Tokens' offsets count from `-origin`. Returns where it stopped, and writes OUTCOME.
 */
export function findTokens(
  from: i32,
  to: i32,
  origin: i32,
  firstState: i32,
  outer: i32,
  levels: i32,
  byLines: bool,
): i32 {
  if (from === 0) markStops(to);
  let state = firstState;
  let inside = outer;
  let depth = 0;
  let token = 0;
  let outcome = AT_END;
  let at = from;
  // It starts a byte early, so that it has a length even if it ends at once.
  store<i32>(0, origin - 1, TOKENS);
  store<i32>(0, 0, MARKS);
  while (at < to) {
    if (state === IN_KEY || state === IN_STRING) {
      at = inline.always(nextStop(at));
      if (at === to) break;
    }
    const byte = byteAt(at);
    let transition = transitionOf(state, byte);
    if (transition >> 8 === CLOSE_NUMBER) {
      close(token, origin + at);
      state = transition & 0xff;
      transition = transitionOf(state, byte);
    }
    const action = transition >> 8;
    if (action >= OPEN) {
      const kind = action - OPEN;
      token += TOKEN_BYTES;
      store<i32>(token, origin + at, TOKENS);
      if (kind <= STRING) {
        const end = inline.always(nextStop(at + 1));
        // Nearly every string has no escape, and a colon or a comma after it. That takes one step here, and not three.
        if (byteAt(end) === QUOTE) {
          store<i32>(token, kind | ((end + 1 - at) << LENGTH_SHIFT), MARKS);
          at = end + 1;
          if (kind === KEY) {
            state = BEFORE_COLON;
            if (byteAt(at) !== 0x3a) continue;
            state = BEFORE_VALUE;
          } else {
            state = AFTER_VALUE;
            if (byteAt(at) !== 0x2c || inside !== OBJECT) continue;
            state = BEFORE_KEY;
          }
          at++;
          continue;
        }
      } else if (kind >= ARRAY) {
        if (depth === levels) {
          outcome = TOO_DEEP;
          break;
        }
        inside = kind;
        store<i32>(depth++ << 2, token, OPEN_CONTAINERS);
      }
      store<i32>(token, kind, MARKS);
    } else if (action === GO_ON) {
      if (transition === state && transitionOf(state, byteAt(at + 1)) === state) {
        at = inline.always(runEnd(at + 1, byte));
        continue;
      }
    } else if (action === COMMA && inside !== TOP_LEVEL) transition = inside === OBJECT ? BEFORE_KEY : BEFORE_VALUE;
    else if (action === CLOSE_SCALAR) close(token, origin + at + 1);
    else if (action === ESCAPE) store<i32>(token, load<i32>(token, MARKS) | ESCAPED, MARKS);
    else if (action === (inside === OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY) && inside !== TOP_LEVEL) {
      if (depth === 0) {
        outcome = LEFT_CONTAINER;
        state = transition & 0xff;
        at++;
        break;
      }
      close(load<i32>(--depth << 2, OPEN_CONTAINERS), origin + at + 1);
      inside = depth === 0 ? outer : load<i32>(load<i32>((depth - 1) << 2, OPEN_CONTAINERS), MARKS) & KIND_BITS;
    } else if (action === LINE_END && byLines && state === AFTER_VALUE && inside === TOP_LEVEL)
      transition = BEFORE_VALUE;
    else if (action !== LINE_END || byLines) {
      outcome = FAULT;
      break;
    }
    state = transition & 0xff;
    at++;
  }
  store<i32>(OUTCOME, state);
  store<i32>(OUTCOME, depth, 4);
  store<i32>(OUTCOME, token, 8);
  store<i32>(OUTCOME, outcome, 12);
  return at;
}
