import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { afterEach, expect, test, vi } from "vitest";
// The build's output, since only it has snapshots.
import { loadPolicy, loadProfile, selectProfile } from "../../dist/policy/load.js";
import { packPolicy, sharePolicy } from "../../dist/policy/share.js";
import { compileBuiltIn } from "../../src/policy/compile/compile.js";
import { expandSamples } from "../../src/policy/samples.js";
import { load, profileWith, ruleWith, scrub, writeFiles } from "./support.js";

const TOKEN = expandSamples("ghp_{{A36}}");
const BUILT_IN = ["default", "agent", "secrets", "internal", "prompt", "delimiters", "pii"];

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["default", "ghp_*** [config] <rule> [email]"],
  ["agent", "ghp_*** [config] <rule> [email]"],
  ["secrets", "ghp_*** JITTER_MULT=1 <rule> [email]"],
  ["internal", "[token] [config] <rule> [email]"],
  ["prompt", "ghp_*** JITTER_MULT=1 [rule-tag removed] [email]"],
  ["delimiters", "[token] JITTER_MULT=1 [rule-tag removed] [email]"],
  ["pii", "ghp_*** JITTER_MULT=1 <rule> [REDACTED:email]"],
])("built-in profile %s uses its packs", async (name, wanted) => {
  const fill = (text) => text.replace("[token]", TOKEN).replace("[email]", "ann@mail.scrubd.dev");
  const profile = await loadProfile(name);
  expect(scrub(profile, fill("[token] JITTER_MULT=1 <rule> [email]"))).toBe(fill(wanted));
  const isForPrompts = name === "prompt" || name === "delimiters";
  expect([profile.maxTextBytes, profile.json.maxStringLength, profile.json.maxListItems]).toEqual(
    isForPrompts ? [65536, 2000, 100] : [Infinity, Infinity, Infinity],
  );
});

test("a snapshot, and a profile made of the snapshots' parts, are what compiling gives", async () => {
  const compiled = compileBuiltIn("internal").profile;
  const path = writeFiles({ "policy.yaml": "profiles: {internal: {use: [internal]}}" });
  const [first, second] = [await loadProfile("internal", path), await loadProfile("internal", path)];
  expect(isDeepStrictEqual(await loadProfile("internal"), compiled)).toBe(true);
  expect(isDeepStrictEqual(first, compiled)).toBe(true);
  expect(first.rules.rules[0]).toBe(second.rules.rules[0]);
});

test("the usual markers are accepted beside the built-in rules", async () => {
  const markers = [
    "password=***",
    "token=[hidden]",
    "Bearer ***",
    "ghp_***",
    "<secret>",
    "XXXX",
    "***@***",
    "[REDACTED]",
    "",
  ];
  const rules = markers.map((replace, index) => ({ id: `r${index}`, pattern: `m${index}`, replace }));
  const policy = { profiles: { p: { use: ["secrets", "internal", "delimiters", "personal"], rules } } };
  const profile = await loadProfile("p", writeFiles({ "policy.json": JSON.stringify(policy) }));
  expect(scrub(profile, rules.map(({ pattern }) => pattern).join(", "))).toBe(markers.join(", "));
});

test("the built-in profiles load with no parser or compiler", () => {
  const refuse = `export function resolve(name, context, next) {
    if (["re2js", "yaml", "zod", "smol-toml"].includes(name)) throw new Error(name);
    return next(name, context);
  }`;
  const script = `
    (await import("node:module")).register(${JSON.stringify(`data:text/javascript,${refuse}`)});
    const { loadPolicy, loadProfile } = await import("./dist/policy/load.js");
    console.log((await loadProfile("pii")).name, ...(await loadPolicy()).profiles.keys());`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  expect(output.trim()).toBe(["pii", ...BUILT_IN].join(" "));
});

test("an unknown profile is refused with the names there are", async () => {
  await expect(loadProfile("../load")).rejects.toThrow(`unknown profile; the profiles are ${BUILT_IN.join(", ")}`);
});

test("a profile replaces the built-in one of its name, and known values reach the others", async () => {
  vi.stubEnv("VALUE", "violet harbour");
  const path = writeFiles({ "p.json": '{"known_values": {"env": ["VALUE"]}, "profiles": {"default": {"use": []}}}' });
  const policy = await loadPolicy(path);
  expect([...policy.profiles.keys()]).toEqual(BUILT_IN);
  expect(scrub(selectProfile(policy, "default"), `${TOKEN} violet harbour`)).toBe(`${TOKEN} [REDACTED:known-secret]`);
  expect(scrub(selectProfile(policy, "secrets"), `${TOKEN} violet harbour`)).toBe("ghp_*** [REDACTED:known-secret]");
});

test("the hash follows the rule files and not the known values", async () => {
  const path = writeFiles({
    "policy.yaml": profileWith("use: [./pack.yaml]", "known_values: {files: [mount]}"),
    "pack.yaml": "rules: [{id: r, pattern: abc}]",
    "mount/value": "violet harbour",
    "mount/..data/value": "a link's target",
  });
  const [pack, mount, value] = ["pack.yaml", "mount", "mount/value"].map((name) => join(dirname(path), name));
  const { hash, files } = await loadPolicy(path);
  expect(files).toEqual([path, pack, mount, value]);
  writeFileSync(value, "amber lantern");
  expect((await loadPolicy(path)).hash).toBe(hash);
  writeFileSync(pack, "rules: [{id: r, pattern: abd}]");
  expect((await loadPolicy(path)).hash).not.toBe(hash);
});

test("a failed load names the files that could mend it", async () => {
  const path = writeFiles({ "policy.yaml": profileWith("use: [./later.yaml]") });
  await expect(loadPolicy(path)).rejects.toMatchObject({ files: [path, join(dirname(path), "later.yaml")] });
});

