import { expect, test } from "vitest";
import { ruleIdsOf } from "../../src/detect/detection.js";
import { expandSamples } from "../../src/policy/samples.js";
import { streamed } from "../support/engine.js";
import { load, profileWith, scrub } from "./support.js";

const toml = (...lines: string[]) => `${lines.join("\n")}\n`;
const rule = (id: string, ...lines: string[]) => ["[[rules]]", `id = "${id}"`, ...lines].join("\n");
const loadToml = (text: string, others = {}, ...lines: string[]) =>
  load(profileWith("use: [./g.toml]", ...lines), { "g.toml": text, ...others });

const FILE_BOUND = toml(
  rule("by-path", "regex = 'aaa'", "path = 'x'"),
  rule("helper", "regex = 'bbb'", "skipReport = true"),
  rule("composite", "regex = 'ccc'", "[[rules.required]]", "id = 'helper'", "withinLines = 2"),
  rule("either", "regex = 'd\\d'", "[[rules.allowlists]]", "paths = ['x']", "regexes = ['1']"),
  rule("both", "regex = 'e\\d'", "[[rules.allowlists]]", "condition = 'AND'", "commits = ['x']", "regexes = ['1']"),
  rule("by-line", "regex = 'fff'", "[rules.allowlist]", "regexTarget = 'line'", "regexes = ['ok']"),
);

test("what cannot apply to a stream is reported by rule, and errs towards hiding", async () => {
  const { profile, warnings } = await loadToml(FILE_BOUND);
  expect(warnings).toEqual([
    'g.toml:1: rule "by-path": skipped: it applies to certain file paths, and a stream has none',
    'g.toml:5: rule "helper": skipped: skipReport makes it a part of other rules only',
    'g.toml:12: rule "composite": hides every match, whether or not "helper" is nearby',
    'g.toml:18: rule "either": the paths and commits of an allowlist are ignored: a stream has neither',
    'g.toml:24: rule "both": an allowlist by path or commit is ignored: a stream has neither',
    expect.stringContaining('g.toml:31: rule "by-line": a line allowlist sees'),
  ]);
  expect(scrub(profile, "aaa bbb ccc d1 d2 e1 fff ok fff")).toBe(
    "aaa bbb [REDACTED:composite] d1 [REDACTED:either] [REDACTED:both] [REDACTED:by-line] ok fff",
  );
});

test("disabling a rule ends its warnings", async () => {
  const { warnings } = await loadToml(FILE_BOUND, {}, "disable: [by-path, helper, composite, either, both, by-line]");
  expect(warnings).toEqual([]);
});

test("a gitleaks:allow comment switches nothing off", async () => {
  const { profile } = await loadToml(toml(rule("r", "regex = 'abc'")));
  expect(scrub(profile, "abc # gitleaks:allow")).toBe("[REDACTED:r] # gitleaks:allow");
});

test("keys are read in any case, and an id is made fit for a marker", async () => {
  const { profile } = await loadToml(toml("[[Rules]]", `ID = 'My "key"'`, "Regex = '(a)(b)'", "SECRETGROUP = 2"));
  expect(scrub(profile, "ab")).toBe("a[REDACTED:My-key]");
});

test("a file amends, disables and adds to the one that it extends", async () => {
  const base = toml(
    "[allowlist]\nstopwords = ['0']",
    rule("kept", "regex = 'k\\d'", "keywords = ['one']", "[[rules.allowlists]]", "regexes = ['1']"),
    rule("changed", "regex = 'old'"),
    rule("dropped", "regex = 'drop'"),
  );
  const top = toml(
    "[extend]\npath = 'base/b.toml'\ndisabledRules = ['dropped']",
    rule("kept", "keywords = ['two']", "[[rules.allowlists]]", "regexes = ['2']"),
    rule("changed", "regex = 'new\\d'"),
  );
  const { profile, warnings } = await loadToml(top, { "base/b.toml": base });
  expect(warnings).toEqual([]);
  expect(scrub(profile, "k3 two k0 k1 k2 k3")).toBe("k3 two k0 k1 k2 [REDACTED:kept]");
  expect(scrub(profile, "one k3 old new0 new1 drop")).toBe("one [REDACTED:kept] old new0 [REDACTED:changed] drop");
});

