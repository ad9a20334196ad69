import { ok } from "node:assert";
import { createSanitizer } from "../dist/index.js";
import { startDaemon } from "../test/support/daemon.js";
import { textOf } from "./grpc/loads.js";
import { startBaseline } from "./harness/baseline.js";
import { compareLoads, hasH2load, httpLoad, type Load } from "./harness/h2load.js";
import type { Context, Suite } from "./harness/suite.js";

const KIB = 1024;
const MIB = KIB * KIB;
const TEXT = { "content-type": "text/plain" };
const baseline = "node:http echo";
const library = await createSanitizer();

function plain(url: string, body: Buffer, connections: number, wanted: Uint8Array = library.sanitize(body)): Load {
  return httpLoad(url, TEXT, body, connections, (answer) => ok(answer.equals(wanted)));
}

function inJson(api: string, text: string, connections: number): Load {
  const url = `http://${api}/scrubd.v1.SanitizerService/Sanitize`;
  const body = Buffer.from(JSON.stringify({ text }));
  const check = (answer: Buffer): void => ok(JSON.parse(String(answer)).text === library.sanitize(text));
  return httpLoad(url, { "content-type": "application/json" }, body, connections, check);
}

async function measure({ corpora, seconds, row }: Context, api: string, echo: string): Promise<void> {
  const sanitize = `http://${api}/v1/sanitize`;
  const small = textOf(corpora.logs, KIB);
  const loads = [
    plain(sanitize, small, 64),
    inJson(api, String(small), 64),
    plain(`http://${echo}/`, small, 64, small),
  ];
  const [ours, connect, theirs] = (await compareLoads(seconds, ...loads)).map(({ callsPerSecond }) => callsPerSecond);
  row({ work: "HTTP, 1 KiB calls", ours, theirs, unit: "calls/s", baseline, target: 0.8, headline: "table" });
  row({ work: "HTTP, 1 KiB calls in Connect's JSON", ours: connect, theirs, unit: "calls/s", baseline });

  for (const [name, bytes, path] of [
    ["bodies of 64 KiB", 64 * KIB, ""],
    ["bodies of 2 MiB", 2 * MIB, ""],
    ["streams of 32 MiB", 32 * MIB, "stream"],
  ] as const) {
    const body = textOf(corpora.logs, bytes);
    const measured = await compareLoads(
      seconds,
      plain(sanitize, body, 4),
      plain(`http://${echo}/${path}`, body, 4, body),
    );
    const [ours, theirs] = measured.map(({ callsPerSecond }) => (callsPerSecond * bytes) / 1e6);
    row({ work: `HTTP, ${name}`, ours, theirs, unit: "MB/s", baseline });
  }
}

export const suite: Suite = {
  title: "Calling the daemon",
  async run(context) {
    if (!hasH2load()) return context.skip("HTTP throughput", "h2load is not installed (Debian: nghttp2-client)");
    const daemon = await startDaemon(["--api", "127.0.0.1:0"]);
    const echo = await startBaseline(new URL("./http/echo-server.ts", import.meta.url));
    await measure(context, daemon.api, echo.address);
    echo.stop();
    await daemon.stop();
  },
};
