// A gRPC call costs far more than scanning a small text, so calls made in one turn of the event loop share one.
import { ScrubdError } from "../errors.js";
import type { BatchResult, Draft, Options, SanitizeResponse } from "../transport/grpc/messages.js";
import { SERVICE } from "../transport/grpc/schema.js";
import type { Connection } from "./connection.js";
import { abortError, onAbort, statusError } from "./errors.js";
import type { Patience } from "./options.js";

// A larger batch saves next to nothing, and keeps its first caller waiting for its last.
const MAX_BATCH_BYTES = 128 * 1024;
const MAX_BATCH_CALLS = 1000;

export type Reply = Pick<SanitizeResponse, "data" | "redactions" | "findings">;

interface Call {
  readonly data: Uint8Array;
  readonly signal: AbortSignal | undefined;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** Calls with equal options and timeouts. So one call's known values never meet another's text. */
interface Batch {
  readonly options: Draft<Options>;
  readonly timeoutMs: number | undefined;
  readonly calls: Call[];
  bytes: number;
}

export class Batcher {
  readonly #connection: Connection;
  readonly #waiting = new Map<string, Batch>();
  #flushing: NodeJS.Immediate | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  add(data: Uint8Array, options: Draft<Options>, { timeoutMs, signal }: Patience): Promise<Reply> {
    const batch = this.#batchWithRoom(data.length, options, timeoutMs);
    let stopListening: (() => void) | undefined;
    const reply = new Promise<Reply>((resolve, reject) => {
      if (signal?.aborted) throw abortError();
      stopListening = signal && onAbort(signal, () => reject(abortError()));
      batch.calls.push({ data, signal, resolve, reject });
      batch.bytes += data.length;
    });
    this.#flushing ??= setImmediate(() => this.flush());
    return stopListening ? reply.finally(stopListening) : reply;
  }

  flush(): void {
    this.#flushing = undefined;
    for (const batch of this.#waiting.values()) this.#send(batch);
    this.#waiting.clear();
  }

  #batchWithRoom(bytes: number, options: Draft<Options>, timeoutMs: number | undefined): Batch {
    const key = JSON.stringify([options, String(timeoutMs)]);
    const open = this.#waiting.get(key);
    if (open && open.bytes + bytes <= MAX_BATCH_BYTES && open.calls.length < MAX_BATCH_CALLS) return open;
    if (open) this.#send(open);
    const batch = { options, timeoutMs, calls: [], bytes: 0 };
    this.#waiting.set(key, batch);
    return batch;
  }

  #send(batch: Batch): void {
    const calls = batch.calls.filter(({ signal }) => !signal?.aborted);
    if (calls.length === 1) this.#sendAlone(calls[0], batch);
    else if (calls.length > 1) void this.#sendTogether(calls, batch);
  }

  #sendAlone({ data, signal, resolve, reject }: Call, { options, timeoutMs }: Batch): void {
    this.#connection.call(SERVICE.Sanitize, { data, options }, { timeoutMs, signal }).then(resolve, reject);
  }

  async #sendTogether(calls: readonly Call[], batch: Batch): Promise<void> {
    const { options, timeoutMs } = batch;
    try {
      const items = calls.map(({ data }) => ({ data }));
      const { results } = await this.#connection.call(SERVICE.SanitizeBatch, { items, options }, { timeoutMs });
      if (results.length !== calls.length) throw new ScrubdError("INTERNAL", "the reply does not match its batch");
      for (const [index, result] of results.entries()) settle(calls[index], result);
    } catch (error) {
      // The daemon's message limit may be below the batch's size and above each call's.
      const tooLargeTogether = (error as ScrubdError).code === "RESOURCE_EXHAUSTED";
      for (const call of calls) {
        if (tooLargeTogether) this.#sendAlone(call, batch);
        else call.reject(error);
      }
    }
  }
}

function settle(call: Call, result: BatchResult): void {
  if (result.error) call.reject(statusError(result.error.code, result.error.message));
  else call.resolve(result);
}
