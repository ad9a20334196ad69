// What is sent, and what must come back: the library's result for the same text.
import { deepStrictEqual, ok } from "node:assert";
import { createSanitizer } from "../../dist/index.js";
import { expandSamples } from "../../dist/policy/samples.js";
import { batchRequest, batchResponse, sanitizeRequest, sanitizeResponse } from "../../dist/transport/grpc/schema.js";
import { dial, exchange, frame } from "../../test/support/raw-grpc.js";
import type { Load } from "../harness/h2load.js";

export interface Work extends Pick<Load, "body" | "connections" | "inFlight"> {
  readonly method: string;
  /** Throws unless these are the right replies to the body. */
  check(replies: Buffer[]): void;
}

const TOKEN_LINE = expandSamples("pushed with ghp_{{A36}}\n");
const library = await createSanitizer();

/** Log text with one token in it, so that a server that scanned nothing would be found out. */
export function textOf(logs: Uint8Array, bytes: number): Buffer {
  const ascii = Buffer.from(logs.subarray(0, bytes).map((byte) => byte & 0x7f));
  return Buffer.concat([Buffer.from(TOKEN_LINE), Buffer.alloc(bytes - TOKEN_LINE.length, ascii)]);
}

export function grpcLoad(address: string, { method, check, ...work }: Work): Load {
  async function checkOne(): Promise<number> {
    const session = dial(address);
    const { code, message, messages } = await exchange(session, method, work.body);
    session.close();
    if (code !== 0) throw new Error(`${method} failed with status ${code}: ${message}`);
    check(messages);
    return messages.reduce((bytes, reply) => bytes + 5 + reply.length, 0);
  }
  return {
    ...work,
    url: `http://${address}/scrubd.v1.SanitizerService/${method}`,
    protocol: "h2c",
    headers: { "content-type": "application/grpc", te: "trailers" },
    checkOne,
    // How a stream's output is cut into replies varies, and with it the bytes spent on framing.
    tolerance: method === "SanitizeStream" ? 0.01 : 0,
  };
}

function checkText(text: Buffer): Work["check"] {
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
  const check: Work["check"] = ([reply]) =>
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
