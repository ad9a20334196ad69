// The face of the pipeline: format, decode, find, judge, merge, replace, encode.
import { NO_BYTES } from "../bytes.js";
import { append, endOf, isLarge, reserve, shrink, type Tape, tapeOf } from "../decode/tape.js";
import { scannerOf } from "../detect/finder.js";
import { ScrubdError } from "../errors.js";
import type { Limits } from "../limits.js";
import { EditList } from "../redact/edit-list.js";
import type { EarlierPlaceholder, Placeholders } from "../redact/placeholder.js";
import { type Sanitized, type Sink, shiftedSink, Writer } from "../redact/writer.js";
import type { KnownList, KnownValues } from "../search/known/known-values.js";
import { CSV } from "./csv/csv.js";
import type { Call, Events, FormatReader } from "./format.js";
import { JSON_DOCUMENT } from "./json/document.js";
import { JSON_LINES } from "./json/lines.js";
import type { Profile, Trial } from "./profile.js";
import { LIVE, openLive } from "./terminal/live.js";
import { TEXT, type Text } from "./text.js";
import { type TrialState, withTrial } from "./trial.js";

export type { Finding, Sanitized } from "../redact/writer.js";

export type Format = "text" | "json" | "jsonl" | "csv";

/** What one call or stream asks for, besides its profile. */
export interface CallOptions extends Pick<Call, "keep" | "select"> {
  readonly format: Format;
  /** For one whole input, in place of the format's own: it reads what wraps the format, such as a batch of telemetry. */
  readonly reader?: FormatReader<unknown>;
  readonly limits: Limits;
  /** The caller's own values. The profile's are always hidden. A stream is given them with each step instead. */
  readonly known?: KnownList;
  /** The width of the terminal that the text was written for. */
  readonly columns?: number;
  /** For one whole input. It is given the edits, and the output is then the input itself. */
  readonly onEdit?: Sink["edit"];
  /** False saves listing them. */
  readonly findings?: boolean;
  /** Asks for placeholders. The findings are then always listed, one for each merged span. */
  readonly placeholderKey?: Uint8Array;
  /** Lets a value keep the label that it had in an earlier call. A stream is given it with each step instead. */
  readonly earlierPlaceholder?: EarlierPlaceholder;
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
  /** As it was at the start. */
  readonly columns: number;
  trial: TrialState | undefined;
  readonly placeholders: Placeholders | undefined;
}

