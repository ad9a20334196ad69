import type { Finding } from "../search/span.js";

/** The result of one call, or of one step of a stream. */
export interface Sanitized {
  /** May be the input itself, or a view of a larger buffer. */
  readonly output: Uint8Array;
  /** Merged spans. */
  readonly redactions: number;
  /** Every rule that matched, in bytes of the input. */
  readonly findings: readonly Finding[];
}
