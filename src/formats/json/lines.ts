// JSON Lines. A line that is valid JSON is a *record*, and is sanitized as a document. Other lines are text.
//
// A secret may go on over several lines of either kind, so one scan of the raw text runs through them all. In a record,
// its matches only say which values to hide. A finished record never waits: what the scan has not decided by the
// record's end is hidden, and the scan carries its state on to the next.
import { findByte, LINE_FEED } from "../../bytes.js";
import { borrowRows, newRows, ROW, returnRows } from "../../decode/rows.js";
import { endOf, sliceOf, type Tape, upTo } from "../../decode/tape.js";
import { dropStartsAtLastByte, HISTORY_BYTES } from "../../detect/finder.js";
import { type Sink, shiftedSink } from "../../redact/writer.js";
import {
  addMatch,
  addMoved,
  detectorOf,
  endOfMatch,
  isGrowing,
  keepMatches,
  type Matches,
  moveMatches,
  startOf,
} from "../../search/matches.js";
import { type ContainerLog, hasRead, isLogIdle, openContainerLog, readContainerLine } from "../container/log.js";
import type { Call, FormatReader } from "../format.js";
import { hideText, isTextIdle, keepTextFrom, openText, readText, scanRecordText, type Text } from "../text.js";
import { findersOf } from "../text-scan.js";
import { cutOverruns, dropNamedByText } from "./context.js";
import { withCaps } from "./document.js";
import { hideDocument, hideFields } from "./fields.js";
import { ANY_DEPTH, endLexer, isBeforeValue, type Lexer, lex, lexDocument, openLexer } from "./lexer.js";
import { type LongLine, openLongLine, readLongLine } from "./long-line.js";
import { QuietRecords } from "./quiet-records.js";
import { markSuspects } from "./suspects.js";
import { type Tokens, withTokens } from "./tokens.js";
import { type Document, quoted } from "./values.js";

/** Plain data, in offsets of the stream. */
interface Lines {
  readonly columns: number;
  /** The scan of the raw text. There is none between records that leave nothing in progress. */
  text: Text | undefined;
  /** Where the last record ended. */
  recordEnd: number;
  /** Where values of a long line start whose markers will need quotes. */
  readonly unquoted: Set<number>;
  /** For Docker's records. The text has its own, for the lines that are none. */
  readonly log: ContainerLog;
  /** The matches in what the container wrote, until their records are read. */
  readonly inParts: Matches;
  lineStart: number;
  /** The line has been read up to here. */
  readTo: number;
  line:
    | { readonly kind: "open"; readonly lexer: Lexer }
    | { readonly kind: "text" }
    | { readonly kind: "long"; readonly long: LongLine };
}

const TEXT_LINE = { kind: "text" } as const;
const DOCKER_RECORD = [...Buffer.from('{"log":')];
const LINE_BREAK = Uint8Array.of(LINE_FEED);

export const JSON_LINES: FormatReader<Lines> = {
  open: (columns) => ({
    columns,
    text: undefined,
    recordEnd: 0,
    unquoted: new Set(),
    inParts: newRows(),
    log: openContainerLog(),
    lineStart: 0,
    readTo: 0,
    line: { kind: "open", lexer: openLexer() },
  }),

  read(call, lines, input, { last = false }, sink) {
    const end = endOf(input);
    const quiet = new QuietRecords(call, input, last);
    withTokens((tokens) => {
      while (lines.readTo < end || (last && lines.lineStart < end)) {
        if (lines.readTo === lines.recordEnd && !lines.text && lines.inParts.length === 0 && isLogIdle(lines.log)) {
          lines.recordEnd = lines.lineStart = lines.readTo = quiet.readFrom(lines.readTo, sink);
          if (lines.readTo === end) break;
        }
        const feed = lineEndAfter(input, lines.readTo);
        if ((feed < end || last) && waitsForParts(call, lines, input, last)) break;
        readLine(call, lines, upTo(input, Math.min(feed + 1, end)), feed, feed < end || last, tokens, sink);
      }
    });
    const decidedTo = lines.line.kind === "open" ? lines.lineStart : end;
    if (lines.text || decidedTo > lines.recordEnd) readTextLines(call, lines, upTo(input, decidedTo), last, sink);
    return lines.text?.splice.done ?? lines.recordEnd;
  },

  keepFrom: ({ text, recordEnd }) => (text ? keepTextFrom(text) : recordEnd - HISTORY_BYTES),
};

