// gitleaks only reports, so a pattern need only point at a secret. Ours is replaced, so the span must cover it:
//
//   (sk|pk)_[a-z0-9]{32}    gitleaks' secret is the first group, `sk`. The whole match is hidden.
//   (pass|pwd)=(\S+)        The first group is fixed text. The second is hidden.
//   acme_live_              The match is a token's prefix. The rest of the token is hidden with it.
//
// A part of a pattern is weighed by its *free* characters: those for which it allows three or more letters or digits.
import { isAlphanumeric } from "../../../bytes.js";
import {
  Code,
  grouped,
  type Instruction,
  type Parsed,
  parseIfValid,
  rangesOf,
  successorsOf,
} from "../../../regex/parse.js";
import type { Capture } from "../../../regex/program.js";
import { endingWithToken } from "./wrapped-tokens.js";

/** With fewer free characters than this, a part is a prefix, a version or a terminator. */
const FEW = 4;
/** With this many, it can be a token by itself. Counts stop here. */
const MANY = 12;

const WHOLE_MATCH = 0;
const FIRST_GROUP: Capture = { firstNonEmpty: true };

/** A full stop or a colon at the end belongs to the sentence. */
const REST_OF_TOKEN = String.raw`(?:[\w+/=.:~%-]*[\w+/=-])?`;
const PEM_LINE = String.raw`(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]*|[A-Za-z0-9+/=]{16,}`;
const PEM_END = String.raw`[\w+/=\s\\]{0,100}-----END[ A-Z]*-----`;
const REST_OF_PEM = String.raw`(?:[ A-Z]*-{1,5})?(?:(?:\s|\\[rn])+(?:${PEM_LINE}))*(?:${PEM_END})?`;

const ASCII_ALPHANUMERICS = Array.from({ length: 128 }, (_, code) => code).filter(isAlphanumeric);

function takes(instruction: Instruction, code: number): boolean {
  const ranges = rangesOf(instruction);
  for (let at = 0; ranges[at] <= code; at += 2) if (code <= ranges[at + 1]) return true;
  return false;
}

/** A counted repeat makes many instructions that share one list of characters. */
const freeClasses = new WeakMap<object, boolean>();

function isFree(instruction: Instruction): boolean {
  const { runes } = instruction;
  if (runes.length === 1) return false;
  if (!freeClasses.has(runes))
    freeClasses.set(runes, ASCII_ALPHANUMERICS.filter((code) => takes(instruction, code)).length >= 3);
  return freeClasses.get(runes) === true;
}

/** Unlike `.` or `[^"]`, which are as often context as they are a value. */
function isFreeInWord(instruction: Instruction): boolean {
  return isFree(instruction) && !takes(instruction, 0x20);
}

type Test = (instruction: Instruction) => boolean;

interface Count {
  readonly least: number;
  readonly most: number;
}

const opens =
  (group: number): Test =>
  ({ op, arg }) =>
    op === Code.Capture && arg === 2 * group;
const closes =
  (group: number): Test =>
  ({ op, arg }) =>
    op === Code.Capture && arg === 2 * group + 1;
const isMatch: Test = ({ op }) => op === Code.Match;

/** Each instruction on the way from `from` to the nearest `to`, with how many `counted` characters lie before it. */
function walk(parsed: Parsed, from: Test | "start", to: Test, counted: Test): Map<Instruction, Count> {
  const { instructions, start } = parsed;
  const pending = from === "start" ? [instructions[start]] : instructions.filter(from);
  const counts = new Map(pending.map((instruction) => [instruction, { least: 0, most: 0 }]));
  for (const instruction of pending) {
    if (to(instruction)) continue;
    const step = instruction.op >= Code.Rune && counted(instruction) ? 1 : 0;
    const here = counts.get(instruction) as Count;
    for (const next of successorsOf(parsed, instruction)) {
      const known = counts.get(next) ?? { least: MANY, most: -1 };
      const least = Math.min(known.least, here.least + step);
      const most = Math.max(known.most, Math.min(here.most + step, MANY));
      if (least === known.least && most === known.most) continue;
      counts.set(next, { least, most });
      pending.push(next);
    }
  }
  return counts;
}

function count(parsed: Parsed, from: Test | "start", to: Test, counted: Test = isFree): Count {
  const ends = [...walk(parsed, from, to, counted)].flatMap(([instruction, total]) => (to(instruction) ? [total] : []));
  return { least: Math.min(...ends.map(({ least }) => least)), most: Math.max(...ends.map(({ most }) => most)) };
}

function countInside(parsed: Parsed, group: number): Count {
  return group === WHOLE_MATCH ? count(parsed, "start", isMatch) : count(parsed, opens(group), closes(group));
}

