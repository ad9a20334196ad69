import { ScrubdError } from "../errors.js";
import type { Finding } from "../formats/sanitize.js";
import { type Format, sanitize } from "../formats/sanitize.js";
import { DEFAULT_LIMITS } from "../limits.js";
import { BUILT_IN_PACKS } from "../policy/built-in.js";
import { assemblePolicy } from "../policy/compile/assemble.js";
import { offeredRules, readProfile } from "../policy/explain/inspect.js";
import { findNearMisses } from "../policy/explain/near-misses.js";
import { selectProfile } from "../policy/policy.js";
import type { WrittenRule } from "../policy/read/rule.js";
import { KNOWN_RULE } from "../search/known/known-values.js";
import { formatTable } from "./rules-tables.js";

interface ExplainOptions {
  readonly profile: string;
  readonly policy?: string;
  readonly secrets: boolean;
  readonly format: Format;
}

const LINE_FEED = 0x0a;

async function readStandardInput(): Promise<Buffer> {
  const { maxMessageBytes } = DEFAULT_LIMITS;
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin) {
    length += chunk.length;
    if (length > maxMessageBytes)
      throw new ScrubdError("RESOURCE_EXHAUSTED", `explain reads ${maxMessageBytes} bytes at most`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A row for each finding: where it is, its rule and a note. Never its text. */
function tabulate<T extends Finding>(input: Uint8Array, findings: readonly T[], note: (finding: T) => string): string {
  let line = 1;
  let at = 0;
  const rows = findings
    .toSorted((a, b) => a.start - b.start)
    .map((finding) => {
      for (; at < finding.start; at++) if (input[at] === LINE_FEED) line++;
      return [`line ${line}, bytes ${finding.start}-${finding.end}`, finding.rule, note(finding)];
    });
  return rows.length > 0 ? formatTable(rows, "  ") : "  none";
}

function originOf(id: string, rules: readonly WrittenRule[]): string {
  const origins = rules
    .filter(({ spec }) => spec.id === id)
    .map(({ pack, patternPlace }) => (BUILT_IN_PACKS.includes(pack) ? `pack ${pack}` : String(patternPlace)));
  return origins.join(" or ") || (id === KNOWN_RULE ? "a known value of the policy" : "the value of a sensitive key");
}

export async function explainText(text: string | undefined, options: ExplainOptions): Promise<void> {
  const { profile: name, policy: path, secrets, format } = options;
  const profile = selectProfile(await assemblePolicy(path, { only: name, secrets, checks: false }), name);
  const resolved = readProfile(name, path);
  const input = text === undefined ? await readStandardInput() : Buffer.from(text);
  const { output, findings } = sanitize(profile, input, { format, limits: DEFAULT_LIMITS });
  const misses = findNearMisses(offeredRules(resolved), input, findings);

  console.log(
    `Result:\n${Buffer.from(output)
      .toString()
      .replace(/\r?\n$/, "")}\n`,
  );
  console.log(`Hidden:\n${tabulate(input, findings, ({ rule }) => originOf(rule, resolved.rules))}\n`);
  console.log(`Near misses:\n${tabulate(input, misses, ({ reasons }) => reasons.join("; "))}`);
}
