// What the caller gets of a reply's text.
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import Anthropic from "@anthropic-ai/sdk";
import { describe, expect, test, vi } from "vitest";
import { cutter, eventStreamOf, PROVIDERS, SIGNATURE } from "./providers.js";
import {
  ENV_FILE,
  eventsIn,
  newKey,
  PASSWORD,
  PRIVATE_KEY,
  placeholdersOf,
  sendEvents,
  sendJson,
  startProxy,
  TOKEN,
  TRACES,
} from "./support.js";

const restoring = await startProxy();
const sanitizing = await startProxy(["--upstream-replies", "sanitize"]);
const PATHS = {
  chat: "/v1/chat/completions",
  responses: "/v1/responses",
  messages: "/v1/messages",
  gemini: "/v1/models/m:streamGenerateContent",
};
const ASK = { input: ENV_FILE };
const [password, token, key] = placeholdersOf((await restoring.send("/", ASK)).sent);

const chunk = (index, delta, finish_reason: string | null = null) => ({
  id: "c",
  choices: [{ index, delta, finish_reason }],
});
const calling = (index, piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] });
const streamed = async (proxy, path, events) =>
  (await proxy.send(path, ASK, (response) => sendEvents(response, events))).text;
const deltasOf = (text, index) =>
  eventsIn(text).flatMap(({ choices }) => choices.filter((choice) => choice.index === index).map(({ delta }) => delta));
const contentOf = (text, index = 0) =>
  deltasOf(text, index)
    .map(({ content = "" }) => content)
    .join("");
const argumentsOf = (text, call) =>
  deltasOf(text, 0).flatMap(({ tool_calls = [] }) =>
    tool_calls.filter(({ index }) => index === call).map((each) => each.function.arguments),
  );

/** The lists' items, taking turns. */
const interleaved = (...lists) =>
  Array.from({ length: Math.max(...lists.map(({ length }) => length)) }, (_, at) =>
    lists.flatMap((list) => list[at] ?? []),
  ).flat();

describe.each([
  ["restored", restoring, token, TOKEN],
  ["sanitized", sanitizing, TOKEN, "ghp_***"],
])("the text that opens a block is %s together with its deltas", (_how, proxy, written, wanted) => {
  const [start, rest] = [written.slice(0, 12), written.slice(12)];
  const inItem = { output_index: 0, item_id: "i" };

  test("in Messages", async () => {
    const opening = (index, text) => ({ type: "content_block_start", index, content_block: { type: "text", text } });
    const stop = (index) => ({ type: "content_block_stop", index });
    const delta = { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: `${rest} ` } };
    const events = [opening(0, `a ${start}`), delta, stop(0), opening(1, "ghp_a RED"), stop(1)];
    const sent = eventsIn(await streamed(proxy, PATHS.messages, events));
    const textOf = (block) =>
      sent.map(({ index, delta, content_block }) => (index === block && (delta ?? content_block)?.text) || "").join("");
    expect([textOf(0), textOf(1)]).toEqual([`a ${wanted} `, "ghp_a RED"]);
    expect(sent.filter(({ type }) => type === "content_block_start")).toHaveLength(2);
  });

  test.each([
    ["a part", { part: { type: "output_text", text: start }, content_index: 0 }, "output_text", 0],
    ["an item", { item: { type: "message", content: [{ type: "output_text", text: start }] } }, "output_text", 0],
    ["a call", { item: { type: "custom_tool_call", input: start } }, "custom_tool_call_input", undefined],
  ])("in Responses, for %s", async (_name, opening, kind, content_index) => {
    const events = [
      { type: `response.${"part" in opening ? "content_part" : "output_item"}.added`, ...inItem, ...opening },
      { type: `response.${kind}.delta`, ...inItem, content_index, delta: rest },
    ];
    const [{ part, item }, ...deltas] = eventsIn(await streamed(proxy, PATHS.responses, events));
    const first = item?.input ?? (part ?? item.content[0]).text;
    expect(first + deltas.map(({ delta }) => delta).join("")).toBe(wanted);
  });
});

