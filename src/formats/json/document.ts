import { ScrubdError } from "../../errors.js";
import { advance, openSplice } from "../../redact/splice.js";
import type { Span } from "../../search/span.js";
import type { Profile } from "../profile.js";
import type { Sanitized } from "../sanitized.js";
import { findCuts, hasCaps } from "./caps.js";
import { errorOfFault } from "./fault.js";
import { findSpans } from "./find-spans.js";
import { type JsonOptions, type Parsed, parsedOf } from "./parsed.js";
import { readJson } from "./reader.js";
import { splice } from "./splice.js";
import { MAX_DOCUMENT_BYTES, withTokens } from "./tokens.js";

/** Sanitizes one document. All that is not hidden or capped stays byte for byte. Throws `ScrubdError`. */
export function sanitizeJson(profile: Profile, input: Uint8Array, options: JsonOptions): Sanitized {
  const { limits } = options;
  if (input.length > MAX_DOCUMENT_BYTES) {
    throw new ScrubdError("RESOURCE_EXHAUSTED", "a JSON document is over the limit of 2 GiB; use JSON Lines");
  }
  return withTokens((tokens) => {
    const fault = readJson(input, tokens, limits.maxJsonDepth);
    if (fault) throw errorOfFault(input, fault, limits.maxJsonDepth);
    const parsed = parsedOf(profile, options, input, tokens);
    return rewrite(parsed, findSpans(parsed).spans);
  });
}

/** Hides the spans, and then applies the caps. This uses up the document's tokens. */
export function rewrite(parsed: Parsed, spans: Span[]): Sanitized {
  const { output, redactions, findings } = hide(parsed.bytes, spans);
  return {
    output: hasCaps(parsed.profile.json) ? capped(parsed, output) : output,
    redactions,
    findings: findings.length > 1 ? findings.filter((span, index) => !isRepeat(span, findings[index - 1])) : findings,
  };
}

function hide(bytes: Uint8Array, spans: Span[]): ReturnType<typeof advance> {
  if (spans.length === 0) return { output: bytes, redactions: 0, findings: spans };
  return advance(openSplice(undefined), { bytes, base: 0, length: bytes.length }, spans, bytes.length, bytes.length);
}

/** A sensitive key and a rule may go by the same id. */
function isRepeat(span: Span, previous: Span | undefined): boolean {
  return span.rule === previous?.rule && span.start === previous.start && span.end === previous.end;
}

function capped(parsed: Parsed, sanitized: Uint8Array): Uint8Array {
  const cut = withCuts(parsed, sanitized);
  if (cut === sanitized) return cut;
  // A cut can make a match, as when `<rules` ends up as `<rule…`.
  const again = reread(parsed, cut);
  return withCuts(again, hide(cut, findSpans(again).spans).output);
}

/** `bytes` is the parsed document, or what sanitizing made of it. */
function withCuts(parsed: Parsed, bytes: Uint8Array): Uint8Array {
  if (bytes !== parsed.bytes) readAgain(parsed, bytes);
  return splice(bytes, findCuts(bytes, parsed.tokens, parsed.profile.json));
}

function reread(parsed: Parsed, bytes: Uint8Array): Parsed {
  readAgain(parsed, bytes);
  return parsedOf(parsed.profile, parsed.options, bytes, parsed.tokens);
}

function readAgain({ tokens }: Parsed, bytes: Uint8Array): void {
  if (readJson(bytes, tokens, Number.POSITIVE_INFINITY)) throw new ScrubdError("INTERNAL", "sanitizing broke the JSON");
}
