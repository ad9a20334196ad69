import { ok } from "node:assert";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { expandSamples } from "../dist/policy/samples.js";
import { startDaemon } from "../test/support/daemon.js";
import { startBaseline } from "./harness/baseline.js";
import { compareLoads, hasH2load, httpLoad, type Load, percentile } from "./harness/h2load.js";
import type { Context, Corpora, Suite } from "./harness/suite.js";

const PATH = "/model/v1/chat/completions";
const HEADERS = { "content-type": "application/json", authorization: "Bearer key" };
const CONVERSATION_BYTES = 200_000;
const RESULT_BYTES = 4000;
/** That makes three or four turns of about 45. */
const TURNS_PER_SECRET = 12;
const CONNECTIONS = 16;
const TOKEN = expandSamples("ghp_{{A36}}");
const ENV_FILE = expandSamples(
  `GITHUB_TOKEN=${TOKEN}\nDB_PASSWORD=db-{{A12}}\nAWS_ACCESS_KEY_ID=AKIA{{U16}}\nSESSION_SECRET={{H32}}\n`,
);
const baseline = "node:http pass-through";

/**
 * An agent at work: it reads logs and source files in turn, and says a little about each. The proxy reads a message again
 * if it is new or has a secret. The load repeats one request, so a secret in every `every`th turn stands for both.
 */
function conversationOf({ logs, source }: Corpora, every: number): Buffer {
  const messages: object[] = [{ role: "user", content: `Deploy with these settings.\n${ENV_FILE}` }];
  for (let turn = 0; JSON.stringify(messages).length < CONVERSATION_BYTES - RESULT_BYTES / 2; turn++) {
    const text = turn % 2 === 0 ? logs : source;
    const start = (turn * 25 * RESULT_BYTES) % (text.length - RESULT_BYTES);
    const secret = turn % every === every - 1 ? ` I will use ${TOKEN}.` : "";
    const read = { name: "read", arguments: JSON.stringify({ path: `part-${turn}`, offset: start }) };
    messages.push(
      {
        role: "assistant",
        content: `That does not explain the failure yet, so I will look at the next file.${secret}`,
        tool_calls: [{ id: `call_${turn}`, type: "function", function: read }],
      },
      {
        role: "tool",
        tool_call_id: `call_${turn}`,
        content: new TextDecoder().decode(text.subarray(start, start + RESULT_BYTES)) + secret,
      },
    );
  }
  return Buffer.from(JSON.stringify({ model: "m", messages }));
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
    // It has room for three of a caller's values, so that each request has one that is new to it.
    const forgetful = await startDaemon([...flags, "--upstream-memory-bytes", "64KiB"]);

    const [body, unseen] = [conversationOf(corpora, TURNS_PER_SECRET), conversationOf(corpora, 1)];
    const loadOn = (address: string, body: Buffer, query = ""): Load =>
      httpLoad(`http://${address}${PATH}${query}`, HEADERS, body, CONNECTIONS, (answer) => ok(answer.includes(TOKEN)));
    const measured = await compareLoads(
      2 * seconds,
      loadOn(daemon.api, body),
      loadOn(forgetful.api, unseen),
      loadOn(bare.address, body),
      loadOn(daemon.api, body, "?parse"),
      loadOn(bare.address, body, "?parse"),
    );
    const [ours, withNew, theirs, oursParsed, theirsParsed] = measured.map(({ callsPerSecond }) => callsPerSecond);
    ok((await daemon.metric("scrubd_matches_total")) > 0);
    const calls = { theirs, unit: "calls/s", baseline };
    row({
      ...calls,
      work: "Model proxy, a 200 KB conversation with a few secrets",
      ours,
      target: 0.4,
      headline: "table",
    });
    row({ ...calls, work: "Model proxy, a 200 KB conversation when all of it and its secrets are new", ours: withNew });
    row({
      ...calls,
      work: "Model proxy, a 200 KB conversation to a model that parses each request",
      ours: oursParsed,
      theirs: theirsParsed,
    });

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
    await Promise.all([daemon.stop(), forgetful.stop()]);
  },
};
