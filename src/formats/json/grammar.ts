// JSON's grammar as a table of states, so that reading can stop after any byte. Only nesting is left to the lexer.
import * as layout from "../../search/simd/json-layout.js";

const { GO_ON, FAULT, COMMA, ESCAPE, CLOSE_SCALAR, CLOSE_NUMBER, CLOSE_ARRAY, CLOSE_OBJECT, OPEN } = layout;

export const State = {
  Value: layout.BEFORE_VALUE,
  Key: layout.BEFORE_KEY,
  InKey: layout.IN_KEY,
  InString: layout.IN_STRING,
  Start: 4,
  /** After a byte-order mark or blanks, with no value yet. */
  Blank: 5,
  ValueOrClose: 6,
  KeyOrClose: 7,
  Colon: layout.BEFORE_COLON,
  AfterValue: layout.AFTER_VALUE,
} as const;

const { Start, Blank, Value, ValueOrClose, Key, KeyOrClose, Colon, AfterValue, InKey, InString } = State;
const BLANKS = " \t\r";
const DIGITS = "0123456789";
const A_VALUE = "a value";
const A_KEY = "a key in double quotes";
const STRING_REST = "a valid escape or the rest of a string, with no raw control character";

/** By state times 256, plus byte: the action times 256, plus the next state. */
export const TRANSITIONS = new Uint16Array(layout.MAX_STATES * 256).fill(FAULT << 8);
/** By state: what may come next, in words. After a value, that depends on the container. */
export const EXPECTED = [A_VALUE, A_KEY, STRING_REST, STRING_REST, A_VALUE, A_VALUE, A_VALUE, A_KEY, "a colon", ""];

function newState(expected: string): number {
  return EXPECTED.push(expected) - 1;
}

function on(states: readonly number[], characters: string, next: number, action = GO_ON): void {
  for (const state of states)
    for (const character of characters) TRANSITIONS[state * 256 + character.charCodeAt(0)] = (action << 8) | next;
}

/** A new state, from which one character of each of these strings leads to `next`. */
function spelling([choices, ...rest]: readonly string[], expected: string, next: number, action = GO_ON): number {
  const state = newState(expected);
  if (rest.length > 0) on([state], choices, spelling(rest, expected, next, action));
  else on([state], choices, next, action);
  return state;
}

const BEFORE_VALUE = [Start, Blank, Value, ValueOrClose];
for (const state of [Start, Blank, Value, ValueOrClose, Key, KeyOrClose, Colon, AfterValue]) {
  const next = state === Start ? Blank : state;
  on([state], BLANKS, next);
  on([state], "\n", next, layout.LINE_END);
}
on([Start], "\xef", spelling([..."\xbb\xbf"], A_VALUE, Blank));
on(BEFORE_VALUE, "[", ValueOrClose, OPEN + layout.ARRAY);
on(BEFORE_VALUE, "{", KeyOrClose, OPEN + layout.OBJECT);
on([ValueOrClose, AfterValue], "]", AfterValue, CLOSE_ARRAY);
on([KeyOrClose, AfterValue], "}", AfterValue, CLOSE_OBJECT);
on([AfterValue], ",", Value, COMMA);
on([Colon], ":", Value);
for (const [first, ...rest] of ["true", "false", "null"])
  on(BEFORE_VALUE, first, spelling(rest, A_VALUE, AfterValue, CLOSE_SCALAR), OPEN + layout.LITERAL);

on([Key, KeyOrClose], '"', InKey, OPEN + layout.KEY);
on(BEFORE_VALUE, '"', InString, OPEN + layout.STRING);
for (const inside of [InKey, InString]) {
  const escaped = spelling(['"\\/bfnrt'], STRING_REST, inside);
  TRANSITIONS.fill(inside, inside * 256 + 0x20, inside * 256 + 256);
  on([inside], '"', inside === InKey ? Colon : AfterValue, CLOSE_SCALAR);
  on([inside], "\\", escaped, ESCAPE);
  on([escaped], "u", spelling(new Array(4).fill(`${DIGITS}abcdefABCDEF`), STRING_REST, inside));
}

const [minus, zero, whole, point, fraction, letterE, sign, exponent] = Array.from({ length: 8 }, () =>
  newState("a digit"),
);
/** The states in which a number may end. */
export const WHOLE_NUMBERS: readonly number[] = [zero, whole, fraction, exponent];
for (const state of WHOLE_NUMBERS) TRANSITIONS.fill((CLOSE_NUMBER << 8) | AfterValue, state * 256, state * 256 + 256);
on(BEFORE_VALUE, "-", minus, OPEN + layout.NUMBER);
on(BEFORE_VALUE, DIGITS, whole, OPEN + layout.NUMBER);
on(BEFORE_VALUE, "0", zero, OPEN + layout.NUMBER);
on([minus, whole], DIGITS, whole);
on([minus], "0", zero);
on([zero, whole], ".", point);
on([point, fraction], DIGITS, fraction);
on([zero, whole, fraction], "eE", letterE);
on([letterE], "+-", sign);
on([letterE, sign, exponent], DIGITS, exponent);
