// The entry point of a pool worker.
import { constants, getPriority, setPriority } from "node:os";
import { getHeapStatistics } from "node:v8";
import { move, transferableSymbol, valueSymbol, workerData } from "piscina";
import { buffersOf, collectGarbage, free, noteGarbage, OWN_BUFFER_BYTES, pack } from "./buffers.js";
import {
  ABANDON,
  type Answer,
  attempt,
  type Codec,
  type JobLimits,
  OUT_OF_MEMORY,
  type Outcome,
  type Task,
  type TaskResult,
} from "./job.js";
import { openDropChannel, revisionOf } from "./resident.js";

/** When cores are short the gRPC thread goes first, so that small calls do not wait for a large one's scan. */
const NICENESS = 5;
/** A task starts no job after this long, so that its answers so far do not wait, and each job gets its whole time. */
const TASK_MS = 100;
/** Memory is looked at in one of so many checks, about every 2 ms. Most jobs are over by then. */
const CHECKS_PER_LOOK = 8;
/** The meter counts what a job has dropped too, so it allows this many times what the job may hold. */
const ALLOCATED_PER_HELD = 2;
/** A job that took this share of what it may is cleaned up after, so that the next one does not add to it. */
const GREEDY_SHARE = 0.25;

// Only on Linux is this the thread's priority, and not the whole process's.
if (process.platform === "linux") setPriority(Math.min(getPriority() + NICENESS, constants.priority.PRIORITY_LOW));

const { maxMs, maxBytes }: JobLimits = workerData;
const TOO_SLOW: Outcome = {
  code: "RESOURCE_EXHAUSTED",
  message: `the input needs over ${maxMs} ms to sanitize (--worker-timeout-seconds); send it in smaller parts`,
};

const codecs = new Map<string, Codec>();
const residents = new Map<number, unknown>();
openDropChannel().onmessage = (event) => residents.delete(event.data);

/** Keeps the residents that came with the task, and lists those that it still lacks. */
function takeResidents(task: Task): number[] {
  const lacks: number[] = [];
  for (const [id, { revision, value }] of task.residents) {
    if (value !== undefined) residents.set(id, value);
    else if (!residents.has(id) || revisionOf(residents.get(id)) !== revision) lacks.push(id);
  }
  return lacks;
}

/** How far memory has grown since the gauge was made. */
class MemoryGauge {
  readonly #allocated = MemoryGauge.#allocatedNow();
  readonly #resident = process.memoryUsage.rss();

  static #allocatedNow(): number {
    const heap = getHeapStatistics();
    return heap.used_heap_size + heap.external_memory;
  }

  /** Both must have: this thread's figure counts pages that were never touched, and the process's counts other threads. */
  grewBy(bytes: number): boolean {
    return MemoryGauge.#allocatedNow() - this.#allocated > bytes && process.memoryUsage.rss() - this.#resident > bytes;
  }
}

function runWithinLimits(run: () => Answer): Outcome {
  const deadline = performance.now() + maxMs;
  let checks = 0;
  let gauge: MemoryGauge | undefined;
  const check = (): void => {
    if (performance.now() > deadline) throw ABANDON;
    if (++checks % CHECKS_PER_LOOK !== 0) return;
    gauge ??= new MemoryGauge();
    if (!gauge.grewBy(maxBytes)) return;
    collectGarbage();
    // The margin keeps a job that is just under the limit from doing nothing but collect.
    if (gauge.grewBy(maxBytes * 0.9)) throw ABANDON;
  };
  const outcome = attempt({ check, maxBytes: maxBytes * ALLOCATED_PER_HELD }, run);
  if (gauge?.grewBy(maxBytes * GREEDY_SHARE)) setImmediate(collectGarbage);
  return outcome ?? (performance.now() > deadline ? TOO_SLOW : OUT_OF_MEMORY);
}

function handOver(result: TaskResult, transfer: ArrayBuffer[]): unknown {
  return move({ [transferableSymbol]: transfer, [valueSymbol]: result } as never);
}

export default async function runTask(task: Task): Promise<unknown> {
  const codec: Codec = codecs.get(task.codecUrl) ?? (await import(task.codecUrl)).codec;
  codecs.set(task.codecUrl, codec);
  const lacks = takeResidents(task);
  if (lacks.length > 0) return handOver({ jobs: task.jobs, lacks }, buffersOf(task.jobs));

  const deadline = performance.now() + TASK_MS;
  const outcomes: Outcome[] = [];
  for (const [at, job] of task.jobs.entries()) {
    const values = task.residentsOfJobs[at].map((id) => residents.get(id));
    outcomes.push(runWithinLimits(() => codec.run(job, values, false)));
    if (performance.now() > deadline) break;
  }
  const packed = pack(outcomes, OWN_BUFFER_BYTES);
  for (const buffer of buffersOf(task.jobs)) {
    const { byteLength } = buffer;
    free(buffer);
    noteGarbage(byteLength);
  }
  return handOver({ outcomes: packed }, buffersOf(packed));
}
