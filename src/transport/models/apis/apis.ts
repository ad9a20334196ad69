// The shapes compiled, and which of them a request is for.
import type { IncomingHttpHeaders } from "node:http";
import { compilePaths, type PathNode } from "../paths.js";
import { MESSAGES } from "./anthropic.js";
import { GEMINI } from "./gemini.js";
import { CHAT, openAiError, RESPONSES } from "./openai.js";
import type { OpaqueRole, ReplyRole, Shape } from "./shape.js";

export interface Api extends Pick<Shape, "route" | "repeated" | "deltaFor" | "errorOf"> {
  readonly name: string;
  readonly request: PathNode<OpaqueRole>;
  readonly history: PathNode<"message">;
  readonly reply: PathNode<ReplyRole>;
  /** Its deltas are among what is kept, since they are sanitized across events. */
  readonly opaqueInReply: PathNode<OpaqueRole>;
}

export type ApiName = keyof typeof APIS;

const OTHER: Shape = {
  route: /^/,
  request: {},
  history: [],
  reply: { whole: [""] },
  opaqueInReply: {},
  repeated: [],
  errorOf: openAiError,
};

function compile(name: string, shape: Shape): Api {
  const { request, history, reply, opaqueInReply } = shape;
  const kept = [
    opaqueInReply.kept,
    reply.text,
    reply.arguments,
    reply.reasoning,
    reply.opening,
    reply.textInPart,
  ].flatMap((paths) => paths ?? []);
  return {
    ...shape,
    name,
    request: compilePaths(request),
    history: compilePaths({ message: history }),
    reply: compilePaths(reply),
    opaqueInReply: compilePaths({ ...opaqueInReply, kept }),
  };
}

/** The first whose route fits is taken. */
export const APIS = {
  messages: compile("messages", MESSAGES),
  chat: compile("chat", CHAT),
  responses: compile("responses", RESPONSES),
  gemini: compile("gemini", GEMINI),
  other: compile("other", OTHER),
};

export function apiNameOf(path: string): ApiName {
  return (Object.keys(APIS) as ApiName[]).find((name) => APIS[name].route.test(path)) as ApiName;
}

/** On a path that no shape knows, the headers tell whose client it is. */
export function errorShapeOf(name: ApiName, headers: IncomingHttpHeaders): Shape["errorOf"] {
  if (name !== "other") return APIS[name].errorOf;
  if (headers["anthropic-version"]) return MESSAGES.errorOf;
  return headers["x-goog-api-key"] || headers["x-goog-api-client"] ? GEMINI.errorOf : OTHER.errorOf;
}
