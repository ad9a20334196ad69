import { isBlank } from "../bytes.js";
import { type ByteSet, membersOf } from "./byte-set.js";
import { reachable } from "./graph.js";
import { Op, type Program } from "./program.js";

/** One character, in either case. */
function isFixed(set: ByteSet): boolean {
  const members = membersOf(set);
  return members.length === 1 || (members.length === 2 && members[0] >= 0x41 && members[0] + 0x20 === members[1]);
}

/** Where the pattern's own fixed opening text ends, in a match that starts at `from`. Blanks are not counted. */
export function fixedOpeningEnd(
  program: Program,
  text: Uint8Array,
  from: number,
  to: number,
  maxBytes: number,
): number {
  const { op, next, arg, sets } = program;
  let nodes = [program.start];
  let room = maxBytes;
  for (let at = from; at < to; at++) {
    const blank = isBlank(text[at]);
    if (!blank && room-- === 0) return at;
    const edges = reachable(program, nodes, (node) => op[node] === Op.Byte).filter(
      (node) => op[node] === Op.Byte && membersOf(sets[arg[node]]).includes(text[at]),
    );
    // If a class takes the byte too, it may be part of a value.
    if (edges.length === 0 || !(blank || edges.every((node) => isFixed(sets[arg[node]])))) return at;
    nodes = edges.map((node) => next[node]);
  }
  return to;
}
