import assert from "node:assert/strict";
import { promisify } from "node:util";
import * as grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { createClient } from "../dist/client/index.js";
import { createSanitizer } from "../dist/index.js";
import { expandSamples } from "../dist/policy/samples.js";
import { PROTO_PATH, SERVICE_NAME } from "../dist/transport/grpc/schema.js";
import { startDaemon } from "../test/support/daemon.js";
import type { Context, Suite } from "./harness/suite.js";

const ROUNDS = 4;
const LOADS = [
  { what: "log lines", characters: 128, callers: 128, target: 5 },
  { what: "1 KiB texts", characters: 1024, callers: 128, target: 5 },
  { what: "1 KiB texts", characters: 1024, callers: 1, target: undefined },
];

type Sanitize = (text: string) => Promise<string>;

/** As grpc-js's own guide makes one. */
function plainClient(address: string): Sanitize {
  const service = loadSync(PROTO_PATH)[SERVICE_NAME] as grpc.ServiceDefinition;
  const client = new (grpc.makeGenericClientConstructor(service, SERVICE_NAME))(
    address,
    grpc.credentials.createInsecure(),
  );
  const call = promisify(client.Sanitize.bind(client)) as (request: object) => Promise<{ text: string }>;
  return async (text) => (await call({ text })).text;
}

/** Each caller makes its next call when it has the last one's answer. */
async function callsPerSecond(
  sanitize: Sanitize,
  pairs: string[][],
  callers: number,
  seconds: number,
): Promise<number> {
  const started = performance.now();
  let calls = 0;
  async function caller(): Promise<void> {
    while (performance.now() - started < seconds * 1000) {
      const [text, wanted] = pairs[calls++ % pairs.length];
      assert.equal(await sanitize(text), wanted);
    }
  }
  await Promise.all(Array.from({ length: callers }, caller));
  return (1000 * calls) / (performance.now() - started);
}

async function measure({ corpora, seconds, row }: Context, address: string): Promise<void> {
  const sanitizer = await createSanitizer();
  const client = createClient({ address });
  const clients: Sanitize[] = [(text) => client.sanitize(text), plainClient(address)];
  for (const { what, characters, callers, target } of LOADS) {
    const pairs = Array.from({ length: 100 }, (_, index) => {
      const logs = Buffer.from(corpora.logs.subarray(index * characters, (index + 1) * characters)).toString();
      const text = index === 0 ? expandSamples("ghp_{{A36}} ") + logs : logs;
      return [text, sanitizer.sanitize(text)];
    });
    const best = [0, 0];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, sanitize] of clients.entries()) {
        best[index] = Math.max(best[index], await callsPerSecond(sanitize, pairs, callers, seconds / ROUNDS));
      }
    }
    const work = `Client, ${what}, ${callers} at a time`;
    row({ work, ours: best[0], theirs: best[1], unit: "calls/s", baseline: "plain grpc-js client", target });
  }
}

export const suite: Suite = {
  title: "The client",
  async run(context) {
    const daemon = await startDaemon();
    await measure(context, daemon.grpc).finally(daemon.stop);
  },
};
