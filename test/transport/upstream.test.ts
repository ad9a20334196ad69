import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders, type RequestListener, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { type AddressInfo, createServer as createNetServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { upstreamUrl } from "../../src/cli/serve/values.js";
import { Upstream } from "../../src/transport/upstream.js";
import { makeCertificates } from "../support/certificates.js";

const GET = { method: "GET", path: "/", headers: {}, signal: new AbortController().signal };

async function hostOf(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function upstreamOf(listener: RequestListener, basePath = ""): Promise<Upstream> {
  return Upstream.open(`http://${await hostOf(createServer(listener))}${basePath}`);
}

test("end-to-end headers go along in both directions, and the others do not", async () => {
  let seen: { url?: string; headers: IncomingHttpHeaders; body: string } | undefined;
  const upstream = await upstreamOf(async (request, response) => {
    seen = { url: request.url, headers: request.headers, body: await text(request) };
    response.sendDate = false;
    response.writeHead(429, { "retry-after": "3", connection: "x-hop", "x-hop": "1", "set-cookie": ["a", "b"] });
    response.end("later");
  }, "/base/");
  const headers = {
    ":path": "/other",
    host: "sidecar",
    authorization: "Bearer x",
    connection: "close, X-Hop",
    "x-hop": "1",
    te: "trailers",
    expect: "100-continue",
    "content-length": "99",
    "content-encoding": "gzip",
  };
  const reply = await upstream.request({ ...GET, method: "POST", path: "/v1?a=1", headers, body: Buffer.from("hi") });
  expect(seen).toEqual({
    url: "/base/v1?a=1",
    headers: {
      host: expect.stringMatching(/^127/),
      connection: "keep-alive",
      authorization: "Bearer x",
      "content-length": "2",
    },
    body: "hi",
  });
  expect([reply.status, reply.headers, await text(reply.body)]).toEqual([
    429,
    { "retry-after": "3", "set-cookie": ["a", "b"] },
    "later",
  ]);
});

test("a redirect is not followed", async () => {
  const upstream = await upstreamOf((_request, response) => response.writeHead(307, { location: "/there" }).end());
  expect(await upstream.request(GET)).toMatchObject({ status: 307, headers: { location: "/there" } });
});

test("a reply streams, and the signal ends it at the upstream too", async () => {
  let closed: Promise<unknown> | undefined;
  const upstream = await upstreamOf((_request, response) => {
    closed = once(response, "close");
    response.write("first");
  });
  const caller = new AbortController();
  const { body } = await upstream.request({ ...GET, signal: caller.signal });
  expect(String(await once(body, "data"))).toBe("first");
  caller.abort();
  await closed;
});

test("an early reply leaves the upstream unflushed until the body has left", async () => {
  let unread: Socket | undefined;
  const server = createNetServer((socket) => {
    unread = socket.once("data", () => socket.pause().write("HTTP/1.1 200 OK\r\ncontent-length: 1\r\n\r\n"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void [server.close(), unread?.destroy()]);
  const upstream = await Upstream.open(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const { body } = await upstream.request({ ...GET, method: "POST", body: Buffer.alloc(64 * 2 ** 20) });
  expect(upstream.isFlushed).toBe(false);
  unread.resume();
  await expect.poll(() => upstream.isFlushed, { timeout: 30_000 }).toBe(true);
  body.destroy();
});

test("an upstream that hangs up is UNAVAILABLE", async () => {
  const upstream = await upstreamOf((request) => request.socket.destroy());
  await expect(upstream.request(GET)).rejects.toMatchObject({
    code: "UNAVAILABLE",
    message: "the upstream did not answer (UND_ERR_SOCKET)",
  });
});

test("a private authority is trusted only when it is named", async () => {
  const { ca, server } = makeCertificates();
  const folder = mkdtempSync(join(tmpdir(), "scrubd-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "ca.pem");
  const url = `https://${await hostOf(createTlsServer(server, (_request, response) => response.end()))}`;
  writeFileSync(file, ca);
  expect((await (await Upstream.open(url, file)).request(GET)).status).toBe(200);
  await expect((await Upstream.open(url)).request(GET)).rejects.toThrow("UNABLE_TO_VERIFY_LEAF_SIGNATURE");
  writeFileSync(file, "nothing");
  await expect(Upstream.open(url, file)).rejects.toThrow("holds no PEM certificate");
});

test("an upstream's URL is an origin and a path", () => {
  expect(upstreamUrl(" HTTP://Collector:4318/otlp ")).toBe("http://collector:4318/otlp");
  for (const url of ["collector:4318", "ftp://a", "http://me:pw@a", "http://a/?b", "http://a/#b", ""])
    expect(() => upstreamUrl(url)).toThrow("Expected an http");
});
