import { ScrubdError } from "../errors.js";
import type { Limits } from "../limits.js";
import { compileKnownValues, type KnownValues } from "../search/known/known-values.js";

export type Format = "text" | "json" | "jsonl";

/** What one call or stream asks for, besides its profile. */
export interface CallOptions {
  readonly format: Format;
  /** Known values to hide in this call only. */
  readonly secrets: readonly string[];
  /** The width of the terminal that the text was written for. */
  readonly columns?: number;
  readonly limits: Limits;
}

/** Compiles a call's known values. A stream passes how many it has been given before. */
export function compileSecrets(secrets: readonly string[], limits: Limits, earlier = 0): KnownValues | undefined {
  if (earlier + secrets.length > limits.maxKnownValues) {
    throw new ScrubdError(
      "RESOURCE_EXHAUSTED",
      `${earlier + secrets.length} known values are over the limit of ${limits.maxKnownValues} (maxKnownValues)`,
    );
  }
  return secrets.length === 0 ? undefined : compileKnownValues(secrets);
}
