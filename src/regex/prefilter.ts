// Chooses what a search for a pattern can wait for.
//
// In `\w+://(\S+)`, every match passes the node for `:`, so where `://` does not occur, no match does. A set of nodes
// like that is a *bottleneck*, and what a match holds before it, here `\w+`, is the match's *prefix*. Of all
// bottlenecks, the prefilter takes the one whose windows are least likely in ordinary text.
import { ANY_BYTE, flagsOf, unionOf } from "./byte-set.js";
import { lengthsTo, postorder, reachable, successors } from "./graph.js";
import { Assertion, Op, type Program } from "./program.js";
import { type Stencil, stencilAt } from "./stencil.js";
import { chancesOf, SURE_BYTES, type Window, windowsAt } from "./windows.js";

export interface Prefilter {
  /** The bottleneck. */
  readonly nodes: readonly number[];
  readonly minPrefix: number;
  readonly maxPrefix: number;
  /** The bytes that a prefix may start with, and those that it may go on with. */
  readonly firstFlags: Uint8Array;
  readonly laterFlags: Uint8Array;
  /** 1 if the windows start a byte before the bottleneck, with the other side of a `\b`. Else 0. */
  readonly lookBehind: number;
}

/** What the literal search looks for. A candidate has one of the windows, and fits the stencil from the same byte on. */
export interface Sought {
  readonly windows: readonly Window[];
  readonly stencil: Stencil | undefined;
  /** Whether a window counts only where a word starts. */
  readonly opensWord?: boolean;
}

/** Rarer than this is as good as never, and then an earlier bottleneck is better. */
const RARE_ENOUGH = 1e-8;
/** A bottleneck at the start needs no search backwards, which is worth this many times the candidates. */
const START_BONUS = 20;
/** And so is a bottleneck of one node, rather than several. */
const SIMPLICITY_BONUS = 3;
/** With candidates denser than this, it is cheaper to run the automaton over all the text. */
const TOO_COMMON = 0.25;
/** Commoner than this, and a window is better for giving up its last byte to a word boundary before it. */
const COMMON = 1e-6;
const MAX_BOTTLENECK_NODES = 64;
const SHORT_PREFIX_BYTES = 9;
const WORD_PREFIX_COST = 1e-6;
const SENTENCE_PREFIX_COST = 1e-3;

/** The best bottleneck of the paths from a node to the match, and the next node that all those paths share. */
interface Choice {
  readonly nodes: readonly number[];
  readonly cost: number;
  readonly meeting: Choice | undefined;
  readonly depth: number;
}

function firstShared(one: Choice, other: Choice): Choice {
  let [left, right] = [one, other];
  while (left !== right) {
    if (left.depth > right.depth) left = left.meeting as Choice;
    else right = right.meeting as Choice;
  }
  return left;
}

/**
 * A long prefix has a price too, since it is read backwards at each candidate and at the end of each block.
 * It is given here as the chance of a window that would cost as much.
 */
function prefixCosts(program: Program, order: readonly number[]): Float64Array {
  const { op, arg, sets } = program;
  const longest = new Float64Array(op.length);
  const passed = new Uint8Array(op.length);
  const loops: number[] = [];
  for (const node of order.toReversed()) {
    passed[node] = 1;
    for (const successor of successors(program, node)) {
      if (passed[successor]) loops.push(successor);
      else longest[successor] = Math.max(longest[successor], longest[node] + (op[node] === Op.Byte ? 1 : 0));
    }
  }
  const after = (nodes: readonly number[]): Set<number> =>
    new Set(
      reachable(
        program,
        nodes.flatMap((node) => successors(program, node)),
        () => false,
      ),
    );
  const taking = (byte: string): number[] =>
    order.filter((node) => op[node] === Op.Byte && sets[arg[node]].includes(byte));
  const [afterLoop, afterWords, afterSpaces] = [after(loops), after(taking("e")), after(taking(" "))];
  return longest.map((bytes, node) => {
    if (!afterLoop.has(node) && bytes <= SHORT_PREFIX_BYTES) return 0;
    return afterWords.has(node) && afterSpaces.has(node) ? SENTENCE_PREFIX_COST : WORD_PREFIX_COST;
  });
}

