import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { leaks, samples, seeded } from "../../bench/accuracy/grid.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { withBlankedMarkers } from "../packs/samples.js";
import { OPTIONS, scrub, streamed, unary } from "../support/engine.js";

const profile = await loadProfile("secrets");

test("the grid of names, writings, values and prefixes meets its targets", () => {
  const tallies = { generated: [0, 0], chosen: [0, 0] };
  for (const sample of samples(seeded(2))) {
    tallies[sample.group][0] += Number(leaks(sample, scrub(profile, sample.text)));
    tallies[sample.group][1]++;
  }
  expect(tallies.generated[0] / tallies.generated[1]).toBeLessThan(0.005);
  expect(tallies.chosen[0] / tallies.chosen[1]).toBeLessThan(0.02);
}, 120_000);

test("the grid counts any 5 characters of a value as a leak", () => {
  const sample = { text: "pw=abcdefgh\n", value: "abcdefgh" };
  const outputs = ["pw=[REDACTED:a]efgh\n", "pw=[REDACTED:a]defgh\n", sample.text];
  expect(outputs.map((output) => leaks(sample, output))).toEqual([false, true, true]);
});

test("any mix of names, gaps and values gives the same result however it is cut", () => {
  const piece = fc.constantFrom(
    ...["password", "API_KEYS", "--token", "Cookie", "Authorization", "name", "value", "curl", "-u", "mysql", "-p"],
    ...["=", ": ", ":", " ", " ", "  ", " is ", " for ", ",", ";", "&", "- ", "|", "\n", "\n  ", "\r\n", "*", "•"],
    ...['"', '"', "'", "\\", '\\"', "\\n", "%3D", "%22", "&quot;", "[", "]", "{", "}", "(", ")", "<", ">", "</"],
    ...[
      "wren5520x",
      "fig",
      "a:b7c",
      "Basic ",
      "Some(",
      "Qm7Zt2Lw9Xc4Vb8N",
      "St4ging!x",
      "bigredbarn",
      "?",
      "\t",
      ") FROM stdin;\n",
      "login",
      ...[
        " or ",
        " || ",
        " + ",
        " ? ",
        "f(",
        "::",
        "&x=",
        "#k^Z$",
        "0x1f",
        "INFO ",
        '""',
        '\\\\"',
        "&gt;",
        "\n+",
        "\n-  ",
        "\n12: ",
        " default=",
        "<b>",
      ],
      expandSamples("{{A300}}"),
    ],
  );
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 3 });
  const name = fc.constantFrom(
    "password",
    '"password',
    "--password",
    "secrets",
    "name: DB_PASS",
    "curl -u",
    "Cookie",
    "login",
    "key",
    "password = ",
    "11: --password",
    "name: DB_PASS\n-  value: ",
    'token: "Qm7Zt2Lw9Xc4Vb8N"',
    "setHeader('Cookie', ",
    "'--token',",
  );
  fc.assert(
    fc.property(name, fc.array(piece, { maxLength: 14, size: "max" }), sizes, (first, pieces, cuts) => {
      const text = first + pieces.join("");
      expect(streamed(profile, text, cuts)).toEqual(unary(profile, text));
    }),
    { seed: 3, numRuns: Number(process.env.RUNS ?? 3000) },
  );
}, 120_000);

describe.each([
  'tokens: ["«@»", "«@»"]\n',
  "password: |\n  «@»\n  «@»\nport: 1\n",
  '{"out":"PASSWORD=«@»\\nHOME=/root\\n"}',
  "GET /?to=%3Ftoken%3D«@»&a=1",
  "<password>«@»</password>",
  "sshpass -p «@» mysql -p«@» shop",
])("a long value in %j", (marked) => {
  test.each([255, 256, 257, 1023, 5000])("of %i bytes is hidden whole, on any thread", (length) => {
    const input = expandSamples(marked.replace(/[«»]/g, "").replaceAll("@", `{{A${length}}}`));
    const wanted = marked.replace(/«[^»]*»/g, "█");
    expect(withBlankedMarkers(scrub(profile, input))).toBe(wanted);
    expect(withBlankedMarkers(streamed(profile, input, [1, 97], OPTIONS, true).output)).toBe(wanted);
  });
});

