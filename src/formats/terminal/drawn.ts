// Output that a line editor or a full-screen program draws. Such a program counts cells, so a secret becomes as many
// `*` as it has. A character is secret if the screen says so, or if its bytes do: they also hold titles and links, and
// text that was drawn over before the step ended.
//
// These programs draw whole things in answer to a key, and leave the cursor somewhere when they are done. So a silence
// then ends the text, and nothing stays held. Should the program go on after all, the screen joins the two parts.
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
import { recall } from "./recall.js";
import { judgeScreen, keptLength, type Past } from "./screen-secrets.js";

/** Plain data. */
export interface Drawn {
  /** Scans the bytes. While they are drawn it is not told the width, since the screen joins the rows. */
  text: Text;
  /** The terminal's width, or 0. */
  columns: number;
  /** The output stands for the input up to here. */
  sent: number;
  readonly masks: Masks;
  readonly past: Past;
  readonly keyboard: Keyboard;
  readonly screen: Screen;
}

/** With its styles. The screen cannot judge half a word, so the last one waits for a silence. */
const MAX_HELD_WORD_BYTES = 4096;
/** A secret that starts further up than this is known from the memory. */
const KEPT_ROWS_ABOVE = 16;
const STEPS_PER_BYTE = 50;

/** Marks the cells that the cursor has moved on by, if they show the next keystrokes. */
function takeEcho({ screen, keyboard }: Drawn, row: number, column: number): boolean {
  const cells = screen.rows[row]?.cells ?? [];
  const passed = cells.slice(column, screen.column);
  const shown = String.fromCodePoint(...passed.map((cell) => cell & CHARACTER).filter((character) => character > 0));
  // In vim, `l` moves the cursor over a hidden `l` too.
  const isNew = screen.row === row && shown !== "" && !passed.some((cell) => cell & MASKED);
  const echoes = isNew && keyboard.pending.startsWith(shown);
  for (let at = column; echoes && at < screen.column; at++) cells[at] |= TYPED;
  if (echoes) keyboard.pending = keyboard.pending.slice(shown.length);
  else if (screen.row !== row || screen.column !== column) keyboard.pending = "";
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
function maskMatches({ profile }: Call, { text, masks, sent }: Drawn, input: Tape, matches: Matches, sink: Sink): void {
  const { bytes, base } = input;
  sortMatches(matches, profile.detectors);
  for (let match = 0; match < matches.length; match += ROW) {
    const [detector, start, end] = [detectorOf(matches, match), startOf(matches, match), endOfMatch(matches, match)];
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
  const { screen, text, keyboard, masks, sent } = drawn;
  const { row, column } = screen;
  const end = endOf(input);
  if (sent === end || (text.readTo === end && !silence && !last)) return;

  let echoed = false;
  if (text.readTo < end) {
    draw(screen, input);
    noteDrawing(keyboard);
    echoed = takeEcho(drawn, row, column) && sent === text.readTo;
  }
  const atRest = screen.state === State.Ground && screen.readTo === end;
  const whole = last || (atRest && (echoed || (silence && (keyboard.answered || screen.parked))));
  const recallPieces = recall(text, drawn.past.memory, masks, sent);
  readText(call, text, input, whole, sink, (matches, stride, hold, ended) => {
    recallPieces(matches, stride, hold, ended);
    maskMatches(call, drawn, stride, matches, sink);
    return hold;
  });
  const sendTo = whole ? end : decidedTo(call, drawn, input, silence);
  if (whole) drawn.text = openText(end);

  const verdict = judgeScreen(call, screen, drawn.past, sent, sendTo);
  maskNewCells(screen, verdict, masks, sent, sendTo);
  new MaskingSink(sink, input, masks, sent).maskUpTo(sendTo);
  drawn.sent = sendTo;
  // Painting would undo a pending wrap, and in insert mode move the row along. A later step does it.
  if (sendTo === end && atRest && !last && screen.column < screen.columns && !screen.inserts) {
    const paint = repaint(screen, verdict, drawn.columns === 0);
    if (paint !== "") sink.edit(end, end, Buffer.from(paint));
  }
  screen.above = screen.above.slice(-KEPT_ROWS_ABOVE);
}
