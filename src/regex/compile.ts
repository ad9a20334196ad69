import { type ByteSet, membersOf, unionOf } from "./byte-set.js";
import { type Lengths, lengthsTo, reachable } from "./graph.js";
import { stripLeadIns } from "./lead-in.js";
import { type Character, numbered } from "./numbering.js";
import { Code, type Instruction, type Parsed, parse, patternError, rangesOf, TOO_LARGE } from "./parse.js";
import { Assertion, type Capture, type LeadIn, Neighbour, neighbourOf, Op, type Program } from "./program.js";
import { type Utf8State, utf8Class } from "./utf8-class.js";

/** Room for `.{0,1000}` several times over, or `\pL{0,100}`. It bounds the work of one step of the NFA. */
const MAX_NODES = 200_000;
const LOOKS_BACK = Assertion.LineStart | Assertion.TextStart | Assertion.WordBoundary | Assertion.NoWordBoundary;

/** Rules read the visible text, which has no ESC. Where they read inside sequences, each ESC ends a line. */
function withEscapeAsLineFeed(set: ByteSet): ByteSet {
  return set.includes("\n") ? unionOf([set, "\x1b"]) : set.replace("\x1b", "");
}

/** Turns instructions over code points into nodes over bytes. */
class Lowering {
  readonly op: number[] = [];
  readonly next: number[] = [];
  readonly arg: number[] = [];
  readonly sets = new Map<ByteSet, number>();
  readonly characters = new Map<number, Character>();
  readonly entrances = new Map<number, number>();
  private readonly nodeOf = new Map<number, number>();
  private readonly instructions: readonly Instruction[];
  private readonly keepsGroup: (group: number) => boolean;

  constructor(instructions: readonly Instruction[], keepsGroup: (group: number) => boolean) {
    this.instructions = instructions;
    this.keepsGroup = keepsGroup;
  }

  /** Lowers all that can be reached from the instruction, and returns its node. */
  lower(start: number): number {
    const first = this.reserve(start);
    // Filling a node reserves its successors, which the iterator then reaches too.
    for (const [at, node] of this.nodeOf) this.fill(node, this.instructions[at]);
    return first;
  }

  private reserve(from: number): number {
    let at = from;
    while (this.doesNothing(this.instructions[at])) at = this.instructions[at].out;
    const node = this.nodeOf.get(at) ?? this.add();
    this.nodeOf.set(at, node);
    this.entrances.set(node, (this.entrances.get(node) ?? 0) + 1);
    return node;
  }

  private doesNothing({ op, arg }: Instruction): boolean {
    return op === Code.Nop || (op === Code.Capture && !this.keepsGroup(arg >> 1));
  }

  private add(): number {
    if (this.op.length === MAX_NODES) throw patternError(TOO_LARGE);
    return this.set(this.op.length, Op.Fail, 0, 0);
  }

  private set(node: number, op: number, next: number, arg: number): number {
    this.op[node] = op;
    this.next[node] = next;
    this.arg[node] = arg;
    return node;
  }

  private fill(node: number, instruction: Instruction): void {
    const { op, out, arg } = instruction;
    if (op >= Code.Rune) this.fillCharacter(node, utf8Class(rangesOf(instruction)), this.reserve(out));
    else if (op === Code.Alt) this.set(node, Op.Split, this.reserve(out), this.reserve(arg));
    else if (op === Code.EmptyWidth) this.set(node, Op.Assert, this.reserve(out), arg);
    else if (op === Code.Capture) this.set(node, arg & 1 ? Op.Close : Op.Open, this.reserve(out), arg >> 1);
    else if (op === Code.Match) this.set(node, Op.Match, 0, 0);
  }

  private fillCharacter(node: number, kind: Utf8State, exit: number): void {
    const placed = new Map<Utf8State, number>();
    this.fillState(node, kind, exit, placed);
    this.characters.set(node, { kind, targets: [...placed.values(), exit].slice(1) });
  }

