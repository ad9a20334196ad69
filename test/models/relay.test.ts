// The way between caller and upstream, whatever the API.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { API, begin, dial, post } from "../http/support.js";
import { scratch } from "../server/stock-client.js";
import { makeCertificates } from "../support/certificates.js";
import { startDaemon } from "../support/daemon.js";
import { ENV_FILE, newKey, placeholdersOf, sendEvents, sendJson, startProxy, TOKEN, TRACES } from "./support.js";

const proxy = await startProxy(["--log-level", "debug", "--upstream-max-bytes", "64KiB"]);
const forgetful = await startProxy(["--upstream-memory-bytes", "64KiB", "--upstream-memory-seconds", "3"]);
const { daemon } = proxy;
const ASK = { input: ENV_FILE };
const PATIENCE = { timeout: 20_000, interval: 100 };
const outcomes = (outcome) => daemon.metric(`scrubd_upstream_requests_total{upstream="mock",outcome="${outcome}"}`);

test("the method, the path, the query and the key go through", async () => {
  await proxy.send("/v1/models?key=k%2B&a=..", undefined, undefined, { "x-api-key": TOKEN });
  expect(proxy.seen).toMatchObject([
    { method: "GET", url: "/base/v1/models?key=k%2B&a=..", body: "", headers: { "x-api-key": TOKEN } },
  ]);
});

test("statuses, rate-limit headers and errors come back as they are", async () => {
  const headers = { "retry-after": "7", "x-ratelimit-remaining-tokens": "0" };
  const reply = await proxy.send("/v1/chat/completions", ASK, (response, { body }) =>
    sendJson(response, body, 429, headers),
  );
  expect([reply.status, reply.text, Object.fromEntries(reply.headers)]).toMatchObject([429, reply.sent, headers]);
  expect(await outcomes("retryable")).toBe(1);
});

describe("nothing is sent upstream", () => {
  const FORM = `--a\r\ncontent-disposition: form-data; name="file"\r\n\r\n${TOKEN}\r\n--a--`;

  test.each([
    ["/v1/files", FORM, 400, { error: { type: "invalid_request_error", param: null, code: "invalid_argument" } }],
    ["/v1/responses", Buffer.from(`{"a":"${TOKEN}"}`, "utf16le"), 400, { error: { code: "invalid_argument" } }],
    ["/v1/messages", `{"a": "${TOKEN}"`, 400, { type: "error", error: { type: "invalid_request_error" } }],
    [
      "/v1/messages",
      `"${"a".repeat(65536)}"`,
      413,
      { error: { type: "request_too_large", message: expect.stringContaining("--upstream-max-bytes") } },
    ],
    [
      "/v1/models/m:generateContent",
      `{}\n{"a": "${TOKEN}"}`,
      400,
      { error: { code: 400, status: "INVALID_ARGUMENT" } },
    ],
  ])("for a body to %s that cannot be read (%#)", async (path, body, status, error) => {
    const reply = await proxy.send(path, body);
    expect([reply.status, JSON.parse(reply.text), proxy.seen]).toMatchObject([status, error, []]);
    expect(reply.text).not.toMatch(TRACES);
  });

  test.each(["/..", "/v1/../../x", "/%2e%2E/x", "/.%2e%2fx", "/a%2f..%2f..", "/a\\..\\..", "/..;/x", "/%252e%252e/x"])(
    "for the path %s",
    async (path) => {
      proxy.seen = [];
      expect([(await post(daemon.api, `/mock${path}`, "{}")).status, proxy.seen]).toEqual([400, []]);
    },
  );

  test.each([
    [FORM, { "content-type": "multipart/form-data; boundary=a" }],
    ["{}", { "x-goog-upload-protocol": "resumable" }],
  ])("for a file upload: %#", async (body, headers) => {
    const reply = await proxy.send("/v1/files", body, undefined, headers);
    expect([reply.status, reply.text, proxy.seen]).toEqual([415, expect.stringContaining("file upload"), []]);
  });

  test("for another name", async () => {
    expect((await post(daemon.api, "/mock2/v1/messages", "{}")).status).toBe(404);
  });
});

