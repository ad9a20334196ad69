import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { PATIENCE, PLACES, serveAll, settled, TOKEN } from "../server/stock-client.js";
import { expectOutput, readCases } from "../support/cases.js";
import { API, begin, errorOf, post, sendThenRead, unchunk } from "./support.js";

const PATH = "/v1/sanitize";
const GZIP = { "content-encoding": "gzip" };
const MiB = 2 ** 20;
const cases = ["text", "secrets", "terminal", "json", "structure"]
  .flatMap(readCases)
  .filter(({ secrets, columns }) => !secrets && !columns);
const linesOf = (token, count) => Array.from({ length: count }, (_, at) => `line ${at} has ${token}\n`).join("");

describe.each(Object.entries(PLACES))("%s", (_, args) => {
  const shared = serveAll([...API, ...args]);
  const send = (query, body, headers?) => post(shared.daemon.api, PATH + query, body, headers);

  test.each(cases)("$name", async (example) => {
    const query = `?profile=${example.profile ?? ""}&format=${example.format ?? ""}`;
    const whole = await send(query, example.in);
    if (example.error) return expect(errorOf(whole).code).toBe(example.error.toLowerCase());
    expectOutput(example, whole.text);
    const bytes = [...Buffer.from(example.in)].map((byte) => Buffer.of(byte));
    expect((await send(query, bytes)).text).toBe(whole.text);
    expect((await send(query, gzipSync(example.in), GZIP)).text).toBe(whole.text);
  });

  test.each([0, 1, 300, 1000, 3000, 40_000])("%i lines come back alike however they are sent", async (count) => {
    for (const [token, hidden] of [
      [TOKEN, "ghp_***"],
      ["nothing to hide in it", "nothing to hide in it"],
    ]) {
      const [input, output] = [token, hidden].map((each) => JSON.stringify(linesOf(each, count)));
      for (const query of ["", "?format=json", "?format=jsonl"]) {
        const ways = [send(query, input), send(query, [input]), send(query, gzipSync(input), GZIP)];
        for (const { status, text } of await Promise.all(ways)) expect([status, text === output]).toEqual([200, true]);
      }
    }
    await settled(shared.daemon, "scrubd_buffered_bytes", 0);
  });
});

