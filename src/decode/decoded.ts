// What every decoder writes: the text that a person would read, and one offset map back to its source.
//
// The map is a list of *seams*, one wherever the two texts fall out of step. Between seams they agree byte for byte.
//
//   source    a ESC [ m b % 2 F c      seam (1, 1, 4): byte 0 ends at 1 in the source, and byte 1 starts at 4
//   decoded   a b / c                  seam (3, 8, 8): byte 2 ends at 8, and byte 3 starts there
import { copyBytes } from "../bytes.js";
import { addRow, addRows, firstOverNear, forgetRows, newRows, ROW, type Rows, shrinkRows } from "./rows.js";
import { borrowBuffer, returnBuffer, SPARE_BUFFER_BYTES } from "./spares.js";
import { endOf, reserve, shrink, type Tape, tapeOf } from "./tape.js";

/** Plain data. Up to where decoding began, its offsets are those of the source. */
export interface Decoded {
  readonly tape: Tape;
  /** A decoded offset, where the byte before it ends in the source, and where the byte at it starts. */
  readonly seams: Rows;
  /** The source has been read up to here. */
  readTo: number;
  /** The decoded text before this offset is no longer needed. Its reader moves it on. */
  keepFrom: number;
  /** The seam after the one that was looked up last. The next is mostly near it. */
  nearSeam: number;
}

/** Reads on to the end of the source. Unless that is the `last` of it, it may leave an unfinished unit for later. */
export type Decoder<State extends Decoded = Decoded> = (decoded: State, source: Tape, last: boolean) => void;

const PREVIOUS_END = 1;
const NEXT_START = 2;

export function newDecoded(): Decoded {
  return { tape: tapeOf(), seams: newRows(), readTo: 0, keepFrom: 0, nearSeam: 0 };
}

/** Begins to decode at `offset`. The source from `contextFrom` up to there is taken over as it is. */
export function beginAt(decoded: Decoded, source: Tape, offset: number, contextFrom = offset): Decoded {
  const base = Math.max(contextFrom, source.base);
  decoded.tape.base = decoded.readTo = decoded.keepFrom = base;
  decoded.tape.length = decoded.seams.length = 0;
  addRow(decoded.seams, base, base, base);
  reserve(decoded.tape, base, offset - base);
  copyTo(decoded, source, offset);
  return decoded;
}

/** One large input must not leave its buffers behind for good. */
const MAX_LENT_BYTES = 256 * 1024;
const spares: Decoded[] = [];

/** For a short text that is decoded, read and dropped, since allocating would cost more than all that. */
export function borrowDecoded(source: Tape, offset: number, contextFrom = offset): Decoded {
  return beginAt(spares.pop() ?? newDecoded(), source, offset, contextFrom);
}

export function returnDecoded(decoded: Decoded): void {
  const { tape, seams } = decoded;
  if (tape.bytes.length <= MAX_LENT_BYTES && seams.numbers instanceof Int32Array) spares.push(decoded);
}

/** A decoder calls this first. No decoded text is longer than its source, give or take a byte that it made up. */
export function prepare(decoded: Decoded, source: Tape): void {
  reserve(decoded.tape, decoded.keepFrom, endOf(source) - decoded.readTo + 2);
  forgetRows(decoded.seams, seamAt(decoded, decoded.keepFrom) - ROW);
}

/** Makes room for a large chunk's text, until `shrinkDecoded`. */
export function enlargeText({ tape }: Decoded): void {
  if (tape.bytes.length >= SPARE_BUFFER_BYTES) return;
  const bytes = Buffer.from(borrowBuffer());
  copyBytes(tape.bytes, 0, tape.length, bytes, 0);
  tape.bytes = bytes;
}

/** Gives back the room that a large chunk took. */
export function shrinkDecoded(decoded: Decoded): void {
  forgetRows(decoded.seams, seamAt(decoded, decoded.keepFrom) - ROW);
  shrinkRows(decoded.seams);
  const { bytes } = decoded.tape;
  shrink(decoded.tape, decoded.keepFrom);
  if (decoded.tape.bytes !== bytes) returnBuffer(bytes.buffer);
}

