import { createSanitizer } from "../../dist/index.js";
import { expandSamples } from "../../dist/policy/samples.js";
import { encode, SIGNALS } from "../../test/support/otlp-definitions.js";
import { randomFrom } from "../harness/corpora.js";

/** What the SDKs send at most, by default. */
export const RECORDS = 512;
const SECRET = expandSamples("ghp_{{A36}}");
const STRIDE = 7919;

const attributesOf = (object: Record<string, string | number>): object[] =>
  Object.entries(object).map(([key, value]) => ({
    key,
    value: typeof value === "string" ? { stringValue: value } : { intValue: value },
  }));

/** Each record has a line of the logs as its body, five attributes and a trace's context. */
function batchOf(bodies: string[]): Buffer {
  const random = randomFrom(1);
  const hex = (digits: number): string => Array.from({ length: digits }, () => random(16).toString(16)).join("");
  const logRecords = bodies.map((body, index) => ({
    timeUnixNano: `${1_700_000_000_000 + index}000000`,
    observedTimeUnixNano: `${1_700_000_000_001 + index}000000`,
    severityNumber: 9,
    severityText: "INFO",
    body: { stringValue: body },
    attributes: attributesOf({
      "http.request.method": "GET",
      "url.path": `/v1/orders/${random(1e6)}`,
      "http.response.status_code": 200,
      "client.address": `10.0.${random(256)}.${random(256)}`,
      "thread.name": `worker-${random(16)}`,
    }),
    flags: 1,
    traceId: hex(32),
    spanId: hex(16),
  }));
  const resource = { attributes: attributesOf({ "service.name": "shop", "host.name": "web-17" }) };
  const scopeLogs = [{ scope: { name: "shop.http", version: "2.4.0" }, logRecords }];
  return encode(SIGNALS.logs.request, { resourceLogs: [{ resource, scopeLogs }] });
}

/** By name: a batch, and what it must become. */
export async function batchesOf(logs: Uint8Array): Promise<Record<string, [sent: Buffer, wanted: Buffer]>> {
  const sanitizer = await createSanitizer({ profile: "secrets" });
  const lines = new TextDecoder().decode(logs).split(/\r?\n/);
  const bodies = Array.from({ length: 2 * RECORDS }, (_, index) => lines[(index * STRIDE) % lines.length])
    .filter((line) => sanitizer.sanitize(line) === line)
    .slice(0, RECORDS);
  const planted = (token: string): Buffer =>
    batchOf(bodies.map((body, index) => (index % 100 === 50 ? `${body} using ${token}` : body)));
  return {
    clean: [batchOf(bodies), batchOf(bodies)],
    "a secret in 1% of records": [planted(SECRET), planted("ghp_***")],
  };
}
