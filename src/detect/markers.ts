import type { Tape } from "../decode/tape.js";
import { Neighbour } from "../regex/program.js";
import { matchEnd, UNDECIDED } from "../regex/search.js";
import type { Scanner } from "../search/rules/scanner.js";
import type { Finding } from "../search/span.js";

/** Whether a span lies wholly inside one marker that the text already holds. Undefined if only more text can tell. */
export function insideMarker(scanner: Scanner, tape: Tape, span: Finding, last: boolean): boolean | undefined {
  const { markers, markerBytes, markerOpenings, maxMarkerBytes } = scanner.ruleSet;
  const text = tape.bytes;
  const start = span.start - tape.base;
  const end = span.end - tape.base;
  let verdict: boolean | undefined = false;
  for (let at = start; at >= 0 && at >= end - maxMarkerBytes && markerBytes[text[at]]; at--) {
    if (!markerOpenings[text[at]]) continue;
    const dfa = scanner.cache.dfaOf(markers);
    const markerEnd = matchEnd(dfa, dfa.anchoredRow(Neighbour.Other), text, at, tape.length, last, end);
    if (markerEnd === UNDECIDED) verdict = undefined;
    else if (markerEnd >= end) return true;
  }
  return verdict;
}
