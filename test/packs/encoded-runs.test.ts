import { describe, expect, test } from "vitest";
import { readProfileRules } from "../../src/policy/explain/inspect.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { load, profileWith } from "../policy/support.js";
import { ENCODINGS, LAYOUTS, randomBytesOf } from "../support/blobs.js";
import { scrub, streamed, unary } from "../support/engine.js";

const profile = await loadProfile("pii");
const random = randomBytesOf("runs");
const randomText = (encoding, length) => random(length).toString(encoding).slice(0, length);
const alphanumerics = (length) =>
  randomText("base64", 2 * length + 20)
    .replace(/\W/g, "")
    .slice(0, length);

/** What chance takes gigabytes to write. Each starts with the character that makes its word start. */
const CHANCE_MATCHES = {
  base64: [
    "/AIza{{A35}}+",
    "+cio{{A32}}/",
    "/cflt",
    "+AKIA{{U16}}/",
    "/GB82WEST12345698765432+",
    "{{A90}}/{{A42}}+ACRB{{A5}}/",
  ],
  base64url: ["-sk-", "_ghp_", "-AIza", "_fw_{{A24}}", "-hf_{{A32}}", "_xai-{{A40}}", "-pg_{{A12}}", "-pm_{{A32}}"],
};
const TOKENS = ["ghp_{{A36}}", "sk-{{A48}}", "AIza{{A35}}", "AKIA{{U16}}", "cio{{A32}}", "cflt{{A60}}"].map(
  expandSamples,
);

function expectWhole(text: string, sizes: number[]) {
  expect(scrub(profile, text)).toBe(text);
  for (const size of sizes) expect(streamed(profile, text, [size]).output).toBe(text);
}

function expectHidden(text: string, token: string) {
  const whole = unary(profile, text);
  expect(whole.output).not.toContain(token.slice(-12));
  for (const size of [1, 7, 100]) expect(streamed(profile, text, [size])).toEqual(whole);
}

describe.each(ENCODINGS)("%s", (encoding) => {
  describe.each(Object.entries(LAYOUTS))("%s", (_name, layout) => {
    test("random data comes back whole", () => {
      const text = layout(randomText(encoding, 500_000));
      expect(scrub(profile, text) === text).toBe(true);
      expect(streamed(profile, text, [4093]).output === text).toBe(true);
    });

    test("so does data with a chance match near its start, at the start of a line or within one, at any split", () => {
      for (const match of CHANCE_MATCHES[encoding].map(expandSamples)) {
        for (const at of [40, 63, 75, 319, 379]) {
          const before = expandSamples("{{A20}}") + randomText(encoding, at - 20);
          expectWhole(layout(before + match + randomText(encoding, 700)), at === 75 ? [3] : [61]);
        }
      }
    });
  });

  test("a token on the line after a blob is found, however long the blob's last line is", () => {
    for (const token of TOKENS) {
      for (const length of [760, 761, 790]) {
        const blob = LAYOUTS["76 columns, LF"](randomText(encoding, length));
        expectHidden(`${blob}${token}\n${blob}`, token);
      }
    }
  });
});

test("a chance match that runs on for longer than a stream may hold is let go as it comes", () => {
  const text = `${randomText("base64url", 100)}-sk-${alphanumerics(200_000)} done`;
  expectWhole(text, [1000]);
  expect(scrub(profile, `${text} ${TOKENS[1]}`) === `${text} sk-***`).toBe(true);
});

test.each([
  ["words", `/api/v2/${"projects/Billing-Export/items/".repeat(12)}`],
  ["generated names", `/${[40, 64, 22, 200].map(alphanumerics).join("/")}/`],
  ["base64url", `/d/${randomText("base64url", 400)}/`],
  ["UUIDs", `/${expandSamples("{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}_").repeat(9)}`],
])("a token after a long path of %s is found", (_name, path) => {
  for (const token of TOKENS) {
    for (const rest of ["", " 200\n", "?a=1", `/${alphanumerics(300)}`])
      expectHidden(`https://a.example${path}${token}${rest}`, token);
  }
});

test.each([64, 76])("tokens of %i characters, one a line, are all found", (width) => {
  for (const prefixes of [["ghp_"], ["AIza"], ["sk-", "ghs_", "AIza"]]) {
    const tokens = Array.from({ length: 12 }, (_, index) =>
      (prefixes[index % prefixes.length] + alphanumerics(width)).slice(0, width),
    );
    for (const token of tokens) expectHidden(tokens.join("\n"), token);
  }
});

test("every rule's examples are found in a list of them all", () => {
  const examples = readProfileRules("secrets").flatMap((rule) => rule.examples.map((example) => example.in));
  const tokens = examples.filter((example) => /^[\w+/-]+$/.test(example));
  for (const list of [tokens, tokens.toSorted((one, other) => one.length - other.length)])
    expect(scrub(profile, list.join("\n")).split("\n")).toEqual(list.map((token) => scrub(profile, token)));
});

test("a long prefix is no chance, even inside a run", () => {
  const token = expandSamples("github_pat_{{A40}}");
  expectHidden(`${randomText("base64url", 300)}-${token}`, token);
});

test("an operator's rule hides its matches inside a run too", async () => {
  const own = await load(profileWith("use: []", String.raw`rules: [{id: k, pattern: 'k-\w{6}', replace: '#'}]`));
  const [before, after] = [alphanumerics(300), alphanumerics(300)];
  expect(scrub(own.profile, `${before}-k-Qm7Zt2-${after}`)).toBe(`${before}-#-${after}`);
});

test("a blob may be indented, as in a YAML block", () => {
  const text = `${randomText("base64url", 319)}-sk-${randomText("base64url", 400)}`;
  expectWhole(`data: |\n${LAYOUTS["64 columns, LF"](text).replace(/^/gm, "    ")}`, [7]);
});

test("one token of a usual line width does not make a blob of the key below it", () => {
  const text = expandSamples("X-Amz-Security-Token: {{A100}}\n{{A76}}ACDb{{A5}}Q==\n");
  expect(scrub(profile, text)).toBe("X-Amz-Security-Token: [REDACTED:credential]\nQm[REDACTED:azure-key]\n");
});
