// No rule can see into these, so passing one on would look like success and hide nothing.
import { latin1 } from "../bytes.js";

/** Enough for every signature, a tar header's too. */
export const HEAD_BYTES = 265;
/** As far as git looks to tell binary from text. */
const SAMPLE_BYTES = 8000;

export interface Unreadable {
  readonly kind: string;
  readonly remedy: string;
}

const convert = (encoding: string): string => `convert it first: iconv -f ${encoding} -t UTF-8`;

const TAR: Unreadable = { kind: "a tar archive", remedy: "unpack it first: tar -xf" };

/** Each is tried on the first bytes, read as Latin-1, from the offset `at` on. */
const SIGNATURES: readonly (Unreadable & { signature: RegExp; at?: number })[] = [
  { ...TAR, at: 257, signature: /^ustar[\0 ]/ },
  // The oldest kind of tar has no magic word, only octal fields after a padded name.
  { ...TAR, at: 99, signature: /^\0(?:[0-7 ]{7}[\0 ]){3}/ },
  { kind: "UTF-32", signature: /^(?:\xff\xfe\0\0|\0\0\xfe\xff)/, remedy: convert("UTF-32") },
  { kind: "UTF-16", signature: /^(?:\xff\xfe|\xfe\xff)/, remedy: convert("UTF-16") },
  { kind: "UTF-16", signature: /^(?:[^\0]\0){8}/, remedy: convert("UTF-16LE") },
  { kind: "UTF-16", signature: /^(?:\0[^\0]){8}/, remedy: convert("UTF-16BE") },
  { kind: "gzip data", signature: /^\x1f\x8b\x08/, remedy: "decompress it first: gzip -dc" },
  { kind: "zstd data", signature: /^\x28\xb5\x2f\xfd/, remedy: "decompress it first: zstd -dc" },
  { kind: "xz data", signature: /^\xfd7zXZ\0/, remedy: "decompress it first: xz -dc" },
  { kind: "bzip2 data", signature: /^BZh[1-9]1AY&SY/, remedy: "decompress it first: bzip2 -dc" },
  { kind: "a zip archive", signature: /^PK\x03\x04/, remedy: "unpack it first" },
  { kind: "a PDF", signature: /^%PDF-\d/, remedy: "extract its text first" },
];

/** Control characters that no text or terminal output has much of. One random byte in twelve is among them. */
const ODD_CONTROLS = /[\x01-\x06\x10-\x1a\x1c-\x1f]/g;

/** A range as Latin-1, as far as the bytes reach. */
export function sampleOf(bytes: Uint8Array, from: number, to: number): string {
  return latin1(bytes, Math.max(from, 0), Math.min(to, bytes.length));
}

export function unreadableOf(head: string): Unreadable | undefined {
  return SIGNATURES.find(({ signature, at }) => signature.test(at ? head.slice(at) : head));
}

function isDenseWithControls(sample: string): boolean {
  return (sample.match(ODD_CONTROLS)?.length ?? 0) > Math.max(sample.length / 64, 1);
}

/** Judges a file by its first chunk, and errs towards binary. */
export function isBinaryFile(chunk: Uint8Array): boolean {
  const sample = sampleOf(chunk, 0, SAMPLE_BYTES);
  return sample.includes("\0") || isDenseWithControls(sample);
}

/** Judges any piece of a stream. A NUL alone is not enough: `find -print0` writes text. */
export function holdsBinary(chunk: Buffer): boolean {
  const at = chunk.indexOf(0);
  return at >= 0 && isDenseWithControls(sampleOf(chunk, at - 16, at + 1024));
}