test("a redirect is neither followed nor passed on", async () => {
  const reply = await proxy.send("/v1/messages", ASK, (response) =>
    response.writeHead(308, { location: "/base/x" }).end(),
  );
  expect([reply.status, reply.headers.has("location"), proxy.seen.length]).toEqual([502, false, 1]);
});

test.each([false, true])(
  "a caller that hangs up cancels the upstream request; after its headers: %s",
  async (hasBegun) => {
    const { upload, text } = begin(daemon.api, "/mock/v1/messages");
    await new Promise((resolve) => {
      proxy.answer = async (response) => {
        response.on("close", resolve);
        // What has been sent is no longer charged.
        await vi.waitFor(async () => expect(await daemon.metric("scrubd_buffered_bytes")).toBe(0));
        if (hasBegun) {
          response.writeHead(200, { "content-type": "text/event-stream" }).write(": alive\n\n");
          await vi.waitFor(() => expect(text()).toContain("alive"));
        }
        upload.destroy();
      };
      upload.end(JSON.stringify(ASK));
    });
    await vi.waitFor(async () =>
      expect([await outcomes("cancelled"), await daemon.metric("scrubd_buffered_bytes")]).toEqual([1, 0]),
    );
  },
);

test("so does one whose request waits behind another on its connection", async () => {
  const closed: unknown[] = [];
  proxy.seen = [];
  proxy.answer = (response) => response.on("close", () => closed.push(response));
  const socket = dial(daemon.api);
  socket.write("GET /mock/ HTTP/1.1\r\nhost: localhost\r\n\r\n".repeat(2));
  await vi.waitFor(() => expect(proxy.seen).toHaveLength(2), PATIENCE);
  socket.destroy();
  await vi.waitFor(() => expect(closed).toHaveLength(2), PATIENCE);
});

test("an upstream that breaks off gives 502, or breaks the stream", async () => {
  expect((await proxy.send("/v1/messages", ASK, (response) => response.destroy())).status).toBe(502);
  expect(await outcomes("unreachable")).toBe(1);
  const breaking = (type) => (response) =>
    response.writeHead(200, { "content-type": type }).write("data: 1\n\n", () => response.destroy());
  expect((await proxy.send("/v1/messages", ASK, breaking("application/json"))).status).toBe(502);
  await expect(proxy.send("/v1/messages", ASK, breaking("text/event-stream"))).rejects.toThrow();
});

test("a reply or an event that is over the limit is not kept", async () => {
  const long = "a".repeat(200_000);
  expect((await proxy.send("/v1/messages", ASK, (response) => sendJson(response, [long]))).text).toContain(
    "over 65536 bytes",
  );
  await expect(proxy.send("/v1/messages", ASK, (response) => sendEvents(response, [long]))).rejects.toThrow();
  const deltas = Array.from({ length: 3000 }, (_, index) => ({ index, delta: { type: "text_delta", text: "" } }));
  await expect(proxy.send("/v1/messages", ASK, (response) => sendEvents(response, deltas))).rejects.toThrow();
});

test("a caller that does not read holds the upstream back", async () => {
  const { upload } = begin(daemon.api, "/mock/v1/messages");
  upload.removeAllListeners("response").on("response", () => {});
  const writtenBytes = await new Promise<number>((resolve) => {
    proxy.answer = async (response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      let bytes = 0;
      for (let isRead = true; isRead && bytes < 2 ** 28; bytes += 2 ** 20) {
        response.write(`data: ${"a".repeat(2 ** 15)}\n\n`.repeat(32));
        isRead = await once(response, "drain", { signal: AbortSignal.timeout(500) }).then(Boolean, () => false);
      }
      resolve(bytes);
    };
    upload.end(JSON.stringify(ASK));
  });
  expect(writtenBytes).toBeLessThan(2 ** 26);
});

