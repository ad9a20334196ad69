import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { constants as osConstants, tmpdir } from "node:os";
import { join } from "node:path";
import { type Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { isatty } from "node:tty";
import { EXIT_SIGNAL_BASE, isClosedPipe, outputError, systemError } from "../outcome.js";
import type { Outputs } from "./outputs.js";
import { forwardSignals } from "./signals.js";

interface RealPipe {
  readonly reader: Readable;
  readonly writeDescriptor: number;
}

/**
 * Node's "pipe" to a child is a socket, which Linux cannot open by name: `echo x >/dev/stderr` would fail.
 * Undefined where named pipes are not needed or cannot be made, as in a read-only container.
 */
function openRealPipes(count: number): RealPipe[] | undefined {
  if (process.platform !== "linux") return undefined;
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), "scrubd-"));
    const paths = Array.from({ length: count }, (_, index) => `${folder}/${index}`);
    execFileSync("mkfifo", paths, { stdio: "ignore" });
    return paths.map((path) => ({
      reader: new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false }),
      writeDescriptor: openSync(path, constants.O_WRONLY),
    }));
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true });
  }
}

/** Drops what cannot be written, as to a full disk. Lost diagnostics are no reason to end a command. */
function forgiving(destination: Writable): Writable {
  return new Writable({
    write: (chunk, _encoding, done) =>
      destination.write(chunk, (error) => done(error && isClosedPipe(error) ? error : null)),
  });
}

/** Standard output and standard error are separate streams: a write to one could otherwise cut a secret in the other. */
export async function runOnPipes(command: readonly string[], outputs: Outputs): Promise<number> {
  const destinations = [process.stdout, forgiving(process.stderr)];
  const stages = [outputs.forPipe("stdout", isatty(1)), outputs.forPipe("stderr", isatty(2))];
  const pipes = openRealPipes(destinations.length);
  const descriptors = pipes?.map(({ writeDescriptor }) => writeDescriptor) ?? (["pipe", "pipe"] as const);
  const child = spawn(command[0], command.slice(1), { stdio: ["inherit", ...descriptors] });
  for (const { writeDescriptor } of pipes ?? []) closeSync(writeDescriptor);
  const sources = pipes?.map(({ reader }) => reader) ?? ([child.stdout, child.stderr] as Readable[]);

  const exited = once(child, "exit").then(
    ([status, signal]): number => status ?? EXIT_SIGNAL_BASE + osConstants.signals[signal as NodeJS.Signals],
    (error) => Promise.reject(systemError("cannot start the command", error)),
  );
  const relays = sources.map((source, index) =>
    pipeline(source, ...stages[index], destinations[index], { end: false }).catch((error) => {
      // The command finds its own pipe closed next, as it would without us.
      if (!isClosedPipe(error)) throw outputError(error);
    }),
  );
  try {
    const signals = child.pid && forwardSignals(child.pid, exited, [0, 1, 2].some(isatty));
    const [status] = await Promise.all([exited, signals, ...relays]);
    return status;
  } finally {
    // After a failure, nobody would see what the command goes on to do.
    child.kill();
    for (const stream of [...sources, ...stages.flat()]) stream.destroy();
  }
}
