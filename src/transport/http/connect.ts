// `POST /scrubd.v1.SanitizerService/METHOD`: the unary methods, in the Connect protocol.
import type { IncomingMessage, ServerResponse } from "node:http";
import { invalid } from "../../library/options.js";
import type { Method, Refusal } from "../../service/call.js";
import type { Service } from "../../service/service.js";
import { SERVICE_NAME } from "../grpc/schema.js";
import { mediaTypeOf } from "./body.js";
import { codec, type MessageForm, UNARY_METHODS } from "./connect-codec.js";
import { type HttpRefusal, refuse, requirePost, sendReply } from "./respond.js";
import type { Route } from "./server.js";
import { callWithBody } from "./whole-call.js";

const PREFIX = `/${SERVICE_NAME}/`;
const METHODS = new Map<string, Method>(
  UNARY_METHODS.map(({ name }) => [name, { name, codec, framingBytes: 0, isStream: false }]),
);

/** Besides Connect's own two: what curl, fetch and Python send when they are not told a type. */
const FORM_OF_TYPE = new Map<string, MessageForm>([
  ["application/proto", "proto"],
  ["application/json", "json"],
  ["application/x-www-form-urlencoded", "json"],
  ["text/plain", "json"],
  ["", "json"],
]);
const TYPES = "application/json, application/proto";

const UNKNOWN_TYPE: HttpRefusal = {
  code: "UNIMPLEMENTED",
  message: `unsupported content type; there are ${TYPES}`,
  status: 415,
};
const NO_SUCH_METHOD: HttpRefusal = {
  code: "UNIMPLEMENTED",
  message: `the methods here are ${[...METHODS.keys()].join(", ")}; to stream, POST to /v1/sanitize, or use gRPC`,
  status: 404,
};

function timeoutOf({ headers }: IncomingMessage): number | undefined {
  const timeout = headers["connect-timeout-ms"];
  if (timeout === undefined) return undefined;
  if (/^\d{1,10}$/.test(String(timeout))) return Number(timeout);
  throw invalid("Connect-Timeout-Ms must be a whole number of at most 10 digits");
}

/** Connect gives each code one status. */
function inConnect({ code, message }: Refusal): HttpRefusal {
  return { code, message, status: code === "RESOURCE_EXHAUSTED" ? 429 : undefined };
}

function callMethod(service: Service, response: ServerResponse, method: Method, form: MessageForm): void {
  callWithBody(service, response, {
    method,
    params: form,
    timeoutMs: timeoutOf(response.req),
    answer: ([reply]) => sendReply(response, { "content-type": `application/${form}` }, reply),
    refuse: (refusal) => refuse(response, inConnect(refusal)),
  });
}

export function connectRoute(service: Service): Route {
  return (request, response, path, query) => {
    if (!path.startsWith(PREFIX)) return false;
    if (!requirePost(response)) return true;
    if (query !== "") throw invalid("these methods take no parameters in the URL; options go in the body");
    const method = METHODS.get(path.slice(PREFIX.length));
    const form = FORM_OF_TYPE.get(mediaTypeOf(request));
    if (method === undefined) refuse(response, NO_SUCH_METHOD);
    else if (form === undefined) refuse(response, UNKNOWN_TYPE, { "accept-post": TYPES });
    else callMethod(service, response, method, form);
    return true;
  };
}
