// What the judge measures of a value: its kinds of character, its rarity, and its words.
import { endBeforePlaceholder } from "../../decode/placeholder-shape.js";
import { startsWord } from "./names.js";
import { MEASURED_BYTES, NOISE_BITS, rarityOf } from "./rarity.js";
import { listsOf, type Vocabulary, WORD_LISTS } from "./vocabulary.js";

/** A longer value is judged by its opening. */
export const JUDGED_BYTES = 256;

/** Noise in small letters alone costs about this much less a letter than other noise. Only a long run can show it. */
const SMALL_LETTER_BITS = 1;
const LEAST_RUN_BYTES = 12;

const PATTERNS = [/[a-z]/, /[A-Z]/, /\d/, /[ \t]/, /[._]/, /[-/]/, /[!@#$%^&*+=~?]/, /[()[\]{}<>|\\:;,"'`]/, /./s];
const [Lower, Upper, Digit, Blank, Joiner, Hyphen, Symbolic, Markup, Foreign] = PATTERNS.map((_, bit) => 1 << bit);
const Letter = Lower | Upper;
/** The kinds of character, as bits. */
export const Kind = { Upper, Letter, Digit, Blank, Joiner, Hyphen, Symbolic, Markup, Foreign };
export const KINDS = Uint16Array.from(
  { length: 256 },
  (_, byte) => 1 << PATTERNS.findIndex((kind) => kind.test(String.fromCharCode(byte))),
);

/** `text[start..end)`. */
export interface Value {
  readonly text: Uint8Array;
  readonly start: number;
  readonly end: number;
  readonly kinds: number;
  readonly digits: number;
  readonly rarity: number;
}

export interface Words {
  count: number;
  /** How many are those of sentences and messages. */
  common: number;
  /** The lists that have the first word, any word, and the value as a whole. */
  first: number;
  any: number;
  whole: number;
}

export function measure(text: Uint8Array, start: number, end: number): Value {
  const ownEnd = endBeforePlaceholder(text, start, end);
  let kinds = ownEnd < end ? Markup : 0;
  let digits = 0;
  for (let at = start, stop = Math.min(ownEnd, start + MEASURED_BYTES); at < stop; at++) {
    const kind = KINDS[text[at]];
    kinds |= kind;
    if (kind === Digit) digits++;
  }
  const length = Math.min(end - start, MEASURED_BYTES);
  const allowance = kinds === Lower && length >= LEAST_RUN_BYTES ? length * SMALL_LETTER_BITS : 0;
  return { text, start, end, kinds, digits, rarity: rarityOf(text, start, ownEnd) + allowance };
}

/** Letters that read as a word, or as several joined. */
export function isPlainWord({ kinds, rarity }: Value): boolean {
  return !(kinds & ~(Letter | Joiner | Foreign)) && rarity < NOISE_BITS;
}

/** Letters and digits that are no words. Most secrets are such, and no reading speaks against them. */
export function isGenerated({ kinds, rarity, start, end }: Value): boolean {
  const least = Math.max(NOISE_BITS, Math.min(2 * (end - start), MEASURED_BYTES));
  return (kinds & ~Letter) === Digit && kinds !== Digit && rarity >= least;
}

export function wordsIn(vocabulary: Vocabulary, { text, start, end }: Value): Words {
  const stop = Math.min(end, start + JUDGED_BYTES);
  const words = { count: 0, common: 0, first: 0, any: 0, whole: listsOf(vocabulary, text, start, stop) };
  for (let from = start, to = start + 1; from < stop; from = to++) {
    if (!(KINDS[text[from]] & Letter)) continue;
    while (to < stop && !startsWord(text, to, stop)) to++;
    const lists = listsOf(vocabulary, text, from, to);
    if (words.count++ === 0) words.first = lists;
    if (lists & (WORD_LISTS.prose | WORD_LISTS.message)) words.common++;
    // `at` ends the name of a setting, and says nothing in a sentence.
    words.any |= lists & WORD_LISTS.prose ? lists & ~WORD_LISTS.harmless : lists;
  }
  return words;
}
