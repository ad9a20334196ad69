// A document is read in up to three ways, and what any of them finds is hidden:
//   each string, key and number on its own, decoded: where rules start and stop as their authors meant;
//   the raw text, as text mode would read it: where a key or a neighbour is a rule's context;
//   the whole text with its escapes undone: where both are needed at once.
import type { Span } from "../../search/span.js";
import { slice } from "./characters.js";
import { applyRawSpans, applyUnescapedSpans, type OwnSpans, Twins } from "./context.js";
import { hideSensitiveValues } from "./hidden-values.js";
import { moved, type Parsed, parsedOf, placed, sanitizeAsText, spansInText, textOf, textStart } from "./parsed.js";
import { readJson } from "./reader.js";
import { findSuspects, findWindows, mayHoldDocument, rulesOutRawMatch } from "./suspects.js";
import { withTokens } from "./tokens.js";

export interface JsonSpans {
  /** In no order. Each lies inside a string or is a whole value, and its marker is valid there. */
  readonly spans: Span[];
  /** Those of the raw text's spans that ran on past the string in which they should have stopped. */
  readonly overruns: readonly Span[];
}

/** Each document inside a string reads its text again. Deeper ones are still scanned, as text. */
const MAX_NESTED_DOCUMENTS = 4;
const NO_SPANS: readonly Span[] = [];
const NO_OWN_SPANS: ReadonlyMap<number, OwnSpans> = new Map();

/** `scanned` are the raw text's spans, if the caller has them already. */
export function findSpans(parsed: Parsed, scanned?: readonly Span[], nesting = 0): JsonSpans {
  const { profile, options, tokens, unescaped } = parsed;
  const hasKnown = profile.known !== undefined || options.known.length > 0;
  const windows = findWindows(parsed);
  const rawSpans =
    scanned ?? (!hasKnown && rulesOutRawMatch(parsed, windows) ? NO_SPANS : spansInText(parsed, parsed.bytes));
  // Text mode's rules know `\n` and `\"` for what they are. But this scan is also the one search for known values.
  const unescapedSpans = unescaped.respelt || (tokens.escaped && hasKnown) ? findUnescaped(parsed) : NO_SPANS;
  const suspects = findSuspects(
    parsed,
    windows,
    unescapedSpans.length > 0 ? rawSpans.concat(unescapedSpans) : rawSpans,
  );
  const own = suspects.length > 0 ? scanEach(parsed, suspects, nesting) : NO_OWN_SPANS;
  const spans: Span[] = [];
  for (const scalar of own.values()) for (const span of scalar.spans) spans.push(span);
  hideSensitiveValues(parsed, own, spans);
  if (rawSpans.length === 0 && unescapedSpans.length === 0) return { spans, overruns: NO_SPANS };
  const twins = new Twins(own);
  // Of equal spans the first counts, and a pseudonym should not depend on how its value was escaped.
  applyUnescapedSpans(parsed, twins, unescapedSpans, spans);
  return { spans, overruns: applyRawSpans(parsed, twins, rawSpans, spans) };
}

function findUnescaped(parsed: Parsed): Span[] {
  const { tokens, unescaped } = parsed;
  return spansInText(parsed, unescaped.bytes).map((span) =>
    moved(span, tokens.escapes.toRaw(span.start), tokens.escapes.toRaw(span.end)),
  );
}

function scanEach(parsed: Parsed, scalars: readonly number[], nesting: number): Map<number, OwnSpans> {
  const own = new Map<number, OwnSpans>();
  for (const token of scalars) {
    const text = textOf(parsed, token);
    const mayNest = nesting < MAX_NESTED_DOCUMENTS && mayHoldDocument(parsed, token);
    const nested = mayNest ? scanNested(parsed, text, nesting + 1) : undefined;
    const spans = nested ?? scanText(parsed, text);
    if (spans.length === 0) continue;
    const base = textStart(parsed, token);
    own.set(token, {
      spans: spans.map((span) => placed(parsed, token, moved(span, base + span.start, base + span.end))),
      nested: nested !== undefined,
    });
  }
  return own;
}

/** Undefined if the text is no JSON. */
function scanNested({ profile, options }: Parsed, text: Uint8Array, nesting: number): Span[] | undefined {
  return withTokens((tokens) => {
    if (readJson(text, tokens, Number.POSITIVE_INFINITY)) return undefined;
    return findSpans(parsedOf(profile, options, text, tokens), undefined, nesting).spans.sort(
      (one, other) => one.start - other.start,
    );
  });
}

/** The span that leads each merged span carries all that replaces it: its marker, and escape sequences that survive. */
function scanText(parsed: Parsed, text: Uint8Array): readonly Span[] {
  const edits: number[] = [];
  const { output, findings } = sanitizeAsText(parsed, text, edits);
  const spans = findings as Span[];
  let growth = 0;
  let edit = 0;
  for (let lead = 0, next = 0; lead < spans.length; lead = next) {
    const { start, end } = spans[lead];
    let mergedEnd = end;
    for (; next < spans.length && spans[next].start < mergedEnd; next++)
      mergedEnd = Math.max(mergedEnd, spans[next].end);
    const from = start + growth;
    for (; edit < edits.length && edits[edit] < mergedEnd; edit += 3)
      growth += edits[edit + 2] - (edits[edit + 1] - edits[edit]);
    spans[lead] = moved(spans[lead], start, end, slice(output, from, mergedEnd + growth));
  }
  return spans;
}
