// Gemini's generateContent, token counts and cached contents. A request may spell each key in either of two ways.
import { under } from "../paths.js";
import type { Shape } from "./shape.js";

/** Media may stand in a function's response too. */
const MEDIA_HOLDERS = ["", "functionResponse|function_response.parts.*"];
const KEPT_IN_PART = [
  "thoughtSignature|thought_signature",
  "functionCall|function_call|functionResponse|function_response|toolCall|toolResponse.id",
  "executableCode|codeExecutionResult.id",
  ...under(MEDIA_HOLDERS, ["fileData|file_data.fileUri|file_uri"]),
];
const SIGNED_IN_PART = ["[thought][thoughtSignature].text", "[thought][thought_signature].text"];
const REQUESTS = ["", "generateContentRequest|generate_content_request"];
/** A lone object may take the place of a list. */
const PARTS = under(
  REQUESTS,
  under(["contents.*", "contents", "systemInstruction|system_instruction"], ["parts.*", "parts"]),
);
const SCHEMAS = "responseSchema|response_schema|responseJsonSchema|response_json_schema";
/** Without `alt=sse`, a stream is one list of replies. */
const CANDIDATES = ["candidates.#", "*.candidates.#"];
const REPLY_PARTS = under(CANDIDATES, ["content.parts.*"]);

export const GEMINI: Shape = {
  route: /(?::|%3A)(?:generateContent|streamGenerateContent|countTokens)$|\/cachedContents$/i,
  request: {
    kept: [
      ...under(REQUESTS, ["model|cachedContent|cached_content|continuationToken"]),
      ...under(PARTS, [...KEPT_IN_PART, ...SIGNED_IN_PART]),
    ],
    schema: under(REQUESTS, [
      `tools.*.functionDeclarations|function_declarations.*.parameters|parametersJsonSchema|parameters_json_schema|response|${SCHEMAS}`,
      `generationConfig|generation_config.${SCHEMAS}`,
    ]),
    settings: under(REQUESTS, ["generationConfig|generation_config|toolConfig|tool_config|tools"]),
    file: under(PARTS, under(MEDIA_HOLDERS, ["inlineData|inline_data.data"])),
  },
  history: ["contents|tools.*", "systemInstruction"],
  reply: {
    whole: [
      ...under(REPLY_PARTS, ["functionCall|toolCall.args|name", "executableCode.code"]),
      ...under(CANDIDATES, ["groundingMetadata.groundingSupports.*.segment.text"]),
    ],
    text: under(REPLY_PARTS, ["[!thought].text"]),
    parts: under(REPLY_PARTS, ["functionCall.partialArgs"]),
    textInPart: under(REPLY_PARTS, ["functionCall.partialArgs.#.stringValue"]),
    reasoning: under(REPLY_PARTS, ["[thought].text"]),
    end: [
      ...under(CANDIDATES, ["[finishReason]"]),
      ...under(REPLY_PARTS, ["functionCall[!willContinue]", "functionCall.partialArgs.#[!willContinue]"]),
      "[error]",
    ],
    logprobs: under(CANDIDATES, ["logprobsResult"]),
  },
  opaqueInReply: {
    kept: [
      ...under(["", "*"], ["responseId|modelVersion|nextPageToken"]),
      ...under(CANDIDATES, ["continuationToken"]),
      ...under(REPLY_PARTS, KEPT_IN_PART),
    ],
    file: under(REPLY_PARTS, ["inlineData.data"]),
  },
  repeated: ["index", "role", "thought", "jsonPath", "willContinue"],
  errorOf: (status, { code, message }) => ({ error: { code: status, message, status: code } }),
};
