// Some secrets have no shape that a pattern can say: the value after a name, or the lines after a key's header.
// For those a rule only finds a *cue*, and a *reader* goes on from there.
import type { Tape } from "../decode/tape.js";
import type { Matches } from "../search/matches.js";
import type { Detection } from "./detection.js";

/** What a reader has in progress at the end of a step. Each reader adds fields of its own. Plain data. */
export interface Reading {
  /** No match that it has yet to report starts before this, but for one that is growing. */
  readonly hold: number;
  /** The tape must keep the text from here on. It keeps 256 bytes before `hold` in any case. */
  readonly keepFrom: number;
  /** Gives the marker, if what is held has to be hidden undecided. */
  readonly detector: number;
  /** At the end of a record that cannot wait: the start and end of each range to hide, if that is not all that is held. */
  readonly doubtful?: readonly number[];
  /** Whether what is held is so seldom a secret that a live terminal's silence releases it. */
  readonly isWeak?: boolean;
}

/** One step of a text. */
export interface ReadStep {
  readonly detection: Detection;
  readonly tape: Tape;
  /** Whether the text ends with the tape. */
  readonly last: boolean;
  /** The most that a reader may hold back. */
  readonly maxUndecided: number;
  /** The new matches of the rules that name this reader, in order. A cue's span may be empty. */
  readonly cues: Matches;
  /** Gains what is to be hidden. */
  readonly found: Matches;
}

/** Runs in each step that has a cue or a reading. What it finds must not depend on where the steps end. */
export type Reader = (step: ReadStep, reading: Reading | undefined) => Reading | undefined;
