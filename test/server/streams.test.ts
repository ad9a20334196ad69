import { setTimeout as sleep } from "node:timers/promises";
import { status } from "@grpc/grpc-js";
import { describe, expect, test } from "vitest";
import { SILENCE_MS, TYPED_MS } from "../../src/library/terminal-clock.js";
import { PATIENCE, PLACES, serve, serveAll, settled, TOKEN } from "./stock-client.js";

const KNOWN = "[REDACTED:known-secret]";
const terminal = { columns: 80 };
const shows = (stream, text) => expect.poll(stream.text, PATIENCE).toBe(text);

describe.each(Object.entries(PLACES))("%s", (_place, args) => {
  const shared = serveAll(args);
  const open = (...requests) => {
    const stream = shared.client.open();
    for (const request of requests) stream.duplex.write(request);
    return stream;
  };

  test("a stream with no message ends well", async () => {
    expect(await open().end()).toBe("");
  });

  test("sends what is decided at once, and the held tail on half-close", async () => {
    const stream = open({ text: "$ echo ghp_ab" });
    await shows(stream, "$ echo ");
    expect(await shared.daemon.metric("scrubd_held_bytes")).toBe(6);
    expect(await shared.daemon.metric("scrubd_open_streams")).toBe(1);
    expect(await stream.end()).toBe("$ echo ghp_ab");
    await settled(shared.daemon, "scrubd_held_bytes", 0);
  });

  test("counts findings from the start of the stream", async () => {
    const stream = open({ text: "one\n", options: { withFindings: true } });
    await shows(stream, "one\n");
    await stream.write({ text: `${TOKEN}\n` });
    await stream.end();
    expect(stream.replies.flatMap(({ findings = [] }) => findings)).toMatchObject([{ start: 4, end: 44 }]);
    expect(stream.replies.reduce((sum, { redactions = 0 }) => sum + redactions, 0)).toBe(1);
  });

  test("keeps the order of each of many streams", async () => {
    const lineOf = (id, line) => `${id}:${line} ${"x".repeat((line * 997) % 30_000)} `;
    const lines = Array.from({ length: 40 }, (_, line) => line);
    const ids = Array.from({ length: 8 }, (_, id) => id);
    const streams = ids.map((id) => open(...lines.map((line) => ({ text: `${lineOf(id, line)}${TOKEN}\n` }))));
    const wanted = ids.map((id) => lines.map((line) => `${lineOf(id, line)}ghp_***\n`).join(""));
    expect(await Promise.all(streams.map((stream) => stream.end()))).toEqual(wanted);
  });

  test("hides a known value from where it is added", async () => {
    const stream = open(
      { text: "early-value late-value\n", options: { secrets: ["early-value"] } },
      { text: "early-value late-", options: { secrets: ["late-value"] } },
      { text: "value\n" },
    );
    expect(await stream.end()).toBe(`${KNOWN} late-value\n${KNOWN} ${KNOWN}\n`);
  });

  test("keeps its whole words from step to step, beside values that come later", async () => {
    const stream = open({ text: "postgres\n", options: { secretWords: ["postgres"] } });
    await shows(stream, `${KNOWN}\n`);
    await stream.write({ text: "late-value\n", options: { secrets: ["late-value"] } });
    await shows(stream, `${KNOWN}\n${KNOWN}\n`);
    await stream.write({ text: "postgresql postgres late-value" });
    expect(await stream.end()).toBe(`${KNOWN}\n${KNOWN}\npostgresql ${KNOWN} ${KNOWN}`);
  });

  test("replies follow the field of the latest request", async () => {
    const bytes = Buffer.from("€");
    const stream = open({ data: Buffer.from("1 ") }, { text: "" }, { text: "é€😀".repeat(300_000) });
    await stream.write({ data: bytes.subarray(0, 1) });
    await stream.write({ data: bytes.subarray(1) });
    expect((await stream.end()) === `1 ${"é€😀".repeat(300_000)}€`).toBe(true);
    expect(stream.replies.filter((reply) => "text" in reply).length).toBeGreaterThan(2);
  });

  test("no reply outgrows what clients accept", async () => {
    const stream = open({ text: "secret ".repeat(250_000), options: { secrets: ["secret"], withFindings: true } });
    expect((await stream.end()) === `${KNOWN} `.repeat(250_000)).toBe(true);
    expect(stream.replies.flatMap(({ findings = [] }) => findings)).toHaveLength(250_000);
  });

  test("small pieces of a long JSON line take no step each, and its end is answered at once", async () => {
    const opening = `["${"a ".repeat(100_000)}`;
    const stream = open({ text: opening, options: { format: 3 } });
    await settled(shared.daemon, "scrubd_held_bytes", opening.length);
    const steps = await shared.daemon.metric("scrubd_jobs_total");
    for (const text of TOKEN) await stream.write({ text });
    await stream.write({ text: '"]\n' });
    await shows(stream, `${opening}ghp_***"]\n`);
    expect(await shared.daemon.metric("scrubd_jobs_total")).toBe(steps + 1);
    await stream.end();
  });

  test.each([
    ["a late profile", [{ text: "a" }, { options: { profile: "pii" } }]],
    ["late words", [{ text: "a" }, { options: { secretWords: ["postgres"] } }]],
    ["a word that is too long", [{ options: { secretWords: ["a".repeat(65)] } }]],
    ["a late format", [{ text: "a" }, { options: { format: 3 } }]],
    ["one JSON document", [{ options: { format: 2 } }]],
    ["a late value that is too short", [{ text: "a" }, { options: { secrets: ["abc"] } }]],
  ])("refuses %s", async (_name, requests) => {
    await expect(open(...requests).done).rejects.toMatchObject({ code: status.INVALID_ARGUMENT });
  });

  test("cancelling a stream disturbs no other", async () => {
    const [kept, cancelled] = [open({ text: "a ghp_ab" }), open({ text: "b ghp_ab" })];
    await shows(cancelled, "b ");
    cancelled.duplex.cancel();
    await kept.write({ text: "cdefgh." });
    expect(await kept.end()).toBe("a ghp_***.");
    await settled(shared.daemon, "scrubd_open_streams", 0);
  });

  test("silence on a live terminal releases a rule's opening, and no part of a value", async () => {
    const stream = open({ text: "Loading...", terminal });
    await shows(stream, "Loading...");
    await stream.write({ text: " ghp_abc" });
    await shows(stream, "Loading... ghp_");
    await sleep(4 * SILENCE_MS);
    await stream.write({ text: "defghi\n" });
    expect(await stream.end()).toMatch(/^Loading\.\.\. ghp_(ghp_)?\*\*\*\n$/);
  });

  test("silence releases nothing without a terminal", async () => {
    const stream = open({ text: "a ghp_" });
    await shows(stream, "a ");
    await sleep(4 * SILENCE_MS);
    expect(stream.text()).toBe("a ");
    await stream.end();
  });

  test("a keystroke's echo is released, until the keystroke is too old", async () => {
    const options = { secrets: ["qwerty-value"] };
    const typing = open({ options, terminal }, { typed: Buffer.from("q") }, { text: "q" });
    await shows(typing, "q");
    await typing.end();

    const late = open({ text: "$", options, terminal }, { typed: Buffer.from("q") });
    await shows(late, "$");
    await sleep(2 * TYPED_MS);
    for (const text of ["q", "werty-value"]) await late.write({ text });
    expect(await late.end()).toBe(`$${KNOWN}`);
  });
});

// Before this release, Node's limit on resets cannot be raised.
const limitsResets = process.versions.node.localeCompare("22.10", "en", { numeric: true }) < 0;

test.skipIf(limitsResets)("cancelling thousands of calls at once disturbs no other on their connection", async () => {
  const { daemon, client } = await serve();
  const kept = client.open();
  await kept.write({ text: "ghp_ab" });
  const cancelled = Array.from({ length: 2500 }, () => client.open());
  await settled(daemon, "scrubd_open_streams", 2501);
  for (const { duplex } of cancelled) duplex.cancel();
  await settled(daemon, "scrubd_open_streams", 1);
  await kept.write({ text: "cdefgh" });
  expect([await kept.end(), await client.sanitize(TOKEN)]).toEqual(["ghp_***", "ghp_***"]);
});

test("an idle stream is ended if the operator asks, without its held bytes", async () => {
  const { client } = await serve(["--stream-idle-seconds", "1"]);
  const stream = client.open();
  await stream.write({ text: "a ghp_ab" });
  await expect(stream.done).rejects.toMatchObject({ code: status.UNAVAILABLE, details: expect.stringMatching("idle") });
  expect(stream.text()).toBe("a ");
});
