/** Bounds on one call's input. Each error that enforces one names it. */
export interface Limits {
  /** The largest message, the longest JSON Lines line held whole, and the longest CSV row. gRPC clients default to the same size. */
  readonly maxMessageBytes: number;
  /** Real documents nest a few dozen deep; what reads the output next may well recurse. */
  readonly maxJsonDepth: number;
  /** Known values on one call or stream. Each is searched for in a dozen encodings. */
  readonly maxKnownValues: number;
  /** How long a candidate may stay undecided before it is hidden. This bounds what a stream holds back. */
  readonly maxUndecidedBytes: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxMessageBytes: 4 * 1024 * 1024,
  maxJsonDepth: 512,
  maxKnownValues: 1000,
  maxUndecidedBytes: 64 * 1024,
};
