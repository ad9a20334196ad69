// Decides on the matches that start inside a sequence. Most sequences are what they seem, so two kinds of match give way:
//
//   ESC [ ? 2004 h      `\d{4}` matches only the short numbers of a whole sequence: the match is dropped
//   ESC [ 31 m bob@x    `31mbob@x` is an address, but so is the visible `bob@x`: the match starts after the sequence
import { latin1 } from "../../bytes.js";
import { copyRow, newRows, ROW } from "../../decode/rows.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { Kind } from "../../decode/terminal/codes.js";
import { kindOf, type Pieces, pieceAt, pieceEnd, pieceStart } from "../../decode/terminal/pieces.js";
import {
  addMoved,
  detectorOf,
  endOfMatch,
  isGrowing,
  type Matches,
  moveMatches,
  startOf,
} from "../../search/matches.js";

/** Plain data. */
export interface SequenceMatches {
  /** Those that cannot be decided yet. */
  readonly waiting: Matches;
  /** The earliest start among them, and among those that are growing and come again. */
  hold: number | undefined;
  /** Where the visible text's recent matches start, oldest first. */
  readonly visibleStarts: Set<number>;
  /** By detector, where its growing match was decided to start, since it comes again when its sequence is long forgotten. */
  readonly growingFrom: Map<number, number>;
}

/** What has been read, and how far the visible text is decided. */
export interface Progress {
  readonly input: Tape;
  readonly pieces: Pieces;
  readonly visibleHold: number;
  readonly exposedHold: number;
  readonly last: boolean;
}

/** A visible match that starts this soon after a sequence is taken for the same. */
const NEAR_BYTES = 8;
const MAX_ORDINARY_BYTES = 64;
const ORDINARY_CSI = /^\x1b\[[<-?]?(?:\d{0,4}[;:])*\d{0,4}[ -/]?[@-~]$/;

export function openSequenceMatches(): SequenceMatches {
  return { waiting: newRows(), hold: undefined, visibleStarts: new Set(), growingFrom: new Map() };
}

/** Where the match is to start. At its end, nothing is left of it. */
function decideStart(matches: Matches, match: number, visibleStarts: Set<number>, progress: Progress): number | "wait" {
  const { input, pieces, visibleHold, last } = progress;
  const [start, end, growing] = [startOf(matches, match), endOfMatch(matches, match), isGrowing(matches, match)];
  const piece = pieceAt(pieces, start);
  if (piece === undefined || kindOf(pieces, piece) === Kind.Payload) return start;
  const [from, after] = [pieceStart(pieces, piece), pieceEnd(pieces, piece)];
  if (end <= after) {
    if (after - from > MAX_ORDINARY_BYTES) return start;
    if (growing || (kindOf(pieces, piece) === Kind.Unfinished && after === endOf(input) && !last)) return "wait";
    return ORDINARY_CSI.test(latin1(input.bytes, from - input.base, after - input.base)) ? end : start;
  }
  const near = Math.min(end, after + NEAR_BYTES);
  if (visibleHold < near || (growing && near < after + NEAR_BYTES)) return "wait";
  for (let at = after; at < near; at++) if (visibleStarts.has(at)) return after;
  return start;
}

/** `found` has the visible text's new matches. It gains those of `inside`, and earlier ones, that are decided and stand. */
export function decideSequenceMatches(
  state: SequenceMatches,
  inside: Matches,
  found: Matches,
  progress: Progress,
): void {
  const { waiting, visibleStarts, growingFrom } = state;
  for (let match = 0; match < found.length; match += ROW) visibleStarts.add(startOf(found, match));
  // Behind an undecided candidate nothing can be sent, and looking at all that waits at each step would be quadratic.
  if (waiting.length === 0 || startOf(waiting, 0) < progress.visibleHold) {
    moveMatches(inside, waiting);
    moveMatches(waiting, inside);
    state.hold = undefined;
  }
  for (let match = 0; match < inside.length; match += ROW) {
    const [start, end] = [startOf(inside, match), endOfMatch(inside, match)];
    const earlier = growingFrom.get(detectorOf(inside, match)) ?? -1;
    const decided = start <= earlier && earlier < end ? earlier : decideStart(inside, match, visibleStarts, progress);
    if (decided === "wait") {
      state.hold = Math.min(state.hold ?? start, start);
      if (!isGrowing(inside, match)) copyRow(inside, match, waiting);
    } else {
      addMoved(inside, match, decided, end, found);
      if (isGrowing(inside, match)) growingFrom.set(detectorOf(inside, match), decided);
    }
  }
  for (const start of visibleStarts) {
    if (start >= Math.min(progress.exposedHold, state.hold ?? progress.exposedHold)) break;
    visibleStarts.delete(start);
  }
}
