import { BroadcastChannel } from "node:worker_threads";

/** Carries the ids of dropped residents to every worker. Piscina cannot address one. */
export function openDropChannel(): BroadcastChannel {
  return new BroadcastChannel("scrubd: dropped residents").unref();
}

/** A list may be appended to, on both sides alike, so its length tells whether a copy is up to date. */
export function revisionOf(value: unknown): number {
  return Array.isArray(value) ? value.length : 0;
}

let lastId = 0;
let drops: BroadcastChannel | undefined;

/** Plain data that is large and changes seldom. A worker is sent it once, and keeps it until it is dropped. */
export class Resident<Value = unknown> {
  readonly id = ++lastId;
  readonly value: Value;
  #dropped = false;

  constructor(value: Value) {
    this.value = value;
  }

  /** Jobs that are under way may still use it. */
  drop(): void {
    this.#dropped = true;
    drops ??= openDropChannel();
    drops.postMessage(this.id);
  }

  /** A task may have brought it to a worker after it was dropped. */
  taskEnded(): void {
    if (this.#dropped) this.drop();
  }
}
