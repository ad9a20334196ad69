// A terminal that a person is watching. Its output is of two kinds:
//
// - *Flowing* output is text like any other, but that a silence or an echo releases a little of what is held.
// - *Drawn* output comes from a line editor or a full-screen program, which says so by setting a mode. It is hidden
//   cell for cell, and judged by what the screen then shows: see drawn.ts.
//
// A change of kind ends the text, so that a shell's prompt is never taken for the rest of a value.
// A program that sets no mode may still prompt, and have its line edited: see prompt-line.ts.
import { DELETE, ESC, findByte, latin1, SPACE } from "../../bytes.js";
import { borrowRows, returnRows } from "../../decode/rows.js";
import { endOf, type Tape, upTo } from "../../decode/tape.js";
import { pieceAt } from "../../decode/terminal/pieces.js";
import { openScreen } from "../../decode/terminal/screen.js";
import { HISTORY_BYTES } from "../../detect/finder.js";
import { spend } from "../../meter.js";
import type { Sink } from "../../redact/writer.js";
import type { Call, Events, FormatReader } from "../format.js";
import { hideText, keepTextFrom, openText, readText, releasableInText, scanText, type Text } from "../text.js";
import { BRACKETED_PASTE, type Drawn, type Live, readDrawn } from "./drawn.js";
import { noteKeys, openKeyboard } from "./keyboard.js";
import { MaskingSink } from "./masks.js";
import { openMemory } from "./memory.js";
import { closeLine, endsInPrompt, followKeys, KEPT_LINE_BYTES } from "./prompt-line.js";
import { recall } from "./recall.js";

/** A sequence that changes the kind of output, and the modes after it. */
interface Change {
  readonly start: number;
  readonly end: number;
  readonly modes: readonly string[];
}

