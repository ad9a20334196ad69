// The proto file's messages and methods, for the daemon and the client alike. protobufjs generates the encoders and
// decoders when this module loads.
import { fileURLToPath } from "node:url";
import protobuf from "protobufjs";
import type { ErrorCode } from "../../errors.js";
import type * as messages from "./messages.js";

export const PROTO_PATH = fileURLToPath(new URL("../../../proto/scrubd/v1/scrubd.proto", import.meta.url));

export interface MessageType<Message> {
  encode(message: messages.Draft<Message>): Buffer;
  write(message: messages.Draft<Message>, writer: protobuf.Writer): protobuf.Writer;
  /** Throws on a malformed message. The bytes in the result are views of `encoded`. */
  decode(encoded: Uint8Array): Message;
}

const CONTENT_FIELDS = new Set(["text", "json", "prompt"]);

function readContentAsBytes(namespace: protobuf.Namespace): void {
  for (const type of namespace.nestedArray) {
    if (!(type instanceof protobuf.Type)) continue;
    for (const field of type.fieldsArray) {
      if (CONTENT_FIELDS.has(field.name)) Object.assign(field, { type: "bytes", bytes: true, resolved: false });
    }
    readContentAsBytes(type);
  }
}

const schema = protobuf.loadSync(PROTO_PATH).lookup("scrubd.v1") as protobuf.Namespace;
readContentAsBytes(schema);
schema.resolveAll();

function messageType<Message>(name: string, finish?: (decoded: Message) => void): MessageType<Message> {
  const type = schema.lookupType(name);
  return {
    encode: (message) => type.encode(message as object).finish(true) as Buffer,
    write: (message, writer) => type.encode(message as object, writer),
    decode(encoded) {
      const decoded = type.decode(encoded) as Message;
      finish?.(decoded);
      return decoded;
    },
  };
}

/** protobufjs decodes a uint64 as a Long. */
function makeFindingsPlain(reply: { findings: readonly messages.Finding[] }): void {
  reply.findings = reply.findings.map(({ rule, start, end, reportOnly, replacement, isJson, gaps }) => ({
    rule,
    start: Number(start),
    end: Number(end),
    ...(reportOnly && { reportOnly }),
    ...(replacement && { replacement }),
    ...(isJson && { isJson }),
    ...(gaps?.length && { gaps: gaps.map(Number) }),
  }));
}

export const sanitizeRequest = messageType<messages.SanitizeRequest>("SanitizeRequest");
export const sanitizeResponse = messageType<messages.SanitizeResponse>("SanitizeResponse", makeFindingsPlain);
export const batchRequest = messageType<messages.SanitizeBatchRequest>("SanitizeBatchRequest");
export const batchResponse = messageType<messages.SanitizeBatchResponse>("SanitizeBatchResponse", ({ results }) =>
  results.forEach(makeFindingsPlain),
);
export const streamRequest = messageType<messages.SanitizeStreamRequest>("SanitizeStreamRequest");
export const streamResponse = messageType<messages.SanitizeStreamResponse>("SanitizeStreamResponse", (reply) => {
  makeFindingsPlain(reply);
  reply.decidedBytes = Number(reply.decidedBytes);
});
export const promptRequest = messageType<messages.BuildPromptRequest>("BuildPromptRequest");
export const promptResponse = messageType<messages.BuildPromptResponse>("BuildPromptResponse", ({ sections }) =>
  sections.forEach(makeFindingsPlain),
);
export const profilesRequest = messageType<messages.ListProfilesRequest>("ListProfilesRequest");
export const profilesResponse = messageType<messages.ListProfilesResponse>("ListProfilesResponse");

export const SERVICE_NAME = "scrubd.v1.SanitizerService";

/** A grpc-js method definition whose serializers take drafts. */
export interface MethodDefinition<Request, Response> {
  readonly path: string;
  readonly requestStream: boolean;
  readonly responseStream: boolean;
  readonly requestSerialize: (request: messages.Draft<Request>) => Buffer;
  readonly requestDeserialize: (encoded: Buffer) => Request;
  readonly responseSerialize: (response: messages.Draft<Response>) => Buffer;
  readonly responseDeserialize: (encoded: Buffer) => Response;
}

function method<Request, Response>(
  name: string,
  request: MessageType<Request>,
  response: MessageType<Response>,
  streaming = false,
): MethodDefinition<Request, Response> {
  return {
    path: `/${SERVICE_NAME}/${name}`,
    requestStream: streaming,
    responseStream: streaming,
    requestSerialize: request.encode,
    requestDeserialize: request.decode,
    responseSerialize: response.encode,
    responseDeserialize: response.decode,
  };
}

export const SERVICE = {
  Sanitize: method("Sanitize", sanitizeRequest, sanitizeResponse),
  SanitizeBatch: method("SanitizeBatch", batchRequest, batchResponse),
  SanitizeStream: method("SanitizeStream", streamRequest, streamResponse, true),
  BuildPrompt: method("BuildPrompt", promptRequest, promptResponse),
  ListProfiles: method("ListProfiles", profilesRequest, profilesResponse),
};

export type MethodName = keyof typeof SERVICE;

/** gRPC's numbers for scrubd's error codes, here so that workers need not load grpc-js. */
export const STATUS_CODES: Readonly<Record<ErrorCode, number>> = {
  CANCELLED: 1,
  INVALID_ARGUMENT: 3,
  DEADLINE_EXCEEDED: 4,
  RESOURCE_EXHAUSTED: 8,
  INTERNAL: 13,
  UNAVAILABLE: 14,
};
