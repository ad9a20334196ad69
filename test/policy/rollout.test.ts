import { describe, expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { advanceStream, openStream, sanitize } from "../../src/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { expandSamples } from "../../src/policy/samples.js";
import { KnownList } from "../../src/search/known/known-values.js";
import { eventually } from "../support/command.js";
import { startDaemon } from "../support/daemon.js";
import { load, profileWith, writeFiles } from "./support.js";

const TOKEN = expandSamples("ghp_{{A36}}");
const limits = DEFAULT_LIMITS;
const known = new KnownList(limits, ["violet harbour"]);

/** Loads the policy at the first call. */
function lazily(...lines: string[]) {
  let loaded: ReturnType<typeof load>;
  return () => (loaded ??= load(profileWith("use: [secrets, personal]", ...lines)));
}

/** The result of one call, which a stream must also give, cut at every byte. */
function resultOf(profile, text: string, format) {
  const input = Buffer.from(text);
  const { output, redactions, findings } = sanitize(profile, input, { format, limits, known });
  const whole = { output: Buffer.from(output).toString(), redactions, findings };
  if (format === "json") return whole;
  const state = openStream({ format, limits });
  const steps = [...[...input].map((byte) => ({ data: Uint8Array.of(byte) })), { last: true }].map((step) => {
    const result = advanceStream(profile, state, { ...step, known });
    return { ...result, output: Buffer.from(result.output) };
  });
  expect(Buffer.concat(steps.map(({ output }) => output)).toString()).toBe(whole.output);
  expect(new Set(steps.flatMap(({ findings }) => findings))).toEqual(new Set(findings));
  return whole;
}

describe("a profile's allow", () => {
  const loaded = lazily(
    "definitions: {digits: '\\d+'}",
    "allow:",
    "  values: [sk-learn-model, wren5520x, k9/Lm+q7x, violet harbour, '553201']",
    String.raw`  patterns: ['sk-demo-{{digits}}', '\w+@fernhill\.org']`,
  );

  test("reaches the sensitive keys of a line that is too long to hold", async () => {
    const line = (value) => `{"a":"${"x ".repeat(2000)}","password":"wren5520x","secret":"${value}"}\n`;
    const options = { format: "jsonl", limits: { ...limits, maxMessageBytes: 1024 } };
    const { output } = sanitize((await loaded()).profile, Buffer.from(line("wren5520y")), options);
    expect(Buffer.from(output).toString()).toBe(line("[REDACTED:credential]"));
  });

  test.each([
    ["sk-learn-model, sk-demo-123 and ann@fernhill.org"],
    ["sk-learn-model2 sk-learn-mode sk-Learn-model sk-demo-12x", "sk-*** sk-*** sk-*** sk-***"],
    ["sk-learn\x1b[1m-model"],
    ["ann@fernhill.org.uk", "[REDACTED:email]"],
    ["password=wren5520x API_KEY='sk-learn-model' db://ann:wren5520x@host"],
    ["Authorization: Bearer sk-learn-model"],
    ["password=wren5520xx", "password=[REDACTED:credential]"],
    ["a violet harbour", "a [REDACTED:known-secret]"],
    [`sk-demo-${"1".repeat(4096)}`, "sk-***"],
  ])("in text: %#", async (input, output = input) => {
    expect(resultOf((await loaded()).profile, input, "text").output).toBe(output);
  });

  describe.each(["json", "jsonl"])("in %s", (format) => {
    test.each([
      ['{"password":"wren5520x","secret":553201,"a":["sk-learn-model"],"authorization":"Bearer wren5520x"}'],
      [String.raw`{"password":"k9\/Lm+q7x","a":"sk-learn\u002dmodel"}`],
      [String.raw`{"a":"{\"password\":\"wren5520x\"}"}`],
      ['{"password":["wren5520x","other"]}', '{"password":"[REDACTED:credential]"}'],
      ['{"password":"wren5520x "}', '{"password":"[REDACTED:credential]"}'],
    ])("%s", async (input, output = input) => {
      expect(resultOf((await loaded()).profile, input, format).output).toBe(output);
    });

    test("a known value stays hidden under a sensitive key", async () => {
      const { output } = resultOf((await loaded()).profile, '{"password":"violet harbour"}', format);
      expect(output).toBe('{"password":"[REDACTED:known-secret]"}');
    });
  });

  test("in CSV", async () => {
    const table = "user,password\nann,wren5520x\nbob,#\n";
    expect(resultOf((await loaded()).profile, table.replace("#", "k9Lmq7x2"), "csv").output).toBe(
      table.replace("#", "[REDACTED:credential]"),
    );
  });

  test("but not in a field that is always hidden", async () => {
    const { profile } = await load(profileWith("use: []", "allow: {values: [wren]}", "fields: {hide: [note]}"));
    expect(resultOf(profile, '{"note":"wren"}', "json").output).not.toContain("wren");
  });

  test.each([
    ["allow: {patterns: ['a', '(']}", /^policy.yaml:4: the pattern is not valid/],
    [`allow: {values: [${"x".repeat(4097)}]}`, /^policy.yaml:4: the value is over 4096 bytes/],
  ])("%#: a bad one is refused", (line, message) =>
    expect(load(profileWith("use: []", line))).rejects.toMatch(message),
  );
});

describe("report_only", () => {
  const RULES = `rules: [{id: wide, pattern: 'job[^"]*', replace: '[job]', report_only: true}]`;
  const loaded = lazily(RULES, "actions: {email: {report_only: true}, credential: {report_only: true}}");

  test("loading says which rules only report", async () => {
    expect((await loaded()).warnings).toEqual([
      "in profile p, these rules only report, and hide nothing: wide, credential, email",
    ]);
  });

  test.each(["text", "json", "jsonl"])("reports in %s, and shields nothing from other rules", async (format) => {
    const record = (secret: string) => `{"a":"job ${secret}","password":["${secret}"],"b":"ann@fernhill.org"}`;
    const { output, redactions, findings } = resultOf((await loaded()).profile, record(TOKEN), format);
    expect({ output, redactions }).toEqual({ output: record("ghp_***"), redactions: 2 });
    expect(findings.slice(0, 2)).toEqual([
      { rule: "wide", start: 6, end: 50, reportOnly: true },
      { rule: "github-personal-token", start: 10, end: 50 },
    ]);
    expect(findings.filter(({ reportOnly }) => reportOnly).map(({ rule }) => rule)).toEqual([
      "wide",
      "credential",
      "email",
    ]);
  });

  test("a sensitive key is still hidden when the rule that covers its value only reports", async () => {
    const { output } = resultOf((await lazily(RULES)()).profile, '{"password":"job"}', "json");
    expect(output).toBe('{"password":"[REDACTED:credential]"}');
  });

  test("holds no stream back", async () => {
    const { output } = advanceStream((await loaded()).profile, openStream({ format: "text", limits }), {
      data: Buffer.from("job 1\n"),
    });
    expect(String(Buffer.from(output))).toBe("job 1\n");
  });

  test('"*" makes all of a profile a trial, but for what is named', async () => {
    const { profile } = await lazily(
      "rules: [{id: own, pattern: job, replace: x}]",
      'actions: {"*": {report_only: true}, email: {replace: "[to]"}}',
    )();
    const { output, findings } = resultOf(profile, `job violet harbour ${TOKEN} ann@fernhill.org`, "text");
    expect(output).toBe(`job violet harbour ${TOKEN} [to]`);
    expect(findings.map(({ rule }) => rule)).toEqual(["own", "known-secret", "github-personal-token", "email"]);
  });

  test.each([
    ['{"*": {replace: "[all]"}}', "job"],
    ['{wide: {replace: "[named]"}}', "[named]"],
  ])("after %s a trial rule gives %s", async (actions, output) => {
    const { profile } = await load(
      profileWith("use: []", "rules: [{id: wide, pattern: job, report_only: true}]", `actions: ${actions}`),
    );
    expect(resultOf(profile, "job", "text").output).toBe(output);
  });

  test("the daemon logs, reports and counts such matches apart", async () => {
    const daemon = await startDaemon(["--policy", writeFiles({ "p.yaml": profileWith("use: [secrets]", RULES) })]);
    onTestFinished(async () => void (await daemon.stop()));
    const client = createClient({ address: daemon.grpc, profile: "p" });
    expect(await client.inspect(`job ${TOKEN}`)).toStrictEqual({
      output: "job ghp_***",
      redactions: 1,
      findings: [
        { rule: "wide", start: 0, end: 44, reportOnly: true },
        { rule: "github-personal-token", start: 4, end: 44 },
      ],
    });
    for await (const _piece of client.sanitizeIterable(["a jo", "b 1"]));
    await eventually(async () =>
      expect((await daemon.metrics()).match(/^scrubd_\w*matches_total.*/gm)).toEqual([
        'scrubd_matches_total{profile="p",rule="github-personal-token"} 1',
        'scrubd_report_only_matches_total{profile="p",rule="wide"} 2',
      ]),
    );
    expect(daemon.logs.map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ profile: "p", rules: ["wide"] }),
    );
  });
});
