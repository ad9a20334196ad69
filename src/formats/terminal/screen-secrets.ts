// Says which cells of a screen are secret. The detectors read it as text, whatever order it was drawn in. What they
// cannot know from the screen alone comes from what it has shown before.
import { isAlphanumeric, LINE_FEED, latin1, lineStart } from "../../bytes.js";
import { newRows, ROW } from "../../decode/rows.js";
import { type Tape, tapeOf } from "../../decode/tape.js";
import { MASKED, type Screen, SECRET, TYPED } from "../../decode/terminal/screen.js";
import type { Detector } from "../../detect/detection.js";
import { HISTORY_BYTES, type Search } from "../../detect/finder.js";
import { openScan, releasableIn, type Scan, scanTape } from "../../detect/scan.js";
import { detectorOf, endOfMatch, isGrowing, keepMatches, type Matches, startOf } from "../../search/matches.js";
import { findPieces, isDistinctive, isRemembered, type Memory, PIECE_BYTES, remember } from "./memory.js";
import { cellAt, NOWHERE, type Page, pagesOf, placeOf, sourceAt } from "./page.js";
import { MIN_SUSPECT_BYTES, suspectFrom } from "./suspects.js";

/** What a live terminal knows from earlier output. Plain data. */
export interface Past {
  readonly memory: Memory;
  /** The first lines of a secret that ran off the end of the screen, as a private key does. */
  lead: Uint8Array | undefined;
  /** Whether this program has shown a secret that the margin cut short. Its rest may come up with nothing before it. */
  cutShort: boolean;
}

/** All hold places. */
export interface Verdict {
  readonly secret: Set<number>;
  /** Masked until the program goes on, and shown again if they then are no secret. */
  readonly suspect: Set<number>;
  /** The cells of a prefix that its marker shows too, such as `ghp_`. */
  readonly kept: Set<number>;
}

interface Judging extends Verdict {
  readonly memory: Memory;
  readonly search: Search;
  /** The cells that come from the input before this offset are on the real screen after this step. */
  readonly sendTo: number;
  readonly overwritten: readonly [from: number, to: number];
}

/** The input before `sent` is on the real screen, and that before `sendTo` is about to be. */
export interface Step {
  readonly sent: number;
  readonly sendTo: number;
  /** The program has placed the cursor or erased something, as it does when it has finished. */
  readonly parked: boolean;
  /** It may have finished without that. */
  readonly editsLine: boolean;
  /** How the text at the cursor will end, if it is the echo of a paste. */
  readonly pasteEnd: string;
  /** It will draw no more. */
  readonly last: boolean;
}

const MAX_LEAD_BYTES = 512;
/** So many masks in a row are what is left of a secret, and fewer a beginning that two commands share. */
const MIN_REMNANT_CELLS = 4;
/** Half a line of a key. */
const MIN_SHOWN_CELLS = 32;
const OTHER_TEXT = Buffer.from(".\n.\n");
/** A word that opens a row or follows its number, has both cases of letter, and is no name in camel case. */
const RANDOM_ROW_START =
  /(?<=^ {0,9}(?:\d{1,9} )?)(?![a-z]*(?:[A-Z][a-z]+)*\d*(?!\w))(?=\w*[a-z][A-Z\d])(?=\w*[A-Z])[A-Za-z\d]{8,}[\w+/-]*/gm;
const LAST_WORD = /\w[\w+/-]*$/;
const ROW_START = /(?:^|\n) *(?:\d+ )?$/;
const TOKEN_REST = /^[\w+/-]*/;

/** How much of a match's start its marker repeats. */
export function keptLength({ action, marker }: Detector, text: Uint8Array, from: number, to: number): number {
  let length = 0;
  while (action.kind === "marker" && from + length < to && text[from + length] === marker[length]) length++;
  return length < marker.length && length > 1 ? length : 0;
}

function addPlaces(set: Set<number>, { places }: Page, from: number, to: number): void {
  for (let at = from; at < to; at++) if (places[at] !== NOWHERE) set.add(places[at]);
}

/** What is half typed or half overwritten may yet turn out to be no secret. Returns whether the range is one for good. */
function maskRange({ secret, suspect, overwritten }: Judging, page: Page, from: number, to: number): boolean {
  const isOverwritten = page.places[to - 1] >= overwritten[0] && page.places[from] < overwritten[1];
  const isSettled = !isOverwritten && !(to === page.pen && isTypedTo(page, to));
  addPlaces(isSettled ? secret : suspect, page, from, to);
  return isSettled;
}

/** Also remembers it, once it is settled and sent. */
function hideRange(judging: Judging, page: Page, from: number, to: number): void {
  const last = page.places[to - 1];
  if (maskRange(judging, page, from, to) && (last === NOWHERE || sourceAt(page, last) < judging.sendTo))
    remember(judging.memory, page.bytes, from, to);
}

