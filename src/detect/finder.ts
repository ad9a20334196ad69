// Runs all of a profile's detectors over one text, a step at a time: the rules, the readers that their cues wake, and
// the known values. What lies inside a marker already, or in encoded data by chance, is left alone.
import { isBlank } from "../bytes.js";
import { borrowRows, copyRow, newRows, ROW, returnRows } from "../decode/rows.js";
import { endOf, type Tape, tapeOf } from "../decode/tape.js";
import { fixedOpeningEnd } from "../regex/opening.js";
import { MAX_LEAD_IN_BYTES } from "../regex/program.js";
import { isOnTrail, type KnownScan, openKnownScan, scanKnown } from "../search/known/known-scan.js";
import { type KnownValues, MIN_KNOWN_BYTES } from "../search/known/known-values.js";
import {
  addMatch,
  detectorOf,
  endOfMatch,
  isGrowing,
  keepMatches,
  type Matches,
  sortMatches,
  startOf,
  takeMatchesOf,
} from "../search/matches.js";
import type { Starts } from "../search/rules/block.js";
import { CONTEXT_BYTES, MAX_REACH_BYTES } from "../search/rules/filters.js";
import { type SuspendedRun, threadsOf } from "../search/rules/hold-back.js";
import type { RuleSet } from "../search/rules/rule-set.js";
import { type RuleScan, Scanner } from "../search/rules/scanner.js";
import { isAllowed } from "./allowed.js";
import type { Detection } from "./detection.js";
import { insideEncodedRun } from "./encoded-runs.js";
import { insideMarker } from "./markers.js";
import { ALL_READERS } from "./readers.js";
import type { Reading } from "./reading.js";
import { VALIDATORS } from "./validators.js";

/** What filters, word starts and the test for markers may read before a match. */
export const HISTORY_BYTES = CONTEXT_BYTES + MAX_LEAD_IN_BYTES;
/** How much of a rule's fixed opening text a silence may release. */
const OPENING_RELEASE_BYTES = 4;

/** What one call, or one step of a stream, looks for. */
export interface Search {
  readonly profile: Detection;
  readonly scanner: Scanner;
  /** The profile's values and the caller's. From step to step, the caller's may gain values but lose none. */
  readonly known: readonly KnownValues[];
  readonly maxUndecided: number;
}

/** Plain data, in the offsets of its own text. */
export interface Finder extends RuleScan {
  /** For each set of known values: how many it had, and how far the search for them has got. */
  known: readonly { readonly count: number; readonly scan: KnownScan }[];
  /** What each reader has in progress, by its name. */
  readings: readonly (readonly [string, Reading])[];
  /** Gains each cue that a reader is given, if the caller of a step wants to know of them. */
  cues: Matches | undefined;
  /** Matches that wait for the next step, most because they may yet turn out to be inside a marker. */
  deferred: Matches | undefined;
  /** The detector and start of each growing match that is chance. The text that showed it may be gone. */
  spared: readonly (readonly [number, number])[];
  /** No match yet to come starts before this, but for those that are growing. */
  hold: number;
  /** The tape must keep the text from here on. */
  keepFrom: number;
}

const NONE: readonly never[] = [];
const scanners = new WeakMap<RuleSet, Scanner>();

/** This thread's scanner for the rules. */
export function scannerOf(rules: RuleSet): Scanner {
  const scanner = scanners.get(rules);
  return scanner ?? (scanners.set(rules, new Scanner(rules, VALIDATORS)).get(rules) as Scanner);
}

export function openFinder(offset: number): Finder {
  return {
    offset,
    runs: NONE,
    postponedFrom: offset,
    postponedHold: offset,
    needsRuns: true,
    onCandidate: undefined,
    known: NONE,
    readings: NONE,
    cues: undefined,
    deferred: undefined,
    spared: NONE,
    hold: offset,
    keepFrom: offset - HISTORY_BYTES,
  };
}

/** Whether nothing is in progress, so that a new finder could take over. */
export function isIdle({ runs, postponedFrom, readings, known, hold, offset }: Finder): boolean {
  if (known.some(({ scan }) => isOnTrail(scan))) return false;
  return runs.length === 0 && postponedFrom === offset && readings.length === 0 && hold === offset;
}

/** Forgets the candidates that began at the last byte, and hold nothing back. */
export function dropStartsAtLastByte(finder: Finder): void {
  const { offset, runs } = finder;
  finder.runs = runs.filter(({ holdBack }) => holdBack.earliest < offset - 1 || holdBack.hold < offset);
  if (finder.postponedFrom === offset - 1) finder.postponedFrom = finder.postponedHold;
}

/**
 * Reads on to the end of the tape. Adds to `found` the matches decided and those still growing, in no order.
 * If the rules found anything, it returns a borrowed list of the escapes.
 */
