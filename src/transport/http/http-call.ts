import type { IncomingMessage, ServerResponse } from "node:http";
import type { Readable } from "node:stream";
import type { Call, Method, Peer, Refusal } from "../../service/call.js";
import type { Service } from "../../service/service.js";
import { openBody } from "./body.js";

/** Joins one request to a call of the service. The call stays open, and charged, until the response closes. */
export abstract class HttpCall implements Peer {
  abstract readonly params: unknown;
  abstract readonly midRequest: boolean;
  protected readonly request: IncomingMessage;
  protected readonly response: ServerResponse;
  protected call!: Call;
  /** Nothing once no more of it is wanted. */
  protected body: Readable | undefined;
  #closed = false;

  constructor(response: ServerResponse) {
    this.request = response.req;
    this.response = response;
  }

  abstract resume(): void;
  abstract send(reply: Uint8Array, onSent?: () => void): void;
  abstract end(refusal?: Refusal): void;
  protected abstract received(chunk: Buffer): void;
  protected abstract bodyEnded(): void;

  get isGone(): boolean {
    return this.request.socket.destroyed;
  }

  get unsentBytes(): number {
    return this.response.writableLength;
  }

  reset(): void {
    this.request.socket.destroy();
  }

  /** Node never closes a pipelined response whose turn had not come when its connection ended. */
  checkGone(): void {
    if (this.isGone && !this.#closed) this.response.emit("close");
  }

  protected open(service: Service, method: Method): void {
    this.call = service.open(method, this);
    this.response.on("close", () => this.close());
  }

  protected startReading(): void {
    if (this.call.ended) return;
    this.body = openBody(this.request, (refusal) => this.call.fail(refusal));
    this.body?.on("data", (chunk) => this.body && this.received(chunk)).on("end", () => this.body && this.bodyEnded());
  }

  /** Whatever else arrives is dropped. */
  protected stopReading(): void {
    if (this.body !== undefined && this.body !== this.request) {
      this.request.unpipe().resume();
      this.body.destroy();
    }
    this.body = undefined;
  }

  protected close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.stopReading();
    this.call.close("CANCELLED");
  }
}
