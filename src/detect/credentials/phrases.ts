// The reader's tables are written as *phrases*, which are matched at a cursor, forwards or backwards.
//
//   a|b   either         ‹a|b›   either, within a phrase      ^    what follows is only looked at
//   ¦     a bar          \n      a line break                 …    up to a few dozen characters of the line
//
// A capital letter, a blank, `0` and `'` stand for what `RUNS` and `SINGLES` say. All else stands for itself, in any case.
import { CARRIAGE_RETURN, NO_BYTES } from "../../bytes.js";
import { BLANKS, bytesOf, type Cursor, END, IN_LINE, IN_NAME, LINE_ENDS, QUOTES, SPECIAL } from "./cursor.js";

const ANYTHING = "\x01";
/** What is left of a phrase may open with these: any number of the next symbol, and the number of a table that fitted. */
const MORE = "\x02";
const FITTED = "\x03";
const BETWEEN = "\xff";
const MAX_TABLES = 64;
const MAX_SKIPPED = 48;

/** One or more: blanks, digits, dots, a word, lower case, upper case, a name, a path, a term, a list's item, and arguments. */
const RUNS: Readonly<Record<string, Uint8Array>> = {
  " ": BLANKS,
  0: bytesOf(/\d/),
  D: bytesOf(/\./),
  W: bytesOf(/[a-z]/i),
  L: bytesOf(/[a-z_]/),
  U: bytesOf(/[A-Z\d_.-]/),
  N: IN_NAME,
  P: bytesOf(/[\w./#@%[\]-]/),
  T: bytesOf(/[^ \t\r\n\0:]/),
  I: bytesOf(/[\w+/=.@~$!#*-]/),
  G: bytesOf(/[^()\r\n\0]/),
};
/** Just one: a quote, a letter, a capital, a hex digit, no blank, the boundary of a name, and the end of a line or of all. */
const SINGLES: typeof RUNS = {
  "'": QUOTES,
  A: bytesOf(/[a-z]/i),
  C: bytesOf(/[A-Z]/),
  H: bytesOf(/[\dA-F]/),
  S: bytesOf(/[^ \t\r\n\0]/),
  B: bytesOf(/[^\w.\\-]/, true),
  E: LINE_ENDS,
  [ANYTHING]: IN_LINE,
};

/**
 * A state of matching stands for what is left of each phrase that fits so far. It is the offset of its row in `steps`,
 * plus flags: a phrase has ended, it stands at a `^`, it is within a `…`, and a phrase could go on.
 */
type State = number;
/** A table is compiled when it is first used, since most texts need few. */
export interface Phrases {
  start: State;
  readonly compile: () => State;
}
const [IS_MATCH, IS_CUT, IS_SKIPPING, GOES_ON] = [1, 2, 4, 8];
const FLAGS = 15;
const ROW_LENGTH = END + FLAGS + 1;

/** By state and character: the next state, or 0 until that is first needed. There are a few thousand, whatever the text. */
let steps = new Int32Array(64 * ROW_LENGTH);
const states = new Map<string, State>();
/** By row: its phrases, each with `BETWEEN` after it, which takes far less memory than a list. The first is unused. */
const restsByRow = [""];
/** By row, for `together`: a flag for each table that has fitted. */
const fittedByRow = [NO_BYTES];

const rowOf = (state: State): number => (state / ROW_LENGTH) | 0;
const restsOf = (state: State): string[] => restsByRow[rowOf(state)].split(BETWEEN).slice(0, -1);

function stateOf(given: readonly string[]): State {
  const all = new Set(given);
  for (const rest of all) if (rest[0] === MORE || rest[0] === "^") all.add(rest.slice(rest[0] === MORE ? 2 : 1));
  const isMatch = all.has("");
  // `…` and terms take as little as they can.
  const rests = [...all].filter((rest) => !(isMatch && (rest.includes(ANYTHING) || rest.includes("T"))));
  const key = [...rests.sort(), ""].join(BETWEEN);
  let state = states.get(key);
  if (state) return state;
  state = restsByRow.length * ROW_LENGTH + (isMatch ? IS_MATCH : 0);
  const fitted = new Uint8Array(MAX_TABLES);
  for (const rest of rests) {
    if (rest[0] === "^") state |= IS_CUT;
    if (rest[0] === MORE && rest[1] === ANYTHING) state |= IS_SKIPPING;
    if (rest[0] === FITTED) fitted[rest.charCodeAt(1)] = 1;
    else if (rest !== "" && rest !== "^") state |= GOES_ON;
  }
  states.set(key, state);
  restsByRow.push(key);
  fittedByRow.push(fitted);
  if (steps.length < restsByRow.length * ROW_LENGTH) {
    const fewer = steps;
    steps = new Int32Array(2 * fewer.length);
    steps.set(fewer);
  }
  return state;
}

function addStep(state: State, char: number): State {
  const written = String.fromCharCode(SINGLES.C[char] ? char | 0x20 : char);
  const fits = (symbol: string): boolean =>
    ((RUNS[symbol] ?? SINGLES[symbol])?.[char] ?? Number(symbol === written)) === 1;
  const rests: string[] = [];
  for (const rest of restsOf(state)) {
    if (rest[0] === FITTED || (rest[0] === MORE && fits(rest[1]))) rests.push(rest);
    else if (rest[0] === "\n" && char === CARRIAGE_RETURN) rests.push(MORE + rest);
    else if (rest[0] !== MORE && rest[0] !== "^" && fits(rest[0]))
      rests.push(rest[0] in RUNS ? MORE + rest : rest.slice(1));
  }
  const next = stateOf(rests);
  steps[(state & ~FLAGS) + char] = next;
  return next;
}

const after = (state: State, char: number): State => steps[(state & ~FLAGS) + char] || addStep(state, char);

function startOf(table: Phrases): State {
  table.start ||= table.compile();
  return table.start;
}

function spellings(source: string): string[] {
  const parts = (source.match(/‹[^›]*›|[^‹]+/g) ?? []).map((part) =>
    part[0] === "‹" ? part.slice(1, -1).split("|") : [part],
  );
  return parts.reduce((heads, choices) => heads.flatMap((head) => choices.map((choice) => head + choice)), [""]);
}

function compile(sources: readonly string[], isBackward: boolean): State {
  const all = sources.flatMap((source) => source.split(/\|(?![^‹]*›)/)).flatMap(spellings);
  return stateOf(
    all.map((phrase) => {
      const bytes = Buffer.from(phrase.replaceAll("¦", "|").replaceAll("…", ANYTHING));
      const rest = (isBackward ? bytes.reverse() : bytes).toString("latin1").replaceAll(ANYTHING, MORE + ANYTHING);
      return isBackward || rest.includes("^") ? rest : `${rest}^`;
    }),
  );
}

export const phrases = (...sources: string[]): Phrases => ({ start: 0, compile: () => compile(sources, false) });
/** Phrases that are read backwards. */
export const leads = (...sources: string[]): Phrases => ({ start: 0, compile: () => compile(sources, true) });

/** One table for `fittedBefore` to try them all at once. */
export function together(tables: readonly Phrases[]): Phrases {
  const marked = (table: Phrases, index: number): string[] =>
    restsOf(startOf(table)).map((rest) => rest + FITTED + String.fromCharCode(index));
  return { start: 0, compile: () => stateOf(tables.flatMap(marked)) };
}

/** Whether a phrase opens with these characters, or ends among them. */
export function mayOpen(table: Phrases, chars: readonly number[]): boolean {
  const state = chars.reduce((state, char) => (state & IS_MATCH ? state : after(state, char)), startOf(table));
  return (state & (IS_MATCH | GOES_ON)) !== 0;
}

/** Where the longest phrase from a place ends, or -1. */
function endOfPhrase(cursor: Cursor, table: Phrases, from: number): number {
  const { text, end, at: home } = cursor;
  let found = -1;
  let cut = from;
  for (
    let at = from, state = startOf(table), skipped = 0, char = 0;
    state & GOES_ON && char !== END && skipped < MAX_SKIPPED;
  ) {
    if (at < end && SPECIAL[text[at]] === 0) char = text[at++];
    else {
      cursor.at = at;
      char = cursor.next();
      at = cursor.at;
      cursor.at = home;
    }
    state = after(state, char);
    if (state & IS_CUT) cut = at;
    if (state & IS_MATCH) found = cut;
    if (state & IS_SKIPPING) skipped++;
  }
  return found;
}

export function sees(cursor: Cursor, table: Phrases, at = cursor.at): boolean {
  return endOfPhrase(cursor, table, at) >= 0;
}

export function skip(cursor: Cursor, table: Phrases): boolean {
  const end = endOfPhrase(cursor, table, cursor.at);
  if (end >= 0) cursor.at = end;
  return end >= 0;
}

/** Skips to a phrase, and returns whether one came before the limit and the line's end. */
export function skipTo(cursor: Cursor, table: Phrases, limit: number): boolean {
  for (; cursor.at < limit; cursor.next()) {
    if (sees(cursor, table)) return true;
    if (LINE_ENDS[cursor.peek()]) break;
  }
  return false;
}

/** A flag for each of the leads, put `together`, that end at a place. */
export function fittedBefore(cursor: Cursor, tables: Phrases, end: number): Uint8Array {
  const { text, floor, opener } = cursor;
  let state = startOf(tables);
  for (let at = end, skipped = 0; state & GOES_ON && at >= floor && skipped < MAX_SKIPPED; ) {
    const isPlain = opener === 0 && at > floor;
    const char = isPlain ? text[at - 1] : cursor.peekBefore(at);
    at -= isPlain ? 1 : cursor.width;
    state = after(state, char);
    if (state & IS_SKIPPING) skipped++;
  }
  return fittedByRow[rowOf(state)];
}
