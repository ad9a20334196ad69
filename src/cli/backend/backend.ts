// Where `filter` and `exec` get their text sanitized: in this process, or by a daemon.
import { pipeline, type Transform } from "node:stream";
import type { Profile } from "../../formats/profile.js";
import type { Format, Sanitized } from "../../formats/sanitize.js";

export interface BackendFlags {
  readonly profile: string;
  readonly policy?: string;
  readonly server?: string;
  readonly tls?: boolean;
  readonly tlsCa?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly maxMessageBytes?: number;
}

export type Redacted = Pick<Sanitized, "redactions" | "findings">;

export interface KnownOptions {
  readonly secrets: readonly string[];
  readonly secretWords?: readonly string[];
}

export interface DocumentOptions extends KnownOptions {
  readonly onRedacted?: (redacted: Redacted) => void;
}

export interface StreamOptions extends DocumentOptions {
  readonly format: Exclude<Format, "json">;
  /** Whether the chunk that came last is known to end the input. A short file then takes one step. */
  readonly isLast?: () => boolean;
}

export interface LiveOptions extends StreamOptions {
  readonly terminal?: { readonly columns: number };
}

export interface LiveStream extends Transform {
  addSecrets(secrets: readonly string[]): void;
  resize(columns: number): void;
  typed(input: Uint8Array): void;
}

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** The memory of a chunk, given or yielded, may be reused once the next is asked for. */
export interface Backend {
  /** In process only. Another thread can make the same backend from it. */
  readonly profile?: Profile;
  sanitizeDocument(json: Uint8Array, options: DocumentOptions): Promise<Iterable<Uint8Array>>;
  sanitizeChunks(chunks: Chunks, options: StreamOptions): AsyncIterable<Uint8Array>;
  createStream(options: LiveOptions): LiveStream;
}

/** Sends chunks whose memory is reused through a stream, which keeps what it is given. */
export function through(chunks: Chunks, stream: Transform): AsyncIterable<Uint8Array> {
  async function* copies(): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) yield Buffer.from(chunk);
  }
  // An error on either side destroys the stream, and so reaches whoever reads it.
  return pipeline(copies, stream, () => {});
}
