// What a live terminal has had hidden. A redraw shows a secret without what gave it away: its prefix, the name before
// it, its first row. So any *piece* of it, 8 bytes in a row, is known again by itself.
import { isBlank, LINE_FEED, latin1 } from "../../bytes.js";
import { spend, willAllocate } from "../../meter.js";

export const PIECE_BYTES = 8;
/** Ten private keys of 4096 bits, or 800 tokens. When it is full, the older half is forgotten. */
const MAX_BYTES = 32768;
const MIN_BYTES = 256;
const STEPS_PER_BYTE = 10;

/** The same lines open and close a certificate, but for a word. */
const ARMOR = /-{4,5} ?(?:BEGIN|END) [A-Z\d ]*-*/g;
const DISTINCTIVE = /[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]|\d{8}/;

/** Plain data. */
export interface Memory {
  /** The secrets, a line each. */
  bytes: Uint8Array;
  length: number;
  /** An open-addressed table of where each piece ends in `bytes`. It is never over half full. */
  ends: Uint16Array;
}

export function openMemory(): Memory {
  return { bytes: new Uint8Array(0), length: 0, ends: new Uint16Array(0) };
}

/** Whether the text is unlike words, names and addresses, which turn up outside a secret too. */
export function isDistinctive(bytes: Uint8Array, from: number, to: number): boolean {
  return DISTINCTIVE.test(latin1(bytes, from, to));
}

/** Four bits a byte, so that a hash which is rolled on depends on the last 8 alone. */
const roll = (hash: number, byte: number): number => (hash << 4) ^ byte;

/** The slot of the piece that ends at `end`, or the empty one where it belongs. */
function slotOf({ bytes, ends }: Memory, hash: number, text: Uint8Array, end: number): number {
  for (let slot = Math.imul(hash, 0x9e3779b1) >>> (Math.clz32(ends.length) + 1); ; slot = (slot + 1) % ends.length) {
    if (ends[slot] === 0) return slot;
    let same = 0;
    while (same < PIECE_BYTES && bytes[ends[slot] - 1 - same] === text[end - 1 - same]) same++;
    if (same === PIECE_BYTES) return slot;
    spend(STEPS_PER_BYTE);
  }
}

/** Gives the slot and the end of each 8 bytes in a row that lie within a line, and are not blank at either end. */
function eachSlot(
  memory: Memory,
  text: Uint8Array,
  from: number,
  to: number,
  take: (slot: number, end: number) => void,
): void {
  spend((to - from) * STEPS_PER_BYTE);
  for (let end = from + 1, hash = 0, lineFrom = from; end <= to; end++) {
    const byte = text[end - 1];
    hash = roll(hash, byte);
    if (byte === LINE_FEED) lineFrom = end;
    if (end - lineFrom >= PIECE_BYTES && !isBlank(byte) && !isBlank(text[end - PIECE_BYTES]))
      take(slotOf(memory, hash, text, end), end);
  }
}

/** Gives where each remembered piece ends in the range, in order. */
export function findPieces(
  memory: Memory,
  text: Uint8Array,
  from: number,
  to: number,
  found: (end: number) => void,
): void {
  if (memory.length > 0) eachSlot(memory, text, from, to, (slot, end) => memory.ends[slot] > 0 && found(end));
}

/** For a text that is too short to have a piece. */
export function isRemembered({ bytes, length }: Memory, text: string): boolean {
  spend(length);
  return Buffer.from(bytes.buffer, bytes.byteOffset, length).includes(text, 0, "latin1");
}

function add(memory: Memory, lines: Uint8Array): void {
  const from = memory.length;
  memory.bytes.set(lines, from);
  memory.length += lines.length;
  eachSlot(memory, memory.bytes, from, memory.length, (slot, end) => {
    memory.ends[slot] = end;
  });
}

function makeRoom(memory: Memory, room: number): void {
  const kept = memory.bytes.subarray(Math.max(memory.length - MAX_BYTES / 2, 0), memory.length);
  let capacity = MIN_BYTES;
  while (capacity < kept.length + room) capacity *= 2;
  if (capacity > memory.bytes.length) willAllocate(capacity * 5);
  memory.bytes = new Uint8Array(capacity);
  memory.ends = new Uint16Array(capacity * 2);
  memory.length = 0;
  add(memory, kept);
}

/** Remembers the new pieces in a range of a text. Of a very long one, only the start. */
export function remember(memory: Memory, text: Uint8Array, from: number, to: number): void {
  if (to - from < PIECE_BYTES) return;
  const secret = latin1(text, from, Math.min(to, from + MAX_BYTES / 4))
    .replace(ARMOR, "\n")
    .replaceAll("\r", "\n");
  if (memory.ends.length === 0) makeRoom(memory, 0);
  let [fresh, addedTo] = ["", -PIECE_BYTES];
  eachSlot(memory, Buffer.from(secret, "latin1"), 0, secret.length, (slot, end) => {
    if (memory.ends[slot] > 0) return;
    const start = end - PIECE_BYTES;
    fresh += start < addedTo ? secret.slice(addedTo, end) : `\n${secret.slice(start, end)}`;
    addedTo = end;
  });
  if (memory.length + fresh.length > memory.bytes.length) makeRoom(memory, fresh.length);
  add(memory, Buffer.from(fresh, "latin1"));
}
