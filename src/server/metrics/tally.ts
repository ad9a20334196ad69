import { type MethodName, SERVICE } from "../../wire/service.js";
import { STATUS_CODES } from "../../wire/status.js";
import { Histogram } from "./histogram.js";

export class MethodTally {
  /** By status name. */
  readonly calls = Object.fromEntries(["OK", "UNIMPLEMENTED", ...Object.keys(STATUS_CODES)].map((code) => [code, 0]));
  readonly duration = new Histogram();
  receivedBytes = 0;
  sentBytes = 0;
}

/** The daemon's counts as plain numbers, which cost a call next to nothing. Each scrape reads them. */
export class Tally {
  readonly methods = Object.fromEntries(Object.keys(SERVICE).map((name) => [name, new MethodTally()])) as Record<
    MethodName,
    MethodTally
  >;
  /** By profile, then rule. Both come from the policy, never from a caller. */
  readonly matches = new Map<string, Map<string, number>>();
  readonly queueWait = new Histogram();
  readonly workerFailures = { crash: 0, timeout: 0 };
  heldBytes = 0;
  /** Held bytes, and streams' own known values. */
  keptBytes = 0;
  openConnections = 0;
  refusedConnections = 0;

  addMatches(profile: string, matches: Map<string, number>): void {
    const totals = this.matches.get(profile) ?? new Map<string, number>();
    this.matches.set(profile, totals);
    for (const [rule, count] of matches) totals.set(rule, (totals.get(rule) ?? 0) + count);
  }
}
