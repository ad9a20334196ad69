// The one judge of whether a named value is a secret, for text and for structured fields.
//
// A placeholder or a reference never is. Under a strong name, in the syntax of data, all else is. Otherwise the name,
// the syntax and the value each add points or take them away, and the value is hidden if the sum is over zero.
import { latin1 } from "../../bytes.js";
import { isContainer, type Name, Strength, startsWord } from "./names.js";
import {
  CONSTANT,
  EXPRESSION,
  IDENTIFIER,
  isPlaceholder,
  MEMBER,
  MINIFIED,
  PATTERN,
  QUANTITY,
  TYPE,
} from "./placeholders.js";
import { MEASURED_BYTES, NOISE_BITS, rarityOf } from "./rarity.js";
import { ADDED, listsOf, SENSITIVE, type Vocabulary, WORD_LISTS } from "./vocabulary.js";

/** What the syntax around a value may show, with its words in `rules explain` and its points. */
const SIGNS = {
  Literal: ["a literal", 2],
  Tight: ["no blank after the name", 1],
  Variable: ["a variable of the environment", 3],
  Query: ["a parameter", 1],
  Argument: ["an argument", 0],
  Quoted: ["a string", 0],
  Minified: ["dense code", 0],
  InCall: ["a named argument", 0],
  InSentence: ["within a sentence", -1],
  Indented: ["written as code often is", -1],
  WordsFollow: ["more follows", -4],
  Prose: ["prose", -6],
  Call: ["part of a call", -7],
  Statement: ["a statement", -7],
  Echo: ["it repeats the name", -30],
} as const;
const SIGN_POINTS = Object.values(SIGNS);

/** A bit for each. A structured field has `Literal` alone. */
export const Sign = Object.fromEntries(Object.keys(SIGNS).map((sign, bit) => [sign, 1 << bit])) as Readonly<
  Record<keyof typeof SIGNS, number>
>;
const { Literal, Variable, Query, Argument, Minified, InCall, Indented, InSentence, Prose, Call, Statement, Echo } =
  Sign;
const DATA = Literal | Variable | Query;
const NOT_DATA = Call | Prose | Statement | Echo;

/** By strength: the name's words in `rules explain`, its points, and the fewest bytes that a secret has under it. */
const NAMES = [
  ["a harmless name", -99, 0],
  ["a faint word alone", -11, 8],
  ["a faint name", -6, 8],
  ["a weak name", -2, 6],
  ["an ambiguous name", 1, 4],
  ["a secret's name", 4, 4],
  ["a password's name", 4, 3],
] as const;

export const JUDGED_BYTES = 256;
const BITS_PER_POINT = 6;
const MAX_RARITY_POINTS = 6;
const LEAST_KEY_BYTES = 16;
/** An expression opens with words, however odd its arguments are. */
const CALLEE_BYTES = 12;
const { code, prose, message, harmless } = WORD_LISTS;