function lineEndAfter({ bytes, base, length }: Tape, offset: number): number {
  return base + findByte(bytes, LINE_FEED, offset - base, length);
}

/** Docker logs a long line as several records. One that is unfinished is the only record that waits for another. */
function waitsForParts(call: Call, { line, lineStart, log, inParts }: Lines, input: Tape, last: boolean): boolean {
  return (
    line.kind === "open" &&
    DOCKER_RECORD.every((byte, at) => input.bytes[lineStart - input.base + at] === byte) &&
    !readContainerLine(call, log, input, lineStart, last, inParts)
  );
}

/** Goes on with the line, whose content reaches to `end` so far. The input ends with it, or with its line feed. */
function readLine(
  call: Call,
  lines: Lines,
  input: Tape,
  end: number,
  complete: boolean,
  tokens: Tokens,
  sink: Sink,
): void {
  const { lineStart, readTo, line } = lines;
  if (line.kind === "open") {
    const heldTo = Math.min(end, lineStart + call.limits.maxMessageBytes);
    const isWhole = readTo === lineStart && complete;
    const unread = sliceOf(input, readTo, heldTo);
    tokens.clear();
    // Depth has no limit here, since one line must not end a stream.
    if (lex(line.lexer, unread, 0, unread.length, ANY_DEPTH, isWhole ? tokens : undefined)) lines.line = TEXT_LINE;
    else if (heldTo < end) {
      readTextLines(call, lines, upTo(input, lineStart), false, sink);
      lines.line = { kind: "long", long: openLongLine(lineStart) };
    } else if (
      complete &&
      !endLexer(line.lexer, end - lineStart, isWhole ? tokens : undefined) &&
      !isBeforeValue(line.lexer)
    ) {
      const bytes = isWhole ? unread : sliceOf(input, lineStart, end);
      if (!isWhole) lexDocument(bytes, tokens);
      readRecord(call, lines, input, { bytes, tokens }, sink);
    }
  }
  if (lines.line.kind === "long") readTextLines(call, lines, upTo(input, end), false, sink, complete);
  lines.readTo = endOf(input);
  if (!complete) return;
  lines.lineStart = lines.readTo;
  lines.line = { kind: "open", lexer: openLexer() };
}

/** Sanitizes as text all that has come since the last record. */
function readTextLines(call: Call, lines: Lines, input: Tape, last: boolean, sink: Sink, lineEnds = false): Text {
  const { line, recordEnd, unquoted } = lines;
  const long = line.kind === "long" ? line.long : undefined;
  lines.text ??= openText(recordEnd, lines.columns);
  lines.text.splice.unquoted = unquoted;
  let opensSpan = false;
  const quoting: Sink = {
    edit(from, to, bytes) {
      sink.edit(from, to, opensSpan && unquoted.has(from) ? quoted(bytes) : bytes);
      opensSpan = false;
    },
    redacted(span) {
      opensSpan = true;
      sink.redacted(span);
    },
    found: (detector, start, end) => sink.found(detector, start, end),
  };
  readText(call, lines.text, input, last, long || unquoted.size > 0 ? quoting : sink, (matches, stride, hold) => {
    const ownHold = long ? readLongLine(call, long, stride, lineEnds && stride === input, matches, unquoted) : hold;
    const all = borrowRows();
    moveMatches(matches, all);
    let mayGoOn = false;
    for (let match = 0; match < all.length; match += ROW) {
      addMoved(all, match, Math.max(startOf(all, match), recordEnd), endOfMatch(all, match), matches);
      mayGoOn ||= isGrowing(all, match) && endOfMatch(all, match) <= recordEnd;
    }
    returnRows(all);
    // If a match goes on after the record, its marker comes before any escape sequence there.
    if (mayGoOn && endOf(stride) - recordEnd < call.maxUndecided) return recordEnd;
    return Math.max(Math.min(hold, ownHold), recordEnd);
  });
  for (const start of unquoted) if (start < lines.text.splice.done) unquoted.delete(start);
  return lines.text;
}

