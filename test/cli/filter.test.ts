import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { Progress } from "../../src/cli/filter/progress.js";
import { Locator } from "../../src/cli/locator.js";
import { describeBothBackends } from "../support/backends.js";
import { eventually, folderWith, MAIN, run, scrubd, start, TOKEN } from "../support/command.js";

const shell = (script: string, cwd: string, ...args: string[]) =>
  run("sh", ["-c", `filter() { "$0" "${MAIN}" filter "$@"; }; ${script}`, process.execPath, ...args], { cwd });

describeBothBackends("filter", (flags) => {
  const filter = (args: string[], options?) => scrubd(["filter", ...flags(), ...args], options);

  test("changes only the secret", async () => {
    const around = (secret: string) =>
      Buffer.from(`\xef\xbb\xbfa\r\n\xff\0 \x1b[31m${secret}\x1b[0m\r\n\nend s`, "latin1");
    expect(await filter([], { input: around(TOKEN) })).toMatchObject({
      status: 0,
      bytes: around("ghp_***"),
      stderr: "",
    });
  });

  test("reads files and standard input in order, each in the format of its extension", async () => {
    const document = '{"password": [1, 2.50]}\n';
    const cwd = folderWith({
      "a.log": `${TOKEN}\n`,
      "b.JSON": document,
      "c.ndjson": `${document}plain\n`,
      "d.json": "",
    });
    const hidden = '{"password": "[REDACTED:credential]"}\n';
    const { stdout } = await filter(["a.log", "-", "b.JSON", "c.ndjson", "d.json"], { cwd, input: "typed\n" });
    expect(stdout).toBe(`ghp_***\ntyped\n${hidden}${hidden}plain\n`);
  });

  test("--format outranks the extension", async () => {
    const cwd = folderWith({ "a.json": `not JSON ${TOKEN}` });
    expect((await filter(["--format", "text", "a.json"], { cwd })).stdout).toBe("not JSON ghp_***");
  });

  test("a long file comes out whole to a slow reader, with secrets across every kind of boundary", async () => {
    const text = (secret: string) => Array.from({ length: 150_000 }, (_, line) => `${line} ${secret}\n`).join("");
    const cwd = folderWith({ "long.log": text(TOKEN) });
    const { stdout } = await shell('filter "$@" long.log | { sleep 1; cat; }', cwd, ...flags());
    expect(stdout === text("ghp_***")).toBe(true);
  });

  test("a long file that is refused at its start leaves the next ones whole", async () => {
    const lines = (secret: string) => Array.from({ length: 40_000 }, (_, line) => `${line} ${secret}\n`).join("");
    const cwd = folderWith({
      "a.pdf": `%PDF-1${"x".repeat(3e6)}`,
      "b.gz": Buffer.concat([gzipSync("").subarray(0, 10), Buffer.alloc(3e6, 0xff)]),
      "c.log": lines(TOKEN),
    });
    const { status, stdout } = await filter(["a.pdf", "c.log", "b.gz", "c.log"], { cwd });
    expect([status, stdout === lines("ghp_***").repeat(2)]).toEqual([2, true]);
  });

  test.each(["text", "jsonl"])("a live pipe of %s is passed on as it comes", async (format) => {
    const { child, stdout, finished } = start(process.execPath, [MAIN, "filter", ...flags(), "--format", format]);
    child.stdin.write("#");
    await eventually(() => expect(stdout()).toBe("#"));
    child.stdin.write(` ${TOKEN.slice(0, 7)}`);
    await eventually(() => expect(stdout()).toBe("# "));
    child.stdin.write(`${TOKEN.slice(7)}\n`);
    await eventually(() => expect(stdout()).toBe("# ghp_***\n"));
    child.stdin.end();
    expect((await finished).status).toBe(0);
  });

  test("a closed pipe ends an endless input without an error", async () => {
    const result = await shell('yes 2>/dev/null | { filter "$@"; echo "status $?" >&2; } | head -n 1', ".", ...flags());
    expect(result).toMatchObject({ stdout: "y\n", stderr: "status 0\n" });
  });

  test("summarizes by rule and fails on a match", async () => {
    const cwd = folderWith({ "a.log": `${TOKEN}\n${TOKEN}\n`, "b.json": '["sk-abcdefgh"]', "c.log": "clean" });
    const found = await filter(["--summary", "--fail-on-match", "a.log", "b.json"], { cwd });
    expect(found).toMatchObject({ status: 1, stdout: 'ghp_***\nghp_***\n["sk-***"]' });
    expect(found.stderr).toMatch(/^3 redactions\n +2 {2}github[\w-]*\n +1 {2}[\w-]+\n$/);
    const clean = await filter(["--summary", "--fail-on-match", "c.log"], { cwd });
    expect(clean).toMatchObject({ status: 0, stdout: "clean", stderr: "0 redactions\n" });
  });

  const utf16 = (text: string) => Buffer.from(text, "utf16le");
  const tarOf = (magic: string) =>
    Buffer.from(
      `${"a.log".padEnd(100, "\0")}${"0000644\0".repeat(3).padEnd(157, "\0")}${magic.padEnd(255, "\0")}${TOKEN}`,
    );
  test.each([
    ["a.log", utf16(`\ufeff${TOKEN}`), /^scrubd: a.log: is UTF-16, .*iconv -f UTF-16 /],
    ["a.json", utf16(`\ufeff"${TOKEN}"`).swap16(), /^scrubd: a.json: is UTF-16, /],
    ["a.txt", utf16(TOKEN), /is UTF-16, .*UTF-16LE/],
    ["a.txt", utf16(TOKEN).swap16(), /is UTF-16, .*UTF-16BE/],
    ["a.gz", gzipSync(gzipSync(TOKEN)), /is gzip data/],
    ["a.gz", gzipSync(TOKEN).subarray(0, 12), /a.gz: cannot decompress: unexpected end/],
    ["a.tar", tarOf("ustar\x0000"), /a.tar: is a tar archive, .*unpack it/],
    ["a.tgz", gzipSync(tarOf("ustar  \0")), /is a tar archive, .*unpack it/],
    ["old", tarOf(""), /is a tar archive/],
  ])("refuses input %#, in %s, and writes none of it", async (name, content, message) => {
    const result = await filter([name], { cwd: folderWith({ [name]: content }) });
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toContain(TOKEN.slice(4, 10));
  });

  test("a tar file on standard input is refused too", async () => {
    expect(await filter([], { input: tarOf("ustar\x0000") })).toMatchObject({ status: 2, stdout: "" });
  });

  test("gzip is read, in the format of the name inside", async () => {
    const cwd = folderWith({ "a.jsonl.gz": Buffer.concat([gzipSync('{"password": [1'), gzipSync(", 2]}\n")]) });
    const { stdout } = await filter(["a.jsonl.gz", "-"], { cwd, input: gzipSync(TOKEN) });
    expect(stdout).toBe('{"password": "[REDACTED:credential]"}\nghp_***');
  });

  test.each(['// note\n{"a": "#"}', '{"a": ["#",],}', '{"a": NaN, "b": "#"}'])(
    "a .json file that is not JSON is sanitized as text, unless --format insists: %j",
    async (text) => {
      const cwd = folderWith({ "a.json": text.replace("#", TOKEN) });
      const stderr = expect.stringMatching(/^scrubd: a.json: sanitized as text: invalid JSON at line 1[^\n]*\n$/);
      expect(await filter(["a.json"], { cwd })).toMatchObject({
        status: 0,
        stdout: text.replace("#", "ghp_***"),
        stderr,
      });
      expect(await filter(["--format", "json", "a.json"], { cwd })).toMatchObject({ status: 2, stdout: "" });
    },
  );

  test("--check lists each finding's place, in characters, and no text", async () => {
    const cwd = folderWith({
      "a.log": `\ufeffé ${TOKEN}\r\n\r\n😀 ${TOKEN} ${TOKEN}`,
      "b.json": `{\n  "a": "\\n${TOKEN}"}`,
      "c.log": "clean",
    });
    const { status, stdout } = await filter(["--check", "."], { cwd });
    const places = ["./a.log:1:3", "./a.log:3:3", "./a.log:3:44", "./b.json:2:11"];
    expect({ status, stdout }).toEqual({
      status: 1,
      stdout: places.map((place) => `${place}: github-personal-token\n`).join(""),
    });
    expect(await filter(["--check", "c.log"], { cwd })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  });

  test.each(["SIGINT", "SIGTERM"] as const)(
    "--report is written as it happens, and --summary on %s",
    async (signal) => {
      const report = join(folderWith(), "report.jsonl");
      const { child, finished } = start(process.execPath, [
        MAIN,
        "filter",
        ...flags(),
        "--summary",
        "--report",
        report,
      ]);
      child.stdin.write(`one\ntwo ${TOKEN}\n`);
      const finding = { file: "-", line: 2, column: 5, rule: "github-personal-token", start: 8, end: 48 };
      await eventually(() => expect(JSON.parse(readFileSync(report, "utf8"))).toEqual(finding));
      child.kill(signal);
      expect((await finished).stderr).toBe("1 redaction\n       1  github-personal-token\n");
      expect(child.signalCode).toBe(signal);
    },
  );

  test("--secret-env hides a variable's value, and the password inside it", async () => {
    const env = {
      ...process.env,
      ONE: "violet harbour",
      TWO: "postgres://app:k9%40Lmq7x@db/app",
      DB_PASSWORD: "unnamed-7",
    };
    const input = "violet harbour, k9@Lmq7x, unnamed-7";
    const { stdout } = await filter(["--secret-env", "ONE", "--secret-env", "TWO"], { env, input });
    expect(stdout).toBe("[REDACTED:known-secret], [REDACTED:known-secret], unnamed-7");
  });

  test("an unknown profile lists those there are", async () => {
    const result = await filter(["--profile", "nope"], { input: TOKEN });
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/^scrubd: .*default.*\n$/) });
  });
});

