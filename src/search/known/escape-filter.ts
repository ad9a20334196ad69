// The gram search reads escapes as they stand, so it misses a head that has one. This looks again at each escape,
// as if it were the first in some head: what precedes it is then plain, and what follows is decoded.
import { isBlank } from "../../bytes.js";
import { readUnit, type Syntax, type Unit } from "./escapes.js";
import { hasGram, MAX_HEAD } from "./gram-filter.js";
import type { KnownValues } from "./known-values.js";

/** Past this many blanks, the lanes decide. Every escape in a long run of written blanks would otherwise read to the run's end. */
const MAX_BLANKS = 12;

const unit: Unit = { length: 0, symbols: 0, symbolCount: 0 };
const window = new Uint8Array(2 * MAX_HEAD);

export function isEscapeInHead(known: KnownValues, syntax: Syntax, text: Uint8Array, position: number): boolean {
  readUnit(syntax, text, position, true, unit);
  if (unit.length === 1 || (syntax !== "encoded" && known.headBytes[unit.symbols & 0xff] === 0)) return false;

  // The first probe ends at the escape, and the last starts at it or after it.
  const { gramLength, stride } = known.filter;
  const before = gramLength - 1;
  const lastProbe = Math.ceil(before / stride) * stride;
  for (let at = position - 1, free = before; free > 0; at--) {
    if (at < 0 || !isBlank(text[at])) window[--free] = text[at] ?? 0;
  }
  let filled = before;
  for (let at = position, blanks = 0; filled < lastProbe + gramLength && at < text.length; at += unit.length) {
    readUnit(syntax, text, at, true, unit);
    if (!isBlank(unit.symbols & 0xff)) {
      for (let index = 0; index < unit.symbolCount; index++) window[filled++] = unit.symbols >> (8 * index);
    } else if (++blanks > MAX_BLANKS) return true;
  }
  for (let probe = 0; probe <= lastProbe && probe + gramLength <= filled; probe += stride) {
    if (hasGram(known.filter, window, probe)) return true;
  }
  return false;
}
