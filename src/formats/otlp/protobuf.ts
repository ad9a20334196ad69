// A batch in protobuf. The source of each part of its outline is the offset of a field's tag.
import { isUtf8 } from "node:buffer";
import { NO_BYTES, slice } from "../../bytes.js";
import { bytesOfLiteral, type Change, type Edit, NO_SOURCE, type Outline, Part } from "./outline.js";
import { ANY_VALUE, checkDepth, MAX_ID_BYTES, Role, type Shape, STRING_VALUE, Wire } from "./shapes.js";
import { MALFORMED, sizedField, varintIn, WireReader, withLengths } from "./wire.js";

/** The tags of a key and of its value, in a KeyValue and in the entry of any protobuf map. */
const [KEY_TAG, VALUE_TAG] = [1 * 8 + Wire.Sized, 2 * 8 + Wire.Sized];
const STRING_TAG = STRING_VALUE.number * 8 + Wire.Sized;
/** An unknown field is read as a message this far down. Each level reads its bytes again. */
const UNKNOWN_LEVELS = 8;

export class ProtobufBatch {
  private readonly bytes: Uint8Array;
  private readonly outline: Outline;
  private readonly wire: WireReader;

  constructor(bytes: Uint8Array, outline: Outline) {
    this.bytes = bytes;
    this.outline = outline;
    this.wire = new WireReader(bytes);
  }

  read(request: Shape): void {
    this.message(request, 0, this.bytes.length, 0);
  }

  editsFor(changes: Change[]): Edit[] {
    const { bytes, wire } = this;
    // The outline has a key before its value, and the wire need not.
    changes.sort((one, other) => one.source - other.source);
    const edits = changes.map(({ part, source, literal }) => {
      const to = wire.next(source, bytes.length);
      if (literal === undefined) return { from: source, to, bytes: NO_BYTES };
      let content = bytesOfLiteral(literal);
      // A receiver would refuse the whole batch for a character that an edit had cut.
      if (part === Part.Text && !isUtf8(content) && isUtf8(slice(bytes, wire.start, wire.end)))
        content = Buffer.from(content.toString());
      const tag = part === Part.Whole ? STRING_TAG : wire.tag;
      return { from: source, to, bytes: sizedField(tag, content) };
    });
    return withLengths(bytes, edits);
  }

  /** `key` is the field that the outline has already, if the message is a KeyValue. */
  private message(shape: Shape, from: number, to: number, depth: number, key = NO_SOURCE): void {
    const { bytes, outline, wire } = this;
    checkDepth(depth);
    let inAttributes = false;
    for (let at = from, next = from; at < to; at = next) {
      next = wire.next(at, to);
      const { tag, start } = wire;
      const field = tag < shape.byTag.length ? shape.byTag[tag] : undefined;
      if (field === undefined) {
        this.unknown(at);
        continue;
      }
      const { role } = field;
      if (role === Role.Measure || (role === Role.Id && next - start <= MAX_ID_BYTES) || at === key) continue;
      if (inAttributes !== (role === Role.Attribute)) {
        inAttributes = !inAttributes;
        if (inAttributes) outline.open("{");
        else outline.close();
      }
      switch (role) {
        case Role.Text:
          outline.value(Part.Text, at, bytes, start, next);
          break;
        case Role.Attribute:
        case Role.Member:
          this.keyValue(field.shape, start, next, depth + 1);
          break;
        case Role.Value:
          this.value(start, next, depth + 1);
          break;
        case Role.Message:
          this.message(field.shape, start, next, depth + 1);
          break;
        case Role.Scalar:
          outline.scalar(at, this.literalOf(field.type));
          break;
        case Role.List:
        case Role.Map:
          if (role === Role.List) outline.open("[");
          else outline.open("{", Part.Whole, at);
          this.message(field.shape, start, next, depth + 1);
          outline.close();
          break;
        case Role.Bytes:
          outline.value(Part.Bytes, at, bytes, start, next);
          break;
        case Role.Version:
          outline.versionKey();
          outline.value(Part.Text, at, bytes, start, next);
          outline.endMember();
          break;
        default:
          this.unknown(at);
      }
    }
    if (inAttributes) outline.close();
  }

