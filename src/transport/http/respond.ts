// Whole responses, and refusals as the Connect protocol words them.
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { freeMessage, OWN_BUFFER_BYTES } from "../../pool/buffers.js";
import type { Refusal } from "../../service/call.js";

/** How long the rest of a request is read and dropped, once it has been answered. */
const DISCARD_MS = 30_000;

/** A request that is refused before it is a call has codes of its own, and may need a status that no code has. */
export interface HttpRefusal {
  readonly code: Refusal["code"] | "NOT_FOUND" | "PERMISSION_DENIED";
  readonly message: string;
  readonly status?: number;
}

const STATUSES: Readonly<Record<HttpRefusal["code"], number>> = {
  INVALID_ARGUMENT: 400,
  PERMISSION_DENIED: 403,
  NOT_FOUND: 404,
  // Every limit with this code is on size. Clients would retry a 429, in vain.
  RESOURCE_EXHAUSTED: 413,
  CANCELLED: 499,
  INTERNAL: 500,
  UNIMPLEMENTED: 501,
  UNAVAILABLE: 503,
  DEADLINE_EXCEEDED: 504,
};

export function statusOf({ code, status }: HttpRefusal): number {
  return status ?? STATUSES[code];
}

/**
 * Drops what is left of the request, and then calls back. A client that sends all before it reads would otherwise meet
 * a closed socket, and never see why.
 */
export function afterRequest({ req: request }: ServerResponse, done: () => void): void {
  request.unpipe().resume();
  if (request.complete) {
    done();
    return;
  }
  const { socket } = request;
  const timer = setTimeout(() => socket.destroy(), DISCARD_MS);
  request.once("end", done).once("close", () => clearTimeout(timer));
}

/** The answers of one turn leave together. To go back and forth between the engine and the kernel slows both. */
const unwritten: [response: ServerResponse, body: Uint8Array | string][] = [];

function writeAll(): void {
  for (const [response, body] of unwritten.splice(0)) response.end(body);
}

/** Adds the length to `headers`. The request need not have been read. */
export function respond(
  response: ServerResponse,
  status: number,
  headers: OutgoingHttpHeaders,
  body: Uint8Array | string,
): void {
  headers["content-length"] = Buffer.byteLength(body);
  response.writeHead(status, headers);
  if (response.req.complete) {
    if (unwritten.push([response, body]) === 1) process.nextTick(writeAll);
  } else {
    response.write(body);
    afterRequest(response, () => response.end());
  }
}

/** Sends a codec's reply as a success, and then frees it. */
export function sendReply(response: ServerResponse, headers: OutgoingHttpHeaders, reply: Uint8Array): void {
  // After a reset, part of it may still be on its way to the socket.
  if (reply.length >= OWN_BUFFER_BYTES)
    response.once("finish", () => response.req.socket.destroyed || freeMessage(reply));
  respond(response, 200, headers, reply);
}

export function refuse(response: ServerResponse, refusal: HttpRefusal, headers: OutgoingHttpHeaders = {}): void {
  const body = `${JSON.stringify({ code: refusal.code.toLowerCase(), message: refusal.message })}\n`;
  if (refusal.code === "UNAVAILABLE") headers["retry-after"] = "1";
  respond(response, statusOf(refusal), { ...headers, "content-type": "application/json" }, body);
}

/** Says whether the request is a POST, and refuses it if not. */
export function requirePost(response: ServerResponse): boolean {
  if (response.req.method === "POST") return true;
  refuse(response, { code: "UNIMPLEMENTED", message: "this path takes only POST", status: 405 }, { allow: "POST" });
  return false;
}
