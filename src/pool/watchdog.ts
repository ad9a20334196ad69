// Holds a worker's jobs to their time and memory. The engine calls the check as it works, and the check gives up the
// job, so that the worker is never lost to it.
import { getHeapStatistics } from "node:v8";
import { collectGarbage } from "./buffers.js";
import { ABANDON, type Answer, attempt, type JobLimits, OUT_OF_MEMORY, type Outcome } from "./job.js";

/** Memory is looked at in one of so many checks, about every 2 ms. Most jobs are over by then. */
const CHECKS_PER_LOOK = 8;
/** The meter also counts what a job has dropped, so it allows this many times what the job may hold. */
const ALLOCATED_PER_HELD = 2;
/** Asking for memory costs as much as a small job, so between jobs it is asked this often at most. */
const CLEAN_UP_MS = 20;
/** Garbage that a worker may leave for V8 to find in its own time. */
const MAX_LEFT_BYTES = 32 * 1024 * 1024;

function allocatedBytes(): number {
  const heap = getHeapStatistics();
  return heap.used_heap_size + heap.external_memory;
}

function liveBytes(): number {
  collectGarbage();
  // V8 frees buffers on another thread after a collection, and waits for that at the start of the next.
  collectGarbage({ type: "minor" });
  return allocatedBytes();
}

export class Watchdog {
  readonly #limits: JobLimits;
  readonly #tooSlow: Outcome;
  /** What this thread needs between jobs: its code, residents and caches. */
  #restingBytes = allocatedBytes();
  #cleanedAt = 0;

  constructor(limits: JobLimits) {
    this.#limits = limits;
    const message = `the input needs over ${limits.maxMs} ms to sanitize (--worker-timeout-seconds); send it in smaller parts`;
    this.#tooSlow = { code: "RESOURCE_EXHAUSTED", message };
  }

  run(job: () => Answer): Outcome {
    const { maxMs, maxBytes } = this.#limits;
    const started = performance.now();
    const isLate = (): boolean => performance.now() - started > maxMs;
    let checks = 0;
    const check = (): void => {
      if (isLate() || (++checks % CHECKS_PER_LOOK === 0 && this.#holdsTooMuch())) throw ABANDON;
    };
    const outcome = attempt({ check, maxBytes: maxBytes * ALLOCATED_PER_HELD }, job);
    return outcome ?? (isLate() ? this.#tooSlow : OUT_OF_MEMORY);
  }

  /** Call between tasks, so that a job does not add to what the one before it left. */
  cleanUp(): void {
    if (performance.now() - this.#cleanedAt < CLEAN_UP_MS) return;
    this.#cleanedAt = performance.now();
    const bytes = allocatedBytes();
    if (bytes < this.#restingBytes) this.#restingBytes = bytes;
    else if (bytes > this.#restingBytes + MAX_LEFT_BYTES) this.#restingBytes = liveBytes();
  }

  #holdsTooMuch(): boolean {
    const { maxBytes, maxProcessBytes } = this.#limits;
    const held = allocatedBytes() - this.#restingBytes;
    // The C library keeps some of what earlier jobs freed, and V8 cannot use that for objects.
    const isCrowded = (): boolean => process.memoryUsage.rss() > maxProcessBytes;
    if (held <= MAX_LEFT_BYTES || (held <= maxBytes && !isCrowded())) return false;
    const live = liveBytes() - this.#restingBytes;
    // The margin keeps a job that is just under the limit from doing nothing but collect.
    return live > (isCrowded() ? MAX_LEFT_BYTES : maxBytes) * 0.9;
  }
}
