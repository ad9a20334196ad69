import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expandSamples } from "../dist/policy/samples.js";
import { type Daemon, startDaemon } from "../test/support/daemon.js";
import { keystrokeMicros } from "./grpc/keystroke.js";
import { batch, echoed, grpcLoad, stream, textOf, unary, type Work } from "./grpc/loads.js";
import { startBaseline } from "./harness/baseline.js";
import { callsFor, compareLoads, hasH2load, type Load, percentile, runLoad } from "./harness/h2load.js";
import type { Context, Suite } from "./harness/suite.js";

const BASELINES = new URL("./grpc/baseline-server.ts", import.meta.url);
const SIDECAR_POLICY = fileURLToPath(new URL("../k8s/sidecar/policy.yaml", import.meta.url));
const KIB = 1024;
const MIB = KIB * KIB;
const BATCH_LINES = 1000;
const KNOWN_VALUES = ["db-{{A12}}", "{{H32}}", "{{U20}}", "p@ss {{N8}}!", "k{{A40}}"].map(expandSamples);

interface Servers {
  readonly daemon: Daemon;
  ours(work: Work): Load;
  echo(work: Work): Load;
  textbook(work: Work): Load;
}

function percentiles(micros: number[]): string {
  return [0.5, 0.99, 0.999].map((share) => `p${share * 100} ${Math.round(percentile(micros, share))} µs`).join(", ");
}

async function measureCalls({ corpora, seconds, row, fact }: Context, servers: Servers): Promise<void> {
  const text = textOf(corpora.logs, KIB);
  const call = unary(text, 128);
  const measured = await compareLoads(
    seconds,
    servers.ours(call),
    servers.echo(echoed(call)),
    servers.textbook(call),
    servers.ours(unary(text, 128, KNOWN_VALUES)),
    servers.ours(batch(textOf(corpora.logs, MIB), BATCH_LINES)),
  );
  const [ours, echo, textbook, known, batches] = measured.map(({ callsPerSecond }) => callsPerSecond);
  const calls = { work: "gRPC, 1 KiB unary calls", ours, unit: "calls/s" };
  row({ ...calls, theirs: echo, baseline: "echo baseline", target: 0.9, headline: "table" });
  row({ ...calls, theirs: textbook, baseline: "textbook daemon", target: 2 });
  row({
    ...calls,
    work: "gRPC, 1 KiB calls with 5 known values",
    ours: known,
    theirs: ours,
    baseline: "with none",
    target: 0.5,
  });
  row({
    work: "gRPC, batches of 1,000 log lines",
    ours: batches * BATCH_LINES,
    theirs: echo,
    unit: "lines/s",
    baseline: "echo baseline's calls",
    target: 20,
  });
  fact("gRPC latency, 1 KiB calls, 128 in flight", percentiles(measured[0].micros));
}

async function measureStreams({ corpora, seconds, row }: Context, servers: Servers): Promise<void> {
  for (const [name, chunkBytes, streamBytes, target, headline] of [
    ["2 MiB in chunks of 64 KiB", 64 * KIB, 2 * MIB, 0.6, "table"],
    ["16 MiB in chunks of 64 KiB", 64 * KIB, 16 * MIB, 0.5],
    ["256 KiB in chunks of 64 B", 64, 256 * KIB, 0.5],
  ] as const) {
    const work = stream(textOf(corpora.logs, streamBytes), chunkBytes);
    const measured = await compareLoads(seconds, servers.ours(work), servers.echo(echoed(work)));
    const [ours, theirs] = measured.map(({ callsPerSecond }) => (callsPerSecond * streamBytes) / 1e6);
    row({ work: `gRPC, streams of ${name}`, ours, theirs, unit: "MB/s", baseline: "stream echo", target, headline });
  }
}

