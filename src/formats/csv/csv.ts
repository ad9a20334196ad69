// CSV and its kin. Each cell is a field, and its column's title is its name. A row waits only for its own end.

import { CARRIAGE_RETURN, ESC, LINE_FEED, QUOTE, SPACE } from "../../bytes.js";
import { borrowRows, returnRows } from "../../decode/rows.js";
import { endOf, sliceOf, type Tape, tapeOf } from "../../decode/tape.js";
import { isMarker } from "../../detect/markers.js";
import { detectorUnder, isSecretUnder, rateField } from "../../detect/structure/named.js";
import { ScrubdError } from "../../errors.js";
import { spend } from "../../meter.js";
import { type Sink, shiftedSink, Writer } from "../../redact/writer.js";
import { addMatch } from "../../search/matches.js";
import { isAllowedPart } from "../field.js";
import { Verdict } from "../field-paths.js";
import type { Call, FormatReader } from "../format.js";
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
import { type Column, fieldOfCell, type Header, nextHeader } from "./header.js";

/** Plain data, in offsets of the stream. */
interface Table extends CellReader {
  rowStart: number;
  readTo: number;
  /** From 1, for errors. */
  rowNumber: number;
  header: Header | undefined;
  since: { rows: number; blankRow: boolean };
}

const UNNAMED: Column = { name: undefined, verdict: Verdict.Scan };
const CELL_STEPS = 60;

export const CSV: FormatReader<Table> = {
  open: () => ({
    place: Place.Start,
    rowStart: 0,
    readTo: 0,
    rowNumber: 1,
    header: undefined,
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
    if (last && table.place === Place.Quoted)
      throw new ScrubdError(
        "INVALID_ARGUMENT",
        `invalid CSV in row ${table.rowNumber}: a quoted cell is never closed; sanitize such input as text`,
      );
    if (last && table.rowStart < end) readRow(call, table, input, end, sink);
    return table.rowStart;
  },

  keepFrom: ({ rowStart }) => rowStart - 1,
};

function checkLength({ limits: { maxMessageBytes } }: Call, { rowStart, rowNumber }: Table, end: number): void {
  if (end - rowStart <= maxMessageBytes) return;
  throw new ScrubdError(
    "RESOURCE_EXHAUSTED",
    `row ${rowNumber} of the CSV is over the limit of ${maxMessageBytes} bytes (maxMessageBytes); perhaps a quoted cell is never closed`,
  );
}

function readRow(call: Call, table: Table, input: Tape, end: number, sink: Sink): void {
  const { rowStart, since } = table;
  const row = sliceOf(input, rowStart, end);
  table.rowStart = table.readTo;
  table.rowNumber++;
  if (row.every((byte) => byte === SPACE || DELIMITERS.includes(byte))) {
    since.blankRow = true;
    return;
  }
  const next = nextHeader(call.profile, table.header, row, since);
  const header = next ?? (table.header as Header);
  table.header = header;
  table.since = { rows: next ? 0 : since.rows + 1, blankRow: false };

  const isSuspect = mayMatch(call, row, header.delimiter);
  const columns = next ? [] : header.pair ? withPair(call, header, row) : header.columns;
  const rowSink = shiftedSink(sink, rowStart);
  let index = 0;
  for (const cell of cellsOf(row, header.delimiter)) {
    const column = columns[index++] ?? UNNAMED;
    spend(CELL_STEPS);
    if (
      cell.start < cell.end &&
      column.verdict !== Verdict.Keep &&
      (isSuspect || column.name || column.verdict === Verdict.Hide)
    )
      hideCell(call, row, cell, column, isSuspect, header.delimiter, rowSink);
  }
}

/** One literal search of the row spares most rows a scan of each cell. A line feed tells the search where a cell ends. */
function mayMatch({ profile, scanner, known }: Call, row: Uint8Array, delimiter: number): boolean {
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
  for (const cell of cellsOf(row, delimiter)) {
    const field = fieldOfCell(row, cell);
    scanner.eachCandidate(field.text, note);
    field.close();
  }
  return found;
}

/** The columns for one row of a table of settings, where the value goes by the name beside it. */
function withPair({ profile }: Call, { columns, delimiter, pair }: Header, row: Uint8Array): readonly Column[] {
  const [nameColumn, valueColumn] = pair as readonly [number, number];
  let index = 0;
  for (const { start, end } of cellsOf(row, delimiter)) {
    if (index++ !== nameColumn) continue;
    const name = rateField(profile, row, start, end);
    return columns
      .with(nameColumn, { ...columns[nameColumn], name: undefined })
      .with(valueColumn, { ...columns[valueColumn], name });
  }
  return columns;
}

function hideCell(
  call: Call,
  row: Uint8Array,
  cell: Cell,
  { name, verdict }: Column,
  isSuspect: boolean,
  delimiter: number,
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
  if (
    detector >= 0 &&
    !isMarker(scanner.cache, profile.markers, text) &&
    !isAllowedPart(call, detector, text, 0, text.length)
  )
    addMatch(outside, detector, 0, text.length);

  // Whether the cell needs quotes depends on all that it becomes, so it is written again as a whole.
  const writer = new Writer(tapeOf(text), 0, profile.detectors, false);
  field.hide(call, isSuspect, outside, {
    ...field.sinkTo(sink, (bytes) => bytes),
    edit: (from, to, bytes) => writer.edit(from, to, bytes),
  });
  const { output } = writer.finish(text.length);
  if (output !== text) sink.edit(cell.start, cell.end, encodedCell(output, cell.isQuoted, delimiter));
  returnRows(outside);
  field.close();
}
