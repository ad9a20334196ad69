// Values that stand apart from their name: in brackets, or on the lines below it. Each step reads one of them.
import { bytesOf, COMMA, END, isAlphanumeric, latin1, SPACE } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { modelOf, readLinePrefix } from "../../decode/line-prefixes.js";
import { hideBytes, opensByteList } from "./byte-lists.js";
import { IN_LINE, IN_NAME } from "./cursor.js";
import type { Collection, Entry, Rest, Task } from "./entry.js";
import { isSentence, Sign } from "./judge.js";
import { JUDGED_BYTES, Kind, measure, wordsIn } from "./measure.js";
import { isContainer, type Name, rateName, Strength, speaksForItself } from "./names.js";
import { phrases, sees, skip, skipTo } from "./phrases.js";
import { readValue } from "./values.js";

const PATIENCE = 24;
const BETWEEN_ITEMS = bytesOf(/[ \t,]/);
const AFTER_KEY = bytesOf(/[ :=]/);
const LINE_END = "‹| ›‹|# …›\n";
const NEXT_LINE = phrases(LINE_END);
const ANCHOR = phrases("&A‹|N› ^S|!!W ^S|&‹L|L-L|L-L-L›‹|0›^\n");
/** Outside JSON, a bracket may as well open a template or a generated value. */
const BRACKET = phrases("‹[|{|(›^‹ |\n›|‹[|{›^'II|[^{'|[^I‹, |]B›|{^N: |‹|[]byte|[0]byte›{^‹0x|0,|-0,|\n›");
const BYTES_IN_CODE = phrases(
  "‹bytes([|bytearray([|buffer.from([|uint8array.from([|new uint8array([|vec![|new byte[]{|new byte[] {›^‹| ›‹0|-0|\n›",
);
/** A key may be written as its bytes. */
const BYTE = phrases("0x‹0|0A|A|A0|AA›B");
const JSON_BRACKET = phrases("{|[^‹I|'| |\n|[|{›");
const CLOSING_BRACKET = phrases("]|}|)");
const BLOCK = phrases(`‹¦|>›‹|-|+|0›${LINE_END}|‹'''|<<W|<<-W|<<~W|<<'W'|<<-'W'›${LINE_END}`);
/** A formatter moves a long string to the next line. */
const STRING_BELOW = phrases("\n‹| ›^'");
const END_OF_TEXT = phrases("‹|'''›‹| ›E");
const PART_HEADER = phrases("content-N: ");
const DASH = phrases("- ");
const KEY = phrases("'‹P|P P|P P P›'‹| ›‹:|=|=>›‹| ›|‹N|N/N›‹: | = |:^E›");
const VALUE_KEY = phrases("‹|'›‹value|values|stringvalue|string_value|arrayvalue|default|content›B");
/** Between brackets, all but a string or a lone word is code. */
const ITEM = phrases("‹|A›'|I‹,|]|}|E| ]| }›");

/** The task that reads a collection from the cursor on. The text of its name's line starts at `textStart`. */
export function collect(entry: Entry, textStart: number, depth: number, block?: string): Collection {
  // The quote before a name is no prefix of its line.
  let start = entry.runStart(Math.max(textStart, entry.floor), QUOTES);
  // A name may hold dashes, so it has taken in the mark of a diff's removed line.
  if (entry.holds("-", start) && isAlphanumeric(entry.byteAt(start + 1))) start++;
  const model = modelOf(entry.text, Math.min(entry.lineStart(Math.max(textStart, start)), start), start);
  const kind = depth > 0 ? "item" : "line";
  return {
    kind,
    name: entry.name,
    model,
    depth,
    left: PATIENCE,
    block,
    harmlessFrom: undefined,
  };
}

/** The key that a value at this place is indented under. In a pair that is `value`, and not the name. */
function startOfKey(entry: Entry, at: number): number {
  return entry.form === "pair" ? entry.runStart(entry.runStart(at, AFTER_KEY), IN_NAME) : entry.nameStart;
}

