import { ScrubdError } from "../../errors.js";
import { MASK, MASK_TAIL_CLASS, PSEUDONYM_DIGITS } from "../../redact/actions.js";
import { flagsOf, unionOf } from "../../regex/byte-set.js";
import { compilePattern, compileTest, matchLengths } from "../../regex/compile.js";
import { reachable } from "../../regex/graph.js";
import { grouped, patternError, quote } from "../../regex/parse.js";
import { Op, type Program } from "../../regex/program.js";
import { chooseTrigger } from "../../regex/trigger.js";
import { blurredWindow, type Window } from "../../regex/windows.js";
import { KNOWN_MARKER } from "../known/known-values.js";
import { buildLiteralTables } from "../simd/literal-tables.js";
import { CONTEXT_BYTES } from "./filters.js";
import { buildOpeningTables } from "./opening-tables.js";
import type { Filters, Rule, RuleSet } from "./rule-set.js";
import type { RuleSpec } from "./rule-spec.js";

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
export interface CompiledRule {
  readonly rule: Rule;
  readonly windows: readonly Window[];
}

export interface CompileOptions {
  /** What an earlier compilation made of the same spec. */
  readonly precompiled?: (spec: RuleSpec) => CompiledRule | undefined;
  /** False runs every rule's automaton over all the text. The results are the same, which tests check. */
  readonly accelerate?: boolean;
  /** What a layer above puts in place of values, so that a second pass leaves it alone too. */
  readonly otherMarkers?: readonly string[];
}

function anyOf(patterns: readonly string[]): Program | undefined {
  return patterns.length > 0 ? compileTest(patterns.map(grouped).join("|")) : undefined;
}

function anyWord(words: readonly string[]): Program | undefined {
  // Sorted words share their prefixes in the automaton.
  const sorted = words.map((word) => word.toLowerCase()).sort();
  return sorted.length > 0 ? compileTest(`(?i)${sorted.map(quote).join("|")}`) : undefined;
}

function compileFilters({ keywords = [], entropy, validator, allowlists = [], judged }: RuleSpec): Filters | undefined {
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
function patternOf({ pattern, allowlists = [] }: RuleSpec): string {
  return allowlists.some(({ target }) => target === "line")
    ? String.raw`${grouped(pattern)}(?:(?m:^)|\r?\n\b\B|)`
    : pattern;
}

export function compileRule(spec: RuleSpec, accelerate = true): CompiledRule {
  const { id, action, wordStart = false } = spec;
  const program = compilePattern(patternOf(spec), spec.capture, wordStart || spec.validator !== undefined);
  if (markerShape(spec).bytes > CONTEXT_BYTES) throw patternError(`the replacement is over ${CONTEXT_BYTES} bytes`);
  const { trigger, windows = [] } = (accelerate && chooseTrigger(program)) || {};
  const rule: Rule = {
    id,
    program,
    trigger,
    wordStart,
    filters: compileFilters(spec),
    retries: spec.validator !== undefined && matchLengths(program).most <= MAX_RETRIED_BYTES,
    spanEndsMatch: spanEndsMatch(program),
    action,
    marker: new TextEncoder().encode(action.kind === "marker" ? action.text : `[REDACTED:${id}]`),
  };
  return { rule, windows };
}

interface MarkerShape {
  readonly pattern: string;
  readonly bytes: number;
}

function fixedShape(text: string): MarkerShape {
  return { pattern: quote(text), bytes: Buffer.byteLength(text) };
}

function markerShape({ id, action }: RuleSpec): MarkerShape {
  if (action.kind === "marker") return fixedShape(action.text);
  if (action.kind === "mask") {
    return { pattern: `${quote(MASK)}${MASK_TAIL_CLASS}{0,${action.keepLast}}`, bytes: MASK.length + action.keepLast };
  }
  const opening = fixedShape(`[${id}:`);
  return { pattern: `${opening.pattern}[0-9a-f]{${PSEUDONYM_DIGITS}}\\]`, bytes: opening.bytes + PSEUDONYM_DIGITS + 1 };
}

function compileMarkers(
  shapes: readonly MarkerShape[],
): Pick<RuleSet, "markers" | "markerBytes" | "markerOpenings" | "maxMarkerBytes"> {
  // In falling order, a marker comes before each one that is a prefix of it.
  const patterns = [...new Set(shapes.map((shape) => shape.pattern))].sort().reverse();
  const markers = compileTest(patterns.filter((pattern) => pattern !== "").join("|"));
  return {
    markers,
    markerBytes: flagsOf(unionOf(markers.sets)),
    markerOpenings: flagsOf(blurredWindow(markers, [markers.start], 1)[0]),
    maxMarkerBytes: Math.max(...shapes.map((shape) => shape.bytes)),
  };
}

export function compileRules(specs: readonly RuleSpec[], options: CompileOptions = {}): RuleSet {
  const { accelerate = true, otherMarkers = [] } = options;
  const compiled = specs.map((spec, index) => {
    try {
      return options.precompiled?.(spec) ?? compileRule(spec, accelerate);
    } catch (error) {
      throw error instanceof ScrubdError ? new RuleError(index, error.message) : error;
    }
  });
  const rules = compiled.map(({ rule }) => rule);
  const decoder = new TextDecoder();
  const fixedMarkers = [KNOWN_MARKER, ...rules.map((rule) => rule.marker)].map((marker) => decoder.decode(marker));
  return {
    rules,
    literals: buildLiteralTables(compiled.map(({ windows }) => windows)),
    openings: buildOpeningTables(rules),
    untriggered: rules.flatMap((rule, index) => (rule.trigger ? [] : [index])),
    ...compileMarkers([...specs.map(markerShape), ...[...fixedMarkers, ...otherMarkers].map(fixedShape)]),
  };
}
