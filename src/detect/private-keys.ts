// The reader of private keys. Its cue is a key's header, or the way a key's encoding opens. From there on it is *inside
// a key*, until the footer or a bound, and hides each run of base64 that is one of the key's lines.
//
//   -----BEGIN …-----                              web | -----BEGIN …-----       web | -----BEGIN …-----
//   MIIEow…              [REDACTED:private-key]    web | MIIEow…                 web | [REDACTED:private-key]
//   -----END …-----                                db  | ready                   db  | ready
//
// Parts with only blanks between them join into one match, header and footer too. Other text is kept, and never waited
// for: a protocol of requests and replies would hang. So a header that other text follows stays, as it is no secret.
import { CARRIAGE_RETURN, isBlank, LINE_FEED, latin1, lineStart } from "../bytes.js";
import { meaning, UNFINISHED } from "../decode/escapes.js";
import { MAX_PREFIX_BYTES, shapeOf } from "../decode/line-prefixes.js";
import { readNestedEscape } from "../decode/nested-escapes.js";
import { ROW } from "../decode/rows.js";
import { endOf, type Tape, upTo } from "../decode/tape.js";
import { spend } from "../meter.js";
import { addMatch, detectorOf, endOfMatch, type Matches, startOf } from "../search/matches.js";
import { isKeyLine, JUDGED_LENGTH, type Layout } from "./key-lines.js";
import type { Reading, ReadStep } from "./reading.js";

export const PRIVATE_KEYS = "private-keys";

/** Other programs' lines may come between those of a key. After this much of them, the key was clipped. */
const MAX_GAP_BYTES = 16384;
/** Weak evidence counts only this close to the header or the last line. */
const NEAR_BYTES = 1024;
const CHARACTER_STEPS = 30;
const RUN_STEPS = 1500;

const IS_BASE64 = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[A-Za-z\d+/]/.test(String.fromCharCode(byte))));
/** A run so far. PGP's checksum opens with `=`, and padding may be wrapped onto a line of its own. */
const RUN = /^(?:=?[A-Za-z\d+/]+={0,2}|==?)$/;
/** A footer, or the header of something else, such as a certificate. A form writes its spaces as `+`. */
const ARMOR = /^-{4}[- +](?:END|BEGIN(?!.*(?:PRIVATE|SECRET|Static)))[ +][\w +]*[- +]-{4}$/;
const ARMOR_SO_FAR = /^(?:-{1,4}|-{4}[- +](?:[BE][\w +]{0,60}-{0,5})?)$/;
/** How the lines open that may stand between a header and the key. */
const FIELD = /^(?:Proc-|DEK-|(?:Version|Comment|Subject|Charset):)$/;
/** The next line has one too, so a header behind it joins nothing, and need not wait. */
const CRI_HEAD = / std(?:out|err) F /;

interface Key extends Reading, Layout {
  hold: number;
  keepFrom: number;
  doubtful: number[];
  /** The next character to read. */
  at: number;
  /** Where the header, or the last line of the key, ends. */
  partEnd: number;
  /** Where the match starts that the next part may join. It is only a header while `width` is 0. */
  joinFrom: number | undefined;
  /** How many footers are to come, since two programs may log their keys at once. At 0, the reading is over. */
  footers: number;
  /** A cue said that the run which holds this offset is a key. */
  certainAt: number;
  /** The verdict on a long run whose start has been judged. */
  longRun: "hidden" | "kept" | undefined;
  /** A prefix of base64's own characters that touches the key: a diff's `+`, or `//`. */
  readonly marks: string;
}

/** The text up to where it may be read now. */
interface Source {
  readonly tape: Tape;
  readonly last: boolean;
  readonly found: Matches;
  readonly maxUndecided: number;
}

/** Where the character that was read last ends. */
let characterEnd = 0;

/** With its escapes undone, a line break as "\n" and any other blank as " ". Undefined until more text comes. */
function characterAt({ tape, last }: Source, offset: number): string | undefined {
  const at = offset - tape.base;
  characterEnd = offset;
  if (at === tape.length) return last ? "" : undefined;
  const length = readNestedEscape(tape.bytes, at, tape.length, last);
  if (length === UNFINISHED) return undefined;
  spend(CHARACTER_STEPS);
  characterEnd += Math.max(length, 1);
  const byte = length > 0 ? meaning.bytes & 0xff : tape.bytes[at];
  return byte === LINE_FEED || byte === CARRIAGE_RETURN ? "\n" : isBlank(byte) ? " " : String.fromCharCode(byte);
}

