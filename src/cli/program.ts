// Each command loads its heavy modules inside its action, so that none pays for another's start-up.
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { addExecCommand, addFilterCommand } from "./commands.js";
import { complain, EXIT_ERROR, isClosedPipe, outputError } from "./outcome.js";
import { addRulesCommand } from "./rules.js";
import { addServeCommand } from "./serve/command.js";

export function runProgram(): void {
  const { version, description } = createRequire(import.meta.url)("../../package.json");

  const program = new Command("scrubd")
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("(add --help for usage)")
    .exitOverride();

  // Declaring a command's options takes time too, and only the help needs them all.
  const commands = { serve: addServeCommand, filter: addFilterCommand, exec: addExecCommand, rules: addRulesCommand };
  const named = Object.entries(commands).find(([name]) => name === process.argv[2])?.[1];
  for (const add of named ? [named] : Object.values(commands)) add(program);

  // For help and listings. A command that relays output listens for itself, because it must also stop.
  process.stdout.on("error", (error) => {
    if (isClosedPipe(error) || process.stdout.listenerCount("error") > 1) return;
    complain(outputError(error));
    process.exitCode = EXIT_ERROR;
  });

  // With nowhere to complain, a message is lost. That changes neither the output nor the exit status.
  process.stderr.on("error", () => {});

  program.parseAsync().catch((error: unknown) => {
    // Commander has printed its own message, and throws after --help too.
    if (!(error instanceof CommanderError)) complain(error);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_ERROR;
  });
}
