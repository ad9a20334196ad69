import { closeSync, createReadStream, fstatSync, openSync, readSync, type Stats, statSync } from "node:fs";
import { extname } from "node:path";
import type { Format } from "../../formats/sanitize.js";
import { systemError } from "../outcome.js";

export const STDIN = "-";

// Large enough to make the system calls cheap, small enough to be scanned while still in the processor's cache.
const CHUNK_BYTES = 256 * 1024;

const FORMAT_OF_EXTENSION: Readonly<Record<string, Format>> = {
  ".json": "json",
  ".jsonl": "jsonl",
  ".ndjson": "jsonl",
};

export interface Input {
  readonly path: string;
  /** For messages. */
  readonly name: string;
  readonly format: Format;
  readonly stats: Stats;
}

export function findInput(path: string, format: Format | undefined): Input {
  // A file's name may hold escape sequences, which a message must not send to the terminal.
  const name = path === STDIN ? "standard input" : path.replace(/\p{Cc}/gu, "?");
  try {
    const stats = path === STDIN ? fstatSync(0) : statSync(path);
    return { path, name, stats, format: format ?? FORMAT_OF_EXTENSION[extname(path).toLowerCase()] ?? "text" };
  } catch (error) {
    throw systemError(`${name}: cannot read`, error);
  }
}

/** Yields bytes as soon as there are any. A chunk is valid only until the next is asked for. */
export async function* readChunks({ path, stats }: Input): AsyncGenerator<Uint8Array> {
  try {
    if (stats.isFile() || stats.isDirectory()) yield* readFile(path);
    else yield* path === STDIN ? process.stdin : createReadStream(path);
  } catch (error) {
    throw systemError("cannot read", error);
  }
}

/** A file never makes its reader wait, so one buffer and blocking reads beat a stream's allocations and thread hops. */
function* readFile(path: string): Generator<Uint8Array> {
  const descriptor = path === STDIN ? 0 : openSync(path, "r");
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  try {
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
      yield buffer.subarray(0, length);
    }
  } finally {
    if (path !== STDIN) closeSync(descriptor);
  }
}
