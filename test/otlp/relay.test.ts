import { gzipSync } from "node:zlib";
import { status as Code } from "@grpc/grpc-js";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { post } from "../http/support.js";
import { eventually, TOKEN } from "../support/command.js";
import { startDaemon } from "../support/daemon.js";
import { SIGNALS } from "../support/otlp-definitions.js";
import { startReceiver } from "../support/otlp-receiver.js";
import { RPC, relayFlags, SENDERS } from "./senders.js";
import { anyValue, bytesOf, everyField, logsOf } from "./support.js";

const BATCH = logsOf({ body: anyValue("hello") });
const REJECTED = { logs: "rejectedLogRecords", traces: "rejectedSpans", metrics: "rejectedDataPoints" };

const rpc = (name, message) => Buffer.from(RPC.lookupType(name).encode(message).finish());
const retryInfo = (seconds, nanos = 0) => rpc("RetryInfo", { retryDelay: { seconds, nanos } });
const after = (seconds) => ({
  "grpc-status-details-bin": rpc("Status", {
    details: [{ typeUrl: "type.googleapis.com/google.rpc.RetryInfo", value: retryInfo(seconds) }],
  }),
});

/** What the upstream says, the status over HTTP and over gRPC, whether to retry, and after how long. */
const FAILURES = {
  http: [
    [{ status: 400 }, 400, "INVALID_ARGUMENT", false],
    [{ status: 401 }, 401, "UNAUTHENTICATED", false],
    [{ status: 403 }, 403, "PERMISSION_DENIED", false],
    [{ status: 404 }, 404, "UNIMPLEMENTED", false],
    [{ status: 413 }, 413, "RESOURCE_EXHAUSTED", false],
    [{ status: 418 }, 418, "UNKNOWN", false],
    [{ status: 500 }, 500, "INTERNAL", false],
    [{ status: 429 }, 429, "UNAVAILABLE", true],
    [{ status: 429, headers: { "retry-after": "7" } }, 429, "RESOURCE_EXHAUSTED", true, 7],
    [{ status: 502 }, 502, "UNAVAILABLE", true],
    [{ status: 503, headers: { "retry-after": "0" } }, 503, "UNAVAILABLE", true, 0],
    [{ status: 504 }, 504, "UNAVAILABLE", true],
  ],
  grpc: [
    [{ code: Code.INVALID_ARGUMENT }, 400, "INVALID_ARGUMENT", false],
    [{ code: Code.FAILED_PRECONDITION }, 400, "FAILED_PRECONDITION", false],
    [{ code: Code.UNAUTHENTICATED }, 401, "UNAUTHENTICATED", false],
    [{ code: Code.PERMISSION_DENIED }, 403, "PERMISSION_DENIED", false],
    [{ code: Code.UNIMPLEMENTED }, 404, "UNIMPLEMENTED", false],
    [{ code: Code.RESOURCE_EXHAUSTED }, 413, "RESOURCE_EXHAUSTED", false],
    [{ code: Code.INTERNAL }, 500, "INTERNAL", false],
    [{ code: Code.UNKNOWN }, 500, "UNKNOWN", false],
    [{ code: Code.RESOURCE_EXHAUSTED, headers: after(7) }, 429, "RESOURCE_EXHAUSTED", true, 7],
    [{ code: Code.UNAVAILABLE, headers: after(2) }, 503, "UNAVAILABLE", true, 2],
    [{ code: Code.DEADLINE_EXCEEDED }, 504, "DEADLINE_EXCEEDED", true],
    ...["UNAVAILABLE", "CANCELLED", "ABORTED", "OUT_OF_RANGE", "DATA_LOSS"].map((name) => [
      { code: Code[name] },
      503,
      name,
      true,
    ]),
  ],
};

