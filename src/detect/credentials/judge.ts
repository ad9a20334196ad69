// The one judge of whether a named value is a secret, for text and for structured fields. The name, the syntax and the
// value each add points or take them away, and the value is hidden if the sum is over zero.
import { latin1 } from "../../bytes.js";
import {
  hasKeyDigits,
  isGenerated,
  isNoise,
  JUDGED_BYTES,
  KINDS,
  Kind,
  keyWithin,
  LEAST_KEY_BYTES,
  type Value,
  type Words,
  wordsIn,
} from "./measure.js";
import { isContainer, type Name, Strength } from "./names.js";
import { NOISE_BITS, rarityOf } from "./rarity.js";
import { isChosen, isPlaceholder, opensWithSigns, SHAPES } from "./stand-ins.js";
import { ADDED, SENSITIVE, type Vocabulary, WORD_LISTS } from "./vocabulary.js";

/** What the syntax around a value may show, with its words in `rules explain` and its points. */
const SIGNS = {
  Literal: ["a literal", 2],
  Tight: ["no blank after the name", 1],
  Variable: ["a variable of the environment, or a header", 3],
  Query: ["a parameter", 1],
  Argument: ["an argument", 0],
  Quoted: ["a string", 0],
  Member: ["a member of a record", 0],
  Cell: ["a table's cell", 0],
  Dense: ["among code", 0],
  InSentence: ["within a sentence", -1],
  Indented: ["written as code often is", -1],
  WordsFollow: ["more follows", -4],
  Prose: ["prose", -6],
  Call: ["part of a call", -7],
  Statement: ["a statement", -7],
  Operand: ["after an operator", 0],
  Echo: ["it repeats the name", -30],
} as const;
const SIGN_POINTS = Object.values(SIGNS);
type Signs = Readonly<Record<keyof typeof SIGNS, number>>;
/** A bit for each. */
export const Sign = Object.fromEntries(Object.keys(SIGNS).map((sign, bit) => [sign, 1 << bit])) as Signs;
const { Literal, Tight, Variable, Query, Argument, Member, Dense, Indented, WordsFollow, Prose } = Sign;
const NOT_DATA = Sign.Call | Prose | Sign.Statement | Sign.Echo;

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

/** More than all else can add. */
export const DECISIVE = -40;
const BITS_PER_POINT = 6;
const MAX_RARITY_POINTS = 6;
/** More than a count has. */
const LEAST_TOKEN_DIGITS = 8;
/** An expression opens with words, however odd its arguments are. */
const CALLEE_BYTES = 12;
const { code, message, harmless, pin } = WORD_LISTS;
const { Letter, Digit, Blank, Joiner, Hyphen, Symbolic, Markup, Foreign } = Kind;

/** What `factsOf` may find, as bits beside the signs. */
const FACTS = Array.from({ length: 15 }, (_, bit) => 1 << (SIGN_POINTS.length + bit));
const [Always, Rare, OpensRare, Noise, HoldsKey, Chosen, Pin, Doubtful, ...OTHER_FACTS] = FACTS;
const [LoneKey, OpensCode, Identifier, Term, Common, Sentence, Message] = OTHER_FACTS;
/** A password may by chance open as code does. So no such reading counts against one that shows how it was made. */
const MADE = Noise | HoldsKey | Chosen;

/** What a value's reading takes away: if it has any of some signs and facts, none of some others, and a shape. */
const READINGS: readonly (readonly [reason: string, points: number, any: number, none: number, shape?: RegExp])[] = [
  ["a label or a message", DECISIVE, Message, 0, /^[^=]*$/],
  ["a name", DECISIVE, Term, Variable],
  ["an expression", DECISIVE, OpensCode, Literal | MADE, SHAPES.member],
  ["an expression", DECISIVE, Always, Literal | OpensRare, SHAPES.callWithString],
  ["an expression", DECISIVE, Always, Literal | OpensRare | Noise | Chosen, SHAPES.expression],
  ["minified code", DECISIVE, Dense, Literal | HoldsKey, SHAPES.logic],
  ["minified code", DECISIVE, Dense, Literal | MADE, SHAPES.minified],
  ["a constant", DECISIVE, NOT_DATA | WordsFollow, Literal | MADE, SHAPES.constant],
  ["a variable", DECISIVE, WordsFollow | Sign.Statement, Literal | Variable, SHAPES.variable],
  ["a type or a pattern", DECISIVE, Always, HoldsKey, SHAPES.typeOrPattern],
  ["a list of choices", DECISIVE, Always, MADE, SHAPES.choices],
  ["a link", DECISIVE, Always, Literal | Variable | MADE, SHAPES.link],
  ["a ruled line, or a mask", DECISIVE, Always, 0, SHAPES.ruled],
  ["a version", DECISIVE, Always, HoldsKey, SHAPES.version],
  ["a quantity or a standard", -16, Always, Pin, SHAPES.quantity],
  ["an id", -9, LoneKey, Query, SHAPES.id],
  ["a public key", -9, LoneKey, Query, SHAPES.publicKey],
  ["an alphabet", -16, Doubtful, 0, /XYZabcdefgh|xyzABCDEFGH/],
  ["the words of a variable", -7, Identifier, Rare],
  ["common words", -6, Common | Sentence, Rare | Identifier],
  ["a setting, or the name of an object", -6, Prose, Rare, SHAPES.inProse],
  ["a numbered word", -3, Doubtful, 0, /^[a-z]+\d$/],
  ["a path, or punctuation", -3, Always, Rare, SHAPES.punctuated],
];

