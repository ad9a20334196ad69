// What each provider would send for one turn of a model, whole and as events. `cut` parts a text into deltas.

export interface Turn {
  readonly reasoning: string;
  readonly text: string;
  readonly call?: { readonly id: string; readonly name: string; readonly input: object };
}

/** A rule would hide it anywhere else. */
export const SIGNATURE = Buffer.from("password=signed5520x; and so on").toString("base64");

const USAGE = { input_tokens: 3, output_tokens: 5 };
const json = JSON.stringify;

const chat = {
  route: /chat\/completions$/,
  historyOf: ({ messages }) => messages,
  whole: ({ reasoning, text, call }: Turn) => ({
    id: "chatcmpl-1",
    object: "chat.completion",
    created: 1,
    model: "m",
    choices: [
      {
        index: 0,
        message: {
          role: "assistant",
          content: text,
          reasoning_content: reasoning,
          tool_calls: call && [
            { id: call.id, type: "function", function: { name: call.name, arguments: json(call.input) } },
          ],
        },
        finish_reason: call ? "tool_calls" : "stop",
      },
    ],
  }),
  events({ reasoning, text, call }: Turn, cut) {
    const chunk = (delta, finish_reason: string | null = null) => ({
      id: "chatcmpl-1",
      object: "chat.completion.chunk",
      created: 1,
      model: "m",
      choices: [{ index: 0, delta, finish_reason }],
    });
    const calling = call && [
      { index: 0, id: call.id, type: "function", function: { name: call.name, arguments: "" } },
      ...cut(json(call.input)).map((piece) => ({ index: 0, function: { arguments: piece } })),
    ];
    return [
      chunk({ role: "assistant", content: "" }),
      ...cut(reasoning).map((reasoning_content) => chunk({ reasoning_content })),
      ...cut(text).map((content) => chunk({ content })),
      ...(calling ?? []).map((each) => chunk({ tool_calls: [each] })),
      chunk({}, call ? "tool_calls" : "stop"),
      "[DONE]",
    ];
  },
};

const responses = {
  route: /responses$/,
  historyOf: ({ input }) => input,
  whole: ({ reasoning, text, call }: Turn) => ({
    id: "resp_1",
    object: "response",
    created_at: 1,
    model: "m",
    status: "completed",
    output: [
      {
        id: `rs_${call?.id}`,
        type: "reasoning",
        summary: [{ type: "summary_text", text: reasoning }],
        encrypted_content: SIGNATURE,
      },
      {
        id: `msg_${call?.id}`,
        type: "message",
        role: "assistant",
        status: "completed",
        content: [{ type: "output_text", text, annotations: [] }],
      },
      ...(call
        ? [
            {
              id: `fc_${call.id}`,
              type: "function_call",
              status: "completed",
              call_id: call.id,
              name: call.name,
              arguments: json(call.input),
            },
          ]
        : []),
    ] as Record<string, never>[],
    usage: USAGE,
  }),
  events(turn: Turn, cut) {
    const response = responses.whole(turn);
    const itemEvents = response.output.flatMap((item, output_index) => {
      const deltas = (type, text, key, more = {}) => [
        ...cut(text).map((delta) => ({ type: `${type}.delta`, delta, ...more })),
        { type: `${type}.done`, [key]: text, ...more },
      ];
      const inPart = (type, [part], index, inner) => [
        { type: `${type}.added`, part: { ...part, text: "" }, ...index },
        ...deltas(inner, part.text, "text", { ...index, logprobs: [] }),
        { type: `${type}.done`, part, ...index },
      ];
      const [empty, inside] = {
        reasoning: () => [
          { summary: [] },
          inPart("reasoning_summary_part", item.summary, { summary_index: 0 }, "reasoning_summary_text"),
        ],
        message: () => [{ content: [] }, inPart("content_part", item.content, { content_index: 0 }, "output_text")],
        function_call: () => [{ arguments: "" }, deltas("function_call_arguments", item.arguments, "arguments")],
      }[item.type as "message"]();
      return [
        { type: "output_item.added", item: { ...item, ...empty } },
        ...(inside as object[]).map((event) => ({ ...event, item_id: item.id })),
        { type: "output_item.done", item },
      ].map((event) => ({ ...event, output_index }));
    });
    const events = [
      { type: "created", response: { ...response, status: "in_progress", output: [] } },
      ...itemEvents,
      { type: "completed", response },
    ];
    return events.map((event: { type?: string }, sequence_number) => ({
      ...event,
      type: `response.${event.type}`,
      sequence_number,
    }));
  },
};

