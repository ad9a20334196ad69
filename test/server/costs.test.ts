// What dear input costs the daemon, as far as counts can tell. The soak measures memory and time.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { status } from "@grpc/grpc-js";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { heapLimits } from "../../src/pool/workers.js";
import { maxJobBytesOf } from "../../src/service/service.js";
import { connect, PATIENCE, scratch, serve, settled, TOKEN } from "./stock-client.js";

const KNOWN = "[REDACTED:known-secret]";
const INLINE = 'scrubd_jobs_total{place="inline"}';
const exhausted = (cause) => ({ code: status.RESOURCE_EXHAUSTED, details: expect.stringContaining(cause) });

function serveRule(pattern, args = []) {
  const path = join(scratch(), "policy.yaml");
  writeFileSync(path, JSON.stringify({ profiles: { default: { use: ["secrets"], rules: [{ id: "r", pattern }] } } }));
  return serve(["--policy", path, ...args]);
}

test("a dear rule leaves the gRPC thread, and a stream goes on from where its abandoned step began", async () => {
  const { daemon, client } = await serveRule("[a-f].{1000}[0-9]", ["--inline-bytes", "1MiB"]);
  const filler = Array.from({ length: 4000 }, (_, at) => "xa"[((at * at) % 7919) % 2]).join("");
  const stream = client.open();
  await stream.write({ text: "1 ghp_xy" });
  await settled(daemon, INLINE, 1);
  await stream.write({ text: `zxyzxy\n${`${filler}\n`.repeat(4)}` });
  await settled(daemon, "scrubd_jobs_total", 2);
  expect(await client.sanitize(`${filler}\n${TOKEN}`)).toBe(`${filler}\nghp_***`);
  expect(await daemon.metric(INLINE)).toBe(1);
  expect(await stream.end()).toBe(`1 ghp_***\n${`${filler}\n`.repeat(4)}`);
});

test("a reply may be many times its request, up to a limit that is no invitation to retry", async () => {
  const { daemon } = await serveRule("[0-9]+", ["--worker-timeout-seconds", "600"]);
  const client = connect(daemon.grpc, undefined, { "grpc.max_receive_message_length": -1 });
  const list = `[${"1,".repeat(2_000_000)}1]`;
  const output = await client.sanitize(list, { format: 2 });
  expect(output === list.replaceAll("1", '"[REDACTED:r]"')).toBe(true);
  await expect(client.sanitize(list, { withFindings: true })).rejects.toMatchObject(exhausted("smaller parts"));
  expect(await daemon.metric("scrubd_worker_failures_total")).toBe(0);
  client.close();
});

test("known values that come one at a time, on any worker, all count, and each once", async () => {
  const { daemon, client } = await serve(["--workers", "2"]);
  const values = Array.from({ length: 1000 }, (_, index) => `value-${index}-x`);
  const streams = [client.open(), client.open()];
  for (const [index, value] of values.entries()) {
    const request = { options: { secrets: [value, values[0]] }, text: index % 100 === 0 ? `${value}\n` : undefined };
    await Promise.all(streams.map((stream) => stream.write(request)));
  }
  for (const stream of streams) await stream.write({ text: values.join("\n") });
  await expect.poll(() => daemon.metric("scrubd_kept_bytes"), PATIENCE).toBeGreaterThan(0);
  for (const stream of streams) expect(await stream.end()).toBe(Array(1010).fill(KNOWN).join("\n"));
  await settled(daemon, "scrubd_kept_bytes", 0);
});

test("a stream that alone keeps more than the budget is not told to retry", async () => {
  const { client } = await serve(["--max-message-bytes", "1MiB", "--max-buffered-bytes", "2MiB"]);
  const stream = client.open();
  await stream.write({ options: { secrets: ["known".repeat(100_000)] } });
  await expect(stream.done).rejects.toMatchObject(exhausted("--max-buffered-bytes"));
});

test("a stream is charged for what its state takes, not for the length of what it holds", async () => {
  const { daemon, client } = await serve();
  const stream = client.open();
  await stream.write({ text: `ghp_${"a\x1b[m".repeat(2)}${"\x1b[m".repeat(15_000)}` });
  await expect.poll(() => daemon.metric("scrubd_held_bytes"), PATIENCE).toBeGreaterThan(45_000);
  expect(await daemon.metric("scrubd_kept_bytes")).toBeGreaterThan(await daemon.metric("scrubd_held_bytes"));
  await stream.end();
});

test.each(["sidecar/sidecar.yaml", "service/deployment.yaml"])(
  "workers' heaps leave room under the limit in %s",
  (file) => {
    const manifest = readFileSync(`k8s/${file}`, "utf8");
    const workers = Number(/SCRUBD_WORKERS, value: "(\d+)"/.exec(manifest)[1]);
    const [, amount, unit] = /limits: .*memory: (\d+)([MG])i/.exec(manifest);
    const { maxOldGenerationSizeMb, maxYoungGenerationSizeMb } = heapLimits(
      maxJobBytesOf({ ...DEFAULT_LIMITS, upstreamMaxBytes: 0 }),
    );
    const restMiB = 256;
    expect(workers * (maxOldGenerationSizeMb + maxYoungGenerationSizeMb) + restMiB).toBeLessThan(
      amount * { M: 1, G: 1024 }[unit],
    );
  },
);
