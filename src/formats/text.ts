// The one scanning path. A call is a stream of one last chunk, and plain text is terminal output with no ESC yet.

import { copyBytes, endOf, NO_BYTES, reserve, shrink, sliceOf, type Tape } from "../decode/tape.js";
import { type Finder, find, HISTORY_BYTES, openFinder, releasable, type Wanted } from "../detect/finder.js";
import type { Limits } from "../limits.js";
import { advance, openSplice, pass, type Splice } from "../redact/splice.js";
import type { KnownValues } from "../search/known/known-values.js";
import { scannerOf } from "../search/rules/scanner.js";
import type { Profile } from "./profile.js";
import type { Sanitized } from "./sanitized.js";
import { echoIn, withKeystroke } from "./terminal/echo.js";
import { indexOfEscape } from "./terminal/parser.js";
import { survivorsOf } from "./terminal/survivors.js";
import {
  expireBefore,
  forgetBefore,
  openTerminal,
  pieceLists,
  readTerminal,
  releasableIn,
  type Seen,
  setColumns,
  shrinkTerminal,
  type Terminal,
} from "./terminal/terminal.js";

export interface TextOptions {
  readonly limits: Limits;
  /** The call's own values. The profile's are always hidden. */
  readonly known?: KnownValues;
  /** The terminal's width, if it is known. */
  readonly columns?: number;
  /** Gains three numbers for each range replaced: its start, its end and the length of what took its place. */
  readonly edits?: number[];
}

/** Lets a format that is built on text change each step's spans, or hold back more, before they are hidden. */
export type Revise = (seen: Seen) => Seen;

/** Plain data: any thread with the same profile can go on from it. */
export interface TextState {
  readonly input: Tape;
  /** Reads the input itself until there is a terminal, and its visible view from then on. */
  readonly finder: Finder;
  readonly splice: Splice;
  readonly maxUndecided: number;
  known: readonly KnownValues[];
  terminal: Terminal | undefined;
  /** Keystrokes that await their echo. */
  typed: string;
}

/** The limit on undecided text counts visible bytes. With their escape sequences, they may take this many times more. */
const ESCAPED_LIMIT_FACTOR = 32;
const STRIDE_BYTES = 16384;
const NO_KNOWN: readonly KnownValues[] = [];

export function openText(_profile: Profile, { limits, known, columns, edits }: TextOptions): TextState {
  const state: TextState = {
    input: { bytes: NO_BYTES, base: 0, length: 0 },
    finder: openFinder(0),
    splice: openSplice(edits),
    maxUndecided: limits.maxUndecidedBytes,
    known: known ? [known] : NO_KNOWN,
    terminal: undefined,
    typed: "",
  };
  if (columns) resizeTerminal(state, columns);
  return state;
}

export function sanitizeText(profile: Profile, input: Uint8Array, options: TextOptions): Sanitized {
  return pushText(profile, openText(profile, options), input, true);
}

function wantedOf(profile: Profile, state: TextState, last: boolean): Wanted {
  const known = profile.known ? [profile.known, ...state.known] : state.known;
  return { scanner: scannerOf(profile.rules), known, maxUndecided: state.maxUndecided, last };
}

function keepFrom({ splice, finder, terminal }: TextState): number {
  return terminal
    ? Math.min(splice.done, terminal.exposed.view.readTo) - HISTORY_BYTES
    : Math.min(splice.done, finder.keepFrom);
}

/** Scans to the end of the input, and sends what is decided. */
function step(profile: Profile, state: TextState, last: boolean, silence: boolean, revise?: Revise): Sanitized {
  const { input, finder, splice, terminal } = state;
  const wanted = wantedOf(profile, state, last);
  const own = terminal
    ? readTerminal(terminal, input, wanted, splice)
    : { spans: find(wanted, finder, input), hold: finder.hold };
  const seen = revise ? revise(own) : own;
  let sendTo = seen.hold;
  if (silence)
    sendTo = Math.max(
      sendTo,
      terminal ? releasableIn(terminal, profile.rules, seen) : releasable(profile.rules, finder, input),
    );
  if (!terminal) return advance(splice, input, seen.spans, seen.hold, sendTo);
  const survivors = survivorsOf(input, pieceLists(terminal));
  const result = advance(splice, input, seen.spans, seen.hold, sendTo, survivors);
  if (!last) forgetBefore(terminal, splice.done);
  return result;
}