test("a shared policy is the same policy, with every table in shared memory", async () => {
  vi.stubEnv("KEY", "a key from a variable");
  const text = `known_values: {env: [KEY]}\n${ruleWith("pattern: abc", "pseudonym: {key_env: KEY}")}`;
  const policy = await loadPolicy(writeFiles({ "policy.yaml": text }));
  const shared = sharePolicy(packPolicy(policy)).policy;
  const buffersOf = (value) => {
    if (ArrayBuffer.isView(value)) return [value.buffer];
    if (typeof value !== "object" || value === null) return [];
    return (value instanceof Map ? [...value.values()] : Object.values(value)).flatMap(buffersOf);
  };
  expect(new Set(buffersOf(shared).map((buffer) => buffer.constructor))).toEqual(new Set([SharedArrayBuffer]));
  const input = `abc ${TOKEN} a key from a variable <rule> ann@mail.scrubd.dev`;
  for (const [name, profile] of structuredClone(shared).profiles) {
    expect(scrub(profile, input)).toBe(scrub(selectProfile(policy, name), input));
  }
});

test("a profile's own rule wins a tie with a pack's", async () => {
  const { profile } = await load(profileWith("use: [internal]", "rules: [{id: r, pattern: JITTER_MULT=1}]"));
  expect(scrub(profile, "JITTER_MULT=12")).toBe("[REDACTED:r]");
});

test("a rule may take the id of a pack's rule, and replaces it if that is disabled", async () => {
  const lines = ["use: [./a.yaml]", "rules: [{id: r, pattern: new}]"];
  const files = { "a.yaml": "rules: [{id: r, pattern: old}]" };
  const both = await load(profileWith(...lines), files);
  expect(scrub(both.profile, "old new")).toBe("[REDACTED:r] [REDACTED:r]");
  expect(both.warnings).toEqual([expect.stringContaining('policy.yaml:4: rule "r": pack ./a.yaml has this id too')]);
  const replaced = await load(profileWith(...lines, "disable: [r]"), files);
  expect([scrub(replaced.profile, "old new"), replaced.warnings]).toEqual(["old [REDACTED:r]", []]);
});

test("sensitive keys change the rules for assignments as well as JSON", async () => {
  const { profile } = await load(
    profileWith("use: [secrets]", "sensitive_keys: {add: [Door-Code], remove: [passphrase]}"),
  );
  expect(scrub(profile, "DOOR_CODE=Tr0ub4dor3 PASSPHRASE=Tr0ub4dor3")).toBe(
    "DOOR_CODE=[REDACTED:credential] PASSPHRASE=Tr0ub4dor3",
  );
});

test("a rule for a list of sensitive keys matches nothing once the list is empty", async () => {
  const pack = String.raw`{sensitive_keys: {code: [pin]}, rules: [{id: r, pattern: '{{sensitive_keys.code}}=\d+'}]}`;
  const { profile } = await load(profileWith("use: [./a.yaml]", "sensitive_keys: {remove: [PIN]}"), { "a.yaml": pack });
  expect(scrub(profile, "pin=1 =2")).toBe("pin=1 =2");
});

const plain = ruleWith(String.raw`pattern: 'é\d+'`, "replace: X");

test.each([
  ["CRLF and a byte-order mark", `\uFEFF${plain.replaceAll("\n", "\r\n")}`],
  ["CR alone", plain.replaceAll("\n", "\r")],
  ["a list whose items are commented out", `${plain}    disable:\n    # - other\n`],
  ["a pattern in a block", ruleWith("pattern: |-", String.raw`  é\d+`, "replace: X")],
  ["a merge key", String.raw`profiles: {a: &a {use: [], rules: [{id: r, pattern: 'é\d+', replace: X}]}, p: {<<: *a}}`],
  [
    "JSON with tabs",
    JSON.stringify({ profiles: { p: { use: [], rules: [{ id: "r", pattern: "é\\d+", replace: "X" }] } } }, null, "\t"),
  ],
])("%s reads as plain YAML does", async (_name, policy) => {
  expect(scrub((await load(policy)).profile, "a é12 b")).toBe("a X b");
});

test.each([
  [String.raw`\x1b\]52;c;\S+`, "never matches, as its pattern needs an ESC"],
  [String.raw`\x{1B}\[8m.+`, "never matches, as its pattern needs an ESC"],
  [String.raw`hidden:(\033|\x1B\x1b)\[8m`, "never matches, as its pattern needs an ESC"],
  [String.raw`[\x1b\x9b]\[8m`, "never matches, as its pattern needs an ESC"],
  [String.raw`abc|\x1b\[8m`, "an alternative of its pattern never matches, as it needs an ESC"],
  [String.raw`(?:\x1b\[\d+m)*tok_(?:\x1b\[m)?[^\x1b]{33}`, undefined],
])("a pattern that needs an ESC is reported: %s", async (pattern, cause) => {
  const { warnings } = await load(ruleWith(`pattern: '${pattern}'`));
  expect(warnings).toEqual(cause ? [expect.stringContaining(`policy.yaml:6: rule "r": ${cause}`)] : []);
});

test("an example that fails for want of an ESC says so, and the advice works", async () => {
  const example = String.raw`examples: ["\e]52;c;c2VjcmV0\e\\"]`;
  await expect(load(ruleWith(String.raw`pattern: '\x1b\]52;c;(\S+)'`, example))).rejects.toMatch(/needs an ESC/);
  const { profile } = await load(ruleWith(String.raw`pattern: '\]52;c;(\S+)'`, "capture: 1", example));
  expect(scrub(profile, "a\x1b]52;c;c2VjcmV0\x1b\\b")).toBe("a\x1b]52;c;[REDACTED:r]\x1b\\b");
});
