// What only the structure of a growing text can tell. Most of a document is decided as it comes. A part that is not waits
// until it is whole, and is then read by the JSON format itself:
//
//   {"tokens": ["…"], "a": 1}                  a member with a sensitive key waits for its own end
//   {"value": "…", "name": "DB_PASSWORD"}      a value that a name may follow waits for its object's end
//   {"data": {"smtp": "…"}, "kind": "Secret"}  and so do strings that may be a Secret's
//   "cGFzc3dvcmQ9…"                            a text waits for as long as it may be base64 of text
//
// Each string is such a text in turn, and a list of wrapped strings is also scanned without the wrappers.
// Nothing here checks the grammar: a part that is no JSON just has no matches.
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isBlank,
  latin1,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
} from "../../bytes.js";
import {
  borrowDecoded,
  copyTo,
  type Decoded,
  prepare,
  replaceTo,
  returnDecoded,
  sourceEnd,
  sourceStart,
} from "../../decode/decoded.js";
import { borrowRows, ROW, returnRows } from "../../decode/rows.js";
import { endOf, sliceOf, type Tape, upTo } from "../../decode/tape.js";
import type { Name } from "../../detect/credentials/names.js";
import { rateField } from "../../detect/structure/named.js";
import type { Edit, Sink } from "../../redact/writer.js";
import {
  addMatch,
  addMoved,
  detectorOf,
  endOfMatch,
  isGrowing,
  keepMatches,
  type Matches,
  startOf,
} from "../../search/matches.js";
import { OPENING_BYTES } from "../../search/simd/sieve-layout.js";
import { undoBackslashes } from "../../search/simd/unescapers.js";
import type { Call } from "../format.js";
import { openText, readText, type Text } from "../text.js";
import { findInBase64 } from "./encoded-values.js";
import { hideDocument, MAX_NESTING } from "./fields.js";
import { lexDocument } from "./lexer.js";
import { type LongLine, openLongLine, readLongLine } from "./long-line.js";
import { VALUE_KEY } from "./named-values.js";
import { opensEncodedText } from "./sieve.js";
import { withTokens } from "./tokens.js";
import { type Document, escaped, quoted } from "./values.js";

/** An open list or object. */
interface Level {
  readonly start: number;
  readonly isObject: boolean;
  /** From here on it waits for its end. */
  hold: number;
  /** The member that is being read. It has a `name` if that is sensitive. */
  key: { readonly text: string; readonly start: number; readonly name: Name | undefined } | undefined;
  valueStart: number;
  /** Of a list whose items so far are all like `{"stringValue": "-p"}`: how it reads as `["-p"`. */
  unwrapped?: Inner;
  mayBeWrapped: boolean;
}

/** A text that is decoded from the input as that comes, and its scan. */
interface Inner {
  readonly start: number;
  readonly decoded: Decoded;
  readonly text: Text;
  /** Only a string that is a value has one. */
  readonly structure?: GrowingStructure;
}

