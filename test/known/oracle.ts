// The matcher's rules, with no filter, trie or stream: decode the whole text, and try each spelling at each place.
import { meaning } from "../../src/decode/escapes.js";
import { readNestedEscape } from "../../src/decode/nested-escapes.js";
import { mergeOverlaps } from "./scan.js";

interface Decoded {
  byte: string;
  start: number;
  end: number;
}

const latin1 = (text: string) => Buffer.from(text).toString("latin1");
const collapse = (text: string) => text.replace(/[\t-\r ]+/g, " ");
const LETTERS = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r", e: "\x1b", E: "\x1b" };
const HEX = "[0-9a-fA-F]";
const UNITS = {
  none: /./gs,
  percent: new RegExp(`%${HEX}{2}|.`, "gs"),
  entity: /&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});|./gs,
  backslash: new RegExp(
    String.raw`\\u[dD][89abAB]${HEX}{2}\\u[dD][c-fC-F]${HEX}{2}|\\u(?![dD][89a-fA-F])${HEX}{4}` +
      String.raw`|\\x${HEX}{2}|\\[0-3][0-7]{2}|\\[abtnvfreE]|\\[^0-9a-zA-Z]|.`,
    "gs",
  ),
  encoded: /(?:%|\\u00)(?:0[9aAdD]|2[bBfF])|\\[tnr\t\n\r+/]|./gs,
};

const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'" };

function decode(unit: string) {
  if (unit.length === 1) return unit;
  if (unit[0] === "&") return ENTITIES[unit] ?? latin1(String.fromCodePoint(Number(`0${unit.slice(2, -1)}`)));
  if (unit[0] === "%" || unit[1] === "x") return String.fromCharCode(Number.parseInt(unit.slice(-2), 16));
  if (unit[1] === "u") return latin1(JSON.parse(`"${unit}"`));
  if (unit.length === 4) return String.fromCharCode(Number.parseInt(unit.slice(1), 8));
  return LETTERS[unit[1]] ?? unit[1];
}

/** The reader of nested escapes has tests of its own. */
function* unitsOf(text: string, syntax: keyof typeof UNITS | "nested") {
  if (syntax !== "nested") {
    for (const { 0: unit, index } of text.matchAll(UNITS[syntax])) yield { unit, start: index, bytes: decode(unit) };
    return;
  }
  const input = Buffer.from(text, "latin1");
  for (let start = 0, length = 0; start < text.length; start += length || 1) {
    length = readNestedEscape(input, start, input.length, true);
    const meant = Buffer.from(Int32Array.of(meaning.bytes).buffer).toString("latin1", 0, meaning.count);
    yield { unit: text.slice(start, start + (length || 1)), start, bytes: length > 0 ? meant : text[start] };
  }
}

function read(text: string, syntax: keyof typeof UNITS | "nested") {
  const symbols: Decoded[] = [];
  let inBlanks = false;
  for (const { unit, start, bytes } of unitsOf(text, syntax)) {
    const blank = /^[\t-\r ]$/.test(bytes);
    const skipped = blank && (inBlanks || (syntax === "encoded" && /[\r\n]/.test(bytes)));
    if (!skipped) for (const byte of blank ? " " : bytes) symbols.push({ byte, start, end: start + unit.length });
    inBlanks = blank;
  }
  return symbols;
}

function* occurrences(symbols: Decoded[], needle: string) {
  const decoded = symbols.map((symbol) => symbol.byte).join("");
  for (let at = decoded.indexOf(needle); at >= 0; at = decoded.indexOf(needle, at + 1)) yield at;
}

/** The base64 characters that are the same whatever surrounds the value, and those that may come before them. */
function base64Core(value: Buffer, before: number, alphabet: "base64" | "base64url") {
  const among = (fill: number) =>
    Buffer.concat([Buffer.alloc(before, fill), value, Buffer.alloc(3, fill)]).toString(alphabet);
  const [zeros, ones] = [among(0), among(255)];
  const core = [...zeros].filter((character, index) => character === ones[index] && character !== "=").join("");
  const leads = before === 0 ? [] : Array.from({ length: 16 }, (_, fill) => among(fill)[before]);
  return { core, leads, hasTail: (before + value.length) % 3 > 0 };
}

export function oracle(untrimmed: string[], input: Buffer) {
  const text = input.toString("latin1");
  const values = untrimmed.map((value) => Buffer.from(value.trim()));
  const spans: [number, number][] = [];

  const quotable = values.some((value) => /[^\w.-]/.test(value.toString()));
  for (const syntax of [
    "none",
    "percent",
    "backslash",
    ...(quotable ? (["entity", "nested"] as const) : []),
  ] as const) {
    const symbols = read(text, syntax);
    for (const value of values.map((bytes) => bytes.toString("latin1"))) {
      const bare = [...unitsOf(value, "nested")]
        .map(({ bytes }) => bytes)
        .join("")
        .replace(/^[\t-\r ]+|[\t-\r ]+$/g, "");
      const special = [JSON.stringify(value).slice(1, -1), value.replaceAll(" ", "+"), bare.length < 6 ? value : bare];
      const shell = [value.replaceAll("'", "'\\''"), value.replaceAll("'", `'"'"'`)];
      for (const needle of [value, ...special, ...shell].map(collapse)) {
        for (const at of occurrences(symbols, needle))
          spans.push([symbols[at].start, symbols[at + needle.length - 1].end]);
      }
    }
  }

  const symbols = read(text, "encoded");
  const cores = values.flatMap((value) => [
    ...[0, 1, 2].flatMap((before) => [base64Core(value, before, "base64"), base64Core(value, before, "base64url")]),
    ...[value.toString("hex"), value.toString("hex").toUpperCase()].map((core) => ({
      core,
      leads: [],
      hasTail: false,
    })),
  ]);
  const anyLead = new Set(cores.flatMap(({ leads }) => leads));
  const breaksLoosely = (at: number) =>
    symbols[at].end < symbols[at + 1].start && !/[\w+/\\%-]{16}$/.test(text.slice(0, symbols[at].end));
  for (const { core, leads, hasTail } of cores) {
    for (const at of occurrences(symbols, core)) {
      let first = leads.length > 0 && anyLead.has(symbols[at - 1]?.byte) ? at - 1 : at;
      first = ([first + 2, first + 1, first].find(breaksLoosely) ?? first - 1) + 1;
      const after = at + core.length;
      const last = hasTail && /[\w+/-]/.test(symbols[after]?.byte ?? "") ? after : after - 1;
      spans.push([symbols[first].start, symbols[last].end]);
    }
  }
  return mergeOverlaps(spans);
}
