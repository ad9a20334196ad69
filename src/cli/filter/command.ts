import { type Command, Option } from "commander";
import { DEFAULT_LIMITS } from "../../limits.js";
import { addBackendOptions } from "../backend/choose.js";
import { size } from "../serve/values.js";
import type { FilterFlags } from "./run.js";

const EXAMPLES = `
Examples:
  scrubd filter app.log > clean.log
  tail -f app.log | scrubd filter
  scrubd filter --profile pii events.jsonl
  scrubd filter --summary --fail-on-match build.log > /dev/null
  scrubd filter --server 127.0.0.1:50051 < app.log

Exit status: 0 done, 1 something was hidden (with --fail-on-match), 2 an error.`;

export function addFilterCommand(program: Command): void {
  const command = program
    .command("filter")
    .description("sanitize files or standard input to standard output")
    .argument("[file...]", "read in order; - or none for standard input")
    .addOption(
      new Option("--format <format>", "default: by the file's extension, else text").choices(["text", "json", "jsonl"]),
    )
    .option("--summary", "print the matches of each rule to standard error")
    .option("--fail-on-match", "exit with 1 if anything was hidden")
    .addOption(
      new Option("--max-message-bytes <size>", "the largest JSON document or line")
        .argParser(size(1024))
        .default(DEFAULT_LIMITS.maxMessageBytes, `${DEFAULT_LIMITS.maxMessageBytes / 2 ** 20}MiB`),
    );
  addBackendOptions(command)
    .addHelpText("after", EXAMPLES)
    .action(async (paths: string[], flags: FilterFlags) => {
      process.exitCode = await (await import("./run.js")).runFilter(paths, flags);
    });
}
