// The relay as an operator meets it: its flags, and an upstream that is slow, down or dying.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { constants, createServer } from "node:http2";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { API, begin } from "../http/support.js";
import { makeCertificates } from "../support/certificates.js";
import { eventually, folderWith, TOKEN } from "../support/command.js";
import { startDaemon } from "../support/daemon.js";
import { startReceiver } from "../support/otlp-receiver.js";
import { relayFlags, SENDERS, startRelay } from "./senders.js";
import { anyValue, bytesOf, logsOf } from "./support.js";

const BATCH = logsOf({ body: anyValue(TOKEN) });
const never = () => new Promise(() => {});
const sendEach = (daemon) => Promise.all(Object.values(SENDERS).map((send) => send(daemon, BATCH)));
const outcomes = (daemon, outcome) =>
  daemon.metric(`scrubd_upstream_requests_total{upstream="otlp",outcome="${outcome}"`);

async function daemonWith(flags) {
  const daemon = await startDaemon(flags);
  onTestFinished(() => daemon.stop());
  return daemon;
}

/** Holds each answer until the function that it returns is called. */
function holdAnswers(receiver) {
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  receiver.answer = () => released;
  return release;
}

describe.each(["http", "grpc"])("over %s", (protocol) => {
  test("senders retry while the upstream is down, and get through once it is back", async () => {
    const { receiver, daemon } = await startRelay(protocol);
    receiver.answer = never;
    const cutOff = sendEach(daemon);
    await eventually(() => expect(receiver.exports).toHaveLength(3));
    receiver.stop();
    for (const answer of [...(await cutOff), ...(await sendEach(daemon))])
      expect(answer).toMatchObject({ isRetryable: true });
    expect(await outcomes(daemon, "accepted")).toBe(0);
    expect(await outcomes(daemon, "unreachable")).toBe(6);

    const again = await startReceiver(protocol, { port: receiver.port });
    onTestFinished(() => again.stop());
    await eventually(async () => expect((await SENDERS.grpc(daemon, BATCH)).status).toBe("OK"));
    expect(again.exports.map(({ batch }) => batch())).toEqual([logsOf({ body: anyValue("ghp_***") })]);
    expect(await outcomes(daemon, "accepted")).toBe(1);
    expect(daemon.logs.flatMap((line) => /the OTLP upstream ([\w ]+)/.exec(line)?.[1] ?? [])).toEqual([
      "does not answer",
      "answers again",
    ]);
  });

  test("an upstream that takes too long is a failure to retry, and its call is ended", async () => {
    const { receiver, daemon } = await startRelay(protocol, ["--otlp-timeout-seconds", "0.5"]);
    receiver.answer = never;
    const message = expect.stringContaining("--otlp-timeout-seconds");
    expect(await sendEach(daemon)).toMatchObject(
      [504, 504, "DEADLINE_EXCEEDED"].map((status) => ({ status, message })),
    );
    await Promise.all(receiver.exports.map(({ closed }) => closed));
  });

  test("a sender that leaves ends the upstream's call, and gives its room back", async () => {
    const { receiver, daemon } = await startRelay(protocol);
    receiver.answer = never;
    const { upload } = begin(daemon.api, "/v1/logs", { headers: { "content-type": "application/json" } });
    upload.end(bytesOf("json", BATCH));
    const late = SENDERS.grpc(daemon, BATCH, { deadline: Date.now() + 3000 });
    await eventually(() => expect(receiver.exports).toHaveLength(2));
    upload.destroy();
    expect((await late).status).toBe("DEADLINE_EXCEEDED");
    await Promise.all(receiver.exports.map(({ closed }) => closed));
    await eventually(async () => expect(await outcomes(daemon, "cancelled")).toBe(2));
    expect(await daemon.metric("scrubd_buffered_bytes")).toBe(0);
  });

  test("batches that wait for a slow upstream stay within the budget, and none is lost", async () => {
    const limits = ["--max-message-bytes", "256KiB", "--max-buffered-bytes", "1MiB"];
    const { receiver, daemon } = await startRelay(protocol, limits);
    const release = holdAnswers(receiver);
    const batch = logsOf({ body: anyValue("a ".repeat(100_000)) });
    const sent = Object.values(SENDERS).flatMap((send) => [1, 2, 3].map(() => send(daemon, batch)));
    await eventually(async () => {
      expect([receiver.exports.length, await daemon.metric("scrubd_admission_waiting_calls")]).toEqual([3, 6]);
    });
    release();
    for (const { response } of await Promise.all(sent)) expect(response).toEqual({});
    expect(receiver.exports).toHaveLength(9);
  });

  test("a shutdown waits for the upstream's answers", async () => {
    const { receiver, daemon } = await startRelay(protocol);
    const release = holdAnswers(receiver);
    const sent = sendEach(daemon);
    await eventually(() => expect(receiver.exports).toHaveLength(3));
    daemon.signal("SIGTERM");
    await eventually(() => expect(daemon.logs.join()).toContain("stopping"));
    release();
    for (const { response } of await sent) expect(response).toEqual({});
    expect(await daemon.exited).toBe(0);
  });

  test("an upstream with a private authority is trusted only when that is named", async () => {
    const { ca, server: tls } = makeCertificates();
    const file = join(folderWith({ "ca.pem": ca }), "ca.pem");
    const { receiver, daemon } = await startRelay(protocol, ["--otlp-ca", file], { tls });
    expect((await SENDERS.grpc(daemon, BATCH)).status).toBe("OK");
    const trustless = await daemonWith(relayFlags(receiver, protocol));
    expect(await SENDERS.grpc(trustless, BATCH)).toMatchObject({
      status: "UNAVAILABLE",
      message: expect.stringMatching(/verify/i),
    });
    expect(receiver.exports).toHaveLength(1);
  });
});

