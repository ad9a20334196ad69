// Finds why text was let through by running the rules again, first as loosely as they go and then with one change
// at a time. So the engine need not record why it let a match through, and the reasons cannot drift from what it does.

import type { AllowlistSpec, RuleSpec } from "../../detect/rule-spec.js";
import { profileOfRules } from "../../formats/compile-profile.js";
import type { Finding } from "../../formats/sanitize.js";
import { entropyOf } from "../../search/rules/filters.js";
import { runRules } from "../compile/checks.js";
import { inQuotes } from "../read/place.js";
import type { OfferedRule } from "./inspect.js";

/** Text that a rule's pattern matches, or nearly, and that was not hidden. */
export interface NearMiss extends Finding {
  readonly reasons: readonly string[];
}

interface Condition {
  readonly alone: Partial<RuleSpec>;
  failure(miss: Finding, input: Uint8Array): string;
}

const ESCAPE_OR_COUNT = /\\[xpP]\{\w*\}|\\.|\{(\d+)(?:,\d*)?\}/gs;
/** Smaller counts give a format its shape, and relaxing them would match any text. */
const LEAST_RELAXED_COUNT = 6;

function relaxCounts(pattern: string): string {
  return pattern.replace(ESCAPE_OR_COUNT, (text, least) =>
    Number(least) >= LEAST_RELAXED_COUNT ? `{${Math.ceil(least / 2)},}` : text,
  );
}

const RELAXATIONS = [
  { relax: (pattern: string): string => `(?i)${pattern}`, reason: "its letter case differs from the pattern's" },
  { relax: relaxCounts, reason: "it is shorter or longer than the pattern allows" },
];

const TARGET_NAMES = { span: "value", match: "match", line: "line" };

function allowlistCondition(list: AllowlistSpec): Condition {
  return {
    alone: { allowlists: [list] },
    failure: () => `an allowlist of the rule covers the ${TARGET_NAMES[list.target]}`,
  };
}

function conditionsOf({
  wordStart,
  keywords,
  entropy,
  validator,
  allowlists = [],
  sparesEncoded,
}: RuleSpec): Condition[] {
  const conditions: Condition[] = [];
  if (wordStart) {
    conditions.push({
      alone: { wordStart },
      failure: () => "it follows a letter or digit, and the rule needs a word start",
    });
  }
  if (keywords?.length) {
    const words = keywords.map(inQuotes).join(", ");
    conditions.push({ alone: { keywords }, failure: () => `no keyword (${words}) is in or up to 256 bytes before it` });
  }
  if (entropy !== undefined) {
    const failure: Condition["failure"] = ({ start, end }, input) =>
      `its entropy is ${entropyOf(input, start, end).toFixed(2)}, and must exceed ${entropy}`;
    conditions.push({ alone: { entropy }, failure });
  }
  if (validator) conditions.push({ alone: { validator }, failure: () => `it fails the ${validator} check` });
  if (sparesEncoded)
    conditions.push({ alone: { sparesEncoded }, failure: () => "it stands inside a run of base64, as by chance" });
  return [...conditions, ...allowlists.map(allowlistCondition)];
}

function bare({ id, pattern, capture, action }: RuleSpec): RuleSpec {
  return { id, pattern, capture, action };
}

/** The rule with no conditions, and every relaxation. */
function loose(spec: RuleSpec): RuleSpec {
  return { ...bare(spec), pattern: RELAXATIONS.reduce((pattern, { relax }) => relax(pattern), spec.pattern) };
}

/** Each rule's findings, apart. Ids may repeat, so the rules run under their indexes. */
function findEach(specs: readonly RuleSpec[], input: Uint8Array): Finding[][] {
  const found = specs.map((): Finding[] => []);
  const numbered = specs.map((spec, index) => ({ ...spec, id: String(index) }));
  for (const finding of runRules(profileOfRules(numbered), input).findings) {
    found[Number(finding.rule)].push({ ...finding, rule: specs[Number(finding.rule)].id });
  }
  return found;
}

/** Marks the bytes that findings cover, so that a long input costs no more than its length. */
function coverage(findings: readonly Finding[], length: number): Uint8Array {
  const covered = new Uint8Array(length);
  for (const { start, end } of findings) covered.fill(1, start, end);
  return covered;
}

function touches(covered: Uint8Array, { start, end }: Finding): boolean {
  return covered.subarray(start, end).includes(1);
}

function missesOf({ rule: { spec }, absence }: OfferedRule, suspects: Finding[], input: Uint8Array): NearMiss[] {
  const conditions = conditionsOf(spec);
  const cover = (specs: RuleSpec[]): Uint8Array[] =>
    findEach(specs, input).map((found) => coverage(found, input.length));
  const [whole, exact, ...passes] = cover([
    spec,
    bare(spec),
    ...conditions.map(({ alone }) => ({ ...bare(spec), ...alone })),
  ]);
  const relaxed = cover(RELAXATIONS.map(({ relax }) => ({ ...spec, pattern: relax(spec.pattern) })));

  function reasonsFor(miss: Finding): string[] {
    if (absence) return touches(whole, miss) ? [absence] : [];
    if (touches(whole, miss)) return [];
    // Text that needs a relaxed pattern, and fails a condition besides, is no near miss.
    if (!touches(exact, miss))
      return RELAXATIONS.filter((_, index) => touches(relaxed[index], miss)).map(({ reason }) => reason);
    return conditions
      .filter((_, index) => !touches(passes[index], miss))
      .map((condition) => condition.failure(miss, input));
  }

  return suspects.map((miss) => ({ ...miss, reasons: reasonsFor(miss) })).filter(({ reasons }) => reasons.length > 0);
}

/** `hidden` is what the profile found in the input. */
export function findNearMisses(
  offered: readonly OfferedRule[],
  input: Uint8Array,
  hidden: readonly Finding[],
): NearMiss[] {
  const covered = coverage(hidden, input.length);
  const withPatterns = offered.filter(({ rule }) => rule.spec.pattern !== "");
  const found = findEach(
    withPatterns.map(({ rule }) => loose(rule.spec)),
    input,
  );
  const misses = withPatterns.flatMap((offer, index) => {
    const suspects = found[index].filter(({ start, end }) => covered.subarray(start, end).includes(0));
    return suspects.length > 0 ? missesOf(offer, suspects, input) : [];
  });
  return misses.sort((a, b) => a.start - b.start);
}
