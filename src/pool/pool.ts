// Decides where and when each job runs. The trip to a worker costs more than scanning a small message, so small jobs
// run inline, on the gRPC thread, for as long as they prove quick. Those that arrive or wait together share one task.
// Jobs wait here and not in Piscina, where they could be neither reordered nor withdrawn.
import { ABANDON, attempt, type Failure, OUT_OF_MEMORY, type Outcome } from "./job.js";
import { HAND_OVER_BYTES, type Loss, type Work, type WorkerSettings, Workers } from "./workers.js";

/** An inline job that takes longer is abandoned, and starts again on a worker. */
const INLINE_JOB_MS = 2;
/** Once inline jobs have taken this much of one turn of the event loop, the rest go to workers. */
const INLINE_TURN_MS = 10;
/** A task stops taking jobs at this size, and a job this large waits apart from the small ones. */
const TASK_BYTES = 512 * 1024;

const WORKER_LOST: Failure = { code: "UNAVAILABLE", message: "a worker was lost; retry the call" };

export interface PoolSettings extends WorkerSettings {
  readonly inlineBytes: number;
}

export interface PoolObserver {
  waited(seconds: number): void;
  lostWorker(loss: Loss): void;
}

export interface Submission<Report = unknown> extends Work<Report> {
  /** The most that the job may have to read. */
  readonly bytes: number;
  /** Whether it is sure to be quick. It is then never abandoned, and so may change its input. */
  readonly quick: boolean;
  /** Whether its caller has gone. Such a job is not started, or started again. */
  withdrawn: boolean;
  /** Called once, unless the job is withdrawn; perhaps before `submit` returns. */
  done(outcome: Outcome<Report>): void;
}

type Queue = Map<Submission, { readonly since: number; readonly retry: boolean }>;

export class Pool {
  readonly stats = { inlineJobs: 0, pooledJobs: 0, tasks: 0, busyWorkers: 0, busySeconds: 0 };
  readonly settings: PoolSettings;
  readonly #observer: PoolObserver;
  readonly #workers: Workers;
  readonly #small: Queue = new Map();
  readonly #large: Queue = new Map();
  #smallWentLast = false;
  #turnEndDue = false;
  #inlineMsThisTurn = 0;

  constructor(settings: PoolSettings, observer: PoolObserver) {
    this.settings = settings;
    this.#observer = observer;
    this.#workers = new Workers(settings, observer.lostWorker);
  }

  get queuedJobs(): number {
    return this.#small.size + this.#large.size;
  }

  /** Resolves once every thread has run the job. Idle workers each take one of the tasks. */
  async warmUp(work: Work): Promise<void> {
    const tasks = Array.from({ length: this.settings.workers }, () => this.#workers.run([work]));
    if (this.settings.inlineBytes > 0) this.#runInline(work, Infinity);
    if (!(await Promise.all(tasks)).every(Array.isArray)) throw new Error("a worker failed to start");
  }

  submit<Report>(submission: Submission<Report>): void {
    this.#awaitTurnEnd();
    const { bytes, quick } = submission;
    if (bytes < this.settings.inlineBytes && this.#inlineMsThisTurn < INLINE_TURN_MS) {
      const started = performance.now();
      const outcome = this.#runInline(submission, quick ? Infinity : started + INLINE_JOB_MS);
      this.#inlineMsThisTurn += performance.now() - started;
      if (outcome) {
        this.stats.inlineJobs++;
        submission.done(outcome);
        return;
      }
    }
    this.#enqueue(submission, false);
  }

  /** A job that has started runs on, since stopping it would take its worker down. */
  withdraw(submission: Submission): void {
    submission.withdrawn = true;
    this.#small.delete(submission);
    this.#large.delete(submission);
  }

  #runInline<Report>({ codec, job, residents }: Work<Report>, deadline: number): Outcome<Report> | undefined {
    const values = residents.map(({ value }) => value);
    const check = (): void => {
      if (performance.now() > deadline) throw ABANDON;
    };
    return attempt({ check, maxBytes: this.settings.maxJobBytes }, () => codec.run(job, values, true));
  }

  #enqueue(submission: Submission, retry: boolean): void {
    const queue = submission.bytes < TASK_BYTES ? this.#small : this.#large;
    if (!submission.withdrawn) queue.set(submission, { since: performance.now(), retry });
    this.#awaitTurnEnd();
  }

  #awaitTurnEnd(): void {
    if (this.#turnEndDue) return;
    this.#turnEndDue = true;
    setImmediate(() => {
      this.#turnEndDue = false;
      this.#inlineMsThisTurn = 0;
      this.#dispatch();
    });
  }

  #dispatch(): void {
    while (this.stats.busyWorkers < this.settings.workers && this.queuedJobs > 0) {
      // The queues take turns: a small job waits for one large job at most, and none starves.
      this.#smallWentLast = this.#small.size > 0 && !(this.#smallWentLast && this.#large.size > 0);
      void this.#runTask(this.#smallWentLast ? this.#small : this.#large);
    }
  }

  /** A job that is retried runs alone, so that one which kills its worker takes no other down twice. */
  #take(queue: Queue, now: number): { taken: Submission[]; retry: boolean } {
    const taken: Submission[] = [];
    let bytes = 0;
    for (const [submission, { since, retry }] of queue) {
      if (taken.length > 0 && (retry || bytes >= TASK_BYTES || submission.codec !== taken[0].codec)) break;
      queue.delete(submission);
      this.#observer.waited((now - since) / 1000);
      taken.push(submission);
      bytes += submission.bytes;
      if (retry) return { taken, retry };
    }
    return { taken, retry: false };
  }

  async #runTask(queue: Queue): Promise<void> {
    const started = performance.now();
    const { taken, retry } = this.#take(queue, started);
    const mayRetry = !retry && taken.every(({ job }) => job.messages.every(({ length }) => length < HAND_OVER_BYTES));
    this.stats.tasks++;
    this.stats.busyWorkers++;
    const result = await this.#workers.run(taken);
    this.stats.busyWorkers--;
    this.stats.busySeconds += (performance.now() - started) / 1000;
    this.stats.pooledJobs += (Array.isArray(result) ? result : taken).length;
    this.#dispatch();
    if (Array.isArray(result)) this.#settle(taken, result);
    else this.#settleLoss(taken, result, mayRetry);
  }

  #settle(taken: Submission[], outcomes: Outcome[]): void {
    for (const [at, submission] of taken.entries()) {
      if (at < outcomes.length) submission.done(outcomes[at]);
      else this.#enqueue(submission, false);
    }
  }

  #settleLoss(taken: Submission[], loss: Loss, mayRetry: boolean): void {
    this.#observer.lostWorker(loss);
    const isToBlame = taken.length === 1 && (loss.error as NodeJS.ErrnoException)?.code === "ERR_WORKER_OUT_OF_MEMORY";
    for (const submission of taken) {
      if (isToBlame) submission.done(OUT_OF_MEMORY);
      else if (mayRetry) this.#enqueue(submission, true);
      else submission.done(WORKER_LOST);
    }
  }
}
