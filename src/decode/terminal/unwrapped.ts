// The *unwrapped* text: the visible text, less the line breaks that a program wrote at the right margin. Each of its seams
// is such a *join*. It is read beside the visible text and not instead of it, so joining rows can lose no match.
//
// Some programs first force the wrap with a *filler*, and then go back over it: line editors and pagers print a space,
// vim prints the row's last character again. So such a byte waits, and is left out unless the text simply goes on.
import { BACKSPACE, CARRIAGE_RETURN, LINE_FEED, SPACE } from "../../bytes.js";
import { spend } from "../../meter.js";
import { copyTo, type Decoded, prepare, skipTo, sourceStart, walkSeams } from "../decoded.js";
import { addRow, ROW } from "../rows.js";
import { endOf, type Tape } from "../tape.js";
import { Kind } from "./codes.js";
import { advanceCursor, applySequence, type Cursor } from "./cursor.js";
import { kindOf, type Pieces, pieceAfter, pieceEnd, pieceStart, skipStyles } from "./pieces.js";

/** Its source is the visible text. Plain data. */
export interface Unwrapped extends Decoded {
  readonly cursor: Cursor;
  /** The cursor has been taken through the visible text up to here. */
  cursorAt: number;
  /** How many bytes have come since the row was full, if all may be left out. */
  wrapping: number;
  /** The offset of a byte that may be a filler. The text is decoded up to there. */
  filler: number | undefined;
  /** The line breaks left out, in the input's offsets. They stay inside a hidden span, as sequences do. */
  readonly breaks: Pieces;
}

/** A filler, a step back, and CR CR LF. */
const MAX_WRAP_BYTES = 5;
/** Longer than any sequence that moves the cursor. */
const MAX_MOVE_BYTES = 16;
const STEPS_PER_BYTE = 2;
const { Other, Forward } = Kind;

/** Leaves out the byte at the offset, and the filler before it. */
function leaveOut(unwrapped: Unwrapped, shown: Tape, offset: number): void {
  copyTo(unwrapped, shown, unwrapped.filler ?? offset);
  skipTo(unwrapped, offset + 1);
}

function keepBreak({ breaks }: Unwrapped, visible: Decoded, offset: number): void {
  const start = sourceStart(visible, offset);
  addRow(breaks, Other, start, start + 1);
}

/** Reads any one byte of text. */
function readByte(unwrapped: Unwrapped, visible: Decoded, offset: number): void {
  const { cursor, wrapping, filler } = unwrapped;
  const byte = visible.tape.bytes[offset - visible.tape.base];
  const full = cursor.column === cursor.columns;
  if (byte === CARRIAGE_RETURN || byte === LINE_FEED || (byte === BACKSPACE && filler !== undefined)) {
    if (full || (wrapping > 0 && wrapping < MAX_WRAP_BYTES)) {
      leaveOut(unwrapped, visible.tape, offset);
      keepBreak(unwrapped, visible, offset);
      unwrapped.wrapping++;
    }
    if (byte === LINE_FEED) unwrapped.wrapping = 0;
    unwrapped.filler = undefined;
    cursor.column = 0;
  } else {
    const mayFill = full && (byte === SPACE || (byte === cursor.codePoint && byte < 0x80));
    if (mayFill && byte === SPACE) keepBreak(unwrapped, visible, offset);
    unwrapped.wrapping = mayFill ? 1 : 0;
    unwrapped.filler = mayFill ? offset : undefined;
    advanceCursor(cursor, byte);
  }
}

/** Where the printable ASCII from `from` on ends, four bytes at a time. */
function asciiEnd(words: DataView, from: number, to: number): number {
  let at = from;
  for (; at + 4 <= to; at += 4) {
    const word = words.getInt32(at, true);
    const others = (word | (word - 0x20202020) | (word + 0x01010101)) & 0x80808080;
    if (others !== 0) return at + ((31 - Math.clz32(others & -others)) >> 3);
  }
  while (at < to && words.getInt8(at) >= 0x20 && words.getInt8(at) < 0x7f) at++;
  return at;
}

/** Nearly all text is printable ASCII that fits in the cursor's row. */
function readText(unwrapped: Unwrapped, visible: Decoded, words: DataView, to: number): void {
  const { cursor } = unwrapped;
  const { bytes, base } = visible.tape;
  const end = to - base;
  let at = unwrapped.cursorAt - base;
  while (at < end) {
    const fits = unwrapped.wrapping > 0 ? at : asciiEnd(words, at, Math.min(end, at + cursor.columns - cursor.column));
    if (fits > at) {
      cursor.column += fits - at;
      cursor.codePoint = bytes[fits - 1];
      cursor.missingBytes = 0;
      at = fits;
    }
    if (at < end) readByte(unwrapped, visible, base + at++);
  }
  unwrapped.cursorAt = base + at;
}

/** Reads the visible text that the input from `from` on has given. */
export function decodeUnwrapped(
  unwrapped: Unwrapped,
  visible: Decoded & { readonly pieces: Pieces },
  input: Tape,
  from: number,
  last: boolean,
): void {
  const { cursor } = unwrapped;
  const { pieces, tape } = visible;
  const words = new DataView(tape.bytes.buffer, tape.bytes.byteOffset, tape.length);
  const offsetOf = walkSeams(visible, from);
  spend((endOf(input) - from) * STEPS_PER_BYTE);
  prepare(unwrapped, tape);
  for (
    let piece = skipStyles(pieces, pieceAfter(pieces, from));
    piece < pieces.length;
    piece = skipStyles(pieces, piece + ROW)
  ) {
    const kind = kindOf(pieces, piece);
    if (kind !== Other && kind < Forward) continue;
    const [start, end] = [pieceStart(pieces, piece), pieceEnd(pieces, piece)];
    readText(unwrapped, visible, words, offsetOf(end));
    const atMargin = cursor.column === cursor.columns || unwrapped.wrapping > 0;
    if (end - start <= MAX_MOVE_BYTES) applySequence(cursor, input.bytes, start - input.base, end - input.base);
    if (kind === Other) continue;
    // Full-screen programs wrap by moving to the start of the next row. A move reads as one byte.
    if (atMargin && cursor.column === 0) leaveOut(unwrapped, tape, unwrapped.cursorAt);
    unwrapped.cursorAt++;
    unwrapped.wrapping = 0;
    unwrapped.filler = undefined;
  }
  readText(unwrapped, visible, words, endOf(tape));
  copyTo(unwrapped, tape, (last ? undefined : unwrapped.filler) ?? endOf(tape));
}