describe("restoring", () => {
  test.each([1, 2, 7, 40])("choices and tool calls are kept apart, in deltas of up to %i", async (longest) => {
    const cut = cutter(longest, longest);
    const events = interleaved(
      cut(`a ${password}`).map((content) => chunk(0, { content })),
      cut(`{"b": "${password}"}`).map((content) => chunk(1, { content })),
      cut(`{"key": "${key}"}`).map((piece) => chunk(0, calling(0, piece))),
      cut(`{"t": ["${token}${password}"]}`).map((piece) => chunk(0, calling(1, piece))),
    );
    const text = await streamed(restoring, PATHS.chat, events);
    expect([contentOf(text, 0), JSON.parse(contentOf(text, 1))]).toEqual([`a ${PASSWORD}`, { b: PASSWORD }]);
    expect([0, 1].map((call) => JSON.parse(argumentsOf(text, call).join("")))).toEqual([
      { key: PRIVATE_KEY },
      { t: [TOKEN + PASSWORD] },
    ]);
  });

  test("only a possible start of a placeholder waits, and the headers do not", async () => {
    const upstream = new Promise<never>((resolve) => {
      restoring.answer = (response) =>
        resolve(response.writeHead(200, { "content-type": "text/event-stream" }) as never);
    });
    const replying = fetch(restoring.url + PATHS.chat, { method: "POST", body: JSON.stringify(ASK) });
    const response: { flushHeaders; write; end } = await upstream;
    response.flushHeaders();
    const reader = ((await replying).body as ReadableStream).getReader();
    const step = async (content) => {
      response.write(eventStreamOf([chunk(0, { content })]));
      return contentOf(Buffer.from((await reader.read()).value).toString());
    };
    expect([
      await step("a RE"),
      await step("AD "),
      await step(token.slice(0, -1)),
      await step(token.slice(-1)),
    ]).toEqual(["a ", "READ ", "", TOKEN]);
    response.end();
  });

  test("what was held back goes out before the event that ends it, or inside that if it has a delta", async () => {
    const events = [
      chunk(0, { role: "assistant", content: "PR" }),
      chunk(1, { content: "RE" }),
      chunk(0, {}, "stop"),
      chunk(1, { content: "D" }, "stop"),
      chunk(2, { content: "R" }),
      "[DONE]",
    ];
    expect(await streamed(restoring, PATHS.chat, events)).toBe(
      eventStreamOf([
        chunk(0, { role: "assistant", content: "P" }),
        chunk(1, { content: "" }),
        chunk(0, { content: "R" }),
        chunk(0, {}, "stop"),
        chunk(1, { content: "RED" }, "stop"),
        chunk(2, { content: "" }),
        chunk(2, { content: "R" }),
        "[DONE]",
      ]),
    );
  });

  test.each(Object.keys(PATHS))(
    "%s: reasoning keeps its placeholder, and every other copy is restored",
    async (name) => {
      const turnWith = (value) => ({
        reasoning: `think ${password}`,
        text: `say ${value}`,
        call: { id: "c", name: "n", input: { value } },
      });
      const provider = PROVIDERS[name];
      const uncut = (text) => [text];
      expect(await streamed(restoring, PATHS[name], provider.events(turnWith(password), uncut))).toBe(
        eventStreamOf(provider.events(turnWith(PASSWORD), uncut)),
      );
      const { text } = await restoring.send(PATHS[name], ASK, (response) =>
        sendJson(response, provider.whole(turnWith(password))),
      );
      expect(text).toBe(JSON.stringify(provider.whole(turnWith(PASSWORD))));
    },
  );

  test("unknown events, comments, ids, errors and foreign placeholders pass as they are", async () => {
    const foreign = {
      type: "content_block_delta",
      index: 0,
      delta: { type: "text_delta", text: "REDACTED_X_0123456789ab." },
    };
    const events = `: alive\n\nevent: new\nid: 7\ndata: {"a":\ndata:  "${token} ä"}\n\ndata: no JSON\n\n${eventStreamOf([foreign, { type: "error", error: { message: token } }])}{"error": 1}\n`;
    expect(await streamed(restoring, PATHS.messages, events)).toBe(events);
  });

  test("big numbers and spacing stay, and a number comes back as one", async () => {
    const replyWith = (pin) =>
      `{"content": [{"type": "tool_use", "input": {"id": 18446744073709551557,\n "pin": ${pin}}}]}`;
    const { text } = await restoring.send(PATHS.messages, { input: { password: 55207788 } }, (response, { body }) =>
      sendJson(response, replyWith(`"${placeholdersOf(body)}"`)),
    );
    expect(text).toBe(replyWith(55207788));
  });

  const spelt = JSON.stringify(PRIVATE_KEY).slice(1, -1);
  const keyFile = JSON.stringify({ private_key: `${PRIVATE_KEY}\n`, password: PASSWORD });
  test.each([
    ["source code", `const key = "${spelt}\\n";\n`],
    [".env", `KEY=${spelt}\nPORT=80\n`],
    [".env with quotes", `KEY="${spelt}"\nDB_PASSWORD="wr\\en5520x"\n`],
    [".env with line breaks", `KEY="${PRIVATE_KEY}"\n${ENV_FILE}`],
    ["JSON", keyFile],
    ["JSON with digits", '{"password":123456,"n":123456,"note":"\\u00e4\\/ 123456"}'],
    ["JSON with escapes twice", JSON.stringify({ private_key: spelt })],
    ["JSON behind line numbers", keyFile, `1\t${keyFile}`],
    ["a part of JSON", keyFile.slice(1), keyFile],
    ["JSON in a fence", `\`\`\`json\n${keyFile}\n\`\`\``],
    ["code that is like JSON", 'db = {"password": "wr\\en5520x"}'],
  ])("%s is written back as it was read", async (_, file, shown = file) => {
    // The model copies the end of what it was shown.
    const copyOf = ({ body }) => JSON.parse(body).input.slice(shown.length - file.length);
    const ask = async (path, answer) =>
      (await restoring.send(path, { input: shown }, (response, seen) => answer(response, copyOf(seen)))).text;
    const deltas = await ask(PATHS.chat, (response, content) =>
      sendEvents(response, [
        ...cutter(1, 5)(JSON.stringify({ content })).map((piece) => chunk(0, calling(0, piece))),
        ...cutter(1, 5)(content).map((content) => chunk(0, { content })),
      ]),
    );
    expect(restoring.seen[0].body).not.toMatch(TRACES);
    const chat = await ask(PATHS.chat, (response, content) =>
      sendJson(response, { choices: [{ message: { content, ...calling(0, JSON.stringify({ content })) } }] }),
    );
    const { message } = JSON.parse(chat).choices[0];
    const blocks = await ask(PATHS.messages, (response, content) =>
      sendJson(response, { content: [{ input: { content } }] }),
    );
    expect([
      JSON.parse(argumentsOf(deltas, 0).join("")).content,
      contentOf(deltas),
      JSON.parse(message.tool_calls[0].function.arguments).content,
      message.content,
      JSON.parse(blocks).content[0].input.content,
    ]).toEqual(Array(5).fill(file));
  });

  test("JSON in a fence stays valid", async () => {
    const fenceWith = (value) => `\`\`\`json\n${JSON.stringify({ value }, null, 1)}\n\`\`\``;
    const events = cutter(1, 3)(fenceWith(password)).map((content) => chunk(0, { content }));
    expect(contentOf(await streamed(restoring, PATHS.chat, events))).toBe(fenceWith(PASSWORD));
  });

  test.each(Object.keys(PATHS))("%s: a tool's name comes back", async (api) => {
    const turnWith = (value) => ({
      reasoning: "a",
      text: "b",
      call: { id: "c", name: `mcp__${value}__query`, input: {} },
    });
    const { events, whole } = PROVIDERS[api];
    const uncut = (text) => [text];
    expect(await streamed(restoring, PATHS[api], events(turnWith(token), uncut))).toBe(
      eventStreamOf(events(turnWith(TOKEN), uncut)),
    );
    const { text } = await restoring.send(PATHS[api], ASK, (response) => sendJson(response, whole(turnWith(token))));
    expect(JSON.parse(text)).toEqual(whole(turnWith(TOKEN)));
  });

  test.each([
    ["/v1/responses/r/input_items", (text) => ({ type: "message", content: [{ type: "input_text", text }] })],
    ["/v1/conversations/c/items", (output) => ({ type: "function_call_output", output })],
    ["/v1/threads/t/messages", (value) => ({ content: [{ type: "text", text: { value } }] })],
    ["/v1/chat/completions", (content) => ({ choices: [{ message: { content } }] })],
  ])("the list at %s is restored", async (path, itemOf) => {
    const { text } = await restoring.send(path, ASK, (response) => sendJson(response, { data: [itemOf(password)] }));
    expect(JSON.parse(text)).toEqual({ data: [itemOf(PASSWORD)] });
  });

  test.each([
    [
      "/v1/messages/batches/b/results",
      "application/binary",
      (text) => ({
        result: {
          message: {
            content: [
              { type: "thinking", thinking: token },
              { type: "text", text },
            ],
          },
        },
      }),
    ],
    ["/v1/other", "application/x-ndjson", (text) => ({ text })],
  ])("JSON Lines from %s are restored", async (path, type, lineOf) => {
    const linesWith = (value) =>
      Array(3)
        .fill(JSON.stringify(lineOf(value)))
        .join("\r\n");
    const { text } = await restoring.send(path, ASK, async (response) => {
      response.writeHead(200, { "content-type": type });
      for (const piece of cutter(1, 30)(linesWith(password))) await new Promise((done) => response.write(piece, done));
      response.end();
    });
    expect(text).toBe(linesWith(PASSWORD));
  });

  test("Gemini's stream as one list, and its arguments in parts", async () => {
    const listOf = (...parts) => parts.map((part) => ({ candidates: [{ content: { parts: [part] } }] }));
    const argument = (stringValue, willContinue?) => ({
      functionCall: { partialArgs: [{ jsonPath: "$.a", stringValue, willContinue }], willContinue: true },
    });
    const [start, rest] = [password.slice(0, 12), password.slice(12)];
    const list = listOf({ text: start }, { text: `${rest} R` }, argument(start, true), argument(rest));
    const { text } = await restoring.send(PATHS.gemini, ASK, (response) => sendJson(response, list));
    expect(JSON.parse(text)).toEqual(
      listOf({ text: "" }, { text: `${PASSWORD} R` }, argument("", true), argument(PASSWORD)),
    );
  });

  test("a stored response is restored on a GET, and so is all of another API's reply", async () => {
    const headers = newKey();
    const other = await restoring.send(
      "/api/chat",
      ASK,
      (response) => sendJson(response, { any: [password] }),
      headers,
    );
    const stored = await restoring.send(
      `${PATHS.responses}/resp_1`,
      undefined,
      (response) => sendJson(response, { output_text: token }),
      headers,
    );
    expect([JSON.parse(other.text), JSON.parse(stored.text)]).toEqual([{ any: [PASSWORD] }, { output_text: TOKEN }]);
  });

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ])("a reply in %s is read", async (encoding, compress) => {
    for (const [type, bodyWith] of [
      ["application/json", (content) => JSON.stringify({ choices: [{ message: { content } }] })],
      ["text/event-stream; charset=utf-8", (content) => eventStreamOf([chunk(0, { content })])],
    ] as const) {
      const { text } = await restoring.send(PATHS.chat, ASK, (response) =>
        response.writeHead(200, { "content-type": type, "content-encoding": encoding }).end(compress(bodyWith(token))),
      );
      expect(text).toBe(bodyWith(TOKEN));
    }
  });
});

