// The exposed view finds what the visible one cannot: matches that begin inside a sequence. They are in a string's
// payload, or a stray ESC or a cut-off sequence swallowed their first bytes.
//
// It is the input, in which each ESC and string terminator ends a line. Only where a word runs on from a sequence that
// is no mere style are the styles inside it left out, so that colour does not split such a match either.
import { endOf, type Tape } from "../../decode/tape.js";
import { ESC, isBlank, LINE_FEED, SPACE } from "../../regex/bytes.js";
import { Kind, PIECE, pieceAfter, pieceAt } from "./pieces.js";
import type { Rows } from "./rows.js";
import { copyTo, inputStart, prepare, skipTo, type View } from "./view.js";

export interface Exposed {
  readonly view: View;
  /** Pieces up to here have been dealt with. */
  judgedTo: number;
  /** Where the piece ended that the current word runs on from. */
  wordFrom: number;
}

export const NO_WORD = -1;
/** Longer than any style, even with two full colours. */
const MAX_STYLE_BYTES = 64;

function hasBlank(bytes: Uint8Array, from: number, to: number): boolean {
  for (let at = from; at < to; at++) if (isBlank(bytes[at])) return true;
  return false;
}

export function readExposed(exposed: Exposed, input: Tape, pieces: Rows, last: boolean): void {
  const { view } = exposed;
  const { bytes, base } = input;
  const { numbers, length } = pieces;
  const { Style } = Kind;
  let { judgedTo, wordFrom } = exposed;
  let end = endOf(input);
  prepare(view, input);
  // Little is left out, so copying is put off. The breaks are written once their bytes are there.
  const breaks: number[] = [];
  for (let piece = pieceAfter(pieces, judgedTo); piece < length; piece += PIECE) {
    const kind = numbers[piece + 2];
    if (kind === Style && wordFrom === NO_WORD) continue;
    const start = numbers[piece];
    const pieceEnd = numbers[piece + 1];
    if (wordFrom !== NO_WORD && hasBlank(bytes, judgedTo - base, start - base)) wordFrom = NO_WORD;
    const inWord =
      wordFrom !== NO_WORD && wordFrom < start && pieceEnd - start <= MAX_STYLE_BYTES && start >= view.readTo;
    if (inWord && kind === Kind.Unfinished && pieceEnd === end && !last) {
      judgedTo = end = start;
      break;
    }
    if (inWord && kind === Style) {
      copyTo(view, input, start);
      skipTo(view, pieceEnd);
    } else {
      const isTerminator = kind === Kind.Other && start >= view.readTo && bytes[start - base] < ESC;
      if (isTerminator) breaks.push(view.tape.length + start - view.readTo);
      wordFrom = kind === Style ? NO_WORD : kind === Kind.Payload ? start : pieceEnd;
    }
    judgedTo = pieceEnd;
  }
  exposed.wordFrom = wordFrom === NO_WORD || hasBlank(bytes, judgedTo - base, end - base) ? NO_WORD : wordFrom;
  exposed.judgedTo = end;
  copyTo(view, input, end);
  const text = view.tape.bytes;
  for (let index = 0; index < breaks.length; index++) text[breaks[index]] = LINE_FEED;
}

/** Matches start only inside sequences. A cut can fall anywhere, so each byte is a word start, but for those of a payload. */
export function mayStartExposed(view: View, pieces: Rows, offset: number, byText: boolean): boolean {
  const at = inputStart(view, offset);
  const piece = pieceAt(pieces, at);
  if (piece === undefined) return false;
  if (pieces.numbers[piece + 2] === Kind.Payload) return byText || at === pieces.numbers[piece];
  return view.tape.bytes[offset - view.tape.base] >= SPACE;
}
