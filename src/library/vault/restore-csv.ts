// A value may need quotes around all of its cell, so CSV is restored a row at a time.
import { CARRIAGE_RETURN, COMMA, LINE_FEED, latin1 } from "../../bytes.js";
import { PLACEHOLDER_OPENING } from "../../decode/placeholder-shape.js";
import { ScrubdError } from "../../errors.js";
import { ANY_DELIMITER, cellsOf, DELIMITERS, encodedCell, nextBreak, Place } from "../../formats/csv/cells.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import { type HiddenValues, Restorer } from "./restore.js";

/** Takes and gives byte strings. */
export class CsvRestorer {
  readonly #text: Restorer;
  readonly #reader = { place: Place.Start as number };
  /** For each possible delimiter: in how many rows it has stood outside quotes, and how often. */
  readonly #seen = DELIMITERS.map((byte) => ({ byte, rows: 0, count: 0, inRow: false }));
  #row = "";

  constructor(values: HiddenValues) {
    this.#text = new Restorer(values, "text", true);
  }

  restore(piece: string, last: boolean): string {
    const bytes = Buffer.from(piece, "latin1");
    let output = "";
    let rowStart = 0;
    for (let at = 0; at < bytes.length; at++) {
      at = nextBreak(this.#reader, bytes, at, bytes.length, ANY_DELIMITER);
      if (bytes[at] === LINE_FEED || bytes[at] === CARRIAGE_RETURN) {
        output += this.#endRow(piece.slice(rowStart, at)) + piece[at];
        rowStart = at + 1;
      } else if (at < bytes.length) this.#count(bytes[at]);
    }
    if (last) return output + this.#endRow(piece.slice(rowStart));
    this.#row += piece.slice(rowStart);
    if (this.#row.length <= DEFAULT_LIMITS.maxMessageBytes) return output;
    throw new ScrubdError(
      "RESOURCE_EXHAUSTED",
      `a row of the CSV is over ${DEFAULT_LIMITS.maxMessageBytes} bytes; perhaps a quoted cell is never closed`,
    );
  }

  #count(byte: number): void {
    const seen = this.#seen[DELIMITERS.indexOf(byte)];
    seen.count++;
    if (!seen.inRow) seen.rows++;
    seen.inRow = true;
  }

  #endRow(rest: string): string {
    const row = this.#row + rest;
    this.#row = "";
    for (const seen of this.#seen) seen.inRow = false;
    if (!row.includes(PLACEHOLDER_OPENING)) return row;
    const [likeliest] = this.#seen.toSorted((one, other) => other.rows - one.rows || other.count - one.count);
    const delimiter = likeliest.rows > 0 ? likeliest.byte : COMMA;
    let output = "";
    let done = 0;
    for (const { start, end, isQuoted, hasBackslashes } of cellsOf(Buffer.from(row, "latin1"), delimiter)) {
      const text = isQuoted && !hasBackslashes ? row.slice(start, end).replaceAll('""', '"') : row.slice(start, end);
      const restored = this.#text.restore(text, true);
      if (restored === text) continue;
      const bytes = Buffer.from(restored, "latin1");
      const cell = hasBackslashes ? bytes : encodedCell(bytes, isQuoted, delimiter);
      output += row.slice(done, start) + latin1(cell, 0, cell.length);
      done = end;
    }
    return output + row.slice(done);
  }
}
