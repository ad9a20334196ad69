// A scan has a fixed cost, and most fields are tiny. So the literal search runs once over the whole document, and only
// the *suspects*, the scalars in which it finds a candidate, get a scan of their own.
import { isBlank, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes.js";
import { willAllocate } from "../../meter.js";
import type { Call } from "../format.js";
import { Kind, type Tokens } from "./tokens.js";
import { type Document, fieldOf } from "./values.js";

/** From this length on, scanning a string costs little more than searching it. */
const LONG_BYTES = 1024;

/** Marks the suspects. Returns false if that shows that nothing matches in the document's raw text. */
export function markSuspects(call: Call, document: Document): boolean {
  const { profile, scanner, known } = call;
  const { tokens } = document;
  if (profile.rules.withoutPrefilter.length > 0) {
    for (let token = 0; token < tokens.count; token++) if (tokens.isScalar(token)) tokens.suspect(token);
    return true;
  }
  const mayEndMatch = hasNumberOf(tokens, profile.json.shortestAnchoredNumber);
  let mayMatch = known.length > 0 || mayEndMatch;
  scanner.eachCandidate(mayEndMatch ? withQuotedEnds(document) : document.bytes, (at) => {
    const token = tokens.scalarAt(at);
    if (token >= 0) tokens.suspect(token);
    mayMatch = true;
  });
  for (let token = 0; token < tokens.count; token++)
    if (tokens.isEscaped(token) && !tokens.isSuspect(token) && escapesMayHide(call, document, token))
      tokens.suspect(token);
  return mayMatch;
}

/** Whether a string may hold a match that the search could not see for its escapes. */
function escapesMayHide({ scanner, known }: Call, document: Document, token: number): boolean {
  if (known.length > 0 || document.tokens.end(token) - document.tokens.start(token) >= LONG_BYTES) return true;
  const field = fieldOf(document, token);
  const { text } = field;
  let suspect = opensDocument(text);
  if (!suspect) {
    scanner.eachCandidate(text, () => {
      suspect = true;
    });
  }
  field.close();
  return suspect;
}

/** Whether a text opens as an object or a list does. */
export function opensDocument(text: Uint8Array): boolean {
  let at = 0;
  while (at < text.length && isBlank(text[at])) at++;
  return text[at] === OPEN_BRACE || text[at] === OPEN_BRACKET;
}

function hasNumberOf(tokens: Tokens, leastBytes: number): boolean {
  for (let token = 0; token < tokens.count; token++)
    if (tokens.end(token) - tokens.start(token) >= leastBytes && tokens.kind(token) === Kind.Number) return true;
  return false;
}

/** The document with a quote after each number too, since the search takes a quote for a text's end. */
function withQuotedEnds({ bytes, tokens }: Document): Uint8Array {
  willAllocate(bytes.length);
  const copy = Buffer.allocUnsafe(bytes.length + 1);
  copy.set(bytes);
  copy[bytes.length] = QUOTE;
  for (let token = 0; token < tokens.count; token++)
    if (tokens.kind(token) === Kind.Number) copy[tokens.end(token)] = QUOTE;
  return copy;
}
