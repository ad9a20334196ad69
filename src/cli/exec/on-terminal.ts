import { spawnSync } from "node:child_process";
import { pipeline } from "node:stream/promises";
import { outputError } from "../outcome.js";
import type { Outputs } from "./outputs.js";
import { type PtyLibrary, spawnPty } from "./pty.js";
import { forwardSignals, signalCommand } from "./signals.js";

/** The command gets a terminal of its own, and ours only carries bytes: Ctrl-C and line editing happen over there. */
export async function runOnTerminal(
  library: PtyLibrary,
  command: readonly string[],
  outputs: Outputs,
): Promise<number> {
  const { stdin: keyboard, stdout: screen } = process;
  const [watcher, sanitizer] = outputs.forTerminal(screen.columns);
  keyboard.setRawMode(true);
  // Node's raw mode still turns LF into CR LF, which misplaces a full-screen program's cursor.
  spawnSync("stty", ["-opost"], { stdio: ["inherit", "ignore", "ignore"] });

  const pty = spawnPty(library, command, screen);
  const resize = (): void => {
    sanitizer.resize(screen.columns);
    pty.resize(screen);
  };
  screen.on("resize", resize);
  keyboard.on("data", (input: Buffer) => sanitizer.typed(input));
  // When our terminal goes away, the SIGHUP that follows is passed on.
  keyboard.on("error", () => {}).pipe(pty.input, { end: false });
  void forwardSignals(pty.pid, pty.exited, false);
  try {
    await pipeline(pty.output, watcher, sanitizer, screen, { end: false });
    return await pty.exited;
  } catch (error) {
    signalCommand(pty.pid, "SIGHUP");
    throw outputError(error);
  } finally {
    screen.off("resize", resize);
    keyboard.setRawMode(false).destroy();
  }
}
