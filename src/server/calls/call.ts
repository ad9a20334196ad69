import { constants, type ServerHttp2Stream } from "node:http2";
import type { Logger } from "pino";
import type { Policy } from "../../policy/policy.js";
import type { Budget, Waiter } from "../../pool/budget.js";
import { freeFrame } from "../../pool/garbage.js";
import type { Answer, DaemonLimits, Failure, Job } from "../../pool/job.js";
import type { Pool, Submission } from "../../pool/pool.js";
import { failureOf, messageTooLarge } from "../../pool/run-job.js";
import { PREFIX_BYTES } from "../../wire/frame.js";
import type { MethodName } from "../../wire/service.js";
import type { Refusal } from "../../wire/status.js";
import type { MethodTally, Tally } from "../metrics/tally.js";
import { CUT_SHORT, type Exchange } from "./exchange.js";
import { FrameReader, type FrameSink } from "./frame-reader.js";

/** What a decoded message takes up however short it is. */
const MESSAGE_OVERHEAD_BYTES = 64;
/** DEFLATE cannot do better. */
const MOST_INFLATION = 1032;
const DEADLINE_SKEW_MS = 10;

export interface CallContext {
  readonly pool: Pool;
  readonly budget: Budget;
  readonly tally: Tally;
  readonly log: Logger;
  readonly limits: DaemonLimits;
  readonly streamIdleSeconds: number;
  policy(): Policy;
  closed(call: Call): void;
}

/** What unary calls and streams share: admission, one job at a time, replies, and an end that comes once. */
export abstract class Call implements FrameSink, Waiter {
  readonly method: MethodName;
  /** Its index among the open calls. */
  place = 0;
  /** This call's part of the budget. */
  chargedBytes = 0;
  /** For how many checks in a row it has kept others waiting while its peer did nothing. */
  stalledChecks = 0;
  protected readonly context: CallContext;
  protected readonly tally: MethodTally;
  protected readonly reader: FrameReader;
  protected readonly body: ServerHttp2Stream;
  /** Whether a status is decided. Nothing is read or sent after that. */
  protected ended = false;
  /** Frames that no job has taken yet, and their charge. */
  protected frames: Uint8Array[] = [];
  protected frameBytes = 0;
  readonly #exchange: Exchange;
  /** The charge for the message being read. */
  #nextBytes = 0;
  #admission: "none" | "waiting" | "granted" = "none";
  #submission: Submission | undefined;

  constructor(method: MethodName, exchange: Exchange, context: CallContext) {
    this.method = method;
    this.context = context;
    this.tally = context.tally.methods[method];
    this.#exchange = exchange;
    this.body = exchange.body;
    this.reader = new FrameReader(this.body, this);
    exchange.onEnd = () => this.#close();
  }

  /** Whether it is the peer's turn: to send the rest of a message, or to read a reply. */
  get awaitsPeer(): boolean {
    return this.reader.midFrame || this.body.writableLength > 0;
  }

  abstract caughtUp(): void;
  /** Whether to read another message now. If not, the subclass resumes the reader when it is time. */
  protected abstract wantsMore(): boolean;
  protected abstract halfClosed(): void;
  protected abstract answered(answer: Answer): void;
  /** Called once, when the status is decided. */
  protected abstract finished(): void;