describe("/v1/sanitize", () => {
  const shared = serveAll([...API, "--max-message-bytes", "1MiB"]);
  const send = (query, body, headers?) => post(shared.daemon.api, PATH + query, body, headers);

  test.each([
    [undefined, "text/plain; charset=utf-8"],
    ["application/x-www-form-urlencoded", "text/plain; charset=utf-8"],
    ["text/plain;charset=UTF-8", "text/plain; charset=utf-8"],
    ['text/plain; format=flowed; charset="ISO-8859-1"', "text/plain; charset=iso-8859-1"],
    ["Application/JSON ; Charset=UTF-8", "application/json; charset=utf-8"],
    ["application/vnd.api+json", "application/json; charset=utf-8"],
    ["application/x-ndjson", "application/x-ndjson; charset=utf-8"],
    ["application/jsonl", "application/x-ndjson; charset=utf-8"],
    ["application/x-jsonlines", "application/x-ndjson; charset=utf-8"],
    ["application/stream+json", "application/x-ndjson; charset=utf-8"],
    ["text/csv; header=present", "text/csv; charset=utf-8"],
    ["text/tab-separated-values", "text/csv; charset=utf-8"],
  ])("reads %s as %s", async (type, answered) => {
    const { headers, text } = await send("", `"${TOKEN}"`, type && { "content-type": type });
    expect([headers["content-type"], text]).toEqual([answered, '"ghp_***"']);
  });

  test("the format parameter overrules the type", async () => {
    const json = { "content-type": "application/json" };
    expect((await send("", `${TOKEN} {`, json)).status).toBe(400);
    expect((await send("?format=TEXT", `${TOKEN} {`, json)).text).toBe("ghp_*** {");
    expect((await send("?format=csv", "user,password\r\nann,hunter2hunter2\r\n")).text).not.toContain("hunter2");
  });

  test("bytes that are not UTF-8 stay as they are", async () => {
    const { bytes } = await send("", Buffer.from(`caf\xe9 ${TOKEN}`, "latin1"));
    expect(bytes.toString("latin1")).toBe("caf\xe9 ghp_***");
  });

  const utf16 = Buffer.from(TOKEN, "utf16le");
  test.each([
    ["an unknown profile", `?profile=${TOKEN}`, "a", {}, 400, "unknown profile"],
    ["an unknown profile and no body", "?profile=none", "", {}, 400, "unknown profile"],
    ["an unknown format", `?format=${TOKEN}`, "a", {}, 400, "unknown format"],
    ["known values in the URL", `?secrets=${TOKEN}`, "a", {}, 400, "never go in a URL"],
    ["a parameter twice", "?profile=default&profile=secrets", "a", {}, 400, "twice"],
    ["invalid JSON", "?format=json", `{"a": ${TOKEN}}`, {}, 400, "JSON"],
    ["JSON over the limit", "?format=json", `"${"a".repeat(MiB)}"`, {}, 413, "--max-message-bytes"],
    ["JSON that inflates past it", "?format=json", gzipSync(" ".repeat(50 * MiB)), GZIP, 413, "--max-message-bytes"],
    ["false gzip", "", TOKEN, GZIP, 400, "does not inflate"],
    ["gzip cut short", "?format=json", gzipSync("{}").subarray(0, -4), GZIP, 400, "does not inflate"],
    ["gzip that is not marked", "", gzipSync(TOKEN), {}, 400, "gzip data"],
    ["another compression", "", TOKEN, { "content-encoding": "br" }, 415, "gzip or none"],
    ["UTF-16", "", utf16, {}, 400, "UTF-16"],
    ["UTF-16 by name", "", utf16, { "content-type": "text/plain; charset=UTF-16LE" }, 415, "send UTF-8"],
  ])("refuses %s, and quotes nothing", async (_, query, body, headers, status, cause) => {
    for (const reply of [await send(query, body, headers), await send(query, [body], headers)]) {
      expect(errorOf(reply)).toMatchObject({ status, message: expect.stringContaining(cause) });
      expect(reply.text).not.toContain(TOKEN.slice(4, 12));
    }
    await settled(shared.daemon, "scrubd_buffered_bytes", 0);
  });

  test("output leaves while input arrives, but for what is undecided", async () => {
    const { upload, write, text, reply } = begin(shared.daemon.api, PATH);
    await write(`first\n${TOKEN.slice(0, 6)}`);
    await expect.poll(text, PATIENCE).toMatch(/^first\n(ghp_)?$/);
    upload.end(TOKEN.slice(6));
    expect((await reply).text).toBe("first\nghp_***");
  });

  test.each([
    ["text", linesOf],
    ["jsonl", (token, count) => `{"message":"has ${token}"}\n`.repeat(count)],
    ["csv", (token, count) => `id,note\n${`7,"a\n${token}"\n`.repeat(count)}`],
  ])("%s streams past the limit on messages, through fetch", async (format, make) => {
    const body = make(TOKEN, 200_000);
    for (const request of [{ body }, { body: gzipSync(body), headers: GZIP }]) {
      const response = await fetch(`http://${shared.daemon.api}${PATH}?format=${format}`, {
        method: "POST",
        ...request,
      });
      expect((await response.text()) === make("ghp_***", 200_000)).toBe(true);
    }
  });

  test("a failure after the headers breaks the response", async () => {
    const body = gzipSync(linesOf(TOKEN, 100_000)).subarray(0, -20);
    await expect(send("", body, GZIP)).rejects.toThrow();
    const response = await fetch(`http://${shared.daemon.api}${PATH}`, { method: "POST", body, headers: GZIP });
    expect(response.status).toBe(200);
    await expect(response.text()).rejects.toThrow();
    expect(shared.daemon.logs.join()).toContain("does not inflate");
    await settled(shared.daemon, "scrubd_open_streams", 0);
  });

  test("a caller that leaves gives back what it held", async () => {
    const { upload, write } = begin(shared.daemon.api, PATH);
    await write("a ghp_ab");
    await settled(shared.daemon, "scrubd_held_bytes", 6);
    upload.destroy();
    await settled(shared.daemon, "scrubd_held_bytes", 0);
    await settled(shared.daemon, 'scrubd_requests_total{method="HttpSanitizeStream",code="CANCELLED"}', 1);
  });

  describe("a client that sends all before it reads", () => {
    const line = "nothing to hide in this line, which is here to fill the buffers\n";
    const bodyOf = (mebibytes, token) => line.repeat((mebibytes * MiB) / line.length) + token;

    test("gets its answer while the budget can keep it", async () => {
      const { content, lastLine } = unchunk(await sendThenRead(shared.daemon.api, PATH, bodyOf(15, TOKEN)));
      expect([content === bodyOf(15, "ghp_***"), lastLine]).toEqual([true, "0"]);
    });

    test("is told why past that", async () => {
      const { lastLine } = unchunk(await sendThenRead(shared.daemon.api, PATH, bodyOf(100, TOKEN)));
      expect(lastLine).toMatch(/^scrubd: .*Read while you send/);
      await settled(shared.daemon, "scrubd_buffered_bytes", 0);
    });

    test("can read a refusal that came early", async () => {
      const response = await sendThenRead(shared.daemon.api, `${PATH}?format=json`, bodyOf(30, ""));
      expect(response).toMatch(/^HTTP\/1.1 413 .*"resource_exhausted"/s);
    });

    test("gets no stream over HTTP/1.0, where a break would not show", async () => {
      const ask = (body) => sendThenRead(shared.daemon.api, PATH, body, "1.0");
      expect(await ask(TOKEN)).toMatch(/content-length: 7\r\n.*ghp_\*\*\*$/s);
      expect(await ask(bodyOf(2, TOKEN))).toMatch(/^HTTP\/1.1 413 /);
    });
  });
});
