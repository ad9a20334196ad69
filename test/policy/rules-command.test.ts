import { spawnSync } from "node:child_process";
import { dirname, resolve } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { loadProfile } from "../../dist/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { fixture, profileWith, ruleWith, scrub, writeFiles } from "./support.js";

function rules(args: string[], files = {}, input = "") {
  const cwd = dirname(writeFiles({ unused: "", ...files }));
  const command = [resolve("dist/cli/main.js"), "rules", ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd, input, encoding: "utf8" });
  return { status, stdout, stderr };
}

const IN_P = ["--policy", "p.yaml", "--profile", "p"];
const EVERY_KEY = fixture("every-key/policy.yaml");

test("list prints one row for each rule, whatever its description holds", () => {
  const policy = ruleWith("pattern: abc", String.raw`description: "two\nlines\e[2J"`, "mask: {keep_last: 4}");
  expect(rules(["list", ...IN_P], { "p.yaml": policy }).stdout).toBe(
    "RULE  PACK      BECOMES       FINDS\nr     (policy)  ****<last 4>  two lines [2J\n",
  );
});

test("list needs no secrets, and gives JSON in order of priority", () => {
  const listed = JSON.parse(rules(["list", "--policy", EVERY_KEY, "--profile", "team", "--json"]).stdout);
  expect(listed[0]).toEqual({
    id: "order",
    pack: "(policy)",
    becomes: "[order]",
    description: "An order number.",
    pattern: String.raw`order ((?:\d{6}))`,
  });
  expect([...new Set(listed.map(({ pack }) => pack))]).toEqual([
    "(policy)",
    "secrets",
    "personal",
    "delimiters",
    "./pack.yaml",
  ]);
});

test("check passes the built-in rules", () => {
  expect(rules(["check", "--strict"])).toEqual({ status: 0, stdout: expect.stringContaining("is valid"), stderr: "" });
});

test("check fails for a missing secret, unless told to read none", () => {
  expect(rules(["check", EVERY_KEY])).toEqual({
    status: 2,
    stdout: "",
    stderr: `scrubd: ${EVERY_KEY}:4: variable FIXTURE_VALUE is not set\n`,
  });
  expect(rules(["check", "--policy", EVERY_KEY, "--no-secrets"]).status).toBe(0);
});

test("check says where a gitleaks file belongs", () => {
  expect(rules(["check", "g.toml"]).stderr).toContain("list it under a profile's use");
});

test("check prints warnings, and fails on them if strict", () => {
  const files = { "p.yaml": profileWith("use: [./g.toml]"), "g.toml": "[[rules]]\nid = 'a'\npath = 'x'" };
  const stderr = expect.stringContaining('warning: g.toml:1: rule "a": skipped');
  expect(rules(["check", "p.yaml"], files)).toMatchObject({ status: 0, stderr });
  expect(rules(["check", "p.yaml", "--strict"], files)).toMatchObject({ status: 2, stderr });
});

test("explain says why each value is hidden, and prints no hidden text", () => {
  const { stdout } = rules(["explain"], {}, expandSamples("ok\nuse ghp_{{A36}} sk-learn-model\n"));
  expect(stdout.split("\n\n")).toEqual([
    "Result:\nok\nuse ghp_*** sk-***",
    expect.stringMatching(
      /^Hidden:\n {2}line 2, bytes 7-47 +github-personal-token +it matches the rule of pack secrets: GitHub/,
    ),
    "Let through:\n  none",
    expect.stringContaining('values: ["<the text at line 2, bytes 7-47>", "<the text at line 2, bytes 48-62>"]'),
  ]);
  expect(rules(["explain", "password=plum-tree-42 sk-Zx9q4410Lm"]).stdout).not.toMatch(/plum|Zx9/);
});

