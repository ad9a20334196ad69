// OTLP's requests as data. The readers of protobuf and of JSON both go by this table, and a test holds it against the
// official definitions. A field that a later release adds is *unknown* until it is listed here.
import { ScrubdError } from "../../errors.js";

export type Signal = "logs" | "traces" | "metrics";

/** A field's number, and its type as protobuf names it. `[]` repeats it, `id` is bytes that JSON writes in hex. */
type Definition = readonly [number: number, type: string];

// biome-ignore format: related fields read best side by side
const MESSAGES: Readonly<Record<string, Readonly<Record<string, Definition>>>> = {
  AnyValue: {
    stringValue: [1, "string"], boolValue: [2, "bool"], intValue: [3, "int64"], doubleValue: [4, "double"],
    arrayValue: [5, "ArrayValue"], kvlistValue: [6, "KeyValueList"], bytesValue: [7, "bytes"], stringValueStrindex: [8, "int32"],
  },
  ArrayValue: { values: [1, "AnyValue[]"] },
  KeyValueList: { values: [1, "KeyValue[]"] },
  KeyValue: { key: [1, "string"], value: [2, "AnyValue"], keyStrindex: [3, "int32"] },
  InstrumentationScope: {
    name: [1, "string"], version: [2, "string"], attributes: [3, "KeyValue[]"], droppedAttributesCount: [4, "uint32"],
  },
  EntityRef: { schemaUrl: [1, "string"], type: [2, "string"], idKeys: [3, "string[]"], descriptionKeys: [4, "string[]"] },
  Resource: { attributes: [1, "KeyValue[]"], droppedAttributesCount: [2, "uint32"], entityRefs: [3, "EntityRef[]"] },

  ExportLogsServiceRequest: { resourceLogs: [1, "ResourceLogs[]"] },
  ResourceLogs: { resource: [1, "Resource"], scopeLogs: [2, "ScopeLogs[]"], schemaUrl: [3, "string"] },
  ScopeLogs: { scope: [1, "InstrumentationScope"], logRecords: [2, "LogRecord[]"], schemaUrl: [3, "string"] },
  LogRecord: {
    timeUnixNano: [1, "fixed64"], severityNumber: [2, "enum"], severityText: [3, "string"], body: [5, "AnyValue"],
    attributes: [6, "KeyValue[]"], droppedAttributesCount: [7, "uint32"], flags: [8, "fixed32"],
    traceId: [9, "id"], spanId: [10, "id"], observedTimeUnixNano: [11, "fixed64"], eventName: [12, "string"],
  },

  ExportTraceServiceRequest: { resourceSpans: [1, "ResourceSpans[]"] },
  ResourceSpans: { resource: [1, "Resource"], scopeSpans: [2, "ScopeSpans[]"], schemaUrl: [3, "string"] },
  ScopeSpans: { scope: [1, "InstrumentationScope"], spans: [2, "Span[]"], schemaUrl: [3, "string"] },
  Span: {
    traceId: [1, "id"], spanId: [2, "id"], traceState: [3, "string"], parentSpanId: [4, "id"],
    name: [5, "string"], kind: [6, "enum"], startTimeUnixNano: [7, "fixed64"], endTimeUnixNano: [8, "fixed64"],
    attributes: [9, "KeyValue[]"], droppedAttributesCount: [10, "uint32"],
    events: [11, "Event[]"], droppedEventsCount: [12, "uint32"], links: [13, "Link[]"], droppedLinksCount: [14, "uint32"],
    status: [15, "Status"], flags: [16, "fixed32"],
  },
  Event: { timeUnixNano: [1, "fixed64"], name: [2, "string"], attributes: [3, "KeyValue[]"], droppedAttributesCount: [4, "uint32"] },
  Link: {
    traceId: [1, "id"], spanId: [2, "id"], traceState: [3, "string"],
    attributes: [4, "KeyValue[]"], droppedAttributesCount: [5, "uint32"], flags: [6, "fixed32"],
  },
  Status: { message: [2, "string"], code: [3, "enum"] },

  ExportMetricsServiceRequest: { resourceMetrics: [1, "ResourceMetrics[]"] },
  ResourceMetrics: { resource: [1, "Resource"], scopeMetrics: [2, "ScopeMetrics[]"], schemaUrl: [3, "string"] },
  ScopeMetrics: { scope: [1, "InstrumentationScope"], metrics: [2, "Metric[]"], schemaUrl: [3, "string"] },
  Metric: {
    name: [1, "string"], description: [2, "string"], unit: [3, "string"],
    gauge: [5, "Gauge"], sum: [7, "Sum"], histogram: [9, "Histogram"], exponentialHistogram: [10, "ExponentialHistogram"],
    summary: [11, "Summary"], metadata: [12, "KeyValue[]"],
  },
  Gauge: { dataPoints: [1, "NumberDataPoint[]"] },
  Sum: { dataPoints: [1, "NumberDataPoint[]"], aggregationTemporality: [2, "enum"], isMonotonic: [3, "bool"] },
  Histogram: { dataPoints: [1, "HistogramDataPoint[]"], aggregationTemporality: [2, "enum"] },
  ExponentialHistogram: { dataPoints: [1, "ExponentialHistogramDataPoint[]"], aggregationTemporality: [2, "enum"] },
  Summary: { dataPoints: [1, "SummaryDataPoint[]"] },
  NumberDataPoint: {
    startTimeUnixNano: [2, "fixed64"], timeUnixNano: [3, "fixed64"], asDouble: [4, "double"], exemplars: [5, "Exemplar[]"],
    asInt: [6, "sfixed64"], attributes: [7, "KeyValue[]"], flags: [8, "uint32"],
  },
  HistogramDataPoint: {
    startTimeUnixNano: [2, "fixed64"], timeUnixNano: [3, "fixed64"], count: [4, "fixed64"], sum: [5, "double"],
    bucketCounts: [6, "fixed64[]"], explicitBounds: [7, "double[]"], exemplars: [8, "Exemplar[]"],
    attributes: [9, "KeyValue[]"], flags: [10, "uint32"], min: [11, "double"], max: [12, "double"],
  },
  ExponentialHistogramDataPoint: {
    attributes: [1, "KeyValue[]"], startTimeUnixNano: [2, "fixed64"], timeUnixNano: [3, "fixed64"],
    count: [4, "fixed64"], sum: [5, "double"], scale: [6, "sint32"], zeroCount: [7, "fixed64"],
    positive: [8, "Buckets"], negative: [9, "Buckets"], flags: [10, "uint32"], exemplars: [11, "Exemplar[]"],
    min: [12, "double"], max: [13, "double"], zeroThreshold: [14, "double"],
  },
  Buckets: { offset: [1, "sint32"], bucketCounts: [2, "uint64[]"] },
  SummaryDataPoint: {
    startTimeUnixNano: [2, "fixed64"], timeUnixNano: [3, "fixed64"], count: [4, "fixed64"], sum: [5, "double"],
    quantileValues: [6, "ValueAtQuantile[]"], attributes: [7, "KeyValue[]"], flags: [8, "uint32"],
  },
  ValueAtQuantile: { quantile: [1, "double"], value: [2, "double"] },
  Exemplar: {
    timeUnixNano: [2, "fixed64"], asDouble: [3, "double"], spanId: [4, "id"], traceId: [5, "id"], asInt: [6, "sfixed64"],
    filteredAttributes: [7, "KeyValue[]"],
  },
};

