// Finds where cells and rows end. A quote is special only at the start of a cell, as spreadsheets have it.
// Spark and MySQL write a quote inside a cell as `\"`. A cell shows that by going on after one, where it should have ended.
import { BACKSLASH, CARRIAGE_RETURN, LINE_FEED, latin1, QUOTE, SPACE, TAB } from "../../bytes.js";

/** In the order that settles a tie: a comma is the likeliest to be mere punctuation. */
export const DELIMITERS: readonly number[] = [TAB, ...Buffer.from(";|,")];
/** In place of a delimiter, while that is not known. */
export const ANY_DELIMITER = -1;

export const BYTE_ORDER_MARK: readonly number[] = [0xef, 0xbb, 0xbf];

export const Place = { Start: 0, Plain: 1, Quoted: 2, AfterQuote: 3, Escaping: 4, Escaped: 5 } as const;

/** Plain data. */
export interface CellReader {
  place: number;
  /** Set once a cell has shown that backslashes escape its quotes. */
  hasBackslashes?: boolean;
}

/** A range of a row, without the quotes around it. */
export interface Cell {
  readonly start: number;
  readonly end: number;
  readonly isQuoted: boolean;
  /** Then it is scanned and written as it stands. */
  readonly hasBackslashes: boolean;
}

function isPadding(byte: number): boolean {
  return byte === SPACE || (byte >= 0x80 && BYTE_ORDER_MARK.includes(byte));
}

function afterEscaping(place: number, byte: number): number {
  if (place === Place.Escaped) return Place.Escaping;
  return byte === BACKSLASH ? Place.Escaped : byte === QUOTE ? Place.Plain : Place.Escaping;
}

/** The index of the next delimiter or line break outside quotes, or else `to`. */
export function nextBreak(reader: CellReader, bytes: Uint8Array, from: number, to: number, delimiter: number): number {
  let { place } = reader;
  let at = from;
  for (; at < to; at++) {
    const byte = bytes[at];
    if (place >= Place.Escaping) place = afterEscaping(place, byte);
    else if (byte === QUOTE && place !== Place.Plain) place = place === Place.Quoted ? Place.AfterQuote : Place.Quoted;
    else if (place === Place.Quoted) continue;
    else if (byte === delimiter || byte === LINE_FEED || byte === CARRIAGE_RETURN) break;
    else if (delimiter === ANY_DELIMITER && DELIMITERS.includes(byte)) break;
    else if (place === Place.AfterQuote && bytes[at - 2] === BACKSLASH && byte !== SPACE)
      [place, reader.hasBackslashes] = [afterEscaping(Place.Escaping, byte), true];
    else if (place !== Place.Start || !isPadding(byte)) place = Place.Plain;
  }
  reader.place = at < to ? Place.Start : place;
  return at;
}

function cellOf(row: Uint8Array, from: number, to: number, hasBackslashes: boolean): Cell {
  let [start, end] = [from, to];
  if (BYTE_ORDER_MARK.every((byte, at) => row[from + at] === byte)) start += BYTE_ORDER_MARK.length;
  while (start < end && row[start] === SPACE) start++;
  while (end > start && row[end - 1] === SPACE) end--;
  const isQuoted = end - start >= 2 && row[start] === QUOTE && row[end - 1] === QUOTE;
  return isQuoted
    ? { start: start + 1, end: end - 1, isQuoted, hasBackslashes }
    : { start, end, isQuoted, hasBackslashes };
}

export function* cellsOf(row: Uint8Array, delimiter: number): Generator<Cell> {
  for (let from = 0; from <= row.length; ) {
    const reader = { place: Place.Start, hasBackslashes: false };
    const to = nextBreak(reader, row, from, row.length, delimiter);
    yield cellOf(row, from, to, reader.hasBackslashes);
    from = to + 1;
  }
}

/** A text as it is written in the range of a cell. */
export function encodedCell(text: Uint8Array, isQuoted: boolean, delimiter: number): Uint8Array {
  const needsQuotes = text[0] === QUOTE || [delimiter, LINE_FEED, CARRIAGE_RETURN].some((byte) => text.includes(byte));
  if (!isQuoted && !needsQuotes) return text;
  const inside = latin1(text, 0, text.length).replaceAll('"', '""');
  return Buffer.from(isQuoted ? inside : `"${inside}"`, "latin1");
}
