// Run as a child process. With an upstream's URL it is the usual relay. Without, it is the upstream, which takes any
// batch, and answers a GET with the next one.
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Pool } from "undici";
import { usualWay } from "./usual-way.js";

const HEADERS = { "content-type": "application/x-protobuf" };
/** An empty partial success. h2load checks answers by their size. */
const ACCEPTED = Buffer.from([0x0a, 0]);

function relayTo(upstream: Pool): RequestListener {
  return (request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", async () => {
      const body = usualWay(Buffer.concat(chunks));
      const reply = await upstream.request({ method: "POST", path: "/v1/logs", headers: HEADERS, body });
      response.writeHead(reply.statusCode, reply.headers).end(await reply.body.bytes());
    });
  };
}

function receiver(): RequestListener {
  let watcher: ServerResponse | undefined;
  return (request, response) => {
    if (request.method === "GET") {
      watcher = response;
      response.flushHeaders();
      return;
    }
    if (watcher) request.pipe(watcher);
    else request.resume();
    watcher = undefined;
    request.on("end", () => response.writeHead(200, { ...HEADERS, "content-length": ACCEPTED.length }).end(ACCEPTED));
  };
}

const server = createServer(process.argv[2] ? relayTo(new Pool(process.argv[2])) : receiver());
server.listen(0, "127.0.0.1", () => process.send?.(`127.0.0.1:${(server.address() as AddressInfo).port}`));
process.on("disconnect", () => process.exit());
