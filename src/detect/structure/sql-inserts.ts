// In `INSERT INTO users (name, password) VALUES ('bob', 'wren'), …` the list of columns names the values of every row.
import { BACKSLASH, COMMA, isAlphanumeric, isBlank, isDigit, LINE_FEED, QUOTE } from "../../bytes.js";
import { ROW } from "../../decode/rows.js";
import { endOf, sliceOf, type Tape } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { addMatch, detectorOf, startOf } from "../../search/matches.js";
import { CONTEXT_BYTES } from "../../search/rules/filters.js";
import { Cursor } from "../credentials/cursor.js";
import type { Name } from "../credentials/names.js";
import type { Reading, ReadStep } from "../reading.js";
import { isSecretUnder, rateField } from "./named.js";

interface Insert {
  readonly detector: number;
  /** If it stands in a string of JSON or of a log, whose end may cut it short: the backslashes before that quote. */
  readonly escaping: number | undefined;
  at: number;
  /** `between` is before a row, where only the word VALUES, commas and blanks may stand. */
  place: "table" | "columns" | "between" | "row";
  /** Where the table's name, the column's name or the literal starts. */
  from: number;
  readonly names: (Name | undefined)[];
  column: number;
  depth: number;
  /** The quote of the open string, or `NUMBER`, or 0. */
  literal: number;
}

interface Inserting extends Reading {
  readonly insert: Insert;
}

const [APOSTROPHE, OPENING, CLOSING, DOLLAR] = Buffer.from("'()$");
const NUMBER = -1;
const MAX_NAME_BYTES = 200;
/** PostgreSQL's limit. */
const MAX_COLUMNS = 1600;
const KEYWORD = Buffer.from("VALUESvalues");
const STEPS_PER_BYTE = 8;
const AFTER_STRING = Buffer.from(",:]}\r\n");

function escapingAt({ bytes, base }: Tape, at: number): number | undefined {
  const [anchor, floor] = [at - base, Math.max(at - base - CONTEXT_BYTES, 0)];
  return Object.assign(new Cursor(), { text: bytes, anchor, floor }).backslashesOfString();
}

/** Whether the string around the statement ends at a place. */
function leavesString(at: number, escaping: number, byteAt: (offset: number) => number): boolean {
  let quote = at;
  while (quote - at < escaping && byteAt(quote) === BACKSLASH) quote++;
  return byteAt(quote) === QUOTE && byteAt(at - 1) !== QUOTE && AFTER_STRING.includes(byteAt(quote + 1));
}

function endLiteral(insert: Insert, { detection, tape, found }: ReadStep, end: number): void {
  const name = insert.names[insert.column];
  insert.literal = 0;
  if (name && isSecretUnder(detection, name, sliceOf(tape, insert.from, end)))
    addMatch(found, insert.detector, insert.from, end);
}

/** Takes a byte before the first row. Returns whether this may still be a statement with a sensitive column. */
function readHeader(insert: Insert, { detection, tape }: ReadStep, byte: number): boolean {
  const { at, from, place, names } = insert;
  if (at - from > MAX_NAME_BYTES || names.length > MAX_COLUMNS || byte === APOSTROPHE) return false;
  if (place === "table" ? byte !== OPENING : byte !== COMMA && byte !== CLOSING) return true;
  if (place === "columns") names.push(rateField(detection, sliceOf(tape, from, at)));
  insert.place = byte === CLOSING ? "between" : "columns";
  insert.from = at + 1;
  return byte !== CLOSING || names.some(Boolean);
}

/** Takes a byte of a row that is in no literal. */
function readRow(insert: Insert, byte: number, previous: number): void {
  const startsValue = isBlank(previous) || previous === COMMA || previous === OPENING;
  if (byte === APOSTROPHE || (byte === QUOTE && startsValue)) [insert.literal, insert.from] = [byte, insert.at + 1];
  else if (isDigit(byte) && startsValue && previous !== DOLLAR && insert.depth === 1)
    [insert.literal, insert.from] = [NUMBER, insert.at];
  else if (byte === OPENING) insert.depth++;
  else if (byte === COMMA && insert.depth === 1) insert.column++;
  else if (byte === CLOSING && --insert.depth === 0) insert.place = "between";
}

/** Reads on up to `end`, and returns whether the statement goes on. */
function readInsert(insert: Insert, step: ReadStep, end: number): boolean {
  const { tape, last, maxUndecided } = step;
  const byteAt = (offset: number): number => (offset < endOf(tape) ? tape.bytes[offset - tape.base] : 0);
  for (; insert.at < end; insert.at++) {
    const { at, place, literal, escaping } = insert;
    const byte = byteAt(at);
    spend(STEPS_PER_BYTE);
    // What a quote or a backslash means depends on the bytes after it.
    const mayLeave = escaping !== undefined && literal !== QUOTE && (byte === QUOTE || byte === BACKSLASH);
    const looksAhead = byte === BACKSLASH ? 2 + (escaping ?? 0) : Number(mayLeave || (literal > 0 && byte === literal));
    if (!last && at + looksAhead >= endOf(tape)) return true;
    if (mayLeave && leavesString(at, escaping, byteAt)) return false;
    if (literal > 0) {
      // In standard SQL a backslash is no escape, as in 'C:\'.
      const endsString = byteAt(at + 1) === literal && (byteAt(at + 2) === COMMA || byteAt(at + 2) === CLOSING);
      if (byte === BACKSLASH ? !endsString : byte === literal && byteAt(at + 1) === literal) insert.at++;
      else if (byte === literal) endLiteral(insert, step, at);
      else if (insert.names[insert.column] && (byte === LINE_FEED || at - insert.from >= maxUndecided)) return false;
    } else if (literal === NUMBER && isAlphanumeric(byte) && at - insert.from < MAX_NAME_BYTES) continue;
    else if (byte === BACKSLASH) insert.at++;
    else if (place === "row") {
      if (literal === NUMBER) endLiteral(insert, step, at);
      readRow(insert, byte, byteAt(at - 1));
      if (insert.column >= insert.names.length) return false;
    } else if (place !== "between") {
      if (!readHeader(insert, step, byte)) return false;
    } else if (byte === OPENING) [insert.place, insert.column, insert.depth] = ["row", 0, 1];
    else if (byte !== COMMA && !isBlank(byte) && !KEYWORD.includes(byte)) return false;
  }
  return true;
}

export function readSqlInserts(step: ReadStep, reading: Reading | undefined): Inserting | undefined {
  const { tape, cues, last } = step;
  let insert = (reading as Inserting | undefined)?.insert;
  for (let cue = 0; cue <= cues.length; cue += ROW) {
    const at = cue < cues.length ? startOf(cues, cue) : endOf(tape);
    if (insert && (!readInsert(insert, step, at) || (last && cue === cues.length))) {
      // A statement that was cut short ends its last value.
      if (insert.literal !== 0) endLiteral(insert, step, Math.min(insert.at, endOf(tape)));
      insert = undefined;
    }
    // A statement in a string of another is only text.
    if (cue < cues.length && !insert?.literal)
      insert = {
        detector: detectorOf(cues, cue),
        escaping: escapingAt(tape, at),
        at,
        place: "table",
        from: at,
        names: [],
        column: 0,
        depth: 0,
        literal: 0,
      };
  }
  if (!insert) return undefined;
  const hold = insert.literal !== 0 && insert.names[insert.column] ? insert.from : Math.min(insert.at, endOf(tape));
  return { hold, keepFrom: hold, detector: insert.detector, insert };
}
