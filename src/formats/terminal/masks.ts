// Hiding cell for cell. Characters on their way to the terminal are changed in passing, and those already there are
// painted over.
import { SPACE } from "../../bytes.js";
import type { Tape } from "../../decode/tape.js";
import { widthOf } from "../../decode/terminal/cursor.js";
import { CHARACTER, characterAt, MASKED, type Screen, SECRET, STYLE_SHIFT } from "../../decode/terminal/screen.js";
import { spend } from "../../meter.js";
import type { Sink } from "../../redact/writer.js";
import { placeOf } from "./page.js";
import type { Verdict } from "./screen-secrets.js";

/** The offsets of the characters that are to be masked when they are sent. Plain data. */
export type Masks = Set<number>;

const MASKS_BY_WIDTH = ["", "*", "**"];
const MASK_BYTES = MASKS_BY_WIDTH.map((mask) => Buffer.from(mask));
const STEPS_PER_MASK = 150;

/** Passes edits on to a sink, and between them masks the characters that are due. */
export class MaskingSink implements Sink {
  readonly #sink: Sink;
  readonly #input: Tape;
  readonly #masks: Masks;
  /** The input before this has been passed on. */
  #done: number;

  constructor(sink: Sink, input: Tape, masks: Masks, from: number) {
    this.#sink = sink;
    this.#input = input;
    this.#masks = masks;
    this.#done = from;
  }

  edit(from: number, to: number, bytes: Uint8Array): void {
    this.maskUpTo(from);
    this.#sink.edit(from, to, bytes);
    for (; this.#masks.size > 0 && this.#done < to; this.#done++) this.#masks.delete(this.#done);
    this.#done = to;
  }

  redacted(): void {
    this.#sink.redacted();
  }

  found(detector: number, start: number, end: number): void {
    this.#sink.found(detector, start, end);
  }

  maskUpTo(offset: number): void {
    for (let maskedTo = -1; this.#masks.size > 0 && this.#done < offset; this.#done++) {
      if (!this.#masks.delete(this.#done)) continue;
      spend(STEPS_PER_MASK);
      const [codePoint, length] = characterAt(this.#input, this.#done);
      if (this.#done > maskedTo) this.#sink.redacted();
      maskedTo = Math.min(this.#done + length, offset);
      this.#sink.edit(this.#done, maskedTo, MASK_BYTES[widthOf(codePoint)]);
    }
    this.#done = Math.max(this.#done, offset);
  }
}

/** Applies a verdict to the cells that the input from `sent` to `sendTo` draws. One that is in `masks` is secret too. */
export function maskNewCells(screen: Screen, verdict: Verdict, masks: Masks, sent: number, sendTo: number): void {
  for (const [row, { cells, sources }] of [...screen.above, ...screen.rows].entries()) {
    for (let column = 0; column < cells.length; column++) {
      const [source, place] = [sources[column], placeOf(row, column)];
      if (source < sent || source >= sendTo) continue;
      if (masks.has(source)) verdict.secret.add(place);
      cells[column] = flagged(verdict, cells[column], place);
      if (cells[column] & MASKED) masks.add(source);
      else masks.delete(source);
    }
  }
}

/** The cell as the verdict wants it. */
function flagged({ secret, suspect, kept }: Verdict, cell: number, place: number): number {
  const flags = secret.has(place) ? MASKED | SECRET : suspect.has(place) ? MASKED | (cell & SECRET) : 0;
  return (cell & ~(MASKED | SECRET)) | (flags === 0 || kept.has(place) || (cell & CHARACTER) <= SPACE ? 0 : flags);
}

function move(distance: number, forward: string, back: string): string {
  return distance === 0 ? "" : `\x1b[${Math.abs(distance)}${distance > 0 ? forward : back}`;
}

/**
 * What brings the cells that were sent earlier in line with a verdict, and leaves the cursor and the style as they
 * were. It does not save the cursor, since the program may have done so. Its moves are relative, as the model may be
 * offset from the real screen, but for a scrolling region, at whose edge those would stop.
 */
export function repaint(screen: Screen, verdict: Verdict, onlyCursorRow: boolean): string {
  let { row, column, style } = screen;
  let output = "";
  const goTo = (toRow: number, toColumn: number, toStyle: string): void => {
    if (toRow !== row) output += screen.region ? `\x1b[${toRow + 1}d` : move(toRow - row, "B", "A");
    // From a full row, terminals do not agree on where a step back ends.
    if (column >= screen.columns) output += `\x1b[${toColumn + 1}G`;
    else output += move(toColumn - column, "C", "D");
    if (toStyle !== style) output += `\x1b[m${toStyle}`;
    [row, column, style] = [toRow, toColumn, toStyle];
  };
  for (const [index, { cells }] of screen.rows.entries()) {
    for (let at = 0; at < cells.length && (!onlyCursorRow || index === screen.row); at++) {
      const wasMasked = cells[at] & MASKED;
      cells[at] = flagged(verdict, cells[at], placeOf(screen.above.length + index, at));
      const masked = cells[at] & MASKED;
      if (masked === wasMasked) continue;
      const codePoint = cells[at] & CHARACTER;
      goTo(index, at, screen.styles[cells[at] >>> STYLE_SHIFT]);
      output += masked ? MASKS_BY_WIDTH[widthOf(codePoint)] : String.fromCodePoint(codePoint);
      column += widthOf(codePoint);
    }
  }
  if (output !== "") goTo(screen.row, screen.column, screen.style);
  return output;
}