test.each([
  [undefined, "load sk-learn-model", "it matches the rule of pack secrets", "load sk-learn-model"],
  [undefined, "van_code=Zx9q4410", "No rule matches", "van_code=[REDACTED:credential]"],
  [undefined, "token=pending", "is not taken for a secret (", "token=[REDACTED:credential]"],
  [undefined, "ann@fernhill.org", "the profile does not use pack personal", "[REDACTED:email]"],
  [{ allow: { values: ["sk-a-b-c-d", "other"] } }, "sk-a-b-c-d", "the profile allows it, at p.yaml:1", "sk-***"],
  [{ allow: { patterns: ["sk-a.*"] } }, "sk-a-b-c-d", "the profile allows it", "sk-***"],
  [{ actions: { "sk-key": { report_only: true } } }, "sk-a-b-c-d", "the rule only reports", "sk-***"],
  [
    { disable: ["credential"] },
    "password=wren5520x",
    "the profile disables the rule",
    "password=[REDACTED:credential]",
  ],
  [{ rules: [{ id: "n", pattern: "n-\\d{8}", keywords: ["x"] }] }, "n-12345678", "no keyword", "[REDACTED:n-wider]"],
  [{ rules: [{ id: "n", pattern: "n-\\d{8}" }] }, "n-12345", "it is shorter or longer", "[REDACTED:n-wider]"],
])("the lines that explain prints have their effect: %j, %s", async (keys, text, reason, result) => {
  const policyWith = (profile) => ({ "p.yaml": JSON.stringify({ profiles: { default: profile } }) });
  const written = keys && { use: ["secrets"], ...keys };
  const { stdout } = rules(["explain", ...(written ? ["--policy", "p.yaml"] : []), text], policyWith(written));
  expect(stdout).toContain(reason);
  const printed = parse(stdout.slice(stdout.lastIndexOf("  profiles:"))).profiles.default;
  const path = writeFiles(policyWith({ ...written, ...printed }));
  expect(scrub(await loadProfile("default", path), text)).toBe(result);
});

test("explain gives every reason for a near miss, even while an example fails", () => {
  const policy = profileWith(
    "use: [./a.yaml]",
    "disable: [off]",
    "rules:",
    String.raw`  - {id: start, pattern: 'ws-\d', word_start: true, examples: [fails]}`,
    String.raw`  - {id: near, pattern: 'kw-\d', keywords: [vault]}`,
    String.raw`  - {id: number, pattern: 'n-(\d+)', capture: 1, entropy: 1, validator: luhn}`,
    String.raw`  - {id: allowed, pattern: 'al-\d', allow: {values: [al-0]}}`,
    String.raw`  - {id: long, pattern: 'lg-\d{8}'}`,
  );
  const files = { "p.yaml": policy, "a.yaml": "rules: [{id: 'off', pattern: off-1}]" };
  const { stdout } = rules(["explain", ...IN_P, "xws-1 kw-1 n-1111 al-0 al-1 AL-2 off-1 JITTER_MULT=1 lg-1234"], files);
  expect(
    stdout
      .replace(/ +/g, " ")
      .split(/Hidden:\n|\nTo let/)[1]
      .split("\n"),
  ).toEqual([
    " line 1, bytes 23-27 allowed it matches the rule at p.yaml:9",
    "",
    "Let through:",
    " line 1, bytes 1-5 start it follows a letter or digit, and the rule needs a word start",
    ' line 1, bytes 6-10 near no keyword ("vault") is in or up to 256 bytes before it',
    " line 1, bytes 13-17 number its entropy is 0.00, and must exceed 1; it fails the luhn check",
    " line 1, bytes 18-22 allowed an allowlist of the rule covers the value",
    " line 1, bytes 28-32 allowed its letter case differs from the pattern's",
    " line 1, bytes 33-38 off the profile disables the rule",
    expect.stringMatching(/^ line 1, bytes 39-52 \S+ the profile does not use pack internal$/),
    " line 1, bytes 53-60 long it is shorter or longer than the pattern allows",
    "",
  ]);
});
