import { once } from "node:events";
import { PassThrough } from "node:stream";
import { describe, expect, test } from "vitest";
import winston from "winston";
import WebSocket from "ws";
import { createSanitizer } from "../../src/index.js";
import { useDaemon } from "../support/backends.js";
import { eventually, ROOT, run, TOKEN } from "../support/command.js";
import { SECRET_PIECE, startDashboard } from "../support/dashboard.js";

const daemon = useDaemon();
const example = (name: string) => run(process.execPath, [`examples/${name}`, daemon().grpc], { cwd: ROOT });

test("the model proxy hides a password from the model on both turns, and gives it to the tool", async () => {
  const { stdout } = await example("model-proxy.js");
  expect(stdout.replace(/_[\da-f]{12}/g, "").split("\n")).toEqual([
    "the model reads: Log in. DB_PASSWORD=REDACTED_CREDENTIAL",
    'the tool gets:   {"password":"wren5520x"}',
    "the model reads: Last time, REDACTED_CREDENTIAL worked.",
    'the tool gets:   {"password":"wren5520x"}',
    "",
  ]);
});

test("the logger hides secrets in fields, bindings, messages and stacks", async () => {
  const lines = (await example("pino-logger.js")).stdout.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { user: "deploy", password: "[REDACTED:credential]", attempts: 3, msg: "signing in" },
    {
      headers: { authorization: "[REDACTED:bearer-token]" },
      msg: "push refused for ghp_***",
      err: { stack: expect.stringMatching(/^Error: push refused for ghp_\*\*\*\n +at /) },
    },
  ]);
});

test("the winston logger does too, and keeps an error's message and stack", async () => {
  const lines = (await example("winston-logger.js")).stdout.trim().split("\n");
  const error = {
    message: "push refused for ghp_***",
    stack: expect.stringMatching(/^Error: push refused for ghp_\*\*\*\n +at /),
  };
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { level: "info", message: "signing in", user: "deploy", password: "[REDACTED:credential]", attempts: 3 },
    { level: "error", headers: { authorization: "[REDACTED:bearer-token]" }, ...error },
    { level: "warn", message: "retrying", error },
  ]);
});

test("sanitizeObject as a winston format keeps the line, before or after the line is made", async () => {
  const sanitizer = await createSanitizer();
  const { combine, json } = winston.format;
  const sanitize = winston.format((info) => sanitizer.sanitizeObject(info) as never);
  for (const format of [combine(sanitize(), json()), combine(json(), sanitize())]) {
    const stream = new PassThrough();
    winston.createLogger({ format, transports: [new winston.transports.Stream({ stream })] }).info(`key ${TOKEN}`);
    expect(JSON.parse((await once(stream, "data"))[0])).toEqual({ level: "info", message: "key ghp_***" });
  }
});

describe("the dashboard", () => {
  test("hides a secret that lies across the end of a page", async () => {
    const { origin, token } = await startDashboard(daemon().grpc);
    const page = (offset: number) => fetch(`${origin}/job?offset=${offset}&token=${token}`);
    await eventually(async () => expect((await page(1e6)).headers.get("job-state")).toBe("done"));
    const first = Buffer.from(await (await page(0)).arrayBuffer());
    const second = Buffer.from(await (await page(first.length)).arrayBuffer());

    const raw = (await example("dashboard/job.js")).bytes;
    expect(raw.toString("latin1", first.length - 10, first.length + 10)).toMatch(/^[Zx9]{20}$/);
    const hidden = raw
      .toString()
      .replace(/ghp_\w+/, "ghp_***")
      .split(SECRET_PIECE.repeat(4));
    expect(
      Buffer.concat([first, second])
        .toString()
        .split(/\[REDACTED:[\w-]+\]/),
    ).toEqual(hidden);
  });

  test("listens on loopback, and wants its token and its own origin", async () => {
    const { origin, token } = await startDashboard(daemon().grpc);
    expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    const get = async (token: string, headers = {}) =>
      (await fetch(`${origin}/job?token=${token}`, { headers })).status;
    const upgrade = (path: string, from?: string) => {
      const socket = new WebSocket(origin + path, { origin: from });
      return once(socket, "open").then(
        () => socket.close() ?? "open",
        ({ message }) => message.slice(-3),
      );
    };
    const [wrong, elsewhere] = ["0".repeat(token.length), "http://other.example"];
    const statuses = [get(token), get(""), get(wrong), get(token, { origin: elsewhere })];
    expect(await Promise.all(statuses)).toEqual([200, 403, 403, 403]);
    for (const path of ["/live", "/shell"]) {
      const right = `${path}?token=${token}`;
      const tries = [
        upgrade(right, origin),
        upgrade(`${path}?token=${wrong}`, origin),
        upgrade(right, elsewhere),
        upgrade(right),
      ];
      expect(await Promise.all(tries)).toEqual(["open", "403", "403", "403"]);
    }
  });
});
