import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { sanitize } from "../../src/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { loadProfile, PolicyError } from "../../src/policy/load.js";

export const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** Writes files into a folder that lasts for one test, and returns the path of the first. */
export function writeFiles(files: Record<string, string | Uint8Array>): string {
  const folder = mkdtempSync(join(tmpdir(), "scrubd-policy-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, Object.keys(files)[0]);
}

/** A policy with the one profile `p`, whose keys start on line 3. */
export const profileWith = (...lines: string[]) => `profiles:\n  p:\n${lines.map((line) => `    ${line}\n`).join("")}`;

/** A policy with the one rule `r`, whose further keys start on line 6. */
export const ruleWith = (...lines: string[]) =>
  profileWith("use: []", "rules:", "  - id: r", ...lines.map((line) => `    ${line}`));

/** Loads profile `p`. Messages come without the folder's name. */
export async function load(policy: string | Uint8Array, others = {}) {
  const path = writeFiles({ "policy.yaml": policy, ...others });
  const shorten = (message: string) => message.replaceAll(dirname(path) + sep, "");
  const warnings: string[] = [];
  try {
    return { profile: await loadProfile("p", path, (warning) => warnings.push(shorten(warning))), warnings };
  } catch (error) {
    expect(error).toBeInstanceOf(PolicyError);
    throw shorten(error.message);
  }
}

export function scrub(profile, text: string, format = "text"): string {
  const { output } = sanitize(profile, Buffer.from(text), { format, limits: DEFAULT_LIMITS });
  return Buffer.from(output).toString();
}
