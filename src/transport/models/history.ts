// The runs of each caller's recent requests, and where a new request seems to have them. Only a job can tell for sure.
import { randomBytes } from "node:crypto";
import { probeOf, type Run } from "./runs.js";

/** What a job says of a request's runs. */
export interface Runs {
  /** Changes with the policy and with the caller's values. No earlier run is of use then. */
  readonly edition: string;
  readonly requestBytes: number;
  readonly runs: readonly Run[];
  /** The hashes of those that it skipped. They are among the runs, or part of one. */
  readonly skipped: readonly string[];
}

interface Kept {
  readonly run: Run;
  /** What follows the messages in a request, such as its tools, keeps its distance from the end. */
  readonly fromEnd: number;
  readonly bytes: number;
}

interface Caller {
  readonly edition: string;
  /** By hash, the oldest first. */
  readonly kept: Map<string, Kept>;
  bytes: number;
  seenAt: number;
}

const MAX_BYTES = 8 * 1024 * 1024;
/** Room for a few hundred conversations. Each request probes all of its caller's runs. */
const MAX_CALLER_BYTES = MAX_BYTES / 8;
const [RUN_BYTES, EDIT_BYTES] = [512, 128];
/** A job may have to hash each. */
const MAX_GUESSES = 48;

export class History {
  /** For the runs' hashes. */
  readonly key = randomBytes(16);
  /** The least recently seen first. */
  readonly #callers = new Map<string, Caller>();
  #bytes = 0;

  /** In order, and the longest first of those that start alike. */
  guessesFor(id: string, request: Uint8Array): Run[] {
    const guesses: Run[] = [];
    for (const { run, fromEnd } of this.#callers.get(id)?.kept.values() ?? []) {
      const moved = request.length - fromEnd;
      if (probeOf(request, run.start, run.length) === run.probe) guesses.push(run);
      else if (probeOf(request, moved, run.length) === run.probe) guesses.push({ ...run, start: moved });
    }
    return guesses
      .slice(-MAX_GUESSES)
      .reverse()
      .sort((one, other) => one.start - other.start || other.length - one.length);
  }

  keep(id: string, { edition, requestBytes, runs, skipped }: Runs): void {
    if (runs.length === 0) return;
    const earlier = this.#forget(id);
    const caller = earlier?.edition === edition ? earlier : { edition, kept: new Map(), bytes: 0, seenAt: 0 };
    const drop = (hash: string): void => {
      caller.bytes -= caller.kept.get(hash)?.bytes ?? 0;
      caller.kept.delete(hash);
    };
    for (const hash of skipped) drop(hash);
    for (const run of runs) {
      const bytes = run.edits.reduce((total, [, , { length }]) => total + EDIT_BYTES + length, RUN_BYTES);
      if (bytes > MAX_CALLER_BYTES) continue;
      drop(run.hash);
      caller.kept.set(run.hash, { run, fromEnd: requestBytes - run.start, bytes });
      caller.bytes += bytes;
    }
    if (caller.bytes > MAX_CALLER_BYTES)
      for (const hash of caller.kept.keys()) {
        drop(hash);
        if (caller.bytes <= MAX_CALLER_BYTES) break;
      }
    if (caller.kept.size === 0) return;
    caller.seenAt = Date.now();
    this.#callers.set(id, caller);
    this.#bytes += caller.bytes;
    if (this.#bytes > MAX_BYTES) this.expire(0);
  }

  /** Forgets the callers that were last seen before the time, and those that there is no room for. */
  expire(before: number): void {
    for (const [id, { seenAt }] of this.#callers) {
      if (seenAt > before && this.#bytes <= MAX_BYTES) return;
      this.#forget(id);
    }
  }

  #forget(id: string): Caller | undefined {
    const caller = this.#callers.get(id);
    this.#callers.delete(id);
    this.#bytes -= caller?.bytes ?? 0;
    return caller;
  }
}