test("pack secrets stands in for gitleaks' default rules", async () => {
  const text = toml("[extend]\nuseDefault = true\ndisabledRules = ['x']", rule("theirs", "entropy = 4"));
  const { profile, warnings } = await loadToml(text);
  expect(scrub(profile, expandSamples("ghp_{{A36}}"))).toBe("ghp_***");
  expect(warnings).toEqual([
    expect.stringMatching(/^g.toml:2: .*pack secrets stands in/),
    expect.stringMatching(/^g.toml:3: disabledRules names "x"/),
    expect.stringMatching(/^g.toml:4: rule "theirs": skipped: it amends/),
  ]);
});

const regexRule = (regex: string, ...lines: string[]) => toml(rule("r", `regex = '''${regex}'''`, ...lines));

/** Checks the whole text, and the text one byte at a time. `#` in the output stands for the marker. */
async function expectHidden(file: string, input: string, output: string) {
  const { profile } = await loadToml(file);
  const [text, wanted] = [expandSamples(input), output.replaceAll("#", "[REDACTED:r]")];
  expect(scrub(profile, text)).toBe(wanted);
  expect(streamed(profile, text, [1]).output).toBe(wanted);
}

test.each([
  ["(sk|pk)_(?:test|live)_[a-z0-9]{24}", "a sk_live_{{L24}}.", "a #."],
  [String.raw`\b(A3T[A-Z]|AKIA)[A-Z0-9]{16}\b`, "A3TX{{U16}} AKIA{{U16}}", "# #"],
  ["x([a-z0-9]{4}-){3}[a-z0-9]{12}", "x{{L4}}-{{L4}}-{{L4}}-{{L12}},", "#,"],
  [String.raw`[a-f0-9]{32}-(us\d\d)`, "{{H32}}-us12", "#"],
  ["[A-Za-z0-9]{40,}(={1,2})", "{{A42}}==", "#"],
  [String.raw`(?i)(password|pwd)\s*(=|:)\s*(\S+)`, "PWD = hunter2 ok", "PWD = # ok"],
  [String.raw`(export )?KEY=(\w{8,})`, "export KEY={{A9}} KEY={{A9}}", "export KEY=# KEY=#"],
  ["db://([^:]+):([^@]+)@", "db://ann:hunter2@host", "#host"],
  [String.raw`id=([A-Z0-9]{20}) key=\w{30}`, "id={{U20}} key={{A30}} ok", "# ok"],
])("an incidental group does not leave the secret: %s", (regex, input, output) =>
  expectHidden(regexRule(regex), input, output),
);

test.each([
  ["acme_live_", 'k="acme_live_{{A9}}+/x.y==" or acme_live_{{A9}}. acme_live_ ok', 'k="#" or #. # ok'],
  [String.raw`(?i)\b(acme|corp)_v\d_`, "CORP_v2_{{A30}}, ok", "#, ok"],
  ["key=(acme_|corp_)", "key=acme_{{A30}} ok", "key=# ok"],
  ["acme_|tok_[a-z0-9]{20}", "acme_{{A30}} tok_{{L20}}", "# #"],
  [String.raw`\Qacme.`, "acme.{{A30}} ok", "# ok"],
  ["-----BEGIN ((RSA|EC) )?PRIVATE KEY-----", "a\n{{BEGIN}}\r\n{{A64}}\r\n{{A7}}=\r\n{{END}}\r\nb", "a\n#\r\nb"],
  ["BEGIN [A-Z ]+PRIVATE KEY", "{{BEGIN}}\n{{A64}}\n{{A64}}\nerror: cut short", "-----#\nerror: cut short"],
])("a prefix takes the rest of its token with it: %s", (regex, input, output) =>
  expectHidden(regexRule(regex), input, output),
);

