// A private key, or a known value of several lines, may be logged one line to a row. As in JSON Lines, a scan of the raw
// text runs through the rows and carries "inside a key" from each to the next, so that no row waits for another.
import { borrowRows, ROW, returnRows } from "../../decode/rows.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { dropStartsAtLastByte } from "../../detect/finder.js";
import { PRIVATE_KEYS } from "../../detect/private-keys.js";
import type { Sink } from "../../redact/writer.js";
import {
  addMatch,
  detectorOf,
  endOfMatch,
  isGrowing,
  type Matches,
  sortMatches,
  startOf,
} from "../../search/matches.js";
import type { Call } from "../format.js";
import { hideText, isTextIdle, scanRecordText, type Text } from "../text.js";
import { findersOf } from "../text-scan.js";

const NO_SINK: Sink = { edit() {}, redacted() {}, found() {} };

/**
 * Takes the scan through the row that starts at `rowStart` and ends the input. `found` gains its matches there, in order
 * and in the row's offsets. Returns the scan if it has anything in progress.
 */
export function scanRow(
  call: Call,
  text: Text,
  input: Tape,
  rowStart: number,
  last: boolean,
  found: Matches,
): Text | undefined {
  const { detectors } = call.profile;
  const end = endOf(input);
  const all = borrowRows();
  scanRecordText(call, text, input, rowStart, last, all);
  for (let match = 0; match < all.length; match += ROW) {
    const detector = detectorOf(all, match);
    const matchEnd = isGrowing(all, match) ? end : endOfMatch(all, match);
    // Any other rule would run on over the delimiters. Those read each cell by itself.
    if (matchEnd > rowStart && (detectors[detector].kind === "known" || detectors[detector].reader === PRIVATE_KEYS))
      addMatch(found, detector, Math.max(startOf(all, match) - rowStart, 0), matchEnd - rowStart);
  }
  sortMatches(found, detectors);
  // With nothing to hide, this only lets go of the row.
  all.length = 0;
  hideText(call, text, input, all, end, NO_SINK);
  returnRows(all);
  for (const finder of findersOf(text)) {
    finder.runs = [];
    finder.readings = finder.readings.filter(([reader]) => reader === PRIVATE_KEYS);
    dropStartsAtLastByte(finder);
  }
  return isTextIdle(text, input) ? undefined : text;
}
