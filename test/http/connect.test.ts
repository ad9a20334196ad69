import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { Code, createClient } from "@connectrpc/connect";
import { compressionGzip, createConnectTransport } from "@connectrpc/connect-node";
import protobuf from "protobufjs";
import descriptor from "protobufjs/ext/descriptor.js";
import { describe, expect, test } from "vitest";
import { PROTO_PATH, SERVICE_NAME } from "../../src/transport/grpc/schema.js";
import { PLACES, serve, serveAll, settled, TOKEN } from "../server/stock-client.js";
import { API, begin, errorOf, post } from "./support.js";

/** What `protoc-gen-es` would make of the proto file. */
function describeService() {
  const root = new protobuf.Root().loadSync(PROTO_PATH, { keepCase: true }).resolveAll();
  const set = root.toDescriptor("proto3");
  // protobufjs leaves out what protoc fills in: the full names of types, and the JSON names of fields.
  const complete = (scope, messages) => {
    for (const { name, field: fields, nestedType } of messages) {
      const type = scope.lookupType(name);
      for (const field of fields) {
        const { resolvedType, jsonName } = type.fields[field.name];
        Object.assign(field, { typeName: resolvedType?.fullName, jsonName });
      }
      complete(type, nestedType);
    }
  };
  complete(root.lookup("scrubd.v1"), set.file[0].messageType);
  const files = fromBinary(FileDescriptorSetSchema, descriptor.FileDescriptorSet.encode(set).finish());
  return createFileRegistry(files).getService(SERVICE_NAME);
}

const JSON_FORMAT = 2;
const pathOf = (method) => `/${SERVICE_NAME}/${method}`;

describe.each([
  ["JSON in place", PLACES["in place"], { useBinaryFormat: false }],
  ["JSON in the pool", PLACES["in the pool"], { useBinaryFormat: false, jsonOptions: { useProtoFieldName: true } }],
  ["JSON under gzip", [], { useBinaryFormat: false, sendCompression: compressionGzip, compressMinBytes: 0 }],
  ["binary", [], { useBinaryFormat: true }],
])("a Connect client: %s", (_, args, options) => {
  const shared = serveAll([...API, ...args, "--max-items", "10"]);
  const client = () =>
    createClient(
      describeService(),
      createConnectTransport({ baseUrl: `http://${shared.daemon.api}`, httpVersion: "1.1", ...options }),
    );
  const text = (value) => ({ content: { case: "text", value } });

  test("Sanitize, with findings and known values", async () => {
    const options = { withFindings: true, secrets: ["plum-otter"] };
    expect(await client().sanitize({ ...text(`é😀 ${TOKEN} plum-otter`), options })).toMatchObject({
      ...text((await shared.client.call("Sanitize", { text: `é😀 ${TOKEN} plum-otter`, options })).text),
      redactions: 2,
      findings: [
        { start: 7n, end: 47n },
        { start: 48n, end: 58n },
      ],
    });
  });

  test("placeholders, under a key of the caller's", async () => {
    const options = { placeholders: true, placeholderKey: Buffer.alloc(16, 0xfe) };
    const { text: hidden } = await shared.client.call("Sanitize", { text: TOKEN, options });
    expect(hidden).toMatch(/^REDACTED_\w+$/);
    expect(await client().sanitize({ ...text(TOKEN), options })).toMatchObject({
      ...text(hidden),
      findings: [{ start: 0n, end: BigInt(TOKEN.length), replacement: hidden }],
    });
  });

  test("bytes, and nothing", async () => {
    const { content } = await client().sanitize({
      content: { case: "data", value: Buffer.from(`\xff ${TOKEN}`, "latin1") },
    });
    expect(Buffer.from(content.value).toString("latin1")).toBe("\xff ghp_***");
    expect(await client().sanitize({})).toMatchObject(text(""));
  });

  test("a large text", async () => {
    const { content } = await client().sanitize(text(`a line with ${TOKEN}\n`.repeat(20_000)));
    expect(content.value === "a line with ghp_***\n".repeat(20_000)).toBe(true);
  });

  test("SanitizeBatch, where one item fails alone", async () => {
    const items = [text(`["${TOKEN}"]`), text("{")];
    expect((await client().sanitizeBatch({ items, options: { format: JSON_FORMAT } })).results).toMatchObject([
      { outcome: { case: "text", value: '["ghp_***"]' }, redactions: 1 },
      { outcome: { case: "error", value: { code: Code.InvalidArgument } } },
    ]);
  });

  test("BuildPrompt and ListProfiles answer as over gRPC", async () => {
    const { prompt, systemClause } = await shared.client.call("BuildPrompt", { sections: [{ tag: "a", text: TOKEN }] });
    expect(prompt).toContain("ghp_***");
    const sections = [{ tag: "a", ...text(TOKEN) }];
    expect(await client().buildPrompt({ sections })).toMatchObject({ prompt, systemClause });
    expect(await client().listProfiles({})).toMatchObject(await shared.client.call("ListProfiles", {}));
  });

  test("errors carry their code and cause", async () => {
    await expect(client().sanitize({ options: { profile: "none" } })).rejects.toMatchObject({
      code: Code.InvalidArgument,
      rawMessage: expect.stringContaining("unknown profile"),
    });
    const exhausted = { code: Code.ResourceExhausted };
    await expect(client().sanitize(text("a".repeat(5 * 2 ** 20)))).rejects.toMatchObject(exhausted);
    for (const count of [11, 100]) {
      await expect(client().sanitizeBatch({ items: Array(count).fill({}) })).rejects.toMatchObject(exhausted);
    }
    await settled(shared.daemon, "scrubd_buffered_bytes", 0);
  });
});

