import { describe, expect, test } from "vitest";
import { sanitize } from "../../src/formats/sanitize.js";
import { metered } from "../../src/meter.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { call, failureOf, optionsOf, profileWith } from "../support/formats.js";

const standard = await loadProfile("default");
const prompt = await loadProfile("prompt");
const KEY = expandSamples("sk-{{A24}}");
const CREDENTIAL = "[REDACTED:credential]";
const json = (input, profile = standard, more?) => call(profile, "json", input, more).output;
const stringified = (value, profile = standard, more?) => JSON.parse(json(JSON.stringify(value), profile, more));

describe("input", () => {
  test.each(["", " \r\n", "\ufeff", '\ufeff{\r\n "a": 1\r\n}\r\n'])("%j comes back as it is", (text) => {
    const input = Buffer.from(text);
    expect(sanitize(prompt, input, optionsOf("json")).output).toBe(input);
  });

  test("findings count bytes of the original, escapes and byte-order mark included", () => {
    expect(call(standard, "json", `\ufeff["é\\u00e9 sk-\\u0051abcdef", {"password": 12}]`)).toEqual({
      output: `\ufeff["é\\u00e9 sk-***", {"password": "${CREDENTIAL}"}]`,
      redactions: 2,
      findings: [
        { rule: expect.any(String), start: 14, end: 29 },
        { rule: "credential", start: 45, end: 47 },
      ],
    });
  });

  test("invalid UTF-8 and lone surrogates stay", () => {
    const around = (middle) => Buffer.from(`["\xff\\ud800 ${middle} \xc3"]`, "latin1");
    expect(Buffer.from(sanitize(standard, around(KEY), optionsOf("json")).output)).toEqual(around("sk-***"));
  });

  test.each([
    ['{"é": 1,\r\n "b" 2}', "line 2, column 6 (byte 16): expected a colon"],
    ["[1,]", "line 1, column 4 (byte 3): expected a value"],
    ['{"a":[1', "line 1, column 8 (byte 7): the input ends early; expected a comma or ]"],
    ["{}\n{}", "line 2, column 1 (byte 3): expected the end of the input; several documents are JSON Lines"],
    [Buffer.from("\ufeff{}", "utf16le"), "line 1, column 1 (byte 0): the input is UTF-16; convert it to UTF-8"],
    [Buffer.from("{}", "utf16le"), "line 1, column 2 (byte 1): the input is UTF-16; convert it to UTF-8"],
  ])("%j is refused with its position", (input, rest) => {
    expect(failureOf(() => json(input))).toMatchObject({
      code: "INVALID_ARGUMENT",
      message: `invalid JSON at ${rest}`,
    });
  });

  test("depth is a limit, and costs no call stack", () => {
    const nest = (depth, inner = "") => "[".repeat(depth) + inner + "]".repeat(depth);
    expect(json(nest(512))).toBe(nest(512));
    expect(failureOf(() => json(nest(513))).message).toContain("limit of 512 levels (maxJsonDepth)");
    expect(json(nest(100_000, `"${KEY}"`), prompt, { limits: { maxJsonDepth: 100_000 } })).toBe(
      nest(100_000, '"sk-***"'),
    );
  });

  test("too many known values are refused", () => {
    const more = { secrets: ["first-value", "second-value"], limits: { maxKnownValues: 1 } };
    expect(failureOf(() => json("{}", standard, more))).toMatchObject({ code: "RESOURCE_EXHAUSTED" });
  });
});

describe("sensitive keys", () => {
  test.each(["PGPASSWORD", "db.password", "API Key", "Set-Cookie", "refreshToken"])("%s counts", (key) => {
    expect(stringified({ [key]: [1] })).toEqual({ [key]: CREDENTIAL });
  });

  test.each(["max_tokens", "password_policy", "secretary", ""])("%j does not", (key) => {
    expect(stringified({ [key]: [1] })).toEqual({ [key]: [1] });
  });

  test("a name in another script counts in its usual casings", () => {
    const profile = profileWith([], { sensitiveKeys: { credential: ["пароль"] } });
    expect(Object.values(stringified({ ПАРОЛЬ: 1, dbПароль: 2, роль: 3 }, profile))).toEqual([
      CREDENTIAL,
      CREDENTIAL,
      3,
    ]);
  });

  test.each([
    [`${KEY} and more`, CREDENTIAL],
    ["sk-***hunter2", CREDENTIAL],
    ["RED", CREDENTIAL],
    ["sk-***", "sk-***"],
    [KEY, "sk-***"],
  ])("a password of %s becomes %s", (password, wanted) => {
    expect(stringified({ password })).toEqual({ password: wanted });
  });
});

