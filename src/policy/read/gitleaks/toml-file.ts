import { parse, TomlError } from "smol-toml";
import { type KeyPath, Place } from "../place.js";
import { dropUnknownKeys, validate } from "../validate.js";
import type { Located } from "../yaml-file.js";
import { type GitleaksConfig, gitleaksSchema } from "./schema.js";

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
