import { EventEmitter } from "node:events";
import { type MethodDefinition, type StatusObject, status } from "@grpc/grpc-js";
import { ScrubdError } from "../../errors.js";
import type { Refusal } from "../../service/call.js";
import { CUT_SHORT, type Exchange, NOT_ONE_MESSAGE } from "./exchange.js";
import { frameOfEncoded, messageOf } from "./frame.js";
import { FrameReader, type FrameSink } from "./frame-reader.js";

/** A request to health or reflection holds one name. */
const MAX_MESSAGE_BYTES = 4096;
const TOO_LARGE: Refusal = { code: "RESOURCE_EXHAUSTED", message: `the message is over ${MAX_MESSAGE_BYTES} bytes` };
const MALFORMED: Refusal = { code: "INTERNAL", message: "the request is not a valid protobuf message for this method" };

/** A method as a library hands it to grpc-js. */
export interface StandardMethod {
  readonly definition: MethodDefinition<object, object>;
  handle(call: StandardCall, reply: (error: StatusObject | null, response: object) => void): void;
}

/**
 * A call of health or reflection, in the shape that their libraries expect of grpc-js. Unlike its calls, this one
 * inflates one message at a time, and reads none while a reply is unsent. Neither waits for the daemon's budget.
 */
export class StandardCall extends EventEmitter implements FrameSink {
  request: object | undefined;
  readonly #method: StandardMethod;
  readonly #exchange: Exchange;
  readonly #reader: FrameReader;

  constructor(method: StandardMethod, exchange: Exchange) {
    super();
    this.#method = method;
    this.#exchange = exchange;
    this.#reader = new FrameReader(exchange.body, this);
    exchange.onEnd = () => {
      this.#reader.close();
      this.emit("cancelled");
    };
    if (method.definition.requestStream) this.#handle();
  }

  write(response: object): void {
    const { responseSerialize } = this.#method.definition;
    const frame = frameOfEncoded(responseSerialize(response));
    if (this.#exchange.canSend) this.#exchange.send(frame, () => this.#reader.resume());
  }

  end(refusal?: Refusal): void {
    this.#reader.close();
    this.#exchange.sendStatus(refusal);
  }

  admit(messageBytes: number, compressedFlag: number): boolean {
    const refusal = this.request ? NOT_ONE_MESSAGE : this.#exchange.checkFlag(compressedFlag);
    if (!refusal && messageBytes <= MAX_MESSAGE_BYTES) return this.#exchange.body.writableLength === 0;
    this.end(refusal ?? TOO_LARGE);
    return false;
  }

  frame(frame: Uint8Array): void {
    const { requestDeserialize, requestStream } = this.#method.definition;
    try {
      const message = messageOf(frame, this.#exchange.encoding, MAX_MESSAGE_BYTES);
      if (message === undefined) this.end(TOO_LARGE);
      else if (requestStream) this.emit("data", requestDeserialize(Buffer.from(message)));
      else this.request = requestDeserialize(Buffer.from(message));
    } catch (error) {
      this.end(error instanceof ScrubdError ? error : MALFORMED);
    }
  }

  caughtUp(): void {}

  requestEnded(whole: boolean): void {
    if (!whole) this.end(CUT_SHORT);
    else if (this.#method.definition.requestStream) this.emit("end");
    else if (this.request) this.#handle();
    else this.end(NOT_ONE_MESSAGE);
  }

  #handle(): void {
    this.#method.handle(this, (error, response) => {
      if (!error) this.write(response);
      this.end(error ? { code: status[error.code] as Refusal["code"], message: error.details } : undefined);
    });
  }
}
