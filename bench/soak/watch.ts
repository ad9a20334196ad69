import { strictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { type Daemon, startDaemon } from "../../test/support/daemon.js";

const MIB = 1024 * 1024;
/** A Kubernetes probe's default timeout. */
const PROBE_MS = 1000;

export interface Verdict {
  readonly check: string;
  readonly found: string;
  readonly passed: boolean;
}

/** A daemon whose memory and liveness are sampled for as long as it runs. */
export class Watched {
  readonly daemon: Daemon;
  readonly #samplesMiB: number[] = [];
  readonly #sampling: Promise<void>;
  #slowestProbeMs = 0;
  #running = true;

  static async start(args: string[], sampleMs: number): Promise<Watched> {
    return new Watched(await startDaemon(args), sampleMs);
  }

  private constructor(daemon: Daemon, sampleMs: number) {
    this.daemon = daemon;
    this.#sampling = this.#sample(sampleMs);
  }

  peakUnder(limitMiB: number, check: string): Verdict {
    const peak = Math.max(...this.#samplesMiB);
    return { check: `${check} under ${limitMiB} MiB`, found: `peak ${peak} MiB`, passed: peak > 0 && peak < limitMiB };
  }

  /** Garbage makes memory a sawtooth, and the heap grows at first. So the last two thirds' peaks are compared. */
  flat(check: string): Verdict {
    const third = Math.floor(this.#samplesMiB.length / 3);
    const [middle, last] = [1, 2].map((part) => Math.max(...this.#samplesMiB.slice(part * third, (part + 1) * third)));
    const found = `peak ${middle} MiB in the middle third, ${last} MiB in the last`;
    return { check: `memory stays flat ${check}`, found, passed: third > 0 && last <= middle * 1.1 };
  }

  /** Throws unless the daemon comes to hold nothing for any caller. */
  async checkEmpty(): Promise<void> {
    // It looks for callers that have left once a second.
    await sleep(1500);
    for (const gauge of ["open_streams", "held_bytes", "buffered_bytes"]) {
      strictEqual(await this.daemon.metric(`scrubd_${gauge}`), 0, gauge);
    }
  }

  async stop(): Promise<Verdict> {
    this.#running = false;
    await this.#sampling;
    await this.daemon.stop();
    const found = `slowest ${Math.round(this.#slowestProbeMs)} ms`;
    return { check: "  /healthz answers throughout", found, passed: this.#slowestProbeMs < PROBE_MS };
  }

  async #sample(sampleMs: number): Promise<void> {
    while (this.#running) {
      const started = performance.now();
      const response = await fetch(`http://${this.daemon.http}/healthz`);
      if ((await response.text()) !== "ok\n") throw new Error(`/healthz answered ${response.status}`);
      this.#slowestProbeMs = Math.max(this.#slowestProbeMs, performance.now() - started);
      this.#samplesMiB.push(Math.round((await this.daemon.metric("process_resident_memory_bytes")) / MIB));
      await sleep(sampleMs);
    }
  }
}
