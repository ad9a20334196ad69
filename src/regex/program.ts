import { ESC, isAlphanumeric, isContinuation, LINE_FEED } from "../bytes.js";
import type { ByteSet } from "./byte-set.js";

/** A group's number or name; or the first group that is not empty, and failing that the whole match. */
export type Capture = number | string | { readonly firstNonEmpty: true };

export const Op = {
  /** Consumes a byte of the set numbered `arg`. */
  Byte: 0,
  /** Prefers `next`, and falls back on the node `arg`. */
  Split: 1,
  /** Passes where all the assertions in `arg` hold. */
  Assert: 2,
  /** Marks where group `arg` starts. Only groups that can be the span are kept. */
  Open: 3,
  Close: 4,
  Match: 5,
  Fail: 6,
  /** A Split among the edges of one character. `next` is a Byte, and no set behind `arg` shares a byte with it. */
  Switch: 7,
} as const;

/** The first six have RE2's own values. */
export const Assertion = {
  LineStart: 1,
  LineEnd: 2,
  TextStart: 4,
  TextEnd: 8,
  WordBoundary: 16,
  NoWordBoundary: 32,
  /** The next byte continues no character. This is how a truncated UTF-8 sequence ends. */
  CharacterEnd: 64,
} as const;

/** All that an assertion can ask about the byte on either side. `Edge` is the start or end of the text. */
export const Neighbour = { Other: 0, Word: 1, LineFeed: 2, Edge: 3, Continuation: 4 } as const;

export function neighbourOf(byte: number): number {
  if (isAlphanumeric(byte) || byte === 0x5f) return Neighbour.Word;
  if (byte === LINE_FEED || byte === ESC) return Neighbour.LineFeed;
  return isContinuation(byte) ? Neighbour.Continuation : Neighbour.Other;
}

/** All that the program can ask about a byte once it is behind. */
export function neighbourBefore(program: Program, byte: number): number {
  const neighbour = program.looksBack ? neighbourOf(byte) : Neighbour.Other;
  return neighbour === Neighbour.Continuation ? Neighbour.Other : neighbour;
}

/** A Thompson automaton over bytes. Node `n` is `op[n]`, `next[n]` and `arg[n]`. */
export interface Program {
  readonly op: Uint8Array;
  readonly next: Int32Array;
  readonly arg: Int32Array;
  readonly start: number;
  /** The nodes that a byte leads to are numbered below this. */
  readonly targetCount: number;
  /**
   * Not 0 at the nodes of a gap that are at least PARKED_BYTES characters from its end. The same bytes add the same
   * amount to all nodes that have one number here. Empty if there is no gap.
   */
  readonly gapOf: Uint16Array;
  readonly sets: readonly ByteSet[];
  /** Bytes that no node tells apart share a class. */
  readonly classOf: Uint8Array;
  readonly classCount: number;
  /** 1 at `set * classCount + class` where the set holds the class. */
  readonly accepts: Uint8Array;
  /** All the assertions that its nodes make. */
  readonly assertions: number;
  /** Whether any of them looks at the previous byte. */
  readonly looksBack: boolean;
  /** What a match hides. A program for "nothing" only answers whether there is a match. */
  readonly hides: "match" | "group" | "group or match" | "nothing";
  /** Lazy repeats taken off the pattern's front, last first. They move a match's start, and never its span. */
  readonly leadIns: readonly LeadIn[];
}

/** For how long threads in a gap are left alone; see `park`. */
export const PARKED_BYTES = 32;

export interface LeadIn {
  readonly flags: Uint8Array;
  readonly maxBytes: number;
}

/** Streams keep this much more text before a match, so that its lead-in can be found again. */
export const MAX_LEAD_IN_BYTES = 256;

/** How many bytes the literal search looks at together. */
export const WINDOW_BYTES = 8;
/** How far it may look beyond them, before it reports a candidate. */
export const REACH_BYTES = 40;
/** How much text a stencil is laid over: three vectors. */
export const STENCIL_BYTES = 48;

/** Whether `arg` is a node too. */
export function branches(op: number): boolean {
  return op === Op.Split || op === Op.Switch;
}
