import { isUtf8 } from "node:buffer";
import type { Finding } from "../../search/span.js";
import type { Codec } from "../../wire/codecs.js";
import { closeFrame, openFrame } from "../../wire/frame.js";
import type { Draft, SanitizeResponse } from "../../wire/messages.js";

export function frameOf<Message>(codec: Codec<Message>, message: Draft<Message>, contentBytes = 0): Uint8Array {
  return closeFrame(codec.write(message, openFrame(contentBytes)));
}

export function contentReply(
  field: "text" | "data",
  output: Uint8Array,
  redactions: number,
  findings: readonly Finding[] | undefined,
): Draft<SanitizeResponse> {
  return field === "text" ? { text: output, redactions, findings } : { data: output, redactions, findings };
}

/** A span may end inside a character, and a `string` field must not: what is left of it becomes U+FFFD. */
export function wellFormed(output: Uint8Array): Uint8Array {
  return isUtf8(output) ? output : Buffer.from(Buffer.from(output).toString());
}

export function countMatches(
  findings: readonly Finding[],
  matches?: Map<string, number>,
): Map<string, number> | undefined {
  if (findings.length === 0) return matches;
  const counts = matches ?? new Map<string, number>();
  for (const { rule } of findings) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  return counts;
}
