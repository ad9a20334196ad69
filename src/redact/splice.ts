// Merges matches that overlap into *spans*, and replaces each span once. The match that starts first leads its span,
// and its detector's action gives the replacement.
import { latin1, NO_BYTES } from "../bytes.js";
import { copyRow, newRows, ROW } from "../decode/rows.js";
import { sliceOf, type Tape } from "../decode/tape.js";
import type { Detector } from "../detect/detection.js";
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
import { type EarlierPlaceholder, type Placeholders, placeholderOf } from "./placeholder.js";
import { needsValue, replacementOf } from "./replace.js";
import type { Finding, Sink } from "./writer.js";

/** A search, and what becomes of its matches. */
export interface Hiding extends Search {
  /** If present, they take the place of every action. */
  readonly placeholders?: Placeholders;
  readonly earlierPlaceholder?: EarlierPlaceholder;
}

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
  /** Where spans start that are JSON values other than strings. Their format puts quotes around the replacement. */
  unquoted: ReadonlySet<number> | undefined;
}

/** For an input in which some bytes of a span are no part of its value and must stay, as a colour code must. */
export interface Layout {
  /** Erases the value's bytes in a range of the span that starts at `spanStart`. */
  erase(sink: Sink, spanStart: number, from: number, to: number): void;
  /** The start and end of each part of a span that is no part of its value. */
  gapsIn(start: number, end: number): number[];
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
const NO_GAPS: readonly number[] = [];
/** A marker takes an Authorization header's scheme too. A placeholder does not, since the token is used without it. */
const SCHEME = /^(?:Bearer|Basic|Token) (?=[\w.~+/=-]{8,}$)/i;
/** Of the detectors that find one value, the first kind here says the most about it. */
const KINDS: readonly Detector["kind"][] = ["rule", "key", "known"];

export function openSplice(offset: number): Splice {
  return {
    done: offset,
    spanStart: offset,
    spanEnd: offset,
    leader: WRITTEN,
    growing: false,
    waiting: newRows(),
    waitingFrom: 0,
    unquoted: undefined,
  };
}

/**
 * Hides the matches that start before the hold, since no other can now start before them. Then it lets the input go up
 * to `sendTo`, which is past the hold only when a live terminal releases more. This uses up the matches.
 */
export function hide(search: Hiding, splice: Splice, found: Found, sink: Sink, sendTo = found.hold): void {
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
function merge(search: Hiding, splice: Splice, found: Found, sink: Sink): number {
  const { matches, hold } = found;
  let first = 0;
  let growsFrom: number | undefined;
  let match = 0;
  for (; match < matches.length && startOf(matches, match) < hold; match += ROW) {
    spend(MATCH_STEPS);
    const [detector, start, end] = [detectorOf(matches, match), startOf(matches, match), endOfMatch(matches, match)];
    const growing = isGrowing(matches, match);
    // Two views can see the same match. The longest is reported, once nothing grows from its start.
    if (start !== startOf(matches, first) || detector !== detectorOf(matches, first)) first = match;
    if (growing) growsFrom = start;
    else if (start === growsFrom) copyRow(matches, match, splice.waiting);
    else if (first === match) sink.found(detector, start, end);

    if (start >= splice.spanEnd) {
      replace(search, splice, found, sink);
      splice.done = Math.max(splice.done, start);
      splice.spanStart = start;
      splice.leader = detector;
      splice.growing = false;
    } else if (search.placeholders && start === splice.spanStart && saysMore(search, detector, splice.leader))
      splice.leader = detector;
    splice.spanEnd = Math.max(splice.spanEnd, end);
    splice.growing ||= growing;
    if (!awaitsValue(search, splice)) replace(search, splice, found, sink);
  }
  return match;
}

/** So a placeholder keeps its label when its value becomes a known one, as on a conversation's next turn. */
function saysMore({ profile: { detectors } }: Hiding, detector: number, leader: number): boolean {
  const { kind, keepsMarker } = detectors[detector];
  return leader !== WRITTEN && !keepsMarker && KINDS.indexOf(kind) < KINDS.indexOf(detectors[leader].kind);
}

/** A value that is too long to hold gets the plain marker. */
function awaitsValue({ profile, maxUndecided, placeholders }: Hiding, { leader, spanStart, spanEnd }: Splice): boolean {
  if (leader === WRITTEN || spanEnd - spanStart >= maxUndecided) return false;
  return placeholders ? !profile.detectors[leader].keepsMarker : needsValue(profile.detectors[leader]);
}

/** Hides what has not been hidden of the latest span. */
function replace(search: Hiding, splice: Splice, { input, layout }: Found, sink: Sink): void {
  const { done, spanStart, spanEnd, leader } = splice;
  if (spanEnd <= done) return;
  let replacement = NO_BYTES;
  if (leader !== WRITTEN) {
    const detector = search.profile.detectors[leader];
    let span: Finding | undefined;
    if (awaitsValue(search, splice)) {
      const start = Math.max(search.placeholders ? done : spanStart, input.base);
      const gaps = layout?.gapsIn(start, spanEnd) ?? NO_GAPS;
      const value = valueIn(input, start, gaps, spanEnd);
      if (search.placeholders) [replacement, span] = withPlaceholder(search, splice, detector, start, gaps, value);
      else replacement = replacementOf(detector, value);
    } else replacement = done > spanStart ? unsentPart(detector.marker, splice, input) : detector.marker;
    if (search.placeholders) span ??= { rule: detector.id, start: spanStart, end: spanEnd };
    splice.leader = WRITTEN;
    sink.redacted(span);
  }
  sink.edit(done, layout ? done : spanEnd, replacement);
  layout?.erase(sink, spanStart, done, spanEnd);
  splice.done = spanEnd;
}

function valueIn(input: Tape, start: number, gaps: readonly number[], end: number): Uint8Array {
  if (gaps.length === 0) return sliceOf(input, start, end);
  const bounds = [start, ...gaps, end];
  return Buffer.concat(bounds.flatMap((from, at) => (at % 2 === 0 ? [sliceOf(input, from, bounds[at + 1])] : [])));
}

/** The replacement of the latest span, and its finding. */
function withPlaceholder(
  { placeholders, earlierPlaceholder }: Hiding,
  { spanEnd: end, unquoted }: Splice,
  { id, kind }: Detector,
  start: number,
  gaps: readonly number[],
  value: Uint8Array,
): [Uint8Array, Finding] {
  const isJson = unquoted?.has(start) === true;
  const scheme = (kind !== "known" && gaps.length === 0 && SCHEME.exec(latin1(value, 0, value.length))?.[0]) || "";
  const token = value.subarray(scheme.length);
  const replacement = placeholderOf(placeholders as Placeholders, earlierPlaceholder, id, token, isJson);
  const span = { rule: id, start: start + scheme.length, end, replacement };
  return [Buffer.from(scheme + replacement), { ...span, ...(isJson && { isJson }), ...(gaps.length > 0 && { gaps }) }];
}

/** A live terminal may have been sent the marker's start already, as the `sk-` of `sk-***`. */
function unsentPart(marker: Uint8Array, { spanStart, done }: Splice, { bytes, base }: Tape): Uint8Array {
  const sent = done - spanStart;
  for (let at = 0; at < sent; at++)
    if (at === marker.length - 1 || marker[at] !== bytes[spanStart - base + at]) return marker;
  return marker.subarray(sent);
}
