// A scan has a fixed cost, and most fields are tiny. So the literal search runs once over the whole document, and only
// the *suspects* get a closer look: scalars in which it finds a candidate, sensitive keys, and base64 of text.
import { isBlank, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes.js";
import { rateField } from "../../detect/structure/named.js";
import { spend, willAllocate } from "../../meter.js";
import type { Call } from "../format.js";
import { opensEncodedText } from "./encoded-values.js";
import { addPlainKey, isPlainKey, plainKeysOf } from "./plain-keys.js";
import { Kind } from "./tokens.js";
import { type Document, fieldOf } from "./values.js";

/** From this length on, scanning a string costs little more than searching it. */
const LONG_BYTES = 1024;
const [TOKEN_STEPS, TOKENS_PER_CHECK] = [10, 1024];
// Local constants are folded into the loop over all tokens.
const { String: STRING, Number: NUMBER } = Kind;

/**
 * Marks the suspects. Returns false if that shows that nothing matches in the document's raw text.
 * A caller that has to search that text anyway gives `search`, which reports each candidate.
 */
export function markSuspects(
  call: Call,
  document: Document,
  search = (onCandidate: (at: number) => void): void => call.scanner.eachCandidate(document.bytes, onCandidate),
): boolean {
  const { profile, scanner, known } = call;
  const { tokens } = document;
  let mayMatch = known.length > 0;
  const onCandidate = (at: number): void => {
    const token = tokens.scalarAt(at);
    if (token >= 0) tokens.suspect(token);
    mayMatch = true;
  };
  search(onCandidate);
  if (profile.rules.withoutPrefilter.length > 0) {
    for (let token = 0; token < tokens.count; token++) if (tokens.isScalar(token)) tokens.suspect(token);
    return true;
  }
  const longestNumber = markByContent(call, document);
  if (longestNumber >= profile.json.shortestAnchoredNumber)
    scanner.eachCandidate(withQuotedEnds(document), onCandidate);
  return mayMatch;
}

/** Marks the suspects that the search cannot see. Returns the length of the longest number, or -1. */
function markByContent(call: Call, document: Document): number {
  const { profile } = call;
  const { tokens, bytes } = document;
  const plainKeys = plainKeysOf(profile.credentials.vocabulary);
  let longestNumber = -1;
  for (let token = 0; token < tokens.count; token++) {
    if (token % TOKENS_PER_CHECK === 0) spend(Math.min(tokens.count - token, TOKENS_PER_CHECK) * TOKEN_STEPS);
    const kind = tokens.kind(token);
    if (kind > NUMBER || tokens.isSuspect(token)) continue;
    const start = tokens.start(token);
    const end = tokens.end(token);
    if (kind === NUMBER) longestNumber = Math.max(longestNumber, end - start);
    else if (kind === STRING) {
      if (
        opensEncodedText(bytes, start + 1, end - 1) ||
        (tokens.isEscaped(token) && escapesMayHide(call, document, token))
      )
        tokens.suspect(token);
    } else if (!isPlainKey(plainKeys, bytes, start + 1, end - 1)) {
      if (tokens.isEscaped(token) || rateField(profile, bytes, start + 1, end - 1)) tokens.suspect(token);
      else addPlainKey(plainKeys, bytes, start + 1, end - 1);
    }
  }
  return longestNumber;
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
