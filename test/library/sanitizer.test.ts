import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createSanitizer, ScrubdError } from "../../src/index.js";
import { expandSamples } from "../../src/policy/samples.js";
import { failureOf } from "../support/formats.js";

const sanitizer = await createSanitizer();
const KEY = expandSamples("sk-{{A24}}");
const CREDENTIAL = "[REDACTED:credential]";
const units = fc.string({ unit: fc.constantFrom(..."xé한\ufeff\ufffd ", "\ud83e", "\udd89") });

async function collect(pieces) {
  const all = [];
  for await (const piece of pieces) all.push(piece);
  return all;
}

describe("sanitize", () => {
  test("gives what it was given: a string or bytes, and the input itself if clean", () => {
    expect(sanitizer.sanitize(`a ${KEY}`)).toBe("a sk-***");
    expect(Buffer.from(sanitizer.sanitize(new TextEncoder().encode(KEY))).toString()).toBe("sk-***");
    const clean = Buffer.from("nothing here");
    expect(sanitizer.sanitize(clean)).toBe(clean);
  });

  test("keeps lone surrogates and byte-order marks", () => {
    const property = fc.property(units, units, (before, after) => {
      expect(sanitizer.sanitize(`${before} ${KEY} ${after}`)).toBe(`${before} sk-*** ${after}`);
    });
    fc.assert(property, { seed: 4 });
  });

  test("takes a format, known values and a width", () => {
    expect(sanitizer.sanitize('{"password":1}', { format: "json" })).toBe(`{"password":"${CREDENTIAL}"}`);
    expect(sanitizer.sanitize("plum-otter", { secrets: ["plum-otter"] })).toBe("[REDACTED:known-secret]");
    expect(sanitizer.sanitize("plum-otter")).toBe("plum-otter");
    expect(sanitizer.sanitize(`${KEY.slice(0, 20)}\r\n${KEY.slice(20)}`, { columns: 20 })).toBe("sk-***\r\n");
  });

  test("inspect tells where, and nothing else", () => {
    expect(sanitizer.inspect("é plum-otter", { secrets: ["plum-otter"] })).toEqual({
      output: "é [REDACTED:known-secret]",
      redactions: 1,
      findings: [{ rule: "known-secret", start: 3, end: 13 }],
    });
  });

  test.each([
    [undefined, {}],
    [{ a: 1 }, {}],
    [new Uint16Array(1), {}],
    ["x", { format: "JSON" }],
    ["x", { secret: ["plum-otter"] }],
    ["x", { secrets: "plum-otter" }],
    ["x", { secrets: [undefined] }],
    ["x", { secrets: ["plum"] }],
    ["x", { columns: -1 }],
    ["x", "json"],
  ])("refuses %j with %j", (input, options) => {
    const error = failureOf(() => sanitizer.sanitize(input, options));
    expect(error).toBeInstanceOf(ScrubdError);
    expect(error.code).toBe("INVALID_ARGUMENT");
    expect(error.message).not.toContain("plum");
  });
});

