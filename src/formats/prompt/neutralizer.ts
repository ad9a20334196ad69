// Callers choose their tags, and some add a nonce to each. Compiling a rule for every name would cost a call tens of
// milliseconds, so one rule finds all tags, and their names are compared here.
import { stripVTControlCharacters } from "node:util";
import { borrowRows, ROW, returnRows } from "../../decode/rows.js";
import { sliceOf, type Tape, tapeOf } from "../../decode/tape.js";
import type { Detector } from "../../detect/detection.js";
import { ScrubdError } from "../../errors.js";
import type { Limits } from "../../limits.js";
import { spend } from "../../meter.js";
import { type Sanitized, Writer } from "../../redact/writer.js";
import { addMatch, endOfMatch, type Matches, moveMatches, startOf } from "../../search/matches.js";
import { JSON_DOCUMENT } from "../json/document.js";
import type { Profile } from "../profile.js";
import { callOf } from "../sanitize.js";
import { findInText, hideText } from "../text.js";
import { TAG_NAME, TAG_PLACEHOLDER } from "./tags.js";

export type Neutralize = (format: "text" | "json", content: Uint8Array) => Sanitized;

/** Before each `<`, plain, full-width or small, in UTF-8 read as Latin-1. */
const BEFORE_OPENING = /(?=<|\xef\xbc\x9c|\xef\xb9\xa4)/;
const IGNORABLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const NAME = /[\w-]+/;
const OPENING_STEPS = 1000;

/** Replaces `tags` and the profile's own, and keeps to the profile's caps. */
export function neutralizerOf(profile: Profile, tags: readonly string[], limits: Limits): Neutralize {
  const { anyTag } = profile.prompt;
  if (!anyTag) throw new ScrubdError("INTERNAL", `profile "${profile.name}" was compiled without a rule for tags`);
  const [template] = anyTag.detectors;
  const names = [...profile.prompt.tags, ...tags];
  const detectorFor = (tag: string): Detector => ({
    ...template,
    marker: Buffer.from(Buffer.from(template.marker).toString().replaceAll(TAG_PLACEHOLDER, tag)),
  });
  const detectors = [...anyTag.detectors, ...[...names, "unread"].map(detectorFor)];
  const byName = new Map(names.map((tag, index) => [tag.toLowerCase(), anyTag.detectors.length + index]));

  // One match may hold several openings that touch, as `List<Set<Rule>` does.
  function select(matches: Matches, text: Tape): void {
    const anyTags = borrowRows();
    moveMatches(matches, anyTags);
    for (let match = 0; match < anyTags.length; match += ROW) {
      const from = startOf(anyTags, match);
      const matched = Buffer.from(sliceOf(text, from, endOfMatch(anyTags, match)));
      let start = 0;
      for (const { length } of matched.toString("latin1").split(BEFORE_OPENING)) {
        spend(OPENING_STEPS);
        const opening = matched.toString("utf8", start, start + length);
        const name = nameIn(opening);
        // The scan gave up on it, perhaps before the end of its name, so it could be any tag.
        const unread = length >= limits.maxUndecidedBytes && (name === "" || TAG_NAME.test(name));
        const shown = opening.includes("\x1b") ? nameIn(stripVTControlCharacters(opening)) : name;
        const detector = byName.get(name) ?? byName.get(shown) ?? (unread ? detectors.length - 1 : undefined);
        if (detector !== undefined) addMatch(matches, detector, from + start, from + start + length);
        start += length;
      }
    }
    returnRows(anyTags);
  }

  const tagsOnly = { ...profile, ...anyTag, detectors, fieldPaths: [] };
  const call = { ...callOf(tagsOnly, limits), select };
  return (format, content) => {
    const input = tapeOf(content);
    const writer = new Writer(input, 0, detectors, true);
    if (format === "json") JSON_DOCUMENT.read(call, undefined, input, { last: true }, writer);
    else {
      const matches = borrowRows();
      hideText(call, findInText(call, content, matches), input, matches, content.length, writer);
      returnRows(matches);
    }
    return writer.finish(content.length);
  };
}

function nameIn(opening: string): string {
  return NAME.exec(opening.replace(IGNORABLE, "").normalize("NFKC"))?.[0].toLowerCase() ?? "";
}