/** The input ends with the record's line. */
function readRecord(call: Call, lines: Lines, input: Tape, record: Document, sink: Sink): void {
  const { lineStart } = lines;
  const before = upTo(input, lineStart);
  const text = lineStart > lines.recordEnd ? readTextLines(call, lines, before, false, sink) : undefined;
  if (text) {
    if (isTextIdle(text, before)) lines.text = undefined;
    // A line of a key may happen to be a number, and the last item of an indented list is a string.
    else if (!record.tokens.isContainer(0) && (text.splice.done < lineStart || text.splice.growing)) return;
  }
  const inRecord = borrowRows();
  // What goes on from one of a container's records to the next is for its output's scan to follow.
  const isAlone = !lines.text && hasRead(lines.log, lineStart);
  if (!isAlone && (markSuspects(call, record) || lines.text)) scanRecord(call, lines, input, record, inRecord, sink);
  // A span in the text before must not take the record's line from it.
  if (text?.splice.spanEnd === lineStart) sink.edit(lineStart, lineStart, LINE_BREAK);
  if (lines.inParts.length > 0) takeParts(lines, endOf(input), inRecord);
  withCaps(call, record, shiftedSink(sink, lineStart), (inner) =>
    (isAlone ? hideDocument : hideFields)(call, record, inRecord, inner),
  );
  returnRows(inRecord);
  lines.recordEnd = endOf(input);
}

/** Moves to `inRecord` what was found in the line that ends at `lineEnd` while Docker's parts were joined. */
function takeParts({ inParts, lineStart }: Lines, lineEnd: number, inRecord: Matches): void {
  keepMatches(inParts, 0, (match) => {
    const [start, end] = [startOf(inParts, match), endOfMatch(inParts, match)];
    if (start >= lineStart && end <= lineEnd) addMoved(inParts, match, start - lineStart, end - lineStart, inRecord);
    return start >= lineEnd;
  });
}

/** Takes the scan through the record. What it finds in the text before is hidden, and the rest goes to `inRecord`. */
function scanRecord(call: Call, lines: Lines, input: Tape, record: Document, inRecord: Matches, sink: Sink): void {
  const { lineStart, recordEnd } = lines;
  const end = endOf(input);
  const text = lines.text ?? openText(lineStart);
  const { splice } = text;
  const [found, before] = [borrowRows(), borrowRows()];
  // With no line feed, this is the end of the input.
  scanRecordText(call, text, input, lineStart, end === lineStart + record.bytes.length, found);
  for (let match = 0; match < found.length; match += ROW) {
    const [detector, start, matchEnd] = [detectorOf(found, match), startOf(found, match), endOfMatch(found, match)];
    if (Math.max(start, recordEnd) < Math.min(matchEnd, lineStart))
      addMatch(before, detector, Math.max(start, recordEnd), Math.min(matchEnd, lineStart));
    if (matchEnd > lineStart)
      addMatch(
        inRecord,
        detector,
        Math.max(start - lineStart, -1),
        (isGrowing(found, match) ? end : matchEnd) - lineStart,
      );
  }
  hideText(call, text, input, before, lineStart, sink);
  splice.done = end;
  returnRows(found);
  returnRows(before);

  dropNamedByText(call, record, inRecord);
  const finders = findersOf(text);
  cutOverruns(call, record, inRecord, (detector) => {
    for (const finder of finders) finder.runs = finder.runs.filter(({ rule }) => rule !== detector);
  });
  // Some rules open with any byte that parts words. The line feed alone is no reason to scan the next record.
  for (const finder of finders) dropStartsAtLastByte(finder);
  text.columns = lines.columns;
  lines.text = isTextIdle(text, input) ? undefined : text;
}
