import { otlpReader } from "../../src/formats/otlp/otlp.js";
import { REQUESTS } from "../../src/formats/otlp/shapes.js";
import { sanitize } from "../../src/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { loadProfile } from "../../src/policy/load.js";
import { decode, encode, SIGNALS } from "../support/otlp-definitions.js";

export const SECRETS = await loadProfile("secrets");

/** A plain value as an AnyValue. */
export function anyValue(value) {
  if (value === null) return {};
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "bigint" || Number.isInteger(value)) return { intValue: String(value) };
  if (typeof value === "number") return { doubleValue: value };
  if (value instanceof Uint8Array) return { bytesValue: Buffer.from(value).toString("base64") };
  if (Array.isArray(value)) return { arrayValue: value.length > 0 ? { values: value.map(anyValue) } : {} };
  return { kvlistValue: Object.keys(value).length > 0 ? { values: attributesOf(value) } : {} };
}

export const attributesOf = (object) => Object.entries(object).map(([key, value]) => ({ key, value: anyValue(value) }));
export const logsOf = (...logRecords) => ({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });

const SAMPLES = {
  id: "0af7651916cd43dd",
  bool: true,
  enum: 2,
  double: -1.5,
  fixed32: 4e9,
  uint32: 4e9,
  int32: -7,
  sint32: -7,
  int64: "-9007199254740993",
  sfixed64: "-9007199254740993",
  uint64: "18446744073709551615",
  fixed64: "1700000000123456789",
};
/** Only profiles set these, and the definitions that tests use are older. */
export const isNewer = (name) => name.endsWith("Strindex");
/** Of these, a message has one. */
const ONE_OF = /Value$|^as[A-Z]|^(?:gauge|sum|histogram|exponentialHistogram|summary)$/;

/** A batch with every field of the table, whose every string and bytes value is `text`. */
export function everyField(signal, text) {
  const variantsOf = (shape, around) => {
    const fields = [...new Set(shape.byName.values())].filter(
      ({ name, shape: inner }) => !isNewer(name) && around.filter((outer) => outer === inner).length < 2,
    );
    const valuesOf = ({ type, shape: inner }) => {
      if (inner.byName.size > 0) return variantsOf(inner, [...around, inner]);
      return [type === "bytes" ? Buffer.from(text).toString("base64") : (SAMPLES[type] ?? text)];
    };
    const choices = fields.filter(({ name, type }) => ONE_OF.test(name) && !(name === "sum" && type === "double"));
    let variants = [{}];
    for (const field of fields.filter((each) => !choices.includes(each))) {
      const values = field.isRepeated ? [valuesOf(field)] : valuesOf(field);
      variants = variants.flatMap((rest) => values.map((value) => ({ ...rest, [field.name]: value })));
    }
    const chosen = choices.flatMap((field) => valuesOf(field).map((value) => ({ [field.name]: value })));
    const all = chosen.length > 0 ? chosen.map((choice) => ({ ...variants[0], ...choice })) : variants;
    return JSON.parse(JSON.stringify(all, (_key, value) => (value?.length === 0 ? undefined : value)));
  };
  return variantsOf(REQUESTS[signal], [])[0];
}

export function sanitizeBatch(encoding, bytes, profile = SECRETS, signal = "logs") {
  const reader = otlpReader(signal, encoding);
  return sanitize(profile, bytes, { format: "json", reader, findings: false, limits: DEFAULT_LIMITS });
}

export function bytesOf(encoding, batch, signal = "logs") {
  return encoding === "json" ? Buffer.from(JSON.stringify(batch)) : encode(SIGNALS[signal].request, batch);
}

export function batchOf(encoding, bytes, signal = "logs") {
  return encoding === "json" ? JSON.parse(Buffer.from(bytes).toString()) : decode(SIGNALS[signal].request, bytes);
}