test.each([
  ["restored", restoring, token, TOKEN],
  ["sanitized", sanitizing, TOKEN, "ghp_***"],
])("the deltas of a tool that the shapes do not name are %s", async (_, proxy, written, wanted) => {
  const type = "response.apply_patch_call_operation_diff";
  const events = [
    ...cutter(1, 5)(`+${written}`).map((delta) => ({ type: `${type}.delta`, output_index: 0, delta })),
    { type: `${type}.done`, output_index: 0, diff: `+${written}` },
  ];
  const got = eventsIn(await streamed(proxy, PATHS.responses, events));
  expect(got.map(({ delta, diff }) => delta ?? diff).join("")).toBe(`+${wanted}+${wanted}`);
});

test.each([
  ["restored", restoring, token, TOKEN],
  ["sanitized", sanitizing, TOKEN, "ghp_***"],
])("Anthropic's client gets a batch's results %s", async (_, proxy, written, wanted) => {
  const resultWith = (text) => ({ result: { message: { content: [{ type: "text", text }] } } });
  await proxy.send(PATHS.messages, ASK, undefined, { "x-api-key": "batches" });
  proxy.answer = (response, { url, headers }) =>
    url.endsWith("/results")
      ? response.end(`${JSON.stringify(resultWith(written))}\n`)
      : sendJson(response, { results_url: `http://${headers.host}${url}/results` });
  const client = new Anthropic({ apiKey: "batches", baseURL: proxy.url, maxRetries: 0 });
  const results: unknown[] = [];
  for await (const result of await client.messages.batches.results("b1")) results.push(result);
  expect(results).toEqual([resultWith(wanted)]);
});

