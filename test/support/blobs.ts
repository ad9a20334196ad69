// Seeded random data, in the ways that programs write base64.
import { createCipheriv, createHash } from "node:crypto";

/** The same bytes for the same seed, at some gigabytes a second. */
export function randomBytesOf(seed: string): (length: number) => Buffer {
  const key = createHash("sha256").update(seed).digest();
  const cipher = createCipheriv("aes-256-ctr", key, Buffer.alloc(16));
  return (length) => cipher.update(Buffer.alloc(length));
}

const wrapped = (text: string, width: number, lineEnd: string): string =>
  text.replace(new RegExp(`.{1,${width}}`, "g"), `$&${lineEnd}`);
const inJson = (text: string): string => JSON.stringify({ data: text });

export const ENCODINGS = ["base64", "base64url"] as const;

/** Those whose name starts with JSON are documents. */
export const LAYOUTS: Record<string, (text: string) => string> = {
  unwrapped: (text) => text,
  "64 columns, LF": (text) => wrapped(text, 64, "\n"),
  "64 columns, CRLF": (text) => wrapped(text, 64, "\r\n"),
  "76 columns, LF": (text) => wrapped(text, 76, "\n"),
  "76 columns, CRLF": (text) => wrapped(text, 76, "\r\n"),
  "JSON string": inJson,
  "JSON string with \\/": (text) => inJson(text).replaceAll("/", "\\/"),
  "JSON string with \\n": (text) => inJson(wrapped(text, 64, "\n")),
  "JSON string with \\/ and \\r\\n": (text) => inJson(wrapped(text, 76, "\r\n")).replaceAll("/", "\\/"),
};
