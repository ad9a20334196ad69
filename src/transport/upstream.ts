// A server that the operator named, and the only kind that the daemon dials. A request cannot change its origin, and a
// redirect is a reply like any other.
import type { IncomingHttpHeaders } from "node:http";
import type { Socket } from "node:net";
import type { Readable } from "node:stream";
import type { buildConnector, Pool } from "undici";
import { ScrubdError } from "../errors.js";
import { readCertificates } from "./tls.js";

/** These are about one connection, and not about the message (RFC 9110, 7.6.1). */
const HOP_BY_HOP = new Set([
  "connection",
  "http2-settings",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
]);
/** These told of a request as it reached the daemon, which has since inflated its body, and may have changed it. */
const OF_ARRIVAL = ["host", "expect", "content-length", "content-encoding", "content-md5", "content-digest", "digest"];

export type Headers = Record<string, string | string[]>;

/** Unlike a buffer, it is not kept until the reply has ended. Each part is asked for when the socket has taken the last. */
export interface PulledBody {
  readonly length: number;
  readonly parts: Iterable<Uint8Array>;
}

export interface UpstreamRequest {
  readonly method: string;
  /** Follows the upstream's own path. It starts with a slash, and may end in a query. */
  readonly path: string;
  /** The caller's. Only those of `forwardedHeaders` are sent. */
  readonly headers: IncomingHttpHeaders;
  readonly body?: Uint8Array | PulledBody;
  /** How `body` is compressed, if it is. */
  readonly contentEncoding?: string;
  /** The only time limit after connecting, since only the caller knows how long a reply is worth waiting for. */
  readonly signal: AbortSignal;
}

export interface UpstreamReply {
  readonly status: number;
  /** Those that are end to end. */
  readonly headers: Headers;
  /** As it was sent, perhaps compressed. Read it to its end or destroy it, or its connection stays taken. */
  readonly body: Readable;
}

function endToEnd(headers: IncomingHttpHeaders, without: readonly string[] = []): Headers {
  const named = String(headers.connection ?? "")
    .toLowerCase()
    .split(",")
    .map((name) => name.trim());
  const kept: Headers = Object.create(null);
  for (const [name, value] of Object.entries(headers)) {
    const isDropped = name.startsWith(":") || HOP_BY_HOP.has(name) || named.includes(name) || without.includes(name);
    if (value !== undefined && !isDropped) kept[name] = value;
  }
  return kept;
}

/** Of a request's headers, in HTTP/1.1 or HTTP/2, those that go on to an upstream. */
export function forwardedHeaders(headers: IncomingHttpHeaders): Headers {
  return endToEnd(headers, OF_ARRIVAL);
}

/** Says why by the error's code alone, since its message may quote a header. */
export function upstreamFailure(error: unknown): ScrubdError {
  const { code, name } = error as NodeJS.ErrnoException;
  return new ScrubdError("UNAVAILABLE", `the upstream did not answer (${typeof code === "string" ? code : name})`);
}

/** The authorities to trust for an upstream in place of Node's own, if the operator named any. */
export async function readAuthorities(url: string, caFile: string | undefined): Promise<Buffer | undefined> {
  if (caFile === undefined) return undefined;
  try {
    if (!url.startsWith("https:")) throw new Error(`${url} has no TLS`);
    return (await readCertificates(caFile)).pem;
  } catch (error) {
    throw new ScrubdError("INVALID_ARGUMENT", `cannot use the upstream's CA: ${(error as Error).message}`);
  }
}

export class Upstream {
  readonly #pool: Pool;
  readonly #basePath: string;
  readonly #sockets: ReadonlySet<Socket>;

  /** Connects only when there is a request. */
  static async open(url: string, caFile?: string): Promise<Upstream> {
    const { origin, pathname } = new URL(url);
    const ca = await readAuthorities(url, caFile);
    // It takes megabytes, which a daemon with no upstream is spared.
    const undici = await import("undici");
    const dial = undici.buildConnector({ ca });
    const sockets = new Set<Socket>();
    const connect: buildConnector.connector = (options, done) =>
      dial(options, (...outcome) => {
        const [, socket] = outcome;
        if (socket) sockets.add(socket.once("close", () => sockets.delete(socket)));
        done(...outcome);
      });
    const pool = new undici.Pool(origin, { connect, headersTimeout: 0, bodyTimeout: 0 });
    return new Upstream(pool, pathname.replace(/\/+$/, ""), sockets);
  }

  private constructor(pool: Pool, basePath: string, sockets: ReadonlySet<Socket>) {
    this.#pool = pool;
    this.#basePath = basePath;
    this.#sockets = sockets;
  }

  /** Whether no write is pending. A reply can come before its request has left, so only then may the body be freed. */
  get isFlushed(): boolean {
    for (const socket of this.#sockets) if (socket.writableLength > 0) return false;
    return true;
  }

  /** Resolves with the reply's headers, whatever its status. Rejects with UNAVAILABLE if there are none. */
  async request({ method, path, headers, body, contentEncoding, signal }: UpstreamRequest): Promise<UpstreamReply> {
    try {
      const sent = {
        ...forwardedHeaders(headers),
        "content-encoding": contentEncoding,
        "content-length": body?.length.toString(),
      };
      // undici takes any iterable, though its types name only streams.
      const content = body && "parts" in body ? (body.parts as never) : body;
      const options = { method, path: this.#basePath + path, headers: sent, body: content, signal };
      const reply = await this.#pool.request(options);
      return { status: reply.statusCode, headers: endToEnd(reply.headers), body: reply.body };
    } catch (error) {
      throw upstreamFailure(error);
    }
  }
}
