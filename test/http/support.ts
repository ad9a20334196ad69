// Clients of the HTTP API that can do what fetch cannot: choose every header, and choose when to send and to read.
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";

export const API = ["--api", "127.0.0.1:0"];

/** The caller writes the body. `reply` rejects if the response breaks, and `text` gives what has come so far. */
export function begin(address, path, options = {}, send = request) {
  const [host, port] = address.split(":");
  const target = host === "unix" ? { socketPath: port } : { host, port };
  const upload = send({ ...target, path, method: "POST", agent: false, ...options });
  const chunks = [];
  const text = () => Buffer.concat(chunks).toString();
  const reply = new Promise((resolve, reject) => {
    upload.on("error", reject).on("response", (response) => {
      const { statusCode: status, headers } = response;
      response.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
      response.on("end", () => resolve({ status, headers, bytes: Buffer.concat(chunks), text: text() }));
    });
  });
  reply.catch(() => {});
  onTestFinished(() => void upload.destroy());
  return { upload, reply, text, write: (chunk) => new Promise((resolve) => upload.write(chunk, resolve)) };
}

/** A body that is a list goes in chunks, without a length. */
export async function post(address, path, body, headers = {}) {
  const { upload, reply, write } = begin(address, path, { headers });
  if (Array.isArray(body)) {
    upload.flushHeaders();
    for (const chunk of body) await Promise.race([write(chunk), reply]);
    upload.end();
  } else upload.end(body);
  return reply;
}

/** A connection that reads nothing until it is asked to. */
export function dial(address) {
  const [host, port] = address.split(":");
  const socket = connect({ host, port: Number(port) }).pause();
  onTestFinished(() => void socket.destroy());
  return socket;
}

/** As Python's clients do. Gives all that came before the connection closed. */
export async function sendThenRead(address, path, body, version = "1.1") {
  const socket = dial(address);
  socket.write(
    `POST ${path} HTTP/${version}\r\nhost: a\r\nconnection: close\r\ncontent-length: ${body.length}\r\n\r\n`,
  );
  if (!socket.write(body)) await once(socket, "drain");
  return Buffer.concat(await socket.toArray()).toString("latin1");
}

/** The content of a chunked response, and the line that stood where the last size should. */
export function unchunk(response) {
  const parts = [];
  let at = response.indexOf("\r\n\r\n") + 4;
  for (;;) {
    const lastLine = response.slice(at, response.indexOf("\r\n", at));
    if (!/^[1-9a-f][\da-f]*$/.test(lastLine)) return { content: parts.join(""), lastLine };
    at += lastLine.length + 2;
    parts.push(response.slice(at, at + Number.parseInt(lastLine, 16)));
    at += parts.at(-1).length + 2;
  }
}

export const errorOf = ({ status, text }) => ({ status, ...JSON.parse(text) });
