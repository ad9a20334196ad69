// The upstream's answer, in the caller's protocol. In the same protocol it goes back as it is. Across the two, what
// OTLP has a sender do stays the same: go on, retry after the same delay, or give the batch up.
import { status as Code } from "@grpc/grpc-js";
import protobuf from "protobufjs";
import { NO_BYTES } from "../../bytes.js";
import type { Encoding } from "../../formats/otlp/otlp.js";
import type { Headers } from "../upstream.js";
import { type Endpoint, MEDIA_TYPES } from "./endpoints.js";

export type CodeName = keyof typeof Code;

export interface HttpAnswer {
  readonly status: number;
  readonly headers: Headers;
  readonly body: Uint8Array;
}

export interface GrpcAnswer {
  readonly code: CodeName;
  readonly message: string;
  /** Besides the status and its message. Those that end in `-bin` are in base64. */
  readonly trailers: Headers;
  readonly body: Uint8Array;
}

export type Answer = HttpAnswer | GrpcAnswer;

/** Every signal's response has one layout, and the others are gRPC's own. */
const { root } = protobuf.parse(`syntax = "proto3";
  message Response { PartialSuccess partial_success = 1; }
  message PartialSuccess { int64 rejected = 1; string error_message = 2; }
  message Status { int32 code = 1; string message = 2; repeated Any details = 3; }
  message Any { string type_url = 1; bytes value = 2; }
  message RetryInfo { Duration retry_delay = 1; }
  message Duration { int64 seconds = 1; int32 nanos = 2; }`);

interface Messages {
  Response: { partialSuccess?: { rejected?: string; errorMessage?: string } };
  Status: { code?: number; message?: string; details?: { typeUrl?: string; value?: Uint8Array }[] };
  RetryInfo: { retryDelay?: { seconds?: string; nanos?: number } };
}

const RETRY_INFO_TYPE = "type.googleapis.com/google.rpc.RetryInfo";
const DETAILS_TRAILER = "grpc-status-details-bin";
/** Python's SDK looks here, and not in the details. */
const RETRY_INFO_TRAILER = "google.rpc.retryinfo-bin";
/** A gRPC client takes 8 KiB of trailers, where the message stands twice, and once percent-encoded. */
const MAX_MESSAGE_LENGTH = 400;

const RETRYABLE_STATUSES = [429, 502, 503, 504];
/** RESOURCE_EXHAUSTED too, but only with a RetryInfo. */
const RETRYABLE_CODES = ["CANCELLED", "DEADLINE_EXCEEDED", "ABORTED", "OUT_OF_RANGE", "UNAVAILABLE", "DATA_LOSS"];
/** Failures that are final. Each way, the first that fits counts. */
const FINAL: readonly (readonly [number, CodeName])[] = [
  [400, "INVALID_ARGUMENT"],
  [400, "FAILED_PRECONDITION"],
  [401, "UNAUTHENTICATED"],
  [403, "PERMISSION_DENIED"],
  [404, "UNIMPLEMENTED"],
  [404, "NOT_FOUND"],
  [409, "ALREADY_EXISTS"],
  [413, "RESOURCE_EXHAUSTED"],
  [500, "INTERNAL"],
];

function encode<Name extends keyof Messages>(name: Name, message: Messages[Name]): Buffer {
  const type = root.lookupType(name);
  return Buffer.from(type.encode(type.fromObject(message)).finish());
}

/** What does not decode says nothing. The status alone then decides. */
function decode<Name extends keyof Messages>(name: Name, bytes: Uint8Array): Messages[Name] {
  const type = root.lookupType(name);
  try {
    return type.toObject(type.decode(bytes), { longs: String });
  } catch {
    return {};
  }
}

function jsonOf(body: Uint8Array) {
  try {
    return Object(JSON.parse(Buffer.from(body).toString()));
  } catch {
    return {};
  }
}

/** Nothing if it has no RetryInfo. */
function retrySecondsOf({ trailers }: GrpcAnswer): number | undefined {
  const binary = (name: string) => (name in trailers ? Buffer.from(String(trailers[name]), "base64") : undefined);
  const { details } = decode("Status", binary(DETAILS_TRAILER) ?? NO_BYTES);
  const detail = details?.find(({ typeUrl }) => typeUrl === RETRY_INFO_TYPE);
  const info = detail ? (detail.value ?? NO_BYTES) : binary(RETRY_INFO_TRAILER);
  if (info === undefined) return undefined;
  const { seconds = 0, nanos = 0 } = decode("RetryInfo", info).retryDelay ?? {};
  return Math.max(0, Math.ceil(Number(seconds) + nanos / 1e9));
}

