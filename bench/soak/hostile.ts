// Requests that are as dear as the default limits allow, put together from parts, and what the daemon spent on each.
import { ok } from "node:assert";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { status } from "@grpc/grpc-js";
import { expandSamples } from "../../dist/policy/samples.js";
import { WIRE_FORMATS } from "../../dist/transport/grpc/messages.js";
import { batchRequest, promptRequest, streamRequest } from "../../dist/transport/grpc/schema.js";
import { type Daemon, startDaemon } from "../../test/support/daemon.js";
import { dial, exchange, frame } from "../../test/support/raw-grpc.js";
import type { Verdict } from "./watch.js";

const MAX_MIB = 384;
const MAX_TURN_MS = 50;
const TOKEN = expandSamples("ghp_{{A36}}");
const POLICY = fileURLToPath(new URL("./hostile-policy.yaml", import.meta.url));
const PRELOAD = fileURLToPath(new URL("./turns.preload.cjs", import.meta.url));

function noise(seed: number, length: number): string {
  return createHash("shake256", { outputLength: length }).update(String(seed)).digest("base64url").slice(0, length);
}

const listOf = (count: number, make: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** What is repeated to fill the input. */
const UNITS = {
  digit: "1,",
  url: "a://b:c@",
  key: "sk-a1b2c3 ",
  assignment: "password=k9Lmq7 ",
  value: "aaaaaa",
  colour: "\x1b[1m",
  colouredText: "a\x1b[m",
  title: "\x1b]0;a\x07",
  escape: "\x1b",
  backslash: "\\",
  percent: "%2541",
  line: "\n",
  wrapped: "ab\r\n",
  member: '"token":"k9Lmq7x",',
  bracket: "[",
  pem: "-----BEGIN PRIVATE KEY-----\n",
  email: "a@b.co ",
  ax: noise(0, 4096).replace(/./g, (letter) => (letter < "Z" ? "a" : "x")),
  noise: noise(1, 65_536),
};

/** What stands around the filling. */
const WRAPS = {
  none: (text: string) => text,
  beforeEscape: (text: string) => `${text}\x1b`,
  afterName: (text: string) => `password=${text}`,
  afterColourLine: (text: string) => `\x1b[1ma\n${JSON.stringify([text])}`,
  string: (text: string) => JSON.stringify(text),
  list: (text: string) => `[${text}1]`,
  object: (text: string) => `{${text}"a":1}`,
  sensitive: (text: string) => `{"password":${JSON.stringify([text])}}`,
  deep: (text: string) => `${'{"a":'.repeat(500)}${JSON.stringify(text)}${"}".repeat(500)}`,
};

const KNOWN = {
  none: () => [],
  dense: () => ["aaaaaa", "1,1,1,", "\\\\\\\\\\\\"],
  nested: () => listOf(1000, (index) => "a".repeat(6 + index)),
  many: () => listOf(1000, (index) => noise(index, 12)),
  long: () => listOf(1000, (index) => noise(index, 2000)),
  huge: () => [noise(2, 2_000_000)],
};

const namesOf = <Parts extends object>(parts: Parts) => Object.keys(parts) as (keyof Parts)[];

const CHOICES = {
  unit: namesOf(UNITS),
  wrap: namesOf(WRAPS),
  quoted: [0, 0, 0, 1, 2, 5],
  known: [...namesOf(KNOWN), "none", "none", "none", "none"],
  profile: ["default", "default", "pii", "numbers", "dense", "dear", "pseudonyms"],
  format: namesOf(WIRE_FORMATS),
  columns: [0, 0, 2, 80],
  findings: [false, true],
  method: ["call", "call", "stream", "smallPieces", "batch", "prompt"],
  bytes: [15_000, 4_000_000, 4_000_000],
  callers: [1, 1, 1, 6],
} as const;

export type Hostile = { readonly [Name in keyof typeof CHOICES]: (typeof CHOICES)[Name][number] };

export const PLAIN = Object.fromEntries(Object.entries(CHOICES).map(([name, [first]]) => [name, first])) as Hostile;

export function generate(seed: number): Hostile {
  const dice = createHash("sha256").update(String(seed)).digest();
  return Object.fromEntries(
    Object.entries(CHOICES).map(([name, from], at) => [name, from[dice[at] % from.length]]),
  ) as Hostile;
}

function textOf({ unit, wrap, quoted }: Hostile, bytes: number): Buffer {
  const build = (units: number): Buffer => {
    let text = WRAPS[wrap](UNITS[unit].repeat(Math.ceil(units)).slice(0, units * UNITS[unit].length));
    for (let level = 0; level < quoted; level++) text = JSON.stringify(text);
    return Buffer.from(text);
  };
  const [none, one] = [build(0).length, build(1).length];
  const units = Math.max(0, (bytes - none) / (one - none));
  return build(units < 1 ? units : Math.floor(units));
}

function piecesOf(data: Buffer, bytes: number): Buffer[] {
  return Array.from({ length: Math.ceil(data.length / bytes) }, (_, at) => data.subarray(at * bytes, (at + 1) * bytes));
}

/** Where the format allows, a token follows the input, and must not come back. */
function requestOf(hostile: Hostile): { method: string; body: Buffer } {
  const secrets = KNOWN[hostile.known]();
  const isStream = hostile.method === "stream" || hostile.method === "smallPieces";
  const format = isStream && hostile.format === "json" ? "jsonl" : hostile.format;
  const options = { profile: hostile.profile, format: WIRE_FORMATS[format], secrets, withFindings: hostile.findings };
  const text = textOf(hostile, Math.min(hostile.bytes, 4_000_000 - secrets.join("").length));
  const data = format === "json" ? text : Buffer.concat([text, Buffer.from(`\n\n ${TOKEN}`)]);
  const terminal = hostile.columns ? { columns: hostile.columns } : undefined;
  if (isStream) {
    const pieces = piecesOf(data, hostile.method === "stream" ? 1 << 20 : 100).map((piece) => ({ data: piece }));
    const frames = [{ options, terminal }, ...pieces].map((request) => frame(streamRequest.encode(request)));
    return { method: "SanitizeStream", body: Buffer.concat(frames) };
  }
  if (hostile.method === "batch") {
    const items = piecesOf(text.subarray(0, 3_600_000), 40).map((piece) => ({ data: piece }));
    return { method: "SanitizeBatch", body: frame(batchRequest.encode({ items, options })) };
  }
  if (hostile.method === "prompt") {
    const sections = [{ tag: "a", [format === "json" ? "json" : "text"]: data }];
    return { method: "BuildPrompt", body: frame(promptRequest.encode({ sections, options })) };
  }
  return { method: "Sanitize", body: frame(streamRequest.encode({ data, options, terminal })) };
}

/** A daemon with one worker, the default limits and some dear rules, that tells what each load cost it. Linux only. */
export class Stressed {
  readonly daemon: Daemon;

  static async start(args: string[] = []): Promise<Stressed> {
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, PSEUDONYM_KEY: noise(3, 32) };
    return new Stressed(await startDaemon(["--policy", POLICY, ...args], { env }));
  }

  private constructor(daemon: Daemon) {
    this.daemon = daemon;
  }

  /** Holds the daemon to its promise while `load` runs. The load says what came of it, and whether that is right. */
  async check(check: string, load: () => Promise<{ outcome: string; right: boolean }>): Promise<Verdict> {
    const { daemon } = this;
    const lostBefore = await daemon.metric("scrubd_worker_failures_total");
    await sleep(20);
    const linesBefore = daemon.logs.length;
    // Starts the peak of resident memory afresh.
    writeFileSync(`/proc/${daemon.pid}/clear_refs`, "5");
    const started = performance.now();
    const { outcome, right } = await load();
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    const lost = (await daemon.metric("scrubd_worker_failures_total")) - lostBefore;
    const peak = Math.round(
      Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${daemon.pid}/status`, "utf8"))?.[1]) / 1024,
    );
    const turn = Math.max(
      10,
      ...daemon.logs.slice(linesBefore).map((line) => Number(/^turn (\d+)/.exec(line)?.[1] ?? 0)),
    );
    const found = `${outcome} in ${seconds} s, peak ${peak} MiB, no turn over ${turn} ms, ${lost} workers lost`;
    return { check, found, passed: right && peak < MAX_MIB && turn < MAX_TURN_MS && lost === 0 };
  }

  /** `allowed` are the statuses that count as an answer. */
  send(name: string, hostile: Hostile, allowed: string[]): Promise<Verdict> {
    const { method, body } = requestOf(hostile);
    const callOnce = async (): Promise<string> => {
      const session = dial(this.daemon.grpc);
      const { code = status.UNKNOWN, messages } = await exchange(session, method, body);
      session.destroy();
      ok(!Buffer.concat(messages).includes(TOKEN), `${name} leaks`);
      return status[code];
    };
    return this.check(name, async () => {
      const codes = await Promise.all(Array.from({ length: hostile.callers }, callOnce));
      // Several callers at once can overload the daemon, and are then rightly told to retry.
      const right = codes.every((code) => allowed.includes(code) || (code === "UNAVAILABLE" && codes.length > 1));
      return { outcome: [...new Set(codes)].join(" and "), right };
    });
  }
}
