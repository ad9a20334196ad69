// An OTLP receiver on loopback, for HTTP or gRPC, that decodes with the official definitions and answers as it is told.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { Metadata, Server, ServerCredentials, type ServerUnaryCall, type sendUnaryData } from "@grpc/grpc-js";
import type { Identity } from "./certificates.js";
import { decode, encode, SIGNALS, type Signal } from "./otlp-definitions.js";

export interface Export {
  readonly signal: Signal;
  readonly path: string;
  readonly headers: Record<string, unknown>;
  /** Inflated. */
  readonly body: Buffer;
  /** In OTLP's JSON, as the official definitions read it. */
  batch(): ReturnType<typeof decode>;
  /** Resolves when the call is over, whoever ends it. */
  readonly closed: Promise<unknown>;
}

/** By default a success. `status` is for HTTP and `code` for gRPC. */
export interface Reply {
  /** An export response, in OTLP's JSON. */
  readonly response?: object;
  readonly status?: number;
  readonly code?: number;
  readonly message?: string;
  /** Or trailers. */
  readonly headers?: Record<string, string | Buffer>;
  /** In place of `response`, over HTTP. */
  readonly body?: string | Uint8Array;
}

export interface Receiver {
  readonly url: string;
  readonly port: number;
  readonly exports: Export[];
  /** Replace it to be slow, to fail, or to keep nothing. */
  answer(received: Export): Reply | undefined | Promise<Reply | undefined>;
  /** Drops its connections too. */
  stop(): void;
}

type Take = (received: Omit<Export, "batch">) => Promise<Reply>;
type Listening = Pick<Receiver, "port" | "stop">;

const isJson = ({ headers }: Pick<Export, "headers">): boolean => headers["content-type"] === "application/json";

async function serveHttp(take: Take, port: number, tls?: Identity): Promise<Listening> {
  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { headers, url: path = "" } = request;
    const signal = path.split("/").at(-1) as Signal;
    const closed = once(response, "close");
    const sent = await buffer(request).catch(() => undefined);
    if (sent === undefined) return;
    const body = headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent;
    const reply = await take({ signal, path, headers, body, closed });
    const { status = 200, response: answer = {} } = reply;
    response.writeHead(status, { "content-type": headers["content-type"], ...(reply.headers as object) });
    response.end(reply.body ?? (isJson(request) ? JSON.stringify(answer) : encode(SIGNALS[signal].response, answer)));
  };
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { port: (server.address() as AddressInfo).port, stop: () => server.close().closeAllConnections() };
}

async function serveGrpc(take: Take, port: number, tls?: Identity): Promise<Listening> {
  const server = new Server({ "grpc.max_receive_message_length": -1 });
  const asIs = (bytes: Buffer): Buffer => bytes;
  for (const [signal, { grpcPath: path, response }] of Object.entries(SIGNALS)) {
    const handle = async (call: ServerUnaryCall<Buffer, Buffer>, done: sendUnaryData<Buffer>): Promise<void> => {
      const [headers, closed] = [call.metadata.getMap(), once(call, "cancelled")];
      const reply = await take({ signal: signal as Signal, path, headers, body: call.request, closed });
      const metadata = new Metadata();
      for (const [name, value] of Object.entries(reply.headers ?? {})) metadata.set(name, value);
      if (reply.code) done({ code: reply.code, details: reply.message, metadata });
      else done(null, encode(response, reply.response ?? {}), metadata);
    };
    server.register(path, handle, asIs, asIs, "unary");
  }
  const security = tls
    ? ServerCredentials.createSsl(null, [{ cert_chain: Buffer.from(tls.cert), private_key: Buffer.from(tls.key) }])
    : ServerCredentials.createInsecure();
  const bound = await new Promise<number>((resolve, reject) =>
    server.bindAsync(`127.0.0.1:${port}`, security, (error, given) => (error ? reject(error) : resolve(given))),
  );
  return { port: bound, stop: () => server.forceShutdown() };
}

export async function startReceiver(
  protocol: "http" | "grpc",
  { port = 0, tls }: { port?: number; tls?: Identity } = {},
): Promise<Receiver> {
  const take: Take = async (received) => {
    const type = SIGNALS[received.signal].request;
    const batch = () => decode(type, isJson(received) ? encode(type, JSON.parse(`${received.body}`)) : received.body);
    const each = { ...received, batch };
    receiver.exports.push(each);
    return (await receiver.answer(each)) ?? {};
  };
  const listening = await (protocol === "http" ? serveHttp : serveGrpc)(take, port, tls);
  const url = `${tls ? "https://localhost" : "http://127.0.0.1"}:${listening.port}`;
  const receiver: Receiver = { ...listening, url, exports: [], answer: () => undefined };
  return receiver;
}
