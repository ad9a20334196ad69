// A *page* is a screen read as text, from the rows that have scrolled off it to its last.
import { LINE_FEED, SPACE } from "../../bytes.js";
import { CHARACTER, MAX_COLUMNS, NO_SOURCE, type Row, type Screen, STYLE_SHIFT } from "../../decode/terminal/screen.js";
import { spend } from "../../meter.js";

export interface Page {
  readonly rows: readonly Row[];
  readonly bytes: Uint8Array;
  /** For each byte, the place of its cell, or NOWHERE for a line break. */
  readonly places: readonly number[];
  /** Where the text may have been cut short: at the margin, before a pager's `>` there, and at the cursor. */
  readonly cuts: readonly number[];
}

export const NOWHERE = -1;
const STEPS_PER_CELL = 20;
/** As an editor or `less -N` numbers a line. Its later rows have blanks there, or the number again. */
const LINE_NUMBER = /^ *\d+ /;
const MAX_GUTTER_COLUMNS = 10;
const STANDOUT = "\x1b[7m";
const [COLON, CHOP_MARK] = Buffer.from(":>");

export function placeOf(row: number, column: number): number {
  return row * MAX_COLUMNS + column;
}

export function cellAt({ rows }: Page, place: number): number {
  return rows[Math.floor(place / MAX_COLUMNS)].cells[place % MAX_COLUMNS];
}

export function sourceAt({ rows }: Page, place: number): number {
  return rows[Math.floor(place / MAX_COLUMNS)].sources[place % MAX_COLUMNS];
}

const characterIn = ({ cells }: Row, column: number): number => (cells[column] ?? SPACE) & CHARACTER;

function headOf(row: Row): string {
  return String.fromCodePoint(...row.cells.slice(0, MAX_GUTTER_COLUMNS).map((cell) => cell & CHARACTER));
}

/** One space may be that between two words. */
function isFull(row: Row, columns: number): boolean {
  return (
    row.cells.length >= columns && (characterIn(row, columns - 1) !== SPACE || characterIn(row, columns - 2) !== SPACE)
  );
}

/** A pager's prompt stands right under its last row, however that ended. */
function isPrompt({ styles, columns }: Screen, above: Row, row: Row): boolean {
  const standsOut = (cell = 0): boolean => styles[cell >>> STYLE_SHIFT].endsWith(STANDOUT);
  return characterIn(row, 0) === COLON || (standsOut(row.cells[0]) && !standsOut(above.cells[columns - 1]));
}

/**
 * Rows that the terminal wrapped are always one line. A program that wraps by itself leaves no sign of it but a full
 * row, which may be chance: `joinsFullRows` says how to read those.
 */
export function pageOf(screen: Screen, joinsFullRows: boolean): Page {
  const { columns } = screen;
  const rows = [...screen.above, ...screen.rows];
  const [bytes, places, cuts]: number[][] = [[], [], []];
  let [first, gutter] = [0, ""];
  for (const [index, row] of rows.entries()) {
    const next = rows[index + 1];
    const full = isFull(row, columns);
    const source = row.sources[columns - 1] ?? NO_SOURCE;
    const wrapped = source !== NO_SOURCE && next?.sources[0] === source + 1;
    const joins =
      wrapped ||
      (joinsFullRows && full && next !== undefined && !(index + 2 === rows.length && isPrompt(screen, row, next)));
    let end = row.cells.length;
    while (!joins && end > first && characterIn(row, end - 1) === SPACE) end--;
    spend(end * STEPS_PER_CELL);
    for (let column = first; column < end; column++) {
      const character = characterIn(row, column);
      if (character === 0) continue;
      if (character < 0x80) bytes.push(character);
      else bytes.push(...Buffer.from(String.fromCodePoint(character)));
      while (places.length < bytes.length) places.push(placeOf(index, column));
    }
    if (full && !wrapped) cuts.push(bytes.length - (characterIn(row, columns - 1) === CHOP_MARK ? 1 : 0));
    else if (index === screen.above.length + screen.row && end === screen.column) cuts.push(bytes.length);

    if (joins && first === 0) gutter = LINE_NUMBER.exec(headOf(row))?.[0] ?? "";
    const head = joins ? headOf(next).slice(0, gutter.length) : "";
    first = head === gutter || head.trim() === "" ? head.length : 0;
    if (joins) continue;
    bytes.push(LINE_FEED);
    places.push(NOWHERE);
  }
  return { rows, bytes: Buffer.from(bytes), places, cuts };
}