/** `Retry-After` is a number of seconds, or a date. */
function retryAfterOf({ headers }: HttpAnswer): number | undefined {
  const text = String(headers["retry-after"]);
  const seconds = /^\d{1,9}(?:\.\d+)?$/.test(text) ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}

export function outcomeOf(answer: Answer): "accepted" | "retryable" | "rejected" {
  if ("status" in answer) {
    if (answer.status < 300) return "accepted";
    return RETRYABLE_STATUSES.includes(answer.status) ? "retryable" : "rejected";
  }
  if (answer.code === "OK") return "accepted";
  const isThrottled = answer.code === "RESOURCE_EXHAUSTED" && retrySecondsOf(answer) !== undefined;
  return isThrottled || RETRYABLE_CODES.includes(answer.code) ? "retryable" : "rejected";
}

/** OTLP's body for a failure is a Status, in the request's encoding. */
export function httpFailure(status: number, code: CodeName, message: string, encoding: Encoding): HttpAnswer {
  const failure = { code: Code[code], message: message.toWellFormed() };
  const body = encoding === "json" ? Buffer.from(JSON.stringify(failure)) : encode("Status", failure);
  return { status, headers: { "content-type": MEDIA_TYPES[encoding] }, body };
}

function responseInJson(body: Uint8Array, endpoint: Endpoint): Uint8Array {
  const partial = decode("Response", body).partialSuccess;
  const partialSuccess = partial && { [endpoint.rejected]: partial.rejected, errorMessage: partial.errorMessage };
  return Buffer.from(JSON.stringify({ partialSuccess }));
}

export function asHttp(answer: Answer, endpoint: Endpoint, encoding: Encoding): HttpAnswer {
  if ("status" in answer) return answer;
  const { code, message } = answer;
  const outcome = outcomeOf(answer);
  if (outcome === "accepted") {
    const body = encoding === "json" ? responseInJson(answer.body, endpoint) : answer.body;
    return { status: 200, headers: { "content-type": MEDIA_TYPES[encoding] }, body };
  }
  if (outcome === "rejected")
    return httpFailure(FINAL.find(([, final]) => final === code)?.[0] ?? 500, code, message, encoding);
  const status = code === "RESOURCE_EXHAUSTED" ? 429 : code === "DEADLINE_EXCEEDED" ? 504 : 503;
  const failure = httpFailure(status, code, message, encoding);
  const seconds = retrySecondsOf(answer);
  if (seconds !== undefined) failure.headers["retry-after"] = String(seconds);
  return failure;
}

function isJson({ headers }: HttpAnswer): boolean {
  return String(headers["content-type"]).toLowerCase().startsWith(MEDIA_TYPES.json);
}

/** Some receivers answer protobuf with JSON, or with text. A gRPC client would take that for a failure. */
function responseInProtobuf(answer: HttpAnswer, endpoint: Endpoint): Uint8Array {
  if (!isJson(answer)) return encode("Response", decode("Response", answer.body));
  const { partialSuccess: partial } = jsonOf(answer.body);
  if (!partial) return NO_BYTES;
  const rejected = /^\d{1,18}$/.exec(partial[endpoint.rejected])?.[0];
  const errorMessage = typeof partial.errorMessage === "string" ? partial.errorMessage.toWellFormed() : undefined;
  return encode("Response", { partialSuccess: { rejected, errorMessage } });
}

function messageOf(answer: HttpAnswer): string {
  const { message } = isJson(answer) ? jsonOf(answer.body) : decode("Status", answer.body);
  if (typeof message !== "string" || message === "") return `the upstream answered with HTTP status ${answer.status}`;
  return message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed();
}

export function asGrpc(answer: Answer, endpoint: Endpoint): GrpcAnswer {
  if ("code" in answer) return answer;
  const outcome = outcomeOf(answer);
  if (outcome === "accepted")
    return { code: "OK", message: "", trailers: {}, body: responseInProtobuf(answer, endpoint) };
  const failure = { message: messageOf(answer), trailers: {}, body: NO_BYTES };
  if (outcome === "rejected")
    return { ...failure, code: FINAL.find(([status]) => status === answer.status)?.[1] ?? "UNKNOWN" };
  const seconds = retryAfterOf(answer);
  if (seconds === undefined) return { ...failure, code: "UNAVAILABLE" };
  const code = answer.status === 429 ? "RESOURCE_EXHAUSTED" : "UNAVAILABLE";
  const value = encode("RetryInfo", { retryDelay: { seconds: String(seconds) } });
  const details = [{ typeUrl: RETRY_INFO_TYPE, value }];
  const status = encode("Status", { code: Code[code], message: failure.message, details });
  const trailers = { [DETAILS_TRAILER]: status.toString("base64"), [RETRY_INFO_TRAILER]: value.toString("base64") };
  return { ...failure, code, trailers };
}
