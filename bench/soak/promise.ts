// The daemon's promise: under the default limits no input takes it past 384 MiB, loses a worker, or holds the gRPC
// thread for 50 ms.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "../../dist/client/index.js";
import { SERVICE_NAME, streamRequest } from "../../dist/transport/grpc/schema.js";
import { dial, frame, request } from "../../test/support/raw-grpc.js";
import { generate, type Hostile, PLAIN, Stressed } from "./hostile.js";
import { API, post } from "./scenario.js";
import type { Verdict } from "./watch.js";

const ANSWERED = ["OK"];
const ANSWERED_OR_REFUSED = ["OK", "RESOURCE_EXHAUSTED"];
const LARGE = { ...PLAIN, bytes: 4_000_000 } as const;

// biome-ignore format: a table reads best with one case a line
const WORST: [name: string, hostile: Hostile, allowed: string[]][] = [
  ["URLs and ESC, quoted five times", { ...LARGE, unit: "url", wrap: "beforeEscape", quoted: 5, format: "jsonl", columns: 80 }, ANSWERED],
  ["two million matches in a JSON list", { ...LARGE, wrap: "list", format: "json", profile: "numbers" }, ANSWERED],
  ["a long JSON line after a colour code", { ...LARGE, unit: "noise", wrap: "afterColourLine", format: "jsonl" }, ANSWERED],
  ["a long counted gap in a small call", { ...PLAIN, unit: "ax", profile: "dear" }, ANSWERED],
  ["1,000 long known values on a stream", { ...LARGE, unit: "key", known: "long", method: "smallPieces" }, ANSWERED],
  ["three million matches to sort", { ...LARGE, unit: "key", wrap: "sensitive", format: "json", profile: "dense", method: "prompt" }, ANSWERED_OR_REFUSED],
  ["two million findings", { ...LARGE, profile: "numbers", findings: true }, ANSWERED_OR_REFUSED],
];

const repeated = (item: string, bytes = 4e6): string => `${item},`.repeat(bytes / (item.length + 1)) + item;

// biome-ignore format: a table reads best with one case a line
const WORST_IN_JSON: [name: string, method: string, body: () => string, statuses: number[]][] = [
  ["100,000 items with a finding each, in JSON", "SanitizeBatch", () => `{"items":[${repeated('{"text":"1"}', 1.29e6)}],"options":{"profile":"numbers","withFindings":true}}`, [200]],
  ["300,000 findings in JSON", "Sanitize", () => `{"text":"${repeated("1", 6e5)}","options":{"profile":"numbers","withFindings":true}}`, [200, 429]],
  ["two million findings in JSON", "Sanitize", () => `{"text":"${repeated("1")}","options":{"profile":"numbers","withFindings":true}}`, [200, 429]],
  ["a reply in base64 that outgrows its request", "Sanitize", () => `{"data":"${btoa(repeated("1", 3e6))}","options":{"profile":"numbers"}}`, [200, 429]],
  ["400,000 unknown fields", "Sanitize", () => `{${Array.from({ length: 4e5 }, (_, at) => `"${at.toString(36)}":0`)}}`, [400]],
];

function callInJson(
  stressed: Stressed,
  [name, method, body, statuses]: (typeof WORST_IN_JSON)[number],
): Promise<Verdict> {
  return stressed.check(name, async () => {
    const { status } = await post(stressed.daemon.api, `/${SERVICE_NAME}/${method}`, body());
    return { outcome: `status ${status}`, right: statuses.includes(status) };
  });
}

async function stressing(args: string[], run: (stressed: Stressed) => Promise<Verdict>): Promise<Verdict> {
  const stressed = await Stressed.start(args);
  return run(stressed).finally(() => stressed.daemon.stop());
}

function holdEscapes(stressed: Stressed): Promise<Verdict> {
  return stressed.check("17 streams that hold 1.9 MB of escape sequences", async () => {
    const session = dial(stressed.daemon.grpc);
    const body = frame(streamRequest.encode({ data: Buffer.from(`password=${"\x1b[m".repeat(633_000)}`) }));
    const calls = Array.from({ length: 17 }, () => request(session, "SanitizeStream"));
    for (const { stream } of calls) stream.resume().write(body);
    while ((await stressed.daemon.metric("scrubd_jobs_total")) < calls.length) await sleep(50);
    for (const { stream } of calls) stream.end();
    const codes = await Promise.all(calls.map(async ({ result }) => (await result).code));
    session.destroy();
    const [served, overloaded] = [0, 14].map((wanted) => codes.filter((code) => code === wanted).length);
    return { outcome: `${served} served`, right: served > 0 && served + overloaded === calls.length };
  });
}

async function reloadUnderStreams(): Promise<Verdict> {
  const folder = mkdtempSync(join(tmpdir(), "scrubd-soak-"));
  const path = join(folder, "policy.yaml");
  const publish = (version: number): void => {
    const rules = [{ id: "host", pattern: `host${version}-\\w+`, replace: `[${version}]` }];
    writeFileSync(path, JSON.stringify({ profiles: { default: { use: ["secrets"], rules } } }));
  };
  publish(0);
  return stressing(["--policy", path], (stressed) =>
    stressed.check("a stream left open over each of 20 changes of policy", async () => {
      const client = createClient({ address: stressed.daemon.grpc });
      const streams = [];
      for (let version = 0; version < 20; version++) {
        const stream = client.createStream();
        streams.push(stream);
        stream.write(`${"\n".repeat(20_000)}host${version}-`);
        await new Promise((resolve) => stream.once("readable", resolve));
        publish(version + 1);
        while ((await client.sanitize(`host${version + 1}-a`)) !== `[${version + 1}]`) await sleep(50);
      }
      const outputs = await Promise.all(streams.map((stream) => text(stream.end("a"))));
      return { outcome: "all served", right: outputs.every((output, version) => output.trim() === `[${version}]`) };
    }),
  ).finally(() => rmSync(folder, { recursive: true }));
}

/** The dearest loads known, each on a daemon of its own. */
export async function worst(): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const [name, hostile, allowed] of WORST) {
    verdicts.push(await stressing([], (stressed) => stressed.send(name, hostile, allowed)));
  }
  for (const call of WORST_IN_JSON) verdicts.push(await stressing(API, (stressed) => callInJson(stressed, call)));
  return [...verdicts, await stressing([], holdEscapes), await reloadUnderStreams()];
}

/** Looks for dearer ones. They share a daemon, so what one leaves behind counts against the next. */
export async function search({ seed, searchSeconds }: { seed: number; searchSeconds: number }): Promise<Verdict[]> {
  // A shorter timeout lets more inputs be tried.
  const stressed = await Stressed.start(["--worker-timeout-seconds", "10"]);
  const verdicts: Verdict[] = [];
  for (const end = performance.now() + searchSeconds * 1000; performance.now() < end; ) {
    const hostile = generate(seed + verdicts.length);
    const name = `seed ${seed + verdicts.length}, ${Object.values(hostile).join(" ")}`;
    verdicts.push(await stressed.send(name, hostile, [...ANSWERED_OR_REFUSED, "INVALID_ARGUMENT"]));
  }
  await stressed.daemon.stop();
  const failed = verdicts.filter(({ passed }) => !passed);
  const found = `${failed.length} of ${verdicts.length} from seed ${seed} do not`;
  return [...failed, { check: "generated inputs keep the promise", found, passed: failed.length === 0 }];
}
