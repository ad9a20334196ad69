// What the scenarios are made of.
import { ok, strictEqual } from "node:assert";
import { once } from "node:events";
import { type OutgoingHttpHeaders, request } from "node:http";
import { expandSamples } from "../../dist/policy/samples.js";
import { type Verdict, Watched } from "./watch.js";

export interface Sizes {
  readonly streamGigabytes: number;
  readonly cancelledStreams: number;
  readonly searchSeconds: number;
  readonly seed: number;
}
export type Scenario = (sizes: Sizes) => Promise<Verdict[]>;

export const API = ["--api", "127.0.0.1:0"];
export const TOKEN = expandSamples("ghp_{{A36}}");
export const LINE = "2026-03-14T09:26:53Z INFO  http.Server - GET /v1/orders/58979 200 32 ms\n";

export const logOf = (bytes: number, token: string): string => `${LINE.repeat(bytes / LINE.length)}${token}\n`;

export function times<Result>(count: number, make: (index: number) => Promise<Result>): Promise<Result[]> {
  return Promise.all(Array.from({ length: count }, (_, index) => make(index)));
}

/** Lighter than `fetch`, which matters since the probes are timed in this process too. */
export async function post(
  api: string,
  path: string,
  body: Uint8Array | string,
  headers: OutgoingHttpHeaders = {},
): Promise<{ status: number; body: Buffer }> {
  const [response] = await once(request(`http://${api}${path}`, { method: "POST", headers }).end(body), "response");
  return { status: response.statusCode, body: Buffer.concat(await response.toArray()) };
}

export function watching(
  args: string[],
  run: (watched: Watched, sizes: Sizes) => Promise<Verdict>,
  sampleMs = 50,
): Scenario {
  return async (sizes) => {
    const watched = await Watched.start(args, sampleMs);
    return [await run(watched, sizes), await watched.stop()];
  };
}

export async function checkLongStream(
  gigabytes: number,
  sanitize: (input: AsyncIterable<Buffer>) => AsyncIterable<Uint8Array> | Promise<AsyncIterable<Uint8Array>>,
): Promise<void> {
  const [chunk, wanted] = [Buffer.from(logOf(65_000, TOKEN)), Buffer.from(logOf(65_000, "ghp_***"))];
  const chunks = Math.ceil((gigabytes * 1e9) / chunk.length);
  async function* input(): AsyncGenerator<Buffer> {
    for (let count = 0; count < chunks; count++) yield chunk;
  }
  let received = 0;
  for await (const output of await sanitize(input())) {
    for (let at = 0; at < output.length; ) {
      const expected = wanted.subarray(received % wanted.length).subarray(0, output.length - at);
      ok(expected.equals(output.subarray(at, at + expected.length)));
      at += expected.length;
      received += expected.length;
    }
  }
  strictEqual(received, chunks * wanted.length);
}
