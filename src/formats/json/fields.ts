// Goes through a document's fields in order. Each suspect is scanned on its own, decoded, where rules start and stop as
// their authors meant. What was found from *outside* it, by its name or in the raw text, is merged with that.
import { SPACE } from "../../bytes.js";
import { borrowRows, firstOver, ROW, returnRows } from "../../decode/rows.js";
import { tapeOf } from "../../decode/tape.js";
import { isMarker } from "../../detect/markers.js";
import type { Sink } from "../../redact/writer.js";
import {
  addMatch,
  addMoved,
  detectorOf,
  endOfMatch,
  keepMatches,
  type Matches,
  moveMatches,
  START,
  sortMatches,
  startOf,
} from "../../search/matches.js";
import type { Call } from "../format.js";
import { findInText, hideText, openText } from "../text.js";
import { cutOverruns } from "./context.js";
import { type Document, Field } from "./field.js";
import { lexDocument } from "./lexer.js";
import { findNamedValues } from "./named-values.js";
import { markSuspects, opensDocument } from "./suspects.js";
import { Kind, withTokens } from "./tokens.js";

/** Each document inside a string reads its text again. Deeper ones are still scanned, as text. */
const MAX_NESTING = 4;
/** This group of keys says the least about a value, so a rule that covers the whole value gives the marker instead. */
const GENERAL_KEY = "credential";

/** Hides what a document holds. `outside` has the matches that reach into it from around it, and is used up. */
export function hideDocument(call: Call, document: Document, outside: Matches, sink: Sink, nesting = 0): void {
  if (markSuspects(call, document)) {
    const raw = borrowRows();
    findInText(call, document.bytes, raw);
    moveMatches(outside, raw);
    cutOverruns(call, document, raw);
    hideFields(call, document, raw, sink, nesting);
    returnRows(raw);
  } else hideFields(call, document, outside, sink, nesting);
}

/** For a document whose suspects are marked. `outside` has the matches of its raw text, and is used up. */
export function hideFields(call: Call, document: Document, outside: Matches, sink: Sink, nesting = 0): void {
  const { tokens } = document;
  findNamedValues(call, document, outside);
  sortMatches(outside, call.profile.detectors);
  /** The matches that began in an earlier token, and go on. */
  let open: number[] = [];
  let next = 0;
  for (let token = 0; token < tokens.count; token++) {
    if (open.length === 0) {
      const limit = next < outside.length ? startOf(outside, next) : document.bytes.length;
      while (token + 1 < tokens.count && !tokens.isSuspect(token) && tokens.start(token + 1) <= limit) token++;
    }
    const reach = tokens.isContainer(token) ? tokens.start(token) + 1 : tokens.end(token);
    const first = next;
    while (next < outside.length && startOf(outside, next) < reach) next += ROW;
    const isSuspect = tokens.isSuspect(token);
    if (!isSuspect && first === next && open.length === 0) continue;

    const parts = borrowRows();
    const addPart = (match: number): void => {
      if (hidesPartOf(call, document, outside, match, token))
        addMatch(parts, detectorOf(outside, match), startOf(outside, match), endOfMatch(outside, match));
    };
    for (const match of open) addPart(match);
    for (let match = first; match < next; match += ROW) addPart(match);
    const hidden = parts.length > 0;
    if (hidden || isSuspect) hideField(call, document, token, parts, sink, nesting);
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
  if (tokens.kind(token) === Kind.Literal || start >= tokens.contentEnd(token) || end <= tokens.contentStart(token))
    return false;
  const covers = start <= tokens.start(token) && end >= tokens.end(token);
  if (tokens.isScalar(token) && !(covers && tokens.kind(token) === Kind.Key))
    return tokens.contentStart(token) < tokens.contentEnd(token);
  const { kind } = profile.detectors[detectorOf(outside, match)];
  if (kind === "key") return covers;
  const afterValues =
    start < 0 || end > bytes.length || (kind === "rule" && tokens.kind(tokens.scalarAt(start)) === Kind.String);
  return (
    covers && !afterValues && tokens.contentEnd(token) - tokens.contentStart(token) > (tokens.isScalar(token) ? 0 : 2)
  );
}

/** `parts` are the matches from outside, in the document's offsets. */
function hideField(call: Call, document: Document, token: number, parts: Matches, sink: Sink, nesting: number): void {
  const { profile, scanner } = call;
  const { tokens } = document;
  const field = new Field(document, token);
  const { text } = field;
  const outside = borrowRows();
  let covered = false;
  if (parts.length > 0 && !isMarker(scanner.cache, profile.markers, text)) {
    for (let part = 0; part < parts.length; part += ROW) {
      const [start, end] = [field.startOf(startOf(parts, part)), field.endOf(endOfMatch(parts, part))];
      covered ||= end - start === text.length;
      const goesOn = field.isString && endOfMatch(parts, part) > tokens.end(token);
      addMatch(outside, detectorOf(parts, part), start, goesOn ? end + 1 : end);
    }
  }
  const mayNest = !covered && nesting < MAX_NESTING && tokens.isEscaped(token) && opensDocument(text);
  const nested =
    mayNest &&
    withTokens((innerTokens) => {
      if (lexDocument(text, innerTokens)) return false;
      const inner = { bytes: text, tokens: innerTokens };
      cutOverruns(call, inner, outside);
      hideDocument(call, inner, outside, field.sinkTo(sink), nesting + 1);
      return true;
    });
  if (!nested) hideFieldText(call, field, tokens.isSuspect(token), outside, sink);
  returnRows(outside);
  field.close();
}

/** A match from outside that goes on past the field ends one past its text. */
function hideFieldText(call: Call, field: Field, scans: boolean, outside: Matches, sink: Sink): void {
  const { length } = field.text;
  const own = borrowRows();
  const text = scans ? findInText(call, field.text, own) : openText(0);
  if (!field.isString)
    for (let match = 0; match < own.length; match += ROW) own.numbers.set([0, length], match + START);
  if (own.length > 0 && outside.length > 0) {
    sortMatches(own, call.profile.detectors);
    keepMatches(outside, 0, (match) => !givesWay(call, field.text, own, outside, match));
  }
  for (let match = 0; match < outside.length; match += ROW)
    addMoved(outside, match, startOf(outside, match), Math.min(endOfMatch(outside, match), length), own);
  if (own.length > 0) hideText(call, text, tapeOf(field.text), own, length, field.sinkTo(sink));
  returnRows(own);
}

/**
 * Whether a match from outside gives way to one of the field's own that starts with it: a key's general marker to a rule
 * that covers the value, and a rule's match in the raw text to the same rule's that stops at an escaped line end.
 */
function givesWay({ profile }: Call, text: Uint8Array, own: Matches, outside: Matches, match: number): boolean {
  const [detector, start] = [detectorOf(outside, match), startOf(outside, match)];
  const { kind, id } = profile.detectors[detector];
  if (endOfMatch(outside, match) > text.length) return false;
  for (
    let other = firstOver(own, START, start - 1);
    other < own.length && startOf(own, other) === start;
    other += ROW
  ) {
    const end = endOfMatch(own, other);
    if (
      kind === "key"
        ? id === GENERAL_KEY && end === text.length
        : kind === "rule" && detectorOf(own, other) === detector && text[end] <= SPACE
    )
      return true;
  }
  return false;
}