describe("filter", () => {
  test("applies a policy file", async () => {
    const cwd = folderWith({ "p.yaml": "profiles: {own: {use: [], rules: [{id: host, pattern: 'db\\d+\\.lan'}]}}" });
    const { stdout } = await scrubd(["filter", "--policy", "p.yaml", "--profile", "own"], { cwd, input: "at db7.lan" });
    expect(stdout).toBe("at [REDACTED:host]");
  });

  test("a document of many parts comes out whole", async () => {
    const document = (secret: string) =>
      JSON.stringify(
        Array.from({ length: 40_000 }, (_, id) => ({ id, a: id % 9 ? secret : " ".repeat(id % 5000 ? 2000 : 3e5) })),
      );
    const { stdout } = await scrubd(["filter", "a.json"], { cwd: folderWith({ "a.json": document(TOKEN) }) });
    expect(stdout === document("ghp_***")).toBe(true);
  });

  test("a large document needs no option if it is JSON by its name", async () => {
    const document = (value: string) => `{"pad": "${"a ".repeat(25e5)}",\n"password": ${value}}`;
    const cwd = folderWith({ "a.har": document("[1, 2]") });
    const isSanitized = async (...args: string[]) =>
      (await scrubd(["filter", ...args, "a.har"], { cwd })).stdout === document('"[REDACTED:credential]"');
    expect(await isSanitized()).toBe(true);
    expect(await isSanitized("--format", "json", "--max-message-bytes", "6MiB")).toBe(true);
    const { status, stderr } = await scrubd(["filter", "--format", "json", "a.har"], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining("over 4194304 bytes")]);
  });

  test.each([
    [["a.log", "gone\x1b.log"], "gone?.log: cannot read: no such file or directory"],
    [
      ["--secret-env", TOKEN],
      "scrubd: --secret-env number 1 names no variable that is set; give the name, without a $\n",
    ],
    [["--report", "a.log", "a.log"], "a.log: is also the output"],
    [["--report", "gone/r.jsonl", "a.log"], "cannot write the report: no such file"],
    [["--check", "--out", "o", "a.log"], "cannot be used with"],
    [["--format", "xml"], "text, json, jsonl"],
    [["--server", "unix:none", "--policy", "p.yaml"], "cannot be used with"],
    [["--server", "unix:none", "a.log"], "the daemon at unix:none is unavailable"],
    [["--server", "50051"], "HOST:PORT"],
    [["--tls"], "need --server"],
  ])("%j is an error", async (args, message) => {
    const result = await scrubd(["filter", ...args], { cwd: folderWith({ "a.log": TOKEN }) });
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  test("will not append a file to itself", async () => {
    const cwd = folderWith({ "a.log": "line\n" });
    expect((await shell("filter a.log >> a.log", cwd)).stderr).toContain("a.log: is also the output");
    expect(readFileSync(join(cwd, "a.log"), "utf8")).toBe("line\n");
  });

  test.runIf(existsSync("/dev/full"))("a full disk is an error", async () => {
    const result = await shell("echo line | filter > /dev/full", ".");
    expect(result).toMatchObject({ status: 2, stderr: "scrubd: cannot write the output: no space left on device\n" });
  });

  test.runIf(existsSync("/dev/full")).each([
    ["echo clean | filter --summary --fail-on-match", 0, "clean\n"],
    [`echo ${TOKEN} | filter --summary`, 0, "ghp_***\n"],
    ["filter --no-such-option", 2, ""],
    ["filter gone.log", 2, ""],
    [`"$0" "${MAIN}" exec -- sh -c 'seq 99999 >&2; sleep 0.2; echo more >&2; echo done; exit 3'`, 3, "done\n"],
  ])("an unwritable standard error changes neither output nor status: %#", async (script, status, stdout) => {
    expect(await shell(`${script} 2>/dev/full`, ".")).toMatchObject({ status, stdout });
  });

  test.each(["filter", "exec"])("%s --help has examples", async (command) => {
    const help = await scrubd([command, "--help"]);
    expect(help).toMatchObject({ status: 0, stdout: expect.stringContaining(`Examples:\n  scrubd ${command} `) });
  });

  test("help to a closed pipe is not an error", async () => {
    const result = await shell('{ sleep 0.2; filter --help; echo "status $?" >&2; } | true', ".");
    expect(result.stderr).toBe("status 0\n");
  });

  test("progress appears only after a while, and is erased", () => {
    vi.useFakeTimers();
    const written: string[] = [];
    const terminal = { write: (text: string) => written.push(text) };
    const progress = new Progress(terminal as never, { files: 2000, bytes: 40e6 }, () => ({ files: 7, bytes: 30e6 }));
    vi.advanceTimersByTime(550);
    progress.stop();
    vi.useRealTimers();
    expect(written).toEqual(["\r\x1b[K7 of 2,000 files, 30 MB of 40 MB (75%), 60 MB/s", "\r\x1b[K"]);
  });

  test("positions are right in any order, and after the early text is forgotten", () => {
    const locator = new Locator();
    const line = Buffer.from(`${"é".repeat(99_999)}x\n`);
    for (let count = 0; count < 250; count++) locator.add(line);
    for (const [row, column] of [
      [240, 500],
      [240, 7],
      [249, 1],
      [180, 99_000],
      [181, 1],
    ])
      expect(locator.positionOf((row - 1) * line.length + (column - 1) * 2)).toEqual({ line: row, column });
  });
});
