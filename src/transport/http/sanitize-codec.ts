// `/v1/sanitize` has no encoding: its messages are the content, and its replies the output. This runs on any thread.
import { HEAD_BYTES, sampleOf, unreadableOf } from "../../formats/unreadable.js";
import { invalid } from "../../library/options.js";
import { defineCodec, type Operations } from "../../service/operations.js";
import type { Options } from "../../service/session.js";

/** Takes the first bytes of the body so far, and gives them with those that `data` adds. */
function checkedHead(earlier: string, data: Uint8Array): string {
  if (earlier.length >= HEAD_BYTES) return earlier;
  const head = earlier + sampleOf(data, 0, HEAD_BYTES - earlier.length);
  const found = unreadableOf(head);
  if (found) throw invalid(`the body is ${found.kind}, which no rule can see into; ${found.remedy}`);
  return head;
}

function answerWhole([body]: Uint8Array[], operations: Operations, options: Options): Uint8Array[] {
  checkedHead("", body);
  return [operations.sanitizer(options)(body).output];
}

function answerStream(chunks: Uint8Array[], operations: Operations, options: Options): Uint8Array[] {
  const data = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
  const { session, released } = operations.advanceStream([{ data, options }]);
  session.encoder = checkedHead((session.encoder as string | undefined) ?? "", data);
  const output = Buffer.concat(released.map(({ output }) => output));
  return output.length > 0 ? [output] : [];
}

export const codec = defineCodec(import.meta.url, { HttpSanitize: answerWhole, HttpSanitizeStream: answerStream });
