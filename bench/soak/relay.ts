// Exporters that retry as OTLP tells them to, through a relay whose upstream goes through every kind of trouble.
import { ok } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { encode, SIGNALS } from "../../test/support/otlp-definitions.js";
import { type Export, type Receiver, startReceiver } from "../../test/support/otlp-receiver.js";
import { API, logOf, post, type Scenario, TOKEN, times, watching } from "./scenario.js";

const EXPORTERS = 200;
const PHASE_MS = 5000;
const RETRY_MS = 500;
const RETRYABLE = [429, 502, 503, 504];

const ID_DIGITS = 8;
const PROTOBUF = { "content-type": "application/x-protobuf" };

/** About 500 KB, so that the exporters together want three times the budget. It ends in its id, so the rest is fixed. */
function batchOf(token: string): Buffer {
  const texts = [...Array(50).fill(logOf(10_000, token)), "0".repeat(ID_DIGITS)];
  const logRecords = texts.map((stringValue) => ({ body: { stringValue } }));
  return encode(SIGNALS.logs.request, { resourceLogs: [{ scopeLogs: [{ logRecords }] }] }).subarray(0, -ID_DIGITS);
}

export const relay: Scenario = async (sizes) => {
  const [batch, wanted] = [batchOf(TOKEN), batchOf("ghp_***")];
  const arrived = new Set<string>();
  let receiver = await startReceiver("http");
  const accept = ({ body }: Export): undefined => {
    ok(body.subarray(0, -ID_DIGITS).equals(wanted));
    arrived.add(String(body.subarray(-ID_DIGITS)));
  };
  const answerFor = async (answer: Receiver["answer"]): Promise<void> => {
    receiver.answer = (received) => {
      receiver.exports.length = 0;
      return answer(received);
    };
    await sleep(PHASE_MS);
  };

  return watching([...API, "--otlp-upstream", receiver.url], async (watched) => {
    let sent = 0;
    let running = true;
    const exporting = times(EXPORTERS, async () => {
      while (running) {
        const id = String(sent++).padStart(ID_DIGITS, "0");
        const body = Buffer.concat([batch, Buffer.from(id)]);
        for (;;) {
          const { status } = await post(watched.daemon.api, "/v1/logs", body, PROTOBUF);
          if (status === 200) break;
          ok(RETRYABLE.includes(status), `batch ${id} got ${status}`);
          await sleep(RETRY_MS);
        }
        ok(arrived.has(id), `batch ${id} was acknowledged, and did not arrive`);
      }
    });
    await answerFor(accept);
    await answerFor((received) => sleep(2000).then(() => accept(received)));
    await answerFor(() => ({ status: 503 }));
    receiver.stop();
    await sleep(PHASE_MS);
    receiver = await startReceiver("http", { port: receiver.port });
    await answerFor(accept);
    running = false;
    await exporting;
    receiver.stop();
    await watched.checkEmpty();
    return watched.peakUnder(
      384,
      `the relay loses none of ${sent} batches to a slow, failing and stopped upstream, and stays`,
    );
  })(sizes);
};
