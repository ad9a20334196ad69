// A batch in OTLP's JSON. The source of each part of its outline is a value's token.
// What the table does not expect, by its name or by its type, is unknown. The receiver may refuse it.
import { isUtf8 } from "node:buffer";
import { COMMA, isBlank, latin1, NO_BYTES } from "../../bytes.js";
import { ScrubdError } from "../../errors.js";
import { spend } from "../../meter.js";
import { errorOfFault } from "../json/fault.js";
import { ANY_DEPTH, lexDocument } from "../json/lexer.js";
import { Kind, type Tokens } from "../json/tokens.js";
import { type Document, withText } from "../json/values.js";
import { bytesOfLiteral, type Change, type Edit, NO_SOURCE, type Outline, Part } from "./outline.js";
import { checkDepth, type Field, MAX_ID_BYTES, Role, type Shape, STRING_VALUE } from "./shapes.js";

const MEMBER_STEPS = 100;
const STRING_VALUE_KEY = Buffer.from(`"${STRING_VALUE.name}":`);
export const ID = new RegExp(`^(?:[\\da-f]{2}){0,${MAX_ID_BYTES}}$`, "i");
/** Protobuf's JSON lets a number stand in a string. */
export const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
export const BASE64 = /^[\w+/-]*={0,2}$/;

/** Lexes a request, whose first token is then an object. */
export function lexRequest(bytes: Uint8Array, tokens: Tokens): Document {
  const fault = lexDocument(bytes, tokens);
  if (fault) throw errorOfFault(bytes, fault, ANY_DEPTH);
  if (tokens.count > 0 && tokens.kind(0) === Kind.Object) return { bytes, tokens };
  throw new ScrubdError("INVALID_ARGUMENT", "the request is not a JSON object");
}

/** A scalar's text, one character for each byte. */
export function textAt(document: Document, token: number): string {
  const { bytes, tokens } = document;
  if (tokens.isEscaped(token)) return withText(document, token, (text) => latin1(text, 0, text.length));
  return latin1(bytes, tokens.contentStart(token), tokens.contentEnd(token));
}

/** Keys are many, and to compare one with the few names of its length costs less than to make a string of it. */
export function fieldAt(document: Document, key: number, shape: Shape): Field | undefined {
  const { bytes, tokens } = document;
  const start = tokens.start(key) + 1;
  for (const field of shape.byNameLength[tokens.end(key) - 1 - start] ?? []) {
    let at = 0;
    while (at < field.name.length && field.name.charCodeAt(at) === bytes[start + at]) at++;
    if (at === field.name.length) return field;
  }
  return shape.byName.get(textAt(document, key));
}

export function isNull({ bytes, tokens }: Document, token: number): boolean {
  return tokens.kind(token) === Kind.Literal && bytes[tokens.start(token)] === "n".charCodeAt(0);
}

export class JsonBatch {
  private readonly document: Document;
  private readonly outline: Outline;
  /** The bytes values that are no text. A token that was put there unencoded passes for the base64 of one. */
  private readonly binaries: number[] = [];

  constructor(document: Document, outline: Outline) {
    this.document = document;
    this.outline = outline;
  }

  read(request: Shape): void {
    this.message(request, 0, 0);
    for (const value of this.binaries) this.unknown(value);
  }

  editsFor(changes: Change[]): Edit[] {
    const { tokens } = this.document;
    const edits: Edit[] = [];
    for (const { part, source, literal } of changes.sort((one, other) => one.source - other.source)) {
      const [from, to] = [tokens.start(source), tokens.end(source)];
      // A binary value is in the outline twice.
      if (to <= (edits.at(-1)?.to ?? 0)) continue;
      const memberStart = tokens.kind(source - 1) === Kind.Key ? tokens.start(source - 1) : from;
      if (literal === undefined) edits.push(this.removal(memberStart, to, edits.at(-1)?.to ?? 0));
      else if (part === Part.Text) edits.push({ from, to, bytes: literal });
      else if (part === Part.Whole)
        edits.push({ from: memberStart, to, bytes: Buffer.concat([STRING_VALUE_KEY, literal]) });
      else edits.push({ from, to, bytes: Buffer.from(`"${bytesOfLiteral(literal).toString("base64")}"`) });
    }
    return edits;
  }

