// The result of a query, as database tools and pandas write it. A column's title names its cell in every row:
//
//   {"columns": ["user", "password"], "rows": [["bob", "…"]]}
//   {"columns": [{"name": "password", "type": "text"}], "data": [["…"]]}
import type { Name } from "../../detect/credentials/names.js";
import { NAME_KEY, rateField } from "../../detect/structure/named.js";
import { spend } from "../../meter.js";
import type { Profile } from "../profile.js";
import { Kind } from "./tokens.js";
import { type Document, valuesIn, withText, wordAt } from "./values.js";

const COLUMNS_KEY = /^(?:col(?:umn)?(?:s|_?names)|fields|headers?)$/i;
const ROWS_KEY = /^(?:rows|data|values|records|results?)$/i;
const VALUE_STEPS = 50;

function listUnder(document: Document, object: number, key: RegExp): number | undefined {
  for (const member of valuesIn(document, object)) {
    spend(VALUE_STEPS);
    if (document.tokens.kind(member) === Kind.Array && key.test(wordAt(document, member - 1))) return member;
  }
  return undefined;
}

function nameOf(profile: Profile, document: Document, column: number): Name | undefined {
  const { tokens } = document;
  const title =
    tokens.kind(column) === Kind.Object
      ? [...valuesIn(document, column)].find((member) => NAME_KEY.test(wordAt(document, member - 1)))
      : column;
  if (title === undefined || !tokens.isString(title)) return undefined;
  return withText(document, title, (text) => rateField(profile, text));
}

/** If the object is a table, the cells of its sensitive columns, each with that column's name. */
export function* namedCells(profile: Profile, document: Document, object: number): Generator<[Name, number]> {
  const columns = listUnder(document, object, COLUMNS_KEY);
  const rows = columns && listUnder(document, object, ROWS_KEY);
  if (!columns || !rows) return;
  const names = Array.from(valuesIn(document, columns), (column) => nameOf(profile, document, column));
  for (const row of valuesIn(document, rows)) {
    let column = 0;
    for (const cell of document.tokens.kind(row) === Kind.Array ? valuesIn(document, row) : []) {
      spend(VALUE_STEPS);
      const name = names[column++];
      if (name) yield [name, cell];
    }
  }
}
