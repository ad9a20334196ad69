// Text is one field. The other formats scan their fields here too.
import { LINE_FEED } from "../bytes.js";
import { sourceEnd } from "../decode/decoded.js";
import { borrowRows, copyRow, ROW, returnRows } from "../decode/rows.js";
import { endOf, sliceOf, type Tape, tapeOf, upTo } from "../decode/tape.js";
import { CONTAINER_LINES } from "../detect/readers.js";
import { openScan, releasableIn } from "../detect/scan.js";
import { hide } from "../redact/splice.js";
import type { Sink } from "../redact/writer.js";
import { detectorOf, type Matches, moveMatches, START, sortMatches, startOf } from "../search/matches.js";
import {
  type ContainerLog,
  isLogIdle,
  keepLogFrom,
  openContainerLog,
  passRecord,
  readContainerLog,
} from "./container/log.js";
import { endsHead, mayFollowHead } from "./container/parts.js";
import { openSieve } from "./container/raw-matches.js";
import type { Call, FormatReader } from "./format.js";
import { layoutOf } from "./terminal/layout.js";
import {
  enlargeTerminal,
  expireBefore,
  forgetBefore,
  isPlainAgain,
  pieceLists,
  releasableInTerminal,
  shrinkTerminal,
  type Terminal,
} from "./terminal/terminal.js";
import {
  addUndecidedInText,
  hasSequence,
  isTextScanIdle,
  keepScanFrom,
  openTextScan,
  scanStride,
  type TextScan,
  watchForTerminal,
} from "./text-scan.js";

/** Plain data. */
export interface Text extends TextScan {
  /** From the first line that a container runtime wrote. */
  log: ContainerLog | undefined;
}

/** Lets a format that is built on text change each step's matches, and return another hold, before they are hidden. */
export type Revise = (matches: Matches, input: Tape, hold: number, last: boolean) => number;

/** A large chunk is read in strides, so that its matches and views stay small and their memory is reused. */
const STRIDE_BYTES = 65536;
/** From here on, a stride is decoded into borrowed buffers. */
const LARGE_STRIDE_BYTES = 8192;
/** The limit on undecided text counts visible bytes. With their escape sequences, they may take this many times more. */
const ESCAPED_LIMIT_FACTOR = 32;

export function openText(offset: number, columns = 0, firstColumn = 0): Text {
  // Object.assign would be a seventh of a short call.
  const text = openTextScan(offset, columns, firstColumn) as Text;
  text.log = undefined;
  return text;
}

export function isTextIdle(text: Text, input: Tape): boolean {
  return isTextScanIdle(text, input) && (!text.log || isLogIdle(text.log));
}

export function keepTextFrom(text: Text): number {
  return Math.min(keepScanFrom(text), text.log ? keepLogFrom(text.log) : text.readTo);
}

function closeTerminal(text: Text, terminal: Terminal): void {
  const { needsRuns } = text.scan.finder;
  shrinkTerminal(terminal);
  text.terminal = undefined;
  Object.assign(text.scan, openScan(text.readTo - 1));
  text.scan.finder.needsRuns = needsRuns;
}

/** Where a stride must end for the terminal to be closed after it. */
function lastLineEnd(input: Tape, from: number, to: number): number {
  const at = sliceOf(input, from, to).lastIndexOf(LINE_FEED);
  return at < 0 ? to : from + at + 1;
}

/** As `scanStride`, with the matches in what containers wrote. The scan's cues say which lines to look at. */
function scanWithLog(call: Call, text: Text, input: Tape, last: boolean, matches: Matches): number {
  const cues = borrowRows();
  text.scan.finder.cues = cues;
  const hold = scanStride(call, text, input, last, matches);
  text.scan.finder.cues = undefined;
  const { terminal } = text;
  for (let cue = 0; terminal && cue < cues.length; cue += ROW)
    cues.numbers[cue + START] = sourceEnd(terminal.visible.decoded, startOf(cues, cue));
  // A known value may go on in the next line.
  for (let match = 0; call.known.length > 0 && match < matches.length; match += ROW)
    if (detectorOf(matches, match) === call.profile.knownDetector) copyRow(matches, match, cues);
  if (cues.length > ROW) sortMatches(cues, call.profile.detectors);
  for (let cue = 0; cue < cues.length; cue += ROW) {
    const at = startOf(cues, cue);
    const isHead = call.profile.detectors[detectorOf(cues, cue)].reader === CONTAINER_LINES && endsHead(input, at);
    if (!text.log && !isHead && !mayFollowHead(input, at, cue > 0 ? startOf(cues, cue - ROW) : 0)) continue;
    text.log ??= openContainerLog(openSieve());
    text.log.cues.push(at);
  }
  returnRows(cues);
  return text.log ? readContainerLog(call, text.log, input, last, matches, hold) : hold;
}

