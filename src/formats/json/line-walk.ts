// One text scan runs over all of a JSON Lines stream, so that a secret of many lines is caught whatever its lines
// look like. This walk goes through the lines that the scan has decided, and revises the scan's spans:
//   a span that starts in a line of text is hidden as in text mode, with any line that it covers whole;
//   a span that starts in a line of JSON only serves as context there, and is hidden line by line after it.

import { endOf, type Tape } from "../../decode/tape.js";
import type { Span } from "../../search/span.js";
import type { Profile } from "../profile.js";
import type { Sanitized } from "../sanitized.js";
import type { Seen } from "../terminal/terminal.js";
import { LF, slice } from "./characters.js";
import { rewrite } from "./document.js";
import { findSpans } from "./find-spans.js";
import { type LongLine, openLongLine, readLongLine } from "./long-line.js";
import { type JsonOptions, moved, parsedOf, spansInText } from "./parsed.js";
import { readJson } from "./reader.js";
import type { Tokens } from "./tokens.js";

/** Plain data, in stream offsets. */
export interface Cursor {
  /** All before this has been revised. */
  offset: number;
  lineStart: number;
  line:
    | { readonly kind: "undecided" | "text" }
    | { readonly kind: "json"; readonly end: number }
    | { readonly kind: "long"; readonly lexer: LongLine };
  /** The spans that start before `offset` and are not done with. */
  open: OpenSpan[];
}

interface OpenSpan {
  readonly span: Span;
  /** The kind of line that it starts in. An overrun should have stopped in a string there. */
  readonly origin: "text" | "json" | "overrun";
}

/** A JSON line that changed. Its offsets count from `start`. */
export interface RewrittenLine extends Sanitized {
  readonly start: number;
}

/** The rank of a span that stands for a whole rewritten line, and is no finding itself. */
export const LINE_RANK = -3;

const UNDECIDED = { kind: "undecided" } as const;
const TEXT = { kind: "text" } as const;

export function openCursor(): Cursor {
  return { offset: 0, lineStart: 0, line: UNDECIDED, open: [] };
}

export interface Setting {
  readonly profile: Profile;
  readonly options: JsonOptions;
  readonly cursor: Cursor;
  readonly input: Tape;
  readonly tokens: Tokens;
  /** Gains the JSON lines that change. */
  readonly rewritten: RewrittenLine[];
}

/** One step's walk. */
export class LineWalk {
  readonly #setting: Setting;
  readonly #cursor: Cursor;
  readonly #text: Buffer;
  /** The step's spans that the walk has not reached, the last first. */
  readonly #ahead: Span[];
  readonly #revised: Span[] = [];

  constructor(setting: Setting, spans: readonly Span[]) {
    const { cursor, input } = setting;
    this.#setting = setting;
    this.#cursor = cursor;
    this.#text = Buffer.from(input.bytes.buffer, input.bytes.byteOffset, input.length);
    this.#ahead = spans.toSorted((one, other) => other.start - one.start);
    // A growing span comes again in each step.
    const before = cursor.open;
    cursor.open = before.filter(({ span }) => !span.growing);
    for (const span of this.#take(cursor.offset)) {
      const earlier = before.find((open) => open.span.start === span.start && open.span.rank === span.rank);
      cursor.open.push({ span, origin: earlier?.origin ?? "text" });
    }
  }