/** What a field is to a sanitizer. */
export enum Role {
  /** A time, a count, a measurement or a flag. It is never read. */
  Measure,
  Id,
  /** A message that only holds other fields. */
  Message,
  /** A key and its value, in a message's own list of them. */
  Attribute,
  /** The same in a map. */
  Member,
  Key,
  /** A value of any type. */
  Value,
  Text,
  /** Text that goes by its name, so that `1.2.3.4` is not taken for an address. */
  Version,
  Bytes,
  /** A number or a boolean that someone gave as a value. */
  Scalar,
  List,
  Map,
}

/** How protobuf lays a value out. A tag is a field's number times eight, plus one of these. */
export const Wire = { Varint: 0, Bits64: 1, Sized: 2, GroupStart: 3, GroupEnd: 4, Bits32: 5 } as const;

export interface Field {
  readonly name: string;
  readonly number: number;
  readonly type: string;
  readonly isRepeated: boolean;
  readonly wire: number;
  readonly role: Role;
  /** Without fields, unless the type is a message. */
  readonly shape: Shape;
}

export interface Shape {
  readonly byTag: (Field | undefined)[];
  /** By JSON's name, and by protobuf's, which receivers take too. */
  readonly byName: Map<string, Field>;
  readonly byNameLength: (Field[] | undefined)[];
}

