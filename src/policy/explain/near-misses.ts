// Finds why text was let through by running the rules again, first as loosely as they go and then with one change
// at a time. So the engine need not record why it let a match through, and the reasons cannot drift from what it does.

import type { AllowlistSpec, RuleSpec } from "../../detect/rule-spec.js";
import { profileOfRules } from "../../formats/compile-profile.js";
import type { Finding } from "../../formats/sanitize.js";
import { entropyOf } from "../../search/rules/filters.js";
import { runRules } from "../compile/checks.js";
import { inQuotes } from "../read/place.js";
import type { WrittenRule } from "../read/rule.js";
import type { ProfileConfig } from "../read/schema.js";
import type { OfferedRule } from "./inspect.js";

/** Gives the keys of a profile that would change, with their new values. */
export type Change = (config: ProfileConfig) => Partial<ProfileConfig>;

/** What became of a value and why, and what would undo that. */
export interface Verdict extends Finding {
  readonly reason: string;
  readonly change: Change | undefined;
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
export function coverage(findings: readonly Finding[], length: number): Uint8Array {
  const covered = new Uint8Array(length);
  for (const { start, end } of findings) covered.fill(1, start, end);
  return covered;
}

function touches(covered: Uint8Array, { start, end }: Finding): boolean {
  return covered.subarray(start, end).includes(1);
}

function absentVerdict(miss: Finding, { rule: { spec, pack }, absence }: OfferedRule): Verdict {
  if (absence === "unused")
    return {
      ...miss,
      reason: `the profile does not use pack ${pack}`,
      change: ({ use }) => ({ use: [...new Set([...use, pack])] }),
    };
  const change: Change = ({ disable = [] }) => ({ disable: disable.filter((id) => id !== spec.id) });
  return { ...miss, reason: "the profile disables the rule", change };
}

/** Adds the pattern as a rule of the profile's own, with no conditions. */
function adding({ id, capture }: RuleSpec, pattern: string): Change {
  const rule = { id: `${id}-wider`, pattern, capture: typeof capture === "object" ? "first" : capture };
  return ({ rules = [] }) => {
    const namesakes = rules.filter((other) => other.id.startsWith(rule.id));
    if (namesakes.some((other) => other.pattern === pattern)) return {};
    return { rules: [...rules, namesakes.length > 0 ? { ...rule, id: `${rule.id}-${namesakes.length + 1}` } : rule] };
  };
}

function missesOf(offer: OfferedRule, suspects: Finding[], input: Uint8Array): Verdict[] {
  const { spec } = offer.rule;
  const conditions = conditionsOf(spec);
  const cover = (specs: RuleSpec[]): Uint8Array[] =>
    findEach(specs, input).map((found) => coverage(found, input.length));
  const [whole, exact, ...passes] = cover([
    spec,
    bare(spec),
    ...conditions.map(({ alone }) => ({ ...bare(spec), ...alone })),
  ]);
  const relaxed = cover(RELAXATIONS.map(({ relax }) => ({ ...spec, pattern: relax(spec.pattern) })));

  return suspects.flatMap((miss) => {
    if (offer.absence) return touches(whole, miss) ? absentVerdict(miss, offer) : [];
    if (touches(whole, miss)) return [];
    if (touches(exact, miss)) {
      const failures = conditions.flatMap(({ failure }, index) =>
        touches(passes[index], miss) ? [] : failure(miss, input),
      );
      return failures.length > 0 ? { ...miss, reason: failures.join("; "), change: adding(spec, spec.pattern) } : [];
    }
    // Text that needs a relaxed pattern, and fails a condition besides, is no near miss.
    const needed = RELAXATIONS.filter((_, index) => touches(relaxed[index], miss));
    if (needed.length === 0) return [];
    return {
      ...miss,
      reason: needed.map(({ reason }) => reason).join("; "),
      change: adding(spec, needed[0].relax(spec.pattern)),
    };
  });
}

/** A reader's rule has no pattern to loosen, so it has a near miss only if the profile does not run it. */
function findWithReader({ spec, vocabulary }: WrittenRule, input: Uint8Array): readonly Finding[] {
  return runRules(profileOfRules([spec], {}, vocabulary), input).findings;
}

/** Text that a rule matches, or nearly, and that is not all in `explained`. */
export function findNearMisses(
  offered: readonly OfferedRule[],
  input: Uint8Array,
  explained: readonly Finding[],
): Verdict[] {
  const covered = coverage(explained, input.length);
  const isOpen = ({ start, end }: Finding): boolean => covered.subarray(start, end).includes(0);
  const withPatterns = offered.filter(({ rule }) => rule.spec.pattern !== "");
  const found = findEach(
    withPatterns.map(({ rule }) => loose(rule.spec)),
    input,
  );
  return [
    ...withPatterns.flatMap((offer, index) => {
      const suspects = found[index].filter(isOpen);
      return suspects.length > 0 ? missesOf(offer, suspects, input) : [];
    }),
    ...offered
      .filter(({ rule, absence }) => absence && rule.spec.pattern === "")
      .flatMap((offer) =>
        findWithReader(offer.rule, input)
          .filter(isOpen)
          .map((miss) => absentVerdict(miss, offer)),
      ),
  ];
}
