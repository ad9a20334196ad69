// Strings to bytes and back, without loss. UTF-8 has no form for a lone surrogate, so one takes the three bytes
// that its number would have (WTF-8). Rules see them as invalid UTF-8, which passes through like any other byte.

/** A string for a string, and bytes for bytes. */
export type Like<Input> = Input extends string ? string : Uint8Array;

const LONE_SURROGATE = /(\p{Surrogate})/u;
const SURROGATE_LEAD = 0xed;
const FIRST_SURROGATE_SECOND = 0xa0;

export function encodeString(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  const parts = text.split(LONE_SURROGATE);
  return Buffer.concat(parts.map((part, index) => (index % 2 === 0 ? Buffer.from(part) : encodeSurrogate(part))));
}

export function decodeString(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  let read = 0;
  for (let at = buffer.indexOf(SURROGATE_LEAD); at >= 0; at = buffer.indexOf(SURROGATE_LEAD, at + 1)) {
    if (!isSurrogateAt(buffer, at)) continue;
    const unit = 0xd000 | ((buffer[at + 1] & 0x3f) << 6) | (buffer[at + 2] & 0x3f);
    text += buffer.toString("utf8", read, at) + String.fromCharCode(unit);
    read = at + 3;
  }
  return text + buffer.toString("utf8", read);
}

/** What was written to a stream. A string in UTF-8 stays one, since it may end in half of a surrogate pair. */
export function pieceOf(chunk: string | Uint8Array, encoding: BufferEncoding): string | Uint8Array {
  return typeof chunk === "string" && !/^utf-?8$/i.test(encoding) ? Buffer.from(chunk, encoding) : chunk;
}

/** Encodes a text that comes in pieces, which may be cut between the halves of a surrogate pair. */
export class PieceEncoder {
  #half = "";

  encode(piece: string | Uint8Array): Uint8Array {
    if (typeof piece !== "string") return this.#half === "" ? piece : Buffer.concat([this.end(), piece]);
    const text = this.#half + piece;
    const cut = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.length - 1 : text.length;
    this.#half = text.slice(cut);
    return encodeString(text.slice(0, cut));
  }

  end(): Uint8Array {
    const rest = encodeString(this.#half);
    this.#half = "";
    return rest;
  }
}

/** Decodes bytes that may be cut inside a character. */
export class PieceDecoder {
  #partial: Uint8Array = new Uint8Array(0);

  decode(piece: Uint8Array, last: boolean): string {
    const bytes = this.#partial.length === 0 ? piece : Buffer.concat([this.#partial, piece]);
    const whole = last ? bytes.length : wholeCharactersEnd(bytes);
    this.#partial = Uint8Array.from(bytes.subarray(whole));
    return decodeString(bytes.subarray(0, whole));
  }
}

function wholeCharactersEnd(bytes: Uint8Array): number {
  for (let at = bytes.length - 1; at >= Math.max(bytes.length - 3, 0); at--) {
    const leadingOnes = Math.clz32(~(bytes[at] << 24));
    if (leadingOnes !== 1) return at + leadingOnes > bytes.length ? at : bytes.length;
  }
  return bytes.length;
}

function encodeSurrogate(surrogate: string): Uint8Array {
  const unit = surrogate.charCodeAt(0);
  return Uint8Array.of(SURROGATE_LEAD, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f));
}

function isSurrogateAt(bytes: Uint8Array, at: number): boolean {
  return (bytes[at + 1] & 0xe0) === FIRST_SURROGATE_SECOND && (bytes[at + 2] & 0xc0) === 0x80;
}
