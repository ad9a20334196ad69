// The innermost loop for terminal output: it copies text sixteen bytes at a time, walks the grammar's table through each
// sequence, and lists pieces and seams.
import { GOES_ON, INTERRUPTS, Kind, State } from "../../../decode/terminal/codes";
import {
  ACTION_TABLE,
  BROKEN,
  LAST_STATE,
  NEVER,
  NOWHERE,
  PIECES,
  PIECES_END,
  RAW_TEXT,
  ROW_BYTES,
  SAVED_AT,
  SEAMS,
  SEAMS_END,
  SHOWN_BYTES,
  SHOWN_TEXT,
  SHOWN_TO,
  STATE_TABLE,
} from "../terminal-layout";

const BELL = 0x07;
const LINE_FEED = 0x0a;
const SHIFT_OUT = 0x0e;
const SHIFT_IN = 0x0f;
const ESC = 0x1b;
const SPACE = 0x20;
const FIRST_PARAMETER = 0x30;
const LAST_PARAMETER = 0x3b;
const OPEN_BRACKET = 0x5b;

function byteAt(at: i32): i32 {
  return <i32>load<u8>(at, RAW_TEXT);
}

/** Copies the text up to the next ESC, and returns its length. An ESC follows the input. */
function copyText(from: i32, to: i32): i32 {
  let length = 0;
  let escapes = 0;
  do {
    const text = v128.load(from + length, RAW_TEXT);
    v128.store(to + length, text, SHOWN_TEXT);
    escapes = i8x16.bitmask(i8x16.eq(text, i8x16.splat(<i8>ESC)));
    length += 16;
  } while (escapes === 0);
  return length - 16 + ctz(escapes);
}

/** Nearly all the bytes of sequences are parameters, which change no state. */
function isParameter(byte: i32): bool {
  return <u32>(byte - FIRST_PARAMETER) <= <u32>(LAST_PARAMETER - FIRST_PARAMETER);
}

/** Controls that draw nothing belong to a sequence that they follow: many terminals reset colours with `ESC [ m` and SI. */
function isPadding(byte: i32): bool {
  return byte <= SHIFT_IN && (byte <= BELL || byte >= SHIFT_OUT);
}

/** Returns where the next row goes. */
function addRow(row: i32, first: i32, second: i32, third: i32): i32 {
  store<i32>(row, first);
  store<i32>(row, second, 4);
  store<i32>(row, third, 8);
  return row + ROW_BYTES;
}

/** Adds a seam for input that reads as nothing, or widens the last one if no text has come since. */
function addGap(seam: i32, textOffset: i32, from: i32, to: i32): i32 {
  if (seam === SEAMS || load<i32>(seam - ROW_BYTES) !== textOffset) return addRow(seam, textOffset, from, to);
  store<i32>(seam - ROW_BYTES, to, 8);
  return seam;
}

/**
 * Reads a block. In the rows, the input's offsets count from `-origin` and the text's from `-textOrigin`.
 * The block may begin right after a piece, or inside one. With no visible byte by `firstBreak`, a line break is made up.
 */
export function stripSequences(
  length: i32,
  origin: i32,
  textOrigin: i32,
  firstState: i32,
  afterPiece: bool,
  inPiece: bool,
  firstBreak: i32,
  maxInvisible: i32,
): void {
  let state = firstState;
  let at = 0;
  let start = inPiece ? -1 : 0;
  let mayPad = afterPiece;
  let shown = 0;
  let shownTo = NOWHERE;
  let breakAt = firstBreak;
  let piece = PIECES;
  let seam = SEAMS;
  store<u8>(length, ESC, RAW_TEXT);
  while (at < length) {
    let action = GOES_ON;
    const inString = state >= State.Osc;
    if (state === State.Ground) {
      if (inline.always(isPadding(byteAt(at))) && mayPad) {
        action = Kind.Style;
        at++;
      } else {
        if (byteAt(at) !== ESC) {
          const copied = inline.always(copyText(at, shown));
          at += copied;
          shown += copied;
          shownTo = at;
          breakAt = at + maxInvisible;
          if (at === length) break;
        }
        start = at++;
        state = State.Escape;
        if (byteAt(at) === OPEN_BRACKET) {
          state = State.Csi;
          at++;
          while (inline.always(isParameter(byteAt(at)))) at++;
          // Most sequences are styles, which need only their two rows.
          if (<i32>load<i8>((State.Csi << 8) + byteAt(at), ACTION_TABLE) === Kind.Style && at < breakAt) {
            at++;
            piece = inline.always(addRow(piece, Kind.Style, origin + start, origin + at));
            seam = inline.always(addGap(seam, textOrigin + shown, origin + start, origin + at));
            state = State.Ground;
            mayPad = true;
            start = at;
            continue;
          }
        }
      }
    }
    while (action === GOES_ON && at < length) {
      const cell = (state << 8) + byteAt(at++);
      action = <i32>load<i8>(cell, ACTION_TABLE);
      state = <i32>load<u8>(cell, STATE_TABLE);
    }
    let kind = action;
    if (action < 0) {
      kind = inString ? Kind.Payload : state === State.Ground ? Kind.Other : Kind.Unfinished;
      if (action === INTERRUPTS) at--;
    } else if (action >= Kind.Save) {
      // To restore the cursor is no move, if nothing has been drawn or moved since it was saved.
      if (action === Kind.Save) store<i32>(SAVED_AT, shown);
      kind = load<i32>(SAVED_AT) === shown ? Kind.Other : Kind.Move;
    }
    let interrupted = action === INTERRUPTS && byteAt(at) !== ESC;
    while (true) {
      if (start < at) {
        piece = inline.always(addRow(piece, kind, origin + start, origin + at));
        start = max(start, 0);
        if (at > breakAt) {
          seam = addGap(seam, textOrigin + shown, origin + start, origin + breakAt);
          store<u8>(shown++, LINE_FEED, SHOWN_TEXT);
          seam = addRow(seam, textOrigin + shown, origin + breakAt, origin + breakAt);
          shownTo = BROKEN;
          breakAt = NEVER;
        }
        seam = inline.always(addGap(seam, textOrigin + shown, origin + start, origin + at));
        if (kind >= Kind.Forward) {
          store<u8>(shown++, kind === Kind.Forward ? SPACE : LINE_FEED, SHOWN_TEXT);
          seam = inline.always(addRow(seam, textOrigin + shown, origin + at, origin + at));
          shownTo = at;
          breakAt = at + maxInvisible;
        }
        mayPad = true;
      }
      // The byte that ends a string is a piece of its own.
      if (!interrupted || !inString) break;
      interrupted = false;
      kind = Kind.Other;
      start = at++;
    }
    // Any other that interrupts a sequence is text.
    if (interrupted) {
      store<u8>(shown++, byteAt(at++), SHOWN_TEXT);
      shownTo = at;
      breakAt = at + maxInvisible;
      mayPad = false;
    }
    start = at;
  }
  store<i32>(LAST_STATE, state);
  store<i32>(SHOWN_BYTES, shown);
  store<i32>(PIECES_END, piece);
  store<i32>(SEAMS_END, seam);
  store<i32>(SHOWN_TO, shownTo);
}
