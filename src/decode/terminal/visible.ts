// Cuts terminal output into pieces of sequences, and the *visible* text between them.
import { BELL, copyBytes, ESC, findByte, LINE_FEED, OPEN_BRACKET, SPACE } from "../../bytes.js";
import { spend } from "../../meter.js";
import { type Decoded, prepare, replaceTo, skipTo } from "../decoded.js";
import { addRow, ROW } from "../rows.js";
import { endOf, type Tape } from "../tape.js";
import { ACTIONS, GOES_ON, INTERRUPTS, NEXT_STATES, State } from "./grammar.js";
import { Kind, kindOf, type Pieces, pieceEnd, pieceStart } from "./pieces.js";

/** Plain data. */
export interface Visible extends Decoded {
  state: number;
  /** The last one grows while its sequence goes on. */
  readonly pieces: Pieces;
  /** Where the input's last visible byte ended, or BROKEN once a long lack of any has been read as a line break. */
  shownTo: number;
  /** Sequences that go on this long read as a line break, so that the letter before an inline image is let go. */
  readonly maxInvisible: number;
  /** Where the visible text ended when the cursor was last saved. */
  savedAt: number | undefined;
}

export const BROKEN = -1;

// V8 folds a module's own constants into the loop, and loads imported ones at each use.
const [actions, nextStates, escapeByte, goesOn, interrupts] = [ACTIONS, NEXT_STATES, ESC, GOES_ON, INTERRUPTS];
const { Ground, Escape, Csi, Osc } = State;
const { Unfinished, Style, Other, Forward, Move, Payload, Save, Restore } = Kind;
/** Past this much text, a native search and copy are faster than the loop. */
const NEAR_BYTES = 96;
const FIRST_PARAMETER = 0x30;
const LAST_PARAMETER = 0x3b;
const SHIFT_OUT = 0x0e;
const SHIFT_IN = 0x0f;
const STEPS_PER_BYTE = 4;

/** Controls that draw nothing belong to a sequence that they follow: many terminals reset colours with `ESC [ m` and SI. */
function isPadding({ pieces }: Visible, byte: number, offset: number): boolean {
  return (byte <= BELL || byte >= SHIFT_OUT) && pieces.length > 0 && pieceEnd(pieces, pieces.length - ROW) === offset;
}

/** Takes back the last piece if it goes on, and returns where it starts. */
function reopen({ state, pieces, readTo }: Visible): number {
  const last = pieces.length - ROW;
  const kind = state >= Osc ? Payload : Unfinished;
  if (state === Ground || last < 0 || pieceEnd(pieces, last) !== readTo || kindOf(pieces, last) !== kind) return readTo;
  pieces.length = last;
  return pieceStart(pieces, last);
}

/** To restore the cursor is no move, if nothing has been drawn or moved since it was saved. */
function kindOfSaving(visible: Visible, kind: number): number {
  if (kind === Save) visible.savedAt = endOf(visible.tape);
  return kind === Restore && visible.savedAt !== endOf(visible.tape) ? Move : Other;
}

function addPiece(visible: Visible, kind: number, start: number, end: number): void {
  addRow(visible.pieces, kind, start, end);
  if (end - visible.shownTo > visible.maxInvisible && visible.shownTo !== BROKEN) {
    skipTo(visible, visible.shownTo + visible.maxInvisible);
    replaceTo(visible, visible.readTo, LINE_FEED);
    visible.shownTo = BROKEN;
  }
  skipTo(visible, end);
  if (kind === Forward || kind === Move) {
    replaceTo(visible, end, kind === Forward ? SPACE : LINE_FEED);
    visible.shownTo = end;
  }
}

export function decodeVisible(visible: Visible, input: Tape): void {
  const { bytes, base, length } = input;
  if (visible.readTo === base + length) return;
  spend((base + length - visible.readTo) * STEPS_PER_BYTE);
  prepare(visible, input);
  const shown = visible.tape;
  const text = shown.bytes;
  let state = visible.state;
  let start = reopen(visible) - base;
  let at = visible.readTo - base;
  while (at < length) {
    if (state === Ground) {
      if (bytes[at] <= SHIFT_IN && isPadding(visible, bytes[at], base + at)) {
        addPiece(visible, Style, base + at, base + ++at);
        continue;
      }
      let textEnd = shown.length;
      const near = Math.min(at + NEAR_BYTES, length);
      for (; at < near && bytes[at] !== escapeByte; at++) text[textEnd++] = bytes[at];
      if (at === near && at < length) {
        const end = findByte(bytes, escapeByte, at, length);
        copyBytes(bytes, at, end, text, textEnd);
        textEnd += end - at;
        at = end;
      }
      if (textEnd > shown.length) visible.shownTo = visible.readTo = base + at;
      shown.length = textEnd;
      if (at === length) break;
      start = at++;
      state = Escape;
      if (at < length && bytes[at] === OPEN_BRACKET) {
        // Nearly all the bytes of sequences are parameters, which change no state.
        state = Csi;
        for (at++; at < length && bytes[at] >= FIRST_PARAMETER && bytes[at] <= LAST_PARAMETER; ) at++;
      }
    }
    const inString = state >= Osc;
    let action = goesOn;
    while (action === goesOn && at < length) {
      const cell = state * 256 + bytes[at++];
      action = actions[cell];
      state = nextStates[cell];
    }
    let kind = action;
    if (action < 0) {
      kind = inString ? Payload : state === Ground ? Other : Unfinished;
      if (action === interrupts) at--;
    }
    if (start < at) addPiece(visible, kind >= Save ? kindOfSaving(visible, kind) : kind, base + start, base + at);
    if (action === interrupts && bytes[at] !== escapeByte) readInterruption(visible, bytes[at], base + at++, inString);
    start = at;
  }
  visible.state = state;
}

/** The byte that ends a string is a piece of its own. Any other that interrupts a sequence is text. */
function readInterruption(visible: Visible, byte: number, offset: number, inString: boolean): void {
  if (inString) addPiece(visible, Other, offset, offset + 1);
  else {
    visible.tape.bytes[visible.tape.length++] = byte;
    visible.shownTo = visible.readTo = offset + 1;
  }
}
