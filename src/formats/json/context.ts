// What text mode would hide must go too, though a rule may need a key or a neighbour as its context, or span many values.
// So the document's raw text is scanned as well. But a rule that ends in `\S+` or `.*` is meant to stop with its string:
//
//   {"a":"t=1","b":"x"}      `t=\S+` would take `t=1","b":"x"}`. Such an *overrun* is cut short at the quote.
//   ["BEGIN","x","END"]      `BEGIN[\s\S]*?END` does not match up to that quote, so it is no overrun.
import { bytesOf, slice } from "../../bytes.js";
import { borrowRows, ROW, returnRows } from "../../decode/rows.js";
import { tapeOf } from "../../decode/tape.js";
import { NAME_CUE, PROGRAM_CUE } from "../../detect/credentials/compile.js";
import { rateName } from "../../detect/credentials/names.js";
import type { Finder } from "../../detect/finder.js";
import { openScan, scanTape } from "../../detect/scan.js";
import { VALUE_FIRST } from "../../detect/structure/value-first.js";
import { openKnownScan } from "../../search/known/known-scan.js";
import {
  addMatch,
  detectorOf,
  endOfMatch,
  keepMatches,
  type Matches,
  moveMatches,
  sortMatches,
  startOf,
} from "../../search/matches.js";
import { CONTEXT_BYTES } from "../../search/rules/filters.js";
import type { Rule } from "../../search/rules/rule-set.js";
import type { Call } from "../format.js";
import { findInText } from "../text.js";
import { Kind } from "./tokens.js";
import type { Document } from "./values.js";

const NO_TOKEN = -1;
const FIRST_STRETCH_BYTES = 64;
/** No name, flag or program is this long. */
const LONG_STRING_BYTES = 128;
const IN_NAME = bytesOf(/[\w.\x80-\xff-]/);

/** One detector's matches in a stretch of the raw text, in order, as offsets of the document. */
function rangesIn(call: Call, { bytes }: Document, detector: number, from: number, to: number): [number, number][] {
  const matches = borrowRows();
  findInText(call, slice(bytes, from, to), matches);
  keepMatches(matches, 0, (match) => detectorOf(matches, match) === detector);
  sortMatches(matches, call.profile.detectors);
  const ranges: [number, number][] = [];
  for (let match = 0; match < matches.length; match += ROW)
    ranges.push([from + startOf(matches, match), from + endOfMatch(matches, match)]);
  returnRows(matches);
  return ranges;
}

/** The string that the match overruns, if it does: its rule would take the closing quote even if the text ended there. */
function overrunString(call: Call, document: Document, detector: number, start: number, end: number): number {
  const { tokens } = document;
  const token = tokens.scalarAt(start);
  if (token < 0 || !tokens.isString(token) || end <= tokens.contentEnd(token)) return NO_TOKEN;
  if (call.profile.detectors[detector].kind !== "rule") return NO_TOKEN;
  const matchesUpTo = (from: number, to: number): boolean =>
    rangesIn(call, document, detector, from, to).at(-1)?.[1] === to;
  // From a key, a match is more likely after its value.
  const overruns =
    tokens.kind(token) === Kind.Key
      ? matchesUpTo(tokens.start(token), tokens.end(token)) &&
        matchesUpTo(tokens.start(token), tokens.contentEnd(token))
      : matchesUpTo(Math.max(tokens.start(token) - CONTEXT_BYTES, 0), tokens.end(token));
  return overruns ? token : NO_TOKEN;
}

/**
 * Finds the matches that an overrun passed over, from `from` to `to`. Each may overrun in turn, so the stretch that is
 * scanned starts short, and doubles until it holds the next overrun.
 */
function findPassedOver(
  call: Call,
  document: Document,
  detector: number,
  first: number,
  to: number,
  found: Matches,
): void {
  const { tokens, bytes } = document;
  for (let from = first, length = FIRST_STRETCH_BYTES; from < to; ) {
    const cut = tokens.scalarAt(from + length);
    const end = Math.min(cut < 0 ? from + length : tokens.end(cut), bytes.length);
    const ranges = rangesIn(call, document, detector, from, end);
    const overruns = ranges.map((range) => overrunString(call, document, detector, ...range));
    const last = overruns.findIndex((token) => token !== NO_TOKEN);
    const overrun = overruns[last] ?? NO_TOKEN;
    if (overrun === NO_TOKEN && end < bytes.length && end < 2 * to - from) {
      length *= 2;
      continue;
    }
    for (const [start, rangeEnd] of last < 0 ? ranges : ranges.slice(0, last))
      addMatch(found, detector, start, rangeEnd);
    if (overrun === NO_TOKEN) return;
    addMatch(found, detector, ranges[last][0], tokens.contentEnd(overrun));
    from = tokens.end(overrun);
    length = FIRST_STRETCH_BYTES;
  }
}

