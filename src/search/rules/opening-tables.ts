import { ANY_BYTE, membersOf } from "../../regex/byte-set.js";
import { WINDOW_BYTES } from "../../regex/program.js";
import { blurredWindow } from "../../regex/windows.js";
import { OPENING_BYTES, type OpeningTables, type Rule } from "./rule-set.js";

/** Tables that tell which rules may have begun a match at the end of a block, too late for the literal search. */
export function buildOpeningTables(rules: readonly Rule[]): OpeningTables {
  const words = Math.ceil(rules.length / 32);
  const byLength = new Int32Array((OPENING_BYTES + 1) * words);
  const byByte = new Int32Array(OPENING_BYTES * 256 * words);
  const longPrefixes: number[] = [];
  rules.forEach(({ program, prefilter }, index) => {
    if (!prefilter) return;
    const reach = prefilter.maxPrefix + WINDOW_BYTES - 1;
    if (reach > OPENING_BYTES) longPrefixes.push(index);
    const [word, bit] = [index >> 5, 1 << index];
    const length = Math.min(reach, OPENING_BYTES);
    const opening = blurredWindow(program, [program.start], length);
    for (let place = 0; place < length; place++) {
      byLength[(place + 1) * words + word] |= bit;
      for (const byte of membersOf(opening[place] ?? ANY_BYTE)) byByte[(place * 256 + byte) * words + word] |= bit;
    }
  });
  return { words, byLength, byByte, longPrefixes };
}
