// Runs what the docs show of the HTTP API. Needs curl and python3.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { API } from "../http/support.js";
import { serveAll, TOKEN } from "../server/stock-client.js";
import { folderWith, ROOT, run } from "../support/command.js";

const [readme, page, manifest] = ["README.md", "docs/http.md", "package.json"].map((name) =>
  readFileSync(join(ROOT, name), "utf8"),
);
const [, ADDRESS] = /--api (\S+)/.exec(JSON.parse(manifest).scripts.start);
const shared = serveAll(API);

function runShown(command, args, shown, options?) {
  expect(shown).toContain(ADDRESS);
  return run(command, [...args, shown.replaceAll(ADDRESS, shared.daemon.api)], options);
}

const blockOf = (language, start) => new RegExp(`^\`\`\`${language}\n(${start}.*?)^\`\`\``, "ms").exec(page)[1];
const calls = [...(readme + page).matchAll(/^\$ (curl .*)\n(.*)/gm)].map(([, command, output]) => [command, output]);

test.each(calls)("%s", async (command, output) => {
  expect((await runShown("sh", ["-c"], command)).stdout.trimEnd()).toBe(output);
});

test("curl sends files and pipes of any length", async () => {
  const linesOf = (token) => `{"note":"${token}"}\n`.repeat(500_000);
  const cwd = folderWith({ "build.log": linesOf(TOKEN), "app.jsonl.gz": gzipSync(linesOf(TOKEN)) });
  const env = { PATH: process.env.PATH, SHOWN: TOKEN };
  const { status, stdout } = await runShown("sh", ["-ec"], blockOf("sh", "curl"), { cwd, env });
  expect([status, stdout]).toEqual([0, expect.stringContaining("SHOWN=ghp_***")]);
  for (const name of ["clean.log", "clean.jsonl"]) {
    expect(readFileSync(join(cwd, name), "utf8") === linesOf("ghp_***")).toBe(true);
  }
});

test.each([
  ["js", process.execPath, ["--input-type=module", "-e"]],
  ["python", "python3", ["-c"]],
])("the call from %s", async (language, command, args) => {
  expect(await runShown(command, args, blockOf(language, ""))).toMatchObject({ stdout: "key sk-proj-***\n" });
});
