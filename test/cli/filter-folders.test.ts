import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { describeBothBackends } from "../support/backends.js";
import { eventually, folderWith, MAIN, run, scrubd, start, TOKEN } from "../support/command.js";

/** Each file's text and each link's target, by path. */
function treeOf(folder: string, prefix = "") {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [path, name] = [join(folder, entry.name), prefix + entry.name];
    if (entry.isDirectory()) return [[`${name}/`, ""], ...Object.entries(treeOf(path, `${name}/`))];
    if (entry.isSymbolicLink()) return [[name, `-> ${readlinkSync(path)}`]];
    return [[name, String(name.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path))]];
  });
  return Object.fromEntries(entries);
}

describeBothBackends("filter --out", (flags) => {
  const filter = (args: string[], cwd: string) => scrubd(["filter", ...flags(), ...args], { cwd });

  test("copies a tree, each file in its own format and compression", async () => {
    const cwd = folderWith({
      "in/.env": `A=${TOKEN}\n`,
      "in/empty": "",
      "in/deep/er/a.json": '{"password": [1]}',
      "in/deep/b.log.gz": gzipSync(`${TOKEN}\n`),
      "in/none.gz": gzipSync(""),
    });
    chmodSync(join(cwd, "in/.env"), 0o600);
    symlinkSync(join(cwd, "in/.env"), join(cwd, "in/deep/link"));
    const before = treeOf(join(cwd, "in"));
    for (const _run of ["first", "again"]) {
      expect(await filter(["--out", "new/out", "in"], cwd)).toMatchObject({ status: 0, stdout: "", stderr: "" });
      expect(treeOf(join(cwd, "new/out"))).toEqual({
        ...before,
        ".env": "A=ghp_***\n",
        "deep/er/a.json": '{"password": "[REDACTED:credential]"}',
        "deep/b.log.gz": "ghp_***\n",
        "deep/link": "-> ../.env",
      });
    }
    expect(statSync(join(cwd, "new/out/.env")).mode & 0o777).toBe(0o600);
    expect(treeOf(join(cwd, "in"))).toEqual(before);
  });

  test("leaves out and names what it cannot read as text, and goes on", async () => {
    const cwd = folderWith({
      "outside.log": "private",
      "in/a.png": `\x89PNG\r\n\x1a\n\0\0\0\r${TOKEN}`,
      "in/b.txt": Buffer.from(`\ufeff${TOKEN}`, "utf16le"),
      "in/cut.gz": gzipSync(Array.from({ length: 2e5 }, (_, line) => line).join("\n")).subarray(0, -5000),
      "in/z.log": TOKEN,
    });
    symlinkSync("../outside.log", join(cwd, "in/link"));
    symlinkSync("..", join(cwd, "in/up"));
    symlinkSync("gone", join(cwd, "in/dangling"));
    execFileSync("mkfifo", [join(cwd, "in/pipe")]);
    const { status, stderr } = await filter(["--out", "out", "in"], cwd);
    expect(treeOf(join(cwd, "out"))).toEqual({ "z.log": "ghp_***" });
    expect(status).toBe(2);
    expect(stderr.trim().replaceAll("scrubd: ", "").split("\n")).toEqual([
      "in/dangling: cannot read: no such file or directory",
      "in/link: is a link out of the folder",
      "in/pipe: is not a regular file",
      "in/up: is a link out of the folder",
      "in/a.png: is binary, which cannot be scanned",
      expect.stringMatching(/^in\/b.txt: is UTF-16/),
      "in/cut.gz: cannot decompress: unexpected end of file",
      "7 files were left out",
    ]);
  });
});

const filter = (args: string[], cwd: string) => scrubd(["filter", ...args], { cwd });

test("several inputs are copied under their own names", async () => {
  const cwd = folderWith({ "x/logs/a": TOKEN, "y/b.log": "b" });
  await filter(["--out", "out", "x/logs/", "y/b.log"], cwd);
  expect(treeOf(join(cwd, "out"))).toEqual({ "logs/": "", "logs/a": "ghp_***", "b.log": "b" });
});

test("a new copy, a report and the output may lie inside the input, and are not read", async () => {
  const cwd = folderWith({ "a.log": TOKEN, "report.jsonl": "old" });
  expect((await filter(["--out", "clean", "--report", "report.jsonl", "."], cwd)).status).toBe(0);
  expect(treeOf(join(cwd, "clean"))).toEqual({ "a.log": "ghp_***" });
  await run("sh", ["-c", `"$0" "$1" filter . > z.log`, process.execPath, MAIN], { cwd: join(cwd, "clean") });
  expect(readFileSync(join(cwd, "clean/z.log"), "utf8")).toBe("ghp_***");
});

