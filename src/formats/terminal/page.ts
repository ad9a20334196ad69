// A *page* is a screen read as text, from the rows that have scrolled off it to its last.
import { isAlphanumeric, LINE_FEED, SPACE } from "../../bytes.js";
import { CHARACTER, MAX_COLUMNS, NO_SOURCE, type Row, type Screen, STYLE_SHIFT } from "../../decode/terminal/screen.js";
import { spend } from "../../meter.js";
import { characterIn, type Strip, stripsOfPanes, wholeRows } from "./panes.js";

export interface Page {
  readonly rows: readonly Row[];
  readonly bytes: Uint8Array;
  /** For each byte, the place of its cell, or NOWHERE for a line break. */
  readonly places: readonly number[];
  /** Where the margin may have cut the text short, or a pager's `>` there. */
  readonly cuts: readonly number[];
  /** Where the text would go on if the program has only paused, unless the cursor has been put inside a word. */
  readonly pen: number | undefined;
}

export const NOWHERE = -1;
const STEPS_PER_CELL = 20;
/** As an editor or `less -N` numbers a line. Its later rows have blanks there, or the number again. */
const LINE_NUMBER = /^ *\d+ /;
const MAX_GUTTER_COLUMNS = 10;
const STANDOUT = "\x1b[7m";
const [COLON, CHOP_MARK, ...SEARCH_PROMPTS] = Buffer.from(":>/?");

export function placeOf(row: number, column: number): number {
  return row * MAX_COLUMNS + column;
}

export function cellAt({ rows }: Page, place: number): number {
  return rows[Math.floor(place / MAX_COLUMNS)].cells[place % MAX_COLUMNS];
}

export function sourceAt({ rows }: Page, place: number): number {
  return rows[Math.floor(place / MAX_COLUMNS)].sources[place % MAX_COLUMNS];
}

function headOf(row: Row, from: number): string {
  return String.fromCodePoint(...row.cells.slice(from, from + MAX_GUTTER_COLUMNS).map((cell) => cell & CHARACTER));
}

/** One space may be that between two words. */
function isFull(row: Row, margin: number): boolean {
  return (
    row.cells.length >= margin && (characterIn(row, margin - 1) !== SPACE || characterIn(row, margin - 2) !== SPACE)
  );
}

/** A pager's prompt stands right under its last row, however that ended. */
function isPrompt({ styles, columns, height, rows }: Screen, above: Row, row: Row): boolean {
  const standsOut = (cell = 0): boolean => styles[cell >>> STYLE_SHIFT].endsWith(STANDOUT);
  const searches = rows[height - 1] === row && SEARCH_PROMPTS.includes(characterIn(row, 0));
  return characterIn(row, 0) === COLON || searches || (standsOut(row.cells[0]) && !standsOut(above.cells[columns - 1]));
}

/**
 * Rows that the terminal wrapped are always one line. A program that wraps by itself leaves no sign of it but a full
 * row, which may be chance: `joinsFullRows` says how to read those.
 */
function pageOf(screen: Screen, rows: readonly Row[], strips: readonly Strip[], joinsFullRows: boolean): Page {
  const { columns } = screen;
  const [bytes, places, cuts]: number[][] = [[], [], []];
  let [indent, gutter, goesOn] = [0, "", false];
  let pen: number | undefined;
  for (const [at, { index, from, to }] of strips.entries()) {
    const row = rows[index];
    const below = strips[at + 1];
    const next = below?.index === index + 1 ? rows[index + 1] : undefined;
    const full = to > from && isFull(row, to);
    const source = row.sources[columns - 1] ?? NO_SOURCE;
    const wrapped = to - from === columns && source !== NO_SOURCE && next?.sources[0] === source + 1;
    const joins =
      next !== undefined &&
      (wrapped || (joinsFullRows && full && !(index + 2 === rows.length && isPrompt(screen, row, next))));
    const hasCursor = index === screen.above.length + screen.row && screen.column >= from && screen.column <= to;
    const cursor = hasCursor ? screen.column : -1;
    const first = from + indent;
    let end = Math.min(row.cells.length, to);
    while (!joins && end > Math.max(first, cursor) && characterIn(row, end - 1) === SPACE) end--;
    // Blanks at the start of a row that goes on from another only force the wrap.
    if (cursor >= 0 && goesOn && row.cells.slice(first, cursor).every((cell) => (cell & CHARACTER) === SPACE))
      pen = bytes.length;
    spend(Math.max(end - from, 0) * STEPS_PER_CELL);
    for (let column = first; column < end; column++) {
      const character = characterIn(row, column);
      if (character === 0) continue;
      if (character < 0x80) bytes.push(character);
      else bytes.push(...Buffer.from(String.fromCodePoint(character)));
      while (places.length < bytes.length) places.push(placeOf(index, column));
      if (column + 1 === cursor && !(screen.parked && isAlphanumeric(characterIn(row, cursor)))) pen ??= bytes.length;
    }
    if (full && !wrapped) cuts.push(bytes.length - (characterIn(row, to - 1) === CHOP_MARK ? 1 : 0));

    if (joins && indent === 0) gutter = LINE_NUMBER.exec(headOf(row, from))?.[0] ?? "";
    const head = joins ? headOf(next, below.from).slice(0, gutter.length) : "";
    indent = head === gutter || head.trim() === "" ? head.length : 0;
    goesOn = joins;
    if (joins) continue;
    bytes.push(LINE_FEED);
    places.push(NOWHERE);
  }
  return { rows, bytes: Buffer.from(bytes), places, cuts, pen };
}

/** The different ways to read a screen. The last is the one that joins most. */
export function pagesOf(screen: Screen): Page[] {
  const rows = [...screen.above, ...screen.rows];
  while (rows.length <= screen.above.length + screen.row) rows.push({ cells: [], sources: [] });
  const whole = wholeRows(rows, screen.columns);
  const panes = stripsOfPanes(rows, screen.columns);
  const [apart, joined] = [false, true].map((joins) => pageOf(screen, rows, panes ?? whole, joins));
  return apart.bytes.length === joined.bytes.length ? [joined] : [apart, joined];
}
