// Spreads a run's inputs over the cores. Each thread, the main one too, takes the next input when it is free.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type ErrorCode, ScrubdError } from "../../errors.js";
import type { Profile } from "../../formats/profile.js";
import { type News, type Plan, type Station, sanitizeInput } from "./sanitize-input.js";

/** A thread takes about this long to start, so a shorter run is better off without. */
const HELPERS_AFTER_MS = 30;
/** With more, the threads only queue for the disk. */
const MAX_THREADS = 8;

export interface WorkerData {
  readonly plan: Plan;
  readonly profile: Profile;
  /** One number in shared memory: the index of the next input to take. */
  readonly next: Int32Array;
}

/** A message without news says that the input is done. */
export type Message = { index: number; news?: News } | { failure: { code: ErrorCode; message: string } };

export async function takeInputs(
  station: Omit<Station, "tell">,
  next: Int32Array,
  send: (index: number, news?: News) => void,
): Promise<void> {
  const { inputs } = station.plan;
  for (let index = Atomics.add(next, 0, 1); index < inputs.length; index = Atomics.add(next, 0, 1)) {
    await sanitizeInput({ ...station, tell: (news) => send(index, news) }, inputs[index]);
    send(index);
  }
}

/** Passes the news on in the order of the inputs, so that a run prints the same however many threads it has. */
export class Crew {
  /** How many inputs are done, counting from the first. */
  done = 0;
  readonly #station: Station;
  readonly #early = new Map<number, (News | undefined)[]>();
  readonly #next = new Int32Array(new SharedArrayBuffer(4));
  readonly #workers: Worker[] = [];

  constructor(station: Station) {
    this.#station = station;
  }

  async run(): Promise<void> {
    const { plan, backend } = this.#station;
    // Text for standard output must come in order.
    const profile = plan.copy || plan.flags.check ? backend.profile : undefined;
    let timer: NodeJS.Timeout | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        const receive = (index: number, news?: News): void => {
          try {
            this.#receive(index, news);
            if (this.done === plan.inputs.length) resolve();
          } catch (error) {
            reject(error);
          }
        };
        if (plan.inputs.length === 0) resolve();
        timer = profile && setTimeout(() => this.#startWorkers(profile, receive, reject), HELPERS_AFTER_MS);
        takeInputs(this.#station, this.#next, receive).catch(reject);
      });
    } finally {
      clearTimeout(timer);
      await this.stop();
    }
  }

  /** No further input is taken, and the other threads drop theirs. */
  async stop(): Promise<void> {
    Atomics.store(this.#next, 0, this.#station.plan.inputs.length);
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }

  #startWorkers(profile: Profile, receive: (index: number, news?: News) => void, fail: (error: unknown) => void): void {
    const { plan } = this.#station;
    const untaken = plan.inputs.length - Atomics.load(this.#next, 0);
    const workerData: WorkerData = { plan, profile, next: this.#next };
    for (let count = Math.min(Math.min(availableParallelism(), MAX_THREADS) - 1, untaken); count > 0; count--) {
      const worker = new Worker(new URL("../../cli/main.js", import.meta.url), { workerData });
      worker.on("error", fail).on("message", (message: Message) => {
        if ("failure" in message) fail(new ScrubdError(message.failure.code, message.failure.message));
        else receive(message.index, message.news);
      });
      this.#workers.push(worker);
    }
  }

  #receive(index: number, news: News | undefined): void {
    const queue = this.#early.get(index) ?? [];
    queue.push(news);
    this.#early.set(index, queue);
    for (let due = this.#early.get(this.done); due; due = this.#early.get(this.done)) {
      this.#early.delete(this.done);
      for (const each of due) {
        if (each) this.#station.tell(each);
        else this.done++;
      }
    }
  }
}
