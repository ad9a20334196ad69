import { expect, test } from "vitest";
import { advanceStream, openStream, streamHeldBytes } from "../../src/formats/sanitize.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { call, failureOf, optionsOf, profileWith, streamLines } from "../support/formats.js";

const standard = await loadProfile("default");
const CREDENTIAL = "[REDACTED:credential]";

function lines(input, profile = standard, more?) {
  const result = call(profile, "jsonl", input, more);
  for (const size of [1, 2, 7, 1500]) expect(streamLines(profile, input, [size], more)).toEqual(result);
  return result;
}

function feeder(more?) {
  const { known, ...options } = optionsOf("jsonl", more);
  const state = openStream(options);
  const feed = (text, { secrets = [] } = {}) => {
    known.add(secrets);
    return Buffer.from(advanceStream(standard, state, { data: Buffer.from(text), known }).output).toString();
  };
  return { state, feed };
}

test("findings count from the start of the stream", () => {
  expect(lines('\ufeff{}\r\n\r\ntok\n{"a":"t\\u006fk"}', profileWith(["tok"]))).toEqual({
    output: '\ufeff{}\r\n\r\n«0»\n{"a":"«0»"}',
    redactions: 2,
    findings: [
      { rule: "r0", start: 9, end: 12 },
      { rule: "r0", start: 19, end: 27 },
    ],
  });
});

test("only a line that may be JSON waits for its end", () => {
  const { state, feed } = feeder();
  expect(feed('{"n":1}')).toBe("");
  expect(streamHeldBytes(state)).toBe(7);
  expect(feed("\n[INFO] 50% ")).toBe('{"n":1}\n[INFO] 50% ');
  expect(feed("\n2027")).toBe("\n");
  expect(feed("-01-02 ok? ")).toBe("2027-01-02 ok? ");
});

test("a private key goes whole, even if one of its lines is a JSON number", () => {
  const key = expandSamples("{{BEGIN}}\n{{A64}}\n{{N64}}\n{{A20}}\n{{END}}");
  const { output } = lines(`{"n":1}\n${key}\n{"n":2}\n`);
  expect(output).toBe(`{"n":1}\n${call(standard, "text", key).output}\n{"n":2}\n`);
  expect(output).not.toContain("7305");
});

test.each([
  ['{"a":"plum"}\notter-7391', '{"a":"[REDACTED:known-secret]"}\n[REDACTED:known-secret]'],
  ['otter-7391\n{"a":"plum"}', '[REDACTED:known-secret]\n{"a":"[REDACTED:known-secret]"}'],
  ['{\n  "a": [\n    "plum"\n  ]\n}', "[REDACTED:known-secret]"],
])("the known value %j goes from every line", (secret, wanted) => {
  expect(lines(`[1]\n${secret}\n[2]\n`, standard, { secrets: [secret] }).output).toBe(`[1]\n${wanted}\n[2]\n`);
});

test("a match that ends inside a JSON line leaves it a line of JSON", () => {
  const profile = profileWith([String.raw`BEGIN[\s\S]*?END`]);
  expect(lines('BEGIN\n["a END z",1]\n', profile).output).toBe('«0»\n["«0» z",1]\n');
});

test("a rule that overruns its string does not take the next documents", () => {
  const profile = profileWith(["t=[^&]+"]);
  expect(lines('{"a":"t=1","n":1}\n{"b":"x","c":"t=2"}\n', profile).output).toBe(
    '{"a":"«0»","n":1}\n{"b":"x","c":"«0»"}\n',
  );
});

test("a line over the limit is not held, and its sensitive values still go", () => {
  const more = { limits: { maxMessageBytes: 2000 } };
  const padding = "x ".repeat(3000);
  const line = (key, list, number, token) =>
    `{"a":"${padding}","p\\u0061ssword":"${key}","cookie" : ${list},"secret":${number},"api_key":"${token}","token":null}\n`;
  const input = line(`\\"${padding}`, '["}]",{}]', "-1.5", expandSamples("sk-{{A24}}"));
  const wanted = line(CREDENTIAL, `"${CREDENTIAL}"`, `"${CREDENTIAL}"`, CREDENTIAL);
  expect(lines(input + input, standard, more).output).toBe(wanted + wanted);
  expect(lines(wanted, standard, more).output).toBe(wanted);

  const { state, feed } = feeder(more);
  for (const piece of input.match(/.{1,100}/gs)) {
    feed(piece);
    expect(streamHeldBytes(state)).toBeLessThanOrEqual(2000);
  }
});

