// What real programs write, through `filter`: the secrets go, and all else stays. Needs chromium.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { JsonLogsSerializer, JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { expandSamples } from "../../src/policy/samples.js";
import { folderWith } from "../support/command.js";
import { expectOnlyHidden } from "../support/hidden.js";

const [session, key, bearer] = expandSamples("{{A96}}").match(/.{32}/g);
/** A header that holds cookies is hidden whole. */
const cookies = { set: `sid=${session}; Path=/; HttpOnly`, sent: `sid=${session}` };
const password = "plumtree";

test("Chromium's HAR", async () => {
  const server = createServer((request, response) => {
    response.setHeader("set-cookie", cookies.set);
    response.setHeader("content-type", request.url === "/" ? "text/html" : "application/json");
    response.end(
      request.url === "/" ? "<title>Shop</title>" : JSON.stringify({ access_token: bearer, expires_in: 60 }),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());

  const path = join(folderWith({}), "visit.har");
  const context = await browser.newContext({ recordHar: { path } });
  const page = await context.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.evaluate(
    async ({ key, bearer, password }) => {
      const send = async (url, options) => (await fetch(url, options)).text();
      const form = new FormData();
      form.set("user", "ann");
      form.set("password", password);
      await send(`/search?q=shoes&api_key=${key}&page=2`, { headers: { authorization: `Bearer ${bearer}` } });
      await send("/login", { method: "POST", body: new URLSearchParams({ user: "ann", password }) });
      await send("/login", { method: "POST", body: form });
      await send("/login", { method: "POST", body: JSON.stringify({ password }), headers: { "x-api-key": key } });
    },
    { key, bearer, password },
  );
  await context.close();
  await expectOnlyHidden("json", readFileSync(path, "utf8"), [
    cookies.set,
    cookies.sent,
    session,
    key,
    bearer,
    password,
  ]);
});

test("the OpenTelemetry SDK's spans and logs", async () => {
  const attributes = {
    "url.full": `https://shop.example/search?q=shoes&api_key=${key}`,
    "http.request.header.authorization": [`Bearer ${bearer}`],
    "http.request.header.cookie": [cookies.sent],
    "process.command_args": ["migrate", "--password", password, "--verbose"],
    "db.password": password,
    "gen_ai.usage.input_tokens": 512,
    "session.count": 3,
  };
  const [spans, logs] = [new InMemorySpanExporter(), new InMemoryLogRecordExporter()];
  const tracing = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] });
  const logging = new LoggerProvider({ processors: [new SimpleLogRecordProcessor({ exporter: logs })] });
  tracing.getTracer("shop").startSpan("GET /search", { attributes }).addEvent("retry", attributes).end();
  logging.getLogger("shop").emit({ body: { user: "ann", password }, attributes });
  await Promise.all([tracing.forceFlush(), logging.forceFlush()]);

  for (const request of [
    JsonTraceSerializer.serializeRequest(spans.getFinishedSpans()),
    JsonLogsSerializer.serializeRequest(logs.getFinishedLogRecords()),
  ])
    await expectOnlyHidden("json", Buffer.from(request).toString(), [cookies.sent, key, bearer, password]);
});

test("an MCP server's tool list and results", async () => {
  const server = new McpServer({ name: "accounts", version: "1.0.0" });
  const inputSchema = {
    password: z.string().min(8).describe("The account's password"),
    api_key: z.string().default(key),
    credentials: z.object({ token: z.string(), secret: z.string().optional() }),
    max_tokens: z.number().default(1024),
  };
  const account = { user: "ann", password, tokens: [bearer] };
  server.registerTool("sign_in", { description: "Signs in with a password or an API key.", inputSchema }, () => ({
    content: [{ type: "text", text: JSON.stringify(account, undefined, 2) }],
    structuredContent: account,
  }));
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "test", version: "1.0.0" });
  await Promise.all([server.connect(far), client.connect(near)]);
  onTestFinished(() => client.close());

  const replies = [
    await client.listTools(),
    await client.callTool({ name: "sign_in", arguments: { password, credentials: { token: bearer } } }),
  ];
  const lines = replies.map((result, id) => `${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`);
  expect(replies[1].isError).toBeUndefined();
  await expectOnlyHidden("jsonl", lines.join(""), [key, bearer, password]);
});
