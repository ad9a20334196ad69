// Aho-Corasick over the trie. Working out every failure link would cost more than most calls' whole search, and many
// times the trie's memory. So a node gets its links when the text first reaches it, in a cache of bounded size.
import { ScrubdError } from "../../errors.js";
import { spend, willAllocate } from "../../meter.js";
import { HAS_LEAD, HAS_TAIL, ROOT_COUNT } from "./spellings.js";
import { child, END_OF_FIRST_LINE, END_OF_NEEDLE, symbolAt, type Trie } from "./trie.js";

/** A node's links. */
const FAILURE = 0;
const DEPTH = 1;
const MATCH = 2;
const FIRST_LINE = 3;
const LINK_CELLS = 4;

/** Links are kept in pages, each for a run of nodes. */
const PAGE_BITS = 6;
const PAGE_NODES = 1 << PAGE_BITS;
const PAGE_CELLS = PAGE_NODES * LINK_CELLS;
const FIRST_PAGES = 8;
/** 4 MiB, with room to spare in a cache that has doubled to that size. */
const MAX_PAGES = 4000;
/** One partial match needs this much only if hundreds of long values each start inside the one before. */
const MAX_CACHE_BYTES = 16 * 1024 * 1024;
const LINK_STEPS = 100;

/** A node has links only if its failure node has. */
export class Automaton {
  /** Links stay on their thread, since the trie may be shared with others. */
  static readonly #ofTrie = new WeakMap<Trie, Automaton>();
  readonly #trie: Trie;
  /** Where each page starts in `#links`. Those not in use share the first, which is all zeros. */
  readonly #pages: Int32Array;
  #links = new Int32Array(FIRST_PAGES * PAGE_CELLS);
  #pageCount = 1;
  #maxPages = MAX_PAGES;

  static of(trie: Trie): Automaton {
    const automaton = Automaton.#ofTrie.get(trie) ?? new Automaton(trie);
    Automaton.#ofTrie.set(trie, automaton);
    return automaton;
  }

  private constructor(trie: Trie) {
    const pages = (trie.symbols.length >> PAGE_BITS) + 1;
    willAllocate(pages * Int32Array.BYTES_PER_ELEMENT);
    this.#trie = trie;
    this.#pages = new Int32Array(pages);
  }

  #cellsOf(node: number): number {
    return this.#pages[node >> PAGE_BITS] + (node & (PAGE_NODES - 1)) * LINK_CELLS;
  }

  depth(node: number): number {
    return this.#links[this.#cellsOf(node) + DEPTH];
  }

  /** The node of the longest proper suffix. */
  failure(node: number): number {
    return this.#links[this.#cellsOf(node) + FAILURE];
  }

  /** The longest needle that ends at the node, as its length times 4 plus `HAS_LEAD` and `HAS_TAIL`; 0 if none does. */
  match(node: number): number {
    return this.#links[this.#cellsOf(node) + MATCH];
  }

  /** The node of the longest first line of a value that ends at this one; 0 if none does. */
  firstLine(node: number): number {
    return this.#links[this.#cellsOf(node) + FIRST_LINE];
  }

  step(from: number, symbol: number): number {
    for (let node = from; ; node = this.failure(node)) {
      const next = child(this.#trie, node, symbol);
      if (next !== 0) {
        if (this.depth(next) === 0) this.#link(node, symbol);
        return next;
      }
      if (node < ROOT_COUNT) return node;
    }
  }

  /** Makes usable a node that was reached on another thread, or before the cache was emptied. Empties it if it is full. */
  revisit(root: number, node: number, depth: number): void {
    const isFull = this.#pageCount > this.#maxPages;
    if (isFull) {
      this.#pages.fill(0);
      this.#links.fill(0);
      this.#pageCount = 1;
    }
    if (this.depth(node) !== depth) {
      let reached = root;
      for (let at = node - depth; at < node; at++) reached = this.step(reached, symbolAt(this.#trie, at));
    }
    // Were one node to fill the cache by itself, each step would empty it.
    if (isFull) this.#maxPages = Math.max(MAX_PAGES, 2 * this.#pageCount);
  }

  /** Links the parent's child, and each new node on that child's chain of failures, the shallowest first. */
  #link(parent: number, symbol: number): void {
    const trie = this.#trie;
    const parents: number[] = [];
    let failure = parent;
    for (let node = parent; ; node = this.failure(node)) {
      const next = child(trie, node, symbol);
      if (next !== 0 && this.depth(next) > 0) {
        failure = next;
        break;
      }
      if (next !== 0) parents.push(node);
      failure = node;
      if (node < ROOT_COUNT) break;
    }
    for (let above = parents.pop(); above !== undefined; above = parents.pop()) {
      spend(LINK_STEPS);
      const node = child(trie, above, symbol);
      if (this.#pages[node >> PAGE_BITS] === 0) this.#addPage(node >> PAGE_BITS);
      const depth = this.depth(above) + 1;
      const ending = child(trie, node, END_OF_NEEDLE);
      const shorter = this.match(failure);
      // A shorter needle's lead lies inside the longer needle, but its tail does not.
      const own = depth * 4 + ((ending & (HAS_LEAD | HAS_TAIL)) | (shorter & HAS_TAIL));
      const cells = this.#cellsOf(node);
      this.#links[cells + FAILURE] = failure;
      this.#links[cells + DEPTH] = depth;
      this.#links[cells + MATCH] = ending === 0 ? shorter : own;
      this.#links[cells + FIRST_LINE] = child(trie, node, END_OF_FIRST_LINE) === 0 ? this.firstLine(failure) : node;
      failure = node;
    }
  }

  #addPage(page: number): void {
    const start = this.#pageCount * PAGE_CELLS;
    if (start === this.#links.length) {
      if (this.#links.byteLength >= MAX_CACHE_BYTES)
        throw new ScrubdError("RESOURCE_EXHAUSTED", "too many long known values overlap each other");
      willAllocate(2 * this.#links.byteLength);
      const links = new Int32Array(2 * start);
      links.set(this.#links);
      this.#links = links;
    }
    this.#pages[page] = start;
    this.#pageCount++;
  }
}
