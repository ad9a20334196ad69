// Under a sensitive key the whole value goes, whatever its type.
import { rateName } from "../../detect/credentials/names.js";
import { isMarker } from "../../detect/markers.js";
import { addMatch, type Matches } from "../../search/matches.js";
import type { Call } from "../format.js";
import { type Document, Field } from "./field.js";
import { Kind } from "./tokens.js";

/** A local constant is folded into the loop over all tokens. */
const KEY = Kind.Key;

function detectorOf({ profile }: Call, document: Document, key: number): number | undefined {
  const { bytes, tokens } = document;
  const { vocabulary } = profile.credentials;
  if (!tokens.isEscaped(key)) return rateName(vocabulary, bytes, tokens.start(key) + 1, tokens.end(key) - 1)?.detector;
  const field = new Field(document, key);
  const detector = rateName(vocabulary, field.text, 0, field.text.length)?.detector;
  field.close();
  return detector;
}

function holdsMarker({ profile, scanner }: Call, document: Document, token: number): boolean {
  const field = new Field(document, token);
  const holds = isMarker(scanner.cache, profile.markers, field.text);
  field.close();
  return holds;
}

/** Adds a match for each value under a sensitive key. */
export function findNamedValues(call: Call, document: Document, found: Matches): void {
  const { tokens } = document;
  for (let key = 0; key < tokens.count; key++) {
    const detector = tokens.kind(key) === KEY ? detectorOf(call, document, key) : undefined;
    if (detector === undefined) continue;
    const value = key + 1;
    const [start, end] = [tokens.contentStart(value), tokens.contentEnd(value)];
    if (
      tokens.kind(value) !== Kind.Literal &&
      start < end &&
      !(tokens.isString(value) && holdsMarker(call, document, value))
    )
      addMatch(found, detector, start, end);
    key = tokens.after(value) - 1;
  }
}
