import { expect, test } from "vitest";
import { RETIRED_VALIDATORS } from "../../src/policy/read/migrations.js";
import { load, profileWith, ruleWith, scrub } from "../policy/support.js";

/** The ids of the rules that found credentials by their context in the first release. */
const STORED_IDS = `credential-number credential credential-setting credential-word credential-block credential-element
  named-credential credential-call random-credential stated-password curl-password mysql-password command-password
  account-password stored-secret keystore-password piped-password credential-argument url-password connection-password
  dsn-password netrc-password pgpass-password server-password mysql-temporary-password login-pair bearer-token basic-auth
  authorization digest-response cookie`.split(/\s+/);

test("a policy may still name each of them", async () => {
  const { profile } = await load(profileWith("use: [secrets]", `disable: [${STORED_IDS}]`));
  const text = "DB_PASSWORD=wren5520x mysql -pwren5520x";
  expect(scrub(profile, text)).toBe(text);
});

test.each([
  ["credential", "password: red fig tree\nlogin --password wren5520x\npw=k9)Lm7x"],
  ["credential-setting", "password: wren5520x"],
  ["credential-word", "password=wren5520x)7"],
  ["connection-password", "Server=db;Password=wren5520x"],
])("disabling %s leaves the others to hide what they did", async (id, text) => {
  const { profile } = await load(profileWith("use: [secrets]", `disable: [${id}]`));
  expect(scrub(profile, text)).not.toMatch(/wren|fig|Lm7x/);
});

test.each(Object.keys(RETIRED_VALIDATORS))("a rule with validator %s loads, warns and hides no less", async (name) => {
  const { profile, warnings } = await load(
    ruleWith("pattern: 'code=(\\S+)'", "capture: 1", `validator: ${name}`, "counter_examples: [code=string]"),
  );
  expect(warnings).toEqual([expect.stringContaining(`validator "${name}" now runs as "literal"`)]);
  expect(scrub(profile, "code=wren5520x code=letmein code=$CODE")).toBe(
    "code=[REDACTED:r] code=[REDACTED:r] code=$CODE",
  );
});

const ESCAPED = ["pattern: 'a/b'", "counter_examples: [a%2Fb]"];
const JUDGED = ["pattern: 'Cookie: ([^\\s}]+)'", "capture: 1", "validator: literal"];

test.each([
  [
    ESCAPED,
    'counter-example 1 fails: the rule hides bytes 0-5; the rule also reads escapes, unless it has "decode: false"',
  ],
  [[...JUDGED, "counter_examples: ['Cookie: wren5520x']"], 'validator "literal" may judge a value differently'],
  [[...JUDGED, "examples: ['Cookie: <your-key>']"], 'validator "literal" may judge a value differently'],
])("an example that an upgrade can have broken only warns: %j", async (lines, warning) => {
  expect((await load(ruleWith(...lines))).warnings).toEqual([expect.stringContaining(warning)]);
});

test.each([
  [[...ESCAPED, "decode: true"]],
  [["pattern: 'a/b'", "counter_examples: [a/b]"]],
  [[...JUDGED, "examples: [Biscuit]"]],
])("any other failing example is an error: %j", async (lines) => {
  await expect(load(ruleWith(...lines))).rejects.toThrow("example 1 fails");
});

test("an added name wins over a harmless one, in text as in JSON", async () => {
  const { profile } = await load(profileWith("use: [secrets]", "sensitive_keys: { add: [host_key, ticket_id] }"));
  expect(scrub(profile, "HOST_KEY=plumtree ticketId=plumtree cache_key=plumtree")).toBe(
    "HOST_KEY=[REDACTED:credential] ticketId=[REDACTED:credential] cache_key=plumtree",
  );
  expect(scrub(profile, '{"hostKey":"plumtree"}', "json")).toBe('{"hostKey":"[REDACTED:credential]"}');
});

test("a removed name is no longer strong", async () => {
  const { profile } = await load(profileWith("use: [secrets]", "sensitive_keys: { remove: [passphrase, api_key] }"));
  expect(scrub(profile, "passphrase=plumtree api_key=plumtree api_key=Qm7Zt2Lw9Xc4Vb8N")).toBe(
    "passphrase=plumtree api_key=plumtree api_key=[REDACTED:random-credential]",
  );
});

test.each([
  ["commands: [tool -p]", "a last word that ends in SECRET"],
  ["description: x", '"pattern" is required'],
])("a rule with only %s is refused", async (line, cause) => {
  await expect(load(ruleWith(line))).rejects.toContain(cause);
});

test.each([
  ["password", "$ecret"],
  ["password", "@Welcome@"],
  ["password", "<password>"],
  ["password", "1.2.3"],
  ["secret", "~/notes.txt"],
  ["tls_secret", "plumtree"],
  ["max_password", "plumtree"],
  ["existingSecret", "Qm7Zt2Lw9Xc4Vb8N"],
])("in JSON, only an exact reference stays under a sensitive key: %s %s", async (key, value) => {
  const { profile } = await load(profileWith("use: [secrets]"));
  expect(scrub(profile, JSON.stringify({ [key]: value }), "json")).toMatch(/^\{"\w+":"\[REDACTED:[\w-]+\]"\}$/);
  const reference = JSON.stringify({ [key]: "{{ vault.entry }}" });
  expect(scrub(profile, reference, "json")).toBe(reference);
});

test("a program's usages hold beside those of its subcommand, whichever is listed first", async () => {
  const { profile } = await load(ruleWith('commands: ["depot -k SECRET", "depot login -p SECRET"]'));
  const output = scrub(profile, "depot login -p wren5520x -k otter991x");
  expect(output.replace(/\[REDACTED:[\w-]+\]/g, "█")).toBe("depot login -p █ -k █");
});
