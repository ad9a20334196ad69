// Sends one export request in each of OTLP's three ways, and gives the answer as a sender would see it.
import { gzipSync } from "node:zlib";
import { Client, compressionAlgorithms, credentials, Metadata, status } from "@grpc/grpc-js";
import protobuf from "protobufjs";
import { onTestFinished } from "vitest";
import { API, post } from "../http/support.js";
import { startDaemon } from "../support/daemon.js";
import { decode, SIGNALS } from "../support/otlp-definitions.js";
import { startReceiver } from "../support/otlp-receiver.js";
import { bytesOf } from "./support.js";

export const { root: RPC } = protobuf.parse(`syntax = "proto3"; package google.rpc;
  message Status { int32 code = 1; string message = 2; repeated Any details = 3; }
  message Any { string type_url = 1; bytes value = 2; }
  message RetryInfo { Duration retry_delay = 1; }
  message Duration { int64 seconds = 1; int32 nanos = 2; }`);

async function overHttp(encoding, daemon, batch, { signal = "logs", gzip = false, headers = {} } = {}) {
  const body = batch instanceof Uint8Array ? batch : bytesOf(encoding, batch, signal);
  const type = encoding === "json" ? "application/json" : "application/x-protobuf";
  const reply = await post(daemon.api, `/v1/${signal}`, gzip ? gzipSync(body) : body, {
    "content-type": type,
    ...(gzip && { "content-encoding": "gzip" }),
    ...headers,
  });
  const read = (messageType) => (encoding === "json" ? JSON.parse(reply.text) : decode(messageType, reply.bytes));
  const isOk = reply.status === 200;
  return {
    status: reply.status,
    headers: reply.headers,
    isRetryable: [429, 502, 503, 504].includes(reply.status),
    delay: reply.headers["retry-after"] && Number(reply.headers["retry-after"]),
    response: isOk ? read(SIGNALS[signal].response) : undefined,
    get message() {
      return isOk ? undefined : read(RPC.lookupType("Status")).message;
    },
  };
}

function overGrpc(daemon, batch, { signal = "logs", gzip = false, headers = {}, deadline = Infinity } = {}) {
  const client = new Client(daemon.grpc, credentials.createInsecure(), {
    "grpc.enable_http_proxy": 0,
    "grpc.default_compression_algorithm": compressionAlgorithms[gzip ? "gzip" : "identity"],
  });
  onTestFinished(() => client.close());
  const metadata = new Metadata();
  for (const [name, value] of Object.entries(headers)) metadata.set(name, value);
  const body = batch instanceof Uint8Array ? batch : bytesOf("protobuf", batch, signal);
  const { grpcPath, response: type } = SIGNALS[signal];
  const read = (bytes) => decode(type, bytes);
  return new Promise((resolve) => {
    client.makeUnaryRequest(grpcPath, Buffer.from, read, body, metadata, { deadline }, (error, response) => {
      const code = status[error?.code ?? 0];
      const [details] = error?.metadata.get("grpc-status-details-bin") ?? [];
      const info = details && RPC.lookupType("Status").decode(details).details[0].value;
      const delay = info && Number(RPC.lookupType("RetryInfo").decode(info).retryDelay.seconds);
      const isRetryable =
        ["CANCELLED", "DEADLINE_EXCEEDED", "ABORTED", "OUT_OF_RANGE", "UNAVAILABLE", "DATA_LOSS"].includes(code) ||
        (code === "RESOURCE_EXHAUSTED" && delay !== undefined);
      resolve({
        status: code,
        headers: error?.metadata.getMap(),
        isRetryable,
        delay,
        response,
        message: error?.details,
      });
    });
  });
}

export const SENDERS = {
  "http/protobuf": (...args) => overHttp("protobuf", ...args),
  "http/json": (...args) => overHttp("json", ...args),
  grpc: overGrpc,
};

export const relayFlags = (receiver, protocol) => [
  ...API,
  "--otlp-upstream",
  receiver.url,
  "--otlp-protocol",
  protocol,
];

/** A daemon and its upstream, for one test. */
export async function startRelay(protocol, flags = [], options = {}) {
  const receiver = await startReceiver(protocol, options);
  onTestFinished(() => receiver.stop());
  const daemon = await startDaemon([...relayFlags(receiver, protocol), ...flags]);
  onTestFinished(() => daemon.stop());
  return { receiver, daemon };
}
