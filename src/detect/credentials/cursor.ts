// A place in a text that may not have ended, for code that is written as if it had.
//
// Looking past the end gives `END` and marks the cursor as *starved*. What a starved step found is thrown away, and the
// step runs again when there is more text. So no result depends on where a stream was cut.
import { latin1, NO_BYTES } from "../../bytes.js";
import type { Credentials } from "./compile.js";
import type { Layer } from "./tasks.js";

export const END = 256;

/** A flag for each byte that the pattern matches, and one more for `END`. */
export function bytesOf(pattern: RegExp, withEnd = false): Uint8Array {
  const flag = (byte: number): boolean => (byte === END ? withEnd : pattern.test(String.fromCharCode(byte)));
  return Uint8Array.from({ length: END + 1 }, (_, byte) => Number(flag(byte)));
}

export const BLANKS = bytesOf(/[ \t]/);
export const LINE_ENDS = bytesOf(/[\r\n\0]/, true);
export const WORD_ENDS = bytesOf(/[ \t\r\n\0]/, true);
export const QUOTES = bytesOf(/["'`]/);
export const ALPHANUMERICS = bytesOf(/[A-Za-z\d]/);
/** What may follow a quote that closes a string. */
export const AFTER_QUOTE = bytesOf(/[\s\0,;:)\]}>/.\\&<"'`+|*?%=!\x80-\xff]/, true);
const IN_LINE = bytesOf(/[^\r\n\0]/);
const DOUBTFUL = bytesOf(/["'`\\]/);

const SYNTAX_OR_ATOM = /\(\?:|\{[\d,]+\}|[()|*+?]|(\[(?:\\.|[^\]])*\]|\\x..|\\.|.)/g;

/**
 * Makes a pattern for `Cursor.skip`, over one character a byte. It runs on the text and one character more, which each
 * of its atoms matches, so a match that takes that one says that more text could matter. It is then tried again as if
 * NULs followed, which `\s` takes only between brackets. A group that captures must close it, and is only looked at.
 */
export function ahead(...parts: RegExp[]): RegExp {
  const source = parts.map((part) => `(?:${part.source})`).join("");
  const orEnd = (atom: string): string =>
    `(?:${atom === "\\s" ? "[ \\t\\r\\n]" : atom.replace("\\s", " \\t\\r\\n\\0")}|[^]?$)`;
  return new RegExp(
    source.replace(SYNTAX_OR_ATOM, (syntax, atom) => (atom ? orEnd(atom) : syntax)),
    "y",
  );
}

/** Makes a pattern for `Cursor.behind`. */
export function behind({ source, flags }: RegExp): RegExp {
  return new RegExp(`(?<=(${source}))`, `${flags}y`);
}

/** What a step judged. */
export interface Judged {
  start: number;
  end: number;
  readonly detector: number;
  readonly secret: boolean;
  readonly reasons: readonly string[] | undefined;
}

/** Places are indexes into `text`. */
export class Cursor {
  text = NO_BYTES;
  at = 0;
  /** A step sees the text from `floor` to `end`. */
  floor = 0;
  end = 0;
  /** Whether the step may read no further than `end`, and else whether more text may yet come there. */
  isCut = false;
  mayGrow = false;
  starved = false;
  /** The first place where a value may start. */
  hold = 0;
  /** Where the name or the program ends, with its quote. */
  anchor = 0;
  /** The step met a quote or a backslash, which means something else if all of this stands within a string. */
  doubt = false;
  /** Escaping that the bytes around the name show. */
  layer: Layer | undefined;
  /** Whether the text is a view with some escaping undone. */
  isView = false;
  judged: Judged | undefined;
  /** What the step sees as a string, once a pattern has needed it. */
  written: string | undefined;

  constructor(
    readonly credentials: Credentials,
    readonly explains: boolean,
  ) {}

  glance(ahead = 0): number {
    if (this.at + ahead < this.end) return this.text[this.at + ahead];
    this.starved ||= this.mayGrow;
    return END;
  }

  /** As `glance`, where a quote or a backslash raises doubt. */
  peek(ahead = 0): number {
    const byte = this.glance(ahead);
    if (DOUBTFUL[byte]) this.raiseDoubt();
    return byte;
  }

  before(at: number): number {
    return at > this.floor ? this.text[at - 1] : END;
  }

  /** Returns how many bytes it skipped. */
  skipAll(bytes: Uint8Array): number {
    const from = this.at;
    while (bytes[this.glance()]) this.at++;
    return this.at - from;
  }

  skipText(literal: string): boolean {
    for (let index = 0; index < literal.length; index++)
      if (this.glance(index) !== literal.charCodeAt(index)) return false;
    this.at += literal.length;
    return true;
  }

  private run(pattern: RegExp, at: number, asEnded = false): RegExpExecArray | null {
    const { text, floor, end } = this;
    this.written ??= end < text.length ? latin1(text, floor, end + 1) : `${latin1(text, floor, end)}\0`;
    pattern.lastIndex = at - floor;
    return pattern.exec(asEnded ? `${this.written.slice(0, -1)}\0\0\0\0` : this.written);
  }

  /** Skips what a pattern from `ahead` matches here, and returns it. */
  skip(pattern: RegExp): string | undefined {
    let match = this.run(pattern, this.at);
    if (match !== null && pattern.lastIndex === match.input.length) {
      this.starved ||= this.mayGrow;
      match = this.run(pattern, this.at, true);
    }
    if (match === null || pattern.lastIndex === match.input.length) return undefined;
    if (/["'`\\]/.test(match[0])) this.raiseDoubt();
    let { length } = match[0];
    for (let group = 1; group < match.length; group++) length -= match[group]?.length ?? 0;
    const skipped = match[0].slice(0, Math.min(length, this.end - this.at));
    this.at += skipped.length;
    return skipped;
  }

  sees(pattern: RegExp): boolean {
    const { at } = this;
    const isSeen = this.skip(pattern) !== undefined;
    this.at = at;
    return isSeen;
  }

  /** What a pattern from `behind` matches just before a place. */
  behind(pattern: RegExp, at: number): string | undefined {
    return this.run(pattern, at)?.[1];
  }

  /** Where the run of these bytes that ends at a place starts. */
  runStart(at: number, bytes: Uint8Array): number {
    let start = at;
    while (bytes[this.before(start)]) start--;
    return start;
  }

  lineStart(at: number): number {
    return this.runStart(at, IN_LINE);
  }

  /** What a starved step meets does not count, since with more text it may take another way. */
  raiseDoubt(): void {
    this.doubt ||= !this.starved;
  }

  holdHere(): void {
    this.hold = Math.min(this.hold, this.at);
  }
}
