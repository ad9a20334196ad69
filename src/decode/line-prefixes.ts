// The one reader of line prefixes: what a logger, a pager, a diff or grep writes before a line's own text.
//
// No list could name them all, so wherever there is a line to go by, it is the *model*: the next line's prefix has the
// same shape, with digits for digits and words for words. Only a line that stands alone is read by a list.
//
//   web-1  | 10:00:09 INFO   password: |       the model is all that stands before `password`
//   web-1  | 10:00:10 WARN     plumtree        the text starts at `plumtree`, two columns further in
import { latin1 } from "../bytes.js";
import { spend } from "../meter.js";

/** How much of a line is looked at. A longer prefix is taken for text. */
export const MAX_PREFIX_BYTES = 256;

const SHAPE_STEPS = 40;

/** A line, less its prefix. */
export interface LineText {
  /** Where its first character is, after the prefix and the indentation. On an empty line, where the line ends. */
  readonly start: number;
  /** How many columns that is to the right of where the model's text starts. Negative to the left. */
  readonly indent: number;
}

const LEVEL =
  "trace|debug|info|notice|warn(?:ing)?|err(?:or)?|fatal|crit(?:ical)?|severe|verbose|dbg|inf|wrn|std(?:out|err)";
/** A level, or the one letter of logcat's levels and of CRI's flags. */
const TAG = new RegExp(`^(?:${LEVEL}|[vdiwefp])$`, "i");
/** In UTF-8: arrows, and the characters that draw boxes and blocks. */
const GUTTER = String.raw`\||\xe2[\x86\x87\x8e\x94-\x96][\x80-\xbf]`;
const WORD = String.raw`[\w.@/\\~-]+`;

/** One part of a prefix, with the blanks before it. Any number of them may be stacked. */
const PART = new RegExp(
  `[ \\t]*(?:${[
    String.raw`\xef\xbb\xbf`,
    `(?:${WORD} *)?(?:${GUTTER})`, // web-1 |   2→
    String.raw`(?:[a-z]{3},? +){0,2}(?:\d+ +(?:[a-z]{3} \d{4} )?)?[\dT/-]*\d:\d\d[\d:.,]*(?:Z|[+-][\d:]+)?`, // a time
    String.raw`${WORD}(?::\d+)+[:\]]|[\w.@/\\~]+(?:-[a-z][\w./]*)*-\d+-`, // grep's file:12: and file-13-
    String.raw`[#a-z]?\d[\d./-]*(?:[:-]|(?=[ \t]))`, // 12:   #8 0.412   2027/01/02   I0102
    String.raw`(?:${WORD} +)?(?:${WORD})?\[(?!REDACTED:)[^\]]*\]:?`, // [main]   host sshd[12]:
    String.raw`std(?:out|err) [FP](?= )|(?:${LEVEL})(?::[\w.]+:|:|(?=[ \t]))`, // stdout F   INFO   INFO:root:
    "[-+<>#*]+(?![a-z]*>)|//", // the marks of diffs, quotations and comments
  ].join("|")})`,
  "iy",
);

/** A bracketed field, a word or number, or one other character. */
const TOKEN = /[ \t]*(\[[^\]\r\n]*\]?|\w+(?:[./]\w+)*|[\xc0-\xff][\x80-\xbf]*|[^ \t\r\n])?/y;
const NUMBER = /^\d[\d.]*Z?$/;
/** These open a line's text, and never stand in a prefix. */
const OPENS_TEXT = /^["'`{<]|^\[[^\]]*$/;
/** The blanks before the model's text, with any diff mark or list's dash among them. */
const MARGIN_MARKS = " \t+-";

function headOf(text: Uint8Array, from: number, to: number): string {
  return latin1(text, from, Math.min(to, from + MAX_PREFIX_BYTES));
}

/** How much of a line that stands alone is prefixes. */
export function listedLength(line: string): number {
  let length = 0;
  for (PART.lastIndex = 0; PART.test(line); ) length = PART.lastIndex;
  return length;
}

/** Whether only prefixes and indentation stand between the start of a line and `at`. */
export function isLinePrefix(text: Uint8Array, lineStart: number, at: number): boolean {
  return at <= lineStart || (at - lineStart <= MAX_PREFIX_BYTES && endOfPrefix(text, lineStart, at) >= at);
}

/** Where the prefixes of a whole line end, with the blanks after them. */
function endOfPrefix(text: Uint8Array, lineStart: number, lineEnd: number): number {
  const line = `${headOf(text, lineStart, lineEnd)} `;
  return lineStart + line.length - line.slice(listedLength(line)).trimStart().length;
}

/** Whether a line's text that starts here is that of a new item in a YAML list. */
export function followsDash(text: Uint8Array, at: number): boolean {
  return at >= 2 && latin1(text, at - 2, at) === "- ";
}

