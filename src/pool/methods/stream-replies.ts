import { isUtf8 } from "node:buffer";
import type { Sanitized } from "../../formats/sanitized.js";
import type { Finding } from "../../search/span.js";
import { streamResponse } from "../../wire/codecs.js";
import type { StreamSession } from "../job.js";
import { contentReply, countMatches, frameOf, wellFormed } from "./reply.js";
import { NO_BYTES } from "./request.js";

// Output can outgrow its input. These keep each reply well under the 4 MiB that clients accept by default.
const MAX_REPLY_BYTES = 1024 * 1024;
const MAX_REPLY_FINDINGS = 8192;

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
  matches: Map<string, number> | undefined;
  readonly #session: StreamSession;
  #outputs: Uint8Array[] = [];
  #findings: Finding[] = [];
  #redactions = 0;

  constructor(session: StreamSession) {
    this.#session = session;
  }

  add({ output, redactions, findings }: Sanitized): void {
    if (output.length > 0) this.#outputs.push(output);
    this.#redactions += redactions;
    this.matches = countMatches(findings, this.matches);
    if (this.#session.withFindings) for (const finding of findings) this.#findings.push(finding);
  }

  /** Encodes what has been added, in the field that the session now uses. */
  flush(last: boolean): void {
    const session = this.#session;
    if (session.partialCharacter.length > 0) this.#outputs.unshift(session.partialCharacter);
    let output = this.#outputs.length === 1 ? this.#outputs[0] : Buffer.concat(this.#outputs);
    let field = session.field;
    session.partialCharacter = NO_BYTES;
    if (field === "text") {
      const whole = last ? output.length : characterBoundary(output, output.length);
      if (whole < output.length) {
        session.partialCharacter = Uint8Array.from(output.subarray(whole));
        output = output.subarray(0, whole);
      }
      if (!session.sawData) output = wellFormed(output);
      else if (!isUtf8(output)) field = "data";
    }
    this.#encode(field, output);
    this.#outputs = [];
  }

  #encode(field: "text" | "data", output: Uint8Array): void {
    let start = 0;
    while (start < output.length || this.#redactions > 0 || this.#findings.length > 0) {
      const limit = start + MAX_REPLY_BYTES;
      const end = limit < output.length ? characterBoundary(output, limit) : output.length;
      const findings = this.#findings.splice(0, MAX_REPLY_FINDINGS);
      const reply = contentReply(field, output.subarray(start, end), this.#redactions, findings);
      this.frames.push(frameOf(streamResponse, reply, end - start));
      this.#redactions = 0;
      start = end;
    }
  }
}
