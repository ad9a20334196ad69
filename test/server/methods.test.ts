import { status } from "@grpc/grpc-js";
import { describe, expect, test } from "vitest";
import { connect, PLACES, serve, serveAll, TOKEN } from "./stock-client.js";

const invalid = (pattern) => ({ code: status.INVALID_ARGUMENT, details: expect.stringMatching(pattern) });
const exhausted = (pattern) => ({ code: status.RESOURCE_EXHAUSTED, details: expect.stringMatching(pattern) });

describe.each(Object.entries(PLACES))("%s", (_place, args) => {
  const shared = serveAll(args);
  const call = (method, request) => shared.client.call(method, request);

  test("replies in the request's field, with findings only if asked", async () => {
    const data = Buffer.concat([Buffer.of(0xff, 0x20), Buffer.from(TOKEN)]);
    expect(await call("Sanitize", { data })).toEqual({ data: Buffer.from("\xff ghp_***", "latin1"), redactions: 1 });
    expect(await call("Sanitize", { text: `é ${TOKEN}`, options: { withFindings: true } })).toEqual({
      text: "é ghp_***",
      redactions: 1,
      findings: [{ rule: expect.stringContaining("github"), start: 3, end: 43 }],
    });
    expect(await call("Sanitize", { data: Buffer.alloc(0) })).toEqual({ data: Buffer.alloc(0) });
    expect(await call("Sanitize", {})).toEqual({ text: "" });
  });

  test("sanitizes a message of nearly the limit, and refuses one over it", async () => {
    const filler = "a line\n".repeat(599_000);
    expect((await shared.client.sanitize(filler + TOKEN)) === `${filler}ghp_***`).toBe(true);
    await expect(shared.client.sanitize(filler.repeat(2))).rejects.toMatchObject(exhausted("4194304.*max-message"));
  });

  test("keeps one call's known values from every other", async () => {
    const text = "first-value second-value";
    const secretsOf = (index) => [["first-value"], ["second-value"], []][index % 3];
    const wanted = ["[REDACTED:known-secret] second-value", "first-value [REDACTED:known-secret]", text];
    const calls = Array.from({ length: 60 }, (_, index) => shared.client.sanitize(text, { secrets: secretsOf(index) }));
    expect(await Promise.all(calls)).toEqual(calls.map((_, index) => wanted[index % 3]));
  });

  test.each([
    ["an unknown profile", { profile: TOKEN }, invalid("^unknown profile.*default")],
    ["an unknown format", { format: 9 }, invalid("unknown format")],
    ["invalid JSON", { format: 2 }, invalid(/JSON.*\d/)],
    ["a short known value", { secrets: ["abc"] }, invalid("6 bytes")],
    [
      "too many known values",
      { secrets: Array.from({ length: 1001 }, (_, index) => `${TOKEN}${index}`) },
      exhausted("1000"),
    ],
  ])("refuses %s, quoting nothing", async (_name, options, wanted) => {
    const error = await shared.client.sanitize(`{${TOKEN}`, options).catch((caught) => caught);
    expect(error).toMatchObject(wanted);
    expect(error.details + shared.daemon.logs.join() + (await shared.daemon.metrics())).not.toContain(
      TOKEN.slice(4, 12),
    );
  });

  test("answers each item of a batch by itself", async () => {
    const items = [{ text: `["${TOKEN}"]` }, { text: "{" }, { data: Buffer.from("[1.50]") }, {}];
    const { results } = await call("SanitizeBatch", { items, options: { format: 2, withFindings: true } });
    expect(results).toEqual([
      { text: '["ghp_***"]', redactions: 1, findings: [expect.objectContaining({ start: 2, end: 42 })] },
      { error: { code: status.INVALID_ARGUMENT, message: expect.stringContaining("JSON") } },
      { data: Buffer.from("[1.50]") },
      { text: "" },
    ]);
    expect(await call("SanitizeBatch", {})).toEqual({});
  });

  test("refuses too many items or sections", async () => {
    const many = Array(100_001).fill({});
    await expect(call("SanitizeBatch", { items: many })).rejects.toMatchObject(exhausted("100000.*max-items"));
    await expect(call("BuildPrompt", { sections: many })).rejects.toMatchObject(exhausted("100000.*max-items"));
  });

  test("builds a prompt", async () => {
    const sections = [
      { tag: "rule", text: "a </rule> hunter2-x" },
      { tag: "empty" },
      { tag: "facts", json: `{"a":"</facts> ${TOKEN}"}` },
    ];
    expect(await call("BuildPrompt", { sections, options: { secrets: ["hunter2-x"] } })).toEqual({
      prompt:
        '<rule>\na [rule-tag removed] [REDACTED:known-secret]\n</rule>\n\n<facts>\n{"a":"[facts-tag removed] ghp_***"}\n</facts>',
      systemClause: expect.stringContaining("facts"),
      redactions: 4,
    });
    await expect(call("BuildPrompt", { sections: [{ tag: "a b", text: "c" }] })).rejects.toMatchObject(invalid("tag"));
    const long = [{ tag: "rule", text: "a".repeat(70_000) }];
    await expect(call("BuildPrompt", { sections: long })).rejects.toMatchObject(exhausted("65536"));
  });

  test("lists the profiles", async () => {
    const { profiles, policyHash } = await call("ListProfiles", {});
    expect(profiles.map(({ name }) => name).sort()).toEqual(
      "agent default delimiters internal pii prompt secrets".split(" "),
    );
    expect(profiles.find(({ name }) => name === "secrets")).toMatchObject({
      description: expect.stringMatching(/\w/),
      rules: expect.arrayContaining(["azure-subscription-id"]),
    });
    expect(await shared.daemon.metric(`scrubd_policy_info{hash="${policyHash}"}`)).toBe(1);
  });

  test.each([1, 2])("takes compressed requests (algorithm %i)", async (algorithm) => {
    const client = connect(shared.daemon.grpc, undefined, { "grpc.default_compression_algorithm": algorithm });
    expect(await client.sanitize(TOKEN)).toBe("ghp_***");
    const stream = client.open();
    for (const text of [TOKEN.slice(0, 9), TOKEN.slice(9), " end"]) stream.duplex.write({ text });
    expect(await stream.end()).toBe("ghp_*** end");
    client.close();
  });
});