test.each([
  ...[
    "INFO ready",
    "2027-01-02T03:04:05Z ok",
    "done",
    "TypeError: x",
    "/usr/local/lib/node_modules",
    'pid=12 msg="ok"',
    'msg="ok"',
    "=====",
    "",
  ].map((next) => [`a tok_{{A30}}\n${next}\nb`, `a #\n${next}\nb`]),
  ["tok_{{A9}}\n{{A64}}\n{{A9}} is it\nok", "# is it\nok"],
  ["tok_{{A30}}\n{{H40}}\ncw==\nok", "#\nok"],
  ["tok_{{A30}}\nQm-Zt2LwXC_4Vb8Nr\nY3c=\ntok_{{A30}}", "#\n#"],
  ["tok_{{A30}}\n\n{{A64}}\n\nok", "#\n\nok"],
])("a pattern that takes line breaks hides a wrapped token, and leaves the next line: %j", async (input, output) => {
  for (const regex of [String.raw`tok_[a-zA-Z0-9+/_\-\r\n]{20,}={0,2}`, String.raw`(?i)\b(tok_[a-z0-9+/_\r\n-]+=*)`])
    for (const lineBreak of ["\n", "\r\n"])
      await expectHidden(regexRule(regex), input.replaceAll("\n", lineBreak), output.replaceAll("\n", lineBreak));
});

test.each([
  [String.raw`(?i)[\w.]{0,50}?key\w{0,9} ?= ?"([a-z0-9]{16})(?:"|$)`, 'my.key2 = "{{L16}}"', 'my.key2 = "#"'],
  [String.raw`\w+_password=(\S+).*`, "db_password=hunter2 and so on", "db_password=# and so on"],
  [String.raw`pin=(\d{6})(?:\D|$)`, "pin=123456;x", "pin=#;x"],
  [String.raw`\b(hunter2)(?:\s|$)`, "hunter2 leaked, hunter2x not", "# leaked, hunter2x not"],
  [String.raw`EMP-\d{6}`, "/EMP-123456/photo", "/#/photo"],
  ["tok_[a-z0-9]{20}", "/tok_{{L20}}/revoke", "/#/revoke"],
])("a rule that covers its secret hides no more: %s", (regex, input, output) =>
  expectHidden(regexRule(regex), input, output),
);

test("secretGroup is believed, unless it names a token's opening", async () => {
  await expectHidden(
    regexRule(String.raw`(\w{4}) \w{20}`, "secretGroup = 1"),
    "abcd {{H20}}",
    `# ${expandSamples("{{H20}}")}`,
  );
  await expectHidden(regexRule("(sk|pk)_[a-z0-9]{24}", "secretGroup = 1"), "sk_{{L24}}", "#");
  await expectHidden(regexRule("(?:k|[(])(=)(?P<p>acme_)", "secretGroup = 2"), "k=acme_{{L24}}", "k=#");
});

test("conditions judge what gitleaks would, however much is hidden", async () => {
  const allowing = (regex: string) => regexRule(regex, "[rules.allowlist]", "stopwords = ['test']");
  await expectHidden(allowing("(live|test)_[a-z]{8}"), "live_abtestcd test_abcdefgh", "# test_abcdefgh");
  await expectHidden(allowing("acme_"), "acme_{{A9}}test", "#");
  await expectHidden(regexRule("acme_live_", "entropy = 2.5"), `acme_live_${"a".repeat(90)}`, "#");
});

const LONG = "-".repeat(249);

