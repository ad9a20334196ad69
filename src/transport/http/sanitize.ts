// `POST /v1/sanitize`: the body in, the sanitized body out.
import type { IncomingMessage, ServerResponse } from "node:http";
import { LINE_FEED } from "../../bytes.js";
import type { Format } from "../../formats/sanitize.js";
import { FORMATS, invalid } from "../../library/options.js";
import type { Method } from "../../service/call.js";
import type { Service } from "../../service/service.js";
import type { Options } from "../../service/session.js";
import { bodyLengthOf, charsetOf, mediaTypeOf } from "./body.js";
import { type HttpRefusal, refuse, requirePost, sendReply } from "./respond.js";
import { codec } from "./sanitize-codec.js";
import type { Route } from "./server.js";
import { StreamedCall } from "./streamed-call.js";
import { callWithBody } from "./whole-call.js";

const WHOLE: Method = { name: "HttpSanitize", codec, framingBytes: 0, isStream: false };
const STREAMED: Method = {
  ...WHOLE,
  name: "HttpSanitizeStream",
  isStream: true,
  staysInLine: (chunk) => !chunk.includes(LINE_FEED),
};

/** Any other type is text. That takes in curl's default, which says that the body is a form. */
const FORMAT_OF_TYPE: readonly [RegExp, Format][] = [
  [/[/+.-](?:ndjson|jsonl|json-?lines|ldjson|stream\+json)$/, "jsonl"],
  [/[/+-]json$/, "json"],
  [/[/-](?:csv|tsv|(?:comma|tab)-separated-values)$/, "csv"],
];
const TYPE_OF_FORMAT: Readonly<Record<Format, string>> = {
  text: "text/plain; charset=utf-8",
  json: "application/json; charset=utf-8",
  jsonl: "application/x-ndjson; charset=utf-8",
  csv: "text/csv; charset=utf-8",
};

/** Unicode in other encodings than UTF-8, and EBCDIC. */
const UNLIKE_ASCII = /^(?:(?:x-)?utf[-_]?(?:7|16|32)|ucs|unicode(?!-1-1-utf-8)|ebcdic|(?:ibm|cp)-?(?:037|500|1047)$)/;
const UNREADABLE_CHARSET: HttpRefusal = {
  code: "INVALID_ARGUMENT",
  message: "no rule can read this charset; send UTF-8",
  status: 415,
};

const PARAMETERS = ["profile", "format"];
const NO_PARAMETERS = new URLSearchParams();

/** A parameter that was ignored would let through what its sender believes is hidden. */
function parametersOf(query: string): URLSearchParams {
  if (query === "") return NO_PARAMETERS;
  const parameters = new URLSearchParams(query);
  for (const name of parameters.keys()) {
    if (!PARAMETERS.includes(name)) {
      throw invalid(
        `a parameter is unknown; there are ${PARAMETERS.join(", ")}. Known values never go in a URL: send them in the body of /scrubd.v1.SanitizerService/Sanitize`,
      );
    }
    if (parameters.getAll(name).length > 1) throw invalid(`the parameter ${name} is given twice`);
  }
  return parameters;
}

function formatOf(request: IncomingMessage, named: string | null): Format {
  if (named) {
    const format = named.toLowerCase() as Format;
    if (FORMATS.includes(format)) return format;
    throw invalid(`unknown format; there are ${FORMATS.join(", ")}`);
  }
  const type = mediaTypeOf(request);
  return FORMAT_OF_TYPE.find(([pattern]) => pattern.test(type))?.[1] ?? "text";
}

/** An answer that comes whole has a true status whatever happens, and needs no client that reads while it sends. */
function isOneCall(request: IncomingMessage, format: Format, maxMessageBytes: number): boolean {
  // HTTP/1.0 has no chunks, so a response that broke off would look whole.
  return format === "json" || request.httpVersion === "1.0" || (bodyLengthOf(request) ?? Infinity) <= maxMessageBytes;
}

function sanitizeBody(service: Service, request: IncomingMessage, response: ServerResponse, query: string): void {
  const parameters = parametersOf(query);
  const format = formatOf(request, parameters.get("format"));
  const charset = charsetOf(request);
  const profile = parameters.get("profile") ?? "";
  const params: Options = { profile, format, secrets: [], secretWords: [], findings: false };
  const type = TYPE_OF_FORMAT[format];
  const headers = { "content-type": charset === "utf-8" ? type : type.replace("utf-8", charset) };
  if (UNLIKE_ASCII.test(charset)) {
    refuse(response, UNREADABLE_CHARSET);
  } else if (isOneCall(request, format, service.settings.maxMessageBytes)) {
    callWithBody(service, response, {
      method: WHOLE,
      params,
      answer: ([output]) => sendReply(response, headers, output),
      refuse: (refusal) => refuse(response, refusal),
    });
  } else {
    new StreamedCall(service, response, STREAMED, params, headers);
  }
}

export function sanitizeRoute(service: Service): Route {
  for (const { name } of [WHOLE, STREAMED]) service.tally.ofMethod(name);
  return (request, response, path, query) => {
    if (path !== "/v1/sanitize") return false;
    if (requirePost(response)) sanitizeBody(service, request, response, query);
    return true;
  };
}
