// Builds dist/. Each step needs the output of the ones before it.
import { execSync } from "node:child_process";
import { rmSync } from "node:fs";

const steps = [
  "node scripts/build-search.js",
  "tsc -p tsconfig.build.json",
  `node --input-type=module -e "(await import('./dist/policy/compile/compile.js')).snapshotBuiltIns()"`,
  "node scripts/join-engine.js",
  "node scripts/bundle-command.js",
];

rmSync("dist", { recursive: true, force: true });
for (const step of steps) execSync(step, { stdio: ["ignore", process.stderr, process.stderr] });
