import { createHmac } from "node:crypto";
import { describe, expect, test } from "vitest";
import { createSanitizer } from "../../src/index.js";
import { expandSamples } from "../../src/policy/samples.js";
import { load, profileWith, writeFiles } from "./support.js";

const KEY = "only a fixture, not a key";
const TOKEN = expandSamples("ghp_{{A36}}");
const PSEUDONYM = "{ pseudonym: { key_file: key } }";
const pseudonym = (id: string, value: string) =>
  `[${id}:${createHmac("sha256", KEY).update(value).digest("hex").slice(0, 16)}]`;

const RULES = "rules: [{id: host, pattern: 'db\\d+\\.lan'}, {id: rack, pattern: 'rack\\d+', replace: '[rack]'}]";

function sanitizerWith(actions: string) {
  const policy = profileWith(
    "use: [secrets, personal]",
    RULES,
    "known_values: {files: [value]}",
    `actions: ${actions}`,
  );
  return createSanitizer({ profile: "p", policy: writeFiles({ "p.yaml": policy, key: KEY, value: "violet harbour" }) });
}

/** Each is a rule's id, its value, and the member of a record that holds the value. */
const HIDDEN = [
  ["github-personal-token", TOKEN, "a"],
  ["email", "ann.lee@fernhill.org", "b"],
  ["host", "db12345.lan", "c"],
  ["known-secret", "violet harbour", "d"],
  ["known-secret", "walnut orchard", "e"],
  ["credential", "k9Lmq7x2wren", "password"],
];
const record = (replace) =>
  `${JSON.stringify(Object.fromEntries(HIDDEN.map(([id, value, key]) => [key, replace(id, value)])))}\n`;

describe.each([
  ['{"*": { replace: "[gone]" }}', () => "[gone]"],
  ['{"*": { mask: { keep_last: 4 } }}', (_id, value) => `****${value.slice(-4)}`],
  [`{"*": ${PSEUDONYM}}`, pseudonym],
  [
    `{known-secret: { replace: "[ours]" }, "*": { replace: "[gone]" }, credential: ${PSEUDONYM}, host: { replace: "[host]" }}`,
    (id, value) => ({ "known-secret": "[ours]", credential: pseudonym(id, value), host: "[host]" })[id] ?? "[gone]",
  ],
])("actions: %s", (actions, replace) => {
  const [input, output] = [record((_id, value) => value), record(replace)];
  const secrets = ["walnut orchard"];
  let loaded: ReturnType<typeof sanitizerWith>;
  const shared = () => (loaded ??= sanitizerWith(actions));

  test.each(["text", "json", "jsonl"] as const)("apply to all that is hidden in %s, and only once", async (format) => {
    const sanitizer = await shared();
    expect(sanitizer.sanitize(input, { format, secrets })).toBe(output);
    expect(sanitizer.sanitize(output, { format, secrets })).toBe(output);
  });

  test.each(["text", "jsonl"] as const)("apply to a stream of %s, a character at a time", async (format) => {
    let streamed = "";
    for await (const piece of (await shared()).sanitizeIterable(input, { format, secrets })) streamed += piece;
    expect(streamed).toBe(output);
  });
});

test("a profile's own rule keeps the action that it has", async () => {
  expect((await sanitizerWith('{"*": { replace: "[gone]" }}')).sanitize("rack7 db7.lan")).toBe("[rack] [gone]");
});

test("an id changes nothing else", async () => {
  const sanitizer = await sanitizerWith('{bearer-token: { replace: "[header]" }}');
  expect(sanitizer.sanitizeObject({ authorization: 12345, password: 12345, a: "violet harbour" })).toEqual({
    authorization: "[header]",
    password: "[REDACTED:credential]",
    a: "[REDACTED:known-secret]",
  });
});

test("a value has one pseudonym, however it is written", async () => {
  const sanitizer = await sanitizerWith(`{"*": ${PSEUDONYM}}`);
  const wanted = pseudonym("credential", "90817263");
  expect(sanitizer.sanitize("password=90817263")).toBe(`password=${wanted}`);
  const json = String.raw`[{"password":90817263},{"password":"9081\u0037263"}]`;
  expect(JSON.parse(sanitizer.sanitize(json, { format: "json" }))).toEqual([
    { password: wanted },
    { password: wanted },
  ]);
});

test("pseudonyms are those of earlier releases", async () => {
  const sanitizer = await sanitizerWith(
    `{credential: ${PSEUDONYM}, email: ${PSEUDONYM}, github-personal-token: ${PSEUDONYM}}`,
  );
  expect(sanitizer.sanitize(`DB_PASSWORD=wren5520x ann.lee@fernhill.org ${TOKEN}`)).toBe(
    "DB_PASSWORD=[credential:fb80898ddd746af4] [email:2ddd8c3f0bbc301f] [github-personal-token:a78dc09fd7f601df]",
  );
});

test.each([
  ["{known-secret: { replace: sk-removed }}", /^policy.yaml:4: rule "known-secret": rule "sk-key" would rewrite/],
  [`{known-secret: { replace: ${"x".repeat(257)} }}`, /^policy.yaml:4: .*over 256 bytes/],
  ["{known-secrets: { replace: x }}", /did you mean "known-secret"/],
])("%#: a bad action is refused", async (actions, message) => {
  await expect(load(profileWith("use: [secrets]", `actions: ${actions}`))).rejects.toMatch(message);
});
