// The innermost loop, in AssemblyScript: a shift-or over pairs of bytes, for 32 buckets of windows at once.
// A window is four pairs. A set bit rules a bucket out, so a bucket survives only where all four pairs allow it.
import {
  ALARMS,
  FAR_0,
  FAR_1,
  FAR_2,
  FAR_3,
  FAR_4,
  FAR_5,
  FAR_6,
  FAR_7,
  FIRST_PAGES,
  HIGH_SYMBOLS,
  HIT_BYTES,
  HITS,
  HITS_FULL,
  INPUT,
  IS_ODD,
  MARK_REACH_BYTES,
  MAX_TRIED,
  PAGE_BYTES,
  PAGES,
  PAIRS,
  PAIRS_BETWEEN,
  PLACE_BYTES,
  RESUME,
  SILENCES,
  STENCILLED,
  STENCILS,
  STRETCH_BYTES,
  SYMBOLS,
  TRIED,
  VERDICTS,
  WORD_BYTES,
  WORD_MARKS,
  WORD_SLOTS,
} from "../layout";
import { fits, membersIn } from "./stencil";

/** The verdict on a window comes with its fourth pair, this many bytes of text after its first. */
const LAG_BYTES: i32 = 6;
/** Rows are located this far ahead of their use, so that no load waits for a store. */
const LEAD_BYTES: i32 = 96;
const PADDING_BYTES: i32 = 48;
const LINE_FEED: i8 = 0x0a;

/** Folds bytes into fewer symbols, so that the tables of pairs stay small. */
function symbolsOf(text: v128): v128 {
  return i8x16.min_u(text, v128.or(v128.and(text, i8x16.splat(<i8>(HIGH_SYMBOLS - 1))), i8x16.splat(<i8>0x80)));
}

/** For the code that writes the tables. */
export function symbolOf(byte: i32): i32 {
  return i8x16.extract_lane_u(inline.always(symbolsOf(i8x16.splat(<i8>byte))), 0);
}

/** Where the rows of four pairs are, given their eight symbols. */
function rowsOf(symbols: v128): v128 {
  return i32x4.dot_i16x8_s(symbols, i32x4.splat(((SYMBOLS * 16) << 16) | 16));
}

/** Writes where the rows of sixteen pairs are. */
function locatePairs(at: i32, slot: i32): void {
  const early = inline.always(symbolsOf(v128.load(at, INPUT)));
  const late = inline.always(symbolsOf(v128.load(at, INPUT + 16)));
  v128.store(slot, inline.always(rowsOf(i16x8.extend_low_i8x16_u(early))), VERDICTS);
  v128.store(slot, inline.always(rowsOf(i16x8.extend_high_i8x16_u(early))), VERDICTS + 16);
  v128.store(slot, inline.always(rowsOf(i16x8.extend_low_i8x16_u(late))), VERDICTS + 32);
  v128.store(slot, inline.always(rowsOf(i16x8.extend_high_i8x16_u(late))), VERDICTS + 48);
}

function rowAt(slot: i32, pair: i32): v128 {
  return v128.load(load<i32>(slot + pair * 4, VERDICTS), PAIRS);
}

/**
 * A pair's row bears on its own verdict and the next three, so the rows of every fourth pair tile the verdicts. Four
 * such tilings, each a lane later than the last, are all there is to combine. This takes the rows of seven pairs in
 * their order, and writes the verdicts of the last four.
 */
function judge(slot: i32, b: v128, c: v128, d: v128, nextA: v128, nextB: v128, nextC: v128, nextD: v128): v128 {
  const verdicts = v128.or(
    v128.or(nextA, v128.shuffle<u32>(b, nextB, 3, 4, 5, 6)),
    v128.or(v128.shuffle<u32>(c, nextC, 2, 3, 4, 5), v128.shuffle<u32>(d, nextD, 1, 2, 3, 4)),
  );
  v128.store(slot, verdicts, VERDICTS);
  return verdicts;
}

