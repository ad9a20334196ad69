// The reader's tables are written as *phrases*, which are matched at a cursor, forwards or backwards.
//
//   a|b   either         ‹a|b›   either, within a phrase      ^    what follows is only looked at
//   ¦     a bar          \n      a line break                 …    up to a few dozen characters of the line
//
// Where a phrase goes on after a line break, the next line's prefix is passed over.
// A capital letter, a blank, `0` and `'` stand for what `RUNS` and `SINGLES` say. All else stands for itself, in any case.
import { bytesOf, END, LINE_FEED, NO_BYTES } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { BLANKS, type Cursor, IN_LINE, IN_NAME, LINE_ENDS } from "./cursor.js";
import { afterPrefix } from "./next-line.js";

const ANYTHING = "\x01";
/** What is left of a phrase may open with these: any number of the next symbol, and the number of a lead that fitted. */
const MORE = "\x02";
const FITTED = "\x03";
const [NOTHING, EVERYTHING] = [0, 1].map((flag) => new Uint8Array(END + 1).fill(flag));
const MAX_LEADS = 64;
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
  readonly spell: () => string[];
}
const [IS_MATCH, IS_CUT, IS_SKIPPING, GOES_ON] = [1, 2, 4, 8];
const FLAGS = 15;
const ROW_LENGTH = END + FLAGS + 1;

/** By state and character: the next state, or 0 until that is first needed. There are a few thousand, whatever the text. */
let steps = new Int32Array(64 * ROW_LENGTH);
const states = new Map<string, State>();
/** By the phrases that take a character. Most characters are taken by the same few. */
const successors = new Map<string, State>();
/** By row: its phrases, and for `leads` a flag for each that has fitted. The first row is unused. */
const rows: { readonly rests: readonly Rest[]; readonly fitted: Uint8Array }[] = [{ rests: [], fitted: NO_BYTES }];
const rowOf = (state: State): (typeof rows)[number] => rows[(state / ROW_LENGTH) | 0];

/** What is left of some phrases that go on alike. Hundreds open with a name, and as one they make a new state cheap. */
interface Rest {
  readonly id: number;
  readonly texts: readonly string[];
  /** The characters that it takes, what is left after one, and what is left with none. */
  readonly takes: Uint8Array;
  next: readonly Rest[] | undefined;
  readonly skipped: readonly Rest[];
  /** `…` and terms take as little as they can. */
  readonly isLazy: boolean;
}

const rests = new Map<string, Rest>();
const literals: Record<string, Uint8Array> = {};

function charsOf(symbol: string): Uint8Array {
  const chars = RUNS[symbol] ?? SINGLES[symbol] ?? literals[symbol];
  if (chars) return chars;
  literals[symbol] = new Uint8Array(END + 1);
  for (const each of /[a-z]/.test(symbol) ? symbol + symbol.toUpperCase() : symbol)
    literals[symbol][each.charCodeAt(0)] = 1;
  return literals[symbol];
}

const isLazy = (text: string): boolean => text.includes(ANYTHING) || text.includes("T");
const headOf = (text: string): string => text.slice(0, text[0] === MORE || text[0] === FITTED ? 2 : 1);

function restOf(texts: readonly string[]): Rest {
  const key = texts.join("\0");
  let rest = rests.get(key);
  if (rest) return rest;
  const head = headOf(texts[0]);
  const isOptional = head[0] === MORE || head === "^";
  const skipped = isOptional ? restsOf(texts.map((text) => text.slice(head.length))) : [];
  const takes = head[0] === FITTED ? EVERYTHING : head === "" || head === "^" ? NOTHING : charsOf(head.slice(-1));
  rest = { id: rests.size, texts, takes, next: undefined, skipped, isLazy: isLazy(texts[0]) };
  rests.set(key, rest);
  return rest;
}

function restsOf(texts: readonly string[]): Rest[] {
  const alike = new Map<string, string[]>();
  for (const text of new Set(texts)) {
    const key = Number(isLazy(text)) + headOf(text);
    if (!alike.get(key)?.push(text)) alike.set(key, [text]);
  }
  return Array.from(alike.values(), restOf);
}

function nextOf(rest: Rest): readonly Rest[] {
  const { texts } = rest;
  const [first] = texts[0];
  if (first === MORE || first === FITTED) return [rest];
  rest.next ??= restsOf(texts.map((text) => (first in RUNS ? MORE + text : text.slice(1))));
  return rest.next;
}

