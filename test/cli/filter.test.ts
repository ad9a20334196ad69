import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { Progress } from "../../src/cli/filter/progress.js";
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
  test.each([
    ["a.log", utf16(`\ufeff${TOKEN}`), /^scrubd: a.log: is UTF-16, .*iconv -f UTF-16 /],
    ["a.json", utf16(`\ufeff"${TOKEN}"`).swap16(), /^scrubd: a.json: is UTF-16, /],
    ["a.txt", utf16(TOKEN), /is UTF-16, .*UTF-16LE/],
    ["a.txt", utf16(TOKEN).swap16(), /is UTF-16, .*UTF-16BE/],
    ["a.gz", gzipSync(TOKEN), /is gzip data/],
    ["a.json", `{"a": ${TOKEN}}`, /^scrubd: a.json: .*JSON/],
    ["a.json", `"${" ".repeat(5e6)}"`, /over 4194304 bytes; raise --max-message-bytes/],
  ])("refuses input %#, in %s, and writes none of it", async (name, content, message) => {
    const result = await filter([name], { cwd: folderWith({ [name]: content }) });
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toContain(TOKEN.slice(4, 10));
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

  test("takes a larger document when told to", async () => {
    const input = `"${"a ".repeat(25e5)}"`;
    const { stdout } = await scrubd(["filter", "--format", "json", "--max-message-bytes", "6MiB"], { input });
    expect(stdout === input).toBe(true);
  });

  test.each([
    [["a.log", "gone\x1b.log"], "gone?.log: cannot read: no such file or directory"],
    [["."], ".: cannot read: illegal operation on a directory"],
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

  test("progress appears only after a while, and is erased", async () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    const written: string[] = [];
    const progress = new Progress({ write: (text: string) => written.push(text) } as never, 40e6);
    const chunks = Array(3).fill(new Uint8Array(10e6));
    for await (const _chunk of progress.watch(chunks as never)) vi.advanceTimersByTime(300);
    progress.erase();
    vi.useRealTimers();
    expect(written).toEqual(["\r\x1b[K30 MB of 40 MB (75%), 50 MB/s", "\r\x1b[K"]);
  });
});
