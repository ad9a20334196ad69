// Text that stops short may be whole, or a secret that a pause or the margin has cut. `export KEY=abc` and `echo hello`
// could both go on as one, and must show. So a candidate is *suspect* only if more than its own letters speak for it.
import { latin1 } from "../../bytes.js";
import { newRows, ROW } from "../../decode/rows.js";
import { endOf, sliceOf, type Tape, tapeOf } from "../../decode/tape.js";
import type { Finder, Search } from "../../detect/finder.js";
import { openScan, scanTape } from "../../detect/scan.js";
import { fixedOpeningEnd } from "../../regex/opening.js";
import { endOfMatch, startOf } from "../../search/matches.js";
import { isDistinctive } from "./memory.js";

const MAX_OPENING_BYTES = 32;
/** A known value has no opening, so its first bytes stand for one. */
const KNOWN_OPENING_BYTES = 3;
const MAX_VALUE_BYTES = 256;
/** `ghp_`, `AKIA` and `eyJ`, but no word. */
const VENDOR_OPENING = /^(?!.[a-z]*$)\S{3,}$/;
/** `://app:` and `/services/`. A port or a variable may stand there too. */
const ADDRESS_CONTEXT = /\S\S[:/]$/;
const PORT_OR_VARIABLE = /^(?:\d{1,5}(?![A-Za-z\d])|[$<{])/;
const NAME_CONTEXT = /..[:="' ]$/s;
const LAST_VALUE = /[^\s:="']*$/;
const IN_PROSE = /\w $/;
/** After a name such as `password`, even this is hidden. */
const PLAIN_ENDING = Buffer.from("qzxwvk");

/** Where the match starts that the text would end in, if it went on with a few letters. */
function probedFrom(search: Search, tape: Tape): number {
  const [end, found] = [endOf(tape), newRows()];
  const longer = tapeOf(Buffer.concat([sliceOf(tape, tape.base, end), PLAIN_ENDING]), tape.base);
  scanTape(search, openScan(tape.base), longer, true, found);
  let from = end;
  for (let match = 0; match < found.length; match += ROW)
    if (endOfMatch(found, match) > end) from = Math.min(from, startOf(found, match));
  return from;
}

/** Where the earliest suspect value of `minBytes` or more starts, or else the end of the tape, which the finder has read. */
export function suspectFrom(search: Search, { runs, known, readings }: Finder, tape: Tape, minBytes: number): number {
  const { bytes, base, length } = tape;
  const end = endOf(tape);
  const textOf = (from: number, to: number): string => latin1(bytes, Math.max(from - base, 0), to - base);
  const isRandom = (from: number): boolean =>
    !/\s/.test(textOf(from, end)) && isDistinctive(bytes, from - base, length);
  const starts = known.map(({ scan }) => scan.hold).filter((hold) => hold + KNOWN_OPENING_BYTES + minBytes <= end);
  for (const { rule, holdBack } of runs) {
    const { program, isCue } = search.profile.rules.rules[rule];
    const { hold, earliest } = holdBack;
    if (isCue || hold + minBytes > end) continue;
    const value = base + fixedOpeningEnd(program, bytes, hold - base, length, MAX_OPENING_BYTES);
    const [context, opening] = [textOf(earliest, hold), textOf(hold, value)];
    const isSuspect =
      (VENDOR_OPENING.test(opening) && textOf(hold - 1, hold) !== "$") ||
      (ADDRESS_CONTEXT.test(context) && !PORT_OR_VARIABLE.test(textOf(value, end))) ||
      ((opening.length > 1 || NAME_CONTEXT.test(context)) && isRandom(value));
    if (isSuspect) starts.push(value);
  }
  const held = Math.min(end, ...readings.map(([, { hold }]) => hold));
  const value = end - (LAST_VALUE.exec(textOf(Math.max(held, end - MAX_VALUE_BYTES), end))?.[0].length ?? 0);
  if (isRandom(value)) starts.push(value);
  else if (value + minBytes <= end && !IN_PROSE.test(textOf(value - 2, value)))
    starts.push(Math.max(probedFrom(search, tape), value));
  return Math.min(end, ...starts.filter((start) => start + minBytes <= end));
}
