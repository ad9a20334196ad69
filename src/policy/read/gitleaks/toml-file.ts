import { parse, TomlError } from "smol-toml";
import { z } from "zod";
import { type KeyPath, Place } from "../place.js";
import { dropUnknownKeys, validate } from "../validate.js";
import type { Located } from "../yaml-file.js";

// As gitleaks does, the schema takes a number in quotes, and a lone text for a list.
const texts = z
  .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string()))
  .transform((list) => list.filter(Boolean))
  .default([]);

function anyCase<const T extends readonly string[]>(choices: T): z.ZodType<T[number]> {
  return z.string().toLowerCase().pipe(z.enum(choices));
}

const allowlist = z.strictObject({
  description: z.string().optional(),
  condition: anyCase(["or", "and", "||", "&&", ""]).default("or"),
  regextarget: anyCase(["secret", "match", "line", ""]).default("secret"),
  regexes: texts,
  stopwords: texts,
  paths: texts,
  commits: texts,
  targetrules: texts,
});

// The single table is the older spelling of the list.
const allowlists = { allowlist: allowlist.optional(), allowlists: z.array(allowlist).default([]) };

const rule = z.strictObject({
  id: z.string().min(1),
  description: z.string().default(""),
  regex: z.string().default(""),
  path: z.string().default(""),
  secretgroup: z.coerce.number().int().min(0).default(0),
  entropy: z.coerce.number().min(0).default(0),
  keywords: texts,
  tags: texts,
  required: z.array(z.looseObject({ id: z.string() })).default([]),
  skipreport: z.boolean().default(false),
  ...allowlists,
});

const gitleaksSchema = z.strictObject({
  title: z.string().optional(),
  description: z.string().optional(),
  minversion: z.string().optional(),
  extend: z
    .strictObject({ path: z.string().default(""), usedefault: z.boolean().default(false), disabledrules: texts })
    .prefault({}),
  rules: z.array(rule).default([]),
  ...allowlists,
});

export type GitleaksAllowlist = z.infer<typeof allowlist>;
export type GitleaksRule = z.infer<typeof rule>;
export type GitleaksConfig = z.infer<typeof gitleaksSchema>;

const HEADER = /^\s*\[(\[?)([\w. \t]+)\]\]?\s*(?:#.*)?$/;
const ASSIGNMENT = /^\s*(\w+)\s*=/;

/** The parser keeps no positions, so headers and keys are found again by their look. Only messages depend on it. */
function indexLines(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  const lastIndexes = new Map<string, number>();
  let table = "";
  text
    .toLowerCase()
    .split("\n")
    .forEach((line, index) => {
      const [, isList, dottedName] = HEADER.exec(line) ?? [];
      const key = ASSIGNMENT.exec(line)?.[1];
      if (key) lines.set(`${table}/${key}`, index + 1);
      if (!dottedName) return;
      table = "";
      dottedName.split(".").forEach((name, depth, names) => {
        table += `/${name.trim()}`;
        if (!lines.has(table)) lines.set(table, index + 1);
        if (isList && depth === names.length - 1) lastIndexes.set(table, (lastIndexes.get(table) ?? -1) + 1);
        if (lastIndexes.has(table)) table += `/${lastIndexes.get(table)}`;
      });
      lines.set(table, index + 1);
    });
  return lines;
}

/** gitleaks reads its keys in any letter case. */
function lowerKeys(value: unknown, place: Place): unknown {
  if (Array.isArray(value)) return value.map((item, index) => lowerKeys(item, place.at(index)));
  if (typeof value !== "object" || value === null) return value;
  const entries = new Map<string, unknown>();
  for (const [written, inner] of Object.entries(value)) {
    const key = written.toLowerCase();
    if (entries.has(key)) throw place.at(key).error("a key is given twice, in different letter case");
    entries.set(key, lowerKeys(inner, place.at(key)));
  }
  return Object.fromEntries(entries);
}

interface TomlFile extends Located<GitleaksConfig> {
  /** A warning for each key that was ignored, as gitleaks ignores it. */
  readonly unknownKeys: readonly string[];
}

export function parseTomlFile(file: string, text: string): TomlFile {
  const lines = indexLines(text);
  const lineOf = (path: KeyPath): number =>
    path.length === 0 ? 1 : (lines.get(`/${path.join("/")}`) ?? lineOf(path.slice(0, -1)));
  const place = new Place(file, lineOf);
  try {
    const value = lowerKeys(parse(text), place);
    const unknownKeys = dropUnknownKeys(gitleaksSchema, value, place);
    return { config: validate(gitleaksSchema, value, place), place, unknownKeys };
  } catch (error) {
    // Past its first line, the parser's message quotes the file.
    throw error instanceof TomlError ? Place.atLine(file, error.line).error(error.message.split("\n")[0]) : error;
  }
}
