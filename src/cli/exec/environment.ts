// Which variables look secret is the profile's to say, a daemon's too. So this asks by sanitizing them.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { MIN_KNOWN_BYTES } from "../../search/known/known-values.js";
import type { Finding } from "../../search/span.js";
import type { Backend } from "../backend/backend.js";

/** One line of input: does a rule hide all of `subject`? */
type Question = readonly [before: string, subject: string, after: string];

/** The values whose names are sensitive keys, and those that the profile hides whole in `NAME="value"`. */
export async function findSecretValues(backend: Backend, environment: NodeJS.ProcessEnv): Promise<string[]> {
  const variables = Object.entries(environment as Record<string, string>).filter(([, value]) => mayBeSecret(value));
  const asKeys = variables.map(([name]): Question => [`{${JSON.stringify(name)}:"`, "x", '"}']);
  const asAssignments = variables.map(([name, value]): Question => [`${name}="`, value.trim(), '"']);
  const byKey = await ask(backend, "jsonl", asKeys);
  const byRule = await ask(backend, "text", asAssignments);
  return [...new Set(variables.filter((_, index) => byKey[index] || byRule[index]).map(([, value]) => value))];
}

/** A path that exists, as in PWD or SSH_PRIVATE_KEY=/keys/id, tells where a secret is and is not one. */
function mayBeSecret(value: string): boolean {
  return Buffer.byteLength(value.trim()) >= MIN_KNOWN_BYTES && !(isAbsolute(value) && existsSync(value));
}

async function ask(backend: Backend, format: "text" | "jsonl", questions: readonly Question[]): Promise<boolean[]> {
  const lines = questions.map((parts) => Buffer.from(`${parts.join("")}\n`));
  const findings: Finding[] = [];
  const output = backend.sanitizeChunks([Buffer.concat(lines)], format, (step) => findings.push(...step.findings));
  for await (const _chunk of output);

  let lineStart = 0;
  return questions.map(([before, subject], index) => {
    const from = lineStart + Buffer.byteLength(before);
    const to = from + Buffer.byteLength(subject);
    lineStart += lines[index].length;
    return findings.some(({ start, end }) => start <= from && end >= to);
  });
}
