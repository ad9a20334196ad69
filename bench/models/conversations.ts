// Agents at work, as a load. h2load can only repeat one body, and here each request is the next turn of a conversation.
// Each conversation has its own API key and its own secrets.
import { ok } from "node:assert";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:net";
import type { Corpora } from "../harness/suite.js";

export const PATH = "/model/v1/chat/completions";
const RESULT_BYTES = 4000;
/** That makes three or four turns of the first 45. */
const TURNS_PER_SECRET = 12;
const CLOSING = "]}";
/** Stands for a secret's random part until a conversation gives it one. */
const slotOf = (name: string, length: number): string => name.padEnd(length, "#");
const SLOTS = [slotOf("token", 36), slotOf("password", 12), slotOf("key", 16), slotOf("session", 32)];
const [TOKEN, PASSWORD, KEY, SESSION] = SLOTS;
const ENV_FILE = `GITHUB_TOKEN=ghp_${TOKEN}\nDB_PASSWORD=db-${PASSWORD}\nAWS_ACCESS_KEY_ID=AKIA${KEY}\nSESSION_SECRET=${SESSION}\n`;

/** A whole conversation, and where each turn's request ends in it, but for `CLOSING`. */
export interface Script {
  readonly bytes: Buffer;
  readonly ends: readonly number[];
  /** By slot, where it stands. */
  readonly offsets: readonly number[][];
}

/** The agent reads logs and source files in turn, and says a little about each. */
export function scriptOf({ logs, source }: Corpora, totalBytes: number): Script {
  const first = { role: "user", content: `Deploy with these settings.\n${ENV_FILE}` };
  let text = JSON.stringify({ model: "m", messages: [first] }).slice(0, -CLOSING.length);
  const ends = [Buffer.byteLength(text)];
  for (let turn = 0; ends[turn] < totalBytes - RESULT_BYTES / 2; turn++) {
    const corpus = turn % 2 === 0 ? logs : source;
    const start = (turn * 25 * RESULT_BYTES) % (corpus.length - RESULT_BYTES);
    const secret = turn % TURNS_PER_SECRET === TURNS_PER_SECRET - 1 ? ` I will use ghp_${TOKEN}.` : "";
    const read = { name: "read", arguments: JSON.stringify({ path: `part-${turn}`, offset: start }) };
    const call = {
      role: "assistant",
      content: `That does not explain the failure yet, so I will look at the next file.${secret}`,
      tool_calls: [{ id: `call_${turn}`, type: "function", function: read }],
    };
    const content = new TextDecoder().decode(corpus.subarray(start, start + RESULT_BYTES)) + secret;
    text += `,${JSON.stringify(call)},${JSON.stringify({ role: "tool", tool_call_id: `call_${turn}`, content })}`;
    ends.push(Buffer.byteLength(text));
  }
  const bytes = Buffer.from(text);
  const offsetsOf = (slot: string): number[] =>
    [...bytes.toString("latin1").matchAll(new RegExp(slot, "g"))].map(({ index }) => index);
  return { bytes, ends, offsets: SLOTS.map(offsetsOf) };
}

/** Writes new secrets into a copy of the script's bytes, and gives the token. */
function renew({ offsets }: Script, bytes: Buffer): string {
  const secrets = SLOTS.map(({ length }) => randomBytes(length).toString("hex").slice(0, length).toUpperCase());
  // An AWS key has no digit below 2 or above 7.
  secrets[2] = secrets[2].replace(/[0189]/g, "Q");
  for (const [slot, secret] of secrets.entries()) for (const offset of offsets[slot]) bytes.write(secret, offset);
  return `ghp_${secrets[0]}`;
}

/** One conversation's last request. */
export function lastRequestOf(script: Script): { body: Buffer; token: string } {
  const body = Buffer.concat([script.bytes, Buffer.from(CLOSING)]);
  return { body, token: renew(script, body) };
}

/** Holds conversations on one connection, with a request for each of `ends`. Each reply must have the real token. */
async function converse(
  address: string,
  script: Script,
  ends: readonly number[],
  conversations: number,
): Promise<void> {
  const [host, port] = address.split(":");
  const socket = connect({ host, port: Number(port), noDelay: true }).setEncoding("latin1");
  const bytes = Buffer.from(script.bytes);
  for (let left = conversations; left > 0; left--) {
    const [token, key] = [renew(script, bytes), randomBytes(16).toString("hex")];
    const head = `POST ${PATH} HTTP/1.1\r\nhost: ${address}\r\ncontent-type: application/json\r\nauthorization: Bearer ${key}`;
    for (const end of ends) {
      socket.cork();
      socket.write(`${head}\r\ncontent-length: ${end + CLOSING.length}\r\n\r\n`);
      socket.write(bytes.subarray(0, end));
      socket.write(CLOSING);
      socket.uncork();
      let reply = "";
      while (!/}(?:\r\n0\r\n\r\n)?\n?$/.test(reply)) reply += (await once(socket, "data"))[0];
      ok(reply.startsWith("HTTP/1.1 200") && reply.includes(token), reply);
    }
  }
  socket.destroy();
}

/** Gives the calls a second. Conversations are held to their ends, so that the mean request is the same in any run. */
export async function runConversations(
  address: string,
  script: Script,
  ends: readonly number[],
  connections: number,
  calls: number,
): Promise<number> {
  const each = Math.ceil(calls / ends.length / connections);
  const started = performance.now();
  await Promise.all(Array.from({ length: connections }, () => converse(address, script, ends, each)));
  return (1000 * each * ends.length * connections) / (performance.now() - started);
}
