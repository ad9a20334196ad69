// The innermost loop, in AssemblyScript: a shift-or over pairs of bytes, for 32 buckets of windows at once.
// A window is four pairs. A set bit rules a bucket out, so a bucket survives only where all four pairs allow it.
import {
  ALARMS,
  BLANK_SYMBOL,
  FAR_0,
  FAR_1,
  FAR_2,
  FAR_3,
  FAR_4,
  FAR_5,
  FAR_6,
  FAR_7,
  FIRST_HIGH_SYMBOL,
  FIRST_PAGES,
  HIGH_SYMBOLS,
  HIT_BYTES,
  HITS,
  HITS_FULL,
  INPUT,
  LAST_CONTROL,
  PAGE_BYTES,
  PAGES,
  PAIR_OFFSETS,
  PAIRS,
  PAIRS_BETWEEN,
  PLACE_BYTES,
  RESUME,
  STRETCH_BYTES,
  SYMBOLS,
  VERDICTS,
} from "../layout";

/** The verdict on a window comes with its fourth pair. */
const LAG: i32 = 3 * 4;
const PADDING_BYTES: i32 = 48;
const LINE_FEED: i8 = 0x0a;

/** Folds bytes into fewer symbols, so that the tables of pairs stay small. */
function symbolsOf(text: v128): v128 {
  const high = i8x16.add(v128.and(text, i8x16.splat(<i8>(HIGH_SYMBOLS - 1))), i8x16.splat(<i8>FIRST_HIGH_SYMBOL));
  const BLANK = <i8>BLANK_SYMBOL;
  // A swizzle gives 0 for a byte past its table.
  const blanks = i8x16.swizzle(i8x16(0, 0, 0, 0, 0, 0, 0, 0, 0, BLANK, BLANK, 0, 0, BLANK, 0, 0), text);
  return v128.or(i8x16.min_u(i8x16.sub_sat_u(text, i8x16.splat(<i8>LAST_CONTROL)), high), blanks);
}

/** For the code that writes the tables. */
export function symbolOf(byte: i32): i32 {
  return i8x16.extract_lane_u(inline.always(symbolsOf(i8x16.splat(<i8>byte))), 0);
}

/** Where the rows of four pairs are, given their eight symbols. */
function rowsOf(symbols: v128): v128 {
  return i32x4.dot_i16x8_s(symbols, i32x4.splat(((SYMBOLS * 16) << 16) | 16));
}

function locatePairs(from: i32, bytes: i32): void {
  for (let at = 0; at < bytes; at += 16) {
    const symbols = inline.always(symbolsOf(v128.load(from + at, INPUT)));
    v128.store(at << 1, inline.always(rowsOf(i16x8.extend_low_i8x16_u(symbols))), PAIR_OFFSETS);
    v128.store(at << 1, inline.always(rowsOf(i16x8.extend_high_i8x16_u(symbols))), PAIR_OFFSETS + 16);
  }
}

/**
 * Writes a verdict for each pair. A pair's row bears on its own verdict and the next three, so the rows of every fourth
 * pair tile the verdicts. Four such tilings, each a lane later than the last, are all there is to combine.
 */
function judgePairs(bytes: i32): void {
  let second = i32x4.splat(0);
  let third = second;
  let fourth = second;
  for (let at = 0; at < bytes << 1; at += 16) {
    const nextSecond = v128.load(load<i32>(at, PAIR_OFFSETS + 4), PAIRS);
    const nextThird = v128.load(load<i32>(at, PAIR_OFFSETS + 8), PAIRS);
    const nextFourth = v128.load(load<i32>(at, PAIR_OFFSETS + 12), PAIRS);
    const early = v128.or(
      v128.load(load<i32>(at, PAIR_OFFSETS), PAIRS),
      v128.shuffle<u32>(second, nextSecond, 3, 4, 5, 6),
    );
    const late = v128.or(
      v128.shuffle<u32>(third, nextThird, 2, 3, 4, 5),
      v128.shuffle<u32>(fourth, nextFourth, 1, 2, 3, 4),
    );
    v128.store(at, v128.or(early, late), VERDICTS);
    second = nextSecond;
    third = nextThird;
    fourth = nextFourth;
  }
}

