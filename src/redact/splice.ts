// Merges spans and writes the output.

import { NO_BYTES, sliceOf, type Tape } from "../decode/tape.js";
import type { Span } from "../search/span.js";
import { Output } from "./output.js";

/** Plain data, in offsets of the original input. */
export interface Splice {
  /** All before this has been sent or dropped. */
  done: number;
  /** The latest merged span. */
  hiddenFrom: number;
  hiddenTo: number;
  /** Its marker, until that is written. A span whose bytes were all released writes none. */
  owed: Uint8Array | undefined;
  /** Whether that span is still growing, so that its rest is being dropped. */
  dropping: boolean;
  /** Spans that wait for an earlier candidate to be decided. */
  waiting: Span[];
  /** None of them starts before this. */
  waitingFrom: number;
  /** If given, gains three numbers for each range replaced: its start, its end and the length of what took its place. */
  readonly edits: number[] | undefined;
}

/** Adds to the output what must survive from a hidden range, which is part of the merged span that starts at `hiddenFrom`. */
export type Survivors = (output: Output, hiddenFrom: number, from: number, to: number) => void;

export interface Spliced {
  readonly output: Uint8Array;
  readonly redactions: number;
  readonly findings: readonly Span[];
}

const NO_SPANS: readonly Span[] = [];

export function openSplice(edits: number[] | undefined): Splice {
  return { done: 0, hiddenFrom: 0, hiddenTo: 0, owed: undefined, dropping: false, waiting: [], waitingFrom: 0, edits };
}

function inOrder(one: Span, other: Span): number {
  return (
    one.start - other.start ||
    one.rank - other.rank ||
    Number(other.growing) - Number(one.growing) ||
    other.end - one.end
  );
}

function sorted(spans: Span[]): Span[] {
  for (let index = 1; index < spans.length; index++)
    if (inOrder(spans[index - 1], spans[index]) > 0) return spans.sort(inOrder);
  return spans;
}

/** How much of the marker a release has sent already, as the `sk-` of `sk-***`. */
function sentOfMarker({ hiddenFrom, done }: Splice, { bytes, base }: Tape, marker: Uint8Array): number {
  const sent = done - hiddenFrom;
  for (let at = 0; at < sent; at++)
    if (at === marker.length - 1 || marker[at] !== bytes[hiddenFrom - base + at]) return 0;
  return sent;
}

/** The input from `done` up to `to`, not copied. */
export function pass(splice: Splice, input: Tape, to: number): Uint8Array {
  if (to <= splice.done) return NO_BYTES;
  const from = splice.done;
  splice.done = to;
  return sliceOf(input, from, to);
}

/**
 * Hides the spans that start before `hold`, since no other can now start before them, and sends the input on up to
 * `sendTo`. That is `hold` too, unless a release lets more go.
 */
export function advance(
  splice: Splice,
  input: Tape,
  found: Span[],
  hold: number,
  sendTo: number,
  survivors?: Survivors,
): Spliced {
  splice.dropping = false;
  let earliest = splice.waiting.length > 0 ? splice.waitingFrom : sendTo;
  for (let index = 0; index < found.length; index++) earliest = Math.min(earliest, found[index].start);
  if (earliest >= hold) {
    // Nothing can be hidden yet. Sorting all that waits at each step would be quadratic.
    for (const span of found) if (!span.growing) splice.waiting.push(span);
    splice.waitingFrom = earliest;
    return { output: pass(splice, input, Math.min(sendTo, earliest)), redactions: 0, findings: NO_SPANS };
  }

  const spans = sorted(splice.waiting.length > 0 ? splice.waiting.concat(found) : found);
  const { bytes, base } = input;
  const output = new Output();
  const findings: Span[] = [];
  const waiting: Span[] = [];
  let first: Span | undefined;
  let redactions = 0;
  let index = 0;
  for (; index < spans.length && spans[index].start < hold; index++) {
    const span = spans[index];
    // Two views of a terminal can see the same match. The longest is reported, once none of them is growing.
    if (!first || first.start !== span.start || first.rank !== span.rank) first = span;
    if (first === span && !span.growing) findings.push(span);
    else if (first.growing && !span.growing) waiting.push(span);
    if (span.start >= splice.hiddenTo) {
      output.add(bytes, splice.done - base, span.start - base);
      splice.done = Math.max(splice.done, span.start);
      splice.hiddenFrom = span.start;
      splice.owed = span.marker;
    }
    splice.hiddenTo = Math.max(splice.hiddenTo, span.end);
    if (span.end > splice.done) {
      const written = output.length;
      if (splice.owed) {
        output.add(splice.owed, sentOfMarker(splice, input, splice.owed), splice.owed.length);
        splice.owed = undefined;
        redactions++;
      }
      survivors?.(output, splice.hiddenFrom, splice.done, span.end);
      splice.edits?.push(splice.done, span.end, output.length - written);
      splice.done = span.end;
    }
    splice.dropping ||= span.growing && !splice.owed;
  }
  const to = index < spans.length ? Math.min(sendTo, spans[index].start) : sendTo;
  output.add(bytes, splice.done - base, to - base);
  splice.done = Math.max(splice.done, to);
  for (; index < spans.length; index++) if (!spans[index].growing) waiting.push(spans[index]);
  splice.waiting = waiting;
  splice.waitingFrom = waiting.length > 0 ? waiting[0].start : 0;
  return { output: output.join(), redactions, findings };
}