  /** No span is yet to come before `hold`. `last` says that the stream ends with the input. */
  run(hold: number, last: boolean): Seen {
    const cursor = this.#cursor;
    const { input } = this.#setting;
    while (cursor.offset < hold || (last && cursor.lineStart < hold)) {
      const feed = this.#text.indexOf(LF, cursor.offset - input.base);
      const end = feed < 0 ? endOf(input) : input.base + feed;
      if (!this.#readLine(end, feed >= 0 || last, hold)) break;
      // The line feed may be the first byte of a candidate.
      if (feed >= 0 && end === hold) {
        cursor.line = TEXT;
        cursor.lineStart = end;
        break;
      }
      for (const span of this.#take(end + 1)) cursor.open.push({ span, origin: "text" });
      cursor.offset = cursor.lineStart = Math.min(end + 1, endOf(input));
      cursor.line = UNDECIDED;
    }
    this.#closeBefore(cursor.offset);
    for (const { span, origin } of cursor.open) {
      if (origin === "text") this.#revised.push({ ...span, end: Math.min(span.end, cursor.offset), growing: true });
    }
    if (cursor.line.kind === "text" || cursor.line.kind === "long") this.#hideCarried(false);
    return { spans: this.#revised.concat(this.#ahead), hold: this.#hold() };
  }

  /** A line may open with escape sequences. They wait until it is known whether a carried span's marker goes first. */
  #hold(): number {
    const { open, lineStart, offset } = this.#cursor;
    const unsure = open.some(({ span, origin }) => origin !== "text" && span.growing && span.end <= lineStart);
    return unsure && offset - lineStart <= this.#setting.options.limits.maxUndecidedBytes ? lineStart : offset;
  }

  /** Goes on with the line that reaches to `end` so far. Returns whether it is done. */
  #readLine(end: number, complete: boolean, hold: number): boolean {
    const cursor = this.#cursor;
    const { profile, input } = this.#setting;
    const known = cursor.line.kind !== "undecided";
    if (!known) cursor.line = this.#classify(end, complete);
    const { line } = cursor;
    if (line.kind === "undecided" || (line.kind === "json" && hold < end)) return false;
    if (line.kind === "json") {
      if (known) this.#classify(end, complete);
      this.#readDocument(end);
      cursor.offset = end;
      return true;
    }
    let to = Math.min(end, hold);
    if (line.kind === "long") {
      const stretch = { input, from: cursor.offset, to, available: end, complete };
      to = readLongLine(profile, line.lexer, stretch, this.#revised);
    }
    for (const span of this.#take(to)) cursor.open.push({ span, origin: "text" });
    cursor.offset = to;
    if (!complete || to < end) return false;
    this.#hideCarried(true);
    this.#closeBefore(end);
    return true;
  }

  /** Leaves a JSON line's tokens in the table. Depth has no limit here: one line must not end a stream. */
  #classify(end: number, complete: boolean): Cursor["line"] {
    const { input, tokens, options } = this.#setting;
    const from = this.#cursor.lineStart - input.base;
    const length = end - this.#cursor.lineStart;
    const held = Math.min(length, options.limits.maxMessageBytes);
    const fault = readJson(slice(input.bytes, from, from + held), tokens, Number.POSITIVE_INFINITY);
    if (fault && fault.offset < held) return TEXT;
    if (held < length) return { kind: "long", lexer: openLongLine() };
    if (!complete) return UNDECIDED;
    return fault || tokens.count === 0 ? TEXT : { kind: "json", end };
  }

  #readDocument(end: number): void {
    const cursor = this.#cursor;
    const { profile, options, input, tokens, rewritten } = this.#setting;
    const start = cursor.lineStart;
    this.#closeBefore(start);
    const inside = this.#take(end);
    if (cursor.open.some(({ span, origin }) => origin === "text" && span.end >= end)) {
      for (const span of inside) cursor.open.push({ span, origin: "text" });
      return;
    }

    const bytes = slice(input.bytes, start - input.base, end - input.base);
    const parsed = parsedOf(profile, options, bytes, tokens);
    const inLine = (span: Span): Span => moved(span, Math.max(span.start - start, 0), Math.min(span.end, end) - start);
    let rawSpans = inside.map(inLine);
    let lostLineFeed = false;
    for (const { span, origin } of cursor.open) {
      // An overrun has passed over whatever else its rule would have matched here.
      rawSpans = rawSpans.concat(origin === "overrun" ? spansInText(parsed, bytes) : inLine(span));
      if (origin !== "text") continue;
      this.#revised.push(moved(span, span.start, start));
      lostLineFeed = true;
    }
    const { spans, overruns } = findSpans(parsed, rawSpans);
    if (cursor.open.length > 0) cursor.open = cursor.open.filter(({ origin }) => origin !== "text");
    for (const [index, span] of inside.entries()) {
      if (span.growing || span.end > end)
        cursor.open.push({ span, origin: overruns.includes(rawSpans[index]) ? "overrun" : "json" });
    }

    const result = rewrite(parsed, spans);
    if (result.output === bytes && !lostLineFeed) return;
    const marker = lostLineFeed ? Buffer.concat([Uint8Array.of(LF), result.output]) : result.output;
    this.#revised.push({ rule: "", start, end, rank: LINE_RANK, marker, growing: false });
    rewritten.push({ start, ...result });
  }

  /** Hides what spans from a JSON line cover of this line of text. */
  #hideCarried(lineEnded: boolean): void {
    const { open, lineStart, offset } = this.#cursor;
    for (const { span, origin } of open) {
      const end = Math.min(span.end, offset);
      if (origin !== "text" && end > lineStart)
        this.#revised.push({ ...span, start: lineStart, end, growing: !lineEnded });
    }
  }

  /** Passes on the spans from lines of text that have ended by `offset`, and forgets others that ended before this line. */
  #closeBefore(offset: number): void {
    const cursor = this.#cursor;
    if (cursor.open.length === 0) return;
    cursor.open = cursor.open.filter(({ span, origin }) => {
      if (span.growing || span.end > (origin === "text" ? offset : cursor.lineStart)) return true;
      if (origin === "text") this.#revised.push(span);
      return false;
    });
  }

  /** Removes and returns the spans that start before `offset`. */
  #take(offset: number): Span[] {
    const taken: Span[] = [];
    while (this.#ahead.length > 0 && (this.#ahead.at(-1) as Span).start < offset) taken.push(this.#ahead.pop() as Span);
    return taken;
  }
}
