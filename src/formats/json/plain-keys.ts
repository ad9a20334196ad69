// Records repeat their keys, and nearly all say nothing of a secret. To recognize one costs less than to rate it again.
import { copyBytes } from "../../bytes.js";
import type { Vocabulary } from "../../detect/credentials/vocabulary.js";

const SLOTS = 512;
/** A slot holds a key's length, and then the key. */
const SLOT_BYTES = 32;

const tables = new WeakMap<Vocabulary, Uint8Array>();

/** This thread's table of the keys that were last found not to be sensitive. */
export function plainKeysOf(vocabulary: Vocabulary): Uint8Array {
  return (
    tables.get(vocabulary) ?? (tables.set(vocabulary, new Uint8Array(SLOTS * SLOT_BYTES)).get(vocabulary) as Uint8Array)
  );
}

function slotOf(bytes: Uint8Array, start: number, end: number): number {
  return ((bytes[start] * 37 + bytes[end - 1] * 5 + end - start) % SLOTS) * SLOT_BYTES;
}

export function isPlainKey(table: Uint8Array, bytes: Uint8Array, start: number, end: number): boolean {
  let inTable = slotOf(bytes, start, end);
  if (table[inTable++] !== end - start) return false;
  for (let at = start; at < end; at++) if (table[inTable++] !== bytes[at]) return false;
  return true;
}

export function addPlainKey(table: Uint8Array, bytes: Uint8Array, start: number, end: number): void {
  if (end - start >= SLOT_BYTES) return;
  const slot = slotOf(bytes, start, end);
  table[slot] = end - start;
  copyBytes(bytes, start, end, table, slot + 1);
}
