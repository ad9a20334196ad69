// Runs the built command, or any other program, and collects what it writes.
import { type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { expandSamples } from "../../src/policy/samples.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const MAIN = join(ROOT, "dist/cli/main.js");
export const TOKEN = expandSamples("ghp_{{A36}}");

/** Retries an assertion for as long as a busy machine may need. */
export const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

export function start(program: string, args: string[], options: SpawnOptions = {}) {
  const child = spawn(program, args, { ...options, stdio: "pipe" });
  const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  child.stdout.on("data", (chunk) => chunks.stdout.push(chunk));
  child.stderr.on("data", (chunk) => chunks.stderr.push(chunk));
  child.stdin.on("error", () => {});
  onTestFinished(() => void child.kill());
  const stdout = () => Buffer.concat(chunks.stdout).toString();
  const finished = once(child, "close").then(([status]) => ({
    status,
    stdout: stdout(),
    stderr: Buffer.concat(chunks.stderr).toString(),
    bytes: Buffer.concat(chunks.stdout),
  }));
  return { child, stdout, finished };
}

export function run(program: string, args: string[], options: SpawnOptions & { input?: string | Uint8Array } = {}) {
  const { child, finished } = start(program, args, options);
  child.stdin.end(options.input);
  return finished;
}

/** The first python3 on PATH that can import these modules. */
export function pythonWith(modules: string): string {
  const pythons = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "python3"));
  const python = pythons.find((path) => spawnSync(path, ["-c", `import ${modules}`]).status === 0);
  if (python === undefined) throw new Error(`no python3 on PATH can import ${modules}`);
  return python;
}

export const scrubd = (args: string[], options?: Parameters<typeof run>[2]) =>
  run(process.execPath, [MAIN, ...args], options);

/** A folder with these files, which lasts until the test ends. */
export function folderWith(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "scrubd-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
