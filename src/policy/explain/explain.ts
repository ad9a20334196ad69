// Says in words what became of each value in a text, and works out the profile that would do otherwise.
import type { Judged } from "../../detect/credentials/entry.js";
import { DECISIVE } from "../../detect/credentials/judge.js";
import { watchVerdicts } from "../../detect/credentials/reader.js";
import { ESCAPE_PATTERN } from "../../detect/scan.js";
import { profileOfRules } from "../../formats/compile-profile.js";
import { FIELD_ID } from "../../formats/field-paths.js";
import type { Profile } from "../../formats/profile.js";
import { type Finding, type Format, sanitize } from "../../formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import { markerOf } from "../../redact/replace.js";
import { grouped } from "../../regex/parse.js";
import { KNOWN_RULE } from "../../search/known/known-values.js";
import { BUILT_IN_PACKS } from "../built-in.js";
import { runRules } from "../compile/checks.js";
import type { ResolvedProfile } from "../read/resolve.js";
import { offeredRules } from "./inspect.js";
import { type Change, coverage, findNearMisses, type Verdict } from "./near-misses.js";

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
const NAME_BYTES = 70;
const DECODED = new RegExp(String.raw`\x1b|${ESCAPE_PATTERN.replaceAll("[:xdigit:]", "\\da-fA-F")}`);
const MAX_SUGGESTED_NAMES = 5;

function whyFound(id: string, { rules }: ResolvedProfile): string {
  if (id === FIELD_ID) return "its path is under the profile's fields.hide";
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

/** What the judge of named values made of each that it saw. Its offsets are the input's only if nothing was decoded. */
function judgedIn(profile: Profile, input: Buffer): Judged[] {
  const judged: Judged[] = [];
  watchVerdicts(
    (each) => judged.push({ ...each }),
    () => runRules(profile, input),
  );
  return judged;
}

function addingKeys(names: readonly string[]): Change {
  return ({ sensitive_keys: keys = {} }) => ({
    sensitive_keys: { ...keys, add: [...new Set([...(keys.add ?? []), ...names])] },
  });
}

function addingNames(input: Buffer): Change | undefined {
  const names = [...new Set(Array.from(input.toString().matchAll(ASSIGNED_NAME), ([, name]) => name))];
  return names.length > 0 && names.length <= MAX_SUGGESTED_NAMES ? addingKeys(names) : undefined;
}

/**
 * Whether a hidden value looks like a false positive, and so may be printed. What stands under a sensitive name never
 * does, since a password may be plain words.
 */
function looksHarmless(value: string, id: string, { rules }: ResolvedProfile): boolean {
  return PLAIN_WORDS.test(value) && rules.some(({ spec }) => spec.id === id && spec.pattern !== "" && !spec.reader);
}

/** The values that stand under a sensitive name, and that the judge let through. */
function spared(
  { detectors }: Profile,
  judged: readonly Judged[],
  explained: readonly Finding[],
  input: Buffer,
): Verdict[] {
  const covered = coverage(explained, input.length);
  const byStart = new Map(
    judged.filter(({ secret, start }) => !secret && !covered[start]).map((each) => [each.start, each]),
  );
  return [...byStart.values()].map(({ start, end, detector, reasons = [] }) => {
    const [, name] =
      [...input.toString("utf8", Math.max(start - NAME_BYTES, 0), start).matchAll(ASSIGNED_NAME)].at(-1) ?? [];
    return {
      rule: detectors[detector]?.id ?? "credential",
      start,
      end,
      reason: `it has a sensitive name, but is not taken for a secret (${reasons.join(", ")})`,
      // A name that the operator adds outweighs a score, but a placeholder or an expression stays whatever its name.
      change:
        name !== undefined && !reasons.some((reason) => reason.endsWith(` ${DECISIVE}`))
          ? addingKeys([name])
          : undefined,
    };
  });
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

  const judged = judgedIn(profile, input);
  const judgedAt = new Map(judged.filter(({ secret }) => secret).map((each) => [each.start, each]));
  const scoreOf = ({ rule, start }: Finding): string => {
    const { reasons, detector = -1 } = judgedAt.get(start) ?? {};
    return reasons && profile.detectors[detector]?.id === rule ? ` (${reasons.join(", ")})` : "";
  };
  const hidden = findings
    .filter(({ reportOnly }) => !reportOnly)
    .map((finding) => ({
      ...finding,
      reason: whyFound(finding.rule, resolved) + scoreOf(finding),
      change: [KNOWN_RULE, FIELD_ID].includes(finding.rule) ? undefined : allowing(spell(finding)),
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
    ...(DECODED.test(input.toString("latin1")) ? [] : spared(profile, judged, [...findings, ...allowed], input)),
    ...findNearMisses(offeredRules(resolved), input, [...findings, ...allowed]),
  ];
  return {
    output,
    hidden,
    letThrough,
    addNames: hidden.length + letThrough.length === 0 ? addingNames(input) : undefined,
  };
}
