// In `INSERT INTO users (name, password) VALUES ('bob', 'wren'), …` the list of columns names the values of every row.
// In a table of settings, as in `(name, value) VALUES ('smtp_password', 'wren')`, the row does.
import {
  APOSTROPHE,
  BACKSLASH,
  COMMA,
  isAlphanumeric,
  isBlank,
  isDigit,
  LINE_FEED,
  latin1,
  lineStart,
  QUOTE,
  SEMICOLON,
  SPACE,
} from "../../bytes.js";
import { Excerpt } from "../../decode/excerpt.js";
import { MAX_PREFIX_BYTES, modelOf, readLinePrefix } from "../../decode/line-prefixes.js";
import { ROW } from "../../decode/rows.js";
import { endOf, sliceOf, type Tape } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { addMatch, detectorOf, startOf } from "../../search/matches.js";
import type { Name } from "../credentials/names.js";
import type { Reading, ReadStep } from "../reading.js";
import { isSecretUnder, rateField } from "./named.js";

interface Insert {
  readonly detector: number;
  /** If it stands in a string of JSON or of a log, whose end may cut it short: the backslashes before that quote. */
  readonly escaping: number | undefined;
  /** For the prefixes of its lines. */
  readonly model: string;
  at: number;
  opensLine: boolean;
  /** `before` is up to the word VALUES, `between` from there or a comma to a row, and `after` from a row's end. */
  place: "table" | "columns" | "before" | "between" | "row" | "selected" | "after";
  /** Where the table's name, the column's name, the gap or the literal starts. */
  from: number;
  readonly names: (Name | undefined)[];
  /** In a table of settings, the columns of names and of values. Otherwise -1. */
  nameColumn: number;
  valueColumn: number;
  column: number;
  depth: number;
  /** What ends the open string or comment, or `NUMBER`, or nothing. */
  closer: string;
}

interface Inserting extends Reading {
  readonly insert: Insert;
}

