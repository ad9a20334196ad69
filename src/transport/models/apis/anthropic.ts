// Anthropic's Messages, also in batches and behind Vertex AI's paths.
import { under } from "../paths.js";
import type { Shape } from "./shape.js";

const ERROR_TYPES: Readonly<Record<number, string>> = { 404: "not_found_error", 413: "request_too_large" };

/** A block may stand in a tool's result, in a document, or in a fetched page. */
const BLOCKS = [
  "",
  "content.*",
  "source.content.*",
  "content.*.source.content.*",
  "content[type=web_fetch_result].content",
];
const KEPT_IN_BLOCK = [
  "id|tool_use_id|file_id",
  "caller.tool_id",
  "[type=thinking|compaction].signature",
  "[type=redacted_thinking].data",
  "[type=compaction].encrypted_content",
  "[type=web_search_tool_result].content.*.encrypted_content",
  "[type=*_tool_result].content.encrypted_content|encrypted_stdout",
  "[type=*_tool_result].content.content.*.file_id",
  "citations.*.encrypted_index|file_id",
  ...under(BLOCKS, [
    "[type=image|document].source[type=url|file].url|file_id",
    "[type=image].source[type=base64].data",
  ]),
];
const FILES_IN_BLOCK = under(BLOCKS, ["[type=document].source[type=base64].data"]);
const SIGNED_IN_BLOCK = ["[type=thinking][signature].thinking", "[type=compaction][signature].content"];
const REQUESTS = ["", "requests.*.params"];
const REPLY_BLOCKS = ["content.*", "message.content.*", "result.message.content.*", "content_block"];

export const MESSAGES: Shape = {
  // OpenAI's threads and stored completions have messages too.
  route:
    /(?<!\/(?:threads|completions)\/[^/]+)\/messages(?:\/count_tokens|\/batches(?:\/[\w-]+\/results)?)?$|:(?:streamR|r)awPredict$/,
  request: {
    kept: [
      "requests.*.custom_id",
      ...under(REQUESTS, [
        "model|max_tokens|container|fallback_credit_token",
        "container.id",
        "fallback_credit_token.token",
        // The provider sends these to a tool's server, and does not show them to the model.
        "mcp_servers.*.url|authorization_token",
        ...under(["messages.*.content.*"], [...KEPT_IN_BLOCK, ...SIGNED_IN_BLOCK]),
      ]),
    ],
    schema: under(REQUESTS, ["tools.*.input_schema", "output_format.schema", "output_config.format.schema"]),
    settings: under(REQUESTS, ["thinking|context_management|output_config|tools"]),
    file: under(under(REQUESTS, ["messages.*.content.*"]), FILES_IN_BLOCK),
  },
  history: ["messages|system|tools.*", "system"],
  reply: {
    whole: [
      ...under(REPLY_BLOCKS, ["[type=text].text", "citations.*.cited_text", "input|name|server_name"]),
      "incomplete_content.*.text|partial_json",
      "delta.citation.cited_text",
    ],
    opening: ["content_block[type=text].text", "content_block[type=thinking].thinking"],
    text: ["delta[type=text_delta].text"],
    arguments: ["delta[type=input_json_delta].partial_json"],
    reasoning: ["delta[type=thinking_delta].thinking"],
    end: ["[type=content_block_stop|message_delta|message_stop|error]", "delta[type=signature_delta]"],
  },
  opaqueInReply: {
    kept: [
      ...under(
        ["", "message", "result.message", "delta"],
        ["id|custom_id|model", "container.id", "stop_details.fallback_credit_token"],
      ),
      ...under(REPLY_BLOCKS, KEPT_IN_BLOCK),
      "delta.signature|encrypted_content",
      "delta.citation.encrypted_index|file_id",
    ],
    file: under(REPLY_BLOCKS, FILES_IN_BLOCK),
  },
  repeated: ["type"],
  deltaFor: ({ index }, [, key], text) => ({
    type: "content_block_delta",
    index,
    delta: { type: `${key}_delta`, [key]: text },
  }),
  errorOf: (status, { message }) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error"), message },
  }),
};
