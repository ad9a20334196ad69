// The reader of named values and of commands. It goes through the text once, in short *steps*. A step begins at a cue or
// at a task that an earlier one left, and judges at most one value. One that is starved waits, and the others behind it.

import { END } from "../../bytes.js";
import { BEHIND_BYTES } from "../../decode/excerpt.js";
import type { Layer } from "../../decode/layers.js";
import { copyRow, newRows, ROW } from "../../decode/rows.js";
import { endOf } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { addMatch, detectorOf, type Matches, startOf } from "../../search/matches.js";
import type { Reading, ReadStep } from "../reading.js";
import { readAnswer } from "./around.js";
import { readItem, readLine } from "./collections.js";
import { readCommand, readProgram } from "./commands.js";
import { NO_QUOTE } from "./cursor.js";
import { readAdded } from "./diffs.js";
import { Entry, type Judged, type Task } from "./entry.js";
import { readJoined } from "./expressions.js";
import { readName } from "./named.js";
import { readFurther, readTopic } from "./nearby.js";
import { readCell } from "./tables.js";
import { readRest } from "./values.js";

interface Placed {
  readonly task: Task;
  readonly at: number;
  readonly layers: readonly Layer[];
}

interface Progress extends Reading {
  /** Each in the order of the text. */
  readonly cues: Matches;
  readonly tasks: readonly Placed[];
  /** The last value that was hidden. No cue in it is read. */
  readonly start: number;
  readonly end: number;
}

/** What one step may read after its place. */
const AHEAD_BYTES = 1024;
/** Tasks that are open at once. With one more, the one that is furthest ahead is given up. Any word of a command may open one. */
const [MAX_TASKS, MAX_COMMANDS] = [4, 8];
/** Of the steps that wait behind a starved one, these many are tried to see what they would hold back. */
const MAX_TRIED_STEPS = 3;
const STEP_COST = 600;
const NOWHERE = 2 ** 30 - 1;
const READERS = {
  line: readLine,
  item: readItem,
  cell: readCell,
  nearby: readFurther,
  below: readFurther,
  joined: readJoined,
  added: readAdded,
  answer: readAnswer,
  command: readCommand,
  rest: readRest,
};
const CUE_READERS = { names: readName, commands: readProgram, topics: readTopic };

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

function begin(entry: Entry, { tape, last }: ReadStep, offset: number, isBrief: boolean): void {
  entry.begin(tape, last, offset, AHEAD_BYTES, isBrief);
  entry.quote = NO_QUOTE;
  entry.nameStart = entry.nameEnd = -1;
  entry.signs = 0;
  entry.delimiter = END;
  entry.hold = NOWHERE;
  entry.judged = undefined;
}

