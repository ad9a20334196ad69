// A *match* says that a detector wants a range of a text hidden. It is a row of numbers, and never holds the text.
import { addRow, borrowRows, copyRow, ROW, type Rows, reserveRows, returnRows } from "../decode/rows.js";
import { spend } from "../meter.js";

export type Matches = Rows;

/** The columns of a match's half-open range. */
export const START = 1;
export const END = 2;

const [MATCH_STEPS, COMPARISON_STEPS] = [20, 10];

/** A `growing` match is certain but has not ended. It comes again in the next step, longer or complete. */
export function addMatch(matches: Matches, detector: number, start: number, end: number, growing = false): void {
  addRow(matches, detector * 2 + (growing ? 1 : 0), start, end);
}

export function detectorOf({ numbers }: Matches, match: number): number {
  return numbers[match] >> 1;
}

export function startOf({ numbers }: Matches, match: number): number {
  return numbers[match + START];
}

export function endOfMatch({ numbers }: Matches, match: number): number {
  return numbers[match + END];
}

export function isGrowing({ numbers }: Matches, match: number): boolean {
  return (numbers[match] & 1) === 1;
}

/** Adds a match with another range, if that is not empty. */
export function addMoved(matches: Matches, match: number, start: number, end: number, target: Matches): void {
  if (start < end) addRow(target, matches.numbers[match], start, end);
}

/** Of the matches from `first` on, keeps those that pass. The others go to `rest`, if it is given. */
export function keepMatches(matches: Matches, first: number, passes: (match: number) => boolean, rest?: Matches): void {
  const { numbers, length } = matches;
  let kept = first;
  for (let match = first; match < length; match += ROW) {
    spend(MATCH_STEPS);
    if (passes(match)) for (let column = 0; column < ROW; column++) numbers[kept++] = numbers[match + column];
    else if (rest) copyRow(matches, match, rest);
  }
  matches.length = kept;
}

/** Of the matches from `first` on, moves one detector's to `target`. */
export function takeMatchesOf(detector: number, matches: Matches, first: number, target: Matches): void {
  const { numbers, length } = matches;
  let kept = first;
  spend(length - first);
  for (let match = first; match < length; match += ROW) {
    if (detectorOf(matches, match) === detector) copyRow(matches, match, target);
    else for (let column = 0; column < ROW; column++) numbers[kept++] = numbers[match + column];
  }
  matches.length = kept;
}

/** Adds all of one list to another, and leaves it empty. */
export function moveMatches(matches: Matches, target: Matches): void {
  spend(matches.length);
  for (let match = 0; match < matches.length; match += ROW) copyRow(matches, match, target);
  matches.length = 0;
}

type Ranks = readonly { readonly rank: number }[];

function compare({ numbers }: Matches, detectors: Ranks, one: number, other: number): number {
  return (
    numbers[one + START] - numbers[other + START] ||
    detectors[numbers[one] >> 1].rank - detectors[numbers[other] >> 1].rank ||
    (numbers[one] ^ 1) - (numbers[other] ^ 1) ||
    numbers[other + END] - numbers[one + END]
  );
}

/** A *run* is a stretch of matches that are in order. */
function endOfRun(matches: Matches, detectors: Ranks, start: number): number {
  let end = Math.min(start + ROW, matches.length);
  while (end < matches.length && compare(matches, detectors, end - ROW, end) <= 0) end += ROW;
  spend((end - start) * 2);
  return end;
}

/** Merges the runs two by two into `merged`, and returns how many that leaves. */
function mergeRuns(matches: Matches, detectors: Ranks, merged: Matches): number {
  let runs = 0;
  for (let start = 0; start < matches.length; start = merged.length, runs++) {
    const middle = endOfRun(matches, detectors, start);
    const end = endOfRun(matches, detectors, middle);
    for (let one = start, other = middle; merged.length < end; ) {
      spend(COMPARISON_STEPS);
      const takesOne = other === end || (one < middle && compare(matches, detectors, one, other) <= 0);
      copyRow(matches, takesOne ? one : other, merged);
      if (takesOne) one += ROW;
      else other += ROW;
    }
  }
  return runs;
}

/**
 * By start, and then by the rank of the detector. Of one detector's, a growing match comes first, and then the longest.
 * An array's own sort would take over three times the list's memory in one go, before a job could be given up.
 */
export function sortMatches(matches: Matches, detectors: Ranks): void {
  if (endOfRun(matches, detectors, 0) === matches.length) return;
  const merged = borrowRows();
  reserveRows(merged, matches.length);
  for (let runs = Infinity; runs > 1; merged.length = 0) {
    runs = mergeRuns(matches, detectors, merged);
    [matches.numbers, merged.numbers] = [merged.numbers, matches.numbers];
  }
  returnRows(merged);
}