test.each([false, true])(
  "a gRPC upstream that resets the call is retried (after its headers: %s)",
  async (responds) => {
    const server = createServer().on("stream", (stream) => {
      stream.on("error", () => {});
      if (responds) stream.respond({ "content-type": "application/grpc" }, { waitForTrailers: true });
      setTimeout(() => stream.close(constants.NGHTTP2_INTERNAL_ERROR), 20);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const daemon = await daemonWith(relayFlags({ url: `http://127.0.0.1:${server.address().port}` }, "grpc"));
    expect(await sendEach(daemon)).toMatchObject([{ status: 503 }, { status: 503 }, { status: "UNAVAILABLE" }]);
  },
);

test("the relay follows its profile through reloads, and has senders wait while the policy lacks it", async () => {
  const policyWith = (name) => `profiles: { ${name}: { use: [], rules: [{ id: order, pattern: 'ORD-\\d+' }] } }`;
  const file = join(folderWith({ "policy.yaml": policyWith("shop") }), "policy.yaml");
  const { receiver, daemon } = await startRelay("http", ["--policy", file, "--otlp-profile", "shop"]);
  const send = () => SENDERS.grpc(daemon, logsOf({ body: anyValue("ORD-7") }));
  await send();
  expect(receiver.exports[0].batch()).toEqual(logsOf({ body: anyValue("[REDACTED:order]") }));
  expect(await daemon.metric('scrubd_matches_total{profile="shop",rule="order"}')).toBe(1);
  expect(await daemon.metric('scrubd_requests_total{method="ExportLogs",code="OK"}')).toBe(1);
  writeFileSync(file, policyWith("other"));
  await eventually(async () => expect(await send()).toMatchObject({ status: "UNAVAILABLE" }));
});

test("an upstream's own path comes before the signal's", async () => {
  const receiver = await startReceiver("http");
  onTestFinished(() => receiver.stop());
  const daemon = await daemonWith(["--otlp-upstream", `${receiver.url}/otlp/`]);
  await SENDERS.grpc(daemon, {}, { signal: "traces" });
  expect(receiver.exports.map(({ path }) => path)).toEqual(["/otlp/v1/traces"]);
});

test("without an upstream there is no relay", async () => {
  expect(await sendEach(await daemonWith(API))).toMatchObject(
    [404, 404, "UNIMPLEMENTED"].map((status) => ({ status })),
  );
});

test.each([
  [["--otlp-profile", "none"], "--otlp-profile: unknown profile"],
  [["--otlp-protocol", "grpc"], "--otlp-upstream cannot have a path"],
  [["--otlp-ca", "package.json"], "package.json holds no PEM certificate"],
  [["--otlp-ca", "package.json", "--otlp-upstream", "http://127.0.0.1:1"], "has no TLS"],
])("%j stops start-up", async (flags, message) => {
  const starting = startDaemon(["--otlp-upstream", "https://127.0.0.1:1/path", ...flags]);
  await expect(starting).rejects.toThrow(new RegExp(`exited with 2: .*${message}[^\\n]*$`, "s"));
});
