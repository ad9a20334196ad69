// A line too long to hold is sanitized as text. The lexer goes through it too, to add the values of its sensitive keys.
import { COLON, findByte, isBlank, QUOTE } from "../../bytes.js";
import { borrowDecoded, returnDecoded } from "../../decode/decoded.js";
import { undoBackslashes } from "../../decode/escapes.js";
import { endOf, sliceOf, type Tape, upTo } from "../../decode/tape.js";
import { rateName } from "../../detect/credentials/names.js";
import { isMarker } from "../../detect/markers.js";
import { addMatch, type Matches } from "../../search/matches.js";
import type { Call } from "../format.js";
import { State } from "./grammar.js";
import { type Lexer, lex, openLexer } from "./lexer.js";

/** Plain data, in offsets of the stream. */
export interface LongLine {
  /** Undefined once the line has turned out not to be JSON. */
  lexer: Lexer | undefined;
  readTo: number;
  keyStart: number;
  /** The detector for the value to come, if its key is sensitive. */
  detector: number | undefined;
  value:
    | { readonly detector: number; readonly start: number; readonly depth: number; readonly isString: boolean }
    | undefined;
}

/** Of a longer key only the end is read, which the text's scan keeps anyway. */
const KEY_TAIL_BYTES = 256;
/** A level takes a bit, and an endless line must not take endless memory. */
const MAX_DEPTH = 2 ** 20;
const LITERAL_INITIALS = Buffer.from("tfn");

export function openLongLine(offset: number): LongLine {
  return { lexer: openLexer(), readTo: offset, keyStart: offset, detector: undefined, value: undefined };
}

function detectorOf({ profile }: Call, input: Tape, start: number, end: number): number | undefined {
  const source = upTo(input, end);
  const key = borrowDecoded(source, Math.max(start, end - KEY_TAIL_BYTES));
  undoBackslashes(key, source, true);
  const detector = rateName(profile.credentials.vocabulary, key.tape.bytes, 0, key.tape.length)?.detector;
  returnDecoded(key);
  return detector;
}

/**
 * Reads on to the end of the input, where the line has `ended` or not. Adds matches, and returns its hold.
 * `unquoted` gains the starts of those that are no strings, whose markers need quotes.
 */
export function readLongLine(
  call: Call,
  line: LongLine,
  input: Tape,
  ended: boolean,
  found: Matches,
  unquoted: Set<number>,
): number {
  const { profile, scanner } = call;
  const { bytes, base } = input;
  const end = endOf(input);
  const isShort = (start: number, to: number): boolean => to - start <= profile.markers.maxBytes;
  const endValue = (to: number): void => {
    const { detector, start } = line.value as NonNullable<LongLine["value"]>;
    if (start < to && !(isShort(start, to) && isMarker(scanner.cache, profile.markers, sliceOf(input, start, to))))
      addMatch(found, detector, start, to);
    line.value = undefined;
  };

  // The lexer is given a string's text at once and all else byte by byte, and its state says where keys and values are.
  for (let at = line.readTo, next = at; at < end && line.lexer; at = next) {
    const { lexer, detector, value } = line;
    const { state, depth } = lexer;
    const byte = bytes[at - base];
    const inString = (state === State.InKey || state === State.InString) && byte !== QUOTE;
    next = inString ? base + findByte(bytes, QUOTE, at - base, end - base) : at + 1;
    if (lex(lexer, bytes, at - base, next - base, MAX_DEPTH)) line.lexer = undefined;
    else if (value) {
      const isNumberEnd = lexer.depth < value.depth || (lexer.depth === value.depth && lexer.state === State.Key);
      if (isNumberEnd || (lexer.depth === value.depth && lexer.state === State.AfterValue))
        endValue(isNumberEnd || value.isString || isBlank(byte) ? at : next);
    } else if (state === State.InKey && lexer.state === State.Colon)
      line.detector = detectorOf(call, input, line.keyStart, at);
    else if (state === State.Key || state === State.KeyOrClose) line.keyStart = next;
    else if (detector !== undefined && !isBlank(byte) && byte !== COLON) {
      line.detector = undefined;
      if (LITERAL_INITIALS.includes(byte)) continue;
      line.value = { detector, start: byte === QUOTE ? next : at, depth, isString: byte === QUOTE };
      if (byte !== QUOTE) unquoted.add(at);
    }
  }
  line.readTo = end;
  if (line.value && ended) endValue(end);
  if (!line.value) return end;
  // A short value waits, since it may be a marker already.
  if (isShort(line.value.start, end)) return line.value.start;
  addMatch(found, line.value.detector, line.value.start, end, true);
  return end;
}
