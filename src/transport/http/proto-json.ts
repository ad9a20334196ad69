// Turns a message from protobuf's JSON into its binary form, and back. It knows a message only from the proto file.
import protobuf from "protobufjs";
import protojson from "protobufjs/ext/protojson.js";
import { ScrubdError } from "../../errors.js";
import { errorOfFault } from "../../formats/json/fault.js";
import { lexDocument } from "../../formats/json/lexer.js";
import { Kind, withTokens } from "../../formats/json/tokens.js";
import { invalid } from "../../library/options.js";
import { willAllocate } from "../../meter.js";
import type { ServiceLimits } from "../../service/operations.js";

/** More than any request has, besides its items. */
const SPARE_CONTAINERS = 16;
/** A reply is decoded, made into plain objects, and written out. So much that takes for each message in it, and each byte. */
const BYTES_PER_MESSAGE = 640;
const BYTES_PER_BYTE = 8;
/** As in `.scrubd.v1.Options.format: unknown enum value: "x"`. What follows the cause is the caller's text. */
const PLACE_AND_CAUSE = /^\.scrubd\.v1\.([\w.]+): ([a-z\d ()]+)/;

/** It also drops a byte-order mark. */
const decoder = new TextDecoder("utf-8", { fatal: true });

/** Before any object is made. Says whether there is a value at all. */
function checkShape(json: Uint8Array, { maxItems, maxJsonDepth }: ServiceLimits): boolean {
  return withTokens((tokens) => {
    const maxDepth = Math.max(maxJsonDepth, SPARE_CONTAINERS);
    const fault = lexDocument(json, tokens, maxDepth);
    if (fault) throw errorOfFault(json, fault, maxDepth);
    let containers = 0;
    for (let token = 0; token < tokens.count; token++) if (tokens.kind(token) >= Kind.Array) containers++;
    if (containers <= maxItems + SPARE_CONTAINERS) return tokens.count > 0;
    throw new ScrubdError("RESOURCE_EXHAUSTED", `the request has over ${maxItems} items (--max-items)`);
  });
}

function causeOf(type: protobuf.Type, { message, code }: NodeJS.ErrnoException): string {
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return "it is not UTF-8";
  if (message.startsWith("duplicate key")) return "an object has a key twice";
  const [, place, cause] = PLACE_AND_CAUSE.exec(message) ?? [];
  if (place === undefined) return "a bytes field is not base64";
  const found = type.parent?.lookup(place);
  const choices = found instanceof protobuf.Field ? found.resolvedType : found;
  if (cause === "unknown field" && choices instanceof protobuf.Type) {
    return `${place} has an unknown field; its fields are ${Object.keys(choices.fields).join(", ") || "none"}`;
  }
  return `${place}: ${cause}${choices instanceof protobuf.Enum ? `; there are ${Object.keys(choices.values).join(", ")}` : ""}`;
}

/** An unknown field is refused. To skip a misspelt `secrets` would let those through. */
export function binaryOf(type: protobuf.Type, json: Uint8Array, limits: ServiceLimits): Uint8Array {
  const hasValue = checkShape(json, limits);
  try {
    return type.encode(hasValue ? protojson.fromJsonString(type, decoder.decode(json)) : {}).finish();
  } catch (error) {
    throw invalid(`the body is not a valid ${type.name} in JSON: ${causeOf(type, error as Error)}`);
  }
}

function countMessages(type: protobuf.Type, reader: protobuf.Reader, end: number): number {
  let count = 1;
  while (reader.pos < end) {
    const tag = reader.tag();
    const inner = type.fieldsById[tag >>> 3].resolvedType;
    if (inner instanceof protobuf.Type) count += countMessages(inner, reader, reader.uint32() + reader.pos);
    else reader.skipType(tag & 7);
  }
  return count;
}

export function jsonOf(type: protobuf.Type, binary: Uint8Array): Uint8Array {
  const messages = countMessages(type, new protobuf.Reader(binary), binary.length);
  willAllocate(messages * BYTES_PER_MESSAGE + binary.length * BYTES_PER_BYTE);
  return Buffer.from(`${protojson.toJsonString(type, type.decode(binary))}\n`);
}
