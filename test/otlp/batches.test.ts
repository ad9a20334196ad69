import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { load, profileWith, scrub } from "../policy/support.js";
import { TOKEN } from "../support/command.js";
import { SIGNALS } from "../support/otlp-definitions.js";
import { anyValue, attributesOf, batchOf, bytesOf, everyField, logsOf, SECRETS, sanitizeBatch } from "./support.js";

const HIDDEN = "[REDACTED:credential]";
const policy = async (...lines) => (await load(profileWith(...lines))).profile;

describe.each(["protobuf", "json"])("a batch in %s", (encoding) => {
  /** The whole batch must come out as the official encoder would write the wanted one. */
  function expectBatch(batch, wanted, profile?, signal?) {
    const { output } = sanitizeBatch(encoding, bytesOf(encoding, batch, signal), profile, signal);
    expect(batchOf(encoding, output, signal)).toEqual(wanted);
    expect(Buffer.compare(output, bytesOf(encoding, wanted, signal))).toBe(0);
  }
  const recordOf = (value) => ({ body: anyValue(value), attributes: attributesOf(value) });
  const expectValues = (value, wanted, profile?) =>
    expectBatch(logsOf(recordOf(value)), logsOf(recordOf(wanted)), profile);

  test.each(Object.keys(SIGNALS))("of %s loses a secret from every string, and nothing else", (signal) => {
    expectBatch(everyField(signal, `a ${TOKEN} é`), everyField(signal, "a ghp_*** é"), SECRETS, signal);
  });

  test.each(Object.keys(SIGNALS))("of clean %s is its own output", (signal) => {
    const bytes = bytesOf(encoding, everyField(signal, 'say "é"\n'), signal);
    expect(sanitizeBatch(encoding, bytes, SECRETS, signal).output).toBe(bytes);
  });

  test.each([
    [
      { "db.password": "plumtree", "db.user": "plumtree" },
      { "db.password": HIDDEN, "db.user": "plumtree" },
    ],
    [
      { password: 48213377, secret: 1.5, api_key: -(2n ** 63n) },
      { password: HIDDEN, secret: HIDDEN, api_key: HIDDEN },
    ],
    [{ password: Buffer.from([0xff, 0, 1]) }, { password: Buffer.from(HIDDEN) }],
    [{ blob: Buffer.from(`\xff\0 ${TOKEN} \xfe`, "latin1") }, { blob: Buffer.from("\xff\0 ghp_*** \xfe", "latin1") }],
    [{ password: ["plumtree", 7, [null, "x"]] }, { password: [HIDDEN, HIDDEN, [null, HIDDEN]] }],
    [
      { password: { [TOKEN]: "a", old: ["b"] }, next: 1 },
      { password: HIDDEN, next: 1 },
    ],
    [{ a: [{ b: { password: "plumtree" } }] }, { a: [{ b: { password: HIDDEN } }] }],
    [
      { name: "DB_PASSWORD", value: "wren5520x" },
      { name: "DB_PASSWORD", value: "[REDACTED:named-credential]" },
    ],
    [{ args: ["mysql", "-pwren5520x", "shop"] }, { args: ["mysql", "-p[REDACTED:mysql-password]", "shop"] }],
    [{ json: '{"password":"plum\\"tree","n":1}' }, { json: `{"password":"${HIDDEN}","n":1}` }],
    [{ colour: `\x1b[1m${TOKEN.slice(0, 9)}\x1b[0m${TOKEN.slice(9)}\t\\` }, { colour: "\x1b[1mghp_***\x1b[0m\t\\" }],
    [{ encoded: Buffer.from(`token ${TOKEN}`).toString("base64") }, { encoded: "ghp_***" }],
  ])("judges values by their keys: %#", (value, wanted) => expectValues(value, wanted));

  test("leaves what is no secret under a sensitive name", () => {
    const value = { password: "", secret: true, api_key: null, token: [], "gen_ai.usage.input_tokens": 4821, a: {} };
    expectValues(value, value);
  });

  test("hides what JSON would, in any values", () => {
    const words = ["password", "token", "name", "value", "auth", "a", "", "-p", "mysql", "wren5520x", TOKEN];
    const pieces = fc.constantFrom(...words, " ", "=", '"', "\\", "\n", "é", "\0", "x".repeat(120));
    const text = fc.array(pieces, { maxLength: 4 }).map((parts) => parts.join(""));
    const scalar = fc.oneof(text, text, fc.integer(), fc.boolean());
    const key = fc.constantFrom(...words);
    const values = fc.dictionary(key, fc.oneof(scalar, fc.array(scalar), fc.dictionary(key, scalar)), { minKeys: 1 });
    /** A list that goes whole keeps its shape. */
    const shaped = (before, after) =>
      Array.isArray(before) && !Array.isArray(after) ? before.map(() => after) : after;
    const property = fc.property(values, (value) => {
      const after = Object.entries(JSON.parse(scrub(SECRETS, JSON.stringify(value), "json")));
      const wanted = after.map(([name, each], at) => [name, shaped(Object.values(value)[at], each)]);
      const batchWith = (object) => logsOf({ attributes: attributesOf(object) });
      expectBatch(batchWith(value), batchWith(Object.fromEntries(wanted)));
    });
    fc.assert(property, { seed: 18, numRuns: 500 });
  });

  test("lets no record name a value of the next", () => {
    const bodies = ["password:", "wren5520x", "mysql", "-pwren5520x"].map((body) => ({ body: anyValue(body) }));
    const named = [{ name: "password" }, { value: "wren5520x" }].map((each) => ({ attributes: attributesOf(each) }));
    expectBatch(logsOf(...bodies, ...named), logsOf(...bodies, ...named));
  });

  test("hides a private key that was logged one line to a record", () => {
    const lines = expandSamples("{{A192}}").match(/.{64}/g);
    const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----`);
    const rest = { severityText: "INFO", attributes: attributesOf({ "log.iostream": "stdout", line: 7 }) };
    const batch = logsOf(...[begin, ...lines, end, "done"].map((body) => ({ ...rest, body: anyValue(body) })));
    const { output } = sanitizeBatch(encoding, bytesOf(encoding, batch));
    const records = batchOf(encoding, output).resourceLogs[0].scopeLogs[0].logRecords;
    for (const line of lines) expect(JSON.stringify(records)).not.toContain(line.slice(20, 40));
    expect(records).toMatchObject(records.map(() => rest));
    expect(records.at(-1).body).toEqual(anyValue("done"));
  });

  test("follows the profile's paths, from an attribute's key and from inside a body", async () => {
    const profile = await policy("use: [secrets]", "fields: { keep: [demo.password], hide: [user.email, items.1] }");
    const value = { "user.email": "a", user: { email: true }, items: [null, { a: 1 }, "c"], "demo.password": TOKEN };
    const field = "[REDACTED:field]";
    const wanted = { ...value, "user.email": field, user: { email: field }, items: [null, field, "c"] };
    expectValues(value, wanted, profile);
    const withBody = (email) => logsOf({ body: anyValue(JSON.stringify({ user: { email } })) });
    expectBatch(withBody("a"), withBody(field), profile);
  });

  test("follows the profile's allowlist, and ignores its caps", async () => {
    const profile = await policy(
      "use: [secrets]",
      "allow: { values: [plumtree] }",
      "json: { max_string_length: 3, max_list_items: 1 }",
    );
    const value = { password: "plumtree", secret: "wren5520x", list: ["long text", "more"] };
    expectValues(value, { ...value, secret: HIDDEN }, profile);
  });

  test("counts what a rule only reports, and leaves it", async () => {
    const profile = await policy("use: [secrets]", "rules: [{ id: order, pattern: 'ORD-\\d+', report_only: true }]");
    const withBody = (token) => logsOf({ body: anyValue(`ORD-77 ${token}`) });
    expectBatch(withBody(TOKEN), withBody("ghp_***"), profile);
    const { counts } = sanitizeBatch(encoding, bytesOf(encoding, withBody(TOKEN)), profile);
    expect([...counts.values()]).toEqual([1, 1]);
    expect(counts.get("order (report only)")).toBe(1);
  });

  test("takes no id, time, measurement or version for personal data", async () => {
    const profile = await policy("use: [personal]");
    const card = "4111111111111111";
    const batchWith = (attributes) => {
      const point = { timeUnixNano: card, asInt: card, exemplars: [{ spanId: card }], attributes };
      const scope = { name: "rails", version: "7.1.3.4" };
      return { resourceMetrics: [{ scopeMetrics: [{ scope, metrics: [{ gauge: { dataPoints: [point] } }] }] }] };
    };
    const wanted = batchWith(attributesOf({ card: scrub(profile, card) }));
    expect(scrub(profile, card)).not.toBe(card);
    expectBatch(batchWith(attributesOf({ card: BigInt(card) })), wanted, profile, "metrics");
  });

  test("keeps bytes that are no UTF-8, and sees past them", async () => {
    const withBody = (token) => {
      const bytes = bytesOf(encoding, logsOf({ body: anyValue(`~${token}~`) }));
      bytes[bytes.indexOf("~")] = 0xff;
      bytes[bytes.lastIndexOf("~")] = 0xc3;
      return bytes;
    };
    const { output } = sanitizeBatch(encoding, withBody(TOKEN), await loadProfile("default"));
    expect(Buffer.from(output)).toEqual(withBody("ghp_***"));
  });

  test("writes lengths again at each size", () => {
    for (const around of [128, 16384])
      for (let length = around - 70; length < around + 5; length++) {
        const withSecrets = (token, password) =>
          logsOf({ body: anyValue(`${" ".repeat(length)}${token}`) }, { attributes: attributesOf({ password }) });
        expectBatch(withSecrets(TOKEN, "x"), withSecrets("ghp_***", HIDDEN));
      }
  });

  test("takes values nested to the limit, and refuses deeper ones", () => {
    const nested = (levels, value) => (levels === 0 ? value : { a: nested(levels - 1, value) });
    expectValues(nested(256, TOKEN), nested(256, "ghp_***"));
    const deep = bytesOf(encoding, logsOf({ body: anyValue(nested(300, 1)) }));
    expect(() => sanitizeBatch(encoding, deep)).toThrow("nested over the limit of 256 levels");
  });
});
