// JSON Lines is a text stream whose spans are revised, line by line, before they are hidden.

import { copyBytes, endOf, NO_BYTES, reserve, type Tape } from "../../decode/tape.js";
import type { KnownValues } from "../../search/known/known-values.js";
import type { Finding, Span } from "../../search/span.js";
import type { Profile } from "../profile.js";
import type { Sanitized } from "../sanitized.js";
import { addKnownValues, heldBytes, openText, pushText, type TextOptions, type TextState } from "../text.js";
import { LF } from "./characters.js";
import { type Cursor, LINE_RANK, LineWalk, openCursor, type RewrittenLine } from "./line-walk.js";
import { withTokens } from "./tokens.js";

/** Plain data. */
export interface LinesState {
  readonly limits: TextOptions["limits"];
  readonly text: TextState;
  readonly cursor: Cursor;
  /** More of an undecided line, which the text layer has not been given yet. */
  unread: Tape;
}

/** An undecided line is read again with each chunk up to this length, and after that only when it has doubled. */
const EAGER_BYTES = 1024;
const NOTHING: Sanitized = { output: NO_BYTES, redactions: 0, findings: [] };

export function openLines(profile: Profile, options: TextOptions): LinesState {
  return { limits: options.limits, text: openText(profile, options), cursor: openCursor(), unread: emptyTape() };
}

export function pushLines(profile: Profile, state: LinesState, chunk: Uint8Array, last: boolean): Sanitized {
  const waits = !last && canWait(state, chunk);
  if (!waits && state.unread.length === 0) return readLines(profile, state, chunk, last);
  const { unread } = state;
  reserve(unread, 0, chunk.length);
  copyBytes(chunk, 0, chunk.length, unread.bytes, unread.length);
  unread.length += chunk.length;
  if (waits) return NOTHING;
  state.unread = emptyTape();
  return readLines(profile, state, unread.bytes.subarray(0, unread.length), last);
}

export function addLinesKnownValues(state: LinesState, known: KnownValues): void {
  addKnownValues(state.text, known);
}

export function linesHeldBytes(state: LinesState): number {
  return heldBytes(state.text) + state.unread.length;
}

function emptyTape(): Tape {
  return { bytes: NO_BYTES, base: 0, length: 0 };
}

function canWait({ limits, text, cursor, unread }: LinesState, chunk: Uint8Array): boolean {
  const read = endOf(text.input) - cursor.lineStart;
  const length = read + unread.length + chunk.length;
  const undecided = cursor.line.kind === "undecided" && read > EAGER_BYTES;
  return undecided && length < 2 * read && length <= limits.maxMessageBytes && !chunk.includes(LF);
}

function readLines(profile: Profile, state: LinesState, chunk: Uint8Array, last: boolean): Sanitized {
  const { limits, text, cursor } = state;
  const { input, splice } = text;
  const end = endOf(input) + chunk.length;
  const rewritten: RewrittenLine[] = [];
  const result = withTokens((tokens) => {
    const setting = { profile, options: { limits, known: text.known }, cursor, input, tokens, rewritten };
    return pushText(profile, text, chunk, last, ({ spans, hold }) => {
      // The spans that the last walk did not reach have waited here.
      const all = splice.waiting.concat(spans);
      splice.waiting = [];
      return new LineWalk(setting, all).run(hold, last && endOf(input) === end);
    });
  });
  if (rewritten.length === 0) return result;

  const findings: Finding[] = (result.findings as readonly Span[]).filter((span) => span.rank !== LINE_RANK);
  let redactions = result.redactions - rewritten.length;
  for (const line of rewritten) {
    redactions += line.redactions;
    for (const { rule, start, end } of line.findings)
      findings.push({ rule, start: line.start + start, end: line.start + end });
  }
  return { output: result.output, redactions, findings: findings.sort((one, other) => one.start - other.start) };
}
