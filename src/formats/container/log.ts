// Goes through a container's log, and takes each line that the container wrote to the scan of its *output*. There is one
// for standard output and one for standard error. Only an unfinished line waits, for its last part.
//
// Most lines leave nothing in progress, and the scan of the log itself finds all that they hold. So an output is only
// opened at a line in which that scan has met a cue, and is closed as soon as it is idle.
import { findByte, LINE_FEED, lineStart } from "../../bytes.js";
import { borrowRows, returnRows } from "../../decode/rows.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { type Matches, moveMatches } from "../../search/matches.js";
import type { Call } from "../format.js";
import { type Output, scanParts } from "./output.js";
import { HEAD_BYTES, headOf, type Line, type Part, partOf, plainPartAt } from "./parts.js";
import { notePart, type Sieve, sift } from "./raw-matches.js";

/** Plain data, in offsets of the log. */
export interface ContainerLog {
  /** By stream, while its scan has something in progress. */
  readonly outputs: [Output | undefined, Output | undefined];
  /** By stream: the parts that start before this have been read. */
  readonly readTo: [number, number];
  /** For the matches of the scan that finds the cues, if there is one. */
  readonly sieve: Sieve | undefined;
  /** Those that have yet to be looked at. */
  readonly cues: number[];
  /** Where the next line starts, unless the one before it `goesOn` there. */
  at: number;
  goesOn: boolean;
  /** For a line that needs more text: where its own starts, and how far the log had come. */
  waiting: { readonly hold: number; readonly end: number } | undefined;
}

/** Runtimes cut at 16 KiB. Of a line with more parts than fit here, each stretch goes out as a finished line does. */
const MAX_JOINED_BYTES = 256 * 1024;
const MAX_JOINED_LINES = 64;

export function openContainerLog(sieve?: Sieve): ContainerLog {
  return { sieve, outputs: [undefined, undefined], readTo: [0, 0], cues: [], at: 0, goesOn: false, waiting: undefined };
}

const hasOutput = ({ outputs }: ContainerLog): boolean => outputs[0] !== undefined || outputs[1] !== undefined;

export function isLogIdle(log: ContainerLog): boolean {
  return !hasOutput(log) && log.cues.length === 0;
}

/** Whether a part that starts after the offset has been read. */
export function hasRead({ readTo }: ContainerLog, offset: number): boolean {
  return Math.max(readTo[0], readTo[1]) > offset;
}

export function keepLogFrom(log: ContainerLog): number {
  return hasOutput(log) ? log.at : (log.cues[0] ?? Infinity) - HEAD_BYTES;
}

/** Or the limit, if that comes first. */
function lineEnd({ bytes, base }: Tape, from: number, limit: number): number {
  return base + findByte(bytes, LINE_FEED, Math.min(from, limit) - base, limit - base);
}

/** The line whose first part is at `from`. Undefined if more text must come first. */
function lineFrom(log: ContainerLog, input: Tape, from: number, last: boolean): Line | undefined {
  const limit = Math.min(from + MAX_JOINED_BYTES, endOf(input));
  const mayGrow = !last && limit < from + MAX_JOINED_BYTES;
  const parts: Part[] = [];
  let at = from;
  for (let lines = 0; at <= limit; lines++) {
    if (lines === MAX_JOINED_LINES) return { parts, isLast: false };
    const end = lineEnd(input, at, limit);
    if (end === limit && mayGrow) return undefined;
    const head = end < from + MAX_JOINED_BYTES ? headOf(input, at, end) : undefined;
    const part = head && partOf(input, head, end);
    if (!part || (lines === 0 && part.start < log.readTo[part.stream])) break;
    if (part.stream === (parts[0] ?? part).stream) parts.push(part);
    if (parts.at(-1)?.isFinal) break;
    at = end + 1;
  }
  return { parts, isLast: last && at >= endOf(input) };
}

/**
 * If a container's line begins on the line at `from`, adds the matches of all its parts. Returns false if more text must
 * come first. `cue` is what led to the line, if no output is open.
 */
