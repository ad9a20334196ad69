// A view is a text made from the input for the rules to read, with the way back to the input's offsets.

import { copyBytes, endOf, reserveInPlace, type Tape } from "../../decode/tape.js";
import { type Finder, find, type Wanted } from "../../detect/finder.js";
import type { Starts } from "../../search/rules/block.js";
import { movedTo, type Span } from "../../search/span.js";
import { drop, firstOver, type Rows, rowsOf } from "./rows.js";

/** Plain data. */
export interface View {
  readonly tape: Tape;
  readonly finder: Finder;
  /** The input has been read up to here. */
  readTo: number;
  /**
   * Pairs of a view offset and an input offset, one wherever the view skipped some input. A byte that the view made up
   * is followed by a pair with the same input offset as its own, and so takes no room in the input.
   */
  readonly seams: Rows;
}

/** A view that so far is the same as the input, up to `readTo`. */
export function openView(input: Tape, readTo: number, finder: Finder): View {
  const base = Math.max(finder.keepFrom, input.base);
  const bytes = Buffer.allocUnsafeSlow(readTo - base);
  copyBytes(input.bytes, base - input.base, readTo - input.base, bytes, 0);
  return { tape: { bytes, base, length: bytes.length }, finder, readTo, seams: rowsOf(2, [base, base]) };
}

/** Makes room for the rest of the input. No view is longer than what it read, give or take a made-up byte. */
export function prepare(view: View, input: Tape): void {
  reserveInPlace(view.tape, view.finder.keepFrom, endOf(input) - view.readTo + 2);
}

export function copyTo(view: View, input: Tape, offset: number): void {
  if (offset <= view.readTo) return;
  copyBytes(input.bytes, view.readTo - input.base, offset - input.base, view.tape.bytes, view.tape.length);
  view.tape.length += offset - view.readTo;
  view.readTo = offset;
}

export function skipTo(view: View, offset: number): void {
  const { seams, tape } = view;
  const { numbers, length } = seams;
  const end = tape.base + tape.length;
  const seam = numbers[length - 2] === end && length > 2 ? length - 2 : length;
  numbers[seam] = end;
  numbers[seam + 1] = offset;
  seams.length = seam + 2;
  view.readTo = offset;
}

/** Adds a byte that the input does not have. */
export function insert(view: View, byte: number): void {
  view.tape.bytes[view.tape.length++] = byte;
  skipTo(view, view.readTo);
}

/** The last seam whose number in `column` is at or before the offset. */
function seamAt(seams: Rows, offset: number, column = 0): number {
  return Math.max(firstOver(seams, column, offset) - 2, 0);
}

/** Whether something was left out of the view just before this byte. */
export function followsSeam({ seams }: View, offset: number): boolean {
  const { numbers } = seams;
  const seam = seamAt(seams, offset);
  return seam > 0 && numbers[seam] === offset && numbers[seam + 1] - offset !== numbers[seam - 1] - numbers[seam - 2];
}

/** Where a byte of the view starts in the input. */
export function inputStart({ seams }: View, offset: number): number {
  const seam = seamAt(seams, offset);
  return seams.numbers[seam + 1] + offset - seams.numbers[seam];
}

/** Where the view up to this offset ends in the input. */
export function inputEnd(view: View, offset: number): number {
  return Math.min(inputStart(view, offset - 1) + 1, inputStart(view, offset));
}

/** The first offset of the view that starts at or after one of the input. */
export function viewOffset({ seams, tape }: View, offset: number): number {
  const seam = seamAt(seams, offset, 1);
  return Math.min(
    seams.numbers[seam] + offset - seams.numbers[seam + 1],
    seam + 2 < seams.length ? seams.numbers[seam + 2] : endOf(tape),
  );
}

/** Runs the finder over the view, and returns its spans in the input's offsets. */
export function findIn(view: View, wanted: Wanted, starts: Starts): Span[] {
  return find(wanted, view.finder, view.tape, starts)
    .map((span) => movedTo(span, inputStart(view, span.start), inputEnd(view, span.end)))
    .filter((span) => span.start < span.end);
}

/** Forgets the seams that no span can need. A growing span starts long before the text that is kept. */
export function forget({ finder, seams }: View): void {
  const starts = finder.runs.flatMap(({ standing }) =>
    standing.certain ? [seamAt(seams, standing.matched as number) + 2] : [],
  );
  // From the last gap to the first, so that dropping one does not move the others.
  let to = seamAt(seams, finder.keepFrom) - 2;
  for (const from of [...starts.sort((one, other) => other - one), 0]) {
    if (from < to) drop(seams, from, to);
    to = Math.min(to, from - 2);
  }
}
