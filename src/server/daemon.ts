// Puts the daemon together, and takes it down in order.
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Policy } from "../policy/policy.js";
import { Budget } from "../pool/budget.js";
import type { DaemonLimits } from "../pool/job.js";
import { Pool } from "../pool/pool.js";
import { failureOf } from "../pool/run-job.js";
import { defaultWorkerCount } from "../pool/worker-count.js";
import { OpenCalls } from "./calls/open-calls.js";
import { createGrpcListener } from "./grpc-listener.js";
import { createGrpcServer } from "./grpc-server.js";
import { createHttpServer } from "./http-server.js";
import { listen } from "./listen.js";
import type { Log } from "./log.js";
import { createRegistry } from "./metrics/registry.js";
import { Tally } from "./metrics/tally.js";
import { Reloading } from "./reloading.js";
import type { Settings } from "./settings.js";
import { loadTls, type TlsMaterial } from "./tls.js";

/** How long the last replies and statuses get to leave. Health watchers never close by themselves. */
const FLUSH_MS = 1000;

export interface Daemon {
  reload(): void;
  /** Resolves when the process may exit. `hurry` cuts the delay and the grace period short. */
  stop(hurry: Promise<unknown>): Promise<void>;
}

function startPool(settings: Settings, workers: number, tally: Tally, log: Logger): Pool {
  return new Pool(
    { ...settings, workers, limits: limitsOf(settings) },
    {
      waited: (seconds) => tally.queueWait.observe(seconds),
      lostWorker(reason, error) {
        tally.workerFailures[reason]++;
        log.error({ reason, stack: failureOf(error).stack }, "lost a worker");
      },
    },
  );
}

function limitsOf({
  maxMessageBytes,
  maxJsonDepth,
  maxKnownValues,
  maxUndecidedBytes,
  maxItems,
}: Settings): DaemonLimits {
  return { maxMessageBytes, maxJsonDepth, maxKnownValues, maxUndecidedBytes, maxItems };
}

async function watchTls(settings: Settings, log: Logger): Promise<Reloading<TlsMaterial> | undefined> {
  const { tlsCert: cert, tlsKey: key, tlsClientCa: clientCa } = settings;
  if (cert === undefined || key === undefined) return undefined;
  return Reloading.start("TLS certificate", () => loadTls({ cert, key, clientCa }), log);
}

/** Resolves once the daemon is ready. */
export async function startDaemon(
  settings: Settings,
  compiling: Promise<Reloading<Policy>>,
  log: Log,
): Promise<Daemon> {
  const workers = settings.workers ?? defaultWorkerCount();
  const tally = new Tally();
  const pool = startPool(settings, workers, tally, log);
  const budget = new Budget(settings.maxBufferedBytes);
  const { streamIdleSeconds, maxStreams, socketMode } = settings;
  const context = { pool, budget, tally, log, streamIdleSeconds, limits: limitsOf(settings) };
  const calls: OpenCalls = new OpenCalls({ ...context, policy: () => policy.current }, maxStreams);
  const grpc = createGrpcServer(settings, calls);
  const [policy, tls] = await Promise.all([compiling, watchTls(settings, log)]);

  let ready = false;
  const isReady = (): boolean => ready;
  const setReady = (value: boolean): void => {
    ready = value;
    grpc.setServing(value);
  };
  const http = createHttpServer(
    createRegistry({ tally, pool, workers, budget, calls, policy, tls, log, isReady }),
    isReady,
  );
  const listener = createGrpcListener(grpc.server, settings, { tls, tally, log });
  const httpAddress = await listen(http, settings.http, socketMode);
  await pool.warmUp(policy.current);
  const grpcAddress = await listen(listener, settings.grpc, socketMode);
  // Such as running out of file descriptors, which passes.
  for (const server of [http, listener])
    server.on("error", (error) => log.error({ error: error.message }, "cannot accept"));
  setReady(true);
  log.info({ grpc: grpcAddress, http: httpAddress, workers, tls: tls !== undefined }, "ready");

  return {
    reload() {
      void policy.reload();
      void tls?.reload();
    },
    async stop(hurry) {
      setReady(false);
      await Promise.race([sleep(settings.shutdownDelaySeconds * 1000), hurry]);
      // The listener knows when the last connection has gone. On later Node releases grpc-js says so too early.
      const disconnected = new Promise((resolve) => listener.close(resolve));
      grpc.server.tryShutdown(() => {});
      await Promise.race([calls.whenEmpty(), sleep(settings.shutdownGraceSeconds * 1000), hurry]);
      const aborted = calls.abortAll("the daemon is shutting down");
      await Promise.race([disconnected, sleep(FLUSH_MS)]);
      log.info({ aborted }, "stopped");
    },
  };
}
