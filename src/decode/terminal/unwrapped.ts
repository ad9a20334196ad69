// The *unwrapped* text: the visible text, less the line breaks that a program wrote at the right margin.
// It is read beside the visible text and not instead of it, so joining rows can lose no match.
//
// Some programs first force the wrap with a *filler*, and then go back over it: line editors and pagers print a space,
// vim prints the row's last character again. So such a byte is left out, and put back if the text simply goes on.
import { BACKSPACE, CARRIAGE_RETURN, DELETE, LINE_FEED, SPACE } from "../../bytes.js";
import { spend } from "../../meter.js";
import { type Decoded, prepare, replaceTo, skipTo } from "../decoded.js";
import { addRow, ROW } from "../rows.js";
import { endOf, type Tape } from "../tape.js";
import { Kind } from "./codes.js";
import { advanceCursor, applySequence, type Cursor } from "./cursor.js";
import { kindOf, type Pieces, pieceAfter, pieceEnd, pieceStart } from "./pieces.js";

/** Plain data. */
export interface Unwrapped extends Decoded {
  /** Those of the visible text, which is decoded first. */
  readonly pieces: Pieces;
  readonly cursor: Cursor;
  /** How many bytes have been left out since the row was full, if all have been. */
  wrapping: number;
  filler: { readonly byte: number; readonly offset: number } | undefined;
  /** The line breaks left out, which stay inside a hidden span as sequences do. */
  readonly breaks: Pieces;
}

/** A filler, a step back, and CR CR LF. */
const MAX_WRAP_BYTES = 5;
/** Longer than any sequence that moves the cursor. */
const MAX_MOVE_BYTES = 16;
const STEPS_PER_BYTE = 10;
// V8 folds a module's own constants into a loop, and loads imported ones at each use.
const [space, deleteByte] = [SPACE, DELETE];
const { Style, Payload, Unfinished } = Kind;

function leaveOut(unwrapped: Unwrapped, stays: boolean): void {
  const offset = unwrapped.readTo;
  skipTo(unwrapped, offset + 1);
  if (stays) addRow(unwrapped.breaks, Kind.Other, offset, offset + 1);
  unwrapped.wrapping++;
}

function stopWrapping(unwrapped: Unwrapped): void {
  const { filler, readTo, tape } = unwrapped;
  unwrapped.wrapping = 0;
  unwrapped.filler = undefined;
  if (!filler) return;
  skipTo(unwrapped, filler.offset);
  tape.bytes[tape.length++] = filler.byte;
  unwrapped.readTo++;
  if (readTo > unwrapped.readTo) skipTo(unwrapped, readTo);
}

/** Copies the printable ASCII that fits in the cursor's row, which is nearly all text. */
function copyAscii(unwrapped: Unwrapped, { bytes, base }: Tape, to: number): void {
  const { cursor, tape } = unwrapped;
  const text = tape.bytes;
  const first = unwrapped.readTo - base;
  const end = Math.min(to - base, first + cursor.columns - cursor.column);
  let length = tape.length;
  let at = first;
  for (; at < end; at++) {
    const byte = bytes[at];
    if (byte < space || byte >= deleteByte) break;
    text[length++] = byte;
  }
  if (at === first) return;
  cursor.column += at - first;
  cursor.codePoint = bytes[at - 1];
  cursor.missingBytes = 0;
  tape.length = length;
  unwrapped.readTo = base + at;
}

/** Reads any one byte of text. */
function readByte(unwrapped: Unwrapped, byte: number): void {
  const { cursor, tape, readTo: offset } = unwrapped;
  const full = cursor.column === cursor.columns;
  if (byte === CARRIAGE_RETURN || byte === LINE_FEED || (byte === BACKSPACE && unwrapped.filler)) {
    if (full || (unwrapped.wrapping > 0 && unwrapped.wrapping < MAX_WRAP_BYTES)) leaveOut(unwrapped, true);
    if (byte === LINE_FEED) unwrapped.wrapping = 0;
    unwrapped.filler = undefined;
    cursor.column = 0;
  } else {
    if (unwrapped.wrapping > 0) stopWrapping(unwrapped);
    if (full && (byte === SPACE || (byte === cursor.codePoint && byte < 0x80))) {
      leaveOut(unwrapped, byte === SPACE);
      unwrapped.filler = { byte, offset };
    }
    advanceCursor(cursor, byte);
  }
  if (unwrapped.readTo === offset) {
    tape.bytes[tape.length++] = byte;
    unwrapped.readTo++;
  }
}

function readText(unwrapped: Unwrapped, input: Tape, to: number): void {
  while (unwrapped.readTo < to) {
    if (unwrapped.wrapping === 0) copyAscii(unwrapped, input, to);
    if (unwrapped.readTo < to) readByte(unwrapped, input.bytes[unwrapped.readTo - input.base]);
  }
}

export function decodeUnwrapped(unwrapped: Unwrapped, input: Tape, last: boolean): void {
  const { cursor, pieces } = unwrapped;
  spend((endOf(input) - unwrapped.readTo) * STEPS_PER_BYTE);
  prepare(unwrapped, input);
  for (let piece = pieceAfter(pieces, unwrapped.readTo); piece < pieces.length; piece += ROW) {
    const kind = kindOf(pieces, piece);
    const start = pieceStart(pieces, piece);
    const end = pieceEnd(pieces, piece);
    readText(unwrapped, input, start);
    skipTo(unwrapped, end);
    if (kind === Style || kind === Payload || kind === Unfinished) continue;
    const atMargin = cursor.column === cursor.columns || unwrapped.wrapping > 0;
    if (end - start <= MAX_MOVE_BYTES) applySequence(cursor, input.bytes, start - input.base, end - input.base);
    if (kind === Kind.Other) continue;
    // Full-screen programs wrap by moving to the start of the next row.
    const wraps = atMargin && cursor.column === 0;
    if (wraps) unwrapped.filler = undefined;
    stopWrapping(unwrapped);
    if (!wraps) replaceTo(unwrapped, end, kind === Kind.Forward ? SPACE : LINE_FEED);
  }
  readText(unwrapped, input, endOf(input));
  if (last) stopWrapping(unwrapped);
}