/** The source up to the offset reads as itself. */
export function copyTo(decoded: Decoded, source: Tape, offset: number): void {
  const { tape, readTo } = decoded;
  if (offset <= readTo) return;
  copyBytes(source.bytes, readTo - source.base, offset - source.base, tape.bytes, tape.length);
  tape.length += offset - readTo;
  decoded.readTo = offset;
}

/** The source up to the offset reads as nothing. */
export function skipTo(decoded: Decoded, offset: number): void {
  const { seams, tape } = decoded;
  const end = tape.base + tape.length;
  let previousEnd = decoded.readTo;
  if (seams.numbers[seams.length - ROW] === end) {
    seams.length -= ROW;
    previousEnd = seams.numbers[seams.length + PREVIOUS_END];
  }
  addRow(seams, end, previousEnd, offset);
  decoded.readTo = offset;
}

/** The source up to the offset, which may be none, reads as up to four bytes. The first is the lowest in `bytes`. */
export function replaceTo(decoded: Decoded, offset: number, bytes: number, count = 1): void {
  const { tape } = decoded;
  for (let index = 0; index < count; index++) tape.bytes[tape.length++] = bytes >> (8 * index);
  addRow(decoded.seams, tape.base + tape.length, offset, offset);
  decoded.readTo = offset;
}

/** Adds seams that were listed apart, as `addRows` does. A gap that goes on from the last one joins it. */
export function addSeams(
  { seams }: Decoded,
  listed: Int32Array,
  from: number,
  to: number,
  shift: number,
  sourceShift: number,
): void {
  const last = seams.length - ROW;
  const joins = from < to && seams.numbers[last] === listed[from] + shift;
  const previousEnd = seams.numbers[last + PREVIOUS_END];
  if (joins) seams.length = last;
  addRows(seams, listed, from, to, shift, sourceShift);
  if (joins) seams.numbers[last + PREVIOUS_END] = previousEnd;
}

/** The last seam at or before the offset. */
function seamAt(decoded: Decoded, offset: number, column = 0): number {
  decoded.nearSeam = firstOverNear(decoded.seams, column, offset, decoded.nearSeam);
  return Math.max(decoded.nearSeam - ROW, 0);
}

/** Where the decoded byte at the offset starts in the source. */
export function sourceStart(decoded: Decoded, offset: number): number {
  const seam = seamAt(decoded, offset);
  const { numbers } = decoded.seams;
  return numbers[seam + NEXT_START] + offset - numbers[seam];
}

/** Where the decoded text up to the offset ends in the source. */
export function sourceEnd(decoded: Decoded, offset: number): number {
  const seam = seamAt(decoded, offset);
  const { numbers } = decoded.seams;
  return numbers[seam] === offset ? numbers[seam + PREVIOUS_END] : numbers[seam + NEXT_START] + offset - numbers[seam];
}

/** For gaps that come in order from an offset of the source on: the decoded offset of the one that ends at `end`. */
export function walkSeams(decoded: Decoded, from: number): (end: number) => number {
  const { numbers } = decoded.seams;
  let seam = seamAt(decoded, from, NEXT_START);
  return (end) => {
    while (numbers[seam + NEXT_START] < end) seam += ROW;
    return numbers[seam];
  };
}

/** Whether some of the source was left out just before the decoded byte at the offset. */
export function followsGap(decoded: Decoded, offset: number): boolean {
  const seam = seamAt(decoded, offset);
  const { numbers } = decoded.seams;
  return numbers[seam] === offset && numbers[seam + PREVIOUS_END] < numbers[seam + NEXT_START];
}

/** The decoded offset for one of the source. From inside a gap or an escape, it is no further on than their end. */
export function decodedOffset(decoded: Decoded, offset: number): number {
  const seam = seamAt(decoded, offset, NEXT_START);
  const { numbers, length } = decoded.seams;
  const next = seam + ROW < length ? numbers[seam + ROW] : endOf(decoded.tape);
  return Math.min(numbers[seam] + offset - numbers[seam + NEXT_START], next);
}
