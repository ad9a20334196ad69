// Bounds what one job may cost. The engine says what it spends, and whoever runs the job says when that is too much.
// A job is synchronous, so a thread has one meter. Outside `metered`, as in the library, there is no bound.
import { ScrubdError } from "./errors.js";

export interface Allowance {
  /** Called after about every quarter of a millisecond of work. It throws to abandon the job. */
  check(): void;
  /** For all the buffers and tables that the job allocates. Those it drops count too, since they are not freed at once. */
  readonly maxBytes: number;
}

/** A step is about a nanosecond of work. */
const STEPS_PER_CHECK = 250_000;

let allowance: Allowance | undefined;
let stepsLeft = STEPS_PER_CHECK;
let allocatedBytes = 0;

/** If the work is abandoned, the state of a stream that it was advancing is unusable. */
export function metered<Result>(given: Allowance, work: () => Result): Result {
  allowance = given;
  stepsLeft = STEPS_PER_CHECK;
  allocatedBytes = 0;
  try {
    return work();
  } finally {
    allowance = undefined;
  }
}

/** May throw, so call it only where this thread's scratch is consistent. */
export function spend(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft > 0) return;
  stepsLeft = STEPS_PER_CHECK;
  allowance?.check();
}

/** Call before allocating memory whose size depends on the input. */
export function willAllocate(bytes: number): void {
  if (!allowance) return;
  allocatedBytes += bytes;
  if (allocatedBytes <= allowance.maxBytes) return;
  throw new ScrubdError(
    "RESOURCE_EXHAUSTED",
    `the input needs over ${allowance.maxBytes} bytes of memory to sanitize; send it in smaller parts`,
  );
}
