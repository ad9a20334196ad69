// Reads one input as text: decompressed if it is gzip, and refused if no rule could see into it.
import { closeSync, constants, createReadStream, fstatSync, openSync, read, readSync, type Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { ScrubdError } from "../../errors.js";
import { HEAD_BYTES, isBinaryFile, sampleOf, unreadableOf } from "../../formats/unreadable.js";
import { through } from "../backend/backend.js";
import { isScrubdError, systemError } from "../outcome.js";
import { type Input, STDIN } from "./inputs.js";

// Large enough to make the system calls cheap, small enough to be scanned while still in the processor's cache.
const CHUNK_BYTES = 256 * 1024;
/** Large enough to make the trips to another thread cheap. */
const AHEAD_BYTES = 4 * CHUNK_BYTES;
/** How long blocking reads may keep signals, timers and other threads' messages waiting. */
const TURN_SECONDS = 0.01;

/** A thread reads one file at a time. A file never makes it wait, so this beats a stream's allocations and thread hops. */
const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
let turnEndsAt = 0;
/** The rest of a long file is read into these in turn by Node's thread pool, while this thread scans the other. */
const aheadBuffers = [0, 1].map(() => Buffer.allocUnsafeSlow(AHEAD_BYTES));

export class Reader {
  /** Undefined for a pipe. */
  readonly stats: Stats | undefined;
  /** Known once the first chunk has been read. */
  compressed = false;
  /** Whether the file ended with the chunk that was read last. */
  #ended = false;
  readonly #input: Input;
  #descriptor: number | undefined;
  #readingAhead: Promise<Uint8Array | Error> | undefined;

  constructor(input: Input) {
    this.#input = input;
    const { path, kind } = input;
    if (kind === "pipe") return;
    // An entry may have become a link or a pipe since it was listed.
    const flags = constants.O_RDONLY | (kind === "entry" ? constants.O_NOFOLLOW | constants.O_NONBLOCK : 0);
    try {
      this.#descriptor = path === STDIN ? 0 : openSync(path, flags);
      this.stats = fstatSync(this.#descriptor);
    } catch (error) {
      throw systemError("cannot read", error);
    }
  }

  /** Yields bytes as soon as there are any. A chunk is valid only until the next is asked for. */
  async *text(refusesBinary: boolean, onRead: (bytes: number) => void): AsyncGenerator<Uint8Array> {
    try {
      const raw = this.#raw(onRead);
      const first = await raw.next();
      if (first.done) return;
      this.compressed = first.value[0] === 0x1f && first.value[1] === 0x8b;
      const chunks = rejoined(first, raw);
      let head = "";
      for await (const chunk of this.compressed ? through(chunks, gunzip()) : chunks) {
        // It never waits for a whole head, since a live pipe may have no more.
        const isFirst = head === "";
        if (head.length < HEAD_BYTES) {
          head += sampleOf(chunk, 0, HEAD_BYTES);
          const found = unreadableOf(head);
          if (found)
            throw new ScrubdError("INVALID_ARGUMENT", `is ${found.kind}, which cannot be scanned; ${found.remedy}`);
        }
        if (isFirst && refusesBinary && isBinaryFile(chunk))
          throw new ScrubdError("INVALID_ARGUMENT", "is binary, which cannot be scanned");
        yield chunk;
      }
    } catch (error) {
      if (isScrubdError(error)) throw error;
      const isDamaged = (error as NodeJS.ErrnoException).code?.startsWith("Z_");
      throw isDamaged
        ? new ScrubdError("INVALID_ARGUMENT", `cannot decompress: ${(error as Error).message}`)
        : systemError("cannot read", error);
    }
  }

  /** Whether the chunk of text that came last is known to be the last. */
  get isAtEnd(): boolean {
    return this.#ended && !this.compressed;
  }

  async close(): Promise<void> {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    // A read that is under way must not meet the next file, which gets the same descriptor and buffers.
    if (this.#readingAhead) await this.#readingAhead;
    if (descriptor) closeSync(descriptor);
  }

  async *#raw(onRead: (bytes: number) => void): AsyncGenerator<Uint8Array, void> {
    const { path, kind } = this.#input;
    if (kind === "pipe") {
      for await (const chunk of path === STDIN ? process.stdin : createReadStream(path)) {
        onRead(chunk.length);
        yield chunk;
      }
    }
    const descriptor = this.#descriptor;
    if (descriptor === undefined) return;
    let length = 0;
    while (length < CHUNK_BYTES && !this.#ended) {
      const count = readSync(descriptor, buffer, length, CHUNK_BYTES - length, null);
      this.#ended = count === 0;
      length += count;
    }
    if (length === 0) return;
    onRead(length);
    if (process.uptime() > turnEndsAt) turnEndsAt = await setImmediate(process.uptime() + TURN_SECONDS);
    if (!this.#ended) this.#readAhead(0);
    yield buffer.subarray(0, length);
    if (!this.#ended) yield* this.#rest(onRead);
  }

  async *#rest(onRead: (bytes: number) => void): AsyncGenerator<Uint8Array, void> {
    for (let turn = 1; this.#readingAhead; turn++) {
      const bytes = await this.#readingAhead;
      if (bytes instanceof Error) throw bytes;
      if (bytes.length === 0) return;
      onRead(bytes.length);
      this.#readAhead(turn);
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
    }
  }

  /** After a failure, gunzip may still ask for more. By then the file is closed, and nothing more is read. */
  #readAhead(turn: number): void {
    const [descriptor, target] = [this.#descriptor, aheadBuffers[turn % 2]];
    this.#readingAhead =
      descriptor === undefined
        ? undefined
        : new Promise((resolve) =>
            read(descriptor, target, 0, AHEAD_BYTES, null, (error, count) =>
              resolve(error ?? target.subarray(0, count)),
            ),
          );
  }
}

/** A generator's chunks, of which the first was taken to look at. */
export async function* rejoined(
  first: IteratorResult<Uint8Array>,
  rest: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  if (!first.done) yield first.value;
  yield* rest;
}

/** Loaded on first use, to keep it out of every command's start-up. */
function gunzip(): import("node:zlib").Gunzip {
  return process.getBuiltinModule("node:zlib").createGunzip({ chunkSize: CHUNK_BYTES });
}