function cheapestBottleneck(program: Program, chances: Float64Array): Choice | undefined {
  if (chances[program.start] <= RARE_ENOUGH * START_BONUS)
    return { nodes: [program.start], cost: RARE_ENOUGH, meeting: undefined, depth: 0 };
  const order = postorder(program, [program.start], () => false);
  const prefixes = prefixCosts(program, order);
  const costOf = (nodes: readonly number[]): number =>
    nodes.reduce((sum, node) => sum + Math.max(chances[node], RARE_ENOUGH) + prefixes[node], 0);
  // An edge that closes a loop leads to no choice yet, and needs none: a match must also leave the loop.
  const choices = new Array<Choice | undefined>(program.op.length);
  for (const node of order) {
    if (program.op[node] === Op.Match) choices[node] = { nodes: [node], cost: 1, meeting: undefined, depth: 0 };
    const [one, other] = successors(program, node)
      .map((successor) => choices[successor])
      .filter((choice) => choice !== undefined);
    if (!one) continue;
    const meeting = other ? firstShared(one, other) : one;
    let nodes = meeting.nodes;
    if (other && one.nodes !== nodes && other.nodes !== nodes) {
      const both = [...new Set([...one.nodes, ...other.nodes])];
      if (both.length <= MAX_BOTTLENECK_NODES && costOf(both) * SIMPLICITY_BONUS < meeting.cost) nodes = both;
    }
    if (costOf([node]) <= costOf(nodes) * (node === program.start ? START_BONUS : 1)) nodes = [node];
    choices[node] = { nodes, cost: costOf(nodes), meeting, depth: meeting.depth + 1 };
  }
  return choices[program.start];
}

/** The window again, with a word byte on one side of its start and another kind on the other. */
function behindBoundary([first, ...rest]: Window): Window[] {
  const [words, others] = [/\W/g, /\w/g].map((unwanted) => (set: string) => set.replace(unwanted, ""));
  return [
    [others(ANY_BYTE), words(first), ...rest],
    [words(ANY_BYTE), others(first), ...rest],
  ].filter((window) => window[1] !== "");
}

/** None if the pattern has nothing rare enough to wait for. */
export function choosePrefilter(program: Program): (Sought & { prefilter: Prefilter }) | undefined {
  const chances = chancesOf(program);
  const choice = cheapestBottleneck(program, chances[SURE_BYTES]);
  if (!choice || choice.cost >= TOO_COMMON) return undefined;
  const { op, next, arg, sets, start } = program;
  const { nodes } = choice;
  const isBottleneck = (node: number): boolean => nodes.includes(node);
  const edgesFrom = (roots: readonly number[], stopsAt: (node: number) => boolean): number[] =>
    reachable(program, roots, stopsAt).filter((node) => !isBottleneck(node) && op[node] === Op.Byte);
  const flagsFor = (edges: readonly number[]): Uint8Array =>
    flagsOf(unionOf([...new Set(edges.map((node) => sets[arg[node]]))]));
  const first = edgesFrom([start], (node) => isBottleneck(node) || op[node] === Op.Byte);
  const later = edgesFrom(
    first.map((node) => next[node]),
    isBottleneck,
  );
  const { least, most } = lengthsTo(program, isBottleneck);
  const windows = windowsAt(program, nodes, chances);
  const atBoundary = nodes.every((node) => op[node] === Op.Assert && arg[node] === Assertion.WordBoundary);
  const lookBehind = atBoundary && choice.cost > COMMON ? 1 : 0;
  // A match that can end at the boundary has no byte after it to search for.
  if (lookBehind && windows.some((window) => window.length === 0)) return undefined;
  return {
    prefilter: {
      nodes,
      minPrefix: least,
      maxPrefix: most,
      firstFlags: flagsFor(first),
      laterFlags: flagsFor(later),
      lookBehind,
    },
    windows: lookBehind ? windows.flatMap(behindBoundary) : windows,
    stencil: stencilAt(program, nodes, lookBehind),
  };
}
