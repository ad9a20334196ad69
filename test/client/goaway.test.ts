// A connection that has had its GOAWAY still carries its open streams, and both ends go on checking the other.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../../src/client/index.js";
import { serve, settled } from "../server/stock-client.js";

const AGEING = ["--max-connection-age-seconds", "0.3"];
const PINGING = ["--keepalive-seconds", "0.5"];

/** The client pings each minute and waits 20 s for the answer. */
function hurryClientPings() {
  const real = setTimeout;
  const shorter = { 60000: 100, 20000: 1000 };
  const spy = vi
    .spyOn(globalThis, "setTimeout")
    .mockImplementation((run, ms, ...rest) => real(run, shorter[ms] ?? ms, ...rest));
  onTestFinished(() => spy.mockRestore());
}

/** Passes bytes both ways until it is frozen, and from then on neither passes nor closes anything. */
async function startRelay(daemon) {
  const sockets = [];
  const relay = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect({ port: Number(daemon.grpc.split(":")[1]), host: "127.0.0.1", allowHalfOpen: true });
    sockets.push(near, far);
    for (const socket of [near, far]) socket.on("error", () => {});
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  function freeze() {
    relay.close();
    for (const socket of sockets) socket.unpipe();
  }
  return { address: `127.0.0.1:${relay.address().port}`, freeze };
}

async function openStream(daemon, address = daemon.grpc) {
  const stream = createClient({ address }).createStream();
  const outcome = text(stream).catch(({ code }) => code);
  stream.write("a ghp_ab");
  await settled(daemon, "scrubd_held_bytes", 6);
  return () => {
    stream.end("cdefgh");
    return outcome;
  };
}

test.each([
  ["the daemon's", PINGING, () => {}],
  ["the client's", [], hurryClientPings],
])("a stream outlives its connection's age, and %s pings", async (_whose, args, prepare) => {
  const { daemon } = await serve([...AGEING, ...args]);
  prepare();
  const finish = await openStream(daemon);
  await sleep(2500);
  expect(await finish()).toBe("a ghp_***");
});

test("a stream gets its whole grace period, however many pings fall due", async () => {
  const { daemon } = await serve(PINGING);
  hurryClientPings();
  const finish = await openStream(daemon);
  daemon.signal("SIGTERM");
  await sleep(2500);
  expect([await finish(), await daemon.exited]).toEqual(["a ghp_***", 0]);
});

test.each([
  ["after", AGEING],
  ["without", []],
])("each end finds that the other has died, %s a GOAWAY", async (_when, args) => {
  const { daemon } = await serve([...args, ...PINGING]);
  const relay = await startRelay(daemon);
  hurryClientPings();
  const finish = await openStream(daemon, relay.address);
  await sleep(1200);
  expect(await daemon.metric("scrubd_open_streams")).toBe(1);
  relay.freeze();
  expect(await finish()).toBe("UNAVAILABLE");
  await settled(daemon, "scrubd_open_streams", 0);
  await settled(daemon, "scrubd_open_connections", 0);
});
