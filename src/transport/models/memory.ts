// The values that were hidden for each caller. Its later requests are searched for them, since a restored value may come
// back with no name beside it. Its later replies may name them, since a provider may keep the history itself.
import { hash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import type { Hidden } from "../../library/vault/hidden.js";
import { Resident } from "../../pool/resident.js";
import { knownBytesOf } from "../../service/session.js";
import type { Tally } from "../../service/tally.js";
import type { Values } from "./hide.js";
import { History } from "./history.js";

/** All the callers that give no credential. Nothing is restored from what is remembered of them. */
export const ANONYMOUS = "";

/** Where providers and gateways take a key. */
const KEY_HEADERS = [
  "authorization",
  "x-api-key",
  "api-key",
  "x-goog-api-key",
  "ocp-apim-subscription-key",
  "cf-aig-authorization",
  "helicone-auth",
  "x-litellm-api-key",
  "x-portkey-api-key",
];
const KEY_PARAMETERS = ["key", "$key", "access_token", "api-key", "api_key", "subscription-key"];
/** No caller can take more of the memory than this share. */
const CALLER_SHARE = 1 / 8;
const EXPIRY_CHECK_MS = 1000;

/** A hash of all the request's credentials, in whichever of these ways it gives them. */
export function callerOf(headers: IncomingHttpHeaders, query: string): string {
  const given = KEY_HEADERS.map((name) => headers[name] ?? "");
  if (query !== "")
    for (const [name, key] of new URLSearchParams(query)) if (KEY_PARAMETERS.includes(name)) given.push(key);
  const keys = new Set(given.map((key) => key && String(key).replace(/^Bearer(?: +|$)/i, "")));
  keys.delete("");
  return keys.size === 0 ? ANONYMOUS : hash("sha256", JSON.stringify([...keys].sort()), "base64");
}

interface Entry {
  readonly caller: Caller;
  readonly placeholder: string;
  readonly hidden: Hidden;
  readonly bytes: number;
  readonly seenAt: number;
  readonly wasRestored: boolean;
}

/** Entries in the order that they make way: the least recently seen first, but a restored one after all others. */
class Queue {
  readonly sets = [new Set<Entry>(), new Set<Entry>()];
  bytes = 0;

  get first(): Entry {
    return (this.sets.find(({ size }) => size > 0) as Set<Entry>).values().next().value as Entry;
  }

  add(entry: Entry): void {
    this.sets[Number(entry.wasRestored)].add(entry);
    this.bytes += entry.bytes;
  }

  delete(entry: Entry): void {
    this.sets[Number(entry.wasRestored)].delete(entry);
    this.bytes -= entry.bytes;
  }
}

interface Caller {
  readonly id: string;
  readonly entries: Map<string, Entry>;
  readonly queue: Queue;
  /** Its values as jobs get them, until they change. */
  resident: Resident<Values> | undefined;
}

export class Memory {
  readonly history = new History();
  readonly #maxBytes: number;
  readonly #tally: Tally["remembered"];
  readonly #callers = new Map<string, Caller>();
  readonly #queue = new Queue();

  constructor(maxBytes: number, maxSeconds: number, tally: Tally["remembered"]) {
    this.#maxBytes = maxBytes;
    this.#tally = tally;
    setInterval(() => this.#expire(Date.now() - maxSeconds * 1000), EXPIRY_CHECK_MS).unref();
  }

  /** Nothing if none is remembered. The map is never changed. */
  valuesOf(id: string): Resident<Values> | undefined {
    const caller = this.#callers.get(id);
    if (!caller) return undefined;
    caller.resident ??= new Resident(
      new Map([...caller.entries].map(([placeholder, { hidden }]) => [placeholder, hidden])),
    );
    return caller.resident;
  }

  /** As it was last seen, which `valuesOf` may not know. */
  hiddenOf(id: string, placeholder: string): Hidden | undefined {
    return this.#callers.get(id)?.entries.get(placeholder)?.hidden;
  }

  /** Of more values than a caller has room for, the last are kept. */
  remember(id: string, values: Iterable<readonly [string, Hidden]>, wereRestored = false): void {
    let room = this.#maxBytes * CALLER_SHARE;
    const fitting: [string, Hidden, number][] = [];
    for (const [placeholder, hidden] of [...values].reverse()) {
      const bytes = knownBytesOf([hidden.value]);
      if (bytes > room) continue;
      room -= bytes;
      fitting.push([placeholder, hidden, bytes]);
    }
    for (const [placeholder, hidden, bytes] of fitting.reverse())
      this.#add(id, placeholder, hidden, bytes, wereRestored);
  }

  #add(id: string, placeholder: string, hidden: Hidden, bytes: number, isRestored: boolean): void {
    const caller = this.#callers.get(id) ?? { id, entries: new Map(), queue: new Queue(), resident: undefined };
    this.#callers.set(id, caller);
    const earlier: Entry | undefined = caller.entries.get(placeholder);
    if (earlier) this.#dequeue(earlier);
    else this.#changed(caller);
    const wasRestored = isRestored || earlier?.wasRestored === true;
    const entry = { caller, placeholder, hidden, bytes, seenAt: Date.now(), wasRestored };
    caller.entries.set(placeholder, entry);
    caller.queue.add(entry);
    this.#queue.add(entry);
    while (caller.queue.bytes > this.#maxBytes * CALLER_SHARE) this.#forget(caller.queue.first, "size");
    while (this.#queue.bytes > this.#maxBytes) this.#forget(this.#queue.first, "size");
    this.#tally.bytes = this.#queue.bytes;
  }

  #expire(before: number): void {
    this.history.expire(before);
    for (const entries of this.#queue.sets) {
      for (const entry of entries) {
        if (entry.seenAt > before) break;
        this.#forget(entry, "age");
      }
    }
    this.#tally.bytes = this.#queue.bytes;
  }

  #forget(entry: Entry, reason: "size" | "age"): void {
    const { caller } = entry;
    this.#dequeue(entry);
    this.#changed(caller);
    caller.entries.delete(entry.placeholder);
    if (caller.entries.size === 0) this.#callers.delete(caller.id);
    this.#tally.forgotten[reason]++;
  }

  #dequeue(entry: Entry): void {
    entry.caller.queue.delete(entry);
    this.#queue.delete(entry);
  }

  #changed(caller: Caller): void {
    caller.resident?.drop();
    caller.resident = undefined;
  }
}
