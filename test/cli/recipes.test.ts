import { chmodSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { expandSamples } from "../../src/policy/samples.js";
import { folderWith, MAIN, ROOT, run, TOKEN } from "../support/command.js";
import { firstBlockOf, recipes } from "../support/recipes.js";

function pathWithScrubd() {
  const folder = folderWith({ scrubd: `#!/bin/sh\nexec "${process.execPath}" "${MAIN}" "$@"\n` });
  chmodSync(join(folder, "scrubd"), 0o755);
  return folder + delimiter + process.env.PATH;
}

const sessions = recipes.filter(({ blocks }) => blocks.some(({ language }) => language === "console"));

test("every recipe has a check", () => {
  expect(recipes.filter((recipe) => !sessions.includes(recipe)).map(({ title }) => title)).toEqual([
    "pre-commit",
    "An MCP server",
  ]);
});

test.each(sessions)("$title prints what the page shows", async ({ blocks }) => {
  const cwd = folderWith(Object.fromEntries(blocks.flatMap(({ file, text }) => (file ? [[file, text]] : []))));
  const session = blocks.flatMap(({ language, text }) => (language === "console" ? text : [])).join("");
  const script = ["exec 2>&1", ...session.match(/(?<=^\$ ).*/gm)].join("\n");
  const { status, stdout } = await run("sh", ["-ec", script], { cwd, env: { PATH: pathWithScrubd() } });
  expect({ status, stdout }).toEqual({ status: 0, stdout: session.replace(/^\$ .*\n/gm, "") });
});

const SERVER = `
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "files", version: "1.0.0" });
server.registerTool("read", { inputSchema: { text: z.string() } }, ({ text }) => ({
  content: [{ type: "text", text }, { type: "text", text: text.length + " " + process.env.DB_PASSWORD }],
}));
await server.connect(new StdioServerTransport());
`;

test("an MCP server answers the real client through exec", async () => {
  const cwd = folderWith({ "server.js": SERVER, "package.json": '{"type": "module"}' });
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  const { files } = JSON.parse(firstBlockOf("An MCP server")).mcpServers;
  const client = new Client({ name: "test", version: "1.0.0" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ ...files, cwd, env: { PATH: pathWithScrubd(), DB_PASSWORD: "plum-tree-42" } }),
  );

  expect((await client.listTools()).tools).toMatchObject([{ name: "read", inputSchema: { required: ["text"] } }]);
  for (const [text, hidden] of [
    [`a "${TOKEN}"\n`, 'a "ghp_***"\n'],
    [expandSamples("{{BEGIN}}\n{{A64}}\n{{END}}\nafter"), "[REDACTED:private-key]\nafter"],
    ["ends like a secret: sk-", "ends like a secret: sk-"],
    ["long ".repeat(1e5), "long ".repeat(1e5)],
  ]) {
    const { content } = await client.callTool({ name: "read", arguments: { text } });
    expect(content).toEqual([hidden, `${text.length} [REDACTED:known-secret]`].map((text) => ({ type: "text", text })));
  }
});