test("the log has no body, no key and no path", async () => {
  await proxy.send(`/${TOKEN}?key=${TOKEN}`, ASK, (response) => response.destroy(), {
    authorization: `Bearer ${TOKEN}`,
  });
  await vi.waitFor(() => expect(daemon.logs.at(-1)).toContain("the upstream did not answer"));
  expect(daemon.logs.join() + (await daemon.metrics())).not.toMatch(TRACES);
});

test("the memory is bounded, and restored values are the last to make way", async () => {
  const key = newKey();
  const isHidden = async (value) => !(await forgetful.send("/", [value], undefined, key)).sent.includes(value);
  await forgetful.send(
    "/",
    ["password=wren5520x"],
    (response, { body }) => sendJson(response, placeholdersOf(body)),
    key,
  );
  for (let value = 0; value < 5; value++) await forgetful.send("/", [`password=heron773${value}`], undefined, key);
  expect([await isHidden("heron7730"), await isHidden("heron7734")]).toEqual([false, true]);
  await Promise.all(Array.from({ length: 40 }, (_, value) => forgetful.send("/", [`password=crane88${value}`])));
  expect([await isHidden("heron7734"), await isHidden("wren5520x")]).toEqual([false, true]);
  expect(await forgetful.daemon.metric("scrubd_remembered_bytes")).toBeLessThanOrEqual(65536);
  await vi.waitFor(async () => expect(await forgetful.daemon.metric("scrubd_remembered_bytes")).toBe(0), {
    timeout: 20_000,
    interval: 250,
  });
  expect(await isHidden("wren5520x")).toBe(false);
  for (const reason of ["size", "age"])
    expect(await forgetful.daemon.metric(`scrubd_forgotten_values_total{reason="${reason}"}`)).toBeGreaterThan(0);
});

test.each([
  [["--upstream", "a=http://127.0.0.1:1"], "--upstream needs --api"],
  [[...API, "--upstream", "http://127.0.0.1:1"], "Expected NAME=URL"],
  [[...API, "--upstream", "v1=http://127.0.0.1:1"], "The name v1 is taken"],
  [
    [...API, "--upstream", "a=http://127.0.0.1:1,b=http://127.0.0.1:2", "--upstream", "b=http://127.0.0.1:3"],
    "The name b is taken",
  ],
  [[...API, "--upstream", "a=http://127.0.0.1:1", "--upstream-profile", "none"], "--upstream-profile must be one of"],
])("%j does not start", async (args, message) => {
  await expect(startDaemon(args)).rejects.toThrow(message);
});

test("an upstream over TLS is trusted only with its authority", async () => {
  const { ca, server } = makeCertificates();
  const secure = createServer({ key: server.key, cert: server.cert }, (_, response) => sendJson(response, {}));
  await once(secure.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => secure.close().closeAllConnections());
  const caFile = join(scratch(), "ca.crt");
  writeFileSync(caFile, ca);
  const statusWith = async (...args) => {
    const own = await startDaemon([
      ...API,
      "--upstream",
      `a=https://127.0.0.1:${(secure.address() as AddressInfo).port}`,
      ...args,
    ]);
    onTestFinished(() => void own.stop());
    return (await post(own.api, "/a/", "{}")).status;
  };
  expect([await statusWith("--upstream-ca", caFile), await statusWith()]).toEqual([200, 502]);
});

test("a profile's rules apply, also after a reload, and its caps do not", async () => {
  const policy = join(scratch(), "policy.yaml");
  const write = (packs) =>
    writeFileSync(policy, `profiles: { app: { use: [${packs}], json: { max_string_length: 20 } } }`);
  write("secrets");
  const own = await startDaemon([...API, ...proxy.flags, "--policy", policy, "--upstream-profile", "app"]);
  onTestFinished(() => void own.stop());
  const body = JSON.stringify({ messages: [{ content: `${"long ".repeat(2000)}ada.lovelace@corp.io` }] });
  proxy.answer = (response, seen) => sendJson(response, seen.body);
  const sent = async () => (await post(own.api, "/mock/v1/messages", body)).text;
  expect(await sent()).toBe(body);
  write("secrets, personal");
  await vi.waitFor(async () => expect(await sent()).toMatch(/long REDACTED_EMAIL_\w+"/), PATIENCE);
});
