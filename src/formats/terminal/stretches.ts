// The exposed and the unwrapped text have something of their own to find only near a *mark*: a sequence, or a join.
// A long stretch between two marks is passed over. That is safe from a line's start at which the view has nothing in
// progress, so it changes no result, and a step that is too short for it finds the same.
import { findByte, LINE_FEED } from "../../bytes.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { HISTORY_BYTES } from "../../detect/finder.js";
import { openScan, type Scan, type View } from "../../detect/scan.js";
import { isGrowing, keepMatches, type Matches } from "../../search/matches.js";

/** Passing over less would cost more than reading it. */
const MIN_STRETCH_BYTES = 1024;
/** Where marks are dense, the search for a stretch leaps over ever more of them. */
const [FIRST_LEAP_BYTES, MAX_LEAP_BYTES] = [32, 8192];

/** Whether a new scan could take over at the last byte that this one has read. Some rules begin at any line feed. */
export function isBetweenLines({ finder, line }: Scan, tape: Tape): boolean {
  const { offset, runs, readings, hold, postponedFrom } = finder;
  return (
    tape.bytes[tape.length - 1] === LINE_FEED &&
    !line &&
    offset === endOf(tape) &&
    readings.length === 0 &&
    Math.min(hold, postponedFrom) >= offset - 1 &&
    runs.every(({ holdBack }) => holdBack.earliest >= offset - 1 && holdBack.matched === undefined)
  );
}

/** Lets `scan` read a view as if it ended at the offset, and returns whether nothing is in progress there. */
export function scanUpTo(view: View, offset: number, found: Matches, scan: () => void): boolean {
  const { tape } = view.decoded;
  const [length, first] = [tape.length, found.length];
  tape.length = offset - tape.base;
  scan();
  const isIdle = isBetweenLines(view.scan, tape);
  tape.length = length;
  // What is still growing comes again.
  keepMatches(found, first, (match) => !isGrowing(found, match));
  return isIdle;
}

/**
 * Takes a view past its last long stretch. `nextMark` gives the first mark at or after an offset, or else the text's end.
 * `mayResume` says whether nothing would be in progress at the start of a line.
 */
export function passStretches(
  view: View,
  found: Matches,
  scan: () => void,
  nextMark: (offset: number) => number,
  mayResume: (offset: number) => boolean,
): void {
  const { bytes, base, length } = view.decoded.tape;
  const end = endOf(view.decoded.tape);
  for (let at = view.scan.finder.offset, leap = FIRST_LEAP_BYTES; at + MIN_STRETCH_BYTES < end; ) {
    const mark = nextMark(at);
    leap = mark - at > MIN_STRETCH_BYTES ? FIRST_LEAP_BYTES : Math.min(leap * 2, MAX_LEAP_BYTES);
    if (mark - at > MIN_STRETCH_BYTES) {
      const from = base + findByte(bytes, LINE_FEED, at + HISTORY_BYTES - base, Math.min(mark - base, length)) + 1;
      const to = from < mark ? base + bytes.lastIndexOf(LINE_FEED, mark - 1 - base) + 1 : from;
      if (from < to && scanUpTo(view, from, found, scan) && mayResume(to)) Object.assign(view.scan, openScan(to - 1));
    }
    at = mark + leap;
  }
}
