// A trie that costs almost nothing to build, since most sets of values serve one small call. The needles lie end to end
// in `symbols`, and a node is a position there: the end of a prefix, in the first needle that has it. So the usual edge
// is "the next byte", and only the places where needles part, the *forks*, need a table.
//
//   symbols   p l u m ¶ p l o t ¶      `plum` and `plot` part after `pl`: a fork leads from there, on `o`, to after `plo`
import { LINE_FEED, SPACE } from "../../bytes.js";
import { willAllocate } from "../../meter.js";
import { BY_LINES, ROOT_COUNT } from "./spellings.js";

export interface Trie {
  readonly symbols: Uint8Array;
  /** A hash table with open addressing. Each slot is a node, a symbol, and the node they lead to (0 in an empty slot). */
  readonly forks: Int32Array;
}

/** Where a needle lies in `symbols`. */
export interface Needle {
  readonly root: number;
  readonly flags: number;
  readonly start: number;
  readonly end: number;
  /** Its head must lie before this: within the first line, if it is found by lines. */
  readonly headEnd: number;
}

/** Bytes that UTF-8 never uses end each needle in `symbols`, and say whether a longer needle goes on from there. */
const LEAF = 0xff;
const FORK_ONLY = 0xfe;
/** A fork on one of these symbols says what ends at the node. It leads to no node, but to `ENDS` plus the needle's flags. */
export const END_OF_NEEDLE = 256;
export const END_OF_FIRST_LINE = 257;
export const END_OF_LAST_LINE = 258;
const ENDS = 16;
const SLOT = 3;
/** A needle adds two forks, or three if it is found by lines, and the table must never fill. */
const SLOTS_PER_NEEDLE = 3;
/** Writing each needle by itself would take longer, and keeping them all as strings twice the memory. */
const BATCH_SYMBOLS = 65536;

export class TrieBuilder {
  private readonly trie: Trie;
  readonly needles: Needle[] = [];
  readonly #writer: Buffer;
  #written = 0;
  #unwritten = String.fromCharCode(FORK_ONLY).repeat(ROOT_COUNT);

  constructor(maxNeedles: number, maxSymbols: number) {
    const forkBytes = 4 * SLOT * 2 ** Math.ceil(Math.log2(maxNeedles * SLOTS_PER_NEEDLE + 1));
    const bytes = forkBytes + ROOT_COUNT + maxSymbols + maxNeedles;
    willAllocate(bytes);
    const memory = new ArrayBuffer(bytes);
    this.trie = { forks: new Int32Array(memory, 0, forkBytes / 4), symbols: new Uint8Array(memory, forkBytes) };
    this.#writer = Buffer.from(memory, forkBytes);
  }

  add(root: number, text: string, flags: number): void {
    const start = this.#written + this.#unwritten.length;
    const end = start + text.length;
    const feed = flags & BY_LINES ? text.indexOf("\n") : -1;
    this.needles.push({ root, flags, start, end, headEnd: feed < 0 ? end : start + feed });
    this.#unwritten += `${text}\xff`;
    if (this.#unwritten.length > BATCH_SYMBOLS) this.#write();
  }

  /** Call once, after the last needle. */
  finish(): Trie {
    const { trie } = this;
    this.#write();
    for (const { root, flags, start, end, headEnd } of this.needles) {
      const node = this.#insert(root, start, end);
      if (flags & BY_LINES) {
        addFork(trie, node, END_OF_LAST_LINE, ENDS);
        addFork(trie, this.#insert(root, start, headEnd), END_OF_FIRST_LINE, ENDS | flags);
      } else addFork(trie, node, END_OF_NEEDLE, ENDS | flags);
    }
    return trie;
  }

  #write(): void {
    this.#written += this.#writer.write(this.#unwritten, this.#written, "latin1");
    this.#unwritten = "";
  }

  /** Returns the node for the symbols between two positions. */
  #insert(root: number, start: number, end: number): number {
    const { trie } = this;
    const { symbols } = trie;
    let node = root;
    for (let at = start; at < end; at++) {
      const symbol = symbolAt(trie, at);
      const next = child(trie, node, symbol);
      if (next === 0) {
        if (symbols[node] === LEAF) symbols[node] = FORK_ONLY;
        addFork(trie, node, symbol, at + 1);
        return end;
      }
      if (symbols[at] === LINE_FEED) symbols[next - 1] = LINE_FEED;
      node = next;
    }
    return node;
  }
}

function addFork({ forks }: Trie, node: number, symbol: number, target: number): void {
  const slot = findSlot(forks, node, symbol);
  forks[slot] = node;
  forks[slot + 1] = symbol;
  forks[slot + 2] |= target;
}

function findSlot(forks: Int32Array, node: number, symbol: number): number {
  const mask = ((forks.length / SLOT) | 0) - 1;
  let index = Math.imul(Math.imul(node, 0x01000193) + symbol, 0x9e3779b1) >>> Math.clz32(mask);
  for (; ; index++) {
    const slot = (index & mask) * SLOT;
    if (forks[slot + 2] === 0 || (forks[slot] === node && forks[slot + 1] === symbol)) return slot;
  }
}

/** A line feed in `symbols` is a space like any other, which also marks where a line ends. */
export function symbolAt({ symbols }: Trie, position: number): number {
  return symbols[position] === LINE_FEED ? SPACE : symbols[position];
}

/** The node that the symbol leads to, or 0. */
export function child(trie: Trie, node: number, symbol: number): number {
  if (symbolAt(trie, node) === symbol && symbol < FORK_ONLY) return node + 1;
  return trie.forks[findSlot(trie.forks, node, symbol) + 2];
}

/** If a line of a value ends at the node, the node where its next line starts. Otherwise 0. */
export function nextLine(trie: Trie, node: number): number {
  const next = child(trie, node, SPACE);
  return next !== 0 && trie.symbols[next - 1] === LINE_FEED ? next : 0;
}

export function isLeaf({ symbols }: Trie, node: number): boolean {
  return symbols[node] === LEAF;
}
