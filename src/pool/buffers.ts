// Moves messages between threads, and frees them.
//
// V8 schedules its cheap young collections by what the heap allocates, and buffers live outside the heap. Left alone,
// a thread that mostly moves buffers gets a full collection every few megabytes, which costs more than scanning them.
// So buffers with one owner are freed by hand, and young collections are asked for in time to get the rest.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MessageChannel } from "node:worker_threads";
import type { Job, Outcome } from "./job.js";

/** A message of this size is never a view of a buffer that holds anything else. */
export const OWN_BUFFER_BYTES = 32 * 1024;
/** Payloads smaller than this come with enough objects to keep young collections going. */
const NOTABLE_BYTES = 8 * 1024;
const COLLECT_EVERY_BYTES = 1024 * 1024;

// V8 would let a heap grow to four times what is live before a full collection. Less than twice costs throughput.
setFlagsFromString("--heap-growing-percent=100");
setFlagsFromString("--expose-gc");
export const collectGarbage: (options?: { type: "minor" }) => void = runInNewContext("gc");
let uncollectedBytes = 0;

/** What is transferred to a closed port is freed at once. Node 20 has no other way to say so. */
const { port1: nowhere } = new MessageChannel();
nowhere.close();

/** Notes a payload that passed through this thread, and left a copy or two behind. */
export function noteGarbage(bytes: number): void {
  if (bytes < NOTABLE_BYTES) return;
  uncollectedBytes += bytes;
  if (uncollectedBytes < COLLECT_EVERY_BYTES) return;
  uncollectedBytes = 0;
  collectGarbage({ type: "minor" });
}

/** Has V8 shrink its heap to what is live. It takes tens of milliseconds, and only the inspector can ask for it on Node 20. */
export async function giveBackMemory(): Promise<void> {
  const { Session } = await import("node:inspector/promises");
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage");
  session.disconnect();
}

/** Every view of the buffer is empty afterwards. */
export function free(buffer: ArrayBufferLike): void {
  if (buffer.byteLength >= NOTABLE_BYTES) nowhere.postMessage(undefined, [buffer as ArrayBuffer]);
}

/** Frees a message that is too large to share its buffer with another. */
export function freeMessage(message: Uint8Array): void {
  if (message.length >= OWN_BUFFER_BYTES) free(message.buffer);
}

/**
 * For a message that cannot be freed by hand, since a socket may still be reading it. The objects that brought it from a
 * worker are old, and would keep it until a full collection. Moved out of them, it goes with the next young one.
 */
export function movedMessage(message: Uint8Array): Uint8Array {
  return message.length < OWN_BUFFER_BYTES
    ? message
    : structuredClone(message, { transfer: [message.buffer as ArrayBuffer] });
}

/**
 * Readies the messages of jobs or outcomes to cross threads. Cloning a small message would take along the whole buffer
 * that it is a view of, so those are copied into one. One of `moveBytes` or more is handed over as it is.
 */
export function pack<Holder extends Job | Outcome>(holders: Holder[], moveBytes: number): Holder[] {
  let copiedBytes = 0;
  for (const holder of holders) {
    if ("messages" in holder) for (const { length } of holder.messages) if (length < moveBytes) copiedBytes += length;
  }
  const { buffer } = Buffer.allocUnsafeSlow(copiedBytes);
  let offset = 0;
  const place = (message: Uint8Array): Uint8Array => {
    if (message.length >= moveBytes) return message;
    const copy = new Uint8Array(buffer, offset, message.length);
    copy.set(message);
    offset += message.length;
    return copy;
  };
  return holders.map((holder) => ("messages" in holder ? { ...holder, messages: holder.messages.map(place) } : holder));
}

/** What to transfer along with jobs or outcomes that are packed. */
export function buffersOf(holders: (Job | Outcome)[]): ArrayBuffer[] {
  const buffers = new Set<ArrayBuffer>();
  for (const holder of holders) {
    if ("messages" in holder) for (const { buffer } of holder.messages) buffers.add(buffer as ArrayBuffer);
  }
  return [...buffers];
}
