// An Aho-Corasick automaton that costs almost nothing to build, since most sets of values serve one small call.
// The needles lie end to end in `symbols`, and a node is a position there: the end of a prefix, in the first needle
// that has it. So the usual edge is "the next byte", and only forks need a table. Failure links are worked out as
// the text reaches each node.
import { HAS_LEAD, HAS_TAIL, type Needle, ROOT_COUNT } from "./spellings.js";

export interface Trie {
  readonly symbols: Uint8Array;
  /** Open addressing. Each slot is a node, a symbol, and the node they lead to (0 in an empty slot). */
  readonly forks: Int32Array;
}

/** Bytes that UTF-8 never uses end each needle in `symbols`, and say whether a longer needle goes on from there. */
const LEAF = 0xff;
const FORK_ONLY = 0xfe;
/** A fork on this symbol says that a needle ends at the node. It leads to `ENDS` plus the needle's edges. */
const END_OF_NEEDLE = 256;
const ENDS = 4;
const SLOT = 3;

export function buildTrie(needles: readonly Needle[]): Trie {
  let joined = String.fromCharCode(FORK_ONLY).repeat(ROOT_COUNT);
  for (const needle of needles) joined += `${needle.text}\xff`;
  const forkCells = SLOT * 2 ** Math.ceil(Math.log2(needles.length * 3 + 1));
  const memory = new ArrayBuffer(forkCells * 4 + joined.length);
  Buffer.from(memory).write(joined, forkCells * 4, "latin1");
  const trie = { forks: new Int32Array(memory, 0, forkCells), symbols: new Uint8Array(memory, forkCells * 4) };

  let start = ROOT_COUNT;
  for (const needle of needles) {
    insert(trie, needle, start);
    start += needle.text.length + 1;
  }
  return trie;
}

function insert(trie: Trie, needle: Needle, start: number): void {
  const end = start + needle.text.length;
  let node = needle.root;
  for (let at = start; at < end; at++) {
    const symbol = trie.symbols[at];
    const next = child(trie, node, symbol);
    if (next === 0) {
      if (trie.symbols[node] === LEAF) trie.symbols[node] = FORK_ONLY;
      addFork(trie.forks, node, symbol, at + 1);
      node = end;
      break;
    }
    node = next;
  }
  addFork(trie.forks, node, END_OF_NEEDLE, ENDS | needle.edges);
}

function addFork(forks: Int32Array, node: number, symbol: number, target: number): void {
  const slot = findSlot(forks, node, symbol);
  forks[slot] = node;
  forks[slot + 1] = symbol;
  forks[slot + 2] = forks[slot + 2] | target;
}

function findSlot(forks: Int32Array, node: number, symbol: number): number {
  const mask = ((forks.length / SLOT) | 0) - 1;
  let index = Math.imul(Math.imul(node, 0x01000193) + symbol, 0x9e3779b1) >>> Math.clz32(mask);
  for (; ; index++) {
    const slot = (index & mask) * SLOT;
    if (forks[slot + 2] === 0 || (forks[slot] === node && forks[slot + 1] === symbol)) return slot;
  }
}

function child(trie: Trie, node: number, symbol: number): number {
  if (trie.symbols[node] === symbol && symbol < FORK_ONLY) return node + 1;
  return trie.forks[findSlot(trie.forks, node, symbol) + 2];
}

const FAILURE = 0;
const DEPTH = 1;
const MATCH = 2;
const LINK_CELLS = 3;

/** Walks a trie, and remembers the links that it works out. A node has links only if its failure node has. */
export class Automaton {
  /** Links stay on their thread: the trie may be shared with others, or cloned with every chunk of a stream. */
  private static readonly ofTrie = new WeakMap<Trie, Automaton>();
  private readonly trie: Trie;
  private readonly links: Int32Array;

  static of(trie: Trie): Automaton {
    const automaton = Automaton.ofTrie.get(trie) ?? new Automaton(trie);
    Automaton.ofTrie.set(trie, automaton);
    return automaton;
  }

  private constructor(trie: Trie) {
    this.trie = trie;
    this.links = new Int32Array(trie.symbols.length * LINK_CELLS);
  }

  depth(node: number): number {
    return this.links[node * LINK_CELLS + DEPTH];
  }

  failure(node: number): number {
    return this.links[node * LINK_CELLS + FAILURE];
  }

  /** The longest needle that ends at the node, as its length times 4 plus its edges; 0 if none does. */
  match(node: number): number {
    return this.links[node * LINK_CELLS + MATCH];
  }

  isLeaf(node: number): boolean {
    return this.trie.symbols[node] === LEAF;
  }

  step(from: number, symbol: number): number {
    for (let node = from; ; node = this.failure(node)) {
      const next = child(this.trie, node, symbol);
      if (next !== 0) {
        if (this.depth(next) === 0) this.link(node, symbol);
        return next;
      }
      if (node < ROOT_COUNT) return node;
    }
  }

  /** Makes usable a node that another thread reached. */
  revisit(root: number, node: number, depth: number): void {
    if (this.depth(node) === depth) return;
    let reached = root;
    for (let at = node - depth; at < node; at++) reached = this.step(reached, this.trie.symbols[at]);
  }

  /** Links the parent's child, and each new node on that child's chain of failures. */
  private link(parent: number, symbol: number): void {
    const unlinked: number[] = [];
    let failure = parent;
    for (let node = parent; ; node = this.failure(node)) {
      const next = child(this.trie, node, symbol);
      if (next !== 0 && this.depth(next) > 0) {
        failure = next;
        break;
      }
      if (next !== 0) {
        this.links[next * LINK_CELLS + DEPTH] = this.depth(node) + 1;
        unlinked.push(next);
      }
      failure = node;
      if (node < ROOT_COUNT) break;
    }
    for (let node = unlinked.pop(); node !== undefined; node = unlinked.pop()) {
      const ending = child(this.trie, node, END_OF_NEEDLE);
      const shorter = this.match(failure);
      // A shorter needle's lead lies inside the longer needle, but its tail does not.
      const own = this.depth(node) * 4 + ((ending & (HAS_LEAD | HAS_TAIL)) | (shorter & HAS_TAIL));
      this.links[node * LINK_CELLS + FAILURE] = failure;
      this.links[node * LINK_CELLS + MATCH] = ending === 0 ? shorter : own;
      failure = node;
    }
  }
}
