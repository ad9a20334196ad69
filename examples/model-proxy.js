// A tool call through the model proxy. A stand-in for the model says what it was sent, and asks to log in with it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import OpenAI from "openai";

const model = createServer(async (request, response) => {
  const [{ content }] = (await json(request)).messages;
  console.log(`the model reads: ${content}`);
  const login = { name: "login", arguments: JSON.stringify({ password: /REDACTED_\w+/.exec(content)[0] }) };
  const message = { role: "assistant", tool_calls: [{ id: "call_1", type: "function", function: login }] };
  response.setHeader("content-type", "application/json").end(JSON.stringify({ choices: [{ index: 0, message }] }));
});
await once(model.listen(0, "127.0.0.1"), "listening");

const addresses = ["--api", "--grpc", "--http"].flatMap((flag) => [flag, "127.0.0.1:0"]);
const upstream = `openai=http://127.0.0.1:${model.address().port}`;
const daemon = spawn(process.execPath, ["dist/cli/main.js", "serve", ...addresses, "--upstream", upstream]);
let api;
for await (const line of createInterface(daemon.stderr)) {
  ({ api } = JSON.parse(line));
  if (api) break;
}

// An app changes only this base URL.
const openai = new OpenAI({ baseURL: `http://${api}/openai/v1`, apiKey: "the app's own key" });
for (const content of ["Log in. DB_PASSWORD=wren5520x", "Last time, wren5520x worked."]) {
  const { choices } = await openai.chat.completions.create({
    model: "stand-in",
    messages: [{ role: "user", content }],
  });
  console.log(`the tool gets:   ${choices[0].message.tool_calls[0].function.arguments}`);
}

daemon.kill();
model.close();
