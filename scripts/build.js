// Builds dist/. Each step needs the output of the ones before it.
import { execSync } from "node:child_process";
import { rmSync } from "node:fs";

const steps = [
  "node scripts/build-search.js",
  "tsc -p tsconfig.build.json",
  "node dist/policy/compile/write-snapshots.js",
  "node scripts/bundle-command.js",
];

rmSync("dist", { recursive: true, force: true });
for (const step of steps) execSync(step, { stdio: ["ignore", process.stderr, process.stderr] });
