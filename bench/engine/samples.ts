// Texts made from a rule's own automaton, so that no rule needs an input written for it.

import { isAlphanumeric } from "../../dist/bytes.js";
import { membersOf } from "../../dist/regex/byte-set.js";
import { postorder, successors } from "../../dist/regex/graph.js";
import { Op } from "../../dist/regex/program.js";
import type { Rule } from "../../dist/search/rules/rule-set.js";

export interface Sample {
  /** A shortest match, with random letters and digits wherever there is a choice. Assertions are not looked at. */
  readonly match: string;
  /** Its text up to the end of the literal that the search waits for. */
  readonly opening: string;
}

export function sampleOf({ program, prefilter }: Rule, random: (bound: number) => number): Sample {
  const { op, arg, sets } = program;
  const printable = (node: number): number[] =>
    membersOf(sets[arg[node]]).filter((byte) => byte >= 0x20 && byte < 0x7f);
  const distance = new Float64Array(op.length).fill(Infinity);
  for (const node of postorder(program, [program.start], () => false)) {
    const own = op[node] === Op.Byte ? (printable(node).length > 0 ? 1 : 100) : op[node] === Op.Assert ? 2 : 0;
    distance[node] =
      op[node] === Op.Match ? 0 : own + Math.min(...successors(program, node).map((next) => distance[next]));
  }
  let match = "";
  let opening: string | undefined;
  let atLiteral = false;
  for (let node = program.start; op[node] !== Op.Match; ) {
    atLiteral ||= prefilter?.nodes.includes(node) ?? true;
    if (op[node] === Op.Byte) {
      const all = printable(node).length > 0 ? printable(node) : membersOf(sets[arg[node]]);
      const choices = all.some(isAlphanumeric) ? all.filter(isAlphanumeric) : all;
      if (atLiteral && all.length > 2 && match.length > 1) opening ??= match;
      match += String.fromCharCode(choices[random(choices.length)]);
    }
    node = successors(program, node).reduce((best, next) => (distance[next] < distance[best] ? next : best));
  }
  return { match, opening: opening ?? match.slice(0, -1) };
}
