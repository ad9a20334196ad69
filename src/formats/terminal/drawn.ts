// Output that a line editor or a full-screen program draws. Such a program counts cells, so a secret becomes as many
// `*` as it has. A character is secret if the screen says so, or if its bytes do: they also hold titles and links, and
// text that was drawn over before the step ended.
//
// These programs draw whole things in answer to a key, and leave the cursor somewhere when they are done. So a silence
// then sends all, and nothing stays held. Should the program have only paused, what may be a secret's start has gone out
// masked, and the screen joins it to the rest.
import { isContinuation, isDigit, SEMICOLON, SPACE } from "../../bytes.js";
import { ROW } from "../../decode/rows.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { Kind, State } from "../../decode/terminal/codes.js";
import { kindOf, pieceAt, pieceStart } from "../../decode/terminal/pieces.js";
import { CHARACTER, draw, MASKED, type Screen, TYPED } from "../../decode/terminal/screen.js";
import { spend } from "../../meter.js";
import type { Sink } from "../../redact/writer.js";
import { detectorOf, endOfMatch, isGrowing, type Matches, sortMatches, startOf } from "../../search/matches.js";
import type { Call, Events } from "../format.js";
import { openText, readText, releasableInText, type Text } from "../text.js";
import { type Keyboard, noteDrawing } from "./keyboard.js";
import { MaskingSink, type Masks, maskNewCells, repaint } from "./masks.js";
import { recall, wasEdited } from "./recall.js";
import { judgeScreen, keptLength, type Past } from "./screen-secrets.js";

/** A live terminal's state. Plain data. */
export interface Live {
  /** Scans the bytes. While they are drawn it is not told the width, since the screen joins the rows. */
  text: Text;
  /** The terminal's width, or 0. */
  columns: number;
  /** The output stands for the input up to here. */
  sent: number;
  readonly masks: Masks;
  readonly past: Past;
  readonly keyboard: Keyboard;
  /** Only while the output is drawn. */
  screen: Screen | undefined;
  /** Those of the announcing modes that are set. With none, the text goes on from flowing output and back into it. */
  modes: readonly string[];
}

export type Drawn = Live & { readonly screen: Screen };

export const BRACKETED_PASTE = "2004";

/** With its styles. The screen cannot judge half a word, so the last one waits for a silence. */
const MAX_HELD_WORD_BYTES = 4096;
/** A secret that starts further up than this is known from the memory. */
const KEPT_ROWS_ABOVE = 16;
const STEPS_PER_BYTE = 50;

/** Marks the cells that the cursor has moved on by, if they show the next keystrokes. */
function takeEcho({ screen, keyboard }: Drawn, fromRow: number, fromColumn: number): boolean {
  const [row, column] = fromColumn === screen.columns ? [screen.row, 0] : [fromRow, fromColumn];
  const cells = screen.rows[row]?.cells ?? [];
  const forcedWrap = screen.row === row + 1 && screen.column === 0 && cells.length === screen.columns;
  const passed = cells.slice(column, forcedWrap ? screen.columns : screen.column);
  const shown = String.fromCodePoint(...passed.map((cell) => cell & CHARACTER).filter((character) => character > 0));
  // In vim, `l` moves the cursor over a hidden `l` too.
  const isNew = (screen.row === row || forcedWrap) && shown !== "" && !passed.some((cell) => cell & MASKED);
  // Keys before it may have been commands.
  const key = isNew ? keyboard.pending.indexOf(shown) : -1;
  const echoes = key >= 0;
  for (let at = column; echoes && at < column + passed.length; at++) cells[at] |= TYPED;
  if (echoes) keyboard.pending = keyboard.pending.slice(key + shown.length);
  else if (screen.row !== row || screen.column !== column) keyboard.pending = "";
  keyboard.echoed ||= echoes && keyboard.pending === "";
  return echoes;
}

/** A sequence stays whole. So does a string inside a hidden line, as far as the terminal needs: `8;;` ends a link. */
function isMaskable({ terminal }: Text, { bytes, base }: Tape, offset: number, matchStart: number): boolean {
  const byte = bytes[offset - base];
  if (byte <= SPACE || isContinuation(byte)) return false;
  const pieces = terminal?.visible.decoded.pieces;
  const piece = pieces && pieceAt(pieces, offset);
  if (!pieces || piece === undefined) return true;
  if (kindOf(pieces, piece) !== Kind.Payload) return false;
  return pieceStart(pieces, piece) <= matchStart || !(byte === SEMICOLON || isDigit(byte));
}