/** The model for the lines that follow one whose text starts at `at`. Plain data. */
export function modelOf(text: Uint8Array, lineStart: number, at: number): string {
  return headOf(text, lineStart, at).replace(/^\xef\xbb\xbf/, "");
}

/** The dash of grep's `13-` is no part of the margin. */
function marginStart(model: string): number {
  let start = model.length;
  while (start > 0 && MARGIN_MARKS.includes(model[start - 1])) start--;
  return model[start] === "-" && /\w/.test(model.charAt(start - 1)) ? start + 1 : start;
}

/** `proof` if a prefix may end with this pair. Two different words may as well be text, so more must follow them. */
function likeness(wanted: string, token: string): "proof" | "alike" | "unlike" {
  if (OPENS_TEXT.test(wanted) || OPENS_TEXT.test(token)) return "unlike";
  if (wanted === token || (wanted[0] === "[" && token[0] === "[") || (TAG.test(wanted) && TAG.test(token)))
    return "proof";
  // grep writes `:` after the number of a line that matched, and `-` after the others.
  if (!/^\w/.test(wanted) || !/^\w/.test(token))
    return ":-".includes(wanted) && ":-".includes(token) ? "proof" : "unlike";
  if (NUMBER.test(wanted) && NUMBER.test(token)) return "proof";
  return (NUMBER.test(wanted) || NUMBER.test(token)) && !(/\d/.test(wanted) && /\d/.test(token)) ? "unlike" : "alike";
}

function tokenAt(line: string, at: number): { token: string; end: number } {
  TOKEN.lastIndex = at;
  const token = TOKEN.exec(line)?.[1] ?? "";
  return { token, end: TOKEN.lastIndex };
}

/**
 * Reads the prefix of the line that starts at `lineStart`, by a model. Unless `end` is the `last` of the text, the
 * result is undefined while more of the line could change it.
 */
export function readLinePrefix(
  model: string,
  text: Uint8Array,
  lineStart: number,
  end: number,
  last: boolean,
): LineText | undefined {
  const line = headOf(text, lineStart, end);
  const mayGrow = !last && line.length < MAX_PREFIX_BYTES;
  const shape = model.slice(0, marginStart(model));
  let inModel = 0;
  let inLine = 0;
  for (let wanted = tokenAt(shape, 0), at = 0; wanted.token !== ""; wanted = tokenAt(shape, wanted.end)) {
    const next = tokenAt(line, at);
    if (mayGrow && /^[./]?$/.test(line.slice(next.end))) return undefined;
    const pair = next.token === "" ? "unlike" : likeness(wanted.token, next.token);
    if (pair === "unlike") break;
    // After two different words, as in `abc-` and `name:`, grep's two marks prove nothing.
    const isDoubtful = at > inLine && wanted.token !== next.token && ":-".includes(next.token);
    at = next.end;
    if (pair === "proof" && !isDoubtful) [inModel, inLine] = [wanted.end, at];
  }

  let start = inLine;
  // A diff mark takes the place of a blank, or of another mark.
  const marksEnd = inModel === shape.length ? inLine + model.length - inModel : inLine;
  while (start < line.length && (start < marksEnd ? MARGIN_MARKS : " \t").includes(line[start])) start++;
  if (mayGrow && start === line.length) return undefined;
  // A logger may put its prefix before only the first line of a message. One blank belongs to that prefix.
  const known = inLine === 0 ? shape.length : Math.min(listedLength(model), shape.length);
  const listed = inModel < shape.length ? known : 0;
  const modelIndent = listed > inModel ? Math.max(model.length - listed - 1, 0) : model.length - inModel;
  return { start: lineStart + start, indent: start - inLine - modelIndent - (listed > inModel && inLine > 0 ? 1 : 0) };
}

/**
 * The model that a whole line gives. Its margin is left out, since that may be a flag's dashes or a tag's opening.
 * `10:00 INFO   --password` gives `10:00 INFO`.
 */
export function listedModelOf(text: Uint8Array, lineStart: number, lineEnd: number): string {
  const line = modelOf(text, lineStart, lineEnd);
  const prefix = line.slice(0, listedLength(line)).replace(/<$/, "");
  return prefix.slice(0, marginStart(prefix));
}

/**
 * What stays the same from line to line in all that stands before a line's text, be it a prefix or the start of a
 * record. `10:00 INFO [main] web-1 | ` and `10:01 WARN [pool] web-2 |` both have the shape `0 0 L [ web 0 | `.
 */
export function shapeOf(before: string): string {
  spend(before.length * SHAPE_STEPS);
  let shape = "";
  for (let next = tokenAt(before, 0); next.token !== ""; next = tokenAt(before, next.end)) {
    const { token } = next;
    // Diffs and grep change these marks from line to line.
    if (!"+-:".includes(token))
      shape += `${token[0] === "[" ? "[" : /\d/.test(token) ? "0" : TAG.test(token) ? "L" : token} `;
  }
  return shape;
}