async function measureBesideLarge({ corpora, seconds, row, fact }: Context, servers: Servers): Promise<void> {
  const small = servers.ours(unary(textOf(corpora.logs, KIB), 1));
  const large = servers.ours(unary(textOf(corpora.logs, 4 * MIB - KIB), 4));
  const idle = await runLoad(small, await callsFor(small, seconds));
  let filling = true;
  const largeCalls = await callsFor(large, seconds);
  const filled = runLoad(large, 2 * largeCalls).finally(() => {
    filling = false;
  });
  // Only the rounds that begin and end while the pool is being filled count.
  const micros: number[] = [];
  while (filling && (await servers.daemon.metric("scrubd_buffered_bytes")) < 12 * MIB);
  while (filling) {
    const round = await runLoad(small, 500);
    if (filling) micros.push(...round.micros);
  }
  await filled;
  micros.sort((one, other) => one - other);
  const [ours, theirs] = [micros, idle.micros].map((sorted) => percentile(sorted, 0.99));
  row({
    work: "gRPC, p99 of small calls beside 4 MiB calls",
    ours,
    theirs,
    unit: "µs",
    baseline: "when idle",
    target: 10,
    lowerIsBetter: true,
  });
  fact("gRPC latency, 1 KiB calls, one at a time", percentiles(idle.micros));
  fact("gRPC latency, the same beside 4 MiB calls", percentiles(micros));
}

async function measureWorkers({ corpora, seconds, fact }: Context): Promise<void> {
  const work = unary(textOf(corpora.logs, MIB), 16);
  const rates: string[] = [];
  for (const workers of [1, 2, 4, 8].filter((count) => count <= availableParallelism())) {
    const daemon = await startDaemon(["--workers", String(workers)]);
    const [{ callsPerSecond }] = await compareLoads(seconds, grpcLoad(daemon.grpc, work));
    rates.push(`${workers}: ${Math.round((callsPerSecond * MIB) / 1e6)} MB/s`);
    await daemon.stop();
  }
  fact("gRPC throughput of 1 MiB calls, by workers", rates.join(", "));
}

async function measureStart({ row }: Context): Promise<void> {
  let ours = Number.POSITIVE_INFINITY;
  for (let turn = 0; turn < 3; turn++) {
    const started = performance.now();
    const daemon = await startDaemon();
    ours = Math.min(ours, performance.now() - started);
    await daemon.stop();
  }
  row({
    work: "The daemon, from start to ready",
    ours,
    theirs: 1000,
    unit: "ms",
    baseline: "one second",
    target: 1,
    lowerIsBetter: true,
  });
}

async function measureIdle({ row, imageNode: node = process.execPath }: Context): Promise<void> {
  const daemon = await startDaemon(["--policy", SIDECAR_POLICY], { node });
  await sleep(1000);
  const ours = (await daemon.metric("process_resident_memory_bytes")) / MIB;
  await daemon.stop();
  const work = `Idle memory with a policy file, on Node ${/\d+/.exec(String(execFileSync(node, ["--version"])))}`;
  row({ work, ours, theirs: 128, unit: "MiB", baseline: "its budget", target: 1, lowerIsBetter: true });
}

export const suite: Suite = {
  title: "Calling the daemon",
  async run(context) {
    await measureStart(context);
    await measureIdle(context);
    const [daemon, echo, textbook] = await Promise.all([
      startDaemon(),
      startBaseline(BASELINES, "echo"),
      startBaseline(BASELINES, "textbook"),
    ]);
    const memory = async (): Promise<string> =>
      `${Math.round((await daemon.metric("process_resident_memory_bytes")) / MIB)} MiB`;
    context.fact("The daemon's memory, idle with one worker", await memory());

    const [ours, theirs] = (await keystrokeMicros(context.seconds, daemon.grpc, echo.address)).map((micros) =>
      percentile(micros, 0.99),
    );
    context.row({
      work: "gRPC, p99 of a keystroke's round trip",
      ours,
      theirs,
      unit: "µs",
      baseline: "stream echo",
      target: 2,
      lowerIsBetter: true,
    });

    if (hasH2load()) {
      const at =
        (address: string) =>
        (work: Work): Load =>
          grpcLoad(address, work);
      const servers = { daemon, ours: at(daemon.grpc), echo: at(echo.address), textbook: at(textbook.address) };
      for (const measure of [measureCalls, measureStreams, measureBesideLarge]) await measure(context, servers);
      context.fact("The daemon's memory, after all of these", await memory());
      await measureWorkers(context);
    } else {
      context.skip("gRPC throughput and latency", "h2load is not installed (Debian: nghttp2-client)");
    }
    echo.stop();
    textbook.stop();
    await daemon.stop();
  },
};
