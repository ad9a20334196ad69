import { BACKSLASH, isBlank, PERCENT } from "../../bytes.js";
import { ESCAPE_REACH, isBase64, readUnit, type Unit } from "./escapes.js";
import { MAX_HEAD } from "./gram-filter.js";
import type { KnownValues } from "./known-values.js";
import { endsInEncodedRun, type Lane, LOOSE_BREAK, MAY_LEAD, type Range, startOfMatch } from "./lane.js";
import { HAS_LEAD, HAS_TAIL } from "./spellings.js";
import { Automaton } from "./trie.js";

/** Joined overlaps are reported once they have grown this far, which bounds what they hold back. */
const MAX_OVERLAP_GROWTH = 4096;
/** Old symbols are dropped in batches of at least this many. */
const SPARE_SYMBOLS = 64;

/** Takes the range of each match. */
export type Found = (start: number, end: number) => void;

/** Runs lanes over the text of one call, whose first byte is at stream offset `base`. */
export class LaneRunner {
  private readonly known: KnownValues;
  private readonly automaton: Automaton;
  private readonly text: Uint8Array;
  private readonly base: number;
  private readonly last: boolean;
  private readonly found: Found;
  private readonly unit: Unit = { length: 0, symbols: 0, symbolCount: 0 };

  constructor(known: KnownValues, text: Uint8Array, base: number, last: boolean, found: Found) {
    this.known = known;
    this.automaton = Automaton.of(known.trie);
    this.text = text;
    this.base = base;
    this.last = last;
    this.found = found;
  }

  /** Settles every match whose head takes in `position` of the text. A lane's positions must come in order. */
  wake(lane: Lane, position: number): void {
    this.automaton.revisit(lane.root, lane.node, lane.depth);
    const restart = this.base + this.findRestart(position, lane.at - this.base);
    if (restart > lane.at) {
      this.forget(lane);
      lane.at = restart;
    }
    const end = this.base + this.text.length;
    while (lane.at < end) {
      const partial = lane.depth > 0 ? lane.starts[lane.starts.length - lane.depth] : lane.at;
      if (partial > this.base + position && !lane.awaitingTail && !lane.overlap) return;
      if (!this.readOn(lane)) return;
    }
    if (this.last) this.forget(lane);
  }

  /** A place that is a whole head and a lead before `position`, and not inside an escape; or else `floor`. */
  private findRestart(position: number, floor: number): number {
    let plain = 0;
    for (let at = position - 1; at >= floor; at--) {
      const byte = this.text[at];
      if (byte === BACKSLASH || byte === PERCENT) plain = 0;
      else if (!isBlank(byte) && ++plain > MAX_HEAD + ESCAPE_REACH) return at + ESCAPE_REACH;
    }
    return floor;
  }

  /** Reads one unit, unless the text ends inside it. */
  private readOn(lane: Lane): boolean {
    const { unit } = this;
    const start = lane.at;
    readUnit(lane.syntax, this.text, start - this.base, this.last, unit);
    if (unit.length === 0) return false;
    if (unit.length > 1) lane.lastEscape = start;
    lane.at += unit.length;

    const blank = isBlank(unit.symbols & 0xff);
    if (!blank) {
      if (lane.awaitingTail) this.settleTail(lane, isBase64(unit.symbols & 0xff));
      for (let index = 0; index < unit.symbolCount; index++)
        this.feed(lane, (unit.symbols >> (8 * index)) & 0xff, start);
    } else if (!lane.inBlanks) {
      this.enterBlanks(lane, unit.symbols, start);
    }
    lane.inBlanks = blank;

    this.dropOutOfReach(lane);
    if (!blank) this.takeMatch(lane);
    if (
      lane.overlap &&
      !lane.awaitingTail &&
      startOfMatch(lane, lane.depth, true, this.known.reach) >= lane.overlap.end
    ) {
      this.flushOverlap(lane);
    }
    return true;
  }

  /** A run of blanks reads as one space. In encoded text, one that opens with a line break reads as nothing. */
  private enterBlanks(lane: Lane, blank: number, start: number): void {
    if (lane.syntax !== "encoded" || (blank !== 0x0a && blank !== 0x0d)) {
      this.settleTail(lane, false);
      this.feed(lane, 0x20, start);
    } else if (lane.marks.length > 0 && !endsInEncodedRun(this.text, start - this.base)) {
      lane.marks.push((lane.marks.pop() as number) | LOOSE_BREAK);
    }
  }

  private feed(lane: Lane, symbol: number, start: number): void {
    if (lane.starts.length > 2 * lane.depth + SPARE_SYMBOLS) {
      lane.starts = lane.starts.slice(-lane.depth - 1);
      lane.marks = lane.marks.slice(-lane.depth - 1);
    }
    lane.starts.push(start);
    if (lane.syntax === "encoded") lane.marks.push(this.known.leads[symbol] ? MAY_LEAD : 0);
    this.moveTo(lane, this.automaton.step(lane.node, symbol));
  }

  private moveTo(lane: Lane, node: number): void {
    lane.node = node;
    lane.depth = this.automaton.depth(node);
  }

  private dropOutOfReach(lane: Lane): void {
    const earliest = lane.at - this.known.reach;
    if (lane.awaitingTail && lane.awaitingTail.start < earliest) this.settleTail(lane, false);
    while (lane.depth > 0 && lane.starts[lane.starts.length - lane.depth] < earliest) {
      this.moveTo(lane, this.automaton.failure(lane.node));
    }
  }

  private takeMatch(lane: Lane): void {
    const match = this.automaton.match(lane.node);
    if (match === 0) return;
    const range = { start: startOfMatch(lane, match >> 2, (match & HAS_LEAD) !== 0, this.known.reach), end: lane.at };
    // A match with no escape in it is the verbatim lane's to report.
    const isOwn = lane.syntax === "none" || lane.syntax === "encoded" || lane.lastEscape >= range.start;
    if (match & HAS_TAIL) lane.awaitingTail = range;
    else if (isOwn) this.report(lane, range);
    while (this.automaton.isLeaf(lane.node)) this.moveTo(lane, this.automaton.failure(lane.node));
  }

  private settleTail(lane: Lane, hasTail: boolean): void {
    const range = lane.awaitingTail;
    if (!range) return;
    lane.awaitingTail = undefined;
    if (hasTail) range.end = lane.at;
    this.report(lane, range);
  }

  private report(lane: Lane, range: Range): void {
    if (lane.overlap && range.start >= lane.overlap.end) this.flushOverlap(lane);
    if (!lane.overlap && range.start >= lane.reportedEnd) {
      this.emit(lane, range);
      return;
    }
    lane.overlap = { start: Math.min(range.start, lane.overlap?.start ?? range.start), end: range.end };
    if (range.end - lane.reportedEnd >= MAX_OVERLAP_GROWTH) this.flushOverlap(lane);
  }

  private flushOverlap(lane: Lane): void {
    if (lane.overlap) this.emit(lane, lane.overlap);
    lane.overlap = undefined;
  }

  private emit(lane: Lane, { start, end }: Range): void {
    this.found(start, end);
    lane.reportedEnd = end;
  }

  private forget(lane: Lane): void {
    this.settleTail(lane, false);
    this.flushOverlap(lane);
    this.moveTo(lane, lane.root);
    lane.starts = [];
    lane.marks = [];
    lane.inBlanks = false;
  }
}
