import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createSanitizer } from "../dist/index.js";
import { expandSamples } from "../dist/policy/samples.js";
import type { Context, Suite } from "./harness/suite.js";
import { compare } from "./harness/timing.js";

const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const FILE_BYTES = 1e9;
const BLOCK_BYTES = 64 * 1024;
const SMALL_FILES = 10_000;
const SMALL_FILE_BYTES = 2000;
const sanitizer = await createSanitizer();
const SECRET_LINE = expandSamples("\npushed with ghp_{{A36}}\n");

// Not getrusage, whose peak includes that of the process that it was forked from.
const STATUS_FILE = "/proc/self/status";
const REPORT_STATUS = `data:text/javascript,import fs from "node:fs";
  process.on("exit", () => console.error(fs.readFileSync("${STATUS_FILE}", "utf8")))`;

/** With no environment, where NODE_EXTRA_CA_CERTS and its kin would slow a bare Node and flatter the ratio. */
function runNode(...args: string[]): string {
  const { status, stderr } = spawnSync(process.execPath, args, { env: {}, stdio: ["ignore", "ignore", "pipe"] });
  assert.equal(status, 0, String(stderr));
  return String(stderr);
}

async function checkOutput(path: string, piece: Uint8Array, copies: number): Promise<void> {
  const [wanted, got] = [createHash("sha1"), createHash("sha1")];
  for (let copy = 0; copy < copies; copy++) wanted.update(piece);
  const { stdout } = spawn(process.execPath, [MAIN, "filter", path], { stdio: ["ignore", "pipe", "inherit"] });
  for await (const chunk of stdout) got.update(chunk);
  assert.equal(got.digest("hex"), wanted.digest("hex"));
}

/** The library gets its blocks from memory. The command also has to start, read the file and write. */
async function measureLongFile({ corpora, seconds, row, skip }: Context, path: string): Promise<void> {
  const piece = Buffer.concat([corpora.logs, Buffer.from(SECRET_LINE)]);
  const copies = Math.ceil(FILE_BYTES / piece.length);
  for (let copy = 0; copy < copies; copy++) appendFileSync(path, piece);
  await checkOutput(path, sanitizer.sanitize(piece), copies);

  const inLibrary = (): void => {
    for (let copy = 0; copy < copies; copy++) {
      for (let at = 0; at < piece.length; at += BLOCK_BYTES) sanitizer.sanitize(piece.subarray(at, at + BLOCK_BYTES));
    }
  };
  const times = compare(seconds, () => runNode(MAIN, "filter", path), inLibrary);
  const [ours, theirs] = times.map((time) => (copies * piece.length) / 1e6 / time);
  row({ work: "`filter` on 1 GB", ours, theirs, unit: "MB/s", baseline: "the library", target: 0.7 });

  const work = "`filter` on 1 GB, peak memory";
  if (!existsSync(STATUS_FILE)) return skip(work, "it needs /proc");
  const peakKib = Number(/VmHWM:\s*(\d+)/.exec(runNode("--import", REPORT_STATUS, MAIN, "filter", path))?.[1]);
  row({ work, ours: peakKib / 1024, theirs: 150, unit: "MiB", baseline: "its budget", target: 1, lowerIsBetter: true });
}

function measureStartUp({ seconds, row }: Context, path: string): void {
  writeFileSync(path, SECRET_LINE);
  assert.equal(String(spawnSync(process.execPath, [MAIN, "filter", path]).stdout), "\npushed with ghp_***\n");
  const times = compare(
    seconds,
    () => runNode(MAIN, "filter", path),
    () => runNode("--eval", "0"),
  );
  const [ours, theirs] = times.map((time) => time * 1000);
  row({
    work: "`filter` on one line",
    ours,
    theirs,
    unit: "ms",
    baseline: "bare node",
    target: 3,
    lowerIsBetter: true,
  });
}

/** Each run writes a new copy. Deleting one would leave the file system busy during the next. */
function measureFolder({ corpora, seconds, row }: Context, folder: string): void {
  const input = join(folder, "small");
  const contentOf = (index: number): Buffer => {
    const at = (index * SMALL_FILE_BYTES) % (corpora.logs.length - SMALL_FILE_BYTES);
    return Buffer.concat([
      corpora.logs.subarray(at, at + SMALL_FILE_BYTES),
      Buffer.from(index % 100 ? "" : SECRET_LINE),
    ]);
  };
  const names = Array.from({ length: SMALL_FILES }, (_, index) => `${Math.floor(index / 100)}/${index}.log`);
  for (const [index, name] of names.entries()) {
    mkdirSync(dirname(join(input, name)), { recursive: true });
    writeFileSync(join(input, name), contentOf(index));
  }
  let copies = 0;
  const fresh = (): string => join(folder, `copy-${copies++}`);
  runNode(MAIN, "filter", "--out", fresh(), input);
  for (const [index, name] of names.entries())
    assert.deepEqual(readFileSync(join(folder, "copy-0", name)), Buffer.from(sanitizer.sanitize(contentOf(index))));

  const [ours, theirs] = compare(
    seconds,
    () => runNode(MAIN, "filter", "--out", fresh(), input),
    () => execFileSync("cp", ["-r", input, fresh()]),
  ).map((time) => time * 1000);
  const work = "`filter --out` on 10,000 files of 2 KB";
  row({ work, ours, theirs, unit: "ms", baseline: "`cp -r`", target: 3, lowerIsBetter: true });
}

export const suite: Suite = {
  title: "The command",
  async run(context) {
    const folder = mkdtempSync(join(tmpdir(), "scrubd-bench-"));
    try {
      measureStartUp(context, join(folder, "short.log"));
      measureFolder(context, folder);
      await measureLongFile(context, join(folder, "long.log"));
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
};
