// Judges a value by the name it is given to. A pattern can find `password=…`; whether that is a secret, a variable,
// a type or the start of a sentence takes the value's shape, the name's strength and the line together.
import { type Assignment, closesString } from "./assignment.js";
import { isJumble } from "./jumble.js";
import { isEnvironmentName, type Strength, strengthOf } from "./names.js";
import { isPlaceholder } from "./placeholder.js";
import {
  isExpression,
  isInArguments,
  isSecretsVariable,
  isStatement,
  isTypeOrKeyword,
  isVariable,
} from "./source-code.js";
import { isMessage, isRandom, isSentence, isWordy, wordsOf } from "./words.js";

export const LEAST_LENGTH: Readonly<Record<Strength, number>> = { password: 3, strong: 4, weak: 6, none: Infinity };
const LEAST_RANDOM_LENGTH = 16;

const VERSION = /^(?:[\^~<>=v]+\d+\.[\w.*-]+|\d+\.\d+\.[\dx][\w.-]*)$/;
/** Small numbers with or without a unit, dates, and addresses in memory. */
const MEASURE = /^(?:[-+]?\d{1,3}(?:[.,/]\d+)*[a-z%]{0,3}|\d+-[a-z]+|\d{4}-\d\d-\d\d.*|0x[0-9a-f]{1,16})\.?$/i;
/** Markup and patterns, a count, a colour, and a numbered name. */
const OTHER_USE = /[\\<>{}[\]]|^\d{1,9}$|^\d\*|^#[0-9a-f]{6}$|^[A-Z]+(?:8|16|32|64)$|^[a-z]+\d$/i;

export function isQuantity(value: string): boolean {
  return MEASURE.test(value) || VERSION.test(value);
}

/** `ACCESS_TOKEN = "access_token"`, `password: "Password"` and `private_key: "RSAPrivateKey"` name a field or a type. */
export function repeatsName(name: string, value: string): boolean {
  const nameWords = wordsOf(name);
  const last = nameWords.at(-1) ?? "";
  if (value === last || !/^_?[A-Za-z][A-Za-z _.:-]*$/.test(value)) return value === "token";
  const words = wordsOf(value);
  if (/^(?:X-|[A-Z][a-z]+ )/.test(value)) return words.includes(last);
  if (/^_?[A-Z].*[a-z]/.test(value) && nameWords.length > 1 && words.join().endsWith(nameWords.join())) return true;
  return nameWords.join("").endsWith(words.join("")) || (words.length > 1 && nameWords.join().includes(words.join()));
}

/** Has a digit or a symbol among its letters, or is no word at all. */
function looksSecret(value: string): boolean {
  const word = value.replace(/^[(*_~-]+|[.:!?*_~]+$/g, "");
  return !isWordy(word) && !isQuantity(value) && !/^[A-Za-z]+(?:['/+|][A-Za-z]+)+$|^[^!-~]+$/.test(word);
}

/** Looks like a secret with little or no help from its name. */
export function standsOut(value: string): boolean {
  if (isQuantity(value) || (OTHER_USE.test(value) && !isLongAndRandom(value) && !isJumble(value))) return false;
  return isRandom(value) || (/\d/.test(value) && /^[!-~]+$/.test(value) && looksSecret(value));
}

export function isLongAndRandom(value: string): boolean {
  return value.length >= LEAST_RANDOM_LENGTH && isRandom(value);
}

function isLiteralSecret({ name, gap }: Assignment, strength: Strength, value: string): boolean {
  if (repeatsName(name, value) || isTypeOrKeyword(value) || VERSION.test(value)) return false;
  if (strength === "password") return !isMessage(value) || (isEnvironmentName(name) && gap.startsWith("="));
  if (isSentence(value)) return false;
  if (strength === "strong") return !MEASURE.test(value) || /^\d+-[a-z]+$/i.test(value);
  // Under these a quoted word is rarely anything else.
  return /^(?:pass|secret|psk)$/.test(name) ? !/^(?:fail|pass)(?:ed)?$/i.test(value) : standsOut(value);
}

function isBareSecret({ before, name, gap }: Assignment, strength: Strength, value: string): boolean {
  const isTight = gap === "=" || gap === "=*" || gap === ":-";
  const isVariableSetting = isTight && isEnvironmentName(name) && !isInArguments(before);
  const isCode = isStatement(before, name);
  if ((isVariableSetting || (strength !== "weak" && !isCode)) && isJumble(value)) return true;
  if (isExpression(value) && !(isVariableSetting && /^[A-Z][a-z]*\W|\)\w/.test(value))) return false;
  if (/^\\*["']/.test(gap) && /^[[{]/.test(value)) return false;
  if (before.endsWith("${") && /^[?+]|^\d+:/.test(value)) return false;
  if (isCode) return isLongAndRandom(value) && !isVariable(value);
  if (strength === "weak") return standsOut(value) && !isVariable(value);
  if (looksSecret(value) && !isVariable(value)) return true;
  if (isTypeOrKeyword(value) || isQuantity(value)) return false;
  // A plain word counts only where the form is data's: `name=word`, or a header.
  if (!isTight) return /^x-/i.test(name) && !isSecretsVariable(value);
  if (/\.|->|::/.test(value) && isVariable(value)) return isVariableSetting && !isSecretsVariable(value);
  return isEnvironmentName(name) || !(isInArguments(before) && (value === name || isSecretsVariable(value)));
}

/** A line of a test report, a hit in the file of accounts, a URL's user, and a marker's own text. */
function isNamesake({ before, name, gap }: Assignment): boolean {
  if (before.endsWith("[REDACTED:") || (gap === ":" && before.endsWith("://"))) return true;
  return gap.startsWith(":") && (name === "PASS" || (name === "passwd" && before.endsWith("/")));
}

function isWorkingDirectory({ name }: Assignment, value: string): boolean {
  return (value[0] === "/" || value[0] === "~") && /pwd$/i.test(name);
}

/** Whether a value that is plainly generated is a secret under this name. */
export function namesSecret(assignment: Assignment): boolean {
  return strengthOf(assignment.name) !== "none" && !isNamesake(assignment);
}

/** A YAML alias, or the last characters of a masked value. */
function followsStars({ gap }: Assignment, value: string): boolean {
  return gap.endsWith("*") && (gap.endsWith("***") ? value.length <= 4 : gap.endsWith(" *") && isWordy(value));
}

/** Whether anything at all speaks against a value, whatever its form. */
export function isRuledOut(assignment: Assignment, strength: Strength, value: string): boolean {
  return (
    value.length < LEAST_LENGTH[strength] ||
    isNamesake(assignment) ||
    isWorkingDirectory(assignment, value) ||
    followsStars(assignment, value) ||
    closesString(assignment, value) ||
    isPlaceholder(value)
  );
}

export function isSecret(assignment: Assignment, value: string): boolean {
  const strength = strengthOf(assignment.name);
  const isLiteral = assignment.quote !== "" || /^(?:\\*["'])?>/.test(assignment.gap);
  // After an empty value comes the next name.
  if (!isLiteral && /^[A-Za-z_]+:$/.test(value)) return false;
  if (isRuledOut(assignment, strength, value)) return false;
  return (isLiteral ? isLiteralSecret : isBareSecret)(assignment, strength, value);
}
