// Settles the spans that start inside a sequence. Most sequences are what they seem, so two kinds of span give way:
// one that is only the short numbers of a whole CSI, and one whose match the visible text has too.

import { sliceOf, type Tape } from "../../decode/tape.js";
import { movedTo, type Span } from "../../search/span.js";
import { Kind, pieceAt } from "./pieces.js";
import type { Rows } from "./rows.js";

/** Plain data. */
export interface Swallowed {
  /** Spans that cannot be settled yet. */
  spans: Span[];
  /** The earliest start among them, and among those that are growing and come again. */
  hold: number | undefined;
  /** Where the visible text's recent spans start, oldest first. */
  readonly shownStarts: Set<number>;
  /** By rule, where its growing span was settled to start, since it comes again when its sequence is long forgotten. */
  readonly growingFrom: Map<number, number>;
}

/** A visible match that starts this soon after a sequence is taken for the same. */
const NEAR_BYTES = 8;
const MAX_ORDINARY_BYTES = 64;
const ORDINARY_CSI = /^\x1b\[[<-?]?(?:\d{0,4}[;:])*\d{0,4}[ -/]?[@-~]$/;

/** What has been read, and how far the visible text is decided. */
export interface Reading {
  readonly input: Tape;
  readonly pieces: Rows;
  readonly shownHold: number;
  readonly last: boolean;
}

function verdictOn(
  span: Span,
  shownStarts: Set<number>,
  { input, pieces, shownHold, last }: Reading,
): Span | "drop" | "wait" {
  const piece = pieceAt(pieces, span.start);
  if (piece === undefined || pieces.numbers[piece + 2] === Kind.Payload) return span;
  const [start, end, kind] = pieces.numbers.slice(piece, piece + 3);
  if (span.end <= end) {
    if (end - start > MAX_ORDINARY_BYTES) return span;
    if (span.growing || (kind === Kind.Unfinished && end === input.base + input.length && !last)) return "wait";
    return ORDINARY_CSI.test(String.fromCharCode(...sliceOf(input, start, end))) ? "drop" : span;
  }
  const near = Math.min(span.end, end + NEAR_BYTES);
  if (shownHold < near || (span.growing && near < end + NEAR_BYTES)) return "wait";
  for (let at = end; at < near; at++) if (shownStarts.has(at)) return movedTo(span, end, span.end);
  return span;
}

/** Adds to `shown`, the visible text's new spans, those of `inside` and earlier ones that are settled and stand. */
export function settle(
  swallowed: Swallowed,
  inside: readonly Span[],
  shown: Span[],
  reading: Reading,
  exposedHold: number,
): void {
  const { shownStarts, growingFrom } = swallowed;
  for (const span of shown) shownStarts.add(span.start);
  // Behind an undecided candidate nothing can be sent, and looking at all that waits at each step would be quadratic.
  const stuck = swallowed.spans.length > 0 && swallowed.spans[0].start >= reading.shownHold;
  const due = stuck ? inside : swallowed.spans.splice(0).concat(inside);
  if (!stuck) swallowed.hold = undefined;
  for (const span of due) {
    const settled = growingFrom.get(span.rank) ?? -1;
    const goesOn = span.start <= settled && settled < span.end;
    const verdict = goesOn ? movedTo(span, settled, span.end) : verdictOn(span, shownStarts, reading);
    if (verdict === "wait") {
      swallowed.hold = Math.min(swallowed.hold ?? span.start, span.start);
      if (!span.growing) swallowed.spans.push(span);
    } else if (verdict !== "drop") {
      shown.push(verdict);
      if (verdict.growing) growingFrom.set(span.rank, verdict.start);
    }
  }
  for (const start of shownStarts) {
    if (start >= Math.min(exposedHold, swallowed.hold ?? exposedHold)) break;
    shownStarts.delete(start);
  }
}
