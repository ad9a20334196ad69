import { Command, Option } from "commander";
import type { Sizes } from "./scenario.js";
import { SCENARIOS } from "./scenarios.js";

const names = Object.keys(SCENARIOS);
const options = new Command("npm run soak --")
  .description("Puts real daemons under load on loopback, and checks their answers, memory and liveness.")
  .addOption(new Option("--only <scenario...>", "the scenarios to run").choices(names).default(names))
  .option("--stream-gigabytes <n>", "the length of each long stream", Number, 10)
  .option("--cancelled-streams <n>", "how many streams to cancel", Number, 100_000)
  .option("--search-seconds <n>", "how long to try generated inputs", Number, 60)
  .option("--seed <n>", "the first generated input", Number, 1)
  .option("--minutes <n>", "fail after this long", Number, 15)
  .parse()
  .opts<Sizes & { only: string[]; minutes: number }>();

setTimeout(() => {
  throw new Error(`the soak did not finish in ${options.minutes} minutes`);
}, options.minutes * 60_000).unref();

for (const name of options.only) {
  for (const { check, found, passed } of await SCENARIOS[name](options)) {
    console.log(`${passed ? "ok  " : "FAIL"}  ${check}: ${found}`);
    if (!passed) process.exitCode = 1;
  }
}