const messages = {
  route: /messages$/,
  historyOf: (request) => request.messages,
  whole: ({ reasoning, text, call }: Turn) => ({
    id: "msg_1",
    type: "message",
    role: "assistant",
    model: "m",
    content: [
      { type: "thinking", thinking: reasoning, signature: SIGNATURE },
      { type: "text", text },
      ...(call ? [{ type: "tool_use", ...call }] : []),
    ],
    stop_reason: call ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: USAGE,
  }),
  events(turn: Turn, cut) {
    const { content, stop_reason, ...message } = messages.whole(turn);
    const deltas = (type, key, text) => cut(text).map((piece) => ({ type, [key]: piece }));
    const blocks = [
      [
        { thinking: "", signature: "" },
        [...deltas("thinking_delta", "thinking", turn.reasoning), { type: "signature_delta", signature: SIGNATURE }],
      ],
      [{ text: "" }, deltas("text_delta", "text", turn.text)],
      [{ input: {} }, deltas("input_json_delta", "partial_json", json(turn.call?.input ?? {}))],
    ];
    return [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      ...content.flatMap((block, index) => [
        { type: "content_block_start", index, content_block: { ...block, ...blocks[index][0] } },
        { type: "ping" },
        ...blocks[index][1].map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: USAGE },
      { type: "message_stop" },
    ];
  },
};

const candidate = (parts, finishReason?) => ({
  candidates: [{ content: { role: "model", parts }, finishReason, index: 0 }],
  responseId: "r1",
});
const callParts = ({ call }: Turn) =>
  call ? [{ functionCall: { name: call.name, args: call.input }, thoughtSignature: SIGNATURE }] : [];

const gemini = {
  route: /enerateContent/,
  historyOf: ({ contents }) => contents,
  whole: (turn: Turn) =>
    candidate([{ text: turn.reasoning, thought: true }, { text: turn.text }, ...callParts(turn)], "STOP"),
  events(turn: Turn, cut) {
    const parts = [
      ...cut(turn.reasoning).map((text) => ({ text, thought: true })),
      ...cut(turn.text).map((text) => ({ text })),
      ...callParts(turn),
    ];
    return parts.map((part, at) => candidate([part], at === parts.length - 1 ? "STOP" : undefined));
  },
};

export const PROVIDERS = { chat, responses, messages, gemini };

/** Events that have a type are named by it. */
export function eventStreamOf(events, lineEnd = "\n"): string {
  const linesOf = (event) =>
    typeof event === "string"
      ? [`data: ${event}`]
      : [...(event.type ? [`event: ${event.type}`] : []), `data: ${json(event)}`];
  return events.flatMap((event) => [...linesOf(event), ""].map((line) => line + lineEnd)).join("");
}

/** Cuts a text into pieces of 1 to `longest` UTF-16 units, the same way for the same seed. */
export function cutter(seed: number, longest: number): (text: string) => string[] {
  let state = seed;
  return (text) => {
    const pieces: string[] = [];
    for (let at = 0; at < text.length; at += pieces[pieces.length - 1].length) {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      pieces.push(text.slice(at, at + 1 + ((state >>> 16) % longest)));
    }
    return pieces;
  };
}
