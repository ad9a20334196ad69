// node:http answering each body with itself, and doing nothing else. Run as a child process.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const server = createServer((request, response) => {
  if (request.url === "/stream") {
    request.pipe(response);
    return;
  }
  // For a body that is short, this is faster than a pipe, which sends chunks.
  const chunks: Buffer[] = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => response.end(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)));
});
server.listen(0, "127.0.0.1", () => process.send?.(`127.0.0.1:${(server.address() as AddressInfo).port}`));
process.on("disconnect", () => process.exit());
