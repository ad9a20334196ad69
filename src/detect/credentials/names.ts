// What a name says of the value that it is given. A name is read as words, from its last to its first.
//
//   REDIS_PASSWORD_PRIMARY   `primary` changes nothing, and `password` decides
//   password_min_length      `length` makes it a setting about a secret
//   next_page_token          `page_token` is a longer entry than `token`, and harmless
import { CLOSE_BRACKET, isDigit } from "../../bytes.js";
import { endBeforePlaceholder } from "../../decode/placeholder-shape.js";
import {
  ADDED,
  childOf,
  FOLDED,
  LISTED,
  PLURAL,
  ROOT,
  SENSITIVE,
  SEPARATOR,
  type Vocabulary,
  WORD_LISTS,
} from "./vocabulary.js";

/** From the weakest. `lone` is a faint word that code uses too, such as `key`, with no other beside it, and `ambiguous` is for such as `pass` and `pin`. */
export const Strength = { Harmless: 0, Lone: 1, Faint: 2, Weak: 3, Ambiguous: 4, Secret: 5, Password: 6 } as const;
export type Strength = (typeof Strength)[keyof typeof Strength];

/** Plain data. */
export interface Name {
  /** From `Strength.Secret` up, a name is strong. */
  readonly strength: Strength;
  /** The lists of the word that decided, with `PLURAL` for a container's name and `ADDED` for the operator's. */
  readonly lists: number;
  /** A word that no list has comes after that one, and may have changed the subject. */
  readonly vague: boolean;
  /** If it ends with one of the profile's sensitive keys, the detector of that key's group. */
  readonly detector: number | undefined;
}

const { password, secret, ambiguous, pin, weak, faint, parameter, code, header, cookie, harmless, neutral } =
  WORD_LISTS;
/** A sensitive word this long counts with no boundary before it, as in `PGPASSWORD`. `bypass` and `monkey` do not. */
const LEAST_GLUED_BYTES = 5;
const DOT = 0x2e;

const isUpper = (byte: number): boolean => byte >= 0x41 && byte <= 0x5a;
const isLower = (byte: number): boolean => byte >= 0x61 && byte <= 0x7a;

/** For a place after the first in `text[..end)`. */
export function startsWord(text: Uint8Array, at: number, end: number): boolean {
  const previous = text[at - 1];
  const byte = text[at];
  if (isLower(previous)) return !isLower(byte);
  if (isUpper(previous)) return isUpper(byte) ? at + 1 < end && isLower(text[at + 1]) : !isLower(byte);
  return FOLDED[previous] === SEPARATOR || isDigit(previous) !== isDigit(byte) || previous >= 0x80 !== byte >= 0x80;
}

function strengthOf(lists: number, isAlone: boolean): Strength {
  if (lists & password) return Strength.Password;
  if (lists & ADDED) return Strength.Secret;
  if (lists & harmless) return Strength.Harmless;
  if (lists & (secret | header)) return Strength.Secret;
  if (lists & (ambiguous | pin)) return Strength.Ambiguous;
  if (lists & (weak | cookie)) return Strength.Weak;
  return isAlone && lists & (code | parameter) ? Strength.Lone : Strength.Faint;
}

const HARMLESS: Name = { strength: Strength.Harmless, lists: harmless, vague: false, detector: undefined };

/**
 * Rates the name `text[start..end)`. Undefined if no word of it is known. It allocates only for a sensitive name.
 * An entry of several words may begin as early as `from`, so that text can give `API key` for the name `key`.
 */
export function rateName(
  vocabulary: Vocabulary,
  text: Uint8Array,
  start: number,
  end: number,
  from = start,
): Name | undefined {
  let vague = false;
  let ownsLater = false;
  let detector: number | undefined;
  for (
    let wordEnd = endBeforePlaceholder(text, start, end), isLast = wordEnd === end;
    wordEnd > start;
    isLast = false
  ) {
    while (wordEnd > start && FOLDED[text[wordEnd - 1]] === SEPARATOR) {
      const separator = text[--wordEnd];
      ownsLater ||= vague && separator === DOT;
      // A name that ends in a marker, as `[REDACTED:bearer-token]` does, is none of the sensitive keys.
      isLast &&= separator !== CLOSE_BRACKET;
    }
    let lists = 0;
    let wordStart = wordEnd;
    for (let at = wordEnd - 1, node = ROOT; at >= from && wordEnd > start; at--) {
      if (FOLDED[text[at]] === SEPARATOR) continue;
      node = childOf(vocabulary, node, FOLDED[text[at]]);
      if (node === ROOT) break;
      const found = vocabulary.lists[node];
      if (found & LISTED && isLast) detector = vocabulary.detectors.get(node);
      // `admin_password` does not end with the weaker `min_password`.
      const mayGlue = lists === 0 ? SENSITIVE : password | secret;
      const isGlued = found & ADDED || (found & mayGlue && at >= start && wordEnd - at >= LEAST_GLUED_BYTES);
      if (!(found & (SENSITIVE | ADDED | harmless | neutral))) continue;
      if (!(isGlued || at === from || startsWord(text, at, end))) continue;
      // `existing_secret` ends with a sensitive key, but is a longer entry.
      if (found & faint && !(found & LISTED) && isLast && !(lists & ADDED)) detector = undefined;
      // In `he has password x` the first words are no part of the name.
      if (at < start && lists & (password | secret)) break;
      lists = found | (lists & ADDED);
      wordStart = at;
    }

    const strength = strengthOf(lists, wordStart <= start && isLast);
    if (strength === Strength.Harmless) return detector === undefined ? HARMLESS : { ...HARMLESS, detector };
    if (lists & (SENSITIVE | ADDED) && !(vague && strength <= Strength.Faint)) {
      // In `secrets.region` the later word is a member, and in `token_source` most likely the subject.
      const isDemoted = ownsLater || (vague && (strength < Strength.Secret || wordEnd - wordStart < LEAST_GLUED_BYTES));
      if (isDemoted && !(lists & ADDED)) return { strength: Strength.Faint, lists, vague, detector };
      // `LoopUnrollPass` is a class.
      const isClass = strength === Strength.Ambiguous && wordStart > start && FOLDED[text[wordStart - 1]] !== SEPARATOR;
      // In the environment, `CI_TOKEN` is no parser's.
      const isVariable =
        lists === weak && !vague && detector === undefined && wordStart > start && isUpper(text[wordEnd - 1]);
      return { strength: isClass ? Strength.Weak : isVariable ? Strength.Secret : strength, lists, vague, detector };
    }
    if (lists === 0 && wordEnd > start) {
      do wordStart--;
      while (wordStart > start && !startsWord(text, wordStart, end));
      vague ||= !isDigit(text[wordStart]) && wordEnd - wordStart > 1;
    }
    wordEnd = wordStart;
  }
  return detector === undefined ? undefined : { ...HARMLESS, detector };
}

export function isContainer({ lists }: Name): boolean {
  return (lists & PLURAL) !== 0;
}

/** Whether a key inside a container says what its value is, harmless or not. `session` says so only in a URL. */
export function speaksForItself(vocabulary: Vocabulary, text: Uint8Array, start: number, end: number): boolean {
  const name = rateName(vocabulary, text, start, end);
  return name !== undefined && !(name.lists & parameter);
}
