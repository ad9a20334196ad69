// Picks the literals that a search for a pattern can wait for.
//
// A *cut* is a set of nodes that every match must pass through. Where none of its windows occurs, no match does.
// Of all cuts, we take the one whose windows are least likely in ordinary text.
import { ANY_BYTE, flagsOf, unionOf } from "./byte-set.js";
import { lengthsTo, postorder, reachable, successors } from "./graph.js";
import { Assertion, Op, type Program } from "./program.js";
import { chancesOf, SURE_BYTES, type Window, windowsAt } from "./windows.js";

export interface Prefilter {
  readonly nodes: readonly number[];
  /** The *lead* is what a match holds before it first reaches the cut. */
  readonly minPrefix: number;
  readonly maxPrefix: number;
  readonly prefixFlags: Uint8Array;
  /** 1 if the windows start a byte before the cut, with the other side of a `\b`. Else 0. */
  readonly lookBehind: number;
}

/** Rarer than this is as good as never, and then an earlier cut is better. */
const RARE_ENOUGH = 1e-8;
/** A cut at the start needs no search backwards, which is worth this many times the candidates. */
const START_BONUS = 20;
/** And so is a cut of one node, rather than several. */
const SIMPLICITY_BONUS = 3;
/** With candidates denser than this, it is cheaper to run the automaton over all the text. */
const TOO_COMMON = 0.25;
/** Commoner than this, and a window is better for giving up its last byte to a word boundary before it. */
const COMMON = 1e-6;
const MAX_CUT_NODES = 64;
const SHORT_LEAD_BYTES = 9;
const WORD_LEAD_COST = 1e-6;
const SENTENCE_LEAD_COST = 1e-3;

/** The best cut of the paths from a node to the match, and the next node that all those paths share. */
interface Choice {
  readonly cut: readonly number[];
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
 * A long lead has a price too, since it is read backwards at each candidate and at the end of each block.
 * It is given here as the chance of a window that would cost as much.
 */
function leadCosts(program: Program, order: readonly number[]): Float64Array {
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
    if (!afterLoop.has(node) && bytes <= SHORT_LEAD_BYTES) return 0;
    return afterWords.has(node) && afterSpaces.has(node) ? SENTENCE_LEAD_COST : WORD_LEAD_COST;
  });
}

function cheapestCut(program: Program, chances: Float64Array): Choice | undefined {
  if (chances[program.start] <= RARE_ENOUGH * START_BONUS)
    return { cut: [program.start], cost: RARE_ENOUGH, meeting: undefined, depth: 0 };
  const order = postorder(program, [program.start], () => false);
  const leads = leadCosts(program, order);
  const costOf = (cut: readonly number[]): number =>
    cut.reduce((sum, node) => sum + Math.max(chances[node], RARE_ENOUGH) + leads[node], 0);
  // An edge that closes a loop leads to no choice yet, and needs none: a match must also leave the loop.
  const choices = new Array<Choice | undefined>(program.op.length);
  for (const node of order) {
    if (program.op[node] === Op.Match) choices[node] = { cut: [node], cost: 1, meeting: undefined, depth: 0 };
    const [one, other] = successors(program, node)
      .map((successor) => choices[successor])
      .filter((choice) => choice !== undefined);
    if (!one) continue;
    const meeting = other ? firstShared(one, other) : one;
    let cut = meeting.cut;
    if (other && one.cut !== cut && other.cut !== cut) {
      const both = [...new Set([...one.cut, ...other.cut])];
      if (both.length <= MAX_CUT_NODES && costOf(both) * SIMPLICITY_BONUS < meeting.cost) cut = both;
    }
    if (costOf([node]) <= costOf(cut) * (node === program.start ? START_BONUS : 1)) cut = [node];
    choices[node] = { cut, cost: costOf(cut), meeting, depth: meeting.depth + 1 };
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
export function choosePrefilter(program: Program): { prefilter: Prefilter; windows: Window[] } | undefined {
  const chances = chancesOf(program);
  const choice = cheapestCut(program, chances[SURE_BYTES]);
  if (!choice || choice.cost >= TOO_COMMON) return undefined;
  const { cut } = choice;
  const inCut = (node: number): boolean => cut.includes(node);
  const lead = reachable(program, [program.start], inCut).filter(
    (node) => !inCut(node) && program.op[node] === Op.Byte,
  );
  const leadSet = unionOf([...new Set(lead.map((node) => program.sets[program.arg[node]]))]);
  const { least, most } = lengthsTo(program, inCut);
  const windows = windowsAt(program, cut, chances);
  const atBoundary = cut.every(
    (node) => program.op[node] === Op.Assert && program.arg[node] === Assertion.WordBoundary,
  );
  const lookBehind = atBoundary && choice.cost > COMMON ? 1 : 0;
  return {
    prefilter: { nodes: cut, minPrefix: least, maxPrefix: most, prefixFlags: flagsOf(leadSet), lookBehind },
    windows: lookBehind ? windows.flatMap(behindBoundary) : windows,
  };
}
