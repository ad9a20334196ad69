// One validator for each way of writing a name and its value.

import { ending, leadOf, spanOf, type Validator } from "../validator.js";
import {
  type Assignment,
  closesString,
  endsInIndentation,
  lastLineOf,
  leavesString,
  openingLine,
  readAssignment,
} from "./assignment.js";
import {
  isLongAndRandom,
  isQuantity,
  isRuledOut,
  isSecret,
  LEAST_LENGTH,
  namesSecret,
  repeatsName,
  standsOut,
} from "./credential.js";
import { isJumble } from "./jumble.js";
import { isEnvironmentName, strengthOf } from "./names.js";
import { isPlaceholder } from "./placeholder.js";
import { isPlainToken } from "./plain-token.js";
import { isExpression, isSecretsVariable, isStatement, isTypeOrKeyword, isVariable } from "./source-code.js";
import { isMessage, isRandom, isSentence } from "./words.js";

/** Indentation, list and diff marks, a place as grep prints it, and the words that export a variable. */
const endsInLineOpening = openingLine(
  /(?:[\w./-]+:(?=\d+:|\s|$))?(?:[ \t>#*+<-]|\\t|\d+[:\t|])*(?:(?:export|set|ENV|ARG) )?["']?/,
);
const SPACED_CODE = /^[([{].*[,:] |[=|?+*<>&] | [=|?+*<>&-]|\(\)| \(|[,;{([]$/;
/** `&page=2`, the start of `;User Id=`, and a typographic quote or a tag in HTML. */
const NEXT_PARAMETER = /[&;,][A-Za-z_][\w.%[\]-]*=|;[A-Z][a-z]+$|&[lr][sd]quo|<\/[a-z]+>|<br\b/;
const endsInSetCommand = ending(/\b(?:ENV|set|setx|[Ss]et[Ee]nv|\w+_header)(?: -\w+)? (?:\S*:)?/);
const endsInFlagValue = ending(/ -[\w-]+[ =]\S+ |\bENV /);
const endsInListSeam = ending(/\\?["'](?:,(?:\s|\\[nr])*|\s+- )(\\?["'])/);
const endsInFirstArgument = ending(/(define|env|environ\.get)?(?:\(|\[\s*\[|\],\s*\[)\s*b?["']/);
const endsInParameterGap = ending(/[?&;]|, ?/);
const PUNCTUATION = /[&;,<>)\]}]|^[=:*]/;
const END_OF_PLAIN_VALUE = /[&;,<>)\]}"'`]/;
/** The next member of an object, a string, or what follows a call in minified code. */
const MORE_CODE = /,[\w$]+:|["'`]|[)\]}][.,;:?&|=({[]|[,;&][\w$.]+[=(]|[({[]$/;
const AFTER_MARKER = /^\[REDACTED:[\w-]+\][A-Za-z\d]/;
const COMMAND =
  /^\S+ (?:psql|pg_\w+|mysql\w*|npm|npx|node|yarn|python3?|docker|make|sh|bash|sudo|go|cargo|bundle|git|gh)\b/;
/** The end of a sentence, or what happened to the value. */
const NOT_A_CHOSEN_WORD = /[.:]$|^[A-Za-z][a-z]{2,}ed$/;

function judging(judge: (assignment: Assignment, value: string) => boolean): Validator {
  return (text, start, end) =>
    end - start >= LEAST_LENGTH.password && judge(readAssignment(leadOf(text, start)), spanOf(text, start, end));
}

/** A manual page's source writes the hyphen inside a word as `\-`. */
function isFlag({ before, name }: Assignment): boolean {
  return name.startsWith("-") && !/\w\\/.test(before.slice(-2));
}

/** The span is a secret, going by its shape and by the name before it. */
export function isCredential(text: Uint8Array, start: number, end: number): boolean {
  if (end - start < LEAST_LENGTH.password) return false;
  const assignment = readAssignment(leadOf(text, start));
  return isPlainToken(text, start, end) ? namesSecret(assignment) : isSecret(assignment, spanOf(text, start, end));
}

function isPassphrase({ name }: Assignment, value: string): boolean {
  const [first, ...others] = value.split(" ");
  const isLabel = /^[A-Z][a-z]+$/.test(first) && others.length < 3 && others.some(isSecretsVariable);
  if (isLabel || isPlaceholder(first) || isExpression(first) || isTypeOrKeyword(first)) return false;
  return strengthOf(name) === "password" && !isSentence(value) && !COMMAND.test(value);
}

function isChosenWord({ before, name, gap }: Assignment, value: string): boolean {
  if (isExpression(value) || isTypeOrKeyword(value) || isQuantity(value)) return false;
  if (repeatsName(name, value) || NOT_A_CHOSEN_WORD.test(value)) return false;
  // An indented `name = word` is a statement. In YAML, `password: secret` is how the weakest passwords look.
  if (gap.includes("=")) return /^\S*$/.test(lastLineOf(before)) && (!isSecretsVariable(value) || value === "secret");
  return isEnvironmentName(name) || !isSecretsVariable(value) || /^(?:secret|password)$/.test(value);
}

/** For a span with no blank in it. Undefined where it has the look of a plain word. */
function judgeUnbroken(assignment: Assignment, span: string): boolean | undefined {
  const isVariableSetting = isEnvironmentName(assignment.name) && endsInIndentation(assignment.before) === null;
  // What the plain rule for assignments hides whole is not reported twice.
  if (!PUNCTUATION.test(span) && isSecret(assignment, span)) return false;
  if (!isVariableSetting && NEXT_PARAMETER.test(span)) return false;
  if (isJumble(span)) return strengthOf(assignment.name) !== "none";
  if (/[,;{([]$/.test(span)) return false;
  const value = span.replace(/[)\]}>:]+$/, "");
  const [first] = value.split(PUNCTUATION, 1);
  if (first !== value && first.length > 3 && (isPlaceholder(first) || isSecretsVariable(first))) return false;
  if (!isVariableSetting && /^[=&;,]/.test(value)) return false;
  return isSecret(assignment, value) || (value === span ? undefined : false);
}

/** A whole line, or a variable in a string of its own or behind a logger's prefix. */
function ownsLine({ before, name }: Assignment): boolean {
  return endsInLineOpening(before) !== null || (/^[A-Z\d]+_[A-Z\d_]+$/.test(name) && /["'\s]/.test(before.slice(-1)));
}

const isSetting = judging((assignment, value) => {
  const { name } = assignment;
  if (!ownsLine(assignment) || isStatement(assignment.before, name)) return false;
  const [firstWord] = value.split(" ", 1);
  const verdict = judgeUnbroken(assignment, firstWord);
  if (verdict === true || (verdict === false && firstWord === value)) return verdict;
  if (firstWord !== value && SPACED_CODE.test(value)) return false;
  // After `passwd:` come that program's messages, and the sources in nsswitch.conf.
  if ((name === "passwd" && assignment.gap.startsWith(":")) || value.includes("[REDACTED:")) return false;
  const strength = name === "secret" && !isSecretsVariable(value) && !value.includes("-") ? "strong" : strengthOf(name);
  if (strength === "weak" || isRuledOut(assignment, strength, value)) return false;
  return (value.includes(" ") ? isPassphrase : isChosenWord)(assignment, value);
});

/** As `isCredential`, for a span that fills the rest of a settings line, where plain words may count too. */
export function isCredentialSetting(text: Uint8Array, start: number, end: number): boolean {
  return !isPlainToken(text, start, end) && isSetting(text, start, end);
}

/** As `isCredential`, for a span that runs over punctuation to a blank. A secret at its start takes the rest with it. */
export const isCredentialWord = judging((assignment, value) => {
  const { before, name, gap } = assignment;
  if (gap.trim() === "" && !isFlag(assignment)) return false;
  // The rule for quoted values takes a string with a prefix, and what Go prints in brackets.
  if (/^[bruN@[]["']/.test(value) || (gap === ":" && /^\[[\w+/=.-]+$/.test(value))) return false;
  if (leavesString(assignment, value) || (/[?&]$/.test(before) && /^[^&]*&[\w-]+(?:[&=]|$)/.test(value))) return false;
  if (AFTER_MARKER.test(value)) return strengthOf(name) !== "none";
  if (isJumble(value) && isSecret(assignment, value)) return true;
  const [head] = value.split(END_OF_PLAIN_VALUE, 1);
  if (/^(?:=|$)/.test(head) || isStatement(before, name)) return false;
  if (head.length > 3 && (isSecretsVariable(head) || isPlaceholder(head))) return false;
  return isSecret(assignment, head) || (!MORE_CODE.test(value) && isSecret(assignment, value));
});

/** As `isCredential`, where only blanks part the name from the span: after a flag, or in a command that sets a name. */
export function isCredentialArgument(text: Uint8Array, start: number, end: number): boolean {
  const lead = leadOf(text, start);
  const listedQuote = endsInListSeam(lead)?.[1];
  const assignment = readAssignment(listedQuote ? lead.slice(0, -listedQuote.length) : lead);
  const { before, gap } = assignment;
  const quote = listedQuote ?? assignment.quote;
  if (!isFlag(assignment) && !endsInSetCommand(before)) return false;
  const value = spanOf(text, start, end);
  if (quote !== "") return !value.startsWith("-") && isSecret({ ...assignment, quote, gap: quote }, value);
  // In help texts and prose a word follows a flag too, so a word counts only in what is plainly a command line.
  const isCommandLine = gap === " " && endsInFlagValue(before) && !isSentence(`${lastLineOf(before)} ${value}`);
  return isSecret({ ...assignment, gap: isCommandLine && !/^[A-Z]+$/.test(value) ? "=" : gap }, value);
}

/** Tells a setter and a name with its value from a getter and a list of names, which look much the same. */
function passesValue({ before, name, gap }: Assignment, value: string): boolean {
  if (gap.startsWith("("))
    return /(?:^|\.)(?:set|with)[A-Z_]/.test(name) || (isLongAndRandom(value) && /\d/.test(value));
  if (!gap.includes(",")) return true;
  const call = endsInFirstArgument(before);
  return call !== null && (call[1] !== undefined || standsOut(value));
}

/** As `isCredential`, for a string passed with a name or to a setter. */
export const isCredentialCall = judging(
  (assignment, value) => passesValue(assignment, value) && isSecret(assignment, value),
);

const isNamedAsKey = judging(({ before, name }, value) => {
  if (strengthOf(name) === "none") return false;
  if (/^(?:sig|signature|code)$/i.test(name)) return endsInParameterGap(before) !== null;
  if (!/^key$/i.test(name) || before.endsWith("?") || before.endsWith("&")) return true;
  // A lone `key` is most often a map's, and those are ids, digests and paths.
  return /^(?=.*[a-z])(?=.*[A-Z])[^/.]{20,}$/.test(value) && !/[0-9a-f]{24}|[a-z]{4}-/.test(value);
});

/** The span is generated, and the name before it is not one of a public or a lookup key. */
export function isRandomCredential(text: Uint8Array, start: number, end: number): boolean {
  if (!isPlainToken(text, start, end)) {
    const value = spanOf(text, start, end);
    if (!isRandom(value.replace(/^base64:/, "")) || isPlaceholder(value)) return false;
  }
  return isNamedAsKey(text, start, end);
}

/** The pattern has made sure of the name. The span is no placeholder, message, or code between two strings. */
export const isNamedValue = judging((assignment, value) => {
  if (/^\s/.test(value) || closesString(assignment, value) || isPlaceholder(value) || isMessage(value)) return false;
  if (assignment.name === "by") return /\b(?:user|grant)\b/i.test(lastLineOf(assignment.before));
  return (
    assignment.quote !== "" ||
    isJumble(value) ||
    !(isExpression(value) || isTypeOrKeyword(value) || (/\./.test(value) && isSecretsVariable(value)))
  );
});

/** The span looks like a secret with no help from its context. */
export function isEvidentSecret(text: Uint8Array, start: number, end: number): boolean {
  if (end - start < LEAST_LENGTH.weak) return false;
  if (isPlainToken(text, start, end)) return true;
  const value = spanOf(text, start, end);
  return standsOut(value) && !isPlaceholder(value) && !isExpression(value) && !isVariable(value);
}
