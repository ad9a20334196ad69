import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { ResourceLimits } from "node:worker_threads";
import { Piscina } from "piscina";
import { buffersOf, pack } from "./buffers.js";
import type { Codec, Job, JobLimits, Outcome, Task, TaskResult } from "./job.js";
import { type Resident, revisionOf } from "./resident.js";

/** A message this large is handed to its worker, since a copy would hold up the gRPC thread. It cannot be retried. */
export const HAND_OVER_BYTES = 1024 * 1024;

/** A job is given up at this share of the timeout, in time to answer it and keep the worker. */
const JOB_SHARE_OF_TIMEOUT = 0.8;
/** Without limits V8 sizes a heap by the machine's memory. A job is stopped well before it reaches this one. */
const HEAP_PER_JOB_BYTE = 2;
const YOUNG_HEAP_MB = 12;
/** One gRPC thread keeps about this many busy, and on a large node the other cores belong to other pods. */
const MOST_WITHOUT_QUOTA = 4;
/** The files that hold a quota and its period, under cgroup v2 and v1. */
const QUOTA_FILES = [["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]];

export interface WorkerSettings {
  readonly workers: number;
  readonly workerTimeoutSeconds: number;
  /** The memory that one job may hold. */
  readonly maxJobBytes: number;
  readonly maxProcessBytes: number;
}

export interface Loss {
  readonly reason: "crash" | "timeout";
  readonly error: unknown;
}

/** A job with what it needs in order to run. */
export interface Work<Report = unknown> {
  readonly codec: Codec<Report>;
  readonly job: Job;
  readonly residents: readonly Resident[];
}

function cpuQuota(cgroupRoot: string): number | undefined {
  const paths = QUOTA_FILES.map((names) => names.map((name) => `${cgroupRoot}/${name}`)).find((files) =>
    files.every(existsSync),
  );
  const [quota, period] = (paths ?? []).flatMap((path) => readFileSync(path, "utf8").trim().split(" ")).map(Number);
  // No quota is written "max" or -1.
  return quota > 0 ? quota / period : undefined;
}

/** One core is left to the gRPC thread. Node's own count of cores ignores quotas. */
export function defaultWorkerCount(cgroupRoot = "/sys/fs/cgroup", cores = availableParallelism()): number {
  const quota = cpuQuota(cgroupRoot);
  const allowed = quota === undefined ? MOST_WITHOUT_QUOTA : Math.ceil(quota) - 1;
  return Math.max(1, Math.min(allowed, cores - 1));
}

export function heapLimits(maxJobBytes: number): ResourceLimits {
  const maxOldGenerationSizeMb = Math.ceil((maxJobBytes * HEAP_PER_JOB_BYTE) / 2 ** 20);
  return { maxOldGenerationSizeMb, maxYoungGenerationSizeMb: YOUNG_HEAP_MB };
}

/** Piscina's threads: runs one task, gets residents to a worker that lacks them, and ends a worker that hangs. */
export class Workers {
  readonly #piscina: Piscina<Task, TaskResult>;
  readonly #timeoutMs: number;

  constructor(
    { workers, workerTimeoutSeconds, maxJobBytes, maxProcessBytes }: WorkerSettings,
    onIdleLoss: (loss: Loss) => void,
  ) {
    this.#timeoutMs = workerTimeoutSeconds * 1000;
    this.#piscina = new Piscina({
      filename: new URL("./worker.js", import.meta.url).href,
      minThreads: workers,
      maxThreads: workers,
      workerData: {
        maxMs: this.#timeoutMs * JOB_SHARE_OF_TIMEOUT,
        maxBytes: maxJobBytes,
        maxProcessBytes,
      } satisfies JobLimits,
      recordTiming: false,
      resourceLimits: heapLimits(maxJobBytes),
      // A worker that waits on an atomic runs no idle garbage collection, and hears of no dropped resident.
      atomics: "disabled",
    });
    this.#piscina.on("error", (error) => onIdleLoss({ reason: "crash", error }));
  }

  /** All the jobs must have one codec. The last ones get no outcome if the worker did not start them. */
  async run(works: readonly Work[]): Promise<Outcome[] | Loss> {
    const needed = new Map<number, Resident>();
    for (const { residents } of works) for (const resident of residents) needed.set(resident.id, resident);
    const jobs = works.map(({ job }) => job);
    let task: Task = {
      codecUrl: works[0].codec.url,
      jobs: pack(jobs, HAND_OVER_BYTES),
      residentsOfJobs: works.map(({ residents }) => residents.map(({ id }) => id)),
      residents: new Map([...needed].map(([id, { value }]) => [id, { revision: revisionOf(value) }])),
    };
    let result = await this.#runTask(task);
    // Each try may reach another worker.
    while ("lacks" in result) {
      for (const id of result.lacks) task.residents.set(id, { revision: 0, value: needed.get(id)?.value });
      task = { ...task, jobs: result.jobs };
      result = await this.#runTask(task);
    }
    for (const resident of needed.values()) resident.taskEnded();
    return "outcomes" in result ? result.outcomes : result;
  }

  async #runTask(task: Task): Promise<TaskResult | Loss> {
    // Aborting a running task is how Piscina ends a worker.
    const hang = new AbortController();
    const timer = setTimeout(() => hang.abort(), this.#timeoutMs);
    try {
      return await this.#piscina.run(task, { transferList: buffersOf(task.jobs) as never, signal: hang.signal });
    } catch (error) {
      return { reason: hang.signal.aborted ? "timeout" : "crash", error };
    } finally {
      clearTimeout(timer);
    }
  }
}
