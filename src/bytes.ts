// The global of this name is a getter, which a short call would notice.
import { Buffer } from "node:buffer";

export const BELL = 0x07;
export const BACKSPACE = 0x08;
export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const ESC = 0x1b;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const PERCENT = 0x25;
export const AMPERSAND = 0x26;
export const APOSTROPHE = 0x27;
export const CLOSE_PARENTHESIS = 0x29;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const SEMICOLON = 0x3b;
export const EQUALS = 0x3d;
export const OPEN_BRACKET = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
export const BACKTICK = 0x60;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
export const DELETE = 0x7f;

export const NO_BYTES: Uint8Array = new Uint8Array(0);

/** Below this, a loop is faster than a native call and the view that it needs. */
const SHORT_BYTES = 56;
/** A native search reads this much in less time than it takes to make a view that ends sooner. */
const OVERRUN_BYTES = 1024;

export function isDigit(byte: number): boolean {
  return byte >= 0x30 && byte <= 0x39;
}

export function isAlphanumeric(byte: number): boolean {
  const lower = byte | 0x20;
  return (lower >= 0x61 && lower <= 0x7a) || isDigit(byte);
}

/** A space, a tab or a line end. */
export function isBlank(byte: number): boolean {
  return byte === SPACE || (byte >= TAB && byte <= CARRIAGE_RETURN);
}

/** A byte of a UTF-8 character other than its first. */
export function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

/** The same as `subarray`, which costs several times as much on a Buffer. */
export function slice(bytes: Uint8Array, from: number, to: number): Uint8Array {
  return to - from === bytes.length ? bytes : new Uint8Array(bytes.buffer, bytes.byteOffset + from, to - from);
}

export function copyBytes(source: Uint8Array, from: number, to: number, target: Uint8Array, at: number): void {
  if (to - from <= SHORT_BYTES) for (let index = from; index < to; index++) target[at + index - from] = source[index];
  else target.set(slice(source, from, to), at);
}

/** The first place of the byte in the range, or else `to`. Buffer's search is many times faster than Uint8Array's. */
export function findByte(bytes: Uint8Array, byte: number, from: number, to: number): number {
  if (to - from <= SHORT_BYTES) {
    let at = from;
    while (at < to && bytes[at] !== byte) at++;
    return at;
  }
  const searched = bytes.length - to <= OVERRUN_BYTES ? bytes : slice(bytes, 0, to);
  const found = Buffer.prototype.indexOf.call(searched, byte, from);
  return found < 0 ? to : Math.min(found, to);
}

/** Where the line starts that `at` is in, or else `earliest`. */
export function lineStart(bytes: Uint8Array, earliest: number, at: number): number {
  const floor = Math.max(earliest, 0);
  let start = at;
  while (start > floor && bytes[start - 1] !== LINE_FEED) start--;
  return start;
}

/** One character for each byte. */
export function latin1(bytes: Uint8Array, from: number, to: number): string {
  if (bytes instanceof Buffer) return bytes.toString("latin1", from, to);
  return Buffer.from(bytes.buffer, bytes.byteOffset + from, to - from).toString("latin1");
}

/** Stands for the byte after a text's last. */
export const END = 256;
const ALL_BYTES = String.fromCharCode(...Array(END).keys());

/** A flag for each byte that the pattern matches, and one more for `END`. */
export function bytesOf(pattern: RegExp, withEnd = false): Uint8Array {
  // Dozens of these are made as the command starts, and two passes take far less time than a test of each byte.
  const marked = ALL_BYTES.replace(new RegExp(pattern, `g${pattern.flags}`), "\u0101").replace(/[^\u0101]/g, "\0");
  return new Uint8Array(Buffer.from(marked + (withEnd ? "\x01" : "\0"), "latin1"));
}