/** Scans on to the end of the input in one stride, fills `matches`, and returns the hold. */
export function scanText(call: Call, text: Text, input: Tape, last: boolean, matches: Matches): number {
  watchForTerminal(call, text, input, endOf(input));
  const hold = scanWithLog(call, text, input, last, matches);
  call.select?.(matches, input);
  return hold;
}

/** As `scanText`, through a record or a row that cannot wait: what is undecided at its end counts as a match. */
export function scanRecordText(
  call: Call,
  text: Text,
  input: Tape,
  start: number,
  last: boolean,
  matches: Matches,
): void {
  if (text.log) passRecord(call, text.log, upTo(input, start), endOf(input), matches);
  watchForTerminal(call, text, input, endOf(input));
  scanStride(call, text, input, last, matches);
  call.select?.(matches, input);
  moveMatches(text.splice.waiting, matches);
  addUndecidedInText(call, text, matches, start);
}

export function hideText(
  call: Call,
  text: Text,
  input: Tape,
  matches: Matches,
  hold: number,
  sink: Sink,
  sendTo = hold,
): void {
  const { splice, terminal } = text;
  hide(call, splice, { input, matches, hold, layout: terminal && layoutOf(input, pieceLists(terminal)) }, sink, sendTo);
  matches.length = 0;
  if (terminal) forgetBefore(terminal, splice.done);
}

/** All the matches of a whole text, in no order. */
export function findInText(call: Call, bytes: Uint8Array, matches: Matches): Text {
  const text = openText(0);
  scanText(call, text, tapeOf(bytes), true, matches);
  return text;
}

/** Scans on to the end of the input, and hides what is decided. */
export function readText(call: Call, text: Text, input: Tape, last: boolean, sink: Sink, revise?: Revise): void {
  const start = text.readTo;
  const end = endOf(input);
  const interval = call.maxUndecided * ESCAPED_LIMIT_FACTOR;
  const matches = borrowRows();
  do {
    const from = text.readTo;
    let to = Math.min(from + STRIDE_BYTES, end);
    if (text.terminal && isPlainAgain(text.terminal)) closeTerminal(text, text.terminal);
    watchForTerminal(call, text, input, to);
    if (text.terminal) {
      // At fixed offsets, so that where the chunks end makes no difference.
      if (from % interval === 0 && from < end && text.splice.done < from - interval)
        expireBefore(call.profile, text.terminal, from - interval);
      to = Math.min(to, from + interval - (from % interval));
      if (to - from >= LARGE_STRIDE_BYTES) {
        enlargeTerminal(text.terminal);
        if (text.columns === 0 && !hasSequence(input, from, to)) to = lastLineEnd(input, from, to);
      }
    }
    const stride = upTo(input, to);
    const hold = scanWithLog(call, text, stride, last && to === end, matches);
    hideText(call, text, stride, matches, revise ? revise(matches, stride, hold, last && to === end) : hold, sink);
  } while (text.readTo < end);
  returnRows(matches);
  if (text.terminal && (!last || end - start >= LARGE_STRIDE_BYTES)) shrinkTerminal(text.terminal);
}

/** How far a silence on a live terminal may release. */
export function releasableInText({ profile }: Call, { scan, terminal, log }: Text, input: Tape): number {
  const end = terminal ? releasableInTerminal(profile, terminal, input) : releasableIn(profile, scan, input);
  return Math.min(end, log?.waiting?.hold ?? end);
}

export const TEXT: FormatReader<Text> = {
  open(columns) {
    const text = openText(0, columns);
    text.scan.finder.needsRuns = false;
    return text;
  },

  read(call, text, input, { columns, last = false }, sink) {
    if (columns) text.columns = columns;
    readText(call, text, input, last, sink);
    return text.splice.done;
  },

  keepFrom: keepTextFrom,
};
