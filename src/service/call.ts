// A call's life on the gRPC thread, whatever carries it. Its transport tells it what arrives, and it answers through a Peer.
import type { ErrorCode } from "../errors.js";
import { freeMessage } from "../pool/buffers.js";
import type { Answer, Codec, Failure, Outcome } from "../pool/job.js";
import type { Pool, Submission } from "../pool/pool.js";
import type { Resident } from "../pool/resident.js";
import type { Budget, Holder } from "./budget.js";
import type { Log } from "./log.js";
import type { JobInput, Report } from "./operations.js";
import type { Policies } from "./policies.js";
import type { Session, Step } from "./session.js";
import type { MethodTally, Status, Tally } from "./tally.js";

/** What a decoded message takes up however short it is. */
const MESSAGE_OVERHEAD_BYTES = 64;
const OVERLOADED: Refusal = {
  code: "UNAVAILABLE",
  message: "the daemon is overloaded (--max-buffered-bytes); retry later",
};

export const DEADLINE_PASSED: Refusal = { code: "DEADLINE_EXCEEDED", message: "the deadline passed" };
/** A timer set for longer fires at once. A deadline that is further off counts as none. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Why a call failed, as its caller is told. */
export interface Refusal {
  readonly code: ErrorCode | "UNIMPLEMENTED";
  readonly message: string;
}

/** A method as a transport offers it. */
export interface Method {
  /** Names its handler in the codec, and labels its metrics. */
  readonly name: string;
  readonly codec: Codec<Report>;
  /** What stands before each message and is not counted as part of it. */
  readonly framingBytes: number;
  readonly isStream: boolean;
  /** Whether a stream's message is nothing but content, without a line feed. */
  staysInLine?(message: Uint8Array): boolean;
}

/** The transport's end of a call. */
export interface Peer {
  /** Plain data for the method's handler. */
  readonly params: unknown;
  /** What a unary call's handler needs that other calls share. It is asked for when the request has ended. */
  resident?(): Resident | undefined;
  /** Is shown a unary call's request before its job is made. Gives how many of its bytes the job need not read. */
  survey?(request: Uint8Array): number;
  /** Whether nothing more can be sent. The transport is then about to close the call. */
  readonly isGone: boolean;
  /** Whether the caller has begun a request that it has not finished. */
  readonly midRequest: boolean;
  readonly unsentBytes: number;
  /** Whether the caller may read nothing more until it has sent everything. */
  readonly readsLater?: boolean;
  /** Goes on reading, after `admit` said no. */
  resume(): void;
  /** The reply is the peer's to free. */
  send(reply: Uint8Array, onSent?: () => void): void;
  /** Ends the call after the replies so far. No refusal means success. */
  end(refusal?: Refusal): void;
  /** Ends the call without its unsent replies. */
  reset(): void;
  /** Called every second, for a transport that is not told of every way in which a caller can leave. */
  checkGone(): void;
}

export interface CallContext {
  readonly pool: Pool;
  readonly budget: Budget;
  readonly policies: Policies;
  readonly tally: Tally;
  readonly log: Log;
  readonly streamIdleSeconds: number;
  /** The streams whose state is not packed. */
  readonly unpacked: Set<{ pack(): void }>;
  closed(call: Call): void;
}

/** What unary calls and streams share: admission, one job at a time, replies, and an end that comes once. */
export abstract class Call implements Holder {
  readonly method: Method;
  readonly peer: Peer;
  /** Its index among the open calls. */
  index = 0;
  chargedBytes = 0;
  /** For how many checks in a row it has kept others waiting while its caller did nothing. */
  stalledChecks = 0;
  /** Whether a status is decided. Nothing is read or sent after that. */
  ended = false;
  /** What the handler of a unary call has told its transport, besides the replies. */
  notes: unknown;
  protected readonly context: CallContext;
  protected readonly tally: MethodTally;
  /** Messages that no job has taken yet, and their charge. */
  protected messages: Uint8Array[] = [];
  protected messageBytes = 0;
  /** The charge for the message being read. */
  #nextBytes = 0;
  #admission: "none" | "waiting" | "granted" = "none";
  #submission: Submission<Report> | undefined;

  constructor(method: Method, peer: Peer, context: CallContext) {
    this.method = method;
    this.peer = peer;
    this.context = context;
    this.tally = context.tally.ofMethod(method.name);
  }

  /** No more messages have arrived for now. */
  abstract caughtUp(): void;
  abstract requestEnded(): void;
  /** Whether to read another message now. If not, the subclass resumes the peer when it is time. */
  protected abstract wantsMore(): boolean;
  protected abstract answered(answer: Answer<Report>): void;
  /** Called once, when the status is decided. */
  protected abstract finished(): void;

