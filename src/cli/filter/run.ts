import { fstatSync } from "node:fs";
import { isatty } from "node:tty";
import { ScrubdError } from "../../errors.js";
import type { Format } from "../../formats/sanitize.js";
import type { Backend, BackendFlags } from "../backend/backend.js";
import { openBackend } from "../backend/choose.js";
import { EXIT_FOUND, isClosedPipe, isScrubdError, outputError } from "../outcome.js";
import { findInput, type Input, readChunks, STDIN } from "./input.js";
import { Progress } from "./progress.js";
import { Tally } from "./tally.js";
import { refuseUnreadable } from "./unreadable.js";

export interface FilterFlags extends BackendFlags {
  readonly format?: Format;
  readonly summary?: boolean;
  readonly failOnMatch?: boolean;
  readonly maxMessageBytes: number;
}

interface Run {
  readonly backend: Backend;
  readonly maxMessageBytes: number;
  readonly tally: Tally;
  readonly progress: Progress | undefined;
}

/** Returns the exit status. */
export async function runFilter(paths: readonly string[], flags: FilterFlags): Promise<number> {
  const inputs = (paths.length > 0 ? paths : [STDIN]).map((path) => findInput(path, flags.format));
  refuseOwnOutput(inputs);
  const backend = await openBackend(flags);
  const run = { backend, maxMessageBytes: flags.maxMessageBytes, tally: new Tally(), progress: progressOf(inputs) };
  try {
    await writeOut(sanitizeAll(inputs, run));
  } finally {
    run.progress?.erase();
    // A read may still be waiting on a quiet pipe, which would keep the process alive.
    if (inputs.some(({ path, stats }) => path === STDIN && !stats.isFile())) process.stdin.destroy();
  }
  if (flags.summary) process.stderr.write(run.tally.summary());
  return flags.failOnMatch && run.tally.redactions > 0 ? EXIT_FOUND : 0;
}

async function* sanitizeAll(inputs: readonly Input[], run: Run): AsyncGenerator<Uint8Array> {
  const { backend, tally, progress } = run;
  for (const input of inputs) {
    try {
      const readable = refuseUnreadable(readChunks(input));
      const chunks = progress?.watch(readable) ?? readable;
      if (input.format === "json") {
        const sanitized = await backend.sanitizeDocument(await readDocument(chunks, run.maxMessageBytes));
        tally.add(sanitized);
        yield sanitized.output;
      } else {
        yield* backend.sanitizeChunks(chunks, input.format, (redacted) => tally.add(redacted));
      }
    } catch (error) {
      throw isScrubdError(error) ? new ScrubdError(error.code, `${input.name}: ${error.message}`) : error;
    }
  }
}

async function readDocument(chunks: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const copies: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) {
      const remedy = "raise --max-message-bytes, or use --format jsonl or text, which take any length";
      throw new ScrubdError("RESOURCE_EXHAUSTED", `the JSON document is over ${maxBytes} bytes; ${remedy}`);
    }
    copies.push(Buffer.from(chunk));
  }
  return Buffer.concat(copies);
}

/** Waits for each write, because the chunk's memory is then reused. Stops quietly when the reader has left. */
async function writeOut(chunks: AsyncIterable<Uint8Array>): Promise<void> {
  // The error also reaches the callback below.
  process.stdout.on("error", () => {});
  for await (const chunk of chunks) {
    if (chunk.length === 0) continue;
    const error = await new Promise((resolve) => process.stdout.write(chunk, resolve));
    if (error && isClosedPipe(error)) return;
    if (error) throw outputError(error);
  }
}

/** With `>>` the file would grow until the disk is full. */
function refuseOwnOutput(inputs: readonly Input[]): void {
  const output = fstatSync(1);
  const same = output.isFile() && inputs.find(({ stats }) => stats.dev === output.dev && stats.ino === output.ino);
  if (same) throw new ScrubdError("INVALID_ARGUMENT", `${same.name}: is also the output; write to another file`);
}

/** Not when the output goes to the terminal, or to a pager that may be drawing on it. */
function progressOf(inputs: readonly Input[]): Progress | undefined {
  if (!isatty(2) || isatty(1) || fstatSync(1).isFIFO()) return undefined;
  const isSizeKnown = inputs.every(({ stats }) => stats.isFile());
  return new Progress(process.stderr, isSizeKnown ? inputs.reduce((sum, { stats }) => sum + stats.size, 0) : undefined);
}
