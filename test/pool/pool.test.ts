import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Pool } from "../../dist/pool/pool.js";
import { Resident } from "../../dist/pool/resident.js";
import { codec } from "./codec.fixture.js";

function start(settings = {}) {
  const losses = [];
  const pool = new Pool(
    {
      workers: 1,
      inlineBytes: 1024,
      workerTimeoutSeconds: 30,
      maxJobBytes: 32 << 20,
      maxProcessBytes: Infinity,
      ...settings,
    },
    { waited() {}, lostWorker: ({ reason }) => losses.push(reason) },
  );
  const run = (input, options = {}) =>
    new Promise((done) => {
      const job = { messages: [Buffer.from("a")], input };
      pool.submit({ codec, job, residents: [], bytes: 1, quick: false, withdrawn: false, done, ...options });
    });
  return { run, losses };
}

test("a small job that turns out slow starts again on a worker, unless it was sure to be quick", async () => {
  const { run } = start();
  const outcomes = [await run({}), await run({ busyMs: 20 }), await run({ busyMs: 20 }, { quick: true })];
  expect(outcomes.map(({ report }) => report.inline)).toEqual([true, false, true]);
});

test("inline jobs take only part of one turn of the event loop", async () => {
  const { run } = start();
  const outcomes = await Promise.all(Array.from({ length: 30 }, () => run({ busyMs: 1 }, { quick: true })));
  expect(outcomes[0].report.inline).toBe(true);
  expect(outcomes.filter(({ report }) => report.inline).length).toBeLessThanOrEqual(10);
});

test("a job that would outlast the timeout is refused, and costs neither its worker nor the jobs behind it", async () => {
  const { run, losses } = start({ inlineBytes: 0, workerTimeoutSeconds: 4 });
  await run({});
  const [slow, next] = await Promise.all([run({ busyMs: Infinity }), run({ busyMs: 1000 })]);
  expect(slow).toMatchObject({ code: "RESOURCE_EXHAUSTED", message: expect.stringContaining("timeout") });
  expect([String(Buffer.from(next.messages[0])), losses]).toEqual(["a", []]);
});

test.each([
  ["buffers", []],
  ["objects", []],
  ["unmetered", ["crash"]],
])("a job that hoards memory (%s) is refused, and not retried", async (hoard, wantedLosses) => {
  const { run, losses } = start({ inlineBytes: 0 });
  expect(await run({ hoard })).toMatchObject({ code: "RESOURCE_EXHAUSTED", message: expect.stringMatching("memory") });
  expect([(await run({})).report.inline, losses]).toEqual([false, wantedLosses]);
});

test.each([
  [Infinity, 64, undefined],
  [1, 64, "RESOURCE_EXHAUSTED"],
  [1, 16, undefined],
])("where the process may have %d bytes, a job that holds %d MiB gets %s", async (maxProcessBytes, mebibytes, code) => {
  const { run } = start({ inlineBytes: 0, maxJobBytes: 128 << 20, maxProcessBytes });
  expect((await run({ hoard: "buffers", mebibytes })).code).toBe(code);
});

test("a resident is sent once, and again only when the worker's copy is out of date or dropped", async () => {
  const { run } = start({ inlineBytes: 0 });
  const list = new Resident(["a"]);
  const use = async (input = {}) => (await run(input, { residents: [list] })).report;
  expect(await use()).toMatchObject({ fresh: [true] });
  expect(await use({ append: "b" })).toMatchObject({ fresh: [false] });
  list.value.push("b");
  expect(await use()).toMatchObject({ fresh: [false], residents: [["a", "b"]] });
  list.value.push("c");
  expect(await use()).toMatchObject({ fresh: [true], residents: [["a", "b", "c"]] });
  list.drop();
  for (let round = 0; round < 2; round++) {
    await sleep(500);
    expect(await use()).toMatchObject({ fresh: [true] });
  }
});
