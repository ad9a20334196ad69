import { readFileSync } from "node:fs";
import { pipeline } from "node:stream";
import { createClient } from "../../client/index.js";
import { systemError } from "../outcome.js";
import type { Backend, BackendFlags } from "./backend.js";

export async function openRemote({ server, profile, tls, tlsCa, tlsCert, tlsKey }: BackendFlags): Promise<Backend> {
  const [ca, cert, key] = [tlsCa, tlsCert, tlsKey].map(readPem);
  const client = createClient({ address: server, profile, tls: tls && { ca, cert, key } });
  // Unlike a stream, a unary call is retried, so this also waits for a daemon that is just starting.
  await client.sanitize("");
  return {
    sanitizeDocument: (json) => client.inspect(json, { format: "json" }),

    sanitizeChunks(chunks, format, onRedacted) {
      const stream = client.createStream({ format, findings: onRedacted !== undefined });
      if (onRedacted) stream.on("redacted", onRedacted);
      async function* copies(): AsyncGenerator<Buffer> {
        for await (const chunk of chunks) yield Buffer.from(chunk);
      }
      // An error on either side destroys the stream, and so reaches whoever reads it.
      return pipeline(copies, stream, () => {});
    },

    createStream: (options) => client.createStream(options),
  };
}

function readPem(path: string | undefined): Buffer | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (error) {
    throw systemError(`${path}: cannot read`, error);
  }
}