describe("context", () => {
  test("a rule may need the key, or a neighbour, and sees it through escapes", () => {
    const profile = profileWith([
      { pattern: String.raw`"pin":\s*(\d+)`, capture: 1 },
      { pattern: String.raw`"name":"PIN","value":"(\w+)"`, capture: 1 },
      { pattern: "[a-z]{3}/[a-z]{3}", keywords: ["vault"] },
    ]);
    expect(json('{"pin": 1234,"name":"PIN","value":"x1","vault":"abc\\/def"}', profile)).toBe(
      '{"pin": "«0»","name":"PIN","value":"«1»","vault":"«2»"}',
    );
  });

  test("a match over several records keeps their keys", () => {
    const profile = profileWith([String.raw`BEGIN(?:[\s\S]*?END)?`]);
    const records = (first, middle, last) => [{ log: first }, { log: middle }, { log: last }];
    expect(stringified(records("a BEGIN", "body", "END z"), profile)).toEqual(records("a «0»", "«0»", "«0» z"));
  });

  test("a match over several strings goes from each", () => {
    const profile = profileWith([String.raw`BEGIN(?:[\s\S]*?END)?`]);
    expect(stringified(["a BEGIN\n", "body", true, 7, "END z", "stays"], profile)).toEqual([
      "a «0»",
      "«0»",
      true,
      "«0»",
      "«0» z",
      "stays",
    ]);
  });

  test.each([String.raw`t=\S+`, "t=.*", "t=[^&]+"])("%s stops with its string", (pattern) => {
    const document = { a: "t=1", b: "one two&three", c: "t=2", n: 1 };
    expect(stringified(document, profileWith([pattern]))).toEqual({ ...document, a: "«0»", c: "«0»" });
  });

  test("a rule stops at an escaped line end", () => {
    expect(stringified(["[KILL-SIGNAL] reason=a endpoint=b action=c\nnext line"])).toEqual(["[signal]\nnext line"]);
  });

  test("a match that an overrun passed over is still found", () => {
    const profile = profileWith([{ pattern: String.raw`pin(?:=|":")(\S+)`, capture: 1 }]);
    expect(json('{"a":"pin=1","pin":"2" }', profile)).toBe('{"a":"pin=«0»","pin":"«0»" }');
  });

  test("anchors hold at the ends of strings and numbers", () => {
    expect(json('["a1234",123456,"123456",1234567]', profileWith([String.raw`^\d{6}$`]))).toBe(
      '["a1234","«0»","«0»",1234567]',
    );
  });

  test("a known value that is JSON goes whole, as a value or in a string", () => {
    const account = { id: "plum", keys: ["otter", 7391] };
    const more = { secrets: [JSON.stringify(account)] };
    const marker = "[REDACTED:known-secret]";
    expect(stringified({ a: account, b: JSON.stringify(account), c: "plum" }, standard, more)).toEqual({
      a: marker,
      b: expect.stringContaining(marker),
      c: "plum",
    });
    expect(json(JSON.stringify([JSON.stringify(account)]), standard, more)).not.toMatch(/plum|otter|7391/);
  });

  test("a document in a string is sanitized as one", () => {
    const wrap = (password, note, key) => JSON.stringify({ password, note, deeper: JSON.stringify([key]), n: "a b" });
    const body = wrap([1, 2], "[AI-DECISION] go", KEY);
    expect(stringified({ body })).toEqual({ body: wrap(CREDENTIAL, "[Analysis point]", "sk-***") });
  });

  test("colour inside a secret neither hides it nor is lost", () => {
    expect(stringified([`\x1b[1msk-\x1b[0m${KEY.slice(3)} ok`])).toEqual(["\x1b[1msk-***\x1b[0m ok"]);
  });

  test("masks and pseudonyms are made from the decoded value, once", () => {
    const profile = profileWith([
      { pattern: String.raw`card\d{8}`, action: { kind: "mask", keepLast: 4 } },
      { pattern: '"user":"([^"]+)"', capture: 1, action: { kind: "pseudonym", key: Buffer.alloc(32) } },
    ]);
    const once = json('{"a":"card1234567\\u0038","user":"rene/e"}', profile);
    expect(JSON.parse(once)).toEqual({ a: "****5678", user: expect.stringMatching(/^\[r1:[0-9a-f]{16}\]$/) });
    expect(json('{"a":"card12345678","user":"rene\\/e"}', profile)).toBe(once);
    expect(json(once, profile)).toBe(once);
  });
});