const isData = (signs: number): boolean =>
  !(signs & NOT_DATA) && ((signs & (Literal | Variable | Query)) !== 0 || (signs & (Tight | Dense)) === Tight);
const isCapitalized = ({ text, start }: Value): boolean => KINDS[text[start]] === Kind.Upper;

/** Whether a value's words read as a sentence, and not as a passphrase. */
export function isSentence({ count, common, first, any }: Words, signs: number, value: Value): boolean {
  if (value.rarity >= NOISE_BITS) return false;
  const isTopical = (any & (SENSITIVE | message | harmless)) !== 0;
  if (value.text[value.end - 1] === 0x2e || first & (code | harmless)) return true;
  if (isCapitalized(value)) return isTopical || common > 0;
  return common > (isTopical || signs & Sign.InSentence ? 0 : (count - 1) / 2);
}

function isIdentifier({ count, any, whole }: Words, signs: number, { kinds }: Value, written: string): boolean {
  const isDoubtful = signs & Doubtful;
  const amongCode = signs & (Sign.Statement | Indented | Dense) || (signs & WordsFollow && !(kinds & Digit));
  if (signs & (Variable | Query | Argument | (isDoubtful ? 0 : Literal)) && !(signs & NOT_DATA)) return false;
  // `password: secret` is how the weakest passwords look.
  if (amongCode ? SHAPES.numbered.test(written) : kinds & Digit || /^(?:secret|password)$/.test(written)) return false;
  const hasItsWords = (any | whole) & (code | SENSITIVE) || (signs & Indented && (count > 1 || written.length < 6));
  return Boolean(hasItsWords) && !(kinds & Hyphen) && /^[\w$.>:&*!)]+$/.test(written);
}

function factsOf({ strength, vague }: Name, signs: number, value: Value, words: Words, written: string): number {
  const { text, start, end, kinds, rarity } = value;
  const { count, common, first, any, whole } = words;
  const isLabel = !(signs & Variable) && /^[A-Z][^A-Z]/.test(written);
  let facts = signs | Always | (strength === Strength.Lone ? LoneKey : 0);
  // A string after a name in a list may be just the next name.
  if (strength <= Strength.Weak || (signs & Sign.Call && (vague || signs & WordsFollow))) facts |= Doubtful;
  if (rarity >= NOISE_BITS) facts |= Rare;
  if (rarityOf(text, start, Math.min(end, start + CALLEE_BYTES)) >= NOISE_BITS) facts |= OpensRare;
  if (isNoise(value)) facts |= Noise;
  if (keyWithin(value, ~(Letter | Digit))) facts |= HoldsKey;
  if (kinds === Digit && strength === Strength.Password && !(signs & (NOT_DATA | WordsFollow))) facts |= Pin;
  if (first & code) facts |= OpensCode;
  if (isIdentifier(words, facts, value, written)) facts |= Identifier;
  if (whole & SENSITIVE && (count !== 1 || isLabel) && !(kinds & Symbolic && signs & Literal)) facts |= Term;
  if (
    count > 0 &&
    !(kinds & Digit) &&
    (count === common ? (signs & (Tight | Literal)) !== Tight : count === 1 && any & (code | harmless))
  )
    facts |= Common;
  if (kinds & Blank && isSentence(words, signs, value))
    facts |=
      (any & message && (!(signs & Variable) || isCapitalized(value) || any & SENSITIVE)) ||
      (isLabel && any & SENSITIVE)
        ? Sentence | Message
        : Sentence;
  return facts;
}

/** Words a part of the score, if there is a list for them. */
function part(reasons: string[] | undefined, reason: string, points: number): number {
  if (points !== 0) reasons?.push(`${reason} ${points > 0 ? "+" : ""}${points}`);
  return points;
}

