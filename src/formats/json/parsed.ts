import type { Limits } from "../../limits.js";
import type { KnownValues } from "../../search/known/known-values.js";
import type { Span } from "../../search/span.js";
import type { Profile } from "../profile.js";
import type { Sanitized } from "../sanitized.js";
import { addKnownValues, openText, pushText, type Revise } from "../text.js";
import { isContinuation, slice } from "./characters.js";
import { escapeText, quoteText, type Unescaped, unescapeText } from "./escapes.js";
import type { Tokens } from "./tokens.js";

const MAX_CONTINUATIONS = 3;

export interface JsonOptions {
  readonly limits: Limits;
  /** The call's own values. A stream may have been given several sets. */
  readonly known: readonly KnownValues[];
  /** What to hide in place of a span that was found in `text`. */
  readonly select?: (span: Span, text: Uint8Array) => Iterable<Span>;
}

/** A valid document and what is looked for in it. Offsets are those of `bytes` unless a name says otherwise. */
export interface Parsed {
  readonly profile: Profile;
  readonly options: JsonOptions;
  readonly bytes: Uint8Array;
  readonly tokens: Tokens;
  readonly unescaped: Unescaped;
}

export function parsedOf(profile: Profile, options: JsonOptions, bytes: Uint8Array, tokens: Tokens): Parsed {
  const unescaped = tokens.escaped ? unescapeText(bytes, tokens.escapes) : { bytes, respelt: false };
  return { profile, options, bytes, tokens, unescaped };
}

export function sanitizeAsText(
  { profile, options }: Pick<Parsed, "profile" | "options">,
  text: Uint8Array,
  edits?: number[],
): Sanitized {
  const state = openText(profile, { limits: options.limits, edits });
  for (const known of options.known) addKnownValues(state, known);
  const { select } = options;
  const revise: Revise | undefined =
    select && (({ spans, hold }) => ({ spans: spans.flatMap((span) => [...select(span, text)]), hold }));
  return pushText(profile, state, text, true, revise);
}

export function spansInText(parsed: Parsed, text: Uint8Array): readonly Span[] {
  return sanitizeAsText(parsed, text).findings as readonly Span[];
}

export function moved(span: Span, start: number, end: number, marker = span.marker): Span {
  return { rule: span.rule, start, end, rank: span.rank, marker, growing: false };
}

/** Where a scalar's text starts in the unescaped document. */
export function textStart({ tokens }: Parsed, token: number): number {
  return tokens.escapes.fromRaw(tokens.contentStart(token));
}

export function textOf(parsed: Parsed, token: number): Uint8Array {
  const { tokens, unescaped } = parsed;
  return slice(unescaped.bytes, textStart(parsed, token), tokens.escapes.fromRaw(tokens.contentEnd(token)));
}

/** The scalar whose text holds this byte, or -1. */
export function scalarAt({ tokens }: Parsed, offset: number): number {
  const token = tokens.at(offset);
  const inside = token >= 0 && offset >= tokens.contentStart(token) && offset < tokens.contentEnd(token);
  return inside && tokens.isScalar(token) ? token : -1;
}

/**
 * Makes a span that can be spliced in, from one that is in unescaped offsets and inside `token`. In a string it grows
 * to whole characters, and so to whole escapes. Any other value goes whole, and its marker gains quotes.
 */
export function placed(parsed: Parsed, token: number, span: Span): Span {
  const { tokens, unescaped } = parsed;
  if (!tokens.isString(token)) return moved(span, tokens.starts[token], tokens.ends[token], quoteText(span.marker));
  const text = unescaped.bytes;
  let start = span.start;
  let end = span.end;
  while (start > span.start - MAX_CONTINUATIONS && isContinuation(text[start]) && text[start - 1] >= 0x80) start--;
  while (end < span.end + MAX_CONTINUATIONS && isContinuation(text[end]) && text[end - 1] >= 0x80) end++;
  return moved(span, tokens.escapes.toRaw(start), tokens.escapes.toRaw(end), escapeText(span.marker));
}
