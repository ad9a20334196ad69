// Runs a real daemon from dist/, on free ports.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export interface Daemon {
  /** HOST:PORT or unix:PATH. */
  readonly grpc: string;
  /** Only with `--api`. */
  readonly api: string;
  readonly http: string;
  readonly pid: number;
  /** Its stderr so far, by line. */
  readonly logs: string[];
  /** Its exit status, or null if a signal killed it. */
  readonly exited: Promise<number | null>;
  signal(signal: NodeJS.Signals): void;
  metrics(): Promise<string>;
  /** The sum of the series whose name and labels start with `prefix`. */
  metric(prefix: string): Promise<number>;
  /** Ends it without a grace period. */
  stop(): Promise<number | null>;
}

const running = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

function sumOf(metrics: string, prefix: string): number {
  const lines = metrics.split("\n").filter((line) => line.startsWith(prefix));
  return lines.reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(" "))), 0);
}

/** Resolves once it is ready. If it exits first, rejects with its status and what it printed. */
export async function startDaemon(
  args: string[] = [],
  options: { env?: NodeJS.ProcessEnv; node?: string } = {},
): Promise<Daemon> {
  const defaults = { SCRUBD_GRPC: "127.0.0.1:0", SCRUBD_HTTP: "127.0.0.1:0", SCRUBD_WORKERS: "1" };
  const child = spawn(options.node ?? process.execPath, [MAIN, "serve", ...args], {
    env: { ...process.env, ...defaults, ...options.env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  running.add(child);
  const exited = once(child, "close").then(([status]): number | null => {
    running.delete(child);
    return status;
  });
  const logs: string[] = [];
  const { grpc, api, http } = await new Promise<Pick<Daemon, "grpc" | "api" | "http">>((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      logs.push(line);
      if (line.endsWith('"msg":"ready"}')) resolve(JSON.parse(line));
    });
    void exited.then((status) => reject(new Error(`the daemon exited with ${status}: ${logs.join("\n")}`)));
  });
  const metrics = async (): Promise<string> => (await fetch(`http://${http}/metrics`)).text();
  return {
    grpc,
    api,
    http,
    pid: child.pid as number,
    logs,
    exited,
    signal: (signal) => void child.kill(signal),
    metrics,
    metric: async (prefix) => sumOf(await metrics(), prefix),
    stop() {
      child.kill("SIGTERM");
      child.kill("SIGINT");
      return exited;
    },
  };
}