export function readContainerLine(
  call: Call,
  log: ContainerLog,
  input: Tape,
  from: number,
  last: boolean,
  found: Matches,
  cue = from,
): boolean {
  const { outputs, readTo, waiting } = log;
  const end = endOf(input);
  const isStill = waiting && !last && end - from < MAX_JOINED_BYTES && lineEnd(input, waiting.end, end) === end;
  const line = isStill ? undefined : lineFrom(log, input, from, last);
  if (!line) {
    const head = waiting ? { start: waiting.hold } : headOf(input, from, lineEnd(input, from, end));
    if (head) log.waiting = { hold: Math.max(head.start, cue), end };
    return false;
  }
  log.waiting = undefined;
  const { parts } = line;
  if (parts.length > 0) {
    const { stream, start } = parts[parts.length - 1];
    const isScanned = scanParts(call, outputs, input, line, cue, found);
    if (log.sieve) for (const part of parts) notePart(log.sieve, part, cue, isScanned);
    readTo[stream] = start + 1;
  } else if (!hasRead(log, from - MAX_JOINED_BYTES)) outputs.fill(undefined);
  return true;
}

/** Nearly all of Docker's records have no cue but their head, and no escape that could hide one. */
function passPlainRecord(log: ContainerLog, input: Tape, cue: number, nextCue: number): boolean {
  const part = plainPartAt(input, cue, nextCue);
  const feed = part ? lineEnd(input, part.end, nextCue) : nextCue;
  if (!part || feed === nextCue) return false;
  if (log.sieve) notePart(log.sieve, part, cue, false);
  [log.at, log.waiting] = [feed + 1, undefined];
  return true;
}

/** Reads on to the end of the input, and adds the matches of the lines that are finished. */
function readLines(call: Call, log: ContainerLog, input: Tape, last: boolean, found: Matches): void {
  const { bytes, base } = input;
  const { cues } = log;
  const end = endOf(input);
  let next = 0;
  for (;;) {
    if (log.goesOn) {
      const feed = lineEnd(input, log.at, end);
      log.goesOn = feed === end;
      log.at = Math.min(feed + 1, end);
    }
    while (next < cues.length && (cues[next] < log.at || log.goesOn)) next++;
    const cue = hasOutput(log) ? undefined : cues[next];
    if (cue === undefined && (!hasOutput(log) || log.at === end)) break;
    if (cue !== undefined && !call.profile.hasLineRules && passPlainRecord(log, input, cue, cues[next + 1] ?? end))
      continue;
    const from =
      cue === undefined ? log.at : base + lineStart(bytes, Math.max(cue - HEAD_BYTES, log.at, base) - base, cue - base);
    // A line that has no head need not be kept until it ends.
    const isOther =
      !log.waiting && end - from >= HEAD_BYTES && lineEnd(input, from, end) === end && !headOf(input, from, end);
    if (!isOther && !readContainerLine(call, log, input, from, last, found, cue)) break;
    [log.at, log.goesOn] = [cue ?? from, true];
  }
  cues.splice(0, next);
  if (isLogIdle(log) && log.goesOn) log.at = end;
}

/** Takes the matches and the hold of one step of the log's own scan, and changes both by what the container wrote. */
export function readContainerLog(
  call: Call,
  log: ContainerLog,
  input: Tape,
  last: boolean,
  matches: Matches,
  hold: number,
): number {
  const found = borrowRows();
  readLines(call, log, input, last, found);
  const ownHold = log.sieve ? sift(call.profile, log.sieve, input, matches, hold, log.waiting?.hold) : hold;
  moveMatches(found, matches);
  returnRows(found);
  return ownHold;
}

/** Decides the lines of the input, and goes on after a record of JSON Lines that follows them and ends at `recordEnd`. */
export function passRecord(call: Call, log: ContainerLog, input: Tape, recordEnd: number, found: Matches): void {
  readContainerLog(call, log, input, true, found, endOf(input));
  [log.at, log.goesOn] = [recordEnd, false];
}
