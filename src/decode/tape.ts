/**
 * The recent bytes of a stream. Stream offset `n` is `bytes[n - base]`.
 * Bytes once written are never overwritten, so a view of them stays valid.
 */
export interface Tape {
  /** Only the first `length` are written. */
  bytes: Uint8Array;
  base: number;
  length: number;
}

export const NO_BYTES: Uint8Array = new Uint8Array(0);

/** Below this, a loop copies faster than `set` and the view that it needs. */
const SHORT_COPY_BYTES = 56;
/** Room for a few dozen keystrokes or small chunks between two allocations. */
const SPARE_BYTES = 1024;

export function copyBytes(source: Uint8Array, from: number, to: number, target: Uint8Array, at: number): void {
  if (to - from <= SHORT_COPY_BYTES)
    for (let index = from; index < to; index++) target[at + index - from] = source[index];
  else if (to - from === source.length) target.set(source, at);
  else target.set(new Uint8Array(source.buffer, source.byteOffset + from, to - from), at);
}

export function endOf(tape: Tape): number {
  return tape.base + tape.length;
}

function move(tape: Tape, keepFrom: number, room: number): void {
  const dropped = Math.max(keepFrom - tape.base, 0);
  const kept = tape.length - dropped;
  // Not from the shared pool, since a tape may be cloned with all of its buffer.
  const bytes = Buffer.allocUnsafeSlow(kept + Math.max(room, kept, SPARE_BYTES));
  copyBytes(tape.bytes, dropped, tape.length, bytes, 0);
  tape.bytes = bytes;
  tape.base += dropped;
  tape.length = kept;
}

/** Makes room for more bytes. Those before the offset `keepFrom` may go. */
export function reserve(tape: Tape, keepFrom: number, room: number): void {
  if (tape.length + room > tape.bytes.length) move(tape, keepFrom, room);
}

/** Gives back the room that a large chunk took, so that a quiet stream stays small. */
export function shrink(tape: Tape, keepFrom: number): void {
  if (tape.bytes.length > 4 * (endOf(tape) - keepFrom + SPARE_BYTES)) move(tape, keepFrom, 0);
}

/** As `reserve`, for a tape of which no view was handed out: it moves the bytes to the front of the same buffer. */
export function reserveInPlace(tape: Tape, keepFrom: number, room: number): void {
  if (tape.length + room <= tape.bytes.length) return;
  const dropped = Math.max(keepFrom - tape.base, 0);
  const kept = tape.length - dropped;
  if (kept > dropped || kept + room > tape.bytes.length) move(tape, keepFrom, room + SPARE_BYTES);
  else {
    tape.bytes.copyWithin(0, dropped, tape.length);
    tape.base += dropped;
    tape.length = kept;
  }
}

/** The bytes between two offsets, not copied. */
export function sliceOf({ bytes, base }: Tape, from: number, to: number): Uint8Array {
  return to - from === bytes.length ? bytes : bytes.subarray(from - base, to - base);
}
