// The reader of named values and of commands. Its work is a queue of *tasks* in the order of the text. Each takes one
// short step, which judges at most one value and may leave a task for the next. A step that is starved waits at the head.
import { isAlphanumeric } from "../../bytes.js";
import { decodedOffset, returnDecoded, sourceEnd, sourceStart } from "../../decode/decoded.js";
import { ROW } from "../../decode/rows.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { addMatch, detectorOf, startOf } from "../../search/matches.js";
import type { Reading, ReadStep } from "../reading.js";
import { readItem, readLine } from "./collections.js";
import { readProgram, readWord } from "./commands.js";
import { Cursor, type Judged } from "./cursor.js";
import { layerAt, viewOf } from "./layers.js";
import { readName } from "./named.js";
import type { Layer, Task } from "./tasks.js";
import { readRest } from "./values.js";

/** A task at an offset of the text, and under its layers of escaping. */
interface Placed {
  readonly task: Task;
  readonly at: number;
  readonly layers: readonly Layer[];
}

interface Progress extends Reading {
  /** Cues that wait behind a starved step, and the tasks that steps have left. Each is in the order of the text. */
  readonly cues: readonly Placed[];
  readonly tasks: readonly Placed[];
  /** The last name that was read ends here. */
  readonly nameEnd: number;
  /** The last value that was hidden. No cue in it is read. */
  readonly start: number;
  readonly end: number;
}

/** What one step may read before and after its place. */
const BEHIND_BYTES = 240;
const AHEAD_BYTES = 1024;
/** How much is decoded for a step at first. Most need no more. */
const FIRST_VIEW_BYTES = 96;
const MAX_LAYERS = 4;
/** Collections and commands that are read at once. With one more, the one that is furthest ahead is given up. */
const MAX_TASKS = 4;
const MAX_TRIED_TASKS = 3;
/** For the meter: what a step costs, and what it costs once it has needed patterns. */
const STEP_COST = 200;
const PATTERN_COST = 2500;
const NAME: Task = { step: "name" };
const PROGRAM: Task = { step: "program" };
const NO_LAYERS: readonly Layer[] = [];
const NOWHERE = Number.POSITIVE_INFINITY;

let listener: ((judged: Judged) => void) | undefined;

/** Tells of each value that is judged during the work, for `rules explain`. */
export function watchVerdicts(watch: (judged: Judged) => void, work: () => void): void {
  listener = watch;
  try {
    work();
  } finally {
    listener = undefined;
  }
}

function stepOf(cursor: Cursor, task: Task): Task | undefined {
  switch (task.step) {
    case "name":
      return readName(cursor);
    case "program":
      return readProgram(cursor);
    case "word":
      return readWord(cursor, task);
    case "line":
      return readLine(cursor, task);
    case "item":
      return readItem(cursor, task);
    case "rest":
      return readRest(cursor, task);
  }
}

/** Takes a step from an offset of the tape. Afterwards the cursor's places are offsets of that tape too. */
function take(
  cursor: Cursor,
  { task, layers }: Placed,
  at: number,
  tape: Tape,
  last: boolean,
  depth: number,
): Placed | undefined {
  const isCue = task.step === "name" || task.step === "program";
  if (depth < layers.length) return takeUnder(cursor, { task, at, layers }, at, tape, last, depth);
  const { base, length } = tape;
  cursor.text = tape.bytes;
  cursor.anchor = cursor.at = at - base;
  cursor.floor = Math.max(cursor.at - BEHIND_BYTES, 0);
  cursor.end = Math.min(cursor.at + AHEAD_BYTES, length);
  cursor.isCut = cursor.end === cursor.at + AHEAD_BYTES;
  cursor.mayGrow = !last && !cursor.isCut;
  cursor.isView = depth > 0;
  cursor.starved = cursor.doubt = false;
  cursor.hold = NOWHERE;
  cursor.layer = cursor.judged = cursor.written = undefined;
  const next = stepOf(cursor, task);
  spend((cursor.written === undefined ? STEP_COST : PATTERN_COST) + cursor.at + base - at);

  // The steps that follow cannot look back to the name, so they must know now of a string around it.
  if (next !== undefined) cursor.raiseDoubt();
  const [layer, from = 0] = (isCue && depth < MAX_LAYERS && (cursor.doubt || cursor.layer) && layerAt(cursor)) || [];
  if (layer)
    return takeUnder(
      cursor,
      { task, at, layers: [...layers, layer] },
      base + Math.min(from, at - base),
      tape,
      last,
      depth,
    );
  const judged = cursor.judged as Judged | undefined;
  if (judged) [judged.start, judged.end] = [judged.start + base, judged.end + base];
  cursor.hold += base;
  cursor.anchor += base;
  return next && { task: next, at: cursor.at + base, layers };
}

