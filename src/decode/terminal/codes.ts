// The numbers that the grammar's tables hold. Both the TypeScript and the AssemblyScript side compile this file.

/** Of a piece. */
export enum Kind {
  /** The sequence goes on in the next chunk, or after a line end in its middle. */
  Unfinished,
  /** Colours, character sets and erasing to the line's end: what programs put inside words. */
  Style,
  /** Any other sequence that leaves the cursor where it is. */
  Other,
  /** The text of an OSC, DCS, SOS, PM or APC string. */
  Payload,
  Forward,
  Move,
  /** Of the cursor. Only the grammar has these two: a piece is a move if it takes the cursor elsewhere. */
  Save,
  Restore,
}

/** Those from Osc on are inside a string. */
export enum State {
  Ground,
  Escape,
  EscapeIntermediate,
  Csi,
  MarkedCsi,
  Osc,
  OtherString,
}

export const STATES = 7;

/** What a byte does. From 0 up, it ends the piece, of that kind, and is its last byte. */
export const GOES_ON = -1;
/** It ends the piece, and is not part of it. */
export const INTERRUPTS = -2;
