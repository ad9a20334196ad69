// Known values are found by four lanes, each of which reads the text its own way and feeds one Aho-Corasick
// automaton. One reading would not do: a value may itself hold what looks like an escape. Lanes are slow, so they
// sleep until a needle's head may be near: at a gram of it, at an escape, and at the end of a chunk.

import { BACKSLASH, PERCENT } from "../../bytes.js";
import type { Tape } from "../../decode/tape.js";
import { isEscapeInHead } from "./escape-filter.js";
import { findGrams } from "./gram-filter.js";
import type { KnownValues } from "./known-values.js";
import { type Lane, laneHold, openLane } from "./lane.js";
import { type Found, LaneRunner } from "./lane-runner.js";
import { BACKSLASHED, ENCODED, VERBATIM } from "./spellings.js";

/** The search for one set of values in one stream. Plain data. */
export interface KnownScan {
  /** No span yet to come starts before this stream offset. */
  hold: number;
  /** The stream offset up to which the text has been searched. */
  searched: number;
  readonly lanes: readonly Lane[];
}

/** Matches may start at this stream offset or later. */
export function openKnownScan(offset: number): KnownScan {
  const lanes = [
    openLane("none", VERBATIM, offset),
    openLane("backslash", BACKSLASHED, offset),
    openLane("percent", VERBATIM, offset),
    openLane("encoded", ENCODED, offset),
  ];
  return { hold: offset, searched: offset, lanes };
}

/**
 * Reads on to the tape's end, and gives the matches to `found`, in no set order. They may overlap.
 * The tape must keep everything from 256 bytes before `scan.hold`.
 */
export function scanKnown(known: KnownValues, scan: KnownScan, tape: Tape, last: boolean, found: Found): void {
  const end = tape.base + tape.length;
  if (known.count > 0) search(known, scan, tape, last, found);
  scan.searched = end;
  scan.hold = end;
  if (last || known.count === 0) return;
  for (const lane of scan.lanes) scan.hold = Math.min(scan.hold, laneHold(lane, known.reach));
}

function search(known: KnownValues, scan: KnownScan, tape: Tape, last: boolean, found: Found): void {
  const text = Buffer.from(tape.bytes.buffer, tape.bytes.byteOffset, tape.length);
  const from = scan.searched - tape.base;
  let runner: LaneRunner | undefined;
  const wake = (lane: Lane, position: number): void => {
    runner ??= new LaneRunner(known, text, tape.base, last, found);
    runner.wake(lane, position);
  };
  const find = (byte: number, start: number): number => {
    const position = text.indexOf(byte, start);
    return position < 0 ? text.length : position;
  };

  for (const lane of scan.lanes) if (lane.starts.length > 0 || lane.at < scan.searched) wake(lane, from - 1);

  const grams = findGrams(known.filter, text, from).reverse();
  let gram = grams.pop() ?? text.length;
  let backslash = find(BACKSLASH, from);
  let percent = find(PERCENT, from);
  for (let position = Math.min(gram, backslash, percent); position < text.length; ) {
    for (const lane of scan.lanes) {
      if (position === gram || isEscapeInHead(known, lane.syntax, text, position)) wake(lane, position);
    }
    if (position === gram) gram = grams.pop() ?? text.length;
    if (position === backslash) backslash = find(BACKSLASH, position + 1);
    if (position === percent) percent = find(PERCENT, position + 1);
    position = Math.min(gram, backslash, percent);
  }

  if (!last) for (const lane of scan.lanes) wake(lane, text.length);
}
