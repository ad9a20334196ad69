import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { credentials, makeGenericClientConstructor, status } from "@grpc/grpc-js";
import { service as healthService } from "grpc-health-check";
import { expect, test } from "vitest";
import { sanitizeRequest, sanitizeResponse } from "../../src/transport/grpc/schema.js";
import { startDaemon } from "../support/daemon.js";
import { dial, frame, request } from "../support/raw-grpc.js";
import { connect, PATIENCE, scratch, serve, settled, TOKEN } from "./stock-client.js";

const probe = async (daemon, path) => (await fetch(`http://${daemon.http}${path}`)).status;

test("serves probes and metrics over HTTP, and nothing else", async () => {
  const { daemon } = await serve();
  const statuses = await Promise.all(["/healthz", "/readyz?a", "/metrics", "/"].map((path) => probe(daemon, path)));
  expect(statuses).toEqual([200, 200, 200, 404]);
  expect(daemon.logs.map((line) => JSON.parse(line).level)).toEqual(["info", "info"]);
});

test("on SIGTERM readiness goes off, work in flight finishes, and the status is 0", async () => {
  const { daemon, client } = await serve();
  const health = new (makeGenericClientConstructor(healthService, "Health"))(daemon.grpc, credentials.createInsecure());
  const states = [];
  const watch = health.Watch({ service: "" }).on("error", () => {});
  watch.on("data", (reply) => states.push(reply.status));
  const stream = client.open();
  await stream.write({ text: "a ghp_ab" });
  const unary = request(dial(daemon.grpc), "Sanitize").stream;
  const body = frame(sanitizeRequest.encode({ text: Buffer.from(TOKEN) }));
  unary.write(body.subarray(0, 10));
  await expect.poll(() => daemon.metric("scrubd_buffered_bytes"), PATIENCE).toBeGreaterThan(0);
  await expect.poll(() => states, PATIENCE).toEqual(["SERVING"]);

  daemon.signal("SIGTERM");
  await expect.poll(() => states, PATIENCE).toEqual(["SERVING", "NOT_SERVING"]);
  expect([await probe(daemon, "/readyz"), await probe(daemon, "/healthz")]).toEqual([503, 200]);
  await expect.poll(() => client.sanitize("").catch(({ code }) => code), PATIENCE).toBe(status.UNAVAILABLE);
  const reply = Buffer.concat(await unary.end(body.subarray(10)).toArray());
  expect(String(sanitizeResponse.decode(reply.subarray(5)).text)).toBe("ghp_***");
  await stream.write({ text: "cdefgh ghp_ab" });
  expect(await stream.end()).toBe("a ghp_*** ghp_ab");
  expect(await daemon.exited).toBe(0);
  health.close();
});

test("streams that outlast the grace period get UNAVAILABLE, without their undecided bytes", async () => {
  const { daemon, client } = await serve(["--shutdown-grace-seconds", "0.2"]);
  const stream = client.open();
  await stream.write({ text: "a ghp_ab" });
  await settled(daemon, "scrubd_held_bytes", 6);
  daemon.signal("SIGTERM");
  await expect(stream.done).rejects.toMatchObject({ code: status.UNAVAILABLE, details: "the daemon is shutting down" });
  expect([stream.text(), await daemon.exited]).toEqual(["a ", 0]);
});

test("during the delay new connections are served, and a second signal ends it", async () => {
  const { daemon, client } = await serve(["--shutdown-delay-seconds", "600"]);
  daemon.signal("SIGTERM");
  await settled(daemon, "scrubd_ready", 0);
  expect(await client.sanitize(TOKEN)).toBe("ghp_***");
  daemon.signal("SIGTERM");
  expect(await daemon.exited).toBe(0);
});

test("a unix socket gets its mode, replaces a stale one, and is removed at the end", async () => {
  const path = join(scratch(), "grpc.sock");
  const killed = await startDaemon(["--grpc", `unix:${path}`]);
  expect(statSync(path).mode & 0o777).toBe(0o660);
  await expect(startDaemon(["--grpc", `unix:${path}`])).rejects.toThrow("address already in use");
  killed.signal("SIGKILL");
  await killed.exited;

  const daemon = await startDaemon(["--grpc", `unix://${path}`, "--socket-mode", "666"]);
  const client = connect(daemon.grpc);
  expect([statSync(path).mode & 0o777, await client.sanitize(TOKEN)]).toEqual([0o666, "ghp_***"]);
  client.close();
  await daemon.stop();
  expect(existsSync(path)).toBe(false);
});

test("a file at the socket's path is left alone", async () => {
  const path = join(scratch(), "notes");
  writeFileSync(path, "keep");
  await expect(startDaemon(["--grpc", `unix:${path}`])).rejects.toThrow("not a socket");
  expect(readFileSync(path, "utf8")).toBe("keep");
});

test.each(["grpc", "http"])("a --%s port in use is named", async (flag) => {
  const { daemon } = await serve();
  const error = new RegExp(`exited with 2[^]*scrubd: cannot listen on ${daemon[flag]}: address already in use$`);
  await expect(startDaemon([`--${flag}`, daemon[flag]])).rejects.toThrow(error);
});

test.each([
  [["--grpc", "0.0.0.0:0"], {}, "--allow-plaintext"],
  [["--grpc", "[::]:0"], { SCRUBD_ALLOW_PLAINTEXT: "False" }, "--allow-plaintext"],
  [["--grpc", "50051"], {}, "HOST:PORT"],
  [["--grpc", `unix:/${"a".repeat(200)}`], {}, "path is over"],
  [["--tls-key", "key.pem"], {}, "go together"],
  [["--tls-client-ca", "ca.pem"], {}, "needs --tls-cert"],
  [["--max-message-bytes", "32MiB"], {}, "--max-buffered-bytes must be at least 67108864"],
  [["--policy", "absent.yaml"], {}, "absent.yaml"],
  [[], { SCRUBD_WORKERS: "two" }, "SCRUBD_WORKERS"],
])("refuses to start with %j %j", async (args, env, cause) => {
  await expect(startDaemon(args, { env })).rejects.toThrow(new RegExp(`exited with 2[^]*${cause}`));
});
