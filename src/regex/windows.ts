// A *window* is a short sequence of byte sets, such as `g h p _ [alnum] [alnum] [alnum] [alnum]`.
// All that a program can read from some node on starts with one of a few of them.
import { type ByteSet, unionOf } from "./byte-set.js";
import { setChance } from "./frequency.js";
import { postorder, reachable } from "./graph.js";
import { Assertion, branches, Op, type Program, REACH_BYTES, WINDOW_BYTES } from "./program.js";

/** Any bytes may follow a window's last set. The text is taken to go on with line feeds after its end. */
export type Window = readonly ByteSet[];

/** By length and node: the chance that ordinary text goes on for that long as the program would from there. */
export type Chances = readonly Float64Array[];

/** The search reads pairs, so at an odd offset it misses a window's last byte. */
export const SURE_BYTES = WINDOW_BYTES - 1;
const MAX_WINDOWS = 256;
/** One window may stand for several, if it is at most this many times as likely as they are. */
const BLUR = 3;
const EARLY_END_BLUR = 1.05;
const VAGUE_BYTES = 200;
const NEGLIGIBLE = 1e-12;
/** A quote counts as an end too, so that one search can tell which strings of a JSON document may hold a match. */
const LINE_END_BYTES = '\n\x1b"';

function endsLine(program: Program, node: number): boolean {
  return program.op[node] === Op.Assert && (program.arg[node] & (Assertion.LineEnd | Assertion.TextEnd)) !== 0;
}

export function chancesOf(program: Program): Chances {
  const { op, next, arg } = program;
  const setChances = program.sets.map(setChance);
  const order = postorder(program, op.keys(), (node) => op[node] === Op.Byte);
  const byLength = [new Float64Array(op.length).fill(1)];
  for (let length = 1; length <= SURE_BYTES; length++) {
    const shorter = byLength[length - 1];
    const chances = new Float64Array(op.length);
    // A window must start within the text, so none may open with its end.
    const lineEndChance = length < SURE_BYTES ? setChance(LINE_END_BYTES) : 1;
    for (const node of order) {
      if (op[node] === Op.Byte) chances[node] = setChances[arg[node]] * shorter[next[node]];
      else if (branches(op[node])) chances[node] = Math.min(1, chances[next[node]] + chances[arg[node]]);
      else if (op[node] === Op.Match) chances[node] = 1;
      else if (op[node] !== Op.Fail) chances[node] = endsLine(program, node) ? lineEndChance : chances[next[node]];
    }
    byLength.push(chances);
  }
  return byLength;
}

/** The ways on from some nodes: a set's number, or -1 for a line's end, and where it leads. None if a match may end here. */
function stepsFrom(program: Program, nodes: readonly number[]): Map<number, number[]> | undefined {
  const { op, next, arg } = program;
  const steps = new Map<number, number[]>();
  for (const node of reachable(program, nodes, (node) => op[node] === Op.Byte || endsLine(program, node))) {
    if (op[node] === Op.Match) return undefined;
    if (op[node] === Op.Byte) steps.get(arg[node])?.push(next[node]) ?? steps.set(arg[node], [next[node]]);
    else if (endsLine(program, node)) steps.set(-1, [op.indexOf(Op.Match)]);
  }
  return steps;
}

/** The one window that stands for all that can follow the nodes. */
export function blurredWindow(program: Program, from: readonly number[], length: number): Window {
  const window: ByteSet[] = [];
  for (let nodes = from; window.length < length; ) {
    const steps = stepsFrom(program, nodes);
    if (!steps) break;
    window.push(unionOf([...steps.keys()].map((set) => program.sets[set] ?? LINE_END_BYTES)));
    // After a set that takes nearly anything, the paths have drifted apart and say no more.
    if (window.length > WINDOW_BYTES && window[window.length - 1].length > VAGUE_BYTES) break;
    nodes = steps.size === 1 ? [...steps.values()][0] : [...steps.values()].flat();
  }
  return window;
}

function chanceOf(window: Window): number {
  return window.reduce((chance, set) => chance * setChance(set), 1);
}

/**
 * Whether the first choice in a window is between a word's end and its next letter, with nothing sure after it. For
 * `https? .`, the window `h t t p [s ]` would let each URL through. The prior does not know how likely that `s` is.
 */
function mixesWordEnds(window: Window): boolean {
  const choice = window.findIndex((set) => set.length > 2);
  if (choice < 0 || !(window[choice + 1]?.length > VAGUE_BYTES)) return false;
  return window[choice].includes(" ") && /^[^a-z]*[a-z]{1,4}[^a-z]*$/.test(window[choice]);
}

/** Windows for all that can follow some nodes. Paths get windows of their own until blurring them would lose little. */
export function windowsAt(program: Program, from: readonly number[], chances: Chances): Window[] {
  const windows: Window[] = [];
  const paths = from.map((node): [Window, number[]] => [[], [node]]);
  for (let path = paths.shift(); path; path = paths.shift()) {
    const [head, nodes] = path;
    const rest = blurredWindow(program, nodes, SURE_BYTES - head.length);
    const sharp = nodes.reduce((sum, node) => sum + chances[SURE_BYTES - head.length][node], 0);
    // A path that ends early would cut all the others short.
    const blur = head.length + rest.length < SURE_BYTES ? EARLY_END_BLUR : BLUR;
    const worthSplitting =
      (chanceOf(rest) > sharp * blur || mixesWordEnds(rest)) && chanceOf(head) * chanceOf(rest) > NEGLIGIBLE;
    const steps = worthSplitting ? stepsFrom(program, nodes) : undefined;
    if (!steps || windows.length + paths.length + steps.size > MAX_WINDOWS)
      windows.push([...head, ...blurredWindow(program, nodes, REACH_BYTES - head.length)]);
    else for (const [set, targets] of steps) paths.push([[...head, program.sets[set] ?? LINE_END_BYTES], targets]);
  }
  return windows;
}
