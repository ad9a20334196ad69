// Reads the model-labelled cases in test/cases. See the README there for their fields.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { expandSamples } from "../../src/policy/samples.js";

export interface Case {
  name: string;
  in: string;
  profile?: string;
  format?: "text" | "json" | "jsonl" | "csv";
  secrets?: string[];
  columns?: number;
  out?: string;
  visible?: string;
  hides?: string[];
  keeps?: string[];
  error?: string;
}

const CSI = /\x1b\[[0-?]*[ -/]*[@-~]/g;
const ANY_MARKER = String.raw`(?:\[REDACTED:[a-z0-9-]+\]|[a-z_-]+\*\*\*)`;

export function readCases(name: string): Case[] {
  const lines = readFileSync(new URL(`../cases/${name}.jsonl`, import.meta.url), "utf8").split("\n");
  return lines
    .filter((line) => line !== "")
    .map((line) => JSON.parse(line, (_key, value) => (typeof value === "string" ? expandSamples(value) : value)));
}

function expectText(actual: string, wanted: string) {
  if (!wanted.includes("{{R}}")) return expect(actual).toBe(wanted);
  const parts = wanted.split("{{R}}").map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  expect(actual).toMatch(new RegExp(`^${parts.join(ANY_MARKER)}$`));
}

/** Checks the output of a case that succeeds. */
export function expectOutput(example: Case, output: string) {
  const { out, visible, hides, keeps } = example;
  if (visible !== undefined) {
    expectText(output.replace(CSI, ""), visible);
    expect(output.match(CSI)).toEqual(example.in.match(CSI));
  }
  for (const hidden of hides ?? []) expect(output).not.toContain(hidden);
  for (const kept of keeps ?? []) expect(output).toContain(kept);
  if (out !== undefined || !(visible || hides || keeps)) expectText(output, out ?? example.in);
}
