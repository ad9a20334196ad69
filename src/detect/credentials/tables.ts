// Tables in text: Markdown, the boxes and dumps of databases, and lines of separated values. Each step reads one row.
import { bytesOf, latin1 } from "../../bytes.js";
import { listedLength } from "../../decode/line-prefixes.js";
import { IN_LINE } from "./cursor.js";
import type { Column, Entry } from "./entry.js";
import { Sign } from "./judge.js";
import { Place } from "./likeness.js";
import { measure } from "./measure.js";
import { Strength } from "./names.js";
import { reportIfLikely } from "./nearby.js";
import { LINE_BREAK, phrases, sees, skip } from "./phrases.js";

const BAR = "|";
const BOX_BAR = Buffer.from("│").toString("latin1");
const CELL_END = phrases("‹| ›‹¦|│|E›|  ^A|‹,|;|\t›^‹A|'›");
const COPY_END = phrases("‹|, G›) from stdin;\n");
const IN_COLUMN_LIST = bytesOf(/[^(\r\n]/);
const BLANKS = "  ";
/** In the order in which they are looked for in a header. */
const DELIMITERS = [BOX_BAR, BAR, "\t", ";", ",", BLANKS];
/** Names alone. Lists in code and in prose have other signs, a blank after a comma or a colon, or a comma at their end. */
const SEPARATED_NAMES = /^(?!\s|#\w)(?!.*(?:[,;:] |\t\t))[\w .:"#/,;\t\x80-\xff-]*[\w"]$/;
const RULE = /--|==|\xe2\x94\x80|\xe2\x95\x90/;
const UP_TO_LAST_WORD = /^.*[A-Za-z\d]/;
/** One word, within its padding and quotes. */
const CONTENT = /^(\s*["`]?)(?=\S*[A-Za-z\d])(\S{4,}?)["'`]?\s*$/;

const delimiterOf = (row: string): string | undefined => DELIMITERS.find((sign) => row.includes(sign));

/** Whether a row is a ruled line, after any prefix. */
function isRule(row: string): boolean {
  if (!RULE.test(row)) return false;
  const wordsEnd = UP_TO_LAST_WORD.exec(row)?.[0].length ?? 0;
  return RULE.test(row.slice(wordsEnd)) && listedLength(row) >= wordsEnd;
}

/** A delimiter within quotes is masked, so that each cell keeps its length. */
const cellsOf = (row: string, delimiter: string): string[] =>
  row
    .replace(/"[^"]*"/g, (quoted) => quoted.replaceAll(delimiter, "_".repeat(delimiter.length)))
    .split(delimiter === BLANKS ? /(?<=\S) {2}/ : delimiter);

function readRow(entry: Entry, start = entry.at): string {
  entry.skipAll(IN_LINE);
  return latin1(entry.text, start, entry.at);
}

/** The task for the rows below a header, and where they start. */
interface Opened {
  readonly task: Column;
  readonly at: number;
}

/** pg_dump lists a table's columns after `COPY`, and parts the cells below with tabs. */
function openCopiedColumn(entry: Entry): Opened | undefined {
  const { name, nameStart } = entry;
  const namesStart = entry.runStart(nameStart, IN_COLUMN_LIST);
  if (!entry.holds(" (", Math.max(namesStart - 2, entry.floor))) return undefined;
  skip(entry, COPY_END);
  // `cat -n` puts a tab before each line.
  const tabs = latin1(entry.text, entry.runStart(namesStart, IN_LINE), namesStart).split("\t").length - 1;
  const countTo = (end: number): number => tabs + latin1(entry.text, namesStart, end).split(",").length;
  const [index, cells] = [countTo(nameStart) - 1, countTo(entry.at)];
  const signs = name.strength < Strength.Secret ? Sign.Prose : Sign.Literal;
  return {
    task: { kind: "cell", name, delimiter: "\t", index, cells, signs },
    at: entry.at,
  };
}

/** For a name before the cursor that is a cell of a header. */
export function openColumn(entry: Entry): Opened | undefined {
  const { name, nameStart, anchor } = entry;
  if (!sees(entry, CELL_END)) return sees(entry, COPY_END) ? openCopiedColumn(entry) : undefined;
  const lineStart = entry.lineStart(nameStart);
  if (lineStart === entry.floor && lineStart > 0) return undefined;
  const header = readRow(entry, lineStart);
  // A bar may be a line's prefix, as in `web-1 | user,password`, or part the cells.
  // The mark of `#define` is no comment's.
  const prefixLength = header.slice(0, listedLength(header)).replace(/#$/, "").length;
  const names = header.slice(prefixLength).replace(prefixLength > 0 ? /^\s */ : /^ +/, "");
  const isIndented = header.length - names.length > (prefixLength > 0 ? prefixLength + 1 : 0);
  const delimiter = delimiterOf(names.trim()) ?? delimiterOf(header.slice(Math.max(header.lastIndexOf(BAR), 0)).trim());
  if (!delimiter || !skip(entry, LINE_BREAK)) return undefined;
  const hasBars = delimiter === BAR || delimiter === BOX_BAR;
  const { at } = entry;
  if (hasBars ? !isRule(readRow(entry)) : !SEPARATED_NAMES.test(names)) return undefined;
  if (delimiter === BLANKS && /\d/.test(names)) return undefined;
  const cells = cellsOf(header, delimiter);
  const index = cellsOf(header.slice(0, anchor - lineStart), delimiter).length - 1;
  // A first column more often lists names, of which this is one.
  const isFirst = cells.slice(0, index).every((cell) => cell.trim() === "");
  // In Markdown only a header has a rule below it, so the next cell is a name too.
  if (entry.holds(BAR, at) && !isFirst && !entry.starved) entry.judged = undefined;
  const signs =
    isFirst || (isIndented && !hasBars) || delimiter === BLANKS || name.strength < Strength.Secret
      ? Sign.Prose
      : Sign.Cell;
  return { task: { kind: "cell", name, delimiter, index, cells: cells.length, signs }, at };
}

export function readCell(entry: Entry, task: Column): Column | undefined {
  const { at: rowStart } = entry;
  const row = readRow(entry);
  const cells = cellsOf(row, task.delimiter);
  const cell = cells[task.index];
  const cellStart = rowStart + [...cells.slice(0, task.index), ""].join(task.delimiter).length;
  // A quote that is still open may yet move the cell, but only further on.
  entry.hold = Math.min(cellStart, entry.at);
  const goesOn = skip(entry, LINE_BREAK);
  if (isRule(row)) return goesOn ? task : undefined;
  // A value may hold the delimiter, and a last row may be cut short.
  if (cell === undefined || cells.length < Math.min(task.cells, 2) || cells.length > task.cells + 1) return undefined;
  const [, padding, content] = CONTENT.exec(cell) ?? [];
  [entry.name, entry.form, entry.signs] = [task.name, "prose", task.signs];
  const start = cellStart + (padding?.length ?? 0);
  const value = measure(entry.text, start, start + (content?.length ?? 0));
  if (content && !reportIfLikely(entry, value, Place.Apart)) entry.report(value);
  return goesOn ? task : undefined;
}