  /** Takes the comma before the range with it, unless there is none or the last edit took it. Then the one after. */
  private removal(from: number, to: number, editedTo: number): Edit {
    const { bytes } = this.document;
    let [before, after] = [from - 1, to];
    while (isBlank(bytes[before])) before--;
    if (bytes[before] === COMMA && before >= editedTo) return { from: before, to, bytes: NO_BYTES };
    while (isBlank(bytes[after])) after++;
    return { from, to: bytes[after] === COMMA ? after + 1 : to, bytes: NO_BYTES };
  }

  /** `key` is the value that the outline has already, if the message is a KeyValue. */
  private message(shape: Shape, object: number, depth: number, key = NO_SOURCE): void {
    const { document, outline } = this;
    const { tokens } = document;
    checkDepth(depth);
    for (let value = object + 2, end = tokens.after(object); value < end; value = tokens.after(value) + 1) {
      if (value === key) continue;
      spend(MEMBER_STEPS);
      const field = fieldAt(document, value - 1, shape);
      if (field?.isRepeated && tokens.kind(value) === Kind.Array) {
        if (field.role === Role.Attribute) outline.open("{");
        for (let item = value + 1, last = tokens.after(value); item < last; item = tokens.after(item))
          if (!this.readsAs(field, item, depth)) this.unknown(item);
        if (field.role === Role.Attribute) outline.close();
      } else if (!field || !(isNull(document, value) || (!field.isRepeated && this.readsAs(field, value, depth))))
        this.unknown(value);
    }
  }

  /** Adds the value to the outline, unless it is not what the field takes. */
  private readsAs(field: Field, value: number, depth: number): boolean {
    const { document, outline } = this;
    const { bytes, tokens } = document;
    const { role, shape } = field;
    const kind = tokens.kind(value);
    if (kind === Kind.Object && shape.byName.size > 0) this.object(field, value, depth + 1);
    else if (kind === Kind.String && (role === Role.Text || role === Role.Version)) {
      if (role === Role.Version) outline.versionKey();
      outline.value(Part.Text, value, bytes, tokens.start(value), tokens.end(value), true);
      if (role === Role.Version) outline.endMember();
    } else {
      const text = tokens.isContainer(value) ? "?" : textAt(document, value);
      const isScalar = kind === Kind.Literal || NUMBER.test(text);
      if (role === Role.Scalar && isScalar) outline.scalar(value, text);
      else if (role === Role.Bytes && kind === Kind.String && BASE64.test(text)) {
        const content = Buffer.from(text, "base64");
        outline.value(Part.Bytes, value, content, 0, content.length);
        if (!isUtf8(content)) this.binaries.push(value);
      } else return role === Role.Measure ? isScalar : role === Role.Id && ID.test(text);
    }
    return true;
  }

  private object({ role, shape }: Field, object: number, depth: number): void {
    const { outline } = this;
    if (role === Role.Attribute || role === Role.Member) this.keyValue(shape, object, depth);
    else if (role === Role.List || role === Role.Map) {
      if (role === Role.List) outline.open("[");
      else outline.open("{", Part.Whole, object);
      this.message(shape, object, depth);
      outline.close();
    } else if (role === Role.Value && this.document.tokens.after(object) === object + 1)
      outline.scalar(NO_SOURCE, "null");
    else this.message(shape, object, depth);
  }

  private keyValue(shape: Shape, object: number, depth: number): void {
    const { document, outline } = this;
    const { bytes, tokens } = document;
    let key = NO_SOURCE;
    for (let value = object + 2, end = tokens.after(object); value < end; value = tokens.after(value) + 1)
      if (tokens.kind(value) === Kind.String && fieldAt(document, value - 1, shape)?.role === Role.Key) key = value;
    if (key === NO_SOURCE) outline.key(key, bytes, 0, 0);
    else outline.key(key, bytes, tokens.start(key), tokens.end(key), true);
    this.message(shape, object, depth, key);
    outline.endMember();
  }

  /** A member goes into the outline with its name. */
  private unknown(value: number): void {
    const { outline } = this;
    const { bytes, tokens } = this.document;
    const isMember = tokens.kind(value - 1) === Kind.Key;
    outline.open(isMember ? "{" : "[", Part.Unknown, value);
    if (isMember) outline.key(NO_SOURCE, bytes, tokens.start(value - 1), tokens.end(value - 1), true);
    outline.value(Part.Text, NO_SOURCE, bytes, tokens.start(value), tokens.end(value), true);
    outline.close();
  }
}
