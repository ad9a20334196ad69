// Where the cursor is in its row.
import { eastAsianWidth } from "get-east-asian-width";
import { BACKSPACE, DELETE, ESC, isContinuation, isDigit, OPEN_BRACKET, SEMICOLON, TAB } from "../../bytes.js";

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

const ZERO = 0x30;

/** What a sequence does to the column. `count` is its first parameter, and both are at least 1. */
type Effect = (cursor: Cursor, count: number, second: number) => void;

function effectsOf(effects: Record<string, Effect>): readonly (Effect | undefined)[] {
  const table = new Array(128).fill(undefined);
  for (const [finals, effect] of Object.entries(effects))
    for (const final of finals) table[final.charCodeAt(0)] = effect;
  return table;
}

const toStart: Effect = (cursor) => moveTo(cursor, 0);
const restore: Effect = (cursor) => moveTo(cursor, cursor.saved);
const save: Effect = (cursor) => {
  cursor.saved = cursor.column;
};
/** Both by the last byte. */
const ESCAPE_EFFECTS = effectsOf({ Ec: toStart, 7: save, 8: restore });
const CSI_EFFECTS = effectsOf({
  Ca: (cursor, count) => moveTo(cursor, cursor.column + count),
  D: (cursor, count) => moveTo(cursor, Math.min(cursor.column, cursor.columns - 1) - count),
  "G`": (cursor, count) => moveTo(cursor, count - 1),
  Hf: (cursor, _row, column) => moveTo(cursor, column - 1),
  EFr: toStart,
  s: save,
  u: restore,
  b(cursor, count) {
    for (let left = Math.min(count, cursor.columns); left > 0; left--) print(cursor, 1);
  },
});

/** Takes a whole escape sequence. */
export function applySequence(cursor: Cursor, bytes: Uint8Array, from: number, to: number): void {
  if (bytes[from] !== ESC) return;
  const isCsi = bytes[from + 1] === OPEN_BRACKET;
  const effect = (isCsi ? CSI_EFFECTS : ESCAPE_EFFECTS)[bytes[to - 1]];
  if (!effect || (!isCsi && to - from > 2)) return;
  let at = from + 2;
  let first = 0;
  let second = 0;
  for (; at < to - 1 && isDigit(bytes[at]); at++) first = first * 10 + bytes[at] - ZERO;
  if (at < to - 1 && bytes[at] === SEMICOLON)
    for (at++; at < to - 1 && isDigit(bytes[at]); at++) second = second * 10 + bytes[at] - ZERO;
  if (at >= to - 1) effect(cursor, first || 1, second || 1);
}

/** A row that is now too long is reflowed, as most terminals do. */
export function resizeCursor(cursor: Cursor, columns: number): void {
  cursor.columns = columns;
  if (cursor.column > columns) cursor.column = ((cursor.column - 1) % columns) + 1;
}
