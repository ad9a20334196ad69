// A block's *tail* is its last bytes, where a match may have begun whose window is not whole, so that the prefilter
// cannot report it. One automaton for all the rules, built as it is used, says what has begun at a place.
import { isAlphanumeric, isContinuation } from "../../bytes.js";
import { spend } from "../../meter.js";
import { reachable } from "../../regex/graph.js";
import { assertionsBetween } from "../../regex/nfa.js";
import { Neighbour, neighbourOf, Op, WINDOW_BYTES } from "../../regex/program.js";
import { MARK_REACH_BYTES } from "../simd/layout.js";
import { isWordStart, MARKS } from "./block.js";
import type { Rule } from "./rule-set.js";

export const TAIL_BYTES = 16;
/** In place of a number of bytes, for what hides nothing so far. */
const NOT_YET = 2 ** 20;

/** The matches that some bytes have begun, and whose windows may not be whole. */
export interface Begun {
  readonly rules: readonly number[];
  /** How many of the bytes none of them would hide. */
  readonly freeBytes: number;
  /** Whether one may be complete, which only a run can tell. */
  readonly mayMatch: boolean;
}

/** Where the earliest match in progress began, and the first byte that any could hide. */
export interface Bounds {
  earliest: number;
  hold: number;
}

/** Where some of one rule's matches have got to in its program. */
interface Progress {
  readonly rule: number;
  readonly nodes: readonly number[];
  readonly freeBytes: number;
}

interface State extends Begun {
  readonly progress: readonly Progress[];
  /** The kind of `Neighbour` that was read last. */
  readonly before: number;
  /** Whether a match has grown so long that its window is whole, and was left to the prefilter. */
  readonly needsPrefilter: boolean;
}

const [UNKNOWN, NOTHING] = [0, 1];
/** A walk begins in one of these, by the kind of `Neighbour` before it. The last is for the inside of a word. */
const FIRST_ROOT = 2;
const IN_WORD = Neighbour.Edge + 1;
/** By the byte before, where a word starts. */
const ROOTS = Uint8Array.from(
  { length: 256 },
  (_, byte) => FIRST_ROOT + (isContinuation(byte) ? Neighbour.Other : neighbourOf(byte)),
);
/** The same where there is no mark near. */
const PLAIN_ROOTS = ROOTS.map((root, byte) => (isAlphanumeric(byte) ? FIRST_ROOT + IN_WORD : root));
const NEAR_MARKS = (1 << MARK_REACH_BYTES) - 1;
/** The table takes 512 bytes for each. */
const MAX_STATES = 4096;
/** In `a.{0,50}x.{0,50}end` each `x` adds a node, so few texts would share a state. Past its first bytes, a match that has more is left to a run. */
const [FIRST_BYTES, MAX_NODES] = [4, 4];
const [RULE_STEPS, NODE_STEPS] = [20, 100];

/** How long a match can be before its window is whole. */
export function openingBytesOf({ prefilter }: Rule): number {
  return prefilter ? prefilter.maxPrefix + WINDOW_BYTES - 1 : 0;
}

/** Scratch. */
export class TailTable {
  private readonly rules: readonly Rule[];
  private next = new Uint16Array(0);
  private states: State[] = [];
  private numbers = new Map<string, number>();

  constructor(rules: readonly Rule[]) {
    this.rules = rules;
    this.clear();
  }

  /** What the range begins. The text starts at `textStart`. */
  begunBy(text: Uint8Array, from: number, to: number, textStart: number, startsWord: boolean): Begun {
    const state = this.walk(startsWord ? wordRoot(text, from, textStart) : FIRST_ROOT + IN_WORD, text, from, to);
    return this.states[state];
  }

  /**
   * Lowers the bounds for what begins from `from` on, and is still in progress at `to`. Returns false if a match may be
   * complete, or if one needs the prefilter and the text was not `prefiltered`. This is most of what a short chunk costs.
   */
  bound(bounds: Bounds, text: Uint8Array, from: number, to: number, textStart: number, prefiltered: boolean): boolean {
    let marks = 0;
    for (let at = Math.max(from - MARK_REACH_BYTES, 0); at < from; at++) marks = (marks << 1) | MARKS[text[at]];
    // Past the hold too: an escape that came late would find the text before it sent, or its line ended.
    for (let start = from; start < to; marks = (marks << 1) | MARKS[text[start++]]) {
      if (isContinuation(text[start])) continue;
      const isSpecial = start === 0 || ((marks & NEAR_MARKS) !== 0 && isWordStart(text, start));
      const root = isSpecial ? wordRoot(text, start, textStart) : PLAIN_ROOTS[text[start - 1]];
      const state = knownWalk(this.next, root, text, start, to) || this.walk(root, text, start, to);
      if (state === NOTHING) continue;
      const { rules, freeBytes, mayMatch, needsPrefilter } = this.states[state];
      if (mayMatch || (needsPrefilter && !prefiltered)) return false;
      if (rules.length === 0) continue;
      bounds.earliest = Math.min(bounds.earliest, start);
      bounds.hold = Math.min(bounds.hold, start + freeBytes);
    }
    return true;
  }

