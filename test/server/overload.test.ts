import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect as connectSocket } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { status } from "@grpc/grpc-js";
import { expect, onTestFinished, test } from "vitest";
import { sanitizeRequest, sanitizeResponse } from "../../src/transport/grpc/schema.js";
import { dial, exchange, frame, messagesIn, request } from "../support/raw-grpc.js";
import { connect, PATIENCE, scratch, serve, settled, TOKEN } from "./stock-client.js";

const MIB = 1 << 20;
const TIGHT = ["--max-message-bytes", "1MiB", "--max-buffered-bytes", "2MiB"];
const filler = (bytes) => "1234567\n".repeat(bytes / 8);
const encode = (text) => sanitizeRequest.encode({ text: Buffer.from(text) });
const textOf = (messages) => Buffer.concat(messages.map((reply) => sanitizeResponse.decode(reply).text)).toString();

function sessionTo(daemon) {
  const session = dial(daemon.grpc);
  onTestFinished(() => session.destroy());
  return session;
}

/** The highest value that the budget shows while `work` runs. */
async function peakBuffered(daemon, work) {
  let [peak, running] = [0, true];
  const finished = work.finally(() => {
    running = false;
  });
  while (running) peak = Math.max(peak, await daemon.metric("scrubd_buffered_bytes"));
  await finished;
  return peak;
}

test("past the budget calls wait, and past the waiting room they get UNAVAILABLE", async () => {
  const { daemon } = await serve(TIGHT);
  const session = sessionTo(daemon);
  const body = frame(encode(filler(MIB / 2) + TOKEN));
  const burst = Promise.all(Array.from({ length: 80 }, () => exchange(session, "Sanitize", body)));
  expect(await peakBuffered(daemon, burst)).toBeLessThanOrEqual(2 * MIB);
  const answered = (await burst).filter(({ code }) => code === status.OK);
  const refused = (await burst).filter(({ code }) => code === status.UNAVAILABLE);
  expect([answered.length > 40, refused.length > 0, answered.length + refused.length]).toEqual([true, true, 80]);
  expect(answered.every(({ messages }) => textOf(messages) === `${filler(MIB / 2)}ghp_***`)).toBe(true);
  await settled(daemon, "scrubd_buffered_bytes", 0);
});

test("compressed messages are inflated one budget at a time", async () => {
  const { daemon } = await serve(TIGHT);
  const body = Buffer.concat(Array(40).fill(frame(gzipSync(encode(filler(MIB - 8))), { flag: 1 })));
  const work = exchange(sessionTo(daemon), "SanitizeStream", body, { "grpc-encoding": "gzip" });
  expect(await peakBuffered(daemon, work)).toBeLessThanOrEqual(3 * MIB);
  expect(textOf((await work).messages) === filler(MIB - 8).repeat(40)).toBe(true);
  expect(await daemon.metric('scrubd_jobs_total{place="pool"}')).toBeGreaterThanOrEqual(40);
});

test("a reader that stalls stops its own writer and nobody else, then gets everything", async () => {
  const { daemon, client } = await serve();
  const { stream, result } = request(sessionTo(daemon), "SanitizeStream");
  const chunk = frame(encode(`${filler(32_768)}${TOKEN}\n`));
  for (let count = 0; count < 512; count++) stream.write(chunk);
  stream.end();
  await expect.poll(() => daemon.metric("scrubd_sent_bytes_total"), PATIENCE).toBeGreaterThan(256 * 1024);
  await sleep(300);
  expect(await daemon.metric("scrubd_received_bytes_total")).toBeLessThan(2 * MIB);
  expect(await client.sanitize(TOKEN)).toBe("ghp_***");

  const replies = messagesIn(Buffer.concat(await stream.toArray()));
  expect(textOf(replies) === `${filler(32_768)}ghp_***\n`.repeat(512)).toBe(true);
  expect((await result).code).toBe(status.OK);
});

test.each([
  ["sending", (stream) => stream.resume().write(frame(Buffer.alloc(8), { length: MIB })), status.UNAVAILABLE],
  ["reading", (stream) => stream.end(frame(encode(filler(MIB - 8)))), undefined],
])("a peer that stops %s gives way to calls that wait for its room", async (_name, stall, code) => {
  const { daemon, client } = await serve(TIGHT);
  const stalled = request(sessionTo(daemon), "Sanitize");
  stall(stalled.stream);
  await expect.poll(() => daemon.metric("scrubd_buffered_bytes"), PATIENCE).toBeGreaterThanOrEqual(MIB);
  const waiting = client.sanitize(filler(MIB - 8));
  await settled(daemon, "scrubd_admission_waiting_calls", 1);
  expect(await client.sanitize(TOKEN)).toBe("ghp_***");
  expect(await daemon.metric("scrubd_admission_waiting_calls")).toBe(1);
  expect(await waiting).toHaveLength(MIB - 8);
  expect((await stalled.result).code).toBe(code);
});

