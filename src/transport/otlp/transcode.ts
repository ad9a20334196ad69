// OTLP's JSON into protobuf, for an upstream that takes only gRPC. It goes by the tokens, because `JSON.parse` would
// round a time that is written as a number.
import protobuf from "protobufjs";
import { ScrubdError } from "../../errors.js";
import { Kind, withTokens } from "../../formats/json/tokens.js";
import { type Document, valuesIn } from "../../formats/json/values.js";
import { BASE64, fieldAt, ID, isNull, lexRequest, NUMBER, textAt } from "../../formats/otlp/json.js";
import { checkDepth, type Field, REQUESTS, Role, type Shape, type Signal, Wire } from "../../formats/otlp/shapes.js";
import { spend, willAllocate } from "../../meter.js";

const VALUE_STEPS = 300;
const NOT_FINITE = /^(?:NaN|-?Infinity)$/;
/** No integer of 64 bits is longer, and to parse a huge one is slow. */
const DIGITS = /^-?\d{1,20}$/;

type IntegerType = "int32" | "sint32" | "uint32" | "fixed32" | "int64" | "sfixed64" | "uint64" | "fixed64";

/** Says whether the text is an integer that the type can hold. */
function writeInteger(writer: protobuf.Writer, type: IntegerType, text: string): boolean {
  if (!NUMBER.test(text) || !Number.isInteger(Number(text))) return false;
  const value = BigInt(DIGITS.test(text) ? text : Number(text));
  const bits = type.endsWith("64") ? 64 : 32;
  if (value !== (/^[uf]/.test(type) ? BigInt.asUintN : BigInt.asIntN)(bits, value)) return false;
  const halves = { low: Number(BigInt.asIntN(32, value)), high: Number(BigInt.asIntN(32, value >> 32n)) };
  writer[type]((bits === 64 ? halves : Number(value)) as number);
  return true;
}

/** Says whether the scalar is what the field takes. */
function writeScalar(writer: protobuf.Writer, { type }: Field, kind: number, text: string): boolean {
  const isString = kind === Kind.String;
  if (type === "string" && isString) writer.bytes(Buffer.from(text, "latin1"));
  else if (type === "id" && isString && ID.test(text)) writer.bytes(Buffer.from(text, "hex"));
  else if (type === "bytes" && isString && BASE64.test(text)) writer.bytes(Buffer.from(text, "base64"));
  else if (type === "bool" && kind === Kind.Literal) writer.bool(text === "true");
  else if (type === "double" && (NUMBER.test(text) || NOT_FINITE.test(text))) writer.double(Number(text));
  else if (type === "enum") return writeInteger(writer, "int32", text);
  else return /(?:32|64)$/.test(type) && writeInteger(writer, type as IntegerType, text);
  return true;
}

class Transcoder {
  readonly writer = protobuf.Writer.create();
  readonly #document: Document;

  constructor(document: Document) {
    this.#document = document;
  }

  /** A member that the table lacks has no number, and OTLP has its receivers ignore it. */
  message(shape: Shape, object: number, depth: number): void {
    const document = this.#document;
    checkDepth(depth);
    for (const value of valuesIn(document, object)) {
      spend(VALUE_STEPS);
      const field = fieldAt(document, value - 1, shape);
      if (field === undefined || isNull(document, value)) continue;
      if (field.isRepeated) this.#list(field, value, depth);
      else this.#value(field, value, depth);
    }
  }

  #list(field: Field, list: number, depth: number): void {
    const isPacked = field.role === Role.Measure;
    if (this.#document.tokens.kind(list) !== Kind.Array) throw this.#unfit(field, list);
    if (isPacked) this.writer.uint32(field.number * 8 + Wire.Sized).fork();
    for (const item of valuesIn(this.#document, list)) this.#value(field, item, depth, isPacked);
    if (isPacked) this.writer.ldelim();
  }

  #value(field: Field, value: number, depth: number, isPacked = false): void {
    const { writer } = this;
    const { tokens } = this.#document;
    const kind = tokens.kind(value);
    spend(VALUE_STEPS);
    if (!isPacked) writer.uint32(field.number * 8 + field.wire);
    if (kind === Kind.Object && field.shape.byName.size > 0) {
      writer.fork();
      this.message(field.shape, value, depth + 1);
      writer.ldelim();
    } else if (tokens.isContainer(value) || !writeScalar(writer, field, kind, textAt(this.#document, value)))
      throw this.#unfit(field, value);
  }

  #unfit({ name, type, isRepeated }: Field, value: number): ScrubdError {
    const wanted = { id: "an id in hex", enum: "an enum's number" }[type] ?? type;
    const place = `${name} at byte ${this.#document.tokens.start(value)}`;
    return new ScrubdError("INVALID_ARGUMENT", `${place} is not ${isRepeated ? "a list of " : ""}${wanted}`);
  }
}

export function jsonToProtobuf(signal: Signal, json: Uint8Array): Uint8Array {
  willAllocate(2 * json.length);
  return withTokens((tokens) => {
    const transcoder = new Transcoder(lexRequest(json, tokens));
    transcoder.message(REQUESTS[signal], 0, 0);
    return transcoder.writer.finish();
  });
}
