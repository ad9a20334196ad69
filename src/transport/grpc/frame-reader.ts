import type { Readable } from "node:stream";
import { noteGarbage, OWN_BUFFER_BYTES } from "../../pool/buffers.js";
import { PREFIX_BYTES } from "./frame.js";

export interface FrameSink {
  /** Asked before a message is buffered. False stops the reader, which asks again after `resume`. */
  admit(messageBytes: number, compressedFlag: number): boolean;
  frame(frame: Uint8Array): void;
  /** No more frames for now. */
  caughtUp(): void;
  requestEnded(whole: boolean): void;
}

const NOTHING: Buffer = Buffer.alloc(0);

/** Cuts a request body into frames. */
export class FrameReader {
  readonly #body: Readable;
  readonly #sink: FrameSink;
  /** The latest chunk; the bytes from `#offset` on are unread. */
  #chunk = NOTHING;
  #offset = 0;
  /** An admitted frame that spans chunks; the bytes before `#filled` have arrived. */
  #partial: Buffer | undefined;
  #filled = 0;
  #state: "reading" | "stopped" | "closed" = "reading";
  #bodyEnded = false;

  constructor(body: Readable, sink: FrameSink) {
    this.#body = body;
    this.#sink = sink;
    body.on("data", (chunk: Buffer) => this.#receive(chunk));
    body.on("end", () => {
      this.#bodyEnded = true;
      if (this.#state === "reading") this.#read();
    });
    body.resume();
  }

  get midFrame(): boolean {
    return this.#partial !== undefined;
  }

  resume(): void {
    if (this.#state !== "stopped") return;
    this.#state = "reading";
    this.#body.resume();
    this.#read();
  }

  /** Whatever else arrives is dropped. */
  close(): void {
    this.#state = "closed";
    this.#chunk = NOTHING;
    this.#partial = undefined;
  }

  #receive(chunk: Buffer): void {
    noteGarbage(chunk.length);
    if (this.#state === "closed") return;
    const unread = this.#offset < this.#chunk.length;
    this.#chunk = unread ? Buffer.concat([this.#chunk.subarray(this.#offset), chunk]) : chunk;
    this.#offset = 0;
    if (this.#state === "reading") this.#read();
  }

  #read(): void {
    while (this.#state === "reading" && (this.#partial ? this.#fill(this.#partial) : this.#begin()));
    if (this.#state === "closed") return;
    if (this.#offset === this.#chunk.length) {
      // A quiet stream must not pin its last chunk.
      this.#chunk = NOTHING;
      this.#offset = 0;
    }
    if (this.#state === "reading" && this.#bodyEnded) {
      const whole = this.#partial === undefined && this.#chunk.length === 0;
      this.close();
      this.#sink.requestEnded(whole);
    } else {
      this.#sink.caughtUp();
    }
  }

  /** Starts on the next frame, and says whether it could. */
  #begin(): boolean {
    const chunk = this.#chunk;
    const start = this.#offset;
    if (chunk.length - start < PREFIX_BYTES) return false;
    const messageBytes = chunk.readUInt32BE(start + 1);
    if (!this.#sink.admit(messageBytes, chunk[start])) {
      if (this.#state === "reading") {
        this.#state = "stopped";
        this.#body.pause();
      }
      return false;
    }
    const frameBytes = PREFIX_BYTES + messageBytes;
    if (start + frameBytes <= chunk.length && frameBytes < OWN_BUFFER_BYTES) {
      this.#offset += frameBytes;
      this.#sink.frame(new Uint8Array(chunk.buffer, chunk.byteOffset + start, frameBytes));
    } else {
      this.#partial = Buffer.allocUnsafe(frameBytes);
      this.#filled = 0;
    }
    return true;
  }

  /** Adds to a frame, and says whether that completed it. */
  #fill(frame: Buffer): boolean {
    const copied = this.#chunk.copy(frame, this.#filled, this.#offset);
    this.#offset += copied;
    this.#filled += copied;
    if (this.#filled < frame.length) return false;
    this.#partial = undefined;
    this.#sink.frame(frame);
    return true;
  }
}
