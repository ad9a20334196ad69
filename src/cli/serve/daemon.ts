// Puts the daemon together, and takes it down in order.
import { setTimeout as sleep } from "node:timers/promises";
import { giveBackMemory } from "../../pool/buffers.js";
import { defaultWorkerCount } from "../../pool/workers.js";
import type { Log } from "../../service/log.js";
import { createRegistry } from "../../service/metrics.js";
import type { Policies } from "../../service/policies.js";
import { Service, type ServiceSettings, startPool } from "../../service/service.js";
import { Tally } from "../../service/tally.js";
import { GrpcServer, type GrpcSettings } from "../../transport/grpc/server.js";
import { createProbeServer } from "../../transport/http/probes.js";
import { type Address, listen } from "../../transport/listen.js";
import type { ModelSettings } from "../../transport/models/route.js";
import type { OtlpSettings } from "../../transport/otlp/relay.js";
import { type TlsSettings, watchTls } from "../../transport/tls.js";

/** How long the last replies and statuses get to leave. Health watchers never close by themselves. */
const FLUSH_MS = 1000;

/** The flags of `scrubd serve`, parsed. Their help text says what each means. */
export interface Settings
  extends Omit<ServiceSettings, "workers">,
    GrpcSettings,
    TlsSettings,
    OtlpSettings,
    ModelSettings {
  readonly grpc: Address;
  readonly api?: Address;
  readonly http: Address;
  readonly policy?: string;
  readonly placeholderKeyFile?: string;
  readonly workers?: number;
  readonly socketMode: number;
  readonly allowPlaintext: boolean;
  readonly shutdownDelaySeconds: number;
  readonly shutdownGraceSeconds: number;
  readonly logLevel: string;
}

export interface Daemon {
  reload(): void;
  /** Resolves when the process may exit. `hurry` cuts the delay and the grace period short. */
  stop(hurry: Promise<unknown>): Promise<void>;
}

/** Resolves once the daemon is ready. */
export async function startDaemon(flags: Settings, compiling: Promise<Policies>, log: Log): Promise<Daemon> {
  const settings = { ...flags, workers: flags.workers ?? defaultWorkerCount() };
  const tally = new Tally();
  const pool = startPool(settings, tally, log);
  const [policies, tls] = await Promise.all([compiling, watchTls(settings, log)]);
  const service = new Service(settings, { pool, policies, tally, log });
  const grpc = new GrpcServer(service, settings, tls);
  const relay = settings.otlpUpstream
    ? await (await import("../../transport/otlp/relay.js")).Relay.start(service, settings.otlpUpstream, settings)
    : undefined;
  relay?.addTo(grpc);
  const api = settings.api && (await (await import("./api.js")).createApi(service, settings, tls, relay?.route));
  const probes = createProbeServer(createRegistry(service, tls), service);
  const setReady = (ready: boolean): void => {
    service.ready = ready;
    grpc.setServing(ready);
  };

  const httpAddress = await listen(probes, settings.http, settings.socketMode);
  await grpc.warmUp();
  await giveBackMemory();
  const grpcAddress = await listen(grpc.listener, settings.grpc, settings.socketMode);
  const apiAddress = api && (await listen(api.listener, settings.api as Address, settings.socketMode));
  for (const server of [probes, grpc.listener, api?.listener]) {
    // Such as running out of file descriptors, which passes.
    server?.on("error", (error) => log.error({ error: error.message }, "cannot accept"));
  }
  setReady(true);
  log.info(
    { grpc: grpcAddress, api: apiAddress, http: httpAddress, workers: settings.workers, tls: tls !== undefined },
    "ready",
  );

  return {
    reload() {
      void policies.source.reload();
      void tls?.reload();
    },
    async stop(hurry) {
      setReady(false);
      await Promise.race([sleep(settings.shutdownDelaySeconds * 1000), hurry]);
      const disconnected = Promise.all([grpc.drain(), api?.drain()]);
      await Promise.race([service.whenIdle(), sleep(settings.shutdownGraceSeconds * 1000), hurry]);
      const aborted = service.abortAll("the daemon is shutting down");
      api?.listener.closeIdleConnections();
      await Promise.race([disconnected, sleep(FLUSH_MS)]);
      log.info({ aborted }, "stopped");
    },
  };
}
