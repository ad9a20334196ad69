// A profile's `allow`: the values that it lets through every rule and sensitive key, but never past a known value.
import type { Tape } from "../decode/tape.js";
import type { DfaCache } from "../regex/dfa.js";
import { matchEnd } from "../regex/matcher.js";
import { Neighbour } from "../regex/program.js";
import type { Detection } from "./detection.js";

/** A stream holds a match back while it may still be allowed, and reads it again at each step. */
export const MAX_ALLOWED_BYTES = 4096;

/** Whether a match's text is allowed. For one that is still growing: whether it may yet be. */
export function isAllowed(
  cache: DfaCache,
  { allowed, knownDetector }: Detection,
  detector: number,
  { bytes, base }: Tape,
  start: number,
  end: number,
  growing = false,
): boolean {
  if (!allowed || detector === knownDetector || start < base || end - start > MAX_ALLOWED_BYTES) return false;
  const dfa = cache.dfaOf(allowed);
  return matchEnd(dfa, dfa.anchoredRow(Neighbour.Edge), bytes, start - base, end - base, !growing) >= 0;
}
