// OpenAI's Chat Completions and Responses, with the members that compatible servers add for reasoning.
import { under } from "../paths.js";
import type { Members, Shape } from "./shape.js";

export const openAiError: Shape["errorOf"] = (status, { code, message }) => ({
  error: {
    message,
    type: status < 500 ? "invalid_request_error" : "server_error",
    param: null,
    code: code.toLowerCase(),
  },
});

const KEPT_IN_MESSAGE = [
  "tool_call_id",
  "tool_calls.*.id",
  "tool_calls.*.extra_content.google.thought_signature",
  "audio.id|data",
  "content.*[type=image_url].image_url",
  "content.*[type=image_url].image_url.url",
  "content.*[type=input_audio].input_audio.data",
  "content.*[type=file].file.file_id",
  "images.*.image_url.url",
  "reasoning_details.*.id|signature",
  "reasoning_details.*[type=reasoning.encrypted].data",
  "thinking_blocks.*.signature",
  "thinking_blocks.*[type=redacted_thinking].data",
];
const CHAT_TEXT = ["content|refusal", "audio.transcript", "tool_calls.#.custom.input"];
const CHAT_ARGUMENTS = ["tool_calls.#.function.arguments", "function_call.arguments"];
const CHAT_TOOL_NAMES = ["tool_calls.#.function|custom.name", "function_call.name"];
const CHAT_REASONING = [
  "content.*.thinking",
  "content.*.thinking.*.text",
  "reasoning|reasoning_content",
  "reasoning_details.#.text|summary",
  "thinking_blocks.*.thinking",
];

export const CHAT: Shape = {
  route: /\/completions(?:\/[\w-]+)?$/,
  request: {
    kept: [
      "model|prompt_cache_key|seed|max_tokens|max_completion_tokens",
      ...under(
        ["messages.*"],
        [...KEPT_IN_MESSAGE, "reasoning_details.*[signature].text", "thinking_blocks.*[signature].thinking"],
      ),
    ],
    schema: ["tools.*.function.parameters", "functions.*.parameters", "response_format.json_schema.schema"],
    settings: ["tools|reasoning|thinking|logit_bias|provider|web_search_options"],
    file: ["messages.*.content.*[type=file].file.file_data"],
  },
  history: ["messages|tools.*"],
  reply: {
    whole: [
      ...under(
        ["choices.#.message", "data.*.choices.#.message"],
        [...CHAT_TEXT, ...CHAT_ARGUMENTS, ...CHAT_TOOL_NAMES],
      ),
      ...under(["choices.#.delta"], CHAT_TOOL_NAMES),
    ],
    text: [...under(["choices.#.delta"], [...CHAT_TEXT, "content.*.text"]), "choices.#.text"],
    arguments: under(["choices.#.delta"], CHAT_ARGUMENTS),
    reasoning: under(["choices.#.delta"], CHAT_REASONING),
    end: ["choices.#[finish_reason]", "[error]"],
    logprobs: ["choices.#.logprobs"],
  },
  opaqueInReply: { kept: ["id|model|system_fingerprint", ...under(["choices.*.message|delta"], KEPT_IN_MESSAGE)] },
  repeated: ["index", "type"],
  errorOf: openAiError,
};

