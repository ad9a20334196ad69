// Most records of JSON Lines are *quiet*: their raw text needs no scan, and to find that out one at a time costs more than
// to read them. So many lines are lexed and searched at once, and in the quiet ones only the suspects are looked at.
import { BACKSLASH, lineStart, NO_BYTES, slice } from "../../bytes.js";
import { borrowRows, returnRows } from "../../decode/rows.js";
import { endOf, sliceOf, type Tape } from "../../decode/tape.js";
import { CONTAINER_LINES } from "../../detect/readers.js";
import { type Sink, shiftedSink } from "../../redact/writer.js";
import type { Call } from "../format.js";
import { hasCaps } from "./caps.js";
import { isOwnName } from "./context.js";
import { hideFields } from "./fields.js";
import { ANY_DEPTH, endLexer, lex, openLexer } from "./lexer.js";
import { markSuspects } from "./suspects.js";
import { Kind, Tokens, withTokens } from "./tokens.js";
import type { Document } from "./values.js";

const [MIN_SURVEYED_BYTES, MAX_SURVEYED_BYTES] = [1024, 60 * 1024];
const LETTER_N = 0x6e;

/** Whether it is an object whose first value ends in `\n`. In `{"log":"…\n"`, Docker has logged a line's last part. */
function endsLine({ bytes, tokens }: Document, token: number): boolean {
  if (tokens.kind(token) !== Kind.Object || tokens.kind(token + 2) !== Kind.String) return false;
  const end = tokens.contentEnd(token + 2);
  return bytes[end - 1] === LETTER_N && bytes[end - 2] === BACKSLASH && bytes[end - 3] !== BACKSLASH;
}

/** A thread surveys for one step of one stream at a time. */
const surveyed = new Tokens();

export class QuietRecords {
  /** The lines that were surveyed last, and where they start. */
  #lines: Document = { bytes: NO_BYTES, tokens: surveyed };
  #origin = 0;
  /** Offsets in them whose lines are not quiet, the earliest last. */
  #stops: number[] = [];
  /** It is short after a line that is no JSON, since the next may be near. */
  #reach = MAX_SURVEYED_BYTES;

  constructor(
    private readonly call: Call,
    private readonly input: Tape,
    private readonly last: boolean,
  ) {}

  /** Sanitizes the quiet records that start at the offset, and returns where they end. */
  readFrom(start: number, sink: Sink): number {
    const { profile, known } = this.call;
    if (known.length > 0 || profile.fieldPaths.length > 0 || hasCaps(profile.json)) return start;
    if (start >= this.#origin + this.#lines.bytes.length) this.#survey(start);
    const { bytes } = this.#lines;
    const stops = this.#stops;
    const from = start - this.#origin;
    while (stops.length > 0 && stops[stops.length - 1] < from) stops.pop();
    const to = stops.length > 0 ? lineStart(bytes, from, stops[stops.length - 1]) : bytes.length;
    this.#hide(from, to, sink);
    return this.#origin + to;
  }

  #survey(from: number): void {
    const { call, input } = this;
    const { tokens } = this.#lines;
    const { detectors, hasLineRules, rules } = call.profile;
    const unread = sliceOf(input, from, Math.min(from + this.#reach, from + call.limits.maxMessageBytes, endOf(input)));
    tokens.clear();
    const lexer = openLexer(true);
    const validBytes = lex(lexer, unread, 0, unread.length, ANY_DEPTH, tokens)?.offset ?? unread.length;
    // The input's last record needs no line feed.
    const isWhole = this.last && from + validBytes === endOf(input) && !endLexer(lexer, validBytes, tokens);
    const lines = { bytes: isWhole ? unread : slice(unread, 0, lineStart(unread, 0, validBytes)), tokens };
    tokens.count = tokens.at(lines.bytes.length - 1) + 1;
    const stops: number[] = [];
    let isDockerLog = false;
    let record = 0;
    const mayMatch = markSuspects(call, lines, (suspect) =>
      call.scanner.eachCandidate(lines.bytes, (at, rule) => {
        const mayOpenRecord = detectors[rule].reader === CONTAINER_LINES && !hasLineRules;
        if (mayOpenRecord) record = tokens.at(at, record);
        if (mayOpenRecord && endsLine(lines, record)) isDockerLog = true;
        else if (suspect(at, rule) && !isOwnName(call, lines, at, rules.rules[rule])) stops.push(at);
      }),
    );
    if (mayMatch || isDockerLog) {
      for (let token = tokens.nextSuspect(0); token < tokens.count; token = tokens.nextSuspect(token + 1))
        stops.push(tokens.start(token));
    }
    this.#lines = lines;
    this.#origin = from;
    this.#stops = stops.sort((one, other) => other - one);
    this.#reach = Math.min(2 * validBytes + MIN_SURVEYED_BYTES, MAX_SURVEYED_BYTES);
  }

  #hide(from: number, to: number, sink: Sink): void {
    const { bytes, tokens } = this.#lines;
    const first = tokens.at(from - 1) + 1;
    const after = tokens.at(to - 1, first) + 1;
    if (tokens.nextSuspect(first, after) === after) return;
    withTokens((part) => {
      part.takeFrom(tokens, first, after);
      const outside = borrowRows();
      hideFields(this.call, { bytes, tokens: part }, outside, shiftedSink(sink, this.#origin));
      returnRows(outside);
    });
  }
}