/** The speed of this loop is that at which the processor takes in instructions, so it is unrolled to sixteen pairs. */
function judgePairs(from: i32, bytes: i32): void {
  for (let at = 0; at < LEAD_BYTES; at += 32) inline.always(locatePairs(from + at, at << 1));
  // No window starts before the stretch.
  let row13 = i32x4.splat(-1);
  let row14 = row13;
  let row15 = row13;
  for (let at = 0; at < bytes; at += 32) {
    const slot = at << 1;
    inline.always(locatePairs(from + LEAD_BYTES + at, slot + LEAD_BYTES * 2));
    const row1 = rowAt(slot, 1);
    const row2 = rowAt(slot, 2);
    const row3 = rowAt(slot, 3);
    const first = inline.always(judge(slot, row13, row14, row15, rowAt(slot, 0), row1, row2, row3));
    const row5 = rowAt(slot, 5);
    const row6 = rowAt(slot, 6);
    const row7 = rowAt(slot, 7);
    const second = inline.always(judge(slot + 16, row1, row2, row3, rowAt(slot, 4), row5, row6, row7));
    const row9 = rowAt(slot, 9);
    const row10 = rowAt(slot, 10);
    const row11 = rowAt(slot, 11);
    const third = inline.always(judge(slot + 32, row5, row6, row7, rowAt(slot, 8), row9, row10, row11));
    row13 = rowAt(slot, 13);
    row14 = rowAt(slot, 14);
    row15 = rowAt(slot, 15);
    const fourth = inline.always(judge(slot + 48, row9, row10, row11, rowAt(slot, 12), row13, row14, row15));
    // Narrowing saturates, so only a verdict of all ones stays all ones.
    const all = i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(first, second), i16x8.narrow_i32x4_s(third, fourth));
    store<u16>(at >> 4, i8x16.bitmask(i8x16.eq(all, i8x16.splat(-1))), SILENCES);
  }
}

/** Lists where some bucket survived, and returns the list's size in bytes. It branches little, as alarms fall at random. */
function listAlarms(bytes: i32): i32 {
  let end = 0;
  for (let group = 0; group < bytes; group += 128) {
    let pairs = ~load<u64>(group >> 4, SILENCES);
    // Verdicts past the end are on text left over from an earlier search.
    if (bytes - group < 127) pairs &= ((<u64>1) << ((bytes - group + 1) >> 1)) - 1;
    let at = end;
    end += (<i32>popcnt(pairs)) << 2;
    do {
      store<i32>(at, group - LAG_BYTES + ((<i32>ctz(pairs)) << 1), ALARMS);
      pairs &= pairs - 1;
      store<i32>(at, group - LAG_BYTES + ((<i32>ctz(pairs)) << 1), ALARMS + 4);
      pairs &= pairs - 1;
      store<i32>(at, group - LAG_BYTES + ((<i32>ctz(pairs)) << 1), ALARMS + 8);
      pairs &= pairs - 1;
      store<i32>(at, group - LAG_BYTES + ((<i32>ctz(pairs)) << 1), ALARMS + 12);
      pairs &= pairs - 1;
      at += 16;
    } while (pairs !== 0);
  }
  return end;
}

/** Keeps the alarms whose bucket also allows the four pairs that lie between theirs. It too takes no branch. */
function siftAlarms(from: i32, end: i32, known: i32): i32 {
  let kept = 0;
  for (let alarm = 0; alarm < end; alarm += 4) {
    const at = load<i32>(alarm, ALARMS);
    const rows = inline.always(
      rowsOf(i16x8.extend_low_i8x16_u(inline.always(symbolsOf(v128.load(from + at, INPUT + 1))))),
    );
    const verdict =
      load<u32>(at << 1, VERDICTS + LAG_BYTES * 2) |
      load<u32>(i32x4.extract_lane(rows, 0), PAIRS_BETWEEN + 12) |
      load<u32>(i32x4.extract_lane(rows, 1), PAIRS_BETWEEN + 8) |
      load<u32>(i32x4.extract_lane(rows, 2), PAIRS_BETWEEN + 4) |
      select<u32>(load<u32>(i32x4.extract_lane(rows, 3), PAIRS_BETWEEN), 0, from + at + 8 < known);
    store<u32>(at << 1, verdict, VERDICTS + LAG_BYTES * 2);
    store<i32>(kept, at, ALARMS);
    kept += i32(~verdict !== 0) << 2;
  }
  return kept;
}

function nearSlots(table: i32, at: i32): u32 {
  return (
    load<u32>(table + ((<i32>load<u8>(at, INPUT + 0)) << 2), PAGES + 0 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + 1)) << 2), PAGES + 1 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + 2)) << 2), PAGES + 2 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + 3)) << 2), PAGES + 3 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + 4)) << 2), PAGES + 4 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + 5)) << 2), PAGES + 5 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + 6)) << 2), PAGES + 6 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + 7)) << 2), PAGES + 7 * PLACE_BYTES)
  );
}

