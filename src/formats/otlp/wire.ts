// Protobuf's wire format, read in place and changed by edits. A library's reader would do, but for two things: it costs
// more than scanning does, and its writer cannot leave the bytes around a change as they were.
import { ScrubdError } from "../../errors.js";
import { spend } from "../../meter.js";
import type { Edit } from "./outline.js";
import { Wire } from "./shapes.js";

export const MALFORMED = -1;
const MAX_VARINT_BYTES = 10;
const MAX_TAG = 2 ** 32 - 1;
/** Groups in one another, as protobuf's own parsers allow. */
const MAX_GROUPS = 100;
const FIELD_STEPS = 30;
const { Varint: VARINT, Bits64: BITS_64, Sized: SIZED, Bits32: BITS_32 } = Wire;

function varintEnd(bytes: Uint8Array, from: number, limit: number): number {
  if (from < limit && bytes[from] < 0x80) return from + 1;
  for (let at = from + 1; at < limit && at < from + MAX_VARINT_BYTES; at++) if (bytes[at] < 0x80) return at + 1;
  return MALFORMED;
}

/** It is exact below 2 ** 53. */
export function varintIn(bytes: Uint8Array, from: number, to: number): number {
  if (to === from + 1) return bytes[from];
  let number = 0;
  for (let at = to - 1; at >= from; at--) number = number * 0x80 + (bytes[at] & 0x7f);
  return number;
}

/** Reads one field at a time. It keeps no value: one large number in a field here would turn every offset into a float. */
export class WireReader {
  readonly bytes: Uint8Array;
  /** Of the field last read: its tag, and where its content starts and ends. */
  tag = 0;
  start = 0;
  end = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  /** Reads the field at `from`, in a message that ends at `limit`. Returns where the next one starts. */
  next(from: number, limit: number): number {
    const next = this.tryNext(from, limit);
    if (next !== MALFORMED) return next;
    throw new ScrubdError("INVALID_ARGUMENT", `the request is not valid protobuf: a broken field at byte ${from}`);
  }

  /** As `next`, but returns MALFORMED where that throws. */
  tryNext(from: number, limit: number, groups = 0): number {
    spend(FIELD_STEPS);
    const { bytes } = this;
    let start = varintEnd(bytes, from, limit);
    const tag = varintIn(bytes, from, start);
    if (start === MALFORMED || tag < 8 || tag > MAX_TAG) return MALFORMED;
    const wire = tag & 7;
    let end: number;
    if (wire === SIZED) {
      const lengthStart = start;
      start = varintEnd(bytes, lengthStart, limit);
      const length = varintIn(bytes, lengthStart, start);
      if (start === MALFORMED || length > limit - start) return MALFORMED;
      end = start + length;
    } else if (wire === VARINT) end = varintEnd(bytes, start, limit);
    else if (wire === BITS_64) end = start + 8;
    else if (wire === BITS_32) end = start + 4;
    else return wire === Wire.GroupStart ? this.group(tag, start, limit, groups + 1) : MALFORMED;
    this.tag = tag;
    this.start = start;
    this.end = end;
    return end > limit ? MALFORMED : end;
  }

  /** OTLP has no groups, but an unknown field may be one. */
  private group(tag: number, start: number, limit: number, groups: number): number {
    if (groups > MAX_GROUPS) return MALFORMED;
    for (let at = start; at !== MALFORMED && at < limit; at = this.tryNext(at, limit, groups)) {
      const next = varintEnd(this.bytes, at, limit);
      if (next === MALFORMED || varintIn(this.bytes, at, next) !== tag - Wire.GroupStart + Wire.GroupEnd) continue;
      [this.tag, this.start, this.end] = [tag, start, at];
      return next;
    }
    return MALFORMED;
  }
}

function varintOf(number: number): number[] {
  return number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...varintOf(number >>> 7)];
}

export function sizedField(tag: number, content: Uint8Array): Uint8Array {
  return Buffer.concat([Buffer.from([...varintOf(tag), ...varintOf(content.length)]), content]);
}

/** Takes edits that each replace one whole field, in order, and adds those for the lengths of the messages around them. */
export function withLengths(bytes: Uint8Array, edits: readonly Edit[]): Edit[] {
  const wire = new WireReader(bytes);
  const all: Edit[] = [];
  let pending = 0;
  /** Returns how much the message grows. */
  const descend = (from: number, to: number): number => {
    let growth = 0;
    for (let at = from; pending < edits.length && edits[pending].from < to; ) {
      const edit = edits[pending];
      const next = wire.next(at, to);
      if (edit.from === at) {
        growth += edit.bytes.length - (edit.to - edit.from);
        all.push(edits[pending++]);
      } else if (edit.from < next) {
        const { start } = wire;
        const lengthStart = varintEnd(bytes, at, to);
        // The length stands before its content, but is known only after it.
        const slot = all.length++;
        const inner = descend(start, next);
        const length = Buffer.from(varintOf(next - start + inner));
        all[slot] = { from: lengthStart, to: start, bytes: length };
        growth += inner + length.length - (start - lengthStart);
      }
      at = next;
    }
    return growth;
  };
  descend(0, bytes.length);
  return all;
}
