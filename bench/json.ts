// JSON beside the usual way: parse, walk every string and key through the RegExp chain, and stringify.
import assert from "node:assert/strict";
import { createSanitizer } from "../dist/index.js";
import { coreChain } from "./harness/regexp-chain.js";
import type { Context, Suite } from "./harness/suite.js";
import { compare } from "./harness/timing.js";

const KB = 1000;
const MB = 1000 * KB;
const TARGET = 3;
const BASELINE = "JSON.parse, RegExp chain, JSON.stringify";
const DOCKER = { stream: "stdout", time: "2027-01-02T10:00:01.123456789Z" };
const SECRET = `ghp_${"Qm7Zt2Lw9Xc4".repeat(3)}`;

function walk(value: unknown): unknown {
  if (typeof value === "string") return coreChain(value);
  if (Array.isArray(value)) return value.map(walk);
  if (typeof value !== "object" || value === null) return value;
  const copy: Record<string, unknown> = {};
  for (const [key, member] of Object.entries(value)) copy[coreChain(key)] = walk(member);
  return copy;
}

function usualWay(json: string): string {
  return JSON.stringify(walk(JSON.parse(json)));
}

/** Makes the `index`th item of a document. */
type Items = (index: number) => unknown;

function kindsOf({ corpora }: Context): Record<string, Items> {
  const decoder = new TextDecoder();
  const logLines = decoder.decode(corpora.logs).split(/\r?\n/);
  const source = decoder.decode(corpora.source).toWellFormed();
  const stride = 7919;
  const excerpt = (index: number): string => {
    const start = (index * stride) % (source.length - 400);
    return source.slice(start, start + 400).toWellFormed();
  };
  return {
    "log records": (index) => ({
      level: "info",
      host: `web-${index % 40}`,
      msg: logLines[(index * stride) % logLines.length],
    }),
    "long escaped strings": (index) => ({ role: index % 2 ? "user" : "assistant", content: excerpt(index) }),
    "records of numbers": (index) => ({
      t: 1_700_000_000 + index * 15,
      cpu: ((index * 37) % 1000) / 10,
      rss: index * stride,
    }),
    "bare numbers": (index) => Number(Math.sin(index).toFixed(8)),
  };
}

function documentOf(items: Items, bytes: number, first = 0): string {
  const parts: string[] = [];
  for (let length = 0; length < bytes; length += (parts.at(-1) as string).length + 1) {
    parts.push(JSON.stringify(items(first + parts.length)));
  }
  return `[${parts.join(",")}]`;
}

async function documents(context: Context): Promise<void> {
  const sanitizer = await createSanitizer();
  const json = { format: "json" } as const;
  for (const [kind, items] of Object.entries(kindsOf(context))) {
    const planted = `[${documentOf(items, KB)},"${SECRET}"]`;
    assert.equal(JSON.parse(sanitizer.sanitize(planted, json))[1], "ghp_***");
    assert.equal(JSON.parse(usualWay(planted))[1], "ghp_***");
    // Many small documents, so that the figure does not hang on what one of them holds.
    const small = Array.from({ length: 64 }, (_, index) => documentOf(items, KB, index * 101));
    for (const [size, texts] of [
      ["1 KB", small],
      ["1 MB", [documentOf(items, MB)]],
    ] as const) {
      const inputs = texts.map((text) => Buffer.from(text));
      // The baseline is spared the decoding and encoding that it would need for bytes.
      const flat = inputs.map((input) => input.toString());
      const megabytes = inputs.reduce((sum, input) => sum + input.length, 0) / MB;
      const [ours, theirs] = compare(
        context.seconds,
        () => inputs.map((input) => sanitizer.sanitize(input, json)),
        () => flat.map(usualWay),
      );
      const speeds = { ours: megabytes / ours, theirs: megabytes / theirs, unit: "MB/s" };
      context.row({ work: `JSON, ${size}, ${kind}`, ...speeds, baseline: BASELINE, target: TARGET });
    }
  }
}

