// No rule ever reads an ESC: escape sequences are decoded first. A pattern that needs one would fail in silence.
import { ESC } from "../../bytes.js";
import type { RuleSpec } from "../../detect/rule-spec.js";
import { Code, type Instruction, parseIfValid, rangesOf, successorsOf } from "../../regex/parse.js";

/** Every way to write an ESC holds one of these, so most patterns need not be parsed. */
const MAY_NAME_ESCAPE = /1b|33|\x1b/i;
const ADVICE = "rules read text without its escape sequences, and the inside of each by itself, so leave the ESC out";

/** Also `[\x1b\x9b]`, whose other member is as good as unused. */
function isEscape(instruction: Instruction): boolean {
  const [low, high, next = Number.POSITIVE_INFINITY] = instruction.op >= Code.Rune ? rangesOf(instruction) : [];
  return low === ESC && high === ESC && next > 0x7f;
}

export function escapeWarning({ pattern, keywords = [] }: RuleSpec): string | undefined {
  if (keywords.length > 0 && keywords.every((word) => word.includes("\x1b")))
    return `never matches, as its keywords need an ESC; ${ADVICE}`;
  const parsed = MAY_NAME_ESCAPE.test(pattern) ? parseIfValid(pattern) : undefined;
  if (!parsed?.instructions.some(isEscape)) return undefined;

  const reach = (from: Instruction, stopsAt?: (instruction: Instruction) => boolean): Instruction[] => {
    const seen = new Set([from]);
    for (const each of seen) if (!stopsAt?.(each)) for (const next of successorsOf(parsed, each)) seen.add(next);
    return [...seen];
  };
  const needsEscape = (from: Instruction): boolean => !reach(from, isEscape).some(({ op }) => op === Code.Match);
  const start = parsed.instructions[parsed.start];
  if (needsEscape(start)) return `never matches, as its pattern needs an ESC; ${ADVICE}`;

  // An optional part leads on to the branch that skips it, and nothing is missed without it.
  const hasDeadAlternative = reach(start, isEscape).some((instruction) => {
    const branches = successorsOf(parsed, instruction);
    const dead = branches.length > 1 && branches.find(needsEscape);
    return dead && !branches.every((branch) => reach(dead).includes(branch));
  });
  return hasDeadAlternative ? `an alternative of its pattern never matches, as it needs an ESC; ${ADVICE}` : undefined;
}
