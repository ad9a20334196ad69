// Numbers a program's nodes so that the threads of a long repeat are cheap to move.
import { branches, Op, PARKED_BYTES, type Program } from "./program.js";

export interface Graph {
  readonly op: readonly number[];
  readonly next: readonly number[];
  readonly arg: readonly number[];
  /** By its first node. */
  readonly characters: ReadonlyMap<number, Character>;
  /** How many edges lead to each node that stands for an instruction. */
  readonly entrances: ReadonlyMap<number, number>;
}

export interface Character {
  /** The same object for the same class. */
  readonly kind: object;
  /** The nodes that its bytes lead to: those inside it, in the same order for one kind, and last the one after it. */
  readonly targets: readonly number[];
}

/** The character that follows this one as in `x{9}` or `x{0,9}`, and the other way on, if there is one. */
function linkOf(graph: Graph, { kind, targets }: Character): { to: Character; wayOut: string } | undefined {
  const { op, next, arg, characters, entrances } = graph;
  const after = targets[targets.length - 1];
  const follows = (node: number): boolean => entrances.get(node) === 1 && characters.get(node)?.kind === kind;
  const link = (node: number, wayOut: string) => ({ to: characters.get(node) as Character, wayOut });
  if (follows(after)) return link(after, "none");
  if (op[after] !== Op.Split || entrances.get(after) !== 1) return undefined;
  if (follows(next[after])) return link(next[after], `last ${arg[after]}`);
  return follows(arg[after]) ? link(arg[after], `first ${next[after]}`) : undefined;
}

/** The long chains of characters of one kind that have the same way out after each. */
function gapsOf(graph: Graph): Character[][] {
  const gaps: Character[][] = [];
  const taken = new Set<Character>();
  // A character is listed before the one that it alone leads to.
  for (const first of graph.characters.values()) {
    const gap: Character[] = [];
    const wayOut = linkOf(graph, first)?.wayOut;
    for (let character = first; !taken.has(character); ) {
      const link = linkOf(graph, character);
      if (!link || link.wayOut !== wayOut) break;
      gap.push(character);
      taken.add(character);
      character = link.to;
    }
    if (gap.length > PARKED_BYTES) gaps.push(gap);
  }
  return gaps;
}

export function numbered(
  graph: Graph,
  start: number,
): Pick<Program, "op" | "next" | "arg" | "start" | "targetCount" | "gapOf"> {
  const { op, next, arg } = graph;
  const numbers = new Int32Array(op.length).fill(-1);
  const gapOf = new Uint16Array(op.length);
  const order: number[] = [];
  const place = (node: number): void => {
    if (numbers[node] < 0) numbers[node] = order.push(node) - 1;
  };
  let ranges = 0;
  for (const gap of gapsOf(graph)) {
    for (const target of gap[0].targets.keys()) {
      gapOf.fill(++ranges, order.length, order.length + gap.length - PARKED_BYTES);
      for (const { targets } of gap) place(targets[target]);
    }
  }
  // Most text is ASCII, so the nodes between characters are kept together.
  for (const { targets } of graph.characters.values()) place(targets[targets.length - 1]);
  for (const { targets } of graph.characters.values()) targets.forEach(place);
  const targetCount = order.length;
  for (const node of op.keys()) place(node);
  return {
    op: new Uint8Array(order.map((node) => op[node])),
    next: new Int32Array(order.map((node) => numbers[next[node]])),
    arg: new Int32Array(order.map((node) => (branches(op[node]) ? numbers[arg[node]] : arg[node]))),
    start: numbers[start],
    targetCount,
    gapOf: gapOf.slice(0, ranges > 0 ? op.length : 0),
  };
}