/** The events take effect before `data` is read. */
export interface StreamStep extends Events {
  readonly data?: Uint8Array;
  /** All of the stream's own values so far. */
  readonly known?: KnownList;
  readonly earlierPlaceholder?: EarlierPlaceholder;
  /** The caller has done with the earlier outputs, and will have with this one before `data` changes. That saves copies. */
  readonly reusesMemory?: boolean;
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

/** Known values belong to a profile or to its trial, never to both. */
export function callOf(profile: Profile, limits: Limits, own?: KnownValues, ofTrial?: Trial): Call {
  const sought = (own || profile.known) && (profile.trial?.takesKnown ?? false) === (ofTrial !== undefined);
  const known = sought ? [profile.known, own].filter((values) => values !== undefined) : NO_KNOWN;
  const running = ofTrial?.profile ?? profile;
  return { profile: running, scanner: scannerOf(running.rules), known, maxUndecided: limits.maxUndecidedBytes, limits };
}

function placeholdersOf(key: Uint8Array | undefined): Placeholders | undefined {
  return key && { key, given: new Map() };
}

function withPlaceholders(call: Call, placeholders?: Placeholders, earlierPlaceholder?: EarlierPlaceholder): Call {
  return placeholders ? { ...call, placeholders, earlierPlaceholder } : call;
}

/** Adds to the result for a whole input what the profile's trial finds in it. */
function tried<Result extends Omit<Sanitized, "output">>(
  result: Result,
  profile: Profile,
  input: Tape,
  options: CallOptions,
): Result {
  if (!profile.trial) return result;
  const { format, reader = READERS[format], limits, known, columns = 0, findings = true } = options;
  const call = callOf(profile, limits, known?.compiled, profile.trial);
  return withTrial(result, reader, call, { reader: reader.open(columns), decidedTo: 0 }, input, LAST, findings);
}

/** Sanitizes one whole input. Throws `ScrubdError`. */
export function sanitize(profile: Profile, bytes: Uint8Array, options: CallOptions): Sanitized {
  const { format, limits, known, keep, select, onEdit, columns = 0, findings = true } = options;
  if (format === "text" && bytes.length > profile.maxTextBytes) {
    throw new ScrubdError(
      "RESOURCE_EXHAUSTED",
      `a text of ${bytes.length} bytes is over the limit of ${profile.maxTextBytes} bytes in profile "${profile.name}" (max_text_bytes)`,
    );
  }
  const reader = options.reader ?? READERS[format];
  const input = tapeOf(bytes);
  const placeholders = placeholdersOf(options.placeholderKey);
  const writer = new Writer(input, 0, profile.detectors, findings && !placeholders);
  const call = withPlaceholders(callOf(profile, limits, known?.compiled), placeholders, options.earlierPlaceholder);
  const sink = onEdit ? { ...shiftedSink(writer, 0), edit: onEdit } : writer;
  const end = reader.read(keep || select ? { ...call, keep, select } : call, reader.open(columns), input, LAST, sink);
  return tried(writer.finish(end), profile, input, options);
}

/** As `sanitize`, for a JSON document that may be too large to hold twice. Each part is valid until the next is asked for. */
export function sanitizeInParts(
  profile: Profile,
  bytes: Uint8Array,
  { limits, known, findings = true }: Pick<CallOptions, "limits" | "known" | "findings">,
): Omit<Sanitized, "output"> & { readonly parts: Iterable<Uint8Array> } {
  const input = tapeOf(bytes);
  const counter = new Writer(input, 0, profile.detectors, findings);
  const edits = new EditList(counter);
  JSON_DOCUMENT.read(callOf(profile, limits, known?.compiled), undefined, input, LAST, edits);
  return tried({ ...counter.finish(0), parts: edits.applyTo(bytes) }, profile, input, {
    format: "json",
    limits,
    known,
    findings,
  });
}

export function openStream({ format, limits, columns = 0, findings = true, placeholderKey }: CallOptions): StreamState {
  if (format === "json")
    throw new ScrubdError(
      "INVALID_ARGUMENT",
      "a stream takes text, JSON Lines or CSV; send one JSON document as one call",
    );
  const reader = READERS[format].open(columns);
  const placeholders = placeholdersOf(placeholderKey);
  return {
    format,
    limits,
    findings,
    columns,
    placeholders,
    trial: undefined,
    input: tapeOf(),
    sentTo: 0,
    live: false,
    reader,
  };
}

function readerOf({ live, format }: StreamState): FormatReader<unknown> {
  return live ? LIVE : READERS[format];
}

function keepFrom(state: StreamState): number {
  const { format, reader, sentTo, trial } = state;
  const from = Math.min(readerOf(state).keepFrom(reader), sentTo);
  return trial ? Math.min(from, READERS[format].keepFrom(trial.reader), trial.decidedTo) : from;
}

/** Changes `state`, and returns what can be sent now. The state keeps no reference to the memory of `data`. */
export function advanceStream(profile: Profile, state: StreamState, step: StreamStep): Sanitized {
  const { data, known, columns, typed, forgetTyped, silence, last, reusesMemory } = step;
  if (step.live && !state.live && state.format === "text") {
    // It may send the start of a value before the rest has come.
    if (state.placeholders) throw new ScrubdError("INVALID_ARGUMENT", "a live terminal cannot have placeholders");
    state.reader = openLive(state.reader as Text);
    state.live = true;
  }
  // A step that only brings values does not have them compiled, since more may follow.
  if (!(data?.length || columns || typed || forgetTyped || silence || last)) return NOTHING;
  const { input } = state;
  const reader = readerOf(state);
  if (profile.trial) state.trial ??= { reader: READERS[state.format].open(state.columns), decidedTo: 0 };
  if (data && reusesMemory && last && endOf(input) === 0) Object.assign(input, tapeOf(data));
  else if (data) {
    if (reusesMemory) reserve(input, keepFrom(state), data.length);
    append(input, keepFrom(state), data);
  }
  const writer = new Writer(input, state.sentTo, profile.detectors, state.findings && !state.placeholders);
  const own = withPlaceholders(
    callOf(profile, state.limits, known?.compiled),
    state.placeholders,
    step.earlierPlaceholder,
  );
  state.sentTo = reader.read(own, state.reader, input, step, writer);
  let sanitized = writer.finish(state.sentTo);
  if (state.trial) {
    const call = callOf(profile, state.limits, known?.compiled, profile.trial);
    sanitized = withTrial(sanitized, READERS[state.format], call, state.trial, input, step, state.findings);
  }
  if (!last && !reusesMemory && isLarge(input)) shrink(input, keepFrom(state));
  return sanitized;
}

/** How many bytes have come in and not yet gone out. */
export function streamHeldBytes({ input, sentTo }: StreamState): number {
  return endOf(input) - sentTo;
}
