import { accessSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isatty } from "node:tty";
import { openBackend } from "../backend/open.js";
import { discoverValues } from "../environment.js";
import { Findings } from "../findings.js";
import { complain, EXIT_CANNOT_RUN, EXIT_EXEC_FAILED, EXIT_FOUND, EXIT_NOT_FOUND } from "../outcome.js";
import { runOnPipes } from "./on-pipes.js";
import { runOnTerminal } from "./on-terminal.js";
import { type ExecFlags, Outputs } from "./outputs.js";
import { loadPtyLibrary } from "./pty.js";

/** Why a command will not start, as an errno name. A terminal's child could only report it as status 1. */
function whyNotRunnable(command: string): "ENOENT" | "EACCES" | undefined {
  const folders = (process.env.PATH ?? "/usr/bin:/bin").split(delimiter);
  const places = command.includes("/") ? [command] : folders.map((folder) => join(folder, command));
  const present = places.filter((path) => existsSync(path));
  if (present.length === 0) return "ENOENT";
  return present.some(isProgram) ? undefined : "EACCES";
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function runCommand(command: readonly string[], { format = "text" }: ExecFlags, outputs: Outputs): Promise<number> {
  // A terminal has one input and one output, so it could not honour a redirection.
  if (format === "text" && [0, 1, 2].every(isatty)) {
    const library = loadPtyLibrary();
    if (library) return runOnTerminal(library, command, outputs);
    complain("the optional package @lydell/node-pty is not available, so the command writes to pipes");
  }
  return runOnPipes(command, outputs);
}

/** Returns the exit status. */
export async function runExec(command: readonly string[], flags: ExecFlags): Promise<number> {
  try {
    const backend = await openBackend(flags);
    const known = await discoverValues(backend, flags.secretEnv);
    const obstacle = process.platform === "win32" ? undefined : whyNotRunnable(command[0]);
    if (obstacle) {
      // The word itself is left out: it may be a misplaced `TOKEN=value`, or a whole command line in quotes.
      complain(obstacle === "ENOENT" ? "command not found" : "the command is not executable");
      return obstacle === "ENOENT" ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    }
    const findings = new Findings(flags);
    const status = await runCommand(command, flags, new Outputs(backend, flags, findings, known));
    findings.close();
    return status === 0 && findings.failed ? EXIT_FOUND : status;
  } catch (error) {
    complain(error);
    return EXIT_EXEC_FAILED;
  }
}
