// A window cannot see past a part of varying length, so to the prefilter `token expired` is as good as `token_a = x`.
// A *stencil* is a rough form of the pattern from its window on, which can:
//
//   token\w{0,20} ?(?:=|:=) ?\w{10,}    skip 5 bytes, then  [\w ] 0-21,  [:=] 1-2,  space 0-1,  \w 10 or more
//
// Every match fits its rule's stencil, as far as its text is ASCII. To lay one over the text takes a few vector
// instructions for each part, where the automaton takes a step for each byte.
import { type ByteSet, unionOf } from "./byte-set.js";
import { reachable, successors } from "./graph.js";
import { Op, type Program, STENCIL_BYTES } from "./program.js";

export interface Part {
  readonly set: ByteSet;
  readonly least: number;
  readonly most: number;
}

export interface Stencil {
  /** The bytes that are left to the window. */
  readonly skip: number;
  readonly parts: readonly Part[];
}

const MAX_PARTS = 6;
/** The automaton is soon through a part whose length varies by less. */
const WIDE_BYTES = 8;

/** Empty if there is none. */
function pathToMatch(program: Program, roots: readonly number[]): number[] {
  const cameFrom = new Map<number, number | undefined>(roots.map((root) => [root, undefined]));
  for (const node of cameFrom.keys())
    for (const next of successors(program, node)) if (!cameFrom.has(next)) cameFrom.set(next, node);
  const path: number[] = [];
  let node = [...cameFrom.keys()].find((each) => program.op[each] === Op.Match);
  for (; node !== undefined; node = cameFrom.get(node)) path.push(node);
  return path.reverse();
}

/** The nodes that all paths from the roots to the match pass, in order: those of one path that no detour leads past. */
function cutsOf(program: Program, roots: readonly number[]): number[] {
  const path = pathToMatch(program, roots);
  const places = new Map(path.map((node, place) => [node, place]));
  const seen = new Set(path);
  let furthest = 0;
  const explore = (from: readonly number[]): void => {
    for (const node of reachable(program, from, (each) => seen.has(each))) {
      seen.add(node);
      furthest = Math.max(furthest, places.get(node) ?? 0);
    }
  };
  explore(roots);
  return path.filter((node, place) => {
    const isCut = place >= furthest;
    explore(successors(program, node));
    return isCut;
  });
}

/** What ASCII text can take from the nodes to the cut. Lengths stop at STENCIL_BYTES. */
function partBetween(program: Program, from: readonly number[], cut: number): Part {
  const { op, next, arg, sets } = program;
  const taken = new Set<ByteSet>();
  let least = STENCIL_BYTES;
  let most = 0;
  for (let nodes = from; most < STENCIL_BYTES; most++) {
    const met = reachable(program, nodes, (node) => node === cut || op[node] === Op.Byte);
    if (met.includes(cut)) least = Math.min(least, most);
    const edges = met.filter((node) => node !== cut && op[node] === Op.Byte && sets[arg[node]] < "\x80");
    if (edges.length === 0) break;
    for (const node of edges) taken.add(sets[arg[node]]);
    nodes = edges.map((node) => next[node]);
  }
  return { set: unionOf([...taken]), least, most: Math.max(least, most) };
}

/** For what follows the nodes. None if it would tell no more than a window does. */
export function stencilAt(program: Program, nodes: readonly number[], lookBehind: number): Stencil | undefined {
  const parts: Part[] = [];
  let [skip, leastInAll, from] = [lookBehind, 0, nodes];
  for (const cut of cutsOf(program, nodes)) {
    const { set, least, most } = partBetween(program, from, cut);
    const last = parts.at(-1);
    if (!last) {
      skip += least;
      if (most > least) parts.push({ set, least: 0, most: most - least });
    } else if (set === last.set || least + last.least === 0)
      parts[parts.length - 1] = { set: unionOf([last.set, set]), least: last.least + least, most: last.most + most };
    else if (most > 0) parts.push({ set, least, most });
    from = [cut];
    leastInAll += least;
    if (parts.length > MAX_PARTS || leastInAll >= STENCIL_BYTES) break;
  }
  // Ordinary text runs through such a part to the stencil's end, so what follows would rule out nothing.
  const open = parts.findIndex(
    ({ set, most }) => skip + most >= STENCIL_BYTES && set.includes(" ") && set.includes("e"),
  );
  const required = parts.slice(0, open < 0 ? MAX_PARTS : open).findLastIndex(({ least }) => least > 0);
  const wide = parts.findIndex(({ least, most }) => most - least >= WIDE_BYTES);
  return wide >= 0 && wide < required ? { skip, parts: parts.slice(0, required + 1) } : undefined;
}
