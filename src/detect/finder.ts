// All that looks for spans in one text: the rules and each set of known values, less what is a marker already.

import { endOf, type Tape } from "../decode/tape.js";
import { isBlank } from "../regex/bytes.js";
import { fixedOpeningEnd } from "../regex/opening.js";
import { MAX_LEAD_IN_BYTES } from "../regex/program.js";
import { type KnownScan, openKnownScan, scanKnown } from "../search/known/known-scan.js";
import { KNOWN_MARKER, KNOWN_RULE, type KnownValues } from "../search/known/known-values.js";
import type { Starts } from "../search/rules/block.js";
import { CONTEXT_BYTES, MAX_REACH_BYTES } from "../search/rules/filters.js";
import type { RuleSet } from "../search/rules/rule-set.js";
import type { SuspendedRun } from "../search/rules/run.js";
import type { RuleScan, Scanner } from "../search/rules/scanner.js";
import { type Span, spanOf } from "../search/span.js";
import { insideMarker } from "./markers.js";

/** What filters, word starts and the test for markers may read before a match. */
export const HISTORY_BYTES = CONTEXT_BYTES + MAX_LEAD_IN_BYTES;
/** How much of a rule's fixed opening text a silence may release. */
const OPENING_RELEASE_BYTES = 4;

/** Plain data, in the offsets of its own text. */
export interface Finder extends RuleScan {
  /** One for each set of known values that it has met. */
  known: readonly KnownScan[];
  /** Spans that may yet turn out to be inside a marker. */
  doubtful: readonly Span[];
  /** No span yet to come starts before this, but for those that are growing. */
  hold: number;
  /** The tape must keep the text from here on. */
  keepFrom: number;
}

/** What one step of a stream looks for. */
export interface Wanted {
  readonly scanner: Scanner;
  /** Sets may be added from step to step, but none removed. */
  readonly known: readonly KnownValues[];
  readonly maxUndecided: number;
  readonly last: boolean;
}

const NONE: readonly never[] = [];

export function openFinder(offset: number): Finder {
  return { offset, runs: NONE, known: NONE, doubtful: NONE, hold: offset, keepFrom: offset - HISTORY_BYTES };
}

/** What a suspended run has matched or is holding, up to `end`. */
function spanUpTo({ rules }: RuleSet, { rule, standing }: SuspendedRun, end: number, growing: boolean): Span {
  return spanOf(rules[rule].id, standing.matched ?? standing.hold, end, rule, rules[rule].marker, growing);
}

function scanKnownSets(wanted: Wanted, finder: Finder, tape: Tape, found: Span[]): void {
  // A value added in mid-stream is looked for in the recent text too, so that the rest of one already begun is hidden.
  const from = Math.max(finder.hold - CONTEXT_BYTES, 0);
  if (finder.known.length < wanted.known.length)
    finder.known = wanted.known.map((_, index) => finder.known[index] ?? openKnownScan(from));
  for (let index = 0; index < wanted.known.length; index++)
    scanKnown(wanted.known[index], finder.known[index], tape, wanted.last, found);
}

/** Reads on to the end of the tape. Returns the spans decided, and those still growing, in no order. */
export function find(wanted: Wanted, finder: Finder, tape: Tape, starts?: Starts): Span[] {
  const { scanner, last } = wanted;
  const { rules } = scanner.ruleSet;
  const found: Span[] = finder.doubtful.length > 0 ? finder.doubtful.filter((span) => !span.growing) : [];
  scanner.scan(finder, tape, last, wanted.maxUndecided, starts, found);
  scanKnownSets(wanted, finder, tape, found);

  let hold = endOf(tape);
  let earliest = hold;
  for (const run of finder.runs) {
    const { rule, standing } = run;
    hold = Math.min(hold, standing.hold);
    if (standing.certain) found.push(spanUpTo(scanner.ruleSet, run, standing.hold, true));
    else if (rules[rule].filters)
      earliest = Math.min(earliest, Math.max(standing.earliest, standing.hold - MAX_REACH_BYTES));
  }
  for (const scan of finder.known) hold = Math.min(hold, scan.hold);

  let decided = 0;
  let doubtful: Span[] | undefined;
  for (const span of found) {
    const inside = insideMarker(scanner, tape, span, last);
    if (inside === false) found[decided++] = span;
    else if (inside === undefined || span.growing) {
      doubtful ??= [];
      doubtful.push(span);
      hold = Math.min(hold, span.start);
    }
  }
  if (decided < found.length) found.length = decided;
  finder.doubtful = doubtful ?? NONE;
  finder.hold = hold;
  finder.keepFrom = Math.min(hold, earliest) - HISTORY_BYTES;
  return found;
}

/** Passes over the rest of the tape unread, if no match is in progress. Returns whether it did. */
export function skipRest(finder: Finder, tape: Tape): boolean {
  const end = endOf(tape);
  // The search for known values starts afresh a little way back, which must not be in what it has read.
  if (finder.runs.length > 0 || finder.hold < finder.offset || end - finder.offset < HISTORY_BYTES) return false;
  Object.assign(finder, openFinder(end));
  return true;
}

function releasableOf(ruleSet: RuleSet, { rule, standing, state, registers }: SuspendedRun, tape: Tape): number {
  const { bytes, base, length } = tape;
  let end = endOf(tape);
  // A later thread may be a value in progress, whatever the first one is.
  const starts = [
    standing.hold,
    ...state.threads.map(({ tags }) => registers[tags.open >= 0 ? tags.open : tags.start]),
  ];
  for (const start of new Set(starts)) {
    if (start < standing.hold) continue;
    const opensMatch =
      !standing.certain &&
      (start === standing.earliest || state.threads.some(({ tags }) => registers[tags.start] === start));
    let at = opensMatch
      ? fixedOpeningEnd(ruleSet.rules[rule].program, bytes, start - base, length, OPENING_RELEASE_BYTES)
      : start - base;
    while (at < length && isBlank(bytes[at])) at++;
    end = Math.min(end, base + at);
  }
  return end;
}

/** How far a silence may release: over blanks and rules' fixed opening text, and never into a value. */
export function releasable(ruleSet: RuleSet, finder: Finder, tape: Tape): number {
  let end = endOf(tape);
  for (const run of finder.runs) end = Math.min(end, releasableOf(ruleSet, run, tape));
  for (const scan of finder.known) end = Math.min(end, scan.hold);
  for (const span of finder.doubtful) end = Math.min(end, span.start);
  return end;
}

/** Hides and ends the candidates that hold from before `offset`, as at the limit. */
export function expire(ruleSet: RuleSet, finder: Finder, offset: number): void {
  const overdue = finder.runs.filter(({ standing }) => standing.hold < offset);
  finder.runs = finder.runs.filter((run) => !overdue.includes(run));
  const overdueKnown = finder.known.filter((scan) => scan.hold < offset);
  finder.known = finder.known.map((scan) => (scan.hold < offset ? openKnownScan(offset) : scan));
  finder.doubtful = [
    ...finder.doubtful,
    ...overdue.map((run) => spanUpTo(ruleSet, run, finder.offset, false)),
    ...overdueKnown.map((scan) => spanOf(KNOWN_RULE, scan.hold, finder.offset, -1, KNOWN_MARKER)),
  ];
}