const KEPT_IN_PART = [
  "[type=input_image|input_file].image_url|file_id|file_url",
  "[type=input_audio].input_audio.data",
  "[type=output_text].annotations.*.file_id|container_id",
];
const KEPT_IN_ITEM = [
  "id|call_id|approval_request_id|container_id|encrypted_content",
  "caller.caller_id",
  "pending_safety_checks|acknowledged_safety_checks.*.id",
  "[type=image_generation_call].result",
  "[type=computer_call_output].output.image_url|file_id",
  "[type=code_interpreter_call].outputs.*.url",
  "[type=program].fingerprint",
  ...under(["content.*", "[type=function_call_output|custom_tool_call_output].output.*"], KEPT_IN_PART),
];
const SIGNED_IN_ITEM = [
  "[type=reasoning][encrypted_content].summary|content.*.text",
  "[type=program][fingerprint].code",
];
const KEPT_IN_TOOL = [
  "vector_store_ids.*",
  "container",
  "container|environment.file_ids.*",
  "environment.container_id",
  "environment.skills.*.source.data",
  "input_image_mask.image_url|file_id",
];
/** The provider sends these to a tool's server, and does not show them to the model. */
const TOOL_CREDENTIALS = [
  "[type=mcp].authorization|server_url",
  "container|environment.network_policy.domain_secrets.*.value",
];
const TOOL_SCHEMAS = ["tools.*.parameters|output_schema|input_schema", "tools.*.tools.*.parameters|output_schema"];
const RESPONSE_IDS = [
  "id|model|previous_response_id|prompt_cache_key|conversation|max_output_tokens",
  "conversation|prompt.id",
];
const REPLY_ITEMS = ["output.*", "item", "response.output.*", "data.*"];
const [ARGUMENT_DELTAS, REASONING_DELTAS] = ["*_arguments", "reasoning*"];
const deltaTypes = (kinds: string): string => kinds.replace(/[^|]+/g, "response.$&.delta");
const deltaOf = (kinds: string): string => `[type=${deltaTypes(kinds)}].delta`;
/** By the type of a part or an item: the member that its deltas add to, and their kind. */
const GROWING: Readonly<Record<string, readonly [member: string, kind: string]>> = {
  output_text: ["text", "output_text"],
  refusal: ["refusal", "refusal"],
  summary_text: ["text", "reasoning_summary_text"],
  reasoning_text: ["text", "reasoning_text"],
  function_call: ["arguments", "function_call_arguments"],
  mcp_call: ["arguments", "mcp_call_arguments"],
  custom_tool_call: ["input", "custom_tool_call_input"],
  code_interpreter_call: ["code", "code_interpreter_call_code"],
};

const responsesDeltaFor: Shape["deltaFor"] = (event, keys, delta) => {
  const { item, part, ...members } = event;
  const { type } = keys.slice(0, -1).reduce((holder, key) => holder[key] as Members, event);
  const [, list, index] = keys;
  return {
    ...members,
    ...(item !== undefined && { item_id: (item as Members).id }),
    ...(index !== undefined && { [`${list}_index`]: index }),
    type: deltaTypes(GROWING[String(type).toLowerCase()][1]),
    delta,
  };
};

export const RESPONSES: Shape = {
  route: /\/(?:responses|conversations)(?:\/[\w-]+){0,2}$/,
  request: {
    kept: [
      ...RESPONSE_IDS,
      ...under(["input|items.*"], [...KEPT_IN_ITEM, ...SIGNED_IN_ITEM]),
      ...under(["tools.*"], [...KEPT_IN_TOOL, ...TOOL_CREDENTIALS]),
    ],
    schema: [...under(["", "input|items.*"], TOOL_SCHEMAS), "text.format.schema"],
    headers: ["tools.*[type=mcp].headers"],
    settings: ["tools|reasoning|context_management"],
    file: ["input|items.*.content|output.*[type=input_file].file_data"],
  },
  history: ["input|tools.*", "instructions"],
  reply: {
    whole: [
      ...under(["", "response"], ["output_text"]),
      ...under(REPLY_ITEMS, [
        "[type=message].content.*.text|refusal",
        "arguments|input|action|actions|operation|queries|name|namespace|server_label",
        "[type=*_output].output",
        "[type=code_interpreter_call].code",
      ]),
      "part[type=output_text|refusal].text|refusal",
      "[type=response.output_text.done].text",
      "[type=*.done].refusal|arguments|input|code|name|diff|command",
    ],
    opening: under(
      under(["[type=*.added]"], ["part", "item[!status=completed]", "item[!status=completed].content|summary.*"]),
      Object.entries(GROWING).map(([type, [member]]) => `[type=${type}].${member}`),
    ),
    // Each new tool brings deltas of its own.
    text: [`[!type=${deltaTypes(`audio|${ARGUMENT_DELTAS}|${REASONING_DELTAS}`)}]${deltaOf("*")}`],
    arguments: [deltaOf(ARGUMENT_DELTAS)],
    reasoning: [deltaOf(REASONING_DELTAS)],
    end: [
      "[type=*.done][output_index]",
      "[type=*.transcript.done|response.completed|*.incomplete|response.failed|error]",
    ],
    logprobs: ["logprobs", "part.logprobs", ...under(REPLY_ITEMS, ["content.*.logprobs"])],
  },
  opaqueInReply: {
    kept: [
      "item_id|partial_image_b64",
      deltaOf("audio"),
      ...under(["", "response"], RESPONSE_IDS),
      ...under(REPLY_ITEMS, KEPT_IN_ITEM),
    ],
    schema: under(["", "response"], [...TOOL_SCHEMAS, "text.format.schema"]),
  },
  repeated: [],
  deltaFor: responsesDeltaFor,
  errorOf: openAiError,
};
