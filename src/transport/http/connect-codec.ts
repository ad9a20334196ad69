// The unary methods as Connect carries them: gRPC's messages without their frames, or the same in JSON. This runs on any thread.
import protobuf from "protobufjs";
import { defineCodec, type Handler } from "../../service/operations.js";
import { ANSWERS } from "../grpc/codec.js";
import { PREFIX_BYTES } from "../grpc/frame.js";
import { type MethodName, PROTO_PATH, SERVICE_NAME } from "../grpc/schema.js";
import { binaryOf, jsonOf } from "./proto-json.js";

export type MessageForm = "json" | "proto";

/** As the proto file has it. The gRPC codec's copy reads strings as bytes, which JSON would take for base64. */
const service = protobuf.loadSync(PROTO_PATH).resolveAll().root.lookupService(SERVICE_NAME);

export const UNARY_METHODS = service.methodsArray.filter(({ requestStream }) => !requestStream);

function handlerOf({ name, resolvedRequestType, resolvedResponseType }: protobuf.Method): Handler<MessageForm> {
  return ([body], operations, form) => {
    const request = form === "json" ? binaryOf(resolvedRequestType as protobuf.Type, body, operations.limits) : body;
    const reply = ANSWERS[name as MethodName]([request], operations)[0].subarray(PREFIX_BYTES);
    return [form === "json" ? jsonOf(resolvedResponseType as protobuf.Type, reply) : reply];
  };
}

export const codec = defineCodec(
  import.meta.url,
  Object.fromEntries(UNARY_METHODS.map((method) => [method.name, handlerOf(method)])),
);
