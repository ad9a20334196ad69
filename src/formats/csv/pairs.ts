// In a table of settings, a value goes by the name beside it, and not by its column's title. The less the table says of
// itself, the more the value must look like a secret:
//
//   key,value,note      its titles say so            all under a sensitive name is hidden
//   db.host,localhost   it has two columns           the same, with a header or without
//   prod,db.host,db1    a cell is a setting's name   the next is hidden if it looks like a secret
import { isDigit, latin1 } from "../../bytes.js";
import { type Name, Strength } from "../../detect/credentials/names.js";
import { isMarker } from "../../detect/markers.js";
import { isSecretUnder, rateField } from "../../detect/structure/named.js";
import { Verdict } from "../field-paths.js";
import type { Call } from "../format.js";
import type { Profile } from "../profile.js";
import type { Cell } from "./cells.js";

export interface Column {
  readonly name: Name | undefined;
  readonly verdict: Verdict;
}

/** What a header says of the names and values below it. Plain data. */
export interface Pairs {
  readonly titles: readonly string[];
  /** As the header has them, but that a value in its row names no column. */
  readonly columns: readonly Column[];
  /** The columns whose titles say that they hold names. */
  readonly names: readonly number[];
  /** The columns that go by those names, or else by the cell before them. */
  readonly values: readonly number[];
  /** The columns that are sensitive by their titles, but in which a name is a name and no secret. */
  readonly spared: readonly number[];
  /** Whether the header may have been a setting, as `password,wren` is. Then both readings hide what they would. */
  readonly isDoubtful: boolean;
}

export const UNNAMED: Column = { name: undefined, verdict: Verdict.Scan };
const MIN_PASSWORD_LENGTH = 3;
const MAX_NAME_BYTES = 128;
/** A table has no use for more, and each costs every row a look. */
const MAX_PAIR_COLUMNS = 16;
const NAME_TITLE =
  /(?:^|[ _.-]|(?:var|config|env|param|setting))(?:name|key|var(?:iable)?|setting|param(?:eter)?|property|option|attribute|field|header)s?$/i;
const BARE_KEY_TITLE = /^(?:(?:config|env|param(?:eter)?|property|setting)[ _.-]?)?keys?$/i;
const VALUE_TITLE = /(?:^|[ _.-])(?:values?|val|wert|valeur|valore?|waarde)$|[a-z]Value$|^default$/i;
/** Beside such a title, `password` is what a row is about. */
const ABOUT_TITLE =
  /(?:^|[ _.-])(?:count|total|sum|percent|type|kind|description|comment|notes?|meaning|label|owner|status|required|date|created|updated|expires|at|by|id)$/i;
