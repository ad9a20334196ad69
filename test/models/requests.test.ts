// What the upstream is sent.
import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { SIGNATURE } from "./providers.js";
import {
  ENV_FILE,
  newKey,
  PASSWORD,
  PRIVATE_KEY,
  placeholdersOf,
  sendJson,
  startProxy,
  TOKEN,
  TRACES,
} from "./support.js";

const proxy = await startProxy();
const [CHAT, RESPONSES, MESSAGES, GEMINI] = [
  "/v1/chat/completions",
  "/v1/responses",
  "/v1/messages",
  "/v1beta/models/m:generateContent",
];
const saying = (...texts) => ({ messages: texts.map((content) => ({ role: "user", content })) });
const inBlock = (block) => saying([block]);
const inPart = (part) => ({ contents: [{ role: "user", parts: [part] }] });
const base64 = (text) => Buffer.from(text).toString("base64");
const textsOf = ({ sent }) =>
  JSON.parse(sent).messages.map(({ content }) => content.replace(/REDACTED_\w+_[\da-f]{12}/g, "#"));
const echo = (text) => (response) => sendJson(response, { choices: [{ message: { content: text } }] });
const replyOf = ({ text }) => JSON.parse(text).choices[0].message.content;

describe("what a shape calls opaque", () => {
  const SIGNED_URL = `https://files.example/a.png?token=${TOKEN}`;

  test.each([
    [
      CHAT,
      {
        messages: [
          { role: "tool", tool_call_id: TOKEN },
          { tool_calls: [{ id: TOKEN }], audio: { id: TOKEN } },
        ],
      },
    ],
    [CHAT, inBlock({ type: "image_url", image_url: { url: SIGNED_URL } })],
    [CHAT, inBlock({ type: "input_audio", input_audio: { data: SIGNATURE } })],
    [CHAT, inBlock({ type: "file", file: { file_data: `data:application/pdf;base64,${SIGNATURE}`, file_id: TOKEN } })],
    [CHAT, inBlock({ type: "file", file: { file_data: base64(`%PDF-1.7 ${TOKEN}`) } })],
    [
      RESPONSES,
      { input: [{ type: "reasoning", id: TOKEN, encrypted_content: SIGNATURE, summary: [{ text: TOKEN }] }] },
    ],
    [
      RESPONSES,
      {
        input: [
          { type: "function_call_output", call_id: TOKEN, output: [{ type: "input_image", image_url: SIGNED_URL }] },
        ],
      },
    ],
    [
      RESPONSES,
      {
        previous_response_id: TOKEN,
        tools: [
          {
            type: "mcp",
            authorization: TOKEN,
            headers: { Authorization: `Bearer ${TOKEN}`, "X-Api-Key": TOKEN, DOCS_API_KEY: "wren5520x" },
          },
        ],
      },
    ],
    [MESSAGES, inBlock({ thinking: `I made up ${TOKEN}`, signature: SIGNATURE, type: "thinking" })],
    [MESSAGES, inBlock({ type: "redacted_thinking", data: SIGNATURE })],
    [
      MESSAGES,
      inBlock({
        type: "tool_result",
        tool_use_id: TOKEN,
        content: [{ type: "image", source: { type: "base64", data: SIGNATURE } }],
      }),
    ],
    [
      `${MESSAGES}/batches`,
      { requests: [{ params: inBlock({ type: "document", source: { type: "url", url: SIGNED_URL } }) }] },
    ],
    [MESSAGES, { mcp_servers: [{ url: SIGNED_URL, authorization_token: TOKEN }] }],
    [GEMINI, inPart({ text: TOKEN, thought: true, thoughtSignature: SIGNATURE })],
    [GEMINI, inPart({ inline_data: { mime_type: "IMAGE/png", data: SIGNATURE } })],
    [
      GEMINI,
      inPart({ functionResponse: { id: TOKEN, parts: [{ inlineData: { data: SIGNATURE, mimeType: "audio/wav" } }] } }),
    ],
  ])("stays on %s, and only there: %j", async (path, request) => {
    const body = JSON.stringify(request, null, 1);
    expect((await proxy.send(path, body)).sent).toBe(body);
    expect((await proxy.send("/v1/other", body)).sent).toContain("REDACTED_");
  });

  const lookalike = {
    ...Object.fromEntries(
      ["id", "data", "signature", "thinking", "encrypted_content", "file_id", "image_url"].map((key) => [key, TOKEN]),
    ),
    type: "thinking",
    source: { type: "base64", data: TOKEN },
    inlineData: { mimeType: "image/png", data: TOKEN },
  };
  test.each([
    [CHAT, { messages: [{ tool_calls: [{ function: { arguments: JSON.stringify(lookalike) } }] }] }],
    [CHAT, saying(JSON.stringify([{ type: "image_url", image_url: { url: TOKEN } }]), [lookalike])],
    [CHAT, { "messages.0.tool_call_id": TOKEN, messages: { "*": { tool_call_id: TOKEN } }, model: { name: TOKEN } }],
    [
      RESPONSES,
      { input: [JSON.stringify([lookalike]), [lookalike]].map((output) => ({ type: "function_call_output", output })) },
    ],
    [CHAT, { password: PASSWORD, messages: [{ api_key: [PASSWORD], name: TOKEN, [TOKEN]: 1 }] }],
    [RESPONSES, { input: JSON.stringify([lookalike]) }],
    [RESPONSES, { input: [{ type: "reasoning", encrypted_content: null, summary: [{ text: TOKEN }] }] }],
    [MESSAGES, saying(JSON.stringify([lookalike]))],
    [MESSAGES, inBlock({ type: "tool_use", input: { ...lookalike, content: [lookalike] } })],
    [MESSAGES, inBlock({ type: "tool_result", content: [lookalike] })],
    [MESSAGES, inBlock({ type: "thinking", thinking: TOKEN, signature: "" })],
    [MESSAGES, inBlock({ type: "document", source: { type: "text", data: ENV_FILE } })],
    [
      GEMINI,
      inPart({
        functionCall: { args: lookalike },
        functionResponse: { response: { ...lookalike, parts: [lookalike] } },
      }),
    ],
    [GEMINI, inPart({ text: TOKEN, thoughtSignature: "c2ln" })],
  ])("is no shelter on %s for %j", async (path, request) => {
    const { sent } = await proxy.send(path, request);
    expect(sent).toContain("REDACTED_");
    expect(sent).not.toMatch(TRACES);
  });

  test("a schema keeps its shape, and loses the secret in a description", async () => {
    const schemaWith = (token) => ({
      type: "object",
      required: ["password", "x509cert"],
      dependentRequired: { password: ["user"] },
      dependencies: { password: ["user"], secret: { required: ["user"] } },
      dependentSchemas: { password: { required: ["user"] } },
      properties: {
        password: { type: "STRING", description: `The password, not ${token}` },
        cookie: { type: "object", properties: { a: { type: "string" } }, propertyOrdering: ["a"] },
        client_secret: { type: "integer", exclusiveMinimum: 0, description: "From the console" },
        secret: { type: "string", maxLength: "64" },
        api_key: { anyOf: [{ type: "string", default: token }, { type: "null" }] },
        type: { const: token },
      },
    });
    for (const [path, toolOf] of [
      [CHAT, (parameters) => ({ function: { parameters } })],
      [RESPONSES, (parameters) => ({ parameters })],
      [MESSAGES, (input_schema) => ({ input_schema })],
      [GEMINI, (parameters) => ({ functionDeclarations: [{ parameters }] })],
    ] as const) {
      const { sent } = await proxy.send(path, { tools: [toolOf(schemaWith(TOKEN))] });
      expect(JSON.parse(sent)).toEqual({ tools: [toolOf(schemaWith(placeholdersOf(sent)[0]))] });
    }
  });

  test.each(["Sent 1 email", '{"sent":1}', [{ type: "text", text: "Sent1" }]])(
    "a tool's name is not the name of its result %j",
    async (content) => {
      const request = { messages: [{ role: "tool", name: "reset_password", content }] };
      expect(JSON.parse((await proxy.send(CHAT, request)).sent)).toEqual(request);
    },
  );

  test.each(['<meta name="password" content="wren5520x">', '{"name":"password","content":"wren5520x"}'])(
    "a pair inside a result is one: %s",
    async (content) => {
      expect(textsOf(await proxy.send(CHAT, saying(content)))).toEqual([content.replace("wren5520x", "#")]);
    },
  );
});