/** The places from the cursor to the row's end, if the program is still writing over what was there. */
function overwrittenIn({ above, row, column, parked, inFrame }: Screen): [number, number] {
  const index = above.length + row;
  return parked && !inFrame ? [0, 0] : [placeOf(index, column), placeOf(index + 1, 0)];
}

function isTypedTo(page: Page, end: number): boolean {
  const place = page.places[end - 1] ?? NOWHERE;
  return place !== NOWHERE && (cellAt(page, place) & TYPED) !== 0;
}

/** Also returns where the first match starts that a reader was still inside when the text ended. */
function findAll(search: Search, bytes: Uint8Array): [Matches, number | undefined] {
  const [scan, tape, matches] = [openScan(0), tapeOf(bytes), newRows()];
  scanTape(search, scan, tape, false, matches);
  const open = scan.finder.readings.map(([, { detector }]) => detector);
  keepMatches(matches, 0, (match) => !isGrowing(matches, match));
  scanTape(search, scan, tape, true, matches);
  let match = 0;
  while (match < matches.length && !open.includes(detectorOf(matches, match))) match += ROW;
  return [matches, match < matches.length ? startOf(matches, match) : undefined];
}

/** The line before the offset, its own and the next. */
function leadAt(bytes: Uint8Array, offset: number): Uint8Array {
  const lineEnd = (at: number): number => bytes.indexOf(LINE_FEED, at) + 1 || bytes.length;
  const from = lineStart(bytes, offset - HISTORY_BYTES, Math.max(lineStart(bytes, 0, offset) - 1, 0));
  return Uint8Array.of(...bytes.subarray(from, Math.min(lineEnd(lineEnd(offset)), offset + MAX_LEAD_BYTES)), LINE_FEED);
}

/** Returns the lead of a secret that runs off the page. */
function hideMatches(judging: Judging, page: Page): Uint8Array | undefined {
  const [matches, openFrom] = findAll(judging.search, page.bytes);
  for (let match = 0; match < matches.length; match += ROW) {
    const [start, end] = [startOf(matches, match), endOfMatch(matches, match)];
    const detector = judging.search.profile.detectors[detectorOf(matches, match)];
    hideRange(judging, page, start, end);
    addPlaces(judging.kept, page, start, start + keptLength(detector, page.bytes, start, end));
  }
  if (openFrom === undefined) return undefined;
  // It must do its work alone, and outlast other text.
  const lead = leadAt(page.bytes, openFrom);
  return findAll(judging.search, Buffer.concat([lead, OTHER_TEXT]))[1] === undefined ? undefined : lead;
}

/** Reads the page as if it came after the lead. Rows that go on from some which were shown belong to something else. */
function hideAfterLead(judging: Judging, page: Page, lead: Uint8Array, sent: number): void {
  const [matches] = findAll(judging.search, Buffer.concat([lead, page.bytes]));
  const wasShown = (place: number): boolean =>
    place !== NOWHERE && sourceAt(page, place) < sent && !(cellAt(page, place) & MASKED) && !judging.secret.has(place);
  for (let match = 0; match < matches.length; match += ROW) {
    const [start, end] = [Math.max(startOf(matches, match) - lead.length, 0), endOfMatch(matches, match) - lead.length];
    const isPlain = !isDistinctive(page.bytes, start, Math.max(start, end));
    if (!isPlain && page.places.slice(start, end).filter(wasShown).length < MIN_SHOWN_CELLS)
      hideRange(judging, page, start, end);
  }
}

/** Reads a range of the page as if more were to come. */
function scanPart(search: Search, { bytes }: Page, from: number, to: number): [Scan, Tape] {
  // The byte before tells the rules whether a word starts.
  const base = Math.max(from - 1, 0);
  const [scan, tape] = [openScan(from), tapeOf(bytes.subarray(base, to), base)];
  scanTape(search, scan, tape, false, newRows());
  return [scan, tape];
}

/** A secret that is cut short may be too short for its rule, or lack the end that the rule wants. */
function hideAtMargin({ search, secret }: Judging, page: Page, cut: number): void {
  const { bytes, places } = page;
  if (cut < PIECE_BYTES || secret.has(places[cut - 1])) return;
  const from = lineStart(bytes, cut - HISTORY_BYTES, cut);
  const start = suspectFrom(search, ...scanPart(search, page, from, cut), "cut");
  if (cut - start >= PIECE_BYTES || isDistinctive(bytes, start, cut)) addPlaces(secret, page, start, cut);
}

/** Where the word at the pen starts, if it may be the next row of a key, or a secret that is drawn again. */
function resumedFrom({ lead, memory }: Past, { bytes }: Page, from: number, pen: number): number {
  const before = latin1(bytes, from, pen);
  const word = LAST_WORD.exec(before)?.[0] ?? "";
  const opensRow = ROW_START.test(before.slice(0, -word.length));
  const isKnown = (opensRow || word.length >= MIN_SUSPECT_BYTES) && isRemembered(memory, word);
  return isKnown || (opensRow && lead) ? pen - word.length : pen;
}

