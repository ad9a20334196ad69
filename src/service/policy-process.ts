// The entry point of a process that compiles the policy and exits. A thread would leave 30 MiB behind in the allocator.
import { loadPolicy } from "../policy/load.js";
import { PolicyError } from "../policy/policy.js";
import { packPolicy } from "../policy/share.js";
import type { Loaded } from "./reloading.js";

async function load(path: string | undefined): Promise<Loaded<Uint8Array>> {
  try {
    const policy = await loadPolicy(path);
    return { value: packPolicy(policy), files: policy.files };
  } catch (error) {
    if (error instanceof PolicyError) return { error: error.message, files: error.files };
    throw error;
  }
}

// A hang-up asks the daemon to reload, and reaches this process too when it is sent to their group.
process.on("SIGHUP", () => {});
process.send?.(await load(process.argv[2]));
