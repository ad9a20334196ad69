import type { RuleSpec } from "../detect/rule-spec.js";
import { ScrubdError } from "../errors.js";
import { REPORT_ONLY } from "../formats/trial.js";
import { BUILT_IN_PACKS } from "../policy/built-in.js";
import { assemblePolicy } from "../policy/compile/assemble.js";
import { checkExamples } from "../policy/compile/checks.js";
import { readPackRules, readProfile } from "../policy/explain/inspect.js";
import { trialNotice } from "../policy/policy.js";
import { complain, printable } from "./outcome.js";

/** Rows with their columns lined up. */
export function formatTable(rows: readonly (readonly string[])[], indent = ""): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell, " ").replace(/\s+/g, " ").trim()));
  const widths = cells[0].map((_, column) => cells.reduce((most, row) => Math.max(most, row[column].length), 0));
  return cells
    .map(
      (row) =>
        indent +
        row
          .map((cell, column) => cell.padEnd(widths[column]))
          .join("  ")
          .trimEnd(),
    )
    .join("\n");
}

interface ListOptions {
  readonly profile: string;
  readonly policy?: string;
  readonly json?: boolean;
}

function becomes({ id, action }: RuleSpec): string {
  if (action.kind === "marker") return action.text;
  return action.kind === "mask" ? `****<last ${action.keepLast}>` : `[${id}:<keyed hash>]`;
}

export function listRules({ profile, policy, json }: ListOptions): void {
  const { rules, warnings } = readProfile(profile, policy);
  for (const warning of warnings) console.error(`scrubd: warning: ${warning}`);
  const entries = rules.map(({ spec, pack, description, reportOnly }) => ({
    id: spec.id,
    pack: pack || "(policy)",
    becomes: reportOnly ? REPORT_ONLY.trim() : becomes(spec),
    description,
    pattern: spec.pattern,
  }));
  const rows = entries.map((entry) => [entry.id, entry.pack, entry.becomes, entry.description]);
  console.log(json ? JSON.stringify(entries, null, 2) : formatTable([["RULE", "PACK", "BECOMES", "FINDS"], ...rows]));
}

interface CheckOptions {
  readonly policy?: string;
  readonly secrets: boolean;
  readonly strict?: boolean;
}

export async function checkRules({ policy: path, secrets, strict }: CheckOptions): Promise<void> {
  const { profiles, warnings, hash } = await assemblePolicy(path, { secrets });
  if (path === undefined) BUILT_IN_PACKS.flatMap(readPackRules).forEach(checkExamples);
  for (const warning of warnings) console.error(`scrubd: warning: ${warning}`);
  for (const { name, trial } of profiles.values()) if (trial) complain(trialNotice(name, trial));
  if (strict && warnings.length > 0) throw new ScrubdError("INVALID_ARGUMENT", "--strict allows no warnings");
  const rows = [...profiles].map(([name, { escapeDetector, trial }]) => [
    name,
    String(escapeDetector + (trial?.profile.escapeDetector ?? 0)),
  ]);
  console.log(formatTable([["PROFILE", "RULES"], ...rows]));
  console.log(`${path ?? "the built-in policy"} is valid; its hash is ${hash}`);
}
