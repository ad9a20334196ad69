// A block's *tail* is its last bytes, where a match may have begun whose window is not whole, so that the prefilter
// cannot report it. A table, built as it is used, says which rules' matches can begin with some bytes.
import { spend } from "../../meter.js";
import { reachable } from "../../regex/graph.js";
import { isFixed } from "../../regex/opening.js";
import type { Prefilter } from "../../regex/prefilter.js";
import { Op, type Program, WINDOW_BYTES } from "../../regex/program.js";
import { blurredWindow, type Window } from "../../regex/windows.js";

export const TAIL_BYTES = 16;
/** Nearly every start fails within this many bytes. */
export const MAX_POSTPONED_BYTES = 3;

/** How one rule's matches begin. */
export interface Opening {
  /** The bytes that a match may have at each place. Any may follow the last. */
  readonly sets: Window;
  /** How long a match can be before its window is whole. It may be more than the tail. */
  readonly maxBytes: number;
  /** For this many bytes a match cannot end, and hides either nothing or only the pattern's own fixed text. */
  readonly quietBytes: number;
}

export function openingOf(program: Program, prefilter: Prefilter | undefined): Opening {
  const maxBytes = prefilter ? prefilter.maxPrefix + WINDOW_BYTES - 1 : 0;
  const sets = blurredWindow(program, [program.start], Math.min(maxBytes, TAIL_BYTES));
  return { sets, maxBytes, quietBytes: quietBytesOf(program) };
}

function quietBytesOf(program: Program): number {
  const { op, next, arg, sets, hides } = program;
  let nodes = [program.start];
  for (let bytes = 0; ; bytes++) {
    const met = reachable(program, nodes, (node) => op[node] === Op.Byte);
    if (met.some((node) => op[node] === Op.Match)) return bytes - 1;
    const edges = met.filter((node) => op[node] === Op.Byte);
    const isQuiet =
      hides === "group" ? met.every((node) => op[node] !== Op.Open) : edges.every((node) => isFixed(sets[arg[node]]));
    if (!isQuiet || bytes === MAX_POSTPONED_BYTES) return bytes;
    nodes = edges.map((node) => next[node]);
  }
}

export function allowsAt({ sets }: Opening, place: number, byte: number): boolean {
  return place >= sets.length || sets[place].includes(String.fromCharCode(byte));
}

const [UNKNOWN, NOBODY, EVERYBODY] = [0, 1, 2];
/** The table takes 512 bytes for each. */
const MAX_STATES = 4096;
const RULE_STEPS = 40;

/** Scratch. A state is a list of rules and a number of bytes. */
export class TailTable {
  private readonly openings: readonly Opening[];
  private next = new Uint16Array(0);
  private rules: (readonly number[])[] = [];
  private states = new Map<string, number>();

  constructor(openings: readonly Opening[]) {
    this.openings = openings;
    this.clear();
  }

  /** The rules that may have a match which begins with these bytes, and whose window is not whole by their end. */
  rulesOpenedBy(text: Uint8Array, from: number, to: number): readonly number[] {
    if (this.rules.length > MAX_STATES - TAIL_BYTES) this.clear();
    let state = EVERYBODY;
    for (let at = from; at < to && state !== NOBODY; at++)
      state = this.next[(state << 8) + text[at]] || this.explore(state, at - from, text[at]);
    return this.rules[state];
  }

  private clear(): void {
    this.next = new Uint16Array(64 << 8).fill(UNKNOWN);
    this.rules = [[], [], [...this.openings.keys()]];
    this.states = new Map();
  }

  private explore(from: number, place: number, byte: number): number {
    const { openings } = this;
    spend(this.rules[from].length * RULE_STEPS);
    const rules = this.rules[from].filter(
      (rule) => place < openings[rule].maxBytes && allowsAt(openings[rule], place, byte),
    );
    const key = `${place} ${rules}`;
    const state = rules.length === 0 ? NOBODY : (this.states.get(key) ?? this.rules.push(rules) - 1);
    this.states.set(key, state);
    if (state << 8 === this.next.length) {
      const grown = new Uint16Array(this.next.length * 2);
      grown.set(this.next);
      this.next = grown;
    }
    this.next[(from << 8) + byte] = state;
    return state;
  }
}