describe("JSON written by hand", () => {
  const shared = serveAll(API);
  const send = (method, body, headers?) => post(shared.daemon.api, pathOf(method), body, headers);

  test.each([
    undefined,
    "application/x-www-form-urlencoded",
    "text/plain;charset=UTF-8",
    "Application/JSON; charset=utf-8",
  ])("is read under the type %s", async (type) => {
    const { headers, text } = await send("Sanitize", `{"text": "${TOKEN}"}`, type && { "content-type": type });
    expect([headers["content-type"], JSON.parse(text)]).toEqual([
      "application/json",
      { text: "ghp_***", redactions: 1 },
    ]);
  });

  test("may have a byte-order mark, nulls, or no body", async () => {
    const { text } = await send("Sanitize", `\ufeff{\r\n"text": "\ufeff${TOKEN}", "options": null}\r\n`);
    expect(JSON.parse(text).text).toBe("\ufeffghp_***");
    expect(JSON.parse((await send("ListProfiles", "")).text).profiles.length).toBeGreaterThan(1);
  });

  test.each([
    [`{"text": ${TOKEN}}`, "invalid JSON at line 1, column 10"],
    [`{"${TOKEN}": 1}`, "SanitizeRequest has an unknown field; its fields are text, data, options"],
    [`{"options": {"secret": ["${TOKEN}"]}}`, "Options has an unknown field; its fields are profile"],
    [`{"options": {"secrets": "${TOKEN}"}}`, "Options.secrets: expected array"],
    [`{"options": {"secrets": ["${TOKEN}"], "secrets": []}}`, "a key twice"],
    [`{"options": {"format": "${TOKEN}"}}`, "unknown enum value; there are FORMAT_UNSPECIFIED, FORMAT_TEXT"],
    [`{"text": ["${TOKEN}"]}`, "SanitizeRequest.text: expected string"],
    [`{"text": "${TOKEN}\\ud83d"}`, "unpaired high surrogate"],
    [`{"text": "${TOKEN}", "data": ""}`, "multiple values for oneof content"],
    [`{"data": "${TOKEN} !"}`, "not base64"],
    [`"${TOKEN}"`, "expected object"],
    [Buffer.from(`{"text": "${TOKEN}\xff"}`, "latin1"), "not UTF-8"],
  ])("is refused with its cause, and is not quoted (%#)", async (body, cause) => {
    const reply = await send("Sanitize", body);
    expect(errorOf(reply)).toEqual({ status: 400, code: "invalid_argument", message: expect.stringContaining(cause) });
    expect(reply.text).not.toContain(TOKEN.slice(4, 12));
  });

  test.each([
    ["SanitizeStream", {}, 404, "unimplemented"],
    ["constructor", {}, 404, "unimplemented"],
    ["Sanitize?profile=pii", {}, 400, "invalid_argument"],
    ["Sanitize", { "content-type": "application/grpc" }, 415, "unimplemented"],
    ["Sanitize", { "content-encoding": "br" }, 501, "unimplemented"],
    ["Sanitize", { "connect-timeout-ms": "soon" }, 400, "invalid_argument"],
  ])("%s with %o gets %i", async (method, headers, status, code) => {
    expect(errorOf(await send(method, "{}", headers))).toMatchObject({ status, code });
  });

  test("a call ends at its timeout", async () => {
    const { write, reply } = begin(shared.daemon.api, pathOf("Sanitize"), { headers: { "connect-timeout-ms": "20" } });
    await write("{");
    expect(errorOf(await reply)).toMatchObject({ status: 504, code: "deadline_exceeded" });
    expect((await send("Sanitize", "{}", { "connect-timeout-ms": "9999999999" })).status).toBe(200);
  });
});

test("JSON that would take too much memory, coming or going, is refused and loses no worker", async () => {
  const { daemon } = await serve(API);
  const many = (item) =>
    Array(Math.floor(4e6 / (item.length + 1)))
      .fill(item)
      .join();
  for (const [method, body] of [
    ["SanitizeBatch", `{"items":[${many("{}")}]}`],
    ["Sanitize", "[".repeat(4e6)],
    ["Sanitize", `{"text":"${many("abcdef")}","options":{"secrets":["abcdef"],"withFindings":true}}`],
  ]) {
    expect(errorOf(await post(daemon.api, pathOf(method), body))).toMatchObject({ status: 429 });
  }
  expect(await daemon.metric("scrubd_worker_failures_total")).toBe(0);
});
