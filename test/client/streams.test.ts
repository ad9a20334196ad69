import { once } from "node:events";
import { Readable, Transform } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { createSanitizer } from "../../src/index.js";
import { encodeString } from "../../src/library/strings.js";
import { useDaemon } from "../support/backends.js";
import { TOKEN } from "../support/command.js";
import { startDaemon } from "../support/daemon.js";

const daemon = useDaemon();
const connect = () => createClient({ address: daemon().grpc });

async function collect<Piece>(pieces: AsyncIterable<Piece>, into: Piece[] = []) {
  for await (const piece of pieces) into.push(piece);
  return into;
}

test("is a Transform that joins what it is given", async () => {
  const stream = connect().createStream({ findings: true });
  const events = [];
  stream.on("redacted", (event) => events.push(event));
  expect(stream).toBeInstanceOf(Transform);
  const pieces = ["a ", Buffer.from(TOKEN.slice(0, 5)), TOKEN.slice(5), " s"];
  expect(await text(Readable.from(pieces).pipe(stream))).toBe("a ghp_*** s");
  expect(events).toEqual([{ redactions: 1, findings: [{ rule: expect.any(String), start: 2, end: 42 }] }]);
});

test("strings cut anywhere, inside a surrogate pair too, come out as whole characters", async () => {
  const client = connect();
  const input = `😀é ${TOKEN} 😀😀 end`;
  const property = fc.asyncProperty(fc.array(fc.nat(input.length)), async (cuts) => {
    const edges = [0, ...cuts.sort((a, b) => a - b), input.length];
    const pieces = await collect(client.sanitizeIterable(edges.slice(1).map((end, at) => input.slice(edges[at], end))));
    expect(pieces.join("")).toBe("😀é ghp_*** 😀😀 end");
    expect(pieces.filter((piece) => !piece.isWellFormed())).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a token stays hidden when the writes queued behind it end inside an emoji", async () => {
  const stream = connect().createStream();
  for (const piece of ["token ghp_", TOKEN.slice(4, 6)]) stream.write(piece);
  await new Promise((resolve) => stream.write(`${TOKEN.slice(6)} \ud83d`, resolve));
  expect(await text(stream.end("\ude00"))).toBe("token ghp_*** 😀");
});

describe("against the library", async () => {
  const library = await createSanitizer();
  const words = fc.constantFrom(TOKEN, " ", "\n", "é", "한", "😀", "\ufeff", "\ud83e", "\udd89", "\x1b[1m", '"');
  const cuts = fc.array(fc.record({ units: fc.nat(20), asBytes: fc.boolean() }), { size: "medium", minLength: 4 });
  /** Strings cut at any UTF-16 unit, some of them sent as bytes. */
  const piecesOf = fc.tuple(fc.array(words), cuts).map(([parts, sizes]) => {
    let rest = parts.join("");
    const pieces = sizes.map(({ units, asBytes }) => {
      const piece = rest.slice(0, units);
      rest = rest.slice(units);
      return asBytes && piece !== "" && piece.isWellFormed() ? Buffer.from(piece) : piece;
    });
    return { whole: parts.join(""), pieces: [...pieces, rest] };
  });

  test("writes give the bytes of one call, whether they queue, are corked or are awaited", async () => {
    const client = connect();
    const manners = fc.infiniteStream(fc.constantFrom("queue", "queue", "cork", "uncork", "await"));
    const formats = fc.constantFrom("text", "jsonl");
    const encodings = fc.constantFrom(undefined, "utf-8");
    const property = fc.asyncProperty(
      piecesOf,
      manners,
      formats,
      encodings,
      async (input, manner, format, encoding) => {
        const stream = client.createStream({ format });
        const output = buffer(stream);
        for (const piece of input.pieces) {
          const { value } = manner.next();
          if (value === "cork" || value === "uncork") stream[value]();
          const written = new Promise((resolve) => stream.write(piece, encoding, resolve));
          if (value === "await" && !stream.writableCorked) await written;
        }
        stream.end();
        expect(await output).toEqual(Buffer.from(library.sanitize(encodeString(input.whole), { format })));
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 300 });
  });

  test("an iterable gives the kind of its first piece, with nothing lost at the end", async () => {
    const client = connect();
    const property = fc.asyncProperty(piecesOf, async ({ pieces }) => {
      const source = ["", ...pieces, Buffer.of(0xe2)];
      const [ours, theirs] = [client, library].map(async (each) => collect(each.sanitizeIterable(source)));
      expect((await ours).join("")).toBe((await theirs).join(""));
    });
    await fc.assert(property, { seed: 11 });
  });
});

test("one write may pass the message limit", async () => {
  const input = Buffer.alloc(9e6, "0123456789\xff\n", "latin1");
  expect((await buffer(connect().sanitizeIterable([input]))).equals(input)).toBe(true);
});

test("an empty source gives nothing", async () => {
  expect(await collect(connect().sanitizeIterable([]))).toEqual([]);
});

test("takes known values midway", async () => {
  const stream = connect().createStream();
  stream.write("quince 1\n");
  expect(String(await once(stream, "data"))).toBe("quince 1\n");
  stream.pause().addSecrets(["quince"]);
  expect(await text(stream.end("quince"))).toBe("[REDACTED:known-secret]");
});

test("a reader that stalls stops its writer", async () => {
  const chunk = Buffer.alloc(64 * 1024, "1\n");
  const chunks = 2000;
  let sent = 0;
  function* source() {
    for (; sent < chunks; sent++) yield chunk;
  }
  const stream = Readable.from(source()).pipe(connect().createStream());
  await once(stream, "readable");
  for (let before = -1; before !== sent; await sleep(300)) before = sent;
  expect(sent).toBeLessThan(chunks / 4);
  expect(await stream.reduce((bytes, piece) => bytes + piece.length, 0)).toBe(chunks * chunk.length);
});

test("when the source fails, its error is thrown and the held bytes are dropped", async () => {
  const seen: string[] = [];
  async function* source() {
    yield "1 ghp_ab";
    while (seen.length === 0) await sleep(5);
    throw new Error("the model hung up");
  }
  await expect(collect(connect().sanitizeIterable(source()), seen)).rejects.toThrow("the model hung up");
  expect(seen).toEqual(["1 "]);
});

test("leaving the loop early closes the source", async () => {
  const source = Readable.from(
    (function* () {
      for (;;) yield "1\n".repeat(1000);
    })(),
  );
  for await (const _piece of connect().sanitizeIterable(source)) break;
  await new Promise((resolve) => source.on("error", () => {}).on("close", resolve));
  expect(source.destroyed).toBe(true);
});

test.each([
  [{ profile: "nope" }, "INVALID_ARGUMENT"],
  [{ signal: AbortSignal.abort() }, "CANCELLED"],
])("fails with %j", async (options, code) => {
  await expect(collect(connect().sanitizeIterable([TOKEN], options))).rejects.toMatchObject({
    name: "ScrubdError",
    code,
  });
});

test("fails when the daemon is lost, without the held bytes", async () => {
  const doomed = await startDaemon();
  const stream = createClient({ address: doomed.grpc }).createStream();
  const seen: string[] = [];
  stream.on("data", (piece) => seen.push(String(piece))).write("1 ghp_ab");
  await once(stream, "data");
  process.kill(doomed.pid, "SIGKILL");
  expect(await once(stream, "error")).toMatchObject([{ code: "UNAVAILABLE" }]);
  expect(seen).toEqual(["1 "]);
});