describe.each([
  [CHAT, (data) => inBlock({ type: "file", file: { file_data: `data:text/plain;base64,${data}` } })],
  [CHAT, (data) => inBlock({ type: "image_url", image_url: { url: `data:image/svg+xml;base64,${data}` } })],
  [RESPONSES, (file_data) => ({ input: [{ content: [{ type: "input_file", file_data }] }] })],
  [MESSAGES, (data) => inBlock({ type: "document", source: { type: "base64", media_type: "text/plain", data } })],
  [GEMINI, (data) => inPart({ inlineData: { mimeType: "application/octet-stream", data } })],
])("a file in base64 on %s", (path, requestOf) => {
  const utf16 = (text) => Buffer.from(text, "utf16le");

  test.each([
    ["UTF-8", (text) => text],
    ["text with a NUL", (text) => `log\0\n${text}`],
    ["UTF-16", (text) => utf16(`\ufeff${text}`)],
    ["UTF-16BE", (text) => utf16(`\ufeff${text}`).swap16()],
    ["UTF-16 with no mark", utf16],
  ])("is sanitized inside, as %s", async (_, saved) => {
    const requestWith = (value) => ({ ...requestOf(base64(saved(`DB_PASSWORD=${value}\r\nä`))), note: value });
    const { sent } = await proxy.send(path, requestWith("wren5520x"));
    expect(JSON.parse(sent)).toEqual(requestWith(placeholdersOf(sent)[0]));
  });

  test("is refused if it cannot be read, unless it is an image", async () => {
    for (const content of [gzipSync(TOKEN), `PK\x03\x04${TOKEN}`, Buffer.concat([Buffer.from("log\n"), utf16(TOKEN)])])
      expect(await proxy.send(path, requestOf(base64(content)))).toMatchObject({
        status: 400,
        text: expect.stringContaining("an attached file"),
        sent: undefined,
      });
    const image = requestOf(base64(Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\x01\x02\x03", "latin1")));
    expect(JSON.parse((await proxy.send(path, image)).sent)).toEqual(image);
  });
});

test("a file that is a token, and only looks like base64, is sanitized as it stands", async () => {
  const { sent } = await proxy.send(RESPONSES, { input: [{ content: [{ type: "input_file", file_data: TOKEN }] }] });
  expect(JSON.parse(sent).input[0].content[0].file_data).toBe(placeholdersOf(sent)[0]);
});

describe("a value that is hidden anywhere", () => {
  test("is hidden everywhere, before it too, and in other spellings", async () => {
    const reply = await proxy.send(
      CHAT,
      saying(`try ${PASSWORD}.`, ENV_FILE, `?p=${encodeURIComponent(PASSWORD)}`, JSON.stringify({ a: PASSWORD })),
    );
    expect(textsOf(reply)).toEqual(["try #.", "DB_PASSWORD='#'\nGITHUB_TOKEN=#\n#\n", "?p=#", '{"a":"#"}']);
  });

  test.each([
    ["a bearer token, without its scheme", "Authorization: Bearer wren5520x", "wren5520x", "#"],
    ["a member of an object that went whole", '{"password": {"old": "wren5520x"}}', "wren5520x", "#"],
    ["one of which a rule would take half", 'password: "wren 5520 x!y"', "PGPASSWORD=wren 5520 x!y", "PGPASSWORD=#"],
    ["letters that are no word", "password: qzxkvbtw", "qzxkvbtw", "#"],
    ["a short one, as a whole word", "DB_PASSWORD=x9!k2", "use x9!k2,\nx9!k2 or ax9!k2b", "use #,\n# or ax9!k2b"],
    ["a short one in a document", '{"password": "x9\\"k"}', '{"a": "\\nx9\\"k"}', '{"a": "\\n#"}'],
    [
      "digits, as a whole number",
      "DB_PASSWORD=123456",
      "123456. a%3D123456 91234567 ab123456ef 0.123456 123456.5",
      "#. a%3D# 91234567 ab123456ef 0.123456 123456.5",
    ],
    ["digits in a document", "DB_PASSWORD=123456", '{"a":123456,"b":1712345678}', '{"a":"#","b":1712345678}'],
    ["digits in base64", "DB_PASSWORD=123456", `see ${base64("ab:123456")}`, "see YWI6#"],
    ["but no plain short word", '{"password": "sunshine"}', "in the sunshine", "in the sunshine"],
  ])("%s", async (_, named, bare, wanted) => {
    const [first, second] = textsOf(await proxy.send(CHAT, saying(named, bare)));
    expect([first.includes("#"), second]).toEqual([true, wanted]);
  });

  const n = 100000;
  test.each([
    [
      CHAT,
      {
        max_tokens: n,
        top_k: n,
        logit_bias: { [n]: 1 },
        tools: [{ function: { parameters: { properties: { limit: { default: n } } } } }],
      },
    ],
    [RESPONSES, { max_tool_calls: n, context_management: [{ compact_threshold: n }] }],
    [
      MESSAGES,
      {
        thinking: { budget_tokens: n },
        context_management: { edits: [{ trigger: { value: n } }] },
        tools: [{ max_content_tokens: n }],
      },
    ],
    [
      GEMINI,
      {
        generationConfig: { maxOutputTokens: n, seed: n },
        generation_config: { thinking_config: { thinking_budget: n } },
      },
    ],
  ])("leaves the settings alone on %s", async (path, settings) => {
    const { sent } = await proxy.send(path, { ...settings, note: `DB_PASSWORD=${n}` });
    expect(JSON.parse(sent)).toEqual({ ...settings, note: `DB_PASSWORD=${placeholdersOf(sent)[0]}` });
  });

  test.each([
    [CHAT, { password: 55207788, messages: [{ content: { code: n } }] }],
    [
      CHAT,
      { tools: [{ function: { parameters: { properties: { password: { type: "integer", default: 55207788 } } } } }] },
    ],
    [
      MESSAGES,
      { ...inBlock({ type: "tool_use", input: { type: "a", code: n } }), tools: [{ input_examples: [{ code: n }] }] },
    ],
    [GEMINI, inPart({ functionCall: { args: { code: n } }, functionResponse: { response: { code: n } } })],
  ])("but no number that is data, on %s: %j", async (path, request) => {
    const { sent } = await proxy.send(path, { ...request, note: `DB_PASSWORD=${n}` });
    expect(sent.replace(/REDACTED_\w+/g, "")).not.toMatch(/100000|55207788/);
  });

  test("leaves the API's own words alone", async () => {
    const words = ["tool_result", "tool_use_id", "max_tokens", "base64", "image/png", "read_file"];
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "" } };
    const request = {
      ...inBlock({ type: "tool_result", tool_use_id: "1", content: [image] }),
      max_tokens: 1,
      tools: [{ name: "read_file" }],
    };
    const { sent } = await proxy.send(MESSAGES, {
      ...request,
      metadata: words.map((authorization) => ({ authorization })),
    });
    expect(placeholdersOf(sent)).toHaveLength(words.length);
    expect(JSON.parse(sent)).toMatchObject(request);
  });

  test("also among thousands", async () => {
    const values = Array.from({ length: 3000 }, () => `w${randomBytes(8).toString("hex")}`);
    const reply = await proxy.send(
      CHAT,
      saying(values.join(" "), values.map((value) => `password=${value}\n`).join("")),
    );
    expect(textsOf(reply)[0]).toBe(values.map(() => "#").join(" "));
  });
});

