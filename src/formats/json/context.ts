// What text mode would hide must go too, though it may need a key or a neighbour as context, or span many values.
// But a rule that ends in `\S+` or `.*` is meant to stop with its string, and in the raw text runs on over the rest
// of the document. Such an *overrun* is told from a deliberate long match here, and yields to the string's own match.
import type { Span } from "../../search/span.js";
import { BACKSLASH, QUOTE, SPACE, slice } from "./characters.js";
import { holdsMarker } from "./hidden-values.js";
import { moved, type Parsed, placed, scalarAt, spansInText } from "./parsed.js";
import { Kind } from "./tokens.js";

/** What a scalar's own scan found. */
export interface OwnSpans {
  readonly spans: readonly Span[];
  /** Whether the scalar is a string that holds a JSON document. */
  readonly nested: boolean;
}

/** Looks up the match that a rule has in a scalar on its own. */
export class Twins {
  readonly #own: ReadonlyMap<number, OwnSpans>;
  readonly #byRank = new Map<number, Map<number, Span[]>>();

  constructor(own: ReadonlyMap<number, OwnSpans>) {
    this.#own = own;
  }

  /** In order. */
  get tokens(): Iterable<number> {
    return this.#own.keys();
  }

  isNested(token: number): boolean {
    return this.#own.get(token)?.nested ?? false;
  }

  /** The first match of the span's rule in the token that overlaps the span. */
  of(token: number, span: Span): Span | undefined {
    const candidates = this.#ranksOf(token)?.get(span.rank) ?? [];
    let low = 0;
    for (let high = candidates.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (candidates[middle].end <= span.start) low = middle + 1;
      else high = middle;
    }
    return low < candidates.length && candidates[low].start < span.end ? candidates[low] : undefined;
  }

  #ranksOf(token: number): Map<number, Span[]> | undefined {
    const own = this.#own.get(token);
    if (own === undefined || this.#byRank.has(token)) return this.#byRank.get(token);
    const ranks = new Map<number, Span[]>();
    for (const span of own.spans) {
      if (!ranks.get(span.rank)?.push(span)) ranks.set(span.rank, [span]);
    }
    this.#byRank.set(token, ranks);
    return ranks;
  }
}

/** Adds to `found` the parts of values that the raw text's spans cover. Returns those that overran their string. */
export function applyRawSpans(parsed: Parsed, twins: Twins, rawSpans: readonly Span[], found: Span[]): Span[] {
  const overruns = rawSpans.filter((span) => !applyUnlessOverrun(parsed, twins, span, found));
  if (overruns.length === 0) return overruns;
  // An overrun may have passed over another match of its rule. In stretches that end with a string, none can happen.
  const { bytes, tokens } = parsed;
  let from = 0;
  for (const to of [...Array.from(twins.tokens, (token) => tokens.ends[token]), bytes.length]) {
    for (const span of spansInText(parsed, slice(bytes, from, to))) {
      applyUnlessOverrun(parsed, twins, moved(span, from + span.start, from + span.end), found);
    }
    from = to;
  }
  return overruns;
}

/** For spans that were found with the escapes undone, and so with context that neither other scan has. */
export function applyUnescapedSpans(parsed: Parsed, twins: Twins, spans: readonly Span[], found: Span[]): void {
  for (const span of spans) {
    const token = scalarAt(parsed, span.start);
    if (token >= 0 && span.end <= parsed.tokens.contentEnd(token) && !twins.of(token, span)) cover(parsed, span, found);
  }
}

/** False if the span overran the end of its string. */
function applyUnlessOverrun(parsed: Parsed, twins: Twins, span: Span, found: Span[]): boolean {
  const { bytes, tokens, unescaped } = parsed;
  const token = scalarAt(parsed, span.start);
  const twin = token >= 0 && span.rank >= 0 ? twins.of(token, span) : undefined;
  if (twin?.start === span.start && twin.end === span.end) return true;
  const stopsByItself = bytes[span.end] === QUOTE || bytes[span.end] === BACKSLASH;
  if (twin !== undefined && span.end > twin.end && !stopsByItself) {
    if (span.end > tokens.contentEnd(token)) {
      if (takesWhatFollows(parsed, token, span.rank)) return false;
    } else if (twins.isNested(token) || unescaped.bytes[tokens.escapes.fromRaw(twin.end)] < SPACE) {
      // It ran over an escaped line end, or out of a string inside the string.
      return true;
    }
  }
  cover(parsed, span, found);
  return true;
}

/** Whether a rule's match would take the byte after the scalar even if the text ended there. */
function takesWhatFollows(parsed: Parsed, token: number, rank: number): boolean {
  const text = slice(parsed.bytes, parsed.tokens.starts[token], parsed.tokens.contentEnd(token) + 1);
  return spansInText(parsed, text).some((span) => span.rank === rank && span.end === text.length);
}

/**
 * Hides the span's part of each scalar, and each list or object that it covers whole. Punctuation stays.
 * A rule that runs on from a string is after values, so there the keys and records on its way stay too.
 */
function cover(parsed: Parsed, span: Span, found: Span[]): void {
  const { tokens } = parsed;
  let token = Math.max(tokens.at(span.start), 0);
  const onlyValues = span.rank >= 0 && tokens.kinds[token] === Kind.String && span.start < tokens.contentEnd(token);
  while (token < tokens.count && tokens.starts[token] < span.end) {
    if (onlyValues && (tokens.kinds[token] === Kind.Key || !tokens.isScalar(token)) && tokens.ends[token] <= span.end) {
      token++;
      continue;
    }
    const start = Math.max(span.start, tokens.contentStart(token));
    const end = Math.min(span.end, tokens.contentEnd(token));
    const whole = start === tokens.starts[token] && end === tokens.ends[token];
    const hides = tokens.isScalar(token)
      ? start < end && !holdsMarker(parsed, token)
      : whole && tokens.kinds[token] !== Kind.Literal && tokens.after(token) > token + 1;
    if (hides) {
      const from = tokens.escapes.fromRaw(start);
      found.push(placed(parsed, token, moved(span, from, Math.max(tokens.escapes.fromRaw(end - 1) + 1, from + 1))));
    }
    token = hides ? tokens.after(token) : token + 1;
  }
}
