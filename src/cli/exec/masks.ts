// `::add-mask::VALUE` at the start of a line is how a step tells GitHub's runner to mask a value from then on.
import { Transform, type TransformCallback } from "node:stream";
import { finished } from "node:stream/promises";
import { CARRIAGE_RETURN, LINE_FEED } from "../../bytes.js";
import { sampleOf } from "../../formats/unreadable.js";
import { markerOf } from "../../redact/replace.js";
import { KNOWN_RULE } from "../../search/known/known-values.js";
import type { LiveStream } from "../backend/backend.js";
import { isLongEnough } from "../environment.js";

const COMMAND = /::add-mask::/gi;
/** The runner skips blanks before a command, and ends a line at a CR too. */
const ENDS_IN_COMMAND = /[\r\n][ \t]*::add-mask::$/i;
const LINE_END = /[\r\n]/;
/** How much text before a chunk is kept, to find a command that began there. */
const RECENT_BYTES = 256;
/** Several times the largest secret that GitHub stores. A longer line is ordinary output. */
const MAX_VALUE_BYTES = 256 * 1024;

/** The rest of a line after the command. */
export interface Mask {
  readonly raw: Buffer;
}

function recentAfter(recent: string, chunk: Uint8Array): string {
  return (recent + sampleOf(chunk, chunk.length - RECENT_BYTES, chunk.length)).slice(-RECENT_BYTES);
}

/** The value as written and as the runner reads it, and each of its lines. */
export function valuesOf({ raw }: Mask): string[] {
  const written = raw.toString();
  const value = written.replaceAll("%0D", "\r").replaceAll("%0A", "\n").replaceAll("%25", "%");
  return [written, value, ...value.split(LINE_END)].map((each) => each.trim()).filter(isLongEnough);
}

/** Cuts output into plain bytes and masks. Only an unfinished mask is held back. */
export class MaskSplitter {
  #recent = "\n";
  #value: Buffer[] | undefined;
  #valueBytes = 0;

  *split(chunk: Buffer): Generator<Buffer | Mask> {
    for (let rest = chunk; rest.length > 0; ) {
      const length = this.#value ? this.#valueLength(rest) : this.#lengthThroughCommand(rest);
      const part = rest.subarray(0, length ?? rest.length);
      rest = rest.subarray(part.length);
      this.#recent = recentAfter(this.#recent, part);
      if (!this.#value) {
        yield part;
        if (length !== undefined) this.#value = [];
        continue;
      }
      this.#value.push(part);
      this.#valueBytes += part.length;
      if (length !== undefined || this.#valueBytes > MAX_VALUE_BYTES) yield* this.end();
    }
  }

  *end(): Generator<Buffer | Mask> {
    const raw = Buffer.concat(this.#value ?? []);
    this.#value = undefined;
    this.#valueBytes = 0;
    if (raw.length > 0) yield raw.length > MAX_VALUE_BYTES ? raw : { raw };
  }

  #valueLength(bytes: Buffer): number | undefined {
    const at = bytes.findIndex((byte) => byte === LINE_FEED || byte === CARRIAGE_RETURN);
    return at < 0 ? undefined : at;
  }

  #lengthThroughCommand(bytes: Buffer): number | undefined {
    if (!bytes.includes(":")) return undefined;
    const text = this.#recent + bytes.toString("latin1");
    for (const { 0: command, index } of text.matchAll(COMMAND)) {
      const end = index + command.length;
      const opensLine = ENDS_IN_COMMAND.test(text.slice(Math.max(end - RECENT_BYTES, 0), end));
      if (opensLine && end > this.#recent.length) return end - this.#recent.length;
    }
    return undefined;
  }
}

/**
 * Sanitizes bytes, and passes masks on as they are, since the runner needs them for later steps.
 * To keep the order, it ends its sanitizer before each mask, which flushes it, and opens another.
 */
export class MaskPassingStream extends Transform {
  readonly #open: (offset: number) => LiveStream;
  #sanitizer: LiveStream;
  #offset = 0;
  #recentOutput = "\n";

  /** `open` is told how many bytes came before the new sanitizer's first. */
  constructor(open: (offset: number) => LiveStream) {
    super({ writableObjectMode: true });
    this.#open = open;
    this.#sanitizer = this.#start();
  }

  override _transform(piece: Buffer | Mask, _encoding: BufferEncoding, done: TransformCallback): void {
    if (!Buffer.isBuffer(piece)) return void this.#pass(piece).then(() => done(), done);
    this.#offset += piece.length;
    this.#sanitizer.write(piece, done);
  }

  override _flush(done: TransformCallback): void {
    finished(this.#sanitizer.end()).then(() => done(), done);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#sanitizer.destroy();
    done(error);
  }

  async #pass({ raw }: Mask): Promise<void> {
    await finished(this.#sanitizer.end());
    // If a rule hid the command itself, the runner would print the value.
    this.push(ENDS_IN_COMMAND.test(this.#recentOutput) ? raw : Buffer.from(markerOf(KNOWN_RULE)));
    this.#offset += raw.length;
    this.#recentOutput = "";
    this.#sanitizer = this.#start();
  }

  #start(): LiveStream {
    return this.#open(this.#offset)
      .on("error", (error) => this.destroy(error))
      .on("data", (chunk: Buffer) => {
        this.#recentOutput = recentAfter(this.#recentOutput, chunk);
        this.push(chunk);
      });
  }
}
