// A *needle* is one spelling of a value, as a walk reads it: escapes undone, and each run of blanks one space.
// Encoders disagree on which characters to escape, so only what undoing escapes cannot restore is spelled out here.
import { NESTED, unescaped } from "./units.js";

// The trie has one root for each family of needles.
export const PLAIN = 0;
/** In hex or base64. */
export const ENCODED = 1;
/** JSON, without any of its blanks. */
export const COMPACT = 2;
/** Plain, but only where no letter or digit touches it. */
export const WORDS = 3;
export const ROOT_COUNT = 4;

/** The base64 character before the needle, or after it, mixes bits of the value with bits of its neighbour. */
export const HAS_LEAD = 1;
export const HAS_TAIL = 2;
/** The needle is a value's lines, to be found one by one. It has a line feed between each two. */
export const BY_LINES = 4;
/** Its first line is unlike ordinary text, and is hidden even where no other follows. */
export const DISTINCTIVE = 8;

/** Anything shorter turns up in ordinary text, and where it was hidden would give it away. */
export const MIN_KNOWN_BYTES = 6;

/** `text` has one character for each byte. */
export type AddNeedle = (root: number, text: string, flags: number) => void;

/** A value, or a piece of a long one. */
export interface Piece {
  readonly value: string;
  /** `PLAIN` or `WORDS`. */
  readonly root: number;
  /** Whether it has only characters that no quoting changes, and so one plain spelling. */
  readonly simple: boolean;
  readonly json: boolean;
}

