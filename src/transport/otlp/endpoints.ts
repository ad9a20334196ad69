import type { Signal } from "../../formats/otlp/shapes.js";

/** What OTLP calls one signal's parts. */
export interface Endpoint {
  readonly signal: Signal;
  /** Its name in the codec and in the metrics. */
  readonly method: string;
  readonly httpPath: string;
  readonly grpcPath: string;
  /** In JSON, the count in a partial success. */
  readonly rejected: string;
}

export const ENDPOINTS: readonly Endpoint[] = [
  {
    signal: "logs",
    method: "ExportLogs",
    httpPath: "/v1/logs",
    grpcPath: "/opentelemetry.proto.collector.logs.v1.LogsService/Export",
    rejected: "rejectedLogRecords",
  },
  {
    signal: "traces",
    method: "ExportTraces",
    httpPath: "/v1/traces",
    grpcPath: "/opentelemetry.proto.collector.trace.v1.TraceService/Export",
    rejected: "rejectedSpans",
  },
  {
    signal: "metrics",
    method: "ExportMetrics",
    httpPath: "/v1/metrics",
    grpcPath: "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export",
    rejected: "rejectedDataPoints",
  },
];

export const MEDIA_TYPES = { protobuf: "application/x-protobuf", json: "application/json" } as const;