  private walk(root: number, text: Uint8Array, from: number, to: number): number {
    if (this.states.length + to - from > MAX_STATES) this.clear();
    let state = root;
    for (let at = from; at < to && state !== NOTHING; at++)
      state = this.next[(state << 8) + text[at]] || this.explore(state, at - from, text[at]);
    return state;
  }

  private clear(): void {
    this.next = new Uint16Array(64 << 8).fill(UNKNOWN).fill(NOTHING, NOTHING << 8, FIRST_ROOT << 8);
    this.numbers = new Map([["", NOTHING]]);
    const nothing = stateOf([], Neighbour.Other);
    const roots = Array.from({ length: IN_WORD }, (_, before) => stateOf([], before));
    this.states = [nothing, nothing, ...roots, stateOf([], Neighbour.Word)];
  }

  /** The matches that may begin with the byte, before they have read it. */
  private beginnings(byte: number, startsWord: boolean): Progress[] {
    const character = String.fromCharCode(byte);
    const begun: Progress[] = [];
    spend(this.rules.length * RULE_STEPS);
    for (let rule = 0; rule < this.rules.length; rule++) {
      const { program, wordStart, firstBytes } = this.rules[rule];
      if ((startsWord || !wordStart) && firstBytes.includes(character))
        begun.push({ rule, nodes: [program.start], freeBytes: program.hides === "group" ? NOT_YET : 0 });
    }
    return begun;
  }

  private explore(from: number, place: number, byte: number): number {
    const { progress, before } = this.states[from];
    const neighbour = neighbourOf(byte);
    const holds = assertionsBetween(before, neighbour);
    const begun = place === 0 ? this.beginnings(byte, from !== FIRST_ROOT + IN_WORD) : progress;
    const young = begun.filter(({ rule }) => place < openingBytesOf(this.rules[rule]));
    const needsPrefilter = this.states[from].needsPrefilter || young.length < begun.length;
    const next = young.flatMap((each) => this.step(each, place, byte, holds));
    const parts = next.map(({ rule, nodes, freeBytes }) => `${place} ${neighbour} ${rule} ${freeBytes} ${nodes}`);
    const key = (needsPrefilter ? "+" : "") + parts.join(";");
    const state = this.numbers.get(key) ?? this.add(key, next, neighbour, needsPrefilter);
    this.next[(from << 8) + byte] = state;
    return state;
  }

  /** A match that is complete stays where it is. One that opens its capture at this byte parts from the others. */
  private step({ rule, nodes, freeBytes }: Progress, place: number, byte: number, holds: number): Progress[] {
    const { program } = this.rules[rule];
    const { op, next, arg, accepts, classOf, classCount } = program;
    const opens = (node: number): boolean => op[node] === Op.Open && freeBytes === NOT_YET;
    const stopsAt = (node: number): boolean =>
      op[node] === Op.Byte || opens(node) || (op[node] === Op.Assert && (arg[node] & ~holds) !== 0);
    const met = reachable(program, nodes, stopsAt);
    spend(met.length * NODE_STEPS);
    const taken = new Set<number>();
    for (const node of met) {
      if (op[node] === Op.Match) taken.add(node);
      else if (op[node] === Op.Byte && accepts[arg[node] * classCount + classOf[byte]]) taken.add(next[node]);
    }
    const opened = met.filter(opens);
    const kept = place >= FIRST_BYTES && taken.size > MAX_NODES ? [op.indexOf(Op.Match)] : [...taken];
    return [
      ...(kept.length > 0 ? [{ rule, nodes: kept, freeBytes }] : []),
      ...(opened.length > 0 ? this.step({ rule, nodes: opened, freeBytes: place }, place, byte, holds) : []),
    ];
  }

  private add(key: string, progress: Progress[], before: number, needsPrefilter: boolean): number {
    const mayMatch = progress.some(({ rule, nodes }) => {
      const { program } = this.rules[rule];
      const met = reachable(program, nodes, (node) => program.op[node] === Op.Byte);
      spend(met.length * NODE_STEPS);
      return met.some((node) => program.op[node] === Op.Match);
    });
    const state = this.states.push(stateOf(progress, before, mayMatch, needsPrefilter)) - 1;
    this.numbers.set(key, state);
    if (state << 8 === this.next.length) {
      const grown = new Uint16Array(this.next.length * 2);
      grown.set(this.next);
      this.next = grown;
    }
    return state;
  }
}

/** As `walk`, but it gives up with UNKNOWN at a step that has not been explored. With no call in it, it is faster. */
function knownWalk(next: Uint16Array, root: number, text: Uint8Array, from: number, to: number): number {
  let state = next[(root << 8) | text[from]];
  for (let at = from + 1; at < to && state > NOTHING; at++) state = next[(state << 8) | text[at]];
  return state;
}

function wordRoot(text: Uint8Array, at: number, textStart: number): number {
  if (at > 0) return ROOTS[text[at - 1]];
  return FIRST_ROOT + (at === textStart ? Neighbour.Edge : Neighbour.Other);
}

function stateOf(progress: readonly Progress[], before: number, mayMatch = false, needsPrefilter = false): State {
  return {
    rules: [...new Set(progress.map(({ rule }) => rule))],
    freeBytes: progress.reduce((least, { freeBytes }) => Math.min(least, freeBytes), NOT_YET),
    mayMatch,
    progress,
    before,
    needsPrefilter,
  };
}
