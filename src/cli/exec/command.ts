import type { Command } from "commander";
import type { BackendFlags } from "../backend/backend.js";
import { addBackendOptions } from "../backend/choose.js";

const EXAMPLES = `
Examples:
  scrubd exec -- ./deploy.sh production
  scrubd exec -- bash
  scrubd exec --server 127.0.0.1:50051 -- npm test

It also hides the values of secret-looking variables, such as DB_PASSWORD and NPM_TOKEN.
Exit status: the command's; 125 if scrubd failed, 126 if the command cannot run, 127 if it was not found.`;

export function addExecCommand(program: Command): void {
  const command = program
    .command("exec")
    .description("run a command with its output sanitized")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the program and its arguments")
    .passThroughOptions();
  addBackendOptions(command)
    .addHelpText("after", EXAMPLES)
    .action(async (words: string[], flags: BackendFlags) => {
      process.exitCode = await (await import("./run.js")).runExec(words, flags);
    });
}