/** A trace's id has 16 bytes, and a span's 8. Anything longer in their place is unknown. */
export const MAX_ID_BYTES = 16;
/** Lists and maps in one another. The readers recurse, and so do receivers. */
const MAX_NESTING = 256;
/** A map takes three messages a level, and a request a few more around its values. */
const MAX_DEPTH = 3 * MAX_NESTING + 16;

/** Call on entering a message that has this many around it. */
export function checkDepth(depth: number): void {
  if (depth <= MAX_DEPTH) return;
  throw new ScrubdError("RESOURCE_EXHAUSTED", `a value is nested over the limit of ${MAX_NESTING} levels`);
}

const ROLE_OF_TYPE: Readonly<Record<string, Role>> = {
  id: Role.Id,
  string: Role.Text,
  bytes: Role.Bytes,
  AnyValue: Role.Value,
  ArrayValue: Role.List,
  KeyValueList: Role.Map,
};

function roleOf(message: string, name: string, type: string): Role {
  if (name === "version") return Role.Version;
  if (type === "KeyValue") return message === "KeyValueList" ? Role.Member : Role.Attribute;
  if (message === "KeyValue" && type === "string") return Role.Key;
  if (message === "AnyValue" && ["bool", "int64", "double"].includes(type)) return Role.Scalar;
  return ROLE_OF_TYPE[type] ?? (type in MESSAGES ? Role.Message : Role.Measure);
}

function wireOf(type: string): number {
  if (type in MESSAGES || type in ROLE_OF_TYPE) return Wire.Sized;
  if (type === "fixed32") return Wire.Bits32;
  return type === "double" || type.endsWith("fixed64") ? Wire.Bits64 : Wire.Varint;
}

const shapes = new Map<string, Shape>();

function shapeOf(message: string): Shape {
  const known = shapes.get(message);
  if (known) return known;
  const shape: Shape = { byTag: new Array(256).fill(undefined), byName: new Map(), byNameLength: [] };
  shapes.set(message, shape);
  for (const [name, [number, written]] of Object.entries(MESSAGES[message] ?? {})) {
    const type = written.replace("[]", "");
    const [wire, role] = [wireOf(type), roleOf(message, name, type)];
    const field = { name, number, type, isRepeated: type !== written, wire, role, shape: shapeOf(type) };
    shape.byTag[number * 8 + wire] = field;
    // Repeated numbers may be packed into one field.
    if (field.isRepeated) shape.byTag[number * 8 + Wire.Sized] = field;
    shape.byNameLength[name.length] = [...(shape.byNameLength[name.length] ?? []), field];
    shape.byName.set(name, field).set(name.replace(/[A-Z]/g, "_$&").toLowerCase(), field);
  }
  return shape;
}

export const REQUESTS: Readonly<Record<Signal, Shape>> = {
  logs: shapeOf("ExportLogsServiceRequest"),
  traces: shapeOf("ExportTraceServiceRequest"),
  metrics: shapeOf("ExportMetricsServiceRequest"),
};

export const ANY_VALUE = shapeOf("AnyValue");
/** What a hidden value of any type becomes. */
export const STRING_VALUE = ANY_VALUE.byName.get("stringValue") as Field;