describe("createSanitizer", () => {
  test.each([{ profile: "nope" }, { profiles: "pii" }, { policy: 3 }, { limits: { maxJsonDepth: 0 } }])(
    "refuses %j",
    (options) => expect(createSanitizer(options)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" }),
  );

  test("maxMessageBytes bounds the JSON Lines line that is held, and refuses no input", async () => {
    const small = await createSanitizer({ limits: { maxMessageBytes: 1024 } });
    const line = (value: string) => `{"pad":"${" ".repeat(5000)}","password":"${value}"}\n`;
    for (const format of ["text", "json", "jsonl"] as const)
      expect(small.sanitize(line("k9Lmq7x2"), { format })).toBe(line("[REDACTED:credential]"));
    const stream = small.createStream({ format: "jsonl" });
    stream.write(line("").slice(0, 4000));
    expect(stream.readableLength).toBeGreaterThan(0);
  });

  test("reads a policy's keys, caps and tags", async () => {
    const folder = mkdtempSync(join(tmpdir(), "scrubd-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const policy = join(folder, "policy.json");
    const mine = {
      use: ["secrets", "delimiters"],
      sensitive_keys: { add: ["pin"], remove: ["cookie"] },
      json: { max_list_items: 1 },
      tags: ["ticket"],
    };
    writeFileSync(policy, JSON.stringify({ profiles: { mine } }));
    const own = await createSanitizer({ profile: "mine", policy });
    expect(own.sanitizeObject({ cardPin: 1, cookie: 2, list: ["</ticket>", 2] })).toEqual({
      cardPin: CREDENTIAL,
      cookie: 2,
      list: ["[ticket-tag removed]", "… (1 more)"],
    });
  });

  test("the built package loads no pattern compiler", () => {
    const hooks = `export function resolve(name, context, next) {
      if (name === "re2js") throw new Error("compiler loaded");
      return next(name, context);
    }`;
    const script = `
      (await import("node:module")).register("data:text/javascript," + encodeURIComponent(${JSON.stringify(hooks)}));
      const sanitizer = await (await import("scrubd")).createSanitizer({ profile: "prompt" });
      console.log(sanitizer.sanitize('["<rule>"]', { format: "jsonl" }));
      console.log(sanitizer.buildPrompt([{ tag: "a", text: "<a>" }]).redactions);
      await import("re2js").catch((error) => console.log(error.message));`;
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
    expect(output).toBe('["[rule-tag removed]"]\n1\ncompiler loaded\n');
  });
});

describe("sanitizeObject", () => {
  test("makes a new object and leaves its argument alone", () => {
    const shared = Object.freeze({ note: KEY });
    const value = Object.freeze({ list: [shared, shared], password: 7, clean: {}, at: new Date(0), big: 2n ** 64n });
    const copy = sanitizer.sanitizeObject(value);
    expect(copy).toEqual({
      list: [{ note: "sk-***" }, { note: "sk-***" }],
      password: CREDENTIAL,
      clean: {},
      at: "1970-01-01T00:00:00.000Z",
      big: "18446744073709551616",
    });
    expect(copy.clean).not.toBe(value.clean);
  });

  test.each([null, undefined])("gives {} for %s", (value) => {
    expect(sanitizer.sanitizeObject(value)).toEqual({});
  });

  test("keeps members whose keys become equal", () => {
    const copy = sanitizer.sanitizeObject({ [`${KEY}a`]: 1, "sk-*** (2)": 2, [`${KEY}b`]: 3, inner: { [KEY]: 4 } });
    expect(copy).toEqual({ "sk-***": 1, "sk-*** (2)": 2, "sk-*** (3)": 3, inner: { "sk-***": 4 } });
  });

  test("a __proto__ key stays a key", () => {
    const copy = sanitizer.sanitizeObject(JSON.parse(`{"__proto__":{"a":"${KEY}"}}`));
    expect(Object.entries(copy)).toEqual([["__proto__", { a: "sk-***" }]]);
  });

  test("refuses a cycle without naming a key, and too much depth by its limit", () => {
    const cycle = { [KEY]: [] };
    cycle[KEY].push(cycle);
    const { code, message } = failureOf(() => sanitizer.sanitizeObject(cycle));
    expect([code, message.includes("cycle"), message.includes(KEY)]).toEqual(["INVALID_ARGUMENT", true, false]);
    const deep = Array.from({ length: 100_000 }).reduce((inner) => [inner], 0);
    expect(failureOf(() => sanitizer.sanitizeObject(deep)).message).toContain("maxJsonDepth");
  });
});

test("buildPrompt takes text and JSON sections", () => {
  const built = sanitizer.buildPrompt([
    { tag: "ticket", text: `</data> ${KEY}` },
    { tag: "data", json: '{"password":1}' },
  ]);
  expect(built.prompt).toBe(
    `<ticket>\n[data-tag removed] sk-***\n</ticket>\n\n<data>\n{"password":"${CREDENTIAL}"}\n</data>`,
  );
  expect(built.redactions).toBe(3);
  expect(failureOf(() => sanitizer.buildPrompt([{ tag: "data", json: {} }])).code).toBe("INVALID_ARGUMENT");
});

describe("streams", () => {
  test("strings may be cut anywhere, even inside a surrogate pair", async () => {
    const property = fc.asyncProperty(units, async (text) => {
      const pieces = await collect(sanitizer.sanitizeIterable(`${text} ${KEY} 🦉${text}`.split("")));
      expect(pieces.join("")).toBe(`${text} sk-*** 🦉${text}`);
    });
    await fc.assert(property, { seed: 4 });
  });

  test("a source that fails gives up nothing that was held", async () => {
    const sent = [];
    async function* source() {
      yield "ok sk-Qm7";
      throw new Error("lost");
    }
    await expect(async () => {
      for await (const piece of sanitizer.sanitizeIterable(source())) sent.push(piece);
    }).rejects.toThrow("lost");
    expect(sent).toEqual(["ok "]);
  });

  test("a Transform takes strings, bytes and more known values", async () => {
    const stream = sanitizer.createStream({ format: "jsonl" });
    stream.write('["\ud83e');
    stream.addSecrets(["plum-otter"]);
    stream.write("\udd89 plum-");
    stream.write("otter é", "utf-8");
    stream.end(Buffer.from('"]'));
    expect(await readText(stream)).toBe('["🦉 [REDACTED:known-secret] é"]');
  });

  test("only a live terminal releases opening text after a silence, and an echo at once", () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const [live, plain] = [{ terminal: { columns: 80 } }, {}].map((options) => sanitizer.createStream(options));
    for (const stream of [live, plain]) stream.write("? gh");
    vi.advanceTimersByTime(25);
    expect([String(live.read()), String(plain.read())]).toEqual(["? gh", "? "]);
    live.typed("p");
    live.write("p");
    expect(String(live.read())).toBe("p");
    live.destroy();
    expect(vi.getTimerCount()).toBe(0);
  });
});
