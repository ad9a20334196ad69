// Writes docs/builtin-rules.md from the packs.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { readPackRules } from "../../src/policy/explain/inspect.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
// Pack `platform` has the rules of `internal`, whose descriptions say where the two differ.
const PACKS = ["secrets", "personal", "internal", "delimiters"];

const readPackFile = (path: string) => parse(readFileSync(path, "utf8"));
const code = (text: string) => `\`${text}\``;
const row = (...cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

function tableOf(rules): string {
  const rows = rules.map(({ spec, description }) => {
    const isUsual = spec.action.text === `[REDACTED:${spec.id}]`;
    return row(code(spec.id), isUsual ? description : `${description} Becomes ${code(spec.action.text)}.`);
  });
  return [row("Rule", "Hides"), row("---", "---"), ...rows].join("\n");
}

function keysOf(sensitiveKeys = {}): string[] {
  return Object.entries(sensitiveKeys).map(
    ([id, names]) =>
      `Sensitive keys whose JSON values become \`[REDACTED:${id}]\`: ${(names as string[]).map(code).join(", ")}.`,
  );
}

function sectionOf(pack: string): string[] {
  const rules = readPackRules(pack);
  const path = `${ROOT}packs/${pack}.yaml`;
  const { description, sensitive_keys } = readPackFile(path);
  const tables = [...new Set(rules.map(({ file }) => file))].flatMap((file) => {
    const table = tableOf(rules.filter((rule) => rule.file === file));
    return file === path ? [table] : [`### ${relative(ROOT, file)}`, readPackFile(file).description, table];
  });
  return [`## Pack \`${pack}\``, `${description} ${rules.length} rules.`, ...keysOf(sensitive_keys), ...tables];
}

export function reference(): string {
  const introduction = readFileSync(new URL("reference-introduction.md", import.meta.url), "utf8").trimEnd();
  return `${[introduction, ...PACKS.flatMap(sectionOf)].join("\n\n")}\n`;
}
