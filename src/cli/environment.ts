// Finds the known values in the environment. What looks secret is the profile's to say, which may be a daemon's, so
// this asks by sanitizing each variable.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { ScrubdError } from "../errors.js";
import type { Finding } from "../formats/sanitize.js";
import { MIN_KNOWN_BYTES } from "../search/known/known-values.js";
import type { Backend, KnownOptions } from "./backend/backend.js";

/** A subject, and the text around it that makes a line of input. */
type Question = readonly [before: string, subject: string, after: string];

/** Where a password stands in a URL, a connection string or a list of options. */
const BEFORE_PASSWORD = /[:=\s"'{]$/;
const AFTER_PASSWORD = /^(?:[@;&,\s"'}]|$)/;

/** Such a value is also part of other words: `POSTGRES_PASSWORD=postgres` must not wreck `/usr/lib/postgresql`. */
const PLAIN_WORD = /^(?:\p{Lu}?\p{Ll}{1,19}|\p{Lu}{1,20})$/u;

export function isLongEnough(value: string): boolean {
  return Buffer.byteLength(value.trim()) >= MIN_KNOWN_BYTES;
}

/** The values of the variables that --secret-env names, and the passwords inside them. */
export async function namedValues(backend: Backend, names: readonly string[] = []): Promise<KnownOptions> {
  const values = names.map((name, index) => {
    const value = process.env[name];
    if (typeof value === "string" && isLongEnough(value)) return value;
    // A name that is not set is not repeated, since `--secret-env $TOKEN` gives the secret in its place.
    const cause =
      typeof value === "string"
        ? `--secret-env ${name}: the value is shorter than ${MIN_KNOWN_BYTES} bytes`
        : `--secret-env number ${index + 1} names no variable that is set; give the name, without a $`;
    throw new ScrubdError("INVALID_ARGUMENT", cause);
  });
  return { secrets: [...new Set([...values, ...(await passwordsInside(backend, values))])] };
}

/** Also the values under sensitive keys, those hidden whole in `NAME="value"`, and the passwords inside any value. */
export async function discoverValues(backend: Backend, names?: readonly string[]): Promise<KnownOptions> {
  const named = await namedValues(backend, names);
  // A path that exists, as in PWD or SSH_PRIVATE_KEY=/keys/id, tells where a secret is and is not one.
  const variables = Object.entries(process.env as Record<string, string>)
    .map(([name, value]) => [name, value.trim()])
    .filter(([, value]) => isLongEnough(value) && !(isAbsolute(value) && existsSync(value)));
  const byKey = await ask(
    backend,
    "jsonl",
    variables.map(([name]) => [`{${JSON.stringify(name)}:"`, "x", '"}']),
  );
  const byRule = await ask(
    backend,
    "text",
    variables.map(([name, value]) => [`${name}="`, value, '"']),
  );
  const isWhole = ([before, , after]: Question): boolean => before === "" && after === "";
  const values = variables.map(([, value]) => value);
  const whole = values.filter((_, index) => byKey[index].some(isWhole) || byRule[index].some(isWhole));
  const found = [...whole, ...(await passwordsInside(backend, values))];
  return {
    secrets: [...named.secrets, ...found.filter((value) => !PLAIN_WORD.test(value))],
    secretWords: found.filter((value) => PLAIN_WORD.test(value)),
  };
}

/** A program prints a URL's password decoded, so that form is added. */
async function passwordsInside(backend: Backend, values: readonly string[]): Promise<string[]> {
  const hidden = await ask(
    backend,
    "text",
    values.map((value) => ["", value, ""]),
  );
  return hidden
    .flat()
    .filter(([before, , after]) => BEFORE_PASSWORD.test(before) && AFTER_PASSWORD.test(after))
    .flatMap(([, password]) => [password, percentDecode(password)])
    .filter(isLongEnough);
}

/** For each question, its subject cut at each finding: the part before, the part hidden, and the part after. */
async function ask(backend: Backend, format: "text" | "jsonl", questions: readonly Question[]): Promise<Question[][]> {
  if (questions.length === 0) return [];
  const lines = questions.map((parts) => Buffer.from(`${parts.join("")}\n`));
  const input = Buffer.concat(lines);
  const findings: Finding[] = [];
  const output = backend.sanitizeChunks([input], {
    format,
    secrets: [],
    onRedacted: (step) => findings.push(...step.findings),
  });
  for await (const _chunk of output);

  let lineStart = 0;
  return questions.map(([before, subject], index) => {
    const from = lineStart + Buffer.byteLength(before);
    const to = from + Buffer.byteLength(subject);
    const part = (start: number, end: number): string =>
      input.toString("utf8", Math.max(start, from), Math.min(end, to));
    lineStart += lines[index].length;
    return findings
      .filter(({ start, end, reportOnly }) => !reportOnly && start < to && end > from)
      .map(({ start, end }): Question => [part(from, start), part(start, end), part(end, to)]);
  });
}
