// A place in a text that may not have ended, for code that is written as if it had.
//
// Looking past the end gives `END` and marks the cursor as *starved*. What a starved step found is thrown away, and the
// step runs again when there is more text. So no result depends on where a stream was cut.
import { BACKSLASH, bytesOf, END } from "../../bytes.js";
import { Excerpt } from "../../decode/excerpt.js";
import { AFTER_QUOTE, QUOTES } from "../../decode/layers.js";

export const BLANKS = bytesOf(/[ \t]/);
export const LINE_ENDS = bytesOf(/[\r\n\0]/, true);
export const WORD_ENDS = bytesOf(/[ \t\r\n\0]/, true);
export const IN_LINE = bytesOf(/[^\r\n\0]/);
/** Letters of two bytes are part of a name. Longer characters are punctuation, or of scripts that part no words. */
export const IN_NAME = bytesOf(/[\w.\x80-\xe1\xe3-\xee-]/);
/** No byte is this. */
export const NO_QUOTE = -1;

export class Cursor extends Excerpt {
  /** The quote that opened the value. The one that closes it reads as `END`. */
  quote = NO_QUOTE;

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

  /** Within a string or a field, the first line starts with it. */
  lineStart(at: number): number {
    return this.runStart(at, IN_LINE, at < this.textStart ? at : at - this.textStart);
  }

  peek(at = this.at): number {
    const byte = this.byteAt(at);
    return byte === this.quote && AFTER_QUOTE[this.byteAt(at + 1)] ? END : byte;
  }

  next(): number {
    const char = this.peek();
    if (char !== END) this.at++;
    return char;
  }

  /** Skips these characters, up to a limit or to one that more text could change. Returns how many it took. */
  skipAll(chars: Uint8Array, limit = this.end): number {
    const { text, at: from } = this;
    const stop = Math.min(limit, this.end);
    let at = from;
    if (this.quote === NO_QUOTE) while (at < stop && chars[text[at]]) at++;
    else for (let width = 1; at < stop && width > 0; at += width) width = this.widthInString(at, chars);
    this.starved ||= at >= this.end && limit >= this.end && this.mayGrow;
    this.at = at;
    return at - from;
  }

  /** Skips a quote, even one that closes the value, and returns it. */
  skipQuote(): number {
    return QUOTES[this.byteAt(this.at)] ? this.text[this.at++] : NO_QUOTE;
  }

  closeString(): void {
    if (this.quote !== NO_QUOTE && this.byteAt(this.at) === this.quote) this.at++;
    this.quote = NO_QUOTE;
  }

  /** How many bytes of a quoted value the character at a place takes, or 0 if it is not taken. */
  private widthInString(at: number, chars: Uint8Array): number {
    const char = this.peek(at);
    // A written line break is part of the value.
    if (!chars[char]) return Number(chars === IN_LINE && char !== END && this.isEscaped(at));
    const width = char === BACKSLASH && !LINE_ENDS[this.byteAt(at + 1)] ? 2 : 1;
    return at + 1 === this.end && this.mayGrow && (char === BACKSLASH || char === this.quote) ? 0 : width;
  }
}
