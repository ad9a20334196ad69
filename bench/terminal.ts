// Terminal output and streams, in process.
import assert from "node:assert/strict";
import type { Profile } from "../dist/formats/profile.js";
import { advanceStream, openStream, type StreamStep, streamHeldBytes } from "../dist/formats/sanitize.js";
import { createSanitizer } from "../dist/index.js";
import { DEFAULT_LIMITS } from "../dist/limits.js";
import { loadProfile } from "../dist/policy/load.js";
import { blocksOf, chainPassOver, megabytesPerSecond, passOver } from "./engine/passes.js";
import { coreChain } from "./harness/regexp-chain.js";
import type { Context, Suite } from "./harness/suite.js";
import { compare } from "./harness/timing.js";

/** A prime, so that chunks end at all kinds of places. */
const CHUNK_BYTES = 61;
const SMALL_CHUNKS = 20_000;

/** One stream of the chunks. It returns the bytes sent. */
function streamOver(
  profile: Profile,
  chunks: readonly Uint8Array[],
  columns?: number,
  onHeld?: (bytes: number) => void,
): () => number {
  return () => {
    const state = openStream({ format: "text", limits: DEFAULT_LIMITS, columns, findings: false });
    let sent = 0;
    for (const chunk of chunks) {
      sent += advanceStream(profile, state, { data: chunk }).output.length;
      onHeld?.(streamHeldBytes(state));
    }
    return sent + advanceStream(profile, state, { last: true }).output.length;
  };
}

function speeds(context: Context, bytes: number, ...works: (() => unknown)[]): number[] {
  return compare(context.seconds, ...works).map((seconds) => megabytesPerSecond(bytes, seconds));
}

/** The chain on each chunk finds no secret that a chunk's end cuts, which is most of them. */
async function smallChunks(context: Context): Promise<void> {
  const sanitizer = await createSanitizer();
  for (const chunkBytes of [4, 64]) {
    const text = context.corpora.logs.subarray(0, SMALL_CHUNKS * chunkBytes);
    const chunks = blocksOf(text, chunkBytes);
    const through = (): void => {
      let sent = 0;
      const stream = sanitizer.createStream().on("data", (chunk) => {
        sent += chunk.length;
      });
      for (const chunk of chunks) stream.write(chunk);
      assert(sent > 0.9 * text.length);
      stream.destroy();
    };
    const [ours, theirs] = speeds(context, text.length, through, chainPassOver(coreChain, chunks));
    context.row({
      work: `A library stream in chunks of ${chunkBytes} B`,
      ours,
      theirs,
      unit: "MB/s",
      baseline: "the chain on each chunk",
      target: 1,
      headline: chunkBytes === 64 ? "table" : undefined,
    });
  }
}

/** What a person waits for. The program is a full-screen editor of 200 by 50 cells, showing the logs. */
function liveTerminal(context: Context, profile: Profile): void {
  const lines = String(context.corpora.logs.subarray(0, 50_000)).split(/\r?\n/);
  const rowsFrom = (first: number): string[] =>
    lines
      .slice(first, first + 49)
      .map((line, row) => `\x1b[${row + 1}H\x1b[33m${row} \x1b[m${line.slice(0, 190)}\x1b[K`);
  const frames = [0, 49].map((first) => Buffer.from(`${rowsFrom(first).join("")}\x1b[50H`));
  const state = openStream({ format: "text", limits: DEFAULT_LIMITS, columns: 200, findings: false });
  const step = (events: StreamStep): number => advanceStream(profile, state, { ...events, live: true }).output.length;
  const [key, home] = [Buffer.from("x"), Buffer.from("\r\x1b[K")];
  step({ data: Buffer.from("\x1b[?1049h") });
  const [redraws, keystroke] = compare(
    context.seconds,
    () => frames.map((data) => assert(step({ data }) + step({ silence: true }) >= data.length)),
    () => assert(step({ typed: key, data: key }) + step({ data: home }) + step({ silence: true }) > home.length),
  );
  context.fact("A live redraw of 200 by 50 cells", `${((redraws / frames.length) * 1000).toFixed(2)} ms`);
  context.fact("A keystroke on that screen, and its erasure", `${(keystroke * 1000).toFixed(2)} ms`);
}

export const suite: Suite = {
  title: "Terminal output and streams",
  async run(context) {
    const { logs, terminal } = context.corpora;
    const profile = await loadProfile("default");
    const blocks = blocksOf(terminal);
    assert.equal(streamOver(profile, blocks)(), terminal.length);
    const [ours, wrapped, chain] = speeds(
      context,
      terminal.length,
      passOver(profile, blocks),
      streamOver(profile, blocks, 80),
      chainPassOver(coreChain, blocks),
    );
    const beside = { theirs: chain, unit: "MB/s", baseline: "RegExp chain" };
    context.row({ work: "`default`, terminal recordings", ours, ...beside, target: 3, headline: "table" });
    context.row({ work: "`default`, terminal recordings with `columns`", ours: wrapped, ...beside, target: 2 });

    const small = blocksOf(logs, CHUNK_BYTES);
    const [calls, large, tiny] = speeds(
      context,
      logs.length,
      passOver(profile, blocksOf(logs)),
      streamOver(profile, blocksOf(logs)),
      streamOver(profile, small),
    );
    context.row({
      work: "Stream in process, 64 KiB chunks",
      ours: large,
      theirs: calls,
      unit: "MB/s",
      baseline: "calls",
    });
    context.row({
      work: `Stream in process, ${CHUNK_BYTES} B chunks`,
      ours: tiny,
      theirs: calls,
      unit: "MB/s",
      baseline: "64 KiB calls",
    });

    const [coloured, plain] = speeds(
      context,
      logs.length,
      streamOver(profile, [Buffer.from("\x1b[0m"), ...blocksOf(logs)]),
      streamOver(profile, blocksOf(logs)),
    );
    context.row({
      work: "Stream in process, logs after one colour code",
      ours: coloured,
      theirs: plain,
      unit: "MB/s",
      baseline: "with none",
      target: 0.9,
    });

    await smallChunks(context);
    liveTerminal(context, profile);

    const held: number[] = [];
    streamOver(profile, small, undefined, (bytes) => held.push(bytes))();
    held.sort((one, other) => one - other);
    context.fact(
      "Bytes held back after a chunk of logs",
      `median ${held[held.length >> 1]}, p99 ${held[Math.floor(held.length * 0.99)]}`,
    );

    const lengths = [60_000, 6000];
    const agent = await loadProfile("agent");
    const undecided = lengths.map((length) =>
      streamOver(agent, blocksOf(Buffer.from("knowledge-".padEnd(length, "x")), 1)),
    );
    const [long, short] = compare(context.seconds, ...undecided).map(
      (seconds, index) => (seconds / lengths[index]) * 1e9,
    );
    context.row({
      work: "60 KB undecided, a byte at a time",
      ours: long,
      theirs: short,
      unit: "ns/B",
      baseline: "6 KB",
      target: 2,
      lowerIsBetter: true,
    });
  },
};
