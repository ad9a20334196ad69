import { expect } from "vitest";
import { MAIN, run } from "./command.js";

const MARKER = /\[REDACTED:[\w-]+\]|Bearer \*{3}/g;

/** Expects `filter` to put a marker in the place of each of these values, and to change nothing else. */
export async function expectOnlyHidden(format: string, input: string, secrets: string[]) {
  for (const secret of secrets) expect(input).toContain(secret);
  const { stdout, stderr } = await run(process.execPath, [MAIN, "filter", "--format", format], { input });
  expect(stderr).toBe("");
  const lines = (text: string) => text.replaceAll("Bearer █", "█").split(/(?<=[,\n])/);
  expect(lines(stdout.replace(MARKER, "█"))).toEqual(
    lines(secrets.reduce((text, secret) => text.replaceAll(secret, "█"), input)),
  );
}
