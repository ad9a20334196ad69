// Each scenario checks every answer, and throws on a wrong one.
import { ok, strictEqual } from "node:assert";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "../../dist/client/index.js";
import { sanitizeRequest, sanitizeResponse } from "../../dist/transport/grpc/schema.js";
import { startDaemon } from "../../test/support/daemon.js";
import { dial, exchange, frame, messagesIn, request } from "../../test/support/raw-grpc.js";
import { HTTP_SCENARIOS } from "./http.js";
import { search, worst } from "./promise.js";
import { relay } from "./relay.js";
import { checkLongStream, LINE, logOf, type Scenario, TOKEN, times, watching } from "./scenario.js";
import type { Verdict, Watched } from "./watch.js";

const framed = (text: string): Buffer => frame(sanitizeRequest.encode({ text: Buffer.from(text) }));
const textOf = (replies: Buffer[]): Buffer =>
  Buffer.concat(replies.map((reply) => sanitizeResponse.decode(reply).text));
async function doNothing(watched: Watched): Promise<Verdict> {
  await sleep(5000);
  return watched.peakUnder(128, "an idle daemon with one worker stays");
}

// Sampled seldom, since a daemon that is scraped twenty times a second is not idle.
const idle = watching([], doNothing, 1000);

const streams = watching([], async (watched) => {
  const finishers: (() => Promise<void>)[] = [];
  const sessions = await times(50, async () => {
    const session = dial(watched.daemon.grpc);
    for (let count = 0; count < 100; count++) {
      const { stream, result } = request(session, "SanitizeStream");
      stream.write(framed(`\x1b[1m${LINE}\x1b[0m${TOKEN.slice(0, 6)}`));
      await once(stream, "readable");
      finishers.push(async () => {
        const replies = messagesIn(Buffer.concat(await stream.end(framed(TOKEN.slice(6))).toArray()));
        strictEqual(String(textOf(replies)), `\x1b[1m${LINE}\x1b[0mghp_***`);
        strictEqual((await result).code, 0);
      });
    }
    return session;
  });
  strictEqual(await watched.daemon.metric("scrubd_open_streams"), 5000);
  await sleep(1000);
  await times(50, async () => {
    while (finishers.length > 0) await finishers.pop()?.();
  });
  for (const session of sessions) session.close();
  return watched.peakUnder(256, "5,000 open streams stay");
});

const burst = watching(["--workers", "2"], async (watched) => {
  const [body, wanted] = [framed(logOf(2e6, TOKEN)), Buffer.from(logOf(2e6, "ghp_***"))];
  const sessions = Array.from({ length: 8 }, () => dial(watched.daemon.grpc));
  await times(400, async (index) => {
    const { code, message, messages } = await exchange(sessions[index % sessions.length], "Sanitize", body);
    strictEqual(code, 0, message);
    ok(textOf(messages).equals(wanted));
  });
  for (const session of sessions) session.close();
  return watched.peakUnder(384, "400 calls of 2 MB at once, on 2 workers, stay");
});

const long = watching([], async (watched, { streamGigabytes }) => {
  const client = createClient({ address: watched.daemon.grpc });
  await checkLongStream(streamGigabytes, (input) => client.sanitizeIterable(input));
  client.close();
  return watched.flat(`over a stream of ${streamGigabytes} GB`);
});

const cancelled = watching([], async (watched, { cancelledStreams }) => {
  const opening = framed(`${LINE}${TOKEN.slice(0, 6)}`);
  let started = 0;
  await times(20, async () => {
    // Node 20 fails a connection after 1,000 resets.
    while (started < cancelledStreams) {
      const session = dial(watched.daemon.grpc);
      for (let count = 0; count < 500 && started++ < cancelledStreams; count++) {
        const { stream } = request(session, "SanitizeStream");
        stream.write(opening);
        const [reply] = await once(stream, "data");
        strictEqual(String(textOf(messagesIn(reply))), LINE);
        stream.destroy();
      }
      await new Promise<void>((resolve) => session.close(resolve));
    }
  });
  const verdict = watched.flat(`over ${cancelledStreams.toLocaleString("en")} cancelled streams`);
  await watched.checkEmpty();
  const series = 'scrubd_requests_total{method="SanitizeStream",code="CANCELLED"}';
  strictEqual(await watched.daemon.metric(series), cancelledStreams);
  return verdict;
});

const replicas: Scenario = async () => {
  const daemons = await times(2, () => startDaemon());
  const client = createClient({ address: `ipv4:${daemons.map(({ grpc }) => grpc).join(",")}` });
  const count = { answered: 0, lost: 0 };
  let running = true;
  const callers = times(16, async (caller) => {
    while (running) {
      const output = await client.sanitize(`${caller} ${TOKEN}`).catch(() => undefined);
      if (output !== undefined) strictEqual(output, `${caller} ghp_***`);
      count[output === undefined ? "lost" : "answered"]++;
    }
  });
  const inUse = async (index: number): Promise<void> => {
    for (let tries = 0; (await daemons[index].metric("scrubd_requests_total")) < 100; tries++) {
      ok(tries < 300, "the client does not use both replicas");
      await sleep(100);
    }
  };
  for (const [index, signal] of (["SIGTERM", "SIGKILL"] as const).entries()) {
    await times(2, inUse);
    daemons[index].signal(signal);
    await daemons[index].exited;
    daemons[index] = await startDaemon(["--grpc", daemons[index].grpc]);
  }
  await times(2, inUse);
  running = false;
  await callers;
  client.close();
  await times(2, (index) => daemons[index].stop());
  const found = `${count.lost} lost, ${count.answered} answered`;
  return [{ check: "two replicas lose no call while each restarts in turn", found, passed: count.lost === 0 }];
};

export const SCENARIOS: Record<string, Scenario> = {
  idle,
  streams,
  burst,
  long,
  cancelled,
  replicas,
  ...HTTP_SCENARIOS,
  relay,
  worst,
  search,
};
