// What a request's headers say of its body, and the body without its compression.
import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import type { Refusal } from "../../service/call.js";

/** Each is a trip to another thread, and a request that waits holds three. */
const INFLATED_CHUNK_BYTES = 32 * 1024;

const NOT_GZIP: Refusal = { code: "INVALID_ARGUMENT", message: "the body is marked as gzip, but does not inflate" };
const UNKNOWN_ENCODING = {
  code: "UNIMPLEMENTED",
  message: "unsupported content encoding; use gzip or none",
  status: 415,
} as const;

/** In lower case, without parameters such as the charset. Empty if there is none. */
export function mediaTypeOf({ headers }: Pick<IncomingMessage, "headers">): string {
  const type = headers["content-type"] ?? "";
  const end = type.indexOf(";");
  return (end < 0 ? type : type.slice(0, end)).trim().toLowerCase();
}

/** In lower case. It holds nothing that would be out of place in a header. */
export function charsetOf({ headers }: IncomingMessage): string {
  return /;\s*charset\s*=\s*["']?([\w.:-]{1,40})/i.exec(headers["content-type"] ?? "")?.[1].toLowerCase() ?? "utf-8";
}

function encodingOf({ headers }: IncomingMessage): string {
  return headers["content-encoding"]?.toLowerCase() || "identity";
}

export function isCompressed(request: IncomingMessage): boolean {
  return encodingOf(request) !== "identity";
}

/** Nothing if it is chunked or compressed. */
export function bodyLengthOf(request: IncomingMessage): number | undefined {
  const { headers } = request;
  if (headers["transfer-encoding"] !== undefined || isCompressed(request)) return undefined;
  return Number(headers["content-length"] ?? 0);
}

/** Inflating runs on Node's own threads, and stops while the result is not read. */
export function openBody(request: IncomingMessage, fail: (refusal: Refusal) => void): Readable | undefined {
  const encoding = encodingOf(request);
  // Node takes the chunks apart, and would hand on any other transfer coding as if it were the content.
  const isCoded = (request.headers["transfer-encoding"]?.toLowerCase() ?? "chunked") !== "chunked";
  if (isCoded || (encoding !== "identity" && encoding !== "gzip" && encoding !== "x-gzip")) {
    fail(UNKNOWN_ENCODING);
    return undefined;
  }
  if (encoding === "identity") return request;
  return request.pipe(createGunzip({ chunkSize: INFLATED_CHUNK_BYTES })).on("error", () => fail(NOT_GZIP));
}

/** A chunk from the socket does. Inflated ones may share theirs. */
export function ownsBuffer(chunk: Buffer): boolean {
  return chunk.length === chunk.buffer.byteLength;
}
