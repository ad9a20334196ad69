// The HTTP API under load. Each scenario checks every answer, and throws on a wrong one.
import { ok, strictEqual } from "node:assert";
import { once } from "node:events";
import { type ClientRequest, request } from "node:http";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { SERVICE } from "../../dist/transport/grpc/schema.js";
import { API, checkLongStream, logOf, post, type Scenario, TOKEN, times, watching } from "./scenario.js";

const SANITIZE = "/v1/sanitize";

const upload = (api: string): ClientRequest => request(`http://${api}${SANITIZE}`, { method: "POST", agent: false });

const burst = watching([...API, "--workers", "2"], async (watched) => {
  const { api } = watched.daemon;
  const [text, wanted] = [logOf(2e6, TOKEN), logOf(2e6, "ghp_***")];
  const inJson = JSON.stringify({ text: wanted, redactions: 1 });
  const ways = [
    { path: SANITIZE, body: Buffer.from(text), answer: Buffer.from(wanted) },
    { path: SANITIZE, body: gzipSync(text), headers: { "content-encoding": "gzip" }, answer: Buffer.from(wanted) },
    { path: SERVICE.Sanitize.path, body: Buffer.from(JSON.stringify({ text })), answer: Buffer.from(`${inJson}\n`) },
  ];
  await times(400, async (index) => {
    // To start them all in one turn would hold up this process, and the probe that it times.
    await sleep(2 * index);
    const { path, body, headers, answer } = ways[index % ways.length];
    const reply = await post(api, path, body, headers);
    ok(reply.body.equals(answer), `${path} answered ${reply.status}`);
  });
  await watched.checkEmpty();
  return watched.peakUnder(
    384,
    "400 HTTP bodies of 2 MB within a second, plain, gzipped and in JSON, on 2 workers, stay",
  );
});

const long = watching(API, async (watched, { streamGigabytes }) => {
  await checkLongStream(streamGigabytes, async (input) => {
    const [response] = await once(
      pipeline(input, upload(watched.daemon.api), () => {}),
      "response",
    );
    return response;
  });
  return watched.flat(`over an HTTP body of ${streamGigabytes} GB`);
});

const unread = watching(API, async (watched) => {
  const { api } = watched.daemon;
  const body = Buffer.from(logOf(64e6, TOKEN));
  const uploads = Array.from({ length: 100 }, () => upload(api));
  for (const each of uploads)
    each
      .on("error", () => {})
      .on("response", (response) => response.on("error", () => {}))
      .write(body);
  const cut = (): Promise<number> =>
    Promise.all(
      ["RESOURCE_EXHAUSTED", "UNAVAILABLE"].map((code) =>
        watched.daemon.metric(`scrubd_requests_total{method="HttpSanitizeStream",code="${code}"}`),
      ),
    ).then(([one, other]) => one + other);
  // Small calls get through all the while.
  while ((await cut()) < uploads.length) {
    strictEqual(String((await post(api, SANITIZE, TOKEN)).body), "ghp_***");
    await sleep(100);
  }
  for (const each of uploads) each.destroy();
  await watched.checkEmpty();
  return watched.peakUnder(384, "100 HTTP clients that send 64 MB and never read are all told so, and stay");
});

export const HTTP_SCENARIOS: Record<string, Scenario> = {
  "http-burst": burst,
  "http-long": long,
  "http-unread": unread,
};
