// Callers choose their tags, and some add a nonce to each. Compiling a rule for every name would cost a call tens of
// milliseconds, so one rule finds all tags, and their names are compared here.
import { stripVTControlCharacters } from "node:util";
import { compileSensitiveKeys } from "../../detect/credentials/sensitive-keys.js";
import { ScrubdError } from "../../errors.js";
import type { Limits } from "../../limits.js";
import type { Span } from "../../search/span.js";
import { sanitizeJson } from "../json/document.js";
import { type JsonOptions, moved, sanitizeAsText } from "../json/parsed.js";
import type { Profile } from "../profile.js";
import type { Sanitized } from "../sanitized.js";
import { TAG_NAME, TAG_PLACEHOLDER } from "./tags.js";

export type Neutralize = (format: "text" | "json", content: Uint8Array) => Sanitized;

const NO_KEYS = compileSensitiveKeys({});
/** Before each `<`, plain, full-width or small, in UTF-8 read as Latin-1. */
const BEFORE_OPENING = /(?=<|\xef\xbc\x9c|\xef\xb9\xa4)/;
const IGNORABLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const NAME = /[\w-]+/;

/** Replaces `tags` and the profile's own, and keeps to the profile's caps. */
export function neutralizerOf(profile: Profile, tags: readonly string[], limits: Limits): Neutralize {
  const { anyTag } = profile.prompt;
  if (!anyTag) throw new ScrubdError("INTERNAL", `profile "${profile.name}" was compiled without a rule for tags`);
  const template = Buffer.from(anyTag.rules[0].marker).toString();
  const markerOf = (tag: string): Uint8Array => Buffer.from(template.replaceAll(TAG_PLACEHOLDER, tag));
  const markers = new Map([...profile.prompt.tags, ...tags].map((tag) => [tag.toLowerCase(), markerOf(tag)]));

  // One match may hold several openings that touch, as `List<Set<Rule>` does.
  function* select(span: Span, text: Uint8Array): Iterable<Span> {
    const matched = Buffer.from(text.buffer, text.byteOffset + span.start, span.end - span.start);
    let start = 0;
    for (const { length } of matched.toString("latin1").split(BEFORE_OPENING)) {
      const opening = matched.toString("utf8", start, start + length);
      const name = nameIn(opening);
      // The scan gave up on it, perhaps before the end of its name, so it could be any tag.
      const unread = length >= limits.maxUndecidedBytes && (name === "" || TAG_NAME.test(name));
      const shown = opening.includes("\x1b") ? nameIn(stripVTControlCharacters(opening)) : name;
      const marker = markers.get(name) ?? markers.get(shown) ?? (unread ? markerOf("unread") : undefined);
      if (marker) yield moved(span, span.start + start, span.start + start + length, marker);
      start += length;
    }
  }

  const tagsOnly: Profile = {
    ...profile,
    rules: anyTag,
    known: undefined,
    json: { ...profile.json, sensitiveKeys: NO_KEYS },
  };
  const options: JsonOptions = { limits, known: [], select };
  return (format, content) =>
    format === "json"
      ? sanitizeJson(tagsOnly, content, options)
      : sanitizeAsText({ profile: tagsOnly, options }, content);
}

function nameIn(opening: string): string {
  return NAME.exec(opening.replace(IGNORABLE, "").normalize("NFKC"))?.[0].toLowerCase() ?? "";
}
