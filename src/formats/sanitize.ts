// The face of the pipeline: format, decode, find, judge, merge, replace, encode.
import { NO_BYTES } from "../bytes.js";
import { append, endOf, shrink, type Tape, tapeOf } from "../decode/tape.js";
import { scannerOf } from "../detect/finder.js";
import { ScrubdError } from "../errors.js";
import type { Limits } from "../limits.js";
import { EditList } from "../redact/edit-list.js";
import { type Sanitized, Writer } from "../redact/writer.js";
import type { KnownList, KnownValues } from "../search/known/known-values.js";
import { CSV } from "./csv/csv.js";
import type { Call, Events, FormatReader } from "./format.js";
import { JSON_DOCUMENT } from "./json/document.js";
import { JSON_LINES } from "./json/lines.js";
import type { Profile } from "./profile.js";
import { LIVE, openLive } from "./terminal/live.js";
import { TEXT, type Text } from "./text.js";

export type { Finding, Sanitized } from "../redact/writer.js";

export type Format = "text" | "json" | "jsonl" | "csv";

/** What one call or stream asks for, besides its profile. */
export interface CallOptions {
  readonly format: Format;
  readonly limits: Limits;
  /** The caller's own values. The profile's are always hidden. A stream is given them with each step instead. */
  readonly known?: KnownList;
  /** The width of the terminal that the text was written for. */
  readonly columns?: number;
  /** False saves listing them. */
  readonly findings?: boolean;
}

/** Plain data: it can be cloned, and resumed on any thread that has the profile. */
export interface StreamState {
  readonly format: Format;
  readonly limits: Limits;
  readonly findings: boolean;
  readonly input: Tape;
  /** The output stands for the input up to here. */
  sentTo: number;
  reader: unknown;
  live: boolean;
}

/** The events take effect before `data` is read. */
export interface StreamStep extends Events {
  readonly data?: Uint8Array;
  /** All of the stream's own values so far. */
  readonly known?: KnownList;
}

const READERS: Readonly<Record<Format, FormatReader<unknown>>> = {
  text: TEXT,
  json: JSON_DOCUMENT,
  jsonl: JSON_LINES,
  csv: CSV,
};
const LAST: Events = { last: true };
const NO_KNOWN: readonly KnownValues[] = [];
const NOTHING: Sanitized = { output: NO_BYTES, redactions: 0, counts: undefined, findings: [] };

export function callOf(profile: Profile, limits: Limits, own?: KnownValues): Call {
  const known = own || profile.known ? [profile.known, own].filter((values) => values !== undefined) : NO_KNOWN;
  return { profile, scanner: scannerOf(profile.rules), known, maxUndecided: limits.maxUndecidedBytes, limits };
}

/** Sanitizes one whole input. Throws `ScrubdError`. */
export function sanitize(profile: Profile, bytes: Uint8Array, options: CallOptions): Sanitized {
  const { format, limits, known, columns = 0, findings = true } = options;
  if (format === "text" && bytes.length > profile.maxTextBytes) {
    throw new ScrubdError(
      "RESOURCE_EXHAUSTED",
      `a text of ${bytes.length} bytes is over the limit of ${profile.maxTextBytes} bytes in profile "${profile.name}" (max_text_bytes)`,
    );
  }
  const reader = READERS[format];
  const input = tapeOf(bytes);
  const writer = new Writer(input, 0, profile.detectors, findings);
  return writer.finish(
    reader.read(callOf(profile, limits, known?.compiled), reader.open(columns), input, LAST, writer),
  );
}

/** As `sanitize`, for a JSON document that may be too large to hold twice. Each part is valid until the next is asked for. */
export function sanitizeInParts(
  profile: Profile,
  bytes: Uint8Array,
  { limits, known, findings = true }: Omit<CallOptions, "format">,
): Omit<Sanitized, "output"> & { readonly parts: Iterable<Uint8Array> } {
  const input = tapeOf(bytes);
  const counter = new Writer(input, 0, profile.detectors, findings);
  const edits = new EditList(counter);
  JSON_DOCUMENT.read(callOf(profile, limits, known?.compiled), undefined, input, LAST, edits);
  return { ...counter.finish(0), parts: edits.applyTo(bytes) };
}

export function openStream({ format, limits, columns = 0, findings = true }: CallOptions): StreamState {
  if (format === "json")
    throw new ScrubdError(
      "INVALID_ARGUMENT",
      "a stream takes text, JSON Lines or CSV; send one JSON document as one call",
    );
  return { format, limits, findings, input: tapeOf(), sentTo: 0, live: false, reader: READERS[format].open(columns) };
}

/** Changes `state`, and returns what can be sent now. The state keeps no reference to the memory of `data`. */
export function advanceStream(profile: Profile, state: StreamState, step: StreamStep): Sanitized {
  const { data, known, columns, typed, forgetTyped, silence, last } = step;
  if (step.live && !state.live && state.format === "text") {
    state.reader = openLive(state.reader as Text);
    state.live = true;
  }
  // A step that only brings values does not have them compiled, since more may follow.
  if (!(data?.length || columns || typed || forgetTyped || silence || last)) return NOTHING;
  const { input } = state;
  const reader: FormatReader<unknown> = state.live ? LIVE : READERS[state.format];
  if (data) append(input, Math.min(reader.keepFrom(state.reader), state.sentTo), data);
  const writer = new Writer(input, state.sentTo, profile.detectors, state.findings);
  state.sentTo = reader.read(callOf(profile, state.limits, known?.compiled), state.reader, input, step, writer);
  const sanitized = writer.finish(state.sentTo);
  if (!last) shrink(input, Math.min(reader.keepFrom(state.reader), state.sentTo));
  return sanitized;
}

/** How many bytes have come in and not yet gone out. */
export function streamHeldBytes({ input, sentTo }: StreamState): number {
  return endOf(input) - sentTo;
}
