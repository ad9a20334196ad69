// Takes one input from its file to where the output goes. Any thread can do so.
import type { Stats } from "node:fs";
import type { Format } from "../../formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import {
  type Backend,
  type BackendFlags,
  type Chunks,
  type KnownOptions,
  type Redacted,
  through,
} from "../backend/backend.js";
import { type FindingsFlags, type Found, foundIn } from "../findings.js";
import { formatOfFile, readDocument } from "../formats.js";
import { Locator } from "../locator.js";
import { isScrubdError } from "../outcome.js";
import { type Copy, writeCopy } from "./copy.js";
import { type Input, nameOf, STDIN } from "./inputs.js";
import { Reader, rejoined } from "./read.js";

/** For a file that is JSON by its name. It is read whole, and a HAR file is often of hundreds of megabytes. */
const MAX_JSON_FILE_BYTES = 2 ** 30;
const SLICE_BYTES = 256 * 1024;

export interface FilterFlags extends BackendFlags, FindingsFlags {
  readonly format?: Format;
  readonly secretEnv?: readonly string[];
  readonly out?: string;
  readonly check?: boolean;
}

/** What all the threads of a run share. Plain data. */
export interface Plan {
  readonly flags: FilterFlags;
  readonly inputs: readonly Input[];
  readonly known: KnownOptions;
  readonly copy: Copy | undefined;
  /** The run's own output and report, which may lie in a folder that it reads. */
  readonly ownFiles: readonly Pick<Stats, "dev" | "ino">[];
  /** One number in shared memory. */
  readonly readBytes: BigInt64Array;
}

export type News = { readonly found: Found } | { readonly note: string } | { readonly leftOut: string };

/** One thread's means. */
export interface Station {
  readonly plan: Plan;
  readonly backend: Backend;
  tell(news: News): void;
  /** Takes the output, unless it goes to a copy. */
  consume(chunks: AsyncIterable<Uint8Array>): Promise<void>;
}

/** Throws only what must end the run. */
export async function sanitizeInput(station: Station, input: Input): Promise<void> {
  const { copy, ownFiles } = station.plan;
  let reader: Reader | undefined;
  try {
    reader = new Reader(input);
    const { dev, ino, mode = 0o666 } = reader.stats ?? {};
    if (ownFiles.some((own) => own.dev === dev && own.ino === ino)) return;
    const output = sanitized(station, input, reader);
    await (copy ? writeCopy(copy, input.copy, mode, compressedAsRead(output, reader)) : station.consume(output));
  } catch (error) {
    if (!isScrubdError(error) || (error.code !== "INVALID_ARGUMENT" && error.code !== "RESOURCE_EXHAUSTED"))
      throw error;
    station.tell({ leftOut: `${nameOf(input.path)}: ${error.message}` });
  } finally {
    await reader?.close();
  }
}

async function* sanitized(
  { plan, backend, tell }: Station,
  { path, kind }: Input,
  reader: Reader,
): AsyncGenerator<Uint8Array> {
  const { flags, known, readBytes } = plan;
  const locates = flags.check || flags.report !== undefined;
  // A single stream with a stray NUL is still a log. Among many files, such a one is more likely an image.
  const refusesBinary = kind === "entry" || (path !== STDIN && (flags.check || flags.out !== undefined));
  const chunks: Chunks = reader.text(refusesBinary, (bytes) => Atomics.add(readBytes, 0, BigInt(bytes)));
  const format = flags.format ?? formatOfFile(path);
  let locator = locates ? new Locator() : undefined;
  const tellFound = (redacted: Redacted): void => {
    if (redacted.redactions + redacted.findings.length > 0) tell({ found: foundIn(path, redacted, locator) });
  };
  const options = { ...known, onRedacted: locates || flags.summary || flags.failOnMatch ? tellFound : undefined };

  if (format === "json") {
    const byName = flags.format === undefined;
    const maxBytes = flags.maxMessageBytes ?? (byName ? MAX_JSON_FILE_BYTES : DEFAULT_LIMITS.maxMessageBytes);
    const document = await readDocument(chunks, maxBytes, reader.stats?.size);
    locator &&= new Locator(document);
    const output = await backend.sanitizeDocument(document, options).catch((error) => {
      if (!byName || error.code !== "INVALID_ARGUMENT") throw error;
      tell({ note: `${nameOf(path)}: sanitized as text: ${error.message}` });
    });
    if (output) return yield* output;
    return yield* backend.sanitizeChunks(slicesOf(document), { ...options, format: "text" });
  }
  const isLast = (): boolean => reader.isAtEnd;
  yield* backend.sanitizeChunks(locator ? seenBy(locator, chunks) : chunks, { ...options, format, isLast });
}

function* slicesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) yield bytes.subarray(at, at + SLICE_BYTES);
}

async function* seenBy(locator: Locator, chunks: Chunks): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    locator.add(chunk);
    yield chunk;
  }
}

async function* compressedAsRead(output: AsyncGenerator<Uint8Array>, reader: Reader): AsyncGenerator<Uint8Array> {
  const first = await output.next();
  const chunks = rejoined(first, output);
  yield* reader.compressed ? through(chunks, process.getBuiltinModule("node:zlib").createGzip()) : chunks;
}
