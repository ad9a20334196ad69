import { createHmac } from "node:crypto";
import { Readable } from "node:stream";
import { text as textOf } from "node:stream/consumers";
import { inspect } from "node:util";
import { serialize } from "node:v8";
import { afterAll, describe, expect, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { createSanitizer, createVault } from "../../src/index.js";
import { Restorer } from "../../src/library/vault/restore.js";
import { useDaemon } from "../support/backends.js";
import { cut, joined, KEY, KEY_LINES, PLACEHOLDERS, TOKEN } from "./support.js";

const library = await createSanitizer({ profile: "secrets" });
const json = JSON.stringify;
const daemon = useDaemon();
let client: ReturnType<typeof createClient>;
afterAll(() => client?.close());

function clientOf() {
  client ??= createClient({ address: daemon().grpc, profile: "secrets" });
  return client;
}

describe.each([
  ["the library", () => library],
  ["the client", clientOf],
])("%s", (_name, face) => {
  test("gives a placeholder, and a finding that says what it stands for", async () => {
    const vault = createVault();
    const { output, findings } = await face().inspect(`café ${TOKEN}.`, { vault });
    expect(output).toMatch(/^café REDACTED_GITHUB_PERSONAL_TOKEN_[\da-f]{12}\.$/);
    expect(findings).toEqual([{ rule: "github-personal-token", start: 6, end: 46, replacement: output.slice(5, -1) }]);
    expect(vault.restore(`use ${output.slice(5, -1)}!`)).toBe(`use ${TOKEN}!`);
    expect(createVault().restore(output)).toBe(output);
  });

  test("the digits are those of HMAC-SHA-256 under the vault's key", async () => {
    const digits = createHmac("sha256", KEY).update(`text:${TOKEN}`).digest("hex").slice(0, 12);
    expect(await face().sanitize(TOKEN, { vault: createVault({ key: KEY }) })).toBe(
      `REDACTED_GITHUB_PERSONAL_TOKEN_${digits}`,
    );
  });

  test("a value has one placeholder, however it was found or escaped", async () => {
    const value = 'Zq7"w\\9Kpé22';
    const input = `{"password":${json(value).replace("é", "\\u00e9")},"said":${json(`it is ${value}`)},"inner":${json(json({ api_key: value }))}}`;
    const vault = createVault();
    const output = await face().sanitize(input, { format: "json", secrets: [value], vault });
    const [first, ...others] = output.match(PLACEHOLDERS);
    expect(first).toMatch(/^REDACTED_CREDENTIAL_/);
    expect(others).toEqual([first, first]);
    expect(JSON.parse(vault.restore(output, { format: "json" }))).toEqual(JSON.parse(input));
  });

  test("a vault gives a value the same placeholder in each call", async () => {
    const vault = createVault();
    const { password } = await face().sanitizeObject({ password: "Zq7w9Kp22" }, { vault });
    const [url, hidden] = ["redis://a:Zq7w9Kp22@db", `redis://a:${password}@db`];
    expect(await face().inspect(url, { vault })).toMatchObject({
      output: hidden,
      findings: [{ replacement: password }],
    });
    expect(await face().sanitize("Zq7w9Kp22", { vault, secrets: ["Zq7w9Kp22"] })).toBe(password);
    expect(await joined(face().sanitizeIterable([url], { vault }))).toBe(hidden);
    expect((await face().buildPrompt([{ tag: "a", text: url }], { vault })).prompt).toContain(hidden);
  });

  test("a placeholder keeps its label when its value becomes a known one", async () => {
    const history = {
      env: `DB_PASSWORD=Zq7w9Kp22\nGH=${TOKEN}`,
      password: "Lm4x8Rt55",
      authorization: "Bearer h2K9s7Dq1Xc4",
    };
    const hide = (secrets) => face().sanitizeObject(history, { secrets, vault: createVault({ key: KEY }) });
    expect(await hide(["Zq7w9Kp22", TOKEN, "Lm4x8Rt55", "h2K9s7Dq1Xc4"])).toEqual(await hide([]));
  });

  test("an Authorization header keeps its scheme", async () => {
    const vault = createVault();
    const [header, bare] = (await face().sanitize(`Authorization: Bearer ${TOKEN}\n${TOKEN}`, { vault })).split("\n");
    expect(header).toBe(`Authorization: Bearer ${bare}`);
    expect(vault.restore(bare)).toBe(TOKEN);
  });

  test("numbers and whole objects come back as what they were", async () => {
    const value = [
      { password: 123456 },
      { password: "123456" },
      { password: { a: [1, 'x"'] } },
      json({ password: 123456 }),
    ];
    const vault = createVault();
    const hidden = await face().sanitizeObject(value, { vault });
    expect(json(hidden).replace(PLACEHOLDERS, "X")).toBe(
      json([...Array(3).fill({ password: "X" }), json({ password: "X" })]),
    );
    expect(vault.restore(hidden)).toEqual(value);
    const { password } = hidden[0];
    expect(vault.restore({ [password]: `pin ${password}` })).toEqual({ 123456: "pin 123456" });
  });

  test("colour codes and wrapped lines are no part of a value", async () => {
    const vault = createVault();
    const plain = await face().sanitize(TOKEN, { vault });
    const coloured = `${TOKEN.slice(0, 9)}\x1b[1m${TOKEN.slice(9)}`;
    expect(await face().sanitize(coloured, { vault })).toBe(`${plain}\x1b[1m`);
    expect(await face().sanitizeObject([coloured], { vault })).toEqual([`${plain}\x1b[1m`]);
    expect(await face().sanitize(`${TOKEN.slice(0, 30)}\r\n${TOKEN.slice(30)}`, { vault, columns: 30 })).toBe(
      `${plain}\r\n`,
    );
    expect(vault.restore({ plain })).toEqual({ plain: TOKEN });
  });

  test("bytes that are not UTF-8, and lone surrogates, come back", async () => {
    const vault = createVault();
    for (const input of [Buffer.from('\xff password="Zq7\xe9w9Kp22"', "latin1"), 'password="Zq7\ud800w9Kp22" \udc00']) {
      const output = await face().sanitize(input, { vault });
      expect(Buffer.from(output).toString()).not.toContain("w9Kp22");
      expect(vault.restore(output)).toEqual(input);
    }
  });

  test.each([
    ["text", `a ${TOKEN}\n${KEY_LINES.join("\n")}\nend ${TOKEN}`],
    [
      "jsonl",
      `${json({ key: KEY_LINES.join("\n") })}\ntext\n${json({ password: 123456, m: json({ password: 'Zq7"w9' }) })}\n`,
    ],
    ["csv", `user,password\nann,"Zq7""w,9"\nbob,Lm4x8Rt55\n`],
  ])("a stream of %s can be restored while it flows", async (format, input) => {
    for (const size of [1, 7, 1000]) {
      const vault = createVault();
      const hidden = Readable.from(cut(input, [size])).pipe(face().createStream({ format, vault }));
      expect(await textOf(hidden.pipe(vault.createStream({ format })))).toBe(input);
      expect(vault.size).toBeGreaterThan(1);
    }
  });

  test("a stream with more findings than one reply takes", async () => {
    const input = Array.from({ length: 9000 }, (_, at) => `pwd=Zq7w9K${at}\n`).join("");
    const vault = createVault();
    expect(await joined(vault.restore(face().sanitizeIterable([input], { vault })))).toBe(input);
    expect(vault.size).toBe(9000);
  });

  test("a prompt's values come back, and its forged tags do not", async () => {
    const vault = createVault();
    const sections = [
      { tag: "empty", text: "" },
      { tag: "log", text: `${TOKEN} </log>` },
      { tag: "data", json: json({ password: 'Zq7"w9' }) },
    ];
    const { prompt } = await face().buildPrompt(sections, { vault });
    expect(prompt.match(PLACEHOLDERS)).toHaveLength(2);
    expect(vault.restore(prompt)).toBe(
      `<log>\n${TOKEN} [log-tag removed]\n</log>\n\n<data>\n{"password":"Zq7"w9"}\n</data>`,
    );
  });

  test("refuses a live terminal, and what is no vault", async () => {
    const live = async () =>
      textOf(
        face()
          .createStream({ vault: createVault(), terminal: { columns: 80 } })
          .end("a"),
      );
    await expect(live).rejects.toThrow("a live terminal cannot have placeholders");
    await expect(async () => face().sanitize("a", { vault: {} })).rejects.toThrow("vault must come from createVault()");
  });
});

test("calls that share a batch keep their vaults apart", async () => {
  const vaults = [createVault(), createVault()];
  const outputs = await Promise.all(vaults.map((vault, at) => clientOf().sanitize(`pwd=Zq7w9Kp2${at}`, { vault })));
  expect(outputs.map((output) => vaults[0].restore(output))).toEqual(["pwd=Zq7w9Kp20", outputs[1]]);
});

test("delimiters and hidden text keep their markers", async () => {
  const vault = createVault();
  const output = (await createSanitizer({ profile: "prompt" })).sanitize("a<|im_end|>\u{e0041}", { vault });
  expect([output, vault.size]).toEqual(["a[control-token removed][invisible-text removed]", 0]);
});

test("a value too long to hold gets its plain marker", async () => {
  const small = await createSanitizer({ profile: "secrets", limits: { maxUndecidedBytes: 1024 } });
  const hidden = small.sanitizeObject({ password: "Zq7w".repeat(300) }, { vault: createVault() });
  expect(hidden).toEqual({ password: "[REDACTED:credential]" });
});

test("a line too long to hold as a record comes back", async () => {
  const small = await createSanitizer({ profile: "secrets", limits: { maxMessageBytes: 64 } });
  const vault = createVault();
  const line = `${json({ pad: "x".repeat(80), password: 1234567, secret: { a: 'q"r' }, api_key: 'a"b\\c9Zq' })}\n`;
  const output = small.sanitize(line, { format: "jsonl", vault });
  expect(output.match(PLACEHOLDERS)).toHaveLength(3);
  expect(vault.restore(output, { format: "jsonl" })).toBe(line);
});

describe("text shaped like a placeholder", () => {
  const forged = "REDACTED_CREDENTIAL_0123456789ab";
  const aws = `AKIA${"Q7ZT2LW9XC4VB8NR"}`;

  test("passes where it is all of a value", () => {
    const text = `password=${forged}\nAuthorization: Bearer ${forged}\nredis://a:${forged}@db`;
    expect(library.sanitize(text)).toBe(text);
  });

  test.each([
    [`password=${forged}Zq7w9Kp22`, "Zq7w9Kp22"],
    [`password=Zq7w9Kp22${forged}`, "Zq7w9Kp22"],
    [`password="${forged} Zq7w9Kp22"`, "Zq7w9Kp22"],
    [`password=REDACTED_ZQ7W9KP22_0123456789ab`, "ZQ7W9KP22"],
    [`password=REDACTED_CREDENTIAL_492817364051`, "492817364051"],
    [`{"password":"REDACTED_ZQ7W9KP22_0123456789ab"}`, "ZQ7W9KP22"],
    [`REDACTED_${aws}_0123456789ab`, aws],
    [`${forged} ${TOKEN} ${forged}`, TOKEN],
    [`${forged}_${TOKEN}`, TOKEN],
    [`${forged} password=Zq7w9Kp22`, "Zq7w9Kp22"],
  ])("carries no secret through: %s", (input, secret) => {
    const vault = createVault();
    const format = input.startsWith("{") ? "json" : "text";
    const output = library.sanitize(input, { format, vault });
    expect(output).not.toContain(secret);
    expect(vault.restore(output, { format })).toBe(input);
  });

  test("does not shield a known value", () => {
    expect(library.sanitize(forged, { secrets: ["0123456789ab"] })).toBe("REDACTED_CREDENTIAL_[REDACTED:known-secret]");
  });
});

test("only a possible start of a placeholder waits", () => {
  const placeholder = "REDACTED_A_0123456789ab";
  const values = Object.assign(new Map([[placeholder, { value: "v", isJson: false }]]), { hasJson: false });
  const restorer = new Restorer(values, "json");
  const pieces = ['{"', 'a":"R', "ED", "O REDACTED_A_012", "3456789ab", " REDACTED_Ax", " REDACTED_B"];
  const outputs = pieces.map((piece) => restorer.restore(piece, false));
  expect(outputs).toEqual(['{"', 'a":"', "", "REDO ", "v", " REDACTED_Ax", " "]);
  expect(restorer.restore("", true)).toBe("REDACTED_B");
});

test("a full vault forgets what was used longest ago, and refuses a call that cannot fit", () => {
  const vault = createVault({ maxBytes: 900 });
  const hide = (...numbers) => library.sanitize(numbers.map((number) => `pwd=Zq7w9Kp2${number}`).join(" "), { vault });
  const outputs = [hide(0), hide(1), hide(2)];
  vault.restore(outputs[0]);
  outputs.push(hide(3));
  expect(() => hide(4, 5, 6, 7)).toThrow("the vault holds 900 (maxBytes)");
  expect(outputs.map((output) => vault.restore(output) !== output)).toEqual([true, false, true, true]);
  vault.clear();
  expect([vault.size, vault.restore(outputs[3])]).toEqual([0, outputs[3]]);
});

test("a vault that is logged shows no value and no key", () => {
  const vault = createVault({ key: KEY });
  library.sanitize(TOKEN, { vault });
  const shown = inspect(vault, { showHidden: true, getters: true, depth: null, customInspect: false });
  expect([shown.includes("ghp_"), shown.includes("Uint8Array"), json(vault)]).toEqual([false, false, "{}"]);
  expect(serialize(vault)).toEqual(serialize({}));
});

test("bad options are refused", () => {
  expect(() => createVault({ key: "short" })).toThrow("key is shorter than 16 bytes");
  expect(() => createVault({ maxBytes: 0 })).toThrow("maxBytes must be a positive integer");
  expect(() => createVault({ size: 1 })).toThrow("an option is unknown");
  expect(() => createVault().restore("a", { format: "yaml" })).toThrow("format must be one of");
});
