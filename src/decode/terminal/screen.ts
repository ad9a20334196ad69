// What a terminal shows, cell by cell, and where in the input each cell came from. It knows the sequences that line
// editors and full-screen programs draw with. An emulator from a library would not do: a stream's state is plain data.
//
// Nobody tells it the height. A program that places its cursor by row names the last row soon enough, and until then
// every move is relative.
import { BACKSPACE, CARRIAGE_RETURN, DELETE, ESC, isContinuation, LINE_FEED, latin1, SPACE, TAB } from "../../bytes.js";
import { spend } from "../../meter.js";
import { endOf, type Tape } from "../tape.js";
import { State } from "./codes.js";
import { TAB_STOP, widthOf } from "./cursor.js";
import { NEXT_STATES } from "./grammar.js";

/** A cell is a code point, three flags, and the index of its style. A wide character's second cell has code point 0. */
export const CHARACTER = 0x1fffff;
/** The real terminal shows a mask there. */
export const MASKED = 1 << 21;
/** It is the echo of a key. */
export const TYPED = 1 << 22;
/** It is masked as a secret, and not just until more is known. */
export const SECRET = 1 << 23;
export const STYLE_SHIFT = 24;
export const NO_SOURCE = -1;

export const MAX_COLUMNS = 1024;
const MAX_HEIGHT = 256;
const MAX_STYLES = 128;
const MAX_STYLE_LENGTH = 128;
const MAX_SEQUENCE_LENGTH = 64;
const STEPS_PER_BYTE = 30;
const STEPS_PER_SEQUENCE = 500;
const FORM_FEED = 0x0c;
const [AUTOWRAP, CURSOR_SHOWN, SYNCHRONIZED] = [7, 25, 2026];

export interface Row {
  readonly cells: number[];
  /** For each cell, the offset of its character in the input. */
  readonly sources: number[];
}

/** Plain data. */
export interface Screen {
  readonly columns: number;
  /** The last row that the program has named, or 0. */
  height: number;
  /** Up to the last that has been used. */
  rows: Row[];
  /** The rows that have scrolled off the top. Its reader trims it. */
  above: Row[];
  row: number;
  /** Equal to `columns` once the row is full, until the next character wraps. */
  column: number;
  saved: readonly [row: number, column: number, style: string];
  /** The first row that scrolls, and the one after the last. */
  region: readonly [number, number] | undefined;
  /** The SGR sequences since the last reset. */
  style: string;
  readonly styles: string[];
  inserts: boolean;
  wraps: boolean;
  lastPrinted: number;
  /** Whether the cursor has been placed, or something erased, since the last character. */
  parked: boolean;
  /** The program has hidden the cursor or begun a synchronized update, as many do until a frame is whole. */
  inFrame: boolean;
  /** Where the word that is being drawn starts in the input. */
  wordFrom: number | undefined;
  state: number;
  /** The sequence so far, without its ESC. */
  sequence: string;
  /** A character that is not yet whole is read in the next step. */
  readTo: number;
}