/** One bit for each of sixteen pairs, set where some bucket survived. */
function survivors(at: i32): u64 {
  const low = i16x8.narrow_i32x4_s(v128.load(at, VERDICTS + LAG), v128.load(at, VERDICTS + LAG + 16));
  const high = i16x8.narrow_i32x4_s(v128.load(at, VERDICTS + LAG + 32), v128.load(at, VERDICTS + LAG + 48));
  // Narrowing saturates, so only a verdict of all ones stays all ones.
  return <u64>(i8x16.bitmask(i8x16.eq(i8x16.narrow_i16x8_s(low, high), i8x16.splat(-1))) ^ 0xffff);
}

/** Lists where some bucket survived, and returns the list's size in bytes. It branches little, as alarms fall at random. */
function listAlarms(bytes: i32): i32 {
  let end = 0;
  for (let group = 0; group < bytes; group += 128) {
    const first = group << 1;
    let pairs = inline.always(
      survivors(first) |
        (survivors(first + 64) << 16) |
        (survivors(first + 128) << 32) |
        (survivors(first + 192) << 48),
    );
    // Verdicts past the end are left over from an earlier text.
    if (bytes - group < 127) pairs &= ((<u64>1) << ((bytes - group + 1) >> 1)) - 1;
    let at = end;
    end += (<i32>popcnt(pairs)) << 2;
    do {
      store<i32>(at, group + ((<i32>ctz(pairs)) << 1), ALARMS);
      pairs &= pairs - 1;
      store<i32>(at, group + ((<i32>ctz(pairs)) << 1), ALARMS + 4);
      pairs &= pairs - 1;
      store<i32>(at, group + ((<i32>ctz(pairs)) << 1), ALARMS + 8);
      pairs &= pairs - 1;
      store<i32>(at, group + ((<i32>ctz(pairs)) << 1), ALARMS + 12);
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
      load<u32>(at << 1, VERDICTS + LAG) |
      load<u32>(i32x4.extract_lane(rows, 0), PAIRS_BETWEEN + 12) |
      load<u32>(i32x4.extract_lane(rows, 1), PAIRS_BETWEEN + 8) |
      load<u32>(i32x4.extract_lane(rows, 2), PAIRS_BETWEEN + 4) |
      select<u32>(load<u32>(i32x4.extract_lane(rows, 3), PAIRS_BETWEEN), 0, from + at + 8 < known);
    store<u32>(at << 1, verdict, VERDICTS + LAG);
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

/** Checks a bucket's windows byte by byte, and records those that match. Returns the new end of the hits. */
function confirm(at: i32, known: i32, bucket: i32, firstHit: i32): i32 {
  let hit = firstHit;
  for (let page = load<i32>(bucket << 2, FIRST_PAGES); page < load<i32>(bucket << 2, FIRST_PAGES + 4); page++) {
    let slots = inline.always(nearSlots(page * PAGE_BYTES, at));
    if (slots === 0) continue;
    if (at + FAR_7 < known) slots &= inline.always(farSlots(page * PAGE_BYTES, at));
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
export function search(from: i32, to: i32, last: bool): i32 {
  // Line feeds stand for the end of the text, so all that follows the last block is known.
  for (let at = 0; at < PADDING_BYTES; at += 16) v128.store(to + at, i8x16.splat(LINE_FEED), INPUT);
  const known = last ? to + PADDING_BYTES : to;
  let hitsEnd = HITS;
  for (let stretch = from; stretch < to; stretch += STRETCH_BYTES) {
    const bytes = min(STRETCH_BYTES, to - stretch);
    locatePairs(stretch, bytes + 8);
    judgePairs(bytes + 8);
    for (let alarm = 0, end = siftAlarms(stretch, listAlarms(bytes), known); alarm < end; alarm += 4) {
      const at = load<i32>(alarm, ALARMS);
      if (hitsEnd >= HITS_FULL) return finish(stretch + at, hitsEnd);
      let buckets = ~load<u32>(at << 1, VERDICTS + LAG);
      do {
        hitsEnd = inline.always(confirm(stretch + at, known, ctz(buckets), hitsEnd));
        buckets &= buckets - 1;
      } while (buckets !== 0);
    }
  }
  return finish(to, hitsEnd);
}
