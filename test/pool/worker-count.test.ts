import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { defaultWorkerCount } from "../../src/pool/workers.js";
import { scratch } from "../server/stock-client.js";

const v1 = (quota) => ({ "cpu/cpu.cfs_quota_us": `${quota}\n`, "cpu/cpu.cfs_period_us": "100000\n" });

test.each([
  [{ "cpu.max": "50000 100000\n" }, 64, 1],
  [{ "cpu.max": "250000 100000\n" }, 64, 2],
  [{ "cpu.max": "800000 100000\n" }, 64, 7],
  [{ "cpu.max": "800000 100000\n" }, 4, 3],
  [{ "cpu.max": "max 100000\n" }, 64, 4],
  [v1(300_000), 64, 2],
  [v1(-1), 64, 4],
  [{}, 64, 4],
  [{}, 1, 1],
])("%j on %i cores gives %i workers", (files, cores, workers) => {
  const root = scratch();
  mkdirSync(join(root, "cpu"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(root, name), content);
  expect(defaultWorkerCount(root, cores)).toBe(workers);
});