/** Bracketed paste, and the cursor keys' application mode, which is all that `less -X` sets. */
const EDITING_MODES = [BRACKETED_PASTE, "1"];
const ALTERNATE_SCREEN_MODES = ["1049", "1047", "47"];
/** A private mode is set or reset, or the whole terminal is reset. */
const SETS_MODES = /\x1b(?:\[\?([\d;]{1,32})([hl])|c)/g;
const MAX_SETS_MODES_BYTES = 36;
/** Drawn output is judged this often, which bounds the rows that have scrolled off. */
const STRIDE_BYTES = 16384;

/** Takes over from a stream that has not been live so far. */
export function openLive(text: Text): Live {
  text.scan.finder.needsRuns = true;
  return {
    text,
    columns: text.columns,
    sent: text.splice.done,
    masks: new Set(),
    past: { memory: openMemory(), lead: undefined, cutShort: false },
    keyboard: openKeyboard(),
    screen: undefined,
    modes: [],
  };
}

function kindOf(modes: readonly string[]): "flowing" | "editing" | "alternate" {
  if (modes.length === 0) return "flowing";
  return modes.some((mode) => ALTERNATE_SCREEN_MODES.includes(mode)) ? "alternate" : "editing";
}

/** Follows the modes through the unread input. If the kind of output changes, it stops and returns where. */
function findChange(live: Live, input: Tape): Change | undefined {
  const { bytes, base, length } = input;
  const from = findByte(bytes, ESC, Math.max(live.text.readTo - MAX_SETS_MODES_BYTES - base, 0), length);
  const kind = kindOf(live.modes);
  spend(length - from);
  for (const { 0: sequence, 1: listed, 2: final, index } of latin1(bytes, from, length).matchAll(SETS_MODES)) {
    const start = base + from + index;
    if (start + sequence.length <= live.text.readTo) continue;
    const named = listed?.split(";") ?? live.modes;
    const modes = [...EDITING_MODES, ...ALTERNATE_SCREEN_MODES].filter((mode) =>
      named.includes(mode) ? final === "h" : live.modes.includes(mode),
    );
    if (kindOf(modes) !== kind) return { start, end: start + sequence.length, modes };
    live.modes = modes;
  }
  return undefined;
}

function readFlowing(call: Call, live: Live, input: Tape, { silence, last = false }: Events, sink: Sink): void {
  const { text } = live;
  const masking = new MaskingSink(sink, input, live.masks, live.sent);
  readText(call, text, input, last, masking, recall(text, live.past.memory, live.masks, live.sent));
  if (silence && !last) {
    const matches = borrowRows();
    const hold = scanText(call, text, input, false, matches);
    hideText(call, text, input, matches, hold, masking, Math.max(releasableInText(call, text, input), hold));
    returnRows(matches);
  }
  live.sent = text.splice.done;
  masking.maskUpTo(live.sent);
}

function read(call: Call, live: Live, input: Tape, events: Events, sink: Sink): void {
  const hasOutput = live.text.readTo < endOf(input);
  if (hasOutput && live.modes.length === 0) followKeys(call, live, input, sink);
  if (!hasOutput && events.silence && endsInPrompt(call, live, input)) {
    if (live.screen) live.keyboard.answered = true;
    else live.text.splice.done = endOf(input);
  }
  if (live.screen) readDrawn(call, live as Drawn, input, events, sink);
  else readFlowing(call, live, input, events, sink);
}

/** Where the part starts that is still held of the word before the offset. */
function heldWordFrom({ text, sent }: Live, { bytes, base }: Tape, offset: number): number {
  const pieces = text.terminal?.visible.decoded.pieces;
  const isLetter = (at: number): boolean =>
    bytes[at - base] > SPACE && bytes[at - base] < DELETE && (!pieces || pieceAt(pieces, at) === undefined);
  let from = offset;
  while (from > Math.max(sent, offset - HISTORY_BYTES) && isLetter(from - 1)) from--;
  return from;
}

/** The input ends with the change. This ends the text and begins the next. */
function changeKind(call: Call, live: Live, input: Tape, { start, modes }: Change, sink: Sink): void {
  const end = endOf(input);
  // The last chance to paint over a line.
  if (start > live.text.readTo) read(call, live, upTo(input, start), {}, sink);
  if (live.screen && live.modes.length === 0) closeLine(call, live, upTo(input, live.text.readTo), sink);
  const beginsEditing = !live.screen && kindOf(modes) === "editing";
  const wordFrom = beginsEditing ? heldWordFrom(live, input, start) : start;
  read(call, live, input, { last: true }, sink);
  live.modes = modes;

  const { text, screen, columns } = live;
  const column = screen?.column ?? text.terminal?.unwrapped?.decoded.cursor.column ?? 0;
  live.past.cutShort = false;
  // A word that was held and came to nothing is the screen's to judge, so that a mode set inside a token does not split it.
  const handedOver = text.splice.spanEnd <= wordFrom ? start - wordFrom : 0;
  live.sent = handedOver > 0 ? wordFrom : end;
  live.screen = live.modes.length > 0 ? openScreen(live.sent, columns, Math.max(column - handedOver, 0)) : undefined;
  live.text = live.screen ? openText(live.sent) : openText(end, columns, column);
  if (handedOver > 0) read(call, live, input, {}, sink);
}

function resize(live: Live, columns: number): void {
  const { screen } = live;
  if (live.modes.length === 0) live.text.columns = columns;
  if (screen && columns === live.columns) screen.height = 0;
  else if (screen) {
    // Terminals differ in what they make of the old rows, and the program is about to draw them again.
    const { state, sequence, style } = screen;
    const above = [...screen.above, ...screen.rows];
    live.screen = { ...openScreen(screen.readTo, columns, screen.column), state, sequence, style, above };
  }
  live.columns = columns;
}

export const LIVE: FormatReader<Live> = {
  open: (columns) => openLive(openText(0, columns)),

  read(call, live, input, events, sink) {
    if (events.columns) resize(live, events.columns);
    noteKeys(live.keyboard, events);
    for (;;) {
      const stride = upTo(input, Math.min(live.text.readTo + STRIDE_BYTES, endOf(input)));
      const change = findChange(live, stride);
      if (change) changeKind(call, live, upTo(input, change.end), change, sink);
      else read(call, live, stride, stride === input ? events : {}, sink);
      if (!change && stride === input) break;
    }
    if (live.sent === endOf(input)) live.masks.clear();
    return live.sent;
  },

  keepFrom: ({ text, sent }) => Math.min(keepTextFrom(text), sent - KEPT_LINE_BYTES - 1),
};
