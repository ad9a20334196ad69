import type { z } from "zod";
import { ScrubdError } from "../../errors.js";
import { inQuotes, type KeyPath, type Place, suggest } from "./place.js";

type Issue = z.core.$ZodRawIssue;

const MAX_REPORTED = 10;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text; put it in quotes",
  array: "a list",
  object: "a map of keys and values",
  record: "a map of keys and values",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
};

function unknownKey(key: string, schema: unknown): string {
  const keys = Object.keys((schema as z.ZodObject).shape).filter((known) => known !== "$schema");
  return `has an unknown key ${inQuotes(key)}${suggest(key, keys) || `; its keys are ${keys.sort().join(", ")}`}`;
}

/** What follows a key's name in a message, such as "must be a list". It quotes no value, which may be a stray secret. */
function wordIssue(issue: Issue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is required";
      if (issue.input === null) return "has no value";
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case "unrecognized_keys":
      return unknownKey(issue.keys[0], issue.inst);
    case "invalid_key":
      return `is not a valid name: it ${issue.issues[0].message}`;
    case "invalid_value":
      return `must be one of ${issue.values.filter(Boolean).join(", ")}`;
    case "too_small":
      return issue.origin === "string" ? "must not be empty" : `must be at least ${issue.minimum}`;
    case "too_big":
      return `must be ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}`;
    default:
      return undefined;
  }
}

function subject(path: KeyPath): string {
  const key = path.at(-1);
  if (key === undefined) return "the file";
  if (typeof key !== "number") return inQuotes(String(key));
  return path.at(-2) === "rules" ? "the rule" : `item ${key + 1} of ${subject(path.slice(0, -1))}`;
}

function valueAt(root: unknown, path: KeyPath): unknown {
  return path.reduce((inner, key) => Object(inner)[key], root);
}

function enclosingRule(value: unknown, path: KeyPath): string | undefined {
  const end = path.findIndex((key, index) => typeof key === "number" && path[index - 1] === "rules");
  if (end < 0) return undefined;
  const id = valueAt(value, [...path.slice(0, end + 1), "id"]);
  return typeof id === "string" ? id : undefined;
}

/** Checks a parsed file. The error has a line for each fault. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, place: Place): T {
  const result = schema.safeParse(value, { error: wordIssue });
  if (result.success) return result.data;
  // A misspelt key comes first, since it explains the required one that is missing.
  const issues = result.error.issues.toSorted(
    (a, b) => Number(b.code === "unrecognized_keys") - Number(a.code === "unrecognized_keys"),
  );
  const lines = issues.slice(0, MAX_REPORTED).map((issue) => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
    const spot = place.at(...path).inRule(enclosingRule(value, path));
    return spot.describe(`${subject(issue.path)} ${issue.message}`);
  });
  if (issues.length > MAX_REPORTED) lines.push(`and ${issues.length - MAX_REPORTED} more`);
  throw new ScrubdError("INVALID_ARGUMENT", lines.join("\n"));
}

/** Deletes the keys that the schema does not have, and returns a warning for each. */
export function dropUnknownKeys(schema: z.ZodType, value: unknown, place: Place): string[] {
  const warnings: string[] = [];
  // Each pass words the first unknown key of each table.
  for (;;) {
    const issues = schema.safeParse(value, { error: wordIssue }).error?.issues ?? [];
    const unknown = issues.filter((issue) => issue.code === "unrecognized_keys");
    if (unknown.length === 0) return warnings;
    for (const { path, keys, message } of unknown) {
      const spot = place.at(...path, keys[0]).inRule(enclosingRule(value, path));
      warnings.push(spot.describe(`ignored: ${subject(path)} ${message}`));
      Reflect.deleteProperty(Object(valueAt(value, path)), keys[0]);
    }
  }
}
