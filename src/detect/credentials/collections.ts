// Values that stand apart from their name: in brackets, or on the lines below it. Each step reads one of them.
import { COLON, COMMA, SEMICOLON, SPACE } from "../../bytes.js";
import { modelOf, readLinePrefix } from "../../decode/line-prefixes.js";
import { ALPHANUMERICS, ahead, type Cursor, END, QUOTES } from "./cursor.js";
import { type Entry, entryOf, isLong, report } from "./entry.js";
import { isSentence, measure, Sign } from "./judge.js";
import { isContainer, type Name, rateName, Strength } from "./names.js";
import type { Collection, Rest, Task } from "./tasks.js";
import { opensLine } from "./unquoted.js";
import { readValue } from "./values.js";

const PATIENCE = 24;
const LINE_END = /[ \t]*(?:# [^\r\n\0]*)?\r?\n/;
const NEXT_LINE = ahead(LINE_END);
const ANCHOR = ahead(/(?:&[A-Za-z][\w-]{0,23}|!!\w+) +([^\s])|&[a-z_-]+(\r?\n)/);
/** A bracket that opens a list or a map, and not a template or a generated value. */
const BRACKET = ahead(/[[{(](\s)|[[{](["'][\w\s$./-]{2}|\{")|\[([\w+/=.@~-]+(?:, |\][^\w]))|\{([\w.-]+: )/);
const BLOCK = ahead(/[|>][+\d-]{0,2}|"""|'''|<<[-~]?["']?[A-Z]+["']?/, LINE_END);
/** A formatter moves a long string to the next line. */
const STRING_BELOW = ahead(/\r?\n\s*(["'])/);
const BETWEEN_ITEMS = ahead(/[ \t,]*/);
const CLOSING_BRACKET = ahead(/[\]})]/);
const DASH = ahead(/- +/);
const KEY = ahead(/["'][\w./ -]+["'] *(?:=>|[:=]) *|[\w./-]+(?:: +| += +)|[\w./-]+:([\r\n\0])/);
const VALUE_KEY = /^["']?(?:[Vv]alue|default|content)\b/;
const ITEM = ahead(/[bu]?["']|[^\s,"'()]+?(?:[,\]}\r\n\0]| [\]}])/);
const ANY_BRACKET = ahead(/\[([^\]]|\][^s])|\{/);
/** In JSON its marker needs quotes. */
export const NUMBER = ahead(/-?\d[\d.eE+-]*[\s,\]}]/);
const TEXT = ahead(/[^\r\n\0]{0,256}?(""" *[\r\n\0]|[ \t]*[\r\n\0])|[^\r\n\0]{256}/);
const PART_HEADER = ahead(/Content-[\w-]+: [^\r\n\0]*/);
const REST_OF_LINE = ahead(/[^\r\n\0]*/);

/** The task that reads a collection from the cursor on. The text of its name's line starts at `textStart`. */
export function collect(cursor: Cursor, name: Name, textStart: number, depth: number, block?: string): Collection {
  const model = modelOf(cursor.text, cursor.lineStart(textStart), textStart - QUOTES[cursor.before(textStart)]);
  return { step: depth > 0 ? "item" : "line", name, model, depth, left: PATIENCE, block };
}

/** If no value but a collection starts here, returns the task that reads it. */
export function openCollection(cursor: Cursor, entry: Entry): Collection | undefined {
  const { name, nameStart, signs } = entry;
  if (name.strength === Strength.Lone || ALPHANUMERICS[cursor.glance(QUOTES[cursor.glance()])]) return undefined;
  if (cursor.before(cursor.at) === SPACE) cursor.skip(ANCHOR);
  if (cursor.skip(QUOTES[cursor.text[entry.nameEnd]] ? ANY_BRACKET : BRACKET))
    return collect(cursor, name, nameStart, 1);
  const block = cursor.skip(BLOCK);
  if (block) return collect(cursor, name, nameStart, 0, /"""|'''|[A-Z]+|^(?=[|>])/.exec(block)?.[0]);
  if (signs & Sign.Tight || !cursor.sees(NEXT_LINE)) return undefined;
  const isYaml = cursor.text[entry.nameEnd] === COLON && opensLine(cursor, entry);
  if (!isYaml) return void cursor.skip(STRING_BELOW);
  cursor.skip(NEXT_LINE);
  return collect(cursor, name, nameStart, 0);
}

/** The collection's next step, which comes after the rest of a long value. */
function then(
  cursor: Cursor,
  task: Collection,
  step: Collection["step"],
  depth = task.depth,
  rest?: Rest,
): Task | undefined {
  const left = cursor.judged?.secret && task.left > 1 && !task.block ? PATIENCE - 1 : task.left - 1;
  const next = left > 0 ? { ...task, step, depth, left } : undefined;
  return rest ? { ...rest, next } : next;
}

export function readLine(cursor: Cursor, task: Collection): Task | undefined {
  const { model, depth, block, left } = task;
  cursor.holdHere();
  const line = readLinePrefix(model, cursor.text, cursor.at, cursor.end, !cursor.mayGrow);
  cursor.starved = line === undefined;
  if (line === undefined) return undefined;
  cursor.hold = cursor.at = line.start;
  if (block === "--") cursor.skip(PART_HEADER);
  if (cursor.skip(NEXT_LINE)) return depth > 0 || block !== undefined ? then(cursor, task, "line") : undefined;
  if (block !== undefined) {
    const isOver = block === "" ? line.indent <= 0 : cursor.skipText(block);
    return isOver ? undefined : readText(cursor, task);
  }
  const isInside =
    depth > 0 ||
    line.indent > 0 ||
    (line.indent === 0 && (cursor.sees(DASH) || (left === PATIENCE && QUOTES[cursor.glance()])));
  return isInside ? readItem(cursor, task) : undefined;
}

function readText(cursor: Cursor, task: Collection): Task | undefined {
  const start = cursor.at;
  const isPhrase = cursor.skip(TEXT)?.includes(" ");
  const value = measure(cursor.text, start, cursor.at);
  if (isPhrase && isSentence(cursor.credentials.vocabulary, 0, value)) return undefined;
  const rest = report(
    cursor,
    entryOf(task.name, "block", Sign.Literal),
    value,
    isLong(cursor, start) ? SEMICOLON : END,
  );
  return then(cursor, task, "item", 0, rest);
}

/** The name that a member's value is judged under, if any. A key that is sensitive itself has a cue of its own. */
function nameOfMember(cursor: Cursor, name: Name, key: string): Name | undefined {
  if (VALUE_KEY.test(key)) return name;
  if (!isContainer(name) || rateName(cursor.credentials.vocabulary, cursor.text, cursor.at - key.length, cursor.at))
    return undefined;
  return {
    ...name,
    strength:
      name.strength === Strength.Password ? Strength.Ambiguous : (Math.min(name.strength, Strength.Weak) as Strength),
    lists: 0,
  };
}

export function readItem(cursor: Cursor, task: Collection): Task | undefined {
  const { depth } = task;
  cursor.skip(BETWEEN_ITEMS);
  if (cursor.skip(NEXT_LINE)) return then(cursor, task, "line");
  if (task.block !== undefined || cursor.glance() === END) return undefined;
  if (depth > 0 && cursor.skip(CLOSING_BRACKET)) return depth > 1 ? then(cursor, task, "item", depth - 1) : undefined;
  cursor.holdHere();
  if (depth === 0) cursor.skip(DASH);
  const key = cursor.skip(KEY);
  const name = key === undefined ? task.name : nameOfMember(cursor, task.name, key);
  if (cursor.skip(depth > 0 ? ANY_BRACKET : BRACKET)) return then(cursor, task, "item", depth + 1);
  // Between brackets, all else is code.
  if (depth > 0 && !cursor.sees(ITEM)) return undefined;
  const form = depth > 0 && cursor.sees(NUMBER) ? "number" : "assignment";
  const rest = readValue(cursor, {
    ...entryOf(name ?? { ...task.name, lists: 0 }, name ? form : -1, 0),
    delimiter: depth > 0 ? COMMA : END,
  });
  if (depth === 0 && !rest) cursor.skip(REST_OF_LINE);
  return then(cursor, task, "item", depth, rest);
}
