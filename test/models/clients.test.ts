// The providers' own clients, and the AI SDK, hold a conversation through the proxy.
import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { generateText, jsonSchema, stepCountIs, streamText, tool } from "ai";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { cutter, eventStreamOf, PROVIDERS, SIGNATURE, type Turn } from "./providers.js";
import { ENV_FILE, PASSWORD, PRIVATE_KEY, placeholdersOf, sendJson, startProxy, TOKEN, TRACES } from "./support.js";

const restoring = await startProxy();
const sanitizing = await startProxy(["--upstream-replies", "sanitize"]);

const SCHEMA = { type: "object" as const, properties: { password: { type: "string" as const, title: "Password" } } };
const NAMES = ["read", "deploy"];

/** Each asks, runs the tools that the model calls until it calls none, and gives the text of each turn. */
const CLIENTS = {
  async "openai, Chat Completions"({ url, apiKey, streams, ask, run }) {
    const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey }).chat;
    const tools = NAMES.map((name) => ({ type: "function" as const, function: { name, parameters: SCHEMA } }));
    const request = {
      model: "m",
      tools,
      messages: [{ role: "user", content: ask }] as OpenAI.ChatCompletionMessageParam[],
    };
    for (const texts: unknown[] = []; ; ) {
      const [{ message }] = (
        await (streams ? completions.stream(request).finalChatCompletion() : completions.create(request))
      ).choices;
      texts.push(message.content);
      const call = message.tool_calls?.[0];
      if (call?.type !== "function") return texts;
      request.messages.push(message, {
        role: "tool",
        tool_call_id: call.id,
        content: run(JSON.parse(call.function.arguments)),
      });
    }
  },

  async "openai, Responses"({ url, apiKey, streams, ask, run }) {
    const { responses } = new OpenAI({ baseURL: `${url}/v1`, apiKey });
    const tools = NAMES.map((name) => ({ type: "function" as const, name, parameters: SCHEMA, strict: false }));
    const request = { model: "m", tools, input: [{ role: "user", content: ask }] as OpenAI.Responses.ResponseInput };
    for (const texts: unknown[] = []; ; ) {
      let deltas = "";
      const add = ({ delta }) => (deltas += delta);
      const { output } = await (streams
        ? responses.stream(request).on("response.output_text.delta", add).finalResponse()
        : responses.create(request));
      const [, message, call] = output as OpenAI.Responses.ResponseOutputItem[];
      const { text } = (message as OpenAI.Responses.ResponseOutputMessage).content[0] as { text: string };
      expect(deltas).toBe(streams ? text : "");
      texts.push(text);
      if (call?.type !== "function_call") return texts;
      request.input.push(...(output as never[]), {
        type: "function_call_output",
        call_id: call.call_id,
        output: run(JSON.parse(call.arguments)),
      });
    }
  },

  async "@anthropic-ai/sdk"({ url, apiKey, streams, ask, run }) {
    const { messages } = new Anthropic({ baseURL: url, apiKey, authToken: null });
    const tools = NAMES.map((name) => ({ name, input_schema: SCHEMA }));
    const request = {
      model: "m",
      max_tokens: 1000,
      tools,
      messages: [{ role: "user", content: ask }] as Anthropic.MessageParam[],
    };
    for (const texts: unknown[] = []; ; ) {
      const { content } = await (streams ? messages.stream(request).finalMessage() : messages.create(request));
      const [, text, call] = content;
      texts.push(text.type === "text" && text.text);
      if (call?.type !== "tool_use") return texts;
      const result = { type: "tool_result" as const, tool_use_id: call.id, content: run(call.input) };
      request.messages.push({ role: "assistant", content }, { role: "user", content: [result] });
    }
  },

  async "@google/genai"({ url, apiKey, streams, ask, run }) {
    const functionDeclarations = NAMES.map((name) => ({ name, parametersJsonSchema: SCHEMA }));
    const { chats } = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl: url } });
    const chat = chats.create({ model: "m", config: { tools: [{ functionDeclarations }] } });
    for (let message = ask, texts: unknown[] = []; ; ) {
      const replies = streams ? await chat.sendMessageStream({ message }) : [await chat.sendMessage({ message })];
      const parts: { text?: string; thought?: boolean; functionCall?: { name?: string; args?: object } }[] = [];
      for await (const { candidates } of replies) parts.push(...(candidates?.[0].content?.parts ?? []));
      texts.push(parts.map(({ text = "", thought }) => (thought ? "" : text)).join(""));
      const call = parts.at(-1)?.functionCall;
      if (!call) return texts;
      message = { functionResponse: { name: call.name, response: { output: run(call.args) } } };
    }
  },

  "ai, Chat Completions": withAiSdk((url, apiKey) => createOpenAI({ baseURL: `${url}/v1`, apiKey }).chat("m")),
  "ai, Responses": withAiSdk((url, apiKey) => createOpenAI({ baseURL: `${url}/v1`, apiKey }).responses("m")),
  "ai, Messages": withAiSdk((url, apiKey) => createAnthropic({ baseURL: `${url}/v1`, apiKey })("m")),
  "ai, Gemini": withAiSdk((url, apiKey) => createGoogleGenerativeAI({ baseURL: `${url}/v1beta`, apiKey })("m")),
};

