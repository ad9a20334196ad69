// What the pool runs. It knows a job only as messages for a codec, and the same code runs it on any thread.
import { type ErrorCode, ScrubdError } from "../errors.js";
import { type Allowance, metered } from "../meter.js";

/** Plain data, since it may cross threads. */
export interface Job {
  /** Requests, still encoded. */
  readonly messages: Uint8Array[];
  /** Tells the codec what to do with them. */
  readonly input: unknown;
}

export interface Answer<Report = unknown> {
  /** Replies, encoded. */
  readonly messages: Uint8Array[];
  readonly report: Report;
}

/** An error loses its class between threads, so failures are values. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
  /** Where an unexpected error was thrown, for the log. */
  readonly stack?: string;
}

export type Outcome<Report = unknown> = Answer<Report> | Failure;

/** Decodes a job's messages, answers them, and encodes the replies. */
export interface Codec<Report = unknown> {
  /** Of the module that exports it as `codec`. A worker imports it from there. */
  readonly url: string;
  run(job: Job, residents: readonly unknown[], inline: boolean): Answer<Report>;
}

/** The jobs that one worker takes at once. */
export interface Task {
  readonly codecUrl: string;
  readonly jobs: Job[];
  /** For each job, the ids of its residents. */
  readonly residentsOfJobs: number[][];
  /** By id. A value comes along only after a worker has said that it lacks it. */
  readonly residents: Map<number, { readonly revision: number; readonly value?: unknown }>;
}

/** There are fewer outcomes than jobs if the worker left the last ones for another task. */
export type TaskResult = { readonly outcomes: Outcome[] } | { readonly jobs: Job[]; readonly lacks: number[] };

/** What one job may take on a worker. Past a limit it gets RESOURCE_EXHAUSTED. */
export interface JobLimits {
  readonly maxMs: number;
  readonly maxBytes: number;
  /** While the process has more resident memory than this, a job that holds much is given up sooner. */
  readonly maxProcessBytes: number;
}

export const OUT_OF_MEMORY: Failure = {
  code: "RESOURCE_EXHAUSTED",
  message: "the input needs more memory than one job may have (--max-message-bytes); send it in smaller parts",
};

/**
 * Thrown to give a job up. One that ran inline starts again on a worker. It is no `ScrubdError`, so that code which
 * reports those for each item lets it pass.
 */
export const ABANDON = Symbol("abandon");

/** Keeps only the call sites of an unexpected error, since its message may quote input. */
export function failureOf(error: unknown): Failure {
  if (error instanceof ScrubdError) return { code: error.code, message: error.message };
  const stack = error instanceof Error ? error.name + (error.stack ?? "").slice(String(error).length) : typeof error;
  return { code: "INTERNAL", message: "internal error; see the daemon's log", stack };
}

/** Gives nothing if the job was abandoned. */
export function attempt<Report>(allowance: Allowance, run: () => Answer<Report>): Outcome<Report> | undefined {
  try {
    return metered(allowance, run);
  } catch (error) {
    return error === ABANDON ? undefined : failureOf(error);
  }
}
