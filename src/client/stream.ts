import { Transform, type TransformCallback } from "node:stream";
import { ScrubdError } from "../errors.js";
import { checkedColumns, checkedSecrets, checkInput } from "../library/options.js";
import { encodeString, PieceEncoder, pieceOf } from "../library/strings.js";
import { Learner } from "../library/vault/hidden.js";
import type { Store } from "../library/vault/store.js";
import { storeOf } from "../library/vault/vault.js";
import type { Draft, Options, SanitizeStreamRequest, SanitizeStreamResponse } from "../transport/grpc/messages.js";
import type { Connection, StreamCall } from "./connection.js";
import { abortError, onAbort } from "./errors.js";
import type { StreamOptions } from "./options.js";
import { relabelled } from "./relabel.js";

// Far below the daemon's message limit, and large enough that framing costs nothing.
const MESSAGE_BYTES = 64 * 1024;

type Chunk = string | Uint8Array;

/**
 * Strings or bytes in, sanitized bytes out. On any failure it is destroyed, and what the daemon held is never sent.
 * Emits `redacted` with `{ redactions, findings }` as spans are hidden.
 */
export class SanitizerStream extends Transform {
  readonly #call: StreamCall;
  readonly #stopListening: (() => void) | undefined;
  readonly #encoder = new PieceEncoder();
  readonly #store: Store | undefined;
  readonly #learner: Learner | undefined;
  #flushed: TransformCallback | undefined;

  constructor(connection: Connection, options: Draft<Options>, given: StreamOptions) {
    super({ decodeStrings: false });
    const { terminal, timeoutMs, signal, format = "text" } = given;
    this.#store = storeOf(given);
    this.#learner = this.#store && new Learner(this.#store, format);
    if (terminal) checkedColumns(terminal.columns);
    this.#call = connection.openStream(timeoutMs);
    this.#call.on("data", (reply) => this.#receive(reply));
    this.#call.on("error", (error) => this.destroy(connection.errorOf(error as never)));
    this.#call.on("end", () => {
      if (this.#flushed) this.#flushed();
      else this.destroy(new ScrubdError("INTERNAL", "the daemon ended the stream before its input ended"));
    });
    this.#send({ options, terminal });
    this.#stopListening = signal && onAbort(signal, () => this.destroy(abortError()));
    if (signal?.aborted) this.destroy(abortError());
  }

  /** Hides these values too, in everything written from now on. */
  addSecrets(secrets: readonly string[]): void {
    this.#send({ options: { secrets: [...checkedSecrets(secrets)] } });
  }

  resize(columns: number): void {
    this.#send({ terminal: { columns: checkedColumns(columns) } });
  }

  /** Reports one input event from the keyboard, so that its echo is not held. Call it before the program gets it. */
  typed(input: Chunk): void {
    checkInput(input, "typed input");
    this.#send({ typed: (typeof input === "string" ? encodeString(input) : input).subarray(0, MESSAGE_BYTES) });
  }

  override _write(chunk: Chunk, encoding: BufferEncoding, done: TransformCallback): void {
    this._writev([{ chunk, encoding }], done);
  }

  /** Chunks that queued behind a write travel as one. Each is encoded here and only here: the encoder has a state. */
  override _writev(queued: { chunk: Chunk; encoding: BufferEncoding }[], done: TransformCallback): void {
    const pieces = queued.map(({ chunk, encoding }) => this.#encoder.encode(pieceOf(chunk, encoding)));
    super._write(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces), "binary", done);
  }

  override _transform(data: Uint8Array, _encoding: BufferEncoding, done: TransformCallback): void {
    this.#sendData(data, done);
  }

  override _flush(done: TransformCallback): void {
    this.#sendData(this.#encoder.end(), () => {
      this.#flushed = done;
      this.#call.end();
    });
  }

  override _read(size: number): void {
    this.#call.resume();
    super._read(size);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#stopListening?.();
    this.#call.cancel();
    done(error);
  }

  #receive(reply: SanitizeStreamResponse): void {
    const own = this.#store && relabelled(this.#store, reply.data, reply.findings);
    const { data, findings } = own ?? reply;
    const { redactions, decidedBytes } = reply;
    try {
      if (own) this.#learner?.learn(own.withBothLabels, decidedBytes);
    } catch (error) {
      this.destroy(error as Error);
      return;
    }
    if (redactions > 0 || findings.length > 0) this.emit("redacted", { redactions, findings });
    if (data.length > 0 && !this.push(data)) this.#call.pause();
  }

  #send(request: Draft<SanitizeStreamRequest>): void {
    if (!this.destroyed && !this.#call.writableEnded) this.#call.write(request);
  }

  #sendData(data: Uint8Array, done: () => void): void {
    if (this.destroyed || data.length === 0) {
      done();
      return;
    }
    const message = data.subarray(0, MESSAGE_BYTES);
    this.#learner?.add(message);
    this.#call.write({ data: message }, () => this.#sendData(data.subarray(MESSAGE_BYTES), done));
  }
}
