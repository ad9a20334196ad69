// A container runtime cuts a long line into *parts*, wherever its buffer ends, and logs each on a line of its own:
//
//   2027-01-02T10:00:01Z stdout P key ghp_Qm7Zt      {"log":"key ghp_Qm7Zt","stream":"stdout","time":"…"}
//   2027-01-02T10:00:02Z stdout F 2Lw9Xc4…           {"log":"2Lw9Xc4…\n","stream":"stdout","time":"…"}
//
// The parts of one stream are joined and scanned, and a match is hidden in each. Only an unfinished line waits.
import { findByte, LINE_FEED, latin1, lineStart } from "../../bytes.js";
import { borrowDecoded, copyTo, prepare, returnDecoded, skipTo, sourceEnd, sourceStart } from "../../decode/decoded.js";
import { borrowRows, ROW, returnRows } from "../../decode/rows.js";
import { endOf, type Tape, upTo } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { addMoved, detectorOf, endOfMatch, type Matches, startOf } from "../../search/matches.js";
import { undoBackslashes } from "../../search/simd/unescapers.js";
import type { Reading, ReadStep } from "../reading.js";

export const CONTAINER_LINES = "container-lines";
/** The capture is empty, so that the cue holds nothing back. */
export const CONTAINER_CUE = String.raw`(?:(?:Z|:\d\d) std(?:out|err) P |\{"log": ?")()`;

interface Part {
  /** 0 for standard output, 1 for standard error. */
  readonly stream: number;
  readonly isFinal: boolean;
  readonly isEscaped: boolean;
  readonly start: number;
  readonly end: number;
  /** Where the next line starts. */
  readonly next: number;
}

/** By stream: the parts that start before this have been joined. Plain data. */
export type Joined = [number, number];

interface Waiting extends Reading {
  /** The first waits for the rest of its line. */
  readonly cues: number[];
  readonly joined: Joined;
  /** No line ends between the cues and here that the first has not seen. */
  readonly readTo: number;
}

/** Runtimes cut at 16 KiB. A line of more parts than fit here is joined in stretches, which overlap by one part. */
export const MAX_JOINED_BYTES = 256 * 1024;
const MAX_JOINED_LINES = 64;
const HEAD_BYTES = 256;
const CUE_BYTES = 16;
const TAIL_BYTES = 1024;
const LINE_STEPS = 300;
const HEAD = /(?:Z|:\d\d) std(out|err) ([PF])(?: |$)|\{"log": ?"/;
const DOCKER_TAIL = /(\\*n)?", ?"stream": ?"std(out|err)"/;

/** The part on the line from `from` to `end`, if it has one. */
function partOf({ bytes, base }: Tape, from: number, end: number): Part | undefined {
  spend(LINE_STEPS);
  const head = HEAD.exec(latin1(bytes, from - base, Math.min(from + HEAD_BYTES, end) - base));
  if (!head) return undefined;
  const start = from + head.index + head[0].length;
  if (head[1])
    return { stream: Number(head[1] === "err"), isFinal: head[2] === "F", isEscaped: false, start, end, next: end + 1 };
  const tailStart = Math.max(start, end - TAIL_BYTES);
  const tail = DOCKER_TAIL.exec(latin1(bytes, tailStart - base, end - base));
  if (!tail) return undefined;
  const ending = tail[1]?.length ?? 0;
  // An odd number of backslashes before the `n` makes it a line feed.
  const isFinal = ending > 0 && ending % 2 === 0;
  return {
    stream: Number(tail[2] === "err"),
    isFinal,
    isEscaped: true,
    start,
    end: tailStart + tail.index + ending,
    next: end + 1,
  };
}

/** The parts of the line whose first part is on the line at `from`. Undefined if more text must come first. */
function partsFrom(tape: Tape, from: number, last: boolean, joined: Joined): Part[] | undefined {
  const limit = Math.min(from + MAX_JOINED_BYTES, endOf(tape));
  const parts: Part[] = [];
  for (let at = from, lines = 0; lines < MAX_JOINED_LINES; lines++) {
    const end = tape.base + findByte(tape.bytes, LINE_FEED, Math.min(at, limit) - tape.base, limit - tape.base);
    if (end === from + MAX_JOINED_BYTES) break;
    if (end === limit && !last) return undefined;
    const part = at < end ? partOf(tape, at, end) : undefined;
    if (!part || (lines === 0 && part.start < joined[part.stream])) break;
    if (part.stream === (parts[0] ?? part).stream) parts.push(part);
    if (parts.at(-1)?.isFinal) break;
    at = part.next;
  }
  return parts;
}

/**
 * If the line at `from` is unfinished, adds the matches of all its parts. Returns false if more text must come first.
 * `findIn` scans a whole text.
 */
export function joinParts(
  tape: Tape,
  from: number,
  last: boolean,
  joined: Joined,
  findIn: ReadStep["findIn"],
  found: Matches,
): boolean {
  const parts = partsFrom(tape, from, last, joined);
  if (!parts || parts.length < 2) return parts !== undefined;
  const decoded = borrowDecoded(tape, parts[0].start);
  const ends = parts.map(({ start, end, isEscaped }) => {
    const source = upTo(tape, end);
    skipTo(decoded, start);
    prepare(decoded, source);
    if (isEscaped) undoBackslashes(decoded, source, true);
    else copyTo(decoded, source, end);
    return endOf(decoded.tape);
  });
  const matches = borrowRows();
  findIn(decoded.tape, matches);
  for (let match = 0; match < matches.length; match += ROW) {
    spend(ends.length);
    for (const [index, partEnd] of ends.entries()) {
      const start = Math.max(startOf(matches, match), ends[index - 1] ?? 0);
      const end = Math.min(endOfMatch(matches, match), partEnd);
      if (start < end) addMoved(matches, match, sourceStart(decoded, start), sourceEnd(decoded, end), found);
    }
  }
  returnRows(matches);
  returnDecoded(decoded);
  const { stream, start } = parts[parts.length - 1];
  joined[stream] = start;
  return true;
}

/** Where a cue's own text starts, or its line if that is nearer. */
function headOf({ bytes, base }: Tape, cue: number): number {
  return base + lineStart(bytes, cue - CUE_BYTES - base, cue - base);
}

export function readContainerLines(
  { tape, last, cues: fresh, findIn, found }: ReadStep,
  reading: Reading | undefined,
): Waiting | undefined {
  const end = endOf(tape);
  const { cues = [], joined = [0, 0], readTo, detector = detectorOf(fresh, 0) } = (reading ?? {}) as Partial<Waiting>;
  for (let cue = 0; cue < fresh.length; cue += ROW) cues.push(startOf(fresh, cue));
  const lineEnd = (from: number): number => tape.base + findByte(tape.bytes, LINE_FEED, from - tape.base, tape.length);
  const isStill =
    readTo !== undefined && !last && end - cues[0] < MAX_JOINED_BYTES - CUE_BYTES && lineEnd(readTo) === end;
  let next = 0;
  while (!isStill && next < cues.length && joinParts(tape, headOf(tape, cues[next]), last, joined, findIn, found)) {
    // Only the first cue of a line counts.
    for (const after = lineEnd(cues[next]); cues[next] <= after; ) next++;
  }
  if (next === cues.length) return undefined;
  cues.splice(0, next);
  return { hold: cues[0], keepFrom: cues[0], detector, cues, joined, readTo: end };
}
