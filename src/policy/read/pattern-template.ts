import { type Place, quote } from "./place.js";
import { suggest } from "./suggest.js";

/** Definitions that use each other can double a pattern at every step. */
const MAX_PATTERN_LENGTH = 200_000;

/** `{{tag}}` is filled in later. A brace after a backslash is a literal one. */
const ESCAPE_OR_REFERENCE = /\\.|\{\{(?!tag\}\})([A-Za-z_][\w.-]*)\}\}/gs;

/** Replaces each `{{name}}` by its definition, as a group. */
export function expandPattern(pattern: string, definitions: ReadonlyMap<string, string>, place: Place): string {
  let length = 0;

  function expand(source: string, within: readonly string[]): string {
    length += source.length;
    if (length > MAX_PATTERN_LENGTH)
      throw place.error(`the pattern is too large: over ${MAX_PATTERN_LENGTH} characters`);
    return source.replace(ESCAPE_OR_REFERENCE, (text, name?: string) => {
      if (name === undefined) return text;
      const body = definitions.get(name);
      if (body === undefined)
        throw place.error(`no definition is named ${quote(name)}${suggest(name, definitions.keys())}`);
      if (within.includes(name)) throw place.error(`definition ${quote(name)} uses itself`);
      return `(?:${expand(body, [...within, name])})`;
    });
  }

  return expand(pattern, []);
}
