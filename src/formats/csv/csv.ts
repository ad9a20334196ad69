// CSV and its kin. Each cell is a field, and its column's title is its name. A row waits only for its own end.

import { CARRIAGE_RETURN, ESC, LINE_FEED, QUOTE, SPACE } from "../../bytes.js";
import { borrowRows, copyRow, ROW, returnRows } from "../../decode/rows.js";
import { endOf, sliceOf, type Tape, tapeOf, upTo } from "../../decode/tape.js";
import { HISTORY_BYTES } from "../../detect/finder.js";
import { isMarker } from "../../detect/markers.js";
import { detectorUnder, isSecretUnder } from "../../detect/structure/named.js";
import { ScrubdError } from "../../errors.js";
import { spend } from "../../meter.js";
import { type Sink, shiftedSink, Writer } from "../../redact/writer.js";
import { addMatch, detectorOf, endOfMatch, type Matches, startOf } from "../../search/matches.js";
import { isAllowedPart } from "../field.js";
import { Verdict } from "../field-paths.js";
import type { Call, FormatReader } from "../format.js";
import { keepTextFrom, openText, type Text } from "../text.js";
import { scanRow } from "./across-rows.js";
import {
  ANY_DELIMITER,
  BYTE_ORDER_MARK,
  type Cell,
  type CellReader,
  cellsOf,
  DELIMITERS,
  encodedCell,
  nextBreak,
  Place,
} from "./cells.js";
import { fieldOfCell, type Header, nextHeader } from "./header.js";
import { type Column, columnsFor, type Pairs, pairsOf, settledBy, UNNAMED } from "./pairs.js";

/** Plain data, in offsets of the stream. */
interface Table extends CellReader {
  rowStart: number;
  readTo: number;
  /** From 1, for errors. */
  rowNumber: number;
  header: Header | undefined;
  pairs: Pairs | undefined;
  /** The scan of the raw text, while it has something in progress. */
  text: Text | undefined;
  since: { rows: number; blankRow: boolean };
}

const CELL_STEPS = 60;

export const CSV: FormatReader<Table> = {
  open: () => ({
    place: Place.Start,
    rowStart: 0,
    readTo: 0,
    rowNumber: 1,
    header: undefined,
    pairs: undefined,
    text: undefined,
    since: { rows: 0, blankRow: false },
  }),

  read(call, table, input, { last }, sink) {
    const { bytes, base, length } = input;
    const end = endOf(input);
    while (table.readTo < end) {
      const at = table.readTo - base;
      // Neither a byte-order mark nor the second half of CR LF is part of a row.
      if (
        table.readTo === table.rowStart &&
        ((table.readTo < 3 && bytes[at] === BYTE_ORDER_MARK[table.readTo]) ||
          (bytes[at] === LINE_FEED && bytes[at - 1] === CARRIAGE_RETURN))
      ) {
        table.rowStart = ++table.readTo;
        continue;
      }
      const { header } = table;
      const cellEnd =
        base +
        nextBreak(table, bytes, at, length, header && header.titles.length > 1 ? header.delimiter : ANY_DELIMITER);
      spend(CELL_STEPS + cellEnd - table.readTo);
      checkLength(call, table, cellEnd);
      table.readTo = Math.min(cellEnd + 1, end);
      if (cellEnd < end && (bytes[cellEnd - base] === LINE_FEED || bytes[cellEnd - base] === CARRIAGE_RETURN))
        readRow(call, table, input, cellEnd, sink);
    }
    if (last && (table.place === Place.Quoted || table.place >= Place.Escaping))
      throw new ScrubdError(
        "INVALID_ARGUMENT",
        `invalid CSV in row ${table.rowNumber}: a quoted cell is never closed; add the closing quote, or double a quote that is meant as text`,
      );
    if (last && table.rowStart < end) readRow(call, table, input, end, sink);
    return table.rowStart;
  },

  keepFrom: ({ rowStart, text }) => Math.min(rowStart - HISTORY_BYTES, text ? keepTextFrom(text) : rowStart),
};

function checkLength({ limits: { maxMessageBytes } }: Call, { rowStart, rowNumber }: Table, end: number): void {
  if (end - rowStart <= maxMessageBytes) return;
  throw new ScrubdError(
    "RESOURCE_EXHAUSTED",
    `row ${rowNumber} of the CSV is over the limit of ${maxMessageBytes} bytes (maxMessageBytes); perhaps a quoted cell is never closed`,
  );
}

