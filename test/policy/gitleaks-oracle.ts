// gitleaks' semantics on re2js, sharing no code with the importer or the engine. Texts are ASCII, so that re2js's
// offsets are bytes. Keywords and lines reach 256 bytes before a match and no further than its end, as in scrubd.
import { RE2JS } from "re2js";

const CONTEXT = 256;

const listsOf = (table) => [...(table.allowlist ? [table.allowlist] : []), ...(table.allowlists ?? [])];
const includesAny = (text, words) => words.some((word) => text.toLowerCase().includes(word.toLowerCase()));

function entropyOf(text: string) {
  const shares = [...new Set(text)].map((character) => (text.split(character).length - 1) / text.length);
  return Number(shares.reduce((sum, share) => sum - share * Math.log2(share), 0).toFixed(9));
}

function compileAllowlist({ condition = "or", regexTarget = "secret", regexes = [], stopwords = [], ...rest }) {
  const compiled = regexes.map((regex) => RE2JS.compile(regex));
  return (targets) => {
    const checks = [];
    if (rest.paths || rest.commits) checks.push(false);
    if (regexes.length > 0) checks.push(compiled.some((regex) => regex.matcher(targets[regexTarget]).find()));
    if (stopwords.length > 0) checks.push(includesAny(targets.secret, stopwords));
    return condition.toLowerCase() === "and" ? checks.every(Boolean) : checks.some(Boolean);
  };
}

function compileRule({ id, regex, keywords = [], entropy = 0, secretGroup = 0 }, allowlists) {
  const compiled = RE2JS.compile(regex);
  const groups = Array.from({ length: compiled.groupCount() }, (_, index) => index + 1);
  const hasKeyword = (text) => keywords.length === 0 || includesAny(text, keywords);
  return function* (text: string) {
    if (!hasKeyword(text)) return;
    for (const matcher = compiled.matcher(text); matcher.find(); ) {
      const group = secretGroup || (groups.find((index) => matcher.group(index)) ?? 0);
      const secret = matcher.group(group);
      const match = matcher.group(0);
      const before = text.slice(Math.max(0, matcher.start() - CONTEXT), matcher.start());
      const line = before.slice(before.lastIndexOf("\n") + 1) + match;
      if (!secret || !hasKeyword(before + match) || (entropy > 0 && entropyOf(secret) <= entropy)) continue;
      if (allowlists.some((allows) => allows({ secret, match, line }))) continue;
      yield { rule: id, start: matcher.start(group), end: matcher.end(group) };
    }
  };
}

/** Takes parsed TOML that extends no other file. */
export function gitleaksOracle(config) {
  const rules = config.rules.filter((rule) => rule.regex && !rule.path && !rule.skipReport);
  const shared = listsOf(config).map((list) => ({ targets: list.targetRules, allows: compileAllowlist(list) }));
  const finders = rules.map((rule) => {
    const applying = shared.filter(({ targets }) => targets?.includes(rule.id) ?? true).map(({ allows }) => allows);
    return compileRule(rule, [...applying, ...listsOf(rule).map(compileAllowlist)]);
  });
  const find = (text: string, onlyId?: string) =>
    finders.flatMap((finder, index) => (onlyId && rules[index].id !== onlyId ? [] : [...finder(text)]));
  return { rules, find };
}
