// From a cue: reads the name and the gap after it, and hands on to the value or the collection that follows.
import { bytesOf, CARRIAGE_RETURN, COMMA, isContinuation, latin1, SPACE } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { followsDash } from "../../decode/line-prefixes.js";
import { readAround } from "./around.js";
import { collect, openCollection } from "./collections.js";
import type { Form } from "./compile.js";
import { BLANKS, IN_NAME, NO_QUOTE } from "./cursor.js";
import { openAdded } from "./diffs.js";
import type { Entry, Task } from "./entry.js";
import { joinNext } from "./expressions.js";
import { Sign } from "./judge.js";
import { type Name, rateName, Strength } from "./names.js";
import { isNoisyName } from "./noise.js";
import { phrases, skip, skipTo } from "./phrases.js";
import { readElement, readValue } from "./values.js";
import { WORD_LISTS } from "./vocabulary.js";
import { contextOf, leadsAt, type Way, waysAt } from "./ways.js";

const { parameter, header, cookie } = WORD_LISTS;
/** How far before a name an entry of several words may begin. */
const QUALIFIER_BYTES = 16;
/** How far after a pair's name its value may be. */
const MAX_PAIR_BYTES = 200;
const MAX_PAIR_LINES = 4;
const PART_HEADER_BYTES = 'Content-Disposition: form-data; name="'.length;

const WORDS = bytesOf(/[\w -]/);
const OPENS_ESCAPE = bytesOf(/[\\%]/);
const ALPHANUMERICS = bytesOf(/[A-Za-z\d]/);
/** What a prompt shows for each key. */
const STAR = phrases("*|•|●|❯|»", "›");
const HYPHEN = 0x2d;

const VALUE_MEMBER = phrases(
  "B‹|parameter›‹value|values|vstr|content|default›‹|'›‹| ›‹=|:|=>›‹| ›‹|{'stringvalue':›",
  " --value |Bvalue {‹| |\n…›string_value: ",
);
const MEMBER_OR_END = phrases(
  "B‹|parameter›‹value|values|vstr|content|default|name|key›‹|'›‹=|:| =| :›",
  " --value |Bvalue {|}|<",
);

/** Rates the name that ends at the cursor, and sets where it starts. */
function rate(entry: Entry): Name | undefined {
  const { text, at: end, credentials } = entry;
  let start = entry.runStart(end, IN_NAME);
  while (start < end && isContinuation(text[start])) start++;
  entry.nameStart = start;
  const from = entry.before(start) === SPACE ? entry.runStart(start, WORDS, QUALIFIER_BYTES) : start;
  const name = rateName(credentials.vocabulary, text, start, end, from);
  if (name) return name;
  // The `D` of Java's `-Dpwd=x` is no part of the name, but the `t` of `CORP\token=x` is.
  if (entry.holds("-D", start)) return rateName(credentials.vocabulary, text, start + 2, end);
  if (start === entry.floor || !entry.isEscaped(start - 1)) return undefined;
  const { bytes, base } = entry.source;
  return rateName(credentials.vocabulary, bytes, entry.startOf(start) - base - 1, entry.endOf(end) - base);
}

function sensitiveName(entry: Entry): Name | undefined {
  const { text, at: end } = entry;
  // `PRIVATE KEY-----` is no name.
  const name = text[end - 1] === HYPHEN ? undefined : rate(entry);
  if (!name || name.strength === Strength.Harmless) return undefined;
  return name.strength < Strength.Secret && isNoisyName(text, entry.runStart(end, ALPHANUMERICS), end)
    ? undefined
    : name;
}

/** The cursor is at the end of a name. */
export function readName(entry: Entry): Task | undefined {
  // Most cues end in a harmless name, which shows before any layer is looked for.
  const written = sensitiveName(entry);
  if (!written && !OPENS_ESCAPE[entry.before(entry.runStart(entry.at, IN_NAME))]) return undefined;
  entry.undoLayers();
  const name = entry.isDecoded ? sensitiveName(entry) : written;
  if (!name || entry.starved) return undefined;
  const { at: end } = entry;
  entry.name = name;
  entry.nameEnd = end;
  if (entry.skipQuote() !== NO_QUOTE && ALPHANUMERICS[entry.byteAt(entry.at)]) entry.at = end;
  // A selector's string closes with the name, as in `get('[type=password]')`.
  if (entry.holds("]") && QUOTES[entry.byteAt(entry.at + 1)] && entry.holds(")", entry.at + 2)) entry.at += 2;
  entry.anchor = entry.at;

  const strength = name.vague && name.strength < Strength.Password ? Strength.Lone : name.strength;
  const ways = waysAt(entry);
  const next = ways.length > 0 ? readFirstWay(entry, ways, strength) : undefined;
  const task = next ?? (ways.length > 0 ? openAdded(entry) : undefined);
  // What looks like a name and a value in prose may still be a table's header.
  const isDone = task || (entry.judged?.secret && entry.form !== "prose");
  return isDone || name.vague || name.lists & parameter ? task : readAround(entry);
}