/** The same in a view with one layer undone, which starts at `from` and grows until the step has enough. */
function takeUnder(
  cursor: Cursor,
  placed: Placed,
  from: number,
  tape: Tape,
  last: boolean,
  depth: number,
): Placed | undefined {
  for (let bytes = placed.task.step === "rest" ? AHEAD_BYTES : FIRST_VIEW_BYTES; ; bytes *= 4) {
    const to = Math.min(placed.at + bytes, endOf(tape));
    const { decoded, ended } = viewOf(placed.layers[depth], tape, from, placed.at, to, last);
    const next = take(cursor, placed, decodedOffset(decoded, placed.at), decoded.tape, ended, depth + 1);
    const { judged } = cursor;
    const isSettled = !cursor.starved || to === endOf(tape);
    if (judged) [judged.start, judged.end] = [sourceStart(decoded, judged.start), sourceEnd(decoded, judged.end)];
    cursor.anchor = sourceEnd(decoded, cursor.anchor);
    cursor.hold = Math.min(cursor.hold === NOWHERE ? NOWHERE : sourceStart(decoded, cursor.hold), decoded.readTo);
    const at = next ? sourceStart(decoded, next.at) : 0;
    returnDecoded(decoded);
    if (isSettled) return next && { ...next, at };
  }
}

/** The last byte of the word that gave a cue. The cue may take one or two ASCII characters more, or one of three bytes. */
function lastByteOf({ bytes, base }: Tape, cue: number): number {
  let at = cue - base - 1;
  if (bytes[at - 2] >= 0xe0 && bytes[at - 3] < 0x80) at -= 3;
  while (bytes[at] < 0x80 && !isAlphanumeric(bytes[at])) at--;
  return base + at;
}

/** How far the text may go out while these tasks wait behind a starved one. The first few are tried, to see. */
function holdFor(cursor: Cursor, hold: number, waiting: readonly Placed[], tape: Tape): number {
  return waiting.reduce((least, placed, index) => {
    if (placed.at >= least || index >= MAX_TRIED_TASKS) return Math.min(least, placed.at);
    const next = take(cursor, placed, placed.at, tape, false, 0);
    if (cursor.starved) return Math.min(least, cursor.hold);
    return Math.min(least, cursor.judged?.secret ? cursor.judged.start : NOWHERE, next?.at ?? NOWHERE);
  }, hold);
}

/** A program's name may be an argument of the same program, and both commands then read on alike. */
function isSameCommand({ task, at, layers }: Placed, other: Placed): boolean {
  if (at !== other.at || task.step !== "word" || other.task.step !== "word") return false;
  const { program, met } = other.task;
  return (
    task.program === program &&
    task.met.every((count, usage) => count === met[usage]) &&
    layers.join() === other.layers.join()
  );
}

/** Queues the task that a step has left. The rest of a value goes first. */
function enqueue(tasks: Placed[], next: Placed): void {
  if (tasks.some((other) => isSameCommand(next, other))) return;
  const later = next.task.step === "rest" ? 0 : tasks.findIndex((other) => other.at > next.at);
  tasks.splice(later < 0 ? tasks.length : later, 0, next);
  if (tasks.length > MAX_TASKS) tasks.pop();
}

export function readCredentials(step: ReadStep, reading: Reading | undefined): Progress | undefined {
  const { tape, last, found } = step;
  const { credentials } = step.detection;
  const before = reading as Progress | undefined;
  const cursor = new Cursor(credentials, listener !== undefined);
  let { nameEnd = -1, start = -1, end = -1, detector = 0 } = before ?? {};
  const tasks = before?.tasks.slice() ?? [];
  const cues = before?.cues.slice() ?? [];
  for (let match = 0; match < step.cues.length; match += ROW) {
    const task = detectorOf(step.cues, match) === credentials.programCue ? PROGRAM : NAME;
    cues.push({ task, at: lastByteOf(tape, startOf(step.cues, match)), layers: NO_LAYERS });
  }

  let cue = 0;
  for (;;) {
    const isCue = cue < cues.length && (tasks.length === 0 || cues[cue].at < tasks[0].at);
    if (!isCue && tasks.length === 0) return undefined;
    const head = isCue ? cues[cue] : tasks[0];
    const { task, at } = head;
    const isHidden = at < end && (at >= start || tasks[0]?.task.step === "rest");
    if (isCue && (isHidden || (task.step === "name" && at < nameEnd))) {
      cue++;
      continue;
    }
    const next = take(cursor, head, at, tape, last, 0);
    if (cursor.starved) {
      if (task.step === "rest") addMatch(found, detector, start, end, true);
      const waiting = cues.slice(cue);
      const others = [...tasks, ...waiting].filter((placed) => placed !== head);
      const hold = holdFor(cursor, Math.min(task.step === "rest" ? at : cursor.hold, endOf(tape)), others, tape);
      return { hold, keepFrom: at - BEHIND_BYTES - 1, detector, cues: waiting, tasks, nameEnd, start, end };
    }
    if (isCue) cue++;
    else tasks.shift();
    if (task.step === "name") nameEnd = cursor.anchor;

    const { judged } = cursor;
    const goesOn = next?.task.step === "rest";
    const isNew =
      judged?.secret && (goesOn || judged.start < start || judged.end > end || judged.detector !== detector);
    if (judged) listener?.(judged);
    if (isNew) ({ start, end, detector } = judged);
    else if (task.step === "rest") end = cursor.anchor;
    // A long value ends the tasks that it runs over, whose text is not kept.
    if (goesOn || task.step === "rest") while (tasks.length > 0 && tasks[0].at < end) tasks.shift();
    if ((isNew || task.step === "rest") && !goesOn) addMatch(found, detector, start, end);
    if (next) enqueue(tasks, next);
  }
}
