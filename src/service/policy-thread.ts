// The entry point of a thread that compiles the policy and exits, taking the compiler's memory with it.
import { parentPort, workerData } from "node:worker_threads";
import { loadPolicy } from "../policy/load.js";
import { PolicyError } from "../policy/policy.js";
import { type SharedPolicy, sharePolicy } from "../policy/share.js";
import type { Loaded } from "./reloading.js";

async function load(): Promise<Loaded<SharedPolicy>> {
  try {
    const policy = await loadPolicy(workerData.path);
    return { value: sharePolicy(policy, workerData.earlierTables), files: policy.files };
  } catch (error) {
    if (error instanceof PolicyError) return { error: error.message, files: error.files };
    throw error;
  }
}

parentPort?.postMessage(await load());