function readFirstWay(entry: Entry, ways: readonly Way[], strength: Strength): Task | undefined {
  const { name, anchor } = entry;
  const fitted = leadsAt(entry);
  let waits = false;
  const way = ways.find(({ kind, lead, least, gap }) => {
    if (!fitted[lead] || strength < least) return false;
    entry.at = anchor;
    const fits = skip(entry, gap) && (kind !== "member" || skipToValueMember(entry));
    waits ||= entry.starved;
    entry.starved = false;
    return fits;
  });
  const next = way && (way.kind === "query" || !(name.lists & parameter)) ? readWay(entry, way, fitted) : undefined;
  // An earlier way may yet fit, but its value has not begun. So only what this one may hide is held back.
  if (waits && !entry.starved && !next && !entry.judged?.secret) entry.hold = entry.end;
  entry.starved ||= waits;
  return next;
}

/** A list's next item may open with its value. A dash that the name's line has too may as well be a prefix. */
function opensNextItem(entry: Entry): boolean {
  const { text, at, nameStart } = entry;
  return followsDash(text, at + 1) && !latin1(text, entry.lineStart(nameStart), nameStart).includes("- ");
}

/** Passes over the other members of a record, on this line and the next few. */
function skipToValueMember(entry: Entry): boolean {
  entry.at = entry.anchor;
  for (let lines = 0; lines < MAX_PAIR_LINES; lines++) {
    if (skipTo(entry, MEMBER_OR_END, entry.anchor + MAX_PAIR_BYTES))
      return !opensNextItem(entry) && skip(entry, VALUE_MEMBER);
    if (entry.next() === CARRIAGE_RETURN) lines--;
    if (entry.at >= entry.anchor + MAX_PAIR_BYTES) break;
  }
  return false;
}

/** As in `setHeader("Set-Cookie", [`. */
const setsList = (entry: Entry): boolean =>
  entry.signs === Sign.Quoted && entry.holds(",", entry.anchor) && entry.holds("[");

function readWay(entry: Entry, way: Way, fitted: Uint8Array): Task | undefined {
  const { kind, signs } = way;
  entry.signs = signs;
  switch (kind) {
    case "none":
      return undefined;
    case "part":
      return collect(entry, entry.nameStart - PART_HEADER_BYTES, 0, "--");
    case "assignment":
    case "query":
    case "connection":
    case "default":
    case "member":
      return readAssigned(entry, way, fitted);
    default:
      entry.form = kind;
      if (kind === "element") return readElement(entry);
      entry.skipAll(BLANKS);
      entry.holdHere();
      return (setsList(entry) ? openCollection(entry) : undefined) ?? readValue(entry);
  }
}

function formOf({ lists, strength }: Name, kind: Way["kind"]): Form {
  if (kind === "member") return "pair";
  if (lists & (header | cookie)) return lists & header ? "header" : "cookie";
  if (kind === "connection") return kind;
  return strength <= Strength.Faint ? "faint" : "assignment";
}

function readAssigned(entry: Entry, { kind, signs, delimiter }: Way, fitted: Uint8Array): Task | undefined {
  entry.form = formOf(entry.name, kind);
  if (kind !== "connection" && kind !== "default") entry.signs |= contextOf(entry, fitted, entry.anchor);
  entry.delimiter = entry.signs & Sign.Member ? COMMA : delimiter;
  if (!(signs & Sign.Tight)) skipStars(entry);
  entry.holdHere();
  const isString = QUOTES[entry.peek()];
  const next = openCollection(entry) ?? readValue(entry);
  return next ?? (isString && entry.judged ? joinNext(entry) : undefined);
}

/** Stars are never held back, so that a live terminal keeps up. After many, a few characters are what a mask shows. */
function skipStars(entry: Entry): void {
  entry.skipAll(BLANKS);
  let stars = 0;
  while (skip(entry, STAR)) stars++;
  if (stars === 0) return;
  entry.skipAll(BLANKS);
  entry.signs |= Sign.WordsFollow;
  if (stars > 2 && entry.name.strength > Strength.Weak) entry.name = { ...entry.name, strength: Strength.Weak };
}