test("among many quiet records, each line gives what it gives alone", () => {
  const token = expandSamples("ghp_{{A36}}");
  const busy = [
    `{"msg":"saw ${token}"}`,
    `{"msg":"saw ${token.replace("p", "\\u0070")}"}`,
    '{"p\\u0061ssword":["a b"]}',
    `{"blob":"${Buffer.from(`see ${token}`).toString("base64")}"}`,
    `text with ${token}`,
    `{"cut":"short ${token}`,
    "",
  ];
  const all = Array.from({ length: 6000 }, (_, at) =>
    at % 97 === 0 ? busy[(at / 97) % busy.length] : `{"n":${at},"msg":"all is well"}`,
  );
  const { output, redactions } = call(standard, "jsonl", all.join("\r\n"));
  expect(output).toBe(all.map((line) => call(standard, "jsonl", line).output).join("\r\n"));
  expect(redactions).toBe(54);
});

test("findings in quiet records count from the start of the stream", () => {
  const records = ['{"n":1}', '{"msg":"set password=wren5520x for bob"}', '{"msg":"no password was given"}', "text"];
  const input = `${records.join("\n")}\n`.repeat(2000);
  const { findings } = call(standard, "jsonl", input);
  expect(findings.map(({ start, end }) => input.slice(start, end))).toEqual(new Array(2000).fill("wren5520x"));
});

test("a deep line does not end the stream", () => {
  const nest = (inner) => `${"[".repeat(600)}{"password":${inner}}${"]".repeat(600)}\n`;
  expect(lines(nest("1")).output).toBe(nest(`"${CREDENTIAL}"`));
});

test("caps apply to each line, and are no redactions", () => {
  expect(lines('[1,2,3]\n"abcd"\nabcd\n', profileWith([], { maxStringLength: 3, maxListItems: 2 }))).toEqual({
    output: '[1,2,"… (1 more)"]\n"abc…"\nabcd\n',
    redactions: 0,
    findings: [],
  });
});

test("values added in mid-stream apply to the held line, and count towards the limit", () => {
  const { feed } = feeder({ secrets: ["first-value"], limits: { maxKnownValues: 2 } });
  expect(feed(`["first\\u002dvalue","second-value","${"x ".repeat(300)}`)).toBe("");
  expect(feed('"]\n', { secrets: ["second-value"] })).toMatch(/^\[("\[REDACTED:known-secret\]",){2}"x /);
  expect(failureOf(() => feed("", { secrets: ["third-value"] })).code).toBe("RESOURCE_EXHAUSTED");
});

test("a stream of one JSON document is refused", () => {
  expect(failureOf(() => openStream(optionsOf("json"))).code).toBe("INVALID_ARGUMENT");
});

test("a private key's short last line goes, though its record has other fields", () => {
  const records = (first, last) => [
    { level: "info", msg: expandSamples("{{BEGIN EC}}") },
    { level: "info", msg: first },
    { ts: "2027-01-02T10:44:13Z", msg: last },
    { level: "info", msg: expandSamples("{{END EC}}") },
  ];
  const text = (...parts) =>
    records(...parts)
      .map((record) => JSON.stringify(record))
      .join("\n");
  const marker = "[REDACTED:private-key]";
  for (const last of ["{{A34}}==", "{{A36}}"].map(expandSamples))
    expect(lines(text(expandSamples("MHcCAQEE{{A56}}"), last)).output).toBe(text(marker, marker));
});

test.each(["path", "field", "param", "header"])("a name under %s gives its value away, in either order", (key) => {
  const text = (value) => `{"${key}":"/data/password","value":"${value}"}\n{"value":"${value}","${key}":"password"}`;
  expect(lines(text("Xk9wTr4vL2pq")).output).toBe(text("[REDACTED:named-credential]"));
});
