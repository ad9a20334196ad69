// Applies the profile's field paths to a document.
import { isMarker } from "../../detect/markers.js";
import { spend } from "../../meter.js";
import { addMatch, type Matches } from "../../search/matches.js";
import { mayHide, type Places, placesUnder, rootPlaces, Verdict, verdictAt } from "../field-paths.js";
import type { Call } from "../format.js";
import { opensDocument } from "./suspects.js";
import { Kind } from "./tokens.js";
import { type Document, withText } from "./values.js";

/** A container that the walk is in. */
interface Level {
  readonly container: number;
  readonly places: Places;
  readonly isKept: boolean;
  items: number;
}

const VALUE_STEPS = 400;
const decoder = new TextDecoder();

/**
 * Adds a match for each value that a path hides, and marks the tokens that one keeps.
 * Returns how far the paths have come at each string that may hold a document of its own.
 */
export function chooseFields({ profile, scanner }: Call, document: Document, found: Matches): Map<number, Places> {
  const { tokens, bytes } = document;
  const { fieldPaths } = profile;
  const inStrings = new Map<number, Places>();
  const levels: Level[] = [];
  for (let token = 0; token < tokens.count; token++) {
    if (tokens.kind(token) === Kind.Key) continue;
    spend(VALUE_STEPS);
    while (levels.length > 0 && tokens.end((levels.at(-1) as Level).container) <= tokens.start(token)) levels.pop();
    const outer = levels.at(-1);
    const isMember = outer !== undefined && tokens.kind(outer.container) === Kind.Object;
    const key = isMember
      ? withText(document, token - 1, (text) => decoder.decode(text))
      : String(outer && outer.items++);
    const places = outer ? placesUnder(fieldPaths, outer.places, key) : (document.places ?? rootPlaces(fieldPaths));
    const verdict = verdictAt(fieldPaths, places);
    const isKept = verdict === Verdict.Keep || outer?.isKept === true;
    if (outer?.isKept && isMember) tokens.keep(token - 1);

    if (verdict === Verdict.Hide) {
      const isNull = bytes[tokens.start(token)] === "n".charCodeAt(0);
      const isHidden =
        tokens.isString(token) &&
        withText(document, token, (text) => text.length === 0 || isMarker(scanner.cache, profile.markers, text));
      if (!isNull && !isHidden)
        addMatch(found, profile.fieldDetector, tokens.contentStart(token), tokens.contentEnd(token));
      token = tokens.after(token) - 1;
      continue;
    }
    // A kept string is still read if a path may hide something in a document that it holds.
    if (isKept && tokens.isEscaped(token) && mayHide(fieldPaths, places) && withText(document, token, opensDocument)) {
      inStrings.set(token, places);
      continue;
    }
    // What is around a kept value cannot go whole.
    if (isKept)
      for (let level = levels.length - 1; level >= 0 && !tokens.isKept(levels[level].container); level--)
        tokens.keep(levels[level].container);
    if (isKept) tokens.keep(token);
    if (tokens.isEscaped(token)) inStrings.set(token, places);
    if (!tokens.isContainer(token)) continue;
    if (places.length > 0 || isKept) levels.push({ container: token, places, isKept, items: 0 });
    else token = tokens.after(token) - 1;
  }
  return inStrings;
}
