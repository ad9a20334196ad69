// Terminal output is read through up to three views, and the spans of all are merged.

import { endOf, shrink, type Tape } from "../../decode/tape.js";
import {
  expire,
  type Finder,
  HISTORY_BYTES,
  openFinder,
  releasable,
  skipRest,
  type Wanted,
} from "../../detect/finder.js";
import type { Splice } from "../../redact/splice.js";
import { SPACE } from "../../regex/bytes.js";
import type { RuleSet } from "../../search/rules/rule-set.js";
import type { Span } from "../../search/span.js";
import { resizeCursor } from "./columns.js";
import { type Exposed, mayStartExposed, NO_WORD, readExposed } from "./exposed.js";
import { State } from "./grammar.js";
import { heldFiller, type Joined, readJoined } from "./joined.js";
import { BROKEN, type Parser, parse } from "./parser.js";
import { Kind, PIECE, pieceAfter, pieceAt } from "./pieces.js";
import { drop, type Rows, rowsOf, shrinkRows } from "./rows.js";
import { type Swallowed, settle } from "./swallowed.js";
import { findIn, followsSeam, forget, inputStart, openView, type View, viewOffset } from "./view.js";

/** Plain data. */
export interface Terminal {
  readonly parser: Parser;
  readonly exposed: Exposed;
  /** Only while the width is known. */
  joined: Joined | undefined;
  readonly swallowed: Swallowed;
}

/** What one step found, in the input's offsets. No span yet to come starts before `hold`, but for those growing. */
export interface Seen {
  readonly spans: Span[];
  readonly hold: number;
}

/** The most of a whole sequence that a silence releases, though a value might start in it: `2004h`, but no card number. */
const SEQUENCE_RELEASE_BYTES = 6;

/** Takes over from a finder that has read plain text up to `offset`. */
export function openTerminal(input: Tape, offset: number, finder: Finder): Terminal {
  return {
    parser: { state: State.Ground, pieces: rowsOf(PIECE), visible: openView(input, offset, finder), shownTo: offset },
    exposed: { view: openView(input, offset, openFinder(offset)), judgedTo: offset, wordFrom: NO_WORD },
    joined: undefined,
    swallowed: { spans: [], hold: undefined, shownStarts: new Set(), growingFrom: new Map() },
  };
}

export function setColumns(terminal: Terminal, input: Tape, columns: number): void {
  const offset = terminal.parser.visible.readTo;
  const cursor = { columns, column: 0, saved: 0, codePoint: 0, missingBytes: 0 };
  terminal.joined ??= {
    view: openView(input, offset, openFinder(offset)),
    cursor,
    wrapping: 0,
    filler: undefined,
    joins: rowsOf(PIECE),
  };
  resizeCursor(terminal.joined.cursor, columns);
}

function viewsOf({ parser, exposed, joined }: Terminal): View[] {
  return joined ? [parser.visible, exposed.view, joined.view] : [parser.visible, exposed.view];
}

function holdOf(view: View): number {
  return inputStart(view, view.finder.hold);
}

/** A word starts after each sequence. */
function findShown(view: View, wanted: Wanted): Span[] {
  return findIn(view, wanted, (offset, byText) => byText || followsSeam(view, offset));
}

/** The spans that start inside a sequence. Plain text between rare sequences has none, and is not read twice. */
function findInside(exposed: Exposed, input: Tape, pieces: Rows, wanted: Wanted): Span[] {
  const { view } = exposed;
  const isPlain = pieceAfter(pieces, view.readTo) === pieces.length;
  readExposed(exposed, input, pieces, wanted.last);
  if (isPlain && skipRest(view.finder, view.tape)) return [];
  const spans = findIn(view, wanted, (offset, byText) => mayStartExposed(view, pieces, offset, byText));
  return spans.filter((span) => span.rank >= 0 || pieceAt(pieces, span.start) !== undefined);
}

/** The end of the sequence, other than a string, that the offset is inside. Else the offset itself. */
function sequenceEnd(pieces: Rows, offset: number): number {
  const piece = pieceAt(pieces, offset);
  return piece !== undefined && pieces.numbers[piece + 2] !== Kind.Payload ? pieces.numbers[piece + 1] : offset;
}

