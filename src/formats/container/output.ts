// What a container wrote to one stream is scanned as one text, a line at a time, with no trace of the log around it.
// A finished line never waits: what is undecided at its end is hidden, and the scan carries its state on to the next.
import { ESC, findByte, isBlank, LINE_FEED, slice } from "../../bytes.js";
import {
  borrowDecoded,
  copyTo,
  type Decoded,
  prepare,
  returnDecoded,
  skipTo,
  sourceEnd,
  sourceStart,
} from "../../decode/decoded.js";
import { unfinishedEscapeAt } from "../../decode/escapes.js";
import { borrowRows, ROW, returnRows } from "../../decode/rows.js";
import { append, endOf, shrink, sliceOf, type Tape, tapeOf, upTo } from "../../decode/tape.js";
import { Kind } from "../../decode/terminal/codes.js";
import { kindOf, pieceAt, pieceEnd, pieceStart } from "../../decode/terminal/pieces.js";
import { dropStartsAtLastByte } from "../../detect/finder.js";
import { isArmor, PRIVATE_KEYS } from "../../detect/private-keys.js";
import { spend } from "../../meter.js";
import { isOnTrail, openKnownScan, scanKnown } from "../../search/known/known-scan.js";
import type { KnownValues } from "../../search/known/known-values.js";
import { addMatch, detectorOf, endOfMatch, type Matches, startOf } from "../../search/matches.js";
import { undoBackslashes } from "../../search/simd/unescapers.js";
import type { Call } from "../format.js";
import { forgetBefore, shrinkTerminal } from "../terminal/terminal.js";
import {
  addUndecidedInText,
  findersOf,
  isTextScanIdle,
  keepScanFrom,
  openTextScan,
  scanStride,
  type TextScan,
  watchForTerminal,
} from "../text-scan.js";
import { ESCAPED_FEED_BYTES, type Line, type Part } from "./parts.js";
import { addUndecidedInLine } from "./undecided.js";

/** Plain data. Its offsets count from where it was opened. */
export interface Output {
  readonly tape: Tape;
  readonly text: TextScan;
}

/** The text of some parts, and where each of them ends in it. */
interface Joined {
  readonly decoded: Decoded;
  readonly ends: readonly number[];
}

const endsLine = ({ bytes, length }: Tape): boolean => bytes[length - 1] === LINE_FEED;

function join(input: Tape, parts: readonly Part[]): Joined {
  const decoded = borrowDecoded(input, parts[0].start);
  const ends = parts.map(({ start, end, isEscaped }) => {
    const source = upTo(input, end);
    skipTo(decoded, start);
    prepare(decoded, source);
    if (isEscaped) undoBackslashes(decoded, source, true);
    else copyTo(decoded, source, end);
    return endOf(decoded.tape);
  });
  return { decoded, ends };
}

/** Whether the line holds a known value, or the first line of one. */
function opensKnown(values: KnownValues, line: Uint8Array): boolean {
  const scan = openKnownScan(0);
  let found = false;
  scanKnown(values, scan, tapeOf(line), false, () => {
    found = true;
  });
  return found || isOnTrail(scan);
}

/** Whether the line would leave nothing in progress, and holds nothing that the scan of the log could miss. */
function isQuiet({ profile, scanner, known }: Call, parts: readonly Part[], text: Uint8Array): boolean {
  const { start, end, isFinal, isEscaped } = parts[0];
  const isAsLogged = text.length === end - start - (isEscaped ? ESCAPED_FEED_BYTES - 1 : 0);
  const isSought = (rule: number): boolean => !isAsLogged || profile.rules.rules[rule].isCue;
  if (!isFinal || profile.hasLineRules || findByte(text, ESC, 0, text.length) < text.length) return false;
  let quiet = !profile.rules.withoutPrefilter.some(isSought) && !known.some((values) => opensKnown(values, text));
  scanner.eachCandidate(text, (_at, rule) => {
    quiet &&= !isSought(rule);
  });
  return quiet;
}

/**
 * Scans a line, and adds its matches to `found`, from the offset `from` of the log on.
 * Returns false if it was passed over. A stream has an output while that has something in progress.
 */
