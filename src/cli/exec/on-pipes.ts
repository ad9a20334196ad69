import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { constants } from "node:os";
import { type Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { isatty } from "node:tty";
import type { Backend } from "../backend/backend.js";
import { EXIT_SIGNAL_BASE } from "../exit-status.js";
import { isClosedPipe, outputError, systemError } from "../system-error.js";
import { openRealPipes } from "./real-pipes.js";
import { forwardSignals } from "./signals.js";

/** Drops what cannot be written, as to a full disk. Lost diagnostics are no reason to end a command. */
function forgiving(destination: Writable): Writable {
  return new Writable({
    write: (chunk, _encoding, done) =>
      destination.write(chunk, (error) => done(error && isClosedPipe(error) ? error : null)),
  });
}

/** Standard output and standard error are separate streams: a write to one could otherwise cut a secret in the other. */
export async function runOnPipes(command: readonly string[], backend: Backend, secrets: string[]): Promise<number> {
  const destinations = [process.stdout, forgiving(process.stderr)];
  const sanitizers = [process.stdout, process.stderr].map(({ isTTY }) =>
    backend.createStream({ secrets, terminal: isTTY ? { columns: 0 } : undefined }),
  );
  const pipes = openRealPipes(destinations.length);
  const outputs = pipes?.map(({ writeDescriptor }) => writeDescriptor) ?? (["pipe", "pipe"] as const);
  const child = spawn(command[0], command.slice(1), { stdio: ["inherit", ...outputs] });
  for (const { writeDescriptor } of pipes ?? []) closeSync(writeDescriptor);
  const sources = pipes?.map(({ reader }) => reader) ?? ([child.stdout, child.stderr] as Readable[]);

  const exited = once(child, "exit").then(
    ([status, signal]): number => status ?? EXIT_SIGNAL_BASE + constants.signals[signal as NodeJS.Signals],
    (error) => Promise.reject(systemError("cannot start the command", error)),
  );
  const relays = sources.map((source, index) =>
    pipeline(source, sanitizers[index], destinations[index], { end: false }).catch((error) => {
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
    for (const stream of [...sources, ...sanitizers]) stream.destroy();
  }
}
