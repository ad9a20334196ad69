// Walks over a program's nodes. None recurses, since a program may be a chain of many thousands.
import { branches, Op, type Program } from "./program.js";

export function successors({ op, next, arg }: Program, node: number): number[] {
  if (branches(op[node])) return [next[node], arg[node]];
  return op[node] === Op.Match || op[node] === Op.Fail ? [] : [next[node]];
}

/** The nodes met on the way from `roots`. A node where `stopsAt` holds is listed, and not left. */
export function reachable(program: Program, roots: Iterable<number>, stopsAt: (node: number) => boolean): number[] {
  const seen = new Set(roots);
  for (const node of seen) {
    if (!stopsAt(node)) for (const successor of successors(program, node)) seen.add(successor);
  }
  return [...seen];
}

/** As `reachable`, with each node after its successors, but for those that it reaches by closing a loop. */
export function postorder(program: Program, roots: Iterable<number>, stopsAt: (node: number) => boolean): number[] {
  const order: number[] = [];
  const entered = new Uint8Array(program.op.length);
  const stack = [...roots];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (node < 0) order.push(~node);
    else if (!entered[node]) {
      entered[node] = 1;
      stack.push(~node);
      if (!stopsAt(node)) stack.push(...successors(program, node));
    }
  }
  return order;
}

/** The bytes on the paths from the start to a goal. With no such path, `most` is negative. */
export interface Lengths {
  readonly least: number;
  readonly most: number;
  readonly mostWithoutLoops: number;
}

export function lengthsTo(program: Program, isGoal: (node: number) => boolean): Lengths {
  const least = new Float64Array(program.op.length).fill(Infinity);
  const most = new Float64Array(program.op.length).fill(-Infinity);
  const done = new Uint8Array(program.op.length);
  let loops = false;
  for (const node of postorder(program, [program.start], isGoal)) {
    if (isGoal(node)) least[node] = most[node] = 0;
    else {
      const consumed = program.op[node] === Op.Byte ? 1 : 0;
      for (const successor of successors(program, node)) {
        loops ||= !done[successor];
        least[node] = Math.min(least[node], least[successor] + consumed);
        most[node] = Math.max(most[node], most[successor] + consumed);
      }
    }
    done[node] = 1;
  }
  const mostWithoutLoops = most[program.start];
  const endless = loops && program.op.includes(Op.Byte) && mostWithoutLoops >= 0;
  return { least: least[program.start], most: endless ? Infinity : mostWithoutLoops, mostWithoutLoops };
}
