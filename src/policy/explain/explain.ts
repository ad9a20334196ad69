// Says in words what became of each value in a text, and works out the profile that would do otherwise.
import { profileOfRules } from "../../formats/compile-profile.js";
import type { Profile } from "../../formats/profile.js";
import { type Finding, type Format, sanitize } from "../../formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import { markerOf } from "../../redact/replace.js";
import { grouped } from "../../regex/parse.js";
import { KNOWN_RULE } from "../../search/known/known-values.js";
import { BUILT_IN_PACKS } from "../built-in.js";
import { runRules } from "../compile/checks.js";
import type { ResolvedProfile } from "../read/resolve.js";
import type { ProfileConfig } from "../read/schema.js";
import { offeredRules } from "./inspect.js";
import { type Change, findNearMisses, type Verdict } from "./near-misses.js";

export interface Explanation {
  readonly output: Uint8Array;
  readonly hidden: readonly Verdict[];
  readonly letThrough: readonly Verdict[];
  /** For a text in which no rule saw anything: the names in it that have a value. */
  readonly addNames: Change | undefined;
}

const ASSIGNED_NAME = /(?<![\w.-])([A-Za-z_][\w.-]{2,60})["']? ?(?:=|: |:["'])/g;
/** Two or more words or small numbers, as in a file's name or an address. A generated secret is not written so. */
const PLAIN_WORDS = /^(?:[A-Za-z][a-z]{0,14}\d{0,2}|\d{1,4})(?:[-_.@/:]+(?:[A-Za-z][a-z]{0,14}\d{0,2}|\d{1,4}))+$/;
const MAX_SUGGESTED_NAMES = 5;

function whyFound(id: string, { rules }: ResolvedProfile): string {
  if (id === KNOWN_RULE) return "it is one of the policy's known values, which `allow` does not let through";
  const namesakes = rules.filter(({ spec }) => spec.id === id);
  const reasons = namesakes.map(({ pack, patternPlace, description }) => {
    const origin = BUILT_IN_PACKS.includes(pack) ? `of pack ${pack}` : `at ${patternPlace}`;
    return `it matches the rule ${origin}${description && `: ${description}`}`;
  });
  return reasons.join("; or ") || "it is the value of a sensitive key";
}

function allowing(value: string): Change {
  return ({ allow = {} }) => ({ allow: { ...allow, values: [...new Set([...(allow.values ?? []), value])] } });
}

/** Naming a rule with a replacement ends its trial, wherever that was asked for. */
function endingTrial(id: string, { rules }: ResolvedProfile): Change {
  const action = rules.find(({ spec }) => spec.id === id)?.spec.action;
  return ({ actions }) => ({
    actions: { ...actions, [id]: { replace: action?.kind === "marker" ? action.text : markerOf(id) } },
  });
}

function allowedVerdict(finding: Finding, value: string, { allowed, config }: ResolvedProfile): Verdict {
  const covers = (pattern: string): boolean => {
    const rule = { id: "allow", pattern: `(?:^| )${grouped(pattern)}$`, action: { kind: "marker", text: "" } } as const;
    return runRules(profileOfRules([rule]), value).findings.length > 0;
  };
  const written = [...(config.allow?.values ?? []), ...(config.allow?.patterns ?? [])];
  const covering = allowed.flatMap((entry, index) => (covers(entry.pattern) ? { ...entry, text: written[index] } : []));
  const others = (entries: string[] = []): string[] =>
    entries.filter((entry) => !covering.some(({ text }) => text === entry));
  return {
    ...finding,
    reason: `the profile allows it${covering.map(({ place }) => `, at ${place}`).join("")}`,
    change: ({ allow = {} }) => ({ allow: { values: others(allow.values), patterns: others(allow.patterns) } }),
  };
}

function addingNames(input: Buffer): Change | undefined {
  const names = [...new Set(Array.from(input.toString().matchAll(ASSIGNED_NAME), ([, name]) => name))];
  if (names.length === 0 || names.length > MAX_SUGGESTED_NAMES) return undefined;
  return ({ sensitive_keys: keys = {} }: ProfileConfig) => ({
    sensitive_keys: { ...keys, add: [...(keys.add ?? []), ...names] },
  });
}

/**
 * Whether a hidden value looks like a false positive, and so may be printed. What stands under a sensitive name never
 * does, since a password may be plain words.
 */
function looksHarmless(value: string, id: string, { rules }: ResolvedProfile): boolean {
  return PLAIN_WORDS.test(value) && rules.some(({ spec }) => spec.id === id && spec.pattern !== "" && !spec.reader);
}

/** `standIn` gives the text to print in the place of a hidden value, or nothing if the value itself may be. */
export function explain(
  profile: Profile,
  resolved: ResolvedProfile,
  input: Buffer,
  format: Format,
  standIn: (finding: Finding, looksHarmless: boolean) => string | undefined,
): Explanation {
  const textOf = ({ start, end }: Finding): string => input.toString("utf8", start, end);
  const keyOf = ({ rule, start }: Finding): string => `${start} ${rule}`;
  const spell = (finding: Finding): string =>
    standIn(finding, looksHarmless(textOf(finding), finding.rule, resolved)) ?? textOf(finding);
  const options = { format, limits: DEFAULT_LIMITS };
  const { output, findings } = sanitize(profile, input, options);
  const found = new Set(findings.map(keyOf));
  const unallowed = profile.allowed ? sanitize({ ...profile, allowed: undefined }, input, options).findings : [];
  const allowed = unallowed.filter((finding) => !found.has(keyOf(finding)));

  const hidden = findings
    .filter(({ reportOnly }) => !reportOnly)
    .map((finding) => ({
      ...finding,
      reason: whyFound(finding.rule, resolved),
      change: finding.rule === KNOWN_RULE ? undefined : allowing(spell(finding)),
    }));
  const reported = findings
    .filter(({ reportOnly }) => reportOnly)
    .map((finding) => ({ ...finding, reason: "the rule only reports", change: endingTrial(finding.rule, resolved) }));
  const verdictsByValue = new Map<string, Verdict>();
  const letThrough = [
    ...reported,
    ...allowed.map((finding) => {
      const value = textOf(finding);
      if (!verdictsByValue.has(value)) verdictsByValue.set(value, allowedVerdict(finding, value, resolved));
      return { ...(verdictsByValue.get(value) as Verdict), ...finding };
    }),
    ...findNearMisses(offeredRules(resolved), input, [...findings, ...allowed]),
  ];
  return {
    output,
    hidden,
    letThrough,
    addNames: hidden.length + letThrough.length === 0 ? addingNames(input) : undefined,
  };
}
