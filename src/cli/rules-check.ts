import { ScrubdError } from "../errors.js";
import { BUILT_IN_PACKS } from "../policy/built-in.js";
import { assemblePolicy } from "../policy/compile/assemble.js";
import { checkExamples } from "../policy/compile/check-examples.js";
import { readPackRules } from "../policy/explain/inspect.js";
import { formatTable } from "./rules-table.js";

interface CheckOptions {
  readonly policy?: string;
  readonly secrets: boolean;
  readonly strict?: boolean;
}

export async function checkRules({ policy: path, secrets, strict }: CheckOptions): Promise<void> {
  const { profiles, warnings, hash } = await assemblePolicy(path, { secrets });
  if (path === undefined) BUILT_IN_PACKS.flatMap(readPackRules).forEach(checkExamples);
  for (const warning of warnings) console.error(`scrubd: warning: ${warning}`);
  if (strict && warnings.length > 0) throw new ScrubdError("INVALID_ARGUMENT", "--strict allows no warnings");
  const rows = [...profiles].map(([name, { rules }]) => [name, String(rules.rules.length)]);
  console.log(formatTable([["PROFILE", "RULES"], ...rows]));
  console.log(`${path ?? "the built-in policy"} is valid; its hash is ${hash}`);
}
