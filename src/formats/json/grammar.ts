// JSON's grammar as a table of states, so that reading can stop after any byte. Only nesting is left to the lexer.

/** Each is the offset of its row in the table. */
export const State = {
  Start: 0x000,
  /** After a byte-order mark or blanks, with no value yet. */
  Blank: 0x100,
  Value: 0x200,
  ValueOrClose: 0x300,
  Key: 0x400,
  KeyOrClose: 0x500,
  Colon: 0x600,
  AfterValue: 0x700,
  InKey: 0x800,
  InString: 0x900,
} as const;

/** What the table holds, in place of the next state, where the lexer has more to do. */
export const Action = {
  Fault: -1,
  OpenArray: -2,
  OpenObject: -3,
  CloseArray: -4,
  CloseObject: -5,
  Comma: -6,
  OpenKey: -7,
  OpenString: -8,
  OpenNumber: -9,
  OpenLiteral: -10,
  Escape: -11,
  CloseKey: -12,
  /** With this byte. */
  CloseValue: -13,
  /** Before this byte. */
  CloseNumber: -14,
} as const;

const STATES = 48;
/** By state plus byte: the next state, or an action. */
export const TABLE = new Int16Array(STATES * 256).fill(Action.Fault);
/** Likewise, the next state after an action that opens a scalar or an escape. */
export const OPENED = new Int16Array(STATES * 256);
/** By row: what may come next, in words. */
export const EXPECTED: string[] = [];

const BLANKS = " \t\n\r";
const DIGITS = "0123456789";
const VALUE = "a value";
const STRING_REST = "a valid escape or the rest of a string, with no raw control character";

function newState(expected: string): number {
  return (EXPECTED.push(expected) - 1) * 256;
}

function on(states: readonly number[], characters: string, entry: number, opened = 0): void {
  for (const state of states) {
    for (const character of characters) {
      TABLE[state + character.charCodeAt(0)] = entry;
      OPENED[state + character.charCodeAt(0)] = opened;
    }
  }
}

/** The state that reads these characters one by one, and then takes `entry`. */
function spell(characters: readonly string[], entry: number, expected: string): number {
  return characters.reduceRight((next, choices) => {
    const state = newState(expected);
    on([state], choices, next);
    return state;
  }, entry);
}

const { Start, Blank, Value, ValueOrClose, Key, KeyOrClose, Colon, AfterValue, InKey, InString } = State;
const KEY = "a key in double quotes";
for (const expected of [VALUE, VALUE, VALUE, VALUE, KEY, KEY, "a colon", "", STRING_REST, STRING_REST])
  newState(expected);

const BEFORE_VALUE = [Start, Blank, Value, ValueOrClose];
for (const state of [Blank, Value, ValueOrClose, Key, KeyOrClose, Colon, AfterValue]) on([state], BLANKS, state);
on([Start], BLANKS, Blank);
on([Start], "\xef", spell([..."\xbb\xbf"], Blank, VALUE));
on(BEFORE_VALUE, "[", Action.OpenArray);
on(BEFORE_VALUE, "{", Action.OpenObject);
on([ValueOrClose, AfterValue], "]", Action.CloseArray);
on([KeyOrClose, AfterValue], "}", Action.CloseObject);
on([AfterValue], ",", Action.Comma);
on([Colon], ":", Value);
for (const [first, ...rest] of ["true", "false", "null"])
  on(BEFORE_VALUE, first, Action.OpenLiteral, spell(rest, Action.CloseValue, VALUE));

on([Key, KeyOrClose], '"', Action.OpenKey);
on(BEFORE_VALUE, '"', Action.OpenString);
for (const inside of [InKey, InString]) {
  const escaped = newState(STRING_REST);
  TABLE.fill(inside, inside + 0x20, inside + 256);
  on([inside], '"', inside === InKey ? Action.CloseKey : Action.CloseValue);
  on([inside], "\\", Action.Escape, escaped);
  on([escaped], '"\\/bfnrt', inside);
  on([escaped], "u", spell(new Array(4).fill(`${DIGITS}abcdefABCDEF`), inside, STRING_REST));
}

const [minus, zero, whole, point, fraction, letterE, sign, exponent] = Array.from({ length: 8 }, () =>
  newState("a digit"),
);
for (const state of [zero, whole, fraction, exponent]) TABLE.fill(Action.CloseNumber, state, state + 256);
on(BEFORE_VALUE, "-", Action.OpenNumber, minus);
on(BEFORE_VALUE, DIGITS, Action.OpenNumber, whole);
on(BEFORE_VALUE, "0", Action.OpenNumber, zero);
on([minus, whole], DIGITS, whole);
on([minus], "0", zero);
on([zero, whole], ".", point);
on([point, fraction], DIGITS, fraction);
on([zero, whole, fraction], "eE", letterE);
on([letterE], "+-", sign);
on([letterE, sign, exponent], DIGITS, exponent);
