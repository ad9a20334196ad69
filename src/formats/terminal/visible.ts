// Cuts terminal output into pieces of sequences, and the *visible* text between them. The loop that does it takes a block
// at a time, and this file joins each block's text, pieces and seams to those before.
import { copyBytes, ESC, findByte, SPACE } from "../../bytes.js";
import { addSeams, copyTo, type Decoded, prepare } from "../../decode/decoded.js";
import { addRows, ROW } from "../../decode/rows.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { Kind, State } from "../../decode/terminal/codes.js";
import { ACTIONS, NEXT_STATES } from "../../decode/terminal/grammar.js";
import { kindOf, type Pieces, pieceEnd, pieceStart } from "../../decode/terminal/pieces.js";
import { spend } from "../../meter.js";
import { instantiate } from "../../search/simd/instance.js";
import * as layout from "../../search/simd/terminal-layout.js";
import { TERMINAL_WASM } from "../../search/simd/wasm.generated.js";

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

interface Loop {
  readonly bytes: Uint8Array;
  readonly numbers: Int32Array;
  readonly stripSequences: (
    length: number,
    origin: number,
    textOrigin: number,
    state: number,
    afterPiece: number,
    inPiece: number,
    firstBreak: number,
    maxInvisible: number,
  ) => void;
}

export const { BROKEN } = layout;

const STEPS_PER_BYTE = 2;
/** The loop's numbers have 32 bits, so it counts from the last multiple of this. */
const ERA_BYTES = 2 ** 30;

let instance: Loop | undefined;

function newLoop(): Loop {
  const { memory, exports } = instantiate<Pick<Loop, "stripSequences">>(TERMINAL_WASM, layout.TERMINAL_MEMORY_BYTES);
  const bytes = new Uint8Array(memory.buffer);
  bytes.set(ACTIONS, layout.ACTION_TABLE);
  bytes.set(NEXT_STATES, layout.STATE_TABLE);
  return { bytes, numbers: new Int32Array(memory.buffer), stripSequences: exports.stripSequences };
}

function readBlock(visible: Visible, input: Tape, to: number): void {
  instance ??= newLoop();
  const { bytes, numbers, stripSequences } = instance;
  const { pieces, tape, state, readTo: from } = visible;
  const textFrom = endOf(tape);
  const origin = from % ERA_BYTES;
  const textOrigin = textFrom % ERA_BYTES;
  const last = pieces.length - ROW;
  const afterPiece = last >= 0 && pieceEnd(pieces, last) === from;
  const inPiece =
    afterPiece &&
    state !== State.Ground &&
    kindOf(pieces, last) === (state >= State.Osc ? Kind.Payload : Kind.Unfinished);
  const firstBreak = visible.shownTo === BROKEN ? layout.NEVER : visible.shownTo + visible.maxInvisible - from;

  copyBytes(input.bytes, from - input.base, to - input.base, bytes, layout.RAW_TEXT);
  numbers[layout.SAVED_AT >> 2] = visible.savedAt === textFrom ? 0 : layout.NOWHERE;
  stripSequences(
    to - from,
    origin,
    textOrigin,
    state,
    afterPiece ? 1 : 0,
    inPiece ? 1 : 0,
    Math.min(firstBreak, layout.NEVER),
    Math.min(visible.maxInvisible, layout.NEVER),
  );

  const shownBytes = numbers[layout.SHOWN_BYTES >> 2];
  copyBytes(bytes, layout.SHOWN_TEXT, layout.SHOWN_TEXT + shownBytes, tape.bytes, tape.length);
  tape.length += shownBytes;
  addSeams(
    visible,
    numbers,
    layout.SEAMS >> 2,
    numbers[layout.SEAMS_END >> 2] >> 2,
    textFrom - textOrigin,
    from - origin,
  );
  // A piece that goes on is listed again, and keeps its start.
  const start = inPiece ? pieceStart(pieces, last) : from;
  if (inPiece) pieces.length = last;
  addRows(pieces, numbers, layout.PIECES >> 2, numbers[layout.PIECES_END >> 2] >> 2, 0, from - origin);
  if (inPiece) pieces.numbers[last + 1] = start;

  const shownTo = numbers[layout.SHOWN_TO >> 2];
  const savedAt = numbers[layout.SAVED_AT >> 2];
  if (shownTo !== layout.NOWHERE) visible.shownTo = shownTo === BROKEN ? BROKEN : from + shownTo;
  if (savedAt !== layout.NOWHERE) visible.savedAt = textFrom + savedAt;
  visible.state = numbers[layout.LAST_STATE >> 2];
  visible.readTo = to;
}

export function decodeVisible(visible: Visible, input: Tape): void {
  const { bytes, base, length } = input;
  const end = base + length;
  if (visible.readTo === end) return;
  spend((end - visible.readTo) * STEPS_PER_BYTE);
  prepare(visible, input);
  // Text before the first sequence is copied once, and not through the loop's memory. A control may belong to the last piece.
  if (visible.state === State.Ground && bytes[visible.readTo - base] >= SPACE) {
    visible.shownTo = base + findByte(bytes, ESC, visible.readTo - base, length);
    copyTo(visible, input, visible.shownTo);
  }
  while (visible.readTo < end) readBlock(visible, input, Math.min(visible.readTo + layout.TERMINAL_BLOCK_BYTES, end));
}
