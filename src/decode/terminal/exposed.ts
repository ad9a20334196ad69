// The *exposed* text keeps the sequences, for matches that begin inside one: in a title or a link, or where a stray
// ESC took a secret's first letter for its own.
//
//   input      ESC s k - a b ESC [ 1 m c d      a terminal shows `k-abcd`
//   exposed    ESC s k - a b c d                so styles inside a word that runs on from a sequence are left out
//
// The byte that ends a string reads as a line break, so that a match in a title ends with it.
import { ESC, isBlank, LINE_FEED, SPACE } from "../../bytes.js";
import { copyTo, type Decoded, prepare, skipTo, sourceStart } from "../decoded.js";
import { ROW } from "../rows.js";
import { endOf, type Tape } from "../tape.js";
import { Kind } from "./codes.js";
import { kindOf, type Pieces, pieceAfter, pieceAfterNear, pieceEnd, pieceStart, skipStyles } from "./pieces.js";

/** Plain data. */
export interface Exposed extends Decoded {
  /** Those of the visible text, which is decoded first. */
  readonly pieces: Pieces;
  /** Where the sequence ended that the current word runs on from. */
  wordFrom: number;
  /** The piece that was looked up last. */
  nearPiece: number;
}

export const NO_WORD = -1;
/** Longer than any style, even with two full colours. */
const MAX_STYLE_BYTES = 64;

function hasBlank(bytes: Uint8Array, from: number, to: number): boolean {
  for (let at = from; at < to; at++) if (isBlank(bytes[at])) return true;
  return false;
}

export function decodeExposed(exposed: Exposed, input: Tape, last: boolean): void {
  const { pieces } = exposed;
  const { bytes, base } = input;
  const { Style } = Kind;
  let { readTo: judgedTo, wordFrom } = exposed;
  let end = endOf(input);
  prepare(exposed, input);
  // Little is left out, so copying is put off. The line breaks are written once their bytes are there.
  const breaks: number[] = [];
  for (let piece = pieceAfter(pieces, judgedTo); piece < pieces.length; piece += ROW) {
    if (wordFrom === NO_WORD) piece = skipStyles(pieces, piece);
    if (piece === pieces.length) break;
    const kind = kindOf(pieces, piece);
    const start = pieceStart(pieces, piece);
    const after = pieceEnd(pieces, piece);
    if (wordFrom !== NO_WORD && hasBlank(bytes, judgedTo - base, start - base)) wordFrom = NO_WORD;
    const inWord =
      wordFrom !== NO_WORD && wordFrom < start && after - start <= MAX_STYLE_BYTES && start >= exposed.readTo;
    if (inWord && kind === Kind.Unfinished && after === end && !last) {
      judgedTo = end = start;
      break;
    }
    if (inWord && kind === Style) {
      copyTo(exposed, input, start);
      skipTo(exposed, after);
    } else {
      const isTerminator = kind === Kind.Other && start >= exposed.readTo && bytes[start - base] < ESC;
      if (isTerminator) breaks.push(exposed.tape.length + start - exposed.readTo);
      wordFrom = kind === Style ? NO_WORD : kind === Kind.Payload ? start : after;
    }
    judgedTo = after;
  }
  exposed.wordFrom = wordFrom === NO_WORD || hasBlank(bytes, judgedTo - base, end - base) ? NO_WORD : wordFrom;
  copyTo(exposed, input, end);
  for (const at of breaks) exposed.tape.bytes[at] = LINE_FEED;
}

/** Matches start only inside sequences. A cut can fall anywhere, so each byte is a word start, but for those of a payload. */
export function mayStartExposed(exposed: Exposed, offset: number, byText: boolean): boolean {
  const { pieces, tape } = exposed;
  const at = sourceStart(exposed, offset);
  const piece = pieceAfterNear(pieces, at, exposed.nearPiece);
  exposed.nearPiece = piece;
  if (piece === pieces.length || at < pieceStart(pieces, piece)) return false;
  if (kindOf(pieces, piece) === Kind.Payload) return byText || at === pieceStart(pieces, piece);
  return tape.bytes[offset - tape.base] >= SPACE;
}
