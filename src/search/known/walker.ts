import { CARRIAGE_RETURN, isAlphanumeric, isBlank, LINE_FEED, SPACE } from "../../bytes.js";
import { spend } from "../../meter.js";
import { isWordStart } from "../rules/block.js";
import { Automaton } from "./automaton.js";
import type { KnownValues } from "./known-values.js";
import { dropStale, followTrails, type Lines, noteByte, openTrail, type Range } from "./lines.js";
import { COMPACT, ENCODED, HAS_LEAD, HAS_TAIL, PLAIN, WORDS } from "./spellings.js";
import { isLeaf } from "./trie.js";
import { escapeReach, isBase64, opens, readUnit, unit, VERBATIM } from "./units.js";
import { endsInEncodedRun, isPast, LOOSE_BREAK, MAY_LEAD, partialStart, startOfMatch, type Walk } from "./walk.js";

/** Joined overlaps are reported once they have grown this far, which bounds what they hold back. */
const MAX_OVERLAP_GROWTH = 4096;
/** Old symbols are dropped in batches of at least this many. */
const SPARE_SYMBOLS = 64;
/** Only a word that repeats itself has more suffixes in the trie. */
const MAX_WORD_SUFFIXES = 64;
const UNIT_STEPS = 40;
const TRAIL_STEPS = 150;
/** base64url reads as base64, which halves the needles. */
const AS_BASE64 = Uint8Array.from({ length: 256 }, (_, byte) => (byte === 0x2d ? 0x2b : byte === 0x5f ? 0x2f : byte));

/** Takes the range of each match. */
export type Found = (start: number, end: number) => void;

/** Moves walks over the text of one step, whose first byte is at stream offset `base`. */
export class Walker {
  private readonly known: KnownValues;
  private readonly automaton: Automaton;
  private readonly text: Uint8Array;
  private readonly base: number;
  private readonly last: boolean;
  private readonly found: Found;

  constructor(known: KnownValues, text: Uint8Array, base: number, last: boolean, found: Found) {
    this.known = known;
    this.automaton = Automaton.of(known.trie);
    this.text = text;
    this.base = base;
    this.last = last;
    this.found = found;
  }

  /** Settles every match whose head takes in `position` of the text. A walk's positions must come in order. */
  wake(walk: Walk, position: number): void {
    const restart = this.base + this.findRestart(walk, position);
    if (restart > walk.at) {
      this.forget(walk);
      walk.at = restart;
    }
    const end = this.base + this.text.length;
    while (walk.at < end) if (isPast(walk, this.base + position) || !this.readOn(walk)) return;
    if (this.last) this.forget(walk);
  }

  /** A place that is a whole head and a lead before `position`, and not inside an escape; or else where the walk is. */
  private findRestart({ syntax, at: walkAt }: Walk, position: number): number {
    const floor = walkAt - this.base;
    const reach = escapeReach(syntax);
    let plain = 0;
    for (let at = position - 1; at >= floor; at--) {
      const byte = this.text[at];
      if (opens(syntax, byte)) plain = 0;
      else if (!isBlank(byte) && ++plain > this.known.filter.headLength + reach) return at + reach;
    }
    return floor;
  }

  /** Reads one unit, unless the text ends inside it. */
  private readOn(walk: Walk): boolean {
    spend(walk.lines ? UNIT_STEPS + TRAIL_STEPS * walk.lines.trails.length : UNIT_STEPS);
    const start = walk.at;
    readUnit(walk.syntax, this.text, start - this.base, this.last);
    const { length, symbols, symbolCount } = unit;
    if (length === 0) return false;
    this.automaton.revisit(walk.root, walk.node, walk.depth);
    if (length > 1) walk.lastEscape = start;
    walk.at += length;

    const byte = symbols & 0xff;
    const blank = isBlank(byte);
    if (walk.lines) noteByte(walk.lines, this.known.trie, byte, blank, start);
    if (!blank) {
      this.settleTail(walk, byte);
      for (let index = 0; index < symbolCount; index++) this.feed(walk, (symbols >> (8 * index)) & 0xff, start);
    } else if (!walk.inBlanks && walk.root !== COMPACT) this.enterBlanks(walk, byte, start);
    walk.inBlanks = blank;

    this.dropOutOfReach(walk);
    if (!blank) this.takeMatches(walk);
    if (walk.lines) this.reportLines(walk, walk.lines, partialStart(walk));
    if (
      walk.overlap &&
      !walk.awaitingTail &&
      startOfMatch(walk, walk.depth, true, this.known.reach) >= walk.overlap.end
    )
      this.flushOverlap(walk);
    return true;
  }

  /** A run of blanks reads as one space. In encoded text, one that opens with a line break reads as nothing. */
  private enterBlanks(walk: Walk, blank: number, start: number): void {
    if (walk.root !== ENCODED || (blank !== LINE_FEED && blank !== CARRIAGE_RETURN)) {
      this.settleTail(walk, SPACE);
      this.feed(walk, SPACE, start);
    } else if (walk.marks.length > 0 && !endsInEncodedRun(this.text, start - this.base)) {
      walk.marks[walk.marks.length - 1] |= LOOSE_BREAK;
    }
  }