function textBetween(source: Source, from: number, to: number): string {
  const whole = { ...source, tape: upTo(source.tape, to), last: true };
  let text = "";
  for (let at = from; at < to; at = characterEnd) text += characterAt(whole, at);
  return text;
}

/** Whether it is a header or a footer, and no more. */
export function isArmor(text: Uint8Array): boolean {
  return text.length < JUDGED_LENGTH && /^-{4}[- ](?:BEGIN|END) [\w ]+[- ]-{4}$/.test(latin1(text, 0, text.length));
}

function marksOf(lead: string): string {
  return /[+/]{0,3}$/.exec(lead.slice(-3))?.[0] ?? "";
}

export function readPrivateKeys(step: ReadStep, reading: Reading | undefined): Reading | undefined {
  const { cues, tape, found } = step;
  let key = reading as Key | undefined;
  for (let cue = 0; cue < cues.length; cue += ROW) {
    const [start, end] = [startOf(cues, cue), endOfMatch(cues, cue)];
    if (key) key = readOn(key, { ...step, tape: upTo(tape, end), last: false });
    key = takeCue(key, step, detectorOf(cues, cue), start, end);
  }
  if (key) key = readOn(key, step);
  if (!key) return undefined;
  const growing = key.joinFrom !== undefined && key.width > 0;
  if (growing) addMatch(found, key.detector, key.joinFrom as number, key.partEnd, true);
  key.hold = key.keepFrom = growing ? key.partEnd : (key.joinFrom ?? key.at);
  // A run that has not ended, and before it a word that would complete the base64.
  const mayBeLast = growing && key.gap === "word" && textBetween(step, key.partEnd, key.at).trim().length % 4 === 0;
  key.doubtful = [mayBeLast ? key.partEnd : key.at, endOf(tape)];
  return key;
}

/** A cue is a PEM header, or PuTTY's `Private-Lines: 2`, or else the start of the key itself. */
function takeCue(open: Key | undefined, source: Source, detector: number, start: number, end: number): Key {
  const cue = textBetween(source, start, end);
  const armored = cue.startsWith("-");
  const isHeader = armored || cue.includes(":");
  if (open && !isHeader) {
    if (open.partEnd <= start)
      Object.assign(open, { at: Math.min(open.at, start), certainAt: start, longRun: undefined });
    return open;
  }
  if (open) endMatch(open, source);
  const { bytes, base } = source.tape;
  const from = base + lineStart(bytes, start - MAX_PREFIX_BYTES - base, start - base);
  const before = textBetween(source, from, start);
  const lead = before.slice(before.lastIndexOf("\n") + 1);
  const shape = shapeOf(lead);
  return {
    detector,
    hold: start,
    keepFrom: start,
    doubtful: [],
    at: isHeader ? end : start,
    partEnd: isHeader ? end : start,
    joinFrom: armored && !CRI_HEAD.test(lead) ? start : undefined,
    footers: 1 + (armored && open?.armored && start - open.partEnd <= NEAR_BYTES ? open.footers : 0),
    certainAt: isHeader ? -1 : start,
    longRun: undefined,
    marks: marksOf(lead),
    armored,
    hex: cue.includes("OpenVPN"),
    headerShape: shape,
    shape,
    drifting: false,
    before: lead.slice(-1),
    after: "",
    width: 0,
    gap: "blank",
    lead: isHeader ? "" : lead,
  };
}

/** Reads as far as the text allows. Returns the key if it is still open. */
function readOn(key: Key, source: Source): Key | undefined {
  for (let moved = true; moved; ) {
    const distance = key.at - key.partEnd;
    if (distance > Math.min(NEAR_BYTES, source.maxUndecided)) widenGap(key, source, "text");
    const character =
      key.footers > 0 && distance <= (key.armored ? MAX_GAP_BYTES : NEAR_BYTES) ? characterAt(source, key.at) : "";
    if (character === undefined) break;
    if (character === "") {
      endMatch(key, source);
      return undefined;
    }
    key.after ||= character;
    if (opensRun(key, character)) moved = readRun(key, source);
    else if (character === "-") moved = readDash(key, source);
    else passCharacter(key, source, character, characterEnd);
  }
  return key;
}

function opensRun({ longRun, marks, lead, width }: Key, character: string): boolean {
  if (character === "=") return longRun !== undefined || width > 0;
  const isMark = marks !== "" && longRun === undefined && marks.startsWith(marksOf(lead) + character);
  return IS_BASE64[character.charCodeAt(0)] === 1 && !isMark;
}

function endMatch(key: Key, { found }: Source): void {
  if (key.joinFrom !== undefined && key.width > 0) addMatch(found, key.detector, key.joinFrom, key.partEnd);
  key.joinFrom = undefined;
}

