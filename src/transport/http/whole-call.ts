// A request whose whole body is the one message of a unary call.
import type { ServerResponse } from "node:http";
import { free, freeMessage, noteGarbage, OWN_BUFFER_BYTES } from "../../pool/buffers.js";
import { largestMessage } from "../../service/budget.js";
import { type Call, DEADLINE_PASSED, MAX_TIMER_MS, type Method, type Peer, type Refusal } from "../../service/call.js";
import type { Service } from "../../service/service.js";
import { bodyLengthOf, ownsBuffer } from "./body.js";
import { HttpCall } from "./http-call.js";

/** A body of unknown length is read this far before it is admitted, so that a short one is not charged as the longest. */
const UNASKED_BYTES = 64 * 1024;
const NOTHING: Buffer = Buffer.alloc(0);

/** What a route wants of one request. Either `answer` or `refuse` is called, once, unless the caller leaves first. */
export interface WholeRequest extends Pick<Peer, "resident" | "survey"> {
  readonly method: Method;
  /** Plain data for the method's handler. */
  readonly params: unknown;
  /** On the body once inflated, and the flag that sets it. By default `--max-message-bytes`. */
  readonly limit?: BodyLimit;
  /** How long the call may take until it is answered. */
  readonly timeoutMs?: number;
  /** It must end the response, now or later. */
  answer(replies: Uint8Array[], call: Call): void;
  refuse(refusal: Refusal): void;
}

interface BodyLimit {
  readonly bytes: number;
  readonly flag: string;
}

export function callWithBody(service: Service, response: ServerResponse, wanted: WholeRequest): void {
  new WholeCall(service, response, wanted);
}

/** What the budget could never admit is refused, not left waiting. */
function limitOf({ settings }: Service, { limit }: WholeRequest): BodyLimit {
  if (limit === undefined) return { bytes: settings.maxMessageBytes, flag: "--max-message-bytes" };
  const bytes = largestMessage(settings.maxBufferedBytes);
  return limit.bytes <= bytes ? limit : { bytes, flag: "half of --max-buffered-bytes" };
}

class WholeCall extends HttpCall {
  readonly params: unknown;
  readonly resident: Peer["resident"];
  readonly survey: Peer["survey"];
  readonly #wanted: WholeRequest;
  readonly #limit: BodyLimit;
  readonly #length: number | undefined;
  #replies: Uint8Array[] = [];
  /** The bytes before `#filled` have arrived. */
  #buffer = NOTHING;
  #filled = 0;
  #admission: "none" | "waiting" | "granted" = "none";
  #isWhole = false;

  constructor(service: Service, response: ServerResponse, wanted: WholeRequest) {
    super(response);
    this.params = wanted.params;
    this.resident = wanted.resident;
    this.survey = wanted.survey;
    this.#wanted = wanted;
    this.#limit = limitOf(service, wanted);
    this.#length = bodyLengthOf(this.request);
    this.open(service, wanted.method);
    if (wanted.timeoutMs !== undefined && wanted.timeoutMs <= MAX_TIMER_MS) {
      const timer = setTimeout(() => this.call.fail(DEADLINE_PASSED), wanted.timeoutMs);
      response.once("close", () => clearTimeout(timer));
    }
    const hasArrived = this.#length !== undefined && this.request.complete;
    if (!hasArrived) this.startReading();
    if (this.#length !== undefined && this.#isWithinLimit(this.#length)) this.#admit(this.#length);
    if (hasArrived && !this.call.ended) this.#takeArrived();
  }

  get midRequest(): boolean {
    return !this.#isWhole;
  }

  resume(): void {
    this.#admit(0);
    if (this.#isWhole) this.#submit();
    else this.body?.resume();
  }

  send(reply: Uint8Array): void {
    this.#replies.push(reply);
  }

  end(refusal?: Refusal): void {
    const replies = this.#replies;
    this.stopReading();
    this.#buffer = NOTHING;
    this.#replies = [];
    if (refusal) this.#wanted.refuse(refusal);
    else this.#wanted.answer(replies, this.call);
  }

  protected received(chunk: Buffer): void {
    const filled = this.#filled + chunk.length;
    if (!this.#isWithinLimit(filled)) return;
    if (this.#filled === 0 && filled < OWN_BUFFER_BYTES) {
      this.#buffer = chunk;
    } else {
      if (filled > this.#buffer.length) this.#grow(this.#length ?? Math.min(2 * filled, this.#limit.bytes));
      chunk.copy(this.#buffer, this.#filled);
      if (ownsBuffer(chunk)) free(chunk.buffer);
      else noteGarbage(chunk.length);
    }
    this.#filled = filled;
    if (this.#admission === "none" && filled >= UNASKED_BYTES) this.#admit(this.#limit.bytes);
  }

  protected bodyEnded(): void {
    this.#isWhole = true;
    if (this.#admission === "none") this.#admit(this.#filled);
    if (this.#admission === "granted") this.#submit();
  }

  /** This saves a stream's events. From Node 26 on, one `read` gives only one chunk. */
  #takeArrived(): void {
    for (let chunk = this.request.read(); chunk !== null; chunk = this.request.read()) this.received(chunk);
    this.bodyEnded();
  }

  #isWithinLimit(bodyBytes: number): boolean {
    const { bytes, flag } = this.#limit;
    if (bodyBytes <= bytes) return true;
    this.call.fail({ code: "RESOURCE_EXHAUSTED", message: `the body is over ${bytes} bytes (${flag})` });
    return false;
  }

  #admit(bytes: number): void {
    this.#admission = this.call.admit(bytes) ? "granted" : "waiting";
    if (this.#admission === "waiting") this.body?.pause();
  }

  #grow(bytes: number): void {
    const old = this.#buffer;
    this.#buffer = Buffer.allocUnsafe(bytes);
    old.copy(this.#buffer, 0, 0, this.#filled);
    freeMessage(old);
  }

  #submit(): void {
    if (this.call.ended) return;
    const message = new Uint8Array(this.#buffer.buffer, this.#buffer.byteOffset, this.#filled);
    this.#buffer = NOTHING;
    this.call.lowerCharge(message.length);
    this.call.receive(message);
    this.call.requestEnded();
  }
}
