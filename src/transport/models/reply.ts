// Sends an upstream's reply on to the caller: as it is, or rewritten whole or event by event.
import type { ServerResponse } from "node:http";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { LINE_FEED } from "../../bytes.js";
import { ScrubdError } from "../../errors.js";
import { mediaTypeOf } from "../http/body.js";
import { respond } from "../http/respond.js";
import { type Headers, type UpstreamReply, upstreamFailure } from "../upstream.js";
import { APIS, type ApiName } from "./apis/apis.js";
import { Deltas } from "./deltas.js";
import { rewriteEvents } from "./event-stream.js";
import { membersOf } from "./paths.js";
import type { ReplyRewriter } from "./rewriters.js";
import { spliced, written } from "./splice.js";

export interface Rewriting {
  readonly api: ApiName;
  readonly rewriter: ReplyRewriter;
  /** Of a whole reply, or of one event. */
  readonly maxBytes: number;
  /** Called for each part of a reply that is kept until it is whole. It throws if there is no room. */
  charge(bytes: number): void;
}

const DECOMPRESSORS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);
/** These tell of the body as the upstream sent it. */
const OF_ORIGINAL = ["content-length", "content-encoding", "content-md5", "content-digest", "digest", "etag"];
const JSON_TYPE = /[/+]json$/;
const JSON_LINES_TYPE = /[/-](?:jsonl|ndjson|json-?lines)$/;
/** JSON Lines, though Anthropic's client asks for them as `application/binary`. */
const BATCH_RESULTS = /\/messages\/batches\/[\w-]+\/results(?:\?|$)/;
const BATCH = /\/messages\/batches\/([\w-]+)(?:\?|$)/;
const MEDIA_TYPE = /^(?:image|audio|video)\//;
const NO_CONTENT = 204;

function badReply(why: string): ScrubdError {
  return new ScrubdError("UNAVAILABLE", `the upstream's reply ${why}`);
}

async function* chunksOf(body: Readable): AsyncGenerator<Buffer> {
  try {
    yield* body;
  } catch (error) {
    throw upstreamFailure(error);
  }
}

/** The request asks for no compression, but not every server listens. */
function decompressed({ headers, body }: UpstreamReply): { headers: Headers; chunks: AsyncGenerator<Buffer> } {
  const encoding = String(headers["content-encoding"] ?? "identity").toLowerCase();
  const decompressor = DECOMPRESSORS.get(encoding)?.();
  if (!decompressor && encoding !== "identity") throw badReply("has an unknown content encoding");
  for (const name of OF_ORIGINAL) delete headers[name];
  // Its error comes out where the chunks are read.
  return { headers, chunks: chunksOf(decompressor ? pipeline(body, decompressor, () => {}) : body) };
}

function drained(response: ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      response.off("drain", done).off("close", done);
      resolve();
    };
    response.on("drain", done).on("close", done);
  });
}

async function stream(
  response: ServerResponse,
  status: number,
  headers: Headers,
  chunks: AsyncIterable<Buffer>,
): Promise<void> {
  response.writeHead(status, headers);
  // A model may think for minutes before its first token. What has come already goes out with the headers.
  const flush = setImmediate(() => response.flushHeaders());
  for await (const chunk of chunks) {
    if (chunk.length === 0) continue;
    clearImmediate(flush);
    if (!response.write(chunk) && !response.destroyed) await drained(response);
  }
  clearImmediate(flush);
  response.end();
}

async function rewriteWhole(
  chunks: AsyncIterable<Buffer>,
  { api, rewriter, maxBytes, charge }: Rewriting,
): Promise<Uint8Array> {
  const parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw badReply(`is over ${maxBytes} bytes (--upstream-max-bytes)`);
    charge(chunk.length);
    parts.push(chunk);
  }
  const body = Buffer.concat(parts.splice(0));
  const [data] = (await rewriter.prepare?.([body])) ?? [body];
  return new Deltas(APIS[api], rewriter).read({ data }, true).data;
}

/** Anthropic's client would get a batch's results straight from the provider. A mere path, it adds to its base URL. */
function withResultsHere(reply: Uint8Array, url: string): Uint8Array {
  const id = BATCH.exec(url)?.[1];
  if (id === undefined) return reply;
  return spliced(reply, (document, changes) => {
    const address = membersOf(document, 0).get("results_url");
    if (address !== undefined && document.tokens.isString(address))
      changes.set(address, written(`/v1/messages/batches/${id}/results`));
  });
}

/** Each line is a whole reply. */
async function* rewriteLines(
  chunks: AsyncIterable<Buffer>,
  { api, rewriter, maxBytes }: Rewriting,
): AsyncGenerator<Buffer> {
  const deltas = new Deltas(APIS[api], rewriter);
  const rewrite = async (lines: string[]): Promise<Buffer> => {
    const replies: Uint8Array[] = lines.map((line) => Buffer.from(line, "latin1"));
    const prepared = (await rewriter.prepare?.(replies)) ?? replies;
    return Buffer.concat(prepared.map((data) => deltas.read({ data }, true).data));
  };
  let open = "";
  for await (const chunk of chunks) {
    const lines = chunk.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [""];
    const rest = chunk.at(-1) === LINE_FEED ? "" : lines.pop();
    if (lines.length > 0) [lines[0], open] = [open + lines[0], ""];
    open += rest;
    if (open.length > maxBytes) throw badReply(`has a line of over ${maxBytes} bytes (--upstream-max-bytes)`);
    if (lines.length > 0) yield rewrite(lines);
  }
  if (open !== "") yield rewrite([open]);
}

/** With no `rewriting`, the reply passes as it is. Rejects with why it could not be sent. */
export async function sendReply(response: ServerResponse, reply: UpstreamReply, rewriting?: Rewriting): Promise<void> {
  const { status } = reply;
  // The caller's client would follow it, and take along the request as it was before anything was hidden.
  if (status >= 300 && status < 400 && reply.headers.location)
    throw badReply(`is a redirect (${status}), which is not followed`);
  const type = mediaTypeOf({ headers: { "content-type": String(reply.headers["content-type"]) } });
  const hasOutput =
    status < 300 && status !== NO_CONTENT && response.req.method !== "HEAD" && reply.headers["content-length"] !== "0";
  if (rewriting && hasOutput) {
    const { api, rewriter, maxBytes } = rewriting;
    const { isSanitizing } = rewriter;
    const { url = "" } = response.req;
    // Other lines may be the deltas of an unknown API, which cannot be sanitized.
    if (BATCH_RESULTS.test(url) || (!isSanitizing && JSON_LINES_TYPE.test(type))) {
      const { headers, chunks } = decompressed(reply);
      return stream(response, status, headers, rewriteLines(chunks, rewriting));
    }
    if (JSON_TYPE.test(type)) {
      const { headers, chunks } = decompressed(reply);
      return respond(response, status, headers, withResultsHere(await rewriteWhole(chunks, rewriting), url));
    }
    if (type === "text/event-stream") {
      if (isSanitizing && api === "other")
        throw badReply("is a stream of an unknown API, whose deltas cannot be sanitized");
      const { headers, chunks } = decompressed(reply);
      return stream(
        response,
        status,
        headers,
        rewriteEvents(chunks, new Deltas(APIS[api], rewriter), rewriter, maxBytes),
      );
    }
    if (isSanitizing && !MEDIA_TYPE.test(type)) throw badReply("is not JSON, so it cannot be sanitized");
  }
  return stream(response, status, reply.headers, chunksOf(reply.body));
}
