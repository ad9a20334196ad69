// Which row names the columns. It is the first, unless that turns out to have been a title:
//
//   Export of users, March        one cell, or padded with empty ones, or of another width than the table
//   Name;Password;City            so a row near the top that reads as names, and does not fit the header, replaces it
//
// A row of data must never take the place of a header with a sensitive column, for that column would then leak.

import { QUOTE } from "../../bytes.js";
import { Strength } from "../../detect/credentials/names.js";
import { rateField } from "../../detect/structure/named.js";
import { spend } from "../../meter.js";
import { undoDoubledQuotes } from "../../search/simd/unescapers.js";
import { Field } from "../field.js";
import { placesUnder, rootPlaces, Verdict, verdictAt } from "../field-paths.js";
import type { Profile } from "../profile.js";
import { type Cell, cellsOf, DELIMITERS } from "./cells.js";
import { type Column, isFieldName, isPairHeader } from "./pairs.js";

/** Plain data. */
export interface Header {
  readonly delimiter: number;
  readonly titles: readonly string[];
  readonly columns: readonly Column[];
}

/** What stands between a header and a row. */
export interface Since {
  readonly rows: number;
  readonly blankRow: boolean;
}

/** A spreadsheet has no more. Further cells are scanned, but have no name. */
const MAX_COLUMNS = 16384;
const MAX_TITLE_BYTES = 200;
const CELL_STEPS = 500;
/** A title or a note may take this many rows. */
const MAX_ROWS_ABOVE = 32;
const NO_NAME = /^[\d\s.,:/+TZ-]+$|["@]|.{80}/;
/** A comment, or a line that says when the table was made. */
const NOTE = /^#\s|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}/;
const decoder = new TextDecoder();

function titlesOf(row: Uint8Array, delimiter: number): string[] {
  const titles: string[] = [];
  for (const cell of cellsOf(row, delimiter)) {
    spend(CELL_STEPS);
    const field = fieldOfCell(row, cell);
    titles.push(decoder.decode(field.text.subarray(0, MAX_TITLE_BYTES)));
    field.close();
    if (titles.length === MAX_COLUMNS) break;
  }
  return titles;
}

/** The row as a header, by the delimiter that gives it the most cells. */
function headerOf(profile: Profile, row: Uint8Array): Header {
  const { delimiter, titles } = DELIMITERS.map((each) => ({ delimiter: each, titles: titlesOf(row, each) })).reduce(
    (best, next) =>
      // A row of one cell is cut at commas, like most.
      next.titles.length > best.titles.length || best.titles.length === 1 ? next : best,
  );
  const { fieldPaths } = profile;
  const columns = titles.map((title) => ({
    name: rateField(profile, Buffer.from(title)),
    verdict: verdictAt(fieldPaths, placesUnder(fieldPaths, rootPlaces(fieldPaths), title)),
  }));
  return { delimiter, titles, columns };
}

const filled = ({ titles }: Header): number => titles.filter(Boolean).length;

function isSensitive({ columns, titles }: Header): boolean {
  return (
    isPairHeader(titles) ||
    columns.some(
      ({ name, verdict }) => verdict === Verdict.Hide || (name && !name.vague && name.strength >= Strength.Weak),
    )
  );
}

function hasUsualTitles({ titles, columns }: Header): boolean {
  return new Set(titles).size === titles.length && titles.every((title, at) => columns[at].name || isFieldName(title));
}

/** The row as the new header, or undefined if it is data. */
export function nextHeader(
  profile: Profile,
  header: Header | undefined,
  row: Uint8Array,
  since: Since,
): Header | undefined {
  if (header && since.rows > MAX_ROWS_ABOVE && !since.blankRow) return undefined;
  const next = headerOf(profile, row);
  if (!header) return next;
  if (
    next.titles.length === header.titles.length &&
    filled(header) > 1 &&
    next.titles.every((title, column) => title === header.titles[column])
  )
    return next;
  if (filled(next) < 2 || next.titles.some((title) => NO_NAME.test(title))) return undefined;
  if (filled(header) < 2 && (since.rows === 0 || isSensitive(next))) return next;
  if (isSensitive(next) && since.blankRow && hasUsualTitles(next)) return next;
  const fits = titlesOf(row, header.delimiter).length === header.titles.length;
  const isFuller = filled(next) > filled(header);
  if (!isSensitive(header))
    return (isFuller && (!fits || next.delimiter === header.delimiter)) ||
      (isSensitive(next) && (!fits || since.blankRow || header.titles.some((title) => NOTE.test(title))))
      ? next
      : undefined;
  return isSensitive(next) && (since.blankRow ? !fits || isFuller : since.rows === 0 && isFuller) ? next : undefined;
}

/** Call `close` when done with it. */
export function fieldOfCell(row: Uint8Array, { start, end, isQuoted, hasBackslashes }: Cell): Field {
  return new Field(
    row,
    start,
    end,
    isQuoted && !hasBackslashes && row.indexOf(QUOTE, start) < end ? undoDoubledQuotes : undefined,
  );
}