const CSI = /^\[([<-?]?)([\d;:]*)([@-~])$/;
const NAMES_ROW = /\x1b\[(?:(\d{1,3})(?:(?:;\d*)?[Hf]|d)|\d*;(\d{1,3})r)/g;
const RESETS_STYLE = /^0*(?:;|$)/;

/** With 0 columns, nothing wraps. */
export function openScreen(offset: number, columns: number, column: number): Screen {
  const width = Math.min(columns || MAX_COLUMNS, MAX_COLUMNS);
  return {
    columns: width,
    height: 0,
    rows: [],
    above: [],
    row: 0,
    column: Math.min(column, width),
    saved: [0, 0, ""],
    region: undefined,
    style: "",
    styles: [""],
    inserts: false,
    wraps: true,
    lastPrinted: SPACE,
    parked: false,
    inFrame: false,
    wordFrom: undefined,
    state: State.Ground,
    sequence: "",
    readTo: offset,
  };
}

const newRows = (count: number): Row[] => Array.from({ length: count }, () => ({ cells: [], sources: [] }));
const heightOf = (screen: Screen): number => screen.height || MAX_HEIGHT;
const regionOf = (screen: Screen): readonly [number, number] => screen.region ?? [0, heightOf(screen)];

function rowAt({ rows }: Screen, index: number): Row {
  if (index >= rows.length) rows.push(...newRows(index + 1 - rows.length));
  return rows[index];
}

/** The cursor's row, with a cell in each column before the cursor. */
function cursorRow(screen: Screen): Row {
  const row = rowAt(screen, screen.row);
  if (row.cells.length < screen.column) spliceCells(row, row.cells.length, 0, screen.column - row.cells.length);
  return row;
}

function spliceCells({ cells, sources }: Row, at: number, removed: number, blanks: number): void {
  spend(cells.length + blanks * 10);
  cells.splice(at, removed, ...new Array(blanks).fill(SPACE));
  sources.splice(at, removed, ...new Array(blanks).fill(NO_SOURCE));
}

function insertCells(screen: Screen, count: number): void {
  const row = cursorRow(screen);
  spliceCells(row, screen.column, 0, count);
  spliceCells(row, screen.columns, count, 0);
}

/** Moves the rows from `first` to the region's end up, or down if `count` is negative. */
function scroll(screen: Screen, first: number, count: number): void {
  const [, end] = regionOf(screen);
  const moved = Math.min(Math.abs(count), end - first);
  const { rows } = screen;
  if (moved <= 0) return;
  spend(moved * STEPS_PER_BYTE);
  rowAt(screen, first);
  if (count > 0) {
    const staysBelow = rows.length > end;
    const gone = rows.splice(first, moved);
    if (first === 0) screen.above.splice(0, screen.above.push(...gone) - MAX_HEIGHT);
    if (staysBelow) rows.splice(end - moved, 0, ...newRows(moved));
  } else {
    rows.splice(end - moved, moved);
    rows.splice(first, 0, ...newRows(moved));
    if (first === 0) screen.above = [];
  }
}

function moveTo(screen: Screen, row: number, column: number): void {
  screen.row = Math.max(Math.min(row, heightOf(screen) - 1), 0);
  screen.column = Math.max(Math.min(column, screen.columns - 1), 0);
}

function lineFeed(screen: Screen, column: number): void {
  const [first, end] = regionOf(screen);
  const scrolls = screen.row === end - 1;
  if (scrolls) scroll(screen, first, 1);
  moveTo(screen, screen.row + (scrolls ? 0 : 1), column);
}

function styleIndex({ style, styles }: Screen): number {
  const index = styles.indexOf(style);
  return index >= 0 ? index : styles.length < MAX_STYLES ? styles.push(style) - 1 : 0;
}

function print(screen: Screen, codePoint: number, source: number): void {
  const width = widthOf(codePoint);
  if (width === 0) return;
  if (codePoint !== SPACE) screen.wordFrom ??= source;
  // A space that only forces the wrap does not end the word.
  else if (screen.column < screen.columns) screen.wordFrom = undefined;
  if (screen.column + width > screen.columns) {
    if (screen.wraps) lineFeed(screen, 0);
    else screen.column = Math.max(screen.columns - width, 0);
  }
  if (screen.inserts) insertCells(screen, width);
  const { cells, sources } = cursorRow(screen);
  const old = cells[screen.column] ?? SPACE;
  const flags = (old & CHARACTER) === codePoint ? old & (MASKED | TYPED | SECRET) : 0;
  cells[screen.column] = codePoint | flags | (styleIndex(screen) << STYLE_SHIFT);
  sources[screen.column++] = source;
  if (width === 2) {
    cells[screen.column] = 0;
    sources[screen.column++] = NO_SOURCE;
  }
  screen.lastPrinted = codePoint;
  screen.parked = false;
}

function control(screen: Screen, byte: number): void {
  const { row, columns } = screen;
  const column = Math.min(screen.column, columns - 1);
  if (byte < BACKSPACE || byte > CARRIAGE_RETURN) return;
  if (screen.column > 1 && screen.column < columns) screen.wordFrom = undefined;
  screen.parked ||= byte === BACKSPACE;
  if (byte === BACKSPACE) moveTo(screen, row, column - 1);
  else if (byte === TAB) moveTo(screen, row, column + TAB_STOP - (column % TAB_STOP));
  else if (byte >= LINE_FEED && byte <= FORM_FEED) lineFeed(screen, column);
  else screen.column = 0;
}

/** 0 erases from the cursor on, 1 up to it, and 2 all. */
function eraseInRow(screen: Screen, part: number): void {
  const row = cursorRow(screen);
  if (part === 1) spliceCells(row, 0, screen.column + 1, Math.min(screen.column + 1, screen.columns));
  else spliceCells(row, part === 0 ? screen.column : 0, MAX_COLUMNS, 0);
}

function eraseInScreen(screen: Screen, part: number): void {
  if (part > 2) return;
  eraseInRow(screen, part);
  if (part !== 1) screen.rows.length = screen.row + 1;
  if (part !== 0) screen.rows.splice(0, screen.row, ...newRows(screen.row));
  if (part !== 0 || screen.row === 0) screen.above = [];
}

function setStyle(screen: Screen, parameters: string): void {
  const sequence = `\x1b[${parameters}m`;
  const style = RESETS_STYLE.test(parameters) ? "" : screen.style.replace(sequence, "");
  screen.style = Number(parameters) === 0 ? "" : (style.length < MAX_STYLE_LENGTH ? style : "") + sequence;
}

function save(screen: Screen): void {
  screen.saved = [screen.row, screen.column, screen.style];
}

function restore(screen: Screen): void {
  moveTo(screen, screen.saved[0], screen.saved[1]);
  screen.style = screen.saved[2];
}

function reverseLineFeed(screen: Screen): void {
  const scrolls = screen.row === regionOf(screen)[0];
  if (scrolls) scroll(screen, screen.row, -1);
  moveTo(screen, screen.row - (scrolls ? 0 : 1), screen.column);
}

function scrollFromCursor(screen: Screen, count: number): void {
  const [first, end] = regionOf(screen);
  if (screen.row < first || screen.row >= end) return;
  scroll(screen, screen.row, count);
  screen.column = 0;
}

function setRegion(screen: Screen, count: number, [, last]: readonly number[]): void {
  const end = Math.min(last || MAX_HEIGHT, heightOf(screen));
  if (count < end) screen.region = count === 1 && end === heightOf(screen) ? undefined : [count - 1, end];
  moveTo(screen, 0, 0);
}

/** `count` is the first parameter, and at least 1. */
type Command = (screen: Screen, count: number, parameters: readonly number[]) => void;

const place: Command = (screen, count, [, column]) => moveTo(screen, count - 1, (column || 1) - 1);
const toColumn: Command = (screen, count) => moveTo(screen, screen.row, count - 1);
const forward: Command = (screen, count) => moveTo(screen, screen.row, screen.column + count);

/** Up or down, and not out through an edge of the scrolling region. */
function moveBy(screen: Screen, rows: number, column: number): void {
  const [first, end] = regionOf(screen);
  const row = Math.max(screen.row + rows, screen.row >= first ? first : 0);
  moveTo(screen, screen.row < end ? Math.min(row, end - 1) : row, column);
}

/** The sequences that move the cursor or change cells, by their last byte, with `[` before that of a CSI. */
const COMMANDS = new Map<string, Command>([
  ["[A", (screen, count) => moveBy(screen, -count, screen.column)],
  ["[B", (screen, count) => moveBy(screen, count, screen.column)],
  ["[e", (screen, count) => moveTo(screen, screen.row + count, screen.column)],
  ["[C", forward],
  ["[a", forward],
  ["[D", (screen, count) => moveTo(screen, screen.row, Math.min(screen.column, screen.columns - 1) - count)],
  ["[E", (screen, count) => moveBy(screen, count, 0)],
  ["[F", (screen, count) => moveBy(screen, -count, 0)],
  ["[G", toColumn],
  ["[`", toColumn],
  ["[H", place],
  ["[f", place],
  ["[d", (screen, count) => moveTo(screen, count - 1, screen.column)],
  ["[J", (screen, _count, [part]) => eraseInScreen(screen, part)],
  ["[K", (screen, _count, [part]) => eraseInRow(screen, part)],
  ["[@", insertCells],
  ["[P", (screen, count) => spliceCells(cursorRow(screen), screen.column, count, 0)],
  [
    "[X",
    (screen, count) =>
      spliceCells(cursorRow(screen), screen.column, count, Math.min(count, screen.columns - screen.column)),
  ],
  ["[L", (screen, count) => scrollFromCursor(screen, -count)],
  ["[M", scrollFromCursor],
  ["[S", (screen, count) => scroll(screen, regionOf(screen)[0], count)],
  ["[T", (screen, count) => scroll(screen, regionOf(screen)[0], -count)],
  ["[r", setRegion],
  ["[s", save],
  ["7", save],
  ["[u", restore],
  ["8", restore],
  ["D", (screen) => lineFeed(screen, screen.column)],
  ["E", (screen) => lineFeed(screen, 0)],
  ["M", reverseLineFeed],
]);

function setModes(screen: Screen, modes: readonly number[], set: boolean): void {
  if (modes.includes(AUTOWRAP)) screen.wraps = set;
  if (!modes.includes(CURSOR_SHOWN) && !modes.includes(SYNCHRONIZED)) return;
  screen.inFrame = set === modes.includes(SYNCHRONIZED);
  screen.parked = true;
}

function applySequence(screen: Screen): void {
  spend(STEPS_PER_SEQUENCE);
  const [, prefix = "", written = "", final] = CSI.exec(screen.sequence) ?? [];
  const name = final ? `[${prefix}${final}` : screen.sequence;
  const parameters = written.split(";").map((parameter) => Number(parameter) || 0);
  const count = Math.min(parameters[0] || 1, MAX_COLUMNS);
  const command = COMMANDS.get(name);
  if (command) {
    command(screen, count, parameters);
    screen.parked = true;
    screen.wordFrom = undefined;
  } else if (name === "[m") setStyle(screen, written);
  else if ((name === "[h" || name === "[l") && parameters.includes(4)) screen.inserts = final === "h";
  else if (name === "[?h" || name === "[?l") setModes(screen, parameters, final === "h");
  else if (name === "[b") {
    const source = screen.rows[screen.row]?.sources[screen.column - 1] ?? NO_SOURCE;
    spend(count * STEPS_PER_BYTE);
    for (let left = count; left > 0; left--) print(screen, screen.lastPrinted, source);
  }
}

/** Looks ahead, since a pager goes to the top row before it names the last. */
function learnHeight(screen: Screen, text: string): void {
  for (const [, row, lastRow] of text.matchAll(NAMES_ROW)) {
    const named = Math.min(Number(row ?? lastRow), MAX_HEIGHT);
    if (named > 1 && named > screen.height) screen.height = named;
  }
  const surplus = Math.min(screen.row + 1 - heightOf(screen), screen.rows.length);
  if (surplus > 0) screen.above.push(...screen.rows.splice(0, surplus));
  screen.row = Math.min(screen.row, heightOf(screen) - 1);
}

/** The character at an offset, and its length in bytes. That is 0 if the input ends inside it. */
export function characterAt(input: Tape, offset: number): readonly [codePoint: number, length: number] {
  const { bytes, base, length } = input;
  const at = offset - base;
  if (bytes[at] < 0x80) return [bytes[at], 1];
  const whole = bytes[at] < 0xc2 || bytes[at] > 0xf4 ? 1 : Math.clz32(~(bytes[at] << 24));
  let end = at + 1;
  while (end < Math.min(at + whole, length) && isContinuation(bytes[end])) end++;
  if (end === length && end < at + whole) return [0, 0];
  return [Buffer.from(bytes.subarray(at, end)).toString().codePointAt(0) as number, end - at];
}

/** Draws on to the end of the input. */
export function draw(screen: Screen, input: Tape): void {
  const { bytes, base, length } = input;
  spend((endOf(input) - screen.readTo) * STEPS_PER_BYTE);
  learnHeight(screen, latin1(bytes, screen.readTo - base, length));
  while (screen.readTo < endOf(input)) {
    const { state, readTo } = screen;
    const byte = bytes[readTo - base];
    const inString = state >= State.Osc;
    let size = 1;
    if (byte === ESC) {
      screen.state = State.Escape;
      screen.sequence = "";
    } else if (state === State.Ground || (byte > DELETE && !inString)) {
      screen.state = State.Ground;
      const [codePoint, characterBytes] = characterAt(input, readTo);
      if (characterBytes === 0) return;
      size = characterBytes;
      if (codePoint < SPACE) control(screen, byte);
      else print(screen, codePoint, readTo);
    } else {
      screen.state = NEXT_STATES[state * 256 + byte];
      if (!inString && byte < SPACE) control(screen, byte);
      else if (!inString && byte !== DELETE && screen.sequence.length < MAX_SEQUENCE_LENGTH) {
        screen.sequence += String.fromCharCode(byte);
        if (screen.state === State.Ground) applySequence(screen);
      }
    }
    screen.readTo += size;
  }
}
