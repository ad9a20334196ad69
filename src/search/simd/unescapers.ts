// The decoders that undo escapes. Their loop copies the text between them, and has the commonest in tables made by `readEscape`.
import { AMPERSAND, BACKSLASH, copyBytes, DELETE, LINE_FEED, PERCENT, QUOTE, SPACE, slice } from "../../bytes.js";
import { addSeams, copyTo, type Decoded, type Decoder, prepare, replaceTo, skipTo } from "../../decode/decoded.js";
import { meaning, NO_ESCAPE, readEscape, readSilentControl, SILENT_BYTES, UNFINISHED } from "../../decode/escapes.js";
import { addRow, ROW, type Rows } from "../../decode/rows.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { flagsOf } from "../../regex/byte-set.js";
import * as layout from "./escapes-layout.js";
import { instantiate } from "./instance.js";
import { ESCAPES_WASM } from "./wasm.generated.js";

/** This thread's instance of the loop, whose memory escapes-layout.ts describes. */
interface Loop {
  readonly bytes: Uint8Array;
  readonly numbers: Int32Array;
  copyPlain(from: number, to: number, decoder: number, plainFrom: number, origin: number, plainOrigin: number): number;
}

const { ESCAPED_TEXT, ESCAPES_BLOCK_BYTES, PLAIN_TEXT } = layout;
const [WRITTEN, PAIR_SEAMS] = [layout.WRITTEN / 4, layout.PAIR_SEAMS / 4];
/** The loop's numbers have 32 bits, so it counts from the last multiple of this. */
const ERA_BYTES = 2 ** 30;
const SEAM_STEPS = 10;

/** By decoder, the bytes that open its escapes. All are ASCII. */
const openersOf: (readonly number[])[] = [];
let instance: Loop | undefined;

/** By byte: what it stands for as the end of an escape with this opening, or -1. */
function meaningsAfter(opening: string): number[] {
  const text = Buffer.from(`${opening} `);
  return Array.from({ length: 256 }, (_, byte) => {
    text[opening.length] = byte;
    return readEscape(text, 0, text.length) > 0 ? meaning.bytes : -1;
  });
}

function newLoop(): Loop {
  const { memory, exports } = instantiate<Pick<Loop, "copyPlain">>(ESCAPES_WASM, layout.ESCAPES_MEMORY_BYTES);
  const bytes = new Uint8Array(memory.buffer);
  new Int16Array(memory.buffer, layout.PAIR_MEANINGS).set(meaningsAfter("\\"));
  new Int16Array(memory.buffer, layout.HEX_DIGITS).set(meaningsAfter("%0"));
  for (const [decoder, openers] of openersOf.entries())
    for (const byte of openers) bytes[layout.OPENERS + decoder * 16 + (byte & 15)] |= 1 << (byte >> 4);
  return { bytes, numbers: new Int32Array(memory.buffer), copyPlain: exports.copyPlain };
}

/** Runs the loop on from where the decoding is, in the block from `from` to `to` that it holds. */
function copyPlain(loop: Loop, decoder: number, decoded: Decoded, from: number, to: number): void {
  const { bytes, numbers } = loop;
  const { tape } = decoded;
  const plainFrom = endOf(tape);
  const origin = from % ERA_BYTES;
  const plainOrigin = plainFrom % ERA_BYTES;
  decoded.readTo = from + loop.copyPlain(decoded.readTo - from, to - from, decoder, 0, origin, plainOrigin);
  copyBytes(bytes, PLAIN_TEXT, PLAIN_TEXT + numbers[WRITTEN], tape.bytes, tape.length);
  tape.length += numbers[WRITTEN];
  const seamsEnd = PAIR_SEAMS + (numbers[WRITTEN + 1] >> 2);
  if (seamsEnd > PAIR_SEAMS) addSeams(decoded, numbers, PAIR_SEAMS, seamsEnd, plainFrom - plainOrigin, from - origin);
}

/** As `readEscape`, for any decoder's opener. A silent control means no bytes. */
function readOpener(text: Uint8Array, at: number, end: number, last: boolean): number {
  const isSilent = text[at] < SPACE || text[at] === DELETE;
  const length = isSilent ? readSilentControl(text, at, end) : readEscape(text, at, end);
  if (length === UNFINISHED && !last) return UNFINISHED;
  if (!isSilent || length === NO_ESCAPE) return Math.max(length, NO_ESCAPE);
  meaning.count = 0;
  return 1;
}

