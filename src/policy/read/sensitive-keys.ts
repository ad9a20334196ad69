import { quote } from "../../regex/parse.js";
import type { Pack } from "./pack.js";
import { inQuotes, suggest } from "./place.js";
import type { ProfileConfig } from "./schema.js";
import type { Located } from "./yaml-file.js";

/** Names in lower case with their words joined by `_`, under the id of their marker. */
export type SensitiveKeys = ReadonlyMap<string, readonly string[]>;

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

/** The packs' names, with the profile's changes. */
export function mergeSensitiveKeys(packs: readonly Pack[], { config, place }: Located<ProfileConfig>): SensitiveKeys {
  const { add = [], remove = [] } = config.sensitive_keys ?? {};
  const listed = packs.flatMap((pack) => pack.sensitiveKeys);
  remove.forEach((name, index) => {
    if (listed.some(([, other]) => letters(other) === letters(name))) return;
    const names = listed.map(([, other]) => other);
    const cause = `no pack of this profile lists the sensitive key ${inQuotes(name)}${suggest(name, names)}`;
    throw place.at("sensitive_keys", "remove", index).error(cause);
  });

  const removed = new Set(remove.map(letters));
  const keys = new Map<string, string[]>([[ADDED_MARKER, []]]);
  for (const [marker, name] of listed) {
    if (!keys.has(marker)) keys.set(marker, []);
    if (!removed.has(letters(name))) keys.get(marker)?.push(snakeCase(name));
  }
  keys.get(ADDED_MARKER)?.push(...add.map(snakeCase));
  return keys;
}

/** The definitions behind `{{sensitive_keys.<marker>}}`. */
export function sensitiveKeyDefinitions(keys: SensitiveKeys): [string, string][] {
  return [...keys].map(([marker, names]) => {
    const spellings = names.map((name) => name.split("_").map(quote).join("[-_.]?"));
    return [`sensitive_keys.${marker}`, names.length > 0 ? `(?i:${spellings.join("|")})` : MATCHES_NOTHING];
  });
}
