// What every transport calls into: one pool, one budget, one set of limits and metrics, and one list of open calls.
import { setImmediate as nextTurn } from "node:timers/promises";
import { failureOf } from "../pool/job.js";
import { Pool } from "../pool/pool.js";
import { Budget } from "./budget.js";
import { type Call, type CallContext, type Method, type Peer, UnaryCall } from "./call.js";
import type { Log } from "./log.js";
import type { JobInput, ServiceLimits } from "./operations.js";
import { MAX_RETIRED_PROFILES, type Policies } from "./policies.js";
import { StreamCall } from "./stream-call.js";
import type { Tally } from "./tally.js";

const CHECK_MS = 1000;
/** Long enough for the largest message over a slow link. It counts only while other calls wait for room. */
const STALL_CHECKS = 5;
/** With the default limits and one worker, these keep the daemon within 384 MiB. */
const LEAST_JOB_BYTES = 128 * 1024 * 1024;
const BYTES_BESIDES_CALLS = 184 * 1024 * 1024;
const JOB_BYTES_PER_MESSAGE_BYTE = 32;
/** A request to a model is mostly long strings, and may be read twice. */
const JOB_BYTES_PER_UPSTREAM_BYTE = 8;

export interface ServiceSettings extends ServiceLimits {
  readonly workers: number;
  readonly inlineBytes: number;
  readonly workerTimeoutSeconds: number;
  readonly maxBufferedBytes: number;
  readonly maxStreams: number;
  readonly streamIdleSeconds: number;
  /** The largest request to the model proxy, or 0 if there is none. */
  readonly upstreamMaxBytes: number;
}

export function maxJobBytesOf({
  maxMessageBytes,
  upstreamMaxBytes,
}: Pick<ServiceSettings, "maxMessageBytes" | "upstreamMaxBytes">): number {
  return Math.max(
    LEAST_JOB_BYTES,
    maxMessageBytes * JOB_BYTES_PER_MESSAGE_BYTE,
    upstreamMaxBytes * JOB_BYTES_PER_UPSTREAM_BYTE,
  );
}

/** Apart from the service, so that workers can start while the policy compiles. */
export function startPool(settings: ServiceSettings, tally: Tally, log: Log): Pool {
  const maxJobBytes = maxJobBytesOf(settings);
  const maxProcessBytes = BYTES_BESIDES_CALLS + settings.maxBufferedBytes + settings.workers * maxJobBytes;
  return new Pool(
    { ...settings, maxJobBytes, maxProcessBytes },
    {
      waited: (seconds) => tally.queueWait.observe(seconds),
      lostWorker({ reason, error }) {
        tally.workerFailures[reason]++;
        log.error({ reason, stack: failureOf(error).stack }, "lost a worker");
      },
    },
  );
}

export class Service implements CallContext {
  readonly settings: ServiceSettings;
  readonly pool: Pool;
  readonly budget: Budget;
  readonly policies: Policies;
  readonly tally: Tally;
  readonly log: Log;
  readonly streamIdleSeconds: number;
  readonly unpacked = new Set<StreamCall>();
  /** Whether probes should say that calls are welcome. */
  ready = false;
  openStreams = 0;
  /** Each call knows its index. A Set's discarded tables would keep ended calls alive until a full collection. */
  readonly #open: Call[] = [];
  #onIdle: (() => void) | undefined;

  constructor(
    settings: ServiceSettings,
    { pool, policies, tally, log }: Pick<Service, "pool" | "policies" | "tally" | "log">,
  ) {
    this.settings = settings;
    this.pool = pool;
    this.budget = new Budget(settings.maxBufferedBytes);
    this.policies = policies;
    this.tally = tally;
    this.log = log;
    this.streamIdleSeconds = settings.streamIdleSeconds;
    setInterval(() => this.#checkCalls(), CHECK_MS).unref();
  }

  /** Takes every thread through one request, so that the first caller waits for no loading. */
  warmUp({ name, codec }: Method, message: Uint8Array, params: unknown): Promise<void> {
    const job = { messages: [message], input: { method: name, params } satisfies JobInput };
    return this.pool.warmUp({ codec, job, residents: [this.policies.edition.rulebook] });
  }

  /** The call has failed already if too many are open. Either way the transport must close it. */
  open(method: Method, peer: Peer): Call {
    const { isStream } = method;
    const call = isStream ? new StreamCall(method, peer, this) : new UnaryCall(method, peer, this);
    const { maxStreams } = this.settings;
    call.index = this.#open.push(call) - 1;
    if (isStream) this.openStreams++;
    if ((isStream ? this.openStreams : this.#open.length - this.openStreams) > maxStreams) {
      const message = `${maxStreams} ${isStream ? "streams" : "calls"} are open (--max-streams); retry later`;
      call.fail({ code: "UNAVAILABLE", message });
    }
    return call;
  }

  closed(call: Call): void {
    const last = this.#open.pop() as Call;
    if (last !== call) {
      last.index = call.index;
      this.#open[last.index] = last;
    }
    if (call instanceof StreamCall) this.openStreams--;
    if (this.#open.length === 0) this.#onIdle?.();
  }

  /** Resolves when no call is open. */
  async whenIdle(): Promise<void> {
    if (this.#open.length === 0) return;
    await new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    });
  }

  /** Returns how many calls there were. */
  abortAll(message: string): number {
    const calls = [...this.#open];
    for (const call of calls) call.abort(message);
    return calls.length;
  }

  #checkCalls(): void {
    for (const stream of this.unpacked) stream.pack();
    for (const call of [...this.#open]) {
      call.peer.checkGone();
      if (call instanceof StreamCall && call.lostItsProfile) {
        call.abort(
          `the policy has changed too often since the stream began; ${MAX_RETIRED_PROFILES} old profiles are kept`,
        );
      }
    }
    if (this.budget.waiting > 0) void this.#evictStalled();
  }

  /** Without this, a few callers that stop reading or sending would hold the whole budget for ever. */
  async #evictStalled(): Promise<void> {
    const holders = this.#open.filter(
      ({ chargedBytes, peer }) => chargedBytes > 0 && (peer.midRequest || peer.unsentBytes > 0),
    );
    for (const call of holders) call.stalledChecks++;
    for (const call of holders.sort((one, other) => other.chargedBytes - one.chargedBytes)) {
      if (this.budget.waiting === 0) return;
      if (call.stalledChecks <= STALL_CHECKS) continue;
      this.log.warn({ method: call.method.name, bytes: call.chargedBytes }, "ended a stalled call to make room");
      call.abort("the call stalled while others waited for its buffer space (--max-buffered-bytes)");
      await nextTurn();
    }
  }
}