/** If no value but a collection starts here, returns the task that reads it. */
export function openCollection(entry: Entry): Collection | undefined {
  const { name, nameStart, signs } = entry;
  if (name.strength === Strength.Lone) return undefined;
  if (isAlphanumeric(entry.peek())) return skip(entry, BYTES_IN_CODE) ? collect(entry, nameStart, 1) : undefined;
  if (entry.before(entry.at) === SPACE) skip(entry, ANCHOR);
  const { at } = entry;
  if (skip(entry, signs & Sign.Member ? JSON_BRACKET : BRACKET)) return collect(entry, nameStart, 1);
  if (skip(entry, BLOCK))
    return collect(
      entry,
      startOfKey(entry, at),
      0,
      /"""|'''|[A-Z]+|^(?=[|>])/.exec(latin1(entry.text, at, entry.at))?.[0],
    );
  if (signs & Sign.Tight || !sees(entry, NEXT_LINE)) return undefined;
  if (entry.form === "pair" && entry.holds("value:", at - "value:".length) && skip(entry, NEXT_LINE))
    return collect(entry, startOfKey(entry, at), 0);
  if (entry.holds(":", entry.nameEnd) && entry.opensLine() && skip(entry, NEXT_LINE))
    return collect(entry, nameStart, 0);
  skip(entry, STRING_BELOW);
  return undefined;
}

/** The collection's next step, which comes after the rest of a long value. */
function then(entry: Entry, task: Collection, kind: Collection["kind"], depth: number, rest?: Rest): Task | undefined {
  const left = entry.judged?.secret && task.left > 1 && !task.block ? PATIENCE - 1 : task.left - 1;
  const next = left > 0 ? { ...task, kind, depth, left } : undefined;
  return rest ? { ...rest, next } : next;
}

export function readLine(entry: Entry, task: Collection): Task | undefined {
  const { model, depth, block, left } = task;
  entry.holdHere();
  const line = readLinePrefix(model, entry.text, entry.at, entry.end, !entry.mayGrow);
  entry.starved = line === undefined;
  if (line === undefined) return undefined;
  entry.hold = entry.at = line.start;
  if (block === "--" && sees(entry, PART_HEADER)) entry.skipAll(IN_LINE);
  if (skip(entry, NEXT_LINE)) return depth > 0 || block !== undefined ? then(entry, task, "line", depth) : undefined;
  if (block !== undefined)
    return (block === "" ? line.indent <= 0 : entry.holds(block)) ? undefined : readText(entry, task);
  const isListed = line.indent === 0 && (sees(entry, DASH) || (left === PATIENCE && QUOTES[entry.peek()]));
  return depth > 0 || line.indent > 0 || isListed ? readItem(entry, task, line.indent) : undefined;
}

function readText(entry: Entry, task: Collection): Task | undefined {
  const { text, at: start } = entry;
  skipTo(entry, END_OF_TEXT, start + JUDGED_BYTES);
  const value = measure(text, start, entry.at);
  if (value.kinds & Kind.Blank && isSentence(wordsIn(entry.credentials.vocabulary, value), 0, value)) return undefined;
  [entry.name, entry.form, entry.signs] = [task.name, "block", Sign.Literal];
  return then(entry, task, "item", 0, entry.reportFrom(start, "line"));
}

const weakened = (name: Name, strength: Strength): Name => ({
  ...name,
  strength: Math.min(name.strength, strength) as Strength,
  lists: 0,
});

/** Skips a member's key, and returns the name that its value is judged under. A sensitive key has a cue of its own. */
function skipKey(entry: Entry, name: Name): Name | undefined {
  const { at } = entry;
  const isValue = sees(entry, VALUE_KEY);
  if (!skip(entry, KEY) || isValue) return name;
  if (!isContainer(name) || speaksForItself(entry.credentials.vocabulary, entry.text, at, entry.at)) return undefined;
  return weakened(name, name.strength === Strength.Password ? Strength.Ambiguous : Strength.Weak);
}

/** `indent` is that of the line, if the item opens one. */
export function readItem(entry: Entry, task: Collection, indent = 0): Task | undefined {
  const { depth } = task;
  entry.skipAll(BETWEEN_ITEMS);
  if (skip(entry, NEXT_LINE)) return then(entry, task, "line", depth);
  if (task.block !== undefined || entry.peek() === END) return undefined;
  if (depth > 0 && skip(entry, CLOSING_BRACKET)) return depth > 1 ? then(entry, task, "item", depth - 1) : undefined;
  entry.holdHere();
  const { at: itemStart } = entry;
  if (depth === 0) skip(entry, DASH);
  const { at: keyStart } = entry;
  const name = skipKey(entry, task.name);
  if (entry.at === keyStart) {
    const isBelowHarmless = (depth || indent) >= (task.harmlessFrom ?? Infinity);
    return readItemValue(entry, task, isBelowHarmless ? weakened(task.name, Strength.Weak) : name);
  }
  const key = rateName(entry.credentials.vocabulary, entry.text, keyStart, entry.at);
  const below = depth > 0 ? depth + 1 : indent + keyStart - itemStart;
  const harmlessFrom = !name && key?.strength === Strength.Harmless ? below : undefined;
  return readItemValue(entry, { ...task, harmlessFrom }, name);
}

function readItemValue(entry: Entry, task: Collection, name: Name | undefined): Task | undefined {
  const { depth } = task;
  if (skip(entry, depth > 0 ? JSON_BRACKET : BRACKET)) return then(entry, task, "item", depth + 1);
  if (depth > 0 && name && (task.isBytes || opensByteList(entry, name)) && hideBytes(entry))
    return then(entry, { ...task, isBytes: true }, "item", depth);
  if (depth > 0 && !sees(entry, ITEM)) return undefined;
  [entry.name, entry.form] = name ? [name, "assignment"] : [{ ...task.name, lists: 0 }, -1];
  entry.delimiter = depth > 0 ? COMMA : END;
  if (sees(entry, BYTE)) entry.signs |= Sign.Literal;
  const start = entry.at;
  const rest = readValue(entry);
  // Of a long value that stays, the end is not known.
  if (depth > 0 && !rest && entry.at - start >= JUDGED_BYTES && !entry.judged?.secret) return undefined;
  if (depth === 0 && !rest) entry.skipAll(IN_LINE);
  return then(entry, task, "item", depth, rest);
}
