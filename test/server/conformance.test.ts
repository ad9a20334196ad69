// What gRPC's protocol, compression and status code documents ask of a server.
import { once } from "node:events";
import { constants } from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { credentials, makeGenericClientConstructor, status } from "@grpc/grpc-js";
import { service as healthService } from "grpc-health-check";
import protobuf from "protobufjs";
import descriptor from "protobufjs/ext/descriptor.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { dial, exchange, frame, request } from "../support/raw-grpc.js";
import { PATIENCE, serve, serveAll, TOKEN } from "./stock-client.js";

const CHECK = "/grpc.health.v1.Health/Check";
const WATCH = "/grpc.health.v1.Health/Watch";
const reflect = (version = "v1") => `/grpc.reflection.${version}.ServerReflection/ServerReflectionInfo`;
const EMPTY = frame(Buffer.alloc(0));
const gzip = { "grpc-encoding": "gzip" };
const stringField = (field, text) =>
  protobuf.Writer.create()
    .uint32((field << 3) | 2)
    .string(text)
    .finish();

const shared = serveAll();

function session(daemon = shared.daemon) {
  const dialled = dial(daemon.grpc);
  onTestFinished(() => dialled.destroy());
  return dialled;
}

async function headersOf(method, headers) {
  const [received] = await once(request(session(), method, headers).stream.end(EMPTY), "response");
  return received;
}

describe.each(["Sanitize", "SanitizeStream", CHECK, reflect(), "/no.Such/Method"])("%s", (method) => {
  test.each(["identity", "gzip", "snappy"])("says what it accepts, to a request in %s", async (encoding) => {
    const headers = await headersOf(method, { "grpc-encoding": encoding });
    expect(headers).toMatchObject({ ":status": 200, "grpc-accept-encoding": "identity,deflate,gzip" });
  });

  test.each([
    "application/grpc-web",
    "application/grpc-web+proto",
    "application/grpc-web-text",
    "application/grpc+json",
    "application/json",
    undefined,
  ])("refuses the content type %s", async (type) => {
    expect(await headersOf(method, { "content-type": type })).toMatchObject({ ":status": 415 });
  });

  test.each(["GET", "PUT"])("refuses %s", async (verb) => {
    const { stream } = request(session(), method, { ":method": verb });
    expect((await once(stream, "response"))[0]).toMatchObject({ ":status": 405, allow: "POST" });
  });

  test("resets a stream that it answers before the request ends, after the status", async () => {
    const { stream, result } = request(session(), method);
    stream.resume().write(frame(Buffer.alloc(1), { length: 2 ** 30 }));
    expect([status.RESOURCE_EXHAUSTED, status.UNIMPLEMENTED]).toContain((await result).code);
    await expect.poll(() => stream.closed, { timeout: 5000 }).toBe(true);
    expect(stream.rstCode).toBe(constants.NGHTTP2_NO_ERROR);
  });
});

test.each(["application/grpc+proto", "Application/GRPC; charset=utf-8"])("takes the content type %s", async (type) => {
  expect((await exchange(session(), "Sanitize", EMPTY, { "content-type": type })).code).toBe(status.OK);
});

test("a stream whose deadline passes gets its status, and is reset", async () => {
  const { stream, result } = request(session(), "SanitizeStream", { "grpc-timeout": "50m" });
  stream.resume().write(frame(stringField(1, TOKEN)));
  expect((await result).code).toBe(status.DEADLINE_EXCEEDED);
  await expect.poll(() => stream.closed, { timeout: 5000 }).toBe(true);
});

describe("health", () => {
  test.each([1, 2])("answers a channel that compresses (algorithm %i)", async (algorithm) => {
    const Health = makeGenericClientConstructor(healthService, "Health");
    const options = { "grpc.default_compression_algorithm": algorithm };
    const health = new Health(shared.daemon.grpc, credentials.createInsecure(), options);
    const check = (service) =>
      new Promise((resolve) => health.Check({ service }, (error, reply) => resolve(error?.code ?? reply.status)));
    expect(await Promise.all(["", "scrubd.v1.SanitizerService", "other"].map(check))).toEqual([
      "SERVING",
      "SERVING",
      status.NOT_FOUND,
    ]);
    const watch = health.Watch({ service: "" }).on("error", () => {});
    expect(await once(watch, "data")).toEqual([{ status: "SERVING" }]);
    watch.cancel();
    health.close();
  });

  test.each([
    ["no message", Buffer.alloc(0), {}, status.UNIMPLEMENTED],
    ["two messages", Buffer.concat([EMPTY, EMPTY]), {}, status.UNIMPLEMENTED],
    ["a malformed message", frame(Buffer.of(0x0a)), {}, status.INTERNAL],
    ["gzip that does not inflate", frame(Buffer.alloc(20), { flag: 1 }), gzip, status.INTERNAL],
    [
      "gzip that inflates too far",
      frame(gzipSync(Buffer.alloc(1 << 20)), { flag: 1 }),
      gzip,
      status.RESOURCE_EXHAUSTED,
    ],
  ])("refuses %s", async (_name, body, headers, code) => {
    expect(await exchange(session(), CHECK, body, headers)).toMatchObject({ code, messages: [] });
  });

  test("bounds its watchers, and they crowd out no probe", async () => {
    const dialled = session((await serve(["--max-connections", "1"])).daemon);
    const watchers = Array.from({ length: 102 }, () => request(dialled, WATCH));
    for (const { stream } of watchers) stream.resume().end(EMPTY);
    expect((await watchers[101].result).code).toBe(status.UNAVAILABLE);
    expect((await exchange(dialled, CHECK, EMPTY)).code).toBe(status.OK);
  });
});

describe("reflection", () => {
  const byName = (name) => frame(stringField(3, name));
  const { ServerReflectionResponse } = protobuf.parse(`syntax = "proto3";
    message Files { repeated bytes files = 1; }
    message ServerReflectionResponse { Files found = 4; }`).root.nested;

  test.each([
    ["v1", "scrubd/v1/scrubd.proto", "scrubd.v1"],
    ["v1alpha", "scrubd/v1/scrubd.proto", "scrubd.v1"],
    ["v1", "grpc/health/v1/health.proto", "grpc.health.v1"],
  ])("%s finds %s by its name", async (version, name, namespace) => {
    const { code, messages } = await exchange(session(), reflect(version), byName(name));
    const files = ServerReflectionResponse.decode(messages[0]).found?.files ?? [];
    expect([code, ...files.map((file) => descriptor.FileDescriptorProto.decode(file))]).toMatchObject([
      status.OK,
      { name, package: namespace },
    ]);
  });

  test("stops reading a caller that reads no replies", async () => {
    const { stream } = request(session(), reflect());
    stream.write(Buffer.concat(Array(20_000).fill(byName("scrubd/v1/scrubd.proto"))));
    await expect.poll(() => stream.readableLength, PATIENCE).toBeGreaterThan(0);
    await sleep(1000);
    expect(stream.writableLength).toBeGreaterThan(0);
  });
});
