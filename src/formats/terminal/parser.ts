// Cuts terminal output into pieces of sequences and text. The text is the *visible view*.
import { copyBytes, type Tape } from "../../decode/tape.js";
import { ESC, LINE_FEED, SPACE } from "../../regex/bytes.js";
import { ACTIONS, GOES_ON, INTERRUPTS, NEXT_STATES, State } from "./grammar.js";
import { Kind, PIECE } from "./pieces.js";
import type { Rows } from "./rows.js";
import { insert, prepare, skipTo, type View } from "./view.js";

/** Plain data. */
export interface Parser {
  state: number;
  /** The last one grows in place while its sequence goes on. */
  readonly pieces: Rows;
  readonly visible: View;
  /** Where the input's last visible byte ended, or BROKEN once a long lack of any has been read as a break. */
  shownTo: number;
}

export const BROKEN = -1;

// V8 folds a module's own constants into the loop, and loads imported ones at each use.
const [actions, nextStates, escapeByte, goesOn, interrupts] = [ACTIONS, NEXT_STATES, ESC, GOES_ON, INTERRUPTS];
const { Ground, Escape, Csi, Osc } = State;
const { Unfinished, Style, Other, Forward, Move, Payload } = Kind;
const CSI_INTRODUCER = 0x5b;
/** Past this much text, a native search and copy are faster than the loop. */
const NEAR_BYTES = 96;
const SHIFT_OUT = 0x0e;
const SHIFT_IN = 0x0f;
const BELL = 0x07;

/** Buffer's search is many times faster than Uint8Array's, and takes either. */
export function indexOfEscape(bytes: Uint8Array, from = 0): number {
  return Buffer.prototype.indexOf.call(bytes, ESC, from);
}

/** Controls that draw nothing belong to a sequence that they follow: many terminals reset colours with `ESC [ m` and SI. */
function isPadding({ pieces }: Parser, byte: number, offset: number): boolean {
  return (byte <= BELL || byte >= SHIFT_OUT) && pieces.numbers[pieces.length - 2] === offset;
}

/** Takes back the last piece if it goes on, and returns where it starts. */
function reopen({ state, pieces, visible }: Parser): number {
  const last = pieces.length - PIECE;
  const kind = state >= Osc ? Payload : Unfinished;
  if (state === Ground || pieces.numbers[last + 1] !== visible.readTo || pieces.numbers[last + 2] !== kind)
    return visible.readTo;
  pieces.length = last;
  return pieces.numbers[last];
}

function addPiece(parser: Parser, start: number, end: number, kind: number, maxInvisible: number): void {
  const { pieces, visible } = parser;
  const { numbers, length } = pieces;
  numbers[length] = start;
  numbers[length + 1] = end;
  numbers[length + 2] = kind;
  pieces.length = length + 3;
  if (end - parser.shownTo > maxInvisible && parser.shownTo !== BROKEN) {
    skipTo(visible, parser.shownTo + maxInvisible);
    insert(visible, LINE_FEED);
    parser.shownTo = BROKEN;
  }
  skipTo(visible, end);
  if (kind === Forward || kind === Move) {
    insert(visible, kind === Forward ? SPACE : LINE_FEED);
    parser.shownTo = end;
  }
}

/**
 * Reads on to the end of the input.
 * Sequences that go on for `maxInvisible` bytes read as a break, so that the letter before an inline image is let go.
 */
export function parse(parser: Parser, input: Tape, maxInvisible: number): void {
  const { bytes, base, length } = input;
  const { visible } = parser;
  if (visible.readTo === base + length) return;
  prepare(visible, input);
  const shown = visible.tape;
  const text = shown.bytes;
  let state = parser.state;
  let start = reopen(parser) - base;
  let at = visible.readTo - base;
  while (at < length) {
    if (state === Ground) {
      if (bytes[at] <= SHIFT_IN && isPadding(parser, bytes[at], base + at)) {
        addPiece(parser, base + at, base + ++at, Style, maxInvisible);
        continue;
      }
      let textEnd = shown.length;
      const near = Math.min(at + NEAR_BYTES, length);
      for (; at < near && bytes[at] !== escapeByte; at++) text[textEnd++] = bytes[at];
      if (at === near && at < length) {
        const found = indexOfEscape(bytes.subarray(0, length), at);
        const end = found < 0 ? length : found;
        copyBytes(bytes, at, end, text, textEnd);
        textEnd += end - at;
        at = end;
      }
      if (textEnd > shown.length) parser.shownTo = visible.readTo = base + at;
      shown.length = textEnd;
      if (at === length) break;
      start = at++;
      state = Escape;
      if (at < length && bytes[at] === CSI_INTRODUCER) {
        // Nearly all the bytes of sequences are parameters. Here each is looked up without waiting for the one before.
        state = Csi;
        for (at++; at < length && actions[Csi * 256 + bytes[at]] === goesOn; ) at++;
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
    if (start < at) addPiece(parser, base + start, base + at, kind, maxInvisible);
    if (action === interrupts && bytes[at] !== escapeByte)
      readInterruption(parser, bytes[at], base + at++, inString, maxInvisible);
    start = at;
  }
  parser.state = state;
}

/** The byte that ends a string is a piece of its own. Any other that interrupts a sequence is text. */
function readInterruption(parser: Parser, byte: number, offset: number, inString: boolean, maxInvisible: number): void {
  const { visible } = parser;
  if (inString) addPiece(parser, offset, offset + 1, Other, maxInvisible);
  else {
    visible.tape.bytes[visible.tape.length++] = byte;
    parser.shownTo = visible.readTo = offset + 1;
  }
}
