// The last line of flowing output, where a program that sets no mode prompts and a person types. It is drawn for as long
// as it is being edited, or a secret may be being typed. Nothing has said that the text before it is over, so that goes on.
import { CARRIAGE_RETURN, LINE_FEED, lineStart } from "../../bytes.js";
import { endOf, sliceOf, type Tape, upTo } from "../../decode/tape.js";
import { draw, MASKED, openScreen } from "../../decode/terminal/screen.js";
import { releasable } from "../../detect/finder.js";
import type { Sink } from "../../redact/writer.js";
import type { Call } from "../format.js";
import type { Text } from "../text.js";
import { type Drawn, type Live, readDrawn } from "./drawn.js";
import { echoIn, isEditing } from "./keyboard.js";
import { isNearSecret, suspectFrom } from "./suspects.js";

/** How much of a line is kept for the screen to begin with, should it be edited. */
export const KEPT_LINE_BYTES = 512;
/** The ends of prompts whose last word can be no value. After `Sent to` or `Contact`, any word may begin an address. */
const PROMPT_END =
  /\b(?:(?:press|hit)(?: \S+){1,4} to \p{L}+|(?:press|hit) (?:enter|return|space)|any key|your \p{L}+|please wait|continue|again|(?:retrying|again|starting) in \d{1,2})\.*$| \p{L}+(?:[:?]|\.{3})$/iu;
const PLAIN_WORD = /^(?:\p{L}\p{Ll}*|\d{1,2})[.:?]*$/u;
const LETTER = /\p{L}/u;
const SEQUENCES = /\x1b\[[\d;?]*[A-Za-z]/g;

/** Where the cursor's line starts in the input that has been sent, or as much of it as is kept. */
function lineFrom({ sent }: Live, { bytes, base }: Tape): number {
  return base + lineStart(bytes, sent - KEPT_LINE_BYTES - base, sent - base);
}

/** The text that the scan has read. */
function readOf({ scan, terminal }: Text, input: Tape): Tape {
  return upTo(terminal?.visible.decoded.tape ?? input, scan.finder.offset);
}

/** Whether what is held of flowing output may be shown to a person who is waiting for it. */
function holdsNoSuspect(call: Call, text: Text, input: Tape): boolean {
  const { scan, splice } = text;
  const read = readOf(text, input);
  return (
    splice.waiting.length === 0 &&
    !scan.line &&
    scan.finder.runs.every(({ holdBack }) => holdBack.matched === undefined) &&
    suspectFrom(call, scan, read, "written") === endOf(read)
  );
}

/** Whether all that is held is the last word of a prompt. */
export function endsInPrompt(call: Call, live: Live, input: Tape): boolean {
  const shown = (from: number): string =>
    Buffer.from(sliceOf(input, from, endOf(input)))
      .toString()
      .replace(SEQUENCES, "")
      .trim();
  if (endOf(input) - live.sent >= KEPT_LINE_BYTES) return false;
  const [line, held] = [shown(lineFrom(live, input)), shown(live.sent)];
  if (!PLAIN_WORD.test(held)) return false;
  const read = readOf(live.text, input);
  // The last letters of a word may begin a known value by chance. To a rule, they may be a value after its opening.
  const isHarmless = LETTER.test(line.at(-held.length - 1) ?? "")
    ? releasable(call.profile.rules, { ...live.text.scan.finder, known: [] }, read) === endOf(read)
    : PROMPT_END.test(line);
  return isHarmless && holdsNoSuspect(call, live.text, input);
}

/** The screen begins with the line so far. After a marker or a long line's start it cannot know the column. */
function openLine(live: Live, input: Tape): void {
  const from = Math.min(Math.max(lineFrom(live, input), live.text.splice.spanEnd), live.sent);
  const startsRow = from === 0 || input.bytes[from - 1 - input.base] === LINE_FEED;
  live.screen = openScreen(from, startsRow ? live.columns : 0, 0);
  draw(live.screen, upTo(input, live.text.readTo));
}

/** The line break after Enter decides the line's last word, so the screen sees that too. */
export function closeLine(call: Call, live: Live, input: Tape, sink: Sink): void {
  const { text } = live;
  let end = text.readTo;
  while (end < endOf(input) && input.bytes[end - input.base] === CARRIAGE_RETURN) end++;
  if (end < endOf(input) && input.bytes[end - input.base] === LINE_FEED) end++;
  readDrawn(call, live as Drawn, upTo(input, end), { silence: true }, sink);
  live.screen = undefined;
  text.splice.done = live.sent;
}

/** With no mode set, the keys say whether the unread input is drawn. Most echoes need no screen, and go out as they are. */
export function followKeys(call: Call, live: Live, input: Tape, sink: Sink): void {
  const { text, keyboard } = live;
  const { splice, scan } = text;
  const chunk = sliceOf(input, text.readTo, endOf(input));
  const echo = keyboard.pending === "" ? undefined : echoIn(keyboard.pending, chunk);
  const isHeld = live.sent < text.readTo;
  const hasMasks = live.screen?.rows.some(({ cells }) => cells.some((cell) => cell & MASKED)) ?? false;
  const isDrawn =
    isEditing(keyboard, chunk) ||
    (Boolean(echo) && (isHeld || hasMasks || isNearSecret(call, scan, readOf(text, input), chunk.length)));
  if (live.screen && !isDrawn) closeLine(call, live, input, sink);
  const isHiding = splice.growing || splice.spanEnd > splice.done;
  if (isDrawn && !live.screen && !isHiding && (!isHeld || holdsNoSuspect(call, text, input))) openLine(live, input);
  if (live.screen) return;
  if (echo && !isHeld && !isHiding) live.sent = splice.done = endOf(input);
  keyboard.pending = echo === undefined ? "" : keyboard.pending.slice(echo.length);
  keyboard.asked = false;
}
