// A line too long to hold is sanitized as text. The lexer goes through it too, to add the values that a sensitive key or
// a field path hides. It is given a string's text at once and all else byte by byte, and its state says where they are.
import { CLOSE_BRACKET, findByte, isBlank, OPEN_BRACKET, QUOTE } from "../../bytes.js";
import { borrowDecoded, returnDecoded } from "../../decode/decoded.js";
import { endOf, sliceOf, type Tape, upTo } from "../../decode/tape.js";
import { isAllowed } from "../../detect/allowed.js";
import { isMarker } from "../../detect/markers.js";
import { rateField } from "../../detect/structure/named.js";
import { addMatch, type Matches } from "../../search/matches.js";
import { undoBackslashes } from "../../search/simd/unescapers.js";
import { type Places, placesUnder, rootPlaces, Verdict, verdictAt } from "../field-paths.js";
import type { Call } from "../format.js";
import { State } from "./grammar.js";
import { type Lexer, lex, openLexer } from "./lexer.js";

/** Plain data, in offsets of the stream. */
export interface LongLine {
  /** Undefined once the line has turned out not to be JSON. */
  lexer: Lexer | undefined;
  readTo: number;
  keyStart: number;
  /** The last key, and its detector if it is sensitive. */
  key: { readonly text: string; readonly detector: number | undefined };
  /** For each open container: how far the field paths have come, and for a list how many items it has had. */
  readonly levels: { readonly places: Places; items: number | undefined }[];
  /** The value that is being hidden. */
  value:
    | { readonly detector: number; readonly start: number; readonly depth: number; readonly isString: boolean }
    | undefined;
}

/** Of a longer key only the end is read, which the text's scan keeps anyway. */
const KEY_TAIL_BYTES = 256;
/** An endless line must not take endless memory. Past this depth it is only text. */
const MAX_DEPTH = 4096;
const BEFORE_VALUE: readonly number[] = [State.Start, State.Blank, State.Value, State.ValueOrClose];
const [TRUE, FALSE, NULL] = Buffer.from("tfn");
const decoder = new TextDecoder();

export function openLongLine(offset: number): LongLine {
  return {
    lexer: openLexer(),
    readTo: offset,
    keyStart: offset,
    key: { text: "", detector: undefined },
    levels: [],
    value: undefined,
  };
}

function keyOf({ profile }: Call, input: Tape, start: number, end: number): LongLine["key"] {
  const source = upTo(input, end);
  const decoded = borrowDecoded(source, Math.max(start, end - KEY_TAIL_BYTES));
  undoBackslashes(decoded, source, true);
  const bytes = decoded.tape.bytes.subarray(0, decoded.tape.length);
  const key = {
    text: profile.fieldPaths.length > 0 ? decoder.decode(bytes) : "",
    detector: rateField(profile, bytes)?.detector,
  };
  returnDecoded(decoded);
  return key;
}

/** Takes the first byte of a value. Returns the detector that hides it, if any. */
function openValue(
  { profile: { fieldPaths, fieldDetector } }: Call,
  { levels, key }: LongLine,
  byte: number,
  opens: boolean,
): number | undefined {
  const outer = levels.at(-1);
  const isMember = outer !== undefined && outer.items === undefined;
  let places = outer?.places ?? rootPlaces(fieldPaths);
  if (outer && places.length > 0)
    places = placesUnder(fieldPaths, places, outer.items === undefined ? key.text : String(outer.items++));
  if (verdictAt(fieldPaths, places) === Verdict.Hide && byte !== NULL) return fieldDetector;
  if (isMember && key.detector !== undefined && ![TRUE, FALSE, NULL].includes(byte)) return key.detector;
  if (opens) levels.push({ places, items: byte === OPEN_BRACKET ? 0 : undefined });
  return undefined;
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
  const isLetThrough = (detector: number, start: number, to: number, growing: boolean): boolean =>
    detector !== profile.fieldDetector && isAllowed(scanner.cache, profile, detector, input, start, to, growing);
  const endValue = (to: number): void => {
    const { detector, start } = line.value as NonNullable<LongLine["value"]>;
    const isHidden = isShort(start, to) && isMarker(scanner.cache, profile.markers, sliceOf(input, start, to));
    if (start < to && !isHidden && !isLetThrough(detector, start, to, false)) addMatch(found, detector, start, to);
    line.value = undefined;
  };

  for (let at = line.readTo, next = at; at < end && line.lexer; at = next) {
    const { lexer, value } = line;
    const { state, depth } = lexer;
    const byte = bytes[at - base];
    const inString = (state === State.InKey || state === State.InString) && byte !== QUOTE;
    next = inString ? base + findByte(bytes, QUOTE, at - base, end - base) : at + 1;
    if (lex(lexer, bytes, at - base, next - base, MAX_DEPTH)) line.lexer = undefined;
    else if (value) {
      // A number ends at the byte after it.
      const isPast =
        lexer.depth < value.depth ||
        (lexer.depth === value.depth && (lexer.state === State.Key || lexer.state === State.Value));
      if (isPast || (lexer.depth === value.depth && lexer.state === State.AfterValue))
        endValue(isPast || value.isString || isBlank(byte) ? at : next);
    } else if (state === State.InKey && lexer.state === State.Colon) line.key = keyOf(call, input, line.keyStart, at);
    else if (state === State.Key || state === State.KeyOrClose) line.keyStart = next;
    else if (BEFORE_VALUE.includes(state) && !isBlank(byte) && byte !== CLOSE_BRACKET && byte < 0x80) {
      const detector = openValue(call, line, byte, lexer.depth > depth);
      if (detector !== undefined)
        line.value = { detector, start: byte === QUOTE ? next : at, depth, isString: byte === QUOTE };
      if (detector !== undefined && byte !== QUOTE) unquoted.add(at);
    }
    if (line.levels.length > lexer.depth) line.levels.pop();
  }
  line.readTo = end;
  if (line.value && ended) endValue(end);
  if (!line.value) return end;
  const { detector, start } = line.value;
  // A value waits while it may be a marker already, or an allowed one.
  if (isShort(start, end) || isLetThrough(detector, start, end, true)) return start;
  addMatch(found, detector, start, end, true);
  return end;
}