describe("caps", () => {
  const profile = profileWith([], { maxStringLength: 3, maxListItems: 2 });

  test.each([
    ['"\\ud83e\\udd89\\n\\u00e9xy"', '"\\ud83e\\udd89\\n\\u00e9…"'],
    ['{"abcd":12345}', '{"abc…":12345}'],
    ["[ [1,2,3] , 2 , [4,5,6] , {} ]", '[ [1,2,"… (1 more)"] , 2 , "… (2 more)" ]'],
  ])("%s becomes %s, and then stays", (input, wanted) => {
    expect(json(input, profile)).toBe(wanted);
    expect(json(wanted, profile)).toBe(wanted);
  });

  test("stray continuation bytes count", () => {
    const input = Buffer.from(`"${"\x80".repeat(9)}"`, "latin1");
    expect(json(input, profile)).toBe('"\ufffd\ufffd\ufffd…"');
  });

  test("a cut makes no tag", () => {
    const start = "x".repeat(1995);
    expect(stringified([`${start}<rules>`], prompt)).toEqual([`${start}[rule…`]);
  });
});

test("a string of nothing but escapes takes memory for its text, and not for each escape's match", () => {
  const padding = "\0".repeat(650_000);
  const output = metered({ check() {}, maxBytes: 96 << 20 }, () => stringified([`${padding} ${KEY}`]));
  expect(output[0] === `${padding} sk-***`).toBe(true);
});

test("a pair is read though its list begins as a typed one does", () => {
  const [, pair] = stringified([{ note: "the password is not here" }, { value: "wren5520x", name: "db password" }]);
  expect(pair.value).toBe("[REDACTED:named-credential]");
});

test.each([
  [{ message: "changed the variable DB_PASSWORD", by: "bob", value: "wren5520x" }],
  [{ type: "password", content: "wren5520x" }],
  [{ label: "password", default: "wren5520x" }],
  [{ args: ["--password", "wren5520x"] }],
  [{ message: "run it with --password wren5520x" }],
])("a name in a string gives away the value in %j, as a document and as a line", (record) => {
  for (const format of ["json", "jsonl"])
    expect(call(standard, format, JSON.stringify(record)).output).toMatch(/^(?!.*wren5520x).*REDACTED/);
});

test.each(["db_password#2", "secret/db"])("the pair named %s needs no candidate to be found", (name) => {
  const pairs = stringified(new Array(3).fill({ name, value: "Xy7#kq9Lm2" }));
  expect(pairs).toEqual(new Array(3).fill({ name, value: "[REDACTED:named-credential]" }));
});

test.each([
  ["with an escape in its head", String.raw`\u006eancy5520x`],
  ["in wrapped base64", String.raw`bmFuY3k1\nNTIweA==`],
  ["begun by an escape's letter", String.raw`\nancy5520x`],
])("a known value %s goes from a string with escapes", (_name, spelling) => {
  const output = json(String.raw`["a\n", "\"b\" ${spelling} c"]`, standard, { secrets: ["nancy5520x"] });
  expect(JSON.parse(output)).toEqual(["a\n", expect.stringMatching(/^"b" \[REDACTED[^\]]*\]=* c$/)]);
});
