// A request whose body is a stream, and whose response leaves while it arrives.
//
// Many clients send a whole request before they read. Their output has to wait here, or each side would wait for the
// other. Nothing tells them from a slow reader but time, and only the budget's worth of output can be kept.
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { NO_BYTES } from "../../bytes.js";
import { freeMessage, noteGarbage, OWN_BUFFER_BYTES } from "../../pool/buffers.js";
import type { Method, Refusal } from "../../service/call.js";
import type { Log } from "../../service/log.js";
import type { Service } from "../../service/service.js";
import { ownsBuffer } from "./body.js";
import { HttpCall } from "./http-call.js";
import { afterRequest, refuse } from "./respond.js";

const CHECK_MS = 50;
const DEADLOCK_SECONDS = 10;
/** More than any system's socket buffers hold. A client that has taken this much does read while it sends. */
const PROOF_OF_READING_BYTES = 64 * 1024 * 1024;

const DEADLOCK: Refusal = {
  code: "RESOURCE_EXHAUSTED",
  message: `the response went unread for ${DEADLOCK_SECONDS} s and no more of it can be kept (--max-buffered-bytes). Read while you send, or send smaller parts`,
};

export class StreamedCall extends HttpCall {
  readonly params: unknown;
  /** Whether the client has stopped reading, and may be waiting to send the rest first. */
  readsLater = false;
  readonly #headers: OutgoingHttpHeaders;
  readonly #log: Log;
  /** The chunk that waits to be admitted. The body is paused meanwhile. */
  #chunk: Uint8Array | undefined;
  #sawChunk = false;
  #bodyEnded = false;
  /** The first is being written. Node would write the rest as one, and report no progress until all had gone. */
  readonly #replies: { reply: Uint8Array; onSent: () => void }[] = [];
  #unsentBytes = 0;
  #takenBytes = 0;
  /** When the client last sent or took anything. */
  #movedAt = performance.now();
  readonly #check = setTimeout(() => this.#checkReading(), CHECK_MS);
  #succeeded = false;

  constructor(
    service: Service,
    response: ServerResponse,
    method: Method,
    params: unknown,
    headers: OutgoingHttpHeaders,
  ) {
    super(response);
    this.params = params;
    this.#headers = headers;
    this.#log = service.log;
    this.open(service, method);
    this.startReading();
  }

  /** Each chunk is a whole message. */
  get midRequest(): boolean {
    return false;
  }

  override get unsentBytes(): number {
    return this.#unsentBytes;
  }

  resume(): void {
    if (this.#chunk === undefined || !this.#offer(this.#chunk)) return;
    if (this.#bodyEnded) this.call.requestEnded();
    else this.body?.resume();
  }

  send(reply: Uint8Array, onSent: () => void): void {
    // As late as this, so that a body that cannot be read at all gets a status.
    if (!this.response.headersSent) this.response.writeHead(200, this.#headers);
    this.#unsentBytes += reply.length;
    if (this.#replies.push({ reply, onSent }) === 1) this.#write();
  }

  end(refusal?: Refusal): void {
    const { response } = this;
    this.stopReading();
    this.#chunk = undefined;
    if (refusal) {
      if (response.headersSent) this.#breakOff(refusal);
      else refuse(response, refusal);
    } else {
      this.#succeeded = true;
      if (!response.headersSent) response.writeHead(200, this.#headers);
      if (this.#replies.length === 0) response.end();
    }
  }

  protected received(chunk: Buffer): void {
    this.#sawChunk = true;
    // The call frees a large message, which must therefore have its buffer to itself.
    const isLarge = chunk.length >= OWN_BUFFER_BYTES;
    if (!isLarge) noteGarbage(chunk.length);
    if (this.#offer(isLarge && !ownsBuffer(chunk) ? Buffer.from(chunk) : chunk)) return;
    this.body?.pause();
    this.#check.refresh();
  }

  protected bodyEnded(): void {
    this.#bodyEnded = true;
    // An empty body gets a step too, which checks its profile.
    if (!this.#sawChunk) this.#offer(NO_BYTES);
    if (this.#chunk === undefined) this.call.requestEnded();
  }

  /** Says whether the call took it. */
  #offer(chunk: Uint8Array): boolean {
    this.#chunk = chunk;
    if (!this.call.admit(chunk.length)) return false;
    this.#chunk = undefined;
    this.#movedAt = performance.now();
    this.call.receive(chunk);
    this.call.caughtUp();
    return true;
  }

  #write(): void {
    const { reply, onSent } = this.#replies[0];
    this.response.write(reply, (error) => {
      if (error || this.isGone) return;
      this.#replies.shift();
      this.#unsentBytes -= reply.length;
      this.#takenBytes += reply.length;
      this.#movedAt = performance.now();
      this.readsLater = false;
      freeMessage(reply);
      if (this.#replies.length > 0) this.#write();
      else if (this.#succeeded) this.response.end();
      onSent();
    });
  }

  /** Runs for as long as the request is held up. */
  #checkReading(): void {
    if (this.#chunk === undefined || this.call.ended || this.#takenBytes >= PROOF_OF_READING_BYTES) return;
    this.#check.refresh();
    const stillMs = performance.now() - this.#movedAt;
    if (this.#replies.length === 0 || this.request.complete || stillMs < CHECK_MS) return;
    this.readsLater = true;
    if (stillMs < DEADLOCK_SECONDS * 1000) this.call.caughtUp();
    else this.call.fail(DEADLOCK);
  }

  /**
   * The cause stands where the next chunk's size should. So no client can take the response for a whole one, and some
   * quote the cause in their error.
   */
  #breakOff({ code, message }: Refusal): void {
    this.#log.warn({ code, cause: message }, "broke off a response");
    for (const { reply, onSent } of this.#replies.splice(1)) {
      this.#unsentBytes -= reply.length;
      onSent();
    }
    // It has no socket while it waits behind an earlier response.
    const { socket } = this.response;
    if (socket === null) {
      this.reset();
    } else {
      socket.write(`scrubd: ${message.replaceAll(";", ",")}\r\n`);
      afterRequest(this.response, () => socket.destroySoon());
    }
  }
}
