// gitleaks scans whole files, whose paths and commits it knows. A stream has neither, so a rule that is
// meant for certain files is skipped, and any other condition that cannot be checked is decided in favour of hiding.
import type { AllowlistSpec } from "../../../detect/rule-spec.js";
import { inQuotes, Place } from "../place.js";
import { defaultAction, type WrittenRule } from "../rule.js";
import type { Sources } from "../sources.js";
import type { Located } from "../yaml-file.js";
import { type MergedConfig, type MergedRule, readMerged } from "./extend.js";
import { reportedSpan, widenedSpan } from "./secret-span.js";
import type { GitleaksAllowlist } from "./toml-file.js";

/** A warning of where scrubd departs from gitleaks. */
interface Departure {
  /** The rule's id, unless the whole file is meant. */
  readonly id?: string;
  readonly message: string;
}

export interface GitleaksPack {
  readonly rules: readonly WrittenRule[];
  readonly departures: readonly Departure[];
  /** Whether the file builds on gitleaks' default rules, for which the pack `secrets` stands in. */
  readonly needsSecrets: boolean;
}

type Allowlist = Located<GitleaksAllowlist>;

/** gitleaks takes any text as an id. Ours go into markers and metric labels. */
function safeId(id: string): string {
  return id.match(/[\w.-]+/g)?.join("-") ?? "gitleaks";
}

function requiresAll({ condition }: GitleaksAllowlist): boolean {
  return condition === "and" || condition === "&&";
}

function needsFile({ paths, commits }: GitleaksAllowlist): boolean {
  return paths.length + commits.length > 0;
}

function canApply({ config }: Allowlist): boolean {
  return config.regexes.length + config.stopwords.length > 0 && !(requiresAll(config) && needsFile(config));
}

function allowlistDepartures(list: Allowlist): string[] {
  const { config, place } = list;
  const causes: string[] = [];
  if (needsFile(config)) {
    const part = canApply(list) ? "the paths and commits of an allowlist are" : "an allowlist by path or commit is";
    causes.push(`${part} ignored: a stream has neither`);
  }
  if (canApply(list) && config.regextarget === "line" && config.regexes.length > 0) {
    causes.push("a line allowlist sees the match and 256 bytes before it, but not the rest of the line");
  }
  return causes.map((cause) => place.describe(cause));
}

function toAllowlistSpec({ config }: Allowlist): AllowlistSpec {
  const { regextarget, regexes, stopwords } = config;
  const target = regextarget === "match" || regextarget === "line" ? regextarget : "span";
  return { target, patterns: regexes, stopwords, requireBoth: requiresAll(config) };
}

function whySkipped({ config, place }: MergedRule, merged: MergedConfig): string | undefined {
  if (config.path) return "it applies to certain file paths, and a stream has none";
  if (config.skipreport) return "skipReport makes it a part of other rules only";
  if (config.regex) return undefined;
  if (merged.useDefault) return "it amends one of gitleaks' default rules, which are not loaded";
  throw place.error('"regex" is required');
}

function ruleDepartures({ config, place, allowlists }: MergedRule): string[] {
  const required = config.required.map(({ id }) => inQuotes(id)).join(", ");
  const composite = place.at("required").describe(`hides every match, whether or not ${required} is nearby`);
  return [...(required ? [composite] : []), ...allowlists.flatMap(allowlistDepartures)];
}

function toRule({ config, place, allowlists }: MergedRule, merged: MergedConfig, pack: string): WrittenRule {
  const id = safeId(config.id);
  const shared = merged.allowlists.filter(
    ({ config: { targetrules } }) => targetrules.length === 0 || targetrules.includes(config.id),
  );
  const applied = [...shared, ...allowlists].filter(canApply);
  const reported = reportedSpan(config.regex, config.secretgroup);
  const widened = widenedSpan(config.regex, config.secretgroup);
  return {
    spec: {
      id,
      ...(widened ? { ...widened, judged: reported } : reported),
      keywords: config.keywords,
      entropy: config.entropy || undefined,
      allowlists: applied.map(toAllowlistSpec),
      action: defaultAction(id),
    },
    description: config.description,
    pack,
    file: place.file,
    patternPlace: place.at("regex"),
    allowPatterns: applied.flatMap((list) =>
      list.config.regexes.map((pattern) => ({ pattern, place: list.place.at("regexes") })),
    ),
    examples: [],
    counterExamples: [],
  };
}

export function importGitleaks(sources: Sources, file: string, pack: string, namedAt?: Place): GitleaksPack {
  const merged = readMerged(sources, file, namedAt);
  const { useDefault } = merged;
  if (merged.rules.size === 0 && !useDefault) throw Place.atLine(file, 1).error("the file has no rules");
  const standIn = useDefault?.describe("gitleaks' default rules do not ship with scrubd; pack secrets stands in");
  const general = [
    ...(standIn ? [standIn] : []),
    ...merged.warnings,
    ...merged.allowlists.flatMap(allowlistDepartures),
  ];
  const departures: Departure[] = general.map((message) => ({ message }));
  const rules: WrittenRule[] = [];
  for (const rule of merged.rules.values()) {
    const skipped = whySkipped(rule, merged);
    const messages = skipped ? [rule.place.describe(`skipped: ${skipped}`)] : ruleDepartures(rule);
    departures.push(...messages.map((message) => ({ id: safeId(rule.config.id), message })));
    if (!skipped) rules.push(toRule(rule, merged, pack));
  }
  return { rules, departures, needsSecrets: useDefault !== undefined };
}
