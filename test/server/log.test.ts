import { spawn } from "node:child_process";
import { existsSync, openSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { connect, PATIENCE, scratch, TOKEN } from "./stock-client.js";

/** On unix sockets, since no log line will tell the ports. */
async function serveLoggingTo(stderr) {
  const [grpc, http] = ["grpc", "http"].map((name) => join(scratch(), name));
  const args = ["serve", "--grpc", `unix:${grpc}`, "--http", `unix:${http}`, "--workers", "1", "--log-level", "debug"];
  const child = spawn(process.execPath, ["dist/cli/main.js", ...args], { stdio: ["ignore", "ignore", stderr] });
  onTestFinished(() => child.kill("SIGKILL"));
  await expect.poll(() => existsSync(grpc) || child.exitCode !== null, PATIENCE).toBe(true);
  const client = connect(`unix:${grpc}`);
  onTestFinished(client.close);
  async function lostLines() {
    const response = await new Promise((resolve) => get({ socketPath: http, path: "/metrics" }, resolve));
    return Number(/^scrubd_lost_log_lines_total (\d+)/m.exec(await text(response))?.[1]);
  }
  return { child, client, lostLines, logLine: () => client.sanitize("", { profile: "absent" }).catch(() => {}) };
}

test.skipIf(!existsSync("/dev/full"))("serves on with a full disk, and counts each lost line", async () => {
  const { child, client, lostLines, logLine } = await serveLoggingTo(openSync("/dev/full", "w"));
  expect(await client.sanitize(TOKEN)).toBe("ghp_***");
  expect(await lostLines()).toBe(2);
  await logLine();
  expect(await lostLines()).toBe(3);
  child.kill("SIGTERM");
  await expect.poll(() => child.exitCode, PATIENCE).toBe(0);
});

test("serves on when the log's reader has gone", async () => {
  const { child, client, lostLines, logLine } = await serveLoggingTo("pipe");
  await client.sanitize("");
  child.stderr.destroy();
  for (let line = 0; line < 3; line++) await logLine();
  expect([await client.sanitize(TOKEN), await lostLines()]).toEqual(["ghp_***", 3]);
});

test("serves on when the log's reader has stopped", async () => {
  const { client, lostLines, logLine } = await serveLoggingTo("pipe");
  for (let round = 0; round < 30; round++) await Promise.all(Array.from({ length: 500 }, logLine));
  expect(await client.sanitize(TOKEN)).toBe("ghp_***");
  expect(await lostLines()).toBeGreaterThan(0);
});
