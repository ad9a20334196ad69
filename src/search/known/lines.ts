// Finds a value whose lines have other text between them: a prefix before each, or the rest of a record.
//
//   #5 0.1 first-line-aa1      the automaton finds the first line, which opens a *trail*
//   #5 0.2 yes                 the trail tries the next line at each word that follows, and moves on when it matches
//
// So a short, ordinary line is hidden only after the line that comes before it in the value.
import { CARRIAGE_RETURN, isAlphanumeric, LINE_FEED, QUOTE, SPACE } from "../../bytes.js";
import { MAX_PREFIX_BYTES } from "../../decode/line-prefixes.js";
import { DISTINCTIVE, MIN_KNOWN_BYTES } from "./spellings.js";
import { child, END_OF_FIRST_LINE, END_OF_LAST_LINE, isLeaf, nextLine, type Trie } from "./trie.js";

/** How much other text may stand between two lines. */
const MAX_GAP_BYTES = 2048;
/** These bound the work for one byte of text. Only a text that repeats itself has more at once. */
const MAX_TRAILS = 4;
const MAX_ATTEMPTS = 4;

export interface Range {
  start: number;
  end: number;
}

/** Plain data. */
export interface Lines {
  trails: Trail[];
  /** Lines that are to be hidden. They wait while a match of the whole value may yet cover them. */
  matched: Range[];
  afterWord: boolean;
}

interface Trail {
  /** Where the next line starts in the trie. */
  readonly node: number;
  /** The line must start before this offset. */
  until: number;
  attempts: Attempt[];
  /** A first line that is ordinary text. It is held back through the line after it, and hidden if that is the second. */
  first: Range | undefined;
  place: "line end" | "line break" | "next line";
}

interface Attempt {
  readonly start: number;
  node: number;
  length: number;
  /** Where a short line ended. It could be part of a prefix, so it counts only if its line or string ends there too. */
  shortEnd: number | undefined;
}

function isLineBreak(byte: number): boolean {
  return byte === LINE_FEED || byte === CARRIAGE_RETURN;
}

function addTrail(lines: Lines, node: number, from: number, first?: Range): void {
  if (node === 0) return;
  // A line may match at each byte of a text that repeats it. The trail that it opened first has the attempts.
  const open = lines.trails.find((trail) => trail.node === node && trail.until > from);
  if (open) Object.assign(open, { until: from + MAX_GAP_BYTES, first, place: "line end" });
  else lines.trails.push({ node, until: from + MAX_GAP_BYTES, attempts: [], first, place: "line end" });
  if (lines.trails.length > MAX_TRAILS) lines.trails.shift();
}

/** The first line of a value, which ends at this node of the trie, stands in this range. */
export function openTrail(lines: Lines, trie: Trie, node: number, range: Range): void {
  const distinctive = (child(trie, node, END_OF_FIRST_LINE) & DISTINCTIVE) !== 0;
  if (distinctive) lines.matched.push(range);
  addTrail(lines, nextLine(trie, node), range.end, distinctive ? undefined : range);
}

function matchLine(lines: Lines, trie: Trie, trail: Trail, { start, node }: Attempt, end: number): void {
  if (trail.first) lines.matched.push(trail.first);
  lines.matched.push({ start, end });
  trail.first = undefined;
  trail.until = 0;
  addTrail(lines, nextLine(trie, node), end);
}

/** Takes every blank, since the symbols have only one space for a run of them. */
export function noteByte(lines: Lines, trie: Trie, byte: number, blank: boolean, at: number): void {
  for (const trail of [...lines.trails]) {
    for (const attempt of trail.attempts) {
      if (attempt.shortEnd !== undefined && (isLineBreak(byte) || byte === QUOTE))
        matchLine(lines, trie, trail, attempt, attempt.shortEnd);
      attempt.shortEnd = undefined;
    }
    if (!trail.first) continue;
    const ends = trail.place === "line end" ? !isLineBreak(byte) : trail.place === "next line" && isLineBreak(byte);
    const tooFar = at > trail.first.end + MAX_PREFIX_BYTES && trail.attempts.length === 0;
    if (ends || tooFar) trail.first = undefined;
    else if (trail.place !== "next line") trail.place = blank ? "line break" : "next line";
  }
}

/** Takes the next symbol, which comes from this range of the text. */
export function followTrails(lines: Lines, trie: Trie, symbol: number, start: number, end: number): void {
  for (const trail of [...lines.trails]) {
    if (!lines.afterWord && start < trail.until && trail.attempts.length < MAX_ATTEMPTS)
      trail.attempts.push({ start, node: trail.node, length: 0, shortEnd: undefined });
    trail.attempts = trail.attempts.filter((attempt) => {
      if (symbol === SPACE && nextLine(trie, attempt.node) !== 0) return false;
      attempt.node = child(trie, attempt.node, symbol);
      if (attempt.node === 0) return false;
      attempt.length++;
      if (nextLine(trie, attempt.node) === 0 && child(trie, attempt.node, END_OF_LAST_LINE) === 0) return true;
      if (attempt.length < MIN_KNOWN_BYTES) attempt.shortEnd = end;
      else matchLine(lines, trie, trail, attempt, end);
      return attempt.shortEnd !== undefined || !isLeaf(trie, attempt.node);
    });
  }
  lines.afterWord = isAlphanumeric(symbol);
}

/** Drops the attempts that started before `earliest`, and the trails that have run out at the offset. */
export function dropStale(lines: Lines, earliest: number, at: number): void {
  for (const trail of lines.trails) trail.attempts = trail.attempts.filter(({ start }) => start >= earliest);
  lines.trails = lines.trails.filter(({ until, attempts }) => at < until || attempts.length > 0);
}

/** No line yet to be reported starts before this. */
export function linesHold({ trails, matched }: Lines, at: number): number {
  let hold = Math.min(at, matched[0]?.start ?? at);
  for (const { first, attempts } of trails) hold = Math.min(hold, first?.start ?? at, attempts[0]?.start ?? at);
  return hold;
}
