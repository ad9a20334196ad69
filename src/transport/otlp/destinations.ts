// Sends a sanitized batch to the upstream, over OTLP/HTTP or OTLP/gRPC. Neither retries: the sender still has the batch.
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import {
  type ChannelOptions,
  Client,
  status as Code,
  compressionAlgorithms,
  credentials,
  Metadata,
  type StatusObject,
} from "@grpc/grpc-js";
import { NO_BYTES } from "../../bytes.js";
import { ScrubdError } from "../../errors.js";
import type { Encoding } from "../../formats/otlp/otlp.js";
import { freeMessage } from "../../pool/buffers.js";
import { type Headers, readAuthorities, Upstream } from "../upstream.js";
import type { Answer, CodeName, GrpcAnswer, HttpAnswer } from "./answers.js";
import { type Endpoint, MEDIA_TYPES } from "./endpoints.js";

/** An answer holds a count and a message. The budget does not cover it. */
const MAX_ANSWER_BYTES = 64 * 1024;
/** These belong to one of the two protocols, which sets them itself. */
const OF_A_PROTOCOL = /^(?:grpc-(?!trace-bin$|status-details-bin$)|content-type$|accept$|accept-encoding$|date$)/;

const CHANNEL_OPTIONS: ChannelOptions = {
  // It dials what the operator named, whatever the environment or DNS would suggest.
  "grpc.enable_http_proxy": 0,
  "grpc.service_config_disable_resolution": 1,
  "grpc.enable_channelz": 0,
  // Calls fail at once between attempts to connect, and by default those come to be two minutes apart.
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 1000,
};

export interface Batch {
  readonly endpoint: Endpoint;
  readonly body: Uint8Array;
  readonly encoding: Encoding;
  /** Whether its sender compressed it, and so wants it to travel that way. */
  readonly compress: boolean;
  /** The sender's that are end to end. */
  readonly headers: Headers;
}

/** It may free the batch. Rejects with a `ScrubdError` if the upstream gives no answer. */
export type Destination = (batch: Batch, signal: AbortSignal) => Promise<Answer>;

function ownHeaders(headers: Headers): Headers {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !OF_A_PROTOCOL.test(name)));
}

/** Empty if it breaks or is too long. The status has said what became of the batch, and a retry would send it twice. */
async function readAnswer(body: Readable): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of body) {
      length += chunk.length;
      if (length > MAX_ANSWER_BYTES) return NO_BYTES;
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch {
    return NO_BYTES;
  }
}

export async function httpDestination(url: string, caFile: string | undefined): Promise<Destination> {
  const upstream = await Upstream.open(url, caFile);
  const compressed = promisify(gzip);
  return async ({ endpoint, body, encoding, compress, headers }, signal): Promise<HttpAnswer> => {
    const reply = await upstream.request({
      method: "POST",
      path: endpoint.httpPath,
      headers: { ...ownHeaders(headers), "content-type": MEDIA_TYPES[encoding], "accept-encoding": "identity" },
      body: compress ? await compressed(body) : body,
      contentEncoding: compress ? "gzip" : undefined,
      signal,
    });
    const { status } = reply;
    if (upstream.isFlushed) freeMessage(body);
    const answer = await readAnswer(reply.body);
    // A sender that was shown the way past the relay would take its batch there as it was, secrets and all.
    const { location: _, "alt-svc": __, ...passed } = reply.headers;
    if (status < 300 || status >= 400) return { status, headers: passed, body: answer };
    throw new ScrubdError("UNAVAILABLE", `the upstream redirects (HTTP status ${status}); correct --otlp-upstream`);
  };
}

function metadataOf(headers: Headers): Metadata {
  const metadata = new Metadata();
  try {
    for (const [name, values] of Object.entries(ownHeaders(headers))) {
      const isBinary = name.endsWith("-bin");
      for (const value of isBinary ? String(values).split(",") : [values].flat())
        metadata.add(name, isBinary ? Buffer.from(value, "base64") : value);
    }
  } catch {
    // grpc-js quotes the value.
    throw new ScrubdError("INVALID_ARGUMENT", "a header has a character that gRPC's metadata cannot carry");
  }
  return metadata;
}

/** grpc-js makes up a status for a call that broke, and some of those would tell the sender to give its batch up. */
function isMadeUp({ code, details, metadata }: StatusObject, hadHeaders: boolean): boolean {
  if (code === Code.OK || Object.keys(metadata.getMap()).length > 0) return false;
  return !hadHeaders || details.startsWith("Received RST_STREAM");
}

function exportOver(client: Client, { endpoint, body, headers }: Batch, signal: AbortSignal): Promise<GrpcAnswer> {
  return new Promise((resolve, reject) => {
    let response = NO_BYTES;
    let hadHeaders = false;
    const call = client.makeUnaryRequest(
      endpoint.grpcPath,
      (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
      (bytes) => bytes,
      body,
      metadataOf(headers),
      (_error, bytes) => {
        response = bytes ?? NO_BYTES;
      },
    );
    signal.addEventListener("abort", () => call.cancel());
    call.on("metadata", () => {
      hadHeaders = true;
    });
    call.on("status", (status: StatusObject) => {
      const trailers = ownHeaders(status.metadata.toHttp2Headers() as Headers);
      if (!isMadeUp(status, hadHeaders))
        resolve({
          code: (Code[status.code] ?? "UNKNOWN") as CodeName,
          message: status.details,
          trailers,
          body: response,
        });
      else reject(new ScrubdError("UNAVAILABLE", `the upstream did not answer (${status.details.trim()})`));
    });
  });
}

export async function grpcDestination(url: string, caFile: string | undefined): Promise<Destination> {
  const { protocol, hostname, port, pathname } = new URL(url);
  if (pathname !== "/") throw new ScrubdError("INVALID_ARGUMENT", "with gRPC, --otlp-upstream cannot have a path");
  const isSecure = protocol === "https:";
  const ca = await readAuthorities(url, caFile);
  const security = isSecure ? credentials.createSsl(ca) : credentials.createInsecure();
  const target = `dns:${hostname}:${port || (isSecure ? 443 : 80)}`;
  // Compression is a channel's setting. Neither connects until it is used.
  const [plain, compressing] = [compressionAlgorithms.identity, compressionAlgorithms.gzip].map(
    (algorithm) =>
      new Client(target, security, { ...CHANNEL_OPTIONS, "grpc.default_compression_algorithm": algorithm }),
  );
  return (batch, signal) => exportOver(batch.compress ? compressing : plain, batch, signal);
}
