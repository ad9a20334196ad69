// Drives a server with h2load, so that the client is not what is measured.
import { execFile, spawnSync } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const TURNS = 3;

export interface Load {
  /** On loopback. */
  readonly url: string;
  readonly protocol: "http/1.1" | "h2c";
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Buffer;
  readonly connections: number;
  /** Calls in flight on each connection. */
  readonly inFlight: number;
  /** Checks one answer in full, and returns its size. h2load can tell only the size of the others. */
  checkOne(): Promise<number>;
  /** By what share the size of an answer may vary. */
  readonly tolerance?: number;
}

export interface Measured {
  readonly callsPerSecond: number;
  /** Sorted. */
  readonly micros: number[];
}

export function hasH2load(): boolean {
  return spawnSync("h2load", ["--version"]).status === 0;
}

export function percentile(sorted: number[], share: number): number {
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
}

/** POSTs over HTTP/1.1, one at a time on each connection. `check` throws unless it is given the right answer. */
export function httpLoad(
  url: string,
  headers: Load["headers"],
  body: Buffer,
  connections: number,
  check: (answer: Buffer) => void,
): Load {
  async function checkOne(): Promise<number> {
    const response = await fetch(url, { method: "POST", headers, body: new Uint8Array(body) });
    const answer = Buffer.from(await response.arrayBuffer());
    if (!response.ok) throw new Error(`${url} answered ${response.status}: ${answer}`);
    check(answer);
    return answer.length;
  }
  return { url, protocol: "http/1.1", headers, body, connections, inFlight: 1, checkOne };
}

export async function runLoad(load: Load, calls: number): Promise<Measured> {
  const replyBytes = await load.checkOne();
  const folder = await mkdtemp(join(tmpdir(), "scrubd-h2load-"));
  const [bodyPath, logPath] = [join(folder, "body"), join(folder, "log")];
  try {
    await writeFile(bodyPath, load.body);
    const { stdout } = await promisify(execFile)("h2load", [
      ...["-n", calls, "-c", load.connections, "-m", load.inFlight].map(String),
      ...["-d", bodyPath, "--log-file", logPath, "-p", load.protocol],
      ...Object.entries(load.headers).flatMap(([name, value]) => ["-H", `${name}: ${value}`]),
      load.url,
    ]);
    const [rate, succeeded, received] = [/([\d.]+) req\/s/, /(\d+) succeeded/, /\((\d+)\) data/].map((pattern) =>
      Number(pattern.exec(stdout)?.[1]),
    );
    if (succeeded !== calls || !(Math.abs(received / (calls * replyBytes) - 1) <= (load.tolerance ?? 0))) {
      throw new Error(`${load.url}: expected ${calls} replies of ${replyBytes} bytes\n${stdout}`);
    }
    const lines = (await readFile(logPath, "utf8")).trimEnd().split("\n");
    const micros = lines.map((line) => Number(line.split("\t")[2])).sort((one, other) => one - other);
    return { callsPerSecond: rate, micros };
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Warms the server up, and finds how many calls take this long. */
export async function callsFor(load: Load, seconds: number): Promise<number> {
  let calls = load.connections * load.inFlight;
  for (;;) {
    const { callsPerSecond } = await runLoad(load, calls);
    if (calls >= callsPerSecond * seconds * 0.7) return calls;
    calls = Math.ceil(callsPerSecond * seconds);
  }
}

/** The best turn of each load. They take turns, so that all meet the same machine. */
export async function compareLoads(seconds: number, ...loads: Load[]): Promise<Measured[]> {
  const calls: number[] = [];
  for (const load of loads) calls.push(await callsFor(load, seconds / TURNS));
  const best: Measured[] = [];
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [index, load] of loads.entries()) {
      const measured = await runLoad(load, calls[index]);
      if (turn === 0 || measured.callsPerSecond > best[index].callsPerSecond) best[index] = measured;
    }
  }
  return best;
}