function stateOf(given: readonly Rest[]): State {
  const all = new Set(given);
  for (const { skipped } of all) for (const rest of skipped) all.add(rest);
  const isMatch = all.has(restOf([""]));
  const kept = [...all].filter(({ isLazy }) => !(isMatch && isLazy));
  const key = String.fromCharCode(...new Uint16Array(kept.map(({ id }) => id)).sort());
  let state = states.get(key);
  if (state) return state;
  state = rows.length * ROW_LENGTH + (isMatch ? IS_MATCH : 0);
  const fitted = new Uint8Array(MAX_LEADS);
  for (const { texts, takes } of kept) {
    const [text] = texts;
    if (text[0] === "^") state |= IS_CUT;
    if (text[0] === MORE && text[1] === ANYTHING) state |= IS_SKIPPING;
    if (text[0] === FITTED) fitted[text.charCodeAt(1)] = 1;
    else if (takes !== NOTHING) state |= GOES_ON;
  }
  states.set(key, state);
  if (steps.length < rows.push({ rests: kept, fitted }) * ROW_LENGTH) {
    const fewer = steps;
    steps = new Int32Array(2 * fewer.length);
    steps.set(fewer);
  }
  return state;
}

function addStep(state: State, char: number): State {
  const taking = rowOf(state).rests.filter(({ takes }) => takes[char]);
  const key = String.fromCharCode(...taking.map(({ id }) => id));
  const next = successors.get(key) ?? stateOf(taking.flatMap(nextOf));
  successors.set(key, next);
  steps[(state & ~FLAGS) + char] = next;
  return next;
}

const after = (state: State, char: number): State => steps[(state & ~FLAGS) + char] || addStep(state, char);

function startOf(table: Phrases): State {
  table.start ||= stateOf(restsOf(table.spell()));
  return table.start;
}

/** Each byte is one symbol. */
function symbolsOf(text: string, isBackward: boolean): string {
  const bytes = Buffer.from(text.replaceAll("¦", "|").replaceAll("…", ANYTHING));
  return (isBackward ? bytes.reverse() : bytes)
    .toString("latin1")
    .replaceAll(ANYTHING, MORE + ANYTHING)
    .replaceAll("\n", `${MORE}\r\n`);
}

/** Every way to choose among a source's alternatives. */
function spellings(source: string, isBackward: boolean): string[] {
  return source.split(/\|(?![^‹]*›)/).flatMap((phrase) => {
    const parts = (phrase.match(/‹[^›]*›|[^‹]+/g) ?? []).map((part) =>
      (part[0] === "‹" ? part.slice(1, -1).split("|") : [part]).map((choice) => symbolsOf(choice, isBackward)),
    );
    if (isBackward) parts.reverse();
    return parts.reduce((heads, choices) => heads.flatMap((head) => choices.map((choice) => head + choice)), [""]);
  });
}

export function phrases(...sources: string[]): Phrases {
  const withCut = (text: string): string => (text.includes("^") ? text : `${text}^`);
  return { start: 0, spell: () => sources.flatMap((source) => spellings(source, false)).map(withCut) };
}

/** Phrases that are read backwards, for `fittedBefore` to try them all at once. */
export function leads(sources: readonly string[]): Phrases {
  const marked = (source: string, index: number): string[] =>
    spellings(source, true).map((text) => text + FITTED + String.fromCharCode(index));
  return { start: 0, spell: () => sources.flatMap(marked) };
}

/** Whether a phrase opens with these characters, or ends among them. */
export function mayOpen(table: Phrases, chars: readonly number[]): boolean {
  const state = chars.reduce((state, char) => (state & IS_MATCH ? state : after(state, char)), startOf(table));
  return (state & (IS_MATCH | GOES_ON)) !== 0;
}

/** Where the longest phrase from a place ends, or -1. */
function endOfPhrase(cursor: Cursor, table: Phrases, from: number): number {
  const { text, end, quote } = cursor;
  let found = -1;
  let cut = from;
  for (
    let at = from, state = startOf(table), skipped = 0, char = 0;
    state & GOES_ON && char !== END && skipped < MAX_SKIPPED;
  ) {
    char = at < end && text[at] !== quote ? text[at] : cursor.peek(at);
    if (char !== END) at++;
    state = after(state, char);
    if (char === LINE_FEED && state & GOES_ON) at = afterPrefix(cursor, at);
    if (state & IS_CUT) cut = at;
    if (state & IS_MATCH) found = cut;
    if (state & IS_SKIPPING) skipped++;
  }
  return found;
}

export const LINE_BREAK = phrases("\n");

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
  const { text } = cursor;
  const start = startOf(table);
  const stop = Math.min(limit - 1, cursor.end);
  const opensNone = (byte: number): boolean =>
    IN_LINE[byte] === 1 && byte !== cursor.quote && !(after(start, byte) & (IS_MATCH | GOES_ON));
  for (; cursor.at < limit; cursor.next()) {
    while (cursor.at < stop && opensNone(text[cursor.at])) cursor.at++;
    if (sees(cursor, table)) return true;
    if (LINE_ENDS[cursor.peek()]) break;
  }
  return false;
}

/** A flag for each of the leads that end at a place. */
export function fittedBefore(cursor: Cursor, tables: Phrases, end: number): Uint8Array {
  let state = startOf(tables);
  for (let at = end, skipped = 0; state & GOES_ON && at >= cursor.floor && skipped < MAX_SKIPPED; at--) {
    state = after(state, cursor.before(at));
    if (state & IS_SKIPPING) skipped++;
  }
  return rowOf(state).fitted;
}