/** Whether the rest of the match, before and after a group, is only context. */
function holdsSecret(parsed: Parsed, group: number): boolean {
  const inside = countInside(parsed, group);
  const before = count(parsed, "start", opens(group), isFreeInWord);
  const wordAfter = count(parsed, closes(group), isMatch, isFreeInWord);
  const after = count(parsed, closes(group), isMatch);
  if (after.least > 0 && after.most >= FEW) return false;
  if (inside.most >= MANY) return before.least < MANY && wordAfter.most < FEW;
  if (before.least > 0 || wordAfter.most > 0) return false;
  return inside.most >= FEW || count(parsed, closes(group), isMatch, () => true).least === 0;
}

/** The groups that can come first in a match, where `counts` holds of them. `WHOLE_MATCH` if there may be none. */
function firstGroups(parsed: Parsed, counts: (group: number) => boolean): number[] {
  const isFirst: Test = ({ op, arg }) => op === Code.Capture && arg % 2 === 0 && counts(arg / 2);
  const reached = [...walk(parsed, "start", isFirst, () => false).keys()];
  return [...new Set(reached.flatMap((each) => (isFirst(each) ? [each.arg / 2] : isMatch(each) ? [WHOLE_MATCH] : [])))];
}

function chooseCapture(parsed: Parsed, secretGroup: number): Capture {
  if (secretGroup > 0) {
    const isIncidental = countInside(parsed, secretGroup).most < FEW && countInside(parsed, WHOLE_MATCH).most >= MANY;
    return isIncidental ? WHOLE_MATCH : secretGroup;
  }
  const holds = (group: number): boolean => group === WHOLE_MATCH || holdsSecret(parsed, group);
  if (firstGroups(parsed, () => true).every(holds)) return FIRST_GROUP;
  const [group, ...others] = firstGroups(parsed, (each) => countInside(parsed, each).most > 0);
  return others.length === 0 && holds(group) ? group : WHOLE_MATCH;
}

const ESCAPE_CLASS_OR_PARENTHESIS =
  /\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\((?:\?P?<\w+>|\?)?|\)/gs;

/** Puts more at the end of a group, if that group ends the pattern. */
function extendGroup(pattern: string, group: number, more: string): string {
  const open: { group: number; from: number }[] = [];
  let groups = 0;
  for (const { 0: token, index } of pattern.matchAll(ESCAPE_CLASS_OR_PARENTHESIS)) {
    if (token[0] === "(") open.push({ group: token === "(?" ? -1 : ++groups, from: index + token.length });
    const closed = token === ")" ? open.pop() : undefined;
    if (closed?.group === group && /^\)+$/.test(pattern.slice(index)))
      return `${pattern.slice(0, closed.from)}(?:${pattern.slice(closed.from, index)})${more}${pattern.slice(index)}`;
  }
  return pattern;
}

function isPemHeader(pattern: string, parsed: Parsed): boolean {
  const readsOn = (each: Instruction): boolean => each.op >= Code.Rune && isFree(each) && takes(each, 0x0a);
  return /BEGIN.*PRIVATE.*KEY/i.test(pattern) && !parsed.instructions.some(readsOn);
}

export interface SecretSpan {
  readonly pattern: string;
  readonly capture: Capture;
}

/** What gitleaks takes for the secret. */
export function reportedSpan(pattern: string, secretGroup: number): SecretSpan {
  return { pattern, capture: secretGroup || FIRST_GROUP };
}

/** What to hide, or undefined if gitleaks' own choice covers the secret. */
export function widenedSpan(pattern: string, secretGroup: number): SecretSpan | undefined {
  const parsed = parseIfValid(pattern);
  if (!parsed || secretGroup > parsed.groupCount) return undefined;
  if (isPemHeader(pattern, parsed)) return { pattern: grouped(pattern) + REST_OF_PEM, capture: WHOLE_MATCH };

  const capture = chooseCapture(parsed, secretGroup);
  const groups = typeof capture === "number" ? [capture] : firstGroups(parsed, () => true);
  const prefixes = groups.filter((group) => {
    const { least, most } = countInside(parsed, group);
    return most < FEW || (least === 0 && group === WHOLE_MATCH);
  });
  const extended = prefixes.reduce(
    (text, group) => (group === WHOLE_MATCH ? grouped(text) + REST_OF_TOKEN : extendGroup(text, group, REST_OF_TOKEN)),
    endingWithToken(pattern),
  );
  const isReported = extended === pattern && capture === reportedSpan(pattern, secretGroup).capture;
  return isReported ? undefined : { pattern: extended, capture };
}
