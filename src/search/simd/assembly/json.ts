// The innermost loop for JSON: it walks the grammar's table, passes over strings sixteen bytes at a time, and lists tokens.
import {
  AFTER_VALUE,
  ARRAY,
  AT_END,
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
  LEFT_CONTAINER,
  LINE_END,
  OBJECT,
  OPEN,
  OPEN_CONTAINERS,
  OUTCOME,
  TOKEN_BYTES,
  TOKENS,
  TOO_DEEP,
  TOP_LEVEL,
  TRANSITIONS,
} from "../json-layout";

/** The next quote, backslash or control character. A zero follows the text. */
function plainEnd(from: i32): i32 {
  let at = from;
  let stops = 0;
  do {
    const text = v128.load(at, JSON_TEXT);
    const marks = v128.or(i8x16.eq(text, i8x16.splat(0x22)), i8x16.eq(text, i8x16.splat(0x5c)));
    stops = i8x16.bitmask(v128.or(marks, i8x16.lt_u(text, i8x16.splat(0x20))));
    at += 16;
  } while (stops === 0);
  return at - 16 + ctz(stops);
}

/**
 * Reads the text from `from` to `to`, inside a container of the kind `outer`, with room for `levels` more.
 * Tokens' offsets count from `-origin`. Returns where it stopped, and writes OUTCOME.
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
  let state = firstState;
  let inside = outer;
  let depth = 0;
  let token = 0;
  let stop = AT_END;
  let at = from;
  store<u8>(to, 0, JSON_TEXT);
  store<i32>(0, 0, TOKENS);
  store<i32>(0, -1, TOKENS + 8);
  if (state === IN_KEY || state === IN_STRING) at = plainEnd(at);
  for (; at < to; at++) {
    const byte = <i32>load<u8>(at, JSON_TEXT);
    let transition = <i32>load<u16>((state << 9) + (byte << 1), TRANSITIONS);
    // In a run of digits or blanks the state stays, and the next byte need not wait for this one.
    if (transition === state) continue;
    if (transition >> 8 === CLOSE_NUMBER) {
      store<i32>(token, origin + at, TOKENS + 8);
      state = transition & 0xff;
      transition = <i32>load<u16>((state << 9) + (byte << 1), TRANSITIONS);
    }
    const action = transition >> 8;
    if (action >= OPEN) {
      token += TOKEN_BYTES;
      store<i32>(token, action - OPEN, TOKENS);
      store<i32>(token, origin + at, TOKENS + 4);
      if (action >= OPEN + ARRAY) {
        if (depth === levels) {
          stop = TOO_DEEP;
          break;
        }
        inside = action - OPEN;
        store<i32>(depth++ << 2, token, OPEN_CONTAINERS);
      }
    } else if (action === CLOSE_SCALAR) store<i32>(token, origin + at + 1, TOKENS + 8);
    else if (action === COMMA && inside !== TOP_LEVEL) transition = inside === OBJECT ? BEFORE_KEY : BEFORE_VALUE;
    else if (action === ESCAPE) store<i32>(token, load<i32>(token, TOKENS) | ESCAPED, TOKENS);
    else if (action === (inside === OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY) && inside !== TOP_LEVEL) {
      if (depth === 0) {
        stop = LEFT_CONTAINER;
        state = transition & 0xff;
        at++;
        break;
      }
      store<i32>(load<i32>(--depth << 2, OPEN_CONTAINERS), origin + at + 1, TOKENS + 8);
      inside = depth === 0 ? outer : load<i32>(load<i32>((depth - 1) << 2, OPEN_CONTAINERS), TOKENS);
    } else if (action === LINE_END && byLines && state === AFTER_VALUE && inside === TOP_LEVEL)
      transition = BEFORE_VALUE;
    else if (action !== GO_ON && (action !== LINE_END || byLines)) {
      stop = FAULT;
      break;
    }
    state = transition & 0xff;
    if (state === IN_KEY || state === IN_STRING) at = inline.always(plainEnd(at + 1)) - 1;
  }
  store<i32>(OUTCOME, state);
  store<i32>(OUTCOME, depth, 4);
  store<i32>(OUTCOME, token, 8);
  store<i32>(OUTCOME, stop, 12);
  return at;
}
