// A batch's *outline* is one JSON document with all that the batch says and nothing that it measures:
//
//   {"":null,"":{"service.name":"shop"},"":"INFO","":"signed in","":{"user":"bob","password":"wren5520x"}}
//
// Each text, body and list of attributes is a member, so the JSON format judges an attribute as it would a key and its
// value. What it hides there comes back as changes to the batch's fields.
//
// To search the batch itself would save this copy. But in protobuf a length or a tag stands where a rule looks for a
// word's edge, and most of them are controls, each of which is a candidate: the search alone costs more than the copy.
import { BACKSLASH, CLOSE_BRACE, CLOSE_BRACKET, COLON, COMMA, copyBytes, latin1, QUOTE, slice } from "../../bytes.js";
import { willAllocate } from "../../meter.js";

/** What in the outline stands for a field of the batch. */
export enum Part {
  /** A key, a string value or any other string. */
  Text,
  Bytes,
  /** A number, a boolean or a map. It changes only as a whole, and into a string value. */
  Whole,
  Unknown,
}

export interface Edit {
  readonly from: number;
  readonly to: number;
  readonly bytes: Uint8Array;
}

export interface Change {
  readonly part: Part;
  /** Says which field, in whatever way its reader chose. */
  readonly source: number;
  /** The new value as a JSON string, quotes included. An unknown field has none, and is to be dropped. */
  readonly literal: Uint8Array | undefined;
}

export const NO_SOURCE = -1;
/** Its key is the one that values without a name go by. */
const OPENING = Buffer.from('{"":null,');
const [BLANK_KEY_START, BLANK_KEY_END] = [1, 4];
const IN_LIST = -1;
const VERSION_KEY = Buffer.from('"version"');
/** A part is its kind, its source, its start and its end. */
const PART_NUMBERS = 4;
/** What the objects of one change come to, by the time that it is an edit of the batch. */
const CHANGE_BYTES = 600;
const TOP_BITS = 0x80808080 | 0;
/** Room for the punctuation around a key or a value. */
const SLACK_BYTES = 16;
/** By byte, what a JSON string must have in its place, if anything. */
const ESCAPES = Array.from({ length: 256 }, (_, byte) =>
  byte < 0x20 || byte === QUOTE || byte === BACKSLASH
    ? Buffer.from(JSON.stringify(String.fromCharCode(byte)).slice(1, -1))
    : undefined,
);
/** One huge batch must not leave its outline behind for good. */
const MAX_SPARE_BYTES = 1024 * 1024;

let spareBytes: Uint8Array = new Uint8Array(16 * 1024);
let spareParts: Int32Array = new Int32Array(1024 * PART_NUMBERS);

const wordsOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** If one of the four bytes is a control, a quote or a backslash, it borrows, and so has its top bit set here. */
function alarmsOf(word: number): number {
  return ((word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word;
}

/** The bytes that a JSON string stands for. Those that are no UTF-8 stay as they are. */
export function bytesOfLiteral(literal: Uint8Array): Buffer {
  return Buffer.from(JSON.parse(latin1(literal, 0, literal.length)), "latin1");
}

/** A thread has one at a time, since each takes over the memory of the last. */
export class Outline {
  private bytes = spareBytes;
  private words = wordsOf(spareBytes);
  /** Each value so far is followed by a comma. */
  private length = OPENING.length;
  private parts = spareParts;
  private partsLength = 0;
  /** The key, with its colon, that the next value goes by. Protobuf lets a key have several values. */
  private keyStart = BLANK_KEY_START;
  private keyEnd = BLANK_KEY_END;
  /** For each open container: the key around it, and its part if it has one. */
  private readonly outer: number[] = [];
  /** What `key` and `string` last read from. */
  private input: Uint8Array = OPENING;
  private inputWords = wordsOf(OPENING);

  constructor() {
    this.bytes.set(OPENING);
  }

  /** Names the values up to `endMember`. If it `isLiteral`, the range is a JSON string already. */
  key(source: number, bytes: Uint8Array, from: number, to: number, isLiteral = false): void {
    this.keyStart = this.length;
    this.write(Part.Text, source, bytes, from, to, isLiteral);
    this.bytes[this.length++] = COLON;
    this.keyEnd = this.length;
  }

  versionKey(): void {
    this.key(NO_SOURCE, VERSION_KEY, 0, VERSION_KEY.length, true);
  }

  endMember(): void {
    if (this.keyEnd === this.length) this.scalar(NO_SOURCE, "null");
    this.keyStart = BLANK_KEY_START;
    this.keyEnd = BLANK_KEY_END;
  }

  /** Adds the range as a string, or if it `isLiteral` as the JSON that it is. */
  value(part: Part, source: number, bytes: Uint8Array, from: number, to: number, isLiteral = false): void {
    this.beginValue();
    this.write(part, source, bytes, from, to, isLiteral);
    this.bytes[this.length++] = COMMA;
  }

  scalar(source: number, literal: string): void {
    this.beginValue();
    this.reserve(literal.length);
    const { bytes, length } = this;
    for (let at = 0; at < literal.length; at++) bytes[length + at] = literal.charCodeAt(at);
    this.length += literal.length;
    this.addPart(Part.Whole, source, length);
    bytes[this.length++] = COMMA;
  }

  /** Opens a list or an object. One that is no part, when it is hidden whole, has each part in it hidden instead. */
  open(bracket: "[" | "{", part = Part.Whole, source = NO_SOURCE): void {
    this.beginValue();
    this.reserve(0);
    this.outer.push(this.keyStart, this.keyEnd, source === NO_SOURCE ? NO_SOURCE : this.partsLength);
    this.addPart(part, source, this.length);
    this.bytes[this.length++] = bracket.charCodeAt(0);
    this.keyStart = BLANK_KEY_START;
    this.keyEnd = bracket === "[" ? IN_LIST : BLANK_KEY_END;
  }

  close(): void {
    this.closeWith(this.keyEnd === IN_LIST ? CLOSE_BRACKET : CLOSE_BRACE);
    const part = this.outer.pop() as number;
    if (part !== NO_SOURCE) this.parts[part + 3] = this.length;
    this.keyEnd = this.outer.pop() as number;
    this.keyStart = this.outer.pop() as number;
    this.bytes[this.length++] = COMMA;
  }

  finish(): Uint8Array {
    this.closeWith(CLOSE_BRACE);
    return slice(this.bytes, 0, this.length);
  }

  /** What edits of the finished outline, in order, mean for the batch. */
  changesOf(edits: readonly Edit[]): Change[] {
    const { parts } = this;
    const changes: Change[] = [];
    let changedTo = 0;
    for (let at = 0, next = 0; at < this.partsLength && next < edits.length; at += PART_NUMBERS) {
      const start = parts[at + 2];
      const end = parts[at + 3];
      if (start < changedTo || end <= edits[next].from) continue;
      while (next < edits.length && edits[next].to <= start) next++;
      if (next === edits.length || edits[next].from >= end) continue;
      const [part, source] = [parts[at], parts[at + 1]];
      const isCovered = edits[next].from <= start && edits[next].to >= end;
      if (part === Part.Unknown) changes.push({ part, source, literal: undefined });
      else if (isCovered) changes.push({ part, source, literal: edits[next].bytes });
      else if (part !== Part.Whole) changes.push({ part, source, literal: this.edited(start, end, edits, next) });
      else continue;
      willAllocate(CHANGE_BYTES);
      changedTo = end;
    }
    return changes;
  }

  private edited(start: number, end: number, edits: readonly Edit[], first: number): Uint8Array {
    const pieces: Uint8Array[] = [];
    let keptFrom = start;
    for (let next = first; next < edits.length && edits[next].from < end; next++) {
      pieces.push(slice(this.bytes, keptFrom, edits[next].from), edits[next].bytes);
      keptFrom = edits[next].to;
    }
    pieces.push(slice(this.bytes, keptFrom, end));
    return Buffer.concat(pieces);
  }

  private beginValue(): void {
    const { keyStart, keyEnd } = this;
    if (keyEnd === IN_LIST || keyEnd === this.length) return;
    this.reserve(keyEnd - keyStart);
    const { bytes } = this;
    for (let at = keyStart; at < keyEnd; at++) bytes[this.length++] = bytes[at];
  }

  private closeWith(bracket: number): void {
    this.reserve(0);
    if (this.bytes[this.length - 1] === COMMA) this.length--;
    this.bytes[this.length++] = bracket;
  }

  private write(part: Part, source: number, input: Uint8Array, from: number, to: number, isLiteral: boolean): void {
    const start = this.length;
    this.reserve(to - from);
    if (isLiteral) {
      copyBytes(input, from, to, this.bytes, start);
      this.length += to - from;
    } else {
      this.bytes[this.length++] = QUOTE;
      if (this.copiesPlain(input, from, to)) this.length += to - from;
      else this.writeEscaped(input, from, to);
      this.bytes[this.length++] = QUOTE;
    }
    this.addPart(part, source, start);
  }

  /** Copies four bytes at a time, and says whether that was right: false if some byte may need an escape. */
  private copiesPlain(input: Uint8Array, from: number, to: number): boolean {
    if (to - from < 4) return false;
    if (input !== this.input) [this.input, this.inputWords] = [input, wordsOf(input)];
    const { inputWords, words } = this;
    const shift = this.length - from;
    // The last word overlaps the one before it, so that no bytes are left over.
    const last = inputWords.getInt32(to - 4, true);
    let alarms = alarmsOf(last);
    for (let at = from; at < to - 4; at += 4) {
      const word = inputWords.getInt32(at, true);
      alarms |= alarmsOf(word);
      words.setInt32(at + shift, word, true);
    }
    words.setInt32(to - 4 + shift, last, true);
    return (alarms & TOP_BITS) === 0;
  }

  private writeEscaped(input: Uint8Array, from: number, to: number): void {
    let { bytes, length } = this;
    for (let at = from; at < to; at++) {
      const escaped = ESCAPES[input[at]];
      if (escaped === undefined) bytes[length++] = input[at];
      else {
        this.length = length;
        this.reserve(to - at);
        bytes = this.bytes;
        for (let each = 0; each < escaped.length; each++) bytes[length++] = escaped[each];
      }
    }
    this.length = length;
  }

  /** It ends where the outline does now. */
  private addPart(part: Part, source: number, start: number): void {
    if (source === NO_SOURCE) return;
    if (this.partsLength === this.parts.length) this.growParts();
    const { parts, partsLength } = this;
    parts[partsLength] = part;
    parts[partsLength + 1] = source;
    parts[partsLength + 2] = start;
    parts[partsLength + 3] = this.length;
    this.partsLength += PART_NUMBERS;
  }

  private reserve(bytes: number): void {
    if (this.length + bytes + SLACK_BYTES > this.bytes.length) this.growBytes(this.length + bytes + SLACK_BYTES);
  }

  private growBytes(needed: number): void {
    const capacity = Math.max(needed, 2 * this.bytes.length);
    willAllocate(capacity);
    const bytes = new Uint8Array(capacity);
    bytes.set(slice(this.bytes, 0, this.length));
    [this.bytes, this.words] = [bytes, wordsOf(bytes)];
    if (capacity <= MAX_SPARE_BYTES) spareBytes = bytes;
  }

  private growParts(): void {
    willAllocate(2 * this.parts.byteLength);
    const parts = new Int32Array(2 * this.parts.length);
    parts.set(this.parts);
    this.parts = parts;
    if (parts.byteLength <= MAX_SPARE_BYTES) spareParts = parts;
  }
}
