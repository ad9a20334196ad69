// The OTLP relay beside the usual one, on batches of logs in protobuf: end to end over HTTP, and the work on a batch alone.
import { ok } from "node:assert";
import { otlpReader } from "../dist/formats/otlp/otlp.js";
import { sanitize } from "../dist/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../dist/limits.js";
import { loadProfile } from "../dist/policy/load.js";
import { startDaemon } from "../test/support/daemon.js";
import { startBaseline } from "./harness/baseline.js";
import { compareLoads, hasH2load, httpLoad, type Load } from "./harness/h2load.js";
import type { Context, Suite } from "./harness/suite.js";
import { compare } from "./harness/timing.js";
import { batchesOf, RECORDS } from "./otlp/batches.js";
import { usualWay } from "./otlp/usual-way.js";

type Batches = Awaited<ReturnType<typeof batchesOf>>;

const SERVERS = new URL("./otlp/servers.ts", import.meta.url);
const SENDERS = 8;
const MEASURE = { unit: "records/s", baseline: "protobufjs, RegExp chain, protobufjs" };

async function inProcess({ seconds, row }: Context, batches: Batches): Promise<void> {
  const profile = await loadProfile("secrets");
  const reader = otlpReader("logs", "protobuf");
  const options = { format: "json", reader, findings: false, limits: DEFAULT_LIMITS } as const;
  for (const [name, [sent, wanted]] of Object.entries(batches)) {
    const ways = [() => sanitize(profile, sent, options).output, () => usualWay(sent)];
    for (const way of ways) ok(wanted.equals(way()));
    const [ours, theirs] = compare(seconds, ...ways).map((each) => RECORDS / each);
    row({ work: `OTLP logs without the network, ${name}`, ours, theirs, ...MEASURE });
  }
}

function loadOf(relay: string, upstream: string, [sent, wanted]: Batches[string]): Load {
  const load = httpLoad(`http://${relay}/v1/logs`, { "content-type": "application/x-protobuf" }, sent, SENDERS, ok);
  async function checkOne(): Promise<number> {
    const watching = await fetch(`http://${upstream}`);
    const [answerBytes, received] = await Promise.all([load.checkOne(), watching.arrayBuffer()]);
    ok(wanted.equals(Buffer.from(received)));
    return answerBytes;
  }
  return { ...load, checkOne };
}

async function relayed({ seconds, row }: Context, batches: Batches): Promise<void> {
  const upstream = await startBaseline(SERVERS);
  const usual = await startBaseline(SERVERS, `http://${upstream.address}`);
  const daemon = await startDaemon(["--api", "127.0.0.1:0", "--otlp-upstream", `http://${upstream.address}`]);
  for (const [name, batch] of Object.entries(batches)) {
    const loads = [daemon.api, usual.address].map((relay) => loadOf(relay, upstream.address, batch));
    const [ours, theirs] = (await compareLoads(seconds, ...loads)).map(
      ({ callsPerSecond }) => callsPerSecond * RECORDS,
    );
    row({ work: `OTLP relay, batches of ${RECORDS} logs, ${name}`, ours, theirs, ...MEASURE, target: 5 });
  }
  usual.stop();
  upstream.stop();
  await daemon.stop();
}

export const suite: Suite = {
  title: "Relaying telemetry",
  async run(context) {
    const batches = await batchesOf(context.corpora.logs);
    await inProcess(context, batches);
    if (hasH2load()) await relayed(context, batches);
    else context.skip("OTLP relay", "h2load is not installed (Debian: nghttp2-client)");
  },
};
