// Where the cursor is in its row.
import { eastAsianWidth } from "get-east-asian-width";
import { BACKSPACE, DELETE, isContinuation, TAB } from "../../bytes.js";

/** Plain data. */
export interface Cursor {
  columns: number;
  /** From 0. Equal to `columns` once the row is full, until the next character wraps. */
  column: number;
  saved: number;
  /** The last character, or the one being decoded, and how many of its bytes are to come. */
  codePoint: number;
  missingBytes: number;
}

const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;
export const TAB_STOP = 8;

/** How many cells a character takes. */
export function widthOf(codePoint: number): number {
  if (codePoint < 0xa0) return codePoint >= 0x20 && codePoint < DELETE ? 1 : 0;
  return ZERO_WIDTH.test(String.fromCodePoint(codePoint)) ? 0 : eastAsianWidth(codePoint);
}

function print(cursor: Cursor, width: number): void {
  cursor.column = cursor.column + width > cursor.columns ? width : cursor.column + width;
}

function moveTo(cursor: Cursor, column: number): void {
  cursor.column = Math.max(Math.min(column, cursor.columns - 1), 0);
}

/** Takes a byte of text other than a line end. */
export function advanceCursor(cursor: Cursor, byte: number): void {
  if (isContinuation(byte) && cursor.missingBytes > 0) {
    cursor.codePoint = (cursor.codePoint << 6) | (byte & 0x3f);
    if (--cursor.missingBytes > 0) return;
    print(cursor, widthOf(Math.min(cursor.codePoint, 0x10ffff)));
    return;
  }
  cursor.missingBytes = byte >= 0xc0 ? Math.min(Math.clz32(~(byte << 24)) - 1, 3) : 0;
  if (cursor.missingBytes > 0) cursor.codePoint = byte & (0x3f >> cursor.missingBytes);
  else if (byte === BACKSPACE) moveTo(cursor, Math.min(cursor.column, cursor.columns - 1) - 1);
  else if (byte === TAB) moveTo(cursor, cursor.column + TAB_STOP - (cursor.column % TAB_STOP));
  else if (byte >= 0x20 && byte !== DELETE) {
    cursor.codePoint = byte;
    print(cursor, 1);
  }
}

const CURSOR_SEQUENCE = /^\x1b(\[?)(\d*)(?:;(\d*))?([0-~])$/;

/** Takes a whole escape sequence. */
export function applySequence(cursor: Cursor, bytes: Uint8Array, from: number, to: number): void {
  let sequence = "";
  for (let at = from; at < to; at++) sequence += String.fromCharCode(bytes[at]);
  const [, bracket, first, second, final] = CURSOR_SEQUENCE.exec(sequence) ?? [];
  const count = Number(first) || 1;
  const name = `${bracket}${final}`;
  if (name === "[C" || name === "[a") moveTo(cursor, cursor.column + count);
  else if (name === "[D") moveTo(cursor, Math.min(cursor.column, cursor.columns - 1) - count);
  else if (name === "[G" || name === "[`") moveTo(cursor, count - 1);
  else if (name === "[H" || name === "[f") moveTo(cursor, (Number(second) || 1) - 1);
  else if (["[E", "[F", "[r", "E", "c"].includes(name)) moveTo(cursor, 0);
  else if (name === "7" || name === "[s") cursor.saved = cursor.column;
  else if (name === "8" || name === "[u") moveTo(cursor, cursor.saved);
  else if (name === "[b") for (let left = Math.min(count, cursor.columns); left > 0; left--) print(cursor, 1);
}

/** A row that is now too long is reflowed, as most terminals do. */
export function resizeCursor(cursor: Cursor, columns: number): void {
  cursor.columns = columns;
  if (cursor.column > columns) cursor.column = ((cursor.column - 1) % columns) + 1;
}
