// Most secrets are one generated run of letters and digits. Such a span is known from its bytes in one pass, which
// spares it the many tests that tell an odd value from code, a placeholder or a word.
import { isAlphanumeric, isDigit } from "../../bytes.js";

const LEAST_LENGTH = 16;
const JUDGED_BYTES = 64;
/** A run of letters scores 1 and a number 2. Even a name such as `utf8ToUint8Array` gets no more than this. */
const NAME_SCORE_PER_BYTE = 0.5;
const CASE_BIT = 0x20;

/** Whether the span opens with letters and digits that take turns more often than in any name. */
export function isPlainToken(text: Uint8Array, start: number, end: number): boolean {
  if (end - start < LEAST_LENGTH) return false;
  const stop = Math.min(end, start + JUDGED_BYTES);
  let numbers = 0;
  let runs = 0;
  let previous = 0;
  for (let at = start; at < stop; at++) {
    const byte = text[at];
    if (!isAlphanumeric(byte)) return false;
    if (isDigit(byte)) {
      if (!isDigit(previous)) numbers++;
    } else if (at === start || isDigit(previous) || (previous & ~byte & CASE_BIT) !== 0) runs++;
    previous = byte;
  }
  return numbers > 0 && runs + 2 * numbers > NAME_SCORE_PER_BYTE * (stop - start);
}