function read(step: ReadStep, before: Progress | undefined, cued: keyof typeof CUE_READERS): Progress | undefined {
  const { tape, found } = step;
  const isNames = cued === "names";
  const { credentials } = step.detection;
  const entry = new Entry(credentials, listener !== undefined);
  let { start = -1, end = -1, detector = Math.max(credentials.detectors.assignment, 0) } = before ?? {};
  const tasks = before?.tasks.slice() ?? [];
  const cues = before ? joined(before.cues, 0, step.cues) : step.cues;

  const takeCue = (cue: number, at: number, isBrief = true): Task | undefined => {
    begin(entry, step, at, isBrief);
    const next = CUE_READERS[cued](entry, detectorOf(cues, cue));
    return entry.starved && entry.isAbridged ? takeCue(cue, at, false) : next;
  };
  const takeTask = (placed: Placed, isBrief = true): Task | undefined => {
    const { task, at, layers } = placed;
    const isRest = task.kind === "rest";
    begin(entry, step, at, isBrief && !isRest);
    if (isRest) entry.goOnBeyond(step.last);
    entry.undoKnown(layers);
    // Within a value or a quoted word, an escape is its own.
    const isQuoted = task.kind === "command" && (task.quote ?? NO_QUOTE) !== NO_QUOTE;
    if (!isRest && !isQuoted) entry.undoLayersAhead();
    const next = READERS[task.kind](entry, task as never);
    return entry.starved && entry.isAbridged ? takeTask(placed, false) : next;
  };
  /** How far the text may go out, for all that the step just tried could hide. */
  const holdOf = (next: Task | undefined): number => {
    const { starved, hold, judged, at } = entry;
    const place = starved ? hold : Math.min(judged?.secret ? judged.start : NOWHERE, next ? at : NOWHERE);
    return place > entry.end ? Infinity : entry.startOf(place);
  };

  for (let cue = 0; cue < cues.length || tasks.length > 0; ) {
    const cueAt = cue < cues.length ? startOf(cues, cue) : Infinity;
    const head = tasks.length > 0 && tasks[0].at <= cueAt ? tasks[0] : undefined;
    const isRest = head?.task.kind === "rest";
    if (!head && (isNames ? cueAt <= end : cueAt < end) && (cueAt > start || tasks[0]?.task.kind === "rest")) {
      cue += ROW;
      continue;
    }
    const at = head?.at ?? cueAt;
    const next = head ? takeTask(head) : takeCue(cue, at);
    const reached = entry.startOf(entry.at);
    spend(STEP_COST + Math.abs(reached - at));
    if (entry.starved) {
      if (isRest) addMatch(found, detector, start, end, true);
      let hold = Math.min(isRest ? at : holdOf(next), endOf(tape));
      for (const placed of tasks)
        if (placed !== head && placed.at < hold) hold = Math.min(hold, holdOf(takeTask(placed)));
      for (let other = head ? cue : cue + ROW, tried = 0; other < cues.length; other += ROW) {
        const place = startOf(cues, other);
        if (place < hold) hold = Math.min(hold, tried++ < MAX_TRIED_STEPS ? holdOf(takeCue(other, place)) : place);
      }
      return { hold, keepFrom: at - BEHIND_BYTES - 1, detector, cues: joined(cues, cue), tasks, start, end };
    }
    if (head) tasks.shift();
    else cue += ROW;

    const judged = entry.judged && {
      ...entry.judged,
      start: entry.startOf(entry.judged.start),
      end: entry.endOf(entry.judged.end),
    };
    const goesOn = next?.kind === "rest";
    if (judged) listener?.(judged);
    const isNew =
      judged?.secret && (goesOn || judged.start < start || judged.end > end || judged.detector !== detector);
    if (isNew) {
      start = judged.start;
      end = judged.end;
      detector = judged.detector;
    } else if (isRest) end = entry.endOf(entry.anchor);
    // A long value ends the tasks that it runs over, whose text is not kept.
    if (goesOn || isRest) while (tasks.length > 0 && tasks[0].at < end) tasks.shift();
    if ((isNew || isRest) && !goesOn) addMatch(found, detector, start, end);
    if (next) enqueue(tasks, { task: next, at: reached, layers: entry.layersAt(reached) });
  }
  return undefined;
}

/** The cues from `first` on and then some more, in a list that outlives the step. */
function joined(cues: Matches, first: number, more?: Matches): Matches {
  const all = newRows();
  for (let cue = first; cue < cues.length; cue += ROW) copyRow(cues, cue, all);
  for (let cue = 0; more && cue < more.length; cue += ROW) copyRow(more, cue, all);
  return all;
}

/** The rest of a value goes first. */
function enqueue(tasks: Placed[], next: Placed): void {
  const later = next.task.kind === "rest" ? 0 : tasks.findIndex((other) => other.at > next.at);
  tasks.splice(later < 0 ? tasks.length : later, 0, next);
  if (tasks.length > (next.task.kind === "command" ? MAX_COMMANDS : MAX_TASKS)) tasks.pop();
}

export const readCredentials = (step: ReadStep, reading: Reading | undefined): Reading | undefined =>
  read(step, reading as Progress | undefined, "names");

/** Commands are read apart from names, since the two kinds of cue do not come in one order at every split. */
export const readCommands = (step: ReadStep, reading: Reading | undefined): Reading | undefined =>
  read(step, reading as Progress | undefined, "commands");

export const readTopics = (step: ReadStep, reading: Reading | undefined): Reading | undefined =>
  read(step, reading as Progress | undefined, "topics");
