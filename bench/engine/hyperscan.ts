import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export interface Database {
  /** The indexes of the patterns that Hyperscan accepted. */
  readonly accepted: readonly number[];
  readonly compileSeconds: number;
  /** The seconds that the best pass took. */
  time(text: Uint8Array, blockBytes: number, seconds: number): number;
  /** Every end of every match, counted from its block's start. */
  matches(text: Uint8Array, blockBytes: number): [block: number, pattern: number, end: number][];
}

export type Compile = (patterns: readonly string[]) => Database;

/** Builds the C driver. Undefined where there is no compiler or no libhyperscan-dev. */
export function findHyperscan(): Compile | undefined {
  const folder = mkdtempSync(join(tmpdir(), "scrubd-hyperscan-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const driver = join(folder, "driver");
  const source = fileURLToPath(new URL("hyperscan.c", import.meta.url));
  if (spawnSync("cc", ["-O2", "-I/usr/include/hs", source, "-lhs", "-o", driver]).status !== 0) return undefined;

  const input = join(folder, "input");
  const run = (...args: (string | number)[]): string[] =>
    execFileSync(driver, args.map(String), { encoding: "utf8", maxBuffer: 2 ** 28 }).match(/.+/g) ?? [];
  let databases = 0;
  return (patterns) => {
    const database = join(folder, `database-${databases++}`);
    writeFileSync(input, patterns.map((pattern) => `${pattern}\0`).join(""));
    const started = performance.now();
    const accepted = run("compile", input, database).map(Number);
    return {
      accepted,
      compileSeconds: (performance.now() - started) / 1000,
      time(text, blockBytes, seconds) {
        writeFileSync(input, text);
        return Number(run("scan", database, input, blockBytes, seconds * 1000)[0]);
      },
      matches(text, blockBytes) {
        writeFileSync(input, text);
        return run("list", database, input, blockBytes).map(
          (line) => line.split(" ").map(Number) as [number, number, number],
        );
      },
    };
  };
}
