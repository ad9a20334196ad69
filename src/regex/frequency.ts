// A rough prior for logs, code and prose. It only ranks literals: a wrong guess costs time, never a match.

import { isBlank } from "../bytes.js";
import { type ByteSet, byteRange, membersOf } from "./byte-set.js";

const LETTERS_BY_USE = "etaoinsrlcdhumpfgbvywkxjqz";
const RUN_POWER = 0.3;
/** A pattern that takes a tab or a space mostly does so where one is to be expected. */
const [INDENTATION, INDENTATION_CHANCE] = ["\t ", 0.8];
const COMMON_PUNCTUATION = "\n\"'(),-./:;=_";

function weightOf(byte: number): number {
  const character = String.fromCharCode(byte);
  const rank = byte < 0x80 ? LETTERS_BY_USE.indexOf(character.toLowerCase()) : -1;
  if (rank >= 0) return (byte >= 0x61 ? 70 : 9) * 0.89 ** rank + 2;
  if (character === " ") return 130;
  if (character >= "0" && character <= "9") return 16;
  if (COMMON_PUNCTUATION.includes(character)) return 12;
  return byte > 0x20 && byte < 0x7f ? 2 : 0.5;
}

const WEIGHTS = Array.from({ length: 256 }, (_, byte) => weightOf(byte));
const TOTAL = WEIGHTS.reduce((sum, weight) => sum + weight);

/** Ordinary text, but for a share of its bytes, which are drawn evenly from the characters. */
function leaning(characters: string, share: number): Float64Array {
  const chances = Float64Array.from(WEIGHTS, (weight) => (weight / TOTAL) * (1 - share));
  for (const byte of Buffer.from(characters, "latin1")) chances[byte] += share / characters.length;
  return chances;
}

const DIGITS = "0123456789";
const LETTERS = byteRange(0x41, 0x5a) + byteRange(0x61, 0x7a);

/** Bytes are far from independent, since text comes in stretches of one kind. Each has its share, and its own chances. */
export const TEXT_KINDS = [
  { share: 0.38, chances: leaning(" ", 0) },
  { share: 0.4, chances: leaning("eeetttaaooiinnssrrlcdmpu", 0.6) },
  { share: 0.1, chances: leaning(`${DIGITS}${DIGITS}0000011122..::-     `, 0.9) },
  { share: 0.01, chances: leaning(`${DIGITS}abcdef`, 0.95) },
  { share: 0.02, chances: leaning(DIGITS + LETTERS, 0.95) },
  { share: 0.02, chances: leaning(" ", 0.8) },
  { share: 0.02, chances: leaning(byteRange(0x80, 0xef), 0.95) },
];

/** Whether a set stands for a class of characters, and not for a letter or a few. */
function isWide(set: ByteSet): boolean {
  return membersOf(set).length > 4;
}

const chances = new Map<ByteSet, number>();

/** The chance that the next byte is in the set. Digits, letters and blanks come in runs, so a set of them tells little. */
export function setChance(set: ByteSet): number {
  let chance = chances.get(set);
  if (chance === undefined) {
    const members = membersOf(set);
    const alone = members.reduce((sum, byte) => sum + WEIGHTS[byte] / TOTAL, 0);
    const comesInRuns = (isWide(set) && members[0] < 0x80) || members.some(isBlank);
    chance = set === INDENTATION ? INDENTATION_CHANCE : comesInRuns ? alone ** RUN_POWER : alone;
    chances.set(set, chance);
  }
  return chance;
}