  admit(messageBytes: number, compressedFlag: number): boolean {
    if (this.#admission === "none" && this.wantsMore() && this.#checkPrefix(messageBytes, compressedFlag)) {
      const { budget, limits } = this.context;
      const bytes = compressedFlag ? Math.min(messageBytes * MOST_INFLATION, limits.maxMessageBytes) : messageBytes;
      const admission = budget.request(this, bytes + MESSAGE_OVERHEAD_BYTES);
      if (admission === "admitted") this.#grant(bytes + MESSAGE_OVERHEAD_BYTES);
      else if (admission === "waiting") this.#admission = "waiting";
      else this.fail({ code: "UNAVAILABLE", message: "the daemon is overloaded (--max-buffered-bytes); retry later" });
    }
    if (this.#admission !== "granted") return false;
    this.#admission = "none";
    return true;
  }

  admitted(bytes: number): void {
    this.#grant(bytes);
    this.reader.resume();
  }

  frame(frame: Uint8Array): void {
    this.frames.push(frame);
    this.frameBytes += this.#nextBytes;
    this.tally.receivedBytes += frame.length - PREFIX_BYTES;
    this.stalledChecks = 0;
  }

  requestEnded(whole: boolean): void {
    if (whole) this.halfClosed();
    else this.fail(CUT_SHORT);
  }

  fail({ code, message, stack }: Refusal & Pick<Failure, "stack">): void {
    if (this.ended) return;
    if (stack) this.context.log.error({ method: this.method, stack }, "call failed");
    this.#end(code);
    this.#exchange.sendStatus({ code, message });
  }

  /** Ends the call with UNAVAILABLE now. A status would queue behind replies that the peer is not reading. */
  abort(message: string): void {
    if (this.body.writableLength === 0) {
      this.fail({ code: "UNAVAILABLE", message });
    } else {
      this.#end("UNAVAILABLE");
      this.body.close(constants.NGHTTP2_REFUSED_STREAM);
    }
  }

  /** Node never finishes closing a stream that its peer reset with no error code while a write was pending. */
  closeIfReset(): void {
    if (this.body.closed) this.body.destroy();
  }

  /** Runs a job on the frames read so far. It may have to read `extraBytes` besides. */
  protected submit(job: Omit<Job, "encoding">, policy: Policy, extraBytes = 0): void {
    const bytes = this.frameBytes;
    this.frames = [];
    this.frameBytes = 0;
    this.#submission = {
      job: { ...job, encoding: this.#exchange.encoding },
      policy,
      bytes: bytes + extraBytes,
      done: (outcome) => {
        this.#submission = undefined;
        for (const frame of job.frames) freeFrame(frame);
        // The exchange ends the body itself when the deadline passes.
        if (this.ended || !this.body.writable || this.#exchange.isReset) return;
        this.release(bytes);
        if ("code" in outcome) {
          this.fail(outcome);
        } else {
          if (outcome.matches) this.context.tally.addMatches(outcome.profile, outcome.matches);
          this.answered(outcome);
        }
      },
    };
    this.context.pool.submit(this.#submission);
  }

  protected sendHeaders(): void {
    this.#exchange.sendHeaders();
  }

  /** The frame stays charged until it is released or the call closes. */
  protected send(frame: Uint8Array, onSent?: () => void): void {
    this.chargedBytes += frame.length;
    this.context.budget.charge(frame.length);
    this.tally.sentBytes += frame.length - PREFIX_BYTES;
    this.body.write(frame, (error) => {
      // After a reset, part of it may still be on its way to the socket.
      if (!error && !this.body.destroyed) freeFrame(frame);
      onSent?.();
    });
  }

  protected release(bytes: number): void {
    // Closing gives back everything at once, and a write may still call back after it.
    const released = Math.min(bytes, this.chargedBytes);
    this.chargedBytes -= released;
    this.context.budget.release(released);
  }

  protected succeed(): void {
    this.#end("OK");
    this.#exchange.sendStatus();
  }

  #checkPrefix(messageBytes: number, compressedFlag: number): boolean {
    const { limits } = this.context;
    const refusal = this.#exchange.checkFlag(compressedFlag);
    if (refusal) this.fail(refusal);
    else if (messageBytes > limits.maxMessageBytes) this.fail(failureOf(messageTooLarge(limits)));
    return !this.ended;
  }

  #grant(bytes: number): void {
    this.#admission = "granted";
    this.#nextBytes = bytes;
    this.chargedBytes += bytes;
  }

  #end(code: Refusal["code"] | "OK"): void {
    if (this.ended) return;
    this.ended = true;
    this.reader.close();
    this.frames = [];
    if (this.#admission === "waiting") this.context.budget.withdraw(this);
    if (this.#submission) this.context.pool.withdraw(this.#submission);
    this.tally.calls[code]++;
    if (code !== "OK") this.context.log.debug({ method: this.method, code }, "call failed");
    this.finished();
  }

  #close(): void {
    if (!this.ended) this.#end(this.#pastDeadline() ? "DEADLINE_EXCEEDED" : "CANCELLED");
    this.release(this.chargedBytes);
    this.context.closed(this);
  }

  /** A client resets its call when its own clock runs out, which is a little before ours does. */
  #pastDeadline(): boolean {
    return this.#exchange.deadline - Date.now() < DEADLINE_SKEW_MS;
  }
}