const [OPENING, CLOSING] = Buffer.from("()");
const [OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from("[]");
const NUMBER = "0";
/** The comments and strings that two characters open, and what closes each. `\'` is a quote in a program's string. */
const CLOSERS: Readonly<Record<string, string>> = { "--": "\n", "/*": "*/", $$: "$$", "\\'": "\\'" };
const PAIR_OPENERS = Buffer.from("-/$\\");
const MAX_NAME_BYTES = 200;
/** PostgreSQL's limit. */
const MAX_COLUMNS = 1600;
const NAME_COLUMN = /(?:\b|_)(?:name|key|setting|option|property|param(?:eter)?|variable|path)\W*$/i;
const VALUE_COLUMN = /(?:\b|_)val(?:ue)?\W*$/i;
const KEYWORD = /(?:\b|\\[nrt])(?:(values?)|(select)|from|where|union)$/i;
const KEYWORD_BYTES = "\\nvalues".length;
/** After a backslash, as a statement in a log's string has its line breaks. */
const WRITTEN_BLANKS = Buffer.from("nrt");
const STEPS_PER_BYTE = 8;
const AFTER_STRING = Buffer.from(",:]}\r\n");

function escapingAt(tape: Tape, at: number): number | undefined {
  const excerpt = new Excerpt();
  excerpt.begin(tape, true, at, 0);
  excerpt.undoLayers(false);
  const strings = excerpt.layersAt(at).filter(({ closer, kind }) => closer === QUOTE && kind === "string").length;
  return strings > 0 ? 2 ** (strings - 1) - 1 : undefined;
}

/** Whether the string around the statement ends at a place. */
function leavesString(at: number, escaping: number, byteAt: (offset: number) => number): boolean {
  let quote = at;
  while (quote - at < escaping && byteAt(quote) === BACKSLASH) quote++;
  return byteAt(quote) === QUOTE && byteAt(at - 1) !== QUOTE && AFTER_STRING.includes(byteAt(quote + 1));
}

const isComment = ({ closer }: Insert): boolean => closer === "\n" || closer === "*/";
const isInRow = ({ place }: Insert): boolean => place === "row" || place === "selected";
/** Whether the open literal is a secret's or says what is one. */
const isWanted = (insert: Insert): boolean =>
  insert.closer !== "" &&
  !isComment(insert) &&
  (insert.names[insert.column] !== undefined || insert.column === insert.nameColumn);

function endLiteral(insert: Insert, { detection, tape, found }: ReadStep, end: number): void {
  const { names, column, from } = insert;
  const text = isWanted(insert) ? sliceOf(tape, from, end) : undefined;
  const name = names[column];
  if (text && column === insert.nameColumn) names[insert.valueColumn] = rateField(detection, text);
  else if (text && name && isSecretUnder(detection, name, text)) addMatch(found, insert.detector, from, end);
  if (isComment(insert) && insert.place !== "columns") insert.from = end;
  insert.closer = "";
}

/** Takes a byte up to the end of the columns. Returns whether this may still be a statement with a sensitive one. */
function readHeader(insert: Insert, { detection, tape }: ReadStep, byte: number): boolean {
  const { at, from, place, names } = insert;
  if (names.length > MAX_COLUMNS || byte === APOSTROPHE) return false;
  if (place === "table" ? byte !== OPENING : byte !== COMMA && byte !== CLOSING) return true;
  if (place === "columns") {
    const title = latin1(tape.bytes, from - tape.base, at - tape.base);
    if (insert.valueColumn < 0 && NAME_COLUMN.test(title)) insert.nameColumn = names.length;
    else if (insert.valueColumn < 0 && insert.nameColumn >= 0 && VALUE_COLUMN.test(title))
      insert.valueColumn = names.length;
    names.push(rateField(detection, sliceOf(tape, from, at)));
  }
  insert.place = byte === CLOSING ? "before" : "columns";
  insert.from = at + 1;
  if (byte === CLOSING && insert.valueColumn < 0) insert.nameColumn = -1;
  return byte !== CLOSING || insert.valueColumn >= 0 || names.some(Boolean);
}

function openRow(insert: Insert, place: Insert["place"]): void {
  [insert.place, insert.column, insert.depth] = [place, 0, 1];
  if (insert.valueColumn >= 0) insert.names[insert.valueColumn] = undefined;
}

/** Takes a byte of a row that is in no literal. */
function readRow(insert: Insert, byte: number, previous: number): boolean {
  const startsValue = isBlank(previous) || previous === COMMA || previous === OPENING;
  if (byte === APOSTROPHE || (byte === QUOTE && startsValue))
    [insert.closer, insert.from] = [String.fromCharCode(byte), insert.at + 1];
  else if (isDigit(byte) && startsValue && insert.depth === 1) [insert.closer, insert.from] = [NUMBER, insert.at];
  else if (byte === OPENING || byte === OPEN_ARRAY) insert.depth++;
  else if (byte === COMMA && insert.depth === 1) insert.column++;
  else if ((byte === CLOSING || byte === CLOSE_ARRAY) && --insert.depth === 0)
    [insert.place, insert.from] = ["after", insert.at];
  return insert.column < insert.names.length;
}

/** Takes a byte that is in no literal and no comment. Returns whether the statement goes on. */
function readSyntax(insert: Insert, step: ReadStep, byte: number): boolean {
  const { bytes, base } = step.tape;
  const { at, place } = insert;
  if (byte === SEMICOLON || (!isInRow(insert) && at - insert.from > MAX_NAME_BYTES)) return false;
  if (place === "table" || place === "columns") return readHeader(insert, step, byte);
  const endsWord = (place === "before" || place === "selected") && (isBlank(byte) || byte === OPENING);
  const [keyword, values, select] =
    (endsWord && KEYWORD.exec(latin1(bytes, Math.max(at - base - KEYWORD_BYTES, 0), at - base))) || [];
  if (keyword && (place === "selected" || !(values || select))) return false;
  if (select) openRow(insert, "selected");
  if (isInRow(insert)) return readRow(insert, byte, bytes[at - 2 - base] === BACKSLASH ? SPACE : bytes[at - 1 - base]);
  if (values || (place === "after" && byte === COMMA)) insert.place = "between";
  if (insert.place === "between" && byte === OPENING) openRow(insert, "row");
  return insert.place !== "after" || isBlank(byte);
}

/** Takes a byte of a string or a comment. Returns whether the statement goes on. */
function readEnclosed(insert: Insert, step: ReadStep, byteAt: (offset: number) => number): boolean {
  const { at, closer } = insert;
  const [byte, next, end] = [byteAt(at), byteAt(at + 1), closer.charCodeAt(0)];
  const isQuoted = end === APOSTROPHE || end === QUOTE;
  // In standard SQL a backslash is no escape, as in 'C:\'.
  const endsString = next === end && (byteAt(at + 2) === COMMA || byteAt(at + 2) === CLOSING);
  if (isQuoted && (byte === BACKSLASH ? !endsString : byte === end && next === end)) insert.at++;
  else if (end === LINE_FEED && byte === BACKSLASH && next === WRITTEN_BLANKS[0]) endLiteral(insert, step, ++insert.at);
  else if (byte === end && (closer.length === 1 || next === closer.charCodeAt(1))) {
    endLiteral(insert, step, at);
    insert.at += closer.length - 1;
  } else if (isWanted(insert) && (byte === LINE_FEED || at - insert.from >= step.maxUndecided)) return false;
  return true;
}

/** Reads on up to `end`, and returns whether the statement goes on. */
function readInsert(insert: Insert, step: ReadStep, end: number): boolean {
  const { tape, last } = step;
  const { bytes, base, length } = tape;
  const byteAt = (offset: number): number => (offset < endOf(tape) ? bytes[offset - base] : 0);
  for (; insert.at < end; insert.at++) {
    if (insert.opensLine) {
      const line = readLinePrefix(insert.model, bytes, insert.at - base, length, last);
      if (!line) return true;
      [insert.at, insert.opensLine] = [base + line.start, false];
      if (insert.at >= end) break;
    }
    const { at, closer, escaping } = insert;
    const byte = byteAt(at);
    spend(STEPS_PER_BYTE);
    // What a quote, a backslash or a sign means depends on the bytes after it.
    const mayLeave = escaping !== undefined && closer !== '"' && (byte === QUOTE || byte === BACKSLASH);
    const isEnclosed = closer !== "" && closer !== NUMBER;
    const mayPair = isEnclosed ? byte === closer.charCodeAt(0) && byte !== LINE_FEED : PAIR_OPENERS.includes(byte);
    const looksAhead = byte === BACKSLASH ? 2 + (escaping ?? 0) : Number(mayLeave || mayPair);
    if (!last && at + looksAhead >= endOf(tape)) return true;
    if (mayLeave && leavesString(at, escaping, byteAt)) return false;
    if (isEnclosed) {
      if (!readEnclosed(insert, step, byteAt)) return false;
    } else if (closer !== NUMBER || !isAlphanumeric(byte) || at - insert.from >= MAX_NAME_BYTES) {
      if (closer === NUMBER) endLiteral(insert, step, at);
      const pairCloser = mayPair ? CLOSERS[String.fromCharCode(byte, byteAt(at + 1))] : undefined;
      insert.closer = pairCloser ?? "";
      if (pairCloser && !isComment(insert)) insert.from = at + 2;
      const isWrittenBlank = byte === BACKSLASH && WRITTEN_BLANKS.includes(byteAt(at + 1));
      const isPair = pairCloser !== undefined || byte === BACKSLASH;
      if ((isWrittenBlank || !isPair) && !readSyntax(insert, step, isWrittenBlank ? SPACE : byte)) return false;
      if (isPair) insert.at++;
    }
    insert.opensLine = byte === LINE_FEED && insert.closer === "";
  }
  return true;
}

function openInsert(tape: Tape, detector: number, at: number): Insert {
  const { bytes, base } = tape;
  const from = lineStart(bytes, Math.max(at - base - MAX_PREFIX_BYTES, 0), at - base);
  const line = latin1(bytes, from, at - base);
  const start = Math.max(...[...line.matchAll(/insert|replace|upsert/gi)].map(({ index }) => index), 0);
  return {
    detector,
    escaping: escapingAt(tape, at),
    model: modelOf(bytes, from, from + start),
    at,
    opensLine: false,
    place: "table",
    from: at,
    names: [],
    nameColumn: -1,
    valueColumn: -1,
    column: 0,
    depth: 0,
    closer: "",
  };
}

export function readSqlInserts(step: ReadStep, reading: Reading | undefined): Inserting | undefined {
  const { tape, cues, last } = step;
  let insert = (reading as Inserting | undefined)?.insert;
  for (let cue = 0; cue <= cues.length; cue += ROW) {
    const at = cue < cues.length ? startOf(cues, cue) : endOf(tape);
    if (insert && (!readInsert(insert, step, at) || (last && cue === cues.length))) {
      // A statement that was cut short ends its last value.
      if (insert.closer !== "") endLiteral(insert, step, Math.min(insert.at, endOf(tape)));
      insert = undefined;
    }
    // A statement in a string of another is only text.
    if (cue < cues.length && !insert?.closer) insert = openInsert(tape, detectorOf(cues, cue), at);
  }
  if (!insert) return undefined;
  const hold = isWanted(insert) ? insert.from : Math.min(insert.at, endOf(tape));
  return { hold, keepFrom: hold, detector: insert.detector, insert };
}