test("the same history gives the same bytes, whatever is remembered and whichever rule comes first", async () => {
  const key = newKey();
  const history = saying(
    `it is ${PASSWORD}`,
    ENV_FILE,
    "postgres://app:wren5520x@db/x",
    `{"key": ${JSON.stringify(PRIVATE_KEY)}}`,
  );
  const first = await proxy.send(CHAT, history, undefined, key);
  const restored = await proxy.send(CHAT, history, echo(placeholdersOf(first.sent).join()), key);
  expect([restored.sent, placeholdersOf(restored.text)]).toEqual([first.sent, []]);
  const longer = await proxy.send(CHAT, { note: "DB_PASSWORD=wren5520x", ...history }, undefined, key);
  expect(JSON.parse(longer.sent).messages).toEqual(JSON.parse(first.sent).messages);
  expect((await proxy.send(CHAT, history)).sent).toBe(first.sent);
});

describe("a long history, whose messages are read once", () => {
  const filler = "Nothing to hide here. ".repeat(200);
  const texts = [`${filler}heron7731q`, ENV_FILE, filler, `${filler} again`];

  test("gives the same bytes as if it were read whole", async () => {
    const key = newKey();
    for (let length = 1; length <= 8; length++) {
      const history = JSON.stringify(saying(...[...texts, ...texts].slice(0, length)), null, 1);
      const { sent } = await proxy.send(CHAT, history, undefined, key);
      expect(sent).toBe((await proxy.send("/v1/other", history)).sent);
    }
  });

  test("is read again when a value in it turns out to be a secret", async () => {
    const key = newKey();
    const firstOf = async (...more) =>
      textsOf(await proxy.send(CHAT, saying(...texts, ...more), undefined, key))[0].slice(filler.length);
    expect([await firstOf(), await firstOf(), await firstOf("password=heron7731q"), await firstOf()]).toEqual([
      "heron7731q",
      "heron7731q",
      "#",
      "#",
    ]);
  });

  test("has its values restored on each turn, also for a caller with no credential", async () => {
    const [history, value] = [saying("password=plover7731q", ...texts), "plover7731q"];
    for (const key of [newKey(), {}]) {
      for (let turn = 0; turn < 3; turn++) {
        const answer = (response, { body }) => echo(placeholdersOf(body)[0])(response);
        expect(replyOf(await proxy.send(CHAT, history, answer, key))).toBe(value);
      }
    }
  });

  test("vouches for no message in another place, where less of it is opaque", async () => {
    const [key, message] = [newKey(), { tool_call_id: TOKEN, content: filler.repeat(2) }];
    expect((await proxy.send(CHAT, { messages: [message] }, undefined, key)).sent).toContain(TOKEN);
    expect((await proxy.send(CHAT, { tools: [message] }, undefined, key)).sent).not.toContain(TOKEN);
    expect((await proxy.send(MESSAGES, { messages: [message] }, undefined, key)).sent).not.toContain(TOKEN);
  });
});

