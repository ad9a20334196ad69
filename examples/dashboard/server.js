// Serves a job's output in pages and live, and a shell. Whoever has the token has that shell, so guard every way in.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createClient } from "scrubd/client";
import { WebSocketServer } from "ws";
import { Job, openShell } from "./channels.js";

const DAEMON_TIMEOUT_MS = 2000;

const client = createClient({ address: process.argv[2] });
const token = randomBytes(24).toString("hex");
let origin;
let job;

const asset = (type, specifier) => ({ type, body: readFileSync(new URL(import.meta.resolve(specifier))) });
const assets = new Map([
  ["/", asset("text/html", "./index.html")],
  ["/page.js", asset("text/javascript", "./page.js")],
  ["/xterm.js", asset("text/javascript", "@xterm/xterm/lib/xterm.mjs")],
  ["/addon-fit.js", asset("text/javascript", "@xterm/addon-fit/lib/addon-fit.mjs")],
  ["/xterm.css", asset("text/css", "@xterm/xterm/css/xterm.css")],
]);

function theJob() {
  job ??= new Job(client);
  return job;
}

/** What is wrong with the daemon, and what to do about it. A stream to one that hangs would only wait. */
async function daemonFault() {
  try {
    await client.listProfiles({ timeoutMs: DAEMON_TIMEOUT_MS });
    return "";
  } catch (error) {
    if (error.code === "DEADLINE_EXCEEDED") return "The scrubd daemon hangs: it does not answer. Restart it.";
    return `The scrubd daemon is not running. Start it with \`npm start\`. (${error.message})`;
  }
}

/** Browsers send no Origin on a page's own GET, and always send one on a WebSocket. */
function isAllowed(url, requestOrigin) {
  const given = Buffer.from(url?.searchParams.get("token") ?? "");
  return requestOrigin === origin && given.length === token.length && timingSafeEqual(given, Buffer.from(token));
}

const server = createServer(async (request, response) => {
  const url = URL.parse(request.url, origin);
  const file = assets.get(url?.pathname);
  if (file) return response.writeHead(200, { "content-type": `${file.type}; charset=utf-8` }).end(file.body);
  if (!isAllowed(url, request.headers.origin ?? origin)) return response.writeHead(403).end();
  if (url.pathname === "/fault")
    return response.writeHead(200, { "content-type": "text/plain" }).end(await daemonFault());
  if (url.pathname !== "/job") return response.writeHead(404).end();
  if (request.method === "POST") {
    job?.stop();
    job = new Job(client);
    return response.writeHead(204).end();
  }
  const offset = url.searchParams.get("offset") ?? "0";
  if (!/^\d+$/.test(offset)) return response.writeHead(400).end();
  const { bytes, state } = theJob().page(Number(offset));
  response.writeHead(200, { "content-type": "application/octet-stream", "job-state": state }).end(bytes);
});

const sockets = new WebSocketServer({ noServer: true, maxPayload: 64 * 1024 });
const channels = new Map([
  ["/live", (socket) => theJob().watch(socket)],
  ["/shell", (socket) => openShell(client, socket)],
]);

server.on("upgrade", (request, connection, head) => {
  const url = URL.parse(request.url, origin);
  const open = isAllowed(url, request.headers.origin) && channels.get(url.pathname);
  if (!open) return connection.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  sockets.handleUpgrade(request, connection, head, (socket) => open(socket.on("error", () => {})));
});

const fault = await daemonFault();
if (fault) {
  console.error(fault);
  process.exit(1);
}
server.listen(0, "127.0.0.1", () => {
  origin = `http://127.0.0.1:${server.address().port}`;
  console.log(`${origin}/#${token}`);
});
