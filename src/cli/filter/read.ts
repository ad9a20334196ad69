// Reads one input as text: decompressed if it is gzip, and refused if no rule could see into it.
import { closeSync, constants, createReadStream, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { ScrubdError } from "../../errors.js";
import { HEAD_BYTES, isBinaryFile, sampleOf, unreadableOf } from "../../formats/unreadable.js";
import { through } from "../backend/backend.js";
import { isScrubdError, systemError } from "../outcome.js";
import { type Input, STDIN } from "./inputs.js";

// Large enough to make the system calls cheap, small enough to be scanned while still in the processor's cache.
const CHUNK_BYTES = 256 * 1024;
/** How long blocking reads may keep signals, timers and other threads' messages waiting. */
const TURN_MS = 10;

/** A thread reads one file at a time. A file never makes it wait, so this beats a stream's allocations and thread hops. */
const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
let turnEndsAt = 0;

export class Reader {
  /** Undefined for a pipe. */
  readonly stats: Stats | undefined;
  /** Known once the first chunk has been read. */
  compressed = false;
  /** Whether the file ended with the chunk that was read last. */
  #ended = false;
  readonly #input: Input;
  #descriptor: number | undefined;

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

  close(): void {
    if (this.#descriptor) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  async *#raw(onRead: (bytes: number) => void): AsyncGenerator<Uint8Array, void> {
    const { path, kind } = this.#input;
    if (kind === "pipe") {
      for await (const chunk of path === STDIN ? process.stdin : createReadStream(path)) {
        onRead(chunk.length);
        yield chunk;
      }
    }
    // After a failure, gunzip may still ask for more. By then the descriptor and the buffer are the next file's.
    while (this.#descriptor !== undefined && !this.#ended) {
      let length = 0;
      while (length < CHUNK_BYTES && !this.#ended) {
        const read = readSync(this.#descriptor, buffer, length, CHUNK_BYTES - length, null);
        this.#ended = read === 0;
        length += read;
      }
      if (length === 0) return;
      onRead(length);
      if (performance.now() > turnEndsAt) turnEndsAt = await setImmediate(performance.now() + TURN_MS);
      yield buffer.subarray(0, length);
    }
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
