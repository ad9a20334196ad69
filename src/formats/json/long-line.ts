// A line too long to hold is sanitized as text. This lexer adds the values of its sensitive keys, a piece at a time.
// It knows only strings and brackets: a key is a string before a colon, and the line need not stay valid.

import type { Tape } from "../../decode/tape.js";
import { groupOfKey, type KeyGroup } from "../../detect/credentials/sensitive-keys.js";
import type { Span } from "../../search/span.js";
import type { Profile } from "../profile.js";
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isBlank,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  slice,
} from "./characters.js";
import { Escapes } from "./escape-table.js";
import { unescapeText } from "./escapes.js";
import { isHidden, spanOfValue, yieldsToRule } from "./hidden-values.js";

/** Plain data, in stream offsets. */
export interface LongLine {
  /** Where the text of the open string starts. */
  stringStart: number | undefined;
  afterBackslash: boolean;
  /** Set from the end of a sensitive key to the start of its value. */
  key: { readonly group: KeyGroup; afterColon: boolean } | undefined;
  value: { readonly span: Span; readonly kind: "string" | "container" | "number"; depth: number } | undefined;
}

/** Only a key's end counts, and the text layer keeps this much of what it has sent. */
const KEY_TAIL_BYTES = 256;
const LITERAL_INITIALS = Buffer.from("tfn");

export function openLongLine(): LongLine {
  return { stringStart: undefined, afterBackslash: false, key: undefined, value: undefined };
}

/** The part of a long line that there is to read. */
export interface Stretch {
  readonly input: Tape;
  readonly from: number;
  readonly to: number;
  /** How far it may look ahead. */
  readonly available: number;
  /** Whether the line ends at `available`. */
  readonly complete: boolean;
}

/** Adds spans to `found`, the last perhaps growing. Returns how far it read, which may be short of `to`. */
export function readLongLine(profile: Profile, line: LongLine, stretch: Stretch, found: Span[]): number {
  const { input, to, available, complete } = stretch;
  const endValue = (end: number): void => {
    if (line.value && end > line.value.span.start) found.push({ ...line.value.span, end });
    line.value = undefined;
  };
  let at = stretch.from;
  for (; at < to; at++) {
    const byte = input.bytes[at - input.base];
    if (line.stringStart !== undefined) {
      if (line.afterBackslash || byte !== QUOTE) {
        line.afterBackslash = !line.afterBackslash && byte === BACKSLASH;
        continue;
      }
      if (line.value === undefined) line.key = keyEndingAt(profile, input, line.stringStart, at);
      else if (line.value.kind === "string") endValue(at);
      line.stringStart = undefined;
      continue;
    }

    const opens = byte === OPEN_BRACE || byte === OPEN_BRACKET;
    const closes = byte === CLOSE_BRACE || byte === CLOSE_BRACKET;
    if (line.value?.kind === "number") {
      if (closes || byte === COMMA || isBlank(byte)) endValue(at);
      continue;
    }
    if (line.value) {
      line.value.depth += opens ? 1 : closes ? -1 : 0;
      if (line.value.depth === 0) endValue(at + 1);
    } else if (line.key && !isBlank(byte)) {
      const { group, afterColon } = line.key;
      if (afterColon && byte === QUOTE) {
        const hidden = holdsMarker(profile, group, stretch, at + 1);
        if (hidden === undefined) break;
        if (!hidden) line.value = { span: spanOf(group, at + 1, true), kind: "string", depth: 0 };
      } else if (afterColon && !closes && byte !== COMMA && !LITERAL_INITIALS.includes(byte)) {
        line.value = { span: spanOf(group, at, false), kind: opens ? "container" : "number", depth: 1 };
      }
      line.key = byte === COLON && !afterColon ? { group, afterColon: true } : undefined;
    }
    if (byte === QUOTE) line.stringStart = at + 1;
  }
  if (complete && at === available) endValue(at);
  else if (line.value && at > line.value.span.start) found.push({ ...line.value.span, end: at, growing: true });
  return at;
}

function spanOf(group: KeyGroup, start: number, quoted: boolean): Span {
  const span = spanOfValue(group, start, start, quoted);
  // Last in rank, so that a rule that matches from the value's first byte gives the marker.
  return quoted && yieldsToRule(group) ? { ...span, rank: Number.MAX_SAFE_INTEGER } : span;
}

function keyEndingAt(profile: Profile, input: Tape, start: number, quoteAt: number): LongLine["key"] {
  const from = Math.max(start, quoteAt - KEY_TAIL_BYTES) - input.base;
  // With its quote, the tail cannot end in half an escape.
  const tail = slice(input.bytes, from, quoteAt + 1 - input.base);
  const bytes = tail.includes(BACKSLASH) ? unescapeText(tail, new Escapes()).bytes : tail;
  const group = groupOfKey(profile.json.sensitiveKeys, bytes, 0, bytes.length - 1);
  return group && { group, afterColon: false };
}

/** Whether the string whose text starts here is a marker already. Undefined if only more input can tell. */
function holdsMarker(profile: Profile, group: KeyGroup, stretch: Stretch, start: number): boolean | undefined {
  const { input, available, complete } = stretch;
  const limit = start + profile.rules.maxMarkerBytes + 1;
  const head = slice(input.bytes, start - input.base, Math.min(limit, available) - input.base);
  const length = head.indexOf(QUOTE);
  if (length >= 0) return length > 0 && isHidden(profile, group, head.subarray(0, length));
  return complete || available >= limit ? false : undefined;
}