function withAiSdk(modelOf) {
  return async ({ url, apiKey, streams, ask, run }) => {
    const tools = Object.fromEntries(
      NAMES.map((name) => [name, tool({ inputSchema: jsonSchema(SCHEMA), execute: async (input) => run(input) })]),
    );
    const options = {
      model: modelOf(url, apiKey),
      prompt: ask,
      tools,
      stopWhen: stepCountIs(5),
      maxOutputTokens: 1000,
      providerOptions: { openai: { store: false } },
    };
    const steps = await (streams ? streamText(options) : await generateText(options)).steps;
    return steps.map(({ text }) => text);
  };
}

/** Answers as the provider that the path is for would, with its deltas and its bytes cut at random. */
function asModel(proxy, turnOf: (body: string) => Turn, seed: number): void {
  proxy.seen = [];
  proxy.answer = async (response, { url, body }) => {
    const provider = providerOf(url);
    if (!JSON.parse(body).stream && !url.includes("alt=sse")) return sendJson(response, provider.whole(turnOf(body)));
    const stream = eventStreamOf(provider.events(turnOf(body), cutter(seed, 9)), seed % 2 ? "\n" : "\r\n");
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const piece of cutter(seed, 900)(Buffer.from(stream).toString("latin1"))) {
      response.write(piece, "latin1");
      await nextTurn();
    }
    response.end();
  };
}

const providerOf = (url: string) =>
  Object.values(PROVIDERS).find(({ route }) => route.test(url)) as typeof PROVIDERS.chat;
const deployInput = ([password, token, key]: string[]) => ({
  password,
  run: `gh --token ${token}`,
  key,
  file: JSON.stringify({ key }),
});
const usingText = ([password, token]: string[]) =>
  `🔑 I will use ${password} and ${token}. REDACTED_ stays, as does PR`;
const cases = Object.entries(CLIENTS).flatMap(([name, converse]) =>
  [false, true].map((streams) => ({ name, converse, streams })),
);