function widenGap(key: Key, source: Source, gap: "seam" | "text"): void {
  endMatch(key, source);
  // With no header, a key that was all on one line has no more lines to come.
  if (!key.armored && key.width >= JUDGED_LENGTH) key.footers = 0;
  key.gap = key.gap === "blank" || key.gap === "seam" ? gap : "text";
}

function pass(key: Key, text: string, end: number): void {
  key.lead = text === "\n" ? "" : (key.lead + text).slice(-MAX_PREFIX_BYTES);
  key.at = end;
}

function passCharacter(key: Key, source: Source, character: string, end: number): void {
  const { bytes, base } = source.tape;
  key.longRun = undefined;
  if (key.gap !== "field") {
    if (character !== " " && character !== "\n") widenGap(key, source, "seam");
  } else if (character === "\n") key.gap = "blank";
  // Where the header's line break was written as an escape, a quote may close the string that holds the key.
  else if (character === '"' && !isBlank(bytes[key.partEnd - base])) widenGap(key, source, "text");
  pass(key, character, end);
}

/** Returns false if it has to wait for more text. */
function readDash(key: Key, source: Source): boolean {
  const dashEnd = characterEnd;
  let text = "-";
  while (ARMOR_SO_FAR.test(text) && !ARMOR.test(text)) {
    const character = characterAt(source, characterEnd);
    if (character === undefined) return false;
    text += character || "\n";
  }
  if (!ARMOR.test(text)) {
    passCharacter(key, source, "-", dashEnd);
    return true;
  }
  const joins = key.joinFrom !== undefined && (key.width > 0 || key.gap === "word") && /END.*KEY/i.test(text);
  if (joins) Object.assign(key, { partEnd: characterEnd, width: text.length, footers: 0 });
  else key.footers--;
  widenGap(key, source, "text");
  pass(key, "", characterEnd);
  return true;
}

/** Returns false if it has to wait for more text. */
function readRun(key: Key, source: Source): boolean {
  const { bytes, base, length } = source.tape;
  // Most runs have no escape, and need not be read a character at a time.
  const limit = Math.min(key.at + JUDGED_LENGTH, base + length);
  let end = key.at;
  while (end < limit && IS_BASE64[bytes[end - base]] === 1) end++;
  let run = latin1(bytes, key.at - base, end - base);
  let next = characterAt(source, end);
  for (; next && run.length < JUDGED_LENGTH && RUN.test(run.slice(-2) + next); next = characterAt(source, end)) {
    run += next;
    end = characterEnd;
  }
  if (next === undefined) return false;
  spend(RUN_STEPS);

  const { at, longRun, certainAt } = key;
  const certain = certainAt >= at && certainAt < end;
  const hidden =
    certain || (longRun ? longRun === "hidden" : isKeyLine(key, run, next, at - key.partEnd <= NEAR_BYTES));
  key.longRun = run.length < JUDGED_LENGTH ? undefined : hidden ? "hidden" : "kept";
  if (hidden) hideRun(key, source, run, next, end);
  else passRun(key, source, run, next, end);
  return true;
}

function hideRun(key: Key, source: Source, run: string, next: string, end: number): void {
  const goesOn = key.at === key.partEnd && key.width >= JUDGED_LENGTH;
  if (key.gap === "word" && key.width > 0) endMatch(key, source);
  if (!key.armored && (run.endsWith("=") || run.length < key.width) && !key.longRun) key.footers = 0;
  if (!goesOn) {
    const shape = shapeOf(key.lead);
    Object.assign(key, { shape, drifting: key.gap === "text" && shape !== key.shape, width: run.length });
  }
  key.joinFrom ??= key.at;
  Object.assign(key, { at: end, partEnd: end, after: next, gap: "blank", lead: "" });
}

function passRun(key: Key, source: Source, run: string, next: string, end: number): void {
  const { gap, width } = key;
  // With no footer to come, a marker in the key's place is all of it.
  if (!key.armored && width === 0 && run + next === "REDACTED:") key.footers = 0;
  const joinable = key.armored && key.joinFrom !== undefined;
  // `between HEADER and FOOTER` is no key, and the `6` of `6 FOOTER` is a line's number.
  const mayBeLine = width === 0 ? key.after === "\n" && next === "\n" : gap === "blank" && key.shape === "";
  if (joinable && (gap === "field" || (width === 0 && FIELD.test(run + next)))) key.gap = "field";
  else if (joinable && mayBeLine) key.gap = "word";
  else widenGap(key, source, run === "+" ? "seam" : "text");
  pass(key, run, end);
}
