import { status } from "@grpc/grpc-js";
import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { detectResources, envDetector } from "@opentelemetry/resources";
import { BatchLogRecordProcessor, LoggerProvider } from "@opentelemetry/sdk-logs";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { afterEach, vi } from "vitest";
import { TOKEN } from "../support/command.js";
import { describeSdk, PASSWORD } from "../support/otlp-sdk.js";

const PACKAGES = { "http/protobuf": "proto", "http/json": "http", grpc: "grpc" };

/** Node's exporters for gRPC never retry, so this does where one reports UNAVAILABLE. Those for HTTP are left to themselves. */
function retrying(exporter) {
  const once = exporter.export.bind(exporter);
  exporter.export = (items, done) =>
    once(items, (result) => {
      if (result.error?.code === status.UNAVAILABLE) setTimeout(() => exporter.export(items, done), 200);
      else done(result);
    });
  return exporter;
}

afterEach(() => vi.unstubAllEnvs());

describeSdk("Node's SDK", Object.keys(PACKAGES), async (environment) => {
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  const suffix = PACKAGES[environment.OTEL_EXPORTER_OTLP_PROTOCOL];
  const [{ OTLPLogExporter }, { OTLPTraceExporter }, { OTLPMetricExporter }] = await Promise.all(
    ["logs", "trace", "metrics"].map((signal) => import(`@opentelemetry/exporter-${signal}-otlp-${suffix}`)),
  );
  const resource = detectResources({ detectors: [envDetector] });
  const logs = new LoggerProvider({
    resource,
    processors: [new BatchLogRecordProcessor({ exporter: retrying(new OTLPLogExporter()) })],
  });
  const traces = new BasicTracerProvider({
    resource,
    spanProcessors: [new BatchSpanProcessor(retrying(new OTLPTraceExporter()))],
  });
  const metrics = new MeterProvider({
    resource,
    readers: [new PeriodicExportingMetricReader({ exporter: retrying(new OTLPMetricExporter()) })],
  });

  const attributes = { "db.password": PASSWORD, "db.user": "bob" };
  const span = traces.getTracer("shop").startSpan(`GET ${TOKEN}`, { attributes });
  logs.getLogger("shop").emit({ body: `café ${TOKEN}`, attributes, context: trace.setSpan(ROOT_CONTEXT, span) });
  metrics.getMeter("shop").createCounter("orders").add(3, attributes);
  span
    .addEvent(`saw ${TOKEN}`, attributes)
    .setStatus({ code: SpanStatusCode.ERROR, message: `bad ${TOKEN}` })
    .end();
  await Promise.allSettled([logs, traces, metrics].map((provider) => provider.shutdown()));
});
