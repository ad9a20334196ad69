// A place in a text that may not have ended, for code that is written as if it had.
//
// Looking past the end gives `END` and marks the cursor as *starved*. What a starved step found is thrown away, and the
// step runs again when there is more text. So no result depends on where a stream was cut.
//
// The cursor reads characters, not bytes, so that the reader knows nothing of escaping. The end of a string is `END` too:
//
//   {"out":"db:\n  password: x","n":1}     reads from the name on as `password: x`
//   ?to=%3Ftoken%3Dx%26a&b=1               reads as `token=x&a`
import { AMPERSAND, BACKSLASH, isAlphanumeric, isBlank, NO_BYTES, PERCENT, QUOTE } from "../../bytes.js";
import { MAX_ESCAPE_BYTES, meaning, readEscape, UNFINISHED } from "../../decode/escapes.js";

export const END = 256;
const ALL_BYTES = String.fromCharCode(...Array(END).keys());

/** A flag for each byte that the pattern matches, and one more for `END`. */
export function bytesOf(pattern: RegExp, withEnd = false): Uint8Array {
  // Dozens of these are made as the command starts, and two passes take far less time than a test of each byte.
  const marked = ALL_BYTES.replace(new RegExp(pattern, `g${pattern.flags}`), "\u0101").replace(/[^\u0101]/g, "\0");
  return new Uint8Array(Buffer.from(marked + (withEnd ? "\x01" : "\0"), "latin1"));
}

