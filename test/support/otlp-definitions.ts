// OTLP's messages as the OpenTelemetry project generated them from its .proto files. `otlp-definitions` is the last
// release of its transformer that ships all three signals. Batches in tests are written in OTLP's JSON.
import { createRequire } from "node:module";

export type Signal = "logs" | "traces" | "metrics";

interface MessageType {
  fromObject(object: object): object;
  toObject(message: object, options: object): object;
  encode(message: object): { finish(): Buffer };
  decode(bytes: Uint8Array): object;
}

export const { proto } = createRequire(import.meta.url)("otlp-definitions/build/src/generated/root.js").opentelemetry;

const { logs, trace, metrics } = proto.collector;
export const SIGNALS: Record<Signal, { request: MessageType; response: MessageType; grpcPath: string }> = {
  logs: {
    request: logs.v1.ExportLogsServiceRequest,
    response: logs.v1.ExportLogsServiceResponse,
    grpcPath: "/opentelemetry.proto.collector.logs.v1.LogsService/Export",
  },
  traces: {
    request: trace.v1.ExportTraceServiceRequest,
    response: trace.v1.ExportTraceServiceResponse,
    grpcPath: "/opentelemetry.proto.collector.trace.v1.TraceService/Export",
  },
  metrics: {
    request: metrics.v1.ExportMetricsServiceRequest,
    response: metrics.v1.ExportMetricsServiceResponse,
    grpcPath: "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export",
  },
};

/** OTLP writes ids in hex, where protobuf's own JSON has base64. */
function withIds(json: string, from: BufferEncoding, to: BufferEncoding) {
  const isId = /^(?:trace|span|parentSpan)Id$/;
  return JSON.parse(json, (key, value) => (isId.test(key) && value ? Buffer.from(value, from).toString(to) : value));
}

export function encode(type: MessageType, json: object): Buffer {
  return type.encode(type.fromObject(withIds(JSON.stringify(json), "hex", "base64"))).finish();
}

export function decode(type: MessageType, bytes: Uint8Array) {
  const object = type.toObject(type.decode(Buffer.from(bytes)), { longs: String, bytes: String, json: true });
  return withIds(JSON.stringify(object), "base64", "hex");
}
