import { expandBraces } from "../../detect/credentials/compile.js";
import { type VocabularySpec, WORD_LISTS, type WordList } from "../../detect/credentials/vocabulary.js";
import { quote } from "../../regex/parse.js";
import type { Pack } from "./pack.js";
import { inQuotes, suggest } from "./place.js";
import type { ProfileConfig } from "./schema.js";
import type { Located } from "./yaml-file.js";

/** The marker of the names that a profile adds. */
const ADDED_MARKER = "credential";

/** No position is both a word boundary and not one. */
const MATCHES_NOTHING = String.raw`\b\B.`;

function snakeCase(name: string): string {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2").split(/[-_.\s]+/);
  return words.filter(Boolean).join("_").toLowerCase();
}

/** What all spellings of a name have in common. */
function letters(name: string): string {
  return snakeCase(name).replaceAll("_", "");
}

/** The lists that a name leaves when a profile removes it. `Cookie:` headers have a rule, which `disable` turns off. */
const STRONG_LISTS: readonly WordList[] = ["password", "secret", "header"];

/** The packs' words and sensitive keys, with the profile's changes. */
export function mergeVocabulary(packs: readonly Pack[], { config, place }: Located<ProfileConfig>): VocabularySpec {
  const { add = [], remove = [] } = config.sensitive_keys ?? {};
  const listed = packs.flatMap((pack) => pack.sensitiveKeys);
  const names = listed.map(({ name }) => name);
  remove.forEach((name, index) => {
    if (names.some((other) => letters(other) === letters(name))) return;
    const cause = `no pack of this profile lists the sensitive key ${inQuotes(name)}${suggest(name, names)}`;
    throw place.at("sensitive_keys", "remove", index).error(cause);
  });

  const removed = new Set(remove.map(letters));
  const isKept = (name: string): boolean => !removed.has(letters(name));
  const files = packs.flatMap((pack) => pack.words);
  const lists = (Object.keys(WORD_LISTS) as WordList[]).map((list) => {
    const words = files.flatMap((file) => file[list]?.match(/\S+/g) ?? []).flatMap(expandBraces);
    return [list, STRONG_LISTS.includes(list) ? words.filter(isKept) : words];
  });
  const keys = [
    ...listed.filter(({ name }) => isKept(name)),
    ...add.map((name) => ({ name, group: ADDED_MARKER, added: true })),
  ];
  return { words: Object.fromEntries(lists), keys: keys.map((key) => ({ ...key, name: snakeCase(key.name) })) };
}

/** The definitions behind `{{sensitive_keys.<marker>}}`. */
export function sensitiveKeyDefinitions(packs: readonly Pack[], { keys }: VocabularySpec): [string, string][] {
  const groups = new Set([ADDED_MARKER, ...packs.flatMap((pack) => pack.sensitiveKeys.map(({ group }) => group))]);
  return [...groups].map((marker) => {
    const names = keys.filter(({ group }) => group === marker);
    const spellings = names.map(({ name }) => name.split("_").map(quote).join("[-_.]?"));
    return [`sensitive_keys.${marker}`, names.length > 0 ? `(?i:${spellings.join("|")})` : MATCHES_NOTHING];
  });
}