  /** Ask before buffering a message, with the most that it can decode to. After a no, ask again when resumed. */
  admit(bytes: number): boolean {
    if (this.#admission === "none" && !this.ended && this.wantsMore()) {
      this.#nextBytes = bytes + MESSAGE_OVERHEAD_BYTES;
      const admission = this.context.budget.request(this, this.#nextBytes);
      if (admission === "refused") this.fail(OVERLOADED);
      else this.#admission = admission === "admitted" ? "granted" : "waiting";
    }
    if (this.#admission !== "granted") return false;
    this.#admission = "none";
    return true;
  }

  admitted(): void {
    this.#admission = "granted";
    this.peer.resume();
  }

  /** The message that was admitted has proved to be no longer than this. */
  lowerCharge(bytes: number): void {
    const excess = this.#nextBytes - bytes - MESSAGE_OVERHEAD_BYTES;
    if (excess <= 0) return;
    this.#nextBytes -= excess;
    this.release(excess);
  }

  receive(message: Uint8Array): void {
    this.messages.push(message);
    this.messageBytes += this.#nextBytes;
    this.tally.receivedBytes += message.length - this.method.framingBytes;
    this.stalledChecks = 0;
  }

  fail(refusal: Refusal): void {
    if (this.#decide(refusal.code)) this.peer.end(refusal);
  }

  /** Ends the call with UNAVAILABLE now. A status would queue behind replies that the caller is not reading. */
  abort(message: string): void {
    if (this.peer.unsentBytes === 0) {
      this.fail({ code: "UNAVAILABLE", message });
    } else {
      this.#decide("UNAVAILABLE");
      this.peer.reset();
    }
  }

  /** The transport has done with the call, and calls this once. `cause` counts if no status was decided. */
  close(cause: "CANCELLED" | "DEADLINE_EXCEEDED"): void {
    this.#decide(cause);
    this.release(this.chargedBytes);
    this.context.closed(this);
  }

  /** Runs a job on the messages read so far. It may have to read `extraBytes` besides. */
  protected submit(residents: readonly Resident[], step?: Step, session?: Session, extraBytes = 0): void {
    const { messages, messageBytes, method } = this;
    const input: JobInput = { method: method.name, params: this.peer.params, step, session };
    this.messages = [];
    this.messageBytes = 0;
    const done = (outcome: Outcome<Report>): void => {
      this.#submission = undefined;
      for (const message of messages) freeMessage(message);
      if (this.ended || this.peer.isGone) return;
      if ("code" in outcome) this.#failed(outcome);
      else this.#takeAnswer(outcome, messageBytes);
    };
    const [bytes, quick] = [messageBytes + extraBytes, step?.leaveUnpacked ?? false];
    this.#submission = {
      codec: method.codec,
      job: { messages, input },
      residents,
      bytes,
      quick,
      withdrawn: false,
      done,
    };
    this.context.pool.submit(this.#submission);
  }

  /** The reply stays charged until it is released or the call closes. */
  protected send(reply: Uint8Array, onSent?: () => void): void {
    this.context.budget.charge(this, reply.length);
    this.tally.sentBytes += reply.length - this.method.framingBytes;
    this.peer.send(reply, onSent);
  }

  protected release(bytes: number): void {
    this.context.budget.release(this, bytes);
  }

  protected succeed(): void {
    if (this.#decide("OK")) this.peer.end();
  }

  #failed(failure: Failure): void {
    if (failure.stack) this.context.log.error({ method: this.method.name, stack: failure.stack }, "call failed");
    this.fail(failure);
  }

  #takeAnswer(answer: Answer<Report>, requestBytes: number): void {
    const { profile, matches } = answer.report;
    const growth = answer.messages.reduce((bytes, { length }) => bytes + length, -requestBytes);
    if (this.context.budget.allowsGrowth(this, growth)) {
      this.release(requestBytes);
      if (matches) this.context.tally.addMatches(profile, matches);
      this.answered(answer);
    } else {
      for (const reply of answer.messages) freeMessage(reply);
      this.fail(OVERLOADED);
    }
  }

  /** Says whether this was the first status. */
  #decide(code: Status): boolean {
    if (this.ended) return false;
    this.ended = true;
    this.messages = [];
    if (this.#admission === "waiting") this.context.budget.withdraw(this);
    if (this.#submission) this.context.pool.withdraw(this.#submission);
    this.tally.calls[code]++;
    if (code !== "OK") this.context.log.debug({ method: this.method.name, code }, "call failed");
    this.finished();
    return true;
  }
}

/** All of a request, then one reply. */
export class UnaryCall extends Call {
  readonly #started = performance.now();

  caughtUp(): void {}

  requestEnded(): void {
    const { rulebook } = this.context.policies.edition;
    const own = this.peer.resident?.();
    const savedBytes = this.peer.survey?.(this.messages[0]) ?? 0;
    this.submit(own ? [rulebook, own] : [rulebook], undefined, undefined, -savedBytes);
  }

  protected wantsMore(): boolean {
    return true;
  }

  protected answered({ messages, report }: Answer<Report>): void {
    this.notes = report.notes;
    for (const reply of messages) this.send(reply);
    this.succeed();
  }

  protected finished(): void {
    this.tally.duration.observe((performance.now() - this.#started) / 1000);
  }
}
