// Where no syntax ties a value to a name, only its own shape can give it away. The less plain the shape and the weaker
// the word that it stands near, the more its place must say.
import { latin1 } from "../../bytes.js";
import { anyOf } from "../validator.js";
import { isPlainWord, Kind, type Value, wordsIn } from "./measure.js";
import { type Name, Strength } from "./names.js";
import { MEASURED_BYTES, NOISE_BITS } from "./rarity.js";
import { STANDARD } from "./stand-ins.js";
import { SENSITIVE, type Vocabulary, WORD_LISTS } from "./vocabulary.js";

/** From the least telling: among other words, in quotes or last in its line, all of a line or an argument, after a colon, and after `is`. */
export const Place = { Near: 0, Apart: 1, Alone: 2, Announced: 3, Stated: 4, Never: 5 } as const;
export type Place = (typeof Place)[keyof typeof Place];
const { Near, Apart, Alone, Announced, Stated, Never } = Place;
const { code, harmless, message, prose, pin } = WORD_LISTS;
const ORDINARY = code | harmless | message | prose | SENSITIVE;
const MAX_CHOSEN_BYTES = 48;

/** Flags, variables, prompts, paths, addresses, settings, files, and the names of standards. */
const OTHER_THING = anyOf(
  /[^\w!@#$%^&*+?=.~\x80-\xff-]|^[-$%&#@.~+]|(?:%|\$\d?)$|@.*\.|^[\w.-]+=[^=]|\.[a-z]|\..*\.|%[\dA-F]{2}|&\w+=/,
  /[a-z]V\d$|\dT\d\d|[a-z][23]D$|^0x|^RFC|^[\da-f]+$(?<=[a-f].*)|^1[Pp]assword|^[A-Z]{2,}-\d+$/,
);
/** How the words that say something of a password open and end, in the languages of the copulas. */
const PREDICATE =
  /(?:un|in|on|nie|ge|ab|ver|er|re[qcj]|[ck]orr|ob[lr]|dem|exp|some|any|every|no)|.*(?:ed|ing|ly|ble|al|ive|[ae]nt|ous|less|ful|[oae]ry|ic|est|[ktsd]en|[ntgkh]er|lar|ady|ault|ever|ure|ate|que|[st]ion|ity|[ae]nce|igt?|lich|sch|iert|[aiu][dt][ao]|ri[ao]|ire|mente|\xc3\xa9e?)s?$/;

/** The least place for a shape: near a password's name, near a secret's, and near any other cue. */
type Places = readonly [password: Place, secret: Place, other: Place];

/** `Qm7Zt2Lw9Xc4`, and what is as likely to be an id: noise in one case, a digest, a UUID, or groups of digits. */
const KEY: Places = [Near, Near, Apart];
const ID: Places = [Alone, Alone, Alone];
const PIN: Places = [Announced, Announced, Announced];
const NOISE = /^(?!0x)[\w+/][\w+/.-]{11,}={0,2}$/;
const DIGEST = /^(?=.*\d)[\da-f-]{20,}$|^0x[\da-f]{64}$|^(?:[\da-f]{4,6}-)+[\da-f]{4,6}$(?<=\d.*)/i;
const NOISE_BITS_PER_BYTE = 1.5;

/** The first that fits counts, unless the value has a word of these lists. */
const CHOSEN: readonly (readonly [shape: RegExp, places: Places, lists: number])[] = [
  // St4ging!Only   hanul!2580
  [
    /^(?=.*[a-z]{2}|[A-Z@!$\d]+$)(?=.*\d)(?:.*[!$%^*]|(?=.*[A-Z]).*[@#&]|.*@\d{3,}$)|^[A-Z].*[a-z][!@$]./,
    [Near, Near, Near],
    0,
  ],
  // darkr00m   tacKey4Lab
  [
    /^(?=.*[a-z]{2})(?=.*(?:\d[a-z]|[34][A-Z][a-z]))(?=.{7,24}$)[A-Za-z]+(?:(?:[013457]|00|33)[A-Za-z]+)+\d*$/,
    [Near, Apart, Near],
    0,
  ],
  // Seoulmate88   Tiramisu.90
  [/^(?=.*[A-Z])(?=.*[a-z].*[a-z])(?=.*\d)(?=.{8,24}$)[^_]+$/, [Near, Announced, Apart], code | harmless],
  // redfox2019   moonlight-88
  [
    /^[A-Za-z\x80-\xff]{3,}(?:[-_][A-Za-z]{3,})*[-_#@&]?(?:\d{2,}|(?<=.{8})\d)[a-z]*$/,
    [Alone, Stated, Never],
    code | harmless,
  ],
  // brisk-walnut-ferry   5093   bigredbarn
  [/^(?:[A-Za-z]{3,}[-_]){2,}[A-Za-z]{3,}$/, [Announced, Never, Never], ORDINARY],
  [/^\d{4,}$/, [Stated, Never, Never], 0],
  [new RegExp(`^(?!${PREDICATE.source})[A-Za-z\\x80-\\xff]{7,}!?$`), [Stated, Never, Never], ORDINARY],
];

function placesOf(vocabulary: Vocabulary, name: Name, value: Value): Places | undefined {
  const word = latin1(value.text, value.start, value.end);
  if (name.lists & pin) return /^\d{4,10}$/.test(word) ? PIN : undefined;
  if (DIGEST.test(word)) return ID;
  if (NOISE.test(word) && value.rarity >= NOISE_BITS_PER_BYTE * Math.min(word.length, MEASURED_BYTES))
    return /[a-z]/.test(word) && /[A-Z]/.test(word) ? KEY : ID;
  if (word.length > MAX_CHOSEN_BYTES || OTHER_THING.test(word) || STANDARD.test(word)) return undefined;
  const [, places, lists = 0] = CHOSEN.find(([shape]) => shape.test(word)) ?? [];
  // Noise holds short words by chance.
  return lists && value.rarity < NOISE_BITS / 2 && wordsIn(vocabulary, value).any & lists ? undefined : places;
}

/** A quick test, which spares most words of code the patterns above. */
export function mayBeLikely(value: Value, place: Place): boolean {
  return !(value.kinds & Kind.Markup) && (place >= Announced || value.rarity >= NOISE_BITS / 2 || !isPlainWord(value));
}

/** The least place in which a word near this name is taken for a secret. */
export function leastPlaceOf(vocabulary: Vocabulary, name: Name, value: Value): Place {
  const { strength, vague } = name;
  const isPassword = strength === Strength.Password || strength === Strength.Ambiguous;
  return placesOf(vocabulary, name, value)?.[vague || strength < Strength.Weak ? 2 : isPassword ? 0 : 1] ?? Never;
}
