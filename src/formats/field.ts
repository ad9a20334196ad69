// A *field* is one key, value or cell, as the text that a person would read. It is scanned on its own, where rules start
// and stop as their authors meant. What was found from *outside* it, by its name or in the raw text, is merged with that.

import { isContinuation, SPACE, slice } from "../bytes.js";
import {
  borrowDecoded,
  type Decoded,
  type Decoder,
  decodedOffset,
  returnDecoded,
  sourceEnd,
  sourceStart,
} from "../decode/decoded.js";
import { borrowRows, firstOver, ROW, returnRows } from "../decode/rows.js";
import { tapeOf } from "../decode/tape.js";
import { isAllowed } from "../detect/allowed.js";
import { VALIDATORS, type ValidatorName } from "../detect/validators.js";
import { movedFinding, type Sink } from "../redact/writer.js";
import {
  addMoved,
  detectorOf,
  endOfMatch,
  keepMatches,
  type Matches,
  START,
  sortMatches,
  startOf,
} from "../search/matches.js";
import type { Call } from "./format.js";
import { findInText, hideText, openText } from "./text.js";

const MAX_CONTINUATIONS = 3;
/** This group of keys says the least about a value, so a rule that covers the whole value gives the marker instead. */
const GENERAL_KEY = "credential";
const WHOLE_FIELD: ReadonlySet<number> = new Set([0]);

export class Field {
  readonly text: Uint8Array;
  /** Whether any match takes all of it, as with a number, which cannot be hidden in part. */
  readonly isAtomic: boolean;
  readonly #source: Uint8Array;
  readonly #origin: number;
  readonly #decoded: Decoded | undefined;

  /** A range of the source, with the decoder for its escapes if it has any. Call `close` when done with it. */
  constructor(source: Uint8Array, start: number, end: number, decode?: Decoder, isAtomic = false) {
    this.isAtomic = isAtomic;
    this.#source = source;
    this.#origin = start;
    if (decode) {
      const tape = { bytes: source, base: -start, length: end };
      this.#decoded = borrowDecoded(tape, 0);
      decode(this.#decoded, tape, true);
      this.text = slice(this.#decoded.tape.bytes, 0, this.#decoded.tape.length);
    } else this.text = slice(source, start, end);
  }

  close(): void {
    if (this.#decoded) returnDecoded(this.#decoded);
  }

  /** Where a range of the source starts in the text. It takes in a whole character. */
  startOf(offset: number): number {
    if (this.isAtomic || offset <= this.#origin) return 0;
    let at = this.#textOffset(offset);
    if (this.#decoded && sourceStart(this.#decoded, at) > offset - this.#origin) at--;
    for (let left = MAX_CONTINUATIONS; left > 0 && this.#isInsideCharacter(at); left--) at--;
    return at;
  }

  endOf(offset: number): number {
    if (this.isAtomic) return this.text.length;
    let at = Math.min(this.#textOffset(offset), this.text.length);
    for (let left = MAX_CONTINUATIONS; left > 0 && this.#isInsideCharacter(at); left--) at++;
    return at;
  }

  /** Takes edits of the text, and gives them to the source's sink with their bytes encoded. */
  sinkTo(sink: Sink, encode: (bytes: Uint8Array) => Uint8Array): Sink {
    const decoded = this.#decoded;
    const start = (offset: number): number => this.#origin + (decoded ? sourceStart(decoded, offset) : offset);
    const end = (offset: number): number => this.#origin + (decoded ? sourceEnd(decoded, offset) : offset);
    return {
      edit: (from, to, bytes) => sink.edit(start(from), end(to), encode(bytes)),
      redacted: (span) => sink.redacted(span && movedFinding(span, start, end)),
      found: (detector, from, to) => sink.found(detector, start(from), end(to)),
    };
  }

  /**
   * Hides the matches from outside, and if the field `isSuspect` its own too. Both are in the offsets of its text, where
   * one that goes on past the field ends one past the text.
   */
  hide(call: Call, isSuspect: boolean, outside: Matches, sink: Sink): void {
    const { length } = this.text;
    const own = borrowRows();
    const text = isSuspect ? findInText(call, this.text, own) : openText(0);
    if (own.length > 0) {
      keepMatches(own, 0, (match) => this.#holdsInContext(call, own, match));
      if (this.isAtomic)
        for (let match = 0; match < own.length; match += ROW) own.numbers.set([0, length], match + START);
      sortMatches(own, call.profile.detectors);
      keepMatches(outside, 0, (match) => !givesWay(call, this.text, own, outside, match));
    }
    for (let match = 0; match < outside.length; match += ROW)
      addMoved(outside, match, startOf(outside, match), Math.min(endOfMatch(outside, match), length), own);
    if (this.isAtomic) text.splice.unquoted = WHOLE_FIELD;
    if (own.length > 0) hideText(call, text, tapeOf(this.text), own, length, sink);
    returnRows(own);
  }

  /** A validator may go by the name before a value, as in `"span_id": "4532…"`, which the field alone does not show. */
  #holdsInContext({ profile }: Call, own: Matches, match: number): boolean {
    const validator = profile.rules.rules[detectorOf(own, match)]?.filters?.validator as ValidatorName | undefined;
    if (validator === undefined || this.#decoded || endOfMatch(own, match) - startOf(own, match) < this.text.length)
      return true;
    return VALIDATORS[validator](this.#source, this.#origin, this.#origin + this.text.length);
  }

  #textOffset(offset: number): number {
    return this.#decoded ? decodedOffset(this.#decoded, offset - this.#origin) : offset - this.#origin;
  }

  #isInsideCharacter(at: number): boolean {
    return at > 0 && at < this.text.length && isContinuation(this.text[at]) && this.text[at - 1] >= 0x80;
  }
}

/**
 * Whether a match from outside gives way to one of the field's own that starts with it: a key's general marker to a rule
 * that covers the value, and a rule's match in the raw text to the same rule's that stops at an escaped line end.
 */
function givesWay(
  { profile, placeholders }: Call,
  text: Uint8Array,
  own: Matches,
  outside: Matches,
  match: number,
): boolean {
  const [detector, start] = [detectorOf(outside, match), startOf(outside, match)];
  const { kind, id } = profile.detectors[detector];
  if (endOfMatch(outside, match) > text.length || kind === "known") return false;
  for (
    let other = firstOver(own, START, start - 1);
    other < own.length && startOf(own, other) === start;
    other += ROW
  ) {
    const end = endOfMatch(own, other);
    if (placeholders && detectorOf(own, other) === profile.knownDetector) continue;
    if (
      kind === "rule"
        ? detectorOf(own, other) === detector && text[end] <= SPACE
        : id === GENERAL_KEY && end === text.length
    )
      return true;
  }
  return false;
}

/** Whether the profile lets through what a match from outside takes of a field. A path under `hide` is always hidden. */
export function isAllowedPart(
  { profile, scanner }: Call,
  detector: number,
  text: Uint8Array,
  start: number,
  end: number,
): boolean {
  if (!profile.allowed || detector === profile.fieldDetector) return false;
  return isAllowed(scanner.cache, profile, detector, tapeOf(text), start, end);
}
