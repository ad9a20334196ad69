import { readProfile } from "../policy/explain/inspect.js";
import type { RuleSpec } from "../search/rules/rule-spec.js";
import { formatTable } from "./rules-table.js";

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
  const entries = rules.map(({ spec, pack, description }) => ({
    id: spec.id,
    pack: pack || "(policy)",
    becomes: becomes(spec),
    description,
    pattern: spec.pattern,
  }));
  const rows = entries.map((entry) => [entry.id, entry.pack, entry.becomes, entry.description]);
  console.log(json ? JSON.stringify(entries, null, 2) : formatTable([["RULE", "PACK", "BECOMES", "FINDS"], ...rows]));
}
