// What a stream keeps of a search that is in progress, the text that it must hold back for it, and the limit on that.
import { isBlank, isContinuation } from "../../bytes.js";
import { spend } from "../../meter.js";
import type { BestMatch, Matcher } from "../../regex/matcher.js";
import { copyOf, OPEN, START, THREAD, type Threads, UNSET, unpark } from "../../regex/threads.js";
import type { Rule } from "./rule-set.js";

/** What a search may yet hide, in stream offsets. */
export interface HoldBack {
  /** It hides nothing before this, but for what is `certain`. */
  readonly hold: number;
  /** Where the earliest of its matches in progress started. */
  readonly earliest: number;
  /** The start of a span that has matched, and can only grow. */
  readonly matched: number | undefined;
  /** Whether that span is sure to be hidden, up to `hold`. */
  readonly certain: boolean;
}

/** A run that the end of a block interrupted. Plain data, which resuming may change: it is resumed once. */
export interface SuspendedRun {
  readonly rule: number;
  readonly threads: Threads;
  readonly registers: number[];
  readonly best: BestMatch | undefined;
  /** Its match outgrew what can be held, and is hidden without asking the filters. */
  readonly unfiltered: boolean;
  readonly holdBack: HoldBack;
}

/** For each match in progress: where it started, and where its capture opened, or else its start again. */
export function threadsOf({ threads, registers }: SuspendedRun): { start: number; spanStart: number }[] {
  const all = copyOf(threads);
  unpark(all);
  const { list, tags, firstLive, length } = all;
  return Array.from({ length: (length - firstLive) / THREAD }, (_, thread) => {
    const row = list[firstLive + thread * THREAD + 1];
    const start = registers[tags[row + START]];
    return { start, spanStart: tags[row + OPEN] === UNSET ? start : registers[tags[row + OPEN]] };
  });
}

/** Of a paused search. `unfiltered` says that its match will be hidden whatever the rule's filters think. */
export function holdBackOf(rule: Rule, matcher: Matcher, unfiltered: boolean): HoldBack {
  const { match, settled, firstStart, firstSpan, lastSpan } = matcher.outlook();
  const { registers, offset } = matcher;
  const best = match ? matcher.matchOf(match, offset) : matcher.best;
  const hold = Math.min(registers[firstSpan], best ? best.spanStart : offset);
  const earliest = Math.min(registers[firstStart], best ? best.start : offset);
  const onlyGrows =
    best !== undefined &&
    best.spanStart < best.spanEnd &&
    rule.spanEndsMatch &&
    !rule.isCue &&
    (settled || (registers[firstSpan] === best.spanStart && registers[lastSpan] === best.spanStart));
  if (!onlyGrows) return { hold, earliest, matched: undefined, certain: false };
  const certain = unfiltered || rule.filters === undefined;
  return { hold: certain ? best.end : hold, earliest, matched: best.spanStart, certain };
}

/** The most bytes that may follow the first of a character. */
const MAX_CONTINUATIONS = 3;

/** The choices for a search that holds back all that the limit allows. */
export type AtLimit = "read one more byte" | "skip the filters" | "let blanks go" | "hide";

export function choiceAtLimit(matcher: Matcher, text: Uint8Array, holdBack: HoldBack, maxUndecided: number): AtLimit {
  const overdue = matcher.offset - holdBack.hold - maxUndecided;
  if (matcher.outlook().settled || (overdue < MAX_CONTINUATIONS && isContinuation(text[matcher.at])))
    return "read one more byte";
  if (holdBack.matched !== undefined && !holdBack.certain) return "skip the filters";
  return !matcher.best && isBlank(text[holdBack.hold - matcher.base]) ? "let blanks go" : "hide";
}

/** Moves the starts that lie in the blanks at `hold` past them. */
export function letBlanksGo(matcher: Matcher, text: Uint8Array, hold: number): void {
  let first = hold;
  while (first < matcher.offset && isBlank(text[first - matcher.base])) first++;
  spend(first - hold + matcher.registers.length);
  matcher.registers = matcher.registers.map((offset) => (offset < hold ? offset : Math.max(offset, first)));
}
