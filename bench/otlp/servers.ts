// Run as a child process. With an upstream's URL it is the usual relay. Without, it is the upstream, which takes any
// batch, and answers a GET with the last one.
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Pool } from "undici";
import { usualWay } from "./usual-way.js";

const HEADERS = { "content-type": "application/x-protobuf" };
/** An empty partial success. h2load checks answers by their size. */
const ACCEPTED = Buffer.from([0x0a, 0]);
const upstream = process.argv[2] ? new Pool(process.argv[2]) : undefined;
let last: Buffer[] = [];

async function answer({ method, url = "" }: IncomingMessage, chunks: Buffer[], response: ServerResponse) {
  if (upstream) {
    const body = usualWay(Buffer.concat(chunks));
    const reply = await upstream.request({ method: "POST", path: url, headers: HEADERS, body });
    response.writeHead(reply.statusCode, reply.headers).end(await reply.body.bytes());
  } else if (method === "GET") response.end(Buffer.concat(last));
  else {
    last = chunks;
    response.writeHead(200, { ...HEADERS, "content-length": ACCEPTED.length }).end(ACCEPTED);
  }
}

const server = createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on("data", (chunk) => chunks.push(chunk)).on("end", () => answer(request, chunks, response));
});
server.listen(0, "127.0.0.1", () => process.send?.(`127.0.0.1:${(server.address() as AddressInfo).port}`));
process.on("disconnect", () => process.exit());
