// A stand-in daemon that counts its calls, and fails or stalls on cue.
import * as grpc from "@grpc/grpc-js";
import { expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../../src/client/index.js";
import { SERVICE } from "../../src/transport/grpc/schema.js";
import { eventually } from "../support/command.js";

const echo = ({ request }, reply) => reply(null, { data: request.data });
const echoBatch = ({ request }, reply) => reply(null, { results: request.items.map(({ data }) => ({ data })) });
const failWith = (code: number) => (_call, reply) => reply({ code, details: "on cue" });
const stall = () => {};

async function standIn(handlers, options = {}) {
  const server = new grpc.Server();
  server.addService(SERVICE as never, typeof handlers === "function" ? handlers(server) : handlers);
  const port = await new Promise((resolve) =>
    server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (_error, port) => resolve(port)),
  );
  onTestFinished(() => server.forceShutdown());
  return createClient({ address: `127.0.0.1:${port}`, ...options });
}

test("calls made in one tick travel as one, and a lone call travels alone", async () => {
  const handlers = { Sanitize: vi.fn(echo), SanitizeBatch: vi.fn(echoBatch) };
  const client = await standIn(handlers);
  const inputs = Array.from({ length: 100 }, (_, index) => `line ${index}`);
  expect(await Promise.all(inputs.map((input) => client.sanitize(input)))).toEqual(inputs);
  expect(await client.sanitize("alone")).toBe("alone");
  expect(handlers.SanitizeBatch).toHaveBeenCalledTimes(1);
  expect(handlers.Sanitize).toHaveBeenCalledTimes(1);
});

test("UNAVAILABLE is retried, for a batch too", async () => {
  const busy = failWith(grpc.status.UNAVAILABLE);
  const SanitizeBatch = vi.fn(echoBatch).mockImplementationOnce(busy).mockImplementationOnce(busy);
  expect(await (await standIn({ SanitizeBatch })).sanitizeBatch(["a", "b"])).toEqual([
    { output: "a" },
    { output: "b" },
  ]);
  expect(SanitizeBatch).toHaveBeenCalledTimes(3);
});

test.each([
  [grpc.status.UNAVAILABLE, "UNAVAILABLE", 3],
  [grpc.status.INVALID_ARGUMENT, "INVALID_ARGUMENT", 1],
  [grpc.status.UNIMPLEMENTED, "INTERNAL", 1],
])("status %i becomes %s after %i tries", async (status, code, tries) => {
  const Sanitize = vi.fn(failWith(status));
  await expect((await standIn({ Sanitize }, { retries: 2 })).sanitize("a")).rejects.toMatchObject({ code });
  expect(Sanitize).toHaveBeenCalledTimes(tries);
});

test("a call that the daemon drops as it exits is UNAVAILABLE", async () => {
  const client = await standIn((server) => ({ Sanitize: () => server.forceShutdown() }), { retries: 0 });
  await expect(client.sanitize("a")).rejects.toMatchObject({ code: "UNAVAILABLE" });
});

test("a reply with too few results fails every call", async () => {
  const client = await standIn({ SanitizeBatch: (_call, reply) => reply(null, { results: [{}] }) });
  expect((await client.sanitizeBatch(["a", "b"])).map(({ error }) => error?.code)).toEqual(["INTERNAL", "INTERNAL"]);
});

test("a deadline ends its own call only", async () => {
  const Sanitize = (call, reply) => call.request.data.toString() === "patient" && setTimeout(echo, 200, call, reply);
  const client = await standIn({ Sanitize });
  const [hasty, patient] = [client.sanitize("hasty", { timeoutMs: 50 }), client.sanitize("patient")];
  await expect(hasty).rejects.toMatchObject({ code: "DEADLINE_EXCEEDED" });
  expect(await patient).toBe("patient");
});

test("aborting a lone call cancels it at the daemon", async () => {
  const Sanitize = vi.fn(stall);
  const controller = new AbortController();
  const call = (await standIn({ Sanitize })).sanitize("a", { signal: controller.signal });
  await eventually(() => expect(Sanitize).toHaveBeenCalled());
  controller.abort();
  await expect(call).rejects.toMatchObject({ code: "CANCELLED" });
  await eventually(() => expect(Sanitize.mock.calls[0][0].cancelled).toBe(true));
});

test("aborting one call of a batch spares the others, and one aborted early is not sent", async () => {
  const controller = new AbortController();
  const SanitizeBatch = vi.fn((call, reply) => {
    controller.abort();
    echoBatch(call, reply);
  });
  const client = await standIn({ SanitizeBatch });
  const signals = [controller.signal, undefined, AbortSignal.abort()];
  const calls = signals.map((signal) => client.sanitize("a", { signal }).catch(({ code }) => code));
  expect(await Promise.all(calls)).toEqual(["CANCELLED", "a", "CANCELLED"]);
  expect(SanitizeBatch.mock.calls[0][0].request.items).toHaveLength(2);
});

test("closing lets calls already made finish, and refuses new ones", async () => {
  const client = await standIn({ Sanitize: echo });
  const earlier = client.sanitize("a");
  client.close();
  await expect(client.sanitize("b")).rejects.toMatchObject({ code: "CANCELLED" });
  expect(await earlier).toBe("a");
});

test("a stream that the daemon ends early is an error, not a short output", async () => {
  const stream = (await standIn({ SanitizeStream: (call) => call.end() })).createStream();
  await expect(stream.toArray()).rejects.toMatchObject({ code: "INTERNAL" });
});

test("a stream can have a deadline", async () => {
  const stream = (await standIn({ SanitizeStream: stall })).createStream({ timeoutMs: 50 });
  await expect(stream.toArray()).rejects.toMatchObject({ code: "DEADLINE_EXCEEDED" });
});

test.each([
  { address: "50051" },
  { address: "https://host:1" },
  { tsl: true },
  { tls: { cert: "x" } },
  { retries: Number.NaN },
])("%j is refused", (options) => {
  expect(() => createClient(options)).toThrow(expect.objectContaining({ code: "INVALID_ARGUMENT" }));
});
