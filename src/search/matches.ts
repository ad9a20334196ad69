// A *match* says that a detector wants a range of a text hidden. It is a row of numbers, and never holds the text.
import { addRow, borrowRows, copyRow, ROW, type Rows, returnRows } from "../decode/rows.js";
import { spend, willAllocate } from "../meter.js";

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

/** By start, and then by the rank of the detector. Of one detector's, a growing match comes first, and then the longest. */
export function sortMatches(matches: Matches, detectors: readonly { readonly rank: number }[]): void {
  const { numbers, length } = matches;
  const compare = (one: number, other: number): number =>
    numbers[one + START] - numbers[other + START] ||
    detectors[numbers[one] >> 1].rank - detectors[numbers[other] >> 1].rank ||
    (numbers[one] ^ 1) - (numbers[other] ^ 1) ||
    numbers[other + END] - numbers[one + END];
  let sortedTo = ROW;
  while (sortedTo < length && compare(sortedTo - ROW, sortedTo) <= 0) sortedTo += ROW;
  spend(sortedTo * 2);
  if (sortedTo >= length) return;

  willAllocate(length * 4);
  const order: number[] = [];
  for (let match = 0; match < length; match += ROW) order.push(match);
  order.sort((one, other) => {
    spend(COMPARISON_STEPS);
    return compare(one, other);
  });
  const sorted = borrowRows();
  for (const match of order) copyRow(matches, match, sorted);
  [matches.numbers, sorted.numbers] = [sorted.numbers, numbers];
  returnRows(sorted);
}
