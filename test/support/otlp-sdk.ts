// What any real SDK must achieve through the relay. Its app reports one log, one span and one count, as below.
import { describe, expect, onTestFinished, test } from "vitest";
import { startRelay } from "../otlp/senders.js";
import { attributesOf } from "../otlp/support.js";
import { eventually, TOKEN } from "./command.js";
import { startReceiver } from "./otlp-receiver.js";

export const PASSWORD = "plumtree";
const HIDDEN = attributesOf({ "db.password": "[REDACTED:credential]", "db.user": "bob" });

/** The variables by which an SDK is pointed at the sidecar. */
function environmentFor(way, daemon, compression) {
  return {
    OTEL_EXPORTER_OTLP_PROTOCOL: way,
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://${way === "grpc" ? daemon.grpc : daemon.api}`,
    OTEL_EXPORTER_OTLP_HEADERS: "x-scope-orgid=shop",
    OTEL_EXPORTER_OTLP_COMPRESSION: compression,
    OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE: "delta",
    OTEL_RESOURCE_ATTRIBUTES: `db.password=${PASSWORD},db.user=bob`,
  };
}

function expectDelivered(exports) {
  const of = (signal) => exports.findLast((each) => each.signal === signal).batch();
  const [logs, traces, metrics] = [
    of("logs").resourceLogs[0],
    of("traces").resourceSpans[0],
    of("metrics").resourceMetrics[0],
  ];
  const attributes = expect.arrayContaining(HIDDEN);
  for (const { resource } of [logs, traces, metrics]) expect(resource).toMatchObject({ attributes });
  const [span] = traces.scopeSpans[0].spans;
  expect(span).toMatchObject({
    name: "GET ghp_***",
    traceId: expect.stringMatching(/^[\da-f]{32}$/),
    attributes,
    events: [{ name: "saw ghp_***", attributes }],
    status: { code: 2, message: "bad ghp_***" },
  });
  expect(logs.scopeLogs[0].logRecords).toMatchObject([
    { body: { stringValue: "café ghp_***" }, attributes, traceId: span.traceId, spanId: span.spanId },
  ]);
  const [point] = metrics.scopeMetrics[0].metrics[0].sum.dataPoints;
  expect([point.attributes, Number(point.asInt ?? point.asDouble)]).toEqual([attributes, 3]);
  for (const { body, headers } of exports) {
    expect(body.toString()).not.toMatch(new RegExp(`${TOKEN}|${PASSWORD}`));
    expect(headers["x-scope-orgid"]).toBe("shop");
  }
}

/** `report` runs the app with these variables, and resolves when its SDK has shut down. */
export function describeSdk(name: string, ways: string[], report: (environment: object) => Promise<unknown>) {
  const pairs = ways.flatMap((way) => ["http", "grpc"].map((protocol) => [way, protocol]));
  describe.each(pairs)(`${name}, over %s, with an upstream over %s`, (way, protocol) => {
    test("is delivered sanitized by a slow upstream, once", async () => {
      const { receiver, daemon } = await startRelay(protocol);
      receiver.answer = () => new Promise((resolve) => setTimeout(resolve, 200));
      await report(environmentFor(way, daemon, "gzip"));
      expectDelivered(receiver.exports);
      expect(receiver.exports).toHaveLength(3);
    });

    test("retries what the upstream is too busy for, and not what it refuses", async () => {
      const { receiver, daemon } = await startRelay(protocol);
      const count = (signal) => receiver.exports.filter((each) => each.signal === signal).length;
      const busy = { status: 503, code: 14, headers: { "retry-after": "1" } };
      receiver.answer = ({ signal }) =>
        signal === "metrics" ? { status: 400, code: 3 } : count(signal) === 1 ? busy : undefined;
      await report(environmentFor(way, daemon, "none"));
      expectDelivered(receiver.exports);
      expect(["logs", "traces", "metrics"].map(count)).toEqual([2, 2, 1]);
    });

    test("loses nothing while the upstream is down", async () => {
      const { receiver, daemon } = await startRelay(protocol);
      receiver.stop();
      const reported = report(environmentFor(way, daemon, "none"));
      const unreachable = 'scrubd_upstream_requests_total{upstream="otlp",outcome="unreachable"}';
      await eventually(async () => expect(await daemon.metric(unreachable)).toBeGreaterThan(0));
      const again = await startReceiver(protocol, { port: receiver.port });
      onTestFinished(() => again.stop());
      await reported;
      expectDelivered(again.exports);
    });
  });
}
