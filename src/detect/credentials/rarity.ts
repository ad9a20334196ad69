// Measures how little a value reads like words or code, by what each character costs after the one before it.
import { PAIR_COSTS } from "./pair-costs.js";

/** Words and code cost about 4.5 bits a character, and what generators make 7 to 9. */
const NEUTRAL_BITS = 5.8;
/** A value this rare is a generated one, even if by chance it looks like a template or like code. */
export const NOISE_BITS = 26;
/** A long value is measured by its opening. */
export const MEASURED_BYTES = 64;

/** A column for each printable character. All other bytes share the last, at a cost that says nothing. */
const WIDTH = 96;
const COLUMNS = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 0x20 && byte < 0x7f ? byte - 0x20 : WIDTH - 1));
const EXCESS = new Float32Array(WIDTH * WIDTH);
for (const [row, costs] of PAIR_COSTS.trim().split("\n").entries())
  for (let column = 0; column < costs.length; column++)
    EXCESS[row * WIDTH + column] = Number.parseInt(costs[column], 16) - NEUTRAL_BITS;

/** In bits: about -20 for `userPassword`, 0 for `wren5520x`, and 55 for 16 random letters and digits. */
export function rarityOf(text: Uint8Array, start: number, end: number): number {
  let bits = 0;
  for (let at = start, previous = 0, stop = Math.min(end, start + MEASURED_BYTES); at < stop; at++) {
    const column = COLUMNS[text[at]];
    bits += EXCESS[previous * WIDTH + column];
    previous = column;
  }
  return bits;
}