const UUID_OF_DIGITS = ["4143f923", "7164", "7448", "1769", "41e3642345da"].join("-");

test.each([
  'token: "«v2 {{A24}}»"',
  'token: "« {{A24}}»"',
  'token: "«{{A24}}\tnote»"',
  `token: "«${UUID_OF_DIGITS} (old)»"`,
  'giteaKey: "ssh-rsa {{A64}} bob"',
  'token: "«{{A24}} (expires soon)»"',
  'token: "«{{A24}}... [120 more bytes]»',
  "tool login --token '«{{A24}} --user bob»",
  `stripeKey: "«${UUID_OF_DIGITS}»"`,
  'token: "internationalization of names"',
  String.raw`jwt: "\u0E42\u0E17\u0E40\u0E04\u0E19 JWT"`,
  'shardKey: "2027-0102-1134-4900-0000-0000-17"',
])("a key under a weaker name is known despite words beside it, or few letters in it: %j", (marked) => {
  const input = expandSamples(marked.replace(/[«»]/g, ""));
  const wanted = expandSamples(marked.replace(/«[^»]*»/g, "█"));
  expect(withBlankedMarkers(scrub(profile, input))).toBe(wanted);
  expect(withBlankedMarkers(streamed(profile, input, [1]).output)).toBe(wanted);
});

test("a number of JSON that is only near a name gets a marker in quotes", () => {
  expect(scrub(profile, '{\n  "pin: ": 553201\n}')).toBe('{\n  "pin: ": "[REDACTED:credential]"\n}');
});

// Quadratic work on any of these would outlast the test's timeout many times over.
test.each(["key=", "pass ", "tokens:[", "curl ", "secrets:\n ", '\\"token\\":', "name=password a=b "])(
  "a run of %j takes linear time, also byte by byte",
  (unit) => {
    const input = unit.repeat(4000);
    expect(streamed(profile, input, [1]).output).toBe(scrub(profile, input));
  },
  120_000,
);

const BYTES = [143, 18, 77, 201, 3, 99, 250, 17, 8, 64, 120, 33, 5, 91, 200, 14];

test.each([
  [`secret = bytes([${BYTES.join(", ")}])`, 'secret = bytes(["█"])'],
  [`byte[] secretKey = {-${BYTES}};`, 'byte[] secretKey = {"█"};'],
  [JSON.stringify({ secretKey: BYTES }, null, 1), JSON.stringify({ secretKey: BYTES.map(() => "█") }, null, 1)],
  [`tokens: [${BYTES.join(", ")}]`, `tokens: [${BYTES.join(", ")}]`],
  ["secret: [1, 2, 3]", "secret: [1, 2, 3]"],
])("many small numbers under a secret's name are a key's bytes: %j", (input, wanted) => {
  expect(withBlankedMarkers(scrub(profile, input))).toBe(wanted);
  expect(withBlankedMarkers(streamed(profile, input, [1]).output)).toBe(wanted);
});

test.each([
  ["a long string", (text) => JSON.stringify({ out: `${"a b ".repeat(80)}\n${text}` })],
  ["Python's bytes", (text) => `b'${text.replaceAll("\n", "\\n")}'`],
])("a container's log that is written into %s has only line prefixes", (_, written) => {
  const logOf = (value) =>
    ["password:", `  ${value}`].map((line) => `2027-01-02T10:00:01Z stdout F ${line}\n`).join("");
  const input = written(logOf("plumtree"));
  expect(withBlankedMarkers(scrub(profile, input))).toBe(written(logOf("█")));
  expect(streamed(profile, input, [1])).toEqual(unary(profile, input));
});

test.each(['password="«-----BEGIN CERTIFICATE----- wren5520x»"', "secret: «otter5520Key»,"])(
  "a value that only opens as a certificate does, or ends as a key's variable does, is hidden: %j",
  (marked) => {
    expect(withBlankedMarkers(scrub(profile, marked.replace(/[«»]/g, "")))).toBe(marked.replace(/«.*»/, "█"));
  },
);
