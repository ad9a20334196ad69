// Goes through a document's fields in order, and gives each its part of the matches that were found from outside it.
import { borrowRows, ROW, returnRows } from "../../decode/rows.js";
import { isMarker } from "../../detect/markers.js";
import type { Sink } from "../../redact/writer.js";
import {
  addMatch,
  detectorOf,
  endOfMatch,
  type Matches,
  moveMatches,
  sortMatches,
  startOf,
} from "../../search/matches.js";
import { isAllowedPart } from "../field.js";
import type { Places } from "../field-paths.js";
import type { Call } from "../format.js";
import { chooseFields } from "./chosen-fields.js";
import { cutOverruns, findInRaw } from "./context.js";
import { lexDocument } from "./lexer.js";
import { findNamedValues } from "./named-values.js";
import { markSuspects, opensDocument } from "./suspects.js";
import { Kind, withTokens } from "./tokens.js";
import { type Document, escaped, fieldOf, quoted } from "./values.js";

/** Each document inside a string reads its text again. Deeper ones are still scanned, as text. */
export const MAX_NESTING = 4;

/** Hides what a document holds. `outside` has the matches that reach into it from around it, and is used up. */
export function hideDocument(call: Call, document: Document, outside: Matches, sink: Sink, nesting = 0): void {
  const raw = borrowRows();
  markSuspects(call, document, (onCandidate) => findInRaw(call, document, raw, onCandidate));
  moveMatches(outside, raw);
  cutOverruns(call, document, raw);
  hideFields(call, document, raw, sink, nesting);
  returnRows(raw);
}

/** For a document whose suspects are marked. `outside` has the matches of its raw text, and is used up. */
export function hideFields(call: Call, document: Document, outside: Matches, sink: Sink, nesting = 0): void {
  const { tokens } = document;
  const inStrings = call.profile.fieldPaths.length > 0 ? chooseFields(call, document, outside) : undefined;
  findNamedValues(call, document, outside);
  sortMatches(outside, call.profile.detectors);
  /** The matches that began in an earlier token, and go on. */
  let open: number[] = [];
  let next = 0;
  for (let token = 0; token < tokens.count; token++) {
    if (open.length === 0) {
      const matched = next < outside.length ? tokens.at(startOf(outside, next), token) : tokens.count - 1;
      token = tokens.nextSuspect(token, matched);
    }
    const reach = tokens.isContainer(token) ? tokens.start(token) + 1 : tokens.end(token);
    const first = next;
    while (next < outside.length && startOf(outside, next) < reach) next += ROW;
    const isSuspect = tokens.isSuspect(token) && !tokens.isKept(token);
    if (!isSuspect && first === next && open.length === 0) continue;

    const parts = borrowRows();
    const addPart = (match: number): void => {
      if (hidesPartOf(call, document, outside, match, token))
        addMatch(parts, detectorOf(outside, match), startOf(outside, match), endOfMatch(outside, match));
    };
    for (const match of open) addPart(match);
    for (let match = first; match < next; match += ROW) addPart(match);
    const hidden = parts.length > 0;
    if (hidden || isSuspect) hideField(call, document, token, parts, sink, nesting, inStrings?.get(token));
    returnRows(parts);

    if (hidden) token = tokens.after(token) - 1;
    const nextStart = token + 1 < tokens.count ? tokens.start(token + 1) : document.bytes.length;
    if (open.length > 0) open = open.filter((match) => endOfMatch(outside, match) > nextStart);
    for (let match = first; match < next; match += ROW) if (endOfMatch(outside, match) > nextStart) open.push(match);
  }
  outside.length = 0;
}

/**
 * A match takes its part of each scalar, and each list or object that it covers whole. But a rule's match that runs on
 * from a string is after values, and so is any from another record: there the keys and containers on its way stay.
 */
function hidesPartOf(
  { profile }: Call,
  { tokens, bytes }: Document,
  outside: Matches,
  match: number,
  token: number,
): boolean {
  const [start, end] = [startOf(outside, match), endOfMatch(outside, match)];
  if (detectorOf(outside, match) === profile.fieldDetector) return start === tokens.contentStart(token);
  if (
    tokens.isKept(token) ||
    tokens.kind(token) === Kind.Literal ||
    start >= tokens.contentEnd(token) ||
    end <= tokens.contentStart(token)
  )
    return false;
  const covers = start <= tokens.start(token) && end >= tokens.end(token);
  if (tokens.isScalar(token) && !(covers && tokens.kind(token) === Kind.Key))
    return tokens.contentStart(token) < tokens.contentEnd(token);
  const { kind } = profile.detectors[detectorOf(outside, match)];
  if (kind === "key") return covers && tokens.isContainer(token);
  const afterValues =
    start < 0 || end > bytes.length || (kind === "rule" && tokens.kind(tokens.scalarAt(start)) === Kind.String);
  return (
    covers && !afterValues && tokens.contentEnd(token) - tokens.contentStart(token) > (tokens.isScalar(token) ? 0 : 2)
  );
}

/** `parts` are the matches from outside, in the document's offsets. */
function hideField(
  call: Call,
  document: Document,
  token: number,
  parts: Matches,
  sink: Sink,
  nesting: number,
  places?: Places,
): void {
  const { profile, scanner } = call;
  const { tokens } = document;
  const field = fieldOf(document, token);
  const { text } = field;
  const outside = borrowRows();
  let covered = false;
  if (parts.length > 0 && !isMarker(scanner.cache, profile.markers, text)) {
    for (let part = 0; part < parts.length; part += ROW) {
      const [start, end] = [field.startOf(startOf(parts, part)), field.endOf(endOfMatch(parts, part))];
      const detector = detectorOf(parts, part);
      if (isAllowedPart(call, detector, text, start, end)) continue;
      covered ||= end - start === text.length;
      const goesOn = !field.isAtomic && endOfMatch(parts, part) > tokens.end(token);
      addMatch(outside, detector, start, goesOn ? end + 1 : end);
    }
  }
  const fieldSink = field.sinkTo(sink, field.isAtomic ? quoted : escaped);
  const mayNest = !covered && nesting < MAX_NESTING && tokens.isEscaped(token) && opensDocument(text);
  const nested =
    mayNest &&
    withTokens((innerTokens) => {
      if (lexDocument(text, innerTokens)) return false;
      const inner = { bytes: text, tokens: innerTokens, places: places ?? [] };
      hideDocument(call, inner, outside, fieldSink, nesting + 1);
      return true;
    });
  if (!nested) field.hide(call, tokens.isSuspect(token), outside, fieldSink);
  returnRows(outside);
  field.close();
}
