// Run as a child process. With no argument it is a model that answers at once, with the first placeholder that it is
// shown, and drops the rest unread unless the query is `parse`. With the model's address it is a node:http proxy
// that passes all through.
import { Agent, createServer, type RequestListener, request as send } from "node:http";
import type { AddressInfo } from "node:net";

/** The benchmark's requests have a secret in their first bytes. */
const HEAD_BYTES = 512;

const model: RequestListener = (request, response) => {
  let head: string | undefined;
  const chunks: Buffer[] | undefined = request.url?.endsWith("?parse") ? [] : undefined;
  request.on("data", (chunk: Buffer) => {
    head ??= chunk.toString("latin1", 0, HEAD_BYTES);
    chunks?.push(chunk);
  });
  request.on("end", () => {
    if (chunks) JSON.parse(Buffer.concat(chunks).toString());
    const content = `The token is ${/REDACTED_\w+|ghp_\w+/.exec(head ?? "")}.`;
    if (head?.includes('"stream":true')) {
      response.setHeader("content-type", "text/event-stream");
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`);
      setTimeout(() => response.end("data: [DONE]\n\n"), 1);
    } else {
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ choices: [{ index: 0, message: { content } }] }));
    }
  });
};

function proxyTo(address: string): RequestListener {
  const [host, port] = address.split(":");
  const agent = new Agent({ keepAlive: true });
  return (request, response) => {
    const { method, url: path, headers } = request;
    const onward = send({ host, port, agent, method, path, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode as number, reply.headers)),
    );
    request.pipe(onward);
  };
}

const server = createServer({ keepAliveTimeout: 0 }, process.argv[2] ? proxyTo(process.argv[2]) : model);
server.listen(0, "127.0.0.1", () => process.send?.(`127.0.0.1:${(server.address() as AddressInfo).port}`));
process.on("disconnect", () => process.exit());