function farSlots(table: i32, at: i32): u32 {
  return (
    load<u32>(table + ((<i32>load<u8>(at, INPUT + FAR_0)) << 2), PAGES + 8 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + FAR_1)) << 2), PAGES + 9 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + FAR_2)) << 2), PAGES + 10 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + FAR_3)) << 2), PAGES + 11 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + FAR_4)) << 2), PAGES + 12 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + FAR_5)) << 2), PAGES + 13 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + FAR_6)) << 2), PAGES + 14 * PLACE_BYTES) &
    load<u32>(table + ((<i32>load<u8>(at, INPUT + FAR_7)) << 2), PAGES + 15 * PLACE_BYTES)
  );
}

/** The slots that are ruled out because their windows would start inside a word. */
function slotsInWord(table: i32, at: i32): u32 {
  const before = v128.load(at + load<i32>(table, PAGES + IS_ODD), INPUT - MARK_REACH_BYTES);
  const followsLetter = inline.always(membersIn(WORD_BYTES, before)) >> (MARK_REACH_BYTES - 1);
  const marks = inline.always(membersIn(WORD_MARKS, before)) & ((1 << MARK_REACH_BYTES) - 1);
  return load<u32>(table, PAGES + WORD_SLOTS) & -(followsLetter & i32(marks === 0));
}

/** The slots, less those whose stencil does not fit. */
function fittingSlots(table: i32, slots: u32, at: i32, known: i32): u32 {
  let fitting = slots;
  for (let left = slots & load<u32>(table, PAGES + STENCILLED); left !== 0; left &= left - 1) {
    const stencil = load<i32>(table + (ctz(left) << 2), PAGES + STENCILS);
    fitting ^= select<u32>(0, left & -left, inline.always(fits(stencil, at, known - at)));
    store<i32>(TRIED, load<i32>(TRIED) + 1);
  }
  return fitting;
}

/** Checks a bucket's windows byte by byte, and records those that match. Returns the new end of the hits. */
function confirm(at: i32, known: i32, byWords: bool, bucket: i32, firstHit: i32): i32 {
  let hit = firstHit;
  for (let page = load<i32>(bucket << 2, FIRST_PAGES); page < load<i32>(bucket << 2, FIRST_PAGES + 4); page++) {
    let slots = inline.always(nearSlots(page * PAGE_BYTES, at));
    if (slots === 0) continue;
    if (byWords && (slots & load<u32>(page * PAGE_BYTES, PAGES + WORD_SLOTS)) !== 0) {
      slots &= ~inline.always(slotsInWord(page * PAGE_BYTES, at));
      if (slots === 0) continue;
    }
    if (at + FAR_7 < known) slots &= inline.always(farSlots(page * PAGE_BYTES, at));
    slots = inline.always(fittingSlots(page * PAGE_BYTES, slots, at, known));
    store<i32>(hit, at);
    store<i32>(hit, page, 4);
    store<u32>(hit, slots, 8);
    hit += i32(slots !== 0) * HIT_BYTES;
  }
  return hit;
}

function finish(resumeAt: i32, hitsEnd: i32): i32 {
  store<i32>(RESUME, resumeAt);
  return (hitsEnd - HITS) / HIT_BYTES;
}

/** Finds the windows that start in [from, to), in order. Returns how many hits it wrote, and sets RESUME. */
export function search(from: i32, to: i32, last: bool, byWords: bool): i32 {
  // Line feeds stand for the end of the text, so all that follows the last block is known.
  for (let at = 0; at < PADDING_BYTES; at += 16) v128.store(to + at, i8x16.splat(LINE_FEED), INPUT);
  const known = last ? to + PADDING_BYTES : to;
  let hitsEnd = HITS;
  store<i32>(TRIED, 0);
  for (let stretch = from; stretch < to; stretch += STRETCH_BYTES) {
    const bytes = min(STRETCH_BYTES, to - stretch);
    judgePairs(stretch, bytes + LAG_BYTES);
    for (let alarm = 0, end = siftAlarms(stretch, listAlarms(bytes + LAG_BYTES), known); alarm < end; alarm += 4) {
      const at = load<i32>(alarm, ALARMS);
      if (hitsEnd >= HITS_FULL || load<i32>(TRIED) >= MAX_TRIED) return finish(stretch + at, hitsEnd);
      let buckets = ~load<u32>(at << 1, VERDICTS + LAG_BYTES * 2);
      do {
        hitsEnd = inline.always(confirm(stretch + at, known, byWords, ctz(buckets), hitsEnd));
        buckets &= buckets - 1;
      } while (buckets !== 0);
    }
  }
  return finish(to, hitsEnd);
}
