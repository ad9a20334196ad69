import { statSync, unwatchFile, watchFile } from "node:fs";
import { ScrubdError } from "../errors.js";
import type { Log } from "./log.js";

/** Polling follows links, so it sees a ConfigMap's swap and an editor's rename, which watching a file does not. */
const POLL_MS = 200;
/** Longer than a poll, so that a file still being written, or half of a key pair, is not loaded. */
const SETTLE_MS = 300;

/** `files` are all that were read or looked for. A change to any of them may change the result. */
export type Loaded<Value> = { readonly files: readonly string[] } & (
  | { readonly value: Value }
  | { readonly error: string }
);

type Load<Value> = (earlier?: Value) => Promise<Loaded<Value>>;

function changedSince(path: string, sinceMs: number): boolean {
  try {
    const { ctimeMs } = statSync(path);
    return ctimeMs >= sinceMs && ctimeMs <= Date.now();
  } catch {
    return false;
  }
}

/** A value that is loaded from files, and again when they change. A load that fails leaves the last good one. */
export class Reloading<Value> {
  current: Value;
  upToDate = true;
  readonly reloads = { success: 0, failure: 0 };
  readonly #listeners: ((value: Value) => void)[] = [];
  readonly #load: Load<Value>;
  readonly #name: string;
  readonly #log: Log;
  readonly #watched = new Set<string>();
  #settling: NodeJS.Timeout | undefined;
  #state: "idle" | "loading" | "stale" = "idle";

  /** Throws if the first load fails. */
  static async start<Value>(name: string, load: Load<Value>, log: Log): Promise<Reloading<Value>> {
    const started = Date.now();
    const loaded = await load();
    if ("error" in loaded) throw new ScrubdError("INVALID_ARGUMENT", loaded.error);
    const reloading = new Reloading(name, load, log, loaded.value);
    reloading.#watch(loaded.files, started);
    return reloading;
  }

  private constructor(name: string, load: Load<Value>, log: Log, first: Value) {
    this.current = first;
    this.#name = name;
    this.#load = load;
    this.#log = log;
  }

  onChange(listener: (value: Value) => void): void {
    this.#listeners.push(listener);
  }

  /** Loads run one at a time, so that an older one never lands last. */
  async reload(): Promise<void> {
    if (this.#state !== "idle") {
      this.#state = "stale";
      return;
    }
    do {
      this.#state = "loading";
      const started = Date.now();
      this.#apply(await this.#load(this.current), started);
    } while (this.#state !== "loading");
    this.#state = "idle";
  }

  #apply(loaded: Loaded<Value>, started: number): void {
    this.upToDate = "value" in loaded;
    if ("value" in loaded) {
      this.current = loaded.value;
      for (const listener of this.#listeners) listener(loaded.value);
      this.reloads.success++;
      this.#log.info(`reloaded the ${this.#name}`);
      this.#watch(loaded.files, started);
    } else {
      this.reloads.failure++;
      this.#log.error({ error: loaded.error }, `the ${this.#name} did not reload; the last good one stays in force`);
      this.#watch([...this.#watched, ...loaded.files], started);
    }
  }

  #watch(files: readonly string[], readSinceMs: number): void {
    for (const file of this.#watched) {
      if (files.includes(file)) continue;
      unwatchFile(file, this.#changed);
      this.#watched.delete(file);
    }
    for (const file of files) {
      if (this.#watched.has(file)) continue;
      this.#watched.add(file);
      watchFile(file, { interval: POLL_MS, persistent: false }, this.#changed);
      if (changedSince(file, readSinceMs)) this.#changed();
    }
  }

  readonly #changed = (): void => {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => void this.reload(), SETTLE_MS).unref();
  };
}
