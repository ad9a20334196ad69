// Drives the readers against their oracles with fresh seeds, until the time is up or one fails.
import { Command } from "commander";
import fc from "fast-check";
import { containerLogsAsPlain } from "../support/container-properties.js";
import { JSON_PROPERTIES } from "../support/json-properties.js";
import { anySplitAsUnary, matchesAsRe2, stencilsLoseNothing, storedOrNot } from "../support/pattern-properties.js";
import { damageIsPlaced, rulesReadAsWritten } from "../support/policy-properties.js";
import { anyEscapesAtAnySplit, rareEscapesAtAnySplit, secretGoneFromScreen } from "../support/terminal-properties.js";

const properties = {
  matchesAsRe2,
  anySplitAsUnary,
  stencilsLoseNothing,
  storedOrNot,
  secretGoneFromScreen,
  anyEscapesAtAnySplit,
  rareEscapesAtAnySplit,
  ...JSON_PROPERTIES,
  containerLogsAsPlain,
  rulesReadAsWritten,
  damageIsPlaced,
};

const values = new Command("npm run fuzz --")
  .option("--seconds <seconds>", "the time for all properties together", "600")
  .option("--only <text>", "run the properties whose names hold this", "")
  .option("--seed <number>", "repeat an earlier run")
  .parse()
  .opts();
const chosen = Object.entries(properties).filter(([name]) => name.includes(values.only));
const seed = Number(values.seed ?? Date.now() % 2 ** 31);

for (const [name, property] of chosen) {
  const interruptAfterTimeLimit = (Number(values.seconds) * 1000) / chosen.length;
  const details = await fc.check(property, { seed, numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit });
  console.log(`${name}: ${details.numRuns} runs from seed ${seed}${details.failed ? ", FAILED" : ""}`);
  if (details.failed) {
    console.log(JSON.stringify(details.counterexample), "\n", details.errorInstance);
    process.exitCode = 1;
  }
}
