// What the judge measures of a value: its kinds of character, its rarity, and its words.
import { BACKSLASH } from "../../bytes.js";
import { endBeforePlaceholder } from "../../decode/placeholder-shape.js";
import { startsWord } from "./names.js";
import { MEASURED_BYTES, NOISE_BITS, rarityOf } from "./rarity.js";
import { listsOf, type Vocabulary, WORD_LISTS } from "./vocabulary.js";

/** A longer value is judged by its opening. */
export const JUDGED_BYTES = 256;

/** Noise in small letters alone costs about this much less a letter than other noise. Only a long run can show it. */
const SMALL_LETTER_BITS = 1;
const LEAST_RUN_BYTES = 12;
/** Most minified code stays under this, and 99 in 100 generated passwords of mixed case are over it. */
const NOISE_BITS_PER_BYTE = 2;
export const LEAST_KEY_BYTES = 16;
/** More than a time and a counter have. */
const LEAST_KEY_DIGITS = 24;
/** Of the runs of digits in a key, which a name has few of. */
const LEAST_KEY_NUMBERS = 2;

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
  /** How many runs of digits a letter follows. */
  readonly numbers: number;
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
  let numbers = 0;
  for (let at = start, stop = Math.min(ownEnd, start + MEASURED_BYTES); at < stop; at++) {
    const kind = KINDS[text[at]];
    kinds |= kind;
    if (kind !== Digit) continue;
    digits++;
    if (at + 1 < stop && KINDS[text[at + 1]] & Letter) numbers++;
  }
  const length = Math.min(end - start, MEASURED_BYTES);
  const allowance = kinds === Lower && length >= LEAST_RUN_BYTES ? length * SMALL_LETTER_BITS : 0;
  return { text, start, end, kinds, digits, numbers, rarity: rarityOf(text, start, ownEnd) + allowance };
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

/** Too rare for its length to be code, whatever its characters are. */
export function isNoise({ rarity, start, end }: Value): boolean {
  return rarity >= Math.max(NOISE_BITS, NOISE_BITS_PER_BYTE * Math.min(end - start, MEASURED_BYTES));
}

/** A digest, a UUID or a key in one case, which may not measure as rare if it is mostly digits. */
export function hasKeyDigits({ kinds, digits, numbers, start, end }: Value): boolean {
  if (!(kinds & Letter) || kinds & ~(Letter | Digit | Hyphen) || end - start < LEAST_KEY_BYTES) return false;
  const isOneRun = !(kinds & Hyphen) && (kinds & Letter) !== Letter;
  return digits >= LEAST_KEY_DIGITS || (isOneRun && numbers >= LEAST_KEY_NUMBERS);
}

/** The first part of a value that looks like a key, where these kinds of character stand between the parts. */
export function keyWithin({ text, start, end }: Value, between: number): Value | undefined {
  const stop = Math.min(end, start + JUDGED_BYTES);
  for (let from = start, to = start; from <= stop - LEAST_KEY_BYTES; from = ++to) {
    while (to < stop && !(KINDS[text[to]] & between)) to++;
    // Words in `\u` escapes measure as noise too.
    if (to - from < LEAST_KEY_BYTES || text[from] === BACKSLASH) continue;
    const part = measure(text, from, to);
    if (part.rarity >= NOISE_BITS || hasKeyDigits(part)) return part;
  }
  return undefined;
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
