// Counts the named values that leak, and the lines of clean text that change.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import type { Sanitizer } from "../../src/index.js";
import { leaks, samples, seeded } from "./grid.js";

/** The most that may leak, in percent. */
const TARGETS = { generated: 0.5, chosen: 2 };
const WORST_SHOWN = 5;

const options = new Command("npm run accuracy --")
  .description("Measures leaks over a grid of named values, and false hits in text that holds no secret.")
  .option("--clean <folder...>", "folders of text with no secret in it", [] as string[])
  .option("--baseline <checkout>", "another built checkout, to measure beside this one")
  .option("--seed <number>", "for the values", Number, 1)
  .option("--show", "print each leak and each changed line")
  .parse()
  .opts<{ clean: string[]; baseline?: string; seed: number; show?: boolean }>();

async function sanitizerIn(checkout: string): Promise<Sanitizer> {
  const { createSanitizer } = await import(pathToFileURL(resolve(checkout, "dist/index.js")).href);
  return createSanitizer({ profile: "secrets" });
}

/** By group, and by each place on each axis within it: the percentage that leaks. */
function leakRates(sanitizer: Sanitizer, show = false): Map<string, { percent: number; count: number }> {
  const tallies = new Map<string, [number, number]>();
  for (const sample of samples(seeded(options.seed))) {
    const output = sanitizer.sanitize(sample.text);
    const leaked = leaks(sample, output);
    if (leaked && show) console.log(`leak: ${JSON.stringify(output)}`);
    for (const key of [
      sample.group,
      ...Object.entries(sample.axes).map(([axis, place]) => `${sample.group}, ${axis}: ${place}`),
    ]) {
      const [leakCount, count] = tallies.get(key) ?? [0, 0];
      tallies.set(key, [leakCount + Number(leaked), count + 1]);
    }
  }
  return new Map([...tallies].map(([key, [leakCount, count]]) => [key, { percent: (100 * leakCount) / count, count }]));
}

function falseHits(sanitizer: Sanitizer, folder: string, show = false): number {
  let hits = 0;
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    const bytes = entry.isFile() ? readFileSync(file) : undefined;
    if (!bytes || bytes.includes(0)) continue;
    const { findings, redactions } = sanitizer.inspect(bytes);
    hits += redactions;
    for (const { rule, start, end } of show ? findings : []) {
      const [before, value, after] = [
        [Math.max(start - 60, 0), start],
        [start, Math.min(end, start + 80)],
        [end, end + 30],
      ].map(([from, to]) => bytes.toString("utf8", from, to));
      console.log(`hit: ${file} ${rule} ${JSON.stringify(`${before}«${value}»${after}`)}`);
    }
  }
  return hits;
}

const own = await sanitizerIn(".");
const baseline = options.baseline === undefined ? undefined : await sanitizerIn(options.baseline);
const [rates, baselineRates] = [leakRates(own, options.show), baseline && leakRates(baseline)];
const beside = (figure: string | number | undefined): string => (figure === undefined ? "" : ` (baseline ${figure})`);
const rateOf = (key: string): string =>
  `${rates.get(key)?.percent.toFixed(2)}%${beside(baselineRates?.get(key)?.percent.toFixed(2))}`;

for (const [group, target] of Object.entries(TARGETS)) {
  const { percent = 0, count } = rates.get(group) ?? {};
  console.log(`${group} values: ${rateOf(group)} of ${count} leak, and at most ${target}% may. The worst:`);
  const worst = [...rates].filter(([key]) => key.startsWith(`${group},`)).sort(([, a], [, b]) => b.percent - a.percent);
  for (const [key] of worst.slice(0, WORST_SHOWN)) console.log(`  ${key.slice(group.length + 2)}: ${rateOf(key)}`);
  if (percent > target) process.exitCode = 1;
}
for (const folder of options.clean) {
  const [hits, baselineHits] = [falseHits(own, folder, options.show), baseline && falseHits(baseline, folder)];
  console.log(`${folder}: ${hits} hits${beside(baselineHits)}`);
  if (baselineHits !== undefined && hits > baselineHits) process.exitCode = 1;
}