/**
 * Steps through terminal output from `from` in short strides, so that the views stay small and are reused.
 * At fixed offsets, it ends the candidates that have held too much.
 */
function stride(
  profile: Profile,
  state: TextState,
  terminal: Terminal,
  from: number,
  last: boolean,
  revise?: Revise,
): Sanitized {
  const { input, splice } = state;
  const interval = state.maxUndecided * ESCAPED_LIMIT_FACTOR;
  const end = endOf(input);
  const sentFrom = splice.done;
  const results: Sanitized[] = [];
  let at = from;
  do {
    if (at % interval === 0 && at < end && splice.done < at - interval)
      expireBefore(terminal, profile.rules, at - interval);
    at = Math.min(at + STRIDE_BYTES, at + interval - (at % interval), end);
    input.length = at - input.base;
    results.push(step(profile, state, last && at === end, false, revise));
  } while (at < end);
  if (!last) shrinkTerminal(terminal);
  if (results.length === 1) return results[0];
  const untouched = splice.hiddenTo <= sentFrom;
  return {
    output: untouched ? sliceOf(input, sentFrom, splice.done) : Buffer.concat(results.map((result) => result.output)),
    redactions: results.reduce((sum, result) => sum + result.redactions, 0),
    findings: results.flatMap((result) => result.findings),
  };
}

/** Whether the chunk is all echo, with no held or hidden byte just before it. */
function takeEcho(state: TextState, chunk: Uint8Array): boolean {
  const echo = echoIn(state.typed, chunk);
  state.typed = echo === undefined ? "" : state.typed.slice(echo.length);
  return Boolean(echo) && heldBytes(state) === 0 && !state.splice.dropping;
}

/** Takes the next chunk. The state keeps no reference to its memory, and the output may be the last chunk itself. */
export function pushText(
  profile: Profile,
  state: TextState,
  chunk: Uint8Array,
  last: boolean,
  revise?: Revise,
): Sanitized {
  const { input } = state;
  const from = endOf(input);
  const isEcho = state.typed !== "" && takeEcho(state, chunk);
  if (from === 0 && last) input.bytes = chunk;
  else {
    reserve(input, keepFrom(state), chunk.length);
    copyBytes(chunk, 0, chunk.length, input.bytes, input.length);
  }
  input.length += chunk.length;
  if (!state.terminal && indexOfEscape(chunk) >= 0) state.terminal = openTerminal(input, from, state.finder);

  const echo = isEcho ? pass(state.splice, input, endOf(input)) : undefined;
  const result = state.terminal
    ? stride(profile, state, state.terminal, from, last, revise)
    : step(profile, state, last, false, revise);
  if (!last) shrink(input, keepFrom(state));
  return echo ? { ...result, output: echo } : result;
}

/** What a silence on a live terminal lets go: held blanks, and the first bytes of a rule's own opening text. */
export function releaseOnSilence(profile: Profile, state: TextState): Sanitized {
  return step(profile, state, false, true);
}

export function addKnownValues(state: TextState, known: KnownValues): void {
  state.known = [...state.known, known];
}

/** Zero columns means unknown, and changes nothing. */
export function resizeTerminal(state: TextState, columns: number): void {
  if (columns <= 0) return;
  state.terminal ??= openTerminal(state.input, endOf(state.input), state.finder);
  setColumns(state.terminal, state.input, columns);
}

/** Notes one input event from the keyboard, so that its echo is not held. */
export function noteTyped(state: TextState, event: Uint8Array): void {
  state.typed = withKeystroke(state.typed, event);
}

export function forgetTyped(state: TextState): void {
  state.typed = "";
}

export function heldBytes(state: TextState): number {
  return endOf(state.input) - state.splice.done;
}
