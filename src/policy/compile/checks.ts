// Checks an operator's rules by running them, as they will run on real text.

import type { Action } from "../../detect/rule-spec.js";
import { ScrubdError } from "../../errors.js";
import { profileOfRules } from "../../formats/compile-profile.js";
import type { Profile } from "../../formats/profile.js";
import { type Finding, sanitize } from "../../formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import { isBuiltInFile } from "../built-in.js";
import { escapeWarning } from "../read/escape-warning.js";
import { excusesOf } from "../read/migrations.js";
import { inQuotes } from "../read/place.js";
import type { ResolvedProfile } from "../read/resolve.js";
import type { WrittenRule } from "../read/rule.js";

export function runRules(
  profile: Profile,
  text: string | Uint8Array,
): { output: string; findings: readonly Finding[] } {
  const input = typeof text === "string" ? Buffer.from(text) : text;
  const { output, findings } = sanitize({ ...profile, maxTextBytes: Infinity }, input, {
    format: "text",
    limits: DEFAULT_LIMITS,
  });
  return { output: Buffer.from(output).toString(), findings };
}

function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at + 1;
}

/** Runs a rule alone on its examples. No message quotes one, since people paste real secrets there. */
export function checkExamples({ spec, examples, counterExamples, vocabulary }: WrittenRule): void {
  if (examples.length + counterExamples.length === 0) return;
  const alone = profileOfRules([spec], {}, vocabulary);
  examples.forEach(({ in: input, out, place }, index) => {
    const { output, findings } = runRules(alone, input);
    const example = `example ${index + 1}`;
    if (findings.length === 0)
      throw place.error(`${example} fails: ${escapeWarning(spec) ?? "the rule hides nothing in it"}`);
    if (out !== undefined && output !== out) {
      throw place.error(`${example} fails: the result differs from "out" at character ${firstDifference(output, out)}`);
    }
    if (runRules(alone, output).output !== output) {
      throw place.error(`${example} fails: a second pass would rewrite the result, as the marker makes a new match`);
    }
  });
  counterExamples.forEach(({ in: input, place }, index) => {
    const [found] = runRules(alone, input).findings;
    if (found)
      throw place.error(`counter-example ${index + 1} fails: the rule hides bytes ${found.start}-${found.end}`);
  });
}

function faultInExamples(rule: WrittenRule): ScrubdError | undefined {
  try {
    checkExamples(rule);
    return undefined;
  } catch (error) {
    if (error instanceof ScrubdError) return error;
    throw error;
  }
}

/** A failing example is only a warning if it may have passed in an earlier release, so that an upgrade stops no daemon. */
function exampleWarnings(rule: WrittenRule): string[] {
  const fault = faultInExamples(rule);
  if (!fault) return [];
  const excuse = excusesOf(rule.spec).find(({ spec, skipsCounterExamples }) => {
    return !faultInExamples({ ...rule, spec, ...(skipsCounterExamples && { counterExamples: [] }) });
  });
  if (!excuse) throw fault;
  return [`${fault.message}; ${excuse.cause}`];
}

/** The rules that hide some of the marker when it stands between these texts. */
function idsReaching(profile: Profile, before: string, marker: string, after: string): string[] {
  const end = before.length + Buffer.byteLength(marker);
  const { findings } = runRules(profile, before + marker + after);
  return findings.filter((finding) => finding.start < end && finding.end > before.length).map(({ rule }) => rule);
}

/**
 * A second pass spares a match that lies wholly inside a marker, but not one that runs on into the text around it.
 * With the marker between blanks, any such match is a fault. With a letter or digit right after it, the match is a
 * fault only if the rule hides the bare marker too: `password=***x` is a secret, yet `password=***` is a good marker.
 */
function rewriterOf(marker: string, others: readonly WrittenRule[], profile: Profile): WrittenRule | undefined {
  const betweenWords = idsReaching(profile, "a ", marker, " b");
  const glued = ["x", "7"].flatMap((after) => idsReaching(profile, "", marker, after));
  return others.find(
    ({ spec }) =>
      betweenWords.includes(spec.id) ||
      (glued.includes(spec.id) && runRules(profileOfRules([spec]), marker).output !== marker),
  );
}

/** Refuses a marker of the operator's that another rule would rewrite. A rule's examples show if it rewrites its own. */
function checkMarkers({ rules: all, actions }: ResolvedProfile, profile: Profile): void {
  const rules = all.filter(({ reportOnly }) => !reportOnly);
  const ofRules = rules.map(({ spec, actionPlace }) => ({ id: spec.id, action: spec.action, place: actionPlace }));
  const checked = new Set<Action>();
  for (const { id, action, place } of [...[...actions].map(([id, given]) => ({ id, ...given })), ...ofRules]) {
    if (
      !place ||
      isBuiltInFile(place.file) ||
      action === "report only" ||
      action.kind !== "marker" ||
      !action.text ||
      checked.has(action)
    )
      continue;
    checked.add(action);
    const others = rules.filter((other) => other.spec.id !== id);
    const rewriter = rewriterOf(action.text, others, profile)?.spec.id;
    if (rewriter) throw place.error(`rule ${inQuotes(rewriter)} would rewrite this marker; choose another`);
  }
}

/** Throws on a fault, and gives the warnings. The built-in rules are checked before they ship. */
export function checkOperatorRules(resolved: ResolvedProfile, profile: Profile): string[] {
  const warnings = resolved.rules.filter(({ file }) => !isBuiltInFile(file)).flatMap(exampleWarnings);
  checkMarkers(resolved, profile);
  return warnings;
}
