import { join } from "node:path";
import { expect, test } from "vitest";
import { Connection } from "../../src/client/connection.js";
import { createClient } from "../../src/client/index.js";
import { createSanitizer, createVault } from "../../src/index.js";
import { SERVICE } from "../../src/transport/grpc/schema.js";
import { folderWith } from "../support/command.js";
import { startDaemon } from "../support/daemon.js";
import { KEY, TOKEN } from "./support.js";

const keyed = (await createSanitizer()).sanitize(TOKEN, { vault: createVault({ key: KEY }) });
const pathOf = (name) => join(folderWith({ key: `\ufeff${KEY}\r\n`, short: "tiny-key\n" }), name);

/** What a new daemon makes of the token: in place, and on a worker. */
async function placeholdersOf(args: string[], env = {}) {
  const daemon = await startDaemon(args, { env });
  const client = createClient({ address: daemon.grpc });
  const hide = async (text) => (await client.sanitize(text, { vault: createVault() })).trim();
  const outputs = [await hide(TOKEN), await hide(TOKEN.padEnd(100_000))];
  client.close();
  await daemon.stop();
  expect(daemon.logs.join()).not.toContain(KEY);
  return outputs;
}

test("the daemon's key is its operator's, by file or variable", async () => {
  expect(await placeholdersOf(["--placeholder-key-file", pathOf("key")])).toEqual([keyed, keyed]);
  expect(await placeholdersOf([], { SCRUBD_PLACEHOLDER_KEY: KEY })).toEqual([keyed, keyed]);
});

test("without one, each start has a key of its own, on all threads", async () => {
  const [[inPlace, onWorker], [other]] = [await placeholdersOf([]), await placeholdersOf([])];
  expect(onWorker).toBe(inPlace);
  expect(other).not.toBe(inPlace);
});

test.each([
  ["short", {}, "the key in --placeholder-key-file is shorter than 16 bytes"],
  ["absent", {}, "cannot read --placeholder-key-file: ENOENT"],
  ["key", { SCRUBD_PLACEHOLDER_KEY: KEY }, "not both"],
  ["", { SCRUBD_PLACEHOLDER_KEY: "" }, "SCRUBD_PLACEHOLDER_KEY is shorter than 16 bytes"],
])("a bad key stops the start: %#", async (file, env, message) => {
  const args = file ? ["--placeholder-key-file", pathOf(file)] : [];
  await expect(startDaemon(args, { env })).rejects.toThrow(message);
});

test("on the wire, a finding has its replacement, and a request's key is checked", async () => {
  const daemon = await startDaemon();
  const connection = new Connection({ address: daemon.grpc });
  const call = (options) => connection.call(SERVICE.Sanitize, { text: Buffer.from(`a ${TOKEN}`), options }, {});
  const reply = await call({ placeholders: true, placeholderKey: Buffer.from(KEY) });
  expect(reply.findings).toEqual([{ rule: "github-personal-token", start: 2, end: 42, replacement: keyed }]);
  expect(SERVICE.Sanitize.responseSerialize(reply).includes("ghp_")).toBe(false);
  await expect(call({ placeholders: true, placeholderKey: Buffer.from("tiny") })).rejects.toThrow("shorter than 16");
  await expect(call({ placeholderKey: Buffer.from(KEY) })).rejects.toThrow("placeholders is not");
  connection.close();
  await daemon.stop();
});
