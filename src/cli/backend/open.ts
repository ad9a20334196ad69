import { readFileSync } from "node:fs";
import { ScrubdError } from "../../errors.js";
import { loadProfile } from "../../policy/load.js";
import { complain, systemError } from "../outcome.js";
import { type Backend, type BackendFlags, type LiveOptions, type LiveStream, through } from "./backend.js";
import { localBackend } from "./local.js";

/** Fails at once on a bad policy, an unknown profile or a daemon that is down. */
export async function openBackend(flags: BackendFlags): Promise<Backend> {
  if (flags.server !== undefined) return remoteBackend(flags);
  if (flags.tls) throw new ScrubdError("INVALID_ARGUMENT", "the --tls options need --server");
  return localBackend(await loadProfile(flags.profile, flags.policy, complain), flags);
}

async function remoteBackend({ server, profile, tls, tlsCa, tlsCert, tlsKey }: BackendFlags): Promise<Backend> {
  const { createClient } = await import("../../client/index.js");
  const [ca, cert, key] = [tlsCa, tlsCert, tlsKey].map(readPem);
  const client = createClient({ address: server, profile, tls: tls && { ca, cert, key } });
  // Unlike a stream, a unary call is retried, so this also waits for a daemon that is just starting.
  await client.sanitize("");

  function createStream({ onRedacted, ...options }: LiveOptions): LiveStream {
    const stream = client.createStream({ ...options, findings: onRedacted !== undefined });
    return onRedacted ? stream.on("redacted", onRedacted) : stream;
  }

  return {
    async sanitizeDocument(json, { onRedacted, ...known }) {
      const inspection = await client.inspect(json, { ...known, format: "json" });
      onRedacted?.(inspection);
      return [inspection.output];
    },
    sanitizeChunks: (chunks, { isLast: _, ...options }) => through(chunks, createStream(options)),
    createStream,
  };
}

function readPem(path: string | undefined): Buffer | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (error) {
    throw systemError(`${path}: cannot read`, error);
  }
}
