import { ok } from "node:assert";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { expandSamples } from "../dist/policy/samples.js";
import { startDaemon } from "../test/support/daemon.js";
import { startBaseline } from "./harness/baseline.js";
import { compareLoads, hasH2load, httpLoad, type Load, percentile } from "./harness/h2load.js";
import type { Context, Suite } from "./harness/suite.js";
import { lastRequestOf, PATH, runConversations, type Script, scriptOf } from "./models/conversations.js";

const HEADERS = { "content-type": "application/json", authorization: "Bearer key" };
const CONVERSATION_BYTES = 200_000;
const CONNECTIONS = 16;
const ROUNDS = 3;
const TOKEN = expandSamples("ghp_{{A36}}");
const baseline = "node:http pass-through";

/** The best rate at each address, after a round to warm up. They take turns, so that all meet the same machine. */
async function compareConversations(
  seconds: number,
  script: Script,
  ends: Script["ends"],
  ...addresses: string[]
): Promise<number[]> {
  const best: number[] = [];
  for (const address of addresses) best.push(await runConversations(address, script, ends, CONNECTIONS, 1));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, address] of addresses.entries()) {
      const rate = await runConversations(address, script, ends, CONNECTIONS, (best[index] * seconds) / ROUNDS);
      best[index] = Math.max(best[index], rate);
    }
  }
  return best;
}

/** The median time from sending a short request to its first token, at each address. They take turns. */
async function firstTokenMicros(seconds: number, ...addresses: string[]): Promise<number[]> {
  const body = JSON.stringify({
    model: "m",
    stream: true,
    messages: [{ role: "user", content: `Is ${TOKEN} valid?` }],
  });
  const agent = new Agent({ keepAlive: true });
  const micros = addresses.map((): number[] => []);
  for (const deadline = performance.now() + seconds * 1000; performance.now() < deadline; ) {
    for (const [index, address] of addresses.entries()) {
      const started = performance.now();
      const asked = request(`http://${address}${PATH}`, { method: "POST", headers: HEADERS, agent }).end(body);
      const [response] = await once(asked, "response");
      const ended = once(response, "end");
      const [chunk] = await once(response, "data");
      micros[index].push((performance.now() - started) * 1000);
      ok(chunk.includes(TOKEN));
      await ended;
    }
  }
  agent.destroy();
  return micros.map((each) =>
    percentile(
      each.sort((one, other) => one - other),
      0.5,
    ),
  );
}

export const suite: Suite = {
  title: "The model proxy",
  async run({ corpora, seconds, row, skip }: Context) {
    if (!hasH2load()) return skip("The model proxy", "h2load is not installed (Debian: nghttp2-client)");
    const servers = new URL("./models/servers.ts", import.meta.url);
    const model = await startBaseline(servers);
    const bare = await startBaseline(servers, model.address);
    const flags = ["--api", "127.0.0.1:0", "--upstream", `model=http://${model.address}`];
    const daemon = await startDaemon(flags);
    const calls = { unit: "calls/s", baseline };

    const growing = scriptOf(corpora, 2 * CONVERSATION_BYTES);
    const [ours, theirs] = await compareConversations(2 * seconds, growing, growing.ends, daemon.api, bare.address);
    row({
      ...calls,
      work: "Model proxy, each turn of conversations with a few secrets, 200 KB on average",
      ours,
      theirs,
      target: 0.4,
      headline: "table",
    });
    const script = scriptOf(corpora, CONVERSATION_BYTES);
    const unseen = await compareConversations(2 * seconds, script, script.ends.slice(-1), daemon.api, bare.address);
    const work = "Model proxy, a 200 KB conversation";
    row({ ...calls, work: `${work} when all of it and its secrets are new`, ours: unseen[0], theirs: unseen[1] });

    const { body, token } = lastRequestOf(script);
    for (const [query, which] of [
      ["", "that is sent again"],
      ["?parse", "that is sent again, to a model that parses each request"],
    ]) {
      const loadOn = (address: string): Load =>
        httpLoad(`http://${address}${PATH}${query}`, HEADERS, body, CONNECTIONS, (reply) => ok(reply.includes(token)));
      const again = await compareLoads(2 * seconds, loadOn(daemon.api), loadOn(bare.address));
      row({ ...calls, work: `${work} ${which}`, ours: again[0].callsPerSecond, theirs: again[1].callsPerSecond });
    }
    ok((await daemon.metric("scrubd_matches_total")) > 0);

    const [direct, proxied] = await firstTokenMicros(seconds, model.address, daemon.api);
    row({
      work: "Model proxy, time added to a short conversation's first token",
      ours: proxied - direct,
      theirs: 1000,
      unit: "µs",
      baseline: "one millisecond",
      target: 1,
      lowerIsBetter: true,
    });
    bare.stop();
    model.stop();
    await daemon.stop();
  },
};
