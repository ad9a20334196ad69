import { isUtf8 } from "node:buffer";
import { NO_BYTES } from "../../bytes.js";
import type { Sanitized } from "../../formats/sanitize.js";
import { frameOf } from "./frame.js";
import type { Draft, Finding, SanitizeResponse, SanitizeStreamResponse } from "./messages.js";
import { streamResponse } from "./schema.js";

// Output can outgrow its input. These keep each reply well under the 4 MiB that clients accept by default.
const MAX_REPLY_BYTES = 1024 * 1024;
const MAX_REPLY_FINDINGS = 8192;

type Field = "text" | "data";

/** What a stream's replies remember between steps. */
export interface ReplyState {
  /** The field of the latest request. */
  field: Field;
  /** Whether any input came as `data`, which need not be UTF-8. */
  sawData: boolean;
  /** The opening bytes of a character whose rest has not been released yet. */
  partialCharacter: Uint8Array;
  /** As the last reply had it. It stays 0 without placeholders. */
  decidedBytes: number;
}

export function contentReply(
  field: Field,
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

/** The last place at or before `end` that is not inside a UTF-8 character. */
function characterBoundary(bytes: Uint8Array, end: number): number {
  for (let back = 1; back <= Math.min(3, end); back++) {
    const byte = bytes[end - back];
    if (byte < 0x80) break;
    if (byte >= 0xc0) return back < Math.clz32(~byte << 24) ? end - back : end;
  }
  return end;
}

/** Gathers what one step of a stream releases into as few replies as it can. */
export class StreamReplies {
  readonly frames: Uint8Array[] = [];
  readonly state: ReplyState;
  readonly #withFindings: boolean;
  #outputs: Uint8Array[] = [];
  #findings: Finding[] = [];
  #redactions = 0;

  constructor(state: ReplyState | undefined, withFindings: boolean) {
    this.state = state ?? { field: "data", sawData: false, partialCharacter: NO_BYTES, decidedBytes: 0 };
    this.#withFindings = withFindings;
  }

  /** `field` is that of the request which released it, if that had content. */
  add({ output, redactions, findings }: Sanitized, field: Field | undefined): void {
    if (field !== undefined && field !== this.state.field) {
      this.flush(false);
      this.state.field = field;
    }
    this.state.sawData ||= field === "data";
    if (output.length > 0) this.#outputs.push(output);
    this.#redactions += redactions;
    if (this.#withFindings) for (const finding of findings) this.#findings.push(finding);
  }

  /** Encodes what has been added. `decidedBytes` goes in the last reply, after every finding that it speaks for. */
  flush(last: boolean, decidedBytes = this.state.decidedBytes): void {
    const { state } = this;
    if (state.partialCharacter.length > 0) this.#outputs.unshift(state.partialCharacter);
    let output = this.#outputs.length === 1 ? this.#outputs[0] : Buffer.concat(this.#outputs);
    let field = state.field;
    state.partialCharacter = NO_BYTES;
    if (field === "text") {
      const whole = last ? output.length : characterBoundary(output, output.length);
      if (whole < output.length) {
        state.partialCharacter = Uint8Array.from(output.subarray(whole));
        output = output.subarray(0, whole);
      }
      if (!state.sawData) output = wellFormed(output);
      else if (!isUtf8(output)) field = "data";
    }
    this.#encode(field, output, decidedBytes);
    this.#outputs = [];
  }

  #encode(field: Field, output: Uint8Array, decidedBytes: number): void {
    const { state } = this;
    let start = 0;
    while (
      start < output.length ||
      this.#redactions > 0 ||
      this.#findings.length > 0 ||
      state.decidedBytes < decidedBytes
    ) {
      const findings = this.#findings.splice(0, MAX_REPLY_FINDINGS);
      // No placeholder goes out before its finding, so that a caller can restore each reply as it comes.
      const limit = start + (this.#findings.some(({ replacement }) => replacement) ? 0 : MAX_REPLY_BYTES);
      const end = limit < output.length ? characterBoundary(output, limit) : output.length;
      const reply: Draft<SanitizeStreamResponse> = contentReply(
        field,
        output.subarray(start, end),
        this.#redactions,
        findings,
      );
      if (this.#findings.length === 0) state.decidedBytes = decidedBytes;
      if (state.decidedBytes > 0) reply.decidedBytes = state.decidedBytes;
      this.frames.push(frameOf(streamResponse, reply, end - start));
      this.#redactions = 0;
      start = end;
    }
  }
}
