// The joined view: the visible text, less the line breaks that a program wrote at the right margin.
// It is read beside the visible view and not instead of it, so joining lines can lose no match.
//
// Some programs first force the wrap with a filler, and then go back over it: line editors and pagers print a space,
// vim prints the row's last character again. So such a byte is left out, and put back if the text simply goes on.
import { endOf, type Tape } from "../../decode/tape.js";
import { CARRIAGE_RETURN, LINE_FEED, SPACE } from "../../regex/bytes.js";
import { advanceCursor, applySequence, BACKSPACE, type Cursor } from "./columns.js";
import { Kind, PIECE, pieceAfter } from "./pieces.js";
import type { Rows } from "./rows.js";
import { copyTo, insert, prepare, skipTo, type View } from "./view.js";

export interface Joined {
  readonly view: View;
  readonly cursor: Cursor;
  /** How many bytes have been left out since the row was full, if all have been. */
  wrapping: number;
  filler: { readonly byte: number; readonly offset: number } | undefined;
  /** The line breaks left out, as pieces, so that they survive inside a hidden span. */
  readonly joins: Rows;
}

/** A filler, a step back, and CR CR LF. */
const MAX_WRAP_BYTES = 5;
/** Longer than any sequence that moves the cursor. */
const MAX_MOVE_BYTES = 16;

function leaveOut(joined: Joined, input: Tape, offset: number, survives: boolean): void {
  const { view, joins } = joined;
  copyTo(view, input, offset);
  skipTo(view, offset + 1);
  if (survives) {
    joins.numbers.splice(joins.length, PIECE, offset, offset + 1, Kind.Other);
    joins.length += PIECE;
  }
  joined.wrapping++;
}

function stopWrapping(joined: Joined): void {
  const { filler, view } = joined;
  const { readTo, tape } = view;
  joined.wrapping = 0;
  joined.filler = undefined;
  if (!filler) return;
  skipTo(view, filler.offset);
  tape.bytes[tape.length++] = filler.byte;
  view.readTo++;
  if (readTo > view.readTo) skipTo(view, readTo);
}

function readText(joined: Joined, input: Tape, to: number): void {
  const { cursor, view } = joined;
  for (let offset = view.readTo; offset < to; offset++) {
    const byte = input.bytes[offset - input.base];
    const full = cursor.column === cursor.columns;
    if (byte === CARRIAGE_RETURN || byte === LINE_FEED || (byte === BACKSPACE && joined.filler)) {
      if (full || (joined.wrapping > 0 && joined.wrapping < MAX_WRAP_BYTES)) leaveOut(joined, input, offset, true);
      if (byte === LINE_FEED) joined.wrapping = 0;
      joined.filler = undefined;
      cursor.column = 0;
      continue;
    }
    if (joined.wrapping > 0) stopWrapping(joined);
    if (full && (byte === SPACE || (byte === cursor.codePoint && byte < 0x80))) {
      leaveOut(joined, input, offset, byte === SPACE);
      joined.filler = { byte, offset };
    }
    advanceCursor(cursor, byte);
  }
  copyTo(view, input, to);
}

export function readJoined(joined: Joined, input: Tape, pieces: Rows, last: boolean): void {
  const { cursor, view } = joined;
  prepare(view, input);
  for (let piece = pieceAfter(pieces, view.readTo); piece < pieces.length; piece += PIECE) {
    const start = pieces.numbers[piece];
    const end = pieces.numbers[piece + 1];
    const kind = pieces.numbers[piece + 2];
    readText(joined, input, start);
    skipTo(view, end);
    if (kind === Kind.Style || kind === Kind.Payload || kind === Kind.Unfinished) continue;
    const atMargin = cursor.column === cursor.columns || joined.wrapping > 0;
    if (end - start <= MAX_MOVE_BYTES) applySequence(cursor, input.bytes, start - input.base, end - input.base);
    if (kind === Kind.Other) continue;
    // Full-screen programs wrap by moving to the start of the next row.
    const wraps = atMargin && cursor.column === 0;
    if (wraps) joined.filler = undefined;
    stopWrapping(joined);
    if (!wraps) insert(view, kind === Kind.Forward ? SPACE : LINE_FEED);
  }
  readText(joined, input, endOf(input));
  if (last) stopWrapping(joined);
}

/** The filler, if it may yet belong to a match in progress. */
export function heldFiller({ filler, view }: Joined): Joined["filler"] {
  return view.finder.runs.length > 0 ? filler : undefined;
}