test.each([
  [String.raw`^sample tok_\w+$`, "sample tok_abcd1234 in production", "sample # in production"],
  [String.raw`^sample tok_\w+$`, "sample tok_abcd1234\r in production", "sample #\r in production"],
  [String.raw`^sample tok_\w+$`, "a\nsample tok_abcd1234\nsample tok_abcd1234\r\nsample tok_abcd1234", undefined],
  [String.raw`1234\b`, "tok_abcd12345 tok_abcd1234 x", "#5 tok_abcd1234 x"],
  ["^sample ", `not sample ${LONG}tok_abcd1234`, `not sample ${LONG}#`],
  [String.raw`\bsample `, `resample ${LONG}tok_abcd1234`, `resample ${LONG}#`],
])("a line allowlist lets through only what it would on the whole line: %s", (allowed, input, output) => {
  const file = regexRule(
    String.raw`tok_\w{8}`,
    "[rules.allowlist]",
    "regexTarget = 'line'",
    `regexes = ['${allowed}']`,
  );
  return expectHidden(file, input, output ?? input);
});

test("of two rules with one id, the last wins", async () => {
  const { profile, warnings } = await loadToml(toml(rule("a", "regex = '(?=one)'"), rule("a", "regex = 'two'")));
  expect(scrub(profile, "one two")).toBe("one [REDACTED:a]");
  expect(warnings).toEqual(['g.toml:4: rule "a": replaces the rule of the same id at g.toml:1']);
});

test("each unknown key is ignored, with a warning", async () => {
  const text = toml(
    "owner = 'x'",
    rule("a", "regex = 'abc'", "keyword = ['z']", "severity = 1", "[rules.allowlist]", "files = []"),
  );
  const { profile, warnings } = await loadToml(text);
  expect(scrub(profile, "abc")).toBe("[REDACTED:a]");
  expect(warnings.toSorted()).toEqual([
    expect.stringMatching(/^g.toml:1: ignored: the file has an unknown key "owner"/),
    expect.stringMatching(/^g.toml:5: rule "a": ignored: .*"keyword"; did you mean "keywords"/),
    expect.stringMatching(/^g.toml:6: rule "a": ignored: .*"severity"/),
    expect.stringMatching(/^g.toml:8: rule "a": ignored: .*"files"/),
  ]);
});

test("a number in quotes, a lone text and an empty item are taken", () =>
  expectHidden(
    regexRule(String.raw`(k)=(\d+)`, "secretGroup = '2'", "keywords = 'pin'", "[allowlist]", "stopwords = ['']"),
    "k=1 pin k=2",
    "k=1 pin k=#",
  ));

test("an extended file is looked for in the working directory, if there is none beside", async () => {
  const path = "test/policy/fixtures/gitleaks.toml";
  const text = toml("[extend]", `path = '${path}'`);
  const idsOf = async (others) => ruleIdsOf((await loadToml(text, others)).profile);
  expect(await idsOf({})).toContain("otter-ticket");
  expect(await idsOf({ [path]: regexRule("abc") })).toEqual(["r"]);
});

test.each([
  ["bad TOML", toml("title = 'a'", "zq9x zq9x"), /^g.toml:2: Invalid TOML document: [^\n]*$/],
  ["no rules", toml("title = 'a'"), /^g.toml:1: the file has no rules/],
  ["no regex", toml(rule("a", "regex = 'a'"), rule("b")), /^g.toml:4: rule "b": "regex" is required/],
  ["lookaround", toml(rule("a", "regex = 'a'"), rule("b", "regex = '(?=a)'")), /^g.toml:6: rule "b": lookaround/],
  [
    "a bad shared allowlist",
    toml(rule("a", "regex = 'a'"), "[allowlist]", "regexes = ['(']"),
    /^g.toml:5: the pattern/,
  ],
  ["a missing group", toml(rule("a", "regex = 'a'", "secretGroup = 1")), /^g.toml:3: rule "a": .*no group 1/],
  ["a cycle", toml("[extend]", "path = 'g.toml'"), /^g.toml:2: the file extends itself/],
])("%s is refused", async (_name, text, message) => {
  await expect(loadToml(text)).rejects.toMatch(message);
});