  private fillState(node: number, state: Utf8State, exit: number, placed: Map<Utf8State, number>): number {
    placed.set(state, node);
    let slot = node;
    if (state.truncates) {
      slot = this.add();
      this.set(node, Op.Split, slot, this.set(this.add(), Op.Assert, exit, Assertion.CharacterEnd));
    }
    state.edges.forEach(({ set: members, target }, index) => {
      const set = withEscapeAsLineFeed(members);
      if (!this.sets.has(set)) this.sets.set(set, this.sets.size);
      const next = target ? (placed.get(target) ?? this.fillState(this.add(), target, exit, placed)) : exit;
      const isLast = index === state.edges.length - 1;
      const edge = this.set(isLast ? slot : this.add(), Op.Byte, next, this.sets.get(set) as number);
      if (!isLast) slot = this.arg[this.set(slot, Op.Switch, edge, this.add())];
    });
    return node;
  }
}

function byteClasses(sets: readonly ByteSet[]): Pick<Program, "classOf" | "classCount" | "accepts"> {
  const signatures = Array.from({ length: 256 }, (_, byte) => neighbourOf(byte));
  let fresh = Object.keys(Neighbour).length;
  for (const set of sets) {
    const split: number[] = [];
    for (const byte of membersOf(set)) signatures[byte] = split[signatures[byte]] ??= fresh++;
  }
  const distinct = [...new Set(signatures)];
  const classOf = Uint8Array.from(signatures, (signature) => distinct.indexOf(signature));
  const accepts = new Uint8Array(sets.length * distinct.length);
  sets.forEach((set, index) => {
    for (const byte of membersOf(set)) accepts[index * distinct.length + classOf[byte]] = 1;
  });
  return { classOf, classCount: distinct.length, accepts };
}

function assemble(lowering: Lowering, from: number, hides: Program["hides"], leadIns: LeadIn[] = []): Program {
  const start = lowering.lower(from);
  const sets = [...lowering.sets.keys()];
  const assertions = lowering.op.reduce((all, op, node) => (op === Op.Assert ? all | lowering.arg[node] : all), 0);
  return {
    sets,
    ...numbered(lowering, start),
    ...byteClasses(sets),
    assertions,
    looksBack: (assertions & LOOKS_BACK) !== 0,
    hides,
    leadIns,
  };
}

function groupNumber({ groupCount, groupNames }: Parsed, capture: number | string): number {
  const group = typeof capture === "string" && Object.hasOwn(groupNames, capture) ? groupNames[capture] : capture;
  if (typeof group === "string" || group > groupCount) throw patternError(`the pattern has no group ${capture}`);
  return group;
}

/** Whether some match has no group with a byte in it. */
function mayLackGroup(program: Program): boolean {
  const opensEmpty = (open: number): boolean =>
    reachable(program, [open], (node) => program.op[node] === Op.Byte).some((node) => program.op[node] === Op.Close);
  const passed = reachable(program, [program.start], (node) => program.op[node] === Op.Open && !opensEmpty(node));
  return passed.some((node) => program.op[node] === Op.Match);
}

/** `strict` forbids moving the match's start, for rules that test it. */
export function compilePattern(pattern: string, capture: Capture = 0, strict = false): Program {
  const parsed = parse(pattern);
  const chosen = typeof capture === "object" ? undefined : groupNumber(parsed, capture);
  const lowering = (): Lowering => new Lowering(parsed.instructions, (group) => group === (chosen ?? group));
  const { start, leadIns } = stripLeadIns(parsed.instructions, parsed.start);

  let program = assemble(lowering(), start, "group", leadIns);
  const hasGroup = program.op.includes(Op.Open);
  const hides = !hasGroup && !chosen ? "match" : !chosen && mayLackGroup(program) ? "group or match" : "group";
  // A rest that can be empty would match where the whole pattern, with its lead-in, does not.
  const keepsLeadIn = leadIns.length > 0 && (hides !== "group" || strict || matchLengths(program).least === 0);
  program = keepsLeadIn ? assemble(lowering(), parsed.start, hides) : Object.assign(program, { hides });
  if (matchLengths(program).most <= 0) throw patternError("the pattern matches nothing but the empty string");
  return program;
}

/** Compiles a pattern that is only asked whether, and how far, it matches. */
export function compileTest(pattern: string): Program {
  const { instructions, start } = parse(pattern);
  return assemble(new Lowering(instructions, () => false), start, "nothing");
}

export function matchLengths(program: Program): Lengths {
  return lengthsTo(program, (node) => program.op[node] === Op.Match);
}
