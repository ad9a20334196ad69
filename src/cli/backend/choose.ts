import { type Command, Option } from "commander";
import { ScrubdError } from "../../errors.js";
import type { Backend, BackendFlags } from "./backend.js";

export function addBackendOptions(command: Command): Command {
  return command
    .option("--profile <name>", "which rules to apply", "default")
    .addOption(new Option("--policy <file>", "a policy file that defines profiles").conflicts("server"))
    .option("--server <address>", "use the daemon at HOST:PORT or unix:PATH, with its policy")
    .option("--tls", "reach the daemon over TLS")
    .addOption(new Option("--tls-ca <file>", "trust this authority, not the system's").implies({ tls: true }))
    .addOption(new Option("--tls-cert <file>", "the client's certificate, for mutual TLS").implies({ tls: true }))
    .addOption(new Option("--tls-key <file>", "that certificate's key").implies({ tls: true }));
}

/** Fails at once on a bad policy, an unknown profile or a daemon that is down. */
export async function openBackend(flags: BackendFlags): Promise<Backend> {
  if (flags.server !== undefined) return (await import("./remote.js")).openRemote(flags);
  if (flags.tls) throw new ScrubdError("INVALID_ARGUMENT", "the --tls options need --server");
  return (await import("./local.js")).openLocal(flags);
}