export function scanParts(
  call: Call,
  outputs: (Output | undefined)[],
  input: Tape,
  { parts, isLast }: Line,
  from: number,
  found: Matches,
): boolean {
  const { stream } = parts[0];
  const open = outputs[stream];
  const joined = join(input, parts);
  const bytes = slice(joined.decoded.tape.bytes, 0, joined.decoded.tape.length);
  let output = open;
  if (output) append(output.tape, keepScanFrom(output.text), bytes);
  else if (!isQuiet(call, parts, bytes)) output = { tape: tapeOf(bytes), text: openTextScan(0) };
  if (output) {
    const matches = borrowRows();
    const { tape, text } = output;
    watchForTerminal(call, text, tape, endOf(tape));
    scanStride(call, text, tape, isLast, matches);
    if (endsLine(tape)) addUndecidedInLine(call, text, tape, matches);
    else addUndecidedInText(call, text, matches, endOf(tape));
    addInParts(call, output, joined, matches, from, found);
    returnRows(matches);
    outputs[stream] = afterLine(output, open !== undefined);
  }
  returnDecoded(joined.decoded);
  return output !== undefined;
}

/** Lets go of the line. A new output has only borrowed its bytes. */
function afterLine(output: Output, ownsTape: boolean): Output | undefined {
  const { tape, text } = output;
  text.splice.done = endOf(tape);
  if (endsLine(tape)) for (const finder of findersOf(text)) dropStartsAtLastByte(finder);
  if (isTextScanIdle(text, tape) && endsLine(tape)) return undefined;
  if (text.terminal) {
    forgetBefore(text.terminal, endOf(tape));
    shrinkTerminal(text.terminal);
  }
  if (!ownsTape) tape.bytes = new Uint8Array(tape.bytes);
  shrink(tape, keepScanFrom(text));
  return output;
}

/** Where a part's share of a match starts or ends, if it is cut at the offset. A sequence that is cut there stays whole. */
function besideSequence({ terminal }: TextScan, cut: number, edgeOf: typeof pieceStart): number {
  const pieces = terminal?.visible.decoded.pieces;
  const piece = pieces && pieceAt(pieces, cut);
  return pieces && piece !== undefined && pieceStart(pieces, piece) < cut && kindOf(pieces, piece) !== Kind.Payload
    ? edgeOf(pieces, piece)
    : cut;
}

/** Gives each part its share of the output's matches. Indentation and line ends stay. */
function addInParts(
  { profile }: Call,
  { tape, text }: Output,
  { decoded, ends }: Joined,
  matches: Matches,
  from: number,
  found: Matches,
): void {
  const shift = endOf(tape) - endOf(decoded.tape);
  const firstStart = decoded.tape.base + shift;
  const readTo = tape.base + unfinishedEscapeAt(tape.bytes, firstStart - tape.base, tape.length);
  const isBlankAt = (offset: number): boolean => isBlank(tape.bytes[offset - tape.base]);
  for (let match = 0; match < matches.length; match += ROW) {
    spend(ends.length);
    const detector = detectorOf(matches, match);
    let [start, end] = [Math.max(startOf(matches, match), firstStart), endOfMatch(matches, match)];
    if (startOf(matches, match) < firstStart) while (start < end && isBlankAt(start)) start++;
    if (end === endOf(tape) && endsLine(tape)) while (end > start && isBlankAt(end - 1)) end--;
    // Half an escape at the end of an unfinished line has not been read yet.
    else if (end === readTo) end = endOf(tape);
    if (start >= end || sourceStart(decoded, start - shift) < from) continue;
    // The header went out before the key was known to follow, so the footer stays too.
    if (profile.detectors[detector].reader === PRIVATE_KEYS && isArmor(sliceOf(tape, start, end))) continue;
    for (const [index, partEnd] of ends.entries()) {
      const partStart = index > 0 ? ends[index - 1] + shift : firstStart;
      const shareStart = start < partStart ? besideSequence(text, partStart, pieceEnd) : start;
      const shareEnd = end > partEnd + shift ? besideSequence(text, partEnd + shift, pieceStart) : end;
      if (shareStart < shareEnd && start < partEnd + shift && end > partStart)
        addMatch(found, detector, sourceStart(decoded, shareStart - shift), sourceEnd(decoded, shareEnd - shift));
    }
  }
}