  /** Nearly every value is one short string. */
  private value(from: number, to: number, depth: number): void {
    const { bytes, outline } = this;
    if (endOfShort(bytes, from, STRING_TAG) === to) outline.value(Part.Text, from, bytes, from + 2, to);
    // An empty value keeps its place in a list.
    else if (from === to) outline.scalar(NO_SOURCE, "null");
    else this.message(ANY_VALUE, from, to, depth);
  }

  /** Nearly every attribute is a short key, and then a short value. */
  private keyValue(shape: Shape, from: number, to: number, depth: number): void {
    const { bytes, outline } = this;
    const keyEnd = endOfShort(bytes, from, KEY_TAG);
    if (keyEnd !== MALFORMED && endOfShort(bytes, keyEnd, VALUE_TAG) === to) {
      outline.key(from, bytes, from + 2, keyEnd);
      this.value(keyEnd + 2, to, depth + 1);
    } else this.anyKeyValue(shape, from, to, depth);
    outline.endMember();
  }

  /** The fields may come in any order, and of several keys a receiver takes the last. */
  private anyKeyValue(shape: Shape, from: number, to: number, depth: number): void {
    const { outline, wire } = this;
    let key = NO_SOURCE;
    let keyStart = from;
    let keyEnd = from;
    for (let at = from, next = from; at < to; at = next) {
      next = wire.next(at, to);
      if (wire.tag !== KEY_TAG) continue;
      key = at;
      keyStart = wire.start;
      keyEnd = next;
    }
    outline.key(key, this.bytes, keyStart, keyEnd);
    this.message(shape, from, to, depth, key);
  }

  /** The number or boolean that was just read, as JSON writes it. */
  private literalOf(type: string): string {
    const { bytes } = this;
    const { start, end } = this.wire;
    if (type === "double") return JSON.stringify(new DataView(bytes.buffer, bytes.byteOffset).getFloat64(start, true));
    const number = varintIn(bytes, start, end);
    if (type === "bool") return number === 0 ? "false" : "true";
    if (number <= Number.MAX_SAFE_INTEGER) return String(number);
    const bits = slice(bytes, start, end).reduceRight((sum, byte) => (sum << 7n) | BigInt(byte & 0x7f), 0n);
    return String(BigInt.asIntN(64, bits));
  }

  /** For the field that was just read. A number holds no text. */
  private unknown(source: number): void {
    const { outline, wire } = this;
    if (!holdsBytes(wire.tag)) return;
    outline.open("[", Part.Unknown, source);
    this.unknownContent(wire.start, wire.end, 0);
    outline.close();
  }

  /**
   * Nothing says whether it is text or a message, so it is read as both. In a message read as text, a string's length
   * may be a letter that stands before a token, and no key names its value.
   */
  private unknownContent(from: number, to: number, level: number): void {
    const { bytes, outline, wire } = this;
    outline.value(Part.Text, NO_SOURCE, bytes, from, to);
    let at = from;
    while (at !== MALFORMED && at < to) at = wire.tryNext(at, to);
    if (at === MALFORMED || level === UNKNOWN_LEVELS) return;
    let key: [number, number] | undefined;
    for (at = from; at < to; ) {
      at = wire.next(at, to);
      const { tag, start, end } = wire;
      if (tag === VALUE_TAG && key) {
        outline.open("{");
        outline.key(NO_SOURCE, bytes, ...key);
        outline.open("[");
        this.unknownContent(start, end, level + 1);
        outline.close();
        outline.close();
      } else if (holdsBytes(tag)) this.unknownContent(start, end, level + 1);
      key = tag === KEY_TAG ? [start, end] : undefined;
    }
  }
}

/** Where the field at the offset ends, if it has this tag and a length of one byte. */
function endOfShort(bytes: Uint8Array, at: number, tag: number): number {
  return bytes[at] === tag && bytes[at + 1] < 0x80 ? at + 2 + bytes[at + 1] : MALFORMED;
}

function holdsBytes(tag: number): boolean {
  return (tag & 7) === Wire.Sized || (tag & 7) === Wire.GroupStart;
}
