// The end of the pipeline. What is hidden comes as *edits*, and all other bytes are left alone.
import { copyBytes, NO_BYTES, slice } from "../bytes.js";
import { endOf, type Tape } from "../decode/tape.js";
import type { Detector } from "../detect/detection.js";
import { willAllocate } from "../meter.js";

/** Where a detector matched, in half-open byte offsets of the input. Never the matched text. */
export interface Finding {
  readonly rule: string;
  readonly start: number;
  readonly end: number;
  /** Present if the rule only reports, and so left the text alone. */
  readonly reportOnly?: true;
  /** The placeholder that took the range's place. With placeholders, a finding is a whole merged span. */
  readonly replacement?: string;
  /** Present if the range is a JSON number, list or object. Its placeholder stands in quotes of its own. */
  readonly isJson?: true;
  /** The start and end of each part of the range that stayed and is no part of the value, such as a colour code. */
  readonly gaps?: readonly number[];
}

/** The finding in the offsets of the text around its own. */
export function movedFinding(
  finding: Finding,
  start: (offset: number) => number,
  end: (offset: number) => number,
): Finding {
  const moved = { ...finding, start: start(finding.start), end: end(finding.end) };
  const gaps = finding.gaps?.map((offset, at) => (at % 2 === 0 ? end(offset) : start(offset)));
  return gaps ? { ...moved, gaps } : moved;
}

/** The result of one call, or of one step of a stream. */
export interface Sanitized {
  /** May be the input itself, or a view of a larger buffer. */
  readonly output: Uint8Array;
  /** How many merged spans were hidden. */
  readonly redactions: number;
  /** How often each detector matched, by its id, if any did. */
  readonly counts: ReadonlyMap<string, number> | undefined;
  /** Every match, unless the caller asked for none. */
  readonly findings: readonly Finding[];
}

/** Bytes in the place of a range. */
export interface Edit {
  readonly from: number;
  readonly to: number;
  readonly bytes: Uint8Array;
}

/** Takes what is hidden in a text. The sink of a field encodes that, and passes it on to the sink of the text around it. */
export interface Sink {
  /** Puts bytes in the place of a range. Edits come in order, and do not overlap. */
  edit(from: number, to: number, bytes: Uint8Array): void;
  /** Counts a merged span. With placeholders, it comes with its finding. */
  redacted(span?: Finding): void;
  found(detector: number, start: number, end: number): void;
}

/** The sink for a text that starts at the offset `origin` of another. */
export function shiftedSink(sink: Sink, origin: number): Sink {
  const shifted = (offset: number): number => origin + offset;
  return {
    edit: (from, to, bytes) => sink.edit(origin + from, origin + to, bytes),
    redacted: (span) => sink.redacted(span && movedFinding(span, shifted, shifted)),
    found: (detector, start, end) => sink.found(detector, origin + start, origin + end),
  };
}

const NO_FINDINGS: readonly Finding[] = [];
const FINDING_BYTES = 64;
const SPARE_FACTOR = 1.125;
const SPARE_BYTES = 64;

/** The outermost sink: it writes one step's output. Until there is an edit, it copies nothing. */
export class Writer implements Sink {
  readonly #input: Tape;
  readonly #detectors: readonly Detector[];
  readonly #listsMatches: boolean;
  readonly #from: number;
  /** The input up to here is in the output. */
  #copiedTo: number;
  #output = NO_BYTES;
  #length = 0;
  #redactions = 0;
  #counts: Map<string, number> | undefined;
  #findings: Finding[] | undefined;
  #lastRule = "";
  /** The latest matches of that rule, which are not in the counts yet. */
  #uncounted = 0;
  #lastStart = 0;
  #lastEnd = 0;

  constructor(input: Tape, from: number, detectors: readonly Detector[], listsMatches: boolean) {
    this.#input = input;
    this.#from = this.#copiedTo = from;
    this.#detectors = detectors;
    this.#listsMatches = listsMatches;
  }

  edit(from: number, to: number, bytes: Uint8Array): void {
    const kept = from - this.#copiedTo;
    if (this.#length + kept + bytes.length >= this.#output.length) this.#grow(this.#length + kept + bytes.length, to);
    const { bytes: input, base } = this.#input;
    copyBytes(input, this.#copiedTo - base, from - base, this.#output, this.#length);
    copyBytes(bytes, 0, bytes.length, this.#output, this.#length + kept);
    this.#length += kept + bytes.length;
    this.#copiedTo = to;
  }

  redacted(span?: Finding): void {
    this.#redactions++;
    if (span) this.#list(span);
  }

  found(detector: number, start: number, end: number): void {
    const rule = this.#detectors[detector].id;
    // Two detectors may go by one id, as a sensitive key and a rule do.
    if (start === this.#lastStart && end === this.#lastEnd && rule === this.#lastRule) return;
    if (rule !== this.#lastRule) this.#count();
    this.#lastRule = rule;
    this.#lastStart = start;
    this.#lastEnd = end;
    this.#uncounted++;
    if (this.#listsMatches) this.#list({ rule, start, end });
  }

  /** The result for the input up to the offset. */
  finish(to: number): Sanitized {
    const edited = this.#output.length > 0;
    if (edited) this.edit(to, to, NO_BYTES);
    this.#count();
    return {
      output: edited ? slice(this.#output, 0, this.#length) : this.#unchanged(to),
      redactions: this.#redactions,
      counts: this.#counts,
      findings: this.#findings ?? NO_FINDINGS,
    };
  }

  /** A Buffer's part is a Buffer. A Node stream would make one of any other view, which is a tenth of a short chunk's cost. */
  #unchanged(to: number): Uint8Array {
    const { bytes, base } = this.#input;
    return to - this.#from === bytes.length ? bytes : bytes.subarray(this.#from - base, to - base);
  }

  #count(): void {
    if (this.#uncounted === 0) return;
    this.#counts ??= new Map();
    this.#counts.set(this.#lastRule, (this.#counts.get(this.#lastRule) ?? 0) + this.#uncounted);
    this.#uncounted = 0;
  }

  #list(finding: Finding): void {
    willAllocate(FINDING_BYTES);
    this.#findings ??= [];
    this.#findings.push(finding);
  }

  /** Makes room for the rest of the input too, supposing that it grows as the part before `readTo` did. */
  #grow(needed: number, readTo: number): void {
    const growth = this.#length === 0 ? 1 : Math.max(needed / (readTo - this.#from + 1), 1);
    const capacity = Math.ceil((needed + (endOf(this.#input) - readTo) * growth) * SPARE_FACTOR) + SPARE_BYTES;
    willAllocate(capacity);
    const output = Buffer.allocUnsafe(capacity);
    copyBytes(this.#output, 0, this.#length, output, 0);
    this.#output = output;
  }
}
