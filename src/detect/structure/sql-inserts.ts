// In `INSERT INTO users (name, password) VALUES ('bob', 'wren'), …` the list of columns names the values of every row.
// In a table of settings, as in `(name, value) VALUES ('smtp_password', 'wren')`, the row does.
import {
  AMPERSAND,
  APOSTROPHE,
  BACKSLASH,
  COMMA,
  END,
  isAlphanumeric,
  isBlank,
  isDigit,
  LINE_FEED,
  latin1,
  QUOTE,
  SEMICOLON,
} from "../../bytes.js";
import { BEHIND_BYTES } from "../../decode/excerpt.js";
import { type Layer, QUOTES } from "../../decode/layers.js";
import { MAX_PREFIX_BYTES, modelOf, readLinePrefix } from "../../decode/line-prefixes.js";
import { ROW } from "../../decode/rows.js";
import { endOf } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { addMatch, detectorOf, startOf } from "../../search/matches.js";
import { Cursor } from "../credentials/cursor.js";
import { JUDGED_BYTES } from "../credentials/measure.js";
import type { Name } from "../credentials/names.js";
import type { Reading, ReadStep } from "../reading.js";
import { isSecretUnder, rateField } from "./named.js";

interface Insert {
  readonly detector: number;
  /** Undefined until the text around its first word has been looked at. */
  layers: readonly Layer[] | undefined;
  /** For the prefixes of its lines. */
  model: string;
  /** The offsets up to which it has been read, and at which the open literal starts. */
  at: number;
  from: number;
  opensLine: boolean;
  /** `before` is up to the word VALUES, `between` from there or a comma to a row, and `after` from a row's end. */
  place: "table" | "columns" | "before" | "between" | "row" | "selected" | "after";
  /** What has been read of the table's name, the column's name, the gap, or a literal that is wanted. */
  piece: string;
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

const [OPENING, CLOSING, OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from("()[]");
const NUMBER = "0";
/** The comments and strings that two characters open, and what closes each. */
const CLOSERS: Readonly<Record<string, string>> = { "--": "\n", "/*": "*/", $$: "$$" };
const PAIR_OPENERS = Buffer.from("-/$");
const MAX_NAME_BYTES = 200;
/** PostgreSQL's limit. */
const MAX_COLUMNS = 1600;
const NAME_COLUMN = /(?:\b|_)(?:name|key|setting|option|property|param(?:eter)?|variable|path)\W*$/i;
const VALUE_COLUMN = /(?:\b|_)val(?:ue)?\W*$/i;
const KEYWORD = /\b(?:(values?)|(select)|from|where|union)$/i;
const KEYWORD_BYTES = " values".length;
const STEPS_PER_BYTE = 8;
/** A long statement is read in excerpts of this size. */
const EXCERPT_BYTES = 2048;

const isComment = ({ closer }: Insert): boolean => closer === "\n" || closer === "*/";
const isInRow = ({ place }: Insert): boolean => place === "row" || place === "selected";
/** Whether the open literal is a secret's or says what is one. */
const isWanted = (insert: Insert): boolean =>
  insert.closer !== "" &&
  !isComment(insert) &&
  (insert.names[insert.column] !== undefined || insert.column === insert.nameColumn);
const pieceOf = ({ piece }: Insert): Uint8Array => Buffer.from(piece, "latin1");

/** A longer piece is judged by its opening. */
function advance(insert: Insert, cursor: Cursor, bytes: number): void {
  const isKept = insert.closer === "" ? !isInRow(insert) : isWanted(insert);
  for (const end = cursor.at + bytes; cursor.at < end; cursor.at++)
    if (isKept && insert.piece.length <= JUDGED_BYTES) insert.piece += String.fromCharCode(cursor.text[cursor.at]);
}

function openLiteral(insert: Insert, cursor: Cursor, closer: string, openerBytes: number): void {
  cursor.at += openerBytes;
  insert.closer = closer;
  if (!isComment(insert) || insert.place !== "columns") insert.piece = "";
  if (isWanted(insert)) insert.from = cursor.startOf(cursor.at);
}

/** `end` is an offset. */
function endLiteral(insert: Insert, { detection, found }: ReadStep, end: number): void {
  const { names, column, from } = insert;
  const text = isWanted(insert) ? pieceOf(insert) : undefined;
  const name = names[column];
  if (text && column === insert.nameColumn) names[insert.valueColumn] = rateField(detection, text);
  else if (text && name && isSecretUnder(detection, name, text)) addMatch(found, insert.detector, from, end);
  insert.closer = "";
}

/** Takes the comma or the bracket after a name. Returns whether this may still be a statement with a sensitive column. */
function endName(insert: Insert, { detection }: ReadStep, byte: number): boolean {
  const { piece, place, names } = insert;
  if (place === "columns") {
    if (insert.valueColumn < 0 && NAME_COLUMN.test(piece)) insert.nameColumn = names.length;
    else if (insert.valueColumn < 0 && insert.nameColumn >= 0 && VALUE_COLUMN.test(piece))
      insert.valueColumn = names.length;
    names.push(rateField(detection, pieceOf(insert)));
  }
  insert.place = byte === CLOSING ? "before" : "columns";
  insert.piece = "";
  if (byte !== CLOSING) return names.length <= MAX_COLUMNS;
  if (insert.valueColumn < 0) insert.nameColumn = -1;
  return insert.valueColumn >= 0 || names.some(Boolean);
}

function openRow(insert: Insert, place: Insert["place"]): void {
  [insert.place, insert.column, insert.depth] = [place, 0, 1];
  if (insert.valueColumn >= 0) insert.names[insert.valueColumn] = undefined;
}

/** Takes a byte of a row that is in no literal. */
function readRow(insert: Insert, cursor: Cursor, byte: number): boolean {
  const previous = cursor.before(cursor.at);
  const startsValue = isBlank(previous) || previous === COMMA || previous === OPENING;
  if (byte === APOSTROPHE || (byte === QUOTE && startsValue)) openLiteral(insert, cursor, String.fromCharCode(byte), 1);
  else if (isDigit(byte) && startsValue && insert.depth === 1) openLiteral(insert, cursor, NUMBER, 0);
  else cursor.at++;
  if (byte === OPENING || byte === OPEN_ARRAY) insert.depth++;
  else if (byte === COMMA && insert.depth === 1) insert.column++;
  else if ((byte === CLOSING || byte === CLOSE_ARRAY) && --insert.depth === 0)
    [insert.place, insert.piece] = ["after", ""];
  return insert.column < insert.names.length;
}

/** Takes a byte that is in no literal and no comment. Returns whether the statement goes on. */
function readSyntax(insert: Insert, step: ReadStep, cursor: Cursor, byte: number): boolean {
  const { text, at, floor } = cursor;
  const { place } = insert;
  if (byte === SEMICOLON || (!isInRow(insert) && insert.piece.length > MAX_NAME_BYTES)) return false;
  if (place === "table" || place === "columns") {
    const endsName = place === "table" ? byte === OPENING : byte === COMMA || byte === CLOSING;
    if (endsName) cursor.at++;
    else advance(insert, cursor, 1);
    return endsName ? endName(insert, step, byte) : byte !== APOSTROPHE;
  }
  const endsWord = (place === "before" || place === "selected") && (isBlank(byte) || byte === OPENING);
  const [keyword, values, select] =
    (endsWord && KEYWORD.exec(latin1(text, Math.max(at - KEYWORD_BYTES, floor), at))) || [];
  if (keyword && (place === "selected" || !(values || select))) return false;
  if (select) openRow(insert, "selected");
  if (isInRow(insert)) return readRow(insert, cursor, byte);
  advance(insert, cursor, 1);
  if (values || (place === "after" && byte === COMMA)) insert.place = "between";
  if (insert.place === "between" && byte === OPENING) openRow(insert, "row");
  return insert.place !== "after" || isBlank(byte);
}

/** Takes a character of a string or a comment, unless the cursor starves. Returns whether the statement goes on. */
function readEnclosed(insert: Insert, step: ReadStep, cursor: Cursor, byte: number): boolean {
  const { at } = cursor;
  const { closer } = insert;
  const isQuoted = closer === "'" || closer === '"';
  // In standard SQL a backslash is no escape, as in 'C:\'.
  const isEscape =
    isQuoted && byte === BACKSLASH && !cursor.holds(`${closer},`, at + 1) && !cursor.holds(`${closer})`, at + 1);
  const closes = cursor.holds(closer);
  const isPair = isEscape ? cursor.byteAt(at + 1) !== END : closes && isQuoted && cursor.holds(closer, at + 1);
  if (cursor.starved) return true;
  if (closes && !isPair) {
    endLiteral(insert, step, cursor.endOf(at));
    cursor.at += closer.length;
    return true;
  }
  if (
    isWanted(insert) &&
    (byte === LINE_FEED ? !cursor.isEscaped(at) : cursor.startOf(at) - insert.from >= step.maxUndecided)
  )
    return false;
  advance(insert, cursor, isPair ? 2 : 1);
  return true;
}

/** Takes a character or a line's prefix, unless the cursor starves. Returns whether the statement goes on. */
function readNext(insert: Insert, step: ReadStep, cursor: Cursor): boolean {
  const { text, at, end, mayGrow } = cursor;
  if (insert.opensLine) {
    const line = readLinePrefix(insert.model, text, at, end, !mayGrow);
    [cursor.at, cursor.starved, insert.opensLine] = [line?.start ?? at, !line, !line];
    return true;
  }
  const byte = cursor.byteAt(at);
  if (byte === END) return cursor.starved;
  let goesOn = true;
  if (insert.closer === NUMBER) {
    if (isAlphanumeric(byte) && insert.piece.length < MAX_NAME_BYTES) advance(insert, cursor, 1);
    else endLiteral(insert, step, cursor.endOf(at));
    return true;
  }
  if (insert.closer !== "") goesOn = readEnclosed(insert, step, cursor, byte);
  // SQL has no escapes outside its literals, so one there shows how the statement is escaped.
  else if ((byte === BACKSLASH || byte === AMPERSAND) && cursor.undoLayerHere()) return true;
  else {
    const closer = PAIR_OPENERS.includes(byte) ? CLOSERS[String.fromCharCode(byte, cursor.byteAt(at + 1))] : undefined;
    if (closer) openLiteral(insert, cursor, closer, 2);
    else if (!cursor.starved) goesOn = readSyntax(insert, step, cursor, byte);
  }
  insert.opensLine = byte === LINE_FEED && insert.closer === "";
  return goesOn;
}

/** A statement has quotes of its own, which a log does not always escape. So no single quote ends it. */
function openLayers(insert: Insert, cursor: Cursor): void {
  cursor.undoLayers(false);
  if (cursor.starved) return;
  const { text, at } = cursor;
  const from = cursor.lineStart(at);
  const words = [...latin1(text, from, at).matchAll(/insert|replace|upsert/gi)];
  insert.model = modelOf(text, from, from + (words.at(-1)?.index ?? 0));
  insert.layers = cursor
    .layersAt(insert.at)
    .filter(({ kind }) => kind !== "unseen")
    .map((layer) => ({ ...layer, kind: QUOTES[layer.closer] && layer.closer !== QUOTE ? "endless" : "string" }));
}

/** Reads on up to an offset, and returns whether the statement goes on. */
function readInsert(insert: Insert, step: ReadStep, cursor: Cursor, stop: number): boolean {
  const { tape, last } = step;
  if (!insert.layers) {
    cursor.begin(tape, last, insert.at, EXCERPT_BYTES, true);
    openLayers(insert, cursor);
  }
  for (let from = -1; insert.layers && from < insert.at && insert.at < stop; ) {
    from = insert.at;
    cursor.begin(tape, last, from, Math.min(stop - from + MAX_PREFIX_BYTES, EXCERPT_BYTES), insert.place === "table");
    cursor.goOnBeyond(last);
    cursor.undoKnown(insert.layers);
    let goesOn = true;
    while (goesOn && !cursor.starved && (stop >= endOf(tape) || cursor.startOf(cursor.at) < stop))
      goesOn = readNext(insert, step, cursor);
    insert.at = cursor.startOf(cursor.at);
    insert.layers = cursor.layersAt(insert.at);
    spend((insert.at - from) * STEPS_PER_BYTE);
    if (!goesOn) return false;
  }
  return true;
}

function openInsert(detector: number, at: number): Insert {
  return {
    detector,
    layers: undefined,
    model: "",
    at,
    from: at,
    opensLine: false,
    place: "table",
    piece: "",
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
  const cursor = new Cursor();
  let insert = (reading as Inserting | undefined)?.insert;
  for (let cue = 0; cue <= cues.length; cue += ROW) {
    const at = cue < cues.length ? startOf(cues, cue) : endOf(tape);
    if (insert && (!readInsert(insert, step, cursor, at) || (last && cue === cues.length))) {
      // A statement that was cut short ends its last value.
      if (insert.closer !== "") endLiteral(insert, step, insert.at);
      insert = undefined;
    }
    // A statement in a string of another is only text.
    if (cue < cues.length && !insert?.closer) insert = openInsert(detectorOf(cues, cue), at);
  }
  if (!insert) return undefined;
  const hold = isWanted(insert) ? insert.from : insert.at;
  return { hold, keepFrom: insert.at - BEHIND_BYTES - 1, detector: insert.detector, insert };
}