  private feed(walk: Walk, byte: number, start: number): void {
    if (walk.starts.length > 2 * walk.depth + SPARE_SYMBOLS) {
      walk.starts = walk.starts.slice(-walk.depth - 1);
      walk.marks = walk.marks.slice(-walk.depth - 1);
    }
    const symbol = walk.root === ENCODED ? AS_BASE64[byte] : byte;
    walk.starts.push(start);
    if (walk.root === ENCODED) walk.marks.push(this.known.leads[symbol] ? MAY_LEAD : 0);
    if (walk.lines) followTrails(walk.lines, this.known.trie, symbol, start, walk.at);
    this.moveTo(walk, this.automaton.step(walk.node, symbol));
  }

  private moveTo(walk: Walk, node: number): void {
    walk.node = node;
    walk.depth = this.automaton.depth(node);
  }

  private dropOutOfReach(walk: Walk): void {
    const earliest = walk.at - this.known.reach;
    if (walk.awaitingTail && walk.awaitingTail.start < earliest) this.settleTail(walk, SPACE);
    if (walk.lines) dropStale(walk.lines, earliest, walk.at);
    while (partialStart(walk) < earliest) this.moveTo(walk, this.automaton.failure(walk.node));
  }

  /** Takes what ends with the symbol that was fed last. */
  private takeMatches(walk: Walk): void {
    const { automaton } = this;
    const { trie, reach } = this.known;
    const firstLine = automaton.firstLine(walk.node);
    if (firstLine !== 0) {
      walk.lines ??= { trails: [], matched: [], afterWord: true };
      const start = startOfMatch(walk, automaton.depth(firstLine), false, reach);
      openTrail(walk.lines, trie, firstLine, { start, end: walk.at });
    }
    const match = walk.root === WORDS ? this.wordMatch(walk) : automaton.match(walk.node);
    if (match !== 0) {
      const range = { start: startOfMatch(walk, match >> 2, (match & HAS_LEAD) !== 0, reach), end: walk.at };
      walk.lastMatch = range;
      if (match & HAS_TAIL || walk.root === WORDS) walk.awaitingTail = range;
      // The verbatim walk reports a plain match that has no escape in it.
      else if (walk.root !== PLAIN || walk.syntax === VERBATIM || walk.lastEscape >= range.start)
        this.report(walk, range);
    }
    while (isLeaf(trie, walk.node)) this.moveTo(walk, automaton.failure(walk.node));
  }

  /** The longest match that starts a word. */
  private wordMatch(walk: Walk): number {
    for (let node = walk.node, tried = 0; ; node = this.automaton.failure(node), tried++) {
      const match = this.automaton.match(node);
      if (match === 0 || tried === MAX_WORD_SUFFIXES) return match;
      spend(UNIT_STEPS);
      if (isWordStart(this.text, startOfMatch(walk, match >> 2, false, this.known.reach) - this.base)) return match;
    }
  }

  /** Reports the lines that start before the offset, unless they were part of a whole value. */
  private reportLines(walk: Walk, lines: Lines, before: number): void {
    const { matched } = lines;
    const whole = walk.lastMatch;
    let count = 0;
    for (; count < matched.length && matched[count].start < before; count++) {
      const { start, end } = matched[count];
      if (!whole || start < whole.start || end > whole.end) this.found(start, end);
    }
    if (count > 0) matched.splice(0, count);
    if (matched.length === 0 && lines.trails.length === 0) walk.lines = undefined;
  }

  private settleTail(walk: Walk, next: number): void {
    const range = walk.awaitingTail;
    if (!range) return;
    walk.awaitingTail = undefined;
    if (walk.root === ENCODED && isBase64(next)) range.end = walk.at;
    if (walk.root === ENCODED || !isAlphanumeric(next)) this.report(walk, range);
  }

  private report(walk: Walk, range: Range): void {
    if (walk.overlap && range.start >= walk.overlap.end) this.flushOverlap(walk);
    if (!walk.overlap && range.start >= walk.reportedEnd) {
      this.emit(walk, range);
      return;
    }
    walk.overlap = { start: Math.min(range.start, walk.overlap?.start ?? range.start), end: range.end };
    if (range.end - walk.reportedEnd >= MAX_OVERLAP_GROWTH) this.flushOverlap(walk);
  }

  private flushOverlap(walk: Walk): void {
    if (walk.overlap) this.emit(walk, walk.overlap);
    walk.overlap = undefined;
  }

  private emit(walk: Walk, { start, end }: Range): void {
    this.found(start, end);
    walk.reportedEnd = end;
  }

  /** Ends all that is in progress, as the end of the text does. */
  private forget(walk: Walk): void {
    this.settleTail(walk, SPACE);
    this.flushOverlap(walk);
    if (walk.lines) {
      noteByte(walk.lines, this.known.trie, LINE_FEED, true, walk.at);
      this.reportLines(walk, walk.lines, walk.at);
    }
    walk.lines = undefined;
    walk.node = walk.root;
    walk.depth = 0;
    walk.starts = [];
    walk.marks = [];
    walk.inBlanks = false;
  }
}