/** The row ends at `end`, and its line break, if it has one, at `readTo`. */
function readRow(call: Call, table: Table, input: Tape, end: number, sink: Sink): void {
  const { rowStart, readTo } = table;
  const row = sliceOf(input, rowStart, end);
  table.rowStart = readTo;
  table.rowNumber++;
  const { cells, columns, delimiter } = readColumns(call, table, row);
  const isSuspect = cells.length > 0 && mayMatch(call, row, cells, delimiter);
  const across = borrowRows();
  if (isSuspect || table.text)
    table.text = scanRow(call, table.text ?? openText(rowStart), upTo(input, readTo), rowStart, end === readTo, across);

  const rowSink = shiftedSink(sink, rowStart);
  const parts = borrowRows();
  let first = 0;
  for (const [index, cell] of cells.entries()) {
    const column = columns[index] ?? UNNAMED;
    spend(CELL_STEPS);
    parts.length = 0;
    while (first < across.length && endOfMatch(across, first) <= cell.start) first += ROW;
    for (let match = first; match < across.length && startOf(across, match) < cell.end; match += ROW)
      if (endOfMatch(across, match) > cell.start) copyRow(across, match, parts);
    if (
      cell.start < cell.end &&
      column.verdict !== Verdict.Keep &&
      (isSuspect || parts.length > 0 || column.name || column.verdict === Verdict.Hide)
    )
      hideCell(call, row, cell, column, { isSuspect, parts, delimiter }, rowSink);
  }
  returnRows(parts);
  returnRows(across);
}

/** Takes the row as a header or as data, and gives its cells with what names each. A blank row has none. */
function readColumns(
  call: Call,
  table: Table,
  row: Uint8Array,
): { cells: readonly Cell[]; columns: readonly Column[]; delimiter: number } {
  const { since, header: earlier } = table;
  if (row.every((byte) => byte === SPACE || DELIMITERS.includes(byte))) {
    since.blankRow = true;
    return { cells: [], columns: [], delimiter: ANY_DELIMITER };
  }
  const next = nextHeader(call.profile, earlier, row, since);
  table.header = next ?? (earlier as Header);
  table.since = { rows: next ? 0 : since.rows + 1, blankRow: false };
  const { delimiter, titles } = table.header;
  const cells = [...cellsOf(row, delimiter)];
  if (!next) {
    if (since.rows === 0) table.pairs = settledBy(table.pairs as Pairs, row, cells);
    return { cells, columns: columnsFor(call.profile, table.pairs as Pairs, row, cells), delimiter };
  }
  const mayGoOn = earlier?.titles.length === 2 && earlier.titles[0] !== titles[0];
  const { pairs, own } = pairsOf(call, row, cells, next, mayGoOn);
  table.pairs = pairs;
  return { cells, columns: own, delimiter };
}

/** One literal search of the row spares most rows a scan of each cell. A line feed tells the search where a cell ends. */
function mayMatch(
  { profile, scanner, known }: Call,
  row: Uint8Array,
  cells: readonly Cell[],
  delimiter: number,
): boolean {
  if (known.length > 0 || profile.rules.withoutPrefilter.length > 0 || row.includes(ESC)) return true;
  let found = false;
  const note = (): void => {
    found = true;
  };
  if (!row.includes(QUOTE)) {
    scanner.eachCandidate(
      row.map((byte) => (byte === delimiter ? LINE_FEED : byte)),
      note,
    );
    return found;
  }
  for (const cell of cells) {
    const field = fieldOfCell(row, cell);
    scanner.eachCandidate(field.text, note);
    field.close();
  }
  return found;
}

/** `parts` are the matches of the row's raw text that reach into the cell. */
function hideCell(
  call: Call,
  row: Uint8Array,
  cell: Cell,
  { name, verdict }: Column,
  { isSuspect, parts, delimiter }: { isSuspect: boolean; parts: Matches; delimiter: number },
  sink: Sink,
): void {
  const { profile, scanner } = call;
  const field = fieldOfCell(row, cell);
  const { text } = field;
  const outside = borrowRows();
  const detector =
    verdict === Verdict.Hide
      ? profile.fieldDetector
      : name && isSecretUnder(profile, name, text)
        ? detectorUnder(profile, name)
        : -1;
  const add = (by: number, start: number, end: number): void => {
    if (!isMarker(scanner.cache, profile.markers, text) && !isAllowedPart(call, by, text, start, end))
      addMatch(outside, by, start, end);
  };
  if (detector >= 0) add(detector, 0, text.length);
  for (let part = 0; part < parts.length; part += ROW)
    add(detectorOf(parts, part), field.startOf(startOf(parts, part)), field.endOf(endOfMatch(parts, part)));

  // Whether the cell needs quotes depends on all that it becomes, so it is written again as a whole.
  const writer = new Writer(tapeOf(text), 0, profile.detectors, false);
  field.hide(call, isSuspect, outside, {
    ...field.sinkTo(sink, (bytes) => bytes),
    edit: (from, to, bytes) => writer.edit(from, to, bytes),
  });
  const { output } = writer.finish(text.length);
  if (output !== text)
    sink.edit(cell.start, cell.end, cell.hasBackslashes ? output : encodedCell(output, cell.isQuoted, delimiter));
  returnRows(outside);
  field.close();
}
