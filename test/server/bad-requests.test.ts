import { once } from "node:events";
import { connect } from "node:net";
import { deflateSync, gzipSync } from "node:zlib";
import { status } from "@grpc/grpc-js";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { sanitizeRequest, streamResponse } from "../../src/transport/grpc/schema.js";
import { dial, exchange, frame, messagesIn, request } from "../support/raw-grpc.js";
import { PLACES, serveAll, settled, TOKEN } from "./stock-client.js";

const good = sanitizeRequest.encode({ text: Buffer.from(`a ${TOKEN}`) });
const notUtf8 = sanitizeRequest.encode({ text: Buffer.of(0x61, 0xff) });
const bomb = gzipSync(sanitizeRequest.encode({ data: Buffer.alloc(5 << 20) }));
const gzip = { "grpc-encoding": "gzip" };
const { INTERNAL, INVALID_ARGUMENT, RESOURCE_EXHAUSTED, UNIMPLEMENTED } = status;

describe.each(Object.entries(PLACES))("%s", (_place, args) => {
  const shared = serveAll(args);
  const session = () => {
    const dialled = dial(shared.daemon.grpc);
    onTestFinished(() => dialled.destroy());
    return dialled;
  };

  afterEach(async () => {
    expect(await shared.client.sanitize(TOKEN)).toBe("ghp_***");
    await settled(shared.daemon, "scrubd_buffered_bytes", 0);
    expect(shared.daemon.logs.join()).not.toContain('"error"');
  });

  describe.each(["Sanitize", "SanitizeBatch", "SanitizeStream", "BuildPrompt", "ListProfiles"])("%s", (method) => {
    test.each([
      ["a field cut short", frame(good.subarray(0, 20)), {}, INVALID_ARGUMENT, "protobuf"],
      ["a message cut short", frame(good).subarray(0, 20), {}, INVALID_ARGUMENT, "middle of a message"],
      ["a prefix cut short", Buffer.of(0, 0), {}, INVALID_ARGUMENT, "middle of a message"],
      ["a body that is not gRPC", Buffer.from(TOKEN), {}, INTERNAL, "gRPC"],
      ["a length over the limit", frame(good, { length: 2 ** 32 - 1 }), {}, RESOURCE_EXHAUSTED, "max-message-bytes"],
      ["compression that was not declared", frame(gzipSync(good), { flag: 1 }), {}, INTERNAL, "compressed flag"],
      ["gzip that does not inflate", frame(good, { flag: 1 }), gzip, INTERNAL, "inflate"],
      ["deflate that is declared as gzip", frame(deflateSync(good), { flag: 1 }), gzip, INTERNAL, "inflate"],
      ["gzip that inflates past the limit", frame(bomb, { flag: 1 }), gzip, RESOURCE_EXHAUSTED, "max-message-bytes"],
      ["unknown compression", frame(good, { flag: 1 }), { "grpc-encoding": "snappy" }, UNIMPLEMENTED, "gzip"],
    ])("refuses %s", async (_name, body, headers, code, cause) => {
      const message = expect.stringContaining(cause);
      expect(await exchange(session(), method, body, headers)).toEqual({ code, message, messages: [] });
    });
  });

  test.each([
    ["no message", Buffer.alloc(0), UNIMPLEMENTED, "exactly one"],
    ["two messages", Buffer.concat([frame(good), frame(good)]), UNIMPLEMENTED, "exactly one"],
    ["text that is not UTF-8", frame(notUtf8), INVALID_ARGUMENT, "UTF-8"],
  ])("a unary call with %s is refused", async (_name, body, code, cause) => {
    const message = expect.stringContaining(cause);
    expect(await exchange(session(), "Sanitize", body)).toEqual({ code, message, messages: [] });
  });

  test("frames may be cut at any byte", async () => {
    const dialled = session();
    const { stream, result } = request(dialled, "SanitizeStream");
    const received = stream.toArray();
    for (const byte of Buffer.concat([frame(Buffer.alloc(0)), frame(good)])) {
      await new Promise((resolve) => stream.write(Buffer.of(byte), resolve));
    }
    stream.end();
    const replies = messagesIn(Buffer.concat(await received)).map((reply) => streamResponse.decode(reply).text);
    expect([Buffer.concat(replies).toString(), (await result).code]).toEqual(["a ghp_***", status.OK]);
  });

  test("connections dropped in the middle of a stream or a message leave nothing behind", async () => {
    const dialled = session();
    const held = frame(sanitizeRequest.encode({ text: Buffer.from("ghp_ab") }));
    request(dialled, "SanitizeStream").stream.write(held);
    request(dialled, "Sanitize").stream.write(frame(good, { length: 1 << 20 }));
    await settled(shared.daemon, "scrubd_held_bytes", 6);
    dialled.destroy();
    await settled(shared.daemon, "scrubd_held_bytes", 0);
    await settled(shared.daemon, "scrubd_open_streams", 0);
  });

  test("calls that are reset as they open leave nothing behind", async () => {
    const dialled = session();
    for (let count = 0; count < 100; count++) {
      await exchange(dialled, "Sanitize", frame(good));
      request(dialled, "SanitizeStream").stream.end(frame(good)).destroy();
    }
    await settled(shared.daemon, "scrubd_open_streams", 0);
  });

  test("a peer that does not speak HTTP/2 is disconnected", async () => {
    const socket = connect(Number(shared.daemon.grpc.split(":")[1]), "127.0.0.1").resume();
    socket.write("GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n");
    await once(socket, "close");
    await settled(shared.daemon, "scrubd_open_connections", 1);
  });
});
