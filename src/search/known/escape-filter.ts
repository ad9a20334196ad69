// The gram search reads escapes as they stand, so it misses a head that has one. This looks again at each escape,
// as if it were the first in some head: what precedes it is then plain, and what follows is decoded.
import { isBlank } from "../../bytes.js";
import { spend } from "../../meter.js";
import { hasGram, MAX_HEAD } from "./gram-filter.js";
import type { KnownValues } from "./known-values.js";
import { IN_ENCODING, isBase64, readUnit, type Syntax, unit } from "./units.js";

/** Past this many blanks, the walks decide. Every escape in a long run of written blanks would otherwise read to the run's end. */
const MAX_BLANKS = 12;
/** So they do at a long nest of escapes, which would be read again from each of its bytes. */
const MAX_UNIT_BYTES = 6;
const ESCAPE_STEPS = 30;
const WINDOW_STEPS = 300;

const window = new Uint8Array(2 * MAX_HEAD);

export function isEscapeInHead({ filter }: KnownValues, syntax: Syntax, text: Uint8Array, position: number): boolean {
  spend(ESCAPE_STEPS);
  readUnit(syntax, text, position, true);
  if (unit.length === 1 || (syntax !== IN_ENCODING && filter.headBytes[unit.symbols & 0xff] === 0)) return false;
  // An encoding is wrapped only after one of its own characters. Most lines of code and prose end in another.
  const previous = text[position - 1];
  if (syntax === IN_ENCODING && isBlank(unit.symbols) && !isBase64(previous) && !isBlank(previous)) return false;
  spend(WINDOW_STEPS);

  // The first probe ends at the escape, and the last starts at it or after it.
  const { gramLength, stride } = filter;
  const before = gramLength - 1;
  const lastProbe = Math.ceil(before / stride) * stride;
  for (let at = position - 1, free = before; free > 0; at--) {
    if (at < 0 || !isBlank(text[at])) window[--free] = text[at] ?? 0;
  }
  let filled = before;
  for (let at = position, blanks = 0; filled < lastProbe + gramLength && at < text.length; at += unit.length) {
    readUnit(syntax, text, at, true);
    if (unit.length > MAX_UNIT_BYTES) return true;
    if (!isBlank(unit.symbols & 0xff)) {
      for (let index = 0; index < unit.symbolCount; index++) window[filled++] = unit.symbols >> (8 * index);
    } else if (++blanks > MAX_BLANKS) return true;
  }
  for (let probe = 0; probe <= lastProbe && probe + gramLength <= filled; probe += stride) {
    if (hasGram(filter, window, probe)) return true;
  }
  return false;
}
