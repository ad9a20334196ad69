// Where `filter` and `exec` get their text sanitized: in this process, or by a daemon.
import type { Transform } from "node:stream";
import type { Sanitized } from "../../formats/sanitized.js";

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

export type Redacted = Omit<Sanitized, "output">;

export interface LiveOptions {
  readonly secrets: readonly string[];
  readonly terminal?: { readonly columns: number };
}

export interface LiveStream extends Transform {
  resize(columns: number): void;
  typed(input: Uint8Array): void;
}

export interface Backend {
  sanitizeDocument(json: Uint8Array): Promise<Sanitized>;
  /** The memory of a chunk, given or yielded, may be reused once the next is asked for. */
  sanitizeChunks(
    chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    format: "text" | "jsonl",
    onRedacted?: (redacted: Redacted) => void,
  ): AsyncIterable<Uint8Array>;
  createStream(options: LiveOptions): LiveStream;
}
