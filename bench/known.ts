// What known values add to a scan. The cost of a call's own values over gRPC is in the grpc suite.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { sanitize } from "../dist/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../dist/limits.js";
import { loadProfile } from "../dist/policy/load.js";
import { compileKnownValues, KnownList } from "../dist/search/known/known-values.js";
import { blocksOf, megabytesPerSecond, passOver } from "./engine/passes.js";
import { figure } from "./harness/report.js";
import type { Context, Suite } from "./harness/suite.js";
import { compare } from "./harness/timing.js";

const limits = DEFAULT_LIMITS;

/** Random values, whose lengths run from `shortest` to 64. The shortest sets the search's stride. */
function valuesOf(count: number, shortest: number): string[] {
  const digestOf = (index: number): string => createHash("sha512").update(String(index)).digest("base64url");
  return Array.from({ length: count }, (_, index) => digestOf(index).slice(0, shortest + (index % (65 - shortest))));
}

async function besideNone(
  context: Context,
  work: string,
  values: string[],
  text: Uint8Array,
  target?: number,
): Promise<void> {
  const none = await loadProfile("default");
  const profile = { ...none, known: compileKnownValues(values) };
  const planted = Buffer.from(values.map((value) => `(${value}) (${btoa(value)})`).join("\n"));
  const hidden = sanitize(profile, planted, { format: "text", limits }).findings.filter(
    ({ rule }) => rule === "known-secret",
  );
  assert.equal(hidden.length, 2 * values.length);

  const passes = [profile, none].map((each) => passOver(each, blocksOf(text)));
  assert.equal(passes[0](), passes[1]());
  const [ours, theirs] = compare(context.seconds, ...passes).map((seconds) => megabytesPerSecond(text.length, seconds));
  context.row({ work, ours, theirs, unit: "MB/s", baseline: "no known values", target });
}

async function ownValues(context: Context): Promise<void> {
  const profile = await loadProfile("default");
  const values = valuesOf(5, 20);
  const clean = context.corpora.logs.subarray(0, 1024);
  const leaking = Buffer.concat([clean.subarray(0, 500), Buffer.from(` ${values[0]} `), clean.subarray(522)]);
  const call = (text: Uint8Array) => (): number =>
    sanitize(profile, text, { format: "text", limits, known: new KnownList(limits, values) }).redactions;
  assert.equal(call(leaking)(), call(clean)() + 1);
  const [absent, present] = compare(context.seconds, call(clean), call(leaking)).map((seconds) =>
    figure(seconds * 1e6),
  );
  context.fact("Compiling 5 known values and sanitizing 1 KiB", `${absent} µs; ${present} µs if it holds one of them`);
}

export const suite: Suite = {
  title: "Known values",
  async run(context) {
    const { logs, source } = context.corpora;
    await besideNone(context, "Logs, 1,000 known values of 20 to 64 bytes", valuesOf(1000, 20), logs, 0.5);
    await besideNone(context, "Logs, 1,000 known values of 8 to 64 bytes", valuesOf(1000, 8), logs, 0.5);
    await besideNone(context, "Source code, 1,000 known values of 20 to 64 bytes", valuesOf(1000, 20), source, 0.5);
    await ownValues(context);
  },
};