async function linesAndObjects(context: Context): Promise<void> {
  const sanitizer = await createSanitizer();
  const records = kindsOf(context)["log records"];
  const objects = Array.from({ length: 2000 }, (_, index) => records(index) as object);
  const text = `${[...objects, { key: SECRET }].map((object) => JSON.stringify(object)).join("\n")}`;
  const input = Buffer.from(text);
  assert.ok(
    Buffer.from(sanitizer.sanitize(input, { format: "jsonl" }))
      .toString()
      .endsWith('\n{"key":"ghp_***"}'),
  );
  const inDocker = objects.map((object) => JSON.stringify({ log: `${(object as { msg: string }).msg}\n`, ...DOCKER }));
  const dockerLog = Buffer.from(inDocker.join("\n"));
  const [docker, usualDocker, lines, usualLines, copies, usualCopies] = compare(
    context.seconds,
    () => sanitizer.sanitize(dockerLog, { format: "jsonl" }),
    () => inDocker.map(usualWay).join("\n"),
    () => sanitizer.sanitize(input, { format: "jsonl" }),
    () => text.split("\n").map(usualWay).join("\n"),
    () => objects.map((object) => sanitizer.sanitizeObject(object)),
    () => objects.map(walk),
  );
  const row = (work: string, ours: number, theirs: number, baseline: string): void =>
    context.row({ work, ours: objects.length / ours, theirs: objects.length / theirs, unit: "records/s", baseline });
  row("JSON Lines, log records", lines, usualLines, BASELINE);
  row("JSON Lines, Docker's log records", docker, usualDocker, BASELINE);
  row("sanitizeObject, log records", copies, usualCopies, "a walk with the RegExp chain");
}

async function besideParsing(context: Context): Promise<void> {
  const sanitizer = await createSanitizer();
  const records = kindsOf(context)["log records"];
  const batches = Array.from({ length: 20 }, (_, batch) =>
    Array.from({ length: 200 }, (_, index) => JSON.stringify(records(batch * 200 + index))),
  );
  for (const [work, format, target, texts] of [
    ["JSON documents of 200 log records", "json", 1.5, batches.map((lines) => [`[${lines}]`])],
    ["JSON Lines, 200 log records at a time", "jsonl", 1, batches],
  ] as const) {
    const inputs = texts.map((lines) => Buffer.from(lines.join("\n")));
    const flat = texts.flat().map((text) => Buffer.from(text).toString());
    const megabytes = inputs.reduce((sum, input) => sum + input.length, 0) / MB;
    const [ours, theirs] = compare(
      context.seconds,
      () => inputs.map((input) => sanitizer.sanitize(input, { format })),
      () => flat.map((text) => JSON.parse(text)),
    ).map((seconds) => megabytes / seconds);
    context.row({ work, ours, theirs, unit: "MB/s", baseline: "JSON.parse alone", target, headline: "table" });
  }
}

/** Inputs made to go quadratic, each given as a unit to repeat between an opening and a closing. */
const HOSTILE: readonly (readonly [string, "json" | "jsonl", string, string, string])[] = [
  ["rules that overrun their strings", "json", "[", '"[AI-DECISION] x",', "0]"],
  ["sensitive keys", "json", "{", '"password":"wren5520x",', '"n":0}'],
  ["escaped secrets in one string", "json", '"', "sk-\\u0051m7Zt2Lw9\\n", '"'],
  ["documents in strings", "json", "[", '"{\\"password\\":1}",', "0]"],
  ["empty objects", "jsonl", "", "{}\n", ""],
];

async function hostile(context: Context): Promise<void> {
  const sanitizer = await createSanitizer();
  const prompts = await createSanitizer({ profile: "prompt" });
  const scaling = (
    work: string,
    bytes: number,
    make: (bytes: number) => Buffer,
    run: (input: Buffer) => unknown,
  ): void => {
    const inputs = [make(bytes), make(bytes / 10)];
    const [ours, theirs] = compare(context.seconds, ...inputs.map((input) => () => run(input))).map(
      (seconds, index) => (seconds * 1e9) / inputs[index].length,
    );
    context.row({ work, ours, theirs, unit: "ns/byte", baseline: "a tenth as much", target: 2, lowerIsBetter: true });
  };
  const spaces = (bytes: number): Buffer => Buffer.from("<".padEnd(bytes));
  assert.deepEqual(prompts.sanitize(spaces(64 * KB)), spaces(64 * KB));
  scaling("prompt, < and 64 KB of spaces", 64 * KB, spaces, (input) => prompts.sanitize(input));
  for (const [name, format, opening, unit, closing] of HOSTILE) {
    const make = (bytes: number): Buffer => Buffer.from(opening + unit.repeat(bytes / unit.length) + closing);
    scaling(`hostile ${format}, 1 MB of ${name}`, MB, make, (input) => sanitizer.sanitize(input, { format }));
  }
}

export const suite: Suite = {
  title: "JSON",
  async run(context) {
    await documents(context);
    await besideParsing(context);
    await linesAndObjects(context);
    await hostile(context);
  },
};
