import { setImmediate as nextTurn } from "node:timers/promises";
import type { MethodName } from "../../wire/service.js";
import type { Call, CallContext } from "./call.js";
import type { Exchange } from "./exchange.js";
import { StreamCall } from "./stream-call.js";
import { UnaryCall } from "./unary-call.js";

const CHECK_MS = 1000;
/** Long enough for the largest message over a slow link. It counts only while other calls wait for room. */
const STALL_CHECKS = 5;

/** Starts calls, up to their limit, and ends those that must not go on. */
export class OpenCalls {
  /** Each call knows its place. A Set's discarded tables would keep ended calls alive until a full collection. */
  readonly #open: Call[] = [];
  #streams = 0;
  readonly #context: CallContext;
  readonly #maxOpen: number;
  #onEmpty: (() => void) | undefined;

  constructor(context: Omit<CallContext, "closed">, maxOpen: number) {
    this.#context = { ...context, closed: (call) => this.#remove(call) };
    this.#maxOpen = maxOpen;
    setInterval(() => {
      for (const call of this.#open) call.closeIfReset();
      void this.#evictStalled();
    }, CHECK_MS).unref();
  }

  get streams(): number {
    return this.#streams;
  }

  start(method: MethodName, exchange: Exchange): void {
    const isStream = method === "SanitizeStream";
    const call = isStream ? new StreamCall(exchange, this.#context) : new UnaryCall(method, exchange, this.#context);
    call.place = this.#open.push(call) - 1;
    if (isStream) this.#streams++;
    if ((isStream ? this.#streams : this.#open.length - this.#streams) > this.#maxOpen) {
      const message = `${this.#maxOpen} ${isStream ? "streams" : "calls"} are open (--max-streams); retry later`;
      call.fail({ code: "UNAVAILABLE", message });
    }
  }

  whenEmpty(): Promise<void> {
    return new Promise((resolve) => {
      this.#onEmpty = resolve;
      this.#checkEmpty();
    });
  }

  /** Returns how many there were. */
  abortAll(message: string): number {
    for (const call of this.#open) call.abort(message);
    return this.#open.length;
  }

  #remove(call: Call): void {
    const last = this.#open.pop() as Call;
    if (last !== call) {
      last.place = call.place;
      this.#open[last.place] = last;
    }
    if (call instanceof StreamCall) this.#streams--;
    this.#checkEmpty();
  }

  #checkEmpty(): void {
    if (this.#onEmpty && this.#open.length === 0) this.#onEmpty();
  }

  /** Without this, a few peers that stop reading or sending would hold the whole budget for ever. */
  async #evictStalled(): Promise<void> {
    const { budget, log } = this.#context;
    if (budget.waiting === 0) return;
    const holders = this.#open.filter((call) => call.chargedBytes > 0 && call.awaitsPeer);
    for (const call of holders) call.stalledChecks++;
    for (const call of holders.sort((one, other) => other.chargedBytes - one.chargedBytes)) {
      if (budget.waiting === 0) return;
      if (call.stalledChecks <= STALL_CHECKS) continue;
      log.warn({ method: call.method, bytes: call.chargedBytes }, "ended a stalled call to make room");
      call.abort("the call stalled while others waited for its buffer space (--max-buffered-bytes)");
      await nextTurn();
    }
  }
}
