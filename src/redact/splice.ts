// Merges matches that overlap into *spans*, and replaces each span once. The match that starts first leads its span,
// and its detector's action gives the replacement.
import { NO_BYTES } from "../bytes.js";
import { copyRow, newRows, ROW } from "../decode/rows.js";
import { sliceOf, type Tape } from "../decode/tape.js";
import type { Search } from "../detect/finder.js";
import { spend } from "../meter.js";
import {
  detectorOf,
  endOfMatch,
  isGrowing,
  type Matches,
  moveMatches,
  sortMatches,
  startOf,
} from "../search/matches.js";
import { needsValue, replacementOf } from "./replace.js";
import type { Sink } from "./writer.js";

/** Plain data, in offsets of the input. */
export interface Splice {
  /** All before this has been sent or hidden. */
  done: number;
  /** The latest span. */
  spanStart: number;
  spanEnd: number;
  /** The detector that leads it, until its replacement is written. A span whose bytes were all released writes none. */
  leader: number;
  /** Whether one of its matches is still growing. */
  growing: boolean;
  /** Matches that wait for an earlier candidate to be decided. */
  readonly waiting: Matches;
  /** None of them starts before this. */
  waitingFrom: number;
}

/** For an input in which some bytes of a span are no part of its value and must stay, as a colour code must. */
export interface Layout {
  /** Erases the value's bytes in a range of the span that starts at `spanStart`. */
  erase(sink: Sink, spanStart: number, from: number, to: number): void;
  valueOf(start: number, end: number): Uint8Array;
}

/** What one step gives the splice. */
export interface Found {
  readonly input: Tape;
  readonly matches: Matches;
  /** No match yet to come starts before this, but for those that are growing. */
  readonly hold: number;
  readonly layout: Layout | undefined;
}

const WRITTEN = -1;
const MATCH_STEPS = 50;

export function openSplice(offset: number): Splice {
  return {
    done: offset,
    spanStart: offset,
    spanEnd: offset,
    leader: WRITTEN,
    growing: false,
    waiting: newRows(),
    waitingFrom: 0,
  };
}

/** Whether the rest of a span is being dropped as it comes. */
export function isDropping({ growing, leader }: Splice): boolean {
  return growing && leader === WRITTEN;
}

/**
 * Hides the matches that start before the hold, since no other can now start before them. Then it lets the input go up
 * to `sendTo`, which is past the hold only when a live terminal releases more. This uses up the matches.
 */
export function hide(search: Search, splice: Splice, found: Found, sink: Sink, sendTo = found.hold): void {
  const { matches, hold } = found;
  const { waiting } = splice;
  let earliest = waiting.length > 0 ? splice.waitingFrom : sendTo;
  for (let match = 0; match < matches.length; match += ROW) earliest = Math.min(earliest, startOf(matches, match));
  splice.growing = false;
  let match = 0;
  // While nothing can be hidden, sorting all that waits at each step would be quadratic.
  if (earliest < hold) {
    moveMatches(waiting, matches);
    sortMatches(matches, search.profile.detectors);
    match = merge(search, splice, found, sink);
    earliest = match < matches.length ? startOf(matches, match) : sendTo;
    splice.waitingFrom = waiting.length > 0 ? startOf(waiting, 0) : earliest;
  } else splice.waitingFrom = earliest;
  for (; match < matches.length; match += ROW) if (!isGrowing(matches, match)) copyRow(matches, match, waiting);

  if (splice.spanEnd > splice.done && (splice.growing || hold < splice.spanEnd)) return;
  replace(search, splice, found, sink);
  splice.done = Math.max(splice.done, Math.min(sendTo, earliest));
}

/** Takes the sorted matches up to the hold, and returns the first that is left. */
function merge(search: Search, splice: Splice, found: Found, sink: Sink): number {
  const { matches, hold } = found;
  let first = 0;
  let match = 0;
  for (; match < matches.length && startOf(matches, match) < hold; match += ROW) {
    spend(MATCH_STEPS);
    const [detector, start, end] = [detectorOf(matches, match), startOf(matches, match), endOfMatch(matches, match)];
    const growing = isGrowing(matches, match);
    // Two views can see the same match. The longest is reported, once neither is growing.
    if (start !== startOf(matches, first) || detector !== detectorOf(matches, first)) first = match;
    if (!growing && first === match) sink.found(detector, start, end);
    else if (!growing && isGrowing(matches, first)) copyRow(matches, match, splice.waiting);

    if (start >= splice.spanEnd) {
      replace(search, splice, found, sink);
      splice.done = Math.max(splice.done, start);
      splice.spanStart = start;
      splice.leader = detector;
      splice.growing = false;
    }
    splice.spanEnd = Math.max(splice.spanEnd, end);
    splice.growing ||= growing;
    if (!awaitsValue(search, splice)) replace(search, splice, found, sink);
  }
  return match;
}

/** A value that is too long to hold gets the plain marker. */
function awaitsValue({ profile, maxUndecided }: Search, { leader, spanStart, spanEnd }: Splice): boolean {
  return leader !== WRITTEN && needsValue(profile.detectors[leader]) && spanEnd - spanStart < maxUndecided;
}

/** Hides what has not been hidden of the latest span. */
function replace(search: Search, splice: Splice, { input, layout }: Found, sink: Sink): void {
  const { done, spanStart, spanEnd, leader } = splice;
  if (spanEnd <= done) return;
  let replacement = NO_BYTES;
  if (leader !== WRITTEN) {
    const detector = search.profile.detectors[leader];
    if (awaitsValue(search, splice)) {
      const start = Math.max(spanStart, input.base);
      replacement = replacementOf(detector, layout ? layout.valueOf(start, spanEnd) : sliceOf(input, start, spanEnd));
    } else replacement = done > spanStart ? unsentPart(detector.marker, splice, input) : detector.marker;
    splice.leader = WRITTEN;
    sink.redacted();
  }
  sink.edit(done, layout ? done : spanEnd, replacement);
  layout?.erase(sink, spanStart, done, spanEnd);
  splice.done = spanEnd;
}

/** A live terminal may have been sent the marker's start already, as the `sk-` of `sk-***`. */
function unsentPart(marker: Uint8Array, { spanStart, done }: Splice, { bytes, base }: Tape): Uint8Array {
  const sent = done - spanStart;
  for (let at = 0; at < sent; at++)
    if (at === marker.length - 1 || marker[at] !== bytes[spanStart - base + at]) return marker;
  return marker.subarray(sent);
}