describe("memory", () => {
  const learn = async (headers, value, query = "") =>
    placeholdersOf((await proxy.send(CHAT + query, saying(`password=${value}`), undefined, headers)).sent)[0];

  test.each([
    [{ authorization: "bearer k1" }, ""],
    [{ "x-api-key": "k1" }, ""],
    [{ "api-key": "k1" }, ""],
    [{ "x-goog-api-key": "k1" }, ""],
    [{}, "?key=k1"],
    [{}, "?access_token=k1"],
  ])("is kept for the key in %j%s, and for no other caller", async (headers, query) => {
    const value = `w${randomBytes(6).toString("hex")}`;
    const placeholder = await learn(headers, value, query);
    const own = await proxy.send(CHAT, saying(value), undefined, { authorization: "Bearer k1" });
    expect(placeholdersOf(own.sent)).toEqual([placeholder]);
    expect(replyOf(await proxy.send(CHAT + query, saying("go on"), echo(placeholder), headers))).toBe(value);
    for (const other of [{ "x-api-key": "k2" }, { authorization: "Bearer k1", "x-api-key": "k2" }, {}])
      expect(replyOf(await proxy.send(CHAT, saying(placeholder, ENV_FILE), echo(placeholder), other))).toBe(
        placeholder,
      );
  });

  test("of callers with no credential hides, and restores only what the request has", async () => {
    const placeholder = await learn({}, "heron7731q");
    expect(replyOf(await proxy.send(CHAT, saying(placeholder), echo(placeholder), { authorization: "Bearer" }))).toBe(
      placeholder,
    );
    const reply = await proxy.send(CHAT, saying("was it heron7731q"), echo(placeholder), {});
    expect([textsOf(reply), replyOf(reply)]).toEqual([["was it #"], "heron7731q"]);
  });

  test("is not spent on a key that the upstream refuses", async () => {
    const before = await proxy.daemon.metric("scrubd_remembered_bytes");
    await proxy.send(CHAT, saying(ENV_FILE), (response) => sendJson(response, {}, 401));
    expect(await proxy.daemon.metric("scrubd_remembered_bytes")).toBe(before);
  });
});

test("all else stays byte for byte, and a gzipped body is read", async () => {
  const bodyWith = (token) => `\ufeff{ "seed": 18446744073709551557, "n": 2.50,\r\n "input": ["\\u00e4 ${token}"] }`;
  const { sent } = await proxy.send("/v1/embeddings", gzipSync(bodyWith(TOKEN)), undefined, {
    "content-encoding": "gzip",
  });
  expect(sent).toBe(bodyWith(placeholdersOf(sent)[0]));
  expect(proxy.seen[0].headers).not.toHaveProperty("content-encoding");
});

test("a request may be as large as its stated limit", async () => {
  const image = { type: "image", source: { type: "base64", data: randomBytes(47 * 2 ** 20).toString("base64") } };
  const { sent } = await proxy.send(MESSAGES, saying([image], ENV_FILE));
  expect(JSON.parse(sent).messages[0].content[0].source.data === image.source.data).toBe(true);
  expect(placeholdersOf(sent.slice(-1000))).toHaveLength(3);
});
