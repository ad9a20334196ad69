// The entry point of a pool worker.
import { constants, getPriority, setPriority } from "node:os";
import { move, transferableSymbol, valueSymbol, workerData } from "piscina";
import { buffersOf, free, giveBackMemory, noteGarbage, OWN_BUFFER_BYTES, pack } from "./buffers.js";
import type { Codec, Outcome, Task, TaskResult } from "./job.js";
import { openDropChannel, revisionOf } from "./resident.js";
import { Watchdog } from "./watchdog.js";

/** When cores are short the gRPC thread goes first, so that small calls do not wait for a large one's scan. */
const NICENESS = 5;
/** A task starts no job after this long, so that its answers so far do not wait, and each job gets its whole time. */
const TASK_MS = 100;

// Only on Linux is this the thread's priority, and not the whole process's.
if (process.platform === "linux") setPriority(Math.min(getPriority() + NICENESS, constants.priority.PRIORITY_LOW));

const watchdog = new Watchdog(workerData);
const codecs = new Map<string, Codec>();
const residents = new Map<number, unknown>();
let isWarm = false;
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
    outcomes.push(watchdog.run(() => codec.run(job, values, false)));
    if (performance.now() > deadline) break;
  }
  const packed = pack(outcomes, OWN_BUFFER_BYTES);
  for (const buffer of buffersOf(task.jobs)) {
    const { byteLength } = buffer;
    free(buffer);
    noteGarbage(byteLength);
  }
  // Loading the code and the policy leaves a third of the heap empty.
  if (!isWarm) await giveBackMemory();
  isWarm = true;
  setImmediate(() => watchdog.cleanUp());
  return handOver({ outcomes: packed }, buffersOf(packed));
}
