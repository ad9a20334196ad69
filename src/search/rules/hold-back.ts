// What a stream must hold back for a search that is in progress, and what becomes of one that holds too much.
import { isBlank, isContinuation } from "../../bytes.js";
import { spend } from "../../meter.js";
import type { Matcher } from "../../regex/matcher.js";
import type { Block } from "./block.js";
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

export function choiceAtLimit({ text, base, maxUndecided, matcher }: Block, holdBack: HoldBack): AtLimit {
  const overdue = matcher.offset - holdBack.hold - maxUndecided;
  if (matcher.outlook().settled || (overdue < MAX_CONTINUATIONS && isContinuation(text[matcher.at])))
    return "read one more byte";
  if (holdBack.matched !== undefined && !holdBack.certain) return "skip the filters";
  return !matcher.best && isBlank(text[holdBack.hold - base]) ? "let blanks go" : "hide";
}

/** Moves the starts that lie in the blanks at `hold` past them. */
export function letBlanksGo({ text, base, matcher }: Block, hold: number): void {
  let first = hold;
  while (first < matcher.offset && isBlank(text[first - base])) first++;
  spend(first - hold + matcher.registers.length);
  matcher.registers = matcher.registers.map((offset) => (offset < hold ? offset : Math.max(offset, first)));
}