/** Words that titles and the names of settings are made of, and few passwords are. */
const FIELD_WORDS = new Set(
  `access account action active address age amount api app application attempts browser category city client code company
   count country customer data database day db department device domain email employee enabled endpoint entropy env
   environment expiry frequency group hash hint host hostname index ip length level limit link location locale login mail
   method mode month name number occurrences org phone plan policy port project protocol provider purpose rank region
   result role salt scheme scope score server service site size source state strength system team tenant tier time
   timeout timestamp title uri url usage used user userid username uuid version website year zone`.split(/\s+/),
);
const NAME = /^[A-Za-z_/][\w./:-]*(?: [A-Za-z]+){0,3}$/;
/** A word in any one style of letter case, or a short code: `timeout`, `apiKey`, `OAUTH2`, `s3`, `k8s`. */
const WORD = /^(?:[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*|[A-Z]+|[A-Za-z]?\d{1,2}[A-Za-z]?|)$/;
/** As settings are named, and titles seldom are: `db.password`, `DB_PASSWORD`, `/prod/db/password`. */
const SETTING_STYLES = [/^[\w-]*(?:[./:][\w-]+)+$/, /^[A-Z\d]+(?:_[A-Z\d]+)+$/];
const TITLE = /^[^\d!@#$%^&*+=~]*$| /;
const REFERENCE = /^(?:\$\{|\{\{)/;

/** Whether it is words alone, as no generated secret is. One that others follow may end in a digit. */
function isWords(text: string): boolean {
  return text !== "" && text.split(/\d?[_./: -]/).every((word) => WORD.test(word));
}

export function isFieldName(text: string): boolean {
  const words = text.toLowerCase().split(/[_./: -]/);
  const parts = text.match(/[A-Z][a-z]+|[a-z]+/g)?.map((part) => part.toLowerCase()) ?? [];
  return ABOUT_TITLE.test(text) || [...words, ...parts].some((word) => FIELD_WORDS.has(word.replace(/(?<!s)s$/, "")));
}

const textOf = (row: Uint8Array, { start, end }: Cell): string =>
  latin1(row, start, Math.min(end, start + MAX_NAME_BYTES));
const isSetting = (text: string): boolean => SETTING_STYLES.some((style) => style.test(text));
const isStrong = (name: Name | undefined): name is Name =>
  name !== undefined && !name.vague && name.strength >= Strength.Ambiguous;
/** Under this, only what looks like a secret is one. */
const weakened = (name: Name): Name => ({ ...name, strength: Strength.Weak, detector: undefined });

function columnsTitled(titles: readonly string[], title: RegExp): number[] {
  return titles.flatMap((each, column) => (title.test(each) ? [column] : [])).slice(0, MAX_PAIR_COLUMNS);
}

export function isPairHeader(titles: readonly string[]): boolean {
  return titles.some((title) => NAME_TITLE.test(title)) && titles.some((title) => VALUE_TITLE.test(title));
}

/** Whether a cell that follows a sensitive name in a table's first row is that name's value, and so no title. */
function isValueAfter(
  { profile, scanner }: Call,
  title: string,
  name: Name,
  next: Uint8Array,
  isTwoColumns: boolean,
): boolean {
  const text = latin1(next, 0, Math.min(next.length, MAX_NAME_BYTES));
  if (REFERENCE.test(text) || isMarker(scanner.cache, profile.markers, next)) return true;
  if (isWords(text) && ABOUT_TITLE.test(text)) return false;
  const style = isTwoColumns ? SETTING_STYLES.find((each) => each.test(title)) : undefined;
  if (style)
    return !(isWords(text) && (style.test(text) || (title === title.toUpperCase() && text === text.toUpperCase())));
  return !TITLE.test(text) && !isWords(text) && isSecretUnder(profile, weakened(name), next);
}

/**
 * Reads a table's first row, which may be a setting itself, as `db.password,wren` is. `own` has the columns of that row.
 * `mayGoOn` says that the table before it had two columns too, so that this may be no new one.
 */
export function pairsOf(
  call: Call,
  row: Uint8Array,
  cells: readonly Cell[],
  { titles, columns: titled }: { titles: readonly string[]; columns: readonly Column[] },
  mayGoOn: boolean,
): { pairs: Pairs; own: Column[] } {
  const names = columnsTitled(titles, NAME_TITLE);
  const values = columnsTitled(titles, VALUE_TITLE).filter((column) => !names.includes(column));
  const spared = values.length > 0 ? columnsTitled(titles, BARE_KEY_TITLE) : [];
  const columns = [...titled];
  const own: Column[] = [];
  let isDoubtful = false;
  const isTwoColumns = titles.length > 1 && titles.findLastIndex(Boolean) < 2;
  for (let column = 0; column < Math.min(titles.length - 1, MAX_PAIR_COLUMNS); column++) {
    const { name } = columns[column];
    if (!isStrong(name) || !NAME.test(titles[column]) || values.includes(column + 1)) continue;
    const { start, end } = cells[column + 1];
    const isValue = isValueAfter(call, titles[column], name, row.subarray(start, end), isTwoColumns);
    if (isValue) {
      spared.push(column);
      values.push(column + 1);
      columns[column + 1] = UNNAMED;
    }
    // In doubt, it is hidden as a value and still counts as a title.
    const next = titles[column + 1];
    const isTitle =
      TITLE.test(next) &&
      (next.length < MIN_PASSWORD_LENGTH || isSetting(titles[column]) || titled[column + 1].name || isFieldName(next));
    const mayBeValue = isTwoColumns && (mayGoOn ? !ABOUT_TITLE.test(next) : !isTitle);
    isDoubtful ||= mayBeValue && !isValue;
    if (isValue || mayBeValue) own[column + 1] = { ...UNNAMED, name };
  }
  if (isTwoColumns && values.length === 0) {
    if (isSetting(titles[0]) || !ABOUT_TITLE.test(titles[1])) values.push(1);
  }
  return { pairs: { titles, columns, names, values, spared, isDoubtful }, own };
}

/** The row after a doubtful header shows it to have been a setting, if that row opens with a name too. */
export function settledBy(pairs: Pairs, row: Uint8Array, [first]: readonly Cell[]): Pairs {
  const text = textOf(row, first);
  const isName = pairs.isDoubtful && isWords(text) && (isSetting(text) || isFieldName(text));
  return isName ? { ...pairs, spared: [0], isDoubtful: false } : pairs;
}

/** The columns for one row, with the names that its own cells give. */
export function columnsFor(
  profile: Profile,
  { titles, columns, names, values, spared, isDoubtful }: Pairs,
  row: Uint8Array,
  cells: readonly Cell[],
): readonly Column[] {
  let named: Column[] | undefined;
  const rename = (column: number, name: Name | undefined): void => {
    named ??= [...columns];
    named[column] = { ...(columns[column] ?? UNNAMED), name };
  };
  const nameIn = (column: number): Name | undefined => {
    const cell = cells[column];
    // A cell under a sensitive title is a value, whatever it says.
    if (
      !cell ||
      cell.end - cell.start > MAX_NAME_BYTES ||
      (isStrong(columns[column]?.name) && !spared.includes(column) && !isDoubtful)
    )
      return undefined;
    const name = rateField(profile, row, cell.start, cell.end);
    return name && NAME.test(textOf(row, cell)) ? name : undefined;
  };
  for (const column of spared) {
    const { name } = columns[column];
    if (name && cells[column]) rename(column, isWords(textOf(row, cells[column])) ? undefined : weakened(name));
  }
  for (const column of values) {
    const name = names.map(nameIn).find(Boolean) ?? nameIn(column - 1);
    if (name && !isStrong(columns[column].name)) rename(column, name);
  }
  for (let column = 1; values.length === 0 && column < Math.min(cells.length, MAX_PAIR_COLUMNS); column++) {
    const before = cells[column - 1];
    if (columns[column]?.name || isDigit(row[before.start])) continue;
    const isNamePlace = column === 1 || names.includes(column - 1);
    if (!isNamePlace && !isSetting(textOf(row, before))) continue;
    const name = nameIn(column - 1);
    if (isStrong(name) && !ABOUT_TITLE.test(titles[column] ?? "")) rename(column, weakened(name));
  }
  return named ?? columns;
}