export function find(
  search: Search,
  finder: Finder,
  tape: Tape,
  last: boolean,
  found: Matches,
  starts?: Starts,
): Matches | undefined {
  const first = found.length;
  search.scanner.scan(finder, tape, last, search.maxUndecided, starts, found);
  const escapes = found.length > first ? borrowRows() : undefined;
  if (escapes) takeMatchesOf(search.profile.escapeDetector, found, first, escapes);
  if (finder.readings.length > 0 || found.length > first) runReaders(search, finder, tape, last, found, first);
  if (search.known.length > 0) findKnown(search, finder, tape, last, found);

  let hold = finder.postponedHold;
  let keepFrom = finder.postponedFrom;
  for (const { rule, holdBack } of finder.runs) {
    keepFrom = Math.min(keepFrom, holdBack.hold);
    if (holdBack.certain) addMatch(found, rule, holdBack.matched as number, holdBack.hold, true);
    else if (search.profile.rules.rules[rule].filters)
      keepFrom = Math.min(keepFrom, Math.max(holdBack.earliest, holdBack.hold - MAX_REACH_BYTES));
  }
  for (const { scan } of finder.known) hold = Math.min(hold, scan.hold);
  for (const [, reading] of finder.readings) {
    hold = Math.min(hold, reading.hold);
    keepFrom = Math.min(keepFrom, reading.keepFrom + HISTORY_BYTES);
  }
  const judgedTo = finder.hold;
  finder.hold = hold;
  if (found.length > first || finder.deferred) dropHarmless(search, finder, tape, last, found, first, judgedTo);
  for (const run of finder.runs) finder.hold = Math.min(finder.hold, holdOfRun(run, found, first));
  finder.keepFrom = Math.min(finder.hold, keepFrom) - HISTORY_BYTES;
  return escapes;
}

/** A candidate need not hold back what an earlier rule's growing match hides from the same start. */
function holdOfRun({ rule, holdBack: { hold } }: SuspendedRun, found: Matches, first: number): number {
  for (let match = first; match < found.length; match += ROW)
    if (isGrowing(found, match) && startOf(found, match) === hold && detectorOf(found, match) < rule)
      return endOfMatch(found, match);
  return hold;
}

/** The readers that have a cue among the new matches. */
function cuedReaders({ detectors }: Detection, found: Matches, first: number): string[] {
  const names: string[] = [];
  let latest: string | undefined;
  for (let match = first; match < found.length; match += ROW) {
    const { reader } = detectors[detectorOf(found, match)];
    if (reader !== undefined && reader !== latest && !names.includes(reader)) names.push(reader);
    latest = reader;
  }
  return names;
}

/** Takes each reader's cues out of the new matches, and lets it add its own. */
function runReaders(search: Search, finder: Finder, tape: Tape, last: boolean, found: Matches, first: number): void {
  const { profile, maxUndecided } = search;
  const { detectors } = profile;
  const cued = cuedReaders(profile, found, first);
  if (cued.length + finder.readings.length === 0) return;
  const readings: [string, Reading][] = [];
  const [cues, read] = [borrowRows(), borrowRows()];
  // Most often one reader has work, and then their order does not matter.
  for (const name of cued.length === 1 && finder.readings.length === 0 ? cued : profile.readers) {
    cues.length = 0;
    if (cued.includes(name))
      keepMatches(found, first, (match) => detectors[detectorOf(found, match)].reader !== name, cues);
    const before = finder.readings.find(([reader]) => reader === name)?.[1];
    if (cues.length === 0 && !before) continue;
    sortMatches(cues, detectors);
    for (let cue = 0; finder.cues && cue < cues.length; cue += ROW) copyRow(cues, cue, finder.cues);
    const reading = ALL_READERS[name]({ detection: profile, tape, last, maxUndecided, cues, found: read }, before);
    if (reading) readings.push([name, reading]);
  }
  for (let match = 0; match < read.length; match += ROW) copyRow(read, match, found);
  finder.readings = readings;
  returnRows(cues);
  returnRows(read);
}

function findKnown({ profile, known }: Search, finder: Finder, tape: Tape, last: boolean, found: Matches): void {
  const { hold } = finder;
  // A value added in mid-stream is looked for in the recent text too, so that the rest of one already begun is hidden.
  const from = Math.max(hold - CONTEXT_BYTES, tape.base);
  if (known.some(({ count }, index) => finder.known[index]?.count !== count)) {
    finder.known = known.map(({ count }, index) =>
      finder.known[index]?.count === count ? finder.known[index] : { count, scan: openKnownScan(from) },
    );
  }
  const add = (start: number, end: number): void => {
    if (end > hold) addMatch(found, profile.knownDetector, start, end);
  };
  for (let index = 0; index < known.length; index++) scanKnown(known[index], finder.known[index].scan, tape, last, add);
}

function opensWithMatch({ profile, scanner, maxUndecided }: Search, line: string): boolean {
  const found = newRows();
  scanner.scan(openFinder(0), tapeOf(Buffer.from(line)), true, maxUndecided, undefined, found);
  keepMatches(found, 0, (match) => startOf(found, match) === 0 && !profile.rules.rules[detectorOf(found, match)].isCue);
  return found.length > 0;
}

