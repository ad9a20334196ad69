import { type ExecFileSyncOptions, execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { readCorpora } from "./harness/corpora.js";
import { publish } from "./harness/publish.js";
import { cellsOf, type Report, render } from "./harness/report.js";
import type { Suite } from "./harness/suite.js";

const SUITES = ["engine", "hostile", "terminal", "known", "json", "grpc", "http", "models", "otlp", "client", "filter"];

interface Options {
  readonly only: string[];
  readonly logs?: string;
  readonly source?: string;
  readonly terminal?: string;
  readonly gitleaks?: string;
  readonly node?: string;
  readonly seconds: number;
  readonly publish?: boolean;
  readonly reportTo?: string;
}

const options = new Command("npm run bench --")
  .description("Measures scrubd beside its baselines, and prints the worst gap first.")
  .addOption(new Option("--only <suite...>", "the suites to run").choices(SUITES).default(SUITES))
  .option("--logs <folder>", "log files (default: generated lines)")
  .option("--source <folder>", "source code and prose (default: node_modules)")
  .option("--terminal <folder>", "raw terminal recordings (default: generated output)")
  .option("--gitleaks <file>", "a gitleaks.toml, as the large rule set")
  .option("--node <file>", "the Node of the container image, for idle memory (default: this one)")
  .option("--seconds <seconds>", "the time for each comparison", Number, 2)
  .option("--publish", "write the results into docs/performance.md")
  .addOption(new Option("--report-to <file>").hideHelp())
  .parse()
  .opts<Options>();

const report: Report = { rows: [], facts: [], skipped: [] };

async function runHere(name: string): Promise<void> {
  const { suite } = (await import(`./${name}.js`)) as { suite: Suite };
  await suite.run({
    corpora: readCorpora(options),
    gitleaksPath: options.gitleaks,
    imageNode: options.node,
    seconds: options.seconds,
    row(row) {
      console.error(cellsOf(row).join("   "));
      report.rows.push({ ...row, group: suite.title });
    },
    fact: (what, value) => report.facts.push([what, value]),
    skip: (work, why) => report.skipped.push([work, why]),
  });
}

/** In a process of its own, so that no suite inherits another's heap or compiled code. */
function runApart(name: string): void {
  const folder = mkdtempSync(join(tmpdir(), "scrubd-bench-"));
  const file = join(folder, "report.json");
  const flags = (["logs", "source", "terminal", "gitleaks", "node", "seconds"] as const).flatMap((flag) =>
    options[flag] === undefined ? [] : [`--${flag}`, String(options[flag])],
  );
  const inherit: ExecFileSyncOptions = { stdio: "inherit" };
  execFileSync(
    process.execPath,
    [...process.execArgv, process.argv[1], ...flags, "--report-to", file, "--only", name],
    inherit,
  );
  const { rows, facts, skipped }: Report = JSON.parse(readFileSync(file, "utf8"));
  rmSync(folder, { recursive: true });
  report.rows.push(...rows);
  report.facts.push(...facts);
  report.skipped.push(...skipped);
}

if (options.reportTo) {
  await runHere(options.only[0]);
  writeFileSync(options.reportTo, JSON.stringify(report));
} else {
  report.facts.push(["Machine", `${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}`]);
  for (const name of options.only) runApart(name);
  console.log(`\n${render(report)}`);
  if (options.publish) publish(report);
}
