// The log is scanned as it stands too, since a rule may be meant for its records. But there a reader may take another
// stream's line for a value, and `.*` runs on over the end of a record. So those matches are sifted by the parts.
import { copyRow, firstOver, forgetRows, newRows, shrinkRows } from "../../decode/rows.js";
import type { Tape } from "../../decode/tape.js";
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
import { ESCAPED_FEED_BYTES, type Part, startsInHead } from "./parts.js";

/** Plain data. */
export interface Sieve {
  /** The text of the parts that a match may yet start in. Each is written as a match, of detector 1 if an output has scanned it. */
  readonly parts: Matches;
  /** The matches in the line that has yet to be read, where its text starts, and where the first of them does. */
  readonly unsifted: Matches;
  waitsAt: number;
  hold: number;
}

const UNRANKED = [{ rank: 0 }, { rank: 0 }];

export function openSieve(): Sieve {
  return { parts: newRows(), unsifted: newRows(), waitsAt: Infinity, hold: Infinity };
}

export function notePart(
  { parts }: Sieve,
  { start, end, isFinal, isEscaped }: Part,
  from: number,
  isScanned: boolean,
): void {
  addMatch(parts, Number(isScanned), Math.max(start, from), isFinal && isEscaped ? end - ESCAPED_FEED_BYTES : end);
}

/**
 * Sifts one step's matches, and returns the new hold. No match of a later step starts before `hold`, and `waitsAt` is where
 * the text starts of a line that has yet to be read.
 */
export function sift(
  profile: Profile,
  sieve: Sieve,
  input: Tape,
  raw: Matches,
  hold: number,
  waitsAt = Infinity,
): number {
  const { credentials, detectors, namedRules } = profile;
  const { parts, unsifted } = sieve;
  if (waitsAt !== sieve.waitsAt) {
    moveMatches(unsifted, raw);
    sieve.waitsAt = sieve.hold = waitsAt;
  }
  sortMatches(parts, UNRANKED);
  let keepFrom = hold;
  keepMatches(raw, 0, (match) => {
    const [detector, start, end] = [detectorOf(raw, match), startOf(raw, match), endOfMatch(raw, match)];
    const growing = isGrowing(raw, match);
    // A pair's name may come on a later line, for which an output does not wait.
    const isNamed = namedRules[detector] === 1 && detector !== credentials.detectors.pair;
    if ((namedRules[detector] === 1 || detectors[detector].reader) && startsInHead(input, start, end)) return false;
    // A value may have been read with the head before it.
    const place = isNamed ? end + 1 : start;
    if (place >= waitsAt) {
      if (!growing) copyRow(raw, match, unsifted);
      sieve.hold = Math.min(sieve.hold, start);
      return false;
    }
    if (growing) keepFrom = Math.min(keepFrom, start);
    const part = firstOver(parts, END, start);
    if (part === parts.length || place < startOf(parts, part)) return true;
    if (isNamed) return false;
    const overruns = growing || end > endOfMatch(parts, part);
    if (detectorOf(parts, part) === 1) return !overruns && detectors[detector].reader !== PRIVATE_KEYS;
    if (overruns && !growing) raw.numbers[match + END] = endOfMatch(parts, part);
    return true;
  });
  forgetRows(parts, firstOver(parts, END, Math.min(keepFrom, sieve.hold)));
  shrinkRows(parts);
  return Math.min(hold, sieve.hold);
}
