import { ScrubdError } from "../../errors.js";
import { ANY_BYTE } from "../../regex/byte-set.js";
import { compilePattern, compileTest, matchLengths } from "../../regex/compile.js";
import { reachable } from "../../regex/graph.js";
import { grouped, quote } from "../../regex/parse.js";
import { choosePrefilter, type Sought } from "../../regex/prefilter.js";
import { Op, type Program } from "../../regex/program.js";
import { blurredWindow } from "../../regex/windows.js";
import { buildLiteralTables } from "../simd/literal-tables.js";
import { type MatchSpec, NO_PATTERN } from "./match-spec.js";
import type { Filters, Rule, RuleSet } from "./rule-set.js";

/** Trying again at each start multiplies the cost by a match's length, so only short matches do. */
const MAX_RETRIED_BYTES = 256;

export class RuleError extends ScrubdError {
  readonly ruleIndex: number;

  constructor(ruleIndex: number, cause: string) {
    super("INVALID_ARGUMENT", cause);
    this.ruleIndex = ruleIndex;
  }
}

/** All of the work that does not depend on the other rules of a set. Plain data. */
export interface CompiledRule extends Sought {
  readonly rule: Rule;
}

export interface CompileOptions {
  /** What an earlier compilation made of the same spec. */
  readonly precompiled?: (spec: MatchSpec) => CompiledRule | undefined;
  /** False runs every rule's automaton over all the text. The results are the same, which tests check. */
  readonly accelerate?: boolean;
}

function anyOf(patterns: readonly string[]): Program | undefined {
  return patterns.length > 0 ? compileTest(patterns.map(grouped).join("|")) : undefined;
}

function anyWord(words: readonly string[]): Program | undefined {
  // Sorted words share their prefixes in the automaton.
  const sorted = words.map((word) => word.toLowerCase()).sort();
  return sorted.length > 0 ? compileTest(`(?i)${sorted.map(quote).join("|")}`) : undefined;
}

function compileFilters({
  keywords = [],
  entropy,
  validator,
  allowlists = [],
  judged,
}: MatchSpec): Filters | undefined {
  if (keywords.length === 0 && entropy === undefined && validator === undefined && allowlists.length === 0)
    return undefined;
  return {
    keywords: anyWord(keywords),
    entropy,
    validator,
    judged: judged && compilePattern(judged.pattern, judged.capture, true),
    allowlists: allowlists.map(({ target, patterns, stopwords, requireBoth }) => ({
      target,
      patterns: anyOf(patterns),
      stopwords: anyWord(stopwords),
      requireBoth: requireBoth && patterns.length > 0 && stopwords.length > 0,
    })),
  };
}

function spanEndsMatch(program: Program): boolean {
  if (program.hides === "group or match") return false;
  const closes = [...program.op.keys()].filter((node) => program.op[node] === Op.Close);
  return !reachable(program, closes, () => false).some((node) => program.op[node] === Op.Byte);
}

/**
 * A line allowlist must know whether the line ends with the match. The added part takes no text, since no place is both
 * `\b` and `\B`. But unless the match ends in a line break, it makes a stream wait for the bytes that tell.
 */
function patternOf({ pattern, allowlists = [] }: MatchSpec): string {
  return allowlists.some(({ target }) => target === "line")
    ? String.raw`${grouped(pattern)}(?:(?m:^)|\r?\n\b\B|)`
    : pattern;
}

export function compileRule(spec: MatchSpec, accelerate = true): CompiledRule {
  const { id, wordStart = false } = spec;
  const program = compilePattern(patternOf(spec), spec.capture, wordStart || spec.validator !== undefined);
  const { prefilter, windows = [], stencil } = (accelerate && choosePrefilter(program)) || {};
  const { least, most, mostWithoutLoops } = matchLengths(program);
  const rule: Rule = {
    id,
    program,
    prefilter,
    firstBytes: blurredWindow(program, [program.start], 1)[0] ?? ANY_BYTE,
    wordStart,
    filters: compileFilters(spec),
    retries: spec.validator !== undefined && most <= MAX_RETRIED_BYTES,
    maxLoopFreeBytes: mostWithoutLoops,
    spanEndsMatch: spanEndsMatch(program),
    isCue: spec.reader !== undefined,
    minBytes: least,
    silenceBytes: spec.silenceBytes ?? 0,
    decodes: spec.decode ?? spec.reader === undefined,
  };
  const opensWord = wordStart && prefilter?.maxPrefix === 0 && prefilter.lookBehind === 0;
  return { rule, windows: spec.pattern === NO_PATTERN ? [] : windows, stencil, opensWord };
}

export function compileRules(specs: readonly MatchSpec[], options: CompileOptions = {}): RuleSet {
  const { accelerate = true } = options;
  const compiled = specs.map((spec, index) => {
    try {
      return options.precompiled?.(spec) ?? compileRule(spec, accelerate);
    } catch (error) {
      throw error instanceof ScrubdError ? new RuleError(index, error.message) : error;
    }
  });
  const rules = compiled.map(({ rule }) => rule);
  return {
    rules,
    literals: buildLiteralTables(compiled),
    withoutPrefilter: rules.flatMap((rule, index) => (rule.prefilter ? [] : [index])),
  };
}