describe.each(["http", "grpc"])("with an upstream over %s", (protocol) => {
  let receiver: Awaited<ReturnType<typeof startReceiver>>;
  let daemon: Awaited<ReturnType<typeof startDaemon>>;
  beforeAll(async () => {
    receiver = await startReceiver(protocol);
    daemon = await startDaemon([...relayFlags(receiver, protocol), "--max-message-bytes", "1MiB"]);
  });
  afterAll(() => Promise.all([receiver.stop(), daemon.stop()]));
  beforeEach(() => {
    receiver.exports.length = 0;
    receiver.answer = () => undefined;
  });

  describe.each(Object.entries(SENDERS))("a sender of %s", (way, send) => {
    const isJson = way === "http/json";

    test.each(Object.keys(SIGNALS))("has its %s sanitized, and hears of a partial success", async (signal) => {
      const response = { partialSuccess: { [REJECTED[signal]]: "3", errorMessage: "too old" } };
      receiver.answer = () => ({ response });
      for (const gzip of [false, true]) {
        expect((await send(daemon, everyField(signal, `é ${TOKEN}`), { signal, gzip })).response).toEqual(response);
        const received = receiver.exports.at(-1);
        expect([received.signal, received.batch()]).toEqual([signal, everyField(signal, "é ghp_***")]);
        if (protocol === "http") expect(received.headers["content-encoding"]).toBe(gzip ? "gzip" : undefined);
      }
    });

    test.each([0, 1, 5000])("has a clean batch of %i records forwarded as it came", async (records) => {
      const batch = records ? logsOf(...Array(records).fill({ body: anyValue("a line of a log") })) : {};
      expect((await send(daemon, batch)).response).toEqual({});
      const sent = bytesOf(isJson && protocol === "http" ? "json" : "protobuf", batch);
      expect(receiver.exports.map(({ body }) => body.equals(sent))).toEqual([true]);
    });

    test("has its headers passed on", async () => {
      const headers = { authorization: `Bearer ${TOKEN}`, "x-scope-orgid": "shop" };
      const binary = way === "grpc" ? Buffer.from([0xff, 1, 2]) : "/wEC";
      await send(daemon, BATCH, { headers: { ...headers, "tenant-bin": binary } });
      const seen = receiver.exports[0].headers;
      expect(seen).toMatchObject({
        ...headers,
        "tenant-bin": protocol === "grpc" ? Buffer.from([0xff, 1, 2]) : "/wEC",
      });
      expect(Object.keys(seen).filter((name) => /^(?:grpc-|te$)/.test(name))).toEqual([]);
    });

    test("gets each failure with its message, and is told to retry just as the upstream said", async () => {
      const message = "no room: 100% é";
      const body = isJson ? JSON.stringify({ message }) : rpc("Status", { message });
      for (const [reply, httpStatus, code, isRetryable, delay] of FAILURES[protocol]) {
        receiver.answer = () => ({ ...reply, message, body });
        const status = way === "grpc" ? code : httpStatus;
        expect(await send(daemon, BATCH)).toMatchObject({ status, isRetryable, delay, message });
      }
      expect(receiver.exports).toHaveLength(FAILURES[protocol].length);
    });

    test("is refused a broken or oversized batch for good, and nothing is forwarded", async () => {
      const broken = bytesOf(isJson ? "json" : "protobuf", logsOf({ body: anyValue(TOKEN) })).subarray(0, -1);
      const refusal = await send(daemon, broken);
      expect(refusal.status).toBe(way === "grpc" ? "INVALID_ARGUMENT" : 400);
      expect(refusal.message).toMatch(isJson ? /^invalid JSON at line 1/ : /not valid protobuf/);
      for (const gzip of [false, true]) {
        expect(await send(daemon, logsOf({ body: anyValue("a".repeat(2 ** 20)) }), { gzip })).toMatchObject({
          status: way === "grpc" ? "RESOURCE_EXHAUSTED" : 413,
          isRetryable: false,
          message: expect.stringContaining("--max-message-bytes"),
        });
      }
      expect(receiver.exports).toEqual([]);
      await eventually(async () => expect(await daemon.metric("scrubd_buffered_bytes")).toBe(0));
    });

    test.runIf(protocol === "http")("is not shown the way past the relay", async () => {
      receiver.answer = () => ({ status: 307, headers: { location: `${receiver.url}/v2/logs` } });
      const answer = await send(daemon, BATCH);
      expect(answer).toMatchObject({ isRetryable: true, message: expect.stringContaining("redirects") });
      expect([answer.headers.location, receiver.exports.length]).toEqual([undefined, 1]);
    });
  });

  test.runIf(protocol === "http")("a gRPC sender understands answers that are not protobuf", async () => {
    const answerTo = (reply, type) => {
      receiver.answer = () => ({ ...reply, headers: { "content-type": type, ...reply.headers } });
      return SENDERS.grpc(daemon, BATCH);
    };
    const partial = await answerTo({ body: '{"partialSuccess":{"rejectedLogRecords":2}}' }, "application/json");
    expect(partial.response).toEqual({ partialSuccess: { rejectedLogRecords: "2" } });
    for (const body of ["OK", "x".repeat(1e6)])
      expect((await answerTo({ status: 202, body }, "text/plain")).response).toEqual({});
    const long = await answerTo(
      { status: 400, body: JSON.stringify({ message: "語".repeat(9000) }) },
      "application/json",
    );
    expect(long).toMatchObject({ status: "INVALID_ARGUMENT", message: "語".repeat(400) });

    const headers = { "retry-after": new Date(Date.now() + 3600_000).toUTCString() };
    const busy = await answerTo({ status: 503, body: "<h1>Busy</h1>", headers }, "text/html");
    expect(busy.message).toBe("the upstream answered with HTTP status 503");
    expect(Math.round(busy.delay / 60)).toBe(60);
    expect(busy.headers["google.rpc.retryinfo-bin"]).toEqual(rpc("RetryInfo", { retryDelay: { seconds: busy.delay } }));
  });

  test.runIf(protocol === "grpc")("a RetryInfo in a trailer of its own counts, and is rounded up", async () => {
    const headers = { "google.rpc.retryinfo-bin": retryInfo(1, 5) };
    receiver.answer = () => ({ code: Code.RESOURCE_EXHAUSTED, headers });
    expect(await SENDERS["http/json"](daemon, BATCH)).toMatchObject({ status: 429, delay: 2 });
  });

  test.runIf(protocol === "grpc")("a header that metadata cannot carry is refused, and not quoted", async () => {
    const answer = await SENDERS["http/json"](daemon, BATCH, { headers: { authorization: "café" } });
    expect(answer).toMatchObject({
      status: 400,
      message: "a header has a character that gRPC's metadata cannot carry",
    });
    expect(daemon.logs.join()).not.toContain("caf");
  });

  test("what a gzip header or a query holds is not forwarded", async () => {
    const plain = gzipSync(bytesOf("protobuf", BATCH));
    const named = Buffer.concat([plain.subarray(0, 10), Buffer.from(`${TOKEN}\0`), plain.subarray(10)]);
    named[3] = 8;
    const headers = { "content-type": "Application/X-Protobuf; a=b", "content-encoding": "gzip" };
    expect((await post(daemon.api, `/v1/logs?key=${TOKEN}`, named, headers)).status).toBe(200);
    const [{ path, headers: seen, batch }] = receiver.exports;
    expect([path.includes("?"), batch()]).toEqual([false, BATCH]);
    if (protocol === "http") expect(Number(seen["content-length"])).toBe(plain.length);
  });

  test("another content type is refused", async () => {
    const { status, text } = await post(daemon.api, "/v1/logs", TOKEN, { "content-type": "text/plain" });
    expect([status, JSON.parse(text).message]).toEqual([415, expect.stringContaining("application/x-protobuf")]);
    expect(receiver.exports).toEqual([]);
  });
});
