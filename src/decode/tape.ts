import { copyBytes, NO_BYTES, slice } from "../bytes.js";
import { willAllocate } from "../meter.js";

/** The recent bytes of a text that comes in chunks. Offset `n` of the text is `bytes[n - base]`. Plain data. */
export interface Tape {
  /** Only the first `length` are written. */
  bytes: Uint8Array;
  base: number;
  length: number;
}

/** Room for a few dozen keystrokes or small chunks between two allocations. */
const SPARE_BYTES = 1024;

/** A tape that holds these bytes, not copied. */
export function tapeOf(bytes = NO_BYTES, base = 0): Tape {
  return { bytes, base, length: bytes.length };
}

export function endOf(tape: Tape): number {
  return tape.base + tape.length;
}

/** The tape as it was when it ended at the offset. */
export function upTo(tape: Tape, end: number): Tape {
  return end === endOf(tape) ? tape : { bytes: tape.bytes, base: tape.base, length: end - tape.base };
}

/** The bytes between two offsets, not copied. */
export function sliceOf({ bytes, base }: Tape, from: number, to: number): Uint8Array {
  return slice(bytes, from - base, to - base);
}

function droppable({ base, length }: Tape, keepFrom: number): number {
  return Math.min(Math.max(keepFrom - base, 0), length);
}

/** It starts small, since a daemon may hold thousands of streams that have sent little. */
function spareOf({ bytes }: Tape): number {
  return Math.min(2 * bytes.length, SPARE_BYTES);
}

function move(tape: Tape, keepFrom: number, room: number): void {
  const dropped = droppable(tape, keepFrom);
  const kept = tape.length - dropped;
  const capacity = kept + Math.max(room, kept, spareOf(tape));
  willAllocate(capacity);
  // Not from Node's shared pool, since a tape may be cloned with all of its buffer.
  const bytes = Buffer.allocUnsafeSlow(capacity);
  copyBytes(tape.bytes, dropped, tape.length, bytes, 0);
  tape.bytes = bytes;
  tape.base += dropped;
  tape.length = kept;
}

/** Adds a chunk. Bytes before the offset `keepFrom` may go, but none is overwritten, so slices stay valid. */
export function append(tape: Tape, keepFrom: number, chunk: Uint8Array): void {
  if (tape.length + chunk.length > tape.bytes.length) move(tape, keepFrom, chunk.length);
  copyBytes(chunk, 0, chunk.length, tape.bytes, tape.length);
  tape.length += chunk.length;
}

/** Makes room on a tape of which nobody holds a slice, by moving its bytes to the front of the same buffer if it can. */
export function reserve(tape: Tape, keepFrom: number, room: number): void {
  if (tape.length + room <= tape.bytes.length) return;
  const dropped = droppable(tape, keepFrom);
  const kept = tape.length - dropped;
  if (kept > dropped || kept + room > tape.bytes.length) move(tape, keepFrom, room + spareOf(tape));
  else {
    tape.bytes.copyWithin(0, dropped, tape.length);
    tape.base += dropped;
    tape.length = kept;
  }
}

/** Whether `shrink` could have anything to give back. */
export function isLarge({ bytes }: Tape): boolean {
  return bytes.length > 4 * SPARE_BYTES;
}

/** Gives back the room that a large chunk took, so that a quiet stream stays small. */
export function shrink(tape: Tape, keepFrom: number): void {
  if (tape.bytes.length > 4 * (tape.length - droppable(tape, keepFrom) + SPARE_BYTES)) move(tape, keepFrom, 0);
}