test.each([
  [["in", "in"], "could write over the input in"],
  [["alias", "in"], "could write over"],
  [[".", "in"], "could write over"],
  [["in/sub", "in"], "could write over"],
  [["in", "in/a.log"], "could write over"],
  [["alias", "in/a.log"], "could write over"],
  [["in", "shortcut/a.log"], "could write over"],
  [["trap", "in"], "has a file or link in the place of the folder"],
  [["out", "in/a.log", "in/sub/a.log"], "two inputs named a.log"],
  [["out", "-"], "not standard input"],
])("--out %j is refused, and nothing changes", async (args, message) => {
  const cwd = folderWith({ "in/a.log": TOKEN, "in/sub/a.log": TOKEN, "trap/x": "", "shortcut/x": "" });
  symlinkSync("in", join(cwd, "alias"));
  symlinkSync("../in/sub", join(cwd, "trap/sub"));
  symlinkSync("../in/a.log", join(cwd, "shortcut/a.log"));
  const before = treeOf(cwd);
  expect(await filter(["--out", ...args], cwd)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(treeOf(cwd)).toEqual(before);
});

test("a link in the place of a copy is replaced, not written through", async () => {
  const cwd = folderWith({ "in/a.log": TOKEN, "out/other": "kept" });
  symlinkSync("../in/a.log", join(cwd, "out/a.log"));
  await filter(["--out", "out", "in"], cwd);
  expect(treeOf(cwd)).toMatchObject({ "in/a.log": TOKEN, "out/a.log": "ghp_***", "out/other": "kept" });
});

test("an interrupted run leaves no half-written file", async () => {
  const cwd = folderWith({ "a.log": TOKEN });
  execFileSync("mkfifo", [join(cwd, "b.log")]);
  const args = [MAIN, "filter", "--out", "out", "--report", "report", "a.log", "b.log"];
  const { child, finished } = start(process.execPath, args, { cwd });
  start("sh", ["-c", `exec > b.log; echo ${TOKEN}; exec sleep 60`], { cwd });
  await eventually(() => expect(readFileSync(join(cwd, "report"), "utf8")).toContain("b.log"));
  child.kill();
  await finished;
  expect(treeOf(join(cwd, "out"))).toEqual({ "a.log": "ghp_***" });
});

test("a failure to write ends the run, and leaves no half-written file", async () => {
  const cwd = folderWith({ "in/a.log": "small", "in/b.log": "large\n".repeat(1e5) });
  const script = `trap '' XFSZ; ulimit -f 8; exec "$0" "$1" filter --out out in`;
  const { status, stderr } = await run("sh", ["-c", script, process.execPath, MAIN], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining("b.log: cannot write: file too large")]);
  expect(treeOf(join(cwd, "out"))).toEqual({ "a.log": "small" });
});

test("many files, shared between threads, are all sanitized and listed in order", async () => {
  const names = Array.from({ length: 3000 }, (_, index) => `${index % 3}/${index}.log`).sort();
  const filesWith = (secret: string, value: string) =>
    Object.fromEntries(names.map((name) => [name, `${`${name} is an ordinary line\n`.repeat(300)}${secret} ${value}`]));
  const input = folderWith(filesWith(TOKEN, "violet harbour"));
  const out = folderWith();
  const options = { cwd: input, env: { ...process.env, VALUE: "violet harbour" } };

  const copied = await scrubd(["filter", "--secret-env", "VALUE", "--summary", "--out", out, "."], options);
  expect(copied).toMatchObject({ status: 0, stderr: expect.stringMatching(/^6000 redactions\n/) });
  const wanted = filesWith("ghp_***", "[REDACTED:known-secret]");
  const tree = treeOf(out);
  expect(names.filter((name) => tree[name] !== wanted[name])).toEqual([]);
  const { stdout } = await scrubd(["filter", "--check", "."], options);
  expect(stdout === names.map((name) => `./${name}:301:1: github-personal-token\n`).join("")).toBe(true);
});

test("a folder in the place of a file is refused before anything is written", async () => {
  const cwd = folderWith({ "in/a.log": "a", "in/m.log": "m", "out/m.log/old": "old" });
  const { status, stderr } = await run(process.execPath, [MAIN, "filter", "--out", "out", "in"], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining("has a folder in the place of the file")]);
  expect(treeOf(join(cwd, "out"))).toEqual({ "m.log/": "", "m.log/old": "old" });
});