export const BLANKS = bytesOf(/[ \t]/);
export const LINE_ENDS = bytesOf(/[\r\n\0]/, true);
export const WORD_ENDS = bytesOf(/[ \t\r\n\0]/, true);
export const QUOTES = bytesOf(/["'`]/);
export const IN_LINE = bytesOf(/[^\r\n\0]/);
/** Letters of two bytes are part of a name. Longer characters are punctuation, or of scripts that part no words. */
export const IN_NAME = bytesOf(/[\w.\x80-\xe1\xe3-\xee-]/);
/** What may follow a quote that closes a string. */
export const AFTER_QUOTE = bytesOf(/[\s\0,;:)\]}>/.\\&<"'`+|*?%=!\x80-\xff]/, true);
const AFTER_JSON = bytesOf(/[,:}\]\s]/, true);
const BEFORE_JSON = bytesOf(/[,:{[]/);
/** The letters that may stand before a string, as in Python's `b'…'`. */
const STRING_PREFIXES = bytesOf(/[bfruLN@]/);
const AFTER_EMPTY = bytesOf(/[\s\0,;:)\]}>/.\\&<"'`+|]/, true);
const MARKUP = bytesOf(/["'<>&]/);
const OPENERS = bytesOf(/[\\%&]/);
/** Any other byte is a character by itself. */
export const SPECIAL = bytesOf(/["'`\\%&]/);
/** Three layers of strings put seven backslashes before a quote. */
const MAX_DEPTH = 7;
/** A quote is known by its character, plus this for each escape that it stands under. */
const DEEPER = 512;
/** Stands for the quote of a string whose start is out of sight. It is most likely JSON's. */
const UNSEEN_QUOTE = 1;

const scratch = new Uint8Array(MAX_ESCAPE_BYTES);

/** Of a run of backslashes before a quote, how many escape the quote and not each other. */
const depthOfRun = (run: number): number => run & ~(run + 1);

/** How the text at a cursor is escaped. Plain data. */
export interface Escaping {
  /** The byte that opens the escapes which count, and how many deep they go. */
  readonly opener: number;
  readonly depth: number;
  /** Whether CSV has doubled the quote after a backslash. */
  readonly isDoubled: boolean;
  /** The quote that opened the value, or 0. */
  readonly quote: number;
  /** The quotes that are open around the name. */
  readonly strings: readonly number[] | undefined;
}

export const UNESCAPED: Escaping = { opener: 0, depth: 0, isDoubled: false, quote: 0, strings: undefined };

/** Places are indexes into `text`. */
export class Cursor {
  text = NO_BYTES;
  at = 0;
  /** A step sees the text from `floor` to `end`. */
  floor = 0;
  end = 0;
  mayGrow = false;
  starved = false;
  /** The strings around this place are those around the name. */
  anchor = 0;
  opener = 0;
  depth = 0;
  isDoubled = false;
  quote = 0;
  strings: readonly number[] | undefined;
  /** Between a name and its value, an entity or a doubled quote shows how the text is escaped. In a value it does not. */
  inGap = false;
  /** Of the character that was last read: its bytes, and the escapes that it stands under. */
  width = 0;
  private escapes = 0;

  /** For a later step, which cannot look back to the name. */
  escaping(): Escaping {
    const { opener, depth, isDoubled, quote } = this;
    return { opener, depth, isDoubled, quote, strings: this.openStrings() };
  }

  byteAt(at: number): number {
    if (at < this.end) return this.text[at];
    this.starved ||= this.mayGrow;
    return END;
  }

  /** Whether these very bytes stand at a place. */
  holds(literal: string, at = this.at): boolean {
    for (let index = 0; index < literal.length; index++)
      if (this.byteAt(at + index) !== literal.charCodeAt(index)) return false;
    return true;
  }

  before(at: number): number {
    return at > this.floor ? this.text[at - 1] : END;
  }

  /** Where the run of these bytes that ends at a place starts. */
  runStart(at: number, bytes: Uint8Array, maxBytes = at): number {
    const { text } = this;
    const floor = Math.max(this.floor, at - maxBytes);
    let start = at;
    while (start > floor && bytes[text[start - 1]]) start--;
    return start;
  }

  peek(): number {
    const byte = this.byteAt(this.at);
    this.width = byte === END ? 0 : 1;
    if (!SPECIAL[byte]) return byte;
    if (this.inGap && this.opener === 0) {
      if (byte === AMPERSAND) this.adoptEscape(this.at, MARKUP);
      else if (byte === QUOTE && this.byteAt(this.at + 1) === QUOTE) this.adoptDoubledQuotes(true);
    }
    const char = this.decode(this.at);
    return (QUOTES[char] ? this.closes(char) : byte === AMPERSAND && this.opener === PERCENT) ? END : char;
  }

  next(): number {
    const char = this.peek();
    if (char !== END) this.at += this.width;
    return char;
  }

  /** The character that ends at a place. */
  peekBefore(at: number): number {
    for (let from = Math.max(at - MAX_ESCAPE_BYTES, this.floor); this.opener !== 0 && from < at; from++) {
      const char = this.text[from] === this.opener ? this.unescape(from, this.depth, at) : END;
      if (char !== END && from + this.width === at) return char;
    }
    this.width = 1;
    return this.before(at);
  }

  /** Skips these characters, up to a limit or to one that more text could change. Returns how many bytes they took. */
  skipAll(chars: Uint8Array, limit = this.end): number {
    const { text, at: from } = this;
    const stop = Math.min(limit, this.end);
    for (;;) {
      let { at } = this;
      while (at < stop && chars[text[at]] > SPECIAL[text[at]]) at++;
      this.at = at;
      if (at < stop ? SPECIAL[text[at]] === 0 : limit < this.end) break;
      const char = this.peek();
      // A written line break is part of a quoted value.
      const isTaken = chars[char] || (this.quote !== 0 && this.width > 1 && char !== END && chars === IN_LINE);
      const width = isTaken && char === BACKSLASH && this.quote !== 0 ? this.widthWithEscaped() : this.width;
      if (!isTaken || this.starved) break;
      this.at += width;
    }
    return this.at - from;
  }

  /** Skips a quote, even one that closes a string, and returns how it is known. Returns 0 if none is here. */
  skipQuote(): number {
    const char = this.decode(this.at);
    if (!QUOTES[char]) return 0;
    this.at += this.width;
    return char + this.escapes * DEEPER;
  }

  /** If an escape of one of these characters stands at a place, its kind counts from now on. Returns its length. */
  adoptEscape(at: number, chars: Uint8Array): number {
    const opener = this.byteAt(at);
    if (!OPENERS[opener] || !chars[this.unescape(at, MAX_DEPTH, this.end)] || this.escapes === 0) return 0;
    this.opener = opener;
    // Backslashes come in pairs, and one more.
    this.depth = opener === BACKSLASH ? this.escapes | 1 : this.escapes;
    return this.width;
  }

  /** The same for CSV's doubled quotes. Before a value, they may as well be an empty string. */
  adoptDoubledQuotes(opensValue = false): void {
    if (!this.holds('""') || this.before(this.at) === QUOTE) return;
    const next = opensValue ? this.byteAt(this.at + 2) : END;
    if (!opensValue || isAlphanumeric(next) || (!AFTER_EMPTY[next] && this.openStrings().includes(QUOTE)))
      [this.opener, this.depth] = [QUOTE, 1];
  }

  /** The cursor is at a key's closing quote, which an outer layer of another kind may have escaped again. */
  adoptMixedQuotes(keyStart: number): void {
    // Within single quotes, as Python prints text, `\"` becomes `\\"`. An even depth stands for that.
    if (this.holds('\\\\"') && this.holds('\\\\"', Math.max(keyStart - 3, this.floor)))
      [this.opener, this.depth] = [BACKSLASH, 2];
    else if (this.opener === BACKSLASH && this.before(keyStart - 1) === QUOTE)
      this.isDoubled = this.holds('"":', this.at + this.depth);
  }

  /** From now on the strings that count are those around the cursor. */
  moveAnchor(): number {
    this.strings = undefined;
    this.anchor = this.at;
    return this.at;
  }

  closeString(): void {
    const { at, quote } = this;
    if (quote !== 0 && this.skipQuote() !== quote) this.at = at;
    this.quote = 0;
  }

  /** Within a string, a line starts after its quote or after a written line break. */
  lineStart(at: number): number {
    const lineStart = this.runStart(at, IN_LINE);
    const quote = this.openStrings().at(-1);
    for (let start = at; start > lineStart && (quote || this.opener); start--)
      if (this.holds("\\n", start - 2) || (quote && this.text[start - 1] === quote % DEEPER)) return start;
    return lineStart;
  }

  /** Of a backslash in a string, together with what it escapes. */
  private widthWithEscaped(): number {
    const { width } = this;
    const char = this.decode(this.at + width);
    const mayBeOuter = QUOTES[char] && char + this.escapes * DEEPER !== this.quote;
    return LINE_ENDS[this.byteAt(this.at + width)] || mayBeOuter ? width : width + this.width;
  }

  private decode(at: number): number {
    const byte = this.byteAt(at);
    let depth = byte === this.opener ? this.depth : 0;
    if (byte === BACKSLASH && this.opener !== QUOTE && this.quote !== QUOTE)
      for (const quote of this.openStrings()) depth = Math.max(depth, 2 * Math.floor(quote / DEEPER) + 1);
    this.width = 1;
    this.escapes = 0;
    return depth === 0 ? byte : this.unescape(at, depth, this.end);
  }

  /** Undoes an escape, and again while it stands for the opener of another, as in `%2522` and `\\\"`. */
  private unescape(at: number, depth: number, end: number): number {
    const { text } = this;
    let char = text[at];
    let width = 1;
    let escapes = 0;
    for (; escapes < depth && (escapes === 0 || OPENERS[char]); escapes++) {
      const length = Math.min(end - at - width + 1, scratch.length);
      scratch[0] = char;
      for (let index = 1; index < length; index++) scratch[index] = text[at + width + index - 1];
      const bytes = readEscape(scratch, 0, length);
      this.starved ||= bytes === UNFINISHED && this.mayGrow && end === this.end;
      if (bytes <= 0) break;
      char = meaning.bytes & 0xff;
      width += bytes - 1;
    }
    // In `\\"` the backslashes are a character of their own.
    const mayBeOwn = text[at + width - 1] === QUOTE && text[at] === BACKSLASH && depth % 2 === 1;
    const spare = mayBeOwn ? escapes - depthOfRun(escapes) : 0;
    const isDoubled = this.isDoubled && char === QUOTE && this.byteAt(at + width) === QUOTE;
    this.width = spare || width + Number(isDoubled);
    this.escapes = escapes;
    return spare ? BACKSLASH : char;
  }

  /** Whether the quote that was just read ends the value, or a string around its name. */
  private closes(char: number): boolean {
    const quote = char + this.escapes * DEEPER;
    const next = this.byteAt(this.at + this.width);
    if (!AFTER_QUOTE[next]) return false;
    if (quote === this.quote) return true;
    const strings = this.openStrings();
    return strings.includes(quote) || (quote === QUOTE && strings[0] === UNSEEN_QUOTE && AFTER_JSON[next] === 1);
  }

  /** If the anchor is seen to stand in a string in double quotes: how many backslashes stand before the innermost's. */
  backslashesOfString(): number | undefined {
    const quote = this.openStrings().findLast((open) => open % DEEPER === QUOTE);
    return quote && Math.floor(quote / DEEPER);
  }

  /** The quotes that are open at the anchor, from the outermost. */
  openStrings(): readonly number[] {
    if (this.strings) return this.strings;
    const { text, anchor, floor } = this;
    const lineStart = this.runStart(anchor, IN_LINE);
    const isGuess = lineStart === floor && floor > 0;
    const open = isGuess ? [UNSEEN_QUOTE] : [];
    for (let at = lineStart; at < anchor; at++) {
      if (!QUOTES[text[at]]) continue;
      let start = at;
      while (this.before(start) === BACKSLASH) start--;
      const quote = text[at] + depthOfRun(at - start) * DEEPER;
      const previous = this.before(start);
      const index = quote === QUOTE && open[0] === UNSEEN_QUOTE ? 0 : open.indexOf(quote);
      if (index >= 0) open.length = index;
      // Where the count of quotes is a guess, their neighbours tell which end each is.
      const next = at + 1 < anchor ? text[at + 1] : END;
      const opensJson = isGuess && quote === QUOTE && BEFORE_JSON[previous] && (!AFTER_JSON[next] || isBlank(next));
      const endsWord = isAlphanumeric(STRING_PREFIXES[previous] ? this.before(start - 1) : previous);
      if (opensJson || (index < 0 && !endsWord)) open.push(quote);
    }
    this.strings = open;
    return open;
  }
}
