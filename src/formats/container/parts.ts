// A container runtime logs each line that a program writes, and cuts a long one into *parts* wherever its buffer ends.
// Each part has a line of its own, which opens with a *head*:
//
//   2027-01-02T10:00:01Z stdout P key ghp_Qm7Zt      {"log":"key ghp_Qm7Zt","stream":"stdout","time":"…"}
//   2027-01-02T10:00:02Z stdout F 2Lw9Xc4…           {"log":"2Lw9Xc4…\n","stream":"stdout","time":"…"}
import { BACKSLASH, CARRIAGE_RETURN, findByte, LINE_FEED, latin1, lineStart, QUOTE, SPACE } from "../../bytes.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { spend } from "../../meter.js";

export interface Head {
  /** Where the part's text starts. */
  readonly start: number;
  /** CRI's `out` or `err`, and `P` or `F`. Docker says both at the record's end. */
  readonly stream: string | undefined;
  readonly flag: string | undefined;
}

export interface Part {
  /** 0 for standard output, 1 for standard error. */
  readonly stream: number;
  readonly isFinal: boolean;
  readonly isEscaped: boolean;
  /** Its text. That of a final part ends with the line feed, as it is written. */
  readonly start: number;
  readonly end: number;
}

/** A line that the container wrote, or as much of it as can be waited for. */
export interface Line {
  readonly parts: readonly Part[];
  /** Whether it is unfinished, and the log has ended. */
  readonly isLast: boolean;
}

/** A head ends this near to the start of its line, or to the cue that is after it. */
export const HEAD_BYTES = 240;
/** Docker's `\n`. */
export const ESCAPED_FEED_BYTES = 2;
const TAIL_BYTES = '", "stream": "stdout"'.length;
const LINE_STEPS = 300;
/** CRI's head may stand behind a prefix. In a string, which a quote or a written line break shows, the line is some other program's. */
const HEAD = /^(?:(?!\\n20\d\d-|\bb')[^"])*?(?:Z|:\d\d) std(out|err) ([PF])[ \r\n]|\{"log": ?"/;
const HEAD_SO_FAR = /^20\d\d-(?:$|\d\d-\d\dT[\d:.Z+-]*(?: std(?:out|err)(?: [PF])?)?)/;
const DOCKER_TAIL = /^", ?"stream": ?"std(out|err)"/;
const PLAIN_END = Buffer.from(String.raw`\n","stream":"std`);
const [LETTER_E, LETTER_F, LETTER_N] = Buffer.from("eFn");

/** How those built-in rules open that may go on in the next line, and have no other cue. */
const OPENINGS = '(?:AKIA|ASIA)[A-Z0-9]{16}|"sensitive": ?true,';

/** The pattern of what leads to a container's line. Its capture is empty, so that it holds nothing back. */
export function containerCue(withFinal: boolean): string {
  return String.raw`(?:(?:Z|:\d\d) std(?:out|err) ${withFinal ? "[PF]" : "P"} |\{"log": ?"|${OPENINGS})()`;
}

/** Whether a match of that pattern is a head, and no rule's opening. */
export function endsHead({ bytes, base }: Tape, cue: number): boolean {
  return bytes[cue - 1 - base] === SPACE || bytes[cue - 1 - base] === QUOTE;
}

/** A quick test for whether the head of a final CRI line may stand before the offset, on its line. None stands before `clearTo`. */
export function mayFollowHead({ bytes, base }: Tape, offset: number, clearTo: number): boolean {
  const earliest = Math.max(offset - base - HEAD_BYTES, clearTo - base - 2, 0);
  for (let at = offset - base - 2; at > earliest && bytes[at] !== LINE_FEED; at--)
    if (bytes[at] === LETTER_F && bytes[at - 1] === SPACE && bytes[at + 1] === SPACE) return true;
  return false;
}

/** Whether a range starts in a CRI head. This needs no more of the line than the range, and the byte that ended it. */
export function startsInHead(input: Tape, start: number, end: number): boolean {
  const { bytes, base } = input;
  if (start < base) return false;
  const from = lineStart(bytes, start - base - HEAD_BYTES, start - base);
  const line = latin1(bytes, from, Math.min(from + HEAD_BYTES, Math.min(end + 1, endOf(input)) - base));
  return start - base - from < (HEAD_SO_FAR.exec(line)?.[0].length ?? 0);
}

/** If a Docker record's text starts at the offset, and is a whole line with no other escape before `limit`: that part. */
export function plainPartAt({ bytes, base }: Tape, start: number, limit: number): Part | undefined {
  if (bytes[start - 1 - base] !== QUOTE) return undefined;
  const feed = findByte(bytes, BACKSLASH, start - base, limit - base);
  if (feed + PLAIN_END.length >= limit - base) return undefined;
  for (let at = 0; at < PLAIN_END.length; at++) if (bytes[feed + at] !== PLAIN_END[at]) return undefined;
  const stream = Number(bytes[feed + PLAIN_END.length] === LETTER_E);
  return { stream, isFinal: true, isEscaped: true, start, end: base + feed + ESCAPED_FEED_BYTES };
}

/** Of the line from `from` to `end`, where its line feed is, or else the text so far ends. */
export function headOf(input: Tape, from: number, end: number): Head | undefined {
  const { bytes, base } = input;
  spend(LINE_STEPS);
  const head = HEAD.exec(latin1(bytes, from - base, Math.min(from + HEAD_BYTES, end + 1, endOf(input)) - base));
  return head
    ? { start: Math.min(from + head.index + head[0].length, end), stream: head[1], flag: head[2] }
    : undefined;
}

/** The part on a whole line that has this head, unless it is some other program's record. */
export function partOf(input: Tape, { start, stream, flag }: Head, end: number): Part | undefined {
  const { bytes, base } = input;
  if (stream) {
    const isFinal = flag === "F";
    // The file may have been saved with CR LF.
    const textEnd = end > start && bytes[end - 1 - base] === CARRIAGE_RETURN ? end - 1 : end;
    const partEnd = isFinal ? Math.min(end + 1, endOf(input)) : textEnd;
    return { stream: Number(stream === "err"), isFinal, isEscaped: false, start, end: partEnd };
  }
  spend(end - start);
  let quote = start - base;
  let lastEscape = -1;
  for (const limit = end - base; quote < limit && bytes[quote] !== QUOTE; quote++)
    if (bytes[quote] === BACKSLASH) lastEscape = ++quote;
  const tail = quote < end - base && DOCKER_TAIL.exec(latin1(bytes, quote, Math.min(quote + TAIL_BYTES, end - base)));
  if (!tail) return undefined;
  const isFinal = lastEscape === quote - 1 && bytes[lastEscape] === LETTER_N;
  return { stream: Number(tail[1] === "err"), isFinal, isEscaped: true, start, end: base + quote };
}
