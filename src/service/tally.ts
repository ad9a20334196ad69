// The daemon's counts as plain numbers, which each scrape reads. prom-client's own metrics check and hash their labels
// on every change.

/** From 10 µs, under the cost of the smallest call, to 10 s. */
export const BUCKET_SECONDS = [
  0.00001, 0.000025, 0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 10,
];

export class Histogram {
  /** By bucket, not cumulative. The last counts what is over every bound. */
  readonly counts = new Float64Array(BUCKET_SECONDS.length + 1);
  sum = 0;

  observe(seconds: number): void {
    let bucket = 0;
    while (bucket < BUCKET_SECONDS.length && seconds > BUCKET_SECONDS[bucket]) bucket++;
    this.counts[bucket]++;
    this.sum += seconds;
  }
}

export class MethodTally {
  readonly calls = {
    OK: 0,
    CANCELLED: 0,
    INVALID_ARGUMENT: 0,
    DEADLINE_EXCEEDED: 0,
    RESOURCE_EXHAUSTED: 0,
    UNIMPLEMENTED: 0,
    INTERNAL: 0,
    UNAVAILABLE: 0,
  };
  readonly duration = new Histogram();
  receivedBytes = 0;
  sentBytes = 0;
}

export class UpstreamTally {
  /** `unreachable` is no answer in time, and `cancelled` a caller that left first. */
  readonly requests = { accepted: 0, retryable: 0, rejected: 0, unreachable: 0, cancelled: 0 };
  readonly duration = new Histogram();
}

export type Status = keyof MethodTally["calls"];

export class Tally {
  readonly methods = new Map<string, MethodTally>();
  readonly upstreams = new Map<string, UpstreamTally>();
  /** By profile, then rule. Both come from the policy, never from a caller. */
  readonly matches = new Map<string, Map<string, number>>();
  readonly queueWait = new Histogram();
  readonly workerFailures = { crash: 0, timeout: 0 };
  /** The values that the model proxy keeps for its callers. */
  readonly remembered = { bytes: 0, forgotten: { size: 0, age: 0 } };
  /** HTTP requests that reached no route. */
  readonly unrouted = { web_page: 0, no_such_path: 0 };
  heldBytes = 0;
  openConnections = 0;
  refusedConnections = 0;

  /** A transport asks for each of its methods as it starts, so that their series begin at 0. */
  ofMethod(name: string): MethodTally {
    if (!this.methods.has(name)) this.methods.set(name, new MethodTally());
    return this.methods.get(name) as MethodTally;
  }

  ofUpstream(name: string): UpstreamTally {
    if (!this.upstreams.has(name)) this.upstreams.set(name, new UpstreamTally());
    return this.upstreams.get(name) as UpstreamTally;
  }

  addMatches(profile: string, matches: Map<string, number>): void {
    const totals = this.matches.get(profile) ?? new Map<string, number>();
    this.matches.set(profile, totals);
    for (const [rule, count] of matches) totals.set(rule, (totals.get(rule) ?? 0) + count);
  }
}