/** Sequences after a growing span are sent whether or not it goes on. But a string would be emptied, and a span merged. */
function holdAfterGrowing(pieces: Rows, spans: readonly Span[], sentTo: number): number {
  const { numbers, length } = pieces;
  let hold = Infinity;
  for (const { growing, end } of spans) {
    if (!growing) continue;
    let piece = pieceAfter(pieces, Math.max(end, sentTo));
    while (piece < length && (numbers[piece + 2] !== Kind.Payload || numbers[piece] < end)) piece += PIECE;
    if (piece < length) hold = Math.min(hold, numbers[piece]);
    for (const other of spans) if (other.start >= end) hold = Math.min(hold, other.start);
  }
  return hold;
}

/** Reads on to the end of the input, of which the splice has sent a part. */
export function readTerminal(terminal: Terminal, input: Tape, wanted: Wanted, splice: Splice): Seen {
  const { parser, exposed, joined, swallowed } = terminal;
  const { pieces, visible } = parser;
  parse(parser, input, wanted.maxUndecided);
  let spans = findShown(visible, wanted);
  let hold = holdOf(visible);
  if (joined) {
    readJoined(joined, input, pieces, wanted.last);
    spans = spans.concat(findShown(joined.view, wanted));
    hold = Math.min(hold, holdOf(joined.view), heldFiller(joined)?.offset ?? hold);
  }

  const inside = findInside(exposed, input, pieces, wanted);
  const exposedHold = holdOf(exposed.view);
  settle(swallowed, inside, spans, { input, pieces, shownHold: hold, last: wanted.last }, exposedHold);
  const holdsBack = spans.some((span) => span.growing && span.start < hold)
    ? holdAfterGrowing(pieces, splice.waiting.concat(spans), splice.done)
    : hold;
  return { spans, hold: Math.min(hold, exposedHold, swallowed.hold ?? hold, holdsBack) };
}

/** How far a silence may release. A whole sequence goes too, since the program may be waiting for the terminal's answer. */
export function releasableIn(terminal: Terminal, ruleSet: RuleSet, seen: Seen): number {
  const { pieces, visible, state } = terminal.parser;
  const ends = viewsOf(terminal).map((view) => inputStart(view, releasable(ruleSet, view.finder, view.tape)));
  const filler = terminal.joined && heldFiller(terminal.joined);
  if (filler && filler.byte !== SPACE) ends.push(filler.offset);
  const pastSequence = (end: number): number => {
    const after = sequenceEnd(pieces, end);
    return (after < visible.readTo || state === State.Ground) && after - end <= SEQUENCE_RELEASE_BYTES ? after : end;
  };
  const held = [...ends, terminal.swallowed.hold ?? visible.readTo].map(pastSequence);
  return Math.min(...held, holdAfterGrowing(pieces, seen.spans, seen.hold));
}

/** Ends the candidates that hold back input from before the offset. */
export function expireBefore(terminal: Terminal, ruleSet: RuleSet, offset: number): void {
  for (const view of viewsOf(terminal)) {
    const stuckAtEnd = view === terminal.parser.visible && terminal.parser.shownTo === BROKEN;
    expire(ruleSet, view.finder, stuckAtEnd ? endOf(view.tape) : viewOffset(view, offset));
  }
}

/** All the pieces that survive inside a hidden span. */
export function pieceLists({ parser, joined }: Terminal): Rows[] {
  return joined ? [parser.pieces, joined.joins] : [parser.pieces];
}

/** Forgets what lies before the offset, up to which the input has been sent. */
export function forgetBefore(terminal: Terminal, offset: number): void {
  for (const view of viewsOf(terminal)) forget(view);
  for (const pieces of pieceLists(terminal)) drop(pieces, 0, pieceAfter(pieces, offset - HISTORY_BYTES));
}

/** Gives back the room that a large chunk took. */
export function shrinkTerminal(terminal: Terminal): void {
  for (const pieces of pieceLists(terminal)) shrinkRows(pieces);
  for (const { tape, finder, seams } of viewsOf(terminal)) {
    shrink(tape, finder.keepFrom);
    shrinkRows(seams);
  }
}
