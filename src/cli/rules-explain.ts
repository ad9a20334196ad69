import { Document, isScalar, visit } from "yaml";
import { ScrubdError } from "../errors.js";
import type { Finding, Format } from "../formats/sanitize.js";
import { DEFAULT_LIMITS } from "../limits.js";
import { BUILT_IN_PROFILES } from "../policy/built-in.js";
import { assemblePolicy } from "../policy/compile/assemble.js";
import { explain } from "../policy/explain/explain.js";
import { readProfile } from "../policy/explain/inspect.js";
import type { Change, Verdict } from "../policy/explain/near-misses.js";
import { selectProfile } from "../policy/policy.js";
import type { ProfileConfig } from "../policy/read/schema.js";
import { Locator } from "./locator.js";
import { formatTable } from "./rules-tables.js";

interface ExplainOptions {
  readonly profile: string;
  readonly policy?: string;
  readonly secrets: boolean;
  readonly format: Format;
}

/** More would be no policy that anyone reads. */
const MAX_CHANGES = 20;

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

/** The keys that change. Of a built-in profile it is all of them, since a policy's profile replaces it whole. */
function policyLines(name: string, config: ProfileConfig, changes: readonly (Change | undefined)[]): string {
  let keys: Partial<ProfileConfig> =
    config === BUILT_IN_PROFILES.get(name) ? { ...config, description: undefined } : {};
  for (const change of changes) keys = { ...keys, ...change?.({ ...config, ...keys }) };
  const document = new Document({ profiles: { [name]: keys } }, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_key, list) {
      list.flow = list.items.every(isScalar);
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).trimEnd().replace(/^/gm, "  ");
}

export async function explainText(text: string | undefined, options: ExplainOptions): Promise<void> {
  const { profile: name, policy: path, secrets, format } = options;
  const profile = selectProfile(await assemblePolicy(path, { only: name, secrets, checks: false }), name);
  const resolved = readProfile(name, path);
  const input = text === undefined ? await readStandardInput() : Buffer.from(text);
  const locator = new Locator(input);
  const placeOf = ({ start, end }: Finding): string => `line ${locator.positionOf(start).line}, bytes ${start}-${end}`;
  // An argument is on the screen already. Even so, only what looks like a false positive is repeated.
  const standIn = (finding: Finding, looksHarmless: boolean): string | undefined =>
    text !== undefined && looksHarmless ? undefined : `<the text at ${placeOf(finding)}>`;
  const { output, hidden, letThrough, addNames } = explain(profile, resolved, input, format, standIn);

  function tabulate(verdicts: readonly Verdict[]): string {
    const rows = verdicts.toSorted((a, b) => a.start - b.start).map((each) => [placeOf(each), each.rule, each.reason]);
    return rows.length > 0 ? formatTable(rows, "  ") : "  none";
  }

  function advise(aim: string, changes: readonly (Change | undefined)[]): string[] {
    const where =
      resolved.config === BUILT_IN_PROFILES.get(name) ? "put this in a policy file" : `set these keys in ${path}`;
    const shown = changes.filter((change) => change !== undefined).slice(0, MAX_CHANGES);
    return shown.length > 0 ? [`${aim}, ${where}:\n${policyLines(name, resolved.config, shown)}`] : [];
  }

  const sections = [
    `Result:\n${Buffer.from(output)
      .toString()
      .replace(/\r?\n$/, "")}`,
    `Hidden:\n${tabulate(hidden)}`,
    `Let through:\n${tabulate(letThrough)}`,
    ...advise(
      "To let the hidden values through",
      hidden.map(({ change }) => change),
    ),
    ...advise(
      "To hide what was let through",
      letThrough.map(({ change }) => change),
    ),
    ...advise("No rule matches. To hide the values of these names", [addNames]),
  ];
  if (hidden.length + letThrough.length === 0 && !addNames)
    sections.push("No rule matches. To hide a value, give the profile a rule for it, or name it under known_values.");
  console.log(sections.join("\n\n"));
}
