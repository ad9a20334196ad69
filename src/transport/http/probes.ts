import { createServer, type Server } from "node:http";
import type { Registry } from "prom-client";

/** Probes and a scraper or two need a handful. */
const MAX_CONNECTIONS = 256;
const REQUEST_MS = 10_000;

type Reply = [status: number, body: string, contentType?: string];

/** Serves metrics and probes. No text to sanitize passes through here. */
export function createProbeServer(registry: Registry, service: { readonly ready: boolean }): Server {
  async function reply(path: string): Promise<Reply> {
    switch (path) {
      case "/metrics":
        return [200, await registry.metrics(), registry.contentType];
      case "/healthz":
        return [200, "ok\n"];
      case "/readyz":
        return service.ready ? [200, "ready\n"] : [503, "not ready\n"];
      default:
        return [404, "not found; there are /metrics, /healthz and /readyz\n"];
    }
  }

  const server = createServer({ requestTimeout: REQUEST_MS }, async ({ url = "" }, response) => {
    const [status, body, contentType = "text/plain; charset=utf-8"] = await reply(url.split("?")[0]);
    response.writeHead(status, { "content-type": contentType }).end(body);
  });
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}
