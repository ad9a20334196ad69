// What passes between the gRPC thread and a worker. All of it is plain data.
import type { ErrorCode } from "../errors.js";
import type { StreamState } from "../formats/stream.js";
import type { Limits } from "../limits.js";
import type { Policy } from "../policy/policy.js";
import type { Encoding } from "../wire/frame.js";
import type { MethodName } from "../wire/service.js";

export interface DaemonLimits extends Limits {
  /** Items of a batch, or sections of a prompt. Each takes two bytes to send and far more to answer. */
  readonly maxItems: number;
}

/** All that a stream remembers. It travels with each step, so any thread can take the next one. */
export interface StreamSession {
  readonly profile: string;
  readonly format: number;
  readonly withFindings: boolean;
  readonly state: StreamState;
  live: boolean;
  field: "text" | "data";
  /** Whether any input came as `data`, which need not be UTF-8. */
  sawData: boolean;
  /** The opening bytes of a character whose rest has not been released yet. */
  partialCharacter: Uint8Array;
  heldBytes: number;
  /** What the stream's own known values take up, once compiled. */
  knownBytes: number;
}

export interface StreamJob {
  readonly session: StreamSession | undefined;
  readonly silence: boolean;
  readonly forgetTyped: boolean;
  readonly last: boolean;
}

/** One unary call, or one step of a stream. */
export interface Job {
  readonly method: MethodName;
  /** The requests, still encoded. A unary call has one. */
  readonly frames: Uint8Array[];
  readonly encoding: Encoding;
  readonly stream?: StreamJob;
}

export interface StreamProgress {
  readonly session: StreamSession;
  readonly sawOutput: boolean;
  readonly sawTyping: boolean;
}

export interface Answer {
  readonly frames: Uint8Array[];
  readonly profile: string;
  /** How often each rule matched. */
  readonly matches: Map<string, number> | undefined;
  readonly stream?: StreamProgress;
}

/** An error loses its class between threads, so failures are values. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
  /** Where an unexpected error was thrown, for the log. */
  readonly stack?: string;
}

export type Outcome = Answer | Failure;

/** The jobs that one worker takes at once. */
export interface Task {
  readonly jobs: Job[];
  readonly policyVersion: number;
  /** Sent only after a worker has said that it lacks this version. */
  readonly policy?: Policy;
}

export type TaskResult = { readonly outcomes: Outcome[] } | { readonly lacksPolicy: Task };
