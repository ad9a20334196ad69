// Messages that an earlier request had are not read again, and that changes no byte of what is sent.
import { randomBytes } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { loadProfile } from "../../src/policy/load.js";
import { APIS } from "../../src/transport/models/apis/apis.js";
import { hideRequest } from "../../src/transport/models/hide.js";
import { History } from "../../src/transport/models/history.js";
import { savedBy } from "../../src/transport/models/runs.js";
import { readCases } from "../support/cases.js";
import { ENV_FILE, PASSWORD, PRIVATE_KEY, TOKEN } from "./support.js";

const profile = await loadProfile("secrets");
const placeholderKey = randomBytes(16);
const filler = (turn) => `Turn ${turn} has nothing to hide. `.repeat(20);
const saying = (content) => ({ role: "user", content });

/** One caller's requests, as the relay handles them. Each is also read with nothing skipped. */
function caller(history = new History(), id = "caller") {
  let remembered = new Map();
  return (request, api = APIS.chat) => {
    const input = Buffer.from(typeof request === "string" ? request : JSON.stringify(request));
    const hider = { profile, limits: DEFAULT_LIMITS, placeholderKey, api, readsAll() {} };
    const guesses = history.guessesFor(id, input);
    const { body, values, runs } = hideRequest(hider, input, remembered, {
      key: history.key,
      context: id,
      guesses,
      values: remembered,
    });
    const whole = hideRequest(hider, input, remembered);
    expect(Buffer.from(body).toString()).toBe(Buffer.from(whole.body).toString());
    expect([...values.keys()].sort()).toEqual([...whole.values.keys()].sort());
    remembered = new Map([...remembered, ...values]);
    history.keep(id, runs);
    const skipped = guesses.filter(({ hash }) => runs.skipped.includes(hash));
    return { sent: Buffer.from(body).toString(), readShare: 1 - savedBy(skipped) / input.length, runs: runs.runs };
  };
}

test("a next turn has little read, though its client moves a mark and sends the tools last", () => {
  const send = caller();
  const messages = [saying(ENV_FILE)];
  const tools = ["a", "b", "c"].map((name) => ({ name, description: filler(name).repeat(5) }));
  for (let turn = 0; turn < 200; turn++) {
    const last = saying(filler(turn) + (turn % 5 === 0 ? TOKEN : ""));
    const request = { messages: [...messages, { ...last, cache_control: {} }], system: filler(0).repeat(9), tools };
    const { readShare, runs } = send(request, APIS.messages);
    messages.push(last);
    if (turn > 20) expect(readShare).toBeLessThan(0.15);
    expect(runs.length).toBeLessThan(12);
  }
});

test("a run holds nothing of its messages but placeholders", () => {
  const file = { type: "file", file: { file_data: btoa(`${filler(0)} ${TOKEN}`) } };
  const small = { type: "file", file: { file_data: btoa(`note ${TOKEN}`) } };
  const texts = [ENV_FILE, filler(1), [file], filler(2), [small], filler(3)];
  const { runs } = caller()({ messages: texts.map(saying) });
  const edits = runs.flatMap(({ edits }) => edits.map(([, , bytes]) => bytes.replace(/^REDACTED_\w+$/, "#")));
  expect(edits).toEqual(["#", "#", "#"]);
});

test("a change that the probe misses is read", () => {
  const history = new History();
  const send = caller(history);
  const text = filler(0).repeat(20);
  send({ messages: [saying(text)] });
  const changed = { messages: [saying(`${text.slice(0, 100)} ${TOKEN} ${text.slice(102 + TOKEN.length)}`)] };
  expect(history.guessesFor("caller", Buffer.from(JSON.stringify(changed)))).toHaveLength(1);
  expect(send(changed).sent).not.toContain(TOKEN);
});

test("a run is skipped only as a message of its own list", () => {
  const message = { tool_call_id: TOKEN, content: filler(0) };
  for (const [request, api] of [
    [{ metadata: [message] }, APIS.chat],
    [{ tools: [message] }, APIS.chat],
    [{ messages: [[message]] }, APIS.chat],
    [{ messages: [message] }, APIS.messages],
  ] as const) {
    const send = caller();
    expect(send({ messages: [message] }).sent).toContain(TOKEN);
    expect(send(request, api).sent).not.toContain(TOKEN);
  }
});

test("a key that goes on in the next message is hidden there too", () => {
  const send = caller();
  const [begin, ...rest] = PRIVATE_KEY.split("\n");
  const messages = [filler(0), `${begin}\n${"QUJD".repeat(16)}`, rest.join("\n"), filler(1), filler(2)].map(saying);
  for (let length = 1; length <= messages.length; length++) send({ messages: messages.slice(0, length) });
});

test("an error names its place in the request", () => {
  const send = caller();
  const request = JSON.stringify({ messages: [saying(filler(0))] });
  send(request);
  expect(() => send(`${request}x`)).toThrow(`(byte ${request.length})`);
});

test("runs are apart for each caller, and bounded in size and age", () => {
  const history = new History();
  const request = { messages: [saying(filler(0))] };
  const input = Buffer.from(JSON.stringify(request));
  const { runs } = caller(history, "one")(request);
  const keep = (id, hash) =>
    history.keep(id, { edition: "", requestBytes: input.length, runs: [{ ...runs[0], hash }], skipped: [] });
  const counts = (...ids) => ids.map((id) => history.guessesFor(id, input).length);
  expect(counts("one", "other")).toEqual([1, 0]);
  for (let run = 0; run < 20_000; run++) keep("busy", String(run));
  expect(counts("one", "busy")).toEqual([1, 48]);
  for (let id = 0; id < 20_000; id++) keep(String(id), "a");
  expect(counts("one", "busy", "19999")).toEqual([0, 0, 1]);
  history.expire(Date.now());
  expect(counts("19999")).toEqual([0]);
});

test("however a history grows and changes", () => {
  const samples = ["credentials", "structure", "secrets"].flatMap(readCases).map((each) => each.in);
  const text = fc.oneof(
    { arbitrary: fc.nat(9).map(filler), weight: 3 },
    {
      arbitrary: fc.constantFrom(ENV_FILE, PASSWORD, TOKEN, "DB_PASSWORD=x9!k2", "x9!k2", "Bearer", "password:"),
      weight: 2,
    },
    { arbitrary: fc.constantFrom(...samples), weight: 1 },
  );
  const message = fc.oneof({ arbitrary: text.map(saying), weight: 9 }, { arbitrary: text, weight: 1 });
  const change = fc.record({
    at: fc.nat(12),
    gone: fc.constantFrom(0, 0, 1),
    added: fc.array(message, { maxLength: 3 }),
  });
  const property = fc.property(
    fc.array(change, { maxLength: 12, size: "max" }),
    fc.constantFrom(0, 1),
    (changes, indent) => {
      const [send, messages] = [caller(), [] as unknown[]];
      for (const { at, gone, added } of changes) {
        messages.splice(at, gone, ...added);
        send(JSON.stringify({ messages, tools: [saying(TOKEN), saying("a")] }, null, indent));
      }
    },
  );
  fc.assert(property, { seed: 19, numRuns: 100 });
});
