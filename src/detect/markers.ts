import type { Tape } from "../decode/tape.js";
import type { Dfa, DfaCache } from "../regex/dfa.js";
import { matchEnd, UNDECIDED } from "../regex/matcher.js";
import { Neighbour } from "../regex/program.js";
import type { Markers } from "./detection.js";

const GLANCE_BYTES = 6;

/** Whether a range lies wholly inside one marker that the text already holds. Undefined if only more text can tell. */
export function insideMarker(
  cache: DfaCache,
  markers: Markers,
  { bytes, base, length }: Tape,
  start: number,
  end: number,
  last: boolean,
): boolean | undefined {
  // Most addresses and numbers soon have a byte that no marker has, which saves the walk back through the words before.
  for (let at = start; at < Math.min(end, start + GLANCE_BYTES); at++)
    if (!markers.bytes[bytes[at - base]]) return false;
  let verdict: boolean | undefined = false;
  let dfa: Dfa | undefined;
  for (let at = start - base; at >= 0 && base + at >= end - markers.maxBytes && markers.bytes[bytes[at]]; at--) {
    // A match may open with the `Bearer ` before a placeholder.
    if (!markers.openings[bytes[at]] && at < start - base) continue;
    dfa ??= cache.dfaOf(markers.program);
    const markerEnd = matchEnd(dfa, dfa.anchoredRow(Neighbour.Other), bytes, at, length, last, end - base);
    if (markerEnd === UNDECIDED) verdict = undefined;
    else if (markerEnd >= end - base) return true;
  }
  return verdict;
}

/** Whether all of the text is one marker. */
export function isMarker(cache: DfaCache, markers: Markers, bytes: Uint8Array): boolean {
  return insideMarker(cache, markers, { bytes, base: 0, length: bytes.length }, 0, bytes.length, true) === true;
}
