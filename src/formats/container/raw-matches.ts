// The log is scanned as it stands too, since a rule may be meant for its records. But there a reader may take another
// stream's line for a value, and `.*` runs on over the end of a record. So those matches are sifted by the parts.
import { copyRow, firstOver, forgetRows, newRows, shrinkRows } from "../../decode/rows.js";
import { PRIVATE_KEYS } from "../../detect/private-keys.js";
import {
  addMatch,
  detectorOf,
  END,
  endOfMatch,
  isGrowing,
  keepMatches,
  type Matches,
  moveMatches,
  sortMatches,
  startOf,
} from "../../search/matches.js";
import type { Profile } from "../profile.js";
import { ESCAPED_FEED_BYTES, type Part } from "./parts.js";

/** Plain data. */
export interface Sieve {
  /** The text of the parts that a match may yet start in. Each is written as a match, of detector 1 if an output has scanned it. */
  readonly parts: Matches;
  /** Matches that start in a line which has yet to be read. */
  readonly unsifted: Matches;
  unsiftedFrom: number;
}

const UNRANKED = [{ rank: 0 }, { rank: 0 }];

export function openSieve(): Sieve {
  return { parts: newRows(), unsifted: newRows(), unsiftedFrom: 0 };
}

export function notePart(
  { parts }: Sieve,
  { start, end, isFinal, isEscaped }: Part,
  from: number,
  isScanned: boolean,
): void {
  addMatch(parts, Number(isScanned), Math.max(start, from), isFinal && isEscaped ? end - ESCAPED_FEED_BYTES : end);
}

/** Sifts one step's matches. The log has been read up to `readTo`, and no match of a later step starts before `hold`. */
export function sift(
  { credentials, detectors, namedRules, knownDetector }: Profile,
  sieve: Sieve,
  raw: Matches,
  readTo: number,
  hold: number,
): void {
  const { parts, unsifted } = sieve;
  if (readTo > sieve.unsiftedFrom) moveMatches(unsifted, raw);
  sieve.unsiftedFrom = readTo;
  sortMatches(parts, UNRANKED);
  let keepFrom = Math.min(hold, readTo);
  keepMatches(raw, 0, (match) => {
    const [detector, start, growing] = [detectorOf(raw, match), startOf(raw, match), isGrowing(raw, match)];
    if (start >= readTo) {
      if (!growing) copyRow(raw, match, unsifted);
      return false;
    }
    if (growing) keepFrom = Math.min(keepFrom, start);
    const part = firstOver(parts, END, start);
    if (part === parts.length || start < startOf(parts, part) || detector === knownDetector) return true;
    const overruns = growing || endOfMatch(raw, match) > endOfMatch(parts, part);
    // A pair's name may come on a later line, for which an output does not wait.
    if (namedRules[detector] === 1 && detector !== credentials.detectors.pair) return false;
    if (detectorOf(parts, part) === 1) return !overruns && detectors[detector].reader !== PRIVATE_KEYS;
    if (overruns && !growing) raw.numbers[match + END] = endOfMatch(parts, part);
    return true;
  });
  forgetRows(parts, firstOver(parts, END, keepFrom));
  shrinkRows(parts);
}
