// Uses node-pty's native calls, not its `spawn`, whose stream has three faults that matter here: it drops unread
// output 200 ms after the command exits, it blocks the process on a large paste, and in byte mode it leaves the
// terminal unaware of UTF-8, so that Backspace erases part of a letter.
import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { PassThrough, type Readable, Writable } from "node:stream";
import { ReadStream } from "node:tty";
import { EXIT_SIGNAL_BASE } from "../outcome.js";

const SAME_USER = -1;
const RETRY_WRITE_MS = 5;
const READ_BYTES = 64 * 1024;
// A terminal buffers far less than this, so anything further comes from a process that the command left running.
const MAX_DRAINED_BYTES = 1024 * 1024;

interface Size {
  readonly columns: number;
  readonly rows: number;
}

interface Binding {
  fork(
    file: string,
    args: readonly string[],
    env: readonly string[],
    cwd: string,
    columns: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    macHelperPath: string,
    onExit: (status: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(descriptor: number, columns: number, rows: number): void;
}

export interface PtyLibrary {
  readonly binding: Binding;
  readonly macHelperPath: string;
}

export interface Pty {
  readonly pid: number;
  readonly input: Writable;
  /** Ends after the last byte that the command wrote. */
  readonly output: Readable;
  readonly exited: Promise<number>;
  resize(size: Size): void;
}

/** Undefined where the optional library is not installed, and on Windows, where it has no such calls. */
export function loadPtyLibrary(): PtyLibrary | undefined {
  try {
    const require = createRequire(createRequire(import.meta.url).resolve("@lydell/node-pty"));
    const path = require.resolve(`@lydell/node-pty-${process.platform}-${process.arch}/pty.node`);
    return { binding: require(path), macHelperPath: join(dirname(path), "spawn-helper") };
  } catch {
    return undefined;
  }
}

export function spawnPty({ binding, macHelperPath }: PtyLibrary, [file, ...args]: readonly string[], size: Size): Pty {
  const env = Object.entries(process.env).map(([name, value]) => `${name}=${value}`);
  const output = new PassThrough();
  let onExit: (status: number) => void;
  const exited = new Promise<number>((resolve) => {
    onExit = resolve;
  });
  const { columns, rows } = size;
  const child = binding.fork(file, args, env, "", columns, rows, SAME_USER, SAME_USER, true, macHelperPath, finish);
  // While the command's side stays open there is no hang-up, which Node would take for the end of the output.
  const commandSide = openSync(child.pty, constants.O_RDWR | constants.O_NOCTTY);
  const reader = new ReadStream(child.fd);
  const input = writerTo(child.fd);
  reader.on("error", () => reader.unpipe()).pipe(output, { end: false });

  function finish(status: number, signal: number): void {
    input.destroy();
    if (!reader.destroyed) {
      reader.unpipe();
      for (let chunk = reader.read(); chunk !== null; chunk = reader.read()) output.write(chunk);
      for (const chunk of drain(child.fd)) output.write(chunk);
      reader.destroy();
    }
    closeSync(commandSide);
    output.end();
    onExit(signal === 0 ? status : EXIT_SIGNAL_BASE + signal);
  }

  function resize({ columns, rows }: Size): void {
    if (!reader.destroyed) binding.resize(child.fd, columns, rows);
  }

  return { pid: child.pid, input, output, exited, resize };
}

function* drain(descriptor: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  try {
    for (let total = 0; total < MAX_DRAINED_BYTES; ) {
      const length = readSync(descriptor, buffer);
      if (length === 0) return;
      total += length;
      yield Buffer.from(buffer.subarray(0, length));
    }
  } catch {
    // EAGAIN or EIO: there is nothing more to read.
  }
}

/** Waits for room without blocking: the command may need its output read before it reads again. */
function writerTo(descriptor: number): Writable {
  const writer = new Writable({ write: (chunk: Buffer, _encoding, done) => send(chunk, done) });
  function send(chunk: Buffer, done: () => void): void {
    if (writer.destroyed) return;
    try {
      const written = writeSync(descriptor, chunk);
      if (written < chunk.length) send(chunk.subarray(written), done);
      else done();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") setTimeout(send, RETRY_WRITE_MS, chunk, done);
      else done();
    }
  }
  return writer;
}
