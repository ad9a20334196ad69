// The daemon as a process: its log and its signals.
import { EventEmitter, once } from "node:events";
import { checkSettings } from "./check-settings.js";
import { compilePolicy } from "./compile-policy.js";
import type { Daemon } from "./daemon.js";
import { createLog, type Log } from "./log.js";
import { Reloading } from "./reloading.js";
import type { Settings } from "./settings.js";

async function start(settings: Settings, log: Log): Promise<Daemon> {
  await checkSettings(settings);
  // The policy compiles on its thread while this one loads gRPC.
  const compiling = Reloading.start("policy", () => compilePolicy(settings.policy, log), log);
  const starting = import("./daemon.js").then(({ startDaemon }) => startDaemon(settings, compiling, log));
  return (await Promise.all([starting, compiling]))[0];
}

/** Resolves once a signal has stopped the daemon. The caller then exits, which ends its threads. */
export async function serve(settings: Settings): Promise<void> {
  const log = createLog(settings.logLevel);
  const signals = new EventEmitter();
  const stopping = once(signals, "stop");
  const starting = start(settings, log);
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => signals.emit("stop", signal));
  process.on("SIGHUP", async () => (await starting.catch(() => undefined))?.reload());

  const daemon = await starting;
  const [signal] = await stopping;
  log.info({ signal }, "stopping");
  await daemon.stop(once(signals, "stop"));
}
