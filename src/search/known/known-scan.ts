// Known values are found by several walks, each of which undoes its own kind of escapes. One walk would not do: a value
// may itself hold what looks like an escape, as `CORP\nancy` does. Walks are slow, so they sleep until the head of a
// needle may be near: at a gram of it, at an escape, and at the end of a chunk.
import { AMPERSAND, findByte } from "../../bytes.js";
import { readEscape } from "../../decode/escapes.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { isEscapeInHead } from "./escape-filter.js";
import { GramFinder } from "./gram-filter.js";
import type { KnownValues } from "./known-values.js";
import { COMPACT, ENCODED, PLAIN, WORDS } from "./spellings.js";
import { BACKSLASHES, ENTITIES, IN_ENCODING, NESTED, OPENERS, opens, PERCENTS, VERBATIM } from "./units.js";
import { isPast, openWalk, type Walk, walkHold } from "./walk.js";
import { type Found, Walker } from "./walker.js";

const OPENER_STEPS = 30;

/** The search for one set of values in one stream. Plain data. */
export interface KnownScan {
  /** No match yet to come starts before this stream offset. */
  hold: number;
  /** The stream offset up to which the text has been searched. */
  searched: number;
  /** The verbatim walk is the first. */
  walks: readonly Walk[] | undefined;
  /**
   * For an escape's offset: where the escapes end that another scan reads, and that so need wake no walk. Else the offset
   * itself. Only for a scan that is never cloned.
   */
  readonly skipEscapes: ((offset: number) => number) | undefined;
}

/** Matches may start at this stream offset or later. */
export function openKnownScan(offset: number, skipEscapes?: KnownScan["skipEscapes"]): KnownScan {
  return { hold: offset, searched: offset, walks: undefined, skipEscapes };
}

/** Whether a value of several lines has begun, though nothing is held back for it. */
export function isOnTrail({ walks }: KnownScan): boolean {
  return walks?.some(({ lines }) => lines !== undefined && lines.trails.length > 0) ?? false;
}

function openWalks({ simple, roots }: KnownValues, offset: number): Walk[] {
  const walks = [
    openWalk(VERBATIM, PLAIN, offset),
    openWalk(BACKSLASHES, PLAIN, offset),
    openWalk(PERCENTS, PLAIN, offset),
    openWalk(IN_ENCODING, ENCODED, offset),
  ];
  if (!simple) walks.push(openWalk(ENTITIES, PLAIN, offset), openWalk(NESTED, PLAIN, offset));
  if (roots & (1 << COMPACT)) walks.push(openWalk(NESTED, COMPACT, offset));
  if (roots & (1 << WORDS)) walks.push(openWalk(VERBATIM, WORDS, offset), openWalk(NESTED, WORDS, offset));
  return walks;
}

/**
 * Reads on to the tape's end, and gives the matches to `found`, in no set order. They may overlap, or come twice.
 * The tape must keep everything from 256 bytes before `scan.hold`.
 */
export function scanKnown(known: KnownValues, scan: KnownScan, tape: Tape, last: boolean, found: Found): void {
  if (known.count > 0) search(known, scan, tape, last, found);
  scan.hold = scan.searched = endOf(tape);
  if (!last && scan.walks) for (const walk of scan.walks) scan.hold = Math.min(scan.hold, walkHold(walk, known.reach));
}

/** Reports each place of a whole text that could wake a walk, in no set order. Every match holds one. */
export function eachKnownCandidate(known: KnownValues, text: Uint8Array, onCandidate: (at: number) => void): void {
  if (known.count === 0) return;
  const grams = new GramFinder(known.filter, text, 0);
  for (let at = grams.next(); at < text.length; at = grams.next()) onCandidate(at);
  for (const opener of OPENERS) {
    for (
      let at = findByte(text, opener, 0, text.length);
      at < text.length;
      at = findByte(text, opener, at + 1, text.length)
    ) {
      spend(OPENER_STEPS);
      if (readEscape(text, at, text.length) > 0) onCandidate(at);
    }
  }
}

function search(known: KnownValues, scan: KnownScan, tape: Tape, last: boolean, found: Found): void {
  const { base, length } = tape;
  const text = Buffer.from(tape.bytes.buffer, tape.bytes.byteOffset, length);
  const from = scan.searched - base;
  scan.walks ??= openWalks(known, scan.searched);
  const { walks, skipEscapes } = scan;
  const [verbatim] = walks;
  let walker: Walker | undefined;
  const wake = (walk: Walk, position: number): void => {
    walker ??= new Walker(known, text, base, last, found);
    walker.wake(walk, position);
  };

  for (const walk of walks) if (walk.starts.length > 0 || walk.at < scan.searched) wake(walk, from - 1);

  const grams = new GramFinder(known.filter, text, from);
  let gram = grams.next();
  const find = (byte: number, start: number): number => {
    let position = byte === AMPERSAND && known.simple ? -1 : text.indexOf(byte, start);
    while (skipEscapes && position >= 0) {
      const end = skipEscapes(base + position) - base;
      if (end === position) break;
      position = text.indexOf(byte, end);
    }
    return position < 0 ? length : position;
  };
  const openers = OPENERS.map((byte) => find(byte, from));
  for (let opener = Math.min(...openers); Math.min(gram, opener) < length; ) {
    if (gram < opener) {
      wake(verbatim, gram);
      // Up to the next escape, the other plain walks would read the same.
      const isSettled = verbatim.at <= base + opener && isPast(verbatim, base + gram);
      for (const walk of walks) if (walk !== verbatim && (walk.root !== PLAIN || !isSettled)) wake(walk, gram);
      gram = grams.next();
      continue;
    }
    const byte = text[opener];
    spend(OPENER_STEPS);
    if (opener === gram || readEscape(text, opener, length) > 0) {
      for (const walk of walks) {
        // A walk that has read past the escape can tell sooner than the filter.
        const mayMatter =
          opens(walk.syntax, byte) && (walk.at > base + opener || isEscapeInHead(known, walk.syntax, text, opener));
        if (opener === gram || mayMatter) wake(walk, opener);
      }
    }
    if (opener === gram) gram = grams.next();
    openers[OPENERS.indexOf(byte)] = find(byte, opener + 1);
    opener = Math.min(openers[0], openers[1], openers[2]);
  }

  if (!last) for (const walk of walks) wake(walk, length);
}