describe("sanitizing", () => {
  test.each(Object.keys(PATHS))("%s: nothing is restored, and no copy of a secret is left", async (name) => {
    const turnWith = (value) => ({
      reasoning: `think ${value}`,
      text: `say ${value} ${password}`,
      call: { id: "c", name: "n", input: { value } },
    });
    const provider = PROVIDERS[name];
    const { text } = await sanitizing.send(PATHS[name], ASK, (response) =>
      sendJson(response, provider.whole(turnWith(TOKEN))),
    );
    expect(text).toBe(JSON.stringify(provider.whole(turnWith("ghp_***"))));
    const events = await streamed(sanitizing, PATHS[name], provider.events(turnWith(TOKEN), cutter(3, 6)));
    const pieces = [
      ...events.matchAll(
        /"(?:text|delta|content|thinking|reasoning_content|arguments|partial_json)":"((?:[^"\\]|\\.)*)"/g,
      ),
    ]
      .map(([, piece]) => piece)
      .join("");
    expect(pieces).toContain("say ghp_*** REDACTED_");
    expect(pieces + events).not.toContain(TOKEN.slice(4, 10));
    if (name !== "chat") expect(events).toContain(SIGNATURE);
  });

  test("deltas that are lists of parts spell one text with those that are strings", async () => {
    const events = cutter(
      1,
      3,
    )(TOKEN).map((text, at) => chunk(0, { content: at % 3 ? [{ type: "text", text }] : text }));
    const deltas = deltasOf(await streamed(sanitizing, PATHS.chat, events), 0);
    expect(deltas.map(({ content }) => content[0]?.text ?? content).join("")).toBe("ghp_***");
  });

  test.each([[5520], [{ text: "a" }], [["a"]], [[{ value: "a" }]]])(
    "a delta of %j breaks the stream off",
    async (content) => {
      await expect(streamed(sanitizing, PATHS.chat, [chunk(0, { content })])).rejects.toThrow();
    },
  );

  test("arguments go out as they come", async () => {
    const pieces = ['{"text": "one ', "two ", `${TOKEN} `, 'three"', "}"];
    const text = await streamed(
      sanitizing,
      PATHS.chat,
      pieces.map((piece) => chunk(0, calling(0, piece))),
    );
    const sent = argumentsOf(text, 0);
    expect([sent.join(""), sent.slice(0, 3).join("")]).toEqual([
      '{"text": "one two ghp_*** three"}',
      expect.stringContaining("ghp_***"),
    ]);
  });

  describe("arguments that Gemini streams by their paths", () => {
    const eventOf = (functionCall) => ({ candidates: [{ content: { parts: [{ functionCall }] } }] });
    const eventsOf = (parts) => [
      eventOf({ name: "n", willContinue: true }),
      ...parts.map((part) => eventOf({ partialArgs: [part], willContinue: true })),
      eventOf({}),
    ];
    const partsOf = (value, jsonPath = "$") => {
      if (typeof value === "string")
        return [
          ...cutter(1, 4)(value).map((stringValue) => ({ jsonPath, stringValue, willContinue: true })),
          { jsonPath },
        ];
      if (value === null) return [{ jsonPath, nullValue: "NULL_VALUE" }];
      if (typeof value !== "object") return [{ jsonPath, [value === !!value ? "boolValue" : "numberValue"]: value }];
      if (Object.keys(value).length === 0) return [{ jsonPath: jsonPath + (Array.isArray(value) ? "[]" : "") }];
      return Object.entries(value).flatMap(([key, member]) =>
        partsOf(member, jsonPath + (Array.isArray(value) ? `[${key}]` : `.${key}`)),
      );
    };
    const ask = (parts) => (response) => sendEvents(response, eventsOf(parts));

    test.each([
      { db: { password: "wren5520x", port: 5432 }, note: `ä "${TOKEN}"\n`, on: true, none: null, a: [], b: {} },
      {
        env: [
          { value: "wren5520x", name: "DB_PASSWORD" },
          { value: "80", name: "PORT" },
        ],
      },
      { password: 55207788, secret: { wren: ["5520x"] }, value: "last" },
      { args: ["mysql", "--password", "wren5520x"], file: btoa("DB_PASSWORD=wren5520x") },
    ])("lose what whole ones do, for the ai client: %j", async (args) => {
      const whole = await sanitizing.send(PATHS.gemini, ASK, (response) => sendJson(response, eventOf({ args })));
      sanitizing.answer = ask(partsOf(args));
      const model = createGoogleGenerativeAI({ apiKey: "k", baseURL: sanitizing.url })("m");
      const { stream } = await model.doStream({ prompt: [{ role: "user", content: [{ type: "text", text: "a" }] }] });
      const inputs: unknown[] = [];
      for await (const part of stream) if (part.type === "tool-call") inputs.push(JSON.parse(part.input));
      expect(inputs).toEqual([JSON.parse(whole.text).candidates[0].content.parts[0].functionCall.args]);
      expect(whole.text).not.toMatch(/5520/);
    });

    test("go out as they come", async () => {
      const { text } = await sanitizing.send(PATHS.gemini, ASK, ask(partsOf({ a: "one two five six" }).slice(0, -1)));
      const parts = eventsIn(text).flatMap(
        ({ candidates }) => candidates[0].content.parts[0].functionCall.partialArgs ?? [],
      );
      expect(parts.map(({ stringValue }) => stringValue).join("")).toBe("one two five six");
      expect(parts.length).toBeGreaterThan(3);
    });

    test.each([[["$.a", "$.b", "$.a"]], [["$.a[1]"]], [["$.a", "$.a.b"]], [["a"]]])(
      "break the stream off in the order %j",
      async (paths) => {
        const parts = paths.map((jsonPath) => ({ jsonPath, stringValue: "x", willContinue: true }));
        await expect(sanitizing.send(PATHS.gemini, ASK, ask(parts))).rejects.toThrow();
      },
    );
  });

  test("log probabilities, unknown events and comments give nothing away", async () => {
    const logprobs = { content: [{ token: "ghp_" }, { token: TOKEN.slice(4) }] };
    const eventsWith = (value, logprobs) =>
      `${eventStreamOf([{ choices: [{ index: 0, logprobs }] }, { type: "new", value }, value])}: ${value}\n\n`;
    expect(await streamed(sanitizing, PATHS.chat, eventsWith(TOKEN, logprobs))).toBe(eventsWith("ghp_***", null));
  });

  test.each([
    ["/v1/other", { "content-type": "text/event-stream" }, 502],
    [PATHS.chat, { "content-type": "application/x-ndjson" }, 502],
    [PATHS.chat, {}, 502],
    [PATHS.chat, { "content-type": "application/json", "content-encoding": "zstd" }, 502],
    [PATHS.chat, { "content-type": "application/json", "content-encoding": "gzip" }, 502],
    ["/v1/audio/speech", { "content-type": "audio/mpeg" }, 200],
  ])("a reply to %s with %j gets %i", async (path, headers, wanted) => {
    const { status, text } = await sanitizing.send(path, ASK, (response) =>
      response.writeHead(200, headers).end(TOKEN),
    );
    expect([status, text.includes(TOKEN)]).toEqual([wanted, wanted === 200]);
    await vi.waitFor(async () => expect(await sanitizing.daemon.metric("scrubd_buffered_bytes")).toBe(0));
  });
});