/** A daemon with calls whose 15 MB replies nobody reads. */
async function serveUnread(count) {
  const path = join(scratch(), "policy.yaml");
  const wordy = { use: [], rules: [{ id: "r", pattern: "7", replace: `[${"a".repeat(197)}]` }] };
  writeFileSync(path, JSON.stringify({ profiles: { wordy } }));
  const { daemon, client } = await serve(["--policy", path]);
  const body = frame(sanitizeRequest.encode({ text: Buffer.from("7 ".repeat(75_000)), options: { profile: "wordy" } }));
  const calls = Array.from({ length: count }, () => request(sessionTo(daemon), "Sanitize"));
  // All are admitted before any is answered.
  for (const { stream } of calls) stream.write(body);
  await settled(daemon, "scrubd_received_bytes_total", count * (body.length - 5));
  for (const { stream } of calls) stream.end();
  await settled(daemon, "scrubd_requests_total", count);
  return { daemon, client };
}

test("small calls get past replies that overdraw the budget, and end none of them", async () => {
  const { daemon, client } = await serveUnread(3);
  const buffered = await daemon.metric("scrubd_buffered_bytes");
  expect(buffered).toBeGreaterThan(40 * MIB);
  expect(await client.sanitize(TOKEN)).toBe("ghp_***");
  const stream = client.open();
  await stream.write({ text: TOKEN });
  expect([await stream.end(), (await client.call("ListProfiles", {})).profiles.length > 0]).toEqual(["ghp_***", true]);
  await settled(daemon, "scrubd_buffered_bytes", buffered);
});

test("unread replies cannot overdraw the budget without end", async () => {
  const { daemon } = await serveUnread(6);
  expect(await daemon.metric("scrubd_buffered_bytes")).toBeLessThanOrEqual(64 * MIB);
  expect(await daemon.metric('scrubd_requests_total{method="Sanitize",code="UNAVAILABLE"}')).toBeGreaterThan(0);
});

test("streams cannot hold back more than the budget between them", async () => {
  const { daemon, client } = await serve(TIGHT);
  const line = `["${"a".repeat(800_000)}`;
  const streams = [client.open(), client.open(), client.open()];
  for (const [index, stream] of streams.entries()) {
    await settled(daemon, "scrubd_held_bytes", index * line.length);
    await stream.write({ text: line, options: { format: 3 } });
  }
  await expect(streams[2].done).rejects.toMatchObject({ code: status.UNAVAILABLE });
  expect([await streams[0].end(), streams[2].text()]).toEqual([line, ""]);
});

test("a stream over the limit gets UNAVAILABLE, and unary calls go on", async () => {
  const { daemon, client } = await serve(["--max-streams", "2"]);
  const open = [client.open(), client.open()];
  await settled(daemon, "scrubd_open_streams", 2);
  const details = expect.stringContaining("--max-streams");
  await expect(client.open().done).rejects.toMatchObject({ code: status.UNAVAILABLE, details });
  expect(await client.sanitize(TOKEN)).toBe("ghp_***");
  await open[0].end();
  await settled(daemon, "scrubd_open_streams", 1);
  expect(await client.open().end()).toBe("");
});

test("a connection over the limit is closed", async () => {
  const { daemon, client } = await serve(["--max-connections", "1"]);
  await client.sanitize("");
  const second = connect(daemon.grpc);
  await expect(second.sanitize("")).rejects.toMatchObject({ code: status.UNAVAILABLE });
  second.close();
  expect(await daemon.metric("scrubd_refused_connections_total")).toBeGreaterThan(0);
});

test("keepalive drops a peer that never answers, and keeps a quiet one", async () => {
  const { daemon, client } = await serve(["--keepalive-seconds", "1"]);
  const quiet = client.open();
  await quiet.write({ text: "ghp_ab" });
  await once(connectSocket(Number(daemon.grpc.split(":")[1]), "127.0.0.1").resume(), "close");
  await sleep(500);
  await quiet.write({ text: "cdefgh" });
  expect(await quiet.end()).toBe("ghp_***");
});

test("an old connection is replaced without cutting its stream", async () => {
  const { daemon, client } = await serve(["--max-connection-age-seconds", "0.3"]);
  const stream = client.open();
  await stream.write({ text: "ghp_ab" });
  await sleep(600);
  expect(await client.sanitize(TOKEN)).toBe("ghp_***");
  await stream.write({ text: "cdefgh" });
  expect(await stream.end()).toBe("ghp_***");
  await settled(daemon, "scrubd_open_connections", 0);
});
