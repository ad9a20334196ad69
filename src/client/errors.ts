// How a call fails on the client's side: by a status, or by its signal.
import { status } from "@grpc/grpc-js";
import { type ErrorCode, ScrubdError } from "../errors.js";
import { STATUS_CODES } from "../transport/grpc/schema.js";

/** A status that scrubd never sends its client, as from a proxy or from another service on the port, becomes INTERNAL. */
export function statusError(code: number, details: string): ScrubdError {
  const name = status[code];
  if (name in STATUS_CODES) return new ScrubdError(name as ErrorCode, details);
  return new ScrubdError("INTERNAL", `unexpected status ${name ?? code}: ${details}`);
}

export function abortError(): ScrubdError {
  return new ScrubdError("CANCELLED", "the call was aborted");
}

const listenersOf = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls `listener` when a signal that has not yet fired does, and returns the way to stop listening.
 * Many calls may share a signal, and Node warns of a leak past ten listeners, so they share one.
 */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const listeners = listenersOf.get(signal) ?? watch(signal);
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function watch(signal: AbortSignal): Set<() => void> {
  const listeners = new Set<() => void>();
  listenersOf.set(signal, listeners);
  signal.addEventListener("abort", () => {
    for (const listener of listeners) listener();
  });
  return listeners;
}