/** What a search keeps grows with the length of a partial match, so a longer value is found in overlapping pieces. */
const MAX_PIECE_LENGTH = 32768;
const PIECE_OVERLAP = 64;
/** Two in hex and three in base64. Together they take eight times the value's length. */
const ENCODED_NEEDLES = 5;
const ENCODED_GROWTH = 8;
/** The plain spellings of a value may take this many times its length, and a little more. The rarest come last. */
const PLAIN_NEEDLES = 9;
const PLAIN_GROWTH = 8;
const SPARE_SYMBOLS = 256;

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BLANKS = /[\t-\r ]+/g;
const SIMPLE = /^[\w.-]*$/;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"?|[{}[\],:]/gs;
/** `apiVersion: v1`, `[default]` and PEM's first line are in many files that are no secret. */
const LIKE_A_SETTING = /[:=[{<#]|^-----/;
const LETTERS_AND_DIGITS = /(?<![\w-])(?=[\w-]{6})(?=[\w-]*\d)[\w-]*[a-z]/i;
const MIN_DISTINCTIVE_PHRASE = 12;
const MIN_DISTINCTIVE_SETTING = 48;

export function piecesOf(value: string, root: number): Piece[] {
  const simple = SIMPLE.test(value);
  // A closer look would gain nothing: a value that only looks like JSON is found with other spacing too.
  const json = /^[{[]/.test(value) && /[}\]]/.test(value.slice(-1)) && /[",]/.test(value);
  if (value.length <= MAX_PIECE_LENGTH) return [{ value, root, simple, json }];
  const length = Math.ceil(value.length / Math.ceil(value.length / MAX_PIECE_LENGTH));
  const cut = (at: number): number => ((value.charCodeAt(at) & 0xfc00) === 0xdc00 ? at + 1 : at);
  const pieces: Piece[] = [];
  for (let at = 0; at < value.length; at += length) {
    const piece = value.slice(cut(at), cut(at + length + PIECE_OVERLAP)).trim();
    if (piece.length >= PIECE_OVERLAP) pieces.push({ value: piece, root: PLAIN, simple, json });
  }
  return pieces;
}

export function maxNeedles({ simple }: Piece): number {
  return ENCODED_NEEDLES + (simple ? 1 : PLAIN_NEEDLES);
}

function maxPlainSymbols({ simple }: Piece, bytes: number): number {
  return simple ? bytes : bytes * PLAIN_GROWTH + SPARE_SYMBOLS;
}

export function maxSymbols(piece: Piece): number {
  const bytes = Buffer.byteLength(piece.value);
  return maxPlainSymbols(piece, bytes) + bytes * ENCODED_GROWTH;
}

/** Marks in `leads` each character that may precede a base64 needle. */
export function addNeedles(piece: Piece, add: AddNeedle, leads: Uint8Array): void {
  const padded = Buffer.from(`\0\0${piece.value}`);
  if (piece.simple) add(piece.root, piece.value, 0);
  else addPlainNeedles(piece, padded.subarray(2), add);

  const hex = padded.toString("hex", 2);
  add(ENCODED, hex, 0);
  add(ENCODED, hex.toUpperCase(), 0);
  for (let before = 0; before < 3; before++) {
    const bits = (before + padded.length - 2) * 8;
    const text = padded.toString("base64", 2 - before).slice(Math.ceil((before * 8) / 6), Math.floor(bits / 6));
    add(ENCODED, text, (before > 0 ? HAS_LEAD : 0) | (bits % 6 > 0 ? HAS_TAIL : 0));
  }
  markLeads(padded[2], 4, leads);
  markLeads(padded[2], 2, leads);
}

function addPlainNeedles(piece: Piece, bytes: Buffer, add: AddNeedle): void {
  const text = bytes.toString("latin1");
  let room = maxPlainSymbols(piece, bytes.length);
  const addIfRoom: AddNeedle = (root, needle, flags) => {
    if (needle.length > room) return;
    room -= needle.length;
    add(root, needle, flags);
  };
  // What looks like an escape in the value itself is undone too, by the walks that undo every layer.
  const bare = /[\\%&]/.test(text) ? unescaped(NESTED, bytes).replace(/^[\t-\r ]+|(?<![\t-\r ])[\t-\r ]+$/g, "") : text;
  const compact = piece.json ? bare.replace(BLANKS, "") : "";
  if (compact.length >= MIN_KNOWN_BYTES) addIfRoom(COMPACT, compact, 0);
  if (/[\r\n]/.test(text)) addLines(text, addIfRoom);
  if (piece.json) addLines(indented(text), addIfRoom);

  const spellings = new Set([
    text,
    bare.length >= MIN_KNOWN_BYTES ? bare : text,
    text.replaceAll(" ", "+"),
    text.replaceAll("'", "'\\''"),
    text.replaceAll("'", `'"'"'`),
    JSON.stringify(text).slice(1, -1),
  ]);
  for (const spelling of spellings) addIfRoom(piece.root, spelling.replace(BLANKS, " "), 0);
}

/** JSON as most programs print it: one member or item to a line. */
function indented(json: string): string {
  const between = (token: string): string =>
    token === ":" ? ": " : "}]".includes(token) ? `\n${token}` : `${token}\n`;
  return json
    .replace(/("(?:[^"\\]|\\.)*"?)|[\t-\r ]+/gs, "$1")
    .replace(JSON_TOKEN, (token) => (token[0] === '"' ? token : between(token)))
    .replace(/([{[])\n\n/g, "$1");
}

/** Lines of punctuation alone tell nothing, and are left out. So are short lines before the first that can be searched for. */
function addLines(text: string, add: AddNeedle): void {
  const lines = text
    .split(/[\r\n]/)
    .filter((line) => /[\w\x80-\xff]/.test(line))
    .map((line) => line.replace(BLANKS, " ").replace(/^ | $/g, ""));
  const first = lines.findIndex((line) => line.replaceAll(" ", "").length >= MIN_KNOWN_BYTES);
  if (first < 0) return;
  const line = lines[first];
  const minLength = LIKE_A_SETTING.test(line) ? MIN_DISTINCTIVE_SETTING : MIN_DISTINCTIVE_PHRASE;
  const distinctive = lines.length === 1 || line.length >= minLength || LETTERS_AND_DIGITS.test(line);
  add(PLAIN, lines.slice(first).join("\n"), BY_LINES | (distinctive ? DISTINCTIVE : 0));
}

/** Marks the base64 characters whose low `bits` bits are the high bits of the value's first byte. */
function markLeads(firstByte: number, bits: number, leads: Uint8Array): void {
  for (let digit = firstByte >> (8 - bits); digit < 64; digit += 1 << bits) leads[BASE64.charCodeAt(digit)] = 1;
}