/** Reads what the opener that the decoding is at stands for. Returns false if that takes more of the source. */
function undoEscape(decoded: Decoded, source: Tape, last: boolean): boolean {
  const { readTo } = decoded;
  const length = readOpener(source.bytes, readTo - source.base, source.length, last);
  if (length === UNFINISHED) return false;
  if (length === NO_ESCAPE) copyTo(decoded, source, readTo + 1);
  else if (meaning.count === 0) skipTo(decoded, readTo + length);
  else replaceTo(decoded, readTo + length, meaning.bytes, meaning.count);
  return true;
}

/** A decoder that undoes one layer of the escapes that these bytes open. What is no escape reads as itself. */
function unescaper(...openers: number[]): Decoder {
  const decoder = openersOf.push(openers) - 1;
  const opens = flagsOf(String.fromCharCode(...openers));
  return (decoded, source, last) => {
    instance ??= newLoop();
    prepare(decoded, source);
    const { bytes, base } = source;
    for (let waits = false; !waits && decoded.readTo < endOf(source); ) {
      const { readTo: from, seams } = decoded;
      const to = Math.min(from + ESCAPES_BLOCK_BYTES, endOf(source));
      const seamsBefore = seams.length;
      copyBytes(bytes, from - base, to - base, instance.bytes, ESCAPED_TEXT);
      while (!waits && decoded.readTo < to) {
        // Text outside ASCII may be one escape after another.
        if (opens[bytes[decoded.readTo - base]] === 0) copyPlain(instance, decoder, decoded, from, to);
        waits = decoded.readTo < to && !undoEscape(decoded, source, last);
      }
      spend(to - from + (seams.length - seamsBefore) * SEAM_STEPS);
    }
  };
}

export const undoBackslashes = unescaper(BACKSLASH);
export const undoDoubledQuotes = unescaper(QUOTE);
const NO_ESCAPES = openersOf.push([]) - 1;
const ANY_ESCAPES = openersOf.length;
/** For text that does not say how it was escaped. */
export const undoEscapes = unescaper(BACKSLASH, PERCENT, AMPERSAND, ...SILENT_BYTES);

/**
 * Joins parts of a source, each with the byte before it and a line feed after it, and keeps no seams. A part is a row of
 * its start, the offset from which it is read as by `undoEscapes`, and its end. With those two bytes for each, the parts
 * from row `first` up to row `end` must lie within ESCAPES_BLOCK_BYTES.
 *
 * `joined` gains the same rows for the result, which is valid until the next decoding.
 */
export function joinUnescaped(
  { bytes: text, base }: Tape,
  parts: Rows,
  first: number,
  end: number,
  joined: Rows,
): Uint8Array {
  instance ??= newLoop();
  const { bytes, numbers } = instance;
  const origin = Math.max(parts.numbers[first] - 1, base);
  const size = parts.numbers[end - 1] - origin;
  copyBytes(text, origin - base, origin - base + size, bytes, ESCAPED_TEXT);
  spend(size + (end - first) * SEAM_STEPS);
  let written = 0;
  for (let part = first; part < end; part += ROW) {
    const [from, to] = [Math.max(parts.numbers[part] - origin, 0), parts.numbers[part + 2] - origin];
    let at = parts.numbers[part + 1] - origin;
    if (from > 0) bytes[PLAIN_TEXT + written++] = bytes[ESCAPED_TEXT + from - 1];
    const [start, plainEnd] = [written, written + at - from];
    instance.copyPlain(from, at, NO_ESCAPES, start, 0, 0);
    for (written = plainEnd; at < to; ) {
      at = instance.copyPlain(at, to, ANY_ESCAPES, written, 0, 0);
      written = numbers[WRITTEN];
      if (at === to) break;
      spend(SEAM_STEPS);
      const length = readOpener(bytes, ESCAPED_TEXT + at, ESCAPED_TEXT + to, true);
      if (length === NO_ESCAPE) bytes[PLAIN_TEXT + written++] = bytes[ESCAPED_TEXT + at++];
      else
        for (let index = 0; index < meaning.count; index++)
          bytes[PLAIN_TEXT + written++] = meaning.bytes >> (8 * index);
      at += length;
    }
    addRow(joined, start, plainEnd, written);
    bytes[PLAIN_TEXT + written++] = LINE_FEED;
  }
  return slice(bytes, PLAIN_TEXT, PLAIN_TEXT + written);
}
