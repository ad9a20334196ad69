// The options of `filter` and `exec`. Each loads its modules inside its action, so that `--help` starts fast.
import { type Command, Option } from "commander";
import type { ExecFlags } from "./exec/outputs.js";
import type { FilterFlags } from "./filter/sanitize-input.js";
import { FORMATS } from "./formats.js";
import { size } from "./serve/values.js";

const FILTER_HELP = `
Examples:
  scrubd filter app.log > clean.log
  tail -f app.log | scrubd filter
  scrubd filter --profile pii events.jsonl
  scrubd filter --out bundle --report findings.jsonl /var/log/app
  scrubd filter --check src config
  scrubd filter --server 127.0.0.1:50051 < app.log

Exit status: 0 done, 1 something was found (with --check or --fail-on-match), 2 an error or a file left out.`;

const EXEC_HELP = `
Examples:
  scrubd exec -- ./deploy.sh production
  scrubd exec -- bash
  scrubd exec --summary --fail-on-match --secret-env LICENCE -- npm test
  scrubd exec --format jsonl -- node mcp-server.js

It also hides the values of secret-looking variables, such as DB_PASSWORD and NPM_TOKEN.
Exit status: the command's; 125 if scrubd failed, 126 if the command cannot run, 127 if it was not found.`;

function addSharedOptions(command: Command, formatHelp: string): Command {
  const collect = (name: string, names: string[] = []): string[] => [...names, name];
  return command
    .addOption(new Option("--format <format>", formatHelp).choices(FORMATS))
    .option("--secret-env <name>", "hide this variable's value too; may be repeated", collect)
    .option("--summary", "print the matches of each rule to standard error")
    .option("--report <file>", "write each finding's place and rule there, as JSON Lines")
    .option("--fail-on-match", "exit with 1 if anything was hidden")
    .option(
      "--max-message-bytes <size>",
      "the largest JSON document or line (default: 4MiB; 1GiB for a .json file)",
      size(1024),
    )
    .option("--profile <name>", "which rules to apply", "default")
    .addOption(new Option("--policy <file>", "a policy file that defines profiles").conflicts("server"))
    .option("--server <address>", "use the daemon at HOST:PORT or unix:PATH, with its policy")
    .option("--tls", "reach the daemon over TLS")
    .addOption(new Option("--tls-ca <file>", "trust this authority, not the system's").implies({ tls: true }))
    .addOption(new Option("--tls-cert <file>", "the client's certificate, for mutual TLS").implies({ tls: true }))
    .addOption(new Option("--tls-key <file>", "that certificate's key").implies({ tls: true }));
}

export function addFilterCommand(program: Command): void {
  const command = program
    .command("filter")
    .description("sanitize files, folders or standard input")
    .argument("[path...]", "read in order; - or none for standard input")
    .option("--out <folder>", "write a sanitized copy of each file there, not to standard output")
    .addOption(
      new Option("--check", "write no text: list the findings, and exit with 1 if there is any").conflicts("out"),
    );
  addSharedOptions(command, "default: by the file's extension, else text")
    .addHelpText("after", FILTER_HELP)
    .action(async (paths: string[], flags: FilterFlags) => {
      process.exitCode = await (await import("./filter/run.js")).runFilter(paths, flags);
    });
}

export function addExecCommand(program: Command): void {
  const command = program
    .command("exec")
    .description("run a command with its output sanitized")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the program and its arguments")
    .passThroughOptions();
  addSharedOptions(command, "of the command's output (default: text)")
    .addHelpText("after", EXEC_HELP)
    .action(async (words: string[], flags: ExecFlags) => {
      process.exitCode = await (await import("./exec/run.js")).runExec(words, flags);
    });
}