/** Turns the matches in the bytes into masks, and uses them up. */
function maskMatches({ profile }: Call, drawn: Drawn, input: Tape, matches: Matches, sink: Sink): void {
  const { text, masks, sent, modes } = drawn;
  const { bytes, base } = input;
  sortMatches(matches, profile.detectors);
  for (let match = 0; match < matches.length; match += ROW) {
    const [detector, start, end] = [detectorOf(matches, match), startOf(matches, match), endOfMatch(matches, match)];
    if (modes.length === 0 && wasEdited(input, start, end)) continue;
    const kept = start < base ? 0 : keptLength(profile.detectors[detector], bytes, start - base, end - base);
    const from = Math.max(start, sent, text.splice.done);
    spend(Math.max(end - from, 1) * STEPS_PER_BYTE);
    for (let offset = from; offset < end; offset++) {
      if (offset < start + kept) masks.delete(offset);
      else if (isMaskable(text, input, offset, start)) masks.add(offset);
    }
    if (!isGrowing(matches, match)) sink.found(detector, start, end);
  }
  matches.length = 0;
}

/**
 * Only a line editor stops at the end of what it has written: a pager, and a frame, end with a move or an erase. One that
 * takes no pastes is known by its prompt, which it leaves alone. What follows a key's echo is some other job's output.
 */
function editsLine({ screen, keyboard, modes }: Drawn): boolean {
  const keepsPrompt = screen.rows[screen.row]?.sources[0] < keyboard.answerFrom;
  const answers = keyboard.answered && !keyboard.echoed && !screen.inFrame;
  return answers && (keepsPrompt || modes.length === 0 || modes.includes(BRACKETED_PASTE));
}

/** How far a text that has not ended can be sent. */
function decidedTo(call: Call, { text, screen, sent }: Drawn, input: Tape, silence: boolean): number {
  const { readTo, wordFrom = readTo } = screen;
  let end = Math.min(
    silence ? Math.max(releasableInText(call, text, input), text.splice.done) : text.splice.done,
    readTo,
  );
  if (!silence && readTo - wordFrom < MAX_HELD_WORD_BYTES) end = Math.min(end, wordFrom);
  while (end > sent && end < readTo && isContinuation(input.bytes[end - input.base])) end--;
  return Math.max(end, sent);
}

export function readDrawn(call: Call, drawn: Drawn, input: Tape, events: Events, sink: Sink): void {
  const { silence = false, last = false } = events;
  const { screen, text, keyboard, masks, sent, modes } = drawn;
  const { row, column } = screen;
  const end = endOf(input);
  if (sent === end || (text.readTo === end && !silence && !last)) return;

  let echoed = false;
  if (text.readTo < end) {
    draw(screen, input);
    noteDrawing(keyboard, text.readTo);
    echoed = takeEcho(drawn, row, column) && sent === text.readTo;
  }
  const atRest = screen.state === State.Ground && screen.readTo === end;
  const whole = last || (atRest && (echoed || (silence && (keyboard.answered || screen.parked))));
  const endsText = last || (whole && modes.length > 0);
  const recallPieces = recall(text, drawn.past.memory, masks, sent);
  readText(call, text, input, endsText, sink, (matches, stride, hold, ended) => {
    recallPieces(matches, stride, hold, ended);
    maskMatches(call, drawn, stride, matches, sink);
    return hold;
  });
  const sendTo = whole ? end : decidedTo(call, drawn, input, silence);
  if (endsText) drawn.text = openText(end);

  const verdict = judgeScreen(call, screen, drawn.past, {
    sent,
    sendTo,
    parked: screen.parked,
    editsLine: editsLine(drawn),
    pasteEnd: keyboard.pasteEnd,
    last,
  });
  maskNewCells(screen, verdict, masks, sent, sendTo);
  new MaskingSink(sink, input, masks, sent).maskUpTo(sendTo);
  drawn.sent = sendTo;
  // When a line editor ends, its line is still there.
  const staysShown = !last || screen.sequence === `[?${BRACKETED_PASTE}l`;
  // Painting would undo a pending wrap, and in insert mode move the row along. A later step does it.
  if (sendTo === end && atRest && staysShown && screen.column < screen.columns && !screen.inserts) {
    const paint = repaint(screen, verdict, drawn.columns === 0);
    if (paint !== "") sink.edit(end, end, Buffer.from(paint));
  }
  screen.above = screen.above.slice(-KEPT_ROWS_ABOVE);
}
