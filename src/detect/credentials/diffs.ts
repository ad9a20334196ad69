// Where a diff changes a value whose name is on an earlier line, the new value has no name before it.
//
//      - name: DB_PASSWORD
//    -   value: old
//    +   value: new
import { latin1 } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { listedModelOf } from "../../decode/line-prefixes.js";
import { IN_LINE } from "./cursor.js";
import type { Added, Entry, Rest } from "./entry.js";
import { afterPrefix } from "./next-line.js";
import { LINE_BREAK, phrases, sees, skip } from "./phrases.js";
import { readElement, readValue } from "./values.js";

/** A shorter gap, such as `": "`, holds no line of a diff. */
const LEAST_GAP_BYTES = 5;
const MAX_REMOVED_LINES = 4;
const UP_TO_LAST_BREAK = /^.*\n/s;
const REMOVED = /^[ \t]*-\s*(.*?)["'`]?$/;
const [REMOVING, ADDING] = [phrases("‹| ›-"), phrases("‹| ›+‹| ›")];

/** The cursor is after a named value. If its line is a removed one, returns the task that looks for the added one. */
export function openAdded(entry: Entry): Added | undefined {
  const { text, at, name, nameEnd, form, signs } = entry;
  const isEmpty = !entry.judged && QUOTES[entry.before(at)] && entry.before(at - 1) === entry.before(at);
  const start = isEmpty ? at - 1 : (entry.judged?.start ?? nameEnd);
  const earlier =
    form === "prose" || start - nameEnd < LEAST_GAP_BYTES ? null : UP_TO_LAST_BREAK.exec(latin1(text, nameEnd, start));
  if (!earlier) return undefined;
  const lineStart = nameEnd + earlier[0].length;
  const lead = REMOVED.exec(latin1(text, lineStart + listedModelOf(text, lineStart, start).length, start))?.[1];
  return lead === undefined ? undefined : { kind: "added", name, form, signs, lead };
}

export function readAdded(entry: Entry, { name, form, signs, lead }: Added): Rest | undefined {
  for (let lines = 0; lines < MAX_REMOVED_LINES; lines++) {
    entry.skipAll(IN_LINE);
    if (!skip(entry, LINE_BREAK)) break;
    // The prefix may end with the mark.
    entry.at = Math.max(afterPrefix(entry, entry.at) - 1, entry.at);
    if (sees(entry, REMOVING)) continue;
    if (!skip(entry, ADDING)) break;
    if (!entry.holds(lead)) continue;
    [entry.at, entry.name, entry.form, entry.signs] = [entry.at + lead.length, name, form, signs];
    return form === "element" ? readElement(entry) : readValue(entry);
  }
  return undefined;
}
