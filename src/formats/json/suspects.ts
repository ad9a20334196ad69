// A scan has a fixed cost, and most fields are tiny. So the literal search runs once over the whole document, and only
// the *suspects* get a closer look: scalars in which it finds a candidate, and those that the sieve catches.
import { BACKSLASH, CLOSE_BRACE, CLOSE_BRACKET, isBlank, OPEN_BRACE, OPEN_BRACKET, QUOTE, SPACE } from "../../bytes.js";
import { borrowDecoded, decodedOffset, returnDecoded, sourceStart } from "../../decode/decoded.js";
import { endOf, sliceOf, tapeOf, upTo } from "../../decode/tape.js";
import { willAllocate } from "../../meter.js";
import { flagsOf } from "../../regex/byte-set.js";
import { undoBackslashes } from "../../search/simd/unescapers.js";
import type { Call } from "../format.js";
import { isOwnName, isValueCue } from "./context.js";
import { failsInString, isFalseAlarm } from "./false-alarms.js";
import { sift } from "./sieve.js";
import { Kind } from "./tokens.js";
import { type Document, withText } from "./values.js";

/** From this length on, scanning a string costs little more than searching it. */
const LONG_BYTES = 1024;
/** To decode and search this much costs what it does to begin anew. */
const NEAR_BYTES = 384;
const MAX_DECODED_BYTES = 32 * 1024;
const MAY_OPEN_DOCUMENT = flagsOf("{[\\");
const ESCAPED_BLANKS = flagsOf("nrt");

/** Marks the scalar that a candidate is in. Returns false if the candidate is of no account in the raw text. */
export type Suspect = (at: number, rule?: number) => boolean;

/**
 * Marks the suspects. Returns false if that shows that the document's raw text need not be scanned.
 * A caller that has to search that text anyway gives `search`, which reports each candidate. Those it judges itself.
 */
export function markSuspects(call: Call, document: Document, search?: (suspect: Suspect) => void): boolean {
  const { profile, scanner, known } = call;
  const { bytes, tokens } = document;
  let mayMatch = known.length > 0;
  const suspect: Suspect = (at, rule) => {
    const token = tokens.scalarAt(at);
    const isOwn = rule !== undefined && isValueCue(call, rule);
    if (token < 0 || tokens.isSuspect(token)) return !isOwn;
    const fails = isOwn
      ? failsInString(call, rule, bytes, tokens.contentStart(token), at, tokens.contentEnd(token))
      : rule !== undefined && isFalseAlarm(call, document, token, at, rule);
    if (!fails) tokens.suspect(token);
    return !fails && !isOwn;
  };
  const onCandidate = (at: number, rule: number): void => {
    if (suspect(at, rule)) mayMatch ||= !isOwnName(call, document, at, profile.rules.rules[rule]);
  };
  if (search) search(suspect);
  else scanner.eachCandidate(bytes, onCandidate);
  if (profile.rules.withoutPrefilter.length > 0) {
    for (let token = 0; token < tokens.count; token++) if (tokens.isScalar(token)) tokens.suspect(token);
    return true;
  }
  if (markByContent(call, document)) scanner.eachCandidate(withQuotedEnds(document), onCandidate);
  return mayMatch;
}

/** Marks the suspects that the search cannot see. Returns whether it may have missed a number too. */
function markByContent(call: Call, document: Document): boolean {
  const { tokens } = document;
  // Strings with escapes that lie close together are decoded and searched as one.
  let from = 0;
  let to = 0;
  const hasLongNumber = sift(call.profile, document, (token) => {
    const start = tokens.start(token);
    const end = tokens.end(token);
    if (call.known.length > 0 || call.select || end - start >= LONG_BYTES || holdsDocument(document, token)) {
      tokens.suspect(token);
      return;
    }
    if (to === 0 || start - to > NEAR_BYTES || end - from > MAX_DECODED_BYTES) {
      markDecoded(call, document, from, to);
      from = start;
    }
    to = end;
  });
  markDecoded(call, document, from, to);
  return hasLongNumber;
}

/** Marks the strings in a range that have a candidate once their escapes are undone. */
function markDecoded(call: Call, { bytes, tokens }: Document, from: number, to: number): void {
  if (from === to) return;
  const source = upTo(tapeOf(bytes), to);
  const decoded = borrowDecoded(source, from);
  undoBackslashes(decoded, source, true);
  const text = sliceOf(decoded.tape, from, endOf(decoded.tape));
  call.scanner.eachCandidate(text, (at, rule) => {
    const token = tokens.scalarAt(sourceStart(decoded, from + at));
    if (token < 0 || !tokens.isEscaped(token) || tokens.isSuspect(token)) return;
    const start = decodedOffset(decoded, tokens.contentStart(token)) - from;
    const end = decodedOffset(decoded, tokens.contentEnd(token)) - from;
    if (!failsInString(call, rule, text, start, at, end)) tokens.suspect(token);
  });
  returnDecoded(decoded);
}

/** Whether a string opens and closes as an object or a list does. It is decoded only if its first bytes cannot tell. */
function holdsDocument(document: Document, token: number): boolean {
  const { bytes, tokens } = document;
  let at = tokens.contentStart(token);
  while (bytes[at] === SPACE || (bytes[at] === BACKSLASH && ESCAPED_BLANKS[bytes[at + 1]]))
    at += bytes[at] === SPACE ? 1 : 2;
  return (
    MAY_OPEN_DOCUMENT[bytes[at]] === 1 &&
    withText(document, token, (text) => {
      const last = text.findLast((byte) => !isBlank(byte));
      return opensDocument(text) && (last === CLOSE_BRACE || last === CLOSE_BRACKET);
    })
  );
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