/** Each level that waits may be read again with the one around it. So a deeper container waits whole. */
const MAX_LEVELS = 16;
const NEVER = Infinity;
const NOT_BASE64 = /[^\w+/=\r\n-]/;
const SECRET_DATA = /^(?:data|stringData)$/;
/** How the JSON format hides a number, a list or an object, at any depth of strings. */
const [OPENS_UNQUOTED, OPENS_QUOTED] = [/[\d{[-]/, /^\\*"/];
const NO_SINK: Sink = { edit() {}, redacted() {}, found() {} };

function innerAt(input: Tape, start: number): Inner {
  return { start, decoded: borrowDecoded(sourceOf(input, start), 0), text: openText(0) };
}

/** The input with offsets that count from `start`, since rules take offset 0 for a text's start. */
function sourceOf({ bytes, base, length }: Tape, start: number): Tape {
  return { bytes, base: base - start, length };
}

function decodeString({ decoded, start }: Inner, input: Tape, ends: boolean): void {
  undoBackslashes(decoded, sourceOf(input, start), ends);
}

/** The input up to the offset reads as this one byte. */
function addPunctuation({ decoded, start }: Inner, input: Tape, offset: number, byte: number): void {
  prepare(decoded, sourceOf(input, start));
  replaceTo(decoded, offset - start, byte);
}

/** Gives false if the bytes are no JSON. Field paths start at a whole document, and so say nothing of this part. */
function withPart(bytes: Uint8Array, use: (document: Document) => void): boolean {
  return withTokens((tokens) => {
    if (lexDocument(bytes, tokens)) return false;
    use({ bytes, tokens, places: [] });
    return true;
  });
}

export class GrowingStructure {
  /** The numbers, lists and objects that go whole, each with its marker in quotes. Its reader takes them out. */
  readonly wholeValues: Edit[] = [];
  readonly #nesting: number;
  /** Past the input's end if that is a backslash. */
  #readTo = 0;
  #mayBeBase64 = true;
  #mayBeJson: boolean;
  readonly #levels: Level[] = [];
  /** How many containers are open inside the last of the levels. */
  #deeper = 0;
  #inner: Inner | undefined;
  /** Where the open number or literal starts. */
  #wordStart = NEVER;
  /** Follows the profile's field paths, if it has any. */
  #line: LongLine | undefined;
  readonly #unquoted = new Set<number>();

  constructor(nesting = 0) {
    this.#nesting = nesting;
    this.#mayBeJson = nesting <= MAX_NESTING;
  }

  /** Whether the tape must keep the text from its start. */
  get needsAll(): boolean {
    return this.#mayBeBase64 || this.#mayBeJson;
  }

  /** Reads on to the end of the input. Adds matches, and returns its hold. */
  read(call: Call, input: Tape, last: boolean, found: Matches): number {
    const end = endOf(input);
    if (this.#mayBeBase64) this.#readBase64(call, input, last, found);
    const pathsHold = call.profile.fieldPaths.length > 0 ? this.#readPaths(call, input, last, found) : end;
    for (; this.#readTo < end && this.#mayBeJson; this.#readTo++) {
      const byte = input.bytes[this.#readTo - input.base];
      if (!this.#inner) this.#take(call, input, byte, found);
      else if (byte === BACKSLASH) this.#readTo++;
      else if (byte === QUOTE) this.#closeString(call, this.#inner, input, found);
    }
    this.#readTo = Math.max(this.#readTo, end);
    const holds = [pathsHold, this.#wordStart, this.#mayBeBase64 ? 0 : end];
    if (this.#inner) {
      decodeString(this.#inner, input, last);
      holds.push(this.#scan(call, this.#inner, last, found));
      this.#copyWrapped(input);
    }
    for (const level of this.#levels) {
      holds.push(level.hold, level.key?.name ? level.valueStart : NEVER);
      if (level.unwrapped) holds.push(this.#scan(call, level.unwrapped, last, found));
      if (last) this.#hideUnread(level, end, found);
    }
    return last ? end : Math.min(...holds);
  }

  #readBase64(call: Call, input: Tape, last: boolean, found: Matches): void {
    const end = endOf(input);
    const text = sliceOf(input, 0, end);
    this.#mayBeBase64 =
      !NOT_BASE64.test(latin1(text, Math.min(this.#readTo, end), text.length)) &&
      ((text.length < OPENING_BYTES && !last) || opensEncodedText(text, 0, text.length));
    if (!this.#mayBeBase64 || !last) return;
    const own = borrowRows();
    withPart(quoted(text), (document) => findInBase64(call, document, 0, own));
    if (own.length > 0) addMatch(found, detectorOf(own, 0), 0, end);
    returnRows(own);
  }

  #readPaths(call: Call, input: Tape, last: boolean, found: Matches): number {
    this.#line ??= openLongLine(0);
    const first = found.length;
    const hold = readLongLine(call, this.#line, input, last, found, this.#unquoted);
    for (let match = first; match < found.length; match += ROW) {
      const [from, to] = [startOf(found, match), endOfMatch(found, match)];
      if (!isGrowing(found, match) && this.#unquoted.delete(from))
        this.wholeValues.push({ from, to, bytes: quoted(call.profile.detectors[detectorOf(found, match)].marker) });
    }
    const { value } = this.#line;
    return value && !value.isString ? value.start : hold;
  }

  /** Takes a byte between strings. */
  #take(call: Call, input: Tape, byte: number, found: Matches): void {
    const [at, level] = [this.#readTo, this.#levels.at(-1)];
    const opens = byte === OPEN_BRACE || byte === OPEN_BRACKET;
    const closes = byte === CLOSE_BRACE || byte === CLOSE_BRACKET;
    const endsWord = opens || closes || byte === COMMA || byte === COLON || byte === QUOTE || isBlank(byte);
    if (endsWord) this.#endWord(call, input, found);
    if (isBlank(byte)) return;
    if (level) this.#checkWrapper(call, input, level, byte, found);
    if (level?.key && level.valueStart === NEVER && byte !== COLON) this.#openValue(level);
    if (!level && !opens) this.#mayBeJson = false;
    else if (byte === QUOTE) this.#openString(input, level as Level);
    else if (this.#deeper > 0) this.#deeper += opens ? 1 : closes ? -1 : 0;
    else if (opens) this.#openLevel(byte === OPEN_BRACE);
    else if (closes || byte === COMMA) this.#endMember(call, input, level as Level, closes, found);
    else if (byte !== COLON) this.#wordStart = Math.min(this.#wordStart, at);
  }

  /** A rule may ask that a number be all of its text. */
  #endWord(call: Call, input: Tape, found: Matches): void {
    const start = this.#wordStart;
    this.#wordStart = NEVER;
    if (this.#readTo - start >= call.profile.json.shortestAnchoredNumber)
      this.#readPart(call, sliceOf(input, start, this.#readTo), start, start, found);
  }

  #openLevel(isObject: boolean): void {
    const [start, levels] = [this.#readTo, this.#levels];
    if (levels.length < MAX_LEVELS) {
      levels.push({ start, isObject, hold: NEVER, key: undefined, valueStart: NEVER, mayBeWrapped: !isObject });
      return;
    }
    this.#deeper = 1;
    // The levels around may be those of a list of Secrets.
    this.#wait(levels[0], start);
  }

  #wait(level: Level, from: number): void {
    level.hold = Math.min(level.hold, from);
  }

  #openValue(level: Level): void {
    level.valueStart = this.#readTo;
    if (VALUE_KEY.test(level.key?.text ?? "")) this.#wait(level, level.valueStart);
  }

  #openString(input: Tape, level: Level): void {
    const start = this.#readTo + 1;
    const isKey = level.isObject && !level.key && this.#deeper === 0;
    const structure = isKey ? undefined : new GrowingStructure(this.#nesting + 1);
    this.#inner = { ...innerAt(input, start), structure };
    const [outer, list] = [this.#levels.at(-2), this.#levels.at(-4)];
    if (isKey || !outer) return;
    if (SECRET_DATA.test(outer.key?.text ?? "")) this.#wait(list?.key?.text === "items" ? list : outer, start);
    if (!outer.mayBeWrapped) return;
    const separator = outer.unwrapped ? COMMA : OPEN_BRACKET;
    outer.unwrapped ??= innerAt(input, this.#readTo - 1);
    addPunctuation(outer.unwrapped, input, this.#readTo, separator);
  }

  #closeString(call: Call, inner: Inner, input: Tape, found: Matches): void {
    const { decoded, start, structure } = inner;
    decodeString(inner, upTo(input, this.#readTo), true);
    this.#scan(call, inner, true, found);
    this.#copyWrapped(upTo(input, this.#readTo + 1));
    if (!structure) {
      const key = sliceOf(decoded.tape, 0, endOf(decoded.tape));
      const level = this.#levels.at(-1) as Level;
      level.key = { text: latin1(key, 0, key.length), start: start - 1, name: rateField(call.profile, key) };
    }
    returnDecoded(decoded);
    this.#inner = undefined;
  }

  /** Adds what has come of the open string to the list that it is a wrapped item of, if any. */
  #copyWrapped(input: Tape): void {
    const list = this.#inner?.structure && this.#levels.at(-2)?.unwrapped;
    if (!list) return;
    const source = sourceOf(input, list.start);
    prepare(list.decoded, source);
    copyTo(list.decoded, source, endOf(source));
  }

  /** Ends the reading of a list as wrapped items, at its end or at the first byte that does not fit. */
  #checkWrapper(call: Call, input: Tape, level: Level, byte: number, found: Matches): void {
    const list = level.isObject ? this.#levels.at(-2) : level;
    if (!list?.mayBeWrapped || (level.isObject ? [QUOTE, COLON, CLOSE_BRACE] : [OPEN_BRACE, COMMA]).includes(byte))
      return;
    const { unwrapped } = list;
    [list.mayBeWrapped, list.unwrapped] = [false, undefined];
    if (!unwrapped) return;
    addPunctuation(unwrapped, input, this.#readTo, CLOSE_BRACKET);
    this.#scan(call, unwrapped, true, found);
    returnDecoded(unwrapped.decoded);
  }

  /** Scans what has been decoded. Adds the matches, and returns the hold, in the input's offsets. */
  #scan(call: Call, { start, decoded, text, structure }: Inner, ends: boolean, found: Matches): number {
    const inputStart = (offset: number): number => start + sourceStart(decoded, offset);
    const inputEnd = (offset: number): number => start + sourceEnd(decoded, offset);
    const first = found.length;
    let hold = 0;
    readText(call, text, decoded.tape, ends, NO_SINK, (matches, stride, textHold, last) => {
      hold = Math.min(textHold, structure?.read(call, stride, last, matches) ?? NEVER);
      // Those that still grow come again with each stride.
      keepMatches(found, first, (match) => !isGrowing(found, match));
      for (let match = 0; match < matches.length; match += ROW)
        addMoved(matches, match, inputStart(startOf(matches, match)), inputEnd(endOfMatch(matches, match)), found);
      return hold;
    });
    for (const { from, to, bytes } of structure?.wholeValues.splice(0) ?? [])
      this.wholeValues.push({ from: inputStart(from), to: inputEnd(to), bytes: escaped(bytes) });
    return inputStart(hold);
  }

  #endMember(call: Call, input: Tape, level: Level, closes: boolean, found: Matches): void {
    const { key, valueStart, hold, start } = level;
    const end = this.#readTo;
    if (key?.name) {
      const member = Buffer.concat([Buffer.of(OPEN_BRACE), sliceOf(input, key.start, end), Buffer.of(CLOSE_BRACE)]);
      if (!this.#readPart(call, member, key.start - 1, valueStart, found)) this.#hideUnread(level, end, found);
    }
    [level.key, level.valueStart] = [undefined, NEVER];
    if (!closes) return;
    this.#levels.pop();
    if (hold < NEVER) this.#readPart(call, sliceOf(input, start, end + 1), start, hold, found);
  }

  /** What is cut short or broken cannot be judged, and goes if its key is one of the profile's own. */
  #hideUnread({ key, valueStart }: Level, end: number, found: Matches): void {
    if (key?.name?.detector !== undefined && valueStart < end) addMatch(found, key.name.detector, valueStart, end);
  }

  /** Adds the matches from `heldFrom` on of a part that starts at `origin`. Gives false if it is no JSON. */
  #readPart(call: Call, part: Uint8Array, origin: number, heldFrom: number, found: Matches): boolean {
    const sink: Sink = {
      ...NO_SINK,
      edit: (from, to, bytes) => {
        const isWhole =
          OPENS_UNQUOTED.test(latin1(part, from, from + 1)) && OPENS_QUOTED.test(latin1(bytes, 0, bytes.length));
        if (isWhole && origin + from >= heldFrom)
          this.wholeValues.push({ from: origin + from, to: origin + to, bytes });
      },
      found(detector, start, end) {
        if (origin + end > heldFrom) addMatch(found, detector, Math.max(origin + start, heldFrom), origin + end);
      },
    };
    const outside = borrowRows();
    const isJson = withPart(part, (document) => hideDocument(call, document, outside, sink, this.#nesting));
    returnRows(outside);
    return isJson;
  }
}