/** What a person types shows for a few characters. What a program has left midway shows only as far as it is decided. */
function hideAtPen({ search, suspect }: Judging, past: Past, page: Page, pen: number, step: Step): void {
  const from = Math.max(pen - HISTORY_BYTES, 0);
  const [scan, tape] = scanPart(search, page, from, pen);
  const typed = isTypedTo(page, pen);
  const isPlaced = step.parked && page.bytes[pen] !== LINE_FEED;
  const starts = [suspectFrom(search, scan, tape, typed ? "typed" : isPlaced ? "placed" : "written")];
  const isPasting = !latin1(page.bytes, from, pen).trimEnd().endsWith(step.pasteEnd);
  if (!step.parked && !typed && (!step.editsLine || isPasting)) {
    const undecided = releasableIn(search.profile, scan, tape);
    // The last letters of most words, and most signs, begin some secret by chance.
    const opensWord = isAlphanumeric(page.bytes[undecided]) && !isAlphanumeric(page.bytes[undecided - 1]);
    if (opensWord || pen - undecided >= MIN_SUSPECT_BYTES) starts.push(undecided);
    starts.push(resumedFrom(past, page, from, pen));
  }
  addPlaces(suspect, page, Math.min(...starts), pen);
}

function endsAtMargin({ secret }: Judging, { places }: Page, cut: number): boolean {
  return secret.has(places[cut - 1]) && !secret.has(places[cut]);
}

function hideRandomRowStarts(judging: Judging, page: Page): void {
  for (const { 0: word, index } of latin1(page.bytes, 0, page.bytes.length).matchAll(RANDOM_ROW_START))
    maskRange(judging, page, index, index + word.length);
}

/** A secret that was edited, or scrolled further into view, goes on for as long as its word does. */
function hideWord(judging: Judging, page: Page, from: number, to: number): void {
  const { bytes } = page;
  let start = from;
  while (start > 0 && isAlphanumeric(bytes[start - 1])) start--;
  const rest = TOKEN_REST.exec(latin1(bytes, to, Math.min(to + HISTORY_BYTES, bytes.length)))?.[0].length ?? 0;
  const goesOn = isAlphanumeric(bytes[to]) || isDistinctive(bytes, to, to + Math.min(rest, PIECE_BYTES));
  hideRange(judging, page, start, goesOn ? to + rest : to);
}

/** The longest ranges of the page in which all bytes pass. */
function rangesWhere({ bytes }: Page, passes: (at: number) => boolean): [number, number][] {
  const ranges: [number, number][] = [];
  for (let at = 0; at < bytes.length; at++) {
    const from = at;
    while (at < bytes.length && passes(at)) at++;
    if (at > from) ranges.push([from, at]);
  }
  return ranges;
}

/** Pieces of what has been hidden, and masks that are still on the screen, where no detector sees a secret now. */
function hideRemnants(judging: Judging, page: Page): void {
  const { bytes, places } = page;
  const known = new Uint8Array(bytes.length);
  findPieces(judging.memory, bytes, 0, bytes.length, (end) => known.fill(1, end - PIECE_BYTES, end));
  const isMasked = (at: number): boolean => places[at] !== NOWHERE && (cellAt(page, places[at]) & SECRET) !== 0;
  const masked = rangesWhere(page, isMasked).filter(([from, to]) => to - from >= MIN_REMNANT_CELLS);
  for (const [from, to] of [...rangesWhere(page, (at) => known[at] === 1), ...masked]) {
    if (judging.secret.has(places[from]) && judging.secret.has(places[to - 1]))
      addPlaces(judging.secret, page, from, to);
    else if (isDistinctive(bytes, from, to)) hideWord(judging, page, from, to);
    else addPlaces(judging.secret, page, from, to);
  }
}

export function judgeScreen(search: Search, screen: Screen, past: Past, step: Step): Verdict {
  const { sent, sendTo, last } = step;
  const [secret, suspect, kept] = [new Set<number>(), new Set<number>(), new Set<number>()];
  const judging = { memory: past.memory, search, sendTo, overwritten: overwrittenIn(screen), secret, suspect, kept };
  const pages = pagesOf(screen).map((page) => (last ? { ...page, pen: undefined } : page));
  const joined = pages[pages.length - 1];
  for (const page of pages) past.lead = hideMatches(judging, page) ?? past.lead;
  if (past.lead) hideAfterLead(judging, joined, past.lead, sent);
  hideRemnants(judging, joined);
  for (const cut of joined.cuts) {
    if (cut !== joined.pen) hideAtMargin(judging, joined, cut);
    past.cutShort ||= endsAtMargin(judging, joined, cut);
  }
  if (joined.pen) hideAtPen(judging, past, joined, joined.pen, step);
  if (past.cutShort) hideRandomRowStarts(judging, joined);
  return judging;
}
