// What is sent, and what must come back: the library's result for the same text.
import { deepStrictEqual, ok } from "node:assert";
import { createSanitizer } from "../../dist/index.js";
import { expandSamples } from "../../dist/policy/samples.js";
import { batchRequest, batchResponse, sanitizeRequest, sanitizeResponse } from "../../dist/transport/grpc/schema.js";
import { frame } from "../../test/support/raw-grpc.js";
import type { Load } from "./h2load.js";

export type Work = Omit<Load, "address">;

const TOKEN_LINE = expandSamples("pushed with ghp_{{A36}}\n");
const library = await createSanitizer();

/** Log text with one token in it, so that a server that scanned nothing would be found out. */
export function textOf(logs: Uint8Array, bytes: number): Buffer {
  const ascii = Buffer.from(logs.subarray(0, bytes).map((byte) => byte & 0x7f));
  return Buffer.concat([Buffer.from(TOKEN_LINE), Buffer.alloc(bytes - TOKEN_LINE.length, ascii)]);
}

function checkText(text: Buffer): Load["check"] {
  const wanted = Buffer.from(library.sanitize(text));
  ok(!wanted.equals(text));
  return (replies) => ok(Buffer.concat(replies.map((reply) => sanitizeResponse.decode(reply).text)).equals(wanted));
}

export function unary(text: Buffer, inFlight: number, secrets?: string[]): Work {
  const body = frame(sanitizeRequest.encode({ text, options: secrets && { secrets } }));
  const connections = Math.min(inFlight, 4);
  return { method: "Sanitize", body, connections, inFlight: inFlight / connections, check: checkText(text) };
}

export function batch(text: Buffer, count: number): Work {
  const lines = text.toString().split("\n", count);
  ok(lines.length === count);
  const body = frame(batchRequest.encode({ items: lines.map((line) => ({ text: Buffer.from(line) })) }));
  const check: Load["check"] = ([reply]) =>
    deepStrictEqual(
      batchResponse.decode(reply).results.map((result) => String(result.text)),
      lines.map((line) => library.sanitize(line)),
    );
  return { method: "SanitizeBatch", body, connections: 4, inFlight: 4, check };
}

export function stream(text: Buffer, chunkBytes: number): Work {
  const frames = Array.from({ length: text.length / chunkBytes }, (_, index) =>
    frame(sanitizeRequest.encode({ text: text.subarray(index * chunkBytes, (index + 1) * chunkBytes) })),
  );
  return { method: "SanitizeStream", body: Buffer.concat(frames), connections: 4, inFlight: 1, check: checkText(text) };
}

export function echoed(work: Work): Work {
  return { ...work, check: (replies) => ok(Buffer.concat(replies.map((reply) => frame(reply))).equals(work.body)) };
}
