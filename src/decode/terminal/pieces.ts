// A *piece* is an escape sequence, or a part of one: a string has an introducer, a payload and a terminator.
import { firstOver, type Rows } from "../rows.js";

export const Kind = {
  /** The sequence goes on in the next chunk, or after a line end in its middle. */
  Unfinished: 0,
  /** Colours, character sets and erasing to the line's end: what programs put inside words. */
  Style: 1,
  /** Any other sequence that leaves the cursor where it is. */
  Other: 2,
  /** The text of an OSC, DCS, SOS, PM or APC string. */
  Payload: 3,
  Forward: 4,
  Move: 5,
  /** Of the cursor. Only the grammar has these two: a piece is a move if it takes the cursor elsewhere. */
  Save: 6,
  Restore: 7,
} as const;

/** Each is a kind, and a range of the input. */
export type Pieces = Rows;

export function kindOf({ numbers }: Pieces, piece: number): number {
  return numbers[piece];
}

export function pieceStart({ numbers }: Pieces, piece: number): number {
  return numbers[piece + 1];
}

export function pieceEnd({ numbers }: Pieces, piece: number): number {
  return numbers[piece + 2];
}

/** The first piece that ends after the offset. */
export function pieceAfter(pieces: Pieces, offset: number): number {
  return firstOver(pieces, 2, offset);
}

/** The piece that holds the offset, if any. */
export function pieceAt(pieces: Pieces, offset: number): number | undefined {
  const piece = pieceAfter(pieces, offset);
  return piece < pieces.length && pieceStart(pieces, piece) <= offset ? piece : undefined;
}
