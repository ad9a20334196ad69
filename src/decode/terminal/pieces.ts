// A *piece* is an escape sequence, or a part of one: a string has an introducer, a payload and a terminator.
import { firstOver, firstOverNear, ROW, type Rows } from "../rows.js";
import { Kind } from "./codes.js";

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

/** The same, for offsets that mostly rise. `guess` is any piece, such as the last answer. */
export function pieceAfterNear(pieces: Pieces, offset: number, guess: number): number {
  return firstOverNear(pieces, 2, offset, guess);
}

/** The first piece from this one on that is no style. Nearly all are. */
export function skipStyles({ numbers, length }: Pieces, from: number): number {
  let piece = from;
  while (piece < length && numbers[piece] === Kind.Style) piece += ROW;
  return piece;
}

/** The piece that holds the offset, if any. */
export function pieceAt(pieces: Pieces, offset: number): number | undefined {
  const piece = pieceAfter(pieces, offset);
  return piece < pieces.length && pieceStart(pieces, piece) <= offset ? piece : undefined;
}
