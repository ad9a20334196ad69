// A daemon whose one upstream is a mock on loopback.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { eventStreamOf } from "./providers.js";

export const TOKEN = `ghp_${"aB3dE6".repeat(6)}`;
/** JSON must escape some of it, and one character takes two bytes. */
export const PASSWORD = 'wr"en\\55ö20x';
export const PRIVATE_KEY = String(
  generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }),
).trim();
export const ENV_FILE = `DB_PASSWORD='${PASSWORD}'\nGITHUB_TOKEN=${TOKEN}\n${PRIVATE_KEY}\n`;
/** Parts that show however a secret is escaped. */
export const TRACES = new RegExp(
  ["55ö20x", TOKEN.slice(4), PRIVATE_KEY.split("\n")[1].slice(24).replaceAll("+", "\\+")].join("|"),
);

export interface Seen {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}

export const placeholdersOf = (text: string): string[] => [...new Set(text.match(/REDACTED_[A-Z\d_]+_[\da-f]{12}/g))];

/** A caller of which nothing is remembered yet. */
export const newKey = () => ({ authorization: `Bearer ${randomUUID()}` });

export function sendJson(response: ServerResponse, value: unknown, status = 200, headers = {}): void {
  response
    .writeHead(status, { "content-type": "application/json", ...headers })
    .end(typeof value === "string" ? value : JSON.stringify(value));
}

export function sendEvents(response: ServerResponse, events): void {
  response
    .writeHead(200, { "content-type": "text/event-stream" })
    .end(typeof events === "string" ? events : eventStreamOf(events));
}

export const eventsIn = (text: string) => [...text.matchAll(/^data: (\{.*)$/gm)].map(([, data]) => JSON.parse(data));

/** Call it where tests are collected. The mock is served under `/mock/`, and its own base path is `/base`. */
export async function startProxy(args: string[] = []) {
  const server = createServer(async (request, response) => {
    const { method = "", url = "", headers } = request;
    const seen = { method, url, headers, body: Buffer.concat(await request.toArray()).toString() };
    proxy.seen.push(seen);
    await proxy.answer(response, seen);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const upstream = `mock=http://127.0.0.1:${(server.address() as AddressInfo).port}/base`;
  const flags = ["--upstream", upstream];
  const daemon = await startDaemon(["--api", "127.0.0.1:0", ...flags, ...args]);
  afterAll(async () => {
    await daemon.stop();
    server.close().closeAllConnections();
  });
  const proxy = {
    daemon,
    flags,
    url: `http://${daemon.api}/mock`,
    seen: [] as Seen[],
    answer: (response: ServerResponse, _seen: Seen): unknown => sendJson(response, {}),

    /** Gives the reply, and what the mock was sent if it was asked. */
    async send(
      path: string,
      body: unknown,
      answer?: (response: ServerResponse, seen: Seen) => unknown,
      headers: Record<string, string> = newKey(),
    ) {
      proxy.seen = [];
      proxy.answer = answer ?? ((response) => sendJson(response, {}));
      const response = await fetch(proxy.url + path, {
        method: body === undefined ? "GET" : "POST",
        headers: { "content-type": "application/json", ...headers },
        body: typeof body === "string" || body instanceof Uint8Array ? (body as string) : JSON.stringify(body),
        redirect: "manual",
      });
      return {
        status: response.status,
        headers: response.headers,
        text: await response.text(),
        sent: proxy.seen[0]?.body,
      };
    },
  };
  return proxy;
}