/** The points that take only a pass over the value's bytes. All others are negative. */
function scoreShape(name: Name, signs: number, value: Value, reasons?: string[]): number {
  const { start, end, kinds, digits } = value;
  const { strength, lists, vague } = name;
  if (end - start < NAMES[strength][2]) return part(reasons, "too short", DECISIVE);
  if (signs & Sign.Operand && !isNoise(value)) return part(reasons, "an operand", DECISIVE);
  let sum = part(reasons, NAMES[strength][0], NAMES[strength][1]);
  if (lists & ADDED) sum += part(reasons, "added by the policy", 2);
  else if (vague || isContainer(name)) sum += part(reasons, "a plural, or a later word that no list has", -2);
  if (vague && kinds & Blank && isCapitalized(value)) sum += part(reasons, "a label", -6);
  else if (strength >= Strength.Secret && isData(signs)) sum += part(reasons, "data under a strong name", 12);
  // Words around a value make it likely to be one of them, which a key is not.
  const isKey = !(kinds & (Blank | Markup | Joiner)) && value.rarity >= 2 * NOISE_BITS;
  for (let left = isKey ? signs & ~(WordsFollow | Sign.InSentence) : signs; left !== 0; left &= left - 1) {
    const sign = SIGN_POINTS[31 - Math.clz32(left & -left)];
    sum += part(reasons, sign[0], sign[1]);
  }
  if (kinds & Blank) return sum;

  const rarity = Math.max(Math.min(Math.round(value.rarity / BITS_PER_POINT), MAX_RARITY_POINTS), 0);
  const isDoubtful = strength === Strength.Weak || strength === Strength.Ambiguous;
  const isLong = end - start >= LEAST_KEY_BYTES;
  if (
    kinds & (Letter | Foreign) &&
    kinds & (strength > Strength.Weak || value.rarity >= NOISE_BITS ? Digit | Symbolic : Digit)
  ) {
    sum += part(reasons, "letters with digits or symbols", strength > Strength.Weak ? 4 : 3);
    // Names in code have few digits. In prose, `pass` is a verb.
    const isOdd =
      digits > (kinds & Symbolic ? 0 : 1) && !(kinds & (isLong ? Hyphen | Markup | Joiner : Hyphen | Markup));
    if (isOdd && !vague && strength >= Strength.Weak && !(strength === Strength.Ambiguous && signs & Prose))
      sum += part(reasons, "unlike any name", 6);
  } else if (!(kinds & ~Letter) && value.rarity >= NOISE_BITS) sum += part(reasons, "letters that spell nothing", 4);
  if (kinds === Digit && (signs & Prose || lists & pin || (signs & WordsFollow && strength >= Strength.Secret)))
    sum += part(reasons, "a number", 6);
  else if (kinds === Digit && isDoubtful && digits >= LEAST_TOKEN_DIGITS && !isContainer(name))
    sum += part(reasons, "a long number", 8);
  if ((rarity > 1 && isLong) || hasKeyDigits(value)) sum += part(reasons, "as long as a key", 5);
  return sum + part(reasons, "unlike words and code", rarity);
}

/** Whether a word could be a secret whatever follows it, which can only take points away or make it a phrase. */
export function mayBeSecret(name: Name, signs: number, value: Value): boolean {
  return (name.strength > Strength.Weak && !(signs & Prose)) || scoreShape(name, signs, value) > 0;
}

/** A key may have a label before it, and after it a remark, or the rest of the line if its quote is not closed. */
function keyAmongWords(value: Value): Value | undefined {
  const key = value.kinds & Blank ? keyWithin(value, Blank) : undefined;
  return key && SHAPES.publicKey.test(latin1(value.text, value.start, key.end)) ? undefined : key;
}

/** `signs` is a sum of `Sign`s. `reasons` gains the parts of the score. */
export function judge(vocabulary: Vocabulary, name: Name, signs: number, value: Value, reasons?: string[]): boolean {
  const key = keyAmongWords(value);
  return isSecret(vocabulary, name, signs, key && isSecret(vocabulary, name, signs, key) ? key : value, reasons);
}

function isSecret(vocabulary: Vocabulary, name: Name, signs: number, value: Value, reasons?: string[]): boolean {
  const { text, start, end, kinds } = value;
  let sum = scoreShape(name, signs, value, reasons);
  // Most values need no reading, which takes a string.
  const isStrongData = name.strength >= Strength.Secret && isData(signs);
  const isPlain = isStrongData && (kinds & ~Letter) === Digit && KINDS[text[start]] & Letter;
  if (isPlain || (isGenerated(value) && name.strength !== Strength.Lone) || (sum <= 0 && !reasons)) return sum > 0;

  const written = latin1(text, start, Math.min(end, start + JUDGED_BYTES));
  if (isStrongData && opensWithSigns(written)) return sum > 0;
  const words = wordsIn(vocabulary, value);
  // In a record a slot must name what it stands for, since `$ecret` and `@Welcome@` are passwords there. So is `<Otter42>` anywhere.
  const chosen = isChosen(written) ? Chosen : 0;
  const isStrict =
    ((signs & Member && signs & Literal) || chosen !== 0) &&
    !((words.any | words.whole) & (SENSITIVE | code | message | harmless));
  if (isPlaceholder(written, value.rarity, !isStrict))
    return sum + part(reasons, "a placeholder or a reference", DECISIVE) > 0;
  const facts = factsOf(name, signs, value, words, written) | chosen;
  for (const [reason, points, any, none, shape] of READINGS) {
    if (facts & any && !(facts & none) && (!shape || shape.test(written))) sum += part(reasons, reason, points);
    if (sum <= (reasons ? DECISIVE / 2 : 0)) break;
  }
  return sum > 0;
}