describe.each(cases.map((each, seed) => ({ ...each, seed })))(
  "$name, streamed: $streams",
  ({ converse, streams, seed }) => {
    test("the model sees no secret, and the tool gets the real ones", async () => {
      let placeholders: string[] = [];
      asModel(
        restoring,
        (body) => {
          if (restoring.seen.length === 1)
            return { reasoning: "Look first.", text: "Reading.", call: { id: "call_1", name: "read", input: {} } };
          if (restoring.seen.length > 2) return { reasoning: "It worked.", text: `Done with ${placeholders[0]}` };
          placeholders = placeholdersOf(body);
          const call = { id: "call_2", name: "deploy", input: deployInput(placeholders) };
          return { reasoning: `Try ${placeholders[0]}.`, text: usingText(placeholders), call };
        },
        seed,
      );
      const inputs: unknown[] = [];
      const run = (input) => (inputs.push(input) === 1 ? ENV_FILE : `let ${PASSWORD} in`);
      const client = { url: restoring.url, apiKey: randomUUID(), streams, run };
      const secrets = [PASSWORD, TOKEN, PRIVATE_KEY];

      // Long enough that later turns skip it.
      expect(await converse({ ...client, ask: "Deploy with care. ".repeat(500) })).toEqual([
        "Reading.",
        usingText(secrets),
        `Done with ${PASSWORD}`,
      ]);
      expect(inputs).toEqual([{}, deployInput(secrets)]);
      const [, second, third] = restoring.seen.map(({ url, body }) => providerOf(url).historyOf(JSON.parse(body)));
      expect(third.slice(0, second.length)).toEqual(second);
      expect(placeholdersOf(JSON.stringify(third))).toEqual(placeholders);
      expect(JSON.stringify(third)).toContain(`let ${placeholders[0]} in`);
      if (!/completions/.test(restoring.seen[0].url)) expect(JSON.stringify(third)).toContain(SIGNATURE);

      // A new conversation from a summary, in which nothing says what the value is.
      expect(await converse({ ...client, ask: `Earlier, ${PASSWORD} worked.` })).toEqual([`Done with ${PASSWORD}`]);
      expect(restoring.seen[3].body).toContain(`Earlier, ${placeholders[0]} worked.`);
      for (const { body, headers } of restoring.seen) {
        expect(body).not.toMatch(TRACES);
        expect(JSON.stringify(headers)).toContain(client.apiKey);
      }
    });

    test("with sanitized replies, the app sees no secret", async () => {
      const input = { password: 55207788, run: `gh --token ${TOKEN} -v`, key: PRIVATE_KEY, n: 1 };
      const first = {
        reasoning: `Use ${TOKEN}`,
        text: `It is ${TOKEN}`,
        call: { id: "call_1", name: "deploy", input },
      };
      asModel(
        sanitizing,
        () => (sanitizing.seen.length === 1 ? first : { reasoning: "So.", text: `🔑 ${PRIVATE_KEY} ends` }),
        seed,
      );
      const inputs: unknown[] = [];
      const run = (given) => String(inputs.push(given));

      const texts = await converse({ url: sanitizing.url, apiKey: "k", streams, ask: "Tell me.", run });
      expect(texts).toEqual(["It is ghp_***", "🔑 [REDACTED:private-key] ends"]);
      expect(inputs).toEqual([
        { password: "[REDACTED:credential]", run: "gh --token ghp_*** -v", key: "[REDACTED:private-key]", n: 1 },
      ]);
      expect(sanitizing.seen[1].body).not.toMatch(TRACES);
    });
  },
);

test("each client reads the proxy's own refusal as its provider's error", async () => {
  restoring.answer = (response) => response.writeHead(307, { location: "/elsewhere" }).end();
  const { url } = restoring;
  const message = "scrubd: the upstream's reply is a redirect (307), which is not followed";
  await expect(new OpenAI({ baseURL: url, apiKey: "k", maxRetries: 0 }).models.list()).rejects.toMatchObject({
    status: 502,
    type: "server_error",
    error: { message },
  });
  await expect(new Anthropic({ baseURL: url, apiKey: "k", maxRetries: 0 }).models.list()).rejects.toMatchObject({
    status: 502,
    error: { type: "error", error: { type: "api_error", message } },
  });
  await expect(
    new GoogleGenAI({ apiKey: "k", vertexai: false, httpOptions: { baseUrl: url } }).models.list(),
  ).rejects.toMatchObject({
    status: 502,
    message: JSON.stringify({ error: { code: 502, message, status: "UNAVAILABLE" } }),
  });
});
