import { once } from "node:events";
import { statSync } from "node:fs";
import { Agent } from "node:http";
import { request as secureRequest } from "node:https";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { PATIENCE, scratch, serve, serveAll, settled, TOKEN, tlsFiles } from "../server/stock-client.js";
import { makeCertificates } from "../support/certificates.js";
import { startDaemon } from "../support/daemon.js";
import { API, begin, dial, errorOf, post, sendThenRead } from "./support.js";

const PATH = "/v1/sanitize";
const MiB = 2 ** 20;

function ask(address, path, options, send?) {
  const { upload, reply } = begin(address, path, options, send);
  upload.end(options.method === "GET" ? undefined : TOKEN);
  return reply;
}

function keptAlive() {
  const agent = new Agent({ keepAlive: true });
  onTestFinished(() => agent.destroy());
  return { agent };
}

test("it is off by default, and --http serves no call", async () => {
  const { daemon } = await serve();
  expect(daemon.api).toBeUndefined();
  expect((await post(daemon.http, PATH, TOKEN)).status).toBe(404);
  expect(await daemon.metrics()).not.toContain("HttpSanitize");
});

describe("on loopback", () => {
  const shared = serveAll(API);

  test.each([
    ["POST", PATH, { origin: "https://example.test" }, 403],
    ["POST", PATH, { origin: "null" }, 403],
    ["POST", PATH, { origin: "" }, 403],
    ["POST", "/scrubd.v1.SanitizerService/ListProfiles", { origin: "http://localhost" }, 403],
    ["OPTIONS", PATH, { origin: "https://example.test", "content-length": TOKEN.length }, 403],
    ["GET", "/", { "sec-fetch-site": "cross-site" }, 403],
    ["GET", "/", { host: "rebound.example.test:50080" }, 403],
    ["GET", "/", { host: "LOCALHOST:50080" }, 404],
    ["GET", "/", { host: "[::1]:50080" }, 404],
    ["GET", "/metrics", {}, 404],
    ["GET", PATH, {}, 405],
    ["POST", PATH, { host: "scrubd.internal" }, 200],
  ])("%s %s with %o gets %i", async (method, path, headers, status) => {
    const counted = () => shared.daemon.metric("scrubd_unrouted_requests_total");
    const before = await counted();
    const reply = await ask(shared.daemon.api, path, { method, headers });
    expect((await counted()) - before).toBe(Number(status === 403 || status === 404));
    expect(reply.status).toBe(status);
    expect(reply.headers["access-control-allow-origin"]).toBeUndefined();
  });

  test("calls are counted, and their text is not logged", async () => {
    const series = ["received_bytes_total", "sent_bytes_total"].map((name) => `scrubd_${name}{method="HttpSanitize"}`);
    const read = () => Promise.all([...series, "scrubd_matches_total"].map(shared.daemon.metric));
    const before = await read();
    await post(shared.daemon.api, PATH, TOKEN);
    expect((await read()).map((value, at) => value - before[at])).toEqual([TOKEN.length, "ghp_***".length, 1]);
    expect(shared.daemon.logs.join()).not.toContain(TOKEN);
  });

  test("pipelined requests are answered in order, and those that are left behind are closed", async () => {
    const head = (length) => `POST ${PATH} HTTP/1.1\r\nhost: a\r\ncontent-length: ${length}\r\n\r\n`;
    const request = (body) => head(body.length) + body;
    const socket = dial(shared.daemon.api).resume();
    let answers = "";
    socket.on("data", (chunk) => (answers += chunk));
    socket.write(request(`${"slow ".repeat(100_000)}one`) + request(TOKEN));
    await expect.poll(() => answers.slice(-400), PATIENCE).toMatch(/slow one.*ghp_\*\*\*$/s);

    const unread = dial(shared.daemon.api);
    unread.write(request("a ".repeat(2 * MiB)).repeat(5));
    await expect.poll(() => shared.daemon.metric("scrubd_buffered_bytes"), PATIENCE).toBeGreaterThan(4 * MiB + 100);
    unread.destroy();
    await settled(shared.daemon, "scrubd_buffered_bytes", 0);
  });
});

test("beyond loopback it wants TLS", async () => {
  await expect(startDaemon(["--api", "0.0.0.0:0"])).rejects.toThrow(/exited with 2.*--api is not loopback/);
});

test("a unix socket gets its mode", async () => {
  const path = join(scratch(), "api.sock");
  const { daemon } = await serve(["--api", `unix:${path}`, "--socket-mode", "600"]);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect((await post(daemon.api, PATH, TOKEN)).text).toBe("ghp_***");
});