/** The kinds of character, as bits. Letters of other scripts, dots and underscores have none. */
const KIND_PATTERNS = [/[A-Za-z]/, /\d/, /[ \t]/, /[-/]/, /[!@#$%^&*+=~?]/, /[()[\]{}<>|\\:;,"'`]/];
const [LETTER, DIGIT, BLANK, HYPHEN, SYMBOL, MARKUP] = KIND_PATTERNS.map((_, bit) => 1 << bit);
const KINDS = Uint8Array.from(
  { length: 256 },
  (_, byte) => 2 ** KIND_PATTERNS.findIndex((kind) => kind.test(String.fromCharCode(byte))),
);

/** `text[start..end)`, and what one pass over its opening shows. */
export interface Value {
  readonly text: Uint8Array;
  readonly start: number;
  readonly end: number;
  readonly kinds: number;
  readonly rarity: number;
}

export function measure(text: Uint8Array, start: number, end: number): Value {
  let kinds = 0;
  for (let at = start, stop = Math.min(end, start + MEASURED_BYTES); at < stop; at++) kinds |= KINDS[text[at]];
  return { text, start, end, kinds, rarity: rarityOf(text, start, end) };
}

/** Letters and digits that are no words. Most secrets are such, and they need none of the tests that take a string. */
export function isGenerated({ kinds, rarity, start, end }: Value): boolean {
  return (
    kinds === (LETTER | DIGIT) &&
    rarity >= Math.max(NOISE_BITS, end - start > MEASURED_BYTES ? MEASURED_BYTES : 2 * (end - start))
  );
}

/** A phrase, or where `phraseOnly` is not set, one word. */
export function isPlainWords({ kinds, rarity }: Value, phraseOnly: boolean): boolean {
  return (kinds & BLANK) !== 0 || (kinds === LETTER && rarity < NOISE_BITS && !phraseOnly);
}

/** How many words a value has, how many of them are those of sentences, and the lists of its first and of any. */
function wordsIn(
  vocabulary: Vocabulary,
  { text, start, end }: Value,
): Record<"count" | "common" | "first" | "any", number> {
  const words = { count: 0, common: 0, first: 0, any: 0 };
  const stop = Math.min(end, start + JUDGED_BYTES);
  for (let from = start, to = start + 1; from < stop; from = to++) {
    if (KINDS[text[from]] !== LETTER) continue;
    while (to < stop && !startsWord(text, to, stop)) to++;
    const lists = listsOf(vocabulary, text, from, to);
    if (words.count++ === 0) words.first = lists;
    if (lists & (prose | message)) words.common++;
    words.any |= lists;
  }
  return words;
}

const isCapitalized = ({ text, start }: Value): boolean => text[start] >= 0x41 && text[start] <= 0x5a;

/** Whether a value's words read as a sentence, and not as a passphrase. */
export function isSentence(vocabulary: Vocabulary, signs: number, value: Value): boolean {
  const { count, common, first, any } = wordsIn(vocabulary, value);
  const isTopical = (any & (SENSITIVE | message | harmless)) !== 0;
  if (value.text[value.end - 1] === 0x2e || first & (code | harmless) || (isCapitalized(value) && isTopical))
    return true;
  return common > (isTopical || isCapitalized(value) || signs & InSentence ? 0 : (count - 1) / 2);
}

/** What the value is, if it only stands for a secret or speaks of one. */
function standIn(vocabulary: Vocabulary, signs: number, value: Value, written: string): string | undefined {
  const { text, start, end, kinds, rarity } = value;
  if (isPlaceholder(written, rarity)) return "a placeholder or a reference";
  if (QUANTITY.test(written)) return "a quantity or a version";
  if (TYPE.test(written) || PATTERN.test(written)) return "a type or a pattern";
  const { count, first, any } = wordsIn(vocabulary, value);
  const isCode =
    (signs & Minified && MINIFIED.test(written)) ||
    (first & code && MEMBER.test(written)) ||
    (signs & NOT_DATA && CONSTANT.test(written)) ||
    (rarityOf(text, start, Math.min(end, start + CALLEE_BYTES)) < NOISE_BITS && EXPRESSION.test(written));
  if (isCode && !(signs & Literal)) return "an expression";
  const isLabel = /^[A-Z][^A-Z]/.test(written) && !(signs & Variable);
  if (
    kinds & BLANK &&
    (any & message || (isLabel && any & SENSITIVE)) &&
    !written.includes("=") &&
    isSentence(vocabulary, signs, value)
  )
    return "a label or a message";
  return listsOf(vocabulary, text, start, end) & SENSITIVE && (count !== 1 || isLabel) && !(signs & Variable)
    ? "a name"
    : undefined;
}

/** Adds up a score, and words its parts if there is a list for them. */
class Score {
  sum = 0;
  constructor(private readonly reasons: string[] | undefined) {}

  add(reason: string, points: number): void {
    this.sum += points;
    if (points !== 0) this.reasons?.push(`${reason} ${points > 0 ? "+" : ""}${points}`);
  }

  exempt(reason: string): false {
    this.reasons?.splice(0, this.reasons.length, reason);
    return false;
  }
}

/** For a value that people may have written. */
function scoreWords(score: Score, vocabulary: Vocabulary, signs: number, value: Value, written: string): void {
  const { kinds } = value;
  const { count, common, any } = wordsIn(vocabulary, value);
  const mayBeCode = (!(signs & (DATA | Argument)) || signs & NOT_DATA) && !(kinds & (BLANK | HYPHEN));
  // `password: secret` is how the weakest passwords look.
  const isLazy = /^(?:secret|password)$/.test(written) && !(signs & (Statement | Indented | InCall));
  const lists = any | listsOf(vocabulary, value.text, value.start, value.end);
  const isVariable = lists & (code | SENSITIVE) || (signs & Indented && (count > 1 || written.length < 6));
  if (mayBeCode && isVariable && !isLazy && /^[\w$.>:&*!-]+$/.test(written))
    score.add("the words of a variable", kinds & DIGIT && !(signs & Statement) ? -3 : -7);
  else if (count > 0 && !(kinds & DIGIT) && (count === common || (count === 1 && any & (code | harmless))))
    score.add("common words", -6);
  else if (kinds & BLANK && isSentence(vocabulary, signs, value)) score.add("a sentence", -6);
  if (/^[a-z][\w.-]*\/[a-z]{2}|^[a-z][a-z.]+\/\d/.test(written)) score.add("a path", -3);
  if (/^[A-Z]{2,6}-?\d{1,4}$/.test(written)) score.add("the name of a standard", -3);
  if (kinds & MARKUP || written.includes("...")) score.add("brackets or punctuation", -3);
}

/** The points that take only a pass over the value's bytes. */
function scoreShape(score: Score, name: Name, signs: number, value: Value): void {
  const { start, end, kinds } = value;
  const { strength, lists, vague } = name;
  score.add(NAMES[strength][0], NAMES[strength][1]);
  if (lists & ADDED) score.add("added by the policy", 2);
  else if (vague || isContainer(name)) score.add("a plural, or a later word that no list has", -2);
  if (vague && kinds & BLANK && isCapitalized(value)) score.add("a label", -6);
  else if (strength >= Strength.Secret && signs & DATA && !(signs & NOT_DATA))
    score.add("data under a strong name", 12);
  for (let bit = 0; signs >> bit > 0; bit++)
    if ((signs >> bit) & 1) score.add(SIGN_POINTS[bit][0], SIGN_POINTS[bit][1]);
  if (kinds & BLANK) return;

  const rarity = Math.max(Math.min(Math.round(value.rarity / BITS_PER_POINT), MAX_RARITY_POINTS), 0);
  const others = strength > Strength.Weak || value.rarity >= NOISE_BITS ? DIGIT | SYMBOL : DIGIT;
  if (kinds & LETTER && kinds & others) score.add("letters with digits or symbols", strength > Strength.Weak ? 4 : 3);
  if (kinds === DIGIT && (signs & Prose || (signs & Sign.WordsFollow && strength === Strength.Password)))
    score.add("a number", 6);
  score.add("unlike words and code", rarity);
  if (rarity > 1 && end - start >= LEAST_KEY_BYTES) score.add("as long as a key", 5);
}

/** Whether a word could be a secret on any line at all. Of what a line shows, only `Variable` adds points. */
export function mayBeSecret(name: Name, signs: number, value: Value): boolean {
  const score = new Score(undefined);
  scoreShape(score, name, name.strength > Strength.Lone ? signs | Variable : signs, value);
  return score.sum > 0;
}

/** `signs` is a sum of `Sign`s. `reasons` gains the parts of the score, or the one reason why there is none. */
export function judge(vocabulary: Vocabulary, name: Name, signs: number, value: Value, reasons?: string[]): boolean {
  const { text, start, end } = value;
  const score = new Score(reasons);
  if (end - start < NAMES[name.strength][2]) return score.exempt("too short");
  scoreShape(score, name, signs, value);
  // What follows takes a string, and can only take points away.
  const isLone = name.strength === Strength.Lone && !(signs & Query);
  if ((score.sum <= 0 && !reasons) || (isGenerated(value) && !isLone)) return score.sum > 0;
  const written = latin1(text, start, Math.min(end, start + JUDGED_BYTES));
  const exemption = standIn(vocabulary, signs, value, written);
  if (exemption) return score.exempt(exemption);
  if (name.strength <= Strength.Weak && /^[a-z]+\d$/.test(written)) score.add("a numbered word", -3);
  if (signs & Prose && /^-{0,2}[a-z_]{3,}=[A-Za-z<]/.test(written)) score.add("a setting", -6);
  if (isLone && IDENTIFIER.test(written)) score.add("an id", -9);
  if (value.rarity < NOISE_BITS) scoreWords(score, vocabulary, signs, value, written);
  return score.sum > 0;
}