/**
 * Drops what the credentials' reader made of the raw text, but for what one value says of another: arguments, pairs,
 * and a list's item after its name. What a key names, the structure knows better, and what a string says, the string's own scan.
 */
export function dropNamedByText({ profile }: Call, { tokens }: Document, matches: Matches): void {
  if (matches.length === 0) return;
  const { argument, pair, ...others } = profile.credentials.detectors;
  const dropped = Object.values(others);
  keepMatches(matches, 0, (match) => {
    const token = tokens.scalarAt(startOf(matches, match));
    // A key that the call keeps is an API's own word: a message's `name` and `content` are no pair.
    if (detectorOf(matches, match) === pair)
      return !(token > 0 && tokens.kind(token - 1) === Kind.Key && tokens.isKept(token - 1));
    if (!dropped.includes(detectorOf(matches, match))) return true;
    const isPlainString = (each: number): boolean => tokens.kind(each) === Kind.String && !tokens.isEscaped(each);
    return (
      token > 0 &&
      isPlainString(token) &&
      isPlainString(token - 1) &&
      endOfMatch(matches, match) <= tokens.contentEnd(token)
    );
  });
}

/**
 * Whether a candidate is a name that is left to its string's own scan. The reader stops with the string that a name is in,
 * unless the name ends it, as in `"type":"password","content":…`, or a written line break leads on to the next record.
 */
export function isOwnName({ profile }: Call, { bytes, tokens }: Document, offset: number, rule: Rule): boolean {
  const token = rule.id === NAME_CUE ? tokens.scalarAt(offset) : NO_TOKEN;
  if (token <= 0 || tokens.kind(token - 1) !== Kind.Key || tokens.isEscaped(token)) return false;
  const end = tokens.contentEnd(token);
  let lastWord = end;
  while (lastWord > offset && IN_NAME[bytes[lastWord - 1]]) lastWord--;
  // A name may have several words.
  return (
    lastWord > offset && !rateName(profile.credentials.vocabulary, bytes, lastWord, end, tokens.contentStart(token))
  );
}

/** A document's structure shows its pairs, and a pair inside a string is left to that string's own scan. */
export function isValueCue({ profile }: Call, rule: number): boolean {
  return profile.detectors[rule].reader === VALUE_FIRST;
}

/** Scans a whole document's raw text. The names inside a long string are left to that string's own scan. */
export function findInRaw(call: Call, document: Document, matches: Matches, onCandidate: Finder["onCandidate"]): void {
  const { bytes, tokens } = document;
  const tape = tapeOf(bytes);
  const scan = openScan(0);
  scan.finder.onCandidate = onCandidate;
  // A simple value lies within one string, and one with escapes is searched for it decoded.
  const skipEscapes = (offset: number): number => {
    const token = tokens.scalarAt(offset);
    return token >= 0 && tokens.isEscaped(token) ? tokens.end(token) : offset;
  };
  if (call.known.length > 0)
    scan.finder.known = call.known.map(({ count, simple }) => ({
      count,
      scan: openKnownScan(0, simple ? skipEscapes : undefined),
    }));
  scanTape(call, scan, tape, true, matches, (offset, byText, rule) => {
    if (rule.id === VALUE_FIRST) return false;
    if (rule.id !== NAME_CUE && rule.id !== PROGRAM_CUE) return byText;
    const token = tokens.scalarAt(offset);
    if (token < 0 || !byText) return byText;
    if (tokens.end(token) - tokens.start(token) >= LONG_STRING_BYTES) return false;
    return !isOwnName(call, document, offset, rule);
  });
  call.select?.(matches, tape);
  dropNamedByText(call, document, matches);
}

/** Cuts short the overruns among the raw text's matches. `onOverrun` hears of each that ran to the document's end. */
export function cutOverruns(
  call: Call,
  document: Document,
  matches: Matches,
  onOverrun?: (detector: number) => void,
): void {
  if (matches.length === 0) return;
  const { tokens, bytes } = document;
  const cut = borrowRows();
  keepMatches(matches, 0, (match) => {
    const [detector, start, end] = [detectorOf(matches, match), startOf(matches, match), endOfMatch(matches, match)];
    const token = overrunString(call, document, detector, start, end);
    if (token === NO_TOKEN) return true;
    addMatch(cut, detector, start, tokens.contentEnd(token));
    findPassedOver(call, document, detector, tokens.end(token), Math.min(end, bytes.length), cut);
    if (end >= bytes.length) onOverrun?.(detector);
    return false;
  });
  moveMatches(cut, matches);
  returnRows(cut);
}
