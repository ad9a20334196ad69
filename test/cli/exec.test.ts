import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { describeBothBackends } from "../support/backends.js";
import { eventually, folderWith, MAIN, run, scrubd, start, TOKEN } from "../support/command.js";
import { startDaemon } from "../support/daemon.js";

const KNOWN = "[REDACTED:known-secret]";
const WAIT = "while :; do sleep 0.05; done";

describeBothBackends("exec on pipes", (flags) => {
  const args = (script: string, ...more: string[]) => ["exec", ...flags(), ...more, "--", "sh", "-c", script];
  const exec = (script: string, options?, ...more: string[]) => scrubd(args(script, ...more), options);
  const withEnv = (variables = {}) => ({ env: { PATH: process.env.PATH, ...variables } });

  test("keeps the two outputs apart, passes input on and returns the status", async () => {
    const script = `printf 'out ${TOKEN.slice(0, 6)}'; echo "err $(cat)" >&2; sleep 0.1; printf '${TOKEN.slice(6)} s'; exit 7`;
    const result = await exec(script, { input: TOKEN });
    expect(result).toMatchObject({ status: 7, stdout: "out ghp_*** s", stderr: "err ghp_***\n" });
  });

  test("leaves other bytes alone", async () => {
    const input = Buffer.from(Array.from({ length: 1e6 }, (_, index) => index % 251));
    expect((await exec("cat", { input })).bytes.equals(input)).toBe(true);
  });

  test("the command can open /dev/stderr", async () => {
    expect(await exec(`echo ${TOKEN} > /dev/stderr`)).toMatchObject({ status: 0, stderr: "ghp_***\n" });
  });

  test("works with no folder for named pipes", async () => {
    const env = { ...process.env, TMPDIR: "/nonexistent" };
    expect(await exec(`echo ${TOKEN}; echo two >&2`, { env })).toMatchObject({ stdout: "ghp_***\n", stderr: "two\n" });
  });

  test("waits for what a background process writes", async () => {
    expect((await exec(`(sleep 0.3; echo ${TOKEN}) & echo first`)).stdout).toBe("first\nghp_***\n");
  });

  test("hides the values of secret-looking variables, but not short ones or paths", async () => {
    const cwd = folderWith();
    const secret = { DB_PASSWORD: "plum tree 42", clientSecret: "quince-77", NPM_TOKEN: "medlar-1234" };
    const harmless = {
      GREETING: "héllo wörld",
      PIN_PASSWORD: "abc",
      MAX_TOKENS: "1000000",
      REGION: "europe-west",
      SSH_PRIVATE_KEY: cwd,
      PWD: cwd,
    };
    const env = { PATH: process.env.PATH, ...harmless, ...secret };
    const script = Object.keys({ ...secret, ...harmless }).map((name) => `echo "$${name}"`);
    const { stdout } = await exec([...script, 'printf %s "$DB_PASSWORD" | base64'].join("\n"), { env, cwd });
    const marker = "[REDACTED:known-secret]";
    expect(stdout.split("\n")).toEqual([marker, marker, marker, ...Object.values(harmless), marker, ""]);
  });

  test("hides a variable that is named, and the password inside any", async () => {
    const options = withEnv({
      LICENCE: "violet harbour",
      DATABASE_URL: "postgres://app:k9%40Lmq7x@db.example/orders",
      CONNECTION: "Server=db.example;Password=wren5520x;User=app",
    });
    const script = "echo violet harbour, k9@Lmq7x, k9%40Lmq7x, wren5520x, db.example/orders";
    const { stdout } = await exec(script, options, "--secret-env", "LICENCE");
    expect(stdout).toBe(`${`${KNOWN}, `.repeat(4)}db.example/orders\n`);
  });

  test("a plain word that it found by itself is hidden only as a whole word", async () => {
    const options = withEnv({ POSTGRES_PASSWORD: "postgres", QUEUE: "amqp://app:rabbit@mq", NAMED: "walnut" });
    const script = "printf '/usr/lib/postgres'; sleep 0.1; echo 'ql, -U postgres. rabbitmq rabbit, walnuts'";
    const { stdout } = await exec(script, options, "--secret-env", "NAMED");
    expect(stdout).toBe(`/usr/lib/postgresql, -U ${KNOWN}. rabbitmq ${KNOWN}, ${KNOWN}s\n`);
    const alone = { ...withEnv({ POSTGRES_PASSWORD: "postgres" }), input: '["postgresql", "postgres"]' };
    for (const format of ["json", "jsonl"])
      expect((await exec("cat", alone, "--format", format)).stdout).toBe(`["postgresql", "${KNOWN}"]`);
    const learned = await exec("echo ::add-mask::violet harbour; sleep 0.1; echo postgresql postgres", alone);
    expect(learned.stdout).toContain(`\npostgresql ${KNOWN}\n`);
  });

  test("summarizes, reports and fails on a match, but a command's own failure comes first", async () => {
    const report = join(folderWith(), "report.jsonl");
    const more = ["--summary", "--fail-on-match", "--report", report];
    const found = await exec(`echo; echo "a ${TOKEN}"; sleep 0.2; echo ${TOKEN} >&2`, {}, ...more);
    expect(found).toMatchObject({ status: 1, stderr: "ghp_***\n2 redactions\n       2  github-personal-token\n" });
    expect(
      readFileSync(report, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toEqual([
      { file: "stdout", line: 2, column: 3, rule: "github-personal-token", start: 3, end: 43 },
      { file: "stderr", line: 1, column: 1, rule: "github-personal-token", start: 0, end: 40 },
    ]);
    expect((await exec(`echo ${TOKEN}; exit 7`, {}, ...more)).status).toBe(7);
    expect(await exec("echo clean", {}, ...more)).toMatchObject({ status: 0, stderr: "0 redactions\n" });
  });

  test.each([
    ["jsonl", '{"password": [1, 2]}\n'],
    ["json", '{"password":\n[1, 2]}\n'],
  ])("--format %s", async (format, input) => {
    const result = await exec(`cat; echo ${TOKEN} >&2`, { input }, "--format", format);
    expect(result).toMatchObject({
      status: 0,
      stdout: input.replace("[1, 2]", '"[REDACTED:credential]"'),
      stderr: "ghp_***\n",
    });
  });

  const MASKING = [
    `echo before ${TOKEN}`,
    "printf '  ::add-'; sleep 0.1; printf 'mask::violet '; sleep 0.1; printf 'harbour\\r\\n'",
    "echo '::add-mask::first%25line%0Asecond line'; echo '::ADD-MASK::quince'",
    `echo 'not ::add-mask:: ${TOKEN}'`,
    "echo violet harbour, second line, first%line; sleep 0.1; echo violet harbour >&2",
  ].join("\n");
  const afterMasks = `\nnot ::add-mask:: ghp_***\n${KNOWN}, ${KNOWN}, ${KNOWN}\n`;

  test("learns a value from an ::add-mask:: line, for both outputs", async () => {
    const stdout = `before ghp_***\n  ::add-mask::${KNOWN}\r\n::add-mask::${KNOWN}\n::ADD-MASK::${KNOWN}${afterMasks}`;
    const result = await exec(MASKING, withEnv());
    expect(result.stdout.replace(/REDACTED:[\w-]+/g, "REDACTED:known-secret")).toBe(stdout);
    expect(result.stderr).toBe(`${KNOWN}\n`);
  });

  test("under GitHub Actions that line passes as it is, and is no match", async () => {
    const options = withEnv({ GITHUB_ACTIONS: "true" });
    const stdout = `before ghp_***\n  ::add-mask::violet harbour\r\n::add-mask::first%25line%0Asecond line\n::ADD-MASK::quince${afterMasks}`;
    expect(await exec(MASKING, options)).toMatchObject({ status: 0, stdout, stderr: `${KNOWN}\n` });
    const alone = await exec(`printf ::add-mask::${TOKEN}`, options, "--fail-on-match");
    expect(alone).toMatchObject({ status: 0, stdout: `::add-mask::${TOKEN}` });

    const report = join(folderWith(), "report.jsonl");
    await exec("echo ::add-mask::plumtree; echo a plumtree", options, "--report", report);
    expect(JSON.parse(readFileSync(report, "utf8"))).toMatchObject({ line: 2, column: 3, start: 23 });
  });

  test.each([
    [gzipSync(TOKEN), "gzip data"],
    [Buffer.concat([Buffer.from("first some text\n"), gzipSync("more")]), "binary data"],
    [Buffer.from("./one\0./two\0\x1b[1mthree\b\x07\0"), undefined],
  ])("says when an output cannot be scanned: %#", async (input, kind) => {
    const stderr = kind
      ? `scrubd: the command's stdout holds ${kind}, which cannot be scanned; a secret in it may pass\n`
      : "";
    expect(await exec("cat", { input })).toMatchObject({ status: 0, bytes: input, stderr });
  });

  test.each(["SIGTERM", "SIGINT", "SIGHUP"] as const)("passes %s on, and sanitizes the last words", async (signal) => {
    const script = `trap 'echo ${TOKEN}; exit 3' ${signal.slice(3)}; echo 1; ${WAIT}`;
    const { child, stdout, finished } = start(process.execPath, [MAIN, ...args(script)]);
    await eventually(() => expect(stdout()).toBe("1\n"));
    child.kill(signal);
    expect(await finished).toMatchObject({ status: 3, stdout: "1\nghp_***\n" });
  });

  test("a command that a signal ends gives 128 and its number", async () => {
    expect((await exec("kill -KILL $$")).status).toBe(137);
  });

  test("a closed pipe reaches the command", async () => {
    const script = '{ "$@"; echo "status $?" >&2; } | head -n 1';
    const result = await run("sh", ["-c", script, "sh", process.execPath, MAIN, ...args("exec yes")]);
    expect(result).toMatchObject({ stdout: "y\n", stderr: "status 141\n" });
  });

  test("an unknown profile stops the command from starting", async () => {
    const cwd = folderWith();
    expect((await scrubd(["exec", ...flags(), "--profile", "nope", "touch", "ran"], { cwd })).status).toBe(125);
    expect(existsSync(join(cwd, "ran"))).toBe(false);
  });
});

test("options after the command are the command's", async () => {
  expect((await scrubd(["exec", "printf", "%s ", "--profile", "--", "-V"])).stdout).toBe("--profile -- -V ");
});

test.each([
  [`KEY=${TOKEN}`, 127, "scrubd: command not found\n"],
  ["./plain.txt", 126, "scrubd: the command is not executable\n"],
])("a command that cannot start, %#", async (command, status, stderr) => {
  const cwd = folderWith({ "plain.txt": "" });
  expect(await scrubd(["exec", "--", command], { cwd })).toMatchObject({ status, stderr });
});

test("when the daemon is lost, the command is ended and nothing held is written", async () => {
  const daemon = await startDaemon();
  const script = `printf '1 ghp_ab'; ${WAIT}`;
  const { stdout, finished } = start(process.execPath, [MAIN, "exec", "--server", daemon.grpc, "sh", "-c", script]);
  await eventually(() => expect(stdout()).toBe("1 "));
  process.kill(daemon.pid, "SIGKILL");
  expect(await finished).toMatchObject({ status: 125, stdout: "1 ", stderr: expect.stringContaining("unavailable") });
});
