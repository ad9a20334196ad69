// A run is one rule's search, from where a literal woke it until it has no thread left.
import { HERE, type Tags, UNSET } from "../../regex/closure.js";
import type { DfaState, Outlook } from "../../regex/dfa-state.js";
import type { Rule } from "./rule-set.js";

/** In stream offsets. A match whose span is empty hides nothing. */
export interface Match {
  readonly start: number;
  readonly end: number;
  readonly spanStart: number;
  readonly spanEnd: number;
  /** The nodes that went on past the match's end. */
  readonly takers: readonly number[];
}

/** A run that the end of a block interrupted. Plain data, in stream offsets. */
export interface SuspendedRun {
  readonly rule: number;
  /** It tries one start. The later ones, up to the end of its block, have not been looked at. */
  readonly alone: boolean;
  readonly state: DfaState;
  readonly registers: readonly number[];
  /** The best match so far, which a thread still alive may replace. */
  readonly best: Match | undefined;
  /** The match outgrew what can be held, and is hidden without asking the filters. */
  readonly overlong: boolean;
  readonly holdBack: HoldBack;
}

/** What a run may yet hide, as it stands between two bytes. */
export interface HoldBack {
  /** The run hides nothing before this, but for what is `certain`. */
  readonly hold: number;
  /** Where the earliest of its live matches started. */
  readonly earliest: number;
  /** The start of a span that has matched, and can only grow. */
  readonly matched: number | undefined;
  /** Whether that span is sure to be hidden, up to `hold`. */
  readonly certain: boolean;
}

const NO_NODES: readonly number[] = [];

export function matchOf(rule: Rule, tags: Tags, registers: readonly number[], here: number, takers = NO_NODES): Match {
  const start = registers[tags.start];
  if (tags.close !== UNSET) {
    const spanEnd = tags.close === HERE ? here : registers[tags.close];
    return { start, end: here, spanStart: registers[tags.open], spanEnd, takers };
  }
  return { start, end: here, spanStart: rule.program.hides === "group" ? here : start, spanEnd: here, takers };
}

export function holdBackOf(
  rule: Rule,
  outlook: Outlook,
  registers: readonly number[],
  here: number,
  earlier: Match | undefined,
  overlong: boolean,
): HoldBack {
  const best = outlook.match ? matchOf(rule, outlook.match, registers, here) : earlier;
  let hold = best ? best.spanStart : here;
  let earliest = best ? best.start : here;
  let agreed = rule.spanEndsMatch && !rule.isCue && best !== undefined && best.spanStart < best.spanEnd;
  for (const { tags } of outlook.live) {
    const start = registers[tags.start];
    const spanStart = rule.program.hides !== "group" ? start : tags.open >= 0 ? registers[tags.open] : here;
    agreed &&= spanStart === best?.spanStart;
    hold = Math.min(hold, spanStart);
    earliest = Math.min(earliest, start);
  }
  if (!best || !agreed) return { hold, earliest, matched: undefined, certain: false };
  const certain = overlong || rule.filters === undefined;
  return { hold: certain ? best.end : hold, earliest, matched: best.spanStart, certain };
}

/** For each match in progress: where it started, and where its capture opened, or else its start again. */
export function threadsOf({ state, registers }: SuspendedRun): { start: number; spanStart: number }[] {
  return state.threads.map(({ tags }) => ({
    start: registers[tags.start],
    spanStart: registers[tags.open >= 0 ? tags.open : tags.start],
  }));
}
