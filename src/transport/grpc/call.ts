import { constants } from "node:http2";
import { freeMessage } from "../../pool/buffers.js";
import type { Call, Method, Peer, Refusal } from "../../service/call.js";
import type { Service } from "../../service/service.js";
import { CUT_SHORT, type Exchange, NOT_ONE_MESSAGE } from "./exchange.js";
import { messageTooLarge } from "./frame.js";
import { FrameReader, type FrameSink } from "./frame-reader.js";

/** DEFLATE cannot do better. */
const MOST_INFLATION = 1032;
/** A client resets its call when its own clock runs out, which is a little before ours does. */
const DEADLINE_SKEW_MS = 10;

/** Takes a unary call's reply in its caller's place, and must then end the exchange. The call is open until it does. */
export interface Interceptor {
  /** For the method's handler, which otherwise gets the name of the compression. */
  readonly params: unknown;
  answer(reply: Uint8Array): void;
}

/** Joins one HTTP/2 stream to a call of the service. Frames pass through undecoded, for the codec. */
export class GrpcCall implements FrameSink, Peer {
  readonly params: unknown;
  readonly #interceptor: Interceptor | undefined;
  readonly #exchange: Exchange;
  readonly #reader: FrameReader;
  readonly #call: Call;
  readonly #maxMessageBytes: number;
  /** Where a unary request stands. */
  #request: "stream" | "awaited" | "arrived" | "ended";

  constructor(service: Service, method: Method, exchange: Exchange, interceptor?: Interceptor) {
    this.params = interceptor?.params ?? exchange.encoding;
    this.#interceptor = interceptor;
    this.#exchange = exchange;
    this.#reader = new FrameReader(exchange.body, this);
    this.#maxMessageBytes = service.settings.maxMessageBytes;
    this.#request = method.isStream ? "stream" : "awaited";
    exchange.onEnd = () => {
      this.#reader.close();
      this.#call.close(exchange.deadline - Date.now() < DEADLINE_SKEW_MS ? "DEADLINE_EXCEEDED" : "CANCELLED");
    };
    if (method.isStream) exchange.sendHeaders();
    this.#call = service.open(method, this);
  }

  admit(messageBytes: number, compressedFlag: number): boolean {
    const most = this.#maxMessageBytes;
    const refusal = this.#request === "arrived" ? NOT_ONE_MESSAGE : this.#exchange.checkFlag(compressedFlag);
    if (refusal || messageBytes > most) this.#call.fail(refusal ?? messageTooLarge(most));
    return this.#call.admit(compressedFlag ? Math.min(messageBytes * MOST_INFLATION, most) : messageBytes);
  }

  frame(frame: Uint8Array): void {
    if (this.#request === "awaited") this.#request = "arrived";
    this.#call.receive(frame);
  }

  caughtUp(): void {
    this.#call.caughtUp();
  }

  requestEnded(whole: boolean): void {
    const hasNoMessage = this.#request === "awaited";
    this.#request = "ended";
    if (whole && !hasNoMessage) this.#call.requestEnded();
    else this.#call.fail(whole ? NOT_ONE_MESSAGE : CUT_SHORT);
  }

  get isGone(): boolean {
    return !this.#exchange.canSend;
  }

  get midRequest(): boolean {
    return this.#reader.midFrame || this.#request === "arrived";
  }

  get unsentBytes(): number {
    return this.#exchange.body.writableLength;
  }

  resume(): void {
    this.#reader.resume();
  }

  send(reply: Uint8Array, onSent?: () => void): void {
    if (this.#interceptor) {
      this.#interceptor.answer(reply);
      return;
    }
    this.#exchange.send(reply, (error) => {
      // After a reset, part of it may still be on its way to the socket.
      if (!error && !this.#exchange.body.destroyed) freeMessage(reply);
      onSent?.();
    });
  }

  end(refusal?: Refusal): void {
    this.#reader.close();
    if (refusal || !this.#interceptor) this.#exchange.sendStatus(refusal);
  }

  reset(): void {
    this.#reader.close();
    this.#exchange.body.close(constants.NGHTTP2_REFUSED_STREAM);
  }

  /** Node never finishes closing a stream that its peer reset with no error code while a write was pending. */
  checkGone(): void {
    if (this.#exchange.body.closed) this.#exchange.body.destroy();
  }
}
