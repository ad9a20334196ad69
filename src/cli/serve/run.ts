// The daemon as a process: its settings, its log and its signals.
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { checkedKey, invalid, randomKey } from "../../library/options.js";
import { leastBudget } from "../../service/budget.js";
import { createLog, type Log } from "../../service/log.js";
import { Policies } from "../../service/policies.js";
import { isLocal } from "../../transport/listen.js";
import type { Daemon, Settings } from "./daemon.js";

/** A byte-order mark and blanks, in bytes read as Latin-1. */
const AROUND_KEY = /^(?:\xef\xbb\xbf)?[ \t\r\n]*|[ \t\r\n]+$/g;

/** Checks what no one flag can tell. */
async function checkSettings(settings: Settings): Promise<void> {
  const { tlsCert, tlsKey, tlsClientCa, maxBufferedBytes, maxMessageBytes } = settings;
  if ((tlsCert === undefined) !== (tlsKey === undefined)) throw invalid("--tls-cert and --tls-key go together");
  if (tlsClientCa !== undefined && tlsCert === undefined)
    throw invalid("--tls-client-ca needs --tls-cert and --tls-key");
  if (maxBufferedBytes < leastBudget(maxMessageBytes)) {
    throw invalid(`--max-buffered-bytes must be at least ${leastBudget(maxMessageBytes)} for this --max-message-bytes`);
  }
  if (settings.upstream && !settings.api) throw invalid("--upstream needs --api, the address to serve it on");
  if (tlsCert !== undefined || settings.allowPlaintext) return;
  for (const flag of ["grpc", "api"] as const) {
    const address = settings[flag];
    if (address === undefined || (await isLocal(address))) continue;
    throw invalid(
      `--${flag} is not loopback, so secrets would cross the network in the clear; add --tls-cert and --tls-key, or --allow-plaintext`,
    );
  }
}

/** The key itself is no flag, since any user of the machine can read a command line. */
function placeholderKeyOf({ placeholderKeyFile: file }: Settings): Uint8Array {
  let given = process.env.SCRUBD_PLACEHOLDER_KEY;
  if (file !== undefined && given !== undefined)
    throw invalid("give --placeholder-key-file or SCRUBD_PLACEHOLDER_KEY, not both");
  try {
    if (file !== undefined) given = readFileSync(file, "latin1");
  } catch (error) {
    throw invalid(`cannot read --placeholder-key-file: ${(error as NodeJS.ErrnoException).code}`);
  }
  if (given === undefined) return randomKey();
  // Trimmed, so that a file as an editor saves it gives the same placeholders as a variable.
  const key = file === undefined ? given.trim() : Buffer.from(given.replace(AROUND_KEY, ""), "latin1");
  return checkedKey(key, file === undefined ? "SCRUBD_PLACEHOLDER_KEY" : "the key in --placeholder-key-file");
}

async function start(settings: Settings, log: Log): Promise<Daemon> {
  await checkSettings(settings);
  const { maxMessageBytes, maxJsonDepth, maxKnownValues, maxUndecidedBytes, maxItems } = settings;
  const limits = { maxMessageBytes, maxJsonDepth, maxKnownValues, maxUndecidedBytes, maxItems };
  // The policy compiles in its process while this one loads gRPC.
  const compiling = Policies.load(settings.policy, { limits, placeholderKey: placeholderKeyOf(settings) }, log);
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