test("TLS wants a certificate from the client authority, and follows its files", async () => {
  const [first, second] = [makeCertificates(), makeCertificates()];
  const { args, write } = tlsFiles(first, true);
  const { daemon } = await serve([...API, ...args]);
  const askAs = (ca, identity?) => ask(daemon.api, PATH, { ca, ...identity }, secureRequest);
  expect((await askAs(first.ca, first.client)).text).toBe("ghp_***");
  await expect(askAs(first.ca)).rejects.toThrow();
  await expect(askAs(first.ca, second.client)).rejects.toThrow();
  await expect(post(daemon.api, PATH, TOKEN)).rejects.toThrow();

  write(second);
  await expect.poll(async () => (await askAs(second.ca, second.client)).text, PATIENCE).toBe("ghp_***");
  await expect(askAs(second.ca, first.client)).rejects.toThrow();
});

test("connections are limited in number and age, and calls in number", async () => {
  const limits = ["--max-connections", "2", "--max-streams", "1", "--max-connection-age-seconds", "0.3"];
  const { daemon } = await serve([...API, ...limits]);
  const open = begin(daemon.api, PATH);
  await open.write("a");
  await settled(daemon, "scrubd_open_streams", 1);
  const options = keptAlive();
  const refused = await ask(daemon.api, PATH, { ...options, headers: { "transfer-encoding": "chunked" } });
  expect([errorOf(refused), refused.headers["retry-after"]]).toMatchObject([{ status: 503, code: "unavailable" }, "1"]);
  await expect(post(daemon.api, PATH, TOKEN)).rejects.toThrow();
  await expect.poll(async () => (await ask(daemon.api, PATH, options)).headers.connection, PATIENCE).toBe("close");
});

describe("the budget", () => {
  const SMALL = [...API, "--max-message-bytes", "1MiB", "--max-buffered-bytes", "2MiB"];

  test("makes bodies of every kind take turns", async () => {
    const { daemon } = await serve(SMALL);
    const body = JSON.stringify(`${"filler ".repeat(100_000)}${TOKEN}`);
    const calls = Array.from({ length: 24 }, (_, at) =>
      post(daemon.api, PATH + (at % 3 ? "?format=json" : ""), at % 2 ? body : [body]),
    );
    for (const { text } of await Promise.all(calls)) expect(text === body.replace(TOKEN, "ghp_***")).toBe(true);
    await settled(daemon, "scrubd_buffered_bytes", 0);
  });

  test("is taken back from a body that stalls while another waits", async () => {
    const { daemon } = await serve(SMALL);
    const stalled = begin(daemon.api, PATH, { headers: { "content-length": MiB } });
    await stalled.write("a");
    await settled(daemon, "scrubd_buffered_bytes", MiB + 64);
    expect((await post(daemon.api, PATH, TOKEN)).text).toBe("ghp_***");
    expect((await post(daemon.api, PATH, " ".repeat(MiB))).status).toBe(200);
    expect(errorOf(await stalled.reply)).toMatchObject({ status: 503, message: expect.stringContaining("stalled") });
  });
});

describe("on SIGTERM", () => {
  test("calls in flight finish, unread replies too, and idle connections hold nothing up", async () => {
    const { daemon } = await serve([...API, "--max-message-bytes", "12MiB"]);
    await ask(daemon.api, PATH, keptAlive());
    const unread = dial(daemon.api);
    unread.write(`POST ${PATH} HTTP/1.1\r\nhost: a\r\ncontent-length: ${12 * MiB}\r\n\r\n${"a b ".repeat(3 * MiB)}`);
    await once(unread, "readable");
    const stream = begin(daemon.api, PATH, keptAlive());
    await stream.write("a ghp_ab");
    await settled(daemon, "scrubd_held_bytes", 6);

    daemon.signal("SIGTERM");
    await expect
      .poll(() => sendThenRead(daemon.api, PATH, "").catch(({ code }) => code), PATIENCE)
      .toBe("ECONNREFUSED");
    stream.upload.end("cdefgh");
    expect((await stream.reply).text).toBe("a ghp_***");
    expect(Buffer.concat(await unread.toArray()).length).toBeGreaterThan(12 * MiB);
    expect(await daemon.exited).toBe(0);
    expect(daemon.logs.at(-1)).toContain('"aborted":0');
  });

  test("a stream that outlasts the grace period breaks, without its undecided bytes", async () => {
    const { daemon } = await serve([...API, "--shutdown-grace-seconds", "0.2"]);
    const { write, text, reply } = begin(daemon.api, PATH);
    await write("a ghp_ab");
    await settled(daemon, "scrubd_held_bytes", 6);
    daemon.signal("SIGTERM");
    await expect(reply).rejects.toThrow();
    expect([text(), await daemon.exited]).toEqual(["a ", 0]);
  });
});
