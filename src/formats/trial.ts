// Runs the detectors that only report, over the same input as the rest of their profile.
import { endOf, type Tape } from "../decode/tape.js";
import { type Sanitized, Writer } from "../redact/writer.js";
import type { Call, Events, FormatReader } from "./format.js";

/** Follows a detector's id in `counts`, for the matches that it only reported. */
export const REPORT_ONLY = " (report only)";

/** Plain data. */
export interface TrialState {
  readonly reader: unknown;
  decidedTo: number;
}

/** Reads on, and adds what it finds to the result of the same step. */
export function withTrial<Result extends Pick<Sanitized, "counts" | "findings">>(
  result: Result,
  reader: FormatReader<unknown>,
  call: Call,
  state: TrialState,
  input: Tape,
  { columns, last }: Events,
  listsFindings: boolean,
): Result {
  const writer = new Writer(input, endOf(input), call.profile.detectors, listsFindings);
  const sink = { edit() {}, redacted() {}, found: writer.found.bind(writer) };
  state.decidedTo = reader.read(call, state.reader, input, { columns, last }, sink);
  const { counts, findings } = writer.finish(endOf(input));
  if (!counts) return result;
  const reported = findings.map((finding) => ({ ...finding, reportOnly: true as const }));
  return {
    ...result,
    counts: new Map([
      ...(result.counts ?? []),
      ...[...counts].map(([id, count]) => [id + REPORT_ONLY, count] as const),
    ]),
    findings: [...result.findings, ...reported].sort((one, other) => one.start - other.start),
  };
}