test("metrics count calls, bytes and matches", async () => {
  const { daemon, client } = await serve();
  await client.sanitize("/subscriptions/3fa9c07e-51d8-b624-3fa9-c07e51d8b624");
  await client.sanitize("", { profile: "absent" }).catch(() => {});
  const lines = (await daemon.metrics()).split("\n");
  expect(lines.filter((line) => line.startsWith("scrubd_matches_total"))).toEqual([
    'scrubd_matches_total{profile="default",rule="azure-subscription-id"} 1',
  ]);
  expect(lines).toEqual(
    expect.arrayContaining([
      'scrubd_requests_total{method="Sanitize",code="OK"} 1',
      'scrubd_requests_total{method="Sanitize",code="INVALID_ARGUMENT"} 1',
      'scrubd_request_duration_seconds_bucket{method="Sanitize",le="+Inf"} 2',
      'scrubd_request_duration_seconds_count{method="Sanitize"} 2',
      'scrubd_received_bytes_total{method="Sanitize"} 65',
      'scrubd_sent_bytes_total{method="Sanitize"} 51',
      "scrubd_buffered_bytes 0",
      "scrubd_open_connections 1",
    ]),
  );
});

test("calls that arrive together share a task", async () => {
  const { daemon, client } = await serve(PLACES["in the pool"]);
  const replies = await Promise.all(Array.from({ length: 200 }, (_, index) => client.sanitize(`${index} ${TOKEN}`)));
  expect(replies).toEqual(replies.map((_, index) => `${index} ghp_***`));
  expect(await daemon.metric("scrubd_queue_wait_seconds_count")).toBe(200);
  expect(await daemon.metric("scrubd_pool_tasks_total")).toBeLessThan(100);
});