/** A match that starts before `judgedTo` was growing in an earlier step, and keeps the verdict that it got there. */
function dropHarmless(
  search: Search,
  finder: Finder,
  tape: Tape,
  last: boolean,
  found: Matches,
  first: number,
  judgedTo: number,
): void {
  const { profile, scanner } = search;
  const isToken = (line: string): boolean => opensWithMatch(search, line);
  const { deferred, spared } = finder;
  for (let match = 0; deferred && match < deferred.length; match += ROW)
    if (!isGrowing(deferred, match)) copyRow(deferred, match, found);
  finder.deferred = undefined;
  finder.spared = NONE;
  keepMatches(found, first, (match) => {
    const [detector, start, end] = [detectorOf(found, match), startOf(found, match), endOfMatch(found, match)];
    const growing = isGrowing(found, match);
    const isChance =
      profile.chanceRules[detector] === 1 &&
      (start < judgedTo
        ? spared.some(([rule, from]) => rule === detector && from === start)
        : insideEncodedRun(tape, start, end, growing, last, isToken));
    if (isChance && growing) finder.spared = [...finder.spared, [detector, start]];
    if (isChance) return false;
    const markers = detector === profile.knownDetector ? profile.fixedMarkers : profile.markers;
    const allowed = isAllowed(scanner.cache, profile, detector, tape, start, end, growing);
    const inside =
      allowed || (isChance === undefined ? undefined : insideMarker(scanner.cache, markers, tape, start, end, last));
    if (inside === undefined || (inside && growing)) {
      finder.deferred ??= newRows();
      copyRow(found, match, finder.deferred);
      finder.hold = Math.min(finder.hold, start);
    }
    return inside === false;
  });
}

/** Adds a match, up to where the finder has read, for each candidate that holds back text from before the offset. */
export function addUndecided(
  profile: Detection,
  finder: Finder,
  offset: number,
  found: Matches,
  readersFrom?: number,
): void {
  for (const { rule, holdBack } of finder.runs) {
    if (holdBack.hold < offset && !profile.rules.rules[rule].isCue)
      addMatch(found, rule, holdBack.matched ?? holdBack.hold, finder.offset);
  }
  // A few characters begin some spelling of a known value by chance.
  for (const { scan } of finder.known)
    if (scan.hold < Math.min(offset, finder.offset - MIN_KNOWN_BYTES))
      addMatch(found, profile.knownDetector, scan.hold, finder.offset);
  for (const [, { detector, hold, doubtful }] of finder.readings) {
    const ranges = (readersFrom !== undefined && doubtful) || [hold, finder.offset];
    for (let range = 0; hold < (readersFrom ?? offset) && range < ranges.length; range += 2)
      addMatch(found, detector, ranges[range], ranges[range + 1]);
  }
}

/** Hides and ends the candidates that hold back text from before the offset, as at the limit on undecided text. */
export function expire(profile: Detection, finder: Finder, offset: number): void {
  finder.deferred ??= newRows();
  addUndecided(profile, finder, offset, finder.deferred);
  finder.runs = finder.runs.filter(({ holdBack }) => holdBack.hold >= offset);
  finder.known = finder.known.map((each) =>
    each.scan.hold < offset ? { ...each, scan: openKnownScan(offset) } : each,
  );
  finder.readings = finder.readings.filter(([, { hold }]) => hold >= offset);
}

function releasableOf(ruleSet: RuleSet, run: SuspendedRun, tape: Tape): number {
  const { rule, holdBack } = run;
  const threads = threadsOf(run);
  const { bytes, base, length } = tape;
  let end = endOf(tape);
  // A later thread may be a value in progress, whatever the first one is.
  const starts = [holdBack.hold, ...threads.map((thread) => thread.spanStart)];
  for (const start of new Set(starts)) {
    if (start < holdBack.hold) continue;
    const opensMatch =
      !holdBack.certain && (start === holdBack.earliest || threads.some((thread) => thread.start === start));
    let at = opensMatch
      ? fixedOpeningEnd(ruleSet.rules[rule].program, bytes, start - base, length, OPENING_RELEASE_BYTES)
      : start - base;
    if (holdBack.matched === undefined) at = Math.max(at, start - base + ruleSet.rules[rule].silenceBytes);
    while (at < length && isBlank(bytes[at])) at++;
    end = Math.min(end, base + at);
  }
  return end;
}

/** How far a silence may release: over blanks and rules' fixed opening text, and never into a value. */
export function releasable(ruleSet: RuleSet, finder: Finder, tape: Tape): number {
  const { runs, known, readings, deferred } = finder;
  let end = endOf(tape);
  for (const run of runs) end = Math.min(end, releasableOf(ruleSet, run, tape));
  // What may become an escape has not been read. After a blank, it is no value's rest.
  if (end === finder.offset && isBlank(tape.bytes[end - 1 - tape.base])) end = endOf(tape);
  for (const { scan } of known) if (scan.hold < finder.offset) end = Math.min(end, scan.hold);
  for (const [, { hold, isWeak }] of readings) if (!isWeak) end = Math.min(end, hold);
  for (let match = 0; deferred && match < deferred.length; match += ROW) end = Math.min(end, startOf(deferred, match));
  return end;
}
